"""The number of Octave calls that each stage may make. Only the choice of a budget is timed."""

from typing import NamedTuple

import numpy as np

from octport.execution.calls import Call
from octport.execution.octave.runner import OctaveRunner


class CallBudget(NamedTuple):
    max_call_seconds: float  # the most processor time of one call, for this budget to apply
    example_count: int  # given calls that are varied
    probe_count: int  # for each of the two stages of probing
    ordinary_count: int  # variations that keep every constraint
    variation_count: int  # all variations, except those that the search selects
    search_call_count: int
    shrink_round_count: int


# The steps are few and far apart, so that most originals get the same budget on every machine.
BUDGETS = (
    CallBudget(0.05, 3, 60, 16, 60, 500, 10),
    CallBudget(0.25, 1, 20, 10, 30, 60, 3),
    CallBudget(np.inf, 1, 4, 4, 12, 0, 1),
)


def select_budget(octave_runner: OctaveRunner, call: Call) -> CallBudget:
    """Return the budget for the processor time of `call`, which does not depend on the load."""
    clock = Call("cputime", ())
    start, _, end = octave_runner.run_calls([clock, call, clock], max_terminations=1)
    seconds = np.inf if end.error else np.ptp(np.asarray(start.outputs + end.outputs))
    return next(budget for budget in BUDGETS if seconds <= budget.max_call_seconds)
