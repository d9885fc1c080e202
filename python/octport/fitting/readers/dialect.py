"""The reference parser for one line of a text file."""

import csv
import re
from collections.abc import Sequence
from typing import NamedTuple

from octport.errors import OctportError
from octport.fitting.readers.number_format import (
    AmbiguousNumberError,
    NumberFormat,
    is_missing_value,
    is_number,
    quote_excerpt,
)

WHITESPACE_SEPARATOR = " "  # any run of spaces and tabs
# A no-break space before three digits is a thousands separator.
_WHITESPACE_RUN = re.compile(r"(?!(?<=\d)[\xa0\u202f]\d{3})\s+")
# After a number, % is a percent sign unless words follow it.
_TRAILING_COMMENT_START = re.compile(r"""\s[%#](?! *[,;\t]|")|(?<=\d)[%#](?= *[^\W\d])""")
_OVERFLOWED_CELL = re.compile(r"#{3,}[,;\t]-?\d")  # a number too wide for its column
_FIRST_WORD = re.compile(r"[^\s,;|]*")
_QUOTED_OR_BARE_FIELD = re.compile(r'"[^"]*"(?!\S)|\S+')
_GROUPED_DIGITS = re.compile(r"(?<![\d.])[1-9]\d?\d?,\d{3}(?!\d)")


class TextLine(NamedTuple):
    number: int
    text: str


class Dialect(NamedTuple):
    separator: str
    column_count: int
    number_format: NumberFormat = NumberFormat()
    column_offset: int = 0  # empty columns on the left
    field_counts: range = range(0)  # valid for a line, including its empty fields
    has_text: bool = False  # most rows have a non-numeric cell
    selection: tuple[int, ...] = ()  # indices of the columns to read; empty for all, in order

    @property
    def used_indices(self) -> Sequence[int]:
        return self.selection or range(self.column_count)

    @property
    def has_unused_columns(self) -> bool:
        return len(self.used_indices) < self.column_count

    def select_columns(self, column_numbers: Sequence[int]) -> Dialect:
        return self._replace(
            selection=tuple(number - self.column_offset - 1 for number in column_numbers)
        )

    def split_cells(self, text: str) -> list[str]:
        cells = split_line(text, self.separator)
        return cells if any(cells[: self.column_offset]) else cells[self.column_offset :]

    def split_row(self, text: str) -> list[str]:
        """Return the cells of a line. A # or % in a text cell does not start a comment."""
        cells = self.split_cells(text)
        if self.has_text and len(cells) <= self.column_count:
            return cells
        return self.split_cells(extract_content(text))

    def is_data(self, line: TextLine) -> bool:
        """Return False for a blank line or a comment."""
        if extract_content(line.text):
            return True
        if not self.has_text:
            return False
        try:
            self._parse_row(line.number, line.text)
        except OctportError:
            return False
        if line.text.lstrip().startswith('"'):
            return True
        raise OctportError(
            f"line {line.number}: {quote_excerpt(line.text.strip())} could be a comment or a row. "
            "Remove the line, or put its first cell in double quotes"
        )

    def parse_line(self, line: TextLine) -> list[float]:
        """Return the used values of a non-empty `line`. The fast paths must match this result."""
        text = extract_content(line.text)
        if not self.has_unused_columns:
            return self._parse_row(line.number, text)
        try:
            return self._parse_row(line.number, line.text)  # an unused cell may contain # or %
        except OctportError:
            if not text or not _TRAILING_COMMENT_START.search(line.text):
                raise
            return self._parse_row(line.number, _strip_comment(line.text))

    def _parse_row(self, line_number: int, text: str) -> list[float]:
        fields = split_fields(text, self.separator)
        if any(fields[: self.column_offset]):
            raise OctportError(
                f"line {line_number} has a value before column {self.column_offset + 1}, "
                "where the other rows start"
            )
        cells = _strip_trailing_blanks(fields[self.column_offset :])
        # An extra or a missing field shifts the columns. Unused cells can hide such a shift.
        is_last_column_parsed = len(cells) >= self.column_count and self._uses_last_column()
        if self.has_unused_columns and not is_last_column_parsed:
            if len(fields) not in self.field_counts:
                raise self._build_width_error(line_number, text, len(fields) - self.column_offset)
            cells += [""] * (self.column_count - len(cells))
        values = [
            self._parse_cell(line_number, cells, index)
            for index in self.used_indices
            if index < len(cells)
        ]
        if len(cells) != self.column_count:
            if not self.has_unused_columns:  # an extra cell may be a remark
                for index in range(self.column_count, len(cells)):
                    self._parse_cell(line_number, cells, index)
            raise self._build_width_error(line_number, text, len(cells))
        return values

    def _uses_last_column(self) -> bool:
        return self.column_count - 1 in self.used_indices

    def _parse_cell(self, line_number: int, cells: Sequence[str], index: int) -> float:
        try:
            return self.number_format.parse(cells[index])
        except OctportError as error:
            message = f"line {line_number}, column {self.column_offset + index + 1}: {error}"
            if (
                not isinstance(error, AmbiguousNumberError)
                and max(len(cells), self.column_count) > 2
            ):
                message += ". To fit other columns only, choose them with --target and --features"
            raise OctportError(message) from error

    def _build_width_error(self, line_number: int, text: str, cell_count: int) -> OctportError:
        message = (
            f"line {line_number}: there should be {self.column_count} values, "
            f"as in the other rows, but {quote_excerpt(text.strip())} has {cell_count}"
        )
        return OctportError(message + self.describe_thousands(text))

    def describe_thousands(self, text: str) -> str:
        """Return a sentence to append to a column-count error, if `text` may have split numbers."""
        if self.separator == "," and '"' not in text and (match := _GROUPED_DIGITS.search(text)):
            return f". If {match[0]} is one number, remove the unquoted thousands separators"
        return ""


def extract_content(text: str) -> str:
    """Return `text` without its comment and trailing separators. The result may be empty."""
    if "%" in text or "#" in text:
        stripped = text.lstrip(" \t\"',;")
        first_word = _FIRST_WORD.findall(stripped, 0, 20)[0].rstrip("\"'")
        if is_missing_value(first_word) or _OVERFLOWED_CELL.match(stripped):  # not a comment
            return text
        if stripped.startswith(("%", "#")) and not text.lstrip().startswith((",", ";")):
            return ""
        text = _strip_comment(text)
    is_blank = not text.strip(" \t,;|\"'\xa0").strip()
    return "" if is_blank else text.rstrip().rstrip(" \t,;")


def split_line(text: str, separator: str) -> list[str]:
    """Return the unquoted cells of `text`, without trailing empty cells."""
    return _strip_trailing_blanks(split_fields(text, separator))


def split_fields(text: str, separator: str) -> list[str]:
    """Return all fields of a line, unquoted, including the empty ones at its end."""
    if separator == WHITESPACE_SEPARATOR:
        cells = (
            _QUOTED_OR_BARE_FIELD.findall(text)
            if '"' in text
            else _WHITESPACE_RUN.split(text.strip())
        )
    elif '"' in text:
        try:
            cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
        except csv.Error:  # a field over the csv module's size limit, which cannot be a number
            cells = [text]
    else:
        cells = text.split(separator)
    cells = [cell.strip() for cell in cells]
    if '"' in text or "'" in text:
        cells = [_strip_quotes(cell) for cell in cells]
    return cells


def is_numeric_row(text: str, separator: str) -> bool:
    """Return whether `text` consists of two or more numbers."""
    cells = [cell for cell in split_line(text, separator) if cell]
    # "1,5 234,5" is two numbers with decimal commas, not three with a space in the middle one.
    has_inner_space = separator == "," and any(" " in cell for cell in cells)
    return len(cells) > 1 and not has_inner_space and all(map(is_number, cells))


def _strip_comment(text: str) -> str:
    """Remove a trailing comment. A # or % inside double quotes does not start one."""
    for match in _TRAILING_COMMENT_START.finditer(text):
        if text.count('"', 0, match.start()) % 2 == 0:
            return text[: match.start()]
    return text


def _strip_trailing_blanks(cells: list[str]) -> list[str]:
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _strip_quotes(cell: str) -> str:
    is_quoted = len(cell) > 1 and cell[0] == cell[-1] and cell[0] in "\"'"
    return cell[1:-1].strip() if is_quoted else cell
