import numpy as np
from numpy.typing import ArrayLike

from computeCost import computeCost


def costGrid(
    X: ArrayLike, y: ArrayLike, theta0_vals: ArrayLike, theta1_vals: ArrayLike
) -> np.ndarray:
    """The cost over a grid: J_vals[i, j] is the cost at [theta0_vals[i], theta1_vals[j]].

    Trap: np.zeros takes its shape as one tuple, and contour plots want J_vals transposed.
    """
    theta0_vals, theta1_vals = np.ravel(theta0_vals), np.ravel(theta1_vals)  # Python only: 1-D

    J_vals = np.zeros((len(theta0_vals), len(theta1_vals)))
    for i in range(len(theta0_vals)):
        for j in range(len(theta1_vals)):
            J_vals[i, j] = computeCost(X, y, [theta0_vals[i], theta1_vals[j]])
    return J_vals


if __name__ == "__main__":
    X = np.array([[1, 1], [1, 2], [1, 3]])
    y = np.array([3, 5, 7])  # the line 1 + 2x
    print("J for theta0 = 0, 1, 2 (down) and theta1 = 0, 1, 2, 3 (across):")
    print(costGrid(X, y, [0, 1, 2], [0, 1, 2, 3]).round(2))
