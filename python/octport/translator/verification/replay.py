"""Replay of Octave's random numbers, solver results and forced branches in Python.

NumPy and SciPy cannot reproduce the first two exactly. Replaying them lets all other results be
compared at the normal tolerance.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

import numpy as np
lazy import scipy.optimize

from octport.execution.values import Array

_RANDOM_FUNCTIONS = ("rand", "randn", "randint", "permutation")
_active_branch_plan: dict[str, int] = {}  # the remaining counts of the current run


@dataclass
class Replay:
    buffer: Array  # the outputs of Octave's random and solver calls, in order
    should_run_solver: bool = False  # let SciPy find its own minima
    branch_plan: dict[str, int] = field(default_factory=dict)  # of a forced call
    # For each minimum: the cost at the start, at Octave's minimizer and at SciPy's.
    costs: list[tuple[float, float, float]] = field(default_factory=list)

    @contextmanager
    def apply_patches(self) -> Iterator[None]:
        recorded_outputs = _iter_recorded_outputs(self.buffer)
        with ExitStack() as patches:
            # The Octave run also receives an empty reply to every prompt.
            patches.enter_context(patch("builtins.input", lambda prompt: ""))
            patches.enter_context(patch.dict(_active_branch_plan, self.branch_plan))
            if self.buffer.size:
                for name in _RANDOM_FUNCTIONS:
                    wrapper = _wrap_random_function(
                        name, getattr(np.random, name), recorded_outputs
                    )
                    patches.enter_context(patch.object(np.random, name, wrapper))
                wrapper = self._wrap_minimize(scipy.optimize.minimize, recorded_outputs)
                patches.enter_context(patch.object(scipy.optimize, "minimize", wrapper))
            yield

    def _wrap_minimize(
        self, minimize: Callable[..., Any], recorded_outputs: Iterator[Sequence[Any]]
    ) -> Callable[..., Any]:
        def replay_minimize(function: Callable[..., Any], start: Any, **options: Any) -> Any:
            def compute_cost(point: Any) -> float:
                return np.asarray(
                    function(point)[0] if options.get("jac") else function(point)
                ).item()

            minimizer, *extra_outputs = next(recorded_outputs)
            if self.should_run_solver:
                result = minimize(function, start, **options)
                self.costs.append(
                    (compute_cost(start), compute_cost(minimizer.ravel()), float(result.fun))
                )
                return result
            if "callback" in options:
                for cost in extra_outputs[0].ravel():
                    options["callback"](SimpleNamespace(fun=cost))
            # Depending on the solver, this is the exit flag or the iteration count.
            third_output = extra_outputs[1].item() if len(extra_outputs) > 1 else 0
            return SimpleNamespace(
                x=minimizer.ravel(),
                fun=compute_cost(minimizer.ravel()),
                success=third_output,
                nit=third_output,
            )

        return replay_minimize


def force_condition(condition_id: str, test: object) -> object:
    """Return `test` or its forced value. This mirrors octport_force_condition.m."""
    if not (count := _active_branch_plan.get(condition_id)):
        return test
    _active_branch_plan[condition_id] -= 1 if count > 0 else -1
    return count > 0


def _iter_recorded_outputs(buffer: Array) -> Iterator[list[Array]]:
    """Yield the outputs of each call, decoding the format of octport_record_outputs.m."""
    offset = 0
    while offset < len(buffer):
        output_count = int(buffer[offset])
        offset += 1
        outputs = []
        for _ in range(output_count):
            row_count, column_count = int(buffer[offset]), int(buffer[offset + 1])
            start = offset + 2
            offset = start + row_count * column_count
            outputs.append(buffer[start:offset].reshape(row_count, column_count, order="F"))
        yield outputs


def _wrap_random_function(
    name: str, random_function: Callable[..., Any], recorded_outputs: Iterator[Sequence[Any]]
) -> Callable[..., Any]:
    def replay_random_call(*args: Any) -> Any:
        generated = random_function(*args)
        (recorded,) = next(recorded_outputs)
        if name == "permutation":  # Octave may have kept only the first few
            leading_indices = recorded.ravel().astype(int) - 1
            return np.concatenate([leading_indices, np.setdiff1d(generated, leading_indices)])
        numbers = recorded.reshape(np.shape(generated)).astype(np.asarray(generated).dtype)
        return numbers if numbers.ndim else numbers.item()

    return replay_random_call
