import numpy as np
from numpy.typing import ArrayLike

from sigmoid import sigmoid


def costFunctionReg(
    theta: ArrayLike, X: ArrayLike, y: ArrayLike, lambda_: float
) -> tuple[float, np.ndarray]:
    """The cost of logistic regression and its gradient, with a penalty on all but the intercept.

    Trap: theta(2:end) is theta[1:]. And lambda is a keyword in Python, so it gains an underscore.
    """
    theta, X, y = _prepare_inputs(theta, X, y)  # Python only

    m = len(y)
    h = sigmoid(X @ theta)
    penalty = lambda_ / (2 * m) * np.sum(theta[1:] ** 2)
    J = -np.sum(y * np.log(h) + (1 - y) * np.log(1 - h)) / m + penalty
    grad = X.T @ (h - y) / m
    grad[1:] = grad[1:] + lambda_ / m * theta[1:]
    return J, grad


def _prepare_inputs(
    theta: ArrayLike, X: ArrayLike, y: ArrayLike
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return X as a float matrix, and theta and y as 1-D float arrays of matching lengths.

    Integer arrays overflow, and a column minus a 1-D array broadcasts to a matrix.
    """
    theta = np.ravel(theta).astype(float)
    X = np.asarray(X, float)
    y = np.ravel(y).astype(float)
    if X.ndim < 2:  # a single feature or a single example
        X = X.reshape(len(y), -1)
    if X.shape != (len(y), len(theta)):
        raise ValueError(f"X has shape {X.shape}, but y has {len(y)} values and theta {len(theta)}")
    return theta, X, y


if __name__ == "__main__":
    X = np.array([[1, -2], [1, -1], [1, 1], [1, 3]])
    y = np.array([0, 1, 0, 1])
    for lambda_ in (0, 10):
        J, grad = costFunctionReg([1, 0.5], X, y, lambda_)
        print(f"lambda = {lambda_}: J = {J:.4f} and grad = {grad.round(4)}")
