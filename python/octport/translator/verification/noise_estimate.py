"""Deciding whether a difference is within Octave's own noise, which is measured on a mismatch.

An optimiser's final steps depend on the last digit of the cost, so both its result and its printed
progress vary between perturbations of the inputs.
"""

import time
from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property

from octport.comparison.printed_text import remove_matching_lines
from octport.comparison.rounding_noise import find_unstable_lines, measure_noise
from octport.execution.calls import Sample
from octport.execution.octave.runner import OctaveRunner

# One round may miss the noise of an optimiser, so a mismatch gets these too, until the timeout.
_EXTRA_ROUNDS = (range(1, 2), range(2, 6), range(6, 22))


class NoiseFinding(Enum):
    WITHIN_NOISE = auto()
    UNSTABLE = auto()  # rounding alone decides Octave's answer


@dataclass
class NoiseEstimate:
    octave_runner: OctaveRunner
    samples: Sequence[Sample]
    excluded_solvers: Set[str]
    unstable_line_patterns: set[str] = field(default_factory=set)  # of printed lines

    def is_stable(self, index: int) -> bool:
        return self._measurements[index][1]

    def recompare_outputs(
        self, index: int, compare: Callable[[Sample], str | None]
    ) -> str | NoiseFinding:
        """Return the difference that `compare` still finds in sample `index`, given its noise."""
        sample, is_stable = self._measurements[index]
        extra_rounds = self._iter_rounds(_EXTRA_ROUNDS)
        while is_stable:
            if (difference := compare(sample)) is None:
                return NoiseFinding.WITHIN_NOISE
            if (rounds := next(extra_rounds, None)) is None:
                return difference
            ((sample, is_stable),) = measure_noise(self.octave_runner, [sample], rounds=rounds)
        return NoiseFinding.UNSTABLE

    def compare_stable_lines(
        self, sample: Sample, python_text: str, compare: Callable[[str, str], str | None]
    ) -> str | None:
        """Return the difference that `compare` finds in the lines that rounding does not change."""
        # Without outputs, the printed text is the result, and all of it must match.
        batches = self._iter_rounds((range(1), *_EXTRA_ROUNDS) if sample.outcome.outputs else ())
        while True:
            patterns = self.unstable_line_patterns
            difference = compare(
                remove_matching_lines(patterns, sample.outcome.printed_text),
                remove_matching_lines(patterns, python_text),
            )
            if difference is None or (rounds := next(batches, None)) is None:
                return difference
            patterns |= find_unstable_lines(self.octave_runner, sample, rounds)

    @cached_property
    def _measurements(self) -> list[tuple[Sample, bool]]:
        samples = [replace(sample, noise=()) for sample in self.samples]
        return measure_noise(self.octave_runner, samples, excluded_solvers=self.excluded_solvers)

    def _iter_rounds(self, batches: Sequence[range]) -> Iterator[range]:
        deadline = time.monotonic() + self.octave_runner.timeout
        for rounds in batches:
            yield rounds
            if time.monotonic() > deadline:
                return
