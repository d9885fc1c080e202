"""`octport fit` on the course's own data, against its published answers."""

import json
from pathlib import Path

import pytest

from octport.cli.main import main

COURSE_DIRECTORY = Path(__file__).resolve().parents[3] / "shared" / "course-data"


def test_both_sides_show_the_published_theta(capsys, tmp_path):
    plot_path = tmp_path / "fit.png"
    assert (
        main(["fit", str(COURSE_DIRECTORY / "ex1data1.txt"), "--parity", "--plot", str(plot_path)])
        == 0
    )
    text = capsys.readouterr().out
    assert (text.count("-3.6303"), text.count("1.1664")) == (2, 2)
    assert "has not arrived" in text
    assert plot_path.read_bytes().startswith(b"\x89PNG")


def test_normalized_house_prices_reach_least_squares(capsys):
    options = ["--normalize", "--alpha", "0.3", "--parity", "--json"]
    assert main(["fit", str(COURSE_DIRECTORY / "ex1data2.txt"), *options]) == 0
    result = json.loads(capsys.readouterr().out)
    for key in ("theta", "least_squares"):
        assert result[key] == pytest.approx([89597.9095, 139.210674, -8738.019112], rel=1e-8)
    assert result["arrived"]
    assert result["parity"]["agree"]


def test_house_prices_diverge_unless_normalized(capsys):
    assert main(["fit", str(COURSE_DIRECTORY / "ex1data2.txt")]) == 1
    assert "--normalize" in capsys.readouterr().out
