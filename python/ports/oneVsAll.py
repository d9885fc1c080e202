import numpy as np
from numpy.typing import ArrayLike

from trainLogistic import trainLogistic


def oneVsAll(X: ArrayLike, y: ArrayLike, num_labels: int, lambda_: float) -> np.ndarray:
    """Train a logistic classifier for each label. X comes without the column of ones.

    Trap: the labels count from 1 and the rows from 0, so row c is for label c + 1.
    """
    X, y = _prepare_inputs(X, y)  # Python only

    if not np.array_equal(np.unique(y), np.arange(1, num_labels + 1)):
        raise ValueError("y must hold every label from 1 to num_labels, and no other")
    m, n = X.shape
    X = np.column_stack([np.ones(m), X])
    all_theta = np.zeros((num_labels, n + 1))
    for c in range(num_labels):
        all_theta[c, :] = trainLogistic(X, y == c + 1, lambda_)
    return all_theta


def _prepare_inputs(X: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Return X as a float matrix, and y as a 1-D array with one element per row of X."""
    X = np.asarray(X, float)
    y = np.ravel(y)
    X = X.reshape(len(X), -1)  # a 1-D X is a single feature
    if len(X) != len(y):
        raise ValueError(f"X has shape {X.shape}, but y has {len(y)} values")
    return X, y


if __name__ == "__main__":
    X = np.array([[0, 0], [1, 0], [5, 0], [6, 1], [0, 5], [1, 6]])
    y = np.array([1, 1, 2, 2, 3, 3])
    print("A row of parameters for each label:", oneVsAll(X, y, 3, 1).round(4), sep="\n")
