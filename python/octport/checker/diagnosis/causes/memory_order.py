"""Elements traversed in row-major order, where Octave uses column-major order."""

import ast
from collections.abc import Iterator

from octport.checker.diagnosis.causes.symptom import Symptom
from octport.checker.diagnosis.context import StatementContext
from octport.checker.diagnosis.edits import Edit, FaultDescription
from octport.checker.diagnosis.python_syntax import NormalizedCall, normalize_call
from octport.checker.diagnosis.scoring import EditCost

_ORDER_ARGUMENT_FUNCTIONS = ("reshape", "ravel", "flatten", "unravel_index", "ravel_multi_index")
_SEARCH_FUNCTIONS = ("nonzero", "where", "flatnonzero", "argwhere", "argmax", "argmin")
_FLATTENING_FUNCTIONS = ("cumsum", "cumprod", "append", "concatenate", "hstack", "take", "unique")
# The subscript that swaps the row and column indexes in each function's result.
_INDEX_REVERSALS = {"nonzero": "[::-1]", "where": "[::-1]", "argwhere": "[:, ::-1]"}

COLUMN_MAJOR_ADVICE = 'pass order="F", which goes down the columns'
ROW_MAJOR_MASK = FaultDescription(
    "a mask picks elements row by row, and in Octave column by column", "pick from the transpose"
)
LINEAR_INDEXING = FaultDescription(
    "one index counts rows here, and in Octave it counts elements down the columns",
    "flatten down the columns first",
    EditCost.LOW,
)


def detect_fault(context: StatementContext, symptom: Symptom) -> str | None:
    calls = context.iter_calls(*_ORDER_ARGUMENT_FUNCTIONS, *_SEARCH_FUNCTIONS)
    traverses_array = any(calls) or any(_iter_mask_subscripts(context))
    if traverses_array and symptom.is_permutation:
        return "these are the right numbers, but taken along the rows instead of down the columns"
    return None


def propose_edits(context: StatementContext) -> Iterator[Edit]:
    editor = context.editor
    for call in context.iter_calls(*_ORDER_ARGUMENT_FUNCTIONS):
        is_row_major = getattr(call.get_keyword("order"), "value", "C") != "F"
        headline = f"NumPy's {call.name} goes along the rows, and Octave goes down the columns"
        if not is_row_major:
            description = FaultDescription(
                "this goes down the columns of another matrix than Octave's", "drop the order"
            )
            yield Edit(
                description._replace(cost=EditCost.HIGH),
                call.node,
                editor.set_keyword(call, "order", None),
            )
        else:
            yield Edit(
                FaultDescription(headline, COLUMN_MAJOR_ADVICE),
                call.node,
                editor.set_keyword(call, "order", '"F"'),
            )
    for node in _iter_mask_subscripts(context):
        code = f"{editor.format_code(node.value)}.T[{editor.format_code(node.slice)}.T]"
        yield Edit(ROW_MAJOR_MASK, node, editor.replace_node(node, code))
    for call in context.iter_calls(*_SEARCH_FUNCTIONS, *_FLATTENING_FUNCTIONS):
        if context.trace.may_have_ndim(call.operands[0], 2) and not call.get_keyword("axis"):
            yield from _propose_operand_transposes(context, call)
    for node in context.subscripts:
        if isinstance(node.value, ast.Attribute) and node.value.attr == "flat":
            description = FaultDescription(
                ".flat counts along the rows, and Octave down the columns", ROW_MAJOR_MASK.advice
            )
            yield Edit(description, node, editor.wrap_node(node.value.value, suffix=".T"))
        elif context.trace.has_ndim(node.value, 2) and not isinstance(node.slice, ast.Tuple):
            yield Edit(
                LINEAR_INDEXING, node, editor.wrap_node(node.value, suffix='.ravel(order="F")')
            )


def _iter_mask_subscripts(context: StatementContext) -> Iterator[ast.Subscript]:
    for node in context.subscripts:
        if context.trace.has_ndim(node.slice, 2) and context.trace.has_dtype_kind(node.slice, "b"):
            yield node


def _propose_operand_transposes(context: StatementContext, call: NormalizedCall) -> Iterator[Edit]:
    editor = context.editor
    headline = f"NumPy's {call.name} goes along the rows, and Octave goes down the columns"
    is_likely = call.name in _SEARCH_FUNCTIONS and context.trace.has_ndim(call.operands[0], 2)
    description = FaultDescription(
        headline, "work on the transpose", EditCost.VERY_LOW if is_likely else EditCost.HIGH
    )
    transposed = editor.wrap_node(call.operands[0], suffix=".T")
    if call.name == "append":
        transposed += editor.wrap_node(call.operands[-1], suffix=".T")
    yield Edit(description, call.node, transposed)
    # The transpose swaps the row and column indexes of the result, so swap them back.
    parent = context.parents.get(call.node)
    if (
        isinstance(parent, ast.Call)
        and (outer := normalize_call(parent))
        and outer.name == "unravel_index"
    ):
        yield Edit(description, call.node, transposed + editor.set_keyword(outer, "order", '"F"'))
    elif reversal := _INDEX_REVERSALS.get(call.name):
        code = f"np.{call.name}({editor.format_code(call.operands[0])}.T){reversal}"
        yield Edit(description, call.node, editor.replace_node(call.node, code))
