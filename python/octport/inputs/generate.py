"""Variations that satisfy the constraints of an `InputSpec`, or all of them but one."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from octport.execution.calls import Call
from octport.inputs.constraints import Constraint, Origin, ValueTransform
from octport.inputs.random_values import LeafGenerator, ValueStyle
from octport.inputs.spec import InputSpec
from octport.inputs.subjects import Dimension, Leaves, Subject, get_size

ALL_STYLES = (ValueStyle.SMALL_INTEGERS, ValueStyle.SIMILAR, ValueStyle.HALVES, ValueStyle.TIES)
EXACT_STYLES = (ValueStyle.SMALL_INTEGERS, ValueStyle.HALVES, ValueStyle.TIES)
_MAX_ATTEMPTS = 6
_DECLARED_NAN = ("free of NaN", Origin.WAIVED)
_UNRESIZED_PERIOD = 7  # one draw in this many keeps the sizes, in case probing missed a tie


@dataclass(frozen=True)
class Variation:
    call: Call
    dropped: Constraint | None = None
    may_be_non_finite: bool = False  # NaN is declared, or it reaches a branch with NaN or Inf

    @property
    def dropped_property(self) -> str:
        is_tagged = self.dropped and self.dropped.origin is not Origin.WAIVED
        return self.dropped.phrase if self.dropped and is_tagged else ""


class ValueChange(NamedTuple):
    """A change to one subject that no repair may undo."""

    subject: Subject
    transform: ValueTransform


class VariationGenerator:
    """Each variation has the next seed, so the results depend only on the order of requests."""

    def __init__(self, spec: InputSpec) -> None:
        self.spec = spec
        self._seeds = itertools.count()

    def generate_ordinary(self, count: int, styles: Iterable[ValueStyle]) -> list[Variation]:
        """Return variations with every constraint, from minimal sizes to above the example's."""
        pairs = zip(np.linspace(0, 1, count), itertools.cycle(styles), strict=False)
        return [*filter(None, (self._generate(style, growth, None) for growth, style in pairs))]

    def generate_changed(
        self, changes: Iterable[Constraint | ValueChange], style: ValueStyle
    ) -> Iterator[Variation]:
        """Yield a variation for each change, where a constraint is to be violated."""
        growth = 0.5 if style is ValueStyle.SMALL_INTEGERS else 1
        return filter(None, (self._generate(style, growth, change) for change in changes))

    def generate_repaired(
        self, changes: Iterable[ValueChange], style: ValueStyle
    ) -> Iterator[Variation]:
        """Yield the nearest variation with every constraint, for each change that violates one."""
        for change in changes:
            rng = np.random.default_rng(next(self._seeds))
            leaves = LeafGenerator(self.spec, style, rng).generate_leaves(self.spec.sizes)
            changed, _ = self._apply_change(self.spec.repair_leaves(leaves, rng)[0], change, rng)
            repaired, violations = self.spec.repair_leaves(changed, rng)
            if repaired is not changed and not violations:
                yield Variation(self.spec.build_call(repaired))

    def _generate(
        self, style: ValueStyle, growth: float, change: Constraint | ValueChange | None
    ) -> Variation | None:
        seed = next(self._seeds)
        rng = np.random.default_rng(seed)
        generator = LeafGenerator(self.spec, style, rng)
        for attempt in reversed(range(_MAX_ATTEMPTS)):
            keeps_sizes = (seed + 1) % _UNRESIZED_PERIOD == 0 or attempt == 0
            sizes = self.spec.sizes if keeps_sizes else self._choose_sizes(growth, rng)
            leaves, violations = self._draw(generator.generate_leaves(sizes), change, rng)
            if leaves and (new_sizes := self._measure_sizes(leaves, sizes)) != sizes:
                # Resizing repeats rows and invalidates indices, so the values are drawn again.
                leaves, violations = self._draw(generator.generate_leaves(new_sizes), change, rng)
            if leaves and _is_attributable(violations, change, is_last_attempt=attempt == 0):
                dropped = change if isinstance(change, Constraint) else next(iter(violations), None)
                may_be_nan = bool(dropped and (dropped.words, dropped.origin) == _DECLARED_NAN)
                return Variation(self.spec.build_call(leaves), dropped, may_be_nan)
        return None

    def _draw(
        self, leaves: Leaves, change: Constraint | ValueChange | None, rng: Generator
    ) -> tuple[Leaves | None, list[Constraint]]:
        """Return the changed and repaired `leaves`, or None if the change fails, and violations."""
        if change is None:
            return self.spec.repair_leaves(leaves, rng)
        invariant: Callable[[Leaves], bool]
        if isinstance(change, Constraint):

            def invariant(candidate: Leaves) -> bool:
                return not change.predicate(candidate)

            initial_invariant = invariant if invariant(leaves) else bool
            leaves, _ = self.spec.repair_leaves(leaves, rng, initial_invariant)
            if change.violate and not invariant(leaves):
                leaves = self.spec.transform_leaves(change.violate, leaves, rng)
        else:
            leaves, invariant = self._apply_change(
                self.spec.repair_leaves(leaves, rng)[0], change, rng
            )
        return self.spec.repair_leaves(leaves, rng, invariant) if invariant(leaves) else (None, [])

    def _apply_change(
        self, leaves: Leaves, change: ValueChange, rng: Generator
    ) -> tuple[Leaves, Callable[[Leaves], bool]]:
        """Return the changed `leaves`, and a test that the new values are still present."""
        subject = change.subject
        old_value = subject.get_value(leaves)
        value = change.transform(old_value, rng)
        new_values = np.setdiff1d(np.asarray(value), np.asarray(old_value))
        required = new_values if new_values.size else np.asarray(value)
        changed = self.spec.transform_leaves(
            lambda old, _: subject.set_value(old, value), leaves, rng
        )
        return changed, lambda new: bool(
            np.isin(required, np.asarray(subject.get_value(new))).all()
        )

    def _choose_sizes(self, growth: float, rng: Generator) -> dict[Dimension, int]:
        """Return sizes that are ordered and equal as the example's are. `growth` is in [0, 1]."""
        sizes = dict(self.spec.sizes)
        groups = sorted(self.spec.size_groups, key=lambda group: sizes[group.dimensions[0]])
        next_size = 2
        for old_size, members in itertools.groupby(
            groups, key=lambda group: self.spec.sizes[group.dimensions[0]]
        ):
            equal_groups = list(members)
            low = max(next_size, *(group.min_size for group in equal_groups))
            size = int(rng.integers(low, max(low + 1, int(growth * (old_size + 4))), endpoint=True))
            for dimension in itertools.chain(*(group.dimensions for group in equal_groups)):
                sizes[dimension] += size - old_size
                next_size = max(next_size, sizes[dimension] + 1)
        return sizes

    def _measure_sizes(self, leaves: Leaves, sizes: dict[Dimension, int]) -> dict[Dimension, int]:
        """Return `sizes` with the actual size of each group that contains an axis."""
        return sizes | {
            dimension: get_size(leaves, dimension)
            for dimensions, _ in self.spec.size_groups
            if any(axis is not None for _, axis in dimensions)
            for dimension in dimensions
            if leaves[dimension.leaf_index] is not None
        }


def _is_attributable(
    violations: list[Constraint], change: Constraint | ValueChange | None, *, is_last_attempt: bool
) -> bool:
    """Return whether `change` is the only cause of `violations`, and none of them is kept.

    One change may break several constraints: a negative number is not positive either, and two
    matrices of tied sizes become wide together.
    """
    if change is None:
        return not violations
    words = change.words if isinstance(change, Constraint) else None
    return all(
        violation is change
        or (
            not violation.origin.is_kept
            and (change.subject.leaf_index in violation.leaf_indices or violation.words == words)
            and (violation.repair or is_last_attempt)
        )
        for violation in violations
    )
