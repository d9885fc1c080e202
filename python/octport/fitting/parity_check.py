"""Comparing a fit with the same descent by the originals in Octave, on uncompressed rows."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from octport import resources
from octport.comparison.compare import (
    NOISE_MARGIN,
    SAME_ORDER_RTOL,
    Difference,
    compare_values,
    compute_max_deviation,
)
from octport.errors import OctportError
from octport.execution.calls import Call
from octport.execution.octave.runner import OctaveRunner
from octport.execution.values import Array, to_numeric_array, to_octave
from octport.fitting import limits
from octport.fitting.descent import Fit, run_gradient_descent
from octport.fitting.design_matrix import DesignMatrix, add_intercept_column
from octport.fitting.error_bounds import estimate_cost_noise, estimate_theta_noise
from octport.fitting.options import DescentOptions
from octport.fitting.readers.stream import RowBatch
from octport.progress import show_progress

_BASE_TIMEOUT_SECONDS = 120
_TIMEOUT_SECONDS_PER_OPERATION = 1e-7
# The interpreter's overhead for one iteration, as a number of element operations.
_OVERHEAD_OPERATIONS = 10_000


class DescentResult(NamedTuple):
    theta: Array  # in the data's own units
    J_history: Array


class ParityResult(NamedTuple):
    octave: DescentResult
    python: DescentResult
    difference: Difference | None

    def compute_max_differences(self) -> dict[str, float]:
        iteration_count = min(len(self.octave.J_history), len(self.python.J_history))
        return {
            "theta": compute_max_deviation(self.octave.theta, self.python.theta),
            "J_history": compute_max_deviation(
                self.octave.J_history[:iteration_count], self.python.J_history[:iteration_count]
            ),
        }


def collect_batches(batches: Iterable[RowBatch], collected: list[RowBatch]) -> Iterator[RowBatch]:
    """Yield `batches`, and append each to `collected` for the parity check."""
    element_count = 0
    for batch in batches:
        element_count += batch.X.size + batch.y.size
        if element_count > limits.MAX_PARITY_ELEMENTS:
            raise OctportError(
                "--parity passes all of the data to Octave, and accepts up to "
                f"{limits.MAX_PARITY_ELEMENTS:,} numbers. Omit --parity, or use fewer rows"
            )
        collected.append(batch)
        yield batch


def check_parity(fit: Fit, rows: RowBatch) -> ParityResult:
    with show_progress("Running the originals in Octave"):
        matrix = _build_octave_design_matrix(rows, fit.options.normalize)
        if fit.has_diverged:  # the iteration at which J overflows depends on the summation order
            fit = _truncate_fit(fit, len(fit.J_history))
        octave_result = _run_octave_descent(matrix, fit.options)
        if _is_early_stop_due_to_rounding(fit, octave_result.J_history):
            fit = _truncate_fit(fit, min(len(fit.J_history), len(octave_result.J_history)))
            octave_result = _run_octave_descent(matrix, fit.options)
    difference = compare_values(
        "J_history",
        to_octave(octave_result.J_history),
        fit.J_history,
        noise=to_octave(estimate_cost_noise(fit, fit.J_history)),
        rtol=SAME_ORDER_RTOL,
    ) or compare_values(
        "theta",
        to_octave(octave_result.theta),
        fit.theta,
        noise=to_octave(estimate_theta_noise(fit)),
        rtol=SAME_ORDER_RTOL,
    )
    return ParityResult(octave_result, DescentResult(fit.theta, fit.J_history), difference)


def _build_octave_design_matrix(rows: RowBatch, normalize: bool) -> DesignMatrix:
    X, y = rows
    if not normalize:
        return DesignMatrix.create_unscaled(add_intercept_column(X), y)
    return DesignMatrix.create_normalized(
        X,
        y,
        lambda X: _call_octave("featureNormalize", [X], output_count=3, operation_count=X.size),
    )


def _run_octave_descent(matrix: DesignMatrix, options: DescentOptions) -> DescentResult:
    name, extra_arguments = options.select_descent_function()
    arguments = [matrix.X, matrix.y, np.zeros(matrix.X.shape[1]), *map(float, extra_arguments)]
    operation_count = (matrix.X.size + _OVERHEAD_OPERATIONS) * options.iterations
    theta, J_history = _call_octave(
        name, arguments, output_count=2, operation_count=operation_count
    )
    return DescentResult(matrix.to_data_units(theta.ravel()), J_history.ravel())


def _call_octave(
    name: str, arguments: list[object], output_count: int, operation_count: float
) -> list[Array]:
    """Call the original `name`. The timeout grows with `operation_count`, to stop only a hang."""
    timeout = _BASE_TIMEOUT_SECONDS + _TIMEOUT_SECONDS_PER_OPERATION * operation_count
    runner = OctaveRunner(resources.ORIGINALS_DIRECTORY, timeout=timeout)
    (outcome,) = runner.run_calls([Call(name, tuple(map(to_octave, arguments)), output_count)])
    if outcome.error:
        raise OctportError(f"{name}.m failed in Octave: {outcome.error}")
    return [np.asarray(to_numeric_array(output)) for output in outcome.outputs]


def _truncate_fit(fit: Fit, iteration_count: int) -> Fit:
    return run_gradient_descent(fit.data, replace(fit.options, iterations=iteration_count))


def _is_early_stop_due_to_rounding(fit: Fit, octave_history: Array) -> bool:
    """Return whether the histories differ in length only because the change in J was near tol."""
    shorter, longer = sorted([fit.J_history, octave_history], key=len)
    if not fit.options.tol or len(shorter) == len(longer):
        return False
    costs = np.array([fit.design_matrix.initial_cost, *longer[: len(shorter)]])
    noise = 2 * NOISE_MARGIN * estimate_cost_noise(fit, costs)[-1]
    return bool(abs(costs[-1] - costs[-2]) < fit.options.tol + noise)
