"""Validating X and y that are already in memory."""

import numpy as np

from octport.errors import OctportError
from octport.execution.values import Array, is_vector, to_numeric_array
from octport.fitting import limits
from octport.fitting.readers.stream import RowBatch


def to_row_batch(X: object, y: object) -> RowBatch:
    """Convert array-like `X` and `y` to a batch. A vector may be a row or a column."""
    features, targets = _to_real_array(X, "X"), _to_real_array(y, "y")
    if not targets.size:
        raise OctportError("y is empty")
    if targets.ndim > 1 and not is_vector(targets):
        raise OctportError(f"y must be a vector, but it has shape {targets.shape}")
    row_count = targets.size
    if features.ndim < 2 or features.shape == (1, row_count):
        features = features.reshape((1, -1) if row_count == 1 else (-1, 1))
    if features.ndim > 2 or len(features) != row_count:
        raise OctportError(f"X has shape {features.shape}, but y has {row_count:,} values")
    limits.check_feature_count(features.shape[1])
    return RowBatch(features, targets.ravel())


def reject_nonfinite_values(batch: RowBatch) -> None:
    is_finite = np.isfinite(batch.X).all(axis=1) & np.isfinite(batch.y)
    if not is_finite.all():
        raise OctportError(
            f"row {is_finite.argmin() + 1} (counting from 1) holds NaN or Inf"
        ) from None


def _to_real_array(value: object, name: str) -> Array:
    if type(value).__name__ == "MaskedArray" and np.ma.is_masked(value):
        raise OctportError(f"{name} has masked values: drop those rows, or fill them")
    array = to_numeric_array(value)
    if array is None or array.dtype.kind == "c":
        raise OctportError(f"{name} must be an array of real numbers")
    return array
