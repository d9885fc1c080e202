"""Analytic bounds on the rounding error of gradient descent.

Running Octave again on perturbed data would measure this noise, but would double the run time.
"""

import math

import numpy as np

from octport.comparison.compare import NOISE_MARGIN
from octport.execution.values import Array
from octport.fitting.descent import Fit
from octport.fitting.least_squares import EPS

# These caps keep the bounds of a diverging run finite.
_MAX_RESIDUAL_NOISE = 1e150
_MAX_AMPLIFICATION = 1e300


def estimate_cost_noise(fit: Fit, costs: Array) -> Array:
    """Return the noise in each of `costs`, the values of J after each iteration."""
    residual_noise = _estimate_residual_noise(fit, len(costs))
    noise_from_residuals = residual_noise * (np.sqrt(2 * costs) + NOISE_MARGIN * residual_noise)
    # Multiplied by NOISE_MARGIN, this is the worst-case error of a sum of `row_count` terms.
    summation_rtol = EPS * max(0.2, fit.row_count / (2 * NOISE_MARGIN))
    # Near the stability limit errors barely decay, so they accumulate over the iterations.
    accumulated_excess = np.arange(len(costs)) * np.abs(costs - fit.solution.cost)
    step_size_ratio = min(1, fit.options.alpha / fit.largest_stable_step)
    return noise_from_residuals + summation_rtol * (costs + accumulated_excess * step_size_ratio)


def estimate_theta_noise(fit: Fit) -> Array:
    """Return the noise in each element of theta, in data units.

    Each iteration adds the rounding error of the gradient, and contracts the earlier errors.
    """
    matrix = fit.design_matrix
    alpha = fit.options.alpha
    iteration_count = len(fit.J_history)
    min_eigenvalue, max_eigenvalue = matrix.eigenvalue_range
    # The fraction of an error that one iteration removes.
    contraction_rate = min(alpha * min_eigenvalue, 2 - alpha * max_eigenvalue)
    accumulation_factor = (
        min(iteration_count, 1 / contraction_rate) if contraction_rate > 0 else iteration_count
    )
    residual_noise = _estimate_residual_noise(fit, iteration_count).max(initial=0)
    gradient_noise = residual_noise * math.sqrt(max_eigenvalue)
    scaled_noise = gradient_noise * min(alpha, fit.largest_stable_step) * accumulation_factor
    slope_factors = 1 / matrix.sigma
    intercept_factor = 1 + np.abs(matrix.mu) @ slope_factors
    return scaled_noise * np.array([intercept_factor, *slope_factors])


def _estimate_residual_noise(fit: Fit, iteration_count: int) -> Array:
    """Return the noise in a residual at each iteration.

    A residual is a sum, so its rounding error scales with its largest term. Each unstable step
    amplifies that error.
    """
    matrix = fit.design_matrix
    theta = matrix.to_scaled_units(fit.least_squares) if fit.has_diverged else fit.scaled_theta
    term_magnitude = math.sqrt(2 * matrix.initial_cost) + matrix.column_rms @ np.abs(theta)
    step_sizes = fit.options.compute_step_size(np.arange(1, iteration_count + 1))
    growth_factors = np.maximum(np.abs(1 - step_sizes * matrix.eigenvalue_range[1]), 1)
    with np.errstate(over="ignore"):
        amplified_noise = np.minimum(np.cumprod(growth_factors), _MAX_AMPLIFICATION) * (
            EPS * term_magnitude
        )
    return np.minimum(amplified_noise * max(1, math.sqrt(fit.row_count) / 10), _MAX_RESIDUAL_NOISE)
