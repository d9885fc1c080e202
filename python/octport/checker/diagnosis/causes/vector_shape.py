"""A 1-D array where a 2-D row or column is needed, or the reverse."""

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

_REDUCTION_FUNCTIONS = "sum mean max min amax amin std var median prod norm".split()
_SHAPE_ARGUMENT_FUNCTIONS = ("zeros", "ones", "empty", "full", "reshape")
_STACKING_FUNCTIONS = "hstack concatenate append vstack array stack column_stack".split()

NOOP_TRANSPOSE_HEADLINE = ".T does nothing to a 1-D vector"
UNEXPECTED_2D_HEADLINE = "this makes a 2-D row or column, among 1-D vectors"
OUTER_BROADCAST_HEADLINE = "a column and a 1-D vector broadcast to a matrix"


def detect_fault(context: StatementContext, symptom: Symptom) -> str | None:
    for node in context.iter_binary_ops("+", "-", "*", "/"):
        left, right = context.trace.get_shape(node.left), context.trace.get_shape(node.right)
        is_mixed = _is_column_and_vector(left, right) or _is_column_and_vector(right, left)
        if is_mixed and (symptom.mismatched_shapes or not symptom.octave_value):
            return OUTER_BROADCAST_HEADLINE
    if symptom.mismatched_shapes and any(_iter_noop_transposes(context)):
        return NOOP_TRANSPOSE_HEADLINE
    if symptom.matches_error(ErrorCategory.DIMENSION_MISMATCH):
        return "a 1-D vector and a 2-D row or column are mixed up here"
    return None


def _is_column_and_vector(first: tuple[int, ...], second: tuple[int, ...]) -> bool:
    """Return whether the shapes are (n, 1) and (n,) with n > 1, which broadcast to (n, n)."""
    return len(second) == 1 and second[0] > 1 and first == (second[0], 1)


def propose_edits(context: StatementContext) -> Iterator[Edit]:
    editor = context.editor
    yield from _propose_outer_products(context)
    for call in context.iter_calls():
        yield from _propose_call_edits(context, call)
    for node in context.value_nodes:
        if (value := context.trace.get_snapshot(node)) and value.python_type in (
            "ndarray",
            "matrix",
        ):
            yield from _propose_reshapes(context, node, value.shape)
    for node in context.subscripts:
        yield from _propose_subscript_edits(context, node)
    match context.statement:
        case ast.Assign([ast.Tuple([rows, columns])], ast.Attribute(vector, "shape") as shape):
            description = FaultDescription(
                _describe_as_1d(context, vector) + ", so it has one extent",
                "give it both",
                EditCost.VERY_LOW,
            )
            for extents in (
                f"len({editor.format_code(vector)}), 1",
                f"1, len({editor.format_code(vector)})",
            ):
                code = (
                    f"{editor.format_snippet(rows)}, {editor.format_snippet(columns)} = {extents}"
                )
                yield Edit(description, shape, editor.replace_node(context.statement, code))


def _iter_noop_transposes(context: StatementContext) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Yield each transpose of a 1-D array, with its operand."""
    for node in context.value_nodes:
        if (vector := _strip_transpose(node)) is not node and context.trace.has_ndim(vector, 1):
            yield node, vector


def _strip_transpose(node: ast.expr) -> ast.expr:
    if (call := normalize_call(node)) and call.name == "transpose" and call.operands:
        return call.operands[0]
    return node.value if isinstance(node, ast.Attribute) and node.attr == "T" else node


def _propose_outer_products(context: StatementContext) -> Iterator[Edit]:
    editor = context.editor
    for node, left, right in context.iter_operand_pairs(["@", "*"], ["dot", "matmul"]):
        if context.trace.has_ndim(left, 1) and context.trace.may_have_ndim(right, 1):
            column = editor.format_code(_strip_transpose(left))
            row = editor.format_code(_strip_transpose(right))
            is_elementwise = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult)
            result = "another vector" if is_elementwise else "one number"
            description = FaultDescription(
                f"two 1-D vectors multiply to {result}, not to a matrix",
                "use np.outer for a column times a row",
                EditCost.MEDIUM if is_elementwise else EditCost.LOW,
            )
            yield Edit(description, node, editor.replace_node(node, f"np.outer({column}, {row})"))
    for node, vector in _iter_noop_transposes(context):
        description = FaultDescription(NOOP_TRANSPOSE_HEADLINE, "make it a column", EditCost.MEDIUM)
        yield Edit(
            description, node, editor.replace_node(node, f"{editor.format_code(vector)}[:, None]")
        )


def _propose_call_edits(context: StatementContext, call: NormalizedCall) -> Iterator[Edit]:
    editor = context.editor
    node = call.node
    if call.name in _REDUCTION_FUNCTIONS and call.get_keyword("keepdims"):
        description = FaultDescription(
            "keepdims makes this 2-D, where a 1-D vector is needed", "drop it", EditCost.LOW
        )
        yield Edit(description, node, editor.set_keyword(call, "keepdims", None))
    elif call.name in _REDUCTION_FUNCTIONS and context.trace.has_ndim(node, 1):
        headline = f"{call.name} gives a 1-D vector, which lines up as a row, not as a column"
        description = FaultDescription(headline, "keep it a column", EditCost.VERY_LOW)
        yield Edit(description, node, editor.set_keyword(call, "keepdims", "True"))
    elif call.name in ("ravel", "flatten", "squeeze") and context.trace.has_ndim(
        call.operands[0], 2
    ):
        description = FaultDescription(
            "this makes a 1-D vector, among columns", "leave it 2-D", EditCost.MEDIUM
        )
        yield Edit(
            description, node, editor.replace_node(node, editor.format_code(call.operands[0]))
        )
    elif call.name in _SHAPE_ARGUMENT_FUNCTIONS and node.args:
        yield from _propose_shape_argument_edits(context, call)
    elif call.name in _STACKING_FUNCTIONS:
        arrays = call.operands[0]
        arrays_code = context.line.source.get_segment(arrays)
        if call.name == "append":
            arrays_code = f"[{', '.join(map(editor.format_code, call.operands[:2]))}]"
        headline = f"a 1-D vector is no row or column, so {call.name} joins these another way"
        for name, direction in (
            ("column_stack", "as columns"),
            ("concatenate", "end to end"),
            ("vstack", "as rows"),
        ):
            description = FaultDescription(headline, f"join them {direction}", EditCost.MEDIUM)
            yield Edit(description, node, editor.replace_node(node, f"np.{name}({arrays_code})"))


def _propose_shape_argument_edits(
    context: StatementContext, call: NormalizedCall
) -> Iterator[Edit]:
    editor = context.editor
    trace = context.trace
    node = call.node
    shape = node.args[-1] if call.name == "reshape" else node.args[0]
    extents = shape.elts if isinstance(shape, ast.Tuple | ast.List) else []
    if call.name == "reshape" and trace.has_ndim(call.operands[0], 1) and trace.has_ndim(node, 2):
        description = FaultDescription(UNEXPECTED_2D_HEADLINE, "leave it 1-D", EditCost.MEDIUM)
        yield Edit(
            description, node, editor.replace_node(node, editor.format_code(call.operands[0]))
        )
    elif len(extents) == 2 and 1 in map(get_literal_number, extents):
        is_row = get_literal_number(extents[0]) == 1
        length = editor.format_code(extents[1] if is_row else extents[0])
        description = FaultDescription(UNEXPECTED_2D_HEADLINE, "make it 1-D", EditCost.LOW)
        yield Edit(description, node, editor.replace_node(shape, length))
    elif trace.has_ndim(node, 1) and call.name != "reshape":
        description = FaultDescription(
            "this makes a 1-D vector, among columns", "make it a column", EditCost.LOW
        )
        length = editor.format_code(extents[0] if extents else shape)
        yield Edit(description, node, editor.replace_node(shape, f"({length}, 1)"))


def _propose_reshapes(
    context: StatementContext, node: ast.expr, shape: tuple[int, ...]
) -> Iterator[Edit]:
    editor = context.editor
    name = editor.format_snippet(node)
    if len(shape) == 1 and shape[0] > 1:
        description = FaultDescription(
            _describe_as_1d(context, node) + ", where a column is needed",
            "make it a column",
            EditCost.HIGH,
        )
        yield Edit(description, node, editor.wrap_node(node, suffix="[:, None]"))
        description = FaultDescription(
            _describe_as_1d(context, node) + ", where a row is needed",
            "make it a row",
            EditCost.TYPO,
        )
        yield Edit(description, node, editor.wrap_node(node, suffix="[None, :]"))
    elif shape in ((1,), (1, 1)):
        description = FaultDescription(
            f"{name} is an array, where one number is needed", "take the number", EditCost.HIGH
        )
        yield Edit(description, node, editor.wrap_node(node, suffix=".item()"))
    elif len(shape) == 2 and 1 in shape:
        orientation, other_orientation = ("column", "row") if shape[1] == 1 else ("row", "column")
        headline = f"{name} is a 2-D {orientation}, where a 1-D vector is needed"
        is_matrix = context.trace.get_python_type(node) == "matrix"
        changes = editor.wrap_node(node, suffix=".A1" if is_matrix else ".ravel()")
        yield Edit(FaultDescription(headline, "flatten it", EditCost.MEDIUM), node, changes)
        description = FaultDescription(
            f"{name} is a {orientation}, where a {other_orientation} is needed",
            "transpose it",
            EditCost.TYPO,
        )
        yield Edit(description, node, editor.transpose_node(node))


def _propose_subscript_edits(context: StatementContext, node: ast.Subscript) -> Iterator[Edit]:
    editor = context.editor
    trace = context.trace
    indexes = get_indexes(node)
    if len(indexes) == 2 and trace.has_ndim(node.value, 1):
        description = FaultDescription(
            _describe_as_1d(context, node.value) + ", so it takes one index",
            "use one index",
            EditCost.LOW,
        )
        if trace.has_ndim(node, 2):
            description = FaultDescription(UNEXPECTED_2D_HEADLINE, "leave it 1-D", EditCost.LOW)
        for index in indexes:
            code = f"{editor.format_code(node.value)}[{editor.format_code(index)}]"
            yield Edit(description, node, editor.replace_node(node, code.removesuffix("[:]")))
    if len(indexes) == 2 and trace.has_ndim(node, 1) and trace.has_ndim(indexes[1], 0):
        description = FaultDescription(
            _describe_as_1d(context, node) + ", where a column is needed",
            "keep it a column",
            EditCost.MEDIUM,
        )
        yield Edit(description, node, editor.wrap_node(indexes[1], "[", "]"))
    match node:
        case ast.Subscript(ast.Attribute(vector, "shape"), ast.Constant(1)) if trace.has_ndim(
            vector, 1
        ):
            headline = _describe_as_1d(context, vector) + ", so it has no second extent"
            yield Edit(
                FaultDescription(headline, "take its length", EditCost.VERY_LOW),
                node,
                editor.replace_node(node.slice, "0"),
            )


def _describe_as_1d(context: StatementContext, node: ast.expr) -> str:
    return f"{context.editor.format_snippet(node)} is a 1-D vector"
