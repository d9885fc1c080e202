import numpy as np
from numpy.typing import ArrayLike


def cofiCostFunc(
    params: ArrayLike,
    Y: ArrayLike,
    R: ArrayLike,
    num_users: int,
    num_movies: int,
    num_features: int,
    lambda_: float,
) -> tuple[float, np.ndarray]:
    """The cost of collaborative filtering and its gradient. Ratings Y count only where R is true.

    params is X and then Theta, each unrolled by columns.

    Trap: a mask must be bool. On integers ~ flips bits, and the result picks rows by number.
    """
    params, Y, R = _prepare_inputs(params, Y, R, num_users, num_movies, num_features)  # Python only

    split = num_movies * num_features
    X = params[:split].reshape(num_movies, num_features, order="F")
    Theta = params[split:].reshape(num_users, num_features, order="F")

    errors = X @ Theta.T - Y
    errors[~R] = 0
    J = np.sum(errors**2) / 2 + lambda_ / 2 * np.sum(params**2)
    X_grad = errors @ Theta + lambda_ * X
    Theta_grad = errors.T @ X + lambda_ * Theta
    grad = np.concatenate([X_grad.ravel(order="F"), Theta_grad.ravel(order="F")])
    return J, grad


def _prepare_inputs(
    params: ArrayLike,
    Y: ArrayLike,
    R: ArrayLike,
    num_users: int,
    num_movies: int,
    num_features: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return params as a 1-D float array, Y as a float matrix and R as a bool matrix.

    Y and R must both have shape (num_movies, num_users), or they would broadcast.
    """
    params = np.ravel(params).astype(float)
    Y = np.asarray(Y, float)
    R = np.asarray(R, bool)
    if Y.ndim < 2:  # a single movie or a single user
        Y = Y.reshape(num_movies, -1)
    if R.ndim < 2:
        R = R.reshape(num_movies, -1)
    if not Y.shape == R.shape == (num_movies, num_users):
        raise ValueError(f"Y has shape {Y.shape} and R {R.shape}, not num_movies by num_users")
    if len(params) != (num_movies + num_users) * num_features:
        raise ValueError(f"params has {len(params)} values, not num_features a movie and a user")
    return params, Y, R


if __name__ == "__main__":
    Y = np.array([[5, 0], [4, 1], [0, 2]])  # three movies, two users, and 0 for no rating
    J, grad = cofiCostFunc([2, 2, 1, 2, 1], Y, Y > 0, 2, 3, 1, 0)
    print(f"With one feature, J = {J} and grad = {grad}")
