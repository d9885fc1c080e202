"""The execution trace of a call. Its size is bounded by the code's length, not the data's size."""

from dataclasses import dataclass, field
from math import prod
from typing import Any, NamedTuple

import numpy as np

from octport.execution.values import Array, to_numeric_array

# A site is recorded until it reaches either of these limits.
MAX_HITS_PER_SITE = 48
MAX_ELEMENTS_PER_SITE = 400
# A larger value is sampled: half of the elements from its start, half evenly from the rest.
MAX_SNAPSHOT_ELEMENTS = 128
_MAX_SPARSE_SIZE = 1_000_000  # a sparse matrix with more elements is not traced


class TraceSite(NamedTuple):
    """A source location at which a variable is assigned. Lines and columns count from 1."""

    file: str
    function: str
    line: int
    column: int
    name: str
    kind: str  # "parameter", "assignment", "loop" or "return"


@dataclass(frozen=True, eq=False)
class Snapshot:
    shape: tuple[int, ...]
    elements: Array  # those at `compute_snapshot_indices(size)`, in column-major order
    python_type: str = ""

    @property
    def size(self) -> int:
        return prod(self.shape)

    @property
    def is_complete(self) -> bool:
        """Whether `elements` has every element of the value."""
        return self.size <= MAX_SNAPSHOT_ELEMENTS

    @property
    def has_integer_dtype(self) -> bool:
        return self.elements.dtype.kind in "iu"


class TraceEvent(NamedTuple):
    site: TraceSite
    hit_number: int  # 1 the first time that the site runs
    snapshot: Snapshot


@dataclass
class Trace:
    events: list[TraceEvent] = field(default_factory=list)
    iteration_counts: dict[TraceSite, int] = field(default_factory=dict)  # totals, for every loop


def compute_snapshot_indices(size: int) -> Array:
    if size <= MAX_SNAPSHOT_ELEMENTS:
        return np.arange(size)
    half = MAX_SNAPSHOT_ELEMENTS // 2
    head = np.arange(half)
    return np.concatenate([head, half + head * (size - half - 1) // (half - 1)])


def capture_snapshot(value: Any) -> Snapshot | None:
    """Return a bounded copy of `value`, or None if it is not numeric."""
    if isinstance(value, range):
        elements = value.start + value.step * compute_snapshot_indices(len(value))
        return Snapshot((len(value),), elements, "range")
    if type(value).__module__.startswith("scipy.sparse") and hasattr(value, "toarray"):
        return capture_snapshot(value.toarray()) if prod(value.shape) <= _MAX_SPARSE_SIZE else None
    is_numeric = isinstance(value, int | float | complex | list | tuple)
    array = to_numeric_array(value) if is_numeric or hasattr(value, "__array__") else None
    if array is None:
        return None
    return Snapshot(
        array.shape, array.T.flat[compute_snapshot_indices(array.size)], type(value).__name__
    )
