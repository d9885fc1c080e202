import warnings

import numpy as np


def rodCooling(
    u0: np.ndarray, kappa: float, dx: float, dt: float, nsteps: int
) -> tuple[np.ndarray, np.ndarray]:
    """explicit scheme for the heat equation, the two ends stay fixed

    Assumes:
        u0: a float row (1-D)
        kappa, dx, dt: a number
        nsteps: a whole number
        no plain number is divided by 0
        no assignment runs past the end of unew
    """
    r = kappa * dt / dx**2
    if r > 0.5:
        warnings.warn(f"r = {r:.2f}, this may blow up", stacklevel=2)
    u = u0
    N = len(u)
    # halves round away from zero
    mid = np.array([u[int(np.sign(N / 2) * np.floor(np.abs(N / 2) + 0.5)) - 1]])
    for _ in range(nsteps):
        unew = u.astype(float)
        for i in range(1, N - 1):
            unew[i] = u[i] + r * (u[i + 1] - 2 * u[i] + u[i - 1])
        u = unew
        # halves round away from zero
        mid = np.append(mid, u[int(np.sign(N / 2) * np.floor(np.abs(N / 2) + 0.5)) - 1])
    return u, mid
