"""Built-ins that take sizes, as separate arguments or as a vector, and array concatenation."""

import ast
from collections.abc import Sequence
from dataclasses import replace

from octport.compiler.builtins.call import BuiltinCall, register_builtin
from octport.compiler.builtins.rule_expansion import translate_by_rule
from octport.compiler.codegen.algebra import emit_transpose
from octport.compiler.codegen.conversions import (
    emit_first_element,
    expand_to_ndim,
    to_int,
    to_int_scalar,
    to_scalar,
)
from octport.compiler.codegen.dispatch import compile_expression
from octport.compiler.codegen.literals import emit_concatenation
from octport.compiler.codegen.python_expressions import (
    OMITTED_CALL,
    TypedExpression,
    emit_expression,
    emit_integer,
    split_offset,
)
from octport.compiler.codegen.subscripts import emit_end_value
from octport.compiler.errors import UnsupportedError
from octport.compiler.types import EMPTY, INT, TEXT, Type
from octport.syntax.nodes import CellIndex, Colon, Expression, Index, Matrix, Name

_FILLED_ARRAY_TEMPLATES = {
    "zeros": ("np.zeros(shape)", "float"),
    "ones": ("np.ones(shape)", "float"),
    "true": ("np.ones(shape, dtype=bool)", "bool"),
    "false": ("np.zeros(shape, dtype=bool)", "bool"),
    **dict.fromkeys(("NaN", "nan"), ("np.full(shape, np.nan)", "float")),
    **dict.fromkeys(("Inf", "inf"), ("np.full(shape, np.inf)", "float")),
}


@register_builtin(*_FILLED_ARRAY_TEMPLATES)
def _translate_filled_array(call: BuiltinCall) -> TypedExpression:
    template, dtype = _FILLED_ARRAY_TEMPLATES[call.name]
    if (operand := _extract_size_operand(call.arg_nodes, call)) and operand.type.is_numeric:
        result_type = Type(
            operand.type.shape,
            dtype,
            may_be_empty=operand.type.may_be_empty_array,
            is_square=operand.type.is_square,
        )
        return emit_expression(
            result_type, template, shape=emit_expression(INT, "np.shape(x)", x=operand)
        )
    sizes = list(map(_clamp_negative_size, _expand_size_arguments(call.arg_nodes, call)))
    if len(sizes) == 3:
        return emit_expression(
            Type("cube", dtype), template, shape=[to_int_scalar(size) for size in sizes]
        )
    if sizes and all(size.type.constant == 0 for size in sizes):
        return emit_expression(EMPTY, "np.array([])")
    expression = translate_by_rule(call.replace_args(*sizes))
    starts_empty = any(size.type.constant == 0 for size in sizes)
    return (
        expression.with_type(expression.type.replace(may_be_empty=True))
        if starts_empty
        else expression
    )


@register_builtin("eye", "rand", "randn", "cell")
def _translate_sized_constructor(call: BuiltinCall) -> TypedExpression:
    # Omit seeding, such as rand("seed", 1): NumPy's generator gives different numbers anyway.
    if call.name.startswith("rand") and call.get_string_constant(0):
        return OMITTED_CALL
    sizes = _expand_size_arguments(call.arg_nodes, call)
    if call.name == "cell" and all(size.type.constant == 0 for size in sizes):
        return emit_expression(Type("row", "cell"), "[]")
    return translate_by_rule(call.replace_args(*sizes))


@register_builtin("reshape", "repmat", "randi")
def _translate_reshape_repmat_randi(call: BuiltinCall) -> TypedExpression:
    if len(call.arg_nodes) < 2:
        return translate_by_rule(call)
    first = compile_expression(call.arg_nodes[0], call.builder)
    sizes = _expand_size_arguments(call.arg_nodes[1:], call)
    if call.name != "reshape":
        if len(sizes) == 1:  # a single size n means n-by-n
            sizes = [sizes[0], sizes[0]]
        return translate_by_rule(call.replace_args(first, *sizes))
    if first.type.dtype == "lines" and len(sizes) == 2 and sizes[0].type.constant == 1:
        return emit_expression(TEXT, "''.join(x)", x=emit_transpose(first))
    if all(size.type.constant == 1 for size in sizes):
        return to_scalar(first)
    if len(sizes) < 3 and first.type.shape != "cube":
        return translate_by_rule(call.replace_args(first, *sizes))
    shape = [
        emit_integer(-1) if size.type.is_null_matrix else to_int_scalar(size) for size in sizes
    ]
    call.builder.pending_comments.append("Octave fills column by column")
    result_type = first.type.with_shape("cube" if len(sizes) == 3 else "matrix")
    return emit_expression(
        result_type, "x.reshape(*shape, order='F')", x=first, shape=shape
    ).with_aliases_of(first)


@register_builtin("horzcat", "vertcat")
def _translate_horzcat_vertcat(call: BuiltinCall) -> TypedExpression:
    match call.arg_nodes:
        case (CellIndex(cell, (Colon(),)),):
            items = compile_expression(cell, call.builder)
            oriented_type = items.type.replace(shape="column" if call.name == "vertcat" else "row")
            return call.translate_call(
                "cell2mat", items.with_type(oriented_type) if items.type.ndim == 1 else items
            )
    return emit_concatenation(call.args, vertical=call.name == "vertcat")


@register_builtin("cat")
def _translate_cat(call: BuiltinCall) -> TypedExpression:
    axis = call.args[0].type.constant if call.args else None
    if axis in (1, 2):
        return emit_concatenation(call.args[1:], vertical=axis == 1)
    if axis != 3:
        raise UnsupportedError("cat is translated only for a constant dimension of 1, 2 or 3")
    layers = [expand_to_ndim(arg, 3) for arg in call.args[1:]]
    return emit_expression(Type("cube", "real"), "np.concatenate([*layers], axis=2)", layers=layers)


@register_builtin("sub2ind", "ind2sub")
def _translate_index_conversion(call: BuiltinCall) -> TypedExpression:
    if not call.arg_nodes:
        return translate_by_rule(call)
    sizes = [to_int_scalar(size) for size in _expand_size_arguments(call.arg_nodes[:1], call)]
    shape = emit_expression(Type("row", "int"), "(*sizes,)", sizes=sizes)
    if (operand := _extract_size_operand(call.arg_nodes[:1], call)) and operand.type.ndim == 2:
        shape = emit_expression(shape.type, "x.shape", x=operand)
    return translate_by_rule(replace(call), [shape, *map(to_int, call.args[1:])])


def _clamp_negative_size(size: TypedExpression) -> TypedExpression:
    """Clamp `size` at 0, as Octave does, if it may be negative like `n - 2` or `m - n`."""
    base, offset = split_offset(size.node)
    is_difference = isinstance(getattr(base, "op", None), ast.Sub | ast.USub)
    if (is_difference or offset < -1) and size.type.lower_bound < 0 and size.type.is_scalar:
        return emit_expression(size.type.replace(lower_bound=0), "max(n, 0)", n=size)
    return size


def _extract_size_operand(nodes: Sequence[Expression], call: BuiltinCall) -> TypedExpression | None:
    """Return `X` if `nodes` is the single argument `size(X)`."""
    match nodes:
        case (Index(Name("size"), (operand,)),) if not call.builder.has_variable("size"):
            return compile_expression(operand, call.builder)
    return None


def _expand_size_arguments(nodes: Sequence[Expression], call: BuiltinCall) -> list[TypedExpression]:
    """Return one size per dimension, expanding `size(X)`, `[m n]` and size vectors."""
    if operand := _extract_size_operand(nodes, call):
        return [emit_end_value(operand, axis) for axis in range(max(operand.type.ndim, 2))]
    match nodes:
        case (Matrix((row,)),) if len(row) > 1:
            nodes = row
    sizes = [compile_expression(node, call.builder) for node in nodes]
    if len(sizes) == 3 and sizes[2].type.constant == 1:
        return sizes[:2]
    if len(sizes) > 1:
        return [emit_first_element(size) if size.type.measured_shape else size for size in sizes]
    if not sizes or sizes[0].type.shape not in ("row", "column"):
        return sizes
    measured_shape = sizes[0].type.measured_shape
    singleton_axes = {"scalar": (0, 1), "row": (0,), "column": (1,)}.get(measured_shape or "", ())
    return [
        emit_integer(1)
        if axis in singleton_axes
        else emit_expression(sizes[0].type.with_shape("scalar"), "v[k]", v=sizes[0], k=axis)
        for axis in range(3 if measured_shape == "cube" else 2)
    ]
