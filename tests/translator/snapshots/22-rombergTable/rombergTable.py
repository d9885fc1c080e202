from collections.abc import Callable

import numpy as np


def rombergTable(
    f: Callable, a: float, b: float, levels: int
) -> tuple[float, np.ndarray]:
    """Translated from rombergTable.m.

    Assumes:
        f: a function
        a, b: a number
        levels: a whole number
        no plain number is divided by 0
        no assignment runs past the end of R
    """
    h = b - a
    R = np.array([[h / 2 * (f(a) + f(b))]])
    for i in range(2, levels + 1):
        h /= 2
        s = 0
        for k in range(1, 2 ** (i - 2) + 1):
            s += f(a + (2 * k - 1) * h)
        R = np.pad(R, [(0, max(i - len(R), 0)), (0, 0)])  # Octave grows an array to fit
        R[i - 1, 0] = R[i - 2, 0] / 2 + h * s
        for j in range(2, i + 1):
            # Octave grows an array to fit
            R = np.pad(R, [(0, 0), (0, max(j - R.shape[1], 0))])
            R[i - 1, j - 1] = R[i - 1, j - 2] + (R[i - 1, j - 2] - R[i - 2, j - 2]) / (
                4 ** (j - 1) - 1
            )
    best = R[-1, -1]
    return best, R
