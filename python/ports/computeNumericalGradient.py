from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike


def computeNumericalGradient(J: Callable[[np.ndarray], float], theta: ArrayLike) -> np.ndarray:
    """Estimate the gradient of the function J at theta, by nudging one parameter at a time.

    Trap: Octave takes just the first output of a cost function. Python gets them all, so pass
    `lambda t: costFunction(t, X, y)[0]`.
    """
    theta = np.asarray(theta, float)  # Python only: an integer array would truncate e to 0

    e = 1e-4
    numgrad = np.zeros_like(theta)
    for p in range(theta.size):
        perturb = np.zeros_like(theta)
        perturb.flat[p] = e
        numgrad.flat[p] = np.squeeze(J(theta + perturb) - J(theta - perturb)) / (2 * e)
    return numgrad


if __name__ == "__main__":
    numgrad = computeNumericalGradient(lambda t: np.sum(t**2), [1, -2, 3])
    print("The gradient of sum(t**2) at [1, -2, 3]:", numgrad)
