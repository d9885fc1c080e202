"""Snapshot tests of the terminal report for each cause. OCTPORT_UPDATE=1 rewrites the snapshots."""

import json
import os
import shutil
from pathlib import Path

import pytest

import octport
from octport.checker.diagnosis.causes import CAUSES
from octport.checker.diagnosis.reporting.runtime_failures import RUNTIME_FAILURES
from octport.checker.diagnosis.reporting.text import format_diagnosis
from octport.library import load_lessons

REPOSITORY_ROOT = Path(__file__).parents[3]
CASES_DIRECTORY = REPOSITORY_ROOT / "fixtures" / "cases" / "faulty-ports"
SNAPSHOTS_DIRECTORY = Path(__file__).with_name("snapshots")
CASE_BY_CAUSE = {
    "vector-shape": "22-computeCost",
    "index-base": "02-polyFeatures",
    "range-bounds": "33-gradientDescent",
    "matmul-vs-elementwise": "16-normalEqn",
    "linalg-convention": "07-fitParabola",
    "int-dtype": "41-coolingCurve",
    "aliasing": "04-costFunctionReg",
    "memory-order": "12-hotReadings",
    "rounding-rule": "21-quantizeSignal",
    "axis-default": "18-pathLength",
    "ddof": "35-prepareData",
    "lookalike": "28-rodTemperature",
    "transcription": "06-svmScore",
}


@pytest.mark.parametrize("cause", CASE_BY_CAUSE)
def test_report_matches_snapshot(cause, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(CASES_DIRECTORY / CASE_BY_CAUSE[cause], tmp_path / "case"))
    case = json.loads(Path("case.json").read_text())
    original, port = (case["function"] + suffix for suffix in (".m", ".py"))

    report = octport.check(original, port, call=case["call"])

    result = report.data()
    assert result["cause"] == cause
    assert Path(result["python"]["file"]).name == case["file"]
    assert result["python"]["line"] in case["lines"]
    assert result["fix"]
    text = format_diagnosis(report.results[0].function_results[0].diagnosis) + "\n"
    snapshot = SNAPSHOTS_DIRECTORY / f"{cause}.txt"
    if os.environ.get("OCTPORT_UPDATE"):
        snapshot.write_text(text, encoding="utf-8")
    assert text == snapshot.read_text(encoding="utf-8")


@pytest.mark.parametrize("cause", [*CAUSES, *RUNTIME_FAILURES, "unknown"])
def test_every_cause_has_a_lesson_and_is_documented(cause):
    assert cause in load_lessons()
    assert f"| `{cause}` |" in (REPOSITORY_ROOT / "docs" / "causes.md").read_text(encoding="utf-8")
