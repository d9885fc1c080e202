"""A constant that differs from the original's: a default argument, a number, a table or a text."""

import ast
import json
import math
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches

from octport.checker.diagnosis.context import StatementContext
from octport.checker.diagnosis.edits import Edit, FaultDescription, TextChange
from octport.checker.diagnosis.expression_templates import translate_to_port_ast
from octport.checker.diagnosis.localization.octave_lines import OctaveLine
from octport.checker.diagnosis.python_syntax import get_literal_number, get_parameter_defaults
from octport.checker.diagnosis.scoring import EditCost
from octport.syntax import nodes

_NAMED_CONSTANTS = {"pi": (math.pi, "np.pi"), "e": (math.e, "np.e")}
_MAX_ROUNDING_ERROR = 0.02  # relative
_MIN_DIGIT_SIMILARITY = 0.7
_MAX_COMMON_INTEGER = 20  # a port has such integers for its own indexes and sizes
_MIN_TABLE_SIZE = 3
_MAX_STRING_CANDIDATES = 5


def propose_edits(context: StatementContext) -> Iterator[Edit]:
    yield from _propose_default_edits(context)
    yield from _propose_restored_numbers(context)
    yield from _propose_restored_tables(context)
    yield from _propose_string_edits(context)


def _propose_default_edits(context: StatementContext) -> Iterator[Edit]:
    """Give each parameter that the sample omits a value that the original assigns to it."""
    alignment = context.alignment
    port = alignment.failing_port
    if context.line.function_name != port.bound_port.function_name:
        return
    octave_names = port.bound_port.get_octave_parameter_names()
    for name, default in get_parameter_defaults(context.statement).items():
        octave_name = octave_names.get(name, name)
        if name in octave_names and octave_name not in alignment.omitted_parameters:
            continue
        for definition in alignment.octave_definitions_by_variable[
            port.signature.name, octave_name
        ]:
            if code := _translate_default(context, definition.line, octave_name):
                old = context.editor.format_snippet(default)
                description = FaultDescription(
                    f"the default of {name} is {old}, and in the original it is {code}",
                    "use the original's default",
                )
                changes = context.editor.replace_node(default, code)
                yield Edit(description, default, changes, definition.line)


def _translate_default(context: StatementContext, line: OctaveLine, name: str) -> str | None:
    value = line.main_expression
    if isinstance(line.node, nodes.Function):
        value = next(parameter.default for parameter in line.node.params if parameter.name == name)
    match value:
        case nodes.String(text):
            return _format_string(text)
        case nodes.Number(text=text):
            return text
        case nodes.Expression() if translation := translate_to_port_ast(context, value):
            names = {node.id for node in ast.walk(translation) if isinstance(node, ast.Name)}
            return ast.unparse(translation) if names <= {"np"} else None
    return None


def _propose_restored_numbers(context: StatementContext) -> Iterator[Edit]:
    """Replace each number that the original lacks with a similar one that the port lacks."""
    alignment = context.alignment
    literals = {
        node: value
        for node in context.nodes
        if isinstance(node, ast.Constant)
        and (value := get_literal_number(node))
        and value not in alignment.original.numbers
        and (value > _MAX_COMMON_INTEGER or value % 1)
    }
    if not literals:
        return
    texts = {value: text for value, (text, _) in alignment.original.numbers.items()}
    texts |= dict(
        _NAMED_CONSTANTS[name] for name in _NAMED_CONSTANTS.keys() & alignment.original.tokens
    )
    missing = sorted(texts.keys() - alignment.python_numbers)
    similar = {node: _find_similar_number(value, missing) for node, value in literals.items()}
    replacements = {node: value for node, value in similar.items() if value is not None}
    if replacements:
        _, line = alignment.original.numbers.get(next(iter(replacements.values())), ("", None))
        yield _build_edit(context, {node: texts[new] for node, new in replacements.items()}, line)


def _find_similar_number(value: float, numbers: Sequence[float]) -> float | None:
    """Return the one of the sorted `numbers` that `value` is a rounded or mistyped copy of."""
    index = bisect_left(numbers, value)
    neighbors = numbers[max(index - 1, 0) : index + 1]
    nearest = min(neighbors, key=lambda number: abs(number - value), default=math.inf)
    if math.isclose(nearest, value, rel_tol=_MAX_ROUNDING_ERROR):
        return nearest
    numbers_by_text = {f"{number:.15g}": number for number in numbers}
    matches = get_close_matches(f"{value:.15g}", numbers_by_text, 1, _MIN_DIGIT_SIMILARITY)
    return numbers_by_text[matches[0]] if matches else None


def _propose_restored_tables(context: StatementContext) -> Iterator[Edit]:
    """Copy the differing elements from a matrix of the original that has most in common."""
    for node in context.nodes:
        if isinstance(context.parents.get(node), ast.List | ast.Tuple):
            continue
        elements = _flatten_list(node)
        values = list(map(get_literal_number, elements))
        if len(elements) < _MIN_TABLE_SIZE or None in values:
            continue
        for line, texts in _iter_tables(context, len(elements)):
            replacements = {
                element: text
                for element, value, text in zip(elements, values, texts, strict=True)
                if value != float(text)
            }
            if 0 < len(replacements) <= (len(elements) + 1) // 2:
                yield _build_edit(context, dict(replacements), line)


def _flatten_list(node: ast.expr) -> list[ast.expr]:
    if isinstance(node, ast.List | ast.Tuple):
        return [element for item in node.elts for element in _flatten_list(item)]
    return [node]


def _iter_tables(context: StatementContext, size: int) -> Iterator[tuple[OctaveLine, list[str]]]:
    """Yield each matrix literal, row and column of `size` numbers, as their texts."""
    for line, matrix in context.alignment.original.matrices:
        rows = [list(map(_format_signed_number, row)) for row in matrix.rows]
        columns = [list(column) for column in zip(*rows, strict=False)]
        by_rows, by_columns = (
            [text for part in parts for text in part] for parts in (rows, columns)
        )
        for texts in (by_rows, by_columns, *rows, *columns):
            if len(texts) == size and all(texts):
                yield line, texts


def _format_signed_number(node: nodes.Expression) -> str:
    """Return Python code for `node` if it is a real literal, optionally signed, and else ""."""
    match node:
        case nodes.Number(float(value) | int(value)):
            return repr(value).removesuffix(".0")
        case nodes.Unary("-" | "+" as sign, nodes.Number() as number):
            return sign + text if (text := _format_signed_number(number)) else ""
    return ""


def _build_edit(
    context: StatementContext, texts: Mapping[ast.expr, str], octave_line: OctaveLine | None
) -> Edit:
    node, text = next(iter(texts.items()))
    headline = f"this has {context.editor.format_snippet(node)} where the original has {text}"
    if len(texts) > 1:
        headline += f", and {len(texts)} of its numbers differ in all"
    source = context.line.source
    changes = [TextChange(*source.get_span(literal), new) for literal, new in texts.items()]
    description = FaultDescription(headline, "copy the original's numbers exactly", EditCost.MEDIUM)
    return Edit(description, node, changes, octave_line)


def _propose_string_edits(context: StatementContext) -> Iterator[Edit]:
    """Replace a text that is assigned or compared with each similar text of the original."""
    for node in context.nodes:
        match node, context.parents.get(node):
            case ast.Constant(
                str(old)
            ), ast.Assign() | ast.Compare() | ast.Subscript() | ast.Return():
                strings = context.alignment.original.strings - {old}
                for new in get_close_matches(old, strings, _MAX_STRING_CANDIDATES, 0):
                    code = _format_string(new)
                    description = FaultDescription(
                        f"this has {_format_string(old)} where the original has {code}",
                        f"write {code}",
                        EditCost.TYPO,
                    )
                    yield Edit(description, node, context.editor.replace_node(node, code))


def _format_string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
