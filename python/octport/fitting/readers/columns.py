"""Resolving --target and --features to columns, and choosing the default columns."""

import csv
import re
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from octport.errors import OctportError
from octport.fitting import limits
from octport.fitting.readers.number_format import quote_excerpt
from octport.fitting.readers.options import ReadOptions
from octport.fitting.readers.row_numbers import check_default_target, drop_row_number_columns
from octport.fitting.readers.stream import SAMPLE_ROW_COUNT, Column, DataSource, RowBatch

_RANGE = re.compile(r"(\d{1,9})(?:[-:](\d{1,9}))?")
_MAX_LISTED_COLUMNS = 20


def select_columns(
    columns: Sequence[Column], options: ReadOptions, notes: list[str]
) -> list[Column]:
    """Return the feature columns followed by the target. Append any exclusion to `notes`."""
    target = _select_target(columns, options.target)
    if options.features is None:
        features = _select_default_features(columns, target, notes)
    else:
        features = _parse_features(columns, options.features)
    numbers = [column.number for column in features]
    if target.number in numbers:
        raise OctportError(
            f"{target} is both y and a feature. Remove it from --features, or pass another --target"
        )
    if len(set(numbers)) < len(numbers):
        raise OctportError(f"--features {quote_excerpt(str(options.features))} repeats a column")
    if not features:
        raise OctportError(f"there is no feature column besides the target, {target}")
    limits.check_feature_count(len(features))
    return [*features, target]


def select_matrix_columns(
    batches: Iterable[RowBatch], options: ReadOptions, note: str, *, may_have_row_numbers: bool
) -> DataSource:
    """Apply `options` to the columns of [X y], for formats that have no header."""
    batches, notes = iter(batches), [note]
    first_batch = next(batches)
    sample = np.column_stack([part[:SAMPLE_ROW_COUNT] for part in first_batch]).astype(float)
    columns = [
        Column(number, sample_values=values if may_have_row_numbers else ())
        for number, values in enumerate(sample.T.tolist(), start=1)
    ]
    selected = select_columns(columns, options, notes)
    batches = chain([first_batch], batches)
    if selected != columns:
        indices = [column.number - 1 for column in selected]
        batches = (RowBatch.from_matrix(np.column_stack(batch)[:, indices]) for batch in batches)
    return DataSource(batches, selected, notes)


def split_column_list(text: str) -> list[str]:
    """Split the value of --features at commas. A name that contains a comma is quoted."""
    return [item.strip() for item in next(csv.reader(text.splitlines(), skipinitialspace=True), [])]


def _select_target(columns: Sequence[Column], reference: str | None) -> Column:
    if reference is None:
        target = columns[-1]
        if target.is_empty:
            raise OctportError(f"the last column, {target}, is empty. Choose y with --target")
        check_default_target(target)
        return target
    target, *others = _resolve_reference(columns, reference.strip(), "--target")
    if others:
        raise OctportError(f"--target takes one column, not {quote_excerpt(reference)}")
    return target


def _select_default_features(
    columns: Sequence[Column], target: Column, notes: list[str]
) -> list[Column]:
    features = []
    for column in columns:
        if column is target:
            continue
        # Without a header, an empty column may be a feature whose values are missing.
        if column.is_empty and (column.name == "" or column.number > target.number):
            notes.append(f"The first rows have no value in {column}, so it is not a feature.")
        else:
            features.append(column)
    return drop_row_number_columns(features, columns, notes)


def _parse_features(columns: Sequence[Column], text: str) -> list[Column]:
    is_single_name = any(column.name == text for column in columns)
    references = [text] if is_single_name else split_column_list(text)
    if not references:
        raise OctportError("--features needs at least one column")
    return [
        column
        for reference in references
        for column in _resolve_reference(columns, reference, "--features")
    ]


def _resolve_reference(columns: Sequence[Column], reference: str, option: str) -> list[Column]:
    """Resolve a column number or range, or else a header name, preferring an exact-case match."""
    if match := _RANGE.fullmatch(reference):
        first, last = int(match[1]), int(match[2] or match[1])
        if columns[0].number <= first <= last <= columns[-1].number:
            return [column for column in columns if first <= column.number <= last]
    named = [column for column in columns if column.name]
    matches = [column for column in named if column.name == reference] or [
        column for column in named if str(column.name).casefold() == reference.casefold()
    ]
    if len(matches) == 1:
        return matches
    if matches:
        numbers = " and ".join(str(column.number) for column in matches)
        raise OctportError(
            f"{option} {quote_excerpt(reference)} matches columns {numbers}. Pass the column number"
        )
    names = ", ".join(quote_excerpt(str(column.name)) for column in named[:_MAX_LISTED_COLUMNS])
    raise OctportError(
        f"{option} {quote_excerpt(reference)} matches no column. The columns are numbered "
        f"{columns[0].number} to {columns[-1].number}, and "
        + (f"the header has {names}" if named else "there is no header")
    )
