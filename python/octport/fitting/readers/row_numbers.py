"""Detecting columns of row numbers, which must not be fitted as features by default."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from octport.errors import OctportError
from octport.fitting.readers.stream import Column

_INDEX_NAME = re.compile(
    r"unnamed: ?\d+(\.\d+)*|\.\.\.\d+|level_\d+|__index_level_\d+__|_n_?"  # pandas, R, SAS
    r"|#|n[°º]|№|index|idx|(.+[ _.])?id|(?-i:.*[a-z]I[Dd])"
    r"|((s|sl|sr|lfd|serial)\.? ?)?(no|nr)\.?"
    r"|(row|line|obs|observation|record)\.?[ _]?(no\.?|num|number|names?|id|index|#)?",
    re.IGNORECASE,
)
# In fewer rows, consecutive integers are too likely to be a coincidence to refuse the file.
_MIN_ROWS_TO_REJECT = 5
_MIN_ROWS_TO_NOTE = 3
# A column that starts higher may hold years or a price index.
_MAX_FIRST_ROW_NUMBER = 99


def drop_row_number_columns(
    features: Sequence[Column], columns: Sequence[Column], notes: list[str]
) -> list[Column]:
    """Return `features` without row numbers. Raise OctportError if a column is ambiguous."""
    remaining = list(features)
    for column in features:
        is_unnamed = column is columns[0] and column.name == ""
        is_index = is_unnamed or _has_index_name(column)
        if len(remaining) == 1:
            if is_unnamed:
                raise _build_ambiguity_error(column, remaining)
            if is_index:
                notes.append(f"The only feature is {column}, which may hold row numbers.")
        elif is_index and are_row_numbers(column.sample_values):
            remaining.remove(column)
            notes.append(
                f"{_capitalize_label(column)} numbers the rows, so it is not data. "
                "To fit it, list it in --features."
            )
        elif is_index:
            raise _build_ambiguity_error(column, remaining)
        else:
            _check_counter_column(column, remaining, columns[-1], notes)
    return remaining


def check_default_target(column: Column) -> None:
    if _has_index_name(column) and are_row_numbers(column.sample_values):
        raise OctportError(f"the last column, {column}, numbers the rows. Choose y with --target")


def are_row_numbers(values: Sequence[float]) -> bool:
    """Return whether `values` are increasing integers, with the gaps that filtering leaves."""
    return (
        _are_nonnegative_integers(values)
        and values[0] <= _MAX_FIRST_ROW_NUMBER
        and all(previous < value for previous, value in pairwise(values))
    )


def _check_counter_column(
    column: Column, features: Sequence[Column], last_column: Column, notes: list[str]
) -> None:
    """If `column` counts the rows, append a note, or raise if it is also first and unnamed."""
    row_count = len(column.sample_values)
    if row_count < _MIN_ROWS_TO_NOTE or not _are_consecutive(column.sample_values):
        return
    # R's read.csv renames an unnamed first column to X.
    lacks_name = column.name is None or (column.name == "X" and last_column.name != "Y")
    if lacks_name and column is features[0] and row_count >= _MIN_ROWS_TO_REJECT:
        raise _build_ambiguity_error(column, features)
    notes.append(
        f"{_capitalize_label(column)} counts the rows and is fitted as a feature. "
        f"To exclude it, pass --features {_format_ranges(features, excluded=column)}."
    )


def _are_consecutive(values: Sequence[float]) -> bool:
    return any(list(values) == list(range(start, start + len(values))) for start in (0, 1))


def _are_nonnegative_integers(values: Sequence[float]) -> bool:
    return bool(values) and all(value >= 0 and value.is_integer() for value in values)


def _has_index_name(column: Column) -> bool:
    is_match = _INDEX_NAME.fullmatch(column.name or "")
    return bool(is_match) and _are_nonnegative_integers(column.sample_values)


def _build_ambiguity_error(column: Column, features: Sequence[Column]) -> OctportError:
    cause = "the first column has no name and" if column.name == "" else str(column)
    remedy = f"Pass --features {_format_ranges(features)} to fit it"
    if len(features) > 1:
        remedy += f", or --features {_format_ranges(features, excluded=column)} to exclude it"
    return OctportError(f"{cause} may hold row numbers or a feature. {remedy}")


def _capitalize_label(column: Column) -> str:
    label = str(column)
    return label[0].upper() + label[1:]


def _format_ranges(columns: Sequence[Column], excluded: Column | None = None) -> str:
    """Format the numbers of `columns` as a value for --features, such as 1,3-5."""
    numbers = [column.number for column in columns if column is not excluded]
    groups = groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0])
    runs = ([number for _, number in group] for _, group in groups)
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
