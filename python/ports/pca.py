import numpy as np
from numpy.typing import ArrayLike


def pca(X: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """The principal directions of centred X (columns of U), and their variances (diagonal of S).

    Trap: NumPy's svd gives V transposed, and S as a vector. Either language may give a direction
    or its opposite, so compare the columns of U only up to their signs.
    """
    X = _prepare_inputs(X)  # Python only

    m = len(X)
    Sigma = X.T @ X / m
    _, s, Vt = np.linalg.svd(Sigma)
    S, V = np.diag(s), Vt.T  # Python only: back to the forms that Octave's svd gives
    U = V  # the columns of V are the directions
    return U, S


def _prepare_inputs(X: ArrayLike) -> np.ndarray:
    """Return X as a float matrix. An integer X.T @ X can overflow."""
    X = np.asarray(X, float)
    if X.ndim < 2:  # a single feature
        X = X.reshape(-1, 1)
    return X


if __name__ == "__main__":
    X = np.array([[3, 4], [-3, -4], [-0.8, 0.6], [0.8, -0.6]])
    U, S = pca(X)
    print("strongest direction, up to its sign:", U[:, 0])
    print("variances:", np.diag(S))
