"""Comparison of a Python value with an Octave value, within a tolerance for each element."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from octport.execution.calls import Sample
from octport.execution.values import Array, Cell, Value, is_vector, list_arrays, to_numeric_array

# The same operations in the same order differ only in BLAS summation: some thousands of ulps.
SAME_ORDER_RTOL = 1e-12
# An algebraically equivalent formula may lose two more digits than the original.
ANY_ORDER_RTOL = 1e-10
# Measured noise is one draw of the rounding error, so the tolerance allows for a larger one.
NOISE_MARGIN = 100
# Where terms cancel to exactly 0 in Octave, other rounding may leave this fraction of them.
_CANCELLATION_RATIO = 1e-14
_MAX_ZERO_TOLERANCE = 1e-6
_SINGLE_PRECISION_RTOL = 1e-5

type _ItemComparator = Callable[..., Difference | None]  # `compare_values`, with its tolerances


@dataclass(frozen=True)
class Difference:
    name: str
    kind: Literal["shape", "value", "type"]
    index: tuple[int, ...]  # zero-based, of the first element that differs
    octave_value: Any  # that element, or the shape, or a description of the type
    python_value: Any
    tolerance: float = 0.0
    mismatch_count: int = 1
    max_deviation: float = 0.0

    def __str__(self) -> str:
        if self.kind == "shape":
            size = "x".join(map(str, self.octave_value))
            python_shape = (
                f"has shape {self.python_value}" if self.python_value else "is a single number"
            )
            return f"{self.name} is {size} in Octave, but {python_shape} in Python"
        if self.kind == "type":
            return (
                f"{self.name} is {self.octave_value} in Octave, but {self.python_value} in Python"
            )
        subscripts = f"({', '.join(str(i + 1) for i in self.index)})" if self.index else ""
        element = self.name + subscripts
        text = f"{element} is {self.octave_value!r} in Octave, but {self.python_value!r} in Python"
        if isinstance(self.octave_value, str):
            return text
        text += f" (tolerance {self.tolerance:.1e})"
        if self.mismatch_count > 1:
            text += f"; {self.mismatch_count} elements differ, by up to {self.max_deviation:.3g}"
        return text


def compare_outputs(
    output_names: Sequence[str],
    sample: Sample,
    return_value: object,
    *,
    rtol: float = ANY_ORDER_RTOL,
) -> Difference | None:
    """Return the difference in the first output that differs, or None.

    Multiple outputs are a tuple in `return_value`, which may have more items than `sample` has.
    """
    expected_outputs = sample.outcome.outputs
    has_multiple_outputs = isinstance(return_value, tuple) or (
        isinstance(return_value, list) and len(expected_outputs) > 1
    )
    actual_outputs: Any = return_value if has_multiple_outputs else [return_value]
    scale = compute_input_scale(sample)
    for index, expected in enumerate(expected_outputs):
        name = output_names[index] if index < len(output_names) else f"output {index + 1}"
        if index >= len(actual_outputs):
            return Difference(name, "type", (), _describe_type(expected), "not returned")
        noise = sample.noise[index] if sample.noise else None
        if difference := compare_values(
            name, expected, actual_outputs[index], noise=noise, rtol=rtol, scale=scale
        ):
            return difference
    return None


def compare_values(
    name: str,
    octave_value: Value,
    python_value: object,
    *,
    noise: Value | None = None,
    rtol: float = ANY_ORDER_RTOL,
    atol: float = 0.0,
    scale: float = 1.0,
) -> Difference | None:
    """Return the first difference, or None. `scale` is the magnitude of the call's inputs."""
    compare_item = functools.partial(compare_values, rtol=rtol, atol=atol, scale=scale)
    match octave_value, python_value:
        case np.ndarray() as octave, _ if (python := to_numeric_array(python_value)) is not None:
            array_noise = noise if isinstance(noise, np.ndarray) else None
            return _compare_arrays(name, octave, python, array_noise, rtol, atol, scale)
        case str(), str():
            if octave_value == python_value:
                return None
            return Difference(name, "value", (), octave_value, python_value)
        case dict(octave_fields), dict(python_fields) if set(octave_fields) == set(python_fields):
            return _compare_structs(name, octave_fields, python_fields, noise, compare_item)
        case Cell() as cell, _ if (items := _extract_cell_items(cell, python_value)) is not None:
            return _compare_cells(name, cell, items, noise, compare_item)
    return Difference(name, "type", (), _describe_type(octave_value), _describe_type(python_value))


def compute_input_scale(sample: Sample) -> float:
    """Return the largest finite magnitude in the arguments of `sample`."""
    return max(
        (get_max_magnitude(array) for arg in sample.call.args for array in list_arrays(arg)),
        default=1,
    )


def compute_max_deviation(octave_value: Value, python_value: object) -> float:
    """Return the largest absolute difference between two arrays of equal size."""
    expected = np.asarray(octave_value)
    actual = np.reshape(np.asarray(python_value), expected.shape)
    return float(compute_absolute_differences(expected, actual).max(initial=0))


def compute_absolute_differences(first: Array, second: Array) -> Array:
    """Return `abs(first - second)`. NaN equals NaN, and differs infinitely from any number."""
    with np.errstate(all="ignore"):
        differences = np.abs(_promote_to_float(first) - _promote_to_float(second))
    is_equal = (first == second) | (np.isnan(first) & np.isnan(second))
    return np.where(is_equal, 0.0, np.where(np.isnan(differences), np.inf, differences))


def _compare_structs(
    name: str,
    octave: dict[str, Value],
    python: dict[str, object],
    noise: Value | None,
    compare_item: _ItemComparator,
) -> Difference | None:
    for field, expected in octave.items():
        field_noise = noise.get(field) if isinstance(noise, dict) else None
        if difference := compare_item(
            f"{name}.{field}", expected, python[field], noise=field_noise
        ):
            return difference
    return None


def _compare_cells(
    name: str,
    octave: Cell,
    python: list[object],
    noise: Value | None,
    compare_item: _ItemComparator,
) -> Difference | None:
    if len(python) != len(octave.items):
        return Difference(name, "shape", (), octave.shape, (len(python),))
    for index, expected in enumerate(octave.items):
        item_name = f"{name}{{{index + 1}}}"
        item_noise = noise.items[index] if isinstance(noise, Cell) else None
        if difference := compare_item(item_name, expected, python[index], noise=item_noise):
            return difference
    return None


def _compare_arrays(
    name: str,
    octave: Array,
    python: Array,
    noise: Array | None,
    rtol: float,
    atol: float,
    scale: float,
) -> Difference | None:
    if not _are_shapes_compatible(octave, python):
        return Difference(name, "shape", (), octave.shape, python.shape)
    if not octave.size:
        return None
    python = python.reshape(octave.shape)
    deviations = compute_absolute_differences(octave, python)
    if not deviations.any():
        return None
    tolerances = compute_tolerances(octave, noise, rtol, scale) + atol
    is_mismatch = deviations > tolerances
    if not is_mismatch.any():
        return None
    index = tuple(map(int, np.unravel_index(is_mismatch.argmax(), is_mismatch.shape)))
    return Difference(
        name,
        "value",
        _shorten_index(index, octave),
        octave_value=octave[index].item(),
        python_value=python[index].item(),
        tolerance=float(tolerances[index]),
        mismatch_count=int(is_mismatch.sum()),
        max_deviation=float(deviations[is_mismatch].max()),
    )


def _shorten_index(index: tuple[int, ...], array: Array) -> tuple[int, ...]:
    """Reduce `index` to no subscript if `array` is a scalar, and to one if it is a vector."""
    if array.size == 1:
        return ()
    return (max(index),) if is_vector(array) else index


def _are_shapes_compatible(octave: Array, python: Array) -> bool:
    if octave.size != python.size:
        return False
    if octave.size == 0:  # Octave's built-ins return 0x0, 0x1 and 1x0 inconsistently
        return True
    # Octave drops trailing singleton dimensions.
    padded_shape = octave.shape + (1,) * (python.ndim - octave.ndim)
    return python.shape == padded_shape or (python.ndim < 2 and is_vector(octave))


def compute_tolerances(octave: Array, noise: Array | None, rtol: float, scale: float) -> Array:
    """Return each element's own tolerance."""
    magnitudes = np.where(np.isfinite(octave), np.abs(_promote_to_float(octave)), 0.0)
    is_single = octave.dtype in (np.float32, np.complex64)
    tolerances = magnitudes * (max(rtol, _SINGLE_PRECISION_RTOL) if is_single else rtol)
    if noise is not None:
        tolerances = tolerances + NOISE_MARGIN * np.where(np.isfinite(noise), noise, 0.0)
    # An exact zero has no magnitude of its own, so that of its terms is estimated.
    zero_tolerance = min(_CANCELLATION_RATIO * max(scale, magnitudes.max()), _MAX_ZERO_TOLERANCE)
    return np.where(octave == 0, np.maximum(tolerances, zero_tolerance), tolerances)


def _extract_cell_items(octave: Cell, python: object) -> list[object] | None:
    """Return the items of `python` in column-major order, or None if it cannot match `octave`.

    A two-dimensional cell array corresponds to a list of rows.
    """
    if isinstance(python, np.ndarray) and python.ndim:
        python = list(python)
    if not isinstance(python, list | tuple):
        return None
    row_count = octave.shape[0]
    if octave.octave_class != "char" and 1 < row_count < len(octave.items):
        column_count = len(octave.items) // row_count
        if not all(isinstance(row, list | tuple) and len(row) == column_count for row in python):
            return None
        return [item for column in zip(*python, strict=True) for item in column]
    return list(python)


def _promote_to_float(array: Array) -> Array:
    return array.astype(np.result_type(array, float), copy=False)


def get_max_magnitude(array: Array) -> float:
    """Return the largest finite magnitude in `array`, or 0 if there is none."""
    magnitudes = np.abs(_promote_to_float(array))
    return float(magnitudes.max(initial=0.0, where=np.isfinite(magnitudes)))


def _describe_type(value: object) -> str:
    match value:
        case None:
            return "None"
        case str():
            return "text"
        case dict():
            return f"a struct with {', '.join(map(str, value)) or 'no fields'}"
        case Cell(shape, _, octave_class):
            return f"a {'x'.join(map(str, shape))} {octave_class} array"
        case np.ndarray(size=1) | int() | float():
            return "a number"
        case np.ndarray():
            return "an array"
    return f"a {getattr(value, 'octave_class', type(value).__name__)}"
