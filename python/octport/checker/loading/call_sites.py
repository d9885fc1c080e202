"""Infer a function's argument and result conventions from the calls in its own file."""

import ast
from dataclasses import dataclass, field, replace

from octport.checker.loading.declaration_types import ArgumentDeclaration, VectorLayout
from octport.checker.loading.definitions import PortDefinition, get_identifier
from octport.checker.loading.source_files import parse_python
from octport.checker.loading.symbols import collect_bound_names, get_dotted_name, walk_scope

_EMPTY_DECLARATION = ArgumentDeclaration()
_TRANSPOSED_LAYOUTS: dict[VectorLayout | None, VectorLayout] = {"column": "row", "row": "column"}
_SHAPE_CONSTRUCTORS = {"zeros", "ones", "empty", "full"}
_FLAT_ARRAY_FUNCTIONS = {"arange", "linspace", "ravel", "flatten"}


@dataclass
class CallSiteUsage:
    # By parameter name, with one declaration for each call.
    declarations: dict[str, list[ArgumentDeclaration]] = field(default_factory=dict)
    aliases: dict[str, set[str]] = field(default_factory=dict)  # the names of the passed variables
    literals: dict[str, str] = field(default_factory=dict)  # the code of a passed constant
    # The names to which a call unpacks the results.
    result_targets: list[str] = field(default_factory=list)


def analyze_call_sites(definition: PortDefinition) -> CallSiteUsage:
    usage = CallSiteUsage()
    tree = parse_python(definition.file_text)
    if isinstance(tree, ast.Module) and definition.parameters is not None:
        functions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
        _scan_statements(tree.body, {}, definition, usage)
        for function in functions:
            if function.name != definition.short_name:
                _scan_statements(function.body, {}, definition, usage)
    return usage


def _scan_statements(
    body: list[ast.stmt],
    variables: dict[str, ArgumentDeclaration],
    definition: PortDefinition,
    usage: CallSiteUsage,
) -> None:
    """Record the calls in `body` in `usage`, while tracking the declarations of `variables`."""
    definition_line = definition.node.lineno if definition.node else 0
    for statement in body:
        if isinstance(statement, ast.If | ast.With) and not getattr(statement, "orelse", None):
            _scan_statements(statement.body, variables, definition, usage)
            continue
        unknown_variables = dict.fromkeys(collect_bound_names(statement), _EMPTY_DECLARATION)
        if hasattr(statement, "body"):  # a loop may rebind them before a call in a later iteration
            variables |= unknown_variables
        # In a notebook, a top-level call above the definition is of an earlier version.
        first_line = definition_line if statement.col_offset == 0 else 0
        for node in walk_scope(statement):
            if isinstance(node, ast.Call) and node.lineno >= first_line:
                _record_call(node, variables, definition, usage)
        match statement:
            case ast.Assign([ast.Tuple(targets)], ast.Call(ast.Name(definition.name))):
                usage.result_targets = [get_identifier(target) for target in targets]
        variables |= unknown_variables | _infer_assignments(statement, variables)


def _record_call(
    call: ast.Call,
    variables: dict[str, ArgumentDeclaration],
    definition: PortDefinition,
    usage: CallSiteUsage,
) -> None:
    """Record `call` in `usage` if it calls `definition` or passes it as an argument."""
    names = [parameter.name for parameter in definition.parameters or ()]
    values = [*call.args, *(keyword.value for keyword in call.keywords)]
    if get_identifier(call.func) == definition.name:
        arguments = dict(zip(names, call.args, strict=False))
        arguments |= {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}
        for name, value in arguments.items():
            usage.declarations.setdefault(name, []).append(_infer_declaration(value, variables))
            usage.aliases.setdefault(name, set()).add(get_identifier(value))
            if isinstance(value, ast.Constant):
                usage.literals[name] = ast.unparse(value)
    elif definition.name in map(get_identifier, values):
        # An optimizer passes a 1-D first argument. The forms of the others are unknown.
        for name in names:
            usage.declarations.setdefault(name, []).append(_EMPTY_DECLARATION)
        if names:
            usage.declarations[names[0]].append(ArgumentDeclaration("flat"))


def _infer_assignments(
    statement: ast.stmt, variables: dict[str, ArgumentDeclaration]
) -> dict[str, ArgumentDeclaration]:
    """Return the new declaration of each variable that `statement` assigns or modifies."""
    match statement:
        case ast.Assign([ast.Name(name)], value):
            return {name: _infer_declaration(value, variables)}
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
            return {
                get_identifier(target): _infer_declaration(value, variables)
                for target, value in zip(targets, values, strict=False)
            }
        case ast.Assign([ast.Subscript(ast.Name(name), ast.Compare())], ast.Constant(0)):
            # A relabelling such as `y[y == 10] = 0` makes the labels 0-based.
            return {name: replace(variables.get(name, _EMPTY_DECLARATION), index_base=0)}
        case ast.Assign([ast.Attribute(ast.Name(name), "shape")]):
            return {name: _EMPTY_DECLARATION}
    return {}


def _infer_declaration(
    node: ast.expr, variables: dict[str, ArgumentDeclaration]
) -> ArgumentDeclaration:
    """Return the properties of the value of `node` that are certain from the source."""
    match node:
        case ast.Name(name):
            return variables.get(name, _EMPTY_DECLARATION)
        case ast.List():
            return _infer_literal_declaration(node)
        case ast.BinOp(_, ast.Sub(), ast.Constant(1)) | ast.BinOp(_, ast.Mod()):
            return ArgumentDeclaration(index_base=0)
        case ast.Call(ast.Attribute(_, "randint" | "integers"), [_] | [ast.Constant(0), *_]):
            return ArgumentDeclaration(index_base=0)
        case ast.Attribute(owner, "T"):
            return _transpose_declaration(_infer_declaration(owner, variables))
        case ast.Subscript(owner, ast.Tuple([rows, columns])):
            return _infer_slice_declaration(_infer_declaration(owner, variables), rows, columns)
        case ast.Call(ast.Attribute(ast.Name("np" | "numpy"), name), args, keywords) if args:
            declaration = _infer_call_declaration(
                name, args[0], args[1:], variables, is_method=False
            )
            is_typed = args[1:] or any(keyword.arg == "dtype" for keyword in keywords)
            return replace(declaration, is_integer=None) if is_typed else declaration
        case ast.Call(ast.Attribute(owner, name), args):
            return _infer_call_declaration(name, owner, args, variables, is_method=True)
    return _EMPTY_DECLARATION


def _infer_call_declaration(
    name: str,
    first_argument: ast.expr,
    other_arguments: list[ast.expr],
    variables: dict[str, ArgumentDeclaration],
    *,
    is_method: bool,
) -> ArgumentDeclaration:
    """Return the declaration of the result of the NumPy function or method `name`."""
    source = _infer_declaration(first_argument, variables)
    if source.container == "list" and not is_method:
        source = replace(source, container="array")
    if name in _FLAT_ARRAY_FUNCTIONS and not (is_method and source.container == "matrix"):
        return ArgumentDeclaration("flat", "array", index_base=source.index_base)
    if name in _SHAPE_CONSTRUCTORS and not is_method:
        return ArgumentDeclaration(_infer_layout_from_shape(first_argument), "array")
    if name in ("loadtxt", "genfromtxt"):
        return ArgumentDeclaration(container="array", is_integer=False)
    if name in ("argmin", "argmax"):
        return ArgumentDeclaration(index_base=0)
    return _infer_conversion_declaration(name, source, other_arguments)


def _infer_conversion_declaration(
    name: str, source: ArgumentDeclaration, arguments: list[ast.expr]
) -> ArgumentDeclaration:
    """Return `source` as changed by `name`, if that converts the container, dtype or shape."""
    match name:
        case "array" | "asarray":
            return replace(source, container="array")
        case "matrix" | "mat" | "asmatrix":
            layout = "row" if source.layout == "flat" else source.layout
            return replace(source, container="matrix", layout=layout)
        case "astype":
            return replace(source, is_integer=None)
        case "copy":
            return source
        case "transpose":
            return _transpose_declaration(source)
        case "reshape" if arguments:
            shape = arguments[0] if len(arguments) == 1 else ast.Tuple(arguments)
            return replace(source, layout=_infer_layout_from_shape(shape))
    return _EMPTY_DECLARATION


def _infer_literal_declaration(node: ast.List) -> ArgumentDeclaration:
    try:
        items = ast.literal_eval(node)
    except ValueError, TypeError:
        return ArgumentDeclaration(container="list")
    layout: VectorLayout = "flat"
    if items and all(isinstance(row, list) for row in items):
        if len(items[0]) == 1:
            layout = "column"
        elif len(items) == 1:
            layout = "row"
        else:
            layout = "table"
        items = [item for row in items for item in row]
    is_integer = bool(items) and all(type(item) is int for item in items)
    index_base = 0 if is_integer and min(items) == 0 else None
    return ArgumentDeclaration(layout, "list", is_integer, index_base)


def _infer_layout_from_shape(shape: ast.expr) -> VectorLayout | None:
    match shape:
        case ast.Tuple([_, ast.Constant(1)]) | ast.List([_, ast.Constant(1)]):
            return "column"
        case ast.Tuple([ast.Constant(1), _]) | ast.List([ast.Constant(1), _]):
            return "row"
        case ast.Tuple([_]) | ast.Constant() | ast.UnaryOp() | ast.Call(ast.Name("len")):
            return "flat"
        case ast.Subscript(ast.Attribute(_, "shape"), ast.Constant()):
            return "flat"
    return None


def _infer_slice_declaration(
    owner: ArgumentDeclaration, rows: ast.expr, columns: ast.expr
) -> ArgumentDeclaration:
    def is_new_axis(index: ast.expr) -> bool:
        return get_dotted_name(index).endswith("newaxis") or getattr(index, "value", 0) is None

    if is_new_axis(columns) or is_new_axis(rows):
        return replace(owner, layout="column" if is_new_axis(columns) else "row")
    if isinstance(rows, ast.Slice) and isinstance(columns, ast.Constant | ast.UnaryOp):
        layouts: dict[str | None, VectorLayout] = {"array": "flat", "matrix": "column"}
        return ArgumentDeclaration(layouts.get(owner.container), owner.container, owner.is_integer)
    return ArgumentDeclaration(container=owner.container)


def _transpose_declaration(declaration: ArgumentDeclaration) -> ArgumentDeclaration:
    return replace(
        declaration, layout=_TRANSPOSED_LAYOUTS.get(declaration.layout, declaration.layout)
    )
