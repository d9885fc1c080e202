import numpy as np


def trainPerceptron(
    X: np.ndarray, t: np.ndarray, maxEpochs: int = 25
) -> tuple[np.ndarray, float, int]:
    """labels t are +1 / -1

    Assumes:
        X: a float matrix (2-D)
        t: a float column (1-D)
        maxEpochs: a whole number
    """
    n, d = X.shape
    w = np.zeros(d)
    b = 0
    mistakes = 0
    for _ in range(maxEpochs):
        changed = False
        for i in range(n):
            if t[i] * (X[i, :] @ w + b) <= 0:
                w = w + t[i] * X[i, :]
                b = b + t[i]
                mistakes = mistakes + 1
                changed = True
        if not changed:
            break  # everything is classified
    return w, b, mistakes
