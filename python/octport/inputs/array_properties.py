"""The predicates, repair functions and violations of the rules on arrays."""

from typing import TypeGuard

import numpy as np
from numpy.random import Generator

from octport.execution.values import Array, is_integral, is_vector
from octport.inputs.subjects import resize_axis


def is_real(value: object) -> TypeGuard[Array]:
    return isinstance(value, np.ndarray) and value.size > 0 and value.dtype.kind != "c"


def is_real_and_finite(value: object) -> TypeGuard[Array]:
    return is_real(value) and bool(np.isfinite(value).all())


def is_real_vector(value: object) -> bool:
    return is_real_and_finite(value) and value.size > 1 and is_vector(value)


def is_matrix(value: object) -> TypeGuard[Array]:
    return isinstance(value, np.ndarray) and value.ndim == 2 and min(value.shape) > 1


def is_real_matrix(value: object) -> TypeGuard[Array]:
    return is_matrix(value) and is_real_and_finite(value)


def is_real_square(value: object) -> bool:
    return is_real_matrix(value) and is_square(value)


def is_square(matrix: Array) -> bool:
    return bool(matrix.shape[0] == matrix.shape[1])


def is_close(left: Array, right: Array | float) -> bool:
    return bool(np.abs(left - right).max() <= 1e-9 * np.abs(left).max())


def is_symmetric(matrix: Array) -> bool:
    return is_square(matrix) and is_close(matrix, matrix.conj().T)


def is_diagonal(array: Array) -> bool:
    return is_matrix(array) and not array[get_offsets(array) != 0].any()


def is_diagonally_dominant(square: Array) -> bool:
    return bool((2 * np.abs(np.diag(square)) >= np.abs(square).sum(axis=1)).all())


def is_table(value: object) -> bool:
    """Return whether `value` is a matrix whose columns may have different meanings."""
    if not is_matrix(value) or np.iscomplexobj(value) or np.isin(value, (0, 1)).all():
        return False
    matrix = value.astype(float)
    is_triangular = not np.tril(matrix, -1).any() or not np.triu(matrix, 1).any()
    return not is_square(matrix) or not (
        is_triangular or is_symmetric(matrix) or is_diagonally_dominant(matrix)
    )


def is_label_array(values: Array) -> bool:
    """Return whether `values` holds -1/+1, or consecutive classes from 0 or 1 with repeats."""
    if values.size < 3 or not is_integral(values) or is_diagonal(values):
        return False
    classes = np.unique(values).tolist()
    is_consecutive = classes[0] in (0, 1) and classes[-1] - classes[0] + 1 == len(classes)
    return classes == [-1, 1] or (is_consecutive and 1 < len(classes) < values.size)


def is_permutation(vector: Array) -> bool:
    return np.array_equal(np.sort(vector, axis=None), np.arange(1, vector.size + 1))


def is_edge_list(table: Array) -> bool:
    """Return whether the first two columns hold distinct pairs of distinct 1-based vertices."""
    edges = table[:, :2]
    pairs = {frozenset(edge) for edge in edges.tolist() if edge[0] != edge[1]}
    return is_integral(edges) and edges.min() >= 1 and len(pairs) == len(table)


def make_edge_list(table: Array, rng: Generator) -> Array:
    pairs = np.column_stack(np.triu_indices(int(np.clip(table[:, :2].max(), 2, 200)), 1)) + 1
    edges = resize_axis(rng.permuted(rng.permutation(pairs), axis=1), 0, len(table))
    return np.hstack([edges, table[:, 2:]])


def get_steps(vector: Array) -> Array:
    return np.diff(vector.ravel())


def compute_unit(values: Array) -> float:
    """Return 1, or a power of two near small `values`, so that its multiples are exact."""
    magnitude = float(np.abs(values[np.isfinite(values)]).max(initial=0)) or 1.0
    return 1.0 if magnitude >= 0.5 else float(2 ** np.floor(np.log2(magnitude)))


def select_one(values: Array, rng: Generator) -> Array:
    """Return a mask of one random element."""
    return np.arange(values.size).reshape(values.shape) == rng.integers(values.size)


def select_some(values: Array, rng: Generator) -> Array:
    return select_one(values, rng) | (rng.random(values.shape) < 0.5)


def make_nonzero(values: Array, _: Generator) -> Array:
    return np.where(values == 0, compute_unit(values), values)


def negate_some(values: Array, rng: Generator) -> Array:
    return np.where(select_some(values, rng), -make_nonzero(values, rng), values)


def add_fractions(values: Array, rng: Generator) -> Array:
    fractions = np.copysign(rng.choice([0.5, 0.5, 0.25, 0.75], values.shape), values)
    return values + fractions * select_some(values, rng)


def scale_to(values: Array, magnitude: float) -> Array:
    """Scale by a power of two, so that the largest is from half of `magnitude` to below it."""
    largest = np.nanmax(np.abs(values), initial=0) or 1
    return values * magnitude / 2 ** (np.floor(np.log2(largest)) + 1)


def sort_vector(vector: Array, direction: int) -> Array:
    return np.sort(vector, axis=None)[::direction].reshape(vector.shape)


def shuffle_vector(vector: Array, rng: Generator) -> Array:
    """Return a random permutation that is not monotonic, or the reverse if none is found."""
    orders = (rng.permutation(vector.ravel()) for _ in range(5))
    mixed = (order for order in orders if np.diff(order).min() < 0 < np.diff(order).max())
    return next(mixed, vector.ravel()[::-1]).reshape(vector.shape)


def space_evenly(vector: Array, _: Generator) -> Array:
    step = np.ptp(vector) / (vector.size - 1) or 1
    step = max(np.floor(step), 1) if is_integral(vector) else 2 ** np.floor(np.log2(step))
    grid = vector.min() + step * np.arange(vector.size).reshape(vector.shape)
    return sort_vector(grid, -1 if (get_steps(vector) <= 0).all() else 1)


def separate_ties(vector: Array, _: Generator) -> Array:
    order = np.argsort(vector, axis=None)
    steps = np.diff(vector.ravel()[order])
    steps[steps == 0] = steps[steps > 0].min(initial=compute_unit(vector))
    return (vector.min() + np.r_[0, np.cumsum(steps)])[np.argsort(order)].reshape(vector.shape)


def set_aspect(matrix: Array, excess_rows: int, rng: Generator) -> Array:
    """Resize a random one of the first two axes, to get `excess_rows` more rows than columns."""
    if rng.random() < 0.5 and matrix.shape[1] + excess_rows > 1:
        return resize_axis(matrix, 0, matrix.shape[1] + excess_rows)
    return resize_axis(matrix, 1, max(len(matrix) - excess_rows, 2))


def make_symmetric(matrix: Array, _: Generator) -> Array:
    if not is_square(matrix):
        return matrix
    upper = np.triu(matrix, 1)
    return upper + upper.conj().T + np.diag(np.diag(matrix).real)


def change_elements(matrix: Array, mask: Array) -> Array:
    """Change the elements in `mask`, within the range of `matrix` and without changing signs."""
    halved = np.round(matrix / 2) if is_integral(matrix) else matrix / 2
    largest = np.abs(matrix).max() or 1
    changed = np.where((halved == 0) & (matrix != largest), min(largest, 2), halved)
    return np.where(mask, changed, matrix)


def get_offsets(matrix: Array) -> Array:
    """Return the diagonal of each element: 0 on the main one, and positive above it."""
    return np.arange(matrix.shape[1]) - np.arange(len(matrix))[:, None]


def make_diagonally_dominant(square: Array, rng: Generator) -> Array:
    margins = compute_unit(square) * (rng.permutation(len(square)) + 1)
    diagonal = np.copysign(np.abs(square).sum(axis=1) + margins, np.diag(square))
    return np.where(get_offsets(square) == 0, diagonal, square)


def make_positive_definite(square: Array, _: Generator) -> Array:
    unit = compute_unit(square)
    shift = unit * (np.ceil(-np.linalg.eigvalsh(square + square.T)[0] / 2 / unit) + 1)
    return square + shift * np.eye(len(square))


def make_orthonormal(matrix: Array, _: Generator) -> Array:
    """Return orthonormal columns. A square result is a rotation."""
    if len(matrix) < matrix.shape[1]:
        return matrix
    basis = np.linalg.qr(matrix).Q
    basis[:, 0] *= np.sign(np.linalg.det(basis)) if is_square(basis) else 1
    return basis


def is_affine(matrix: Array) -> bool:
    """Return whether `matrix` is square with a last row of `[0 ... 0 1]`."""
    return is_square(matrix) and np.array_equal(matrix[-1], np.eye(len(matrix))[-1])


def make_affine(matrix: Array, _: Generator) -> Array:
    return np.vstack([matrix[:-1], np.eye(matrix.shape[1])[-1]])


def is_rigid_transform(matrix: Array) -> bool:
    rotation = matrix[:-1, :-1]
    return is_affine(matrix) and is_close(rotation.T @ rotation, np.eye(len(rotation)))


def make_rigid_transform(matrix: Array, rng: Generator) -> Array:
    transform = make_affine(matrix, rng)
    transform[:-1, :-1] = make_orthonormal(transform[:-1, :-1], rng)
    return transform


def make_stochastic(values: Array, axis: int) -> Array:
    return np.abs(values) / np.abs(values).sum(axis, keepdims=True).clip(1e-300)


def sort_interval_ends(rows: Array, _: Generator) -> Array:
    """Return each row as `[start stop]` or `[x1 y1 x2 y2]`, with each start below its stop."""
    starts, stops = np.hsplit(rows, 2)
    gaps = (starts == stops) * compute_unit(rows)
    return np.hstack([np.minimum(starts, stops), np.maximum(starts, stops) + gaps])
