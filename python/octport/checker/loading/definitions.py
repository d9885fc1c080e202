"""List the functions that a port defines, with their parameters, by static analysis."""

import ast
import contextlib
import functools
import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeGuard

from octport.checker.loading.program import PortProgram, scan_function_names
from octport.checker.loading.source_files import (
    PythonFile,
    SourceLocation,
    parse_python,
    read_python_file,
)
from octport.checker.loading.symbols import (
    FunctionNode,
    get_dotted_name,
    list_parameters,
    walk_function_body,
    walk_scope,
)
from octport.errors import OctportError

type ParameterType = Literal["count", "number", "array", "function", ""]

_ARRAY_ATTRIBUTES = {
    "shape",
    "T",
    "dot",
    "reshape",
    "ravel",
    "flatten",
    "sum",
    "mean",
    "size",
    "ndim",
}


@dataclass(frozen=True)
class Parameter:
    name: str
    is_required: bool = True
    is_keyword_only: bool = False
    inferred_type: ParameterType = ""  # inferred from its uses in the function


@dataclass(frozen=True)
class PortDefinition:
    name: str  # or "Class.method"
    program: PortProgram | None  # None for a callable with no source
    node: FunctionNode | None  # None if the source is missing or has a syntax error
    # Set if the port was given as a callable.
    function_object: Callable[..., Any] | None = field(default=None, compare=False)

    @functools.cached_property
    def parameters(self) -> tuple[Parameter, ...] | None:
        """None if they are unknown, or if the function takes any arguments."""
        if self.function_object:
            return _inspect_parameters(self.function_object, self.node)
        if self.node is None:
            return None
        decorators = map(get_dotted_name, getattr(self.node, "decorator_list", []))
        return _extract_parameters(self.node, "." in self.name and "staticmethod" not in decorators)

    @property
    def is_in_package(self) -> bool:
        return self.program is not None and bool(self.program.search_path.package)

    @property
    def files(self) -> Mapping[Path, PythonFile]:
        return self.program.files if self.program else {}

    @property
    def short_name(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def location(self) -> SourceLocation | None:
        return (
            self.program.main_file.locate_line(self.node.lineno if self.node else 1)
            if self.program
            else None
        )

    @property
    def return_expressions(self) -> list[ast.expr]:
        """The expression of each `return`."""
        if isinstance(self.node, ast.Lambda):
            return [self.node.body]
        nodes = walk_function_body(self.node) if self.node else ()
        return [node.value for node in nodes if isinstance(node, ast.Return) and node.value]

    @property
    def has_side_effects(self) -> bool:
        """Whether it does I/O or plots. Such a function is never called speculatively."""
        return self.program is not None and self.name in self.program.outline.side_effect_names

    @property
    def file_text(self) -> str:
        return self.program.main_file.text if self.program else ""

    def find_global_variables(self) -> dict[str, bool]:
        """Map each module-level variable that the function reads to whether it depends on data."""
        if self.program is None or self.function_object:
            return {}
        outline = self.program.outline
        statements, _ = outline.resolve_dependencies([self.program.entry_name])
        read = {
            name
            for statement in statements
            if statement.is_definition
            for name in statement.free_names
        }
        if self.is_in_package:  # its variables are constants, unless they cannot be computed
            return dict.fromkeys(read & outline.unavailable_variables, True)
        computed = {
            name
            for statement in statements
            if statement.free_names & outline.collect_variable_names()
            for name in statement.bound_names
        }
        return {
            name: name in outline.unavailable_variables | computed
            for name in read & outline.collect_variable_names()
        }


def list_definitions(
    file: PythonFile, project_directory: Path | None = None
) -> list[PortDefinition]:
    """Return the definitions in `file`. The last definition of a name wins, as in Python."""
    tree = parse_python(file.text)
    nodes: dict[str, FunctionNode | None]
    if isinstance(tree, SyntaxError):
        nodes = dict.fromkeys(sorted(scan_function_names(file.text)) or [file.path.stem])
    else:
        nodes = dict(_iter_functions(tree.body))
    for _, source in file.invalid_cells:
        nodes |= dict.fromkeys(sorted(scan_function_names(source) - nodes.keys()))
    return [
        PortDefinition(
            name,
            PortProgram(file, name.partition(".")[0], project_directory).restore_invalid_cells(),
            node,
        )
        for name, node in nodes.items()
    ]


def build_callable_definition(function: Callable[..., Any]) -> PortDefinition:
    """Return the definition of `function`, with its source if that is available."""
    name = getattr(function, "__name__", type(function).__name__)
    code = getattr(inspect.unwrap(function), "__code__", None)
    if code and (path := Path(code.co_filename)).suffix == ".py" and path.is_file():
        with contextlib.suppress(OctportError):  # a callable can be checked without its source
            file = read_python_file(path)
            tree = parse_python(file.text)
            for node in ast.walk(tree) if isinstance(tree, ast.Module) else ():
                if _is_source_of(node, code):
                    program = PortProgram(file, code.co_qualname.partition(".")[0])
                    return PortDefinition(name, program, node, function)
    return PortDefinition(name, None, None, function)


def _is_source_of(node: ast.AST, code: Any) -> TypeGuard[FunctionNode]:
    if not isinstance(node, FunctionNode) or getattr(node, "name", "<lambda>") != code.co_name:
        return False
    return code.co_firstlineno in {
        part.lineno for part in [node, *getattr(node, "decorator_list", [])]
    }


def _iter_functions(body: Sequence[ast.stmt]) -> Iterator[tuple[str, FunctionNode]]:
    for statement in body:
        match statement:
            case ast.Assign([ast.Name(name)], ast.Lambda() as node):
                yield name, node
            case ast.ClassDef(owner):
                for name, method in _iter_functions(statement.body):
                    if not name.startswith("__"):
                        yield f"{owner}.{name}", method
            case ast.FunctionDef() | ast.Try():
                for part in walk_scope(statement):
                    if isinstance(part, ast.FunctionDef):
                        yield part.name, part


def _extract_parameters(node: FunctionNode, is_method: bool) -> tuple[Parameter, ...] | None:
    arguments = node.args
    unpacked = _find_unpacked_names(arguments.vararg.arg, node) if arguments.vararg else []
    if arguments.vararg and not unpacked:
        return None
    missing_defaults = [None] * (
        len(arguments.posonlyargs) + len(arguments.args) - len(arguments.defaults)
    )
    defaults = [*missing_defaults, *arguments.defaults, *arguments.kw_defaults]
    declared = [
        Parameter(
            arg.arg,
            default is None,
            arg in arguments.kwonlyargs,
            _infer_parameter_type(arg.arg, node),
        )
        for arg, default in zip(list_parameters(node), defaults, strict=True)
    ]
    return (
        *(declared[1:] if is_method else declared),
        *(Parameter(name, inferred_type=_infer_parameter_type(name, node)) for name in unpacked),
    )


def _find_unpacked_names(vararg_name: str, function: FunctionNode) -> list[str]:
    """Return the targets of `X, y = args`, where `vararg_name` is the name of `*args`."""
    for node in walk_function_body(function):
        match node:
            case ast.Assign([ast.Tuple(targets)], ast.Name(source)) if source == vararg_name:
                names = list(map(get_identifier, targets))
                return names if all(names) else []
    return []


def _inspect_parameters(
    function: Callable[..., Any], node: FunctionNode | None
) -> tuple[Parameter, ...] | None:
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError, TypeError:
        return None
    if any(parameter.kind is parameter.VAR_POSITIONAL for parameter in parameters):
        return None
    return tuple(
        Parameter(
            parameter.name,
            parameter.default is parameter.empty,
            parameter.kind is parameter.KEYWORD_ONLY,
            _infer_parameter_type(parameter.name, node) if node else "",
        )
        for parameter in parameters
        if parameter.kind is not parameter.VAR_KEYWORD
    )


def _infer_parameter_type(name: str, function: FunctionNode) -> ParameterType:
    """Infer the type of the parameter `name` from its first typed use, or else its default."""
    for node in ast.walk(function):
        if isinstance(node, ast.Call) and get_identifier(node.func) == name:
            return "function"
        parameter_type, operands = _classify_operands(node)
        if name in map(get_identifier, operands):
            return parameter_type
    arguments = function.args
    for arg, default in zip(reversed(arguments.args), reversed(arguments.defaults), strict=False):
        if arg.arg == name and isinstance(default, ast.Constant):
            return "number" if type(default.value) in (int, float) else ""
    return ""


def _classify_operands(node: ast.AST) -> tuple[ParameterType, Sequence[ast.expr]]:
    """Return the type that `node` implies, and the operands that it implies it for."""
    match node:
        case ast.Call(ast.Name("range"), args):
            return "count", args
        case ast.Call(ast.Name("len"), [operand]) | ast.Subscript(operand):
            return "array", [operand]
        case ast.Attribute(operand, attribute) if attribute in _ARRAY_ATTRIBUTES:
            return "array", [operand]
        case ast.BinOp(left, ast.MatMult(), right):
            return "array", [left, right]
    return "", []


def get_identifier(node: ast.AST) -> str:
    return node.id if isinstance(node, ast.Name) else ""
