import numpy as np


def mergeClusters(X: np.ndarray, k: float) -> tuple[np.ndarray, np.ndarray]:
    """bottom-up clustering, join the two closest centres until k are left

    Assumes:
        X: a float matrix (2-D)
        k: a number
        min has at least one number to choose from
        no assignment runs past the end of centres
    """
    n = X.shape[0]
    centres = X.astype(float)
    sizes = np.ones(n)
    label = np.arange(1, n + 1)
    heights = np.array([])
    while centres.shape[0] > k:
        sq = np.sum(centres**2, axis=1)
        D = sq[:, None] + sq - 2 * centres @ centres.T
        D[np.eye(D.shape[0], D.shape[1]) != 0] = np.inf
        # Octave counts down the columns; Octave passes over NaN
        values = D.ravel(order="F")
        d, at = np.nanmin(values), np.nanargmin(values) + 1
        r, c = (at - 1) % D.shape[0] + 1, (at - 1) // D.shape[0] + 1
        a = min(r, c)
        b = max(r, c)
        centres[a - 1, :] = (
            sizes[[a - 1, b - 1]]
            @ centres[[a - 1, b - 1], :]
            / (sizes[a - 1] + sizes[b - 1])
        )
        sizes[a - 1] += sizes[b - 1]
        centres = np.delete(centres, b - 1, axis=0)
        sizes = np.delete(sizes, b - 1)
        label[label == b] = a
        label[label > b] = label[label > b] - 1
        heights = np.append(heights, np.emath.sqrt(d))  # complex for a negative number
    return label, heights
