"""Translate printf format templates to f-strings."""

import ast
import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from octport.compiler.codegen.conversions import promote_bool_to_int, to_numeric, to_text, to_vector
from octport.compiler.codegen.dispatch import compile_expression
from octport.compiler.codegen.function_builder import FunctionBuilder
from octport.compiler.codegen.integers import to_double
from octport.compiler.codegen.python_expressions import (
    TypedExpression,
    emit_expression,
    fill_template,
)
from octport.compiler.errors import UnsupportedError
from octport.compiler.preconditions import Precondition
from octport.compiler.type_names import describe_type
from octport.compiler.types import TEXT, Type, is_integer_valued, may_be_nan
from octport.syntax.nodes import Expression, Matrix, String

_SPECIFIER_PATTERN = re.compile(r"%(?:%|([-+ 0#]*)(\d*)(?:\.(\d*))?[lh]?([diufFeEgGscxXo]))")
_ESCAPES = dict(zip("abfnrtv\\'\"", "\a\b\f\n\r\t\v\\'\"", strict=True))


class FormatSpecifier(NamedTuple):
    flags: str
    width: str
    precision: str | None
    conversion: str


# A TypedExpression is a part of the template whose text is known only at run time.
type TemplatePart = str | FormatSpecifier | TypedExpression


def translate_format(
    template: Expression, arg_nodes: Sequence[Expression], builder: FunctionBuilder, *, exact: bool
) -> TypedExpression:
    """Return the string that printf's `template` produces from `arg_nodes`.

    `exact` is set if the string is used as a value. Printed text may use a simpler format.
    """
    repeated_text = compile_expression(template, builder).type.repeated_text or ""
    if arg_nodes and "%" in repeated_text.replace("%%", ""):
        # Octave cycles through the template, so one repetition is equivalent.
        builder.add_assumption(Precondition.ONE_CONVERSION_PER_VALUE)
        template = String(repeated_text)
    parts = list(_parse_template(template, builder))
    args = [to_double(compile_expression(node, builder)) for node in arg_nodes]
    if any(arg.type.dtype == "lines" for arg in args):
        raise UnsupportedError("a matrix of characters is printed only row by row, or by disp")
    if exact and any(may_be_nan(arg.type) for arg in args):  # Python prints "nan", not "NaN"
        builder.add_precondition(Precondition.FINITE_FORMAT_ARGUMENT)
    if args and not _count_specifiers(parts):
        if any(isinstance(part, TypedExpression) for part in parts):
            raise UnsupportedError(
                "a format template that is known only at run time is not translated"
            )
        return _build_f_string(parts, [])
    if not all(arg.type.is_scalar or arg.type.dtype == "text" for arg in args):
        return _emit_array_format(parts, args, arg_nodes, builder, exact=exact)
    fields = [
        (arg, _choose_number_format(arg, node, builder, exact=exact))
        for arg, node in zip(args, arg_nodes, strict=True)
    ]
    return _build_f_string(_repeat_template(parts, len(args)), fields)


def build_format_field(
    expression: TypedExpression, format_spec: str | Sequence[str | ast.expr] = ""
) -> ast.FormattedValue:
    parts = [format_spec] if isinstance(format_spec, str) else format_spec
    spec_nodes: list[ast.expr] = [
        ast.Constant(part) if isinstance(part, str) else ast.FormattedValue(part, -1)
        for part in parts
        if part
    ]
    return ast.FormattedValue(
        expression.node, -1, ast.JoinedStr(spec_nodes) if spec_nodes else None
    )


def _emit_array_format(
    parts: list[TemplatePart],
    args: list[TypedExpression],
    arg_nodes: Sequence[Expression],
    builder: FunctionBuilder,
    *,
    exact: bool,
) -> TypedExpression:
    """Emit a loop that repeats the template, with one array element for each specifier."""
    may_be_empty = len(args) == 1 and args[0].type.may_be_empty_array
    if exact and not may_be_empty:
        builder.add_precondition(Precondition.NON_EMPTY_FORMAT_ARGUMENT)
    vectors = [to_vector(arg) if arg.type.ndim > 1 else to_numeric(arg) for arg in args]
    if len(args) == 1:
        elements = vectors[0].node
        number_format = _choose_number_format(args[0], arg_nodes[0], builder, exact=exact)
    else:
        elements = fill_template("np.hstack([*xs])", xs=vectors)
        number_format = None

    target: ast.Name | list[ast.Name]
    specifier_count = _count_specifiers(parts)
    if specifier_count == 1:
        target = builder.make_temporary("value")
        variables = [target]
    else:
        variables = [
            builder.make_temporary(f"value{index + 1}") for index in range(specifier_count)
        ]
        target = variables
        elements = fill_template("x.reshape(-1, n)", x=elements, n=specifier_count)

    dtype = "int" if all(vector.type.dtype == "int" for vector in vectors) else "float"
    fields = [(TypedExpression(name, Type("scalar", dtype)), number_format) for name in variables]
    line = _build_f_string(parts, fields)
    lines = emit_expression(TEXT, "''.join(line for x in xs)", line=line, x=target, xs=elements)
    # For an empty array, Octave writes the literal text of the template once.
    literal_parts = _repeat_template(parts, 0)
    if may_be_empty and any(literal_parts):
        return emit_expression(TEXT, "a or b", a=lines, b=_build_f_string(literal_parts, []))
    return lines


def _count_specifiers(parts: list[TemplatePart]) -> int:
    return sum(isinstance(part, FormatSpecifier) for part in parts)


def _parse_template(template: Expression, builder: FunctionBuilder) -> Iterator[TemplatePart]:
    expression = to_text(compile_expression(template, builder))
    if not isinstance(expression.type.constant, str):
        if isinstance(template, Matrix) and len(template.rows) == 1:
            yield from (
                part for element in template.rows[0] for part in _parse_template(element, builder)
            )
        else:
            yield expression
        return
    text = expression.type.constant
    if not (isinstance(template, String) and template.quote == '"'):
        text = re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[0]), text)
    index = 0
    for match in _SPECIFIER_PATTERN.finditer(text):
        yield _validate_literal_text(text[index : match.start()])
        yield FormatSpecifier(match[1], match[2], match[3], match[4]) if match[4] else "%"
        index = match.end()
    yield _validate_literal_text(text[index:])


def _validate_literal_text(text: str) -> str:
    if "%" in text:
        raise UnsupportedError(f"the format template has an unsupported conversion in {text!r}")
    return text


def _repeat_template(parts: list[TemplatePart], arg_count: int) -> list[TemplatePart]:
    """Repeat `parts` for `arg_count` arguments, up to the first specifier that has none."""
    if not arg_count:
        return [part for part in parts if not isinstance(part, FormatSpecifier)]
    repeated: list[TemplatePart] = []
    remaining_count = arg_count
    for part in parts * math.ceil(arg_count / _count_specifiers(parts)):
        if isinstance(part, FormatSpecifier):
            if remaining_count == 0:
                break
            remaining_count -= 1
        repeated.append(part)
    return repeated


def _choose_number_format(
    arg: TypedExpression, node: Expression, builder: FunctionBuilder, *, exact: bool
) -> str | None:
    """Return the Python format for `arg` under %d, or None if it must be chosen at run time.

    Octave's %d prints an integral number in full, and any other number as %g does.
    """
    if not arg.type.is_numeric or is_integer_valued(arg.type):
        return ".0f"
    if exact or not builder.function_info.is_script:
        return None
    probe_result = builder.probe(node)
    if not probe_result.has_trait_in_any("large"):
        return "g"
    return ".15g" if probe_result.has_trait_in_all("whole") else None


def _build_f_string(
    parts: Sequence[TemplatePart], args: Sequence[tuple[TypedExpression, str | None]]
) -> TypedExpression:
    remaining_args = iter(args)
    nodes: list[ast.expr] = []
    for part in parts:
        if isinstance(part, FormatSpecifier):
            nodes.append(_convert_specifier(part, *next(remaining_args)))
        elif isinstance(part, TypedExpression):
            nodes += (
                part.node.values
                if isinstance(part.node, ast.JoinedStr)
                else [build_format_field(part)]
            )
        elif nodes and isinstance(nodes[-1], ast.Constant):
            nodes[-1] = ast.Constant(f"{nodes[-1].value!s}{part}")
        elif part:
            nodes.append(ast.Constant(part))
    match nodes:
        case [] | [ast.Constant()]:
            return TypedExpression(nodes[0] if nodes else ast.Constant(""), TEXT)
    return TypedExpression(ast.JoinedStr(nodes), TEXT)


def _convert_specifier(
    specifier: FormatSpecifier, arg: TypedExpression, number_format: str | None
) -> ast.FormattedValue:
    conversion = specifier.conversion
    if arg.type.is_numeric and (
        conversion == "c" or (conversion == "s" and is_integer_valued(arg.type))
    ):
        arg = to_text(arg)
    if arg.type.dtype == "text":
        if conversion in "sc":
            return build_format_field(arg, _build_text_spec(specifier))
        if not arg.type.is_scalar:
            raise UnsupportedError(f"%{conversion} is not translated for text")
    elif not arg.type.is_numeric:
        raise UnsupportedError(f"%{conversion} is not translated for {describe_type(arg.type)}")
    return _build_number_field(specifier, promote_bool_to_int(arg), number_format)


def _build_text_spec(specifier: FormatSpecifier) -> str:
    precision = _build_precision_spec(specifier)
    if not specifier.width:
        return precision
    alignment = "<" if "-" in specifier.flags else ">"
    return alignment + specifier.width + precision


def _build_number_field(
    specifier: FormatSpecifier, number: TypedExpression, number_format: str | None
) -> ast.FormattedValue:
    conversion = specifier.conversion
    layout = _convert_number_flags(specifier.flags) + specifier.width
    precision = _build_precision_spec(specifier)
    if conversion in "xXo":
        integer = emit_expression(number.type, "int(x)", x=number)
        return build_format_field(integer, layout + conversion)
    if conversion not in "dius":
        return build_format_field(number, layout + precision + conversion)
    if number.type.dtype == "int":
        return build_format_field(number, layout)
    if number_format and not precision:
        return build_format_field(number, layout + number_format)
    runtime_format = fill_template("'.0f' if x % 1 == 0 else g", x=number, g=f"{precision}g")
    return build_format_field(number, [layout, runtime_format])


def _build_precision_spec(specifier: FormatSpecifier) -> str:
    return "" if specifier.precision is None else f".{specifier.precision or 0}"


def _convert_number_flags(flags: str) -> str:
    """Return printf's `flags` in the order and notation of a Python format spec."""
    spec = "<" if "-" in flags else ""
    if "+" in flags:
        spec += "+"
    elif " " in flags:
        spec += " "
    if "#" in flags:
        spec += "#"
    if "0" in flags and "-" not in flags:
        spec += "0"
    return spec
