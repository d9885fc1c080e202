import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from scipy.sparse import diags_array

from costFunctionReg import costFunctionReg
from sigmoid import sigmoid


def trainLogistic(X: ArrayLike, y: ArrayLike, lambda_: float) -> np.ndarray:
    """The theta that minimises costFunctionReg. X starts with a column of ones.

    Trap: fminunc and minimize each stop when they are near enough, and not at the same place.
    Newton's method goes the rest of the way, so that the answer depends on the data alone.

    Octave's diag stores only the diagonal, as diags_array does. np.diag allocates m x m elements.
    """
    X, y = _prepare_inputs(X, y)  # Python only

    m, n = X.shape

    @np.errstate(all="ignore")  # Python only: NumPy would warn of each trial step that overshoots
    def cost(t: np.ndarray) -> tuple[float, np.ndarray]:
        return costFunctionReg(t, X, y, lambda_)

    theta = minimize(cost, np.zeros(n), jac=True, method="TNC", options={"maxfun": 400}).x

    for _iter in range(20):
        _, grad = cost(theta)
        h = sigmoid(X @ theta)
        H = (X.T @ diags_array(h * (1 - h)) @ X + lambda_ * np.diag([0, *np.ones(n - 1)])) / m
        if np.linalg.matrix_rank(H) < n or np.all(y == y[0]):
            break
        step = np.linalg.solve(H, grad)
        theta = theta - step
        if np.linalg.norm(step) < 1e-9 * (1 + np.linalg.norm(theta)):
            return theta
    raise ValueError("no single best theta: give both classes, raise lambda or normalise X")


def _prepare_inputs(X: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Return X as a float matrix, and y as a 1-D array with one element per row of X."""
    X = np.asarray(X, float)
    y = np.ravel(y)
    if X.ndim < 2:  # a single feature
        X = X.reshape(-1, 1)
    if len(X) != len(y):
        raise ValueError(f"X has shape {X.shape}, but y has {len(y)} values")
    return X, y


if __name__ == "__main__":
    X = np.array([[1, -2], [1, -1], [1, 1], [1, 3]])
    y = np.array([0, 1, 0, 1])
    for lambda_ in (0, 10):
        print(f"lambda = {lambda_}: theta = {trainLogistic(X, y, lambda_).round(4)}")
