"""Description of the first mismatch and the final outcome, with the port's variable names."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from octport.checker.diagnosis.localization.mismatches import Mismatch
from octport.checker.diagnosis.localization.python_lines import PythonLine
from octport.checker.diagnosis.localization.trace_alignment import TraceAlignment
from octport.checker.diagnosis.localization.value_matching import are_rows_close, get_squeezed_shape
from octport.checker.diagnosis.statement_trace import StatementTrace
from octport.comparison.compare import Difference
from octport.execution.trace import Snapshot, compute_snapshot_indices

_MAX_SHOWN_ELEMENTS = 12
_EXCERPT_LENGTH = 4  # elements shown of a larger array
_MIN_DIGITS = 6
_MAX_DIGITS = 17


class FormattedValue(NamedTuple):
    """One row of the table of values."""

    side: str
    name: str
    shape: str
    numbers: str


@dataclass(frozen=True)
class DifferenceSummary:
    caption: str  # introduces `formatted_values`
    formatted_values: list[FormattedValue]
    outcome_sentences: list[str]  # the failures in the final result
    iteration: int | None = None

    def to_json(self) -> dict[str, object] | None:
        if not self.iteration:
            return None
        sides = {
            value.side.lower(): {"name": value.name, "shape": value.shape, "value": value.numbers}
            for value in self.formatted_values
        }
        return {"iteration": self.iteration, **sides}


def summarize_difference(alignment: TraceAlignment, mismatch: Mismatch | None) -> DifferenceSummary:
    outcome = _describe_outcome(alignment)
    if mismatch and mismatch.iteration_counts:
        python_count, octave_count = map(_format_iteration_count, mismatch.iteration_counts)
        caption = f"Your loop runs {python_count} in all, and Octave's runs {octave_count}."
        return DifferenceSummary(caption, [], outcome)

    if mismatch and mismatch.python_value and mismatch.octave_value:
        python, octave = mismatch.python_value, mismatch.octave_value
        python_name = _get_display_name(mismatch)
        octave_name = alignment.definition_pairs[mismatch.definition].name
        octave_text, python_text = _format_value_pair(octave, python)
        values = [
            FormattedValue("Octave", octave_name, _format_octave_size(octave), octave_text),
            FormattedValue("Python", python_name, _format_python_shape(python), python_text),
        ]
        caption = f"The first difference is in {python_name}{_describe_hit(alignment, mismatch)}:"
        return DifferenceSummary(caption, values, outcome, mismatch.hit_number)

    mutation = alignment.python_trace.argument_mutation
    if alignment.argument_mutation_line and mutation and mutation.before and mutation.after:
        before_text, after_text = _format_value_pair(mutation.before, mutation.after)
        shape = _format_python_shape(mutation.after)
        values = [
            FormattedValue("before", "", shape, before_text),
            FormattedValue("after", "", shape, after_text),
        ]
        return DifferenceSummary("The caller's array:", values, outcome)

    line = alignment.failing_line if alignment.python_trace.is_finished else None
    values = _format_operands(alignment, line) if line else []
    caption = "When it stops, the line is working with:" if values else ""
    return DifferenceSummary(caption, values, outcome)


def _describe_hit(alignment: TraceAlignment, mismatch: Mismatch) -> str:
    """Return a clause that names the iteration or call of `mismatch`, or "" if it ran once."""
    definition = mismatch.definition
    is_repeated = len(definition.events) > 1
    if not definition.line.loop_depth:
        return f", in call {mismatch.hit_number}" if is_repeated else ""
    is_repeated = is_repeated or len(alignment.definition_pairs[definition].events) > 1
    return f", on pass {mismatch.hit_number}" if is_repeated else ""


def build_annotation_labels(
    alignment: TraceAlignment, line: PythonLine | None, mismatch: Mismatch | None
) -> tuple[str, str]:
    """Return the labels for the Python annotation and the Octave annotation."""
    if mismatch is None or mismatch.definition.line is not line:
        if line is None or line is not alignment.failing_line:
            return "", ""
        label = "stops here" if alignment.python_trace.is_finished else "doesn't finish"
        return label, ""
    if mismatch.iteration_counts:
        python_count, octave_count = map(_format_iteration_count, mismatch.iteration_counts)
        return f"runs {python_count}", f"runs {octave_count}"
    python, octave = mismatch.python_value, mismatch.octave_value
    if not python or not octave:
        return "", ""
    python_name = _get_display_name(mismatch)
    octave_name = alignment.definition_pairs[mismatch.definition].name
    octave_text, python_text = _format_value_pair(octave, python)
    if get_squeezed_shape(python) != get_squeezed_shape(octave) or octave_text == python_text:
        shape = f"has shape {python.shape}" if python.shape else "is one number"
        return f"{python_name} {shape}", f"{octave_name} is {_format_octave_size(octave)}"
    if octave.size == 1:
        return f"{python_name} is {python_text}", f"{octave_name} is {octave_text}"
    return "", ""


def _get_display_name(mismatch: Mismatch) -> str:
    return "the result" if mismatch.definition.kind == "return" else mismatch.definition.name


def _format_octave_size(octave: Snapshot) -> str:
    return "x".join(map(str, octave.shape))


def _describe_outcome(alignment: TraceAlignment) -> list[str]:
    fault = alignment.failing_port.counterexample.fault
    assert fault
    sentences = [
        f"In the end {_describe_difference(difference)}." for difference in fault.differences[:1]
    ]
    if (octave_error := alignment.sample.outcome.error) and not fault.error:
        return [f"Octave stops: {octave_error.message.strip()}", "Your port returns a value."]
    if other_names := [difference.name for difference in fault.differences[1:]]:
        verb = "are" if len(other_names) > 1 else "is"
        sentences[0] += f" {' and '.join(other_names)} {verb} wrong too."
    if fault.error:
        sentences.append(f"Your port stops: {fault.error.message.strip()}")
    for name in fault.mutated_parameters:
        sentences.append(f"Your port changes its caller's {name}, which Octave never does.")
    return sentences


def _describe_difference(difference: Difference) -> str:
    if difference.kind != "value" or isinstance(difference.octave_value, str):
        return str(difference)
    # One array gives both numbers the same dtype.
    octave, python = np.array([difference.octave_value, difference.python_value])
    digits = _count_distinguishing_digits(octave, python)
    name = difference.name
    if difference.index:
        name += f"({', '.join(str(index + 1) for index in difference.index)})"
    octave_text, python_text = _format_number(octave, digits), _format_number(python, digits)
    return f"{name} is {octave_text} in Octave, but {python_text} in Python"


def _format_operands(alignment: TraceAlignment, line: PythonLine) -> list[FormattedValue]:
    trace = StatementTrace(alignment.python_trace, line)
    values = {}
    for node in line.nodes:
        if isinstance(node, ast.Name) and (snapshot := trace.get_snapshot(node)):
            values[node.id] = snapshot
    return [
        FormattedValue("Python", name, _format_python_shape(value), _format_elements(value))
        for name, value in values.items()
    ]


def _format_value_pair(octave: Snapshot, python: Snapshot) -> tuple[str, str]:
    """Format both values from their first differing element, with enough digits to differ."""
    if get_squeezed_shape(octave) != get_squeezed_shape(python) or not octave.size:
        return _format_elements(octave), _format_elements(python)
    index = int(are_rows_close(octave.elements[:, None], python.elements[:, None]).argmin())
    digits = _count_distinguishing_digits(octave.elements[index], python.elements[index])
    return _format_elements(octave, digits, index), _format_elements(python, digits, index)


def _count_distinguishing_digits(first: complex, second: complex) -> int:
    """Return the lowest precision at which the numbers print differently, or `_MIN_DIGITS`."""
    for digits in range(_MIN_DIGITS, _MAX_DIGITS + 1):
        if _format_number(first, digits) != _format_number(second, digits):
            return digits
    return _MIN_DIGITS


def _format_elements(value: Snapshot, digits: int = _MIN_DIGITS, first_index: int = 0) -> str:
    def format_row(numbers: Iterable[complex]) -> str:
        return " ".join(_format_number(number, digits) for number in numbers)

    if value.size == 1:
        return _format_number(value.elements[0], digits)
    shape = get_squeezed_shape(value)
    if value.size <= _MAX_SHOWN_ELEMENTS and len(value.shape) <= 2:
        rows = value.elements.reshape(value.shape if len(shape) == 2 else (1, -1), order="F")
        return f"[{'; '.join(map(format_row, rows))}]"
    linear_index = compute_snapshot_indices(value.size)[first_index]
    subscripts = np.unravel_index(linear_index, shape, order="F")
    if len(subscripts) > 1:
        location = f"row {subscripts[0] + 1}, column {subscripts[1] + 1}"
    else:
        location = f"element {subscripts[0] + 1}"
    excerpt = value.elements[first_index : first_index + _EXCERPT_LENGTH]
    return f"from {location}: {format_row(excerpt)} ..."


def _format_number(number: complex, digits: int) -> str:
    return f"{number + 0:.{digits}g}"  # adding 0 converts -0.0 to 0.0 and a bool to an int


def _format_python_shape(value: Snapshot) -> str:
    dtype_kind = value.elements.dtype.kind
    dtype_name = {"i": "int", "u": str(value.elements.dtype), "b": "bool"}.get(dtype_kind, "")
    is_list = value.python_type in ("list", "tuple")
    shape = f"{value.python_type} of {value.shape[0]}" if is_list else str(value.shape or "")
    return f"{shape} {dtype_name}".strip() or "float"


def _format_iteration_count(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"
