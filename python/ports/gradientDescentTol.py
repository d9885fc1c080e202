import numpy as np
from numpy.typing import ArrayLike

from computeCost import computeCost


def gradientDescentTol(
    X: ArrayLike, y: ArrayLike, theta: ArrayLike, alpha: float, num_iters: int, tol: float
) -> tuple[np.ndarray, np.ndarray]:
    """Gradient descent that stops at the first step that changes J by less than tol.

    Trap: Octave's 1:iter includes its end. A slice does not, so it has to run to iter + 1.
    """
    X, y, theta = _prepare_inputs(X, y, theta)  # Python only

    m = len(y)
    J_history = np.zeros(num_iters)
    J_before = computeCost(X, y, theta)
    for iter in range(num_iters):
        cost = X.T @ ((X @ theta) - y)
        theta = theta - ((alpha / m) * cost)
        J_history[iter] = computeCost(X, y, theta)
        if abs(J_before - J_history[iter]) < tol:
            J_history = J_history[: iter + 1]
            break
        J_before = J_history[iter]
    return theta, J_history


def _prepare_inputs(
    X: ArrayLike, y: ArrayLike, theta: ArrayLike
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return X as a float matrix, and y and theta as 1-D arrays of matching lengths.

    Integer arrays overflow, and a column minus a 1-D array broadcasts to a matrix.
    """
    X = np.asarray(X, float)
    y = np.ravel(y)
    theta = np.ravel(theta).astype(float)  # astype returns a copy
    if X.ndim < 2:  # a single feature or a single example
        X = X.reshape(len(y), -1)
    if X.shape != (len(y), len(theta)):
        raise ValueError(f"X has shape {X.shape}, but y has {len(y)} values and theta {len(theta)}")
    return X, y, theta


if __name__ == "__main__":
    X = np.array([[1, 1], [1, 2], [1, 3]])
    y = np.array([3, 5, 7])  # the line 1 + 2x
    for tol in (1e-3, 1e-6, 1e-9):
        theta, J_history = gradientDescentTol(X, y, np.zeros(2), 0.1, 1500, tol)
        print(f"tol = {tol:g} stops after {len(J_history)} steps at theta = {theta.round(4)}")
