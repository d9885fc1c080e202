"""The declarations that restrict the domain by Octave's outcome, and not by an argument."""

from octport.execution.calls import Sample

REAL_RESULT_CONDITION = "the result is real"
ACCEPTED_CALL_CONDITION = "the call is accepted by the original"
OUTCOME_CONDITIONS = (REAL_RESULT_CONDITION, ACCEPTED_CALL_CONDITION)


def get_violated_condition(sample: Sample) -> str:
    """Return the one of `OUTCOME_CONDITIONS` that excludes the variation `sample`, or ""."""
    if sample.is_user_supplied:
        return ""
    if sample.outcome.error:
        return ACCEPTED_CALL_CONDITION
    return REAL_RESULT_CONDITION if sample.has_turned_complex else ""
