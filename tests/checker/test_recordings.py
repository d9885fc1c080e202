"""Checks that need no Octave: against bundled recordings and user-made recordings."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import octport
from octport import OctportError, resources
from octport.checker.binding.runner import InProcessRunner
from octport.checker.options import CheckOptions
from octport.checker.originals.discovery import discover_originals
from octport.checker.originals.function_file import SourceOptions, load_function_files
from octport.checker.originals.recorded_reference import load_recorded_originals
from octport.checker.submission import load_submission
from octport.checker.verdict import check_functions
from octport.comparison.compare import compare_outputs
from octport.execution.python.handles import to_python

BUNDLED_FILES = load_function_files(resources.ORIGINALS_DIRECTORY, SourceOptions(timeout=10))
REMAKE_HINT = "run `python -m octport.checker.originals.remake`"
parametrize_bundled_files = pytest.mark.parametrize(
    "file", BUNDLED_FILES, ids=lambda file: file.signature.name
)


def test_bundled_recordings_match_the_bundled_originals():
    recorded_names = {path.stem for path in resources.RECORDINGS_DIRECTORY.iterdir()}
    assert recorded_names == {file.signature.name for file in BUNDLED_FILES}, REMAKE_HINT


@parametrize_bundled_files
def test_bundled_recording_matches_current_octave_outputs(file):
    (reference,) = load_recorded_originals(
        resources.RECORDINGS_DIRECTORY / f"{file.signature.name}.octrec"
    ).references
    assert reference.sources == file.sources, REMAKE_HINT
    returning = [sample for sample in reference.samples if not sample.outcome.error]
    raising = [sample for sample in reference.samples if sample.outcome.error]
    samples = returning[:4] + raising[:2]
    for sample, outcome in zip(
        samples, file.octave_runner.run_calls([sample.call for sample in samples]), strict=True
    ):
        if sample.outcome.error:
            assert outcome.error.message == sample.outcome.error.message, REMAKE_HINT
        else:
            outputs = tuple(map(to_python, outcome.outputs))
            assert compare_outputs(file.signature.outputs, sample, outputs) is None, REMAKE_HINT
    assert all(reference.load_traces(returning)), REMAKE_HINT


@parametrize_bundled_files
def test_bundled_port_agrees_without_options(file):
    submission = load_submission(resources.PORTS_DIRECTORY / f"{file.signature.name}.py")
    originals = discover_originals(submission, None, SourceOptions(timeout=10))
    (result,) = check_functions(originals, submission, InProcessRunner(10), CheckOptions())
    assert (result.status, result.python_name) == ("agree", file.signature.name), result.to_text()


def test_replay_locates_fault_without_octave_or_heavy_imports(write_file):
    port = write_file(
        "computeCost.py",
        "import numpy as np\n\ndef computeCost(X, y, theta):\n    m = X.shape[1]\n"
        "    return np.sum((X @ theta - y) ** 2) / (2 * m)\n",
    )
    code = (
        "import json, sys, octport; report = octport.check(sys.argv[1]);"
        "heavy = {'scipy', 'oct2py', 'matplotlib'} & set(sys.modules);"
        "print(json.dumps(report.data() | {'heavy': list(heavy)}))"
    )
    without_octave = os.environ | {"PATH": "", "OCTAVE_EXECUTABLE": "absent"}
    process = subprocess.run(
        [sys.executable, "-c", code, port], env=without_octave, capture_output=True, check=True
    )
    data = json.loads(process.stdout)
    lines = (resources.ORIGINALS_DIRECTORY / "computeCost.m").read_text().splitlines()
    assert (data["verdict"], data["python"]["line"], data["heavy"]) == ("differ", 4, [])
    assert "m = length(y)" in lines[data["octave"]["line"] - 1]


def test_a_recording_of_format_1_opens_in_every_release(write_file, check_in_process):
    recording = Path(__file__).with_name("format1.octrec")  # never regenerate this file
    text = """
        import numpy as np
        def weigh(x, options):
            weighted = options["scale"] * x
            return weighted.sum(), [options["label"], weighted > 0]
    """
    assert check_in_process(recording, write_file("weigh.py", text)).verdict == "agree"
    data = check_in_process(recording, write_file("weigh.py", text.replace("* x", "/ x"))).data()
    assert (data["verdict"], data["python"]["line"], data["octave"]["line"]) == ("differ", 3, 3)


@pytest.fixture
def recording(twice_case, tmp_path):
    path = tmp_path / "kept" / "twice.dat"
    octport.check(twice_case[0], call=twice_case[2], record=path)
    return path


def test_recording_is_valid_after_source_deletion_but_not_modification(
    recording, twice_case, check_in_process
):
    original, port, _ = twice_case
    text = original.read_text()
    original.write_bytes(text.replace("\n", "\r\n").encode())
    assert check_in_process(recording, port).verdict == "agree"
    original.write_text(text.replace("2 *", "3 *"))
    with pytest.raises(OctportError, match=r"out of date: .*twice\.m has changed"):
        check_in_process(recording, port)
    original.unlink()
    assert check_in_process(recording, port).verdict == "agree"


def test_differing_original_beside_the_port_is_noted(
    recording, twice_case, write_file, check_in_process
):
    write_file("student/twice.m", "function y = twice(x)\n  y = 0;\nend\n")
    report = check_in_process(recording, write_file("student/twice.py", twice_case[1].read_text()))
    assert "is not the twice.m that this was checked against" in " ".join(str(report).split())


def test_damaged_or_newer_recording_is_rejected(recording, twice_case, check_in_process):
    intact = recording.read_bytes()
    for damaged in (intact[: len(intact) // 2], intact[:70] + bytes(40) + intact[110:]):
        recording.write_bytes(damaged)
        with pytest.raises(OctportError, match="is damaged"):
            check_in_process(recording, twice_case[1])
    with zipfile.ZipFile(recording, "w") as archive:
        archive.writestr("recording.json", '{"format": 2}')
    with pytest.raises(OctportError, match="format 2"):
        check_in_process(recording, twice_case[1])


def test_failed_run_preserves_existing_recording(recording, twice_case):
    before = recording.read_bytes()
    with pytest.raises(OctportError):
        octport.check(twice_case[0], call="twice({})", record=recording)
    assert [path.read_bytes() for path in recording.parent.iterdir()] == [before]


def test_recording_keeps_tags_errors_and_the_domain(write_file, tmp_path):
    text = "function y = root(x)\n  if x > 50, error('too big'); end\n  y = sqrt(x);\nend\n"
    path = tmp_path / "root.octrec"
    octport.check(write_file("root.m", text), call="root(2.5)", assume="x > -9", record=path)
    (reference,) = load_recorded_originals(path).references
    samples = reference.samples
    assert {each.outcome.error.message for each in samples if each.outcome.error} == {"too big"}
    assert {each.dropped_property for each in samples if each.has_turned_complex} == {
        "x is non-negative"
    }
    assert "x is greater than -9" in reference.load_domain()


def test_assumption_with_a_recording_is_an_error(recording, twice_case):
    with pytest.raises(OctportError, match="omit --assume"):
        octport.check(recording, twice_case[1], assume="x is positive")
