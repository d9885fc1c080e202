"""The closed-form least-squares solution, to which a stable descent converges."""

import math
from typing import NamedTuple

import numpy as np

from octport.execution.python.loader import load_bundled_port
from octport.execution.values import Array
from octport.fitting.design_matrix import DesignMatrix
from octport.fitting.streaming_qr import CompressedData

EPS = float(np.finfo(float).eps)
_MAX_RANK_RTOL = 1e-6
# The increase in cost that is attributed to rounding, relative to the optimal and the initial cost.
_OPTIMAL_COST_RTOL = 1e-12
_INITIAL_COST_RTOL = 1e-20


class LeastSquaresSolution(NamedTuple):
    theta: Array  # in the data's own units
    cost: float
    is_unique: bool


def solve_least_squares(data: CompressedData, normalize: bool) -> LeastSquaresSolution:
    """Return the least-squares solution of `data`.

    If it is not unique, return the one of minimum norm in the units that `normalize` selects,
    because a descent from theta = 0 converges to that one.
    """
    # Normalized columns keep a feature of small magnitude from being treated as rank deficiency.
    matrix = data.normalized
    basis = _compute_row_space_basis(data)
    scaled_theta = basis @ load_bundled_port("normalEqn")(matrix.X @ basis, matrix.y)
    theta = matrix.to_data_units(scaled_theta)
    cost = matrix.compute_cost(scaled_theta)
    is_unique = basis.shape[1] == len(theta)
    if not is_unique and not normalize:
        min_norm_theta = _project_onto_unscaled_row_space(theta, basis, matrix)
        # If the column scales differ widely, rounding in the projection can increase the cost.
        max_cost = cost * (1 + _OPTIMAL_COST_RTOL) + _INITIAL_COST_RTOL * matrix.initial_cost
        if data.unscaled.compute_cost(min_norm_theta) <= max_cost:
            theta = min_norm_theta
    return LeastSquaresSolution(theta, cost, is_unique)


def _project_onto_unscaled_row_space(theta: Array, basis: Array, matrix: DesignMatrix) -> Array:
    """Project `theta` in data units. `basis` spans the row space of the normalized `matrix`."""
    unscaled_span = np.outer([0, *matrix.mu], basis[0]) + (basis.T * [1, *matrix.sigma]).T
    unscaled_basis = np.linalg.qr(unscaled_span).Q
    return unscaled_basis @ (unscaled_basis.T @ theta)


def _compute_row_space_basis(data: CompressedData) -> Array:
    """Return orthonormal columns that span the numerical row space of the normalized X."""
    matrix = data.normalized
    _, singular_values, right_vectors = np.linalg.svd(matrix.X, full_matrices=False)
    rank_rtol = (
        8 * EPS * (math.sqrt(data.row_count) + len(singular_values) + matrix.error_amplification)
    )
    return right_vectors[singular_values > min(rank_rtol, _MAX_RANK_RTOL) * singular_values[0]].T
