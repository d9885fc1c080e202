import numpy as np


def confusionTable(
    truth: np.ndarray, pred: np.ndarray, K: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Translated from confusionTable.m.

    Assumes:
        truth, pred: a float row (1-D)
        K: a whole number
        max has at least one number to choose from
    """
    C = np.zeros((K, K))
    for n in range(len(truth)):
        pos = (pred[n] - 1) * K + truth[n]  # row = truth, column = prediction
        # Octave counts down the columns
        C.T.flat[int(pos) - 1] = C.T.flat[int(pos) - 1] + 1
    recall = np.diag(C).copy() / np.sum(C, axis=1)

    off = C.copy()
    off.T.flat[:: K + 1] = 0  # Octave counts down the columns
    # Octave counts down the columns; Octave passes over NaN
    at = np.nanargmax(off.ravel(order="F")) + 1
    r, c = (at - 1) % off.shape[0] + 1, (at - 1) // off.shape[0] + 1
    worst = np.array([r, c])  # the most common mix-up
    return C, recall, worst
