"""Translation of an Octave expression to Python with the port's variable names, for use in edits.

The translation is approximate, which is safe because every edit is validated before it is reported.
"""

import ast
import re
from dataclasses import dataclass, replace

from octport.checker.diagnosis.context import StatementContext
from octport.checker.diagnosis.localization.definitions import OctaveDefinitionSite
from octport.execution.trace import Snapshot
from octport.library.pattern_variables import TypePattern
from octport.library.rules import Constant, RuleArgument, find_rule
from octport.syntax import nodes

_PYTHON_OPERATORS = {".*": "*", "./": "/", ".^": "**", "^": "**", "&&": "and", "||": "or"}
_BOOLEAN_OPERATORS = {"<", "<=", ">", ">=", "==", "!=", "&", "|", "&&", "||"}
_TRANSPOSED_SHAPES = {"row": "column", "column": "row"}
_INT_SCALAR = TypePattern("scalar", "int")
# A name that is not an attribute, a keyword argument or a string.
_VARIABLE_PATTERN = re.compile(r'(?<![\w."])\w+(?![\w="])')


class _NoPythonEquivalentError(Exception):
    """The expression uses a variable or construct that has no equivalent in the port."""


@dataclass(frozen=True)
class _Term:
    base: str
    type: TypePattern
    offset: int = 0  # kept separate from `base`, so that `(i + 1) - 1` folds to `i`

    def format_with_offset(self, offset: int) -> str:
        total = self.offset + offset
        if not self.base:
            return f"({total})"
        return f"({self.base} {'+' if total > 0 else '-'} {abs(total)})" if total else self.base

    def __str__(self) -> str:
        return self.format_with_offset(0)


def translate_to_port_ast(context: StatementContext, node: nodes.Node) -> ast.expr | None:
    try:
        return ast.parse(str(_TermTranslator(context).translate_node(node)), mode="eval").body
    except _NoPythonEquivalentError, SyntaxError:
        return None


class _TermTranslator:
    def __init__(self, context: StatementContext) -> None:
        self.alignment = context.alignment
        self.python_function_name = context.line.function_name
        self.line_number = context.line.line_number
        self.end_code = ""  # the Python code for `end` in the current subscript
        self.inlined_names: set[str] = set()
        paired_functions = (
            octave.function_name
            for python, octave in self.alignment.definition_pairs.items()
            if python.function_name == self.python_function_name
        )
        if context.octave_line:
            self.octave_function_name = context.octave_line.function.name
        else:
            self.octave_function_name = next(paired_functions, "")

    def translate_node(self, node: nodes.Node) -> _Term:
        match node:
            case nodes.Number(value) | nodes.String(value):
                return _translate_literal(value)
            case nodes.End() if self.end_code:
                return _Term(self.end_code, _INT_SCALAR)
            case nodes.Name(name):
                return self.translate_variable(name) or self.translate_call(name, ())
            case nodes.Unary(op, operand):
                return _translate_unary(op, self.translate_node(operand))
            case nodes.Binary(op, left, right):
                return _translate_binary(op, self.translate_node(left), self.translate_node(right))
            case nodes.Range():
                return self.translate_range(node)
            case nodes.Index(nodes.Name(name), args):
                if array := self.translate_variable(name):
                    return self.translate_index(array, args)
                return self.translate_call(name, args)
            case nodes.Matrix(rows) if rows:
                row_terms = [
                    _concatenate_terms(list(map(self.translate_node, row)), "row") for row in rows
                ]
                return _concatenate_terms(row_terms, "column")
        raise _NoPythonEquivalentError

    def translate_range(self, node: nodes.Range) -> _Term:
        if node.step is None:
            start, stop = map(self.translate_node, (node.start, node.stop))
            code = f"np.arange({start}, {stop.format_with_offset(1)})"
            return _Term(code, TypePattern("row", "int"))
        start, step, stop = map(self.translate_node, (node.start, node.step, node.stop))
        indexes = f"np.arange(np.floor(({stop} - {start}) / {step} + 1e-9) + 1)"
        return _Term(f"({start} + {step} * {indexes})", TypePattern("row", "float"))

    def translate_variable(self, name: str) -> _Term | None:
        """Translate the Octave variable `name`, or return None if it is not a variable."""
        key = self.octave_function_name, name
        octave_definitions = self.alignment.octave_definitions_by_variable[key]
        if not octave_definitions:
            return None
        octave_names = self.alignment.matcher.octave_variable_names[self.python_function_name]
        python_definitions = [
            definition
            for definition in self.alignment.python_definitions
            if definition.function_name == self.python_function_name
            and definition.kind != "return"
            and definition.events
            and octave_names.get(definition.name, definition.name) == name
        ]
        if not python_definitions:
            return self.inline_variable(name, octave_definitions)

        preceding = [
            definition
            for definition in python_definitions
            if definition.line.line_number < self.line_number
        ]
        definition = preceding[-1] if preceding else python_definitions[0]
        octave_definition = self.alignment.definition_pairs.get(definition, octave_definitions[0])
        python_event = definition.events[0]
        octave_event = next(iter(octave_definition.events), None)
        matches = self.alignment.matcher.value_matches[python_event]
        is_zero_based = octave_event in matches.zero_based_events
        octave_value = octave_event.snapshot if octave_event else None
        term_type = _infer_type_pattern(python_event.snapshot, octave_value)
        return _Term(definition.name, term_type, offset=1 if is_zero_based else 0)

    def inline_variable(self, name: str, definitions: list[OctaveDefinitionSite]) -> _Term:
        """Translate the expression assigned to `name`, for which the port has no variable."""
        if (
            len(definitions) > 1
            or name in self.inlined_names
            or definitions[0].kind != "assignment"
        ):
            raise _NoPythonEquivalentError
        self.inlined_names.add(name)
        term = self.translate_node(definitions[0].line.main_expression or nodes.Colon())
        self.inlined_names.remove(name)
        return term

    def translate_call(self, name: str, args: tuple[nodes.Expression, ...]) -> _Term:
        terms = [self.translate_argument(arg) for arg in args]
        for python, octave in self.alignment.definition_pairs.items():
            if octave.function_name == name:  # the port has its own version of the function
                shape = terms[0].type.shape if len(terms) == 1 else "scalar"
                code = f"{python.function_name}({', '.join(map(str, terms))})"
                return _Term(code, TypePattern(shape, "float"))
        types = [term.type for term in terms]
        rule = find_rule(name, list(map(RuleArgument, types, map(_get_literal_value, args))))
        if rule is None or rule.output_names or not rule.infer_output_types(types):
            raise _NoPythonEquivalentError
        arguments = {
            variable: str(terms[index]) for variable, index in rule.argument_indices.items()
        }
        code = _VARIABLE_PATTERN.sub(
            lambda word: arguments.get(word[0], word[0]), rule.entry.python
        )
        return _Term(f"({code})", rule.infer_output_types(types)[0])

    def translate_argument(self, arg: nodes.Expression) -> _Term:
        """Translate `arg`. A string or `[]` only selects the rule, so it gets a placeholder."""
        if arg == nodes.Matrix(()) or isinstance(arg, nodes.String):
            return _Term("", TypePattern("empty", "float"))
        return self.translate_node(arg)

    def translate_index(self, array: _Term, args: tuple[nodes.Expression, ...]) -> _Term:
        shape, dtype = array.type
        if shape == "matrix" and len(args) == 1:
            array = _Term(
                f'{array.base}.ravel(order="F")', TypePattern("column", dtype), array.offset
            )
            return self.translate_index(array, args)
        if shape in _TRANSPOSED_SHAPES and len(args) == 2:
            args = (args[1],) if shape == "row" else (args[0],)
        if args == (nodes.Colon(),):
            return replace(array, type=TypePattern(shape if shape == "scalar" else "column", dtype))
        outer_end_code = self.end_code
        subscripts = []
        for axis, arg in enumerate(args):
            self.end_code = f"{array.base}.shape[{axis}]"
            subscripts.append(self.translate_subscript(arg))
        self.end_code = outer_end_code
        vector_axes = tuple(is_vector for _, is_vector in subscripts)
        shapes = {
            (True,): shape,
            (True, True): "matrix",
            (True, False): "column",
            (False, True): "row",
        }
        code = f"{array.base}[{', '.join(code for code, _ in subscripts)}]"
        return _Term(code, TypePattern(shapes.get(vector_axes, "scalar"), dtype), array.offset)

    def translate_subscript(self, arg: nodes.Expression) -> tuple[str, bool]:
        """Return the code for the subscript `arg`, and whether it selects several elements."""
        if isinstance(arg, nodes.Colon):
            return ":", True
        if isinstance(arg, nodes.Range) and arg.step is None:
            first, last = self.translate_node(arg.start), self.translate_node(arg.stop)
            start = "" if str(first) == "(1)" else first.format_with_offset(-1)
            if last.base == self.end_code:
                return f"{start}:{last.offset or ''}", True
            return f"{start}:{last}", True
        term = self.translate_node(arg)
        is_vector = term.type.shape != "scalar"
        if term.base == self.end_code:
            return str(term.offset - 1), False
        if term.type.dtype == "float":
            cast = f"{term.base}.astype(int)" if is_vector else f"int({term.base})"
            term = replace(term, base=cast)
        return term.format_with_offset(0 if term.type.dtype == "bool" else -1), is_vector


def _translate_literal(value: complex | str) -> _Term:
    if isinstance(value, str):
        return _Term(repr(value), TypePattern("row", "text"))
    if isinstance(value, float | int) and float(value).is_integer():
        return _Term("", _INT_SCALAR, int(value))
    return _Term(repr(value), TypePattern("scalar", "float"))


def _infer_type_pattern(python: Snapshot, octave: Snapshot | None) -> TypePattern:
    match len(python.shape):
        case 0:
            shape = "scalar"
        case 1:
            shape = "row" if octave is not None and octave.shape[0] == 1 else "column"
        case _:
            shape = "matrix"
    if python.elements.dtype == bool:
        return TypePattern(shape, "bool")
    return TypePattern(shape, "int" if python.has_integer_dtype else "float")


def _get_literal_value(arg: nodes.Expression) -> Constant | None:
    match arg:
        case nodes.Number(float(value) | int(value)) | nodes.String(value):
            return value
    return () if arg == nodes.Matrix(()) else None


def _translate_unary(op: str, term: _Term) -> _Term:
    shape, dtype = term.type
    if op == "!":
        code = f"(not {term})" if shape == "scalar" else f"np.logical_not({term})"
        return _Term(code, TypePattern(shape, "bool"))
    if op in ("-", "+"):
        return _Term(f"({op}{term})", term.type)
    base = f"{term.base}.T" if shape == "matrix" else term.base
    return _Term(base, TypePattern(_TRANSPOSED_SHAPES.get(shape, shape), dtype), term.offset)


def _translate_binary(op: str, left: _Term, right: _Term) -> _Term:
    shapes = left.type.shape, right.type.shape
    is_integral = op not in ("/", "./", "\\") and "float" not in (left.type.dtype, right.type.dtype)
    arithmetic_dtype = "int" if is_integral else "float"
    dtype = "bool" if op in _BOOLEAN_OPERATORS else arithmetic_dtype
    if op in ("+", "-") and is_integral and shapes == ("scalar", "scalar"):
        base = f"({left.base} {op} {right.base})" if left.base and right.base else left.base
        if base or not right.base:
            return _Term(
                base, _INT_SCALAR, left.offset + (right.offset if op == "+" else -right.offset)
            )
    if op == "*" and "scalar" not in shapes:
        if shapes == ("column", "row"):
            return _Term(f"np.outer({left}, {right})", TypePattern("matrix", dtype))
        shape = {("row", "column"): "scalar", ("matrix", "column"): "column"}.get(shapes, shapes[0])
        return _Term(f"({left} @ {right})", TypePattern(shape, dtype))
    if op == "\\":
        return _Term(
            f"np.linalg.lstsq({left}, {right}, rcond=None)[0]", TypePattern(shapes[1], dtype)
        )
    if op == "^" and shapes[0] == "matrix":
        return _Term(f"np.linalg.matrix_power({left}, {right})", TypePattern("matrix", dtype))
    arrays = set(shapes) - {"scalar"}
    shape = "matrix" if len(arrays) > 1 else next(iter(arrays), "scalar")
    first, second = (_format_for_broadcast(term, shape) for term in (left, right))
    return _Term(f"({first} {_PYTHON_OPERATORS.get(op, op)} {second})", TypePattern(shape, dtype))


def _format_for_broadcast(term: _Term, shape: str) -> str:
    return f"{term}[:, None]" if (term.type.shape, shape) == ("column", "matrix") else str(term)


def _concatenate_terms(terms: list[_Term], shape: str) -> _Term:
    """Concatenate `terms` horizontally if `shape` is "row", and vertically if it is "column"."""
    if len(terms) == 1:
        return terms[0]
    shapes = {term.type.shape for term in terms}
    items = ", ".join(map(str, terms))
    if shapes <= {"scalar", shape}:
        function = "array" if shapes == {"scalar"} else "hstack"
        return _Term(f"np.{function}([{items}])", TypePattern(shape, "float"))
    function = "column_stack" if shape == "row" else "vstack"
    return _Term(f"np.{function}([{items}])", TypePattern("matrix", "float"))
