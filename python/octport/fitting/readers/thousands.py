"""Detecting numbers that were split at an unquoted thousands separator."""

import re
from collections.abc import Sequence

from octport.errors import OctportError
from octport.fitting.readers.dialect import WHITESPACE_SEPARATOR, Dialect, TextLine, split_fields
from octport.fitting.readers.number_format import quote_excerpt

_LEADING_GROUP = re.compile(r"[+-]?[1-9]\d?\d?")
_FOLLOWING_GROUP = re.compile(r"\d{3}([.,]\d+)?")
_LEADING_ZERO = re.compile(r"[+-]?0\d")


def check_thousands_separators(
    lines: Sequence[TextLine], dialect: Dialect, notes: list[str]
) -> None:
    """Check rows that have no header to confirm their column count.

    A cell such as 000 or 050 is a digit group, unless another cell shows that the file pads its
    numbers with zeros. Without such a cell, 3,450 is valid as two integers and gets only a note.
    """
    if dialect.separator not in (",", WHITESPACE_SEPARATOR):
        return
    rows = [dialect.split_row(line.text) for line in lines]
    group_indices = [_find_digit_groups(cells) for cells in rows]
    padded_cells = [
        (line, cells, index, index in indices)
        for line, cells, indices in zip(lines, rows, group_indices, strict=True)
        for index, cell in enumerate(cells)
        if _LEADING_ZERO.match(cell) and cell.replace(".", "").replace(",", "").isdecimal()
    ]
    if padded_cells and all(is_group for *_, is_group in padded_cells):
        line, cells, index, _ = padded_cells[0]
        number = dialect.separator.join(cells[index - 1 : index + 1])
        raise OctportError(
            f"line {line.number}: {quote_excerpt(number)} seems to be one number, split at an "
            "unquoted thousands separator. Save the file without thousands separators, or add a "
            f"header that names all {dialect.column_count} columns"
        )
    _check_short_rows(lines, dialect)
    common_indices = set.intersection(*group_indices)
    if common_indices and dialect.column_count > 2 and dialect.separator == ",":
        number_on_left = dialect.column_offset + min(common_indices)
        notes.append(
            f"Columns {number_on_left} and {number_on_left + 1} are read as two numbers. "
            "If the comma between them is a thousands separator, remove it."
        )


def _check_short_rows(lines: Sequence[TextLine], layout: Dialect) -> None:
    """Name the cause if a row is short because its number, unlike the others, is below 1,000."""
    short_lines, advice = [], []
    for line in lines:
        if len(split_fields(line.text, layout.separator)) < layout.field_counts[0]:
            short_lines.append(line)
        else:
            advice.append(layout.describe_thousands(line.text))
    if short_lines and advice and all(advice):
        raise OctportError(
            f"line {short_lines[0].number} has fewer values than the other rows{advice[0]}"
        )


def _find_digit_groups(cells: Sequence[str]) -> set[int]:
    """Return the indices of the cells that could continue a number in the previous cell."""
    indices: set[int] = set()
    for index, cell in enumerate(cells[1:], start=1):
        previous = cells[index - 1]
        follows_group = index - 1 in indices and previous.isdecimal()
        if _FOLLOWING_GROUP.fullmatch(cell) and (
            follows_group or _LEADING_GROUP.fullmatch(previous)
        ):
            indices.add(index)
    return indices
