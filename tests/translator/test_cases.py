"""Each sample case is verified on its example, and is correct on an unseen call."""

import json
import runpy
from pathlib import Path

import pytest

SCORES = runpy.run_path(str(Path(__file__).parents[1] / "bench" / "translate_scores.py"))
# These cover most constructs of the other cases, which are marked `slow`.
FAST_CASES = ("03", "05", "09", "13", "14", "22", "24", "25", "28", "32")
UNSUPPORTED_CASES = ("33", "34", "35")
CASE_NAMES = sorted(path.parent.name for path in SCORES["CASES"].glob("*/case.json"))


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(
            name, marks=() if name.startswith(FAST_CASES + UNSUPPORTED_CASES) else pytest.mark.slow
        )
        for name in CASE_NAMES
    ],
)
def test_case_has_the_expected_outcome_and_snapshot(name, tmp_path, assert_snapshot):
    outcome, report = SCORES["score"](SCORES["CASES"] / name, tmp_path)
    assert outcome == ("refused" if name.startswith(UNSUPPORTED_CASES) else "right"), report
    assert_snapshot(name, tmp_path.glob("*.py"))


def test_case_counts_meet_the_minimums():
    """Every case must have its expected outcome, so these counts are the scores."""
    refusal_count = sum(name.startswith(UNSUPPORTED_CASES) for name in CASE_NAMES)
    assert len(CASE_NAMES) - refusal_count >= 32
    assert refusal_count >= 3


def test_a_deprecation_in_the_unseen_call_is_reported(tmp_path):
    (tmp_path / "f.m").write_text("function y = f(x)\n  y = x + 1;\nend\n")
    unseen = {
        "python": "__import__('warnings').warn('old', FutureWarning) or f(2)",
        "expected": [3],
    }
    (tmp_path / "case.json").write_text(
        json.dumps({"function": "f", "call": "f(1)", "unseen": unseen})
    )
    outcome, report = SCORES["score"](tmp_path, tmp_path / "output")
    assert outcome == "deprecated"
    assert "FutureWarning: old" in report


def test_no_snapshot_is_stale():
    snapshot_names = {path.name for path in Path(__file__).with_name("snapshots").iterdir()}
    assert snapshot_names - {*CASE_NAMES, "idioms"} == set(), "delete these stale snapshots"
