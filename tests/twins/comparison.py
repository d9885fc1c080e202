"""Assertions that compare a port's outputs with the values that oct2py returns."""

import copy

import numpy as np
from numpy.testing import assert_array_equal

from octport import resources
from octport.execution.python.handles import to_python
from octport.execution.values import Handle
from octport.syntax import parse_file

RELATIVE_TOLERANCE = 1e-12
FILES = {path.stem: parse_file(path) for path in sorted(resources.ORIGINALS_DIRECTORY.glob("*.m"))}
OUTPUT_NAMES = {
    name: [output.name for output in file.functions[0].outputs]
    for name, file in FILES.items()
    if not file.is_script
}


def create_handles(octave, arguments):
    """Return `arguments` with each Handle replaced by an oct2py pointer to that function handle."""
    return [
        octave.get_pointer(argument.text, expr=True) if isinstance(argument, Handle) else argument
        for argument in arguments
    ]


def run_port(port, arguments):
    """Return the result of `port(*arguments)`, and assert that the call modifies no argument."""
    __tracebackhide__ = True
    copies = [
        to_python(argument) if isinstance(argument, Handle) else copy.deepcopy(argument)
        for argument in arguments
    ]
    with np.errstate(all="ignore"):  # several cases produce Inf or NaN on purpose
        result = port(*copies)
    for position, (before, after) in enumerate(zip(arguments, copies, strict=True), start=1):
        if not callable(after):
            assert_array_equal(after, before, err_msg=f"the port modifies argument {position}")
    return result


def assert_outputs_match(function_name, expected, actual, rounding_bounds=None):
    """Compare every output. `rounding_bounds` maps an output's name to its rounding bound."""
    __tracebackhide__ = True
    names = OUTPUT_NAMES[function_name]
    if len(names) == 1:
        expected, actual = [expected], [actual]
    if function_name == "pca":
        actual = align_column_signs(actual[0], expected[0]), actual[1]
    mismatches = [
        describe_mismatch(name, octave_value, python_value, (rounding_bounds or {}).get(name, 0))
        for name, octave_value, python_value in zip(names, expected, actual, strict=True)
    ]
    if any(mismatches):
        raise AssertionError("\n".join(filter(None, mismatches)))


def align_column_signs(U, reference):
    """Return U with the column signs of `reference`. A singular vector's sign is arbitrary."""
    return U * np.sign(np.sum(reference * U, axis=0))


def describe_mismatch(name, expected, actual, rounding_bound=0):
    """Return a message about the shape or the first element that differs, or None if none does.

    Each element must satisfy |actual - expected| <= 1e-12 * |expected| + rounding_bound.
    NaN and Inf must be at the same indices on both sides.
    """
    expected, actual = np.atleast_2d(expected), np.asarray(actual)
    octave_size = "x".join(map(str, expected.shape))
    if actual.ndim < 2 and 1 in expected.shape:  # a port returns scalars and 1-D vectors
        expected, actual = expected.ravel(), np.atleast_1d(actual)
    if actual.shape != expected.shape:
        return f"{name} is {octave_size} in Octave, but has shape {actual.shape} in Python"

    tolerance = RELATIVE_TOLERANCE * np.abs(expected) + rounding_bound
    absolute_tolerance = np.where(np.isfinite(tolerance), tolerance, 0)
    is_close = np.isclose(actual, expected, rtol=0, atol=absolute_tolerance, equal_nan=True)
    if is_close.all():
        return None
    index = tuple(np.argwhere(~is_close)[0])
    subscripts = ", ".join(str(axis_index + 1) for axis_index in index)
    return (
        f"{name}({subscripts}) is {expected[index]} in Octave, but {actual[index]} in Python "
        f"(tolerance {absolute_tolerance[index]:.1e})"
    )
