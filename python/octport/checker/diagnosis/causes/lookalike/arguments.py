"""Calls that pass Octave's arguments to a Python function that expects different ones."""

from collections.abc import Iterator
from itertools import permutations

from octport.checker.diagnosis.context import StatementContext
from octport.checker.diagnosis.edits import Edit, FaultDescription, TextChange
from octport.checker.diagnosis.python_syntax import NormalizedCall, get_literal_number
from octport.checker.diagnosis.scoring import EditCost

_ORDER_SENSITIVE_FUNCTIONS = (
    "interp trapz trapezoid arange range linspace polyval polyfit arctan2 atan2".split()
)

SINGLE_SIZE_ARGUMENT = FaultDescription(
    "one size makes a vector here, and a square matrix in Octave",
    "give both sizes",
    EditCost.VERY_LOW,
)
SHAPE_NOT_TUPLE = FaultDescription("NumPy takes a shape as one tuple", "bracket the sizes")
SHAPE_AS_TUPLE = FaultDescription(
    "this takes each size as an argument of its own, not a tuple", "unpack the shape"
)
INDEXING_WITH_PARENTHESES = FaultDescription(
    "round brackets call a function, and square ones index", "index with [ ]"
)
COEFFICIENT_ORDER = FaultDescription("np.polynomial takes the lowest power first", "use np.polyval")
SPLIT_KEEPS_EMPTY_STRINGS = FaultDescription(
    "split keeps the empty words that strsplit merges", "split on any space"
)


def propose_edits(context: StatementContext, call: NormalizedCall) -> Iterator[Edit]:
    yield from _propose_shape_edits(context, call)
    yield from _propose_reorderings(context, call)
    yield from _propose_default_overrides(context, call)
    yield from _propose_subscripts(context, call)


def _format_call_parts(context: StatementContext, call: NormalizedCall) -> tuple[str, list[str]]:
    """Return the code of the callee and of each positional argument of `call`."""
    callee = context.line.source.get_segment(call.node.func)
    return callee, list(map(context.editor.format_code, call.node.args))


def _propose_shape_edits(context: StatementContext, call: NormalizedCall) -> Iterator[Edit]:
    """Convert Octave's size and dimension arguments to NumPy's shape and axis."""
    editor = context.editor
    node = call.node
    callee, arguments = _format_call_parts(context, call)
    if call.name in ("zeros", "ones", "empty") and len(arguments) > 1:
        code = f"{callee}(({', '.join(arguments)}))"
        yield Edit(SHAPE_NOT_TUPLE, node, editor.replace_node(node, code))
    elif call.name in ("eye", "rand", "randn") and len(arguments) == 1:
        if context.trace.get_python_type(node.args[0]) in ("tuple", "list"):
            start, _ = context.line.source.get_span(node.args[0])
            yield Edit(SHAPE_AS_TUPLE, node, [TextChange(start, start, "*")])
    elif call.name in ("zeros", "ones") and context.trace.has_ndim(node, 1):
        code = f"{arguments[0]}, {arguments[0]}"
        yield Edit(SINGLE_SIZE_ARGUMENT, node, editor.replace_node(node.args[0], code))
    elif call.name in ("sum", "max", "min") and call.is_unqualified and len(arguments) == 2:
        dimension = get_literal_number(node.args[1])
        if dimension in (1, 2):
            description = FaultDescription(
                f"Python's own {call.name} takes no dimension", "name NumPy's axis"
            )
            code = f"np.{call.name}({arguments[0]}, axis={dimension - 1})"
            yield Edit(description, node, editor.replace_node(node, code))


def _propose_reorderings(context: StatementContext, call: NormalizedCall) -> Iterator[Edit]:
    callee, arguments = _format_call_parts(context, call)
    if call.name not in _ORDER_SENSITIVE_FUNCTIONS or len(arguments) not in (2, 3):
        return
    description = FaultDescription(
        f"{callee} takes its arguments in another order", "reorder them", EditCost.VERY_LOW
    )
    for order in list(permutations(arguments))[1:]:
        code = f"{callee}({', '.join(order)})"
        yield Edit(description, call.node, context.editor.replace_node(call.node, code))


def _propose_default_overrides(context: StatementContext, call: NormalizedCall) -> Iterator[Edit]:
    """Edit a call whose default behaviour differs from that of the Octave function."""
    editor = context.editor
    node = call.node
    callee, arguments = _format_call_parts(context, call)
    match call.name, len(arguments):
        case "polyval", 2 if "polynomial" in context.line.source.text:
            code = f"np.polyval({arguments[1]}, {arguments[0]})"
            yield Edit(COEFFICIENT_ORDER, node, editor.replace_node(node, code))
        case "split", 1 if context.has_original_token("strsplit", "strtok"):
            yield Edit(SPLIT_KEEPS_EMPTY_STRINGS, node, editor.replace_node(node, f"{callee}()"))


def _propose_subscripts(context: StatementContext, call: NormalizedCall) -> Iterator[Edit]:
    """Replace a call of an array with a subscript, for one-based and zero-based indexes."""
    editor = context.editor
    node = call.node
    if not call.is_unqualified or not context.trace.get_snapshot(node.func):
        return
    array = context.line.source.get_segment(node.func)
    for offset in (-1, 0):
        indexes = ", ".join(editor.format_with_offset(index, offset) for index in node.args)
        changes = editor.replace_node(node, f"{array}[{indexes}]")
        yield Edit(INDEXING_WITH_PARENTHESES, node, changes)
