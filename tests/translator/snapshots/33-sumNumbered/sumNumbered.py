import numpy as np


def sumNumbered(
    week1: np.ndarray, week2: np.ndarray, week3: np.ndarray, upTo: int
) -> float:
    """add up the first few weeks

    Assumes:
        week1, week2, week3: a float row (1-D)
        upTo: a whole number
    """
    total = 0
    for k in range(1, upTo + 1):
        # total = total + eval(['sum(week' num2str(k) ')'])
        raise NotImplementedError(
            "eval runs code from a string that is known only at run time"
        )
    return total
