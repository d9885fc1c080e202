"""Execution of an edited port, with a line limit because an edit can create an infinite loop."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from octport.checker.failure import BoundPort, FailingPort, Fault
from octport.execution.calls import Failure, FailureKind, Sample
from octport.execution.python.tracer import (
    LineLimitError,
    PythonTrace,
    apply_line_limit,
    trace_python,
)
from octport.execution.python.worker import WorkerTerminatedError

_TERMINATED_RUN_LINE_COUNT = 1_000_000  # charged when a run ends in a timeout or a crash


class PatchRunResult(NamedTuple):
    first_failing_index: int | None  # index of the first sample that still fails
    executed_line_count: int


def trace_port(
    failing_port: FailingPort, source_texts: Mapping[Path, str], sample: Sample, max_lines: int
) -> tuple[Fault | None, PythonTrace]:
    try:
        return failing_port.runner.call(
            _trace_in_worker, failing_port.bound_port, source_texts, sample, max_lines
        )
    except WorkerTerminatedError as error:
        fault = Fault(error=Failure(error.reason, kind=error.kind))
        return fault, PythonTrace(executed_line_count=_TERMINATED_RUN_LINE_COUNT, is_finished=False)


def run_patched_port(
    failing_port: FailingPort,
    source_texts: Mapping[Path, str],
    samples: Sequence[Sample],
    max_lines: int,
) -> PatchRunResult:
    try:
        return failing_port.runner.call(
            _run_in_worker, failing_port.bound_port, source_texts, samples, max_lines
        )
    except WorkerTerminatedError:
        return PatchRunResult(0, _TERMINATED_RUN_LINE_COUNT)


def _trace_in_worker(
    bound_port: BoundPort, source_texts: Mapping[Path, str], sample: Sample, max_lines: int
) -> tuple[Fault | None, PythonTrace]:
    bound_port.load(source_texts)  # import libraries first, so that the trace excludes that cost
    fault: Fault | None = Fault(error=Failure("timeout", kind=FailureKind.TIMEOUT))
    with trace_python({str(path): text for path, text in source_texts.items()}, max_lines) as trace:
        fault = bound_port.find_fault(bound_port.load(source_texts), sample)
    return fault, trace


def _run_in_worker(
    bound_port: BoundPort,
    source_texts: Mapping[Path, str],
    samples: Sequence[Sample],
    max_lines: int,
) -> PatchRunResult:
    files = set(map(str, source_texts))
    loaded_port = bound_port.load(source_texts)
    line_count = 0
    for index, sample in enumerate(samples):
        differs = True
        with suppress(LineLimitError), apply_line_limit(files, max_lines) as line_budget:
            differs = bound_port.find_fault(loaded_port, sample) is not None
        line_count += line_budget.executed_line_count
        if differs:
            return PatchRunResult(index, line_count)
    return PatchRunResult(None, line_count)
