"""A one-based index where Python needs a zero-based one, or the reverse."""

import ast
from collections.abc import Iterator

from octport.checker.diagnosis.causes.symptom import Symptom
from octport.checker.diagnosis.context import StatementContext
from octport.checker.diagnosis.edits import Edit, FaultDescription
from octport.checker.diagnosis.python_syntax import (
    NormalizedCall,
    get_indexes,
    get_literal_number,
    normalize_call,
)
from octport.checker.diagnosis.scoring import EditCost
from octport.execution.python.error_classification import ErrorCategory
from octport.syntax import nodes

_INDEX_RESULT_FUNCTIONS = (
    "argmax argmin argsort nanargmax nanargmin flatnonzero argwhere index searchsorted digitize "
    "ravel_multi_index"
).split()
_INDEX_TUPLE_RESULT_FUNCTIONS = ("where", "nonzero", "unravel_index")
_INDEX_ARGUMENT_FUNCTIONS = "delete insert take pop size partition put take_along_axis".split()
_MAX_INSPECTED_ASSIGNMENTS = 20

INDEX_TOO_HIGH = FaultDescription(
    "this index counts from 1, and Python counts from 0", "take 1 off the index", EditCost.LOW
)
INDEX_TOO_LOW = FaultDescription(
    "this index already counts from 0, so it is one too low", "don't take 1 off", EditCost.LOW
)
SLICE_START_TOO_HIGH = FaultDescription(
    "this slice starts one element late, as Python counts from 0", "start one sooner", EditCost.LOW
)
SLICE_START_TOO_LOW = FaultDescription(
    "this slice starts one element early", "start one later", EditCost.MEDIUM
)
SHIFTED_SLICE = FaultDescription(
    "this slice is off by one, as Python counts from 0", "move both ends", EditCost.MEDIUM
)
EXPECTED_ZERO_BASED = FaultDescription(
    "this counts from 1, and it is used as an index", "count from 0", EditCost.LOW
)
EXPECTED_ONE_BASED = FaultDescription(
    "this counts from 0, and Octave's counts from 1", "count from 1", EditCost.LOW
)
ONE_BASED_LABELS = FaultDescription(
    "these labels count from 1, and Python's positions from 0", "take 1 off them", EditCost.MEDIUM
)


def detect_fault(context: StatementContext, symptom: Symptom) -> str | None:
    if symptom.matches_error(ErrorCategory.INDEX_EQUALS_SIZE):
        return "this index is one past the end, as Python counts from 0"
    if symptom.mismatched_elements is None:
        return None
    python, octave = symptom.mismatched_elements
    if (octave - python == 1).all() and (
        any(context.iter_calls(*_INDEX_RESULT_FUNCTIONS)) or any(_iter_index_operands(context))
    ):
        return EXPECTED_ONE_BASED.headline
    return None


def propose_edits(context: StatementContext) -> Iterator[Edit]:
    editor = context.editor
    for node in context.subscripts:
        yield from _propose_subscript_shifts(context, node)
    for call in context.iter_calls(*_INDEX_ARGUMENT_FUNCTIONS):
        if len(call.operands) > 1:
            yield from _propose_index_shifts(context, call.operands[1])
    yield from _propose_index_result_shifts(context)
    for call in context.iter_calls("range", "arange"):
        yield from _propose_range_shifts(context, call)
    for call in context.iter_calls("enumerate"):
        if call.get_keyword("start"):
            yield Edit(EXPECTED_ZERO_BASED, call.node, editor.set_keyword(call, "start", None))
        else:
            yield Edit(EXPECTED_ONE_BASED, call.node, editor.set_keyword(call, "start", "1"))
    for call in context.iter_calls("bincount"):
        yield Edit(ONE_BASED_LABELS, call.node, editor.add_offset(call.operands[0], -1))
    for operand in _iter_index_operands(context):
        yield from _propose_index_operand_shifts(context, operand)
    yield from _propose_initial_value_shift(context)


def _propose_subscript_shifts(context: StatementContext, node: ast.Subscript) -> Iterator[Edit]:
    is_shape = isinstance(node.value, ast.Attribute) and node.value.attr == "shape"
    if is_shape and not _matches_size_dimension(context, node.slice):
        return
    for index in get_indexes(node):
        if isinstance(index, ast.Slice):
            yield from _propose_slice_shifts(context, index)
        else:
            yield from _propose_index_shifts(context, index)


def _propose_initial_value_shift(context: StatementContext) -> Iterator[Edit]:
    """Swap 0 and 1 as the initial value of an index variable."""
    match context.statement:
        case ast.Assign([ast.Name() as name], value):
            start = get_literal_number(value)
            if isinstance(start, int) and start in (0, 1) and _is_index_variable(context, name):
                description = EXPECTED_ZERO_BASED if start == 1 else EXPECTED_ONE_BASED
                changes = context.editor.add_offset(value, -1 if start == 1 else 1)
                yield Edit(description._replace(cost=EditCost.MEDIUM), value, changes)


def _matches_size_dimension(context: StatementContext, index: ast.expr) -> bool:
    """Return whether the Octave line has `size(X, k)` with k equal to the literal `index`."""
    calls = [
        node
        for node in (context.octave_line.expression_nodes if context.octave_line else ())
        if isinstance(node, nodes.Index)
    ]
    dimension = nodes.Number(get_literal_number(index) or 0)
    return any(call.base == nodes.Name("size") and call.args[1:] == (dimension,) for call in calls)


def _propose_index_shifts(context: StatementContext, index: ast.expr) -> Iterator[Edit]:
    editor = context.editor
    if context.trace.has_dtype_kind(index, "b") or (
        isinstance(index, ast.Constant) and get_literal_number(index) is None
    ):
        return
    is_subtraction = isinstance(index, ast.BinOp) and isinstance(index.op, ast.Sub)
    if isinstance(index, ast.List | ast.Tuple):
        yield Edit(
            INDEX_TOO_HIGH,
            index,
            [change for item in index.elts for change in editor.add_offset(item, -1)],
        )
        return
    if get_literal_number(index) != 0:
        yield Edit(INDEX_TOO_HIGH, index, editor.add_offset(index, -1))
    # The advice names the variable, so that edits to indexes that use the same variable are
    # combined.
    for name in sorted({node.id for node in ast.walk(index) if isinstance(node, ast.Name)}):
        yield Edit(
            INDEX_TOO_HIGH._replace(
                advice=f"take 1 off {name} where it indexes", cost=EditCost.MEDIUM
            ),
            index,
            editor.add_offset(index, -1),
        )
    if is_subtraction and get_literal_number(index) is None:
        yield Edit(INDEX_TOO_LOW, index, editor.add_offset(index, 1))
    elif get_literal_number(index) is None:
        description = FaultDescription(
            "this index is one too low", "add 1 to the index", EditCost.HIGH
        )
        yield Edit(description, index, editor.add_offset(index, 1))


def _propose_slice_shifts(context: StatementContext, node: ast.Slice) -> Iterator[Edit]:
    editor = context.editor
    if node.lower is None:
        return
    for offset, description in ((-1, SLICE_START_TOO_HIGH), (1, SLICE_START_TOO_LOW)):
        if get_literal_number(node.lower) == 0 and offset < 0:
            continue
        start = editor.add_offset(node.lower, offset)
        if get_literal_number(node.lower) == -offset:
            start = editor.replace_node(node.lower, "")
        yield Edit(description, node, start)
        if node.upper:
            yield Edit(SHIFTED_SLICE, node, start + editor.add_offset(node.upper, offset))


def _propose_index_result_shifts(context: StatementContext) -> Iterator[Edit]:
    editor = context.editor
    for node in context.value_nodes:
        if not (name := _get_index_function_name(node)):
            continue
        expression = node
        while isinstance(parent := context.parents.get(expression), ast.BinOp):
            if parent.left is not expression or not isinstance(parent.op, ast.Add | ast.Sub):
                break
            expression = parent
        if _is_plus_one(expression):
            description = FaultDescription(
                f"{name} already counts from 0, as an index must", "don't add 1", EditCost.LOW
            )
            yield Edit(description, expression, editor.add_offset(expression, -1))
        else:
            headline = f"{name} counts positions from 0, and Octave counts them from 1"
            yield Edit(
                FaultDescription(headline, "add 1 to the position"),
                node,
                editor.add_offset(expression, 1),
            )


def _get_index_function_name(node: ast.expr | None) -> str:
    """Return the name of the function whose indexes `node` evaluates to, or ""."""
    while isinstance(node, ast.Subscript):
        call = normalize_call(node.value)
        if call and call.name in _INDEX_TUPLE_RESULT_FUNCTIONS:
            return call.name
        node = node.value
    call = normalize_call(node)
    return call.name if call and call.name in _INDEX_RESULT_FUNCTIONS else ""


def _is_plus_one(node: ast.AST | None) -> bool:
    return (
        isinstance(node, ast.BinOp)
        and isinstance(node.op, ast.Add)
        and get_literal_number(node.right) == 1
    )


def _propose_range_shifts(context: StatementContext, call: NormalizedCall) -> Iterator[Edit]:
    editor = context.editor
    node = call.node
    callee = editor.format_snippet(node.func)
    if len(call.operands) == 1:
        code = f"{callee}(1, {editor.format_with_offset(call.operands[0], 1)})"
        yield Edit(EXPECTED_ONE_BASED, node, editor.replace_node(node, code))
        return
    start, stop = call.operands[:2]
    if get_literal_number(start) == 1 and len(call.operands) == 2:
        code = f"{callee}({editor.format_with_offset(stop, -1)})"
        yield Edit(EXPECTED_ZERO_BASED, node, editor.replace_node(node, code))
    for offset, description in ((-1, EXPECTED_ZERO_BASED), (1, EXPECTED_ONE_BASED)):
        changes = editor.add_offset(start, offset) + editor.add_offset(stop, offset)
        yield Edit(description._replace(cost=EditCost.MEDIUM), node, changes)


def _iter_index_operands(context: StatementContext) -> Iterator[ast.expr]:
    """Yield the index variables that the statement uses as numbers, not as subscripts."""
    subscript_nodes = {part for node in context.subscripts for part in ast.walk(node.slice)}
    comparison_nodes = {
        part for node in context.nodes if isinstance(node, ast.Compare) for part in ast.walk(node)
    }
    for node in context.value_nodes:
        variable = node.value if isinstance(node, ast.Subscript) else node
        is_indexed = isinstance(context.parents.get(node), ast.Subscript)
        is_number = (node not in subscript_nodes or node in comparison_nodes) and not is_indexed
        if is_number and isinstance(variable, ast.Name) and _is_index_variable(context, variable):
            yield node


def _is_index_variable(context: StatementContext, name: ast.Name) -> bool:
    """Return whether `name` is a loop variable, a search result, or is used in a subscript."""
    return name.id in context.function.index_names or any(
        map(_assigns_index, context.find_assignments(name)[:_MAX_INSPECTED_ASSIGNMENTS])
    )


def _assigns_index(context: StatementContext) -> bool:
    """Return whether the statement calls a search function or copies a loop variable."""
    if any(context.iter_calls(*_INDEX_RESULT_FUNCTIONS, *_INDEX_TUPLE_RESULT_FUNCTIONS)):
        return True
    value = context.line.main_expression
    return isinstance(value, ast.Name) and any(
        assignment.line.is_loop for assignment in context.find_assignments(value)
    )


def _propose_index_operand_shifts(context: StatementContext, node: ast.expr) -> Iterator[Edit]:
    editor = context.editor
    if context.trace.has_dtype_kind(node, "f"):
        return
    expression = node
    match context.parents.get(node):
        case ast.BinOp(left, ast.Add() | ast.Sub(), right) as parent:
            if left is node and isinstance(get_literal_number(right), int):
                expression = parent
    name = editor.format_snippet(node)
    too_low = FaultDescription(
        f"{name} counts from 0, but it is used as Octave's number, which counts from 1",
        "add 1 where it is used as a number",
        EditCost.MEDIUM,
    )
    yield Edit(too_low, node, editor.add_offset(expression, 1))
    too_high = FaultDescription(
        f"{name} is one too high here", "take 1 off where it is used as a number", EditCost.HIGH
    )
    yield Edit(too_high, node, editor.add_offset(expression, -1))
