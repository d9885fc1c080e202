"""Calls that ask Octave which values are discrete, which are read, and which sizes may change."""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from octport.comparison.deviations import compute_deviations, has_discontinuity
from octport.execution.calls import Outcome, Sample
from octport.execution.octave.runner import OctaveRunner
from octport.execution.values import Array, is_integral, is_vector, list_arrays
from octport.inputs import array_properties as arrays
from octport.inputs.random_values import LeafGenerator, ValueStyle, resample_text
from octport.inputs.rules import MAX_SHORT_SIZE, SHAPE_RULES
from octport.inputs.source_facts import SourceFacts, get_variable_name
from octport.inputs.spec import InputSpec, SizeGroup
from octport.inputs.subjects import Dimension, Leaf, Leaves, Subject
from octport.syntax import nodes

type _Dimensions = tuple[Dimension, ...]

_PERTURBATION = 1e-9
_MAX_STEP = 1e-7  # a difference of large coordinates would otherwise seem to jump
_MAX_SPLIT_GROUP_SIZE = 5
_FIRST_REDUCED_SIZE = 17
_REDUCED_SIZE_STEP = 3
_MIN_FIT_POINT_COUNT = 6  # a fit through fewer points may have no unique solution


class Prober:
    def __init__(self, octave_runner: OctaveRunner, sample: Sample, facts: SourceFacts) -> None:
        self._octave_runner = octave_runner
        self._expected = sample.outcome
        self._facts = facts

    def probe_values(self, spec: InputSpec, limit: int) -> tuple[InputSpec, set[int]]:
        """Return `spec` with its discrete leaves and free text, and the partly read matrices.

        Integers are discrete if a small change makes the output jump, or a large one has no effect.
        """
        probes = {
            (name, subject.leaf_index): subject.set_value(spec.leaves, value)
            for subject in spec.leaf_subjects
            for name, value in self._iter_value_probes(subject, spec.leaves[subject.leaf_index])
        }
        outcomes = self._run_probes(spec, probes, limit)
        discrete = {
            index
            for index, leaf in enumerate(spec.leaves)
            if arrays.is_real(leaf) and is_integral(leaf)
        }
        for index in {index for name, index in outcomes if name == "below"}:
            jumps = any(self._jumps(outcomes.get((name, index))) for name in ("below", "above"))
            if not jumps and not self._is_unchanged(outcomes.get(("quarter", index))):
                discrete.remove(index)
        free_text = {i for (name, i), out in outcomes.items() if name == "text" and not out.error}
        partly_read = {
            index
            for (name, index), outcome in outcomes.items()
            if name in ("lower", "upper") and not outcome.error and self._is_unchanged(outcome)
        }
        return replace(
            spec, discrete_indices=frozenset(discrete), free_text_indices=frozenset(free_text)
        ), partly_read

    def find_discrete_elements(self, spec: InputSpec, limit: int) -> list[Subject]:
        """Return the whole elements with a literal subscript at which the output jumps."""
        probes = {}
        for subject in spec.subjects.values():
            value = subject.get_value(spec.leaves)
            if subject.element is None or not arrays.is_real(value) or not is_integral(value):
                continue
            name = get_variable_name(subject.name)
            is_mixed = not is_integral(np.asarray(spec.leaves[subject.leaf_index]))
            if is_mixed and nodes.Number(subject.element + 1) in self._facts.list_subscripts(name):
                below = value - _compute_step(np.abs(value) + 1)
                probes[subject] = subject.set_value(spec.leaves, below)
        outcomes = self._run_probes(spec, probes, limit)
        return [subject for subject, outcome in outcomes.items() if self._jumps(outcome)]

    def _iter_value_probes(self, subject: Subject, leaf: Leaf) -> Iterator[tuple[str, Leaf]]:
        if isinstance(leaf, str) and leaf and "%" not in leaf:
            options = self._facts.list_options(subject.name, leaf)
            if all(len(option) == 1 != len(leaf) for option in options):
                yield "text", resample_text(leaf, np.random.default_rng(0))
        if not arrays.is_real_and_finite(leaf) or leaf.dtype.kind != "f":
            return
        is_labels = arrays.is_label_array(leaf) and (is_vector(leaf) or np.unique(leaf).size == 2)
        if is_integral(leaf) and not is_labels:
            yield "below", leaf - _compute_step(np.abs(leaf) + (leaf.size == 1))
            if leaf.size == 1:
                yield "quarter", leaf + 0.25
                yield "above", leaf + _compute_step(np.abs(leaf) + 1)
        if arrays.is_real_square(leaf) and not arrays.is_table(leaf):
            yield "lower", arrays.change_elements(leaf, arrays.get_offsets(leaf) < 0)
            yield "upper", arrays.change_elements(leaf, arrays.get_offsets(leaf) > 0)

    def _jumps(self, outcome: Outcome | None) -> bool:
        return outcome is not None and has_discontinuity(
            self._expected, compute_deviations(self._expected, outcome), rtol=1e-5
        )

    def _is_unchanged(self, outcome: Outcome | None) -> bool:
        """Return whether `outcome` fails or equals the example's. Either way, it adds nothing."""
        if outcome is None or outcome.error:
            return outcome is not None
        deviations = compute_deviations(self._expected, outcome)
        return deviations is not None and not any(
            array.any() for output in deviations for array in list_arrays(output)
        )

    def reduce_sizes(self, spec: InputSpec, limit: int) -> InputSpec:
        """Return `spec` with its large dimensions reduced, as far as Octave accepts the call."""
        large_sizes = sorted({size for size in spec.sizes.values() if size >= MAX_SHORT_SIZE})
        reduced: dict[int, int] = {}
        for rank, size in enumerate(large_sizes):
            default = _FIRST_REDUCED_SIZE + _REDUCED_SIZE_STEP * rank
            reduced[size] = reduced.get(size - 1, default - 1) + 1  # preserves a difference of 1
        subsets = filter(None, [tuple(large_sizes), *((size,) for size in reversed(large_sizes))])
        attempts = {
            subset: {each: reduced[size] for each, size in spec.sizes.items() if size in subset}
            for subset in subsets
        }
        probes = {subset: draw_leaves(spec, sizes) for subset, sizes in attempts.items()}
        outcomes = self._run_probes(spec, probes, limit)
        accepted = (attempts[subset] for subset, outcome in outcomes.items() if not outcome.error)
        return replace(spec, reduced_sizes=next(accepted, {}))

    def find_size_groups(self, spec: InputSpec, limit: int) -> list[SizeGroup]:
        """Return the groups of dimensions that can be resized independently.

        Octave must accept both a smaller and a larger size: code that reads three coordinates
        ignores a fourth, which a correct port may reject.
        """
        equal: dict[int, _Dimensions] = {}
        for dimension, size in sorted(spec.sizes.items(), key=lambda item: -item[1]):
            equal[size] = (*equal.get(size, ()), dimension)
        adjacent = [equal[size] + equal[size + 1] for size in equal if size + 1 in equal]
        subsets = {group: list(_iter_subsets(group)) for group in equal.values()}
        steps = [
            (group, step)
            for group in [*subsets, *adjacent, *itertools.chain(*subsets.values())]
            for step in (-1, 2 if _is_count(group) else 1)
        ]
        steps += [(group, self._get_min_size(spec, size) - size) for size, group in equal.items()]
        probes = {
            (group, step): draw_leaves(spec, {each: spec.sizes[each] + step for each in group})
            for group, step in steps[:limit]
            if step
        }
        accepted = [
            key for key, out in self._run_probes(spec, probes, limit).items() if not out.error
        ]

        def is_resizable(group: _Dimensions) -> bool:
            directions = {step > 0 for each, step in accepted if each == group}
            # An independent count may be at a bound, or be required to stay even.
            return len(directions) >= (1 if _is_count(group) and group in subsets else 2)

        groups = []
        for size, group in equal.items():
            min_size = size + min([0, *(step for each, step in accepted if each == group)])
            parts = _partition_group(group, list(filter(is_resizable, subsets[group])))
            groups += [
                SizeGroup(part, max(min_size, 2))
                for part in parts
                if is_resizable(group) or is_resizable(part)
            ]
        for group in filter(is_resizable, adjacent):
            if all(set(group).isdisjoint(other.dimensions) for other in groups):
                groups.append(SizeGroup(group, max(spec.sizes[group[0]] - 1, 2)))
        return groups

    def _get_min_size(self, spec: InputSpec, size: int) -> int:
        is_fit = self._facts.uses_factorization and size == max(spec.sizes.values())
        return min(size, _MIN_FIT_POINT_COUNT if is_fit else 3)

    def _run_probes[Key](
        self, spec: InputSpec, probes: Mapping[Key, Leaves], limit: int
    ) -> dict[Key, Outcome]:
        calls = [spec.build_call(leaves) for leaves in itertools.islice(probes.values(), limit)]
        return dict(zip(probes, self._octave_runner.run_calls(calls), strict=False))


def draw_leaves(spec: InputSpec, sizes: Mapping[Dimension, int]) -> Leaves:
    """Return leaves with exactly `sizes`, and with the example's other properties if possible."""
    rng = np.random.default_rng(0)
    shape_words = [rule.words for rule in SHAPE_RULES]
    constraints = [each for each in spec.constraints if each.words not in shape_words]
    leaves = LeafGenerator(spec, ValueStyle.SIMILAR, rng).generate_leaves(sizes)
    return replace(spec, constraints=constraints).repair_leaves(leaves, rng)[0]


def _compute_step(magnitudes: Array) -> Array:
    """Return a change that only discontinuous code reacts to, and that rounding does not undo."""
    return np.minimum(_PERTURBATION * magnitudes, np.maximum(_MAX_STEP, 4 * np.spacing(magnitudes)))


def _iter_subsets(group: _Dimensions) -> Iterator[_Dimensions]:
    """Yield the subsets of `group` whose sizes may equal the others' only by coincidence."""
    if len(group) <= _MAX_SPLIT_GROUP_SIZE:
        for length in range(1, len(group)):
            yield from itertools.combinations(group if len(group) <= 3 else group[1:], length)


def _partition_group(group: _Dimensions, subsets: list[_Dimensions]) -> list[_Dimensions]:
    """Split `group` wherever one of `subsets` contains one dimension but not another."""
    by_membership: dict[tuple[bool, ...], _Dimensions] = {}
    for dimension in group:
        key = tuple(dimension in subset for subset in subsets)
        by_membership[key] = (*by_membership.get(key, ()), dimension)
    return list(by_membership.values())


def _is_count(group: _Dimensions) -> bool:
    return len(group) == 1 and group[0].axis is None
