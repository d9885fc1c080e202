"""Rerunning calls with their arguments changed by a few ulps."""

import functools
from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from octport.comparison.called_code import CalledCode
from octport.execution.calls import Call, Outcome, Sample
from octport.execution.octave.instrumentation import read_support_files
from octport.execution.octave.runner import OctaveRunner
from octport.execution.values import Array, is_integral, map_arrays
from octport.syntax import nodes

# A number is exact if it is a multiple of the reciprocal of this, or a literal in the source.
_EXACT_DENOMINATOR = 2**12
# Fibonacci hashing: multiply by 2**64 over the golden ratio, and keep the high bits.
_HASH_MULTIPLIER = 0x9E3779B97F4A7C15
_HASH_SHIFT = np.uint64(40)
_MAX_ULPS = 15
_OVERRIDE_DIRECTORY = Path(__file__).parent / "m" / "overrides"


class PerturbedOutcome(NamedTuple):
    outcome: Outcome
    includes_exact: bool  # exact numbers, such as 3 and 2.5, were perturbed too


@dataclass(frozen=True)
class _Perturbation:
    seed: int
    sign: int
    includes_exact: bool
    literals: Sequence[float]
    continuous_arguments: Set[tuple[str, int]]

    def apply(self, call: Call) -> Call:
        args = (
            map_arrays(functools.partial(self._perturb_array, (call.function, index)), arg)
            for index, arg in enumerate(call.args)
        )
        return replace(call, args=tuple(args))

    def _perturb_array(self, argument: tuple[str, int], array: Array) -> Array:
        if array.dtype != float or not array.size:
            return array
        # An integral scalar or vector may hold counts or labels.
        may_be_discrete = min(array.shape) == 1 and argument not in self.continuous_arguments
        if may_be_discrete and is_integral(array):
            return array
        magnitudes = np.abs(array)
        # The change depends only on the magnitude, which preserves ties and symmetry.
        multiplier = np.uint64(pow(_HASH_MULTIPLIER, self.seed + 1, 2**64))
        buckets = (magnitudes.view(np.uint64) * multiplier >> _HASH_SHIFT) % np.uint64(_MAX_ULPS)
        ulps = (buckets * 2.0 - _MAX_ULPS) * self.sign  # odd, so never zero
        with np.errstate(all="ignore"):
            perturbed = array + array * (ulps * np.finfo(float).eps)
            is_exact = array * _EXACT_DENOMINATOR == np.trunc(array * _EXACT_DENOMINATOR)
        is_inexact = ~(is_exact | np.isin(magnitudes, self.literals))
        return np.where(np.isfinite(array) & (is_inexact | self.includes_exact), perturbed, array)


def run_perturbed_calls(
    octave_runner: OctaveRunner, code: CalledCode, samples: Sequence[Sample], rounds: range
) -> list[list[PerturbedOutcome]]:
    """Return the outcomes of each sample's call under three perturbations for each round.

    One changes only the inexact numbers. The other two change all, in opposite directions, because
    a tie shows in only one direction.
    """
    literals = [abs(node.value) for node in code.iter_nodes() if isinstance(node, nodes.Number)]
    continuous_arguments = _find_continuous_arguments(samples)
    perturbations = [
        _Perturbation(
            2 * index + includes_exact, sign, includes_exact, literals, continuous_arguments
        )
        for index in rounds
        for includes_exact, sign in ((False, 1), (True, -1), (True, 1))
    ]
    calls = [
        perturbation.apply(sample.call) for sample in samples for perturbation in perturbations
    ]
    sources = {**read_support_files(_OVERRIDE_DIRECTORY), **octave_runner.sources}
    outcomes = iter(replace(octave_runner, sources=sources).run_calls(calls))
    return [
        [PerturbedOutcome(next(outcomes), each.includes_exact) for each in perturbations]
        for _ in samples
    ]


def _find_continuous_arguments(samples: Sequence[Sample]) -> set[tuple[str, int]]:
    """Return (function, index) of each array argument that is non-integral in some sample.

    Such an argument does not hold labels, even in a sample where it is integral.
    """
    return {
        (sample.call.function, index)
        for sample in samples
        for index, arg in enumerate(sample.call.args)
        if isinstance(arg, np.ndarray) and arg.size > 1 and not is_integral(arg)
    }
