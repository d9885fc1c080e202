import numpy as np
from numpy.typing import ArrayLike


def findClosestCentroids(X: ArrayLike, centroids: ArrayLike) -> np.ndarray:
    """For each row of X, the number of the nearest row of centroids, counted from 1.

    Trap: Octave's min passes over NaN and counts from 1. np.argmin picks NaN and counts from 0.
    """
    X, centroids = _prepare_inputs(X, centroids)  # Python only

    K = len(centroids)
    distances = np.zeros((len(X), K))
    for k in range(K):
        distances[:, k] = np.sum((X - centroids[k, :]) ** 2, axis=1)
    idx = np.nanargmin(distances, axis=1) + 1
    return idx


def _prepare_inputs(X: ArrayLike, centroids: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Return X and centroids as float matrices with equal column counts. Integers overflow."""
    X = np.asarray(X, float)
    centroids = np.asarray(centroids, float)
    if X.ndim < 2:  # a single feature
        X = X.reshape(-1, 1)
    if centroids.ndim < 2:
        centroids = centroids.reshape(-1, X.shape[1])
    if X.shape[1] != centroids.shape[1]:
        raise ValueError(f"X has shape {X.shape}, but centroids has {centroids.shape[1]} columns")
    return X, centroids


if __name__ == "__main__":
    X = np.array([[0, 0], [1, 0], [5, 5], [6, 4]])
    print("nearest centroids:", findClosestCentroids(X, [[5, 4], [0, 1]]))
