"""End-to-end tests of fault localization, cause classification and repair."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

import octport
from octport import resources
from octport.execution.octave.runner import OctaveRunner

ORIGINAL = """function s = f(x, n)
  s = 0;
  for i = 1:n
    d = x(1) * x(2) / i;
    s = s + d;
  end
end
"""
PORT = """def f(x, n):
    s = 0
    for i in range(1, n + 1):
        d = x[0] * x[1] / i
        s += d
    return s
"""
CALL = "s = f([1.5; 2.3; 4], 5)"


def get_cause_and_lines(report):
    result = report.data()
    return result["cause"], result["python"]["line"], result["octave"]["line"]


def apply_fix(port, fix):
    lines = port.split("\n")
    for change in reversed(fix["changes"]):
        start = change["line"] - 1
        assert lines[start : start + len(change["old"])] == change["old"]
        lines[start : start + len(change["old"])] = change["new"]
    return "\n".join(lines)


def test_renamed_variables_are_paired_by_value_and_the_iteration_is_reported(check):
    port = """def f(data, count):
    total = 0
    for k in range(count):
        part = data[0] * data[1] / min(k + 1, 2)
        total += part
    return total
"""
    report = check(ORIGINAL, port, CALL)

    difference = report.data()["first_difference"]
    assert get_cause_and_lines(report)[1:] == (4, 4)
    assert (
        difference["python"]["name"],
        difference["octave"]["name"],
        difference["iteration"],
    ) == (
        "part",
        "d",
        3,
    )


def test_reported_fix_includes_its_import_and_makes_the_port_agree(check):
    original = "function y = f(x)\n  y = round(x / 2);\nend\n"
    port = "def f(x):\n    größe = x  # é\n    return round(größe / 2)\n"

    fix = check(original, port, "f(5)").data()["fix"]

    assert check(original, apply_fix(port, fix), "f(5)").verdict == "agree"


def test_reproducer_runs_in_both_languages(check):
    port = PORT.replace("+= d", "-= d")
    code = check(ORIGINAL, port, CALL).data()["input"]
    *setup, call = (port + code["python"]).split("\n")
    namespace = {"np": np}
    exec("\n".join(setup), namespace)

    (outcome,) = OctaveRunner(Path.cwd()).run_scripts([code["octave"]])

    assert eval(call, namespace) == pytest.approx(-outcome.variables["s"].item())


def test_two_faults_are_both_repaired_and_the_first_is_located(check):
    port = PORT.replace("x[0] * x[1]", "x[0] * x[2]").replace("+= d", "-= d")

    report = check(ORIGINAL, port, CALL)

    assert get_cause_and_lines(report) == ("index-base", 4, 4)
    assert apply_fix(port, report.data()["fix"]) == PORT


def test_partial_fix_is_not_reported_as_confirmed(check):
    port = PORT.replace("/ i", "// i").replace("return s", "return 7 + s ** 3 / 11")

    report = check(ORIGINAL, port, CALL)

    assert get_cause_and_lines(report) == ("int-dtype", 4, 4)
    assert report.data()["fix"] is None
    assert "but there is another" in str(report)


def test_first_difference_is_reported_for_an_unknown_cause(check):
    original = "function y = f(x)\n  a = x + 0.25;\n  b = cellfun(@sin, {a});\n  y = 2 * b;\nend\n"
    port = "def f(x):\n    a = x + 0.25\n    b = 7 * a ** 5\n    return 2 * b\n"

    report = check(original, port, "f(1.3)")

    assert get_cause_and_lines(report) == ("unknown", 3, 3)
    assert report.data()["fix"] is None
    assert "The first difference is in b" in str(report)


def test_edit_that_cancels_the_fault_with_a_second_fault_is_rejected(check):
    original = """function at = f(x)
  best = -Inf;
  for t = linspace(0.3, 7.7, 6)
    score = min(t, abs(x));
    if score > best
      best = score;
      at = t;
    end
  end
end
"""
    port = """import numpy as np
def f(x):
    best = -np.inf
    for t in np.linspace(0.3, 7.7, 6):
        score = min(t, abs(x))
        if score >= best:
            best = score
            at = t
    return at
"""
    # Reversing the loop would also agree with Octave.
    assert get_cause_and_lines(check(original, port, "f(2.5)")) == ("transcription", 6, 5)


def test_a_notebook_is_reported_by_cell_and_line(check):
    helper = "%matplotlib inline\ndef part(x, i):\n    return x[0] * x[1] // i"
    main = PORT.replace("x[0] * x[1] / i", "part(x, i)")
    cells = [("markdown", "# Notes"), ("code", helper), ("code", main)]
    notebook = json.dumps({"cells": [{"cell_type": kind, "source": text} for kind, text in cells]})

    result = check(ORIGINAL, notebook, CALL, name="week1.ipynb").data()

    assert (result["cause"], result["python"]["cell"], result["python"]["line"]) == (
        "int-dtype",
        2,
        3,
    )
    assert [(change["cell"], change["line"]) for change in result["fix"]["changes"]] == [(2, 3)]


def test_unparsable_original_omits_only_the_octave_line(check):
    too_deep = ORIGINAL.replace("s = 0;", f"s = {'-(' * 200}0{')' * 200};")

    report = check(too_deep, PORT.replace("n + 1", "n"), CALL)

    assert get_cause_and_lines(report) == ("range-bounds", 3, None)
    assert report.data()["fix"]


def test_assert_parity_diagnoses_a_callable(tmp_path):
    (tmp_path / "f.m").write_text("function s = f(x)\n  s = std(x);\nend\n")

    def f(x):
        return np.std(x)

    with pytest.raises(AssertionError, match=r"ddof: (.|\n)*return np.std\(x"):
        octport.assert_parity(tmp_path / "f.m", f, np.array([1.0, 4, 6]))


@pytest.mark.parametrize(
    ("statement", "cause", "expected_text"),
    [
        ("d = x[0] .* x[1] / i", "syntax-error", "are plain * and /"),
        ("d = np.prod(x[:2]) / i", "missing-name", "import numpy as np"),
        ("d = float(input())", "waits-for-input", "keyboard input"),
        ("raise SystemExit", "exit", "`return`"),
        ("while True: s += 1", "endless-loop", "--timeout"),
        ("for d in bytearray(2**60): pass", "out-of-memory", "m-by-m"),
        ("import ctypes; ctypes.string_at(0)", "crash", "faulthandler"),
        ("raise ValueError('\\x1b[2J')", "unknown", "ValueError: ?[2J"),
    ],
)
def test_runtime_failure_is_classified_and_located(check, statement, cause, expected_text):
    port = PORT.replace("d = x[0] * x[1] / i", statement)

    report = check(ORIGINAL, port, CALL, timeout=1 if cause == "endless-loop" else 10)

    assert get_cause_and_lines(report)[:2] == (cause, 1 if cause == "crash" else 4)
    assert expected_text in " ".join(str(report).split())
    assert f"octport guide {cause}" in str(report)


def test_repeated_mistake_is_repaired_only_where_it_affects_the_result(check):
    original = "function y = f(A, v)\n  y = A(:) + 2 * A'(:) + sum(v);\nend\n"
    port = """def f(A, v):
    first = A.ravel()
    total = v.ravel().sum()
    second = A.T.ravel()
    return first + 2 * second + total
"""
    fix = check(original, port, "f([1.5 2 7; 3 4.5 6], [1.5; 8])").data()["fix"]

    assert [change["line"] for change in fix["changes"]] == [2, 4]


def test_repeated_mistake_is_repaired_in_a_long_port(tmp_path):
    text = (resources.PORTS_DIRECTORY / "nnCostFunction.py").read_text(encoding="utf-8")
    port = tmp_path / "nnCostFunction.py"
    port.write_text(re.sub(r',?\s*order="F"', "", text), encoding="utf-8")
    shutil.copy(resources.PORTS_DIRECTORY / "sigmoid.py", tmp_path)

    result = octport.check(port).data()

    assert (result["cause"], bool(result["fix"])) == ("memory-order", True)


def test_zero_division_error_is_repaired_with_numpy_division(check):
    original = "function y = f(n)\n  y = min(1 / mod(n, 2), 9);\nend\n"

    report = check(original, "def f(n):\n    return min(1 / (n % 2), 9)\n", "f(5)")

    assert get_cause_and_lines(report) == ("lookalike", 2, 2)
    assert report.data()["fix"]["advice"] == "divide with NumPy"


def test_missing_return_is_inserted(check):
    port = PORT.removesuffix("    return s\n")

    assert apply_fix(port, check(ORIGINAL, port, CALL).data()["fix"]) == PORT


def test_fault_in_a_lambda_is_not_located_in_an_adjacent_function(check):
    port = "def other(x):\n    return x + 1\n\n\nf = lambda x: 2 / x\n"

    report = check("function y = f(x)\n  y = 2 * x;\nend\n", port, "f(1.5)")

    assert get_cause_and_lines(report)[:2] == ("transcription", 5)
