from collections.abc import Callable

import numpy as np


def adaptQuad(f: Callable, a: float, b: float, tol: float) -> tuple[float, np.ndarray]:
    """adaptive Simpson, pts are the ends of the panels it settled on

    Assumes:
        f: a function
        a, b, tol: a number
    """
    Q, pts = refine(f, a, b, panel(f, a, b), tol, 0)
    pts = np.hstack([a, pts])
    return Q, pts


def panel(f: Callable, a: float, b: float) -> float:
    """Translated from adaptQuad.m.

    Assumes:
        f: a function
        a, b: a number
    """
    s = (b - a) / 6 * np.array([1, 4, 1]) @ np.array([f(a), f((a + b) / 2), f(b)])
    return s


def refine(
    f: Callable, a: float, b: float, whole: float, tol: float, depth: int
) -> tuple[float, np.ndarray]:
    """Translated from adaptQuad.m.

    Assumes:
        f: a function
        a, b, whole, tol: a number
        depth: a whole number
    """
    m = (a + b) / 2
    L = panel(f, a, m)
    R = panel(f, m, b)
    if abs(L + R - whole) <= 15 * tol or depth >= 6:
        Q = L + R + (L + R - whole) / 15
        pts = b
        return Q, np.array([pts])
    QL, pl = refine(f, a, m, L, tol / 2, depth + 1)
    QR, pr = refine(f, m, b, R, tol / 2, depth + 1)
    Q = QL + QR
    pts = np.concatenate([pl, pr])
    return Q, pts
