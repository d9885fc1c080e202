"""num2str and mat2str."""

import ast

from octport.compiler.builtins.call import BuiltinCall, register_builtin
from octport.compiler.builtins.formats import build_format_field, translate_format
from octport.compiler.codegen.conversions import is_literal, promote_bool_to_int, to_int_scalar
from octport.compiler.codegen.function_builder import FunctionBuilder
from octport.compiler.codegen.python_expressions import (
    TypedExpression,
    emit_expression,
    fill_template,
)
from octport.compiler.errors import UnsupportedError
from octport.compiler.preconditions import Precondition
from octport.compiler.types import TEXT, is_integer_valued, may_be_nan


@register_builtin("num2str", "mat2str")
def _translate_num2str_mat2str(call: BuiltinCall) -> TypedExpression:
    value, *rest = call.require_arg_count(1, 2)
    if value.type.dtype == "text" and call.name == "num2str":
        return value
    if rest and rest[0].type.dtype == "text":
        text = translate_format(call.arg_nodes[1], call.arg_nodes[:1], call.builder, exact=True)
        return emit_expression(TEXT, "s.strip()", s=text)
    builder = call.builder
    value = promote_bool_to_int(value)
    precision = rest[0] if rest else None
    max_ndim = 2 if call.name == "mat2str" else 1
    if value.type.dtype == "complex" or value.type.ndim > max_ndim:
        raise UnsupportedError(f"{call.name} of a matrix or a complex number is not translated")
    if may_be_nan(value.type):
        builder.add_precondition(Precondition.FINITE_FORMAT_ARGUMENT)
    if value.type.is_scalar:
        return _emit_scalar_text(call.name, value, precision)
    element = TypedExpression(builder.make_temporary("value"), value.type.with_shape("scalar"))
    if call.name == "mat2str":
        return _emit_array_mat2str(value, element, precision, builder)
    return _emit_row_num2str(value, element, precision, builder)


def _emit_scalar_text(
    function_name: str, scalar: TypedExpression, precision: TypedExpression | None
) -> TypedExpression:
    if scalar.type.dtype == "int" and precision is None:
        return emit_expression(TEXT, "str(n)", n=scalar)
    digits: ast.expr | str = "15"
    if precision is not None:
        digits = str(precision) if is_literal(precision) else to_int_scalar(precision).node
    elif function_name == "num2str" and not is_integer_valued(scalar.type):
        # num2str prints at most four digits after the decimal point.
        digits = fill_template("5 + int(np.log10(max(1, abs(x))))", x=scalar)
    return TypedExpression(ast.JoinedStr([build_format_field(scalar, [".", digits, "g"])]), TEXT)


def _emit_array_mat2str(
    array: TypedExpression,
    element: TypedExpression,
    precision: TypedExpression | None,
    builder: FunctionBuilder,
) -> TypedExpression:
    text = _emit_scalar_text("mat2str", element, precision)
    builder.add_precondition(Precondition.MULTIPLE_VALUES, "mat2str")
    if array.type.ndim == 2:
        template = "'[' + ';'.join(' '.join(s for x in row) for row in v) + ']'"
        row = builder.make_temporary("row")
        return emit_expression(TEXT, template, s=text, x=element, row=row, v=array)
    separator = ";" if array.type.shape == "column" else " "
    template = "'[' + separator.join(s for x in v) + ']'"
    return emit_expression(TEXT, template, separator=separator, s=text, x=element, v=array)


def _emit_row_num2str(
    row: TypedExpression,
    element: TypedExpression,
    precision: TypedExpression | None,
    builder: FunctionBuilder,
) -> TypedExpression:
    text = _emit_scalar_text("num2str", element, precision)
    if row.type.shape not in ("row", "few"):
        raise UnsupportedError(
            "num2str of a column is a matrix of characters, which is not translated"
        )
    if is_integer_valued(row.type) and precision is None:
        # Each column is two characters wider than the widest number.
        width = fill_template("len(f'{np.max(np.abs(v), initial=0):.0f}') + 2", v=row)
        text = TypedExpression(ast.JoinedStr([build_format_field(element, [width, ".0f"])]), TEXT)
        return emit_expression(TEXT, "''.join(s for x in v).strip()", s=text, x=element, v=row)
    builder.effects.displays_values = True
    builder.add_assumption("the numbers in num2str's text may be spaced otherwise than in Octave")
    return emit_expression(TEXT, "'  '.join(s for x in v)", s=text, x=element, v=row)
