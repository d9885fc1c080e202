"""Changes that aim at the original's constants, or at values that random draws seldom have."""

import itertools
from collections.abc import Collection, Iterator

import numpy as np

from octport.execution.values import Array, is_vector
from octport.inputs.array_properties import is_real_and_finite, select_one
from octport.inputs.constraints import ValueTransform
from octport.inputs.generate import ValueChange
from octport.inputs.rules import TEXT_RULES
from octport.inputs.source_facts import SourceFacts, get_variable_name
from octport.inputs.spec import InputSpec
from octport.inputs.subjects import Leaf, Subject
from octport.syntax import nodes

_MAX_COUNT = 1100
_MAX_LITERAL_COUNT = 8
_SMALL_WHOLE_NUMBERS = range(1, 7)
_MIN_BLOCK_SIZE = 8
_OVERFLOWING_COUNT = 25  # 21! exceeds the range of int64


def iter_boundary_changes(spec: InputSpec, facts: SourceFacts) -> Iterator[ValueChange]:
    """Yield each constant that the original compares a leaf with, then the numbers next to it."""
    for offset in (0, 1, -1):
        for subject in spec.leaf_subjects:
            value = subject.get_value(spec.leaves)
            if isinstance(value, str) and not offset:
                for option in facts.list_options(subject.name, value):
                    yield ValueChange(subject, _make_replacement(option))
            for name, constant in facts.compared_constants:
                if name == get_variable_name(subject.name) and isinstance(constant, float):
                    yield from _iter_insertion(spec, subject, constant, offset)


def iter_constant_changes(spec: InputSpec, facts: SourceFacts) -> Iterator[ValueChange]:
    """Yield every compared number for every leaf, which may reach it through a variable."""
    constants = [each for _, each in facts.compared_constants if isinstance(each, float)]
    for offset in (0, 1, -1):
        for constant in dict.fromkeys(constants):
            for subject in spec.leaf_subjects:
                yield from _iter_insertion(spec, subject, constant, offset)


def iter_crossing_changes(spec: InputSpec, facts: SourceFacts) -> Iterator[ValueChange]:
    """Yield numbers above and below those of another leaf that occurs in the same comparison.

    Small whole numbers follow, which sums and products of small integers are likely to equal.
    """
    for subject, other in itertools.permutations(spec.leaf_subjects, 2):
        names = {get_variable_name(subject.name), get_variable_name(other.name)}
        values = other.get_value(spec.leaves)
        if is_real_and_finite(values) and any(names <= each for each in facts.compared_variables):
            low, high = values.min(), values.max()
            is_scalar = np.asarray(subject.get_value(spec.leaves)).size == 1
            wholes = _SMALL_WHOLE_NUMBERS if is_scalar else ()
            for number in (high + 3 * abs(high), low - 0.75 * abs(low), *wholes):
                yield from _iter_insertion(spec, subject, float(number), 0)


def iter_text_changes(
    spec: InputSpec, facts: SourceFacts, properties: Collection[str]
) -> Iterator[ValueChange]:
    """Yield the strings that matter to the original, each without one of `properties`.

    Random text seldom equals an option, or contains the characters that the original looks for.
    """
    rng = np.random.default_rng(0)
    violations = [rule.violate for rule in TEXT_RULES if rule.violate and rule.words in properties]
    strings = (node.value for node in facts.nodes if isinstance(node, nodes.String))
    literals = list(dict.fromkeys(filter(str.isalnum, strings)))[:_MAX_LITERAL_COUNT]
    for subject in spec.leaf_subjects:
        if not isinstance(example := subject.get_value(spec.leaves), str):
            continue
        texts = [example, *facts.list_options(subject.name, example)]
        if subject.leaf_index in spec.free_text_indices:
            texts += [example + literal for literal in literals]
        for text, violate in itertools.product(filter(None, texts), violations):
            yield ValueChange(subject, _make_replacement(violate(text, rng)))


def iter_size_changes(spec: InputSpec, facts: SourceFacts) -> Iterator[ValueChange]:
    """Yield sizes around the original's whole numbers, which may be block sizes or limits."""
    numbers = [node.value.real for node in facts.nodes if isinstance(node, nodes.Number)]
    limits = [n for n in dict.fromkeys(numbers) if n % 1 == 0 and _MIN_BLOCK_SIZE <= n < _MAX_COUNT]
    for size in [*(n + 2 for n in limits), 1, _OVERFLOWING_COUNT, *limits]:
        for group in reversed(spec.size_groups):
            subject = spec.get_size_subject(group.dimensions[0])
            yield ValueChange(subject, _make_insertion(size))


def iter_extreme_changes(spec: InputSpec) -> Iterator[ValueChange]:
    """Yield changes of scale, exact numbers, and zero or constant rows and columns."""
    values = {subject: subject.get_value(spec.leaves) for subject in spec.leaf_subjects}
    transforms = {
        subject: list(
            _iter_scalar_transforms(value) if value.size == 1 else _iter_transforms(value)
        )
        for subject, value in values.items()
        if is_real_and_finite(value) and subject.leaf_index not in spec.discrete_indices
    }
    for rank in range(max(map(len, transforms.values()), default=0)):
        for subject, options in transforms.items():
            yield from (ValueChange(subject, transform) for transform in options[rank : rank + 1])


def _iter_scalar_transforms(example: Array) -> Iterator[ValueTransform]:
    yield from map(_make_scaling, (4, 1 / 4, 16, 1 / 16))
    if abs(example) >= 10:  # half of an odd number is a half, and so is 50% of it
        yield lambda *_: np.copysign(5 * 10 ** np.floor(np.log10(abs(example))), example)
    if abs(example) >= 0.05:
        denominator = 8 if abs(example) < 1 else 1
        for _ in range(4):
            yield lambda _, rng: np.sign(example) * rng.integers(1, 8) / denominator


def _iter_transforms(example: Array) -> Iterator[ValueTransform]:
    yield from map(_make_scaling, (16, 1 / 16))
    yield lambda array, _: -np.abs(array)
    yield lambda array, _: np.abs(array)
    yield lambda array, rng: np.where(select_one(array, rng), 16 * array, array)
    yield _make_insertion(0)
    if not is_vector(example):
        yield lambda array, rng: array * ~select_one(array, rng).any(axis=1, keepdims=True)
        yield lambda array, rng: np.where(select_one(array, rng).any(axis=0), array[:1], array)


def _iter_insertion(
    spec: InputSpec, subject: Subject, constant: float, offset: int
) -> Iterator[ValueChange]:
    """Yield the change that inserts `constant`, or its neighbour, if `subject` can hold it."""
    if not is_real_and_finite(example := subject.get_value(spec.leaves)):
        return
    if subject.leaf_index not in spec.discrete_indices:
        step = 1 if abs(constant) >= 8 or (example % 1 == 0).all() else abs(constant or 1) / 8
        yield ValueChange(subject, _make_insertion(constant + offset * step))
    elif constant.is_integer() and abs(constant) <= max(_MAX_COUNT, 2 * example.max()):
        yield ValueChange(subject, _make_insertion(constant + offset))


def _make_replacement(value: Leaf) -> ValueTransform:
    return lambda *_: value


def _make_scaling(factor: float) -> ValueTransform:
    return lambda array, _: array * factor


def _make_insertion(number: float) -> ValueTransform:
    return lambda array, rng: np.where(select_one(array, rng), number, array)
