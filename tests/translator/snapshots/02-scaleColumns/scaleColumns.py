import numpy as np


def scaleColumns(X: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """SCALECOLUMNS z-score every feature

    Assumes:
        X: a float matrix (2-D)
        a matrix given to mean or std has several rows
    """
    mu = np.mean(X, axis=0)
    sd = np.std(X, axis=0, ddof=1)  # Octave divides by n - 1
    sd[sd == 0] = 1  # constant column, dont divide by 0
    n = X.shape[0]
    Z = (X - np.tile(mu, (n, 1))) / np.tile(sd, (n, 1))
    return Z, mu, sd
