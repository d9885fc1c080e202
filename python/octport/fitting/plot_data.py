"""Computing the data for the plots of a fit."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from octport.execution.python.loader import load_bundled_port
from octport.execution.values import Array
from octport.fitting.descent import Fit, format_rounded_down
from octport.fitting.options import DescentOptions
from octport.fitting.readers.stream import RowBatch
from octport.render.plots.plot_data import CostCurve, CostSurface, PlotData, StepSizeRun

_GRID_SIZE = 61
# The grid extends this factor beyond the region of interest.
_GRID_PADDING = 1.25
_STEP_SIZE_RUN_ITERATIONS = 20
# The ports return only the final theta, so each point of the path needs a separate descent.
_PATH_ITERATIONS = (*range(16), *(2**power for power in range(4, 14)))
_MAX_DIVERGING_PATH_ITERATIONS = 8


def build_plot_data(fit: Fit, sampled_rows: RowBatch, column_names: Sequence[str] = ()) -> PlotData:
    optimal_theta = fit.design_matrix.to_scaled_units(fit.least_squares)
    return PlotData(
        X=sampled_rows.X,
        y=sampled_rows.y,
        row_count=fit.row_count,
        axis_labels=(column_names[0], column_names[-1]) if column_names else ("x", "y"),
        theta=None if fit.has_diverged else fit.theta,
        least_squares=fit.least_squares,
        costs=np.array([fit.design_matrix.initial_cost, *fit.J_history]),
        least_squares_cost=fit.solution.cost,
        is_normalized=fit.options.normalize,
        cost_curve=_compute_cost_curve(fit, optimal_theta),
        cost_surface=_compute_cost_surface(fit, optimal_theta) if len(optimal_theta) == 2 else None,
        step_size_runs=_compare_step_sizes(fit),
    )


def _compute_cost_curve(fit: Fit, optimal_theta: Array) -> CostCurve:
    """Return the cost as theta[1] varies around `optimal_theta`."""
    half_width = _GRID_PADDING * abs(optimal_theta[1]) or 1
    values = optimal_theta[1] + half_width * np.linspace(-1, 1, _GRID_SIZE)
    costs = [
        fit.design_matrix.compute_cost(np.array([optimal_theta[0], value, *optimal_theta[2:]]))
        for value in values
    ]
    return CostCurve(values, np.array(costs))


def _compute_cost_surface(fit: Fit, optimal_theta: Array) -> CostSurface:
    path = _compute_descent_path(fit)
    # Clipping lets a diverging path leave the axes, so that its first oscillations stay visible.
    clip_limit = 4 * np.abs(optimal_theta).max()
    clipped_path = np.clip(path, -clip_limit, clip_limit)
    half_widths = _GRID_PADDING * np.abs(clipped_path - optimal_theta).max(axis=0)
    half_widths = np.where(half_widths > 0, half_widths, half_widths.max() or 1)
    theta0, theta1 = optimal_theta[:, None] + np.outer(half_widths, np.linspace(-1, 1, _GRID_SIZE))
    costs = load_bundled_port("costGrid")(fit.design_matrix.X, fit.design_matrix.y, theta0, theta1)
    return CostSurface(theta0, theta1, costs, path, optimal_theta)


def _compute_descent_path(fit: Fit) -> Array:
    """Return the scaled theta after each of `_PATH_ITERATIONS`, one to a row."""
    iteration_count = len(fit.J_history)
    if fit.has_diverged:
        iteration_count = min(iteration_count, _MAX_DIVERGING_PATH_ITERATIONS)
    thetas = [
        fit.design_matrix.run_descent(replace(fit.options, iterations=iterations))[0]
        for iterations in _PATH_ITERATIONS
        if iterations < iteration_count
    ]
    if not fit.has_diverged:
        thetas.append(fit.scaled_theta)
    return np.array(thetas) if thetas else np.zeros((1, 2))


def _compare_step_sizes(fit: Fit) -> list[StepSizeRun]:
    def run_step_size(label: str, limit_fraction: float, decay: str = "none") -> StepSizeRun:
        alpha = float(
            format_rounded_down(limit_fraction * fit.largest_stable_step, significant_digits=2)
        )
        _, history = fit.design_matrix.run_descent(
            DescentOptions(alpha, _STEP_SIZE_RUN_ITERATIONS, decay=decay)
        )
        step_size_text = f"{alpha:g}" if decay == "none" else f"{alpha:g} / √t"
        return StepSizeRun(
            label, step_size_text, np.array([fit.design_matrix.initial_cost, *history])
        )

    return [
        run_step_size("Too small", 0.01),
        run_step_size("Good", 0.3),
        run_step_size("Too large", 1.15),
        run_step_size("Decaying", 1.3, decay="sqrt"),
    ]
