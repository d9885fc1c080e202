"""How far the outputs of a perturbed run are from those of the original run."""

from collections.abc import Callable

import numpy as np

from octport.comparison.compare import compute_absolute_differences, get_max_magnitude
from octport.execution.calls import Outcome
from octport.execution.values import Array, Cell, Value, list_arrays, map_arrays

# A smaller deviation is the residue of a result that should be zero.
RESIDUE_TOLERANCE = 1e-9
# A deviation above this fraction of the largest element comes from a branch, not from rounding.
DISCONTINUITY_RTOL = 1e-6

type Deviations = tuple[Value, ...]  # has the structure of the outputs


def compute_deviations(before: Outcome, after: Outcome) -> Deviations | None:
    """Return the absolute change of each output element, or None if more than numbers changed."""
    if after.error or _extract_structure(before.outputs) != _extract_structure(after.outputs):
        return None
    return combine_arrays(compute_absolute_differences, before.outputs, after.outputs)


def has_discontinuity(
    outcome: Outcome, deviations: Deviations | None, rtol: float = DISCONTINUITY_RTOL
) -> bool:
    """Return whether `deviations` is None, or exceeds `rtol` times some output's magnitude."""
    if deviations is None:
        return True
    return any(
        deviation.max(initial=0) > compute_discontinuity_threshold(array, rtol)
        for output, output_deviations in zip(outcome.outputs, deviations, strict=True)
        for array, deviation in zip(
            list_arrays(output), list_arrays(output_deviations), strict=True
        )
    )


def compute_discontinuity_threshold(array: Array, rtol: float = DISCONTINUITY_RTOL) -> float:
    return rtol * max(get_max_magnitude(array), RESIDUE_TOLERANCE / DISCONTINUITY_RTOL)


def merge_deviations(first: Deviations | None, second: Deviations | None) -> Deviations:
    """Return the elementwise maximum. Either argument may be None or empty."""
    if first and second:
        return combine_arrays(np.maximum, first, second)
    return first or second or ()


def combine_arrays(
    combine: Callable[[Array, Array], Array], first: tuple[Value, ...], second: tuple[Value, ...]
) -> tuple[Value, ...]:
    """Apply `combine` to the corresponding arrays of two tuples that have the same structure."""
    second_arrays = (array for value in second for array in list_arrays(value))
    return tuple(
        map_arrays(lambda array: combine(array, next(second_arrays)), value) for value in first
    )


def _extract_structure(value: object) -> object:
    """Return `value` with each array replaced by its shape."""
    match value:
        case np.ndarray():
            return value.shape
        case dict():
            return {name: _extract_structure(item) for name, item in value.items()}
        case Cell():
            return value.shape, _extract_structure(value.items)
        case tuple():
            return [_extract_structure(item) for item in value]
    return value if isinstance(value, str) else None
