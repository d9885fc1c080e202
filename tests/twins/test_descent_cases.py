"""gradientDescent on every data set, on edge cases and on generated problems."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from .comparison import assert_outputs_match, run_port
from .rounding_bounds import bound_descent_rounding


@pytest.mark.parametrize(
    ("data_set", "alpha", "num_iters"),
    [
        ("one_feature", 0.01, 1500),
        ("several_features", 0.1, 400),
        ("badly_scaled", 1e-7, 400),
        ("collinear", 0.1, 400),
        ("one_row", 0.01, 40),
        ("one_feature", 0.01, 1),
        ("one_feature", 0.01, 0),
    ],
)
def test_theta_and_J_history_match(octave, ports, load_data_set, data_set, alpha, num_iters):
    X, y = load_data_set(data_set)
    arguments = X, y, np.zeros(X.shape[1]), alpha, num_iters

    expected = octave.gradientDescent(*arguments, nout=2)
    theta, J_history = run_port(ports.gradientDescent, arguments)

    assert_outputs_match("gradientDescent", expected, (theta, J_history))
    assert J_history.shape == (num_iters,)


def test_divergence_overflows_at_the_same_iteration(octave, ports, load_data_set):
    arguments = *load_data_set("one_feature"), np.zeros(2), 1, 600

    theta, J_history = octave.gradientDescent(*arguments, nout=2)
    actual = run_port(ports.gradientDescent, arguments)

    assert_outputs_match("gradientDescent", (theta, J_history), actual)
    assert np.isinf(J_history).any()
    assert np.isnan(J_history).any()


@pytest.mark.parametrize(
    ("data_set", "alpha", "num_iters"), [("perfect_fit", 0.3, 300), ("one_row", 0.1, 60)]
)
def test_perfect_fit_matches_within_rounding_error(
    octave, ports, load_data_set, data_set, alpha, num_iters
):
    X, y = load_data_set(data_set)
    arguments = X, y, np.zeros(X.shape[1]), alpha, num_iters

    expected = octave.gradientDescent(*arguments, nout=2)
    actual = run_port(ports.gradientDescent, arguments)

    assert_outputs_match("gradientDescent", expected, actual, bound_descent_rounding(*arguments))


@settings(max_examples=20, derandomize=True, database=None, deadline=None)
@given(
    m=st.integers(1, 60),
    n=st.integers(1, 8),
    scale=st.sampled_from([1e-6, 1, 1e6]),
    stable_step_ratio=st.floats(0.01, 1.2),
    num_iters=st.integers(0, 60),
    seed=st.integers(0, 2**32 - 1),
)
def test_generated_problems_match(octave, ports, m, n, scale, stable_step_ratio, num_iters, seed):
    random = np.random.default_rng(seed)
    X, y, theta = scale * random.normal(size=(m, n)), random.normal(size=m), random.normal(size=n)
    alpha = stable_step_ratio * 2 * m / np.linalg.norm(X, 2) ** 2
    arguments = X, y, theta / scale, alpha, num_iters

    expected = octave.gradientDescent(*arguments, nout=2)
    actual = run_port(ports.gradientDescent, arguments)

    assert_outputs_match("gradientDescent", expected, actual, bound_descent_rounding(*arguments))
