import numpy as np


def netPredict(
    W1: np.ndarray, W2: np.ndarray, X: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """NETPREDICT forward pass of the 3 layer network

    Assumes:
        W1, W2, X: a float matrix (2-D)
        max has at least one number to choose from
    """

    def sig(z):
        return 1.0 / (1.0 + np.exp(-z))

    m = X.shape[0]

    a1 = np.column_stack([np.ones(m), X])
    a2 = np.column_stack([np.ones(m), sig(a1 @ W1.T)])
    a3 = sig(a2 @ W2.T)

    # Octave passes over NaN
    conf, label = np.nanmax(a3, axis=1), np.nanargmax(a3, axis=1) + 1
    return label, conf
