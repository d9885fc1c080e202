"""Localization of faults in conditions: a wrong branch, a wrong input check or a missing one."""

import ast
from collections.abc import Collection

from octport.checker.diagnosis.localization.definitions import PythonDefinitionSite
from octport.checker.diagnosis.localization.mismatches import Mismatch, is_truncated
from octport.checker.diagnosis.localization.octave_lines import OctaveLine
from octport.checker.diagnosis.localization.python_lines import PythonLine
from octport.checker.diagnosis.localization.similarity import (
    compute_token_similarity,
    count_octave_tokens,
    count_python_tokens,
)
from octport.checker.diagnosis.localization.trace_alignment import TraceAlignment

OCTAVE_ERROR_FUNCTIONS = frozenset({"error", "assert", "print_usage", "validateattributes"})
_MIN_CHECK_SIMILARITY = 0.4


def find_divergent_condition(
    alignment: TraceAlignment, upstream: Collection[PythonDefinitionSite], mismatch: Mismatch | None
) -> PythonLine | None:
    """Return the first `if` before `mismatch` that branches unlike Octave's on equal values."""
    if not alignment.octave_trace.events or not alignment.python_trace.is_finished:
        return None
    start_times = alignment.python_trace.first_event_indices
    conditions = [
        condition
        for definition in alignment.definition_pairs
        if definition.kind == "assignment" and _has_different_hit_count(alignment, definition)
        if (condition := _find_executed_condition(alignment, definition.line))
        if condition in upstream and condition in alignment.definition_pairs
        if mismatch is None or start_times[condition.line.location] <= mismatch.trace_time
        if _has_correct_operands(alignment, condition.line)
    ]
    lines = [condition.line for condition in conditions]
    return min(lines, key=lambda line: start_times[line.location], default=None)


def _has_different_hit_count(alignment: TraceAlignment, definition: PythonDefinitionSite) -> bool:
    octave = alignment.definition_pairs[definition]
    has_run = definition.line.location in alignment.python_trace.first_event_indices
    if not octave.line.condition or (has_run and not definition.events):  # or it is not numeric
        return False
    if not definition.events or not octave.events:
        return bool(definition.events or (octave.events and not alignment.fault.error))
    is_comparable = (
        definition.function_name == alignment.failing_port.bound_port.function_name
        and definition.line.loop_depth == octave.line.loop_depth
        and not (is_truncated(definition.events) or is_truncated(octave.events))
        and not alignment.fault.error
    )
    return is_comparable and len(definition.events) != len(octave.events)


def _find_executed_condition(
    alignment: TraceAlignment, line: PythonLine
) -> PythonDefinitionSite | None:
    """Return the innermost `if` around `line` that ran."""
    for ancestor in line.ancestors:
        has_run = ancestor.location in alignment.python_trace.first_event_indices
        if has_run and isinstance(ancestor.node, ast.If):
            return alignment.definition_index.by_line[ancestor][0]
    return None


def _has_correct_operands(alignment: TraceAlignment, line: PythonLine) -> bool:
    """Return whether the variables that `line` reads and the loops around it match Octave's."""
    index = alignment.definition_index
    sources = [header for ancestor in line.ancestors for header in index.by_line[ancestor]]
    for name in line.read_names:
        sources += index.find_reaching_definitions(line, name)
    return not any(source in alignment.mismatches for source in sources)


def find_rejecting_line(alignment: TraceAlignment) -> PythonLine | None:
    """Return the port's own input check, if that raised the error."""
    line = alignment.failing_line if alignment.python_trace.is_finished else None
    return _get_check_line(line) if line else None


def _get_check_line(line: PythonLine) -> PythonLine | None:
    """Return the line with the condition under which `line` raises, if it is such a statement."""
    if isinstance(line.node, ast.Raise) and line.parent and isinstance(line.parent.node, ast.If):
        return line.parent
    return line if isinstance(line.node, ast.Assert) else None


def find_octave_error_line(alignment: TraceAlignment) -> OctaveLine | None:
    """Return the original's statement that raised on the sample, if the port did not raise."""
    error = alignment.sample.outcome.error
    if error is None or alignment.fault.error:
        return None
    lines = [
        line
        for line in alignment.octave_lines
        if line.file == error.file and line.line_number <= error.line
    ]
    raising_lines = [line for line in lines if line.tokens & OCTAVE_ERROR_FUNCTIONS]
    return next(reversed(raising_lines or lines), None)


def find_error_check(alignment: TraceAlignment) -> PythonLine | None:
    """If only the original raised, return the port's check for that, or where one belongs."""
    error_line = find_octave_error_line(alignment)
    if error_line is None:
        return None
    return find_ported_check(alignment, error_line) or _find_following_line(alignment, error_line)


def find_ported_check(alignment: TraceAlignment, error_line: OctaveLine) -> PythonLine | None:
    """Return the port's check that resembles the one of `error_line` more than any other."""
    octave_checks = [
        line for line in alignment.octave_lines if line.tokens & OCTAVE_ERROR_FUNCTIONS
    ]

    def compute_similarity(python: PythonLine, octave: OctaveLine) -> float:
        names = alignment.matcher.octave_variable_names[python.function_name]
        return compute_token_similarity(
            count_python_tokens(python.nodes, names),
            count_octave_tokens((octave.condition or octave).expression_nodes),
        )

    similarities = {
        check: similarity
        for check in filter(None, map(_get_check_line, alignment.python_lines))
        if (similarity := compute_similarity(check, error_line)) >= _MIN_CHECK_SIMILARITY
        if all(compute_similarity(check, other) <= similarity for other in octave_checks)
    }
    return max(similarities, key=similarities.__getitem__, default=None)


def _find_following_line(alignment: TraceAlignment, error_line: OctaveLine) -> PythonLine | None:
    """Return the first line of the port that computes something from after `error_line`."""
    for definition in alignment.python_definitions:
        octave = alignment.definition_pairs.get(definition)
        if (
            octave
            and octave.line.function is error_line.function
            and octave.line.line_number > error_line.line_number
        ):
            return definition.line
    return None
