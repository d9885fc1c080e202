"""Capturing the calls that the user's examples make: a --call, a script, or a file's %! blocks."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from octport.errors import OriginalFailedError, OriginalTimeoutError
from octport.execution.calls import Call, Failure, FailureKind
from octport.execution.octave.runner import SCRIPT_FILE_NAME, OctaveRunner
from octport.syntax import ExampleBlock, ParseError, parse_source

_MAX_EXAMPLE_BLOCKS = 20


def build_labeled_examples(blocks: Sequence[ExampleBlock], file_name: str) -> dict[str, str]:
    return {
        f"the %!{block.kind} at line {block.line} of {file_name}": block.code
        for block in blocks[:_MAX_EXAMPLE_BLOCKS]
    }


def capture_example_calls(
    octave_runner: OctaveRunner, examples: Mapping[str, str], functions: Sequence[str]
) -> list[Call]:
    """Return the calls to `functions` in the `examples` that succeed.

    `examples` maps a label, which error messages quote, to Octave code.
    """
    calls: list[Call] = []
    failures = []
    results = octave_runner.capture_calls_per_script(list(examples.values()), functions)
    for label, (example_calls, outcome) in zip(examples, results, strict=True):
        if (error := outcome.error) is None:
            calls += example_calls
            continue
        failures.append(
            f"{label} fails in Octave itself: {_locate_failure(error, label, examples[label])}"
        )
        if error.kind is FailureKind.TIMEOUT:
            raise OriginalTimeoutError(f"{failures[-1]} If it only needs longer, give --timeout.")
    if failures and not calls:
        raise OriginalFailedError(failures[0])
    return calls


def _locate_failure(error: Failure, label: str, code: str) -> Failure:
    if "error sourcing" in error.message:  # Octave gives no details of a syntax error
        try:
            parse_source(code)
        except ParseError as parse_error:
            return Failure(f"syntax error: {parse_error.reason}", label, parse_error.line)
    return replace(error, file=label) if error.file == SCRIPT_FILE_NAME else error
