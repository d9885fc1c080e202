import numpy as np


def nearestCentre(P: np.ndarray, C: np.ndarray) -> tuple[np.ndarray, float]:
    """Translated from nearestCentre.m.

    Assumes:
        P, C: a float matrix (2-D)
        min has at least one number to choose from
    """
    K = C.shape[0]
    lab = np.zeros(P.shape[0])
    total = 0
    for i in range(P.shape[0]):
        d = np.zeros(K)
        for k in range(K):
            d[k] = np.linalg.norm(P[i, :] - C[k, :]) ** 2
        best, lab[i] = np.nanmin(d), np.nanargmin(d) + 1  # Octave passes over NaN
        total += best
    return lab, total
