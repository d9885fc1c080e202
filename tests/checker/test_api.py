"""The ways to specify an original, its example and its ports, and their errors."""

import re
from pathlib import Path

import pytest

import octport
from octport import OctportError, resources

COST_PORT = """
    import numpy as np
    def compute_cost(X, y, theta):
        return np.mean((X @ theta - y) ** 2) / 2
"""
RESIDUAL_PORT = "def miss(X, y, theta):\n    return X @ theta - y\n"
PORT_WITH_HELPER = """
    import numpy as np
    from miss import miss

    def J(X, y, theta):
        return np.mean(miss(X, y, theta) ** 2)
"""


@pytest.mark.parametrize("name", ["compute_cost.py", "week1.ipynb"])
def test_port_without_original_uses_the_bundled_one(name, write_file, run_check_command):
    status, data = run_check_command(write_file(name, COST_PORT))
    assert (status, data["verdict"], data["function"]) == (0, "agree", "computeCost")
    assert data["notes"] == ["The original is octport's own computeCost.m."]


def test_sibling_original_overrides_the_bundled_one_and_uses_its_example(
    write_file, run_check_command
):
    write_file(
        "computeCost.m", "function J = computeCost(X, y, t)\n  J = mean((X * t - y) .^ 2);\nend"
    )
    status, data = run_check_command(write_file("computeCost.py", COST_PORT))
    assert (status, data["verdict"]) == (1, "differ")
    assert (Path(data["python"]["file"]).name, data["python"]["line"]) == ("computeCost.py", 3)
    assert data["octave"] | {"file": "computeCost.m", "line": 2} == data["octave"]
    assert {"cause", "fix"} <= data.keys()


def test_bundled_example_is_matched_by_parameter_names(write_file, check_in_process):
    original = write_file(
        "loss.m", "function J = loss(theta, X, y)\nJ = sumsq(X*theta - y) / 2 / rows(y);"
    )
    assert check_in_process(original, write_file("loss.py", COST_PORT)).verdict == "agree"


def test_blocks_are_examples_except_for_expected_failures(write_file, twice_case, check_in_process):
    text = """
        function y = twice(x)
          if ischar(x), error('numbers, please'); end
          y = 2 * x;
        end
        %!assert (twice(1.5), 3)
        %!test
        %! fail("twice('a')");
        %! assert (twice([1 2.5; 3 4]), [2 5; 6 8]);
        %!error twice('b')
    """
    (result,) = (
        check_in_process(write_file("twice.m", text), twice_case[1]).results[0].function_results
    )
    assert (result.status, result.given_count) == ("agree", 2)


def test_missing_example_error_suggests_a_call_option(twice_case, run_check_command):
    status, data = run_check_command(twice_case[1])
    assert (status, data["verdict"]) == (2, "error")
    assert '--call "x = ...; y = twice(x)"' in data["error"]


def test_a_function_may_be_called_by_the_name_inside_its_file(
    write_file, twice_case, check_in_process
):
    original = write_file("my version.m", twice_case[0].read_text())
    assert check_in_process(original, twice_case[1], twice_case[2]).verdict == "agree"


def test_an_exercise_gets_a_line_for_each_function_helpers_first(
    exercise_directory, write_file, tmp_path
):
    write_file("mine/miss.py", RESIDUAL_PORT)
    write_file("mine/week1.py", PORT_WITH_HELPER)
    before = sorted(tmp_path.rglob("*"))
    report = octport.check(exercise_directory, tmp_path / "mine", script="ex1.m")
    assert [line.split()[:2] for line in str(report).splitlines()[:4]] == [
        ["miss", "agree"],
        ["cost", "agree"],
        ["draw", "not"],
        ["spread", "not"],
    ]
    assert (report.verdict, report.data()["unported"]) == ("incomplete", ["draw", "spread"])
    assert sorted(tmp_path.rglob("*")) == before


def test_batch_reports_each_submission_from_one_recording(
    exercise_directory, write_file, tmp_path, run_check_command
):
    recording, page = tmp_path / "ex1", tmp_path / "class.html"
    assert (
        run_check_command(
            exercise_directory, "--script", exercise_directory / "ex1.m", "--record", recording
        )[0]
        == 0
    )
    for student, helper_source in {
        "a": RESIDUAL_PORT,
        "b": RESIDUAL_PORT.replace("- y", "+ y  # </pre><script>"),
    }.items():
        write_file(f"{student}/miss.py", helper_source)
        write_file(f"{student}/cost.py", PORT_WITH_HELPER)
    directories = [tmp_path / name for name in ("a", "b", "absent")]
    report = octport.check(recording, *directories, html=page)
    assert [submission["verdict"] for submission in report.data()["submissions"]] == [
        "incomplete",
        "differ",
        "error",
    ]
    assert report.verdict == "differ"
    assert (
        str(report)
        .splitlines()[1]
        .endswith("2 differ, 2 not ported; miss: transcription at miss.py:2")
    )
    assert "<script>" not in page.read_text(encoding="utf-8")
    assert "&lt;script&gt;" in page.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.py"], "no file or directory called absent.py"),
        (["twice.py", "twice.m"], "the original comes first"),
        (["twice.m", "twice.m"], "is not a port"),
        (["twice.m", "twice.py", "--call", "y = 1"], "never calls twice"),
        (["twice.m", "twice.py", "--call", "twice("], "syntax error"),
        (["twice.m", "twice.py", "--call", "twice(1)", "--script", "x.m"], "not both"),
        (["twice.m", "twice.py", "--call", "twice(1)", "--function", "f"], "has no f"),
        (["twice.m", "twice.py", "--record", "twice.py"], "would be overwritten"),
        (["twice.m", "twice.py", "--html", "twice.m"], "would be overwritten"),
        (["twice.m", "twice.py", "--html", "data.txt"], "would be overwritten"),
        (["twice.py", "--args", "x"], "--args must have the form"),
        (["twice.py", "--timeout", "nan"], "above 0"),
        (["twice.py", "--vectors", "2d"], "must be one of"),
        (["twice.py", "--rtol", "-1"], "--rtol must be"),
        (["twice.py", "--call", "twice(1)", "--ignore", "z"], "z is not an output"),
        (["twice.py", "--call", "twice(1)", "--ignore", "y"], "leaves no output of twice"),
    ],
)
def test_bad_input_gets_a_clear_error(
    arguments, message, twice_case, run_check_command, monkeypatch
):
    monkeypatch.chdir(twice_case[0].parent)
    twice_case[0].with_name("data.txt").write_text("1,2")
    status, data = run_check_command(*arguments)
    assert (status, data["verdict"]) == (2, "error")
    assert message in data["error"]


def test_suggested_declaration_settles_a_conditional_difference(write_file, run_check_command):
    text = "function s = outflow(F)\n  s = sum(F, 2);\nend\n"
    original = write_file("outflow.m", text)
    port = write_file("outflow.py", "def outflow(F):\n    return F.sum(axis=0)\n")
    arguments = original, port, "--call", "outflow([2.5 -1 4; -1 3 0.5; 4 0.5 7])"
    status, data = run_check_command(*arguments)
    assert (status, data["verdict"]) == (1, "differ")
    assert "F is symmetric" in data["only_when"]
    assumptions = [f"--assume={phrase}" for phrase in data["only_when"]]
    status, assumed = run_check_command(*arguments, *assumptions)
    assert (status, assumed["verdict"]) == (0, "agree")
    assert "symmetric" in " ".join(assumed["domain"])
    comments = "".join(f"  % {phrase}\n" for phrase in data["only_when"])
    original.write_text(text.replace("\n", f"\n{comments}", 1))
    assert run_check_command(*arguments)[0] == 0


def test_port_without_the_validation_of_the_original_differs(write_file, check_in_process):
    text = "function r = rest(n, k)\n  if k > n, error('too many'); end\n  r = n - k;\nend\n"
    original, call = write_file("rest.m", text), "rest(7.5, 2.25)"
    port = "def rest(n, k):\n    assert k <= n\n    return n - k\n"
    assert check_in_process(original, write_file("rest.py", port), call)
    report = check_in_process(original, write_file("rest.py", port.replace("k <= n", "True")), call)
    assert "Octave stops: too many" in str(report)
    assert report.data()["only_when"] == ["the call is accepted by the original"]


def test_incomplete_port_exits_with_1_unless_partial(write_file, run_check_command):
    original = write_file("stretch.m", "function y = stretch(x, k)\n  y = k * x;\nend\n")
    port = write_file("stretch.py", "def stretch(x):\n    return 1.5 * x\n")
    arguments = original, port, "--call", "stretch([0.5; -2; 7], 1.5)"
    status, data = run_check_command(*arguments)
    assert (status, data["verdict"], data["missing"]["parameters"]) == (1, "incomplete", ["k"])
    assert run_check_command(*arguments, "--partial")[0] == 0


@pytest.mark.parametrize("option", ["--rtol", "--atol"])
def test_tolerance_option_admits_a_small_deviation(option, write_file, run_check_command):
    original = write_file("wave.m", "function y = wave(x)\n  y = sin(x);\nend\n")
    port = write_file("wave.py", "from math import sin\ndef wave(x): return sin(x) * (1 + 1e-7)\n")
    arguments = original, port, "--call", "wave(0.5)", option
    assert run_check_command(*arguments, "1e-6")[0] == 0
    assert run_check_command(*arguments, "1e-9")[0] == 1


def test_functions_inside_a_script_are_rejected(twice_case, write_file):
    script = write_file("all.m", "1;\n" + twice_case[0].read_text())
    with pytest.raises(OctportError, match=r"a file of its own, such as twice\.m"):
        octport.check(script, twice_case[1], call=twice_case[2])


def test_port_with_bom_and_crlf_is_read(tmp_path, check_in_process):
    port = tmp_path / "computeCost.py"
    text = (
        "# coût\r\nimport numpy as np\r\ndef f(X, y, θ):\r\n\treturn np.mean((X @ θ - y) ** 2) / 2"
    )
    port.write_bytes(text.encode("utf-8-sig"))
    assert check_in_process(Path("computeCost"), port).verdict == "agree"


def test_invalid_notebook_is_rejected(tmp_path):
    (tmp_path / "computeCost.ipynb").write_text("<html>")
    with pytest.raises(OctportError, match="not a Jupyter notebook"):
        octport.check(
            resources.ORIGINALS_DIRECTORY / "computeCost.m", tmp_path / "computeCost.ipynb"
        )


@pytest.mark.parametrize("subscript", ["", "[0]"])
def test_handle_returns_first_result_or_all_results_of_helper_port(
    subscript, write_file, check_in_process
):
    write_file("bowl.m", "function [J, grad] = bowl(t)\n  J = t ^ 2;\n  grad = 2 * t;\nend\n")
    original = write_file("rise.m", "function d = rise(f, t)\n  d = f(t + 1) - f(t);\nend\n")
    text = (
        "def bowl(t): return t * t, 2 * t\n"
        f"def rise(f, t): return f(t + 1){subscript} - f(t){subscript}\n"
    )
    assert check_in_process(original, write_file("rise.py", text), "d = rise(@(t) bowl(t), 1.5);")


def test_a_function_with_no_arguments_needs_no_example(write_file, check_in_process):
    original = write_file("unit.m", "function A = unit()\n  A = eye(2);\nend\n")
    assert check_in_process(original, write_file("unit.py", "def unit(): return [[1, 0], [0, 1]]"))


def test_reproducer_evaluates_args_code_that_calls_a_helper_port(write_file, check_in_process):
    original = write_file("shift.m", "function y = shift(x, b)\n  y = 3 * x + b;\nend\n")
    text = "def triple(x): return 3 * x\ndef shift(triple, b): return triple - b\n"
    port = write_file("shift.py", text)
    report = check_in_process(original, port, "shift(2.5, 1.5)", args="triple=port_of('triple')(x)")
    assert report.verdict == "differ"
    values = dict(re.findall(r"^ +(x|triple) = ([-\d.]+);?$", str(report), re.MULTILINE))
    assert float(values["triple"]) == 3 * float(values["x"])
