"""The parts of an argument or output that may count from 0: columns of tables, and fields."""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from octport.checker.originals.index_columns import FieldPath, IndexMarks, UncertainColumn
from octport.execution.values import Array, Cell, Value, is_integral, to_numeric_array

_MAX_OPTIONAL_SUBSETS = 12


class IndexLocation(NamedTuple):
    position: int  # of the argument or output
    fields: FieldPath = ()
    column: int | None = None  # 0-based, or None for the whole array
    extends_to_end: bool = False  # it includes the further columns of a wider variation

    @property
    def is_whole_value(self) -> bool:
        return not self.fields and self.column is None

    def shift_array(self, offset: int, array: Array) -> Array:
        shifted = array.copy()
        increment = np.array(offset).astype(array.dtype)
        if self.column is None or not array.ndim:
            shifted += increment
        else:
            columns = slice(self.column, None if self.extends_to_end else self.column + 1)
            shifted[..., columns] += increment
        return shifted


class IndexCandidates(NamedTuple):
    certain: tuple[IndexLocation, ...] = ()  # the original uses them as indexes
    optional: tuple[IndexLocation, ...] = ()  # it may

    @property
    def has_columns(self) -> bool:
        return any(location.column is not None for location in self.certain + self.optional)

    def list_choices(self) -> list[frozenset[IndexLocation]]:
        """Return `certain` with all of `optional`, with each run of it, and with none of it."""
        count = len(self.optional)
        runs = [
            self.optional[start:stop] for start in range(count) for stop in range(count, start, -1)
        ]
        subsets = [*runs[:_MAX_OPTIONAL_SUBSETS], ()]
        return [frozenset(self.certain + subset) for subset in subsets]


def find_index_candidates(
    position: int, values: Sequence[Value], marks_by_path: IndexMarks
) -> IndexCandidates:
    """Return the marked parts of `values`, from the given calls, that hold positive integers."""
    certain: list[IndexLocation] = []
    optional: list[IndexLocation] = []
    for fields, marks in sorted(marks_by_path.items()):
        arrays = [array for value in values for array in _iter_arrays(value, fields) if array.size]
        if not arrays or not marks or any(array.ndim > 2 for array in arrays):
            continue
        width = min(array.shape[1] for array in arrays)
        columns = [
            column
            for column in range(width)
            if all(_holds_indexes(array[:, column]) for array in arrays)
        ]
        is_vector = width == 1 or all(len(array) == 1 for array in arrays)
        if len(columns) == width and ("all" in marks or is_vector):
            is_certain = "all" in marks or (width == 1 and 0 in marks)
            (certain if is_certain else optional).append(IndexLocation(position, fields))
            continue
        for column in columns:
            if column in marks:
                certain.append(IndexLocation(position, fields, column))
            elif marks & {"some", "all"}:
                optional.append(IndexLocation(position, fields, column, column == width - 1))
            elif UncertainColumn(column) in marks:
                optional.append(IndexLocation(position, fields, column))
    return IndexCandidates(tuple(certain), tuple(optional))


def list_integral_fields(values: Sequence[Value], marks_by_path: IndexMarks) -> list[FieldPath]:
    """Return the marked fields that are integral in all `values`."""
    return [
        fields
        for fields in sorted(marks_by_path)
        if fields
        and all(is_integral(array) for value in values for array in _iter_arrays(value, fields))
    ]


def shift_indexes(value: Any, locations: Iterable[IndexLocation], offset: int) -> Any:
    """Return a copy of the Octave or Python `value` with `offset` added at `locations`."""
    for location in locations:
        value = map_field(functools.partial(location.shift_array, offset), value, location.fields)
    return value


def map_field(transform: Callable[[Array], Array], value: Any, fields: FieldPath) -> Any:
    """Return `value` with `transform` applied to each array at `fields`, through any cells."""
    if isinstance(value, Cell):
        return replace(
            value, items=tuple(map_field(transform, each, fields) for each in value.items)
        )
    if fields and isinstance(value, dict) and fields[0] in value:
        return value | {fields[0]: map_field(transform, value[fields[0]], fields[1:])}
    if not fields and (array := to_numeric_array(value)) is not None:
        return value if array.dtype == bool else transform(array)
    if isinstance(value, list | tuple):
        return [map_field(transform, item, fields) for item in value]
    return value


def describe_locations(name: str, locations: Iterable[IndexLocation]) -> str:
    """Return `locations` of the variable `name` in Octave's notation, as in `links(:, [1 2])`."""
    parts = []
    ordered = sorted(locations, key=lambda location: (location.fields, location.column or 0))
    for fields, group in itertools.groupby(ordered, key=lambda location: location.fields):
        numbers = [
            f"{each.column + 1}{':end' if each.extends_to_end else ''}"
            for each in group
            if each.column is not None
        ]
        columns = f"[{' '.join(numbers)}]" if numbers[1:] else "".join(numbers)
        parts.append(".".join([name, *fields]) + (f"(:, {columns})" if columns else ""))
    return " and ".join(parts)


def _iter_arrays(value: Value, fields: FieldPath) -> Iterator[Array]:
    if isinstance(value, Cell):
        for item in value.items:
            yield from _iter_arrays(item, fields)
    elif fields and isinstance(value, dict) and fields[0] in value:
        yield from _iter_arrays(value[fields[0]], fields[1:])
    elif not fields and isinstance(value, np.ndarray):
        yield value


def _holds_indexes(array: Array) -> bool:
    return array.dtype != bool and is_integral(array) and bool((array >= 1).all())
