"""A function or operator that exists in both languages with different semantics."""

from collections.abc import Iterator

from octport.checker.diagnosis.causes.lookalike import arguments, functions, operators
from octport.checker.diagnosis.causes.symptom import Symptom
from octport.checker.diagnosis.context import StatementContext
from octport.checker.diagnosis.edits import Edit
from octport.execution.python.error_classification import ErrorCategory


def detect_fault(context: StatementContext, symptom: Symptom) -> str | None:
    if any(context.iter_binary_ops("^")) and context.has_line_token("^", ".^"):
        return operators.XOR_FOR_POWER.headline
    if symptom.matches_error(ErrorCategory.AMBIGUOUS_TRUTH_VALUE):
        if any(context.iter_calls("max", "min")):
            return "Python's max and min don't compare arrays"
        return operators.ARRAY_TRUTH_VALUE_HEADLINE
    if symptom.matches_error(ErrorCategory.ARRAY_CALLED):
        return arguments.INDEXING_WITH_PARENTHESES.headline
    if symptom.matches_error(ErrorCategory.TUPLE_AS_INTEGER):
        return arguments.SHAPE_AS_TUPLE.headline
    if symptom.is_complex_only_in_octave:
        return "Octave's value is complex here, and your port's is real"
    if symptom.octave_value or symptom.error:
        return functions.detect_wrong_function(context)
    return None


def propose_edits(context: StatementContext) -> Iterator[Edit]:
    yield from functions.propose_edits(context)
    yield from operators.propose_edits(context)
