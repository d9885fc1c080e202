from collections.abc import Callable

import numpy as np


def simpsonRule(f: Callable, a: float, b: float, n: int) -> tuple[float, float]:
    """Translated from simpsonRule.m.

    Assumes:
        f: a function
        a, b: a number
        n: a whole number
        no plain number is divided by 0
        linspace is asked for several points
    """
    if n % 2 != 0:
        n = n + 1  # needs an even number of strips
        print(f"n was odd, using {n}")
    h = (b - a) / n
    x = np.linspace(a, b, n + 1)
    y = f(x)
    I = h / 3 * (y[0] + 4 * np.sum(y[1:-1:2]) + 2 * np.sum(y[2:-2:2]) + y[-1])
    return I, h
