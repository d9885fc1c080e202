"""A transcription error: the port's statement differs from the original's in any language.

`constants` restores defaults and literals, `expressions` edits tokens within a statement,
`brackets` edits its grouping, `statements` edits the order and nesting of statements, and
`missing_code` inserts code from the original.
"""

from collections.abc import Iterator

from octport.checker.diagnosis.causes.symptom import Symptom
from octport.checker.diagnosis.causes.transcription import (
    brackets,
    constants,
    expressions,
    missing_code,
    statements,
)
from octport.checker.diagnosis.context import StatementContext
from octport.checker.diagnosis.edits import Edit

_SIGN_FLIP_TOLERANCE = 1e-9


def detect_fault(context: StatementContext, symptom: Symptom) -> str | None:
    if symptom.mismatched_elements is None:
        return None
    python, octave = symptom.mismatched_elements
    if (abs(python + octave) < _SIGN_FLIP_TOLERANCE * abs(python)).all():
        return "this has the opposite sign to Octave's"
    return None


def propose_edits(context: StatementContext) -> Iterator[Edit]:
    yield from constants.propose_edits(context)
    yield from expressions.propose_edits(context)
    yield from brackets.propose_edits(context)
    yield from statements.propose_edits(context)
    yield from missing_code.propose_edits(context)
