"""Verification on minimal inputs, and on the branches that no input took.

If the translation fails on such a call, it is recompiled with that call added to the profile.
"""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from octport.compiler.profile import Profile
from octport.execution.calls import Call, Outcome, Sample
from octport.execution.octave.runner import OctaveRunner
from octport.inputs.suite import is_valid_outcome
from octport.translator.error_inputs import (
    clamp_timeout,
    find_message_prefixes,
    select_error_samples,
)
from octport.translator.pipeline import CompiledProgram, compile_project
from octport.translator.profiling.forced_calls import ForcedCall
from octport.translator.profiling.tracing import StatementCoverage, attach_logs, run_profiler
from octport.translator.verification.branch_planning import generate_forced_calls
from octport.translator.verification.latin1 import decode_surrogates
from octport.translator.verification.minimal_inputs import (
    MinimalCall,
    derive_assumptions,
    generate_minimal_calls,
)
from octport.translator.verification.replay import force_condition
from octport.translator.verification.verdict import TranslationVerdict

type VerifyCallback = Callable[
    [CompiledProgram, Sequence[Sample], OctaveRunner], TranslationVerdict
]


class CoverageVerifier:
    def __init__(
        self,
        samples: Sequence[Sample],
        octave_runner: OctaveRunner,
        verify: VerifyCallback,
        scratch_directory: Path,
    ) -> None:
        self._samples = samples
        self._octave_runner = octave_runner
        self._verify = verify
        self._directories = (scratch_directory / f"trial {number}" for number in itertools.count())
        self._profiled_calls = [sample.call for sample in samples]
        self._instrumented_runner = octave_runner  # will include the forced calls' wrappers
        # Keyed by id(call). A call whose result proves unreliable is removed.
        self._coverage_by_call_id: dict[int, StatementCoverage] = {}

    def verify_and_refine(
        self, initial_program: CompiledProgram
    ) -> tuple[CompiledProgram, TranslationVerdict]:
        """Return the program to deliver, which may be recompiled, and its verdict."""
        verdict = self._verify_variations(initial_program)
        if verdict.difference or initial_program.effects.solvers:
            return initial_program, verdict
        # If rounding affects control flow, as in an optimiser, a forced result is arbitrary.
        extra_samples = self._run_extra_calls(
            initial_program,
            [] if verdict.rounding_notes else generate_forced_calls(initial_program, self._samples),
        )
        minimal_samples = [
            sample for sample in extra_samples if isinstance(sample.call, MinimalCall)
        ]
        minimal_coverage = self._collect_coverage(minimal_samples)
        # A branch that a minimal input reaches is verified on that input instead of by forcing.
        forced_samples = [
            sample
            for sample in extra_samples
            if isinstance(sample.call, ForcedCall) and sample.call.target not in minimal_coverage
        ]
        compiled, failures = self._repair_program(initial_program, forced_samples, [])
        if failures:
            _, difference = failures[0]
            return compiled, TranslationVerdict(difference)
        compiled, failures = self._repair_program(compiled, minimal_samples, forced_samples)
        for sample, difference in failures:
            # An input that has its own branch in the original cannot be excluded by an assumption.
            if initial_program.find_newly_reached_lines(self._collect_coverage([sample])):
                return compiled, TranslationVerdict(difference)
        assumptions = derive_assumptions(
            sample.call for sample, _ in failures if isinstance(sample.call, MinimalCall)
        )
        if assumptions:
            compiled = compiled.write_with_assumptions(assumptions, next(self._directories))
        compiled = replace(
            compiled, profile_run=compiled.profile_run.merge_coverage(minimal_coverage)
        )
        return compiled, replace(
            verdict,
            minimal_input_count=sum(map(self._is_valid_sample, minimal_samples)) - len(failures),
            assumptions=assumptions,
            forced_lines=compiled.find_newly_reached_lines(self._collect_coverage(forced_samples)),
        )

    def _verify_variations(self, compiled: CompiledProgram) -> TranslationVerdict:
        return self._verify(
            compiled, attach_logs(self._samples, compiled.profile_run), self._octave_runner
        )

    def _run_extra_calls(
        self, compiled: CompiledProgram, forced_calls: Sequence[ForcedCall]
    ) -> list[Sample]:
        """Run the minimal calls and `forced_calls` in Octave, and return the usable samples.

        Such a call may create a state that never occurs in practice, in which Octave fails or
        diverges. It is then dropped, unless it raises one of the original's own errors.
        """
        entry = compiled.entry
        samples = self._samples
        calls: list[Call] = [*generate_minimal_calls(entry, samples), *forced_calls]
        if not calls:
            return []
        record_sites = {site for site in compiled.profile.requested_sites if site.kind == "record"}
        sources = list(compiled.profile_run.unreached_spans)
        profile_run = run_profiler(
            clamp_timeout(self._octave_runner),
            sources,
            calls,
            Profile(requested_sites=record_sites),
        )
        self._instrumented_runner = profile_run.instrumented_runner
        self._coverage_by_call_id = dict(
            zip(map(id, calls), profile_run.coverage_by_call, strict=True)
        )
        extra_samples = [
            Sample(
                call,
                replace(outcome, outputs=tuple(map(decode_surrogates, outcome.outputs))),
                is_user_supplied=False,
            )
            for call, outcome in zip(calls, profile_run.outcomes, strict=True)
        ]
        warning_prefixes = find_message_prefixes(entry.function_info, "warning")
        clean_samples = [
            sample
            for sample in extra_samples
            if _is_clean_outcome(sample.outcome, samples[0], warning_prefixes)
        ]
        return clean_samples + select_error_samples(
            calls, profile_run.outcomes, entry.function_info
        )

    def _collect_coverage(self, samples: Sequence[Sample]) -> StatementCoverage:
        return set().union(
            *(
                self._coverage_by_call_id[id(sample.call)]
                for sample in samples
                if self._is_valid_sample(sample)
            )
        )

    def _repair_program(
        self, compiled: CompiledProgram, samples: Sequence[Sample], passed_samples: Sequence[Sample]
    ) -> tuple[CompiledProgram, list[tuple[Sample, str]]]:
        """Return the better of `compiled` and a recompilation, and its failures on `samples`.

        A recompilation must still pass the variations and `passed_samples`.
        """
        if not (failures := self._find_failures(compiled, samples)):
            return compiled, []
        profiled_calls = [*self._profiled_calls, *(sample.call for sample, _ in failures)]
        recompiled = compile_project(
            compiled.program.project, profiled_calls, self._octave_runner, next(self._directories)
        )
        is_same = recompiled.statements == compiled.statements
        if is_same or recompiled.untranslated or self._verify_variations(recompiled).difference:
            return compiled, failures
        remaining_failures = self._find_failures(recompiled, samples)
        if len(remaining_failures) >= len(failures) or self._find_failures(
            recompiled, passed_samples
        ):
            return compiled, failures
        self._profiled_calls = profiled_calls
        return recompiled, remaining_failures

    def _find_failures(
        self, compiled: CompiledProgram, samples: Sequence[Sample]
    ) -> list[tuple[Sample, str]]:
        if any(isinstance(sample.call, ForcedCall) for sample in samples):
            compiled = compiled.write_with_condition_hook(force_condition, next(self._directories))
        failures = []
        for sample in samples:
            verdict = self._verify(compiled, [sample], self._instrumented_runner)
            if verdict.difference:
                failures.append((sample, verdict.difference))
            if verdict.excluded_input_count:
                self._discard_sample(sample)
        return failures

    def _discard_sample(self, sample: Sample) -> None:
        self._coverage_by_call_id.pop(id(sample.call), None)

    def _is_valid_sample(self, sample: Sample) -> bool:
        return id(sample.call) in self._coverage_by_call_id


def _is_clean_outcome(
    outcome: Outcome, base_sample: Sample, warning_prefixes: tuple[str, ...]
) -> bool:
    is_expected_warning = outcome.warning in ("", base_sample.outcome.warning)
    return is_valid_outcome(outcome, base_sample) and (
        is_expected_warning or outcome.warning.startswith(warning_prefixes)
    )
