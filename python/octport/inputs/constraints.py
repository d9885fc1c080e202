"""Constraints: a rule or a comparison, bound to the parts of a call that it is about."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

import numpy as np
from numpy.random import Generator

from octport.execution.values import Array, is_integral
from octport.inputs.array_properties import is_real_and_finite
from octport.inputs.subjects import Leaf, Leaves, Subject

type ValueTransform = Callable[[Any, Generator], Leaf]
type LeavesTransform = Callable[[Leaves, Generator], Leaves]

COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "less than": operator.lt,
    "at most": operator.le,
    "equal to": operator.eq,
    "at least": operator.ge,
    "greater than": operator.gt,
}
MASK_RELATION = "masked by"


class Origin(Enum):
    STRUCTURAL = auto()  # kept: not plausibly a coincidence
    REQUIRED = auto()  # kept: the original reads only part of the value, or uses it as a grid
    DECLARED = auto()  # kept: by --assume or a comment
    COINCIDENTAL = auto()  # dropped
    SPECIAL = auto()  # dropped where that reaches a branch or kills a mutant
    WAIVED = auto()  # dropped without a tag: a declaration or another given call lacks it

    @property
    def is_kept(self) -> bool:
        return self in (Origin.STRUCTURAL, Origin.REQUIRED, Origin.DECLARED)


@dataclass(frozen=True)
class ConstraintRule:
    """A property of one value. Its phrase is "SUBJECT is `words`"."""

    words: str
    origin: Origin  # DECLARED if it is never inferred from the example
    predicate: Callable[[Any], Any]
    repair: ValueTransform | None = None  # without one, a violating value is drawn again
    violate: ValueTransform | None = None
    # Whether the predicate is defined for a value. Other values satisfy the rule.
    accepts: Callable[[Leaf], bool] = is_real_and_finite
    # Whether the rule is inferred from an example that satisfies it.
    is_evident: Callable[[Any], Any] = lambda _: True
    synonyms: str = ""  # a regular expression for other words after "is"
    opposites: str = ""  # a regular expression for the words after "may be" that waive it
    is_default: bool = False  # most values satisfy it, so the domain states it once for all


@dataclass(frozen=True, eq=False)
class Constraint:
    subject: Subject
    words: str
    origin: Origin
    predicate: Callable[[Leaves], bool]
    repair: LeavesTransform | None
    violate: LeavesTransform | None = None
    operand: Subject | None = None  # the right side of a relation
    is_default: bool = False

    @property
    def phrase(self) -> str:
        return f"{self.subject.name} is {self.words}"

    @property
    def leaf_indices(self) -> set[int]:
        return {subject.leaf_index for subject in (self.subject, self.operand) if subject}


def bind_rule(rule: ConstraintRule, subject: Subject, origin: Origin) -> Constraint:
    def is_satisfied(leaves: Leaves) -> bool:
        value = subject.get_value(leaves)
        return not rule.accepts(value) or bool(rule.predicate(value))

    def bind_transform(transform: ValueTransform | None) -> LeavesTransform | None:
        def transform_leaves(leaves: Leaves, rng: Generator) -> Leaves:
            value = subject.get_value(leaves)
            if transform is None or not rule.accepts(value):
                return leaves
            return subject.set_value(leaves, transform(value, rng))

        return transform and transform_leaves

    repair, violate = bind_transform(rule.repair), bind_transform(rule.violate)
    return Constraint(
        subject, rule.words, origin, is_satisfied, repair, violate, is_default=rule.is_default
    )


def bind_comparison(
    subject: Subject, relation: str, operand: Subject | float, origin: Origin
) -> Constraint:
    """Bind a comparison of each element of `subject` with a scalar `operand`."""
    compare = COMPARISONS[relation]
    other = operand if isinstance(operand, Subject) else None

    def get_sides(leaves: Leaves) -> tuple[Any, Any]:
        return subject.get_value(leaves), other.get_value(leaves) if other else np.array(operand)

    def is_satisfied(leaves: Leaves) -> bool:
        left, right = get_sides(leaves)
        is_defined = is_real_and_finite(left) and is_real_and_finite(right) and right.size == 1
        return not is_defined or bool(compare(left, right.item()).all())

    def force_result(leaves: Leaves, rng: Generator, expected: bool) -> Leaves:
        left, right = get_sides(leaves)
        if other and left.size == 1 and rng.random() < 0.5:
            moved = _move_to_bound(right, left.item(), lambda x: compare(left, x) == expected, rng)
            return other.set_value(leaves, moved)
        moved = _move_to_bound(left, right.item(), lambda x: compare(x, right) == expected, rng)
        return subject.set_value(leaves, moved)

    return Constraint(
        subject,
        f"{relation} {other.name if other else f'{operand:g}'}",
        origin,
        is_satisfied,
        lambda leaves, rng: force_result(leaves, rng, True),
        lambda leaves, rng: force_result(leaves, rng, False),
        other,
    )


def _move_to_bound(
    values: Array, bound: float, is_acceptable: Callable[[Any], Any], rng: Generator
) -> Array:
    """Replace each of `values` that is not acceptable with a number at or next to `bound`."""
    step = 1 if is_integral(values) else abs(bound or np.abs(values).max()) / 4
    neighbours = bound + step * rng.permutation([-1, 0, 1])
    replacement = next((value for value in neighbours if np.all(is_acceptable(value))), bound)
    return np.where(is_acceptable(values), values, replacement)


def bind_mask(subject: Subject, mask: Subject, origin: Origin) -> Constraint:
    """Bind the constraint that `subject` is 0 exactly where `mask` is, as ratings are."""

    def is_satisfied(leaves: Leaves) -> bool:
        values, flags = (np.asarray(side.get_value(leaves)) for side in (subject, mask))
        return values.shape != flags.shape or np.array_equal(values != 0, flags != 0)

    def apply_mask(leaves: Leaves, _: Generator) -> Leaves:
        values, flags = (np.asarray(side.get_value(leaves)) for side in (subject, mask))
        return subject.set_value(leaves, np.where(flags, values + (values == 0), 0))

    words = f"{MASK_RELATION} {mask.name}"
    return Constraint(subject, words, origin, is_satisfied, apply_mask, operand=mask)
