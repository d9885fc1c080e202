import numpy as np


def crossTerms(u: np.ndarray, v: np.ndarray, deg: int = 2) -> np.ndarray:
    """all products u^a * v^b with a+b <= deg

    Assumes:
        u, v: a float column (1-D)
        deg: a whole number
    """
    if len(u) != len(v):
        raise ValueError(f"crossTerms: got {len(u)} and {len(v)} values")
    F = np.ones(len(u))[:, None]
    for total in range(1, deg + 1):
        for a in range(total, -1, -1):
            F = np.column_stack([F, u ** float(a) * v ** float(total - a)])
    return F
