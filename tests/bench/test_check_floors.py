"""`octport check` scores at least the figures in docs/benchmarks.md."""

from importlib import import_module
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

SAMPLE_FLOORS = {
    "Faulty ports that differ": 33,
    "Right line": 33,
    "Right cause": 33,
    "Confirmed fix": 33,
}
PLANTED_FLOORS = {
    "Faulty ports that differ": 263,
    "Right line": 253,
    "Right cause": 255,
    "Confirmed fix": 259,
}
FALSE_ALARM_MEASURES = ("False alarms on repaired ports", "False alarms on correct ports")


@pytest.fixture
def check_scores(monkeypatch):
    """The scoring module, under a name that worker processes can import."""
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    return import_module("tests.bench.check_scores")


def assert_floors(scores, floors, correct_port_count):
    counts = {measure: sum(results) for measure, results in scores.items()}
    print(counts)
    assert [measure for measure, floor in floors.items() if counts[measure] < floor] == [], counts
    false_alarms = [result for measure in FALSE_ALARM_MEASURES for result in scores[measure]]
    assert not any(false_alarms), counts
    assert len(false_alarms) >= correct_port_count


def test_sample_cases(check_scores):
    scores = check_scores.score_cases(check_scores.CASES_DIRECTORY)
    assert_floors(scores, SAMPLE_FLOORS, correct_port_count=47)


def test_planted_faults(check_scores, tmp_path):
    scores = check_scores.score_cases(check_scores.write_planted_cases(tmp_path))
    assert_floors(scores, PLANTED_FLOORS, correct_port_count=32)
