"""The parity assertions detect each of these faults when it is injected into the port."""

import numpy as np
import pytest

from octport import resources
from octport.execution.python.loader import load_port

from .comparison import assert_outputs_match, describe_mismatch, run_port
from .rounding_bounds import bound_descent_rounding

PORT_PATH = resources.PORTS_DIRECTORY / "gradientDescent.py"
THETA_UPDATE = "theta = theta - ((alpha / m) * cost)"
HISTORY_UPDATE = "J_history[iter] = computeCost(X, y, theta)"
NEXT_LINE = "\n        "
SEQUENTIAL_UPDATE = "for j in range(len(theta)): theta[j] -= alpha / m * X[:, j] @ (X @ theta - y)"

# The text to replace, its replacement, and a pattern for the failure message.
FAULTS = {
    "J recorded before the step": (
        THETA_UPDATE + NEXT_LINE + HISTORY_UPDATE,
        HISTORY_UPDATE + NEXT_LINE + THETA_UPDATE,
        r"J_history\(1\) is",
    ),
    "a sequential update": (THETA_UPDATE, SEQUENTIAL_UPDATE, r"theta\(\d\) is"),
    "one iteration short": ("range(num_iters)", "range(num_iters - 1)", r"J_history\(200\) is"),
    "a short history": ("theta, J_history\n", "theta, J_history[:-1]\n", r"200x1 .* \(199,\)"),
    "1e-7 in theta": ("return theta,", "return theta + 1e-7,", r"theta\(1\) is"),
    "1e-7 in one J": (
        HISTORY_UPDATE,
        f"{HISTORY_UPDATE} + 1e-7 * (iter == 120)",
        r"J_history\(121\) is",
    ),
    "1e-10 of alpha": ("(alpha / m)", "(alpha * (1 + 1e-10) / m)", "J_history"),
    "one NaN": (
        HISTORY_UPDATE,
        f"{HISTORY_UPDATE} if iter != 7 else np.nan",
        r"J_history\(8\) .* nan in Python",
    ),
    "single precision": ("zeros(num_iters)", "zeros(num_iters, np.float32)", "J_history"),
    "a changed argument": ("    m = len(y)", "    y += 1; y -= 1; m = len(y)", "argument 2"),
}


def load_patched_port(old_text, new_text):
    source = PORT_PATH.read_text(encoding="utf-8")
    assert source.count(old_text) == 1
    return load_port(
        PORT_PATH, sources={PORT_PATH: source.replace(old_text, new_text)}
    ).gradientDescent


@pytest.fixture(scope="module")
def arguments(load_data_set):
    return *load_data_set("one_feature"), np.zeros(2), 0.01, 200


@pytest.fixture(scope="module")
def expected(octave, arguments):
    return octave.gradientDescent(*arguments, nout=2)


@pytest.mark.parametrize("has_bounds", [False, True], ids=["strict", "with rounding bounds"])
@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_fails(arguments, expected, fault, has_bounds):
    old_text, new_text, message = FAULTS[fault]
    port = load_patched_port(old_text, new_text)
    bounds = bound_descent_rounding(*arguments) if has_bounds else None
    with pytest.raises(AssertionError, match=message):
        assert_outputs_match("gradientDescent", expected, run_port(port, arguments), bounds)


def test_sign_alignment_does_not_accept_a_transposed_V(octave, ports, load_data_set):
    X, _ = load_data_set("several_features")
    U, S = ports.pca(X)
    with pytest.raises(AssertionError, match=r"U\(\d, \d\) is"):
        assert_outputs_match("pca", octave.pca(X, nout=2), (U.T, S))


def test_equivalent_expression_passes(arguments, expected):
    port = load_patched_port(THETA_UPDATE, "theta = theta - alpha * cost / m")
    assert_outputs_match("gradientDescent", expected, run_port(port, arguments))


@pytest.mark.parametrize("shape", [(4, 1), (2, 2)])
def test_large_element_does_not_widen_the_tolerance_of_a_small_one(shape):
    expected = np.reshape([1e9, 1e-9, 1e9, 1e9], shape)
    actual = np.where(expected < 1, 1.0000001e-9, expected)
    assert "is 1e-09 in Octave" in describe_mismatch("theta", expected, actual)


@pytest.mark.parametrize(("octave_shape", "python_shape"), [((3, 1), ()), ((2, 2), (4,))])
def test_shape_mismatch_fails(octave_shape, python_shape):
    assert "has shape" in describe_mismatch("theta", np.ones(octave_shape), np.ones(python_shape))


def test_failure_names_the_output_the_index_both_values_and_the_tolerance():
    message = describe_mismatch("J_history", np.array([[4.0], [2.0], [1.0]]), [4, 2.0000001, 1])
    assert message == "J_history(2) is 2.0 in Octave, but 2.0000001 in Python (tolerance 2.0e-12)"
