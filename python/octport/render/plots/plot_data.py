"""The input of the plots, as plain arrays and numbers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[np.float64]


class CostCurve(NamedTuple):
    """The cost as theta[1] alone varies. The middle value is the optimum."""

    theta1: Array
    costs: Array


class CostSurface(NamedTuple):
    """The cost over both parameters of a line."""

    theta0: Array
    theta1: Array
    costs: Array  # [i, j] is at theta0[i] and theta1[j]
    descent_path: Array  # one row for each sampled theta of the descent
    optimal_theta: Array


class StepSizeRun(NamedTuple):
    """A short descent that illustrates one choice of step size."""

    label: str
    step_size_text: str
    costs: Array


class PlotData(NamedTuple):
    X: Array  # the features of the rows to draw, which may be a sample
    y: Array
    row_count: int  # before sampling
    axis_labels: tuple[str, str]  # of the first feature and of y
    theta: Array | None  # None if the descent diverged
    least_squares: Array
    costs: Array  # at the start, then after each step
    least_squares_cost: float
    is_normalized: bool  # `cost_curve` and `cost_surface` are in normalized units
    cost_curve: CostCurve
    cost_surface: CostSurface | None  # only with one feature
    step_size_runs: Sequence[StepSizeRun]
