import numpy as np

# isort: split
from squash import squash


def logitLoss(
    theta: np.ndarray, X: np.ndarray, y: np.ndarray, lambda_: float
) -> tuple[float, np.ndarray]:
    """regularised logistic regression, week 3

    Assumes:
        theta, y: a float column (1-D)
        X: a float matrix (2-D)
        lambda_: a number
        log is given no negative number
    """
    m = X.shape[0]
    h = squash(X @ theta)

    J = -1 / m * (y @ np.log(h) + (1 - y) @ np.log(1 - h)) + lambda_ / (2 * m) * np.sum(
        theta[1:] ** 2
    )

    g = X.T @ (h - y) / m
    g[1:] = g[1:] + lambda_ / m * theta[1:]  # bias is not penalised
    return J, g
