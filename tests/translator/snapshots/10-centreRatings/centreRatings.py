import numpy as np


def centreRatings(Y: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Y is films x users, 0 means "not rated"

    Assumes:
        Y: a float matrix (2-D)
        no assignment runs past the end of Yc
    """
    R = Y > 0
    nf = Y.shape[0]
    filmMean = np.zeros(nf)
    Yc = np.zeros(np.shape(Y))
    for f in range(nf):
        who = np.flatnonzero(R[f, :]) + 1
        if who.size == 0:
            continue
        filmMean[f] = np.mean(Y[f, who - 1])
        Yc[f, who - 1] = Y[f, who - 1] - filmMean[f]
    seen = Yc.T[R.T]  # Octave counts down the columns; the centred ratings as one list
    return Yc, filmMean, seen
