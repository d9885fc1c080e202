"""The `octport fit` command."""

import re
import shutil
import subprocess
import sys

import numpy as np
import pytest

import octport
from octport import resources
from octport.fitting.api import DEFAULT_DATA_PATH

BADLY_SCALED_PATH = resources.DATA_DIRECTORY / "badly_scaled.csv"


def test_default_data_matches_the_python_api(run_fit):
    x, y = np.loadtxt(DEFAULT_DATA_PATH, delimiter=",").T
    exit_status, result = run_fit("--json")
    expected = octport.fit(x, y)
    assert (exit_status, result["rows"], len(result["J_history"])) == (0, 97, 1500)
    assert result["theta"] == pytest.approx(expected.theta, rel=1e-13)
    assert result["cost"] == result["J_history"][-1]
    assert result["least_squares"] == pytest.approx(np.polyfit(x, y, 1)[::-1])


def test_text_report_matches_expected_output(run_fit, write_data_file):
    path = write_data_file("size,price\n1,3\n2,5\n3,8\n")
    exit_status, text = run_fit(path, "--iterations", "1e2", "--alpha", 0.1)
    assert exit_status == 0
    assert text.removeprefix(str(path)) == (
        """: 3 rows, 1 feature
y is column 2 ('price'); X is column 1
Line 1 is not data: 'size,price'
100 steps of 0.1

                    Descent   Least squares
theta0 intercept     0.5250          0.3333
theta1 size          2.4157          2.5000
J                  0.030412        0.027778

Step         0         1          10         100
J      16.3333   3.28481   0.0510032   0.0304119

The descent has not arrived yet: J is 0.00263 above its least-squares value.
Try more --iterations or --normalize. Any --alpha up to 0.3605 is stable.
"""
    )


def test_report_states_convergence(run_fit):
    assert "has arrived" in run_fit(BADLY_SCALED_PATH, "--normalize", "--alpha", 0.3)[1]


def test_parity_shows_both_sides(run_fit):
    exit_status, text = run_fit("--parity")
    assert exit_status == 0
    assert text.splitlines()[3].split() == ["Octave", "Python", "Least", "squares"]
    assert "agree on theta and on 1,500 values of J_history.\nLargest difference: " in text
    assert run_fit("--parity", "--json", "--tol", 1e-3)[1]["parity"]["agree"] is True


def test_parity_difference_exits_with_1(run_fit, monkeypatch, tmp_path):
    shutil.copytree(resources.ORIGINALS_DIRECTORY, tmp_path / "octave")
    original = tmp_path / "octave" / "gradientDescent.m"
    original.write_text(original.read_text().replace("(alpha/m)", "(1.0000001*alpha/m)"))
    monkeypatch.setattr(resources, "ORIGINALS_DIRECTORY", original.parent)
    exit_status, result = run_fit("--parity", "--json")
    assert (exit_status, result["parity"]["agree"]) == (1, False)
    assert result["parity"]["difference"].startswith("J_history(1) is")


def test_divergence_exits_with_1_and_omits_theta(run_fit):
    exit_status, result = run_fit(BADLY_SCALED_PATH, "--json", "--parity")
    assert (exit_status, result["theta"], result["cost"], result["diverged"]) == (
        1,
        None,
        None,
        True,
    )
    assert result["parity"]["agree"]
    exit_status, text = run_fit(BADLY_SCALED_PATH)
    assert exit_status == 1
    assert "The largest stable step for this data is" in text
    assert "With --normalize" in text
    assert not {"theta0", "nan", "inf"} & set(text.split())


@pytest.mark.parametrize(
    "arguments",
    [
        "--alpha=-1", "--alpha 0", "--alpha nan", "--alpha inf", "--alpha x", "--iterations=-1",
        "--iterations 1.5", "--iterations 1e9", "--iterations nan", "--iterations inf", "--tol=-1",
        "--tol nan", "--decay fast", "--skip=-1", "--decimal x", "--plot fit.txt", "missing.csv",
    ],
)  # fmt: skip
def test_invalid_option_exits_with_2(run_fit, arguments):
    exit_status, result = run_fit(*arguments.split(), "--json")
    assert (exit_status, result["theta"]) == (2, None)
    assert any(word in result["error"] for word in re.findall(r"[a-z.]{3,}", arguments))


def test_only_parity_requires_octave(run_fit, monkeypatch):
    monkeypatch.setenv("OCTAVE_EXECUTABLE", "no-such-octave")
    assert run_fit()[0] == 0
    assert run_fit("--parity")[0] == 2


def test_small_fit_imports_no_heavy_module():
    code = "import sys; from octport.cli.main import main; main(['fit']); print(*sys.modules)"
    process = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    heavy_modules = {
        "pyarrow",
        "scipy",
        "matplotlib",
        "oct2py",
        "tqdm",
        "psutil",
        "threadpoolctl",
        "python_calamine",
    }
    assert heavy_modules & set(process.stdout.split()) == set()
    assert process.stderr == ""
