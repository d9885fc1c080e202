"""Per-element bounds on the rounding error of outputs in which terms cancel.

A sum of k terms has an error of at most k * u * sum(|terms|), to first order, in any order of
summation. EPSILON is 2 * u, so each bound covers the errors of Octave and of Python together.
"""

import numpy as np

EPSILON = np.finfo(float).eps


def bound_descent_rounding(X, y, theta, alpha, num_iters):
    """Return the bounds for the outputs of gradientDescent, by output name.

    A step multiplies the error in theta by I - alpha / m * X' * X, and adds its own rounding.
    """
    m, n = X.shape
    step_matrix = np.eye(n) - alpha / m * X.T @ X
    powers = np.abs([np.linalg.matrix_power(step_matrix, power) for power in range(num_iters)])

    def bound_residual_rounding(theta):
        return (n + 1) * EPSILON * (abs(X) @ abs(theta) + abs(y))

    step_errors, theta_error, J_errors = [], np.zeros(n), []
    for step_count in range(1, num_iters + 1):
        residual = X @ theta - y
        term_errors = bound_residual_rounding(theta) + (m + 2) * EPSILON * abs(residual)
        theta = theta - alpha / m * X.T @ residual
        step_errors.append(alpha / m * abs(X.T) @ term_errors + EPSILON * abs(theta))
        theta_error = np.einsum("sij,sj->i", powers[:step_count], step_errors[::-1])

        residual_error = abs(X) @ theta_error + bound_residual_rounding(theta)
        J_errors.append((abs(X @ theta - y) + residual_error) @ residual_error / m)
    return {"theta": theta_error, "J_history": np.array(J_errors)}


def bound_pca_rounding(X):
    """Return the bound for each column of U: the error in Sigma over that column's spectral gap."""
    m, n = X.shape
    variances = np.linalg.eigvalsh(X.T @ X / m)[::-1]
    distances = abs(variances[:, None] - variances)
    np.fill_diagonal(distances, np.inf)
    return {"U": (m + n) * EPSILON * variances[0] / distances.min(axis=0)}


def bound_finite_difference_rounding(J, theta, e=1e-4):
    """Return the bound for numgrad: one rounding in each of two values of J, divided by 2 * e."""
    return {"numgrad": 2 * EPSILON * abs(J(theta)) / (2 * e)}
