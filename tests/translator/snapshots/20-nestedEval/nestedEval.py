import numpy as np


def nestedEval(c: np.ndarray, x: float) -> tuple[float, float, np.ndarray]:
    """Horner. c has the highest power first, q is the quotient after dividing by (t - x)

    Assumes:
        c: a float row (1-D)
        x: a number
        no assignment runs past the end of q
    """
    n = len(c)
    p = c[0]
    dp = 0
    q = np.zeros(n - 1)
    for k in range(1, n):
        q[k - 1] = p
        dp = dp * x + p
        p = p * x + c[k]
    return p, dp, q
