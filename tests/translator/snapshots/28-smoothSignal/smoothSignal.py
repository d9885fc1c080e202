import numpy as np


def smoothSignal(sig: np.ndarray, opts: dict) -> np.ndarray:
    """moving average, opts.half points on each side, repeated opts.passes times

    Assumes:
        sig: a float row (1-D)
        opts: a struct of {half: a number}
        a field passes is a number
    """
    passes = 1
    if "passes" in opts:
        passes = opts["passes"]
    N = len(sig)
    for _ in range(int(passes)):
        out = np.zeros(N)
        for i in range(1, N + 1):
            lo = np.fmax(1, i - opts["half"])  # Octave passes over NaN
            hi = np.fmin(N, i + opts["half"])  # Octave passes over NaN
            out[i - 1] = np.mean(sig[int(lo) - 1 : int(hi)])
        sig = out
    return out
