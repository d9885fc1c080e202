import numpy as np


def fitLineGD(
    X: np.ndarray, y: np.ndarray, w: np.ndarray, alpha: float, iters: int
) -> tuple[np.ndarray, np.ndarray]:
    """batch gradient descent for linear regression

    Assumes:
        X: a float matrix (2-D)
        y, w: a float column (1-D)
        alpha: a number
        iters: a whole number
    """
    m = len(y)  # how many examples
    costs = np.zeros(iters)

    for it in range(iters):
        err = X @ w - y
        w = w - alpha / m * (X.T @ err)
        costs[it] = np.sum((X @ w - y) ** 2) / (2 * m)  # cost AFTER the step

    return w, costs
