import numpy as np
from numpy.typing import ArrayLike

from sigmoid import sigmoid


def costFunction(theta: ArrayLike, X: ArrayLike, y: ArrayLike) -> tuple[float, np.ndarray]:
    """The cost of logistic regression and its gradient. y holds zeros and ones.

    This is the textbook formula: once X @ theta passes about 37, h rounds to 1 and J is NaN or
    Inf. grad stays right.

    Trap: both kinds of product meet here. Octave's * becomes @, and its .* becomes *.
    """
    theta, X, y = _prepare_inputs(theta, X, y)  # Python only

    m = len(y)
    h = sigmoid(X @ theta)
    J = -np.sum(y * np.log(h) + (1 - y) * np.log(1 - h)) / m
    grad = X.T @ (h - y) / m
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
    J, grad = costFunction([0, 0], X, y)
    print(f"At theta = [0, 0], J = log(2) = {J:.4f} and grad = {grad}")
