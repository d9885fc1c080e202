import numpy as np
from numpy.typing import ArrayLike


def featureNormalize(X: ArrayLike) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Give each column of X mean 0 and standard deviation 1. A constant column becomes zeros.

    Trap: Octave's std divides by m - 1. NumPy's divides by m, unless it is given ddof=1.
    """
    X = np.asarray(X, float)  # Python only: integer arrays overflow

    mu = np.mean(X, axis=0)
    sigma = np.std(X, axis=0, ddof=1 if len(X) > 1 else 0)
    sigma = np.where(np.all(X[0] == X, axis=0), 1.0, sigma)
    X_norm = (X - mu) / sigma
    return X_norm, mu, sigma


if __name__ == "__main__":
    X_norm, mu, sigma = featureNormalize([[1, 10], [2, 30], [3, 50]])
    print("mu:", mu)
    print("sigma:", sigma)
    print("X_norm:", X_norm, sep="\n")
