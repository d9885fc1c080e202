"""Cached traces of the original and the port, and the analysis of one traced run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from octport.checker.diagnosis.causes import detect_cause
from octport.checker.diagnosis.causes.symptom import Symptom
from octport.checker.diagnosis.context import build_contexts
from octport.checker.diagnosis.localization.octave_lines import parse_octave_program
from octport.checker.diagnosis.localization.python_lines import PythonLine
from octport.checker.diagnosis.localization.ranking import SuspectRanking, rank_suspects
from octport.checker.diagnosis.localization.trace_alignment import TraceAlignment
from octport.checker.diagnosis.pruning import count_syntax_nodes
from octport.checker.diagnosis.runner import run_patched_port, trace_port
from octport.checker.failure import CaseResult, FailingPort, Fault
from octport.checker.loading.patching import PatchedTexts
from octport.execution.calls import FailureKind, Sample
from octport.execution.octave.tracer import decode_trace
from octport.execution.python.tracer import PythonTrace
from octport.execution.trace import Trace

# The line limit is a base value plus an allowance for each loop iteration in Octave's trace.
_BASE_LINE_LIMIT = 20_000
_MEASURED_BASE_LINE_LIMIT = 1_000  # if a complete trace shows how many lines the port needs
_LINES_PER_ITERATION = 100
# A traced run may exceed the limit, and an edited port the traced run, by this factor.
_LINE_LIMIT_SLACK = 10
_FULL_RUN_LINE_FACTOR = 100  # multiplies the limit of a run that is not `quick`
_MAX_TRACED_LINES = 1_000_000
_MAX_CASES_PROBED = 3  # for a non-empty Octave trace
# The cost of other work, as the number of executed lines that take about as long.
_LOADED_FILE_COST = 500
_LOADED_NODE_COST = 3  # for each syntax node of each file
_SAMPLE_COST = 100
_TRACE_LOAD_COUNT = 8  # a trace loads the port twice, and indexes its statements in two processes
_TRACED_LINE_COST = 600


class TraceCache:
    """Builds trace alignments for one original, and caches every traced run."""

    def __init__(self, failing_port: FailingPort) -> None:
        self._failing_port = failing_port
        self.used_budget = 0  # the cost of all runs so far, in executed lines
        self._original = parse_octave_program(failing_port.octave_sources)
        self._octave_traces: dict[int, Trace] = {}
        self._python_runs: dict[object, tuple[Fault, PythonTrace]] = {}

    def find_failing_sample(
        self,
        alignment: TraceAlignment,
        source_texts: Mapping[Path, str],
        samples: Sequence[Sample],
        *,
        quick: bool,
    ) -> Sample | None:
        """Run the port with `source_texts`, and return the first of `samples` that fails.

        If `quick` is true, the run has a line limit close to that of the traced run.
        """
        max_lines = self._compute_line_limit(alignment.sample)
        if alignment.python_trace.is_finished:
            max_lines += _LINE_LIMIT_SLACK * alignment.python_trace.executed_line_count
            if quick and not alignment.fault.error and _is_traced_size(alignment, samples):
                max_lines -= _BASE_LINE_LIMIT - _MEASURED_BASE_LINE_LIMIT
        if not quick:
            max_lines *= _FULL_RUN_LINE_FACTOR
        patched_texts = PatchedTexts(source_texts, alignment.source_texts)
        result = run_patched_port(alignment.failing_port, patched_texts, samples, max_lines)
        index = result.first_failing_index
        self.used_budget += result.executed_line_count
        self.used_budget += _compute_load_cost(alignment.source_texts)
        self.used_budget += _SAMPLE_COST * (len(samples) if index is None else index + 1)
        return None if index is None else samples[index]

    def get_octave_trace(self, sample: Sample) -> Trace:
        if id(sample) not in self._octave_traces:
            self._octave_traces[id(sample)] = decode_trace(
                self._failing_port.load_octave_trace(sample)
            )
        return self._octave_traces[id(sample)]

    def _compute_line_limit(self, sample: Sample) -> int:
        return _BASE_LINE_LIMIT + _LINES_PER_ITERATION * sum(
            self.get_octave_trace(sample).iteration_counts.values()
        )

    def select_informative_case(self, failing_port: FailingPort) -> CaseResult:
        """Return the failing case to trace, preferring user-supplied and medium-sized inputs.

        On the smallest inputs, too many values are equal by coincidence.
        """
        cases = [
            case
            for case in failing_port.case_results
            if case.fault and not _is_terminated(case.fault)
        ]
        cases = cases or [failing_port.counterexample]
        middle = len(cases) // 2
        cases = cases[middle:] + cases[:middle]
        cases.sort(
            key=lambda case: (not case.sample.is_user_supplied, bool(case.sample.dropped_property))
        )
        for case in cases[:_MAX_CASES_PROBED]:
            if self.get_octave_trace(case.sample).events:
                return case
        return cases[0]

    def analyze_run(
        self,
        failing_port: FailingPort,
        source_texts: Mapping[Path, str],
        case_result: CaseResult,
        previous_alignment: TraceAlignment | None = None,
    ) -> RunAnalysis:
        key = id(failing_port), id(case_result.sample), *source_texts.values()
        if key not in self._python_runs:
            self._python_runs[key] = self._trace_case(failing_port, source_texts, case_result)
        fault, python_trace = self._python_runs[key]
        octave_trace = self.get_octave_trace(case_result.sample)
        return RunAnalysis(
            TraceAlignment(
                failing_port,
                source_texts,
                case_result.sample,
                fault,
                python_trace,
                octave_trace,
                self._original,
                previous_alignment,
            )
        )

    def _trace_case(
        self, failing_port: FailingPort, source_texts: Mapping[Path, str], case_result: CaseResult
    ) -> tuple[Fault, PythonTrace]:
        known_fault = case_result.fault or Fault()
        max_lines = self._compute_line_limit(case_result.sample)
        if not source_texts or _is_crash_or_out_of_memory(known_fault):
            return known_fault, PythonTrace(is_finished=False)
        if not _is_terminated(known_fault):
            max_lines = min(_LINE_LIMIT_SLACK * max_lines, _MAX_TRACED_LINES)
        fault, trace = trace_port(failing_port, source_texts, case_result.sample, max_lines)
        self.used_budget += trace.executed_line_count
        self.used_budget += _TRACE_LOAD_COUNT * _compute_load_cost(source_texts)
        self.used_budget += _TRACED_LINE_COST * len(trace.first_event_indices)
        if not trace.is_finished:
            fault = case_result.fault or fault
        return fault or Fault(), trace


@dataclass(frozen=True, eq=False)
class RunAnalysis:
    alignment: TraceAlignment

    @cached_property
    def suspects(self) -> SuspectRanking:
        return rank_suspects(self.alignment)

    def build_symptom(self, line: PythonLine) -> Symptom:
        alignment = self.alignment
        mismatch = self.suspects.mismatch
        error = alignment.fault.error if alignment.failing_line is line else None
        mutates_argument = (
            bool(alignment.fault.mutated_parameters) and line is self.suspects.top_line
        )
        if mismatch and mismatch.definition.line is line:
            return Symptom(
                mismatch.python_value,
                mismatch.octave_value,
                mismatch.iteration_counts,
                error,
                mutates_argument,
            )
        return Symptom(error=error, mutates_argument=mutates_argument)

    @cached_property
    def detected_cause(self) -> tuple[str, str] | None:
        """The cause and headline detected from the first mismatch alone, without any edit."""
        line = self.suspects.top_line
        if line is None:
            return None
        return detect_cause(build_contexts(self.alignment, [line])[0], self.build_symptom(line))


def _compute_load_cost(source_texts: Mapping[Path, str]) -> int:
    node_count = sum(map(count_syntax_nodes, source_texts.values()))
    return _LOADED_FILE_COST * len(source_texts) + _LOADED_NODE_COST * node_count


def _is_traced_size(alignment: TraceAlignment, samples: Sequence[Sample]) -> bool:
    """Return whether each of `samples` is the traced sample or the smallest failing one."""
    smallest = alignment.failing_port.counterexample.sample
    return all(sample is alignment.sample or sample is smallest for sample in samples)


def _is_terminated(fault: Fault) -> bool:
    return bool(fault.error and fault.error.is_terminated)


def _is_crash_or_out_of_memory(fault: Fault) -> bool:
    """Return whether `fault` is a failure that a line limit cannot cut short."""
    return bool(fault.error and fault.error.kind in (FailureKind.MEMORY, FailureKind.CRASH))
