import numpy as np
from numpy.typing import ArrayLike

from computeCost import computeCost


def gradientDescentDecay(
    X: ArrayLike,
    y: ArrayLike,
    theta: ArrayLike,
    alpha: float,
    num_iters: int,
    decay: float,
    tol: float,
) -> tuple[np.ndarray, np.ndarray]:
    """Gradient descent whose step number t has size alpha / t**decay.

    A decay of 1 gives alpha/t, and 0.5 gives alpha/sqrt(t). It stops at the first step that
    changes J by less than tol, so a tol of 0 takes every step.

    Trap: a counter that starts at 0 suits an index, but the formula needs iter + 1.
    """
    X, y, theta = _prepare_inputs(X, y, theta)  # Python only

    m = len(y)
    J_history = np.zeros(num_iters)
    J_before = computeCost(X, y, theta)
    for iter in range(num_iters):
        step = alpha / (iter + 1) ** decay
        cost = X.T @ ((X @ theta) - y)
        theta = theta - ((step / m) * cost)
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
    for name, decay in (("alpha", 0), ("alpha/sqrt(t)", 0.5), ("alpha/t", 1)):
        theta, J_history = gradientDescentDecay(X, y, np.zeros(2), 0.4, 100, decay, 0)
        print(f"100 steps of {name}, with alpha = 0.4, end at J = {J_history[-1]:.4g}")
