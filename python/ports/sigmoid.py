import numpy as np
from numpy.typing import ArrayLike


def sigmoid(z: ArrayLike) -> np.ndarray:
    """The logistic function of each element of z: a number between 0 and 1.

    Trap: math.exp takes one number. Only np.exp works on a whole array, as Octave's exp does.
    """
    z = np.asarray(z, float)  # Python only: -z overflows for unsigned integers

    g = 1 / (1 + np.exp(-z))
    return g


if __name__ == "__main__":
    print("sigmoid([-2, 0, 2]):", sigmoid([-2, 0, 2]))
