"""The Python representation of Octave values, and the conversion of Python values to it.

Numbers and logicals are arrays of two or more dimensions, with Octave's shape and class. A row
of characters is a `str`, a scalar struct is a `dict`, and other values use the classes below.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from octport.errors import OctportError

type Array = NDArray[Any]


@dataclass(frozen=True)
class Cell:
    """A cell array, struct array (of dicts) or char matrix (of rows), in column-major order."""

    shape: tuple[int, ...]
    items: tuple[Value, ...]
    octave_class: str = "cell"  # or "struct" or "char"

    @classmethod
    def make_row(cls, items: Sequence[Value]) -> Cell:
        return cls((1, len(items)), tuple(items))


@dataclass(frozen=True)
class Handle:
    text: str  # "@(x) a * x" or "@sin"
    captured_variables: dict[str, Value] = field(default_factory=dict)


@dataclass(frozen=True)
class Opaque:
    """A value that cannot be serialized, such as an object."""

    octave_class: str


type Value = Array | str | dict[str, Value] | Cell | Handle | Opaque

# Above this magnitude, a double cannot represent every integer.
MAX_EXACT_INTEGER = 2**53


def to_octave(value: Any, *, as_row: bool = False) -> Value:
    """Convert a Python `value` to a `Value`. A 1-D vector becomes a column, unless `as_row`."""
    if isinstance(value, str | Cell | Handle | Opaque):
        return value
    if isinstance(value, dict):
        return {str(name): to_octave(item, as_row=as_row) for name, item in value.items()}
    array = None if isinstance(value, tuple) else to_numeric_array(value)
    if array is not None:
        if array.dtype.kind in "iu":  # Octave's integer classes would round every quotient
            array = array.astype(float)
        return array if array.ndim > 1 else array.reshape((1, -1) if as_row else (-1, 1))
    if isinstance(value, list | tuple):
        return Cell.make_row([to_octave(item, as_row=as_row) for item in value])
    raise OctportError(f"a Python {type(value).__name__} has no counterpart in Octave")


def to_numeric_array(value: Any) -> Array | None:
    """Return `value` as a dense numeric array, or None if it is not numeric."""
    try:
        array = np.asarray(value.toarray() if hasattr(value, "toarray") else value)
        if array.dtype == object and all(isinstance(item, int | float) for item in array.flat):
            return array.astype(float)  # Python integers can exceed int64
    except ValueError, TypeError, OverflowError:
        return None
    return array if array.dtype.kind in "biufc" else None


def is_vector(array: Array) -> bool:
    """Return whether `array` is a row, a column or Octave's `[]`."""
    return array.ndim == 2 and (1 in array.shape or array.shape == (0, 0))


def is_integral(value: Value) -> bool:
    """Return whether `value` is a real array whose elements convert exactly to integers."""
    if not isinstance(value, np.ndarray) or value.dtype.kind == "c":
        return False
    if value.dtype.kind != "f":
        return True
    return bool(((value == np.trunc(value)) & (np.abs(value) <= MAX_EXACT_INTEGER)).all())


def describe_incomparable_value(value: Value) -> str | None:
    """Describe the first handle or opaque object in `value`, or return None if there is none."""
    if isinstance(value, dict | Cell):
        items = value.values() if isinstance(value, dict) else value.items
        return next(filter(None, map(describe_incomparable_value, items)), None)
    if isinstance(value, Opaque):
        return f"a {value.octave_class}"
    return "a function handle" if isinstance(value, Handle) else None


def map_arrays(transform: Callable[[Array], Array], value: Value) -> Value:
    """Return `value` with `transform` applied to every array in it."""
    if isinstance(value, np.ndarray):
        return transform(value)
    if isinstance(value, dict):
        return {name: map_arrays(transform, item) for name, item in value.items()}
    if isinstance(value, Cell):
        items = tuple(map_arrays(transform, item) for item in value.items)
        return Cell(value.shape, items, value.octave_class)
    return value


def list_arrays(value: Value) -> list[Array]:
    if isinstance(value, np.ndarray):
        return [value]
    if isinstance(value, dict | Cell):
        items = value.values() if isinstance(value, dict) else value.items
        return [array for item in items for array in list_arrays(item)]
    return []


def get_rank(value: Value) -> int:
    """Return 0 for a scalar or a non-array, 1 for a vector, and 2 for any other array."""
    if not isinstance(value, np.ndarray) or value.size == 1:
        return 0
    return 1 if is_vector(value) else 2
