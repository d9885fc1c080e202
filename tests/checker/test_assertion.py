"""`assert_parity` in a user's own tests."""

import subprocess
import sys

import numpy as np
import pytest

from octport import OctportError, assert_parity

X = np.array([[1, 0.5], [1, 2.0], [1, -1.5], [1, 4.0]])
y = np.array([2.0, 3.5, -1.0, 8.0])
theta = np.array([0.5, 1.25])


def compute_cost(X, y, theta):
    return np.mean((X @ theta - y) ** 2) / 2


def compute_wrong_cost(X, y, theta):
    return np.mean((X * theta - y) ** 2) / 2


def test_a_function_agrees_on_the_arguments_and_their_variations():
    assert assert_parity("computeCost", compute_cost, X, y, theta).data()["inputs"] > 10


def test_assertion_message_contains_the_report():
    with pytest.raises(AssertionError) as failure:
        assert_parity("computeCost", compute_wrong_cost)
    assert f"test_assertion.py:{compute_wrong_cost.__code__.co_firstlineno + 1}" in str(
        failure.value
    )
    assert "computeCost.m:" in str(failure.value)


def test_missing_output_raises_assertion_error_unless_partial():
    def estimate_gaussian(X):
        return X.mean(axis=0)

    with pytest.raises(AssertionError, match="the port is incomplete"):
        assert_parity("estimateGaussian", estimate_gaussian)
    assert assert_parity("estimateGaussian", estimate_gaussian, partial=True)


def test_port_receives_arguments_in_the_given_form():
    with pytest.raises(AssertionError):
        assert_parity("computeCost", compute_cost, X, y[:, None], theta)


def test_closures_and_callables_without_source(twice_case):
    original, _, call = twice_case
    factor = 2

    def divide(x):
        return factor / x

    assert assert_parity(original, lambda x: factor * x, call=call)
    with pytest.raises(AssertionError, match=r"factor \* x"):  # the fix is verified in the closure
        assert_parity(original, divide, call=call)
    with pytest.raises(AssertionError):
        assert_parity(original, np.negative, y)


def test_a_vector_is_a_row_where_octave_needs_one(write_file):
    original = write_file("centre.m", "function Z = centre(X, mu)\n  Z = X - mu;\nend\n")
    assert assert_parity(original, lambda X, mu: X - mu, X, theta)


def test_recording_rejects_unrecorded_arguments(twice_case, tmp_path):
    original, port, _ = twice_case
    recording = tmp_path / "twice.octrec"
    assert_parity(original, port, y, record=recording)
    assert assert_parity(recording, lambda x: x + x, y)
    with pytest.raises(OctportError, match="no call of twice with these arguments"):
        assert_parity(recording, lambda x: x + x, y + 1)


def test_infinite_loop_raises_assertion_error():
    def loop_forever(X, y, theta):
        while True:
            pass

    with pytest.raises(AssertionError, match="still running"):
        assert_parity("computeCost", loop_forever, timeout=0.1)


def test_assert_parity_runs_under_xdist(twice_case, write_file):
    suite = """
        import numpy as np, pytest, octport

        @pytest.mark.parametrize("factor", [2, 2.0, 3])
        def test_twice(factor):
            octport.assert_parity("twice.m", lambda x: factor * x, np.array([1.5, 2, -7]))
    """
    directory = write_file("double it/test_mine.py", suite).parent
    command = [sys.executable, "-m", "pytest", "-n", "2", "-q", "-p", "no:hypothesispytest"]
    process = subprocess.run(command, cwd=directory, capture_output=True, text=True, check=False)
    assert "1 failed, 2 passed" in process.stdout
    assert "assertion.py" not in process.stdout
