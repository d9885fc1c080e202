import numpy as np
from numpy.typing import ArrayLike


def normalEqn(X: ArrayLike, y: ArrayLike) -> np.ndarray:
    """The least-squares solution, in one step.

    Trap: both pinv functions ignore tiny singular values, but only Octave's cut-off grows with X.
    """
    X, y = _prepare_inputs(X, y)  # Python only

    theta = np.linalg.pinv(X, rcond=max(X.shape) * np.finfo(float).eps) @ y
    return theta


def _prepare_inputs(X: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Return X as a float matrix, and y as a 1-D array with one element per row of X."""
    X = np.asarray(X, float)
    y = np.ravel(y)
    if X.ndim < 2:  # a single feature or a single example
        X = X.reshape(len(y), -1)
    if len(X) != len(y):
        raise ValueError(f"X has shape {X.shape}, but y has {len(y)} values")
    return X, y


if __name__ == "__main__":
    X = np.array([[1, 1], [1, 2], [1, 3]])
    y = np.array([3, 5, 7])  # the line 1 + 2x
    print("theta:", normalEqn(X, y))
