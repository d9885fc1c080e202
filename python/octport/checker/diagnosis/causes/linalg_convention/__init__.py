"""Factorizations and solvers whose arguments or results follow a different convention."""

import ast
from collections.abc import Iterator

from octport.checker.diagnosis.causes.linalg_convention import factorizations, solvers
from octport.checker.diagnosis.causes.symptom import Symptom
from octport.checker.diagnosis.context import StatementContext
from octport.checker.diagnosis.edits import Edit, FaultDescription
from octport.checker.diagnosis.scoring import EditCost
from octport.execution.python.error_classification import ErrorCategory

MISSING_CONJUGATE = FaultDescription(
    "Octave's ' also takes the conjugate, and .T doesn't", "conjugate it too", EditCost.VERY_LOW
)


def detect_fault(context: StatementContext, symptom: Symptom) -> str | None:
    if symptom.matches_error(ErrorCategory.LINEAR_ALGEBRA) and context.has_line_token("\\", "pinv"):
        if any(context.iter_calls("solve")):
            return solvers.NONSQUARE_SOLVE_HEADLINE
        return solvers.SINGULAR_INVERSE.headline
    if any(context.iter_calls("eig")) and symptom.is_permutation:
        return factorizations.EIGENVALUE_ORDER_HEADLINE
    return None


def propose_edits(context: StatementContext) -> Iterator[Edit]:
    editor = context.editor
    trace = context.trace
    yield from solvers.propose_edits(context)
    yield from factorizations.propose_call_edits(context)
    for node in context.value_nodes:
        yield from factorizations.propose_use_edits(context, node)
        if isinstance(node, ast.Attribute) and node.attr == "T" and trace.has_dtype_kind(node, "c"):
            yield Edit(MISSING_CONJUGATE, node, editor.wrap_node(node.value, suffix=".conj()"))
    for call in context.iter_calls("dot"):
        if trace.has_dtype_kind(call.operands[0], "c"):
            yield Edit(
                MISSING_CONJUGATE, call.node, editor.wrap_node(call.operands[0], suffix=".conj()")
            )
