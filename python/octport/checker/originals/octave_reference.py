"""References whose samples come from Octave: capture the example's calls, vary and run them."""

import functools
import pickle
from collections.abc import Callable, Sequence
from dataclasses import replace

from octport.checker.originals.examples import (
    Example,
    ExampleCalls,
    capture_calls,
    format_call_hint,
)
from octport.checker.originals.function_file import FunctionFile
from octport.checker.originals.reference import Reference
from octport.checker.originals.sign_ambiguity import detect_sign_groups
from octport.errors import OctportError, OriginalFailedError, OriginalTimeoutError
from octport.execution.calls import Call, Sample
from octport.execution.octave.tracer import trace_original
from octport.inputs.declarations import validate_assumptions
from octport.inputs.suite import Suite


def validate_file_assumptions(files: Sequence[FunctionFile]) -> None:
    """Raise OctportError for an --assume that is unknown, or names no parameter of `files`."""
    names = [name for file in files for name in file.signature.parameters]
    validate_assumptions(files[0].assumptions, names)


def build_reference(file: FunctionFile, example: Example | None) -> Reference:
    """Return the reference for `file`. Octave does not run until its samples are needed."""

    @functools.cache
    def load_suite() -> Suite:
        return _build_suite(file, example)

    def add_sign_groups(samples: Sequence[Sample]) -> list[Sample]:
        return detect_sign_groups(file.octave_runner, file.sources, samples)

    def shrink_sample(sample: Sample, predicate: Callable[[Sample], bool]) -> Sample:
        def matches(candidate: Sample) -> bool:
            return any(map(predicate, add_sign_groups([candidate])))

        shrunk = load_suite().shrink_sample(sample, matches)
        return sample if shrunk is sample else add_sign_groups([shrunk])[0]

    measured = Reference(
        file.signature,
        file.sources,
        lambda: add_sign_groups(load_suite().measure_samples(load_suite().variations)),
        lambda samples: trace_original(file.octave_runner, [sample.call for sample in samples]),
        load_domain=lambda: load_suite().describe_domain(measured.samples),
        shrink_sample=shrink_sample,
    )
    unmeasured = replace(
        measured,
        load_samples=lambda: add_sign_groups(load_suite().samples),
        load_domain=lambda: load_suite().describe_domain(unmeasured.samples),
        load_measured_reference=lambda: measured,
    )
    return unmeasured


def _build_suite(file: FunctionFile, example: Example | None) -> Suite:
    calls = capture_calls(file, example)
    if not file.signature.outputs:
        raise OctportError(f"{file.signature.name} returns nothing that could be compared")
    try:
        return _run_with_variations(file, calls)
    except OriginalFailedError as error:
        if isinstance(example, ExampleCalls) and example.bundled_name:
            raise OctportError(
                f"{error}\nThat was on a shipped example. {format_call_hint(file.signature)}"
            ) from error
        raise


def _run_with_variations(file: FunctionFile, calls: Sequence[Call]) -> Suite:
    full_calls = _set_default_nargout(calls, _count_outputs(file))
    unique_calls = list({pickle.dumps(call): call for call in full_calls}.values())
    build_suite = functools.partial(
        Suite, file.octave_runner, assumptions=file.assumptions, varies_rank=True
    )
    try:
        return build_suite(unique_calls)
    except OctportError as error:
        # A call may fail on purpose inside a `try`, or leave an unrequested output undefined.
        if isinstance(error, OriginalTimeoutError) or (len(calls) == 1 and calls[0].nargout):
            raise
        successful_calls = _filter_successful_calls(file, calls)
        return build_suite(successful_calls or unique_calls)


def _filter_successful_calls(file: FunctionFile, calls: Sequence[Call]) -> list[Call]:
    """Return the `calls` that succeed with all outputs, or else those that succeed with one."""
    for nargout in (_count_outputs(file), 1):
        attempts = _set_default_nargout(calls, nargout)
        outcomes = file.octave_runner.run_calls(attempts)
        successful_calls = [
            call for call, outcome in zip(attempts, outcomes, strict=True) if not outcome.error
        ]
        if successful_calls:
            return successful_calls
    return []


def _set_default_nargout(calls: Sequence[Call], nargout: int) -> list[Call]:
    """Return `calls`, with `nargout` outputs requested by each call that requests none."""
    return [replace(call, nargout=call.nargout or nargout) for call in calls]


def _count_outputs(file: FunctionFile) -> int:
    named_outputs = [name for name in file.signature.outputs if name != "varargout"]
    return max(len(named_outputs), 1)
