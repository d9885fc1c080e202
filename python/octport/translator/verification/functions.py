"""Verification of a function: its outputs, its printed text, and no mutation of arguments."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from octport.comparison.compare import compute_input_scale
from octport.comparison.printed_text import compare_printed_numbers, compare_printed_text
from octport.comparison.tolerance import Tolerance
from octport.compiler.type_names import join_words
from octport.execution.calls import Failure, Sample
from octport.execution.octave.runner import OctaveRunner
from octport.execution.python.runner import CallResult
from octport.execution.python.worker import Worker, WorkerTerminatedError
from octport.execution.values import is_vector
from octport.translator.pipeline import CompiledProgram
from octport.translator.profiling.forced_calls import ForcedCall
from octport.translator.profiling.tracing import get_replay_buffer
from octport.translator.verification.minimal_inputs import MinimalCall
from octport.translator.verification.noise_estimate import NoiseEstimate, NoiseFinding
from octport.translator.verification.replay import Replay
from octport.translator.verification.result_tolerances import ResultPair, build_result_tolerances
from octport.translator.verification.runner import FunctionLocation, run_function
from octport.translator.verification.verdict import (
    Deviation,
    TranslationVerdict,
    describe_failure,
    summarize_deviations,
)

_MIN_REPORTED_DEVIATION = 1e-11  # smaller deviations are rounding residues of 0


def verify_function(
    compiled: CompiledProgram,
    samples: Sequence[Sample],
    octave_runner: OctaveRunner,
    handle_targets: Mapping[str, FunctionLocation],
    worker: Worker,
    tolerance: Tolerance,
) -> TranslationVerdict:
    """Compare `compiled` with Octave on `samples`, stopping at the first difference.

    The first pass replays Octave's minima, and must match to rounding. If there are any, a second
    pass uses SciPy's, and must match to the solver's tolerance.
    """

    def verify_samples(should_run_minimizers: bool) -> TranslationVerdict:
        verifier = _FunctionVerifier(
            compiled, samples, octave_runner, tolerance, should_run_minimizers
        )
        return verifier.verify(worker, handle_targets)

    verdict = verify_samples(False)
    return verify_samples(True) if compiled.effects.solvers and not verdict.difference else verdict


class _FunctionVerifier:
    def __init__(
        self,
        compiled: CompiledProgram,
        samples: Sequence[Sample],
        octave_runner: OctaveRunner,
        tolerance: Tolerance,
        should_run_minimizers: bool,
    ) -> None:
        self._compiled = compiled
        self._function = compiled.entry.function_info.node
        self._output_names = [output.name for output in self._function.outputs]
        self._should_run_minimizers = should_run_minimizers
        self._tolerances = build_result_tolerances(
            compiled, tolerance, should_run_minimizers=should_run_minimizers
        )
        exact_solvers = self._tolerances.exact_solvers
        # Noise that was measured in advance allows for every solver's error.
        self._samples = [replace(each, noise=()) if exact_solvers else each for each in samples]
        self._noise_estimate = NoiseEstimate(octave_runner, samples, exact_solvers)
        self._vector_output_indices = _find_vector_outputs(samples)
        self._deviations: list[Deviation] = []  # of the outputs that were accepted
        self._excluded_count = 0  # the unstable variations

    def verify(
        self, worker: Worker, handle_targets: Mapping[str, FunctionLocation]
    ) -> TranslationVerdict:
        for index, sample in enumerate(self._samples):
            try:
                result = self._run_sample(sample, worker, handle_targets)
            except WorkerTerminatedError as error:
                return TranslationVerdict(_describe_difference(sample, describe_failure(error)))
            if difference := self._find_difference(index, sample, result):
                return self._build_verdict(_describe_difference(sample, difference))
        return self._build_verdict(None)

    def _run_sample(
        self, sample: Sample, worker: Worker, handle_targets: Mapping[str, FunctionLocation]
    ) -> CallResult:
        compiled = self._compiled
        location = (compiled.modules[0], compiled.entry.name)
        sites = compiled.profile.requested_sites
        nargout = 2 if any(site.kind == "outputs" for site in sites) else 1
        vector_indices = {
            index
            for index, parameter_type in enumerate(compiled.entry.parameter_types)
            if parameter_type.is_array and parameter_type.ndim == 1
        }
        plan = sample.call.branch_plan if isinstance(sample.call, ForcedCall) else {}
        replay = Replay(get_replay_buffer(sample.outcome), self._should_run_minimizers, plan)
        result, _ = worker.call(
            run_function,
            location,
            sample.call.args,
            vector_indices,
            replay,
            handle_targets,
            nargout,
        )
        if plan and result.error:  # the hooked copy's line numbers differ from the output's
            return replace(result, error=replace(result.error, file=""))
        return result

    def _find_difference(self, index: int, sample: Sample, result: CallResult) -> str | None:
        if sample.outcome.error:
            return _find_error_difference(sample.outcome.error, result.error)
        if result.error:
            return self._unless_unstable(index, describe_failure(result.error))
        if result.mutated_argument_indices:
            parameter = self._function.params[result.mutated_argument_indices[0]]
            return f"the translation changes its argument {parameter.name}"
        pairs = self._pair_outputs(sample, result)
        finding: str | NoiseFinding = NoiseFinding.WITHIN_NOISE
        if self._compare_outputs(sample, pairs):
            finding = self._noise_estimate.recompare_outputs(
                index, lambda measured: self._compare_outputs(measured, pairs)
            )
        if finding is NoiseFinding.UNSTABLE:
            if sample.is_user_supplied:
                return _describe_instability(pairs)
            self._excluded_count += 1
            return None
        if not isinstance(sample.call, ForcedCall):
            self._record_deviations(pairs)
        if isinstance(finding, str):
            return finding
        difference = self._compare_printed_text(sample, result)
        return self._unless_unstable(index, difference) if difference else self._compare_ndim(pairs)

    def _unless_unstable(self, index: int, difference: str) -> str | None:
        """Return `difference`, or None if sample `index` is a variation that rounding decides."""
        if self._samples[index].is_user_supplied or self._noise_estimate.is_stable(index):
            return difference
        self._excluded_count += 1
        return None

    def _pair_outputs(self, sample: Sample, result: CallResult) -> list[ResultPair]:
        is_tuple = len(self._output_names) > 1 and isinstance(result.value, tuple)
        values = itertools.chain(
            result.value if is_tuple else [result.value], itertools.repeat(None)
        )
        names = itertools.chain(
            self._output_names,
            (f"output {number}" for number in itertools.count(len(self._output_names) + 1)),
        )
        return list(zip(names, sample.outcome.outputs, values, strict=False))

    def _compare_outputs(self, sample: Sample, pairs: Sequence[ResultPair]) -> str | None:
        scale = compute_input_scale(sample)
        for pair, noise in itertools.zip_longest(pairs, sample.noise):
            if difference := self._tolerances.compare(pair, noise, scale):
                return str(difference)
        return None

    def _compare_printed_text(self, sample: Sample, result: CallResult) -> str | None:
        displays_values = self._compiled.effects.displays_values
        # What SciPy's minima change in the text is not compared: the first pass compared all of it.
        if self._should_run_minimizers or (displays_values and sample.outcome.outputs):
            return None
        compare = compare_printed_numbers if displays_values else compare_printed_text
        return self._noise_estimate.compare_stable_lines(
            sample,
            result.printed_text,
            lambda octave, python: compare(octave, python, self._tolerances.tolerance),
        )

    def _compare_ndim(self, pairs: Sequence[ResultPair]) -> str | None:
        """Report a vector returned as 2-D, which would broadcast in a caller that expects 1-D."""
        for index, (name, _, actual) in enumerate(pairs):
            is_ignored = name in self._tolerances.tolerance.ignored_names
            if index in self._vector_output_indices and not is_ignored and np.ndim(actual) > 1:
                return f"{name} is a vector in Octave, but 2-D in Python"
        return None

    def _record_deviations(self, pairs: Sequence[ResultPair]) -> None:
        """Record the deviations that a solver causes, or that only noise could excuse."""
        solver_outputs = set(self._tolerances.solvers_by_name)
        solver_outputs -= self._tolerances.tolerance.ignored_names
        self._deviations += summarize_deviations(
            pair for pair in pairs if pair[0] in solver_outputs or self._tolerances.compare(pair)
        )

    def _build_verdict(self, difference: str | None) -> TranslationVerdict:
        by_size = sorted(self._deviations, key=lambda deviation: deviation.absolute or 0)
        largest = {deviation.name: deviation for deviation in by_size}
        solver_outputs = self._tolerances.solvers_by_name
        rounding_deviations = [largest[name] for name in largest if name not in solver_outputs]
        return TranslationVerdict(
            difference,
            deviations=[largest[name] for name in largest if name in solver_outputs],
            solver_tolerances=self._tolerances.list_solver_tolerances(self._output_names),
            rounding_notes=[] if difference else [*self._iter_rounding_notes(rounding_deviations)],
            excluded_input_count=self._excluded_count,
        )

    def _iter_rounding_notes(self, deviations: Sequence[Deviation]) -> Iterator[str]:
        for deviation in deviations:
            if (deviation.absolute or 0) > _MIN_REPORTED_DEVIATION:
                yield f"{deviation} between the two"
        for pattern in sorted(self._noise_estimate.unstable_line_patterns):
            yield f"it decides the printed lines {pattern!r}, which were not compared"
        if self._excluded_count:
            yield f"it decides {self._excluded_count} of the variations, which do not count"


def _describe_instability(pairs: Sequence[ResultPair]) -> str:
    deviations = [f"{deviation} in Python" for deviation in summarize_deviations(pairs)]
    return (
        "rounding alone decides Octave's answer, which changes when the inputs move in their "
        f"last digit: {join_words(deviations or ['Python gives another'])}"
    )


def _find_vector_outputs(samples: Sequence[Sample]) -> set[int]:
    """Return the indices of the outputs that are vectors on every regular sample.

    Forced and minimal calls are ignored: they are verified singly, and one call is inconclusive.
    """
    regular_samples = (
        sample for sample in samples if not isinstance(sample.call, ForcedCall | MinimalCall)
    )
    output_tuples = [
        sample.outcome.outputs for sample in regular_samples if not sample.outcome.error
    ]
    return {
        index
        for index, values in enumerate(zip(*output_tuples, strict=False))
        if all(isinstance(value, np.ndarray) and is_vector(value) for value in values)
        and any(map(np.size, values))
    }


def _find_error_difference(octave_error: Failure, python_error: Failure | None) -> str | None:
    if python_error is None:
        return f"Octave stops with {octave_error.message!r}, but the translation raises no error"
    # Octave 7 may leave the escape sequence unexpanded.
    message = octave_error.message.replace("\\n", "\n").strip()
    differs = compare_printed_text(f"ValueError: {message}", python_error.message.strip())
    return (
        f"Octave stops with {message!r}, but {describe_failure(python_error)}" if differs else None
    )


def _describe_difference(sample: Sample, difference: str) -> str:
    if isinstance(sample.call, ForcedCall):
        source, target = sample.call.target
        return f"with both sides forced to reach {source.path.name}:{target.line}, {difference}"
    subject = "your call" if sample.is_user_supplied else "a variation of your call"
    return f"on {subject}, {difference}"
