import numpy as np


def squash(z: np.ndarray) -> np.ndarray:
    """works on scalars, vectors and matrices

    Assumes:
        z: a float column (1-D)
    """
    s = 1 / (1 + np.exp(-z))
    return s
