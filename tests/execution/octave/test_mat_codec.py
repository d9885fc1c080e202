"""Arrays keep their class, shape and bits on the way through Octave."""

import numpy as np
import pytest

from octport.execution.calls import Call
from octport.execution.octave.runner import OctaveRunner

DTYPES = "f8 f4 i1 i2 i4 i8 u1 u2 u4 u8 ?".split()
SHAPES = [(0, 0), (0, 3), (1, 1), (1, 3), (5, 2), (2, 3, 4)]


def generate_arrays():
    """Return arrays of random bit patterns, which include NaN and extreme values."""
    rng = np.random.default_rng(0)
    arrays = [np.array([[-0.0, np.inf, np.nan, 5e-324]]), np.array([[-0.0, 1.0]])]
    for dtype in map(np.dtype, DTYPES):
        for shape in SHAPES:
            upper_bound = 2 if dtype.kind == "b" else 256
            codes = rng.integers(upper_bound, size=np.prod(shape) * dtype.itemsize, dtype=np.uint8)
            arrays.append(codes.view(dtype).reshape(shape))
    return arrays


def describe_arrays(arrays):
    return [(array.dtype, array.shape, array.tobytes()) for array in arrays]


def test_arrays_pass_through_octave_bit_for_bit():
    arrays = generate_arrays()
    outcomes = OctaveRunner().run_calls([Call("deal", (array,)) for array in arrays])
    assert describe_arrays(outcome.outputs[0] for outcome in outcomes) == describe_arrays(arrays)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("sparse([1 0; 0 2])", [[1, 0], [0, 2]]),
        ("sparse([true false])", [[True, False]]),
        ("1:3", [[1, 2, 3]]),
        ("1:0", [[]]),
        ("eye(2)(:, [2 1])", [[0, 1], [1, 0]]),
    ],
)
def test_special_storage_is_read_as_a_dense_array(expression, expected):
    (outcome,) = OctaveRunner().run_scripts([f"x = {expression}; cells = {{x, 7}};"])
    assert outcome.variables["x"].tolist() == expected
    assert [item.tolist() for item in outcome.variables["cells"].items] == [expected, [[7]]]
