"""Running gradient descent, and detecting its convergence or divergence."""

import decimal
import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from octport.errors import OctportError
from octport.execution.values import Array
from octport.fitting.design_matrix import DesignMatrix
from octport.fitting.least_squares import LeastSquaresSolution, solve_least_squares
from octport.fitting.options import DescentOptions
from octport.fitting.streaming_qr import CompressedData
from octport.progress import show_progress

# The descent has converged when it is within this relative tolerance of the least-squares solution.
CONVERGENCE_RTOL = 1e-3
# A run that is certain to diverge is limited to this many iterations.
_MAX_DIVERGING_ITERATIONS = 1500
# J_history is truncated at the first cost that is this close to overflow.
_MAX_COST = 1e280
# The rounding error of a prediction, relative to the magnitude of y.
_PREDICTION_RTOL = 1e-12


@dataclass(frozen=True, eq=False)
class Fit:
    """The result of a descent from theta = 0."""

    data: CompressedData
    options: DescentOptions
    design_matrix: DesignMatrix  # the matrix of `data` that `options.normalize` selects
    theta: Array  # in data units, with the intercept first
    scaled_theta: Array  # in the units of `design_matrix`
    J_history: Array
    has_overflowed: bool  # `J_history` was truncated before J overflowed

    def __repr__(self) -> str:
        return f"Fit(theta={self.theta}, cost={self.cost:.6g}, steps={len(self.J_history)})"

    @property
    def row_count(self) -> int:
        return self.data.row_count

    @property
    def cost(self) -> float:
        if len(self.J_history) == 0:
            return self.design_matrix.initial_cost
        return float(self.J_history[-1])

    @cached_property
    def solution(self) -> LeastSquaresSolution:
        with show_progress("Solving least squares"):
            return solve_least_squares(self.data, self.options.normalize)

    @property
    def least_squares(self) -> Array:
        return self.solution.theta

    @property
    def largest_stable_step(self) -> float:
        return self.design_matrix.largest_stable_step

    @cached_property
    def arrived(self) -> bool:
        """Whether the predictions, and theta if it is unique, match the least-squares solution."""
        if self.has_diverged:
            return False
        matrix = self.data.unscaled
        ones, y = matrix.X[:, 0], matrix.y
        y_std = _compute_rms(y - ones * (ones @ y) / (ones @ ones))
        rounding_error = _PREDICTION_RTOL * _compute_rms(y)
        theta_error = self.theta - self.least_squares
        if _compute_rms(matrix.X @ theta_error) > CONVERGENCE_RTOL * y_std + rounding_error:
            return False
        if not self.solution.is_unique:
            return True
        # A coefficient may exceed the tolerance only if that barely changes the predictions.
        excess_error = np.abs(theta_error) - CONVERGENCE_RTOL * np.abs(self.least_squares)
        negligible_change = (
            CONVERGENCE_RTOL**2 * y_std + rounding_error * self.data.normalized.error_amplification
        )
        return bool(np.all(excess_error * matrix.column_rms <= negligible_change))

    @cached_property
    def has_diverged(self) -> bool:
        if self.has_overflowed:
            return True
        iteration_count = len(self.J_history)
        if not iteration_count or not _is_step_unstable(self.design_matrix, self.options, 1):
            return False
        if _is_step_unstable(self.design_matrix, self.options, iteration_count):
            return True
        if self.cost > self.design_matrix.initial_cost:
            return True
        # The step size has decayed and J has recovered, but rounding at the peak may have moved
        # theta along a direction in which J is nearly flat. A stable run never ends further from
        # the optimum than it started.
        optimal_theta = self.design_matrix.to_scaled_units(self.least_squares)
        return bool(
            np.linalg.norm(self.scaled_theta - optimal_theta)
            > (1 + CONVERGENCE_RTOL) * np.linalg.norm(optimal_theta)
        )


class Diverged(OctportError):
    """The step size is too large for the data, so the descent has no valid theta."""

    def __init__(self, message: str, largest_stable_step: float = math.nan) -> None:
        super().__init__(message)
        self.largest_stable_step = largest_stable_step


def run_gradient_descent(data: CompressedData, options: DescentOptions) -> Fit:
    """Run the descent from theta = 0. Divergence sets `Fit.has_diverged` and does not raise."""
    matrix = data.normalized if options.normalize else data.unscaled
    iterations = options.iterations
    if _is_step_unstable(matrix, options, iterations):
        iterations = min(iterations, _MAX_DIVERGING_ITERATIONS)
    with show_progress(f"Taking {iterations:,} steps"):
        scaled_theta, history = matrix.run_descent(replace(options, iterations=iterations))
    is_before_overflow = np.logical_and.accumulate(history < _MAX_COST)
    with np.errstate(all="ignore"):
        theta = matrix.to_data_units(scaled_theta)
    return Fit(
        data=data,
        options=options,
        design_matrix=matrix,
        theta=theta,
        scaled_theta=scaled_theta,
        J_history=history[is_before_overflow],
        has_overflowed=not is_before_overflow.all(),
    )


def explain_divergence(fit: Fit, normalize_option: str) -> str:
    """Return the cause and the remedy. `normalize_option` is spelled as in the user's interface."""
    options = fit.options
    if options.decay == "none":
        cause = f"a step of {options.alpha:g} is too large"
    else:
        cause = f"a first step of {options.alpha:g} is too large, and its decay did not undo that"
    limit_text = (
        f"The largest stable step for this data is {format_rounded_down(fit.largest_stable_step)}"
    )
    if options.normalize:
        return f"The descent diverged: {cause}.\n{limit_text}, with {normalize_option}."
    return (
        f"The descent diverged: {cause}.\n{limit_text}.\n"
        f"With {normalize_option} the features share one scale, and the largest stable step is "
        f"{format_rounded_down(fit.data.normalized.largest_stable_step)}."
    )


def format_rounded_down(limit: float, significant_digits: int = 4) -> str:
    """Format `limit` rounded down, so that the printed step size is itself stable."""
    context = decimal.Context(prec=significant_digits, rounding=decimal.ROUND_DOWN)
    return f"{float(context.create_decimal_from_float(limit * (1 - 1e-12))):g}"


def _is_step_unstable(matrix: DesignMatrix, options: DescentOptions, iteration: int) -> bool:
    if iteration == 0:
        return False
    return bool(options.compute_step_size(iteration) >= matrix.largest_stable_step)


def _compute_rms(vector: Array) -> float:
    return float(np.linalg.norm(vector)) / math.sqrt(len(vector))
