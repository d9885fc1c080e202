"""The documented commands, options, JSON keys, recording keys, causes and Python names.

Every name here is a string literal, so an automatic rename cannot rewrite it with the code.
A failure means that a program which follows the docs may break.
"""

import inspect
import json
import pkgutil
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]

OPTIONS = {
    "check": "--call --script --record --html --timeout --encoding --function --args --vectors"
    " --index-base --assume --partial --rtol --atol --ignore",
    "fit": "--parity --plot --target --features --alpha --iterations --tol --decay --normalize"
    " --skip --decimal --encoding --sheet",
    "guide": "--full --html",
    "translate": "--call -o --out --force --encoding --timeout --rtol --atol --ignore",
}
CHECK_KEYWORDS = (
    "call=None, script=None, record=None, {}timeout=10.0, function=None, args=None, vectors=None,"
    " index_base=None, encoding=None, assume=(), partial=False, rtol=None, atol=0.0, ignore=()"
)
SIGNATURES = {
    "check": f"(original=None, port=None, *more_ports, {CHECK_KEYWORDS.format('html=None, ')})",
    "assert_parity": f"(original, port, *arguments, {CHECK_KEYWORDS.format('')})",
    "translate": "(file, out, *, call=None, force=False, timeout=None, encoding=None,"
    " rtol=None, atol=0.0, ignore=())",
    "fit": "(X, y, alpha=0.01, iterations=1500, tol=None, decay='none', normalize=False)",
}
DIFFERENCE_CAUSES = (
    "vector-shape index-base range-bounds matmul-vs-elementwise linalg-convention int-dtype"
    " aliasing memory-order rounding-rule axis-default ddof lookalike transcription"
).split()
# For each other cause, the body of a port of sigmoid that has it.
PORT_BODIES = {
    "syntax-error": "return (z",
    "missing-name": "import no_such_module; return no_such_module.f(z)",
    "endless-loop": "while True: pass",
    "out-of-memory": "raise MemoryError",
    "exit": "sys.exit()",
    "waits-for-input": "return input()",
    "crash": "os._exit(1)",
    "unknown": "raise RuntimeError",
}

FINDING_KEYS = (
    "function verdict status python_function inputs domain only_when missing assumed hints"
)
DIAGNOSIS_KEYS = "cause headline python octave symptom input first_difference fix"
SUBMISSION_KEYS = "verdict port functions unported notes"
FIT_KEYS = (
    "theta cost J_history least_squares least_squares_cost rows sheet features target arrived"
    " diverged largest_stable_step notes"
)
TRANSLATION_KEYS = (
    "verified files data_files backups decoding_errors untranslated difference inputs unlike"
    " unreached forced assumed solvers approximate solver_tolerances rtol atol ignored rounding"
    " random"
)
GUIDE_KEYS = "rows lesson nearest twin"

CORRECT_PORT = "import numpy as np\ndef sigmoid(z):\n    return 1 / (1 + np.exp(-z))\n"
FAULTY_PORT = CORRECT_PORT.replace("(-z)", "(z)")


@pytest.fixture(autouse=True)
def use_temporary_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run_python(*arguments, cwd=None):
    return subprocess.run([sys.executable, *arguments], cwd=cwd, capture_output=True, text=True)


def run_json(*arguments, exit_status=0):
    process = run_python("-m", "octport", *arguments, "--json")
    assert process.returncode == exit_status, process.stdout + process.stderr
    return json.loads(process.stdout)


def write_file(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def assert_keys(json_object, *expected):
    assert set(json_object) == set(" ".join(expected).split())


def assert_attributes(instance, class_name, expected):
    assert type(instance) is pkgutil.resolve_name(class_name)
    assert [name for name in expected.split() if not hasattr(instance, name)] == []


def test_commands():
    help_text = run_python("-m", "octport", "--help").stdout
    assert set(re.findall(r"^    (\w+)", help_text, re.MULTILINE)) == set(OPTIONS)


@pytest.mark.parametrize("command", OPTIONS)
def test_options(command):
    help_text = run_python("-m", "octport", command, "--help").stdout
    declarations = re.findall(r"^  (-[\w-]+(?:, -[\w-]+)*)", help_text, re.MULTILINE)
    assert_keys(", ".join(declarations).split(", "), OPTIONS[command], "-h --help --json")


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("check", "verdict"),
        ("fit", "theta cost J_history least_squares rows"),
        ("guide", "rows"),
        ("translate", "verified files untranslated"),
    ],
)
def test_error_json(command, expected):
    assert_keys(run_json(command, "--no-such-option", exit_status=2), expected, "error")


def test_check_json_for_each_verdict():
    ports = [
        write_file("correct.py", CORRECT_PORT),
        write_file("faulty.py", FAULTY_PORT),
        write_file("random_port.py", CORRECT_PORT.replace("(-z)", "(np.random.rand())")),
    ]
    report = run_json("check", ROOT / "fixtures/recordings/sigmoid.octrec", *ports, exit_status=1)
    assert_keys(report, SUBMISSION_KEYS, FINDING_KEYS, DIAGNOSIS_KEYS, "submissions")
    correct, faulty, random = report["submissions"]
    assert [each["verdict"] for each in (correct, faulty, random)] == ["agree", "differ", "error"]
    assert [each["status"] for each in (correct, faulty, random)] == ["agree", "differ", "random"]
    assert_keys(correct, SUBMISSION_KEYS, FINDING_KEYS)
    assert_keys(correct["functions"][0], FINDING_KEYS)
    assert_keys(correct["missing"], "outputs parameters")
    assert_keys(random, SUBMISSION_KEYS, FINDING_KEYS, "message error")
    assert_keys(random["functions"][0], FINDING_KEYS, "message")
    assert_keys(faulty, SUBMISSION_KEYS, FINDING_KEYS, DIAGNOSIS_KEYS)
    assert_keys(faulty["functions"][0], FINDING_KEYS, DIAGNOSIS_KEYS)
    assert_keys(faulty["python"], "file line")
    assert_keys(faulty["octave"], "file line")
    assert_keys(faulty["input"], "octave python")
    assert_keys(faulty["fix"], "advice changes inputs")
    assert_keys(faulty["fix"]["changes"][0], "file line cell old new")


def test_check_json_for_a_loop_in_a_notebook():
    source = (ROOT / "python/ports/gradientDescent.py").read_text("utf-8")
    cost_source = (ROOT / "python/ports/computeCost.py").read_text("utf-8")
    source = re.sub(r"from computeCost .*", "", source).replace("theta - ", "theta + ")
    cells = [{"cell_type": "code", "source": text} for text in (cost_source, source)]
    notebook = write_file("port.ipynb", json.dumps({"cells": cells}))
    recording = ROOT / "fixtures/recordings/gradientDescent.octrec"
    report = run_json("check", recording, notebook, exit_status=1)
    assert_keys(report, SUBMISSION_KEYS, FINDING_KEYS, DIAGNOSIS_KEYS)
    assert_keys(report["python"], "file line cell")
    assert_keys(report["first_difference"], "iteration octave python")
    assert_keys(report["first_difference"]["octave"], "name shape value")
    assert_keys(report["first_difference"]["python"], "name shape value")


@pytest.mark.parametrize("cause", PORT_BODIES)
def test_cause_of_a_port_that_returns_nothing(cause):
    port = write_file("sigmoid.py", f"import os, sys\ndef sigmoid(z):\n    {PORT_BODIES[cause]}\n")
    options = ["--timeout", "0.5"] if cause == "endless-loop" else []
    assert run_json("check", port, *options, exit_status=1)["cause"] == cause


@pytest.mark.parametrize("cause", DIFFERENCE_CAUSES)
def test_guide_json_for_a_cause(cause):
    result = run_json("guide", cause)
    assert_keys(result, GUIDE_KEYS)
    assert_keys(result["lesson"], "cause title text advice examples")
    assert result["lesson"]["cause"] == cause
    row = next(row for row in result["rows"] if row["wrong"])
    assert_keys(row, "octave python note topic wrong cause outputs check setup")
    assert_keys(row["outputs"], "octave python wrong")
    assert_keys(row["setup"], "octave python")


def test_guide_json_with_html():
    assert_keys(run_json("guide", "std", "--html", "guide.html"), GUIDE_KEYS, "html")


def test_fit_json():
    result = run_json("fit", "--parity", "--plot", "fit.svg", "--iterations", "5")
    assert_keys(result, FIT_KEYS, "parity plot")
    assert_keys(result["features"][0], "column name")
    assert_keys(result["target"], "column name")
    assert_keys(result["parity"], "agree difference largest_difference steps octave_theta")
    assert_keys(result["parity"]["largest_difference"], "theta J_history")


def test_fit_json_after_divergence():
    assert_keys(run_json("fit", "--alpha", "100", exit_status=1), FIT_KEYS, "error")


def test_translate_json():
    original = write_file(
        "f.m",
        "function y = f(x)\n  y = x;\n  if exp(x) == 12345.678\n    y = 0;\n  end\nend\n",
    )
    result = run_json("translate", original, "--call", "f(1)", "-o", "output")
    assert_keys(result, TRANSLATION_KEYS)
    assert_keys(result["unreached"][0], "file line")
    assert_keys(result["forced"][0], "file line")


def test_translate_json_with_a_solver():
    source = "function y = f(x)\n  y = fminsearch(@(t) sum(cosh(t - tanh(x))), [0.5; 3]);\nend\n"
    original = write_file("f.m", source)
    result = run_json("translate", original, "--call", "f(1)", "-o", "output")
    assert_keys(result, TRANSLATION_KEYS)
    assert_keys(result["approximate"][0], "name absolute relative")
    assert_keys(result["solver_tolerances"][0], "name solver rtol")


def test_translation_with_an_untranslated_line():
    original = write_file("f.m", "function y = f(x)\n  y = eval('x');\nend\n")
    result = run_json("translate", original, "--call", "f(1)", "-o", "output", exit_status=1)
    assert_keys(result, TRANSLATION_KEYS)
    assert_keys(result["untranslated"][0], "file line reason")

    translation = pkgutil.resolve_name("octport:translate")(original, "other", call="f(1)")
    assert_attributes(translation, "octport.translator:Translation", "verified files untranslated")
    (untranslated,) = inspect.getattr_static(translation, "untranslated")
    assert [name for name in ("file", "line", "reason") if not hasattr(untranslated, name)] == []


def test_recording_format():
    original = write_file(
        "f.m",
        "function U = f(A, labels, scale)\n  [U, S] = svd(scale(A));\n"
        "  for k = 1:numel(labels)\n    count = k;\n  end\nend\n",
    )
    call = "f([3 1; 1 2], {'a'}, @(x) 2 * x)"
    assert_keys(
        run_json("check", original, "--call", call, "--record", "f.octrec"), "verdict notes"
    )
    parts = [f"f/{part}" for part in ("samples", "traces", "signs")]
    with zipfile.ZipFile("f.octrec") as archive:
        members = [part + suffix for part in [*parts, "f/domain"] for suffix in (".json", ".bin")]
        assert_keys(archive.namelist(), "recording.json", *members)
        header = json.loads(archive.read("recording.json"))
        sample, trace, signs = (json.loads(archive.read(f"{part}.json"))[0] for part in parts)

    assert header == {
        "format": 1,
        "functions": [{"name": "f", "files": ["f.m"], "problem": ""}],
        "sources": {"f.m": Path(original).read_text("utf-8")},
        "folder": ".",
        "is_exercise": False,
        "encoding": None,
    }
    assert_keys(sample, "args nargout outputs noise random given")
    assert sample["args"] == [
        {"$array": ["<f8", [2, 2], 0]},
        {"$cell": [[1, 1], ["a"], "cell"]},
        {"$handle": ["@(x) 2 * x", {}]},
    ]
    assert_keys(signs, "0 has_vector_masks")
    assert_keys(trace, "sites log")
    assert set(trace["sites"].split("\n")) >= {
        "f.m\tf\t1\t1\tA\tparameter",
        "f.m\tf\t2\t3\tU\tassignment",
        "f.m\tf\t3\t3\tk\tloop",
    }


@pytest.mark.parametrize("name", SIGNATURES)
def test_function_signature(name):
    signature = inspect.signature(pkgutil.resolve_name(f"octport:{name}"))
    parameters = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
    assert str(inspect.Signature(parameters)) == SIGNATURES[name]


def test_report_attributes():
    report = pkgutil.resolve_name("octport:check")(write_file("sigmoid.py", CORRECT_PORT))
    assert_attributes(report, "octport.checker:Report", "verdict cause data")
    assert report


def test_fit_attributes():
    fit = pkgutil.resolve_name("octport:fit")
    X, y = [[1], [2], [3]], [2, 4, 7]
    expected = "theta J_history cost least_squares arrived largest_stable_step"
    assert_attributes(fit(X, y), "octport.fitting:Fit", expected)
    with pytest.raises(pkgutil.resolve_name("octport:OctportError")) as raised:
        fit(X, y, 100)
    assert_attributes(raised.value, "octport.fitting:Diverged", "largest_stable_step")


@pytest.mark.parametrize(
    "module",
    [
        "octport.checker.originals.remake",
        "octport.execution.octave.installation",
        "tests.bench.__main__",
        "tests.bench.check_scores",
        "tests.bench.translate_scores",
        "tests.bench.fit",
    ],
)
def test_module_path(module):
    """These modules write files or run for minutes, so only their presence is checked."""
    code = f"import importlib.util; print(importlib.util.find_spec({module!r}).origin)"
    process = run_python("-c", code, cwd=ROOT)
    assert process.returncode == 0, process.stderr
    source = Path(process.stdout.strip()).read_text("utf-8")
    assert module.endswith(".__main__") or 'if __name__ == "__main__":' in source
