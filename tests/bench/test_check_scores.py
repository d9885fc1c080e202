import json
from importlib import import_module
from pathlib import Path


def test_real_pairs_are_scored_by_their_labels(tmp_path, monkeypatch, capsys):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    check_scores = import_module("tests.bench.check_scores")
    correct_port = "from constants import FACTOR\ndef twice(x):\n    return FACTOR * x\n"
    cases = {
        "agrees": (correct_port, {"label": "correct", "pythonpath": "library"}),
        "empty": ("", {"label": "correct"}),
        "found": (
            "def twice(x):\n    return 2 + x\n",
            {"label": "faulty", "file": "twice.py", "lines": [2]},
        ),
    }
    for name, (port, labels) in cases.items():
        directory = tmp_path / name
        (directory / "library").mkdir(parents=True)
        (directory / "library" / "constants.py").write_text("FACTOR = 2\n")
        (directory / "twice.m").write_text("function y = twice(x)\n  y = 2 * x;\nend\n")
        (directory / "twice.py").write_text(port)
        command = ["check", "twice.m", "twice.py", "--call", "twice([1.5 3])"]
        (directory / "case.json").write_text(json.dumps({"command": command, **labels}))
    scores = check_scores.score_directory(tmp_path)
    assert {measure: results for measure, results in scores.items() if any(results)} == {
        "Correct ports that agree": [True, False],
        "Correct ports that give an error": [False, True],
        "Faulty ports that differ": [True],
        "Right line": [True],
    }
    (miss,) = capsys.readouterr().err.splitlines()
    assert miss.startswith("empty expected agree got error")
