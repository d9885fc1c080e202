"""Excluding the totals row at the end of a table."""

import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from octport.errors import OctportError
from octport.execution.values import Array
from octport.fitting.readers.chunks import Chunk
from octport.fitting.readers.dialect import TextLine
from octport.fitting.readers.number_format import quote_excerpt

_BLANK_CHARACTERS = ' \t\n,;"'
_TOTALS_LINE = re.compile(r"\W*(grand )?(totals?|sum)\W+\d[\d\We]*", re.IGNORECASE)
_SUBTOTAL_LABEL = re.compile(r"\b(sub)?totals?\b", re.IGNORECASE)
# With fewer rows above it, a row may equal their sum by coincidence, as in 0, 1, 2, 3.
_MIN_SUMMED_ROWS = 4
# Other summary rows, such as a mean and a maximum, may follow the totals.
_MAX_SUMMARY_ROWS = 6


def drop_labelled_totals(chunks: Iterable[Chunk], notes: list[str]) -> Iterator[Chunk]:
    """Yield `chunks` without their last line, if it has a label such as Total and then numbers."""
    chunks = iter(chunks)
    last_chunk = next(chunks)
    for chunk in chunks:
        if chunk.text.lstrip(_BLANK_CHARACTERS):
            yield last_chunk
            last_chunk = chunk
    content_end = len(last_chunk.text.rstrip(_BLANK_CHARACTERS))
    line_start = last_chunk.text.rfind("\n", 0, content_end) + 1
    line = last_chunk.text[line_start:].partition("\n")[0]
    if _TOTALS_LINE.fullmatch(line):
        last_chunk = last_chunk._replace(text=last_chunk.text[:line_start])
        number = last_chunk.first_line_number + last_chunk.text.count("\n")
        notes.append(
            f"Line {number} holds totals, so it is not data: {quote_excerpt(line.strip())}"
        )
    yield last_chunk


def report_subtotals(lines: Sequence[TextLine], notes: list[str]) -> None:
    """Report the first line with a label such as Subtotal in an unused column."""
    for number, text in lines[:-1]:
        if _SUBTOTAL_LABEL.search(text):
            notes.append(
                f"Line {number} is fitted, but may hold totals: {quote_excerpt(text.strip())}"
            )
            return


def drop_computed_totals(arrays: Iterable[Array], notes: list[str]) -> Iterator[Array]:
    """Yield `arrays` without their last row, if its values are the totals of the rows above."""
    arrays = iter(arrays)
    tail = next(arrays)
    # These three summarize the rows that have been yielded.
    row_count = 0
    sums = np.zeros(tail.shape[1])
    max_target = 0.0
    for rows in arrays:
        if len(rows) < _MAX_SUMMARY_ROWS:
            tail = np.vstack([tail, rows])
            continue
        row_count += len(tail)
        sums += tail.sum(axis=0)
        max_target = max(max_target, np.abs(tail[:, -1]).max())
        yield tail
        tail = rows
    for index in range(max(len(tail) - _MAX_SUMMARY_ROWS, 0), len(tail)):
        preceding_rows, row = tail[:index], tail[index]
        is_largest = abs(row[-1]) > np.abs(preceding_rows[:, -1]).max(initial=max_target)
        if is_largest and _is_total(row, sums + preceding_rows.sum(axis=0), row_count + index):
            if index < len(tail) - 1:
                raise OctportError(
                    f"data row {row_count + index + 1:,} is the sum of the rows above it, and "
                    "other rows follow. Remove the summary rows"
                )
            notes.append("The last row is the sum of the rows above it, so it is not data.")
            tail = preceding_rows
    if len(tail):
        yield tail


def _is_total(row: Array, sums: Array, row_count: int) -> bool:
    """Return whether y equals its column's sum, and each feature its column's sum or mean."""
    if row_count < _MIN_SUMMED_ROWS:
        return False
    is_sum = np.isclose(row, sums, atol=0)
    is_mean = np.isclose(row, sums / row_count, atol=0)
    return bool(is_sum[-1] and (is_sum | is_mean).all())
