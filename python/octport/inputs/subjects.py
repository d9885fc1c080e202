"""A call's arguments as a flat tuple of leaves, and the parts of them that a constraint names."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from octport.execution.values import Array, Cell, Value, is_vector

# An array, a string or a handle, at any depth of an argument. None marks an omitted argument.
type Leaf = Value | None
type Leaves = tuple[Leaf, ...]

MAX_VARIED_LEAVES = 64
_MAX_NAMED_COLUMNS = 32
_MAX_NAMED_ELEMENTS = 16


class Dimension(NamedTuple):
    """One axis of an array or, if `axis` is None, a scalar that is a count."""

    leaf_index: int
    axis: int | None


@dataclass(frozen=True)
class Subject:
    """A leaf, or one `column` or `element` of it, or its size along `axis`."""

    name: str  # in Octave's syntax, such as `options.step`, `X(:, 1)` or `size(X, 2)`
    leaf_index: int
    column: int | None = None
    axis: int | None = None
    element: int | None = None  # of a vector

    def get_value(self, leaves: Leaves) -> Leaf:
        """Return the value, with real numbers as doubles, or None if it is absent."""
        leaf = leaves[self.leaf_index]
        if not isinstance(leaf, np.ndarray):
            return leaf
        if self.axis is not None:
            return np.array([[leaf.shape[self.axis]]], float)
        if self.column is not None:
            leaf = leaf[:, self.column : self.column + 1]
        if self.element is not None:
            leaf = leaf.reshape(1, -1)[:, self.element : self.element + 1]
        return leaf if leaf.dtype.kind in "fc" else leaf.astype(float)

    def set_value(self, leaves: Leaves, value: Leaf) -> Leaves:
        leaf = leaves[self.leaf_index]
        if isinstance(leaf, np.ndarray) and isinstance(value, np.ndarray):
            if self.axis is not None:
                return resize_leaves(leaves, {Dimension(self.leaf_index, self.axis): value.item()})
            value = cast_like(value, leaf)
            if self.column is not None:
                value = np.hstack([leaf[:, : self.column], value, leaf[:, self.column + 1 :]])
            if self.element is not None:
                positions = np.arange(leaf.size).reshape(leaf.shape)
                value = np.where(positions == self.element, value, leaf)
        return (*leaves[: self.leaf_index], value, *leaves[self.leaf_index + 1 :])


def iter_named_leaves(name: str, value: Value) -> Iterator[tuple[str, Value]]:
    match value:
        case dict() if value:
            for field, item in value.items():
                yield from iter_named_leaves(f"{name}.{field}", item)
        case Cell(_, items, "cell" | "struct" as octave_class) if items:
            for number, item in enumerate(items, start=1):
                index = f"{{{number}}}" if octave_class == "cell" else f"({number})"
                yield from iter_named_leaves(name + index, item)
        case _:
            yield name, value


def rebuild_value(template: Value, leaves: Iterator[Value]) -> Value:
    """Return `template` with its leaves taken from `leaves`."""
    match template:
        case dict() if template:
            return {field: rebuild_value(item, leaves) for field, item in template.items()}
        case Cell(_, items, "cell" | "struct") if items:
            return replace(template, items=tuple(rebuild_value(item, leaves) for item in items))
    return next(leaves)


def iter_subjects(names: Sequence[str], leaves: Leaves) -> Iterator[Subject]:
    for index, (name, leaf) in enumerate(zip(names[:MAX_VARIED_LEAVES], leaves, strict=False)):
        yield Subject(name, index)
        if not isinstance(leaf, np.ndarray):
            continue
        if is_vector(leaf):
            yield Subject(f"numel({name})", index, axis=int(np.argmax(leaf.shape)))
        if is_vector(leaf) and 1 < leaf.size <= _MAX_NAMED_ELEMENTS:
            for element in range(leaf.size):
                yield Subject(f"{name}({element + 1})", index, element=element)
        for axis in range(leaf.ndim):
            yield Subject(f"size({name}, {axis + 1})", index, axis=axis)
        if leaf.ndim == 2 and not is_vector(leaf):
            for column in range(min(leaf.shape[1], _MAX_NAMED_COLUMNS)):
                yield Subject(f"{name}(:, {column + 1})", index, column=column)


def get_size(leaves: Leaves, dimension: Dimension) -> int:
    leaf = np.asarray(leaves[dimension.leaf_index])
    return int(leaf.item()) if dimension.axis is None else leaf.shape[dimension.axis]


def resize_leaves(leaves: Leaves, sizes: Mapping[Dimension, float]) -> Leaves:
    resized = list(leaves)
    for (index, axis), size in sizes.items():
        leaf = np.asarray(resized[index])
        if axis is None:
            resized[index] = cast_like(np.full(leaf.shape, float(size)), leaf)
        else:
            resized[index] = resize_axis(leaf, axis, int(size))
    return tuple(resized)


def resize_axis(array: Array, axis: int, size: int) -> Array:
    """Truncate `array` along `axis`, or extend it cyclically."""
    return array.take(np.arange(size), axis, mode="wrap") if array.shape[axis] else array


def cast_like(values: Array, template: Array) -> Array:
    """Convert `values` to the class of `template`. Integer classes saturate, as in Octave."""
    if template.dtype.kind in "iu":
        limits = np.iinfo(template.dtype)
        values = np.nan_to_num(values.real).round().clip(limits.min, limits.max)
    elif template.dtype.kind == "f" and np.iscomplexobj(values):
        return values
    return (values + 0).astype(template.dtype)  # adding 0 turns -0.0 into 0.0
