from collections.abc import Callable

import numpy as np


def halveInterval(
    f: Callable, a: float, b: float, tol: float = 1e-6
) -> tuple[float, int]:
    """Bisection method (lab 2)

    Assumes:
        f: a function
        a, b, tol: a number
    """
    fa = f(a)
    if fa * f(b) > 0:
        raise ValueError(f"no sign change between {a:g} and {b:g}")
    n = 0
    while (b - a) / 2 > tol:
        c = (a + b) / 2
        fc = f(c)
        n = n + 1
        if fc == 0:
            root = c
            return root, n
        elif np.sign(fc) == np.sign(fa):
            a = c
            fa = fc
        else:
            b = c
    root = (a + b) / 2
    return root, n
