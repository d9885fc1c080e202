import numpy as np


def describeVar(v: np.ndarray) -> str:
    """prints the name of the variable together with its mean

    Assumes:
        v: a float row (1-D)
        a number that becomes text is finite, and below 1e15
    """
    # name = inputname(1)
    raise NotImplementedError(
        "inputname reads the caller's variable name, which Python does not provide"
    )
    line = f"{name} has mean {np.mean(v):.2f}"  # noqa: F821
    print(line)
    return line
