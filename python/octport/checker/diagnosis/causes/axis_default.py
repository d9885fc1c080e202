"""A reduction, sort or similar operation along a different axis than in Octave."""

import ast
from collections.abc import Iterator

from octport.checker.diagnosis.causes.symptom import Symptom
from octport.checker.diagnosis.context import StatementContext
from octport.checker.diagnosis.edits import Edit, FaultDescription
from octport.checker.diagnosis.python_syntax import NormalizedCall
from octport.checker.diagnosis.scoring import EditCost
from octport.execution.python.error_classification import ErrorCategory

_REDUCTION_FUNCTIONS = (
    "sum mean median prod max min amax amin std var any all argmax argmin average ptp "
    "count_nonzero norm percentile quantile nansum nanmean nanmedian nanmax nanmin nanstd "
    "nanvar mode"
).split()
_FLATTENING_FUNCTIONS = "cumsum cumprod flip roll append delete insert repeat unique".split()
_LAST_AXIS_FUNCTIONS = "sort argsort diff trapz trapezoid fft ifft cross lfilter".split()
_FIRST_AXIS_FUNCTIONS = "concatenate stack accumulate reduce gradient zscore".split()
_AXIS_FUNCTIONS = (
    _REDUCTION_FUNCTIONS + _FLATTENING_FUNCTIONS + _LAST_AXIS_FUNCTIONS + _FIRST_AXIS_FUNCTIONS
)
# The second positional argument of these functions is not the axis.
_KEYWORD_AXIS_FUNCTIONS = (
    "norm percentile quantile roll append delete insert repeat diff trapz trapezoid fft ifft "
    "cross lfilter gradient"
).split()
_AXIS_DESCRIPTIONS = {"0": "down each column", "1": "along each row", None: "over the whole matrix"}


def detect_fault(context: StatementContext, symptom: Symptom) -> str | None:
    is_invalid_axis = symptom.matches_error(ErrorCategory.INVALID_AXIS)
    if is_invalid_axis and not context.has_line_token("max", "min"):
        return "NumPy counts its axes from 0, and this array has no such axis"
    if symptom.mismatched_shapes is None:
        return None
    python_shape, octave_shape = symptom.mismatched_shapes
    for call in context.iter_calls(*_REDUCTION_FUNCTIONS, *_LAST_AXIS_FUNCTIONS):
        array = call.operands[0]
        if (
            context.trace.has_ndim(array, 2)
            and _get_axis_argument(call) is None
            and context.has_line_token(call.name.removeprefix("arg"))
            and 1 not in context.trace.get_shape(array)
            and len(python_shape) <= len(octave_shape)
        ):
            return _format_headline(call, "0")
    return None


def propose_edits(context: StatementContext) -> Iterator[Edit]:
    for call in context.iter_calls(*_AXIS_FUNCTIONS):
        if call.name != "concatenate" and context.trace.has_ndim(call.operands[0], 0):
            continue
        if call.is_unqualified and call.name in ("sum", "max", "min", "any", "all"):
            yield from _propose_numpy_reduction(context, call)
            continue
        if not _is_vector_reduction(context, call):
            yield from _propose_axis(context, call, "0")
            yield from _propose_axis(context, call, "1")
        if call.name in _REDUCTION_FUNCTIONS or call.name in _FLATTENING_FUNCTIONS:
            yield from _propose_axis(context, call, None)


def _propose_axis(
    context: StatementContext, call: NormalizedCall, axis: str | None
) -> Iterator[Edit]:
    """Propose `axis` as the axis of `call`, unless it already is. None means the whole array."""
    editor = context.editor
    argument = _get_axis_argument(call)
    current_axis = editor.format_snippet(argument) if argument else None
    if axis == current_axis:
        return
    if argument is None or argument is call.get_keyword("axis"):
        changes = editor.set_keyword(call, "axis", axis)
    else:
        changes = editor.replace_node(argument, str(axis))
    description = FaultDescription(
        _format_headline(call, axis), f"work {_AXIS_DESCRIPTIONS[axis]}", EditCost.VERY_LOW
    )
    yield Edit(description, call.node, changes)
    description = description._replace(cost=EditCost.LOW)
    if axis == "1" and call.name in _REDUCTION_FUNCTIONS:
        yield Edit(description, call.node, changes + editor.set_keyword(call, "keepdims", "True"))
    # The second argument of std and var selects the normalization in Octave, but the axis in NumPy.
    if axis == "0" and call.name in ("std", "var") and not call.get_keyword("ddof"):
        yield Edit(description, call.node, changes + editor.set_keyword(call, "ddof", "1"))


def _propose_numpy_reduction(context: StatementContext, call: NormalizedCall) -> Iterator[Edit]:
    editor = context.editor
    if len(call.operands) == 1 and context.trace.has_ndim(call.operands[0], 2):
        for axis, direction in _AXIS_DESCRIPTIONS.items():
            description = FaultDescription(
                f"Python's own {call.name} doesn't work {direction}",
                f"work {direction}",
                EditCost.VERY_LOW,
            )
            arguments = editor.format_code(call.operands[0]) + (f", axis={axis}" if axis else "")
            yield Edit(
                description,
                call.node,
                editor.replace_node(call.node, f"np.{call.name}({arguments})"),
            )


def _is_vector_reduction(context: StatementContext, call: NormalizedCall) -> bool:
    """Return whether `call` reduces a 1-D array with no axis, so that an axis has no effect."""
    return (
        context.trace.has_ndim(call.operands[0], 1)
        and _get_axis_argument(call) is None
        and call.name in _REDUCTION_FUNCTIONS
    )


def _get_axis_argument(call: NormalizedCall) -> ast.expr | None:
    positional = call.operands[1:2] if call.name not in _KEYWORD_AXIS_FUNCTIONS else []
    return call.get_keyword("axis") or next(iter(positional), None)


def _format_headline(call: NormalizedCall, expected_axis: str | None) -> str:
    expected = _AXIS_DESCRIPTIONS[expected_axis]
    if _get_axis_argument(call) is not None:
        return f"this {call.name} has the wrong axis: Octave works {expected} here"
    default = _AXIS_DESCRIPTIONS[_get_default_axis(call.name)]
    return f"with no axis, {call.name} works {default}, and Octave works {expected}"


def _get_default_axis(function_name: str) -> str | None:
    if function_name in _LAST_AXIS_FUNCTIONS:
        return "1"
    return "0" if function_name in _FIRST_AXIS_FUNCTIONS else None
