"""Splitting a text stream into chunks of complete lines, and parsing them into arrays.

`Dialect.parse_line` is the reference parser. pyarrow and np.loadtxt are fast paths, which must
either return the same values or fail.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TextIO

import numpy as np
lazy import pyarrow as pa
lazy from pyarrow import csv

from octport.errors import OctportError
from octport.execution.values import Array
from octport.fitting.readers.dialect import WHITESPACE_SEPARATOR, Dialect, TextLine, extract_content
from octport.fitting.readers.threads import map_in_parallel

CHUNK_CHARACTERS = 1 << 20
MAX_LINE_CHARACTERS = 1 << 25
# For a shorter text, the reference parser finishes before a fast parser could be imported.
_MIN_FAST_PATH_CHARACTERS = 1 << 16
_COMMENT_LINE = re.compile(r"""\n[ \t"',;]*[#%]""")


class Chunk(NamedTuple):
    first_line_number: int
    text: str

    def split_lines(self) -> list[TextLine]:
        return [
            TextLine(*pair) for pair in enumerate(self.text.split("\n"), self.first_line_number)
        ]


def read_chunks(
    stream: TextIO, line_number: int = 1, chunk_size: int = CHUNK_CHARACTERS
) -> Iterator[Chunk]:
    """Yield the rest of `stream`, whose next line is number `line_number`."""
    while text := stream.read(chunk_size):
        line_remainder = "" if text.endswith("\n") else stream.readline(MAX_LINE_CHARACTERS)
        if len(line_remainder) == MAX_LINE_CHARACTERS:
            number = line_number + text.count("\n")
            raise OctportError(f"line {number} has more than {MAX_LINE_CHARACTERS:,} characters")
        text += line_remainder
        yield Chunk(line_number, text)
        line_number += _count_newlines(text)


def parse_chunks(chunks: Iterable[Chunk], dialect: Dialect) -> Iterator[Array]:
    """Yield the rows of each chunk that has any, in order."""
    return filter(len, map_in_parallel(lambda chunk: _parse_chunk(chunk, dialect), chunks))


def parse_lines(lines: Iterable[TextLine], dialect: Dialect) -> Array:
    rows = [dialect.parse_line(line) for line in lines if dialect.is_data(line)]
    return np.array(rows).reshape(-1, len(dialect.used_indices))


def try_fast_parse(text: str, dialect: Dialect) -> Array | None:
    """Parse `text` on the fast path. Return None unless it has only plain, finite rows."""
    is_whitespace_separated = dialect.separator == WHITESPACE_SEPARATOR
    allows_unicode = dialect.has_unused_columns and not is_whitespace_separated
    if not (text.isascii() or allows_unicode) or not text or text.isspace():
        return None
    parse = _parse_with_loadtxt if is_whitespace_separated else _parse_with_pyarrow
    try:
        rows = parse(text, dialect)
    except ValueError, TypeError:  # the reference parser accepts the text or reports the line
        return None
    return rows if np.isfinite(rows).all() else None


def _parse_chunk(chunk: Chunk, dialect: Dialect) -> Array:
    if len(chunk.text) < _MIN_FAST_PATH_CHARACTERS:
        return parse_lines(chunk.split_lines(), dialect)
    # The fast path would read a commented-out row as data if its first column is unused.
    may_misread_comments = dialect.has_unused_columns and _has_comment_line(chunk.text)
    rows = None if may_misread_comments else try_fast_parse(chunk.text, dialect)
    if rows is None:  # retry without comments and trailing separators
        if dialect.has_unused_columns:
            texts = [line.text for line in chunk.split_lines() if dialect.is_data(line)]
        else:
            texts = [extract_content(text) for text in chunk.text.split("\n")]
        rows = try_fast_parse("\n".join(texts), dialect)
    return parse_lines(chunk.split_lines(), dialect) if rows is None else rows


def _has_comment_line(text: str) -> bool:
    return ("#" in text or "%" in text) and bool(_COMMENT_LINE.search(f"\n{text}"))


def _parse_with_loadtxt(text: str, dialect: Dialect) -> Array:
    if dialect.column_offset or '"' in text:
        raise ValueError("np.loadtxt does not apply the quoting rules")
    if dialect.number_format.decimal_mark == ",":
        text = text.replace(".", "?").replace(",", ".")  # a point needs the reference parser
    # Unlike `usecols`, a structured dtype checks the number of fields in each line.
    used_indices = set(dialect.used_indices)
    dtype = [
        (str(index), "f8" if index in used_indices else "S1")
        for index in range(dialect.column_count)
    ]
    records = np.loadtxt(text.split("\n"), dtype, comments=None, ndmin=1)
    return np.array([records[str(index)] for index in dialect.used_indices]).T


def _parse_with_pyarrow(text: str, dialect: Dialect) -> Array:
    end = dialect.column_offset + dialect.column_count
    field_count = dialect.field_counts[-1] if dialect.has_unused_columns else end
    names = [str(column) for column in range(field_count)]
    empty_names = names[: dialect.column_offset] + names[end:]
    used_names = [names[dialect.column_offset + index] for index in dialect.used_indices]
    data = text.encode()
    table = csv.read_csv(
        pa.py_buffer(data),
        csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
        csv.ParseOptions(delimiter=dialect.separator),
        csv.ConvertOptions(
            column_types=dict.fromkeys(empty_names, pa.null())
            | dict.fromkeys(used_names, pa.float64()),
            include_columns=empty_names + used_names,
            null_values=[""],
            decimal_point=dialect.number_format.decimal_mark,
        ),
    )
    if '"' in text:
        line_count = _count_newlines(text.removesuffix("\n")) + 1
        if len(table) != line_count:
            raise ValueError("a quoted cell may have joined two lines")
    (batch,) = table.select(used_names).combine_chunks().to_batches()
    return batch.to_tensor(null_to_nan=True, row_major=False).to_numpy()


def _count_newlines(text: str) -> int:
    # Several times faster than str.count, and it releases the GIL.
    return int(np.count_nonzero(np.frombuffer(text.encode(), np.uint8) == ord("\n")))
