"""Distinguishing titles and headers from the first row of data.

A line is excluded only if it cannot be a malformed row, and each exclusion gets a note. An
ambiguous file is rejected with an error that names the option that resolves the ambiguity.
"""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from octport.errors import OctportError
from octport.fitting.readers.columns import split_column_list
from octport.fitting.readers.dialect import (
    WHITESPACE_SEPARATOR,
    Dialect,
    TextLine,
    extract_content,
    is_numeric_row,
)
from octport.fitting.readers.number_format import (
    is_malformed_number,
    is_missing_value,
    is_number,
    quote_excerpt,
)
from octport.fitting.readers.options import ReadOptions
from octport.fitting.readers.row_numbers import are_row_numbers

_WORD = r"[^\W\d][^\s,;]*"
_TWO_WORDS = re.compile(rf"{_WORD} +{_WORD}")
_WORD_THEN_TOKEN = re.compile(rf"{_WORD} +\S")
_FRACTION = re.compile(r"\d[.,]\d")
_SPACED_DECIMAL_COMMAS = re.compile(r" *-?\d+,\d+(, +-?\d+,\d+)+")


class HeaderInfo(NamedTuple):
    last_line_number: int  # the data starts after this line
    column_names: Sequence[str]  # one for each column, or none if there is no header
    notes: Sequence[str]


def find_header(
    all_lines: Sequence[TextLine],
    dialect: Dialect,
    options: ReadOptions,
    skipped_line: TextLine | None,
) -> HeaderInfo:
    """Find the titles and headers. With --skip, only `skipped_line` can be a header."""
    if options.skip is not None:
        names = dialect.split_row(skipped_line.text) if skipped_line else []
        is_header = len(names) == dialect.column_count and not all(map(_is_numeric, names))
        return HeaderInfo(options.skip, names if is_header else (), ())

    head = [
        line for line in all_lines if extract_content(line.text) or _is_hash_header(line, dialect)
    ]
    leading_lines = takewhile(lambda line: not _is_data_start(line, dialect), head)
    leading_rows = [_split_header(line, dialect) for line in leading_lines]
    headers = {
        index: cells for index, cells in enumerate(leading_rows) if _is_header(cells, dialect)
    }
    # Any other line above a header is a title. Below the header, a line with a number is data.
    preamble_length = max(headers, default=-1) + 1
    for cells in leading_rows[preamble_length:]:
        if _may_be_data(cells, dialect) and (headers or not _is_title(cells, dialect)):
            break
        preamble_length += 1
    if preamble_length == len(head):
        raise OctportError(f"there is no row of numbers after line {head[-1].number}")

    _check_decimal_commas(head[preamble_length:], dialect)
    if not headers and preamble_length:
        _check_name_count(head[preamble_length - 1], head[preamble_length:], dialect)
    notes = [
        f"Line {number} is not data: {quote_excerpt(text.strip())}"
        for number, text in head[:preamble_length]
    ]
    names = _choose_names(
        [row for row in headers.values() if len(row) == dialect.column_count], options
    )
    return HeaderInfo(head[preamble_length - 1].number if preamble_length else 0, names, notes)


def _is_hash_header(line: TextLine, dialect: Dialect) -> bool:
    """Return whether `line` is a header such as #,x,y, where # names the row numbers."""
    cells = dialect.split_cells(line.text)
    is_named = cells[:1] == ["#"] and len(cells) == dialect.column_count
    return is_named and dialect.separator != WHITESPACE_SEPARATOR and _is_header(cells, dialect)


def _split_header(line: TextLine, dialect: Dialect) -> list[str]:
    """Split `line`, keeping a # or % that is part of a name, as in `share % of total`."""
    cells = dialect.split_cells(extract_content(line.text))
    all_cells = dialect.split_cells(line.text)
    return all_cells if len(cells) < len(all_cells) == dialect.column_count else cells


def _choose_names(headers: Sequence[Sequence[str]], options: ReadOptions) -> list[str]:
    """Choose among lines that may be a title, the names and the units."""
    requested = {options.target, *split_column_list(options.features or "")}
    ranked = sorted(
        headers, key=lambda names: (not requested.isdisjoint(names), names[-1][0].isalpha())
    )[::-1]  # in a tie, the last line ranks first
    # A name that is empty in the best line is taken from the next best.
    return [next(filter(None, names), "") for names in zip(*ranked, strict=True)]


def _is_data_start(line: TextLine, dialect: Dialect) -> bool:
    """Return whether `line` is a row, or a malformed row that cannot be a title."""
    cells = dialect.split_row(line.text)
    if _is_pandas_default_header(cells):
        return False
    number_count = sum(map(is_number, cells))
    has_fraction = any(is_number(cell) and _FRACTION.search(cell) for cell in cells)
    is_malformed = len(cells) == dialect.column_count and (
        has_fraction or all(map(_is_numeric, cells))
    )
    is_mixed_row = (
        dialect.has_text
        and number_count > 0
        and dialect.column_offset + len(cells) >= dialect.field_counts[0]
        and len(cells) <= dialect.column_count
    )
    return (
        is_malformed
        or is_mixed_row
        or is_numeric_row(extract_content(line.text), dialect.separator)
    )


def _is_pandas_default_header(cells: Sequence[str]) -> bool:
    """Return whether `cells` are ,0,1,2 and so on, which pandas writes for unnamed columns."""
    return len(cells) > 2 and cells == ["", *map(str, range(len(cells) - 1))]


def _is_header(cells: Sequence[str], dialect: Dialect) -> bool:
    # With a whitespace separator, a name of two words splits into two cells.
    has_valid_width = len(cells) == dialect.column_count or (
        dialect.separator == WHITESPACE_SEPARATOR and len(cells) > dialect.column_count
    )
    is_named = not any(map(is_number, cells)) and not _may_be_data(cells, dialect)
    return has_valid_width and (is_named or _is_pandas_default_header(cells))


def _may_be_data(cells: Sequence[str], dialect: Dialect) -> bool:
    if len(cells) == dialect.column_count and any(map(is_number, cells)):
        return True
    numeric_count = sum(map(_is_numeric, cells))
    non_empty_count = sum(map(bool, cells))
    return numeric_count > 0 and 2 * numeric_count >= non_empty_count


def _is_numeric(cell: str) -> bool:
    return is_number(cell) or is_missing_value(cell) or is_malformed_number(cell)


def _is_title(cells: Sequence[str], dialect: Dialect) -> bool:
    """Return whether `cells` are a title, even if they include a number.

    A title starts with two words, as in "Housing data, 2024", or with a label. One word before a
    row, as in "about 2104,399900", is a malformed row.
    """
    if any(map(is_missing_value, cells)):
        return False
    leading_text = " ".join(cells) if dialect.separator == WHITESPACE_SEPARATOR else cells[0]
    is_too_short_for_row = len(cells) == 2 and dialect.column_count > 2  # such as "Run 3"
    if not any(map(is_number, cells)) or is_too_short_for_row:
        return bool(_WORD_THEN_TOKEN.match(leading_text))
    return bool(_TWO_WORDS.match(leading_text)) or (len(cells) == 2 and cells[0].endswith(":"))


def _check_name_count(line: TextLine, rows: Sequence[TextLine], dialect: Dialect) -> None:
    """Reject a header whose width differs from that of `rows`.

    Such a mismatch indicates unquoted decimal commas or a missing column.
    """
    names = dialect.split_cells(extract_content(line.text))
    if len(names) < 2 or any(map(is_number, names)):
        return
    # pandas prints its names indented, and R quotes them.
    lacks_one_name = len(names) == dialect.column_count - 1 and line.text.startswith((" ", '"'))
    first_cells = [dialect.split_row(row.text)[0] for row in rows]
    if lacks_one_name and (
        rows[0].text.startswith('"')
        or are_row_numbers([float(cell) if cell.isdecimal() else -1 for cell in first_cells])
    ):
        raise OctportError(
            f"line {line.number} has one name too few, so the first column may hold row numbers. "
            f"Pass --skip {line.number}, and choose the columns by number with --features"
        )
    message = (
        f"line {line.number} names {len(names)} columns, "
        f"but the rows have {dialect.column_count} values"
    )
    if dialect.column_count < len(names) <= dialect.field_counts[-1] - dialect.column_offset:
        raise OctportError(
            f"{message}: the last column, {quote_excerpt(names[-1])}, is empty in line "
            f"{rows[0].number}. Choose y with --target, and other columns with --features"
        )
    spaced_separator = f"{dialect.separator} "
    is_prose = dialect.separator == WHITESPACE_SEPARATOR or (
        spaced_separator in line.text and spaced_separator not in rows[0].text
    )
    if not is_prose:
        if len(names) < dialect.column_count:
            message += dialect.describe_thousands(rows[0].text)
        else:
            message += ". If the last columns are empty, choose y with --target"
        raise OctportError(f"{message}. If the rows are right, pass --skip {line.number}")


def _check_decimal_commas(lines: Sequence[TextLine], dialect: Dialect) -> None:
    if dialect.separator == "," and all(
        _SPACED_DECIMAL_COMMAS.fullmatch(text) for _, text in lines
    ):
        raise OctportError(
            f"line {lines[0].number}: in {quote_excerpt(lines[0].text.strip())}, some commas "
            "seem to be decimal marks. Separate the columns with semicolons or tabs"
        )
