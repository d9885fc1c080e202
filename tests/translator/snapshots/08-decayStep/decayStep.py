import numpy as np


def decayStep(
    theta: np.ndarray, X: np.ndarray, y: np.ndarray, lambda_: float, eta: float
) -> tuple[np.ndarray, float, float]:
    """one step of ridge regression

    Assumes:
        theta, y: a float column (1-D)
        X: a float matrix (2-D)
        lambda_, eta: a number
    """
    m = len(y)
    shrink = theta.copy()
    shrink[0] = 0  # leave the intercept alone
    penalty = lambda_ / (2 * m) * (shrink @ shrink)
    grad = (X.T @ (X @ theta - y) + lambda_ * shrink) / m

    newTheta = theta.astype(float)
    for j in range(len(theta)):
        newTheta[j] -= eta * grad[j]
    moved = np.linalg.norm(newTheta - theta)
    return newTheta, moved, penalty
