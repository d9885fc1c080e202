import numpy as np
from numpy.typing import ArrayLike


def predictOneVsAll(all_theta: ArrayLike, X: ArrayLike) -> np.ndarray:
    """The label, counted from 1, whose classifier scores highest for each row of X.

    Trap: Octave's max passes over NaN and counts from 1. np.argmax picks NaN and counts from 0.
    """
    all_theta, X = _prepare_inputs(all_theta, X)  # Python only

    m = len(X)
    scores = np.column_stack([np.ones(m), X]) @ all_theta.T
    p = np.nanargmax(scores, axis=1) + 1
    return p


def _prepare_inputs(all_theta: ArrayLike, X: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Return all_theta and X as float matrices. all_theta has one more column, the intercept."""
    all_theta = np.array(all_theta, float, ndmin=2)
    X = np.asarray(X, float)
    if X.ndim < 2:
        is_single_feature = all_theta.shape[1] == 2
        X = X.reshape(-1, 1) if is_single_feature else X.reshape(1, -1)
    if all_theta.shape[1] != X.shape[1] + 1:
        raise ValueError(f"X has shape {X.shape}, so all_theta needs {X.shape[1] + 1} columns")
    return all_theta, X


if __name__ == "__main__":
    all_theta = np.array([[2, -1, -1], [-2, 1, 0], [-2, 0, 1]])
    X = np.array([[0, 0], [6, 1], [1, 6]])
    print("labels:", predictOneVsAll(all_theta, X))
