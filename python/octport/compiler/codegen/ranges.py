"""Compile the ranges `a:b` and `a:step:b`, which include their end."""

import ast
import math
from typing import NamedTuple

from octport.compiler.codegen.arithmetic import emit_add_or_subtract
from octport.compiler.codegen.conversions import (
    emit_first_element,
    is_literal,
    promote_bool_to_int,
    to_int,
)
from octport.compiler.codegen.dispatch import compile_expression
from octport.compiler.codegen.function_builder import FunctionBuilder
from octport.compiler.codegen.python_expressions import (
    TypedExpression,
    add_offset,
    emit_expression,
    emit_integer,
    fill_template,
    to_ast,
)
from octport.compiler.types import INT, Type, is_integer_valued
from octport.syntax.nodes import Expression, Index, Name, Range

# Octave includes an end that is missed only through rounding error, as in 0:0.1:0.3.
_RANGE_TOLERANCE = ast.Name("1e-10")


class RangeOperands(NamedTuple):
    start: TypedExpression
    step: TypedExpression
    stop: TypedExpression

    @property
    def literal_step(self) -> float | None:
        """The value of the step if it is a literal, and None otherwise."""
        constant = self.step.type.constant
        return constant if is_literal(self.step) and isinstance(constant, int | float) else None

    @property
    def direction(self) -> int:
        """The sign of the step, or 0 if it is known only at run time."""
        step = self.literal_step or max(self.step.type.lower_bound, 0)
        if step > 0:
            return 1
        return -1 if step < 0 else 0

    @property
    def is_integral(self) -> bool:
        if not (is_integer_valued(self.start.type) and is_integer_valued(self.step.type)):
            return False
        if self.direction:  # the stop can be rounded in a known direction
            return True
        return is_integer_valued(self.stop.type) and self.literal_step is None

    @property
    def element_type(self) -> Type:
        start_type, stop_type = self.start.type, self.stop.type
        step = self.literal_step
        is_ascending = self.step.type.lower_bound >= 0 if step is None else step > 0
        if is_ascending:
            lower_bound = start_type.lower_bound
        elif step is not None and step < 0:
            lower_bound = stop_type.lower_bound
        else:
            lower_bound = min(start_type.lower_bound, stop_type.lower_bound)
        if not self.is_integral:
            return Type("scalar", "float", lower_bound=lower_bound)
        has_single_element = stop_type.is_static and stop_type.constant == start_type.constant
        constant = stop_type.constant if has_single_element else None
        return INT.replace(lower_bound=lower_bound, constant=constant)

    def to_integers(self) -> RangeOperands:
        return RangeOperands(
            to_int(self.start), to_int(self.step), _round_range_stop(self.stop, self.direction < 0)
        )

    def build_range_arguments(self, shift: int = 0) -> list[ast.expr]:
        """Return the arguments of `range` or `np.arange`, with `shift` added to each element."""
        start, step, stop = self.to_integers()
        range_start = add_offset(start, shift)
        if not self.direction:
            range_stop = fill_template("b + np.sign(h)", b=add_offset(stop, shift), h=step)
            return [range_start, range_stop, step.node]
        range_stop = add_offset(stop, shift + self.direction)
        if self.literal_step != 1:
            return [range_start, range_stop, step.node]
        return (
            [range_stop]
            if ast.dump(range_start) == ast.dump(to_ast(0))
            else [range_start, range_stop]
        )


def compile_range_operands(node: Range, builder: FunctionBuilder) -> RangeOperands:
    start = _compile_range_operand(node.start, builder)
    step = emit_integer(1) if node.step is None else _compile_range_operand(node.step, builder)
    stop = _compile_range_operand(node.stop, builder)
    return RangeOperands(start, step, stop)


def _compile_range_operand(node: Expression, builder: FunctionBuilder) -> TypedExpression:
    return promote_bool_to_int(emit_first_element(compile_expression(node, builder)))


def emit_range_array(
    operands: RangeOperands, node: Range, builder: FunctionBuilder
) -> TypedExpression:
    array_type = operands.element_type.with_shape("row")
    if operands.is_integral:
        return emit_expression(
            array_type, "np.arange(*bounds)", bounds=operands.build_range_arguments()
        )
    start, step, stop = operands
    starts_at_zero = is_literal(start) and start.type.constant == 0
    span = stop if starts_at_zero else emit_add_or_subtract("-", stop, start)
    has_unit_step = operands.literal_step == 1
    count = fill_template("x" if has_unit_step else "x / h", x=span, h=step)
    count = fill_template("np.floor(n + tolerance) + 1", n=count, tolerance=_RANGE_TOLERANCE)
    if not step.type.constant and step.type.lower_bound <= 0:  # a step of 0 gives an empty range
        count = fill_template("n if h else 0", n=count, h=step)
    offsets = fill_template("np.arange(n)", n=count)
    offsets = offsets if has_unit_step else fill_template("h * x", h=step, x=offsets)
    builder.pending_comments.append("a range includes its end")
    values = emit_expression(array_type, "x" if starts_at_zero else "a + x", a=start, x=offsets)
    if _is_min_to_max_range(node, builder):
        return emit_expression(array_type, "np.minimum(x, b)", x=values, b=stop)
    return values


@compile_expression.register
def _compile_range(node: Range, builder: FunctionBuilder) -> TypedExpression:
    return emit_range_array(compile_range_operands(node, builder), node, builder)


def _is_min_to_max_range(node: Range, builder: FunctionBuilder) -> bool:
    """Return whether `node` has the form `min(p):h:max(p)`.

    Octave clamps the last element to the end of the range. That matters here, because the elements
    must stay within the range of `p`.
    """
    analysis = builder.function_info.bounds_analysis
    match [analysis.resolve_definition(node.start), analysis.resolve_definition(node.stop)]:
        case [Index(Name("min"), min_arguments), Index(Name("max"), max_arguments)]:
            return min_arguments == max_arguments
    return False


def _round_range_stop(stop: TypedExpression, is_descending: bool) -> TypedExpression:
    """Round `stop` to the last integer that the range includes."""
    stop_type = stop.type
    if is_integer_valued(stop_type):
        return to_int(stop)
    if is_literal(stop) and isinstance(stop_type.constant, int | float):
        round_to_integer = math.ceil if is_descending else math.floor
        return emit_integer(round_to_integer(stop_type.constant))
    if stop_type.dtype == "float":
        template = "x - tolerance" if is_descending else "x + tolerance"
        stop = emit_expression(stop_type, template, x=stop, tolerance=_RANGE_TOLERANCE)
    if is_descending:
        template = "math.ceil(x)"
    elif stop_type.lower_bound >= 0:
        template = "int(x)"
    else:
        template = "math.floor(x)"
    return emit_expression(INT.replace(lower_bound=min(stop_type.lower_bound, 0)), template, x=stop)
