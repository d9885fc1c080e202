import numpy as np


def stashFit(x: np.ndarray, y: np.ndarray) -> float:
    """straight line fit, leaves the rest in the workspace so I can plot later

    Assumes:
        x, y: a float row (1-D)
        polyfit is given more points than its degree
    """
    p = np.polyfit(x, y, 1)
    slope = p[0]
    # assignin('base', 'fitIntercept', p(2))
    raise NotImplementedError("assignin accesses the variables of another workspace")
    # assignin('base', 'fitResiduals', y - polyval(p, x))
    raise NotImplementedError("assignin accesses the variables of another workspace")
    return slope
