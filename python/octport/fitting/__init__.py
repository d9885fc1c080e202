"""Linear regression with the bundled gradient descent ports, on arrays or a data file.

`readers` streams the data as batches of rows, and `streaming_qr` compresses them into a small
`design_matrix`. `descent` runs a port on that matrix and compares the result with `least_squares`.
`parity_check` repeats the descent in Octave, with tolerances from `error_bounds`. `api` combines
these steps for a file, and `report`, `serialization` and `plot_data` present the result.
"""

from numpy.typing import ArrayLike

from octport.errors import OctportError
from octport.fitting.descent import Diverged, Fit, explain_divergence, run_gradient_descent
from octport.fitting.options import DescentOptions
from octport.fitting.readers.arrays import reject_nonfinite_values, to_row_batch
from octport.fitting.streaming_qr import compress_rows

__all__ = ["Diverged", "Fit", "fit"]


def fit(
    X: ArrayLike,
    y: ArrayLike,
    alpha: float = DescentOptions.alpha,
    iterations: int = DescentOptions.iterations,
    tol: float | None = DescentOptions.tol,
    decay: str = DescentOptions.decay,
    normalize: bool = DescentOptions.normalize,
) -> Fit:
    """Fit y to the columns of X, which has no column of ones, by gradient descent.

    The result has `theta` and `J_history`, and also `cost`, `least_squares` and `arrived`. A step
    that is too large raises `Diverged`, and bad input raises `OctportError`.
    """
    options = DescentOptions(alpha, iterations, tol, decay, normalize)
    batch = to_row_batch(X, y)
    try:
        data = compress_rows([batch])
    except OctportError:
        reject_nonfinite_values(batch)  # only on failure, as it is an extra pass over the data
        raise
    result = run_gradient_descent(data, options)
    if result.has_diverged:
        raise Diverged(explain_divergence(result, "normalize=True"), result.largest_stable_step)
    return result
