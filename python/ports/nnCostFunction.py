import numpy as np
from numpy.typing import ArrayLike

from sigmoid import sigmoid


def nnCostFunction(
    nn_params: ArrayLike,
    input_layer_size: int,
    hidden_layer_size: int,
    num_labels: int,
    X: ArrayLike,
    y: ArrayLike,
    lambda_: float,
) -> tuple[float, np.ndarray]:
    """The cost of a two-layer network, and its gradient by backpropagation.

    nn_params is Theta1 and then Theta2, each unrolled by columns. y holds labels from 1.

    Trap: Octave's reshape and (:) go down the columns. NumPy goes along rows, unless order="F".
    """
    nn_params, X, y = _prepare_inputs(
        nn_params, input_layer_size, hidden_layer_size, num_labels, X, y
    )  # Python only

    m = len(y)
    split = hidden_layer_size * (input_layer_size + 1)
    Theta1 = nn_params[:split].reshape(hidden_layer_size, input_layer_size + 1, order="F")
    Theta2 = nn_params[split:].reshape(num_labels, hidden_layer_size + 1, order="F")
    identity = np.eye(num_labels)
    Y = identity[y.astype(int) - 1, :]

    # Forwards
    A1 = np.column_stack([np.ones(m), X])
    hidden = sigmoid(A1 @ Theta1.T)
    A2 = np.column_stack([np.ones(m), hidden])
    H = sigmoid(A2 @ Theta2.T)
    squares = np.sum(Theta1[:, 1:] ** 2) + np.sum(Theta2[:, 1:] ** 2)
    J = -np.sum(Y * np.log(H) + (1 - Y) * np.log(1 - H)) / m + lambda_ / (2 * m) * squares

    # Backwards
    delta3 = H - Y
    delta2 = (delta3 @ Theta2[:, 1:]) * hidden * (1 - hidden)
    Theta1_grad = delta2.T @ A1 / m
    Theta2_grad = delta3.T @ A2 / m
    Theta1_grad[:, 1:] += lambda_ / m * Theta1[:, 1:]
    Theta2_grad[:, 1:] += lambda_ / m * Theta2[:, 1:]
    grad = np.concatenate([Theta1_grad.ravel(order="F"), Theta2_grad.ravel(order="F")])
    return J, grad


def _prepare_inputs(
    nn_params: ArrayLike,
    input_layer_size: int,
    hidden_layer_size: int,
    num_labels: int,
    X: ArrayLike,
    y: ArrayLike,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return X as a float matrix, and nn_params and y as 1-D arrays that match the layer sizes.

    The labels are validated because a label of 0 would become index -1, the last row of identity.
    """
    nn_params = np.ravel(nn_params).astype(float)
    X = np.asarray(X, float)
    y = np.ravel(y)
    if X.ndim < 2:  # a single feature or a single example
        X = X.reshape(len(y), -1)
    if X.shape != (len(y), input_layer_size):
        raise ValueError(f"X has shape {X.shape}, not {len(y)} labels by {input_layer_size} inputs")
    if not np.isin(y, np.arange(1, num_labels + 1)).all():
        raise ValueError("y must hold labels from 1 to num_labels")
    Theta1_size = hidden_layer_size * (input_layer_size + 1)
    Theta2_size = num_labels * (hidden_layer_size + 1)
    weight_count = Theta1_size + Theta2_size
    if len(nn_params) != weight_count:
        raise ValueError(
            f"nn_params has {len(nn_params)} values, but the layers need {weight_count}"
        )
    return nn_params, X, y


if __name__ == "__main__":
    X = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
    y = np.array([1, 2, 2, 1])
    J, grad = nnCostFunction(np.sin(np.arange(1, 13)), 2, 2, 2, X, y, 1)
    print(f"A 2-2-2 network has J = {J:.4f}, and grad =", grad.round(4), sep="\n")
