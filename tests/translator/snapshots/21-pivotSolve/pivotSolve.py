import numpy as np


def pivotSolve(A: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
    """Gaussian elimination with partial pivoting, also gives the determinant

    Assumes:
        A: a float matrix (2-D)
        b: a float column (1-D)
        max has at least one number to choose from
        no assignment runs past the end of M, perm or x
        a matrix given to diag has several rows and columns
    """
    n = A.shape[0]
    M = np.column_stack([A, b]).astype(float)
    perm = np.arange(1, n + 1)
    d = 1
    for k in range(1, n):
        p = np.nanargmax(np.abs(M[k - 1 : n, k - 1])) + 1  # Octave passes over NaN
        p = p + k - 1
        if p != k:
            tmp = M[k - 1, :].copy()
            M[k - 1, :] = M[p - 1, :]
            M[p - 1, :] = tmp
            perm[[k - 1, p - 1]] = perm[[p - 1, k - 1]]
            d = -d
        for i in range(k, n):
            M[i, k - 1 :] = (
                M[i, k - 1 :] - M[i, k - 1] / M[k - 1, k - 1] * M[k - 1, k - 1 :]
            )
    d = d * np.prod(np.diag(M[:, :n]).copy())
    x = np.zeros(n)
    x[n - 1] = M[n - 1, -1] / M[n - 1, n - 1]
    for i in range(n - 2, -1, -1):
        x[i] = (M[i, -1] - M[i, i + 1 : n] @ x[i + 1 : n]) / M[i, i]
    return x, perm, d
