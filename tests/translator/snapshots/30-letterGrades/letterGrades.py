import numpy as np


def letterGrades(coursework: np.ndarray, exam: np.ndarray) -> tuple[str, np.ndarray]:
    """Translated from letterGrades.m.

    Assumes:
        coursework, exam: a float row (1-D)
    """
    # halves round away from zero
    final = np.sign((coursework + exam) / 2) * np.floor(
        np.abs((coursework + exam) / 2) + 0.5
    )
    letters = " " * len(final)
    for s in range(len(final)):
        choice = np.floor(final[s] / 10)
        if choice in (7, 8, 9, 10):
            letters = letters[:s] + "A" + letters[s + 1 :]
        elif choice == 6:
            letters = letters[:s] + "B" + letters[s + 1 :]
        elif choice in (4, 5):
            letters = letters[:s] + "C" + letters[s + 1 :]
        else:
            letters = letters[:s] + "F" + letters[s + 1 :]
    return letters, final
