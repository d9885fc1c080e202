import numpy as np
from numpy.typing import ArrayLike

from computeCost import computeCost


def gradientDescent(
    X: ArrayLike, y: ArrayLike, theta: ArrayLike, alpha: float, num_iters: int
) -> tuple[np.ndarray, np.ndarray]:
    """Fit a linear model: take num_iters steps of size alpha downhill from theta.

    J_history holds the cost after each step.

    Trap: Octave's * is NumPy's @, and `theta -= ...` would change the caller's array.
    """
    X, y, theta = _prepare_inputs(X, y, theta)  # Python only

    m = len(y)  # number of training examples
    J_history = np.zeros(num_iters)
    for iter in range(num_iters):
        cost = X.T @ ((X @ theta) - y)
        theta = theta - ((alpha / m) * cost)
        J_history[iter] = computeCost(X, y, theta)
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
    theta, J_history = gradientDescent(X, y, np.zeros(2), 0.1, 1500)
    print("theta:", theta.round(4))
    print(f"J fell from {J_history[0]:.4g} to {J_history[-1]:.4g} in {len(J_history)} steps")
