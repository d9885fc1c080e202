from collections.abc import Callable

import numpy as np


def heunSteps(
    f: Callable, tspan: np.ndarray, y0: float, N: int
) -> tuple[np.ndarray, np.ndarray]:
    """improved Euler for y' = f(t,y)

    Assumes:
        f: a function
        tspan: a float row (1-D)
        y0: a number
        N: a whole number
        no plain number is divided by 0
    """
    h = (tspan[1] - tspan[0]) / N
    t = tspan[0] + h * np.arange(N + 1)
    y = np.zeros(N + 1)
    y[0] = y0
    for i in range(N):
        k1 = f(t[i], y[i])
        k2 = f(t[i + 1], y[i] + h * k1)  # predictor
        y[i + 1] = y[i] + h / 2 * (k1 + k2)  # corrector
    return t, y
