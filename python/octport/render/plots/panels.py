"""One function for each plot, which draws on the figure or subfigure passed to it."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import FigureBase

from octport.render.plots.plot_data import Array, CostSurface, PlotData

type Panel = Callable[[FigureBase, PlotData], None]

_DATA_COLOR = "#2a6fb0"
_DESCENT_COLOR = "#d9541e"
_OPTIMUM_COLOR = "#333333"
_MAX_PLOTTED_ITERATIONS = 2_000
# The plot of a diverging run ends once J has grown by this factor.
_MAX_COST_GROWTH = 1e12
# With more iterations, a linear axis would compress the first ones into a vertical line.
_MAX_LINEAR_AXIS_ITERATIONS = 100


def select_panels(plot_data: PlotData) -> dict[str, Panel]:
    """Return the panels that apply to `plot_data`, by name."""
    if plot_data.cost_surface is None:
        return {
            "data": plot_predictions,
            "history": plot_cost_history,
            "curve": plot_cost_curve,
            "steps": plot_step_size_runs,
        }
    return {
        "data": plot_fitted_line,
        "history": plot_cost_history,
        "curve": plot_cost_curve,
        "surface": plot_cost_surface,
        "contour": plot_cost_contours,
        "steps": plot_step_size_runs,
    }


def plot_fitted_line(figure: FigureBase, plot_data: PlotData) -> None:
    axes = _add_axes(figure, "Data and fitted line", *plot_data.axis_labels)
    _plot_data_points(axes, plot_data, plot_data.X[:, 0], plot_data.y)
    endpoints = np.array([plot_data.X.min(), plot_data.X.max()])
    if plot_data.theta is not None:
        axes.plot(
            endpoints,
            plot_data.theta[0] + plot_data.theta[1] * endpoints,
            color=_DESCENT_COLOR,
            lw=2,
            label="descent",
        )
    _plot_reference_line(
        axes,
        endpoints,
        plot_data.least_squares[0] + plot_data.least_squares[1] * endpoints,
        "least squares",
    )


def plot_predictions(figure: FigureBase, plot_data: PlotData) -> None:
    theta = plot_data.least_squares if plot_data.theta is None else plot_data.theta
    method = "least squares" if plot_data.theta is None else "the descent"
    axes = _add_axes(
        figure, "Data and prediction", f"predicted by {method}", plot_data.axis_labels[1]
    )
    _plot_data_points(axes, plot_data, theta[0] + plot_data.X @ theta[1:], plot_data.y)
    endpoints = np.array([plot_data.y.min(), plot_data.y.max()])
    _plot_reference_line(axes, endpoints, endpoints, "a perfect fit")


def plot_cost_history(figure: FigureBase, plot_data: PlotData) -> None:
    has_diverged = plot_data.theta is None
    title = "J by iteration: it diverges" if has_diverged else "J by iteration"
    axes = _add_axes(figure, title, "iteration", "J")
    last_iteration = _find_last_plotted_iteration(plot_data)
    log_spaced = np.geomspace(1, last_iteration + 1, _MAX_PLOTTED_ITERATIONS)
    iterations = np.unique(log_spaced.round().astype(int) - 1)
    costs = plot_data.costs[iterations]
    line_format = "-" if last_iteration else "o"
    axes.plot(iterations, costs, line_format, color=_DESCENT_COLOR, lw=2, label="descent")
    if not has_diverged and last_iteration > _MAX_LINEAR_AXIS_ITERATIONS:
        axes.set_xscale("symlog", linthresh=1, linscale=0.3)
        axes.set_xlim(left=0)
        axes.xaxis.set_major_formatter("{x:,.0f}")
    else:
        axes.locator_params("x", integer=True)
    _set_cost_scale(axes, costs)
    # A least-squares cost far below the curve would stretch the axis.
    if plot_data.least_squares_cost > 1e-3 * costs.min():
        endpoints = np.array([0.0, last_iteration])
        optimal_costs = np.full(2, plot_data.least_squares_cost)
        _plot_reference_line(axes, endpoints, optimal_costs, "least squares")


def plot_cost_curve(figure: FigureBase, plot_data: PlotData) -> None:
    axes = _add_axes(figure, "J as one parameter varies", _format_theta_label(plot_data, 1), "J")
    values, costs = plot_data.cost_curve
    axes.plot(values, costs, color=_DATA_COLOR, lw=2)
    _mark_optimum(axes, values[len(values) // 2], costs[len(values) // 2])


def plot_cost_surface(figure: FigureBase, plot_data: PlotData) -> None:
    surface = _require_cost_surface(plot_data)
    axes: Any = figure.add_subplot(projection="3d")
    theta0, theta1 = np.meshgrid(surface.theta0, surface.theta1, indexing="ij")
    axes.plot_surface(theta0, theta1, surface.costs, cmap="viridis", rcount=30, ccount=30, lw=0)
    axes.set(
        title="The cost surface",
        xlabel=_format_theta_label(plot_data, 0),
        ylabel=_format_theta_label(plot_data, 1),
        zlabel="J",
    )
    axes.locator_params(nbins=4)
    axes.set_box_aspect((1.3, 1.3, 0.85), zoom=0.95)


def plot_cost_contours(figure: FigureBase, plot_data: PlotData) -> None:
    surface = _require_cost_surface(plot_data)
    axes = _add_axes(
        figure,
        "Contours of J, and the path taken",
        _format_theta_label(plot_data, 0),
        _format_theta_label(plot_data, 1),
    )
    min_cost, max_cost = surface.costs.min(), surface.costs.max()
    levels = np.unique(
        min_cost
        + (max_cost - min_cost) * np.linspace(0.04, 0.95, 12) ** 3
        + 1e-3 * (max_cost - min_cost)
    )
    axes.contour(
        surface.theta0, surface.theta1, surface.costs.T, levels, cmap="viridis", linewidths=0.9
    )
    axes.set(xlim=surface.theta0[[0, -1]], ylim=surface.theta1[[0, -1]])
    axes.plot(
        *surface.descent_path.T, ".-", color=_DESCENT_COLOR, lw=1.5, label="descent, from zero"
    )
    _mark_optimum(axes, *surface.optimal_theta)


def plot_step_size_runs(figure: FigureBase, plot_data: PlotData) -> None:
    axes_row = figure.subplots(1, len(plot_data.step_size_runs), sharey=True, squeeze=False)[0]
    min_y_limit = 2.5 * plot_data.costs[0] or 1
    for axes, run in zip(axes_row, plot_data.step_size_runs, strict=True):
        axes.plot(run.costs, ".-", color=_DESCENT_COLOR, ms=4)
        axes.axhline(plot_data.least_squares_cost, color=_OPTIMUM_COLOR, ls="--", lw=1)
        _configure_axes(axes, f"{run.label}: α = {run.step_size_text}", "iteration", "")  # noqa: RUF001
    y_limit = max(min_y_limit, 1.1 * plot_data.step_size_runs[-1].costs.max())
    axes_row[0].set(ylabel="J", ylim=(-0.04 * y_limit, y_limit))


def _find_last_plotted_iteration(plot_data: PlotData) -> int:
    if plot_data.theta is None:
        is_too_large = plot_data.costs > _MAX_COST_GROWTH * plot_data.costs[0]
        if is_too_large.any():
            return int(is_too_large.argmax())
    return len(plot_data.costs) - 1


def _add_axes(figure: FigureBase, title: str, x_label: str, y_label: str) -> Axes:
    return _configure_axes(figure.add_subplot(), title, x_label, y_label)


def _configure_axes(axes: Axes, title: str, x_label: str, y_label: str) -> Axes:
    axes.set_title(title)
    # The labels may be column names from the user's file, so $ must not start mathtext.
    axes.set_xlabel(x_label, parse_math=False)
    axes.set_ylabel(y_label, parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)
    axes.locator_params(nbins=6)
    axes.ticklabel_format(scilimits=(-3, 4))  # longer tick labels would overlap
    return axes


def _plot_data_points(axes: Axes, plot_data: PlotData, x: Array, y: Array) -> None:
    label = (
        "data" if len(y) == plot_data.row_count else f"{len(y):,} of {plot_data.row_count:,} rows"
    )
    size, opacity = (16, 0.7) if len(y) < 300 else (5, 0.35)
    axes.scatter(x, y, s=size, alpha=opacity, color=_DATA_COLOR, linewidths=0, label=label)


def _plot_reference_line(axes: Axes, x: Array, y: Array, label: str) -> None:
    axes.plot(x, y, color=_OPTIMUM_COLOR, ls="--", lw=1, label=label)
    axes.legend(frameon=False)


def _mark_optimum(axes: Axes, x: float, y: float) -> None:
    axes.plot(x, y, "x", color=_OPTIMUM_COLOR, ms=8, mew=2, label="least squares")
    axes.legend(edgecolor="none", framealpha=1)


def _set_cost_scale(axes: Axes, costs: Array) -> None:
    if costs.max() > 100 * costs.min() > 0:
        axes.set_yscale("log")


def _format_theta_label(plot_data: PlotData, index: int) -> str:
    return ("θ₀", "θ₁")[index] + (" (normalized)" if plot_data.is_normalized else "")


def _require_cost_surface(plot_data: PlotData) -> CostSurface:
    if plot_data.cost_surface is None:
        raise ValueError("plot_data.cost_surface is None: it requires exactly one feature")
    return plot_data.cost_surface
