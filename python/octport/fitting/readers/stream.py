"""The types that every reader returns."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from octport.execution.values import Array
from octport.fitting.readers.number_format import quote_excerpt

# This many rows determine how the whole file is read, whatever its size.
SAMPLE_ROW_COUNT = 100
ENCODING_ADVICE = "Some text could not be decoded: name its encoding, as in --encoding cp1252"


class RowBatch(NamedTuple):
    """Consecutive rows of the data."""

    X: Array
    y: Array

    @staticmethod
    def from_matrix(rows: Array) -> RowBatch:
        return RowBatch(rows[:, :-1], rows[:, -1])

    @staticmethod
    def concatenate(batches: Sequence[RowBatch]) -> RowBatch:
        X, y = (np.concatenate(parts, dtype=float) for parts in zip(*batches, strict=True))
        return RowBatch(X, y)


class Column(NamedTuple):
    number: int  # 1-based position in the file
    name: str | None = None  # None if there is no header
    sample_values: Sequence[float] = ()  # the numeric cells of the first rows
    is_empty: bool = False  # in the first rows

    def __str__(self) -> str:
        return f"column {self.number}" + (f" ({quote_excerpt(self.name)})" if self.name else "")


class DataSource(NamedTuple):
    batches: Iterable[RowBatch]  # lazy, and never empty
    columns: Sequence[Column]  # the features, then the target
    notes: Sequence[str]  # how the file was read; complete once `batches` is exhausted
    sheet: str | None = None
