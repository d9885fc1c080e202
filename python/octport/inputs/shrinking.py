"""Simpler calls that keep a call's constraints, and lack the same property."""

from collections.abc import Iterator, Sequence

import numpy as np

from octport.execution.calls import Call, Sample
from octport.inputs.array_properties import compute_unit, is_real_and_finite
from octport.inputs.constraints import Constraint
from octport.inputs.rules import RANK_WORDS
from octport.inputs.spec import InputSpec
from octport.inputs.subjects import Leaves, get_size, resize_leaves

_MAX_DELETED_INDEX = 6


def iter_simpler_calls(
    spec: InputSpec, sample: Sample, tried_calls: Sequence[Call]
) -> Iterator[Call]:
    """Yield calls with fewer elements or plainer numbers than `sample`, the boldest first.

    No size falls below its smallest in `tried_calls`: a degenerate size can show another fault.
    """
    if (leaves := spec.extract_leaves(sample.call)) is None:
        return
    similar_calls = (call for call in tried_calls if len(call.args) == len(sample.call.args))
    tried_leaves = [leaves, *filter(None, map(spec.extract_leaves, similar_calls))]
    min_sizes = {
        dimension: min(get_size(each, dimension) for each in tried_leaves)
        for dimensions, _ in spec.size_groups
        for dimension in dimensions
        if leaves[dimension.leaf_index] is not None  # an omitted argument has no size
    }
    violations = set(spec.list_violations(leaves))
    dropped = {each for each in violations if each.phrase == sample.dropped_property}
    if any(each.words in RANK_WORDS for each in violations):
        return  # the spec's sizes do not describe it
    rng = np.random.default_rng(0)

    def lacks_dropped_property(candidate: Leaves) -> bool:
        return not any(constraint.predicate(candidate) for constraint in dropped)

    for proposal in (*_iter_smaller_leaves(spec, leaves), *_iter_plainer_leaves(spec, leaves)):
        candidate = proposal
        remaining: list[Constraint] = spec.list_violations(candidate)
        if not violations.issuperset(remaining):
            candidate, remaining = spec.repair_leaves(proposal, rng, lacks_dropped_property)
        is_too_small = any(get_size(candidate, each) < size for each, size in min_sizes.items())
        if not is_too_small and dropped <= set(remaining) <= violations:
            yield spec.build_call(candidate)


def _iter_smaller_leaves(spec: InputSpec, leaves: Leaves) -> Iterator[Leaves]:
    """Yield `leaves` with the first or last part of a size group, or without one of its indices."""
    for dimensions, _ in spec.size_groups:
        if not all(is_real_and_finite(leaves[index]) for index, _ in dimensions):
            continue
        size = get_size(leaves, dimensions[0])
        deletions = [range(2, size), range((size + 1) // 2, size), range(size // 2)]
        deletions += [range(index, index + 1) for index in range(min(size, _MAX_DELETED_INDEX))]
        for deleted in (each for each in deletions if 0 < len(each) <= size - 2):
            smaller = list(leaves)
            for index, axis in dimensions:
                if axis is not None:
                    smaller[index] = np.delete(np.asarray(smaller[index]), deleted, axis)
            counts = [each for each in dimensions if each.axis is None]
            sizes = {count: get_size(leaves, count) - len(deleted) for count in counts}
            yield resize_leaves(tuple(smaller), sizes)


def _iter_plainer_leaves(spec: InputSpec, leaves: Leaves) -> Iterator[Leaves]:
    """Yield `leaves` with the numbers of one leaf ranked, rounded or halved, or its text cut."""
    for subject in spec.leaf_subjects:
        value = subject.get_value(leaves)
        if isinstance(value, str) and subject.leaf_index in spec.free_text_indices:
            halves = (value[: len(value) // 2], value[len(value) // 2 :])
            yield from (subject.set_value(leaves, half) for half in halves if half)
        elif is_real_and_finite(value) and subject.leaf_index not in spec.discrete_indices:
            ranks = np.searchsorted(np.unique(np.abs(value)), np.abs(value)) + 1
            step = compute_unit(value) / 2
            rounded = (np.round(value / 2), np.round(value), np.round(value / step) * step)
            for plainer in (np.sign(value) * ranks, *rounded):
                yield subject.set_value(leaves, plainer)
