import numpy as np


def jacobiSolve(
    A: np.ndarray, b: np.ndarray, tol: float, maxit: float
) -> tuple[np.ndarray, int]:
    """Translated from jacobiSolve.m.

    Assumes:
        A: a float matrix (2-D)
        b: a float column (1-D)
        tol, maxit: a number
    """
    n = len(b)
    x = np.zeros(n)
    its = 0
    change = np.inf
    while change > tol and its < maxit:
        xn = np.zeros(n)
        for i in range(n):
            s = 0
            for j in range(n):
                if j != i:
                    s = s + A[i, j] * x[j]
            xn[i] = (b[i] - s) / A[i, i]
        change = np.linalg.norm(xn - x, np.inf)
        x = xn
        its = its + 1
    if its == maxit:
        print("ran out of iterations")
    return x, its
