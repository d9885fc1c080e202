"""The X and y that are passed to the ports, and the conversion of theta to data units."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from octport.execution.python.loader import load_bundled_port
from octport.execution.values import Array
from octport.fitting.options import DescentOptions


def add_intercept_column(features: Array) -> Array:
    return np.column_stack([np.ones(len(features)), features])


@dataclass(frozen=True, eq=False)
class DesignMatrix:
    """The data's rows, or fewer rows that have the same cost and gradient at every theta."""

    X: Array  # the first column is the intercept term
    y: Array
    mu: Array  # the offset subtracted from each feature
    sigma: Array  # the divisor of each centered feature

    @staticmethod
    def create_unscaled(X: Array, y: Array) -> DesignMatrix:
        return DesignMatrix(X, y, mu=np.zeros(X.shape[1] - 1), sigma=np.ones(X.shape[1] - 1))

    @staticmethod
    def create_normalized(
        features: Array, y: Array, normalize_features: Callable[[Array], Sequence[Array]]
    ) -> DesignMatrix:
        """Normalize with `normalize_features`, which is featureNormalize in either language."""
        # Subtracting the first row makes a constant column exactly 0, however its mean rounds.
        X_norm, mu, sigma = normalize_features(features - features[0])
        return DesignMatrix(
            add_intercept_column(X_norm), y, features[0] + mu.ravel(), sigma.ravel()
        )

    def run_descent(self, options: DescentOptions) -> tuple[Array, Array]:
        """Return theta and J_history for a descent from theta = 0."""
        name, arguments = options.select_descent_function()
        with np.errstate(all="ignore"):  # the caller detects divergence from the results
            return load_bundled_port(name)(self.X, self.y, np.zeros(self.X.shape[1]), *arguments)

    def compute_cost(self, theta: Array) -> float:
        with np.errstate(all="ignore"):
            return float(load_bundled_port("computeCost")(self.X, self.y, theta))

    def to_data_units(self, theta: Array) -> Array:
        slopes = theta[1:] / self.sigma
        return np.array([theta[0] - self.mu @ slopes, *slopes])

    def to_scaled_units(self, theta: Array) -> Array:
        return np.array([theta[0] + self.mu @ theta[1:], *(theta[1:] * self.sigma)])

    @cached_property
    def initial_cost(self) -> float:
        return self.compute_cost(np.zeros(self.X.shape[1]))

    @cached_property
    def column_rms(self) -> Array:
        """The root mean square of each column."""
        return np.linalg.norm(self.X, axis=0) / math.sqrt(len(self.X))

    @property
    def error_amplification(self) -> float:
        """The largest factor by which centering a column amplifies its relative rounding error."""
        return float(np.abs(self.mu / self.sigma).max(initial=1, where=self.column_rms[1:] > 0))

    @cached_property
    def eigenvalue_range(self) -> tuple[float, float]:
        """The smallest and the largest eigenvalue of the Hessian of J."""
        row_count, column_count = self.X.shape
        # Both products have the same nonzero eigenvalues, so take the smaller.
        gram_matrix = self.X @ self.X.T if row_count < column_count else self.X.T @ self.X
        eigenvalues = np.linalg.eigvalsh(gram_matrix / row_count)
        smallest = 0.0 if row_count < column_count else max(float(eigenvalues[0]), 0.0)
        return smallest, float(eigenvalues[-1])

    @property
    def largest_stable_step(self) -> float:
        """The step size from which the error along the steepest direction stops decreasing."""
        return 2 / self.eigenvalue_range[1]
