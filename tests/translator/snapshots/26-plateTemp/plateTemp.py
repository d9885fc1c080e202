import numpy as np


def plateTemp(F: np.ndarray, h: float) -> tuple[np.ndarray, np.ndarray]:
    """-laplace(T) = F on a rectangle, T = 0 round the edge

    Assumes:
        F: a float matrix (2-D)
        h: a number
        no assignment runs past the end of A
        no matrix that is solved or inverted is singular
    """
    ny, nx = F.shape
    # Octave fills column by column
    id = np.arange(1, nx * ny + 1).reshape(ny, nx, order="F")
    edge = np.ones((ny, nx), dtype=bool)
    edge[1:-1, 1:-1] = False

    A = np.eye(nx * ny)
    for p in id.T[(~edge).T]:  # Octave counts down the columns
        A[p - 1, p - 1] = 4
        A[p - 1, [p - 2, p, p - ny - 1, p + ny - 1]] = -1
    rhs = h**2 * F.ravel(order="F")  # Octave counts down the columns
    rhs[edge.ravel(order="F")] = 0  # Octave counts down the columns
    T = np.zeros((ny, nx))
    T.T.flat[:] = np.linalg.solve(A, rhs)  # Octave counts down the columns
    values = T == np.nanmax(T)  # Octave passes over NaN; Octave goes down the columns
    r, c = np.nonzero(values.T)[1][:1] + 1, np.nonzero(values.T)[0][:1] + 1
    hottest = np.concatenate([r, c])
    return T, hottest
