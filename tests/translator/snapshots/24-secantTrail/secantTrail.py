from collections.abc import Callable

import numpy as np


def secantTrail(
    f: Callable, x0: float, x1: float, tol: float
) -> tuple[float, np.ndarray, int]:
    """Translated from secantTrail.m.

    Assumes:
        f: a function
        x0, x1, tol: a number
        no plain number is divided by 0
    """
    xs = np.array([x0, x1])
    k = 0
    while True:
        k += 1
        a = xs[-2]
        b = xs[-1]
        xs = np.append(xs, b - f(b) * (b - a) / (f(b) - f(a)))
        if k < 3:
            if abs(xs[-1] - b) < tol or k >= 30:
                break
            continue  # always do at least 3 rounds before printing
        print(f"{k:2}  {xs[-1]:.8f}")
        if abs(xs[-1] - b) < tol or k >= 30:
            break
    r = xs[-1]
    return r, xs, k
