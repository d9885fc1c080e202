"""Evaluate candidate bindings until one agrees, and rank the failures if none does."""

import itertools
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum, auto

from octport.checker.binding.argument_order import ArgumentOrder, is_in_octave_order
from octport.checker.binding.binding import CallBinding, SampleEvaluation
from octport.checker.binding.candidates import BindingCandidates
from octport.checker.binding.conditions import Agreement, SampleClassifier, SampleGroup
from octport.checker.binding.expected_behavior import PRINTED_TEXT_NAME, reads_clock
from octport.checker.binding.runner import evaluate_sample, load_binding
from octport.checker.failure import CaseResult, PortRunner
from octport.execution.calls import Sample
from octport.execution.python.error_classification import ErrorCategory, classify_error
from octport.inputs.suite import compute_call_complexity

# Once a fault is known, larger inputs are skipped: they add nothing and may exhaust the memory.
_LARGE_INPUT_ELEMENTS = 3000
_MAX_BINDINGS = 500
_MAX_TERMINATIONS = 2
# The probe timeout of later bindings is this multiple of the first binding's time, plus 1 second.
_PROBE_TIMEOUT_FACTOR = 20
_SEARCH_TIMEOUT_FACTOR = 3  # a search ends after this multiple of the timeout of one call
# The alternatives are the best-scoring among the first few other failures.
_MAX_ALTERNATIVE_CANDIDATES = 4
_MAX_ALTERNATIVES = 2


class _Progress(IntEnum):
    """How far a binding gets on the probe sample. Higher is better."""

    DEMOTED = auto()  # used only in ranking
    ERROR = auto()
    WRONG_SHAPES = auto()
    WRONG_VALUES = auto()
    PASSED = auto()


@dataclass
class BindingResult:
    binding: CallBinding
    classifier: SampleClassifier
    samples: Sequence[Sample]  # by `SampleGroup`, and smallest first within each
    probe_evaluation: SampleEvaluation
    case_results: list[CaseResult] = field(default_factory=list)
    assumptions: dict[str, None] = field(default_factory=dict)  # an ordered set
    is_terminated: bool = False

    @property
    def is_agreeing(self) -> bool:
        return len(self.case_results) == len(self.samples) and not any(
            case.fault for case in self.case_results
        )

    @property
    def has_matching_shapes(self) -> bool:
        """Whether the port returns results of the expected shapes on the probe sample."""
        fault = self.probe_evaluation.fault
        return not fault or not (
            fault.error or any(difference.kind != "value" for difference in fault.differences)
        )

    @property
    def score(self) -> tuple[_Progress, int]:
        """The progress on the probe sample, and a tie-breaker. Higher is better."""
        if (fault := self.probe_evaluation.fault) is None:
            return _Progress.PASSED, sum(not case.fault for case in self.case_results)
        if fault.error:
            return _Progress.ERROR, ErrorCategory.DTYPE_OR_INDEX not in classify_error(fault.error)
        progress = _Progress.WRONG_VALUES if self.has_matching_shapes else _Progress.WRONG_SHAPES
        return progress, -len(fault.differences)

    @property
    def has_only_mutation_fault(self) -> bool:
        """Whether on some sample the results are right, but the port mutates an argument."""
        return any(
            case.fault and case.fault.mutated_parameters and not case.fault.differences
            for case in self.case_results
        )


class BindingSearch:
    def __init__(self, candidates: BindingCandidates, runner: PortRunner, timeout: float) -> None:
        self.candidates = candidates
        self._runner = runner
        self._timeout = timeout
        self._probe_timeout = timeout
        self._reads_clock = reads_clock(candidates.reference)
        self.failed_results: list[BindingResult] = []
        # A result that agrees only with interchangeable arguments swapped.
        self.ambiguous_result: BindingResult | None = None
        self.agreeing_result = self._find_first_agreement(candidates.iter_declared_bindings())

    @property
    def best_result(self) -> BindingResult:
        """The agreeing result, or else the best-scoring failure. Ties go to the earlier binding."""
        return self.agreeing_result or max(self.failed_results, key=self._compute_sort_key)

    def list_alternatives(self) -> list[BindingResult]:
        """Return failures with other argument forms, under which the fault may be clearer."""
        best = self.best_result
        if best.probe_evaluation.is_terminated:
            return []
        others = [
            failure
            for failure in self.failed_results
            if failure is not best and self._is_first_order(failure)
        ][:_MAX_ALTERNATIVE_CANDIDATES]
        return sorted(others, key=self._compute_sort_key, reverse=True)[:_MAX_ALTERNATIVES]

    def find_undeclared_agreement(self) -> BindingResult | None:
        """Return an agreeing result whose convention the port contradicts or does not declare."""
        if any(failure.is_terminated for failure in self.failed_results):
            return None
        failed_conventions = {
            (failure.binding.argument_order, failure.binding.output_rules)
            for failure in self.failed_results
        }
        best = self.best_result
        # Most bindings fail on the known counterexample, so it runs first.
        counterexample = next((case.sample for case in best.case_results if case.fault), None)
        deadline = time.monotonic() + self._timeout
        for binding in self.candidates.iter_undeclared_bindings(best.binding.argument_order):
            if time.monotonic() >= deadline:
                break
            if (binding.argument_order, binding.output_rules) in failed_conventions:
                continue
            result = self._try_binding(binding, counterexample)
            if result.is_agreeing:
                return result
            if result.is_terminated:
                break
        return None

    def find_agreement(self) -> Agreement | None:
        """Return where the best binding agrees, or None if it differs unconditionally."""
        result = self.best_result
        classifier = result.classifier
        if result.is_agreeing:
            untested_names = classifier.list_untested_parameters(result.samples)
            return Agreement(result.samples, missing_parameters=tuple(untested_names))
        failed_sample = result.case_results[-1].sample
        if classifier.get_group(failed_sample) is SampleGroup.UNCONDITIONAL:
            return None
        if self._is_ambiguous_order(result.binding.argument_order):
            return None

        agreement = Agreement(result.samples)
        passed_ids = {id(case.sample) for case in result.case_results if not case.fault}
        while True:
            agreement = classifier.exclude_failure(agreement, failed_sample)
            pending = [sample for sample in agreement.samples if id(sample) not in passed_ids]
            rerun = self._rerun(result, pending, is_exhaustive=False)
            if rerun.is_agreeing:
                return agreement
            if not rerun.case_results:  # the port no longer loads
                return None
            passed_ids |= {id(case.sample) for case in rerun.case_results if not case.fault}
            failed_sample = rerun.case_results[-1].sample

    def run_samples(self, result: BindingResult, samples: Sequence[Sample]) -> list[CaseResult]:
        """Return the case results of the failed `result` on those `samples` that are useful."""
        if result.is_terminated and id(result.case_results[-1].sample) in map(id, samples):
            return result.case_results
        case_results = self._rerun(result, samples, is_exhaustive=True).case_results
        return case_results if any(case.fault for case in case_results) else result.case_results

    def list_failing_cases(
        self, result: BindingResult, samples: Sequence[Sample]
    ) -> list[CaseResult]:
        """Return the first failing case of the binding of `result` on `samples`, if any."""
        if not samples:
            return []
        rerun = self._rerun(result, samples, is_exhaustive=False)
        return [case for case in rerun.case_results if case.fault]

    def _rerun(
        self, result: BindingResult, samples: Sequence[Sample], *, is_exhaustive: bool
    ) -> BindingResult:
        rerun = BindingResult(result.binding, result.classifier, samples, result.probe_evaluation)
        if not load_binding(self._runner, rerun.binding, self._timeout):
            self._run_samples(rerun, is_exhaustive=is_exhaustive)
        return rerun

    def _find_first_agreement(self, bindings: Iterable[CallBinding]) -> BindingResult | None:
        start = time.monotonic()
        for binding in itertools.islice(bindings, _MAX_BINDINGS):
            if self._can_mask_fault(binding.argument_order):
                continue
            result = self._try_binding(binding)
            if result.is_agreeing:
                if not self._is_ambiguous_order(binding.argument_order):
                    return result
                self.ambiguous_result = self.ambiguous_result or result
                continue
            self.failed_results.append(result)
            elapsed = time.monotonic() - start
            if len(self.failed_results) == 1:
                self._probe_timeout = (
                    1 if result.is_terminated else _PROBE_TIMEOUT_FACTOR * elapsed + 1
                )
            if self._should_stop(result, elapsed):
                break
        return None

    def _should_stop(self, last_failure: BindingResult, elapsed: float) -> bool:
        probe = last_failure.probe_evaluation
        termination_count = sum(failure.is_terminated for failure in self.failed_results)
        return (
            (probe.fault is not None and not probe.is_called)
            # Right results confirm the convention. Another could mask the mutation by copying.
            or last_failure.has_only_mutation_fault
            or termination_count >= _MAX_TERMINATIONS
            or elapsed > _SEARCH_TIMEOUT_FACTOR * self._timeout
        )

    def _try_binding(
        self, binding: CallBinding, first_sample: Sample | None = None
    ) -> BindingResult:
        binding = replace(
            binding,
            compares_printed_text=self._should_compare_printed_text(binding),
        )
        classifier = SampleClassifier(self.candidates.reference, binding.argument_order)
        samples = sorted(
            self.candidates.select_samples(binding.argument_order),
            key=lambda sample: (
                classifier.get_group(sample),
                not _has_real_outputs(sample),
                compute_call_complexity(sample.call),
            ),
        )
        probe_sample = _select_probe_sample(
            [
                sample
                for sample in samples
                if classifier.get_group(sample) is SampleGroup.UNCONDITIONAL
                and _has_real_outputs(sample)
            ]
        )
        samples.sort(key=lambda sample: sample is not first_sample)
        probe = load_binding(self._runner, binding, self._timeout) or evaluate_sample(
            self._runner, binding, probe_sample, min(self._probe_timeout, self._timeout)
        )
        # If a result is missing, a fix changes the output binding, so it is left unset.
        lacks_result = probe.fault and any(
            difference.kind == "type" for difference in probe.fault.differences
        )
        output_binding = None if lacks_result else probe.output_binding
        result = BindingResult(
            binding.bind_outputs(output_binding),
            classifier,
            samples,
            probe,
            is_terminated=probe.is_terminated,
        )
        if probe.fault:
            result.case_results.append(CaseResult(probe_sample, probe.fault))
        else:
            self._run_samples(result, is_exhaustive=False)
        return result

    def _should_compare_printed_text(self, binding: CallBinding) -> bool:
        """Return false for --ignore, and where Octave may print times or a solver's progress."""
        rules = binding.output_rules
        is_ignored = PRINTED_TEXT_NAME in rules.tolerance.ignored_names
        return not (is_ignored or self._reads_clock or any(rules.output_solvers))

    def _run_samples(self, result: BindingResult, *, is_exhaustive: bool) -> None:
        # An exhaustive run only seeks more inputs for a known fault, so it has a deadline.
        deadline = time.monotonic() + self._timeout
        for sample in result.samples:
            is_faulty = any(case.fault for case in result.case_results)
            is_useful = (
                is_exhaustive and time.monotonic() < deadline and not _is_large_sample(sample)
            )
            if result.is_terminated or (is_faulty and not is_useful):
                return
            evaluation = evaluate_sample(self._runner, result.binding, sample, self._timeout)
            result.case_results.append(CaseResult(sample, evaluation.fault))
            result.assumptions |= dict.fromkeys(evaluation.assumptions)
            result.is_terminated = evaluation.is_terminated

    def _compute_sort_key(self, result: BindingResult) -> tuple[object, ...]:
        is_first_order = self._is_first_order(result)
        # Another argument order outranks the first only if its results have the expected shapes.
        is_eligible = is_first_order or result.has_matching_shapes
        progress = result.score[0] if is_eligible else _Progress.DEMOTED
        return progress, is_first_order, result.score

    def _is_first_order(self, result: BindingResult) -> bool:
        first_sources = _map_parameters_to_sources(self.candidates.argument_orders[0])
        return _map_parameters_to_sources(result.binding.argument_order) == first_sources

    def _can_mask_fault(self, order: ArgumentOrder) -> bool:
        """Return whether `order` drops an argument of a binding that passed its probe but failed.

        A default that equals the example's value would otherwise mask the fault.
        """
        dropped = set(self.candidates.list_dropped_arguments(order))
        return any(
            not failure.probe_evaluation.fault
            and dropped
            > set(self.candidates.list_dropped_arguments(failure.binding.argument_order))
            for failure in self.failed_results
        )

    def _is_ambiguous_order(self, order: ArgumentOrder) -> bool:
        """Return whether `order` only swaps interchangeable arguments of the first order.

        An agreeing `f(b, a)` may then be a fault, such as `b - a` written for `a - b`.
        """
        first_order = self.candidates.argument_orders[0]
        if is_in_octave_order(order) or not is_in_octave_order(first_order):
            return False
        has_always_raised = all(
            failure.score[0] is _Progress.ERROR
            for failure in self.failed_results
            if self._is_first_order(failure)
        )

        def are_interchangeable(first_source: int | str | None, source: int | str) -> bool:
            if first_source == source:
                return True
            if not isinstance(first_source, int) or not isinstance(source, int):
                return False
            return self.candidates.octave_arguments.are_interchangeable(
                first_source, source, is_strict=has_always_raised
            )

        first_sources = _map_parameters_to_sources(first_order)
        return all(
            are_interchangeable(first_sources.get(name), source)
            for name, source in _map_parameters_to_sources(order).items()
        )


def _map_parameters_to_sources(order: ArgumentOrder) -> dict[str, int | str]:
    return {argument.parameter: argument.source for argument in order}


def _is_large_sample(sample: Sample) -> bool:
    return compute_call_complexity(sample.call)[0] > _LARGE_INPUT_ELEMENTS


def _has_real_outputs(sample: Sample) -> bool:
    """Return whether the port must return Octave's outputs on `sample`, and may not raise."""
    return sample.is_user_supplied or not (sample.outcome.error or sample.has_turned_complex)


def _select_probe_sample(samples: Sequence[Sample]) -> Sample:
    """Return the small sample with the most outputs, preferring a user-supplied one."""
    small = [sample for sample in samples if not _is_large_sample(sample)] or samples[:1]
    return max(
        reversed(small), key=lambda sample: (len(sample.outcome.outputs), sample.is_user_supplied)
    )
