"""Python functions that resemble Octave functions but behave differently."""

import ast
from collections.abc import Iterator

import numpy as np

from octport.checker.diagnosis.causes.lookalike import arguments
from octport.checker.diagnosis.context import StatementContext
from octport.checker.diagnosis.edits import Edit, FaultDescription
from octport.checker.diagnosis.python_syntax import NormalizedCall, normalize_call
from octport.checker.diagnosis.scoring import EditCost

# Each entry: Python function names, Octave function names, the correct replacement, and the
# behaviour of the Python function.
_FUNCTION_REPLACEMENTS = [
    ("max amax", "max", "np.maximum", "takes a second number as an axis"),
    ("min amin", "min", "np.minimum", "takes a second number as an axis"),
    ("max amax", "max", "np.nanmax", "gives NaN where Octave's max skips it"),
    ("min amin", "min", "np.nanmin", "gives NaN where Octave's min skips it"),
    ("argmax", "max", "np.nanargmax", "stops at NaN, which Octave's max skips"),
    ("argmin", "min", "np.nanargmin", "stops at NaN, which Octave's min skips"),
    ("maximum", "max", "np.fmax", "gives NaN where Octave's max skips it"),
    ("minimum", "min", "np.fmin", "gives NaN where Octave's min skips it"),
    ("maximum", "max", "np.max", "compares two arrays, element by element"),
    ("log10 log2 log1p", "log", "np.log", "is not the natural logarithm, which Octave's log is"),
    ("log log2", "log10", "np.log10", "is not the logarithm to base 10"),
    ("log log10", "log2", "np.log2", "is not the logarithm to base 2"),
    ("remainder", "rem", "np.fmod", "is Octave's mod, not its rem"),
    ("remainder", "mod", "np.mod", "rounds to the nearest multiple"),
    ("repeat", "repmat", "np.tile", "repeats each element, and repmat the whole array"),
    ("tile", "repelem kron", "np.repeat", "repeats the whole array, not each element"),
    ("correlate", "conv", "np.convolve", "doesn't reverse its second vector, as conv does"),
    ("flip fliplr", "flipud", "np.flipud", "flips another way than flipud"),
    ("flip flipud", "fliplr", "np.fliplr", "flips another way than fliplr"),
    ("diagonal", "diag", "np.diag", "only reads a diagonal"),
    ("diag", "diag", "np.diagflat", "makes no matrix of a 2-D column"),
    ("size", "size length rows", "len", "counts every element"),
    ("sorted", "sort", "np.sort", "gives a list"),
    ("std", "var", "np.var", "is the square root of the variance"),
    ("var", "std", "np.std", "is the square of the standard deviation"),
    ("cov", "corr", "np.corrcoef", "is not scaled"),
    ("arange", "linspace", "np.linspace", "takes a step, where linspace takes a count"),
    ("power", "^", "np.float_power", "keeps integers"),
]
# These are reported without a validated edit. The other functions in `_FUNCTION_REPLACEMENTS` are
# often correct.
_ALWAYS_SUSPECT_FUNCTIONS = ("repeat", "correlate", "arange", "log", "log10", "log2")

ARCTAN_LOSES_QUADRANT = FaultDescription(
    "arctan of a ratio loses the quadrant", "use np.arctan2", EditCost.KNOWN_PITFALL
)
EXPECTED_DESCENDING_SORT = FaultDescription(
    "this sorts upwards, and the original sorts downwards", "reverse the order", EditCost.VERY_LOW
)


def propose_edits(context: StatementContext) -> Iterator[Edit]:
    for call in context.iter_calls():
        yield from _propose_table_edits(context, call)
        yield from arguments.propose_edits(context, call)
        yield from _propose_result_edits(context, call)
        yield from _propose_arctan2(context, call)
    yield from _propose_size_edits(context)


def detect_wrong_function(context: StatementContext) -> str | None:
    """Return a headline if the statement calls a lookalike of the Octave line's function."""
    for call in context.iter_calls():
        for python_names, octave_names, _, behavior in _FUNCTION_REPLACEMENTS:
            is_suspect = (
                call.name in _ALWAYS_SUSPECT_FUNCTIONS and call.name in python_names.split()
            )
            is_absent_in_octave = context.octave_line and not context.has_line_token(call.name)
            if is_suspect and is_absent_in_octave and context.has_line_token(*octave_names.split()):
                return f"{call.name} {behavior}"
    return None


def _propose_table_edits(context: StatementContext, call: NormalizedCall) -> Iterator[Edit]:
    editor = context.editor
    callee = call.name if call.is_method else editor.format_snippet(call.node.func)
    for python_names, octave_names, replacement, behavior in _FUNCTION_REPLACEMENTS:
        if call.name in python_names.split() and context.has_original_token(*octave_names.split()):
            behavior = (
                "compares two numbers, not two arrays" if callee in ("max", "min") else behavior
            )
            description = FaultDescription(
                f"{callee} {behavior}", f"use {replacement}", EditCost.VERY_LOW
            )
            yield Edit(description, call.node, editor.replace_callee(call, replacement))
    is_numpy_name = call.name in np.__all__ and not call.is_method and not callee.startswith("np.")
    if is_numpy_name and context.trace.may_be_array(call.operands[0]):
        description = FaultDescription(
            f"{callee} is Python's own, and doesn't work on arrays", "use NumPy's", EditCost.LOW
        )
        yield Edit(description, call.node, editor.replace_callee(call, f"np.{call.name}"))


def _propose_result_edits(context: StatementContext, call: NormalizedCall) -> Iterator[Edit]:
    editor = context.editor
    node = call.node
    name = call.name
    if name == "sort" and call.is_method and not isinstance(context.statement, ast.Expr):
        description = FaultDescription(".sort() sorts in place and gives None", "use np.sort")
        yield Edit(description, node, editor.replace_callee(call, "np.sort"))
    if name in ("sort", "sorted"):
        yield Edit(EXPECTED_DESCENDING_SORT, node, editor.wrap_node(node, suffix="[::-1]"))
    if name == "argsort":
        description = FaultDescription(
            "argsort may reorder ties, which Octave's sort never does", 'pass kind="stable"'
        )
        yield Edit(description, node, editor.set_keyword(call, "kind", '"stable"'))
        stable_sort = f'np.argsort(-{editor.format_code(call.operands[0])}, kind="stable")'
        parent = context.parents.get(node)
        if isinstance(parent, ast.Subscript) and ast.unparse(parent.slice) == "::-1":
            description = FaultDescription(
                "reversing a sort also reverses its ties", "sort the negatives"
            )
            yield Edit(description, parent, editor.replace_node(parent, stable_sort))
        yield Edit(EXPECTED_DESCENDING_SORT, node, editor.replace_node(node, stable_sort))
    if name in ("where", "nonzero") and len(call.operands) == 1:
        description = FaultDescription(
            f"{name} gives a tuple of arrays, not one array", "take the first"
        )
        yield Edit(description, node, editor.wrap_node(node, suffix="[0]"))
    if name in ("cov", "corrcoef") and len(call.operands) == 2:
        description = FaultDescription(
            f"np.{name} of two vectors gives a 2-by-2 matrix", "take one element", EditCost.VERY_LOW
        )
        yield Edit(description, node, editor.wrap_node(node, suffix="[0, 1]"))
    if (
        isinstance(context.statement, ast.Expr)
        and context.statement.value is node
        and context.trace.get_snapshot(node)
    ):
        description = FaultDescription(
            f"{name} gives a new array, and changes nothing", "keep the result", EditCost.VERY_LOW
        )
        code = f"{editor.format_snippet(call.operands[0])} = {editor.format_code(node)}"
        yield Edit(description, node, editor.replace_node(context.statement, code))


def _propose_arctan2(context: StatementContext, call: NormalizedCall) -> Iterator[Edit]:
    editor = context.editor
    match call.name, call.operands[0]:
        case "atan" | "arctan", ast.BinOp(y, ast.Div(), x):
            if context.has_original_token("atan2", "atan2d"):
                code = f"np.arctan2({editor.format_code(y)}, {editor.format_code(x)})"
                yield Edit(ARCTAN_LOSES_QUADRANT, call.node, editor.replace_node(call.node, code))


def _propose_size_edits(context: StatementContext) -> Iterator[Edit]:
    for node in context.value_nodes:
        call = normalize_call(node)
        if call and call.name in ("len", "size") and len(call.operands) == 1:
            counted = "every element" if call.name == "size" else "rows"
            yield from _propose_size_replacements(context, node, call.operands[0], counted)
        elif isinstance(node, ast.Attribute) and node.attr == "size":
            yield from _propose_size_replacements(context, node, node.value, "every element")


def _propose_size_replacements(
    context: StatementContext, node: ast.expr, array: ast.expr, counted: str
) -> Iterator[Edit]:
    """Replace `node`, a size of `array`, with each size function that the original calls."""
    editor = context.editor
    array_code = editor.format_code(array)
    replacements = {
        "length": [f"max({array_code}.shape)"],
        "numel": [f"{array_code}.size"],
        "size": [f"{array_code}.shape[0]", f"{array_code}.shape"],
        "rows": [f"{array_code}.shape[0]"],
    }
    for octave_name, expressions in replacements.items():
        is_equivalent = octave_name != "size" and context.trace.has_ndim(array, 1)
        if is_equivalent or not context.has_original_token(octave_name):
            continue
        description = FaultDescription(
            f"{editor.format_snippet(node)} counts {counted}, and Octave's {octave_name} doesn't",
            f"count as {octave_name} does",
            EditCost.KNOWN_PITFALL if context.has_line_token(octave_name) else EditCost.HIGH,
        )
        for code in expressions:
            yield Edit(description, node, editor.replace_node(node, code))
