"""An off-by-one bound in a loop, range or slice."""

import ast
from collections.abc import Iterator

from octport.checker.diagnosis.causes.symptom import Symptom
from octport.checker.diagnosis.context import StatementContext
from octport.checker.diagnosis.edits import Edit, FaultDescription, TextChange
from octport.checker.diagnosis.python_syntax import NormalizedCall, get_literal_number
from octport.checker.diagnosis.scoring import EditCost

SLICE_TOO_SHORT = FaultDescription(
    "this slice stops one element too soon", "end it one later", EditCost.LOW
)
SLICE_TOO_LONG = FaultDescription(
    "this slice takes one element too many", "end it one sooner", EditCost.LOW
)
REVERSE_SLICE_TOO_SHORT = FaultDescription(
    "a backward slice stops before its end too", "leave the end out", EditCost.LOW
)
ARANGE_EXCLUDES_END = FaultDescription(
    "np.arange leaves out its end, and Octave's range includes it",
    "go just past the end",
    EditCost.VERY_LOW,
)
RANGE_EXCEEDS_END = FaultDescription(
    "this range can pass the end of Octave's", "go only just past the end", EditCost.VERY_LOW
)
LINSPACE_POINT_COUNT = FaultDescription(
    "this makes one point too few or too many", "count the points again", EditCost.MEDIUM
)
SLICE_ENDS_AT_MINUS_ZERO = FaultDescription(
    "a slice that ends at -0 is empty", "let it run to the end", EditCost.VERY_LOW
)
LINSPACE_EXCLUDES_END = FaultDescription("Octave's linspace includes its end", "drop endpoint")


def detect_fault(context: StatementContext, symptom: Symptom) -> str | None:
    if symptom.iteration_counts and isinstance(context.statement, ast.For):
        python_count, octave_count = symptom.iteration_counts
        if context.line.loop_depth or abs(python_count - octave_count) == 1:
            return f"your loop runs too {'few' if python_count < octave_count else 'many'} times"
    has_range = any(context.iter_calls("range", "arange")) or any(_iter_bounded_slices(context))
    if has_range and symptom.mismatched_shapes and _is_off_by_one(*symptom.mismatched_shapes):
        return "this range is one element too short or too long"
    return None


def _is_off_by_one(python_shape: tuple[int, ...], octave_shape: tuple[int, ...]) -> bool:
    if len(python_shape) != len(octave_shape):
        return False
    extents = zip(python_shape, octave_shape, strict=True)
    return max(abs(python - octave) for python, octave in extents) == 1


def propose_edits(context: StatementContext) -> Iterator[Edit]:
    editor = context.editor
    for call in context.iter_calls("range", "arange"):
        yield from _propose_range_edits(context, call)
    for call in context.iter_calls("linspace"):
        for count in call.operands[2:3]:
            for offset in (1, -1):
                yield Edit(LINSPACE_POINT_COUNT, count, editor.add_offset(count, offset))
        if call.get_keyword("endpoint"):
            yield Edit(LINSPACE_EXCLUDES_END, call.node, editor.set_keyword(call, "endpoint", None))
    for node in _iter_bounded_slices(context):
        yield from _propose_slice_edits(context, node)
    if isinstance(context.statement, ast.While):
        yield from _propose_while_condition_edits(context)


def _propose_range_edits(context: StatementContext, call: NormalizedCall) -> Iterator[Edit]:
    editor = context.editor
    node = call.node
    start, stop, step = _get_range_arguments(call)
    if step is not None and not context.trace.has_dtype_kind(step, "iu") and call.name == "arange":
        yield from _propose_float_stop_edits(context, node, stop, step)

    is_loop = isinstance(context.statement, ast.For) and context.statement.iter is node
    if is_loop:
        too_short = "your loop runs one time too few"
        too_long = "your loop runs one time too many"
    else:
        too_short = "this range is one element short"
        too_long = "this range has one element too many"
    direction = -1 if step is not None and ast.unparse(step).startswith("-") else 1
    stop_later = FaultDescription(too_short, "go one further", EditCost.VERY_LOW)
    yield Edit(stop_later, node, editor.add_offset(stop, direction))
    stop_sooner = FaultDescription(too_long, "stop one sooner", EditCost.VERY_LOW)
    yield Edit(stop_sooner, node, editor.add_offset(stop, -direction))

    start_sooner = FaultDescription(too_short, "start one sooner", EditCost.LOW)
    start_later = FaultDescription(too_long, "start one later", EditCost.LOW)
    callee = editor.format_snippet(node.func)
    stop_code = editor.format_code(stop)
    if start is None:
        yield Edit(start_later, node, editor.replace_node(node, f"{callee}(1, {stop_code})"))
        return
    if get_literal_number(start) == 1 and step is None:
        yield Edit(start_sooner, node, editor.replace_node(node, f"{callee}({stop_code})"))
    else:
        yield Edit(start_sooner, node, editor.add_offset(start, -direction))
    yield Edit(start_later, node, editor.add_offset(start, direction))


def _get_range_arguments(call: NormalizedCall) -> tuple[ast.expr | None, ast.expr, ast.expr | None]:
    """Return the start, stop and step of `call`, with None for those that are omitted."""
    operands = call.operands
    if len(operands) == 1:
        return None, operands[0], None
    return operands[0], operands[1], operands[2] if len(operands) > 2 else None


def _propose_float_stop_edits(
    context: StatementContext, node: ast.Call, stop: ast.expr, step: ast.expr
) -> Iterator[Edit]:
    """Extend `stop` by a fraction of `step`, so that the range includes its end.

    Adding a full step overshoots, unless the end is a multiple of the step from the start.
    """
    editor = context.editor
    if isinstance(stop, ast.BinOp) and ast.dump(stop.right) == ast.dump(step):
        description = RANGE_EXCEEDS_END
        end = editor.format_code(stop.left)
    else:
        description = ARANGE_EXCLUDES_END
        end = editor.format_code(stop)
    for fraction in ("/ 2", "* 1e-9"):
        code = f"{end} + {editor.format_code(step)} {fraction}"
        yield Edit(description, node, editor.replace_node(stop, code))


def _iter_bounded_slices(context: StatementContext) -> Iterator[ast.Slice]:
    return (
        node for node in context.nodes if isinstance(node, ast.Slice) and (node.lower or node.upper)
    )


def _propose_slice_edits(context: StatementContext, node: ast.Slice) -> Iterator[Edit]:
    editor = context.editor
    if node.upper is None:
        end = context.line.source.get_span(node)[1]
        if node.step is None:
            yield Edit(
                SLICE_TOO_LONG._replace(cost=EditCost.HIGH), node, [TextChange(end, end, "-1")]
            )
        return
    if isinstance(node.upper, ast.UnaryOp) and get_literal_number(node.upper) is None:
        yield Edit(
            SLICE_ENDS_AT_MINUS_ZERO,
            node,
            editor.replace_node(node.upper, f"{editor.format_code(node.upper)} or None"),
        )
    is_reversed = (get_literal_number(node.step) or 1) < 0
    if get_literal_number(node.upper) == -1 or is_reversed:
        yield Edit(
            REVERSE_SLICE_TOO_SHORT if is_reversed else SLICE_TOO_SHORT,
            node,
            editor.replace_node(node.upper, ""),
        )
    if get_literal_number(node.upper) != -1:
        yield Edit(
            SLICE_TOO_LONG if is_reversed else SLICE_TOO_SHORT,
            node,
            editor.add_offset(node.upper, 1),
        )
    yield Edit(
        SLICE_TOO_SHORT if is_reversed else SLICE_TOO_LONG, node, editor.add_offset(node.upper, -1)
    )


def _propose_while_condition_edits(context: StatementContext) -> Iterator[Edit]:
    """Toggle the strictness of integer comparisons. `transcription` handles float comparisons."""
    toggled_operators = {ast.Lt: "<=", ast.LtE: "<", ast.Gt: ">=", ast.GtE: ">"}
    for node in (node for node in context.nodes if isinstance(node, ast.Compare)):
        if (symbol := toggled_operators.get(type(node.ops[0]))) and context.trace.has_dtype_kind(
            node.left, "iu"
        ):
            headline = f"your loop runs one time too {'few' if '=' in symbol else 'many'}"
            change = context.editor.replace_operator(node.left, node.comparators[0], symbol)
            yield Edit(
                FaultDescription(headline, f"test with {symbol}", EditCost.HIGH), node, change
            )
