import numpy as np


def lagrangeAt(xs: np.ndarray, ys: np.ndarray, xq: np.ndarray) -> np.ndarray:
    """value of the interpolating polynomial at the points xq

    Assumes:
        xs, ys, xq: a float row (1-D)
    """
    n = len(xs)
    yq = np.zeros(np.shape(xq))
    for i in range(1, n + 1):
        L = np.ones(np.shape(xq))
        for j in np.concatenate([np.arange(1, i), np.arange(i + 1, n + 1)]):
            L = L * (xq - xs[j - 1]) / (xs[i - 1] - xs[j - 1])
        yq = yq + ys[i - 1] * L
    return yq
