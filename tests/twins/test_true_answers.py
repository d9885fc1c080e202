"""Compare with closed forms and SciPy, since an original and its port could share a fault."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster.vq import kmeans2
from scipy.special import expit, log_expit
from scipy.stats import multivariate_normal, zscore

from octport import resources


@pytest.fixture
def draw_normal():
    return np.random.RandomState(0).randn


@pytest.mark.parametrize("language", ["octave", "python"])
@pytest.mark.parametrize("data_set", ["one_feature", "several_features", "collinear"])
def test_every_step_of_the_descent_has_its_closed_form(
    octave, ports, load_data_set, language, data_set
):
    X, y = load_data_set(data_set)
    m, n = X.shape
    optimal_theta = np.linalg.lstsq(X, y)[0]
    # Each step multiplies the distance from optimal_theta by this matrix.
    step_matrix = np.eye(n) - 0.05 * X.T @ X / m
    thetas = np.array(
        [
            optimal_theta - np.linalg.matrix_power(step_matrix, t) @ optimal_theta
            for t in range(1, 101)
        ]
    )

    arguments = X, y, np.zeros(n), 0.05, 100
    if language == "octave":
        theta, J_history = octave.gradientDescent(*arguments, nout=2)
    else:
        theta, J_history = ports.gradientDescent(*arguments)

    assert_allclose(theta.ravel(), thetas[-1], rtol=1e-12)
    assert_allclose(J_history.ravel(), np.mean((thetas @ X.T - y) ** 2, axis=1) / 2, rtol=1e-12)


def test_descent_variants_have_the_same_cost_history(ports, load_data_set):
    args = *load_data_set("one_feature"), np.zeros(2), 0.01, 1500
    _, J_history = ports.gradientDescent(*args)
    step_count = np.argmax(-np.diff(J_history) < 1e-4) + 2

    assert_allclose(ports.gradientDescentLoop(*args)[1], J_history, rtol=1e-12)
    assert_array_equal(ports.gradientDescentTol(*args, 1e-4)[1], J_history[:step_count])
    assert_array_equal(ports.gradientDescentDecay(*args, 0, 1e-4)[1], J_history[:step_count])


@pytest.mark.parametrize(("decay", "divisor"), [(1, np.positive), (0.5, np.sqrt)])
def test_a_decaying_step_is_alpha_over_t_or_its_root(ports, decay, divisor):
    theta, _ = ports.gradientDescentDecay([[1], [1]], [3, 5], [0], 0.5, 30, decay, 0)
    assert_allclose(theta, 4 - 4 * np.prod(1 - 0.5 / divisor(np.arange(1, 31))), rtol=1e-12)


def test_least_squares_recovers_a_perfect_fit_and_has_minimum_norm(ports, load_data_set):
    assert_allclose(ports.normalEqn(*load_data_set("perfect_fit")), [3, 2, -1], rtol=1e-12)
    assert abs(ports.normalEqn(*load_data_set("collinear")) @ [0, 1, 1, -1]) < 1e-12


def test_normalising_lets_the_descent_reach_least_squares(ports, load_data_set):
    X, y = load_data_set("badly_scaled")
    X_norm, _, _ = ports.featureNormalize(X[:, 1:])
    assert_allclose(X_norm, zscore(X[:, 1:], ddof=1), atol=1e-14)

    X_norm = np.column_stack([X[:, 0], X_norm])
    theta, _ = ports.gradientDescent(X_norm, y, np.zeros(3), 0.3, 400)
    assert_allclose(X_norm @ theta, X @ np.linalg.lstsq(X, y)[0], rtol=1e-10)


def test_the_logistic_cost_is_the_negative_log_likelihood(ports, draw_normal):
    theta, X, y = draw_normal(3), draw_normal(20, 3), draw_normal(20) > 0
    J = -np.mean(log_expit(np.where(y, 1, -1) * (X @ theta)))
    assert_allclose(ports.costFunction(theta, X, y)[0], J, rtol=1e-12)
    penalty = 3 / 40 * (theta[1] ** 2 + theta[2] ** 2)
    assert_allclose(ports.costFunctionReg(theta, X, y, 3)[0], J + penalty, rtol=1e-12)


def test_every_gradient_matches_finite_differences(ports, draw_normal):
    X, y = draw_normal(9, 3), np.arange(9) % 2
    costs = [
        (3, lambda t: ports.costFunction(t, X, y)),
        (3, lambda t: ports.costFunctionReg(t, X, y, 2)),
        (32, lambda t: ports.nnCostFunction(t, 3, 5, 2, X, y + 1, 2)),
        (24, lambda t: ports.cofiCostFunc(t, X, X > -0.5, 3, 9, 2, 2)),
    ]
    for size, cost in costs:
        theta = draw_normal(size)
        numgrad = ports.computeNumericalGradient(lambda t, cost=cost: cost(t)[0], theta)
        assert_allclose(cost(theta)[1], numgrad, atol=1e-8)


@pytest.mark.parametrize("scale", [1, 100])
def test_training_converges_to_a_zero_gradient(ports, draw_normal, scale):
    X = np.column_stack([np.ones(80), scale * (3 + draw_normal(80, 2))])
    y = X[:, 1] - X[:, 2] + scale * draw_normal(80) > 0
    theta = ports.trainLogistic(X, y, 0)
    assert_allclose(X.T @ expit(X @ theta), X.T @ y, rtol=1e-12)


def test_one_vs_all_learns_labels_that_count_from_1(ports, draw_normal):
    y = np.arange(30) % 3 + 1
    X = np.array([[0, 0], [9, 0], [0, 9]])[y - 1] + draw_normal(30, 2)
    assert_array_equal(ports.predictOneVsAll(ports.oneVsAll(X, y, 3, 0.1), X), y)


def test_k_means_matches_scipy(ports, draw_normal):
    X = draw_normal(50, 3)
    centroids, idx = ports.runkMeans(X, X[:4], 5)
    expected, labels = kmeans2(X, X[:4].copy(), iter=5, minit="matrix")
    assert_allclose(centroids, expected, rtol=1e-12)
    assert_array_equal(idx, labels + 1)


def test_pca_factors_the_covariance(ports, draw_normal):
    X = draw_normal(30, 4) @ draw_normal(4, 4)
    U, S = ports.pca(X - X.mean(axis=0))
    assert_allclose(U @ S @ U.T, np.cov(X.T, bias=True), atol=1e-12)
    assert_allclose(U.T @ U, np.eye(4), atol=1e-12)


def test_the_gaussian_density_matches_scipy(ports, draw_normal):
    X = draw_normal(30, 3) @ draw_normal(3, 3)
    mu, sigma2 = ports.estimateGaussian(X)
    covariance = np.cov(X.T, bias=True)
    assert_allclose(sigma2, np.diag(covariance), rtol=1e-12)
    for variance in (sigma2, covariance):
        expected = multivariate_normal(mu, variance).pdf(X)
        assert_allclose(ports.multivariateGaussian(X, mu, variance), expected, rtol=1e-10)


def test_data_sets_match_the_output_of_make_data(tmp_path):
    script = Path(__file__).parents[2] / "fixtures" / "make_data.py"
    subprocess.run([sys.executable, script, tmp_path], check=True)
    generated_files = {file.name: file.read_text() for file in tmp_path.iterdir()}
    assert generated_files == {
        file.name: file.read_text() for file in resources.DATA_DIRECTORY.iterdir()
    }
