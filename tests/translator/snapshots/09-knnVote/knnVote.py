import numpy as np


def knnVote(
    train: np.ndarray, labels: np.ndarray, test: np.ndarray, k: int
) -> tuple[np.ndarray, np.ndarray]:
    """Translated from knnVote.m.

    Assumes:
        train, test: a float matrix (2-D)
        labels: a float column (1-D)
        k: a whole number
        max has at least one number to choose from
    """
    firstNbrs = None
    guess = np.array([], dtype=int)
    for q in range(1, test.shape[0] + 1):
        diffs = train - np.tile(test[q - 1, :], (train.shape[0], 1))
        dist = np.sum(np.abs(diffs), axis=1)  # city block
        order = np.argsort(dist, kind="stable") + 1
        near = order[:k]
        if q == 1:
            firstNbrs = near
        votes = np.zeros(int(np.nanmax(labels)))  # Octave passes over NaN
        for j in range(k):
            votes[int(labels[near[j] - 1]) - 1] = (
                votes[int(labels[near[j] - 1]) - 1] + 1
            )
        winner = np.nanargmax(votes) + 1  # Octave passes over NaN
        guess = np.append(guess, winner)
    return guess, firstNbrs
