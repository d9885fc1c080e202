import numpy as np


def markSummary(marks: np.ndarray) -> tuple[float, float, float, int]:
    """basic stats without using median()

    Assumes:
        marks: a float row (1-D)
    """
    n = len(marks)
    avg = np.sum(marks) / n
    s = np.sort(marks)
    if n % 2 == 1:
        med = s[int((n + 1) / 2) - 1]
    else:
        med = (s[int(n / 2) - 1] + s[int(n / 2 + 1) - 1]) / 2
    spread = np.std(marks, ddof=1 if len(marks) > 1 else 0)  # Octave divides by n - 1
    nAbove = np.sum(marks > avg)
    print(f"mean {avg:.1f}, median {med:.1f}, sd {spread:.2f}")
    return avg, med, spread, nAbove
