import numpy as np
from numpy.typing import ArrayLike


def multivariateGaussian(X: ArrayLike, mu: ArrayLike, Sigma2: ArrayLike) -> np.ndarray:
    """The Gaussian density at each row of X. Sigma2 is a covariance matrix, or the variances.

    Trap: between matrices, Octave's / solves a linear system. NumPy's divides element by element.
    """
    X, mu, Sigma2 = _prepare_inputs(X, mu, Sigma2)  # Python only

    k = len(mu)
    if 1 in Sigma2.shape:
        Sigma2 = np.diag(Sigma2.ravel())
    D = X - mu
    distances = np.sum(np.linalg.solve(Sigma2.T, D.T).T * D, axis=1)
    p = np.exp(-distances / 2) / np.sqrt((2 * np.pi) ** k * np.linalg.det(Sigma2))
    return p


def _prepare_inputs(
    X: ArrayLike, mu: ArrayLike, Sigma2: ArrayLike
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return X and Sigma2 as float matrices, and mu as a 1-D array of matching length.

    Integer arrays overflow, and a column mu would broadcast along the wrong axis of X.
    """
    X = np.asarray(X, float)
    mu = np.ravel(mu)
    Sigma2 = np.array(Sigma2, float, ndmin=2)
    if X.ndim < 2:
        is_single_feature = len(mu) == 1
        X = X.reshape(-1, 1) if is_single_feature else X.reshape(1, -1)
    if not X.shape[1] == len(mu) == max(Sigma2.shape):
        raise ValueError(f"X has shape {X.shape} and Sigma2 {Sigma2.shape}, but mu has {len(mu)}")
    return X, mu, Sigma2


if __name__ == "__main__":
    X = np.array([[0, 0], [1, -1], [4, 5]])
    p = multivariateGaussian(X, [0, 0], [1, 2])
    print("densities:", p)
    print("anomalies, below 0.001:", p < 0.001)
