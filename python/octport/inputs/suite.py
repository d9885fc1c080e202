"""The samples behind a verdict: the given calls, and the variations that Octave accepts."""

import pickle
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from octport.comparison.compare import get_max_magnitude
from octport.comparison.rounding_noise import measure_noise
from octport.errors import OctportError, OriginalFailedError, OriginalTimeoutError
from octport.execution.calls import Call, FailureKind, Outcome, Sample
from octport.execution.octave.runner import OctaveRunner
from octport.execution.values import (
    Array,
    Value,
    describe_incomparable_value,
    is_integral,
    list_arrays,
)
from octport.inputs.budget import BUDGETS, select_budget
from octport.inputs.domain import describe_domain
from octport.inputs.generate import Variation, VariationGenerator
from octport.inputs.infer_spec import infer_input_spec
from octport.inputs.rank_variations import RankVariator
from octport.inputs.search import find_variations
from octport.inputs.shrinking import iter_simpler_calls
from octport.inputs.source_facts import SourceFacts
from octport.inputs.spec import InputSpec

# A variation may take this many times as long as the given calls did, and this many seconds more.
_TIMEOUT_FACTOR = 5
_TIMEOUT_MARGIN_SECONDS = 1.0
# An output has diverged if it exceeds every value of the base sample by this factor.
_DIVERGENCE_RATIO = 1e6
_MAX_SHRINK_CANDIDATES = 24
# If Octave rejects one input without such a property, rounding alone let it accept the others.
_FULL_RANK_PROPERTIES = ("tall", "wide", "positive definite", "full rank")


class Suite:
    """Runs `calls`, which are all of one function, and their variations.

    If `varies_rank`, scalars may also become vectors, and vectors matrices.
    """

    def __init__(
        self,
        octave_runner: OctaveRunner,
        calls: Sequence[Call],
        assumptions: Sequence[str] = (),
        *,
        varies_rank: bool = False,
    ) -> None:
        start_time = time.monotonic()
        outcomes = octave_runner.run_calls(calls, max_terminations=1)
        self.given_samples = list(map(_build_given_sample, calls, outcomes))
        seconds = time.monotonic() - start_time
        timeout = min(octave_runner.timeout, _TIMEOUT_FACTOR * seconds + _TIMEOUT_MARGIN_SECONDS)
        self._octave_runner = replace(octave_runner, timeout=timeout)
        self._facts = SourceFacts(octave_runner, calls[0].function)
        is_fast = seconds < BUDGETS[0].max_call_seconds
        self._budget = BUDGETS[0] if is_fast else select_budget(octave_runner, calls[0])
        self._varies_rank = varies_rank
        self._specs: list[tuple[InputSpec, Sample]] = []
        self.variations: list[Sample] = []  # simplest first, without noise
        self._add_variations(calls, assumptions)

    @np.errstate(all="ignore")
    def _add_variations(self, given_calls: Sequence[Call], assumptions: Sequence[str]) -> None:
        bases: dict[object, Sample] = {}
        for sample in self.given_samples:
            bases.setdefault(_compute_shape_key(sample.call), sample)
        seen_calls = set(map(pickle.dumps, given_calls))
        for base in list(bases.values())[: self._budget.example_count]:
            spec, budget = infer_input_spec(
                self._octave_runner, base, self._facts, self._budget, given_calls, assumptions
            )
            self._specs.append((spec, base))
            generator = VariationGenerator(spec)
            found = find_variations(self._octave_runner, generator, self._facts, budget)
            unique = {pickle.dumps(variation.call): variation for variation in found}
            variations = [each for key, each in unique.items() if key not in seen_calls]
            seen_calls |= unique.keys()
            samples = self._run_variations(variations, base)
            self.variations += samples
            if self._varies_rank and budget.search_call_count:
                self.variations += self._build_rank_samples(spec, samples, base)
        self.variations.sort(key=lambda sample: compute_call_complexity(sample.call))

    def _build_rank_samples(
        self, spec: InputSpec, samples: Sequence[Sample], base: Sample
    ) -> list[Sample]:
        sources = [
            sample
            for sample in samples
            if not sample.dropped_property and is_valid_outcome(sample.outcome, base)
        ]
        built = RankVariator(self._octave_runner, spec, sources).build_samples(self._facts)
        return [sample for sample in built if is_valid_outcome(sample.outcome, base)]

    def _run_variations(self, variations: Sequence[Variation], base: Sample) -> list[Sample]:
        """Return a sample for each of `variations` whose outcome is evidence about a port."""
        outcomes = self._octave_runner.run_calls([variation.call for variation in variations])
        samples = []
        required_phrases = set()
        for variation, outcome in zip(variations, outcomes, strict=True):
            dropped_property = variation.dropped_property
            sample = Sample(variation.call, outcome, (), False, dropped_property=dropped_property)
            if outcome.error and self._facts.is_own_error(outcome.error):
                samples.append(sample)
            elif _is_rejected(outcome):
                if variation.dropped and variation.dropped.words in _FULL_RANK_PROPERTIES:
                    required_phrases.add(dropped_property)
            elif variation.may_be_non_finite or not _turns_non_finite(outcome, base):
                is_complex = _turns_complex(outcome, base) and not _has_complex(variation.call.args)
                samples.append(replace(sample, has_turned_complex=is_complex))
        return [
            sample
            for sample in samples
            if sample.dropped_property not in required_phrases - {""}
            and _is_comparable(sample.outcome, base)
        ]

    @cached_property
    def samples(self) -> list[Sample]:
        """The given samples with their noise, then the variations without theirs."""
        return self.measure_samples([]) + self.variations

    def measure_samples(self, variations: Sequence[Sample]) -> list[Sample]:
        """Return the given samples and the stable ones among `variations`, with their noise."""
        results = measure_noise(self._octave_runner, [*self.given_samples, *variations])
        # If no sample is stable, noise would excuse any output, so none is allowed.
        if not any(is_stable and not sample.outcome.error for sample, is_stable in results):
            return list(self.given_samples)
        return [
            sample
            for sample, is_stable in results
            if is_stable or sample.is_user_supplied or sample.outcome.error
        ]

    @np.errstate(all="ignore")
    def describe_domain(self, samples: Sequence[Sample]) -> list[str]:
        return describe_domain([spec for spec, _ in self._specs], [each.call for each in samples])

    def shrink_sample(self, sample: Sample, predicate: Callable[[Sample], bool]) -> Sample:
        """Return the simplest stable sample found for which `predicate` holds, or `sample`."""
        for _ in range(self._budget.shrink_round_count):
            matches = filter(predicate, self._run_simpler_calls(sample))
            measured = (measure_noise(self._octave_runner, [match])[0] for match in matches)
            stable = (each for each, is_stable in measured if is_stable and predicate(each))
            if (simpler := next(stable, None)) is None:
                break
            sample = simpler
        return sample

    @np.errstate(all="ignore")
    def _run_simpler_calls(self, sample: Sample) -> list[Sample]:
        key = _compute_shape_key(sample.call)
        specs = sorted(self._specs, key=lambda pair: _compute_shape_key(pair[0].example) != key)
        spec, base = specs[0]
        tried_calls = [
            each.call
            for each in self.variations
            if not (each.dropped_property or each.outcome.error)
        ]
        simpler_calls = iter_simpler_calls(spec, sample, tried_calls)
        calls = {compute_call_complexity(call): call for call in simpler_calls}
        ranks = sorted(rank for rank in calls if rank < compute_call_complexity(sample.call))
        is_non_finite = _turns_non_finite(sample.outcome, base)
        variations = [
            Variation(replace(calls[rank], nargout=sample.call.nargout), None, is_non_finite)
            for rank in ranks[: min(_MAX_SHRINK_CANDIDATES, self._budget.variation_count)]
        ]
        return [
            replace(simpler, dropped_property=sample.dropped_property)
            for simpler in self._run_variations(variations, base)
            if bool(simpler.outcome.error) == bool(sample.outcome.error)
            and simpler.has_turned_complex == sample.has_turned_complex
        ]


def compute_call_complexity(call: Call) -> tuple[int, int, float]:
    """Return a sort key: element count, then count of fractions, then total magnitude."""
    arrays = [array.real.astype(float) for array in _collect_arrays(call.args)]
    text_length = sum(len(arg) for arg in call.args if isinstance(arg, str))
    return (
        sum(array.size for array in arrays),
        sum(int(np.count_nonzero(array != np.trunc(array))) for array in arrays),
        sum(map(get_max_magnitude, arrays)) + text_length,
    )


def _build_given_sample(call: Call, outcome: Outcome) -> Sample:
    if outcome.error:
        is_timeout = outcome.error.kind is FailureKind.TIMEOUT
        error_type = OriginalTimeoutError if is_timeout else OriginalFailedError
        raise error_type(f"{call.function} fails in Octave itself: {outcome.error}")
    if description := next(filter(None, map(describe_incomparable_value, outcome.outputs)), None):
        raise OctportError(
            f"{call.function} returns {description}, which can't be compared with Python's"
        )
    return Sample(call, outcome)


def _compute_shape_key(call: Call) -> object:
    """Return a key that is equal for calls which would have the same variations."""
    args = tuple(
        tuple(size > 1 for size in arg.shape) if isinstance(arg, np.ndarray) else repr(arg)[:80]
        for arg in call.args
    )
    return call.function, call.nargout, args


def is_valid_outcome(outcome: Outcome, base_sample: Sample) -> bool:
    """Return whether `outcome` succeeded and is as real, finite and bounded as `base_sample`."""
    has_turned = _turns_complex(outcome, base_sample) or _turns_non_finite(outcome, base_sample)
    return not _is_rejected(outcome) and not has_turned and _is_comparable(outcome, base_sample)


def _is_rejected(outcome: Outcome) -> bool:
    return bool(outcome.error) or "singular" in outcome.warning


def _is_comparable(outcome: Outcome, base: Sample) -> bool:
    """Return whether `outcome` holds values that Python has, and has not diverged."""
    if any(map(describe_incomparable_value, outcome.outputs)):
        return False
    base_inputs = _collect_arrays(base.call.args)
    if all(array.size == 1 and is_integral(array) for array in base_inputs):
        return True  # a factorial is large without having diverged
    scale = max([1, *map(get_max_magnitude, base_inputs + _collect_arrays(base.outcome.outputs))])
    magnitudes = map(get_max_magnitude, _collect_arrays(outcome.outputs))
    return max(magnitudes, default=0) <= _DIVERGENCE_RATIO * scale


def _turns_complex(outcome: Outcome, base: Sample) -> bool:
    return _has_complex(outcome.outputs) and not _has_complex(base.outcome.outputs)


def _turns_non_finite(outcome: Outcome, base: Sample) -> bool:
    return _are_all_finite(base.outcome.outputs) and not _are_all_finite(outcome.outputs)


def _has_complex(values: Sequence[Value]) -> bool:
    return any(map(np.iscomplexobj, _collect_arrays(values)))


def _are_all_finite(values: Sequence[Value]) -> bool:
    return all(np.isfinite(array).all() for array in _collect_arrays(values))


def _collect_arrays(values: Sequence[Value]) -> list[Array]:
    return [array for value in values for array in list_arrays(value)]
