"""The compressed descent agrees with Octave on all rows, and injected errors are detected."""

from dataclasses import replace

import numpy as np
import pytest

from octport.fitting import limits
from octport.fitting.descent import run_gradient_descent
from octport.fitting.options import DescentOptions
from octport.fitting.parity_check import check_parity
from octport.fitting.readers.stream import RowBatch
from octport.fitting.streaming_qr import compress_rows

RNG = np.random.default_rng(0)
X = RNG.standard_normal((1200, 3))
EXACT_Y = 2 + X @ [1, -2, 3]
NOISE = RNG.standard_normal(1200)
DATASETS = {
    "ordinary": RowBatch(X, EXACT_Y + NOISE),
    "ill-conditioned": RowBatch(X * [1e4, 1, 1e-4] + [0, 1e3, 0], EXACT_Y + NOISE),
    "collinear": RowBatch(np.c_[X, X[:, 0] - X[:, 1], np.full(1200, 0.1)], EXACT_Y + NOISE),
    "nearly perfect": RowBatch(X, EXACT_Y + 1e-9 * NOISE),
    "perfect": RowBatch(X, EXACT_Y),
    "wide": RowBatch(X.reshape(12, 300), NOISE[:12]),
}
OPTIONS = [
    {},
    {"tol": 1e-6},
    {"decay": "t"},
    {"normalize": True},
    {"normalize": True, "decay": "sqrt", "tol": 1e-9},
]


def fit_rows(rows, limit_fraction=0.5, **options):
    """Fit `rows` with a step size of `limit_fraction` times the largest stable one."""
    data = compress_rows([rows])
    limit = (data.normalized if options.get("normalize") else data.unscaled).largest_stable_step
    return run_gradient_descent(
        data, DescentOptions(**{"alpha": limit_fraction * limit, "iterations": 200} | options)
    )


@pytest.mark.parametrize("options", OPTIONS, ids=str)
@pytest.mark.parametrize("name", DATASETS)
def test_compressed_descent_agrees_with_octave(name, options):
    fit = fit_rows(DATASETS[name], **options)
    parity = check_parity(fit, DATASETS[name])
    assert name == "wide" or len(fit.design_matrix.y) < 10
    assert parity.difference is None
    assert len(parity.octave.J_history) == len(fit.J_history)


@pytest.mark.parametrize(
    "options",
    [
        {"limit_fraction": 0.9999, "iterations": 1500},
        {"limit_fraction": 1.0001, "iterations": 1500},
        {"limit_fraction": 50},
        {"limit_fraction": 3, "decay": "sqrt"},
        {"limit_fraction": 0.1, "tol": 1e-17, "iterations": 500},
        {"iterations": 0},
    ],
    ids=str,
)
def test_boundary_options_agree_with_octave(options):
    assert (
        check_parity(fit_rows(DATASETS["ordinary"], **options), DATASETS["ordinary"]).difference
        is None
    )


@pytest.mark.parametrize("name", ["ordinary", "collinear", "nearly perfect"])
@pytest.mark.parametrize("normalize", [False, True])
def test_small_error_in_either_output_is_detected(name, normalize):
    rows = DATASETS[name]
    fit = fit_rows(rows, limit_fraction=0.2, normalize=normalize)
    fit.theta[2] *= 1 + 1e-9
    assert str(check_parity(fit, rows).difference).startswith("theta(3) is")
    fit.J_history[1] *= 1 + 1e-9
    assert str(check_parity(fit, rows).difference).startswith("J_history(2) is")


def test_missing_row_is_detected():
    X, y = DATASETS["ordinary"]
    assert (
        check_parity(fit_rows(RowBatch(X[1:], y[1:])), RowBatch(X, y)).difference.name
        == "J_history"
    )


def test_truncated_history_is_detected():
    fit = fit_rows(DATASETS["ordinary"], tol=1e-6)
    fit = replace(fit, J_history=fit.J_history[:-1])
    assert check_parity(fit, DATASETS["ordinary"]).difference.kind == "shape"


def test_data_above_the_parity_limit_is_rejected(run_fit, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PARITY_ELEMENTS", 100)
    exit_status, text = run_fit("--parity")
    assert exit_status == 2
    assert "up to 100 numbers" in text
