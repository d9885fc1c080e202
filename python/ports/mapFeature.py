import numpy as np
from numpy.typing import ArrayLike


def mapFeature(X1: ArrayLike, X2: ArrayLike) -> np.ndarray:
    """The 28 polynomial terms of two features, up to degree 6: 1, X1, X2, X1**2, X1*X2 and so on.

    Trap: Octave's 0:i includes i, so it is range(i + 1). And .^ is **, since ^ is exclusive or.
    """
    X1, X2 = _prepare_inputs(X1, X2)  # Python only

    degree = 6
    out = np.ones((len(X1), 1))
    for i in range(1, degree + 1):
        for j in range(i + 1):
            out = np.column_stack([out, X1 ** (i - j) * X2**j])
    return out


def _prepare_inputs(X1: ArrayLike, X2: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Return X1 and X2 as 1-D float arrays of equal length.

    Sixth powers of integers overflow, and a column times a 1-D array broadcasts to a matrix.
    """
    X1 = np.ravel(X1).astype(float)
    X2 = np.ravel(X2).astype(float)
    if len(X1) != len(X2):
        raise ValueError(f"X1 has {len(X1)} values, but X2 has {len(X2)}")
    return X1, X2


if __name__ == "__main__":
    print("The terms of X1 = 2 and X2 = 3:", mapFeature([2], [3]), sep="\n")
