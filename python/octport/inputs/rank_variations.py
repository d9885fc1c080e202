"""Samples in which scalars become vectors, or vectors become matrices.

Each concatenates the arguments of samples that drop no property, so it lacks only their rank, and
its elements reach different branches in one call.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from octport.execution.calls import Outcome, Sample
from octport.execution.octave.runner import OctaveRunner
from octport.execution.values import Array, get_rank, list_arrays
from octport.inputs.constraints import Constraint, Origin
from octport.inputs.domain import format_phrase
from octport.inputs.rank_evidence import RankEvidence
from octport.inputs.rules import MAX_SHORT_SIZE, SCALAR, VECTOR
from octport.inputs.source_facts import SourceFacts
from octport.inputs.spec import InputSpec
from octport.inputs.subjects import Leaves

_PART_COUNTS = (2, 3, 5, MAX_SHORT_SIZE)
_CONVERGENCE_RTOL = 1e-6  # an iteration over an array runs until its slowest element converges


class _RankChange(NamedTuple):
    constraints: Sequence[Constraint]  # dropped together
    axis: int  # along which their values are concatenated

    @property
    def dropped_property(self) -> str:
        tagged = [each for each in self.constraints if each.origin is not Origin.WAIVED]
        names = [each.subject.name for each in tagged]
        return format_phrase(names, tagged[0].words) if tagged else ""


class RankVariator:
    """Builds the samples from `sources`, which satisfy every constraint of `spec`."""

    def __init__(
        self, octave_runner: OctaveRunner, spec: InputSpec, sources: Sequence[Sample]
    ) -> None:
        self._octave_runner = octave_runner
        self._spec = spec
        self._sources = list(filter(None, (spec.extract_leaves(each.call) for each in sources)))

    def build_samples(self, facts: SourceFacts) -> list[Sample]:
        """Return samples for the parameters that the original's syntax treats as arrays."""
        if not self._sources or not facts.main_function:
            return []
        evidence = RankEvidence(facts, facts.main_function)
        leaves = {
            each.name: self._spec.leaves[each.leaf_index] for each in self._spec.leaf_subjects
        }
        shapes = {
            name: leaf.shape
            for name, leaf in leaves.items()
            if isinstance(leaf, np.ndarray) and get_rank(leaf)
        }
        names = evidence.find_vectorized(leaves, shapes)
        scalars = [each for each in self._spec.constraints if each.words == SCALAR.words]
        waived = [each for each in scalars if each.origin is Origin.WAIVED]
        samples = self._vectorize_scalars(waived)
        if tagged := self._select_constraints(SCALAR.words, names):
            samples += self._vectorize_scalars(waived + tagged)
        for axis in (0, 1):
            vectors = {name for name, shape in shapes.items() if shape[axis] == 1}
            names = evidence.find_stacked(vectors, axis, shapes.keys() - vectors)
            constraints = self._select_constraints(VECTOR.words, names)
            groups = [[each] for each in constraints] + [constraints] * (len(constraints) > 1)
            for group in groups:
                samples += self._run_change(_RankChange(group, axis))
        return samples

    def _select_constraints(self, words: str, names: set[str]) -> list[Constraint]:
        """Return the inferred constraints with `words` on those `names` that are continuous."""
        return [
            each
            for each in self._spec.constraints
            if each.words == words and each.origin is Origin.SPECIAL and each.subject.name in names
            if each.subject.leaf_index not in self._spec.discrete_indices
        ]

    def _vectorize_scalars(self, constraints: Sequence[Constraint]) -> list[Sample]:
        """Return samples in which as many of the scalars as possible are vectors of one size."""

        def run_group(group: Sequence[Constraint]) -> list[Sample]:
            changes = (_RankChange(group, axis) for axis in (1, 0) if group)
            return next(filter(None, map(self._run_change, changes)), [])

        if (samples := run_group(constraints)) or len(constraints) < 2:
            return samples
        singles = {each: found for each in constraints if (found := run_group([each]))}
        # If they cannot all be vectors, the first is taken as the data and the others as settings.
        return run_group(list(singles)) or next(iter(singles.values()), [])

    def _run_change(self, change: _RankChange) -> list[Sample]:
        indices = [each.subject.leaf_index for each in change.constraints]
        is_scalar = change.constraints[0].words == SCALAR.words
        samples = []
        for parts in self._iter_part_lists(indices):
            joined = tuple(
                np.concatenate([np.asarray(part[index]) for part in parts], change.axis)
                if index in indices
                else leaf
                for index, leaf in enumerate(parts[0])
            )
            calls = list(map(self._spec.build_call, [joined, *(parts if is_scalar else parts[:1])]))
            outcome, *part_outcomes = outcomes = self._octave_runner.run_calls(calls)
            if any(each.error for each in outcomes):
                continue
            # Octave accepts arrays by accident too: `if` tests all elements, `x(1)` ignores most.
            is_elementwise = _is_concatenation(outcome, part_outcomes, change.axis)
            if is_elementwise if is_scalar else not is_elementwise:
                tag = change.dropped_property
                samples.append(Sample(calls[0], outcome, (), False, dropped_property=tag))
        return samples

    def _iter_part_lists(self, indices: Sequence[int]) -> Iterator[list[Leaves]]:
        """Yield lists of valid leaves that differ only at `indices`, and have equal shapes."""
        for number, count in enumerate(_PART_COUNTS):
            base = self._sources[number * len(self._sources) // len(_PART_COUNTS)]
            candidates = (
                tuple(source[i] if i in indices else leaf for i, leaf in enumerate(base))
                for source in self._sources
                if source is not base
                if all(np.asarray(source[i]).shape == np.asarray(base[i]).shape for i in indices)
            )
            parts = [base, *(each for each in candidates if not self._spec.list_violations(each))]
            if len(parts) > 1:
                positions = np.linspace(0, len(parts) - 1, min(count, len(parts)), dtype=int)
                yield [parts[position] for position in positions]


def _is_concatenation(outcome: Outcome, parts: Sequence[Outcome], axis: int) -> bool:
    """Return whether each array of `outcome` joins those of `parts`, or equals each of them."""

    def are_close(left: Array, right: Array) -> bool:
        return left.shape == right.shape and np.allclose(left, right, _CONVERGENCE_RTOL, 1e-9)

    def is_joined(array: Array, *pieces: Array) -> bool:
        if all(are_close(array, piece) for piece in pieces):
            return True
        if any(piece.shape != pieces[0].shape or piece.shape[axis] != 1 for piece in pieces):
            return False
        joined = np.concatenate(pieces, axis)
        return are_close(array, joined) or (pieces[0].size == 1 and are_close(array.T, joined))

    arrays = [
        [array for output in each.outputs for array in list_arrays(output)]
        for each in (outcome, *parts)
    ]
    return len(set(map(len, arrays))) == 1 and all(map(is_joined, *arrays))
