import numpy as np
from numpy.typing import ArrayLike

from computeCentroids import computeCentroids
from findClosestCentroids import findClosestCentroids


def runkMeans(
    X: ArrayLike, initial_centroids: ArrayLike, max_iters: int
) -> tuple[np.ndarray, np.ndarray]:
    """Cluster the rows of X. A centroid that gets no rows becomes NaN and takes no further part.

    Trap: idx passes from one function to the other, so both must count clusters from 1.
    """
    X, initial_centroids = _prepare_inputs(X, initial_centroids)  # Python only

    K = len(initial_centroids)
    centroids = initial_centroids.copy()
    idx = np.zeros(len(X), int)
    for _iter in range(max_iters):
        idx = findClosestCentroids(X, centroids)
        centroids = computeCentroids(X, idx, K)
    return centroids, idx


def _prepare_inputs(X: ArrayLike, initial_centroids: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Return X and initial_centroids as float matrices, so that len() is the row count."""
    X = np.asarray(X, float)
    initial_centroids = np.asarray(initial_centroids, float)
    if X.ndim < 2:  # a single feature
        X = X.reshape(-1, 1)
    if initial_centroids.ndim < 2:
        initial_centroids = initial_centroids.reshape(-1, X.shape[1])
    return X, initial_centroids


if __name__ == "__main__":
    X = np.array([[0, 0], [1, 0], [5, 5], [6, 4]])
    centroids, idx = runkMeans(X, X[:2], 5)
    print("clusters:", idx)
    print("centroids:", centroids, sep="\n")
