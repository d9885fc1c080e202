"""Parsing and classifying one cell of a text file."""

import math
import re
from collections.abc import Iterable
from typing import NamedTuple

from octport.errors import OctportError

_MAX_EXCERPT_LENGTH = 60
_OTHER_MARK = {".": ",", ",": "."}
_PLAIN_NUMBER = {
    mark: re.compile(rf"[+\-\u2212]?(\d+([{mark}]\d*)?|[{mark}]\d+)([eE][+-]?\d+)?", re.ASCII)
    for mark in _OTHER_MARK
}
_GROUPED_NUMBER = {
    mark: re.compile(
        rf"[+\-\u2212]?[1-9]\d?\d?([{other} '\u2019\xa0\u202f])\d{{3}}(\1\d{{3}})*([{mark}]\d*)?",
        re.ASCII,
    )
    for mark, other in _OTHER_MARK.items()
}
_NUMBER_WITH_UNIT = re.compile(r"\W?\d+[.,]\d+ ?[^\s\d]{1,6}")
_MISSING_VALUE = re.compile(
    r"[+-]?(nan|inf|infinity)|na|#?n/a|<na>|null|none|missing|\?+|no(t available| data| value)",
    re.IGNORECASE,
)
# Spreadsheet error values, including the localized ones.
_SPREADSHEET_ERROR = re.compile(r"#(N/[A-Z]|NV|[\xa1\xbf]?[A-Z/0]+[!?])")


class AmbiguousNumberError(OctportError):
    """A cell such as 1,234, whose value depends on the decimal mark."""


class NumberFormat(NamedTuple):
    """The decimal mark and the digit grouping of a file."""

    decimal_mark: str = "."
    has_thousands_separator: bool = False  # the other mark is known to separate thousands

    def parse(self, cell: str) -> float:
        mark = self.decimal_mark
        other_mark = _OTHER_MARK[mark]
        if _PLAIN_NUMBER[mark].fullmatch(cell):
            return _parse_float(cell, mark)
        is_grouped = _GROUPED_NUMBER[mark].fullmatch(cell)
        is_decimal = _PLAIN_NUMBER[other_mark].fullmatch(cell)
        if is_grouped and is_decimal and not self.has_thousands_separator:
            raise AmbiguousNumberError(
                f"{quote_excerpt(cell)} could be {cell.replace(other_mark, '')} "
                f"or {_parse_float(cell, other_mark):g}. "
                f'Give the decimal mark: --decimal "{mark}" for the first, '
                f'--decimal "{other_mark}" for the second'
            )
        if is_grouped:
            return _parse_float(re.sub(rf"[^\d{mark}+\-\u2212]", "", cell), mark)
        if is_decimal:
            return _parse_float(cell, other_mark)
        raise OctportError(
            f"{quote_excerpt(cell)} is not a number" if cell else "the cell is empty"
        )


def infer_number_format(cells: Iterable[str], default_mark: str) -> NumberFormat:
    """Infer the format by majority among the `cells` that are valid with only one decimal mark."""
    cells_by_mark: dict[str, list[str]] = {mark: [] for mark in _OTHER_MARK}
    for cell in cells:
        marks = _list_possible_marks(cell)
        if len(marks) == 1:
            cells_by_mark[marks[0]].append(cell)
    candidates = (default_mark, _OTHER_MARK[default_mark])  # the first wins a tie
    decimal_mark = max(candidates, key=lambda mark: len(cells_by_mark[mark]))
    thousands_mark = _OTHER_MARK[decimal_mark]
    has_thousands_separator = any(thousands_mark in cell for cell in cells_by_mark[decimal_mark])
    return NumberFormat(decimal_mark, has_thousands_separator)


def is_number(cell: str) -> bool:
    return bool(_PLAIN_NUMBER["."].fullmatch(cell) or _list_possible_marks(cell))


def is_missing_value(cell: str) -> bool:
    """Return whether `cell` is a placeholder for a number, such as NaN or #DIV/0!."""
    return bool(_MISSING_VALUE.fullmatch(cell) or _SPREADSHEET_ERROR.fullmatch(cell))


def is_malformed_number(cell: str) -> bool:
    """Return whether `cell` resembles a number (6.1o1, $17, 2.5 kg) more than a name (x10, 1st)."""
    digit_count, letter_count = sum(map(str.isdigit, cell)), sum(map(str.isalpha, cell))
    return (digit_count > letter_count and not cell.isidentifier()) or bool(
        _NUMBER_WITH_UNIT.fullmatch(cell)
    )


def quote_excerpt(text: str) -> str:
    """Return `text` truncated, quoted and escaped for a message."""
    if len(text) > _MAX_EXCERPT_LENGTH:
        text = text[: _MAX_EXCERPT_LENGTH - len("...")] + "..."
    return repr(text)


def _list_possible_marks(cell: str) -> list[str]:
    return [
        mark
        for mark in _OTHER_MARK
        if _PLAIN_NUMBER[mark].fullmatch(cell) or _GROUPED_NUMBER[mark].fullmatch(cell)
    ]


def _parse_float(digits: str, mark: str) -> float:
    value = float(digits.replace(mark, ".").replace("\u2212", "-"))
    if math.isinf(value):
        raise OctportError(f"{quote_excerpt(digits)} is too large a number")
    return value
