"""`octport.fit`, compared with the ports on uncompressed data and with known solutions."""

import math
import re

import numpy as np
import pytest

import octport
from octport import OctportError
from octport.execution.python.loader import load_bundled_port
from octport.fitting import Diverged
from octport.fitting.design_matrix import add_intercept_column


def make_data(row_count, feature_count, noise=1.0):
    rng = np.random.default_rng(row_count)
    X = rng.standard_normal((row_count, feature_count)) + 0.5
    return X, 2 + X @ np.arange(1, feature_count + 1) + noise * rng.standard_normal(row_count)


def compute_stable_limit(X):
    return 2 * len(X) / np.linalg.norm(add_intercept_column(X), 2) ** 2


# One size below the compression threshold, and one above it.
parametrize_row_count = pytest.mark.parametrize("row_count", [30, 3000])


@pytest.mark.parametrize(
    ("row_count", "feature_count", "matrix_row_count"),
    [(97, 1, 97), (20_000, 3, 5), (1000, 130, 132), (20, 300, 20), (1, 1, 1)],
)
def test_result_matches_the_port_on_uncompressed_data(row_count, feature_count, matrix_row_count):
    X, y = make_data(row_count, feature_count)
    result = octport.fit(X, y, iterations=60)
    initial_theta = np.zeros(feature_count + 1)
    theta, J_history = load_bundled_port("gradientDescent")(
        add_intercept_column(X), y, initial_theta, 0.01, 60
    )
    np.testing.assert_allclose(result.theta, theta, rtol=1e-12)
    np.testing.assert_allclose(result.J_history, J_history, rtol=1e-12)
    assert (result.row_count, len(result.design_matrix.y)) == (row_count, matrix_row_count)


@parametrize_row_count
def test_normalized_fit_returns_theta_in_data_units(row_count):
    X = make_data(row_count, 3)[0] * [1e3, 1e-9, 60] + [0, 0, 1.7e9]
    y = 5 + X @ [0.002, 3e9, 0.25]
    result = octport.fit(X, y, alpha=0.5, iterations=300, normalize=True)
    np.testing.assert_allclose(result.theta[1:], [0.002, 3e9, 0.25], rtol=1e-6)
    np.testing.assert_allclose(add_intercept_column(X) @ result.theta, y, rtol=1e-13)
    np.testing.assert_allclose(result.least_squares[1:], result.theta[1:], rtol=1e-6)
    assert result.arrived


@parametrize_row_count
def test_least_squares_keeps_a_feature_of_small_magnitude(row_count):
    X = make_data(row_count, 2)[0] * [1e9, 1e-9]
    result = octport.fit(X, 1 + X @ [2e-9, 3e9], iterations=0)
    np.testing.assert_allclose(result.least_squares, [1, 2e-9, 3e9], rtol=1e-10)


def test_near_zero_cost_is_accurate():
    X, y = make_data(5000, 2, noise=1e-7)
    result = octport.fit(X, y, alpha=0.5)
    assert result.cost == pytest.approx(
        np.mean((add_intercept_column(X) @ result.theta - y) ** 2) / 2, 1e-6, 0
    )


@parametrize_row_count
@pytest.mark.parametrize("constant", [0.0, 0.1, 1e9 + 0.1])
def test_normalized_constant_column_has_zero_coefficient(row_count, constant):
    X, y = make_data(row_count, 1)
    result = octport.fit(np.c_[X, np.full(row_count, constant)], y, alpha=0.5, normalize=True)
    expected = [*np.polyfit(X[:, 0], y, 1)[::-1], 0]
    np.testing.assert_allclose([result.theta, result.least_squares], [expected] * 2, atol=1e-12)


@pytest.mark.parametrize(("row_count", "feature_count"), [(30, 2), (3000, 2), (1, 1), (4, 12)])
@pytest.mark.parametrize("normalize", [False, True])
def test_rank_deficient_least_squares_matches_the_descent(row_count, feature_count, normalize):
    X, y = make_data(row_count, feature_count)
    X = np.c_[X, 0.3 * X[:, 0] + 0.7]
    result = octport.fit(X, y, alpha=0.1, normalize=normalize)
    np.testing.assert_allclose(result.theta, result.least_squares, atol=1e-9)
    assert result.arrived
    assert not result.solution.is_unique


def test_flat_cost_is_not_convergence():
    X, _ = make_data(50, 2)
    X[:, 1] = X[:, 0] + 1e-5 * X[:, 1]
    result = octport.fit(X, X[:, 0], alpha=0.1)
    assert result.cost < 1e-10
    assert not result.arrived  # theta is near [0, 0.5, 0.5], and the answer is [0, 1, 0]


@parametrize_row_count
def test_tol_stops_the_descent(row_count):
    changes = -np.diff(octport.fit(*make_data(row_count, 2), tol=1e-4).J_history)
    assert changes[-1] < 1e-4 <= changes[:-1].min()


@pytest.mark.parametrize(("decay", "second_step_size"), [("t", 0.25), ("sqrt", 0.5 / math.sqrt(2))])
def test_decay_scales_the_step_size(decay, second_step_size):
    result = octport.fit([0, 0], [3, 5], alpha=0.5, iterations=2, decay=decay)
    assert result.theta[0] == pytest.approx(2 + 2 * second_step_size)


def test_zero_iterations_return_the_initial_theta():
    result = octport.fit([1, 2], [2, 4], alpha=100, iterations=0)
    assert (result.theta.tolist(), result.J_history.shape, result.cost) == ([0, 0], (0,), 5)


def test_fit_is_frozen():
    result = octport.fit([1, 2], [2, 4], iterations=1)
    with pytest.raises(AttributeError):
        result.theta = np.zeros(2)


@parametrize_row_count
@pytest.mark.parametrize("limit_factor", [1.000001, 3, 1e300])
def test_step_size_above_the_stable_limit_diverges(row_count, limit_factor):
    X, y = make_data(row_count, 2)
    with pytest.raises(Diverged, match="normalize=True") as raised:
        octport.fit(X, y, alpha=limit_factor * compute_stable_limit(X), iterations=10_000_000)
    assert raised.value.largest_stable_step == pytest.approx(compute_stable_limit(X))
    suggested_alpha = float(re.search(r"this data is (\S+)\.", str(raised.value))[1])
    assert 0.999 * compute_stable_limit(X) < suggested_alpha < compute_stable_limit(X)
    assert np.all(np.diff(octport.fit(X, y, alpha=suggested_alpha).J_history) < 0)


def test_decaying_step_size_can_recover():
    X, y = make_data(30, 2)
    result = octport.fit(X, y, alpha=3 * compute_stable_limit(X), decay="sqrt")
    assert result.J_history.max() > 100 * np.mean(y**2)
    assert result.arrived
    for iterations in (5, 10):  # the step is still unstable at 5, and J has not recovered at 10
        with pytest.raises(Diverged, match="decay did not undo"):
            octport.fit(
                X, y, alpha=3 * compute_stable_limit(X), decay="sqrt", iterations=iterations
            )


def test_theta_displaced_along_the_null_space_is_divergence():
    x, y = make_data(30, 1)
    X = np.c_[x, 0.3 * x]
    with pytest.raises(Diverged):
        octport.fit(X, y, alpha=8 * compute_stable_limit(X), decay="sqrt")


@parametrize_row_count
def test_input_shapes_and_dtypes_give_the_same_theta_without_mutation(row_count):
    x = np.arange(row_count) % 200
    y = x // 2
    expected = octport.fit(x[:, None] * 1.0, y * 1.0, alpha=1e-5, iterations=20).theta
    for X_variant, y_variant in [
        (x.tolist(), y.tolist()),
        (x[None, :], y[:, None]),
        (x.astype(np.uint8), y.astype(np.int8)),
        (x.astype(np.float32), y[None, :]),
    ]:
        theta = octport.fit(X_variant, y_variant, alpha=1e-5, iterations=20.0).theta
        np.testing.assert_allclose(theta, expected, rtol=1e-13)
    assert x.tolist() == [i % 200 for i in range(row_count)]


@parametrize_row_count
@pytest.mark.parametrize(
    ("value", "message"), [(np.nan, "row 28 "), (-np.inf, "row 28 "), (1e200, "too large")]
)
def test_nonfinite_or_huge_value_is_rejected(row_count, value, message):
    X, y = make_data(row_count, 2)
    X[27, 1] = value
    for arguments in (X, y), (y, X[:, 1]):
        with pytest.raises(OctportError, match=message):
            octport.fit(*arguments)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"X": [[1, 2, 3], [4, 5, 6]]}, r"X has shape \(2, 3\), but y has 3 values"),
        ({"X": [], "y": []}, "y is empty"),
        ({"y": np.ones((3, 2))}, "y must be a vector"),
        ({"X": ["a", "b", "c"]}, "real numbers"),
        ({"X": [[1], [2, 3], [4]]}, "real numbers"),
        ({"y": [1j, 2, 3]}, "real numbers"),
        ({"y": np.ma.masked_equal([1, 2, 3], 2)}, "masked"),
        ({"X": np.ones((3, 5001))}, "the limit is 5,000"),
        ({"alpha": "0.1"}, "alpha must be"),
        ({"iterations": 2.5}, "iterations must be"),
        ({"decay": "fast"}, "none, t, sqrt"),
    ],
)
def test_invalid_arguments_are_rejected(arguments, message):
    with pytest.raises(OctportError, match=message):
        octport.fit(**{"X": [1, 2, 3], "y": [2, 4, 6]} | arguments)
