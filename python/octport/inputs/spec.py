"""The specification of a function's inputs: an example, its sizes and its constraints."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from octport.execution.calls import Call
from octport.execution.values import Value
from octport.inputs.constraints import Constraint, LeavesTransform
from octport.inputs.subjects import (
    MAX_VARIED_LEAVES,
    Dimension,
    Leaves,
    Subject,
    get_size,
    iter_named_leaves,
    iter_subjects,
    rebuild_value,
    resize_leaves,
)

MAX_ELEMENT_COUNT = 20_000
_REPAIR_PASSES = 4


class SizeGroup(NamedTuple):
    """Dimensions whose sizes change by the same amount. The first is the smallest."""

    dimensions: tuple[Dimension, ...]
    min_size: int  # of the first dimension


@dataclass(frozen=True)
class InputSpec:
    example: Call
    argument_names: Sequence[str]
    discrete_indices: frozenset[int] = frozenset()  # the leaves of counts, labels or indices
    discrete_elements: Sequence[Subject] = ()  # the counts and options inside vectors
    free_text_indices: frozenset[int] = frozenset()  # the strings that are data, not options
    reduced_sizes: Mapping[Dimension, int] = field(default_factory=dict)  # replace large sizes
    size_groups: Sequence[SizeGroup] = ()  # every other dimension keeps its size
    constraints: Sequence[Constraint] = ()

    @cached_property
    def leaves(self) -> Leaves:
        return tuple(leaf for _, _, leaf in self._list_leaves(self.example))

    @cached_property
    def argument_indices(self) -> list[int]:
        """The index of the argument that contains each leaf."""
        return [index for index, _, _ in self._list_leaves(self.example)]

    @cached_property
    def subjects(self) -> dict[str, Subject]:
        """Every part of the example by name. An argument with fields stands for its first leaf."""
        names = [name for _, name, _ in self._list_leaves(self.example)]
        subjects = {subject.name: subject for subject in iter_subjects(names, self.leaves)}
        for index, name in enumerate(self.argument_names):
            subjects.setdefault(name, Subject(name, self.argument_indices.index(index)))
        return subjects

    @cached_property
    def leaf_subjects(self) -> list[Subject]:
        names = [name for _, name, _ in self._list_leaves(self.example)]
        return [self.subjects[name] for name in names[:MAX_VARIED_LEAVES]]

    @cached_property
    def example_sizes(self) -> dict[Dimension, int]:
        sizes: dict[Dimension, int] = {}
        for index, leaf in enumerate(self.leaves[:MAX_VARIED_LEAVES]):
            if isinstance(leaf, np.ndarray) and leaf.size:
                sizes |= {Dimension(index, axis): size for axis, size in enumerate(leaf.shape)}
                if leaf.size == 1 and index in self.discrete_indices:
                    sizes[Dimension(index, None)] = int(leaf.item())
        return {dimension: size for dimension, size in sizes.items() if size > 1}

    @cached_property
    def sizes(self) -> dict[Dimension, int]:
        """The sizes that variations start from."""
        return {**self.example_sizes, **self.reduced_sizes}

    def get_size_subject(self, dimension: Dimension) -> Subject:
        return next(
            subject
            for subject in self.subjects.values()
            if (subject.leaf_index, subject.axis) == dimension
        )

    def find_group(self, dimension: Dimension) -> SizeGroup | None:
        return next((group for group in self.size_groups if dimension in group.dimensions), None)

    def build_call(self, leaves: Leaves) -> Call:
        """Return the call with `leaves`, up to the first argument that is omitted."""
        omitted = (self.argument_indices[i] for i, leaf in enumerate(leaves) if leaf is None)
        values = (leaf for leaf in leaves if leaf is not None)
        templates = self.example.args[: next(omitted, None)]
        return replace(self.example, args=tuple(rebuild_value(arg, values) for arg in templates))

    def extract_leaves(self, call: Call) -> Leaves | None:
        """Return the leaves of `call`, or None if its arguments are unlike the example's."""
        count = len(call.args)
        found = self._list_leaves(call)
        expected = [entry for entry in self._list_leaves(self.example) if entry[0] < count]
        layouts = [
            [(name, type(leaf), getattr(leaf, "ndim", 0)) for _, name, leaf in entries]
            for entries in (found, expected)
        ]
        if count > len(self.example.args) or layouts[0] != layouts[1]:
            return None
        return (*(leaf for _, _, leaf in found), *[None] * (len(self.leaves) - len(found)))

    def list_violations(self, leaves: Leaves) -> list[Constraint]:
        return [constraint for constraint in self.constraints if not constraint.predicate(leaves)]

    def repair_leaves(
        self, leaves: Leaves, rng: Generator, invariant: Callable[[Leaves], bool] = lambda _: True
    ) -> tuple[Leaves, list[Constraint]]:
        """Apply each repair that preserves `invariant`. Return the remaining violations too."""
        violations = self.list_violations(leaves)
        for _ in range(_REPAIR_PASSES):
            previous = leaves
            for constraint in violations:
                if constraint.repair and not constraint.predicate(leaves):
                    repaired = self.transform_leaves(constraint.repair, leaves, rng)
                    leaves = repaired if invariant(repaired) else leaves
            if leaves is not previous:
                violations = self.list_violations(leaves)
        return leaves, violations

    def transform_leaves(self, transform: LeavesTransform, old: Leaves, rng: Generator) -> Leaves:
        """Apply `transform` and resize the tied dimensions. Return `old` if that is impossible."""
        new = transform(old, rng)
        for dimension, size in self.sizes.items():
            old_leaf, new_leaf = old[dimension.leaf_index], new[dimension.leaf_index]
            if new_leaf is old_leaf or not np.isfinite(np.asarray(new_leaf, complex)).all():
                continue
            if not (change := get_size(new, dimension) - get_size(old, dimension)):
                continue
            group = self.find_group(dimension)
            dimensions = group.dimensions if group else (dimension,)
            sizes = {each: get_size(old, each) + change for each in dimensions}
            is_tied = list(self.sizes.values()).count(size) > 1
            is_fixed = not group and (dimension.axis is not None or is_tied)
            return old if is_fixed or not _can_resize(old, sizes) else resize_leaves(new, sizes)
        return new

    def _list_leaves(self, call: Call) -> list[tuple[int, str, Value]]:
        """Return the argument index, the name and the value of each leaf."""
        return [
            (index, leaf_name, leaf)
            for index, name, arg in zip(itertools.count(), self.argument_names, call.args)
            for leaf_name, leaf in iter_named_leaves(name, arg)
        ]


def _can_resize(leaves: Leaves, sizes: Mapping[Dimension, int]) -> bool:
    """Return whether `sizes` keeps each vector a vector and each matrix a matrix, or empty."""
    for index in {dimension.leaf_index for dimension in sizes if dimension.axis is not None}:
        old_shape = np.shape(np.asarray(leaves[index]))
        shape = [sizes.get(Dimension(index, axis), size) for axis, size in enumerate(old_shape)]
        if min(shape) < 0 or shape.count(1) > old_shape.count(1):
            return False
        if np.prod(shape, dtype=float) > max(MAX_ELEMENT_COUNT, np.prod(old_shape)):
            return False
    return True
