"""Comparison of the text that two runs printed."""

import itertools
import math
import re
from collections.abc import Container

from octport.comparison.tolerance import DEFAULT_TOLERANCE, Tolerance

_NUMBER = re.compile(r"([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|[-+]?\b(?i:inf|nan)\b)")
_DISPLAY_FORMATTING = re.compile(r"Columns? \d+.*:|\[\d+,\d+\] =|\(\d+x\d+\)|\b\w+ =|\bnp\.\w+")
# A residual that is 0 in exact arithmetic may print as any number up to this magnitude.
_RESIDUE_TOLERANCE = 1e-9
_DISPLAY_RTOL = 1e-3  # Octave shows five digits, and fewer of the small elements of a matrix
_DISPLAY_ATOL = _DISPLAY_RTOL / 10
# Keeps a difference of exactly one in the last digit within the tolerance, despite rounding.
_LAST_DIGIT_MARGIN = 1.01
_MAX_DECIMAL_EXPONENT = 300  # 10.0**n overflows soon after


def compare_printed_text(
    octave_text: str, python_text: str, tolerance: Tolerance = DEFAULT_TOLERANCE
) -> str | None:
    """Describe the first pair of lines that differ by more than a last digit, or return None."""
    for octave_line, python_line in itertools.zip_longest(
        octave_text.split("\n"), python_text.split("\n")
    ):
        if octave_line != python_line and (
            octave_line is None
            or python_line is None
            or not _are_lines_equivalent(octave_line, python_line, tolerance)
        ):
            return _describe_lines(octave_line or "", python_line or "")
    return None


def compare_matching_lines(octave_text: str, python_text: str) -> str | None:
    """Compare the numbers in the lines that have the same wording in both texts.

    Lines of one wording are paired in order, and each number is as precise as it is printed.
    """
    python_groups = _group_lines_by_pattern(python_text)
    for pattern, octave_lines in _group_lines_by_pattern(octave_text).items():
        if not any(map(str.isalpha, pattern)):  # bare numbers have no wording to be paired by
            continue
        for lines in zip(octave_lines, python_groups.get(pattern, ()), strict=False):
            if not all(map(_are_roundings_of_one_number, *map(_NUMBER.findall, lines))):
                return _describe_lines(*lines)
    return None


def find_unstable_line_patterns(first: str, second: str) -> set[str]:
    """Return the line patterns that occur in both texts, but with different numbers or counts."""
    first_lines = _group_lines_by_pattern(first)
    second_lines = _group_lines_by_pattern(second)
    return {
        pattern
        for pattern in first_lines.keys() & second_lines.keys()
        if pattern
        and compare_printed_text("\n".join(first_lines[pattern]), "\n".join(second_lines[pattern]))
    }


def remove_matching_lines(line_patterns: Container[str], text: str) -> str:
    return "".join(
        line
        for line in text.splitlines(keepends=True)
        if _to_line_pattern(line) not in line_patterns
    )


def compare_printed_numbers(
    octave_text: str, python_text: str, tolerance: Tolerance = DEFAULT_TOLERANCE
) -> str | None:
    """Compare only the numbers, for values that each language displays in its own format."""
    python_text = python_text.replace("True", "1").replace("False", "0")
    octave_numbers, python_numbers = (
        _NUMBER.findall(_DISPLAY_FORMATTING.sub("", text)) for text in (octave_text, python_text)
    )
    for octave, python in itertools.zip_longest(octave_numbers, python_numbers):
        if (
            octave is None
            or python is None
            or not _is_close(float(octave), float(python), _DISPLAY_RTOL, _DISPLAY_ATOL, tolerance)
        ):
            return f"Octave shows {octave or 'nothing'} where Python shows {python or 'nothing'}"
    return None


def _describe_lines(octave_line: str, python_line: str) -> str:
    return f"Octave prints {octave_line!r} where Python prints {python_line!r}"


def _group_lines_by_pattern(text: str) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for line in text.splitlines():
        groups.setdefault(_to_line_pattern(line), []).append(line)
    return groups


def _to_line_pattern(line: str) -> str:
    """Return `line` with each number replaced by `#` and with normalized white space."""
    return " ".join(_NUMBER.sub(" # ", line).split())


def _are_lines_equivalent(octave_line: str, python_line: str, tolerance: Tolerance) -> bool:
    octave_words, octave_numbers = _split_line(octave_line)
    python_words, python_numbers = _split_line(python_line)
    if octave_words != python_words:
        return False
    return all(
        _are_printed_numbers_close(octave, python, tolerance)
        for octave, python in zip(octave_numbers, python_numbers, strict=True)
    )


def _split_line(line: str) -> tuple[list[str], list[str]]:
    """Return the stripped text around the numbers in `line`, and those numbers."""
    parts = _NUMBER.split(line)
    return [part.strip() for part in parts[::2]], parts[1::2]


def _are_printed_numbers_close(
    octave_number: str, python_number: str, tolerance: Tolerance
) -> bool:
    atol = max(_get_last_digit_unit(octave_number), _RESIDUE_TOLERANCE)
    return _is_close(
        float(octave_number), float(python_number), _RESIDUE_TOLERANCE, atol, tolerance
    )


def _are_roundings_of_one_number(first: str, second: str) -> bool:
    atol = max((_get_last_digit_unit(first) + _get_last_digit_unit(second)) / 2, _RESIDUE_TOLERANCE)
    return _is_close(float(first), float(second), _RESIDUE_TOLERANCE, atol)


def _get_last_digit_unit(number: str) -> float:
    """Return a little over one unit in the last decimal of `number`, or 0 if it has no decimals."""
    mantissa, _, exponent = number.lower().partition("e")
    if not (decimal_count := len(mantissa.partition(".")[2])):
        return 0.0
    last_digit_exponent = min(int(exponent or 0) - decimal_count, _MAX_DECIMAL_EXPONENT)
    return _LAST_DIGIT_MARGIN * 10.0**last_digit_exponent


def _is_close(
    a: float, b: float, rtol: float, atol: float, tolerance: Tolerance = DEFAULT_TOLERANCE
) -> bool:
    """Return whether `a` and `b` match to `rtol` or `atol`, each widened by `tolerance`."""
    rtol += tolerance.rtol or 0
    atol += tolerance.atol
    return math.isclose(a, b, rel_tol=rtol, abs_tol=atol) or (math.isnan(a) and math.isnan(b))
