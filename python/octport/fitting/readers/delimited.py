"""Streaming a delimited text table."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import TextIO

from octport.errors import OctportError
from octport.fitting import limits
from octport.fitting.readers.chunks import Chunk, parse_chunks, parse_lines, read_chunks
from octport.fitting.readers.columns import select_columns
from octport.fitting.readers.dialect import Dialect, TextLine, extract_content
from octport.fitting.readers.dialect_inference import infer_dialect
from octport.fitting.readers.first_row import check_first_row
from octport.fitting.readers.header import find_header
from octport.fitting.readers.multiline import join_multiline_rows
from octport.fitting.readers.options import ReadOptions
from octport.fitting.readers.stream import (
    ENCODING_ADVICE,
    SAMPLE_ROW_COUNT,
    Column,
    DataSource,
    RowBatch,
)
from octport.fitting.readers.thousands import check_thousands_separators
from octport.fitting.readers.totals import (
    drop_computed_totals,
    drop_labelled_totals,
    report_subtotals,
)
from octport.text_encoding import REPLACEMENT_CHARACTER

# The head ends early at this size, once it has the minimum number of rows.
_MAX_HEAD_CHARACTERS = 250_000
_MIN_HEAD_ROWS = 4
_MAX_ROW_CHARACTERS = 100 * limits.MAX_FEATURES


def read_delimited(
    stream: TextIO, options: ReadOptions, separator: str | None = None
) -> DataSource:
    """Infer the dialect and the columns from the first lines, and stream the rest."""
    skip = options.skip or 0
    skipped_line, head_chunk = _read_head(stream, skip)
    next_line_number = head_chunk.first_line_number + head_chunk.text.count("\n")
    notes: list[str] = []
    chunks: Iterator[Chunk] = chain([head_chunk], read_chunks(stream, next_line_number))
    if options.has_column_selection:  # otherwise no row can have a text cell
        chunks = join_multiline_rows(chunks, notes)
    chunks = drop_labelled_totals(chunks, notes)
    all_lines = next(chunks).split_lines()
    head = [line for line in all_lines if extract_content(line.text)]
    if not head:
        raise OctportError(f"there is no data after line {skip}" if skip else "there is no data")

    dialect = infer_dialect(head, options, separator)
    header = find_header(all_lines, dialect, options, skipped_line)
    notes[:0] = header.notes
    if any(REPLACEMENT_CHARACTER in text for text in [*header.notes, *header.column_names]):
        notes.insert(0, f"{ENCODING_ADVICE}.")
    sample = [line for line in head if line.number > header.last_line_number]
    if not header.column_names and separator is None:
        check_thousands_separators(sample, dialect, notes)
    columns = select_columns(_sample_columns(sample, dialect, header.column_names), options, notes)
    dialect = dialect.select_columns([column.number for column in columns])
    if options.skip is None:
        check_first_row(sample, dialect, header, notes)
    report_subtotals(sample, notes)

    data_lines = [line for line in all_lines if line.number > header.last_line_number]
    arrays = chain([parse_lines(data_lines, dialect)], parse_chunks(chunks, dialect))
    return DataSource(
        map(RowBatch.from_matrix, drop_computed_totals(arrays, notes)), columns, notes
    )


def _read_head(stream: TextIO, skip: int) -> tuple[TextLine | None, Chunk]:
    """Return the last skipped line that has content, and the first lines after `skip`."""
    skipped_line = None
    texts = []
    row_count = character_count = 0
    for line in _read_lines(stream):
        has_content = bool(extract_content(line.text))
        if line.number <= skip:
            if has_content:
                skipped_line = line
            continue
        texts.append(f"{line.text}\n")
        if has_content:
            row_count += 1
            character_count += len(line.text)
        if row_count == SAMPLE_ROW_COUNT or (
            character_count > _MAX_HEAD_CHARACTERS and row_count >= _MIN_HEAD_ROWS
        ):
            break
    return skipped_line, Chunk(skip + 1, "".join(texts))


def _read_lines(stream: TextIO) -> Iterator[TextLine]:
    for number, text in enumerate(iter(lambda: stream.readline(_MAX_ROW_CHARACTERS), ""), start=1):
        if len(text) == _MAX_ROW_CHARACTERS:
            raise OctportError(
                f"line {number} is too long to be a row: the limit is {limits.MAX_FEATURES:,} "
                f"features, in {_MAX_ROW_CHARACTERS:,} characters"
            )
        yield TextLine(number, text.removesuffix("\n"))


def _sample_columns(
    lines: Sequence[TextLine], dialect: Dialect, names: Sequence[str]
) -> list[Column]:
    rows = [dialect.split_row(line.text) for line in lines]
    columns = []
    for index in range(dialect.column_count):
        cells = [row[index] for row in rows if index < len(row) and row[index]]
        values = []
        for cell in cells:
            with suppress(OctportError):  # reported with its line number if the column is used
                values.append(dialect.number_format.parse(cell))
        name = names[index] if names else None
        columns.append(Column(dialect.column_offset + index + 1, name, values, is_empty=not cells))
    return columns
