"""Both sides of each port pair reproduce the published figures of Andrew Ng's course.

The data belongs to the course, so it is read from ../shared/course-data beside the checkout.
"""

from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from octport import resources
from octport.comparison.compare import SAME_ORDER_RTOL, compare_values
from octport.execution.calls import Call
from octport.execution.octave.runner import OctaveRunner
from octport.execution.python.loader import load_bundled_port
from octport.execution.values import to_octave

COURSE_DIRECTORY = Path(__file__).resolve().parents[3] / "shared" / "course-data"


def load_dataset(name):
    data = np.loadtxt(COURSE_DIRECTORY / f"{name}.txt", delimiter=",")
    return np.column_stack([np.ones(len(data)), data[:, :-1]]), data[:, -1]


def run_port_pair(name, *args):
    """Assert that Octave and Python agree on the first output of `name`, and return it."""
    (octave_outcome,) = OctaveRunner(resources.ORIGINALS_DIRECTORY).run_calls(
        [Call(name, tuple(map(to_octave, args)))]
    )
    outputs = load_bundled_port(name)(*args)
    python_output = outputs[0] if isinstance(outputs, tuple) else outputs
    assert not octave_outcome.error
    assert not compare_values(name, octave_outcome.outputs[0], python_output, rtol=SAME_ORDER_RTOL)
    return python_output


def compute_accuracy(theta, X, y):
    return 100 * np.mean((run_port_pair("sigmoid", X @ theta) >= 0.5) == y)


@pytest.mark.parametrize(("theta", "J"), [([0, 0], 32.07), ([-1, 2], 54.24)])
def test_linear_regression_cost(theta, J):
    assert round(run_port_pair("computeCost", *load_dataset("ex1data1"), theta), 2) == J


@pytest.mark.parametrize("descent", ["gradientDescent", "gradientDescentLoop"])
def test_theta_after_1500_iterations(descent):
    theta = run_port_pair(descent, *load_dataset("ex1data1"), [0, 0], 0.01, 1500)
    assert theta.round(4).tolist() == [-3.6303, 1.1664]


def test_house_prices_by_least_squares_and_by_descent():
    # The course states no answer here. These figures are from Octave's X \ y.
    X, y = load_dataset("ex1data2")
    theta = run_port_pair("normalEqn", X, y)
    assert theta == approx([89597.9095, 139.210674, -8738.019112], rel=1e-8)
    assert round(theta @ [1, 1650, 3], 2) == 293081.46

    X_norm = np.column_stack([X[:, 0], run_port_pair("featureNormalize", X[:, 1:])])
    descent_theta = run_port_pair("gradientDescent", X_norm, y, [0, 0, 0], 0.3, 1500)
    assert X_norm @ descent_theta == approx(X @ theta, rel=1e-10)


def test_logistic_regression():
    X, y = load_dataset("ex2data1")
    theta = run_port_pair("trainLogistic", X, y, 0)
    assert round(run_port_pair("costFunction", [0, 0, 0], X, y), 3) == 0.693
    assert round(run_port_pair("costFunction", theta, X, y), 3) == 0.203
    assert theta.round(3).tolist() == [-25.161, 0.206, 0.201]
    assert round(compute_accuracy(theta, X, y), 1) == 89.0


def test_regularised_logistic_regression():
    X, y = load_dataset("ex2data2")
    X = run_port_pair("mapFeature", X[:, 1], X[:, 2])
    assert round(compute_accuracy(run_port_pair("trainLogistic", X, y, 1), X, y), 1) == 83.1
