"""Compressing any number of rows into a small design matrix, in one pass.

The cost and the gradient depend on the data only through the triangular factor R of [1 X y], so the
unchanged ports can take the columns of R as their X and y.
"""

import functools
import math
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
lazy from threadpoolctl import ThreadpoolController

from octport.errors import OctportError
from octport.execution.python.loader import load_bundled_port
from octport.execution.values import Array
from octport.fitting.design_matrix import DesignMatrix, add_intercept_column
from octport.fitting.readers.stream import RowBatch

# Up to this size, NumPy's overhead dominates an iteration, so compression gains nothing.
_MAX_UNCOMPRESSED_ELEMENTS = 2_000
# A buffer of this size stays in the CPU cache during its factorization.
_BUFFER_ELEMENTS = 16_000
# Up to this many columns, multithreaded BLAS slows the factorization down.
_MAX_SINGLE_THREAD_COLUMNS = 120
# The cost is a sum of squares, which must not overflow even if it grows during the descent.
_MAX_MAGNITUDE = 1e120
_MEDIAN_SAMPLE_ROWS = 31


@dataclass(frozen=True)
class CompressedData:
    row_count: int
    unscaled: DesignMatrix
    normalized: DesignMatrix


def compress_rows(batches: Iterable[RowBatch]) -> CompressedData:
    """Return the design matrices, compressed if that is faster. `batches` must have a row."""
    batches = iter(batches)
    leading_batches: list[RowBatch] = []
    row_count = 0
    with np.errstate(all="ignore"):  # out-of-range values are rejected below
        for batch in batches:
            leading_batches.append(batch)
            row_count += len(batch.y)
            width = batch.X.shape[1] + 2  # of [1 X y]
            if row_count > 2 * width and row_count * width > _MAX_UNCOMPRESSED_ELEMENTS:
                data = _compress_with_qr(
                    chain(leading_batches, batches), _estimate_column_medians(leading_batches[0])
                )
                break
        else:
            data = _build_uncompressed_data(RowBatch.concatenate(leading_batches))
    for array in (data.unscaled.X, data.unscaled.y, data.normalized.X):
        if not -_MAX_MAGNITUDE < array.min() <= array.max() < _MAX_MAGNITUDE:
            raise OctportError(
                f"the data has values too large (about {_MAX_MAGNITUDE:g} or more) "
                "or too small to square: rescale it"
            )
    return data


def _build_uncompressed_data(batch: RowBatch) -> CompressedData:
    X, y = batch
    normalized = DesignMatrix.create_normalized(X, y, load_bundled_port("featureNormalize"))
    return CompressedData(
        len(y), DesignMatrix.create_unscaled(add_intercept_column(X), y), normalized
    )


def _estimate_column_medians(batch: RowBatch) -> Array:
    """Return an origin to subtract from each row, so that a large mean causes no cancellation."""
    rows = np.column_stack([batch.X[:_MEDIAN_SAMPLE_ROWS], batch.y[:_MEDIAN_SAMPLE_ROWS]]).astype(
        float
    )
    return np.sort(rows, axis=0)[len(rows) // 2]


def _compress_with_qr(batches: Iterable[RowBatch], origin: Array) -> CompressedData:
    """Compute R incrementally, by factoring a buffer of the previous R above the next rows."""
    width = len(origin) + 1
    buffer = np.zeros((max(_BUFFER_ELEMENTS // width, 3 * width), width), order="F")
    filled_count = width  # the first `width` rows hold R
    row_count = 0
    with _use_single_blas_thread() if width <= _MAX_SINGLE_THREAD_COLUMNS else nullcontext():
        for X, y in batches:
            row_count += len(y)
            while len(y):
                destination = buffer[filled_count : filled_count + len(y)]
                copy_count = len(destination)
                destination[:, 0] = 1
                destination[:, 1:-1] = X[:copy_count]
                destination[:, -1] = y[:copy_count]
                destination[:, 1:] -= origin
                X, y = X[copy_count:], y[copy_count:]
                filled_count += copy_count
                if filled_count == len(buffer):
                    buffer[:width] = np.linalg.qr(buffer, mode="r")
                    filled_count = width
        R = np.asarray(np.linalg.qr(buffer[:filled_count], mode="r"))
    return _build_data_from_r_factor(R, origin, row_count)


def _build_data_from_r_factor(R: Array, origin: Array, row_count: int) -> CompressedData:
    """Build the design matrices. The first row of `R` gives the means, the others the variances."""
    centered = R[1:, 1:-1]
    mu = origin[:-1] + R[0, 1:-1] / R[0, 0]
    sigma = np.where(
        centered.any(axis=0), np.linalg.norm(centered, axis=0) / math.sqrt(row_count - 1), 1
    )
    R[0, 1:] += R[0, 0] * origin
    R *= math.sqrt(len(R) / row_count)  # the ports divide by len(y), which is now len(R)
    X, y = R[:, :-1].copy(), R[:, -1].copy()
    X_norm = X / [1, *sigma]
    X_norm[0, 1:] = 0
    return CompressedData(
        row_count, DesignMatrix.create_unscaled(X, y), DesignMatrix(X_norm, y, mu, sigma)
    )


def _use_single_blas_thread() -> AbstractContextManager[object]:
    return _get_threadpool_controller().limit(limits=1, user_api="blas")


@functools.cache
def _get_threadpool_controller() -> Any:
    return ThreadpoolController()
