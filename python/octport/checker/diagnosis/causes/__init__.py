"""The causes of faults: one module for each, with its detection, edits and messages.

`propose_edits(context)` yields the edits that would repair the statement if it had that fault.
`detect_fault(context, symptom)` returns a headline if the symptom alone identifies the fault.
"""

from collections.abc import Iterator
from typing import Protocol

from octport.checker.diagnosis.causes import (
    aliasing,
    axis_default,
    ddof,
    index_base,
    input_validation,
    int_dtype,
    linalg_convention,
    lookalike,
    matmul_vs_elementwise,
    memory_order,
    range_bounds,
    rounding_rule,
    transcription,
    vector_shape,
)
from octport.checker.diagnosis.causes.symptom import Symptom
from octport.checker.diagnosis.context import StatementContext
from octport.checker.diagnosis.edits import Edit


class Cause(Protocol):
    def propose_edits(self, context: StatementContext) -> Iterator[Edit]: ...

    def detect_fault(self, context: StatementContext, symptom: Symptom) -> str | None: ...


# Ties go to the earlier cause, so the more specific causes come first.
CAUSES: dict[str, Cause] = {
    "input-validation": input_validation,
    "aliasing": aliasing,
    "ddof": ddof,
    "rounding-rule": rounding_rule,
    "int-dtype": int_dtype,
    "memory-order": memory_order,
    "linalg-convention": linalg_convention,
    "matmul-vs-elementwise": matmul_vs_elementwise,
    "axis-default": axis_default,
    "vector-shape": vector_shape,
    "range-bounds": range_bounds,
    "index-base": index_base,
    "lookalike": lookalike,
    "transcription": transcription,
}


def detect_cause(context: StatementContext, symptom: Symptom) -> tuple[str, str] | None:
    """Return the first cause that `symptom` identifies, with its headline."""
    for name, cause in CAUSES.items():
        if headline := cause.detect_fault(context, symptom):
            return name, headline
    return None
