"""Reading Octave's `save -text` format, in which keyword lines precede each variable's data."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TextIO

import numpy as np

from octport.errors import OctportError
from octport.execution.values import Array
from octport.fitting import limits
from octport.fitting.readers.chunks import Chunk, parse_chunks, read_chunks
from octport.fitting.readers.dialect import WHITESPACE_SEPARATOR, Dialect, TextLine
from octport.fitting.readers.number_format import NumberFormat, quote_excerpt
from octport.fitting.readers.options import ReadOptions
from octport.fitting.readers.stream import DataSource, RowBatch
from octport.fitting.readers.variables import (
    RESAVE_ADVICE,
    VariableShape,
    build_in_memory_source,
    build_source,
    select_data_variables,
)

_VARIABLE_HEADER = re.compile(
    r"# name: \w+\s+# type: [\w ]*(matrix|scalar|bool|range|string|cell|struct)"
)
_KEYWORD_LINE = re.compile(r"# (name|type|rows|columns|ndims|base, limit, increment):? ?(.*)")
_REAL_TYPE = re.compile(r"(global )?(float |bool |u?int\d+ )?(matrix|scalar|bool|(double_)?range)")
# A size with more digits may not fit in an int64.
_MAX_SIZE_DIGITS = 17
_MAX_RANGE_STEPS = 2**53
# A range includes a last element that exceeds its limit by this fraction of a step.
_RANGE_TOLERANCE = 1e-10


@dataclass
class _SavedVariable:
    keywords: dict[str, str] = field(default_factory=dict)
    first_line_number: int = 0  # the first line after the keywords
    first_line_text: str = ""
    end_line_number: float = float("inf")  # the line on which the next variable starts

    @property
    def is_real(self) -> bool:
        return bool(_REAL_TYPE.fullmatch(self.keywords.get("type", "")))

    @property
    def is_row_major(self) -> bool:
        return self.is_real and "rows" in self.keywords

    @property
    def shape(self) -> VariableShape:
        if not self.is_real:
            return ()
        if "range" in self.keywords["type"]:
            return 1, _count_range_elements(*self.parse_first_line(3))
        if self.is_row_major:
            sizes = [self.keywords["rows"], self.keywords.get("columns", "")]
        elif "ndims" in self.keywords:
            sizes = self.first_line_text.split()
        else:
            return 1, 1
        if not all(size.strip().isdecimal() and len(size) <= _MAX_SIZE_DIGITS for size in sizes):
            raise OctportError(
                f"the size of the variable at line {self.first_line_number} is invalid: "
                f"{quote_excerpt(' '.join(sizes))}"
            )
        return tuple(map(int, sizes))

    def parse_first_line(self, count: int) -> Array:
        return np.array(
            _make_dialect(count).parse_line(TextLine(self.first_line_number, self.first_line_text))
        )


def is_octave_text(prefix: str) -> bool:
    return bool(_VARIABLE_HEADER.search(prefix))


def read_octave_text(stream: TextIO, options: ReadOptions) -> DataSource:
    if not stream.seekable():
        raise OctportError("Octave's text format is read twice, so it cannot come from a pipe")
    variables = _scan_variables(stream)
    names = select_data_variables({name: variable.shape for name, variable in variables.items()})
    batches = _stream_batches(stream, variables[names[0]], variables[names[-1]])
    if batches is not None:
        return build_source(names, batches, options)
    values = {name: _load_variable(stream, variables[name]) for name in names}
    return build_in_memory_source(names, values, options)


def _stream_batches(
    stream: TextIO, X_variable: _SavedVariable, y_variable: _SavedVariable
) -> Iterator[RowBatch] | None:
    """Return the rows lazily, or None unless X is a matrix with a row for each value of y.

    `X_variable` is `y_variable` if one matrix holds both.
    """
    if not X_variable.is_row_major or X_variable.shape[0] <= 1:
        return None
    row_count, column_count = X_variable.shape
    if X_variable is y_variable:
        limits.check_feature_count(column_count - 1)
        return map(RowBatch.from_matrix, _read_variable_rows(stream, X_variable))
    limits.check_feature_count(column_count)
    y = _load_variable(stream, y_variable)
    if y.size == row_count == max(y.shape) and column_count > 0:
        return _pair_with_targets(_read_variable_rows(stream, X_variable), y.ravel())
    return None


def _scan_variables(stream: TextIO) -> dict[str, _SavedVariable]:
    variables: dict[str, _SavedVariable] = {}
    current = _SavedVariable()
    for chunk in read_chunks(stream):
        if "#" not in chunk.text and current.first_line_text:
            continue
        for number, text in enumerate(chunk.text.split("\n"), chunk.first_line_number):
            keyword = _KEYWORD_LINE.match(text)
            if keyword and keyword[1] == "name":
                current.end_line_number = number
                current = _SavedVariable()
                if keyword[2].isidentifier():  # the elements of a cell have no name
                    variables[keyword[2]] = current
            if keyword:
                current.keywords[keyword[1]] = keyword[2]
                current.first_line_number = number + 1
            elif not current.first_line_text:
                current.first_line_text = text
    return variables


def _count_range_elements(base: float, limit: float, step: float) -> int:
    if step == 0:
        return 0
    step_count = min((limit - base) / step, _MAX_RANGE_STEPS)
    return max(int(step_count + _RANGE_TOLERANCE) + 1, 0)


def _make_dialect(width: int) -> Dialect:
    return Dialect(WHITESPACE_SEPARATOR, width, NumberFormat())


def _read_line_range(
    stream: TextIO, first_line_number: int, end_line_number: float
) -> Iterator[Chunk]:
    """Yield the lines from `first_line_number` up to, but excluding, `end_line_number`."""
    stream.seek(0)
    for chunk_start, text in read_chunks(stream):
        if chunk_start >= end_line_number:
            return
        chunk_end = chunk_start + text.count("\n") + 1
        if first_line_number <= chunk_start and chunk_end <= end_line_number:
            yield Chunk(chunk_start, text)
        elif first_line_number < chunk_end:
            start = max(first_line_number, chunk_start)
            end = int(min(end_line_number, chunk_end))
            lines = text.split("\n")[start - chunk_start : end - chunk_start]
            yield Chunk(start, "\n".join(lines))


def _read_variable_rows(stream: TextIO, variable: _SavedVariable) -> Iterator[Array]:
    """Yield the data lines of `variable`. Without `# rows:`, each is one column-major element."""
    if variable.is_row_major:
        expected_count, width = variable.shape
    else:
        expected_count, width = int(np.prod(variable.shape)), 1
    start = variable.first_line_number
    if "ndims" in variable.keywords:
        start += 1  # the first line lists the dimensions
    actual_count = 0
    for rows in parse_chunks(
        _read_line_range(stream, start, variable.end_line_number), _make_dialect(max(width, 1))
    ):
        actual_count += len(rows)
        yield rows
    if actual_count != expected_count:
        raise OctportError(
            f"{quote_excerpt(variable.keywords['name'])} should have {expected_count:,} lines "
            f"of numbers from line {start} on, but it has {actual_count:,}"
        )


def _load_variable(stream: TextIO, variable: _SavedVariable) -> Array:
    shape, keywords = variable.shape, variable.keywords
    if not shape:
        type_name = quote_excerpt(keywords.get("type", ""))
        raise OctportError(
            f"{keywords['name']} has the type {type_name}. {RESAVE_ADVICE}, if it is numeric"
        )
    if 0 in shape:
        raise OctportError(f"{quote_excerpt(keywords['name'])} is empty")
    if "range" in keywords["type"]:
        base, _, step = variable.parse_first_line(3)
        return base + step * np.arange(shape[1]).reshape(shape)
    return np.vstack(list(_read_variable_rows(stream, variable))).reshape(shape, order="F")


def _pair_with_targets(features: Iterator[Array], y: Array) -> Iterator[RowBatch]:
    for X in features:
        if len(X) <= len(y):  # too many rows are reported once they have been counted
            yield RowBatch(X, y[: len(X)])
        y = y[len(X) :]
