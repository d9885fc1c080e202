import numpy as np


def dropOutliers(readings: np.ndarray, limit: float) -> tuple[np.ndarray, np.ndarray]:
    """keep throwing away the worst reading until the rest are within limit sd

    Assumes:
        readings: a float row (1-D)
        limit: a number
        std is given several values
        max has at least one number to choose from
    """
    clean = readings
    where = np.arange(1, len(readings) + 1)
    gone = np.array([], dtype=int)
    while len(clean) > 3:
        # Octave divides by n - 1, but never by 0
        z = np.abs(clean - np.mean(clean)) / np.std(clean, ddof=int(len(clean) > 1))
        # Octave passes over NaN
        zmax, i = np.nanmax(z), np.argmax(np.fmax(z, -np.inf)) + 1
        if zmax <= limit:
            break
        gone = np.append(gone, where[i - 1])
        clean = np.delete(clean, i - 1)
        where = np.delete(where, i - 1)
    return clean, gone
