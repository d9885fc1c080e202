"""Score `octport check` on labelled ports.

    python -m tests.bench.check_scores [DIRECTORY]

By default, fixtures/cases and planted_faults.toml are scored. DIRECTORY has one of two layouts:

- That of fixtures/cases. A case may name its `port`, such as a notebook, and the 1-based `cell` of
  the fault. The cases in conventions/ count as faulty ports.
- A subdirectory for each real pair, whose case.json has the `command` (the arguments of `octport`)
  and the `label` "correct" or "faulty". A faulty pair has the `file` and `lines` of its fault.
  `pythonpath` is a directory, or a list of them, for the port's imports. Paths are relative to the
  subdirectory.
"""

import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import octport
from octport.checker.loading.source_files import PORT_SUFFIXES
from octport.errors import OctportError
from tests.bench.planted_faults import write_planted_cases

CASES_DIRECTORY = Path(__file__).parents[2] / "fixtures" / "cases"
FAULT_MEASURES = ("Faulty ports that differ", "Right line", "Right cause", "Confirmed fix")
CORRECT_PAIR_MEASURES = {
    "agree": "Correct ports that agree",
    "only_when": "Correct ports that differ with `only_when`",
    "incomplete": "Correct ports that are incomplete",
    "differ": "Correct ports that differ",
    "error": "Correct ports that give an error",
}


class Case(NamedTuple):
    directory: Path
    labels: dict

    @property
    def port(self):
        return self.directory / self.port_name

    @property
    def port_name(self):
        return self.labels.get("port") or f"{self.labels['function']}.py"


def main():
    with tempfile.TemporaryDirectory() as scratch_directory:
        case_sets = {str(directory): Path(directory) for directory in sys.argv[1:]}
        case_sets = case_sets or {
            "Sample cases": CASES_DIRECTORY,
            "Planted faults": write_planted_cases(Path(scratch_directory)),
        }
        scores = {name: score_directory(directory) for name, directory in case_sets.items()}
    print(f"| `octport check` | {' | '.join(scores)} |\n| --- |{' --- |' * len(scores)}")
    for measure in dict.fromkeys(name for set_scores in scores.values() for name in set_scores):
        rates = [format_rate(set_scores.get(measure, [])) for set_scores in scores.values()]
        print(f"| {measure} | {' | '.join(rates)} |")


def format_rate(results):
    return f"{sum(results)} of {len(results)} ({sum(results) / max(len(results), 1):.0%})"


def score_directory(directory):
    """Return a boolean for each case, by measure. Misses are printed to stderr."""
    pairs = load_cases(directory)
    return score_real_pairs(pairs) if pairs else score_cases(directory)


def load_cases(directory):
    files = sorted(directory.resolve().glob("*/case.json"))
    return [Case(file.parent, json.loads(file.read_text(encoding="utf-8"))) for file in files]


def has_right_line(case, report):
    location = report.get("python") or {}
    reported_path = (case.directory / (location.get("file") or "")).resolve()
    expected_file = case.labels.get("file") or case.port_name
    return (
        (
            reported_path.name == expected_file
            or reported_path == (case.directory / expected_file).resolve()
        )
        and location.get("cell") == case.labels.get("cell")
        and location.get("line") in case.labels["lines"]
    )


def print_miss(case, expected, report):
    location = report.get("python") or {}
    details = {
        "only_when": report.get("only_when"),
        "at": location.get("line") and f"{Path(location['file']).name}:{location['line']}",
        "cause": report.get("cause"),
        "fix": bool(report.get("fix")),
        "error": report.get("error") or report.get("message"),
    }
    actual = [report["verdict"], *(f"{key}={value!r}" for key, value in details.items() if value)]
    print(case.directory.name, "expected", expected, "got", *actual, file=sys.stderr)


def score_cases(directory):
    """Score a directory that is laid out like fixtures/cases."""
    faulty_cases = load_cases(directory / "faulty-ports") + load_cases(directory / "conventions")
    correct_cases = load_cases(directory / "correct-ports")
    repaired_cases = [
        Case(case.directory, case.labels | {"port": f"fixed/{case.port_name}"})
        for case in faulty_cases
        if (case.directory / "fixed" / case.port_name).exists()
    ]
    reports = check_cases([*faulty_cases, *repaired_cases, *correct_cases])
    case_scores = [score_faulty_port(case, reports[case.port]) for case in faulty_cases]
    scores = {
        measure: [case_score[index] for case_score in case_scores]
        for index, measure in enumerate(FAULT_MEASURES)
    }
    for name, cases in ("repaired", repaired_cases), ("correct", correct_cases):
        scores[f"False alarms on {name} ports"] = [
            is_false_alarm(case, reports[case.port]) for case in cases
        ]
    return scores


def score_faulty_port(case, report):
    """Return a boolean for each of `FAULT_MEASURES`."""
    results = (
        report["verdict"] == "differ",
        has_right_line(case, report),
        report.get("cause") in case.labels["causes"],
        bool(report.get("fix")),
    )
    if not all(results):
        print_miss(case, f"{case.labels['causes']} {case.labels['lines']}", report)
    return results


def is_false_alarm(case, report):
    if report["verdict"] != "agree":
        print_miss(case, "agree", report)
    return report["verdict"] != "agree"


def check_cases(cases):
    """Return each case's report, by port. Cases with one original share its Octave samples."""
    groups = defaultdict(list)
    for case in cases:
        groups[identify_original(case)].append(case)
    # The groups use all cores, so each process checks one port at a time.
    with (
        patch.dict(os.environ, PYTHON_CPU_COUNT="1"),
        ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as executor,
    ):
        group_reports = list(executor.map(check_group, groups.values()))
    return {port: report for reports in group_reports for port, report in reports.items()}


def identify_original(case):
    """Return a key that is equal for cases with the same call, Octave files and data files."""
    files = frozenset(
        (path.relative_to(case.directory), path.read_bytes())
        for path in case.directory.rglob("*")
        if path.is_file() and path.suffix not in PORT_SUFFIXES and path.name != "case.json"
    )
    return case.labels["function"], case.labels["call"], files


def check_group(cases):
    directory, labels = cases[0]
    ports = [case.port for case in cases]
    try:
        report = octport.check(
            directory / f"{labels['function']}.m", *ports, call=labels["call"]
        ).data()
    except OctportError as error:
        return {port: {"verdict": "error", "error": str(error)} for port in ports}
    return dict(zip(ports, report.get("submissions", [report]), strict=True))


def score_real_pairs(cases):
    with ThreadPoolExecutor(os.process_cpu_count()) as executor:
        reports = list(executor.map(run_case_command, cases))
    scores = {measure: [] for measure in (*CORRECT_PAIR_MEASURES.values(), *FAULT_MEASURES[:2])}
    scorers = {"correct": score_correct_pair, "faulty": score_faulty_pair}
    for case, report in zip(cases, reports, strict=True):
        for measure, result in scorers[case.labels["label"]](case, report).items():
            scores[measure].append(result)
    return scores


def score_correct_pair(case, report):
    outcome = report["verdict"]
    if is_false_alarm(case, report) and outcome == "differ" and report.get("only_when"):
        outcome = "only_when"
    return {measure: key == outcome for key, measure in CORRECT_PAIR_MEASURES.items()}


def score_faulty_pair(case, report):
    results = report["verdict"] == "differ", has_right_line(case, report)
    if not all(results):
        print_miss(case, f"differ at {case.labels['file']}:{case.labels['lines']}", report)
    return dict(zip(FAULT_MEASURES, results, strict=False))


def run_case_command(case):
    pythonpath = case.labels.get("pythonpath") or []
    names = [pythonpath] if isinstance(pythonpath, str) else pythonpath
    entries = [*(str(case.directory / name) for name in names), os.environ.get("PYTHONPATH")]
    process = subprocess.run(
        # -P keeps the case's directory off sys.path, as it is for the `octport` command.
        [sys.executable, "-P", "-m", "octport", *case.labels["command"], "--json"],
        cwd=case.directory,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, entries))},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    try:
        return json.loads(process.stdout)
    except json.JSONDecodeError:  # a traceback
        return {"verdict": "error", "error": process.stderr.strip().rpartition("\n")[2]}


if __name__ == "__main__":
    main()
