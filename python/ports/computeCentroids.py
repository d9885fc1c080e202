import numpy as np
from numpy.typing import ArrayLike


def computeCentroids(X: ArrayLike, idx: ArrayLike, K: int) -> np.ndarray:
    """The mean of each of K clusters. idx counts them from 1, and an empty one gives NaN.

    Trap: a mask that picks rows must be 1-D, and np.sum adds up everything unless given an axis.
    """
    X, idx = _prepare_inputs(X, idx)  # Python only

    if not np.all(np.isin(idx, np.arange(1, K + 1))):
        raise ValueError("idx must hold cluster numbers from 1 to K")
    centroids = np.zeros((K, X.shape[1]))
    for k in range(K):
        members = idx == k + 1
        centroids[k, :] = np.sum(X[members, :], axis=0) / np.sum(members)
    return centroids


def _prepare_inputs(X: ArrayLike, idx: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Return X as a float matrix, and idx as a 1-D array with one element per row of X."""
    X = np.asarray(X, float)
    idx = np.ravel(idx)
    if X.ndim < 2:  # a single feature or a single example
        X = X.reshape(len(idx), -1)
    if len(X) != len(idx):
        raise ValueError(f"X has shape {X.shape}, but idx has {len(idx)} values")
    return X, idx


if __name__ == "__main__":
    X = np.array([[0, 0], [1, 0], [5, 5], [6, 4]])
    print("centroids:", computeCentroids(X, [2, 2, 1, 1], 2), sep="\n")
