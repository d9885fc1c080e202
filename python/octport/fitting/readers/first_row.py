"""Checking that the first row of a file without a header is data."""

from collections.abc import Sequence
from itertools import compress

from octport.errors import OctportError
from octport.fitting.readers.dialect import Dialect, TextLine
from octport.fitting.readers.header import HeaderInfo
from octport.fitting.readers.number_format import AmbiguousNumberError, is_number, quote_excerpt

# A first row of consecutive integers is ambiguous if this many rows have no similar integer.
_MIN_ROWS_TO_REJECT = 8
_MIN_YEAR = 1001
_YEAR_DIGITS = 4


def check_first_row(
    rows: Sequence[TextLine], dialect: Dialect, header: HeaderInfo, notes: list[str]
) -> None:
    """If there is no header, check that `rows[0]` is data. Append any warning to `notes`."""
    if header.column_names:
        return
    try:
        dialect.parse_line(rows[0])
    except OctportError as error:
        if isinstance(error.__cause__, AmbiguousNumberError):
            raise
        raise OctportError(f"{error}. {_format_skip_advice(rows[0])}") from None
    if _may_be_numbered_header(rows[0], dialect):
        notes.append(_check_numbered_header(rows, dialect))
    last_column_number = dialect.column_offset + dialect.column_count
    if dialect.field_counts[-1] > last_column_number and dialect.separator != "|":
        notes.append(f"The rows end in an empty column after column {last_column_number}.")
    if dialect.has_text:
        notes.append(f"Line {rows[0].number} is read as data. {_format_skip_advice(rows[0])}.")


def _may_be_numbered_header(line: TextLine, dialect: Dialect) -> bool:
    """Return whether `line` has consecutive integers, such as pandas' column names or years."""
    cells = list(filter(is_number, dialect.split_row(line.text)))
    if not all(cell.isdecimal() and len(cell) <= _YEAR_DIGITS for cell in cells):
        return False
    first = int(cells[0])
    is_consecutive = list(map(int, cells)) == list(range(first, first + len(cells)))
    return is_consecutive and (first == 0 or first >= _MIN_YEAR or len(cells) > 2)


def _check_numbered_header(lines: Sequence[TextLine], dialect: Dialect) -> str:
    """Return a note that `lines[0]` is read as data, or raise if it is unlike the other rows."""
    first, *rest = lines
    first_cells = dialect.split_row(first.text)
    max_digit_count = max(map(len, filter(is_number, first_cells))) + 1
    all_columns = zip(*(dialect.split_row(line.text) for line in rest), strict=False)
    has_similar_integer = [
        any(cell.isdecimal() and len(cell) <= max_digit_count for cell in column)
        for column in compress(all_columns, map(is_number, first_cells))
    ]
    # Two consecutive integers are often data, so both columns must differ from the first row.
    # With more columns, one that differs is enough.
    resembles_data = (
        all(has_similar_integer) if dialect.column_count > 2 else any(has_similar_integer)
    )
    if len(rest) >= _MIN_ROWS_TO_REJECT and not resembles_data:
        raise OctportError(
            f"line {first.number}: {quote_excerpt(first.text.strip())} could be a header or data. "
            f"Pass --skip {first.number} for a header, or --skip {first.number - 1} for data"
        )
    return f"Line {first.number} is read as data. {_format_skip_advice(first)}."


def _format_skip_advice(line: TextLine) -> str:
    return f"If line {line.number} is a title or a header, pass --skip {line.number}"
