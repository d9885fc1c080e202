"""Size queries. The library rules cover numeric arrays and lists, and this module the rest."""

from octport.compiler.builtins.call import BuiltinCall, register_builtin
from octport.compiler.builtins.rule_expansion import translate_by_rule
from octport.compiler.codegen.conversions import to_int_scalar
from octport.compiler.codegen.python_expressions import (
    TypedExpression,
    emit_expression,
    pack_outputs,
)
from octport.compiler.codegen.subscripts import emit_end_value
from octport.compiler.errors import UnsupportedError
from octport.compiler.types import INT, Type

_IMPLIED_DIMENSIONS = {"rows": 1, "columns": 2}


@register_builtin("size", "numel", "length", "rows", "columns")
def _translate_size(call: BuiltinCall) -> TypedExpression:
    array, *rest = call.require_arg_count(1, 2)
    array_type = array.type
    if array_type.dtype == "map":
        if call.name != "length":
            raise UnsupportedError(f"{call.name} of a containers.Map is not translated")
        return emit_expression(INT.replace(may_be_empty=True), "len(m)", m=array)
    if call.name == "length" and array_type.dtype == "lines":
        sizes = [emit_end_value(array, 0), emit_end_value(array, 1)]
        return emit_expression(INT, "max(*n)", n=sizes)
    if call.name == "length" and array_type.shape == "matrix" and array_type.may_be_empty_array:
        template = "max(x.shape) if x.size else 0"
        return emit_expression(INT.replace(may_be_empty=True), template, x=array)
    if array_type.is_numeric and array_type.shape in ("scalar", "row", "column", "matrix"):
        dimension = rest[0].type.constant if rest else _IMPLIED_DIMENSIONS.get(call.name)
        if dimension in (None, 1, 2) and call.nargout < 3:
            return translate_by_rule(call)
    elif call.name in ("numel", "length"):
        return _emit_numel_or_length(call.name, array)
    elif array_type.shape == "vector":
        raise UnsupportedError(
            f"an argument of {call.name} is a row for some inputs and a column for others"
        )
    return _emit_dimensions(call, array)


def _emit_numel_or_length(name: str, array: TypedExpression) -> TypedExpression:
    if array.type.ndim < 2:
        return emit_end_value(array, None)
    sizes = [emit_end_value(array, axis) for axis in range(array.type.ndim)]
    return emit_expression(INT, "math.prod([*n])" if name == "numel" else "max(*n)", n=sizes)


def _emit_dimensions(call: BuiltinCall, array: TypedExpression) -> TypedExpression:
    array_type = array.type
    if array_type.shape == "few" or (array_type.dtype == "text" and array_type.is_scalar):
        array = array.with_type(array_type.replace(shape="row", may_be_empty=True))
    sizes = [emit_end_value(array, axis) for axis in range(max(call.nargout, array_type.ndim, 2))]
    has_dimension_argument = len(call.args) > 1
    if has_dimension_argument:
        dimension = to_int_scalar(call.args[1]).type.constant
    else:
        dimension = _IMPLIED_DIMENSIONS.get(call.name)
    if isinstance(dimension, int | float):
        return emit_end_value(array, int(dimension) - 1)
    if has_dimension_argument or 1 < call.nargout < array_type.ndim:
        raise UnsupportedError(
            f"{call.name} is translated only for a constant dimension, or for all dimensions"
        )
    if call.nargout > 1:
        return pack_outputs(sizes)
    shape = "matrix" if array_type.dtype == "lines" else array_type.shape
    result_type = Type("row", "int", measured_shape=shape)
    return emit_expression(result_type, "np.array([*sizes])", sizes=sizes)
