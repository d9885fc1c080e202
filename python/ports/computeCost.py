import numpy as np
from numpy.typing import ArrayLike


def computeCost(X: ArrayLike, y: ArrayLike, theta: ArrayLike) -> float:
    """The cost of a linear model: half the mean squared error of X @ theta against y.

    Trap: NumPy has 1-D vectors as well as columns, and one minus the other is an m x m matrix.
    """
    X, y, theta = _prepare_inputs(X, y, theta)  # Python only

    m = len(y)
    J = 0.5 * 1 / m * np.sum((X @ theta - y) ** 2)
    return J


def _prepare_inputs(
    X: ArrayLike, y: ArrayLike, theta: ArrayLike
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return X as a float matrix, and y and theta as 1-D arrays of matching lengths.

    Integer arrays overflow, and a column minus a 1-D array broadcasts to a matrix.
    """
    X = np.asarray(X, float)
    y = np.asarray(y).ravel()
    theta = np.asarray(theta).ravel()
    if X.ndim < 2:  # a single feature or a single example
        X = X.reshape(len(y), -1)
    if X.shape != (len(y), len(theta)):
        raise ValueError(f"X has shape {X.shape}, but y has {len(y)} values and theta {len(theta)}")
    return X, y, theta


if __name__ == "__main__":
    X = np.array([[1, 1], [1, 2], [1, 3]])
    y = np.array([3, 5, 7])  # the line 1 + 2x
    print("J at theta = [0, 2]:", computeCost(X, y, [0, 2]))
    print("J at theta = [1, 2]:", computeCost(X, y, [1, 2]))
