import numpy as np


def flagAnomalies(
    Xtrain: np.ndarray, Xnew: np.ndarray, epsilon: float
) -> tuple[np.ndarray, np.ndarray]:
    """one gaussian per feature

    Assumes:
        Xtrain, Xnew: a float matrix (2-D)
        epsilon: a number
        a matrix given to mean or var has several rows
        sqrt is given no negative number
    """
    mu = np.mean(Xtrain, axis=0)
    s2 = np.var(Xtrain, axis=0)  # divide by m, not m-1
    D = Xnew - mu
    dens = np.exp(-(D**2 / (2 * s2))) / np.sqrt(2 * np.pi * s2)
    p = np.prod(dens, axis=1)
    odd = np.flatnonzero(p < epsilon) + 1
    print(f"{len(odd)} of {len(p)} points look odd")
    return p, odd
