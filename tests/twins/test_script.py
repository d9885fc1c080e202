"""The demo script in each language, run from another directory with no display."""

import shutil
import subprocess
import sys

import matplotlib.pyplot as plt
import pytest

from octport import resources
from octport.execution.python.loader import load_port
from octport.syntax import parse_file

from .comparison import describe_mismatch

SCRIPTS = [
    path.stem for path in resources.ORIGINALS_DIRECTORY.glob("*.m") if parse_file(path).is_script
]
DATA_PATH = resources.DATA_DIRECTORY / "one_feature.csv"


@pytest.fixture(autouse=True)
def headless_working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "Agg")
    plt.switch_backend("Agg")
    yield
    plt.close("all")


@pytest.mark.filterwarnings("ignore:.*non-interactive")
@pytest.mark.parametrize("has_data", [False, True], ids=["generated data", "yourdata.txt"])
@pytest.mark.parametrize("script", SCRIPTS)
def test_scripts_print_the_same_text_and_define_the_same_variables(
    octave, capsys, tmp_path, script, has_data
):
    if has_data:
        shutil.copy(DATA_PATH, "yourdata.txt")
    octave.cd(str(tmp_path), nout=0)
    octave.eval("clear -variables")
    octave.push("script_path", str(resources.ORIGINALS_DIRECTORY / f"{script}.m"))

    octave_text = octave.eval("evalc('source(script_path)')", nout=1)
    python_variables = vars(load_port(resources.PORTS_DIRECTORY / f"{script}.py"))

    assert octave_text == capsys.readouterr().out
    variable_names = set(octave.eval("strjoin(who())", nout=1).split()) - {"ans", "script_path"}
    assert {"theta", "J_history"} <= variable_names
    assert ("x" in variable_names) != has_data
    for name in variable_names:
        assert describe_mismatch(name, octave.pull(name), python_variables[name]) is None
    assert [len(axes.lines) for axes in plt.gcf().axes] == [2, 1]


def test_the_python_script_runs_when_copied_with_the_ports_it_calls(tmp_path):
    for name in ("demoGradientDescent", "gradientDescent", "computeCost"):
        shutil.copy(resources.PORTS_DIRECTORY / f"{name}.py", tmp_path)
    result = subprocess.run(
        [sys.executable, "demoGradientDescent.py"], capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    assert "theta: " in result.stdout
