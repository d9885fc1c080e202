"""The kinds of example that an Octave function can have, and the capture of their calls."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from octport.checker.failure import Signature
from octport.checker.originals.function_file import FunctionFile
from octport.errors import OctportError
from octport.execution.calls import Call
from octport.execution.octave.call_capture import build_labeled_examples, capture_example_calls
from octport.execution.octave.runner import OctaveRunner
from octport.execution.values import to_numeric_array, to_octave
from octport.syntax import ExampleBlock

_SCRIPT_TIMEOUT_FACTOR = 3  # a script's timeout is this multiple of a call's
_MAX_TRANSPOSED_VECTORS = 4


@dataclass(frozen=True)
class ExampleCode:
    """The Octave code of --call or --script."""

    text: str
    display_name: str  # for messages
    is_script: bool = False


@dataclass(frozen=True)
class ExampleBlocks:
    """%!test and %!demo blocks of the function's own file."""

    blocks: Sequence[ExampleBlock]


@dataclass(frozen=True)
class ExampleArguments:
    """The Python values that were passed to `assert_parity`."""

    values: Sequence[Any]


@dataclass(frozen=True)
class ExampleCalls:
    """Calls that are already known."""

    calls: Sequence[Call]
    bundled_name: str = ""  # the bundled original that they were taken from, if any


type Example = ExampleCode | ExampleBlocks | ExampleArguments | ExampleCalls


def capture_calls(file: FunctionFile, example: Example | None) -> Sequence[Call]:
    """Return the calls of `file` that `example` makes. Raise OctportError if there are none."""
    signature = file.signature
    match example:
        case ExampleCode():
            calls = capture_code_calls(file.octave_runner, example, [signature.name])
            return _require_calls(calls, signature, example.display_name)
        case ExampleBlocks(blocks):
            code_by_label = build_labeled_examples(blocks, signature.file_name)
            calls = capture_example_calls(file.octave_runner, code_by_label, [signature.name])
            return _require_calls(calls, signature, next(iter(code_by_label)))
        case ExampleArguments(values):
            return [_build_call_from_arguments(file, values)]
        case ExampleCalls():
            return example.calls
    raise OctportError(
        f"{signature.file_name} has no %!test or %!demo. {format_call_hint(signature)}"
    )


def capture_code_calls(
    octave_runner: OctaveRunner, code: ExampleCode, function_names: Sequence[str]
) -> list[Call]:
    """Run `code`, and return its direct and indirect calls of `function_names`."""
    if code.is_script:
        timeout = octave_runner.timeout * _SCRIPT_TIMEOUT_FACTOR
        octave_runner = replace(octave_runner, timeout=timeout)
    return capture_example_calls(octave_runner, {code.display_name: code.text}, function_names)


def format_call_hint(signature: Signature) -> str:
    """Return a request for an example, with a --call option for the user to fill in."""
    names = [name for name in signature.parameters if name not in ("~", "varargin")]
    outputs = [name for name in signature.outputs if name != "varargout"] or ["result"]
    targets = outputs[0] if len(outputs) == 1 else f"[{', '.join(outputs)}]"
    code = "".join(f"{name} = ...; " for name in names)
    code += f"{targets} = {signature.name}({', '.join(names)})"
    return f'Give an example, with your own values for the dots:\n  --call "{code}"'


def _require_calls(calls: list[Call], signature: Signature, example_name: str) -> list[Call]:
    if not calls:
        raise OctportError(
            f"{example_name} never calls {signature.name}. {format_call_hint(signature)}"
        )
    return calls


def _build_call_from_arguments(file: FunctionFile, values: Sequence[Any]) -> Call:
    """Return the call with `values`. A 1-D array is a column unless Octave rejects that."""

    def build_call(row_indexes: set[int]) -> Call:
        args = (to_octave(value, as_row=index in row_indexes) for index, value in enumerate(values))
        return Call(file.signature.name, tuple(args), 0)

    flat_indexes = [
        index
        for index, value in enumerate(values)
        if getattr(to_numeric_array(value), "ndim", 0) == 1
    ]
    if flat_indexes:
        for call in map(build_call, _list_row_index_sets(flat_indexes)):
            error = file.octave_runner.run_calls([replace(call, nargout=1)])[0].error
            if error is None:
                return call
            if error.is_terminated:
                raise OctportError(f"{call.function} fails in Octave itself: {error}")
    return build_call(set())


def _list_row_index_sets(flat_indexes: Sequence[int]) -> list[set[int]]:
    """Return the subsets of `flat_indexes` to try as rows: none, all, then the smallest first."""
    subsets = [set(), set(flat_indexes)]
    transposable = flat_indexes[:_MAX_TRANSPOSED_VECTORS]
    for count in range(1, len(transposable)):
        subsets += map(set, itertools.combinations(transposable, count))
    return subsets
