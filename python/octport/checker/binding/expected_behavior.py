"""What a port must do besides returning Octave's outputs: raise errors and print numbers."""

from typing import Any

import numpy as np

from octport.checker.binding.output_binding import OutputBinding
from octport.checker.originals.reference import Reference
from octport.comparison.compare import Difference
from octport.comparison.printed_text import compare_matching_lines
from octport.execution.calls import Failure, FailureKind, Sample
from octport.execution.values import Cell, Value, to_numeric_array
from octport.syntax import find_called_names

PRINTED_TEXT_NAME = "stdout"  # in a `Difference`, and for --ignore
_CLOCK_FUNCTIONS = {"tic", "toc", "clock", "cputime", "etime", "time", "now", "date"}


def may_raise(sample: Sample, error: Failure) -> bool:
    """Return whether the port may fail with `error` on `sample`."""
    is_exception = error.kind in (FailureKind.ERROR, FailureKind.EXIT)
    return is_exception and (sample.outcome.error is not None or sample.has_turned_complex)


def describe_missing_error(octave_error: Failure) -> Difference:
    message = octave_error.message.strip().partition("\n")[0]
    return Difference("the result", "type", (), f"the error {message!r}", "a value")


def replace_non_finite_results(
    output_binding: OutputBinding, sample: Sample, return_value: Any
) -> Any:
    """Return `return_value` with Octave's element in place of each NaN or Inf."""
    results = output_binding.extract_results(return_value)
    for index, output in zip(output_binding.result_indexes, sample.outcome.outputs, strict=False):
        if index is not None and index < len(results):
            results[index] = _replace_non_finite(results[index], output)
    return tuple(results) if output_binding.should_unpack else results[0]


def _replace_non_finite(result: Any, expected: Value) -> Any:
    match expected, result:
        case np.ndarray(), _ if (numbers := to_numeric_array(result)) is not None:
            is_finite = np.isfinite(numbers)
            if numbers.size and not is_finite.any():  # a single NaN may stand for a whole array
                return expected
            if numbers.size == expected.size:
                return np.where(is_finite, numbers, expected.reshape(numbers.shape))
        case dict(), dict() if expected.keys() == result.keys():
            return {name: _replace_non_finite(result[name], expected[name]) for name in result}
        case Cell(items=items), list() | tuple() if len(items) == len(result):
            return list(map(_replace_non_finite, result, items))
    return result


def fill_omitted_zero_outputs(
    output_binding: OutputBinding, sample: Sample, return_value: Any
) -> tuple[tuple[Any, ...], list[int]]:
    """Return the results with Octave's all-zero outputs for the absent ones, and their positions.

    A result is absent if it is None, or if `return_value` is too short to have it.
    """
    results = dict(enumerate(return_value if isinstance(return_value, tuple) else [return_value]))
    positions = []
    pairs = zip(output_binding.result_indexes, sample.outcome.outputs, strict=False)
    for position, (index, output) in enumerate(pairs):
        is_zero = isinstance(output, np.ndarray) and not output.any()
        if index is not None and results.get(index) is None and is_zero:
            results[index] = output
            positions.append(position)
    return tuple(map(results.get, range(max(results, default=-1) + 1))), positions


def reads_clock(reference: Reference) -> bool:
    """Return whether the original reads a clock, so that what it prints is not reproducible."""
    return any(
        find_called_names(function) & _CLOCK_FUNCTIONS
        for function in reference.function_nodes.values()
    )


def find_printed_difference(sample: Sample, printed_text: str) -> Difference | None:
    """Compare the numbers in the lines that both sides print with the same wording."""
    if sample.outcome.is_random or sample.has_turned_complex:
        return None
    message = compare_matching_lines(sample.outcome.printed_text, printed_text)
    return _PrintedDifference(PRINTED_TEXT_NAME, "value", (), message, "") if message else None


class _PrintedDifference(Difference):
    """A difference in printed text. `octave_value` describes both sides."""

    def __str__(self) -> str:
        return str(self.octave_value)
