"""Matching of Python values to Octave values, allowing for shape, index base and sign."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from octport.execution.trace import MAX_SNAPSHOT_ELEMENTS, Snapshot, TraceEvent, TraceSite
from octport.execution.values import Array

# Much looser than the verdict's tolerance: it only separates faults from rounding error.
_RELATIVE_TOLERANCE = 1e-8
_MIN_REFERENCE_MAGNITUDE = 1e-4  # gives values near zero an absolute tolerance
_MAX_COMMON_MAGNITUDE = 20


class ValueMatches:
    """The Octave events that have one Python value."""

    def __init__(self, exact: Iterable[TraceEvent], zero_based: Iterable[TraceEvent]) -> None:
        self.zero_based_events = set(zero_based)  # the Python value is Octave's index minus 1
        self.events = self.zero_based_events.union(exact)
        self.sites: set[TraceSite] = {event.site for event in self.events}
        self.names = {site.name for site in self.sites}


class OctaveValueIndex:
    """The events of an Octave trace, by shape and then sorted by magnitude for a binary search."""

    def __init__(self, events: list[TraceEvent], *, ignore_sign: bool) -> None:
        self._ignore_sign = ignore_sign  # for singular vectors and eigenvectors
        self._events: dict[tuple[int, ...], list[TraceEvent]] = defaultdict(list)
        self._magnitudes: dict[tuple[int, ...], list[float]] = defaultdict(list)
        magnitudes = {event: _compute_magnitude(event.snapshot.elements) for event in events}
        for event in sorted(events, key=magnitudes.__getitem__):
            shape = get_squeezed_shape(event.snapshot)
            self._events[shape].append(event)
            self._magnitudes[shape].append(magnitudes[event])
        self._elements = {
            shape: np.array([event.snapshot.elements for event in same_shape])
            for shape, same_shape in self._events.items()
        }
        self._matches_by_value: dict[object, ValueMatches] = {}

    def find_matches(self, value: Snapshot) -> ValueMatches:
        key = value.shape, value.elements.dtype, value.elements.tobytes()
        if key not in self._matches_by_value:
            events: dict[bool, list[TraceEvent]] = {False: [], True: []}
            for shape, elements, is_zero_based in _iter_equivalent_forms(value):
                events[is_zero_based] += self._find_events(shape, elements)
            self._matches_by_value[key] = ValueMatches(events[False], events[True])
        return self._matches_by_value[key]

    def _find_events(self, shape: tuple[int, ...], elements: Array) -> list[TraceEvent]:
        if shape not in self._elements:
            return []
        magnitude = _compute_magnitude(elements)
        margin = 2 * _RELATIVE_TOLERANCE * magnitude
        start = bisect_left(self._magnitudes[shape], magnitude - margin)
        stop = bisect_right(self._magnitudes[shape], magnitude + margin)
        octave_elements = self._elements[shape][start:stop]
        if self._ignore_sign:
            octave_elements, elements = abs(octave_elements), abs(elements)
        indexes = np.flatnonzero(are_rows_close(octave_elements, elements))
        return [self._events[shape][start + index] for index in indexes]


def _compute_magnitude(elements: Array) -> float:
    """Return the magnitude that `are_rows_close` scales its tolerance by."""
    finite = elements[np.isfinite(elements)]
    return float(np.abs(finite).max(initial=_MIN_REFERENCE_MAGNITUDE))


def get_squeezed_shape(value: Snapshot) -> tuple[int, ...]:
    """Return the shape of `value` without singleton dimensions, or (0,) if it is empty."""
    return tuple(extent for extent in value.shape if extent != 1) if value.size else (0,)


def are_rows_close(octave: Array, python: Array) -> Array:
    """Return, for each row of `octave`, whether `python` equals it within the tolerance."""
    with np.errstate(all="ignore"):
        max_magnitude = np.abs(octave).max(
            axis=-1, keepdims=True, initial=_MIN_REFERENCE_MAGNITUDE, where=np.isfinite(octave)
        )
        is_close = np.abs(octave - python) <= _RELATIVE_TOLERANCE * max_magnitude
    return (is_close | (octave == python) | (np.isnan(octave) & np.isnan(python))).all(axis=-1)


def is_distinctive(value: Snapshot) -> bool:
    """Return whether a match on `value` is unlikely to be a coincidence.

    Small multiples of 0.5 and constant arrays are not distinctive.
    """
    elements = value.elements
    if elements.size == 1:
        magnitude = abs(elements[0])
        return bool(magnitude > _MAX_COMMON_MAGNITUDE or magnitude * 2 % 1)
    return bool((elements != elements[:1]).any())


def has_list_prefix(octave: Snapshot, python: Snapshot) -> bool:
    """Return whether `python` is a growing list that is a prefix of the preallocated `octave`."""
    # Only the first half of an incomplete snapshot holds consecutive elements.
    consecutive_count = octave.elements.size if octave.is_complete else octave.elements.size // 2
    length = min(python.elements.size, consecutive_count)
    is_shorter_list = python.python_type == "list" and python.size < octave.size
    return is_shorter_list and bool(
        are_rows_close(octave.elements[:length], python.elements[:length])
    )


def _iter_equivalent_forms(value: Snapshot) -> Iterator[tuple[tuple[int, ...], Array, bool]]:
    """Yield (shape, elements, is_zero_based) for each form that `value` may have in Octave.

    The forms are `value` itself, one-based indexes, a diagonal matrix and the transpose.
    """
    shape = get_squeezed_shape(value)
    elements = value.elements.astype(np.result_type(value.elements, float))
    yield shape, elements, False
    if value.has_integer_dtype:
        yield shape, elements + 1, True
    if len(shape) == 1 and value.size**2 <= MAX_SNAPSHOT_ELEMENTS:
        yield (value.size, value.size), np.diag(elements).ravel(), False
    if len(shape) == 2 and value.is_complete:
        yield shape[::-1], elements.reshape(shape, order="F").ravel(), False
