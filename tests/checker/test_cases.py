"""Each model-labelled case in verdicts/ and conventions/ gives its expected result."""

import json
from pathlib import Path

import pytest

from octport.cli.main import main

pytestmark = pytest.mark.slow

CASES_DIRECTORY = Path(__file__).parents[2] / "fixtures" / "cases"


def parametrize_cases(name):
    directories = sorted(path.parent for path in CASES_DIRECTORY.glob(f"{name}/*/case.json"))
    return pytest.mark.parametrize("case", directories, ids=lambda path: path.name, indirect=True)


@pytest.fixture
def case(request, monkeypatch):
    """The case's labels, with its directory as the working directory."""
    monkeypatch.chdir(request.param)
    return json.loads(Path("case.json").read_text(encoding="utf-8"))


@pytest.fixture
def run_command(capsys):
    def run(*arguments):
        main([*arguments, "--json"])
        return json.loads(capsys.readouterr().out)

    return run


@parametrize_cases("verdicts")
def test_verdict_matches_the_label(case, run_command):
    report = run_command(*case["command"])
    assert report["verdict"] == case["expect"], report
    if "lines" in case:
        assert report["python"]["line"] in case["lines"], report


@parametrize_cases("conventions")
def test_convention_is_diagnosed_and_its_repair_agrees(case, run_command):
    original, options = f"{case['function']}.m", ["--call", case["call"]]
    report = run_command("check", original, case["file"], *options)
    assert report["verdict"] == "differ", report
    assert report["python"]["line"] in case["lines"], report
    assert report["cause"] not in ("unknown", "transcription"), report
    assert report["fix"], report
    repaired = run_command("check", original, f"fixed/{case['file']}", *options)
    assert repaired["verdict"] == "agree", repaired
