"""test_gradient_descent.py as a student uses it: copied, renamed and run outside the checkout."""

import ast
import os
import subprocess
import sys
from pathlib import Path

import pytest

from octport import resources

SOURCE = Path(__file__).with_name("test_gradient_descent.py").read_text(encoding="utf-8")
RENAMES = {
    'Path(__file__).parents[2] / "python" / "ports"': "Path(__file__).parent",
    'Path(__file__).parents[2] / "octave"': "Path(__file__).parent",
    "computeCost": "myCost",
    "gradientDescent": "myDescent",
}
CRASH_DUMP = "the user's variables"


def apply_renames(text):
    for old, new in RENAMES.items():
        text = text.replace(old, new)
    return text


@pytest.fixture
def project(tmp_path):
    """A directory with the test, both pairs and an octave-workspace, and no pytest settings."""
    files = {"test_mine.py": SOURCE, "octave-workspace": CRASH_DUMP}
    for name in ("computeCost", "gradientDescent"):
        for path in (
            resources.ORIGINALS_DIRECTORY / f"{name}.m",
            resources.PORTS_DIRECTORY / f"{name}.py",
        ):
            files[path.name] = path.read_text(encoding="utf-8")
    for filename, text in files.items():
        (tmp_path / apply_renames(filename)).write_text(apply_renames(text), encoding="utf-8")
    return tmp_path


def run_pytest(project, *options):
    """Run pytest in `project` with warnings as errors. Assert that octave-workspace is intact."""
    environment = {
        name: value
        for name, value in os.environ.items()
        if name != "PYTHONPATH" and not name.startswith("PYTEST_")
    }
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-W", "error", *options],
        cwd=project,
        env=environment,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert (project / "octave-workspace").read_text(encoding="utf-8") == CRASH_DUMP
    return result


def test_imports_are_only_libraries_and_the_two_ports():
    nodes = list(ast.walk(ast.parse(SOURCE)))
    modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    modules += [
        alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names
    ]
    packages = {module.partition(".")[0] for module in modules} - sys.stdlib_module_names
    assert packages == {"numpy", "pytest", "oct2py", "computeCost", "gradientDescent"}


def test_copy_passes_and_does_not_write_to_the_octave_history(project, monkeypatch):
    history_file = project / "octave_history"
    history_file.write_text("x = 1\n")
    monkeypatch.setenv("OCTAVE_HISTFILE", str(history_file))
    command = os.environ["OCTAVE_EXECUTABLE"]
    monkeypatch.setenv("OCTAVE_EXECUTABLE", command.replace(" --no-history", ""))

    result = run_pytest(project)

    assert (result.returncode, result.stderr) == (0, ""), result.stdout
    assert "2 passed" in result.stdout
    assert history_file.read_text() == "x = 1\n"


@pytest.mark.parametrize(
    ("function_name", "correct", "faulty", "message"),
    [
        ("myCost", "return J", "return J + 1e-7", "rtol=1e-12"),
        ("myDescent", "return theta,", "return theta + 1e-7,", "2 / 2"),
        (
            "myDescent",
            "myCost(X, y, theta)",
            "myCost(X, y, theta) + 1e-7 * (iter == 9)",
            "1 / 1500",
        ),
        ("myDescent", "return theta,", "return theta[:, None],", "shapes (2, 1), (2,) mismatch"),
    ],
    ids=["1e-7 in J", "1e-7 in theta", "1e-7 in one element of J_history", "shape of theta"],
)
def test_copy_fails_on_a_fault_in_the_port(project, function_name, correct, faulty, message):
    port = project / f"{function_name}.py"
    port.write_text(port.read_text(encoding="utf-8").replace(correct, faulty), encoding="utf-8")

    result = run_pytest(project, "-k", function_name)

    assert "1 failed" in result.stdout
    assert message in result.stdout


def test_copy_fails_without_octave(project, monkeypatch):
    monkeypatch.setenv("OCTAVE_EXECUTABLE", "no-such-octave")
    result = run_pytest(project)
    assert result.returncode == pytest.ExitCode.TESTS_FAILED
    assert "2 errors" in result.stdout


@pytest.mark.parametrize(
    ("options", "summary"),
    [
        (["--collect-only"], "2 tests collected"),
        (["-k", "no_such_test"], "2 deselected"),
        (["--numprocesses=2", "-k", "myCost"], "1 passed"),
    ],
    ids=["collect only", "all deselected", "idle xdist worker"],
)
def test_process_that_only_collects_keeps_octave_workspace(project, options, summary):
    assert summary in run_pytest(project, *options).stdout
