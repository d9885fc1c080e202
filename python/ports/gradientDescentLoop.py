import numpy as np
from numpy.typing import ArrayLike


def gradientDescentLoop(
    X: ArrayLike, y: ArrayLike, theta: ArrayLike, alpha: float, num_iters: int
) -> tuple[np.ndarray, np.ndarray]:
    """Gradient descent for a straight line, one parameter at a time.

    Trap: `tempTheta = theta` copies in Octave. In Python it is a second name for one array.
    """
    X, y, theta = _prepare_inputs(X, y, theta)  # Python only

    if X.shape[1] != 2 or np.any(X[:, 0] != 1):
        raise ValueError("X must be a column of ones beside one feature")
    m = len(y)
    J_history = np.zeros(num_iters)
    for iter in range(num_iters):
        tempTheta = theta.copy()
        theta[0] = theta[0] - (alpha / m) * np.sum(X @ tempTheta - y)
        theta[1] = theta[1] - (alpha / m) * np.sum((X @ tempTheta - y) * X[:, 1])
        J_history[iter] = np.sum((X @ theta - y) ** 2) / (2 * m)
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
    for num_iters in (1, 10, 1500):
        theta, J_history = gradientDescentLoop(X, y, np.zeros(2), 0.1, num_iters)
        print(f"after step {num_iters}: theta = {theta.round(4)}, J = {J_history[-1]:.4g}")
