"""For any shape and dtype of argument, a port matches Octave or raises a clear ValueError."""

import functools
import itertools

import numpy as np
import pytest

from octport import resources
from octport.execution.python.handles import to_python
from octport.execution.python.loader import load_bundled_port
from octport.execution.values import Handle
from octport.syntax import extract_example_blocks, read_source

from .comparison import OUTPUT_NAMES, assert_outputs_match, create_handles, run_port
from .rounding_bounds import bound_finite_difference_rounding

VECTOR_CONVERSIONS = [np.ravel, lambda v: v.reshape(-1, 1), lambda v: v.reshape(1, -1)]
X = np.array([[1, 0.5], [1, -1], [1, 2], [1, 3]])
y = np.array([1, 0, 0, 1])
theta = np.array([0.5, -1])

INVALID_CALLS = [
    ("computeCost", (X[:, 1], y, theta), r"X has shape \(4, 1\).* theta 2"),
    ("computeCost", (X, y[:1], theta), "y has 1 values"),
    ("computeCost", (X, np.outer(y, y), theta), "y has 16 values"),
    ("gradientDescent", (X.T, y, theta, 0.1, 0), r"X has shape \(2, 4\)"),
    ("gradientDescentTol", (X, y[:1], theta, 0.1, 5, 0), "y has 1 values"),
    ("gradientDescentDecay", (X, y, theta[:1], 0.1, 5, 1, 0), "theta 1"),
    ("gradientDescentLoop", (X[:, ::-1], y, theta, 0.1, 5), "column of ones"),
    ("normalEqn", (X, y[:3]), "y has 3 values"),
    ("costGrid", (X, y[:1], theta, theta), "y has 1 values"),
    ("costFunction", (theta, X, y[:1]), "y has 1 values"),
    ("costFunctionReg", (theta[:1], X, y, 1), "theta 1"),
    ("mapFeature", (y, 1), "X2 has 1"),
    ("trainLogistic", (X, y[:1], 1), "y has 1 values"),
    ("trainLogistic", (X, X[:, 1] > 1, 0), "no single best theta"),
    ("trainLogistic", (X, np.ones(4), 1), "no single best theta"),
    ("trainLogistic", (X[:, [0, 1, 1]], y, 0), "no single best theta"),
    ("oneVsAll", (X, y, 2, 1), "every label from 1"),
    ("predictOneVsAll", (X, X), "all_theta needs 3 columns"),
    ("nnCostFunction", (np.ones(7), 2, 1, 2, X, y, 1), "labels from 1"),
    ("nnCostFunction", (np.ones(8), 2, 1, 2, X, y + 1, 1), "the layers need 7"),
    ("nnCostFunction", (np.ones(7), 2, 1, 2, X, [1], 1), "X has shape"),
    ("findClosestCentroids", (X, X[:, :1]), "centroids has 1 columns"),
    ("computeCentroids", (X, y, 2), "from 1 to K"),
    ("computeCentroids", (X, [1], 2), "idx has 1 values"),
    ("runkMeans", (X, X[:, :1], 3), "centroids has 1 columns"),
    ("multivariateGaussian", (X, [0], [1, 1]), "mu has 1"),
    ("cofiCostFunc", (np.ones(6), X, y, 2, 4, 1, 1), r"R \(4, 1\)"),
    ("cofiCostFunc", (np.ones(7), X, X, 2, 4, 1, 1), "params has 7"),
]


@pytest.fixture(scope="module")
def run_demo(octave, octave_runner):
    @functools.cache
    def run(name):
        """Return the arguments of the call in the original's %!demo block, and Octave's outputs."""
        blocks = extract_example_blocks(read_source(resources.ORIGINALS_DIRECTORY / f"{name}.m"))
        (code,) = [block.code for block in blocks if block.kind == "demo"]
        (call,), _ = octave_runner.capture_calls(code, [name])
        arguments = [arg if isinstance(arg, Handle) else to_python(arg) for arg in call.args]
        output_count = len(OUTPUT_NAMES[name])
        return arguments, octave.feval(name, *create_handles(octave, arguments), nout=output_count)

    return run


def convert_arrays(convert, arguments):
    return [convert(arg) if isinstance(arg, np.ndarray) else arg for arg in arguments]


def assert_port_returns(name, arguments, expected):
    __tracebackhide__ = True
    bounds = None
    if name == "computeNumericalGradient":  # the demo's J uses .^, whose last bit depends on libm
        J, theta = arguments
        bounds = bound_finite_difference_rounding(to_python(J), np.ravel(theta).astype(float))
    assert_outputs_match(name, expected, run_port(load_bundled_port(name), arguments), bounds)


def test_1d_arguments_return_1d_outputs_that_share_no_memory_with_them(run_demo, port_name):
    arguments, expected = run_demo(port_name)
    assert_port_returns(port_name, arguments, expected)
    arguments = [to_python(arg) if isinstance(arg, Handle) else arg for arg in arguments]
    result = load_bundled_port(port_name)(*arguments)
    for output in result if isinstance(result, tuple) else [result]:
        assert 1 not in np.shape(output)
        assert not any(np.shares_memory(output, arg) for arg in arguments if np.ndim(arg))


def test_every_combination_of_1d_vectors_columns_and_rows_matches(run_demo, port_name):
    # computeNumericalGradient returns the shape of theta, so a row has a different expected value.
    conversions = (
        VECTOR_CONVERSIONS[:2] if port_name == "computeNumericalGradient" else VECTOR_CONVERSIONS
    )
    arguments, expected = run_demo(port_name)
    choices = [
        [convert(arg) for convert in conversions] if np.ndim(arg) == 1 else [arg]
        for arg in arguments
    ]
    for combination in itertools.product(*choices):
        assert_port_returns(port_name, combination, expected)


def test_list_arguments_match(run_demo, port_name):
    arguments, expected = run_demo(port_name)
    assert_port_returns(port_name, convert_arrays(np.ndarray.tolist, arguments), expected)


def test_integer_and_bool_arguments_match(octave, octave_runner, run_demo, port_name):
    # Large enough to overflow eight bits, except where a sigmoid would saturate.
    scale = (
        1
        if "sigmoid" in octave_runner.read_code_without_comments(port_name)
        or "Gradient" in port_name
        else 20
    )

    def round_to_integers(array):
        if np.array_equal(array, array.round()):
            return array
        return np.where(array == 1, 1, np.minimum(np.ceil(scale * np.abs(array)), 127))

    def convert_binary_to_bool(array):
        return array == 1 if np.isin(array, (0, 1)).all() else array

    arguments = convert_arrays(round_to_integers, run_demo(port_name)[0])
    expected = octave.feval(
        port_name, *create_handles(octave, arguments), nout=len(OUTPUT_NAMES[port_name])
    )

    for dtype in (np.int64, np.int8, np.uint8):
        convert = functools.partial(np.ndarray.astype, dtype=dtype)
        assert_port_returns(port_name, convert_arrays(convert, arguments), expected)
    assert_port_returns(port_name, convert_arrays(convert_binary_to_bool, arguments), expected)


@pytest.mark.parametrize(
    ("name", "args", "message"), INVALID_CALLS, ids=[call[0] for call in INVALID_CALLS]
)
def test_invalid_arguments_raise_a_descriptive_error(name, args, message):
    with pytest.raises(ValueError, match=message):
        load_bundled_port(name)(*args)


def test_a_1d_X_is_one_feature_or_one_example(ports):
    assert ports.computeCost([1, 2, 3], [2, 4, 8], 2) == pytest.approx(4 / 6)
    assert ports.computeCost([1, 2], 3, [1, 2]) == 2
