import numpy as np
from numpy.typing import ArrayLike


def estimateGaussian(X: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """The mean and variance of each feature. The variance divides by the number of examples.

    Trap: in Octave, var(X) divides by m - 1 and var(X, 1) by m. NumPy divides by m already, and
    would take that 1 for an axis.
    """
    X = np.asarray(X, float)  # Python only: X may be a list

    mu = np.mean(X, axis=0)
    sigma2 = np.var(X, axis=0)
    return mu, sigma2


if __name__ == "__main__":
    mu, sigma2 = estimateGaussian([[1, 10], [3, 16]])
    print("mu:", mu)
    print("sigma2:", sigma2)
