"""An integer or boolean dtype where Octave has floats, or a float used as an index or count."""

import ast
from collections.abc import Iterator

import numpy as np

from octport.checker.diagnosis.causes.symptom import Symptom
from octport.checker.diagnosis.context import StatementContext
from octport.checker.diagnosis.edits import Edit, FaultDescription, TextChange
from octport.checker.diagnosis.python_syntax import get_indexes, normalize_call
from octport.checker.diagnosis.scoring import EditCost
from octport.execution.python.error_classification import ErrorCategory

_DTYPE_ARGUMENT_FUNCTIONS = (
    "array asarray full arange zeros_like ones_like empty_like full_like".split()
)
_COUNT_ARGUMENT_FUNCTIONS = (
    "range zeros ones empty eye full reshape linspace matrix_power bincount".split()
)
_ROUNDING_FUNCTIONS = ("floor", "ceil", "round", "trunc", "fix", "rint")

FLOAT_INDEX_HEADLINE = "an index or a count must be an int, and this one is a float"
FLOOR_DIVISION = FaultDescription(
    "// drops the fraction, and Octave's / keeps it", "divide with /", EditCost.VERY_LOW
)
FLOAT_DIVISION = FaultDescription(
    "/ always gives a float, which can't be an index or a count", "divide with //"
)
FLOAT_INDEX = FaultDescription(FLOAT_INDEX_HEADLINE, "convert it to int", EditCost.HIGH)
BOOLEAN_ARITHMETIC = FaultDescription(
    "NumPy doesn't treat True and False as numbers here", "convert them to numbers", EditCost.MEDIUM
)


def detect_fault(context: StatementContext, symptom: Symptom) -> str | None:
    if symptom.matches_error(ErrorCategory.NON_INTEGER_INDEX):
        return FLOAT_INDEX_HEADLINE
    if symptom.matches_error(ErrorCategory.FLOAT_REQUIRED):
        return "this holds integers or logicals, and the result needs floats"
    if (
        symptom.python_value
        and symptom.python_value.has_integer_dtype
        and symptom.mismatched_elements is not None
    ):
        python, octave = symptom.mismatched_elements
        if np.array_equal(np.trunc(octave), python):
            return "this holds integers, so it loses every fraction"
    return None


def propose_edits(context: StatementContext) -> Iterator[Edit]:
    editor = context.editor
    yield from _propose_float_conversions(context)
    for node in context.iter_binary_ops("//"):
        yield Edit(FLOOR_DIVISION, node, editor.replace_operator(node.left, node.right, "/"))
    if isinstance(context.statement, ast.AugAssign) and isinstance(
        context.statement.op, ast.FloorDiv
    ):
        target, value = context.statement.target, context.statement.value
        yield Edit(FLOOR_DIVISION, value, editor.replace_operator(target, value, "/="))
    if context.alignment.fault.error:
        yield from _propose_int_conversions(context)


def _propose_float_conversions(context: StatementContext) -> Iterator[Edit]:
    editor = context.editor
    trace = context.trace
    for call in context.iter_calls():
        dtype_argument = call.get_keyword("dtype") or (call.name == "astype" and call.operands[-1])
        if dtype_argument and editor.format_snippet(dtype_argument) not in ("float", "np.float64"):
            description = FaultDescription(
                f"{editor.format_snippet(dtype_argument)} can't hold every number",
                "hold floats instead",
            )
            yield Edit(description, call.node, editor.replace_node(dtype_argument, "float"))
        elif call.name in _DTYPE_ARGUMENT_FUNCTIONS and not trace.has_dtype_kind(call.node, "fc"):
            headline = "this array holds integers, so it loses fractions and can overflow"
            description = FaultDescription(
                headline, "make it an array of floats", _estimate_array_edit_cost(context)
            )
            yield Edit(description, call.node, editor.set_keyword(call, "dtype", "float"))
        elif call.name == "int" and not context.has_original_token(*_ROUNDING_FUNCTIONS):
            description = FaultDescription(
                "int drops a fraction that Octave keeps", "keep the float", EditCost.MEDIUM
            )
            yield Edit(
                description,
                call.node,
                editor.replace_node(call.node, editor.format_code(call.operands[0])),
            )
        if call.name in ("zeros", "empty", "zeros_like") and _has_complex_numbers(context):
            description = FaultDescription(
                "an array of floats drops imaginary parts", "make it complex"
            )
            yield Edit(description, call.node, editor.set_keyword(call, "dtype", "complex"))
    for node in context.value_nodes:
        if trace.has_dtype_kind(node, "b") and isinstance(
            context.parents.get(node), ast.BinOp | ast.UnaryOp | ast.Call | ast.Attribute
        ):
            yield Edit(BOOLEAN_ARITHMETIC, node, editor.wrap_node(node, suffix=".astype(float)"))
        elif trace.has_dtype_kind(node, "iu") and not isinstance(node, ast.List | ast.ListComp):
            yield from _propose_operand_float_cast(context, node)


def _estimate_array_edit_cost(context: StatementContext) -> EditCost:
    """Return a lower cost for an array that is assigned into than for one that is only read."""
    subscripts = (node for other in context.function_contexts for node in other.subscripts)
    stored_arrays = {
        ast.unparse(node.value) for node in subscripts if isinstance(node.ctx, ast.Store)
    }
    return (
        EditCost.KNOWN_PITFALL
        if stored_arrays.intersection(context.line.written_names)
        else EditCost.VERY_LOW
    )


def _propose_operand_float_cast(context: StatementContext, node: ast.expr) -> Iterator[Edit]:
    editor = context.editor
    value = context.trace.get_snapshot(node)
    if value is None or value.python_type in ("range", "tuple", "list"):
        return
    parent = context.parents.get(node)
    is_narrow = value.elements.dtype.itemsize < np.dtype(np.int64).itemsize
    is_arithmetic = isinstance(parent, ast.BinOp) and not isinstance(parent.op, ast.BitXor)
    snippet = editor.format_snippet(node)
    # A cast after an overflow has no effect, so the operands are tried first.
    description = FaultDescription(
        f"{snippet} holds integers ({value.elements.dtype}), where Octave has floats",
        "convert it to float",
        EditCost.LOW if is_narrow or parent is context.statement else EditCost.HIGH,
    )
    if value.shape:
        call = normalize_call(node)
        copied = call.operands[0] if call and call.name == "copy" else node
        yield Edit(
            description,
            node,
            editor.replace_node(node, f"{editor.format_code(copied)}.astype(float)"),
        )
    elif is_arithmetic or is_narrow:
        yield Edit(description, node, editor.wrap_node(node, "float(", ")"))


def _propose_int_conversions(context: StatementContext) -> Iterator[Edit]:
    yield from _propose_floor_divisions(context)
    yield from _propose_rounded_value_casts(context)
    for call in context.iter_calls("zeros", "ones", "empty"):
        description = FaultDescription(
            "this array holds floats, which can't be indexes",
            "make it hold ints",
            EditCost.VERY_LOW,
        )
        yield Edit(description, call.node, context.editor.set_keyword(call, "dtype", "int"))
    yield from _propose_index_casts(context)


def _propose_floor_divisions(context: StatementContext) -> Iterator[Edit]:
    for node in context.iter_binary_ops("/"):
        is_argument = isinstance(context.parents.get(node), ast.Call)
        is_rounded = is_argument and any(context.iter_calls(*_ROUNDING_FUNCTIONS))
        if (
            context.trace.has_dtype_kind(node.left, "iu")
            and context.trace.has_dtype_kind(node.right, "iu")
            and not is_rounded
        ):
            yield Edit(
                FLOAT_DIVISION, node, context.editor.replace_operator(node.left, node.right, "//")
            )


def _propose_rounded_value_casts(context: StatementContext) -> Iterator[Edit]:
    for call in context.iter_calls(*_ROUNDING_FUNCTIONS):
        if context.trace.has_dtype_kind(call.node, "f"):
            headline = f"NumPy's {call.name} gives a float, which can't be an index or a count"
            description = FaultDescription(headline, "convert it to int")
            yield Edit(description, call.node, _cast_to_int(context, call.node))
    for node in context.iter_binary_ops("//"):
        if context.trace.has_dtype_kind(node, "f"):
            headline = "// of floats gives a float, which can't be an index or a count"
            description = FaultDescription(headline, "convert it to int")
            yield Edit(description, node, _cast_to_int(context, node))


def _propose_index_casts(context: StatementContext) -> Iterator[Edit]:
    """Cast each float that is used as an index, a slice bound, a dimension or a count."""
    arguments = [index for node in context.subscripts for index in get_indexes(node)]
    for call in context.iter_calls(*_COUNT_ARGUMENT_FUNCTIONS):
        arguments += call.node.args
    for argument in arguments:
        is_compound = isinstance(argument, ast.Slice | ast.Tuple)
        for node in ast.iter_child_nodes(argument) if is_compound else [argument]:
            if isinstance(node, ast.expr) and context.trace.has_dtype_kind(node, "f"):
                yield Edit(FLOAT_INDEX, node, _cast_to_int(context, node))


def _cast_to_int(context: StatementContext, node: ast.expr) -> list[TextChange]:
    editor = context.editor
    if context.trace.has_ndim(node, 0):
        return editor.wrap_node(node, "int(", ")")
    return editor.wrap_node(node, suffix=".astype(int)")


def _has_complex_numbers(context: StatementContext) -> bool:
    return any(
        event.snapshot.elements.dtype.kind == "c" for event in context.alignment.octave_trace.events
    )
