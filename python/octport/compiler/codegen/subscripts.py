"""Convert Octave's subscripts (1-based, end included) to Python's (0-based, end excluded)."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from octport.compiler.codegen.algebra import coerce_profiled_scalar
from octport.compiler.codegen.conversions import to_int, to_numeric, to_vector
from octport.compiler.codegen.dispatch import compile_expression
from octport.compiler.codegen.function_builder import FunctionBuilder
from octport.compiler.codegen.python_expressions import (
    TypedExpression,
    add_offset,
    emit_expression,
    emit_integer,
    fill_template,
    get_literal_elements,
    split_offset,
    to_ast,
)
from octport.compiler.codegen.ranges import RangeOperands, compile_range_operands, emit_range_array
from octport.compiler.errors import UnsupportedError
from octport.compiler.types import INT, Type
from octport.syntax.nodes import Colon, End, Expression, Range, String


@dataclass(frozen=True)
class Subscript:
    kind: Literal["all", "one", "slice", "array", "mask"]
    node: ast.expr
    type: Type  # the type of the Octave subscript
    source: Expression
    max_index: ast.expr | None = None  # the largest index that it may select, 1-based
    offset_past_end: int = 0  # k, for the subscript `end + k`

    @property
    def is_first(self) -> bool:
        return self.kind == "one" and self.type.constant == 1

    @property
    def is_fancy(self) -> bool:
        """Whether this is an advanced index.

        NumPy pairs the elements of two advanced indices, whereas Octave takes their product.
        """
        return self.kind in ("array", "mask")

    @property
    def flat_node(self) -> ast.expr:
        """The index, flattened to one dimension in column-major order."""
        return fill_template("x.ravel(order='F')", x=self.node) if self.type.ndim > 1 else self.node


def compile_subscripts(
    base: TypedExpression, args: Sequence[Expression], builder: FunctionBuilder
) -> list[Subscript]:
    subscripts = []
    for axis, node in enumerate(args):
        builder.end_value_stack.append(emit_end_value(base, axis if len(args) > 1 else None))
        try:
            subscripts.append(_compile_subscript(node, builder))
        finally:
            builder.end_value_stack.pop()
    return subscripts


def emit_end_value(base: TypedExpression, axis: int | None) -> TypedExpression:
    """Emit the value of `end` along `axis`, or for a linear index if `axis` is None."""
    base_type = base.type
    size_type = INT.replace(
        lower_bound=0 if base_type.may_be_empty_array or not base_type.is_numeric else 1
    )
    if base_type.dtype == "lines" and axis in (None, 1):
        return emit_expression(size_type, "len(x[0])" if axis else "sum(map(len, x))", x=base)
    singleton_axis = {"row": 0, "column": 1}.get(base_type.shape)
    is_single_element = base_type.is_scalar and base_type.dtype not in ("text", "cell")
    if is_single_element or (
        axis is not None and (axis == singleton_axis or axis >= max(base_type.ndim, 2))
    ):
        return emit_integer(1, is_static=True)
    if base_type.ndim < 2 or (base_type.is_list and axis == 0):
        return emit_expression(size_type, "len(x)", x=base)
    if base_type.is_list:
        return emit_expression(size_type, "len(x[0])", x=base)
    return emit_expression(
        size_type, "x.size" if axis is None else "x.shape[k]", x=base, k=axis or 0
    )


def build_index_node(subscripts: Sequence[Subscript]) -> ast.expr:
    """Return the NumPy index for an array with one dimension per subscript."""
    fancy_count = sum(subscript.is_fancy for subscript in subscripts)
    if fancy_count == len(subscripts) > 1:
        return fill_template(
            "np.ix_(*axes)", axes=[subscript.flat_node for subscript in subscripts]
        )
    # If a slice separates advanced indices, NumPy moves their axes to the front.
    is_split_by_slice = [isinstance(subscript.node, ast.Slice) for subscript in subscripts] == [
        False,
        True,
        False,
    ]
    if fancy_count > 1 or (fancy_count and is_split_by_slice):
        raise UnsupportedError("this mix of subscripts on a 3-D array is not translated")
    if len(subscripts) == 1:
        return subscripts[0].node
    return to_ast([subscript.flat_node for subscript in subscripts])


@compile_expression.register
def _compile_end(node: End, builder: FunctionBuilder) -> TypedExpression:
    if not builder.end_value_stack:
        raise UnsupportedError("`end` is used outside the subscripts of a variable")
    return builder.end_value_stack[-1]


def _compile_subscript(node: Expression, builder: FunctionBuilder) -> Subscript:
    if isinstance(node, Colon) or node == String(":"):
        return Subscript("all", ast.Slice(), Type("column", "int"), node)
    if isinstance(node, Range):
        operands = compile_range_operands(node, builder)
        if slice_subscript := _try_build_slice(operands, node, builder.end_value_stack[-1]):
            return slice_subscript
        index = emit_range_array(operands, node, builder)
    else:
        index = to_numeric(compile_expression(node, builder))
    if index.type.dtype == "bool":
        index = to_vector(index) if index.type.is_scalar else index
        return Subscript("mask", index.node, index.type.replace(may_be_empty=True), node)
    index = to_int(
        coerce_profiled_scalar(index, node, builder) if index.type.shape == "few" else index
    )
    if not index.type.is_scalar:
        max_index = fill_template("np.max(x, initial=0)", x=index)
        elements = get_literal_elements(index)
        zero_based = (
            ast.List([add_offset(element, -1) for element in elements])
            if elements
            else add_offset(index, -1)
        )
        return Subscript("array", zero_based, index.type, node, max_index)
    offset = _get_offset_from_end(index, builder.end_value_stack[-1])
    if offset is None:
        return Subscript("one", add_offset(index, -1), index.type, node, index.node)
    if offset > 0:
        return Subscript("one", to_ast(-1), index.type, node, index.node, offset_past_end=offset)
    return Subscript("one", to_ast(offset - 1), index.type, node)


def _try_build_slice(
    operands: RangeOperands, source: Range, end: TypedExpression
) -> Subscript | None:
    """Return the range as a slice, or None if a negative slice bound could wrap around."""
    direction = operands.direction
    if not direction:
        return None
    start, step, stop = operands.to_integers()
    lower = _build_slice_bound(start, -1, end)
    if direction > 0:
        upper = _build_slice_bound(stop, 0, end)
        if stop.type.lower_bound < 0 and _get_offset_from_end(stop, end) is None:
            upper = fill_template("max(x, 0)", x=stop)
        lower = None if _is_equal_to_constant(lower, 0) else lower
    else:
        literal_stop = stop.type.constant if isinstance(stop.node, ast.Constant) else None
        starts_from_end = _get_offset_from_end(start, end) is not None
        if (
            not isinstance(literal_stop, int | float)
            or literal_stop < 1
            or not (starts_from_end or start.type.lower_bound >= 1)
        ):
            return None
        lower = None if _is_equal_to_constant(lower, -1) else lower
        upper = None if literal_stop == 1 else add_offset(stop, -2)
    largest_index = stop if direction > 0 else start
    end_offset = _get_offset_from_end(largest_index, end)
    if end_offset is not None and end_offset > 0:
        return None  # `end` changes when the array is extended
    max_index = largest_index.node if end_offset is None else None
    slice_node = ast.Slice(lower, upper, None if operands.literal_step == 1 else step.node)
    return Subscript("slice", slice_node, Type("row", "int"), source, max_index)


def _build_slice_bound(index: TypedExpression, shift: int, end: TypedExpression) -> ast.expr | None:
    """Return the slice bound `index + shift`. An index relative to `end` becomes negative."""
    offset = _get_offset_from_end(index, end)
    if offset is None or offset > 0:
        return add_offset(index, shift)
    return to_ast(offset + shift) if offset + shift else None


def _get_offset_from_end(index: TypedExpression, end: TypedExpression) -> int | None:
    """Return k if `index` is `end + k` or `length(x) + k`, and None otherwise."""
    term, offset = split_offset(index.node)
    return offset if term is not None and ast.dump(term) == ast.dump(end.node) else None


def _is_equal_to_constant(node: ast.expr | None, number: int) -> bool:
    return node is not None and split_offset(node) == (None, number)
