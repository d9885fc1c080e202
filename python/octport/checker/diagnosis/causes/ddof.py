"""A variance normalized by n where Octave uses n - 1, or the reverse."""

import ast
from collections.abc import Iterator

import numpy as np

from octport.checker.diagnosis.causes.symptom import Symptom
from octport.checker.diagnosis.context import StatementContext
from octport.checker.diagnosis.edits import Edit, FaultDescription
from octport.checker.diagnosis.python_syntax import get_literal_number
from octport.checker.diagnosis.scoring import EditCost

_PYTHON_VARIANCE_FUNCTIONS = ("std", "var", "nanstd", "nanvar", "zscore")
_OCTAVE_VARIANCE_FUNCTIONS = ("std", "var", "cov", "zscore")

MISSING_BESSEL_CORRECTION = FaultDescription(
    "this divides by n, and Octave divides by n - 1", "divide by n - 1", EditCost.LOW
)


def detect_fault(context: StatementContext, symptom: Symptom) -> str | None:
    if symptom.mismatched_elements is None:
        return None
    if not context.has_line_token(*_OCTAVE_VARIANCE_FUNCTIONS):
        return None
    python, octave = symptom.mismatched_elements
    with np.errstate(all="ignore"):
        for ratio in (python / octave, (python / octave) ** 2):
            # A ratio of (n - 1) / n gives the same integer count n > 1 for every element.
            count = 1 / (1 - np.minimum(ratio, 1 / ratio))
            if (count > 1.5).all() and np.allclose(count, np.round(count[0]), rtol=1e-7):
                return "one side divides by n, and the other by n - 1"
    return None


def propose_edits(context: StatementContext) -> Iterator[Edit]:
    editor = context.editor
    for call in context.iter_calls(*_PYTHON_VARIANCE_FUNCTIONS):
        if get_literal_number(call.get_keyword("ddof")):
            description = FaultDescription(
                "this divides by n - 1, and the original divides by n", "drop ddof"
            )
            yield Edit(description, call.node, editor.set_keyword(call, "ddof", None))
        elif call.is_method and "pandas" in context.line.source.text:
            headline = f"pandas's {call.name} divides by n - 1, and the original by n"
            yield Edit(
                FaultDescription(headline, "pass ddof=0"),
                call.node,
                editor.set_keyword(call, "ddof", "0"),
            )
        if not get_literal_number(call.get_keyword("ddof")):
            headline = f"NumPy's {call.name} divides by n, and Octave's by n - 1"
            yield Edit(
                FaultDescription(headline, "pass ddof=1"),
                call.node,
                editor.set_keyword(call, "ddof", "1"),
            )
    for call in context.iter_calls("cov"):
        description = FaultDescription(
            "the two covariances divide by different counts", "divide as Octave does"
        )
        if keyword := next((name for name in ("bias", "ddof") if call.get_keyword(name)), None):
            yield Edit(description, call.node, editor.set_keyword(call, keyword, None))
        else:
            yield Edit(description, call.node, editor.set_keyword(call, "ddof", "0"))
    for call in context.iter_calls("pstdev", "pvariance"):
        description = FaultDescription(
            f"{call.name} divides by n, and Octave by n - 1", "use the sample form"
        )
        name = editor.format_snippet(call.node.func).replace(call.name, call.name[1:])
        yield Edit(description, call.node, editor.replace_callee(call, name))
    if context.has_original_token(*_OCTAVE_VARIANCE_FUNCTIONS):
        yield from _propose_divisor_edits(context)


def _propose_divisor_edits(context: StatementContext) -> Iterator[Edit]:
    """Propose a divisor of n - 1 for a variance that is computed from a sum or a mean."""
    editor = context.editor
    for quotient in context.iter_binary_ops("/"):
        divisor = quotient.right
        if context.trace.has_dtype_kind(divisor, "iu"):
            yield Edit(MISSING_BESSEL_CORRECTION, divisor, editor.add_offset(divisor, -1))
    for call in context.iter_calls("mean"):
        squares = editor.format_code(call.operands[0])
        axis_argument = call.get_keyword("axis")
        axis = editor.format_code(axis_argument) if axis_argument else None
        total = f"np.sum({squares}, axis={axis})" if axis else f"np.sum({squares})"
        for node in ast.walk(call.operands[0]):
            if isinstance(node, ast.Name) and context.trace.has_ndim(node, 1, 2):
                count = f"{node.id}.shape[{axis}]" if axis else f"{node.id}.size"
                changes = editor.replace_node(call.node, f"{total} / ({count} - 1)")
                yield Edit(MISSING_BESSEL_CORRECTION, call.node, changes)
