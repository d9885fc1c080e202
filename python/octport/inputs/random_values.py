"""Random leaves in the ranges of the example's. The spec's repair functions add the structure."""

from collections.abc import Mapping
from enum import Enum, auto

import numpy as np
from numpy.random import Generator

from octport.execution.values import Array, is_integral, is_vector
from octport.inputs.array_properties import compute_unit, is_label_array, is_table
from octport.inputs.spec import InputSpec
from octport.inputs.subjects import MAX_VARIED_LEAVES, Dimension, Leaf, Leaves, cast_like

_MAX_LABEL = 12  # larger values of a small integer class are intensities


class ValueStyle(Enum):
    SMALL_INTEGERS = auto()  # easy to read and to paste
    SIMILAR = auto()  # the example's range, slightly widened
    HALVES = auto()  # values on which rounding modes differ
    TIES = auto()


class LeafGenerator:
    def __init__(self, spec: InputSpec, style: ValueStyle, rng: Generator) -> None:
        self._spec = spec
        self._style = style
        self._rng = rng
        self._sizes = spec.sizes

    def generate_leaves(self, sizes: Mapping[Dimension, int]) -> Leaves:
        """Return new leaves. Dimensions that `sizes` omits keep their size."""
        self._sizes = {**self._spec.sizes, **sizes}
        leaves = self._spec.leaves
        varied = map(self._generate_leaf, range(MAX_VARIED_LEAVES), leaves)
        return (*varied, *leaves[MAX_VARIED_LEAVES:])

    def _generate_leaf(self, index: int, example: Leaf) -> Leaf:
        if isinstance(example, str) and index in self._spec.free_text_indices:
            if self._style is ValueStyle.TIES:  # all strings are equal
                return self._spec.leaves[min(self._spec.free_text_indices)]
            return resample_text(example, self._rng)
        if not isinstance(example, np.ndarray) or not example.size:
            return example
        if example.size == 1:
            return cast_like(np.full(example.shape, self._generate_scalar(index, example)), example)
        shape = tuple(self._sizes.get(Dimension(index, axis), 1) for axis in range(example.ndim))
        is_discrete = index in self._spec.discrete_indices
        if 0 in shape or not is_table(example):
            return cast_like(self._generate_array(index, example, shape, is_discrete), example)
        # Each column may have its own scale. Additional columns are like the last.
        is_mixed = not is_integral(example)
        columns = [
            self._generate_array(
                index, column, shape[:1], is_discrete or (is_mixed and is_integral(column))
            )
            for column in example.T[np.minimum(range(shape[1]), example.shape[1] - 1)]
        ]
        return cast_like(np.column_stack(columns), example)

    def _generate_scalar(self, index: int, example: Array) -> complex:
        value = example.item()
        if example.dtype == bool:
            return int(self._rng.integers(2))
        if index in self._spec.discrete_indices:
            return self._sizes.get(Dimension(index, None), value)
        if not value or not np.isfinite(value):
            return value
        magnitude = abs(value)
        # A value below 1 never grows, so that step sizes stay stable.
        factor = self._rng.uniform(0.5, 1.5 if magnitude >= 1 else 1)
        if is_integral(example):
            result = np.floor(factor * (magnitude + 1))
        elif self._style is ValueStyle.SMALL_INTEGERS:
            result = np.ceil(magnitude) if magnitude > 1 else magnitude
        elif self._style is ValueStyle.HALVES:
            half_integer = np.floor(magnitude * factor) + 0.5
            result = half_integer if magnitude >= 1 else 2 ** np.floor(np.log2(magnitude))
        else:
            result = float(f"{magnitude * factor:.3g}")
        return np.sign(value) * result

    def _generate_array(
        self, index: int, example: Array, shape: tuple[int, ...], is_discrete: bool
    ) -> Array:
        if 0 in shape:
            return np.zeros(shape)
        if is_discrete:
            return self._generate_integers(index, example, int(np.prod(shape))).reshape(shape)
        if np.iscomplexobj(example):
            real_part = self._generate_array(index, example.real, shape, is_discrete)
            return real_part + 1j * self._generate_array(index, example.imag, shape, is_discrete)
        is_finite = np.isfinite(example)
        values = self._generate_values(example[is_finite], shape)
        if is_finite.all():
            return values
        non_finite_values = self._rng.choice(example[~is_finite], shape)
        return np.where(self._rng.random(shape) < is_finite.mean(), values, non_finite_values)

    def _generate_integers(self, index: int, example: Array, count: int) -> Array:
        """Return `count` class labels, indices, intensities or other integers."""
        classes = np.unique(example).astype(float)
        is_small_class = example.dtype.kind in "iu" and example.dtype.itemsize <= 2
        if is_small_class and classes[-1] > _MAX_LABEL and self._style is ValueStyle.HALVES:
            limit = np.iinfo(example.dtype).max  # sums overflow near it
            return self._rng.integers(-limit if classes[0] < 0 else 1, limit + 1, count)
        if (max_label := self._compute_max_label(index, classes)) is not None:
            classes = np.arange(min(classes[0], max_label - 1), max_label + 1)
        elif not is_label_array(example):
            lacks_room = classes.size == example.size and count > np.ptp(classes)
            stop = classes[-1] + 1 + count * lacks_room
            classes = np.unique(np.floor(self._rng.uniform(classes[0], stop, 4 * count)))
        # Every class appears before any is repeated.
        repeats = self._rng.choice(classes, max(count - classes.size, 0))
        return self._rng.permutation(np.r_[self._rng.permutation(classes)[:count], repeats])

    def _compute_max_label(self, index: int, classes: Array) -> int | None:
        """Return the new largest label or index, or None if no dimension bounds `classes`."""
        max_label, is_zero_based = int(classes[-1]), int(classes[0] == 0)
        is_table_leaf = not is_vector(np.asarray(self._spec.leaves[index]))
        margins = {
            dimension: size - max_label
            for dimension, size in self._spec.example_sizes.items()
            if size >= max_label and not (is_table_leaf and dimension == (index, 1))
        }
        if classes[0] < 0 or max_label < 2 or not margins:
            return None
        bound = min(self._sizes[each] - min(gap, is_zero_based) for each, gap in margins.items())
        return bound if min(margins.values()) <= is_zero_based else min(bound, max_label)

    def _generate_values(self, example: Array, shape: tuple[int, ...]) -> Array:
        """Return independent values in the current style, over roughly the range of `example`."""
        if not example.any():
            example = self._compute_zero_scale() * np.array([-1.0, 1.0])
        low, high = float(example.min()), float(example.max())
        is_fraction = low >= 0 and high < 1
        unit = compute_unit(example)
        if self._style is ValueStyle.SMALL_INTEGERS:
            unit = 1 / 8 if is_fraction and high >= 0.5 else unit
            limit = int(np.clip(max(-low, high) // unit, 2, 7 if is_fraction else 5))
            start = -limit if low < 0 else int(low > 0 or is_fraction)
            return unit * self._rng.integers(start, limit, shape, endpoint=True)
        values = self._rng.uniform(*_widen_range(low, high), shape)
        if self._style is ValueStyle.SIMILAR:  # with enough digits to avoid accidental ties
            return np.round(values, 4 - int(np.floor(np.log10(max(-low, high)))))
        step = unit / self._rng.choice([8, 16] if is_fraction else [2, 2, 4, 8])
        values = step * np.maximum(np.floor(values / step), 1 if low > 0 else -np.inf)
        if self._style is ValueStyle.TIES:
            return self._rng.choice(values.ravel()[: np.clip(values.size // 2, 2, 4)], shape)
        return values

    def _compute_zero_scale(self) -> float:
        """Return the magnitude that replaces zeros, often weights, without saturating products."""
        arrays = (leaf for leaf in self._spec.leaves if isinstance(leaf, np.ndarray))
        matrices = (array[np.isfinite(array)] for array in arrays if not is_vector(array))
        return float(4 / max([4, *(np.abs(matrix).max(initial=0) for matrix in matrices)]))


def resample_text(text: str, rng: Generator) -> str:
    """Resample the words of a sentence, or else the characters."""
    separator = " " if text.count(" ") > 1 else ""
    parts = text.split(" ") if separator else list(text)
    indices = rng.integers(len(parts), size=rng.integers(2, min(len(parts), 30) + 3))
    return separator.join(parts[index] for index in indices)


def _widen_range(low: float, high: float) -> tuple[float, float]:
    """Add a quarter of the width at each end, without crossing 0 or, for probabilities, 1."""
    margin = ((high - low) or abs(high)) / 4
    lower_bound = low - margin if low < 0 else max(low - margin, low / 2)
    is_probability = low >= 0 and high <= 1
    return lower_bound, min(high + margin, (1 + high) / 2) if is_probability else high + margin
