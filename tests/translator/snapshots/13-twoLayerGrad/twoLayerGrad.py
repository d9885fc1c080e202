import numpy as np


def twoLayerGrad(
    params: np.ndarray,
    nIn: int,
    nHid: int,
    nOut: int,
    X: np.ndarray,
    y: np.ndarray,
    lambda_: float,
) -> tuple[float, np.ndarray]:
    """cost + backprop, weights come in as one long vector

    Assumes:
        params, y: a float column (1-D)
        nIn, nHid, nOut: a whole number
        X: a float matrix (2-D)
        lambda_: a number
        log is given no negative number
    """
    cut = nHid * (nIn + 1)
    A = params[:cut].reshape(nHid, nIn + 1, order="F")  # Octave fills column by column
    B = params[cut:].reshape(nOut, -1, order="F")  # Octave fills column by column
    m = X.shape[0]
    dA = np.zeros(np.shape(A))
    dB = np.zeros(np.shape(B))
    J = 0
    for t in range(m):
        x = np.hstack([1, X[t, :]])
        z = A @ x
        h = np.hstack([1, logistic(z)])
        out = logistic(B @ h)
        target = np.arange(1, nOut + 1) == y[t]
        J = J - np.sum(target * np.log(out) + (1 - target) * np.log(1 - out))
        d3 = out - target
        d2 = B.T @ d3
        d2 = d2[1:] * logistic(z) * (1 - logistic(z))
        dB = dB + np.outer(d3, h)
        dA = dA + np.outer(d2, x)
    J = J / m + lambda_ / (2 * m) * (np.sum(A[:, 1:] ** 2) + np.sum(B[:, 1:] ** 2))
    dA = dA / m + lambda_ / m * np.column_stack([np.zeros(nHid), A[:, 1:]])
    dB = dB / m + lambda_ / m * np.column_stack([np.zeros(nOut), B[:, 1:]])
    # Octave counts down the columns
    grad = np.concatenate([dA.ravel(order="F"), dB.ravel(order="F")])
    return J, grad


def logistic(z: np.ndarray) -> np.ndarray:
    """Translated from twoLayerGrad.m.

    Assumes:
        z: a float column (1-D)
    """
    s = 1 / (1 + np.exp(-z))
    return s
