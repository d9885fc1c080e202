"""Inferring the dialect of a text file from its first lines."""

from collections import Counter
from collections.abc import Iterable, Sequence

from octport.errors import OctportError
from octport.fitting.readers.dialect import (
    WHITESPACE_SEPARATOR,
    Dialect,
    TextLine,
    extract_content,
    is_numeric_row,
    split_fields,
    split_line,
)
from octport.fitting.readers.number_format import (
    NumberFormat,
    infer_number_format,
    is_number,
    quote_excerpt,
)
from octport.fitting.readers.options import ReadOptions

# In order of preference, for separators that match equally many lines.
_SEPARATORS = (";", "\t", ",", "|", WHITESPACE_SEPARATOR)


def infer_dialect(head: Sequence[TextLine], options: ReadOptions, separator: str | None) -> Dialect:
    """Return the dialect that matches most of `head`. A `separator` of None is inferred too."""
    candidates = (separator,) if separator else _SEPARATORS
    numeric_rows = {
        candidate: [line for line in head if is_numeric_row(extract_content(line.text), candidate)]
        for candidate in candidates
    }
    best_separator = max(candidates, key=lambda candidate: len(numeric_rows[candidate]))
    lines = numeric_rows[best_separator]
    if options.has_column_selection:
        mixed_rows = {candidate: _find_mixed_rows(head, candidate) for candidate in candidates}
        majority_threshold = max(map(len, mixed_rows.values())) / 2
        if majority_threshold and len(lines) <= majority_threshold:
            best_separator = next(
                candidate
                for candidate in candidates
                if len(mixed_rows[candidate]) > majority_threshold
            )
        lines = mixed_rows[best_separator]
    if not lines:
        raise _build_no_rows_error(head, candidates)
    if (
        separator is None
        and best_separator == "\t"
        and lines == numeric_rows[best_separator]
        and _are_tabs_for_alignment(head)
    ):
        best_separator = WHITESPACE_SEPARATOR
    dialect = _infer_dialect_from_rows(lines, head, best_separator, options.decimal)
    return _add_unused_columns(dialect, lines, head) if options.has_column_selection else dialect


def _find_mixed_rows(head: Sequence[TextLine], separator: str) -> list[TextLine]:
    """Return the lines that have two or more numbers, with or without text cells."""

    def count_numbers(text: str) -> int:
        return sum(map(is_number, split_line(text, separator)))

    return [
        line
        for line in head
        if max(map(count_numbers, (line.text, extract_content(line.text)))) > 1
    ]


def _infer_dialect_from_rows(
    lines: Sequence[TextLine], head: Sequence[TextLine], separator: str, decimal: str | None
) -> Dialect:
    rows = [_split_sample_line(line, separator) for line in lines]
    column_offset = min(map(_count_leading_blanks, rows))
    width_frequencies = Counter(map(len, rows))
    # Break a tie by the raw field counts, which include the header and trailing empty cells.
    raw_width_frequencies = Counter(line.text.count(separator) + 1 for line in head)
    width = (
        max(
            width_frequencies,
            key=lambda width: (width_frequencies[width], raw_width_frequencies[width]),
        )
        - column_offset
    )
    if decimal:
        number_format = NumberFormat(decimal, has_thousands_separator=True)
    else:
        cells = (cell for row in rows for cell in row)
        number_format = infer_number_format(cells, "," if separator == ";" else ".")
    field_count = _get_mode(len(split_fields(line.text, separator)) for line in lines)
    field_counts = range(column_offset + width, max(column_offset + width, field_count) + 1)
    return Dialect(separator, width, number_format, column_offset, field_counts)


def _add_unused_columns(
    dialect: Dialect, lines: Sequence[TextLine], head: Sequence[TextLine]
) -> Dialect:
    """Extend `dialect` to the outer columns that are empty in most rows, such as remarks."""
    rows = [_split_sample_line(line, dialect.separator) for line in lines]
    column_offset = dialect.column_offset
    end = max(len(row) for row in rows if len(row) <= dialect.field_counts[-1])
    if dialect.separator != WHITESPACE_SEPARATOR:
        for line in head[: head.index(lines[0])]:
            names = split_line(line.text, dialect.separator)
            if len(names) >= end and sum(map(bool, names)) > 1:
                column_offset = min(column_offset, _count_leading_blanks(names))
                end = len(names)
    numeric_end = _get_mode(
        max((index for index, cell in enumerate(row, start=1) if is_number(cell)), default=end)
        for row in rows
    )
    text_row_count = sum(not all(map(is_number, filter(None, row))) for row in rows)
    return dialect._replace(
        column_count=end - column_offset,
        column_offset=column_offset,
        field_counts=range(numeric_end, max(end, dialect.field_counts[-1]) + 1),
        has_text=2 * text_row_count > len(rows),
    )


def _split_sample_line(line: TextLine, separator: str) -> list[str]:
    """Split `line`. A # or % starts a comment only if a numeric row precedes it."""
    text = extract_content(line.text)
    return split_line(text if is_numeric_row(text, separator) else line.text, separator)


def _count_leading_blanks(cells: Sequence[str]) -> int:
    return next(index for index, cell in enumerate(cells) if cell)


def _get_mode(values: Iterable[int]) -> int:
    return Counter(values).most_common(1)[0][0]


def _are_tabs_for_alignment(head: Sequence[TextLine]) -> bool:
    """Return whether runs of tabs align the columns, rather than delimit empty cells."""
    rows = [line.text for line in head if is_numeric_row(extract_content(line.text), "\t")]
    # A pattern tells which cells of a row are non-empty.
    patterns = {tuple(map(bool, split_line(extract_content(text), "\t"))) for text in rows}
    if len(patterns) == 1:
        split_lines = (split_line(line.text, "\t") for line in head)
        max_complete_width = max((len(cells) for cells in split_lines if all(cells)), default=0)
        # If a header names every column, the rows have an empty cell.
        is_named = len(patterns.pop()) <= max_complete_width
        return len(rows) > 1 and "\t\t" in rows[0].strip() and not is_named
    value_counts = {sum(pattern) for pattern in patterns}
    tab_counts = {text.count("\t") for text in rows}
    return len(value_counts) == 1 and len(tab_counts) > 1


def _build_no_rows_error(head: Sequence[TextLine], separators: Sequence[str]) -> OctportError:
    """Return an error about the line of `head` that has the most numbers."""

    def count_numbers(candidate: tuple[TextLine, str]) -> int:
        return sum(map(is_number, split_line(extract_content(candidate[0].text), candidate[1])))

    line, separator = max(
        ((line, separator) for line in head for separator in separators), key=count_numbers
    )
    if not count_numbers((line, separator)):
        return OctportError(
            f"there is no row of numbers. Line {head[-1].number} is {quote_excerpt(head[-1].text)}"
        )
    width = len(split_line(extract_content(line.text), separator))
    try:
        Dialect(separator, width, NumberFormat(has_thousands_separator=True)).parse_line(line)
    except OctportError as error:
        return error
    return OctportError(
        f"line {line.number}: a row needs at least one feature and then y, "
        f"but {quote_excerpt(line.text.strip())} does not read as two or more numbers"
    )
