"""Linear solvers, inverses and Octave's matrix division."""

import ast
from collections.abc import Iterator

from octport.checker.diagnosis.context import StatementContext
from octport.checker.diagnosis.edits import Edit, FaultDescription
from octport.checker.diagnosis.scoring import EditCost

NONSQUARE_SOLVE_HEADLINE = (
    "solve takes only a square system, and Octave's \\ also does least squares"
)
NONSQUARE_SOLVE = FaultDescription(NONSQUARE_SOLVE_HEADLINE, "use lstsq")
SINGULAR_INVERSE = FaultDescription(
    "inv fails on a singular or non-square matrix, and pinv doesn't", "use pinv", EditCost.VERY_LOW
)
LSTSQ_TUPLE_RESULT = FaultDescription(
    "lstsq gives four things, and the solution is the first", "take the first"
)
MATRIX_DIVISION = FaultDescription(
    "Octave divides by a matrix here, which solves a system", "solve the system", EditCost.VERY_LOW
)
RIGHT_DIVISION_TRANSPOSE = FaultDescription(
    "B / A solves with the transpose of A", "transpose the matrix"
)

_SOLVE_TEMPLATE = "np.linalg.solve({}, {})"
_LSTSQ_TEMPLATE = "np.linalg.lstsq({}, {}, rcond=None)[0]"


def propose_edits(context: StatementContext) -> Iterator[Edit]:
    editor = context.editor
    for call in context.iter_calls("solve"):
        system = ", ".join(map(editor.format_code, call.operands))
        code = f"np.linalg.lstsq({system}, rcond=None)[0]"
        yield Edit(NONSQUARE_SOLVE, call.node, editor.replace_node(call.node, code))
    for call in context.iter_calls("inv"):
        yield Edit(SINGULAR_INVERSE, call.node, editor.replace_callee(call, "np.linalg.pinv"))
    for call in context.iter_calls("lstsq"):
        yield Edit(LSTSQ_TUPLE_RESULT, call.node, editor.wrap_node(call.node, suffix="[0]"))
    if context.has_line_token("/", "\\"):
        yield from _propose_division_edits(context)


def _propose_division_edits(context: StatementContext) -> Iterator[Edit]:
    solver_calls = list(context.iter_calls("solve", "lstsq"))
    if context.has_line_token("/"):
        for call in solver_calls:
            matrix = call.operands[0]
            yield Edit(RIGHT_DIVISION_TRANSPOSE, matrix, context.editor.transpose_node(matrix))
    for node, left, right in context.iter_operand_pairs(["/"], ["solve", "lstsq"]):
        yield from _propose_linear_system(context, node, matrix=right, other=left)
        yield from _propose_linear_system(context, node, matrix=left, other=right)


def _propose_linear_system(
    context: StatementContext, node: ast.expr, *, matrix: ast.expr, other: ast.expr
) -> Iterator[Edit]:
    """Replace `node` with Octave's right or left division of `other` by `matrix`."""
    editor = context.editor
    trace = context.trace
    if not trace.has_ndim(matrix, 2) or not trace.may_be_array(other):
        return
    matrix_code, other_code = editor.format_code(matrix), editor.format_code(other)
    row_count, column_count = trace.get_shape(matrix)
    templates = [_SOLVE_TEMPLATE, _LSTSQ_TEMPLATE]
    if row_count != column_count:
        templates.reverse()
    for template in templates:
        if context.has_line_token("/"):
            code = template.format(f"{matrix_code}.T", f"{other_code}.T") + ".T"
            yield Edit(MATRIX_DIVISION, node, editor.replace_node(node, code))
        if context.has_line_token("\\") and isinstance(node, ast.BinOp):
            code = template.format(matrix_code, other_code)
            yield Edit(MATRIX_DIVISION, node, editor.replace_node(node, code))
