"""Localization of a wrong number in printed text."""

import ast
import re
from decimal import Decimal

from octport.checker.diagnosis.localization.octave_lines import OctaveLine
from octport.checker.diagnosis.localization.python_lines import PythonLine
from octport.checker.diagnosis.localization.trace_alignment import TraceAlignment
from octport.checker.diagnosis.statement_trace import StatementTrace
from octport.syntax import nodes

_PRINTED_TEXT_NAME = "stdout"  # the name of its `Difference`
_OCTAVE_PRINT_FUNCTIONS = {"disp", "display", "printf", "fprintf", "puts", "fputs", "fdisp"}
_NUMBER_PATTERN = re.compile(r"-?\d+\.?\d*(?:[eE][-+]?\d+)?")
_WORD_PATTERN = re.compile(r"(?<![%\w])[^\W\d]+")


def find_wrong_print(alignment: TraceAlignment) -> PythonLine | None:
    """If the printed text differs, return the first print of a number that Octave did not print."""
    if not any(difference.name == _PRINTED_TEXT_NAME for difference in alignment.fault.differences):
        return None
    lines = [
        line
        for line in alignment.python_lines
        if line.read_names & {"print", "write"}
        and line.location in alignment.python_trace.first_event_indices
    ]
    expected = set(map(Decimal, _NUMBER_PATTERN.findall(alignment.sample.outcome.printed_text)))
    for line in lines:
        for value in _list_printed_values(alignment, line):
            if not any(_is_rounded_to(value, number) for number in expected):
                return line
    return next(iter(lines), None)


def _list_printed_values(alignment: TraceAlignment, line: PythonLine) -> list[float]:
    """Return the elements of the outermost numeric expressions of `line`."""
    trace = StatementTrace(alignment.python_trace, line)
    values: list[float] = []
    operands: set[ast.AST] = set()
    for node in line.nodes:
        if node not in operands and (snapshot := trace.get_snapshot(node)):
            operands.update(ast.walk(node))
            values += snapshot.elements.real.tolist()
    return values


def _is_rounded_to(value: float, number: Decimal) -> bool:
    last_digit = Decimal(1).scaleb(int(number.as_tuple().exponent))
    return abs(value - float(number)) <= float(last_digit) / 2


def find_octave_print(alignment: TraceAlignment, line: PythonLine) -> OctaveLine | None:
    """Return the original's print statement that shares the most words with `line`."""
    words = set(_WORD_PATTERN.findall(line.text))

    def count_shared_words(octave_line: OctaveLine) -> int:
        strings = [node for node in octave_line.expression_nodes if isinstance(node, nodes.String)]
        return sum(len(words.intersection(_WORD_PATTERN.findall(node.value))) for node in strings)

    lines = [other for other in alignment.octave_lines if other.tokens & _OCTAVE_PRINT_FUNCTIONS]
    return max(lines, key=count_shared_words, default=None)
