"""Running functions and scripts in real Octave."""

import os
from dataclasses import replace

import numpy as np
import pytest

from octport.execution.calls import Call
from octport.execution.octave.runner import SCRIPT_FILE_NAME, OctaveRunner
from octport.execution.octave.session import get_session
from octport.execution.python.handles import to_python
from octport.execution.values import Handle, to_octave

EXPRESSIONS = [
    "zeros(0, 3)",
    "[]",
    "''",
    "[true false]",
    "int8([1; -2])",
    "single(1.5)",
    "[1+2i, Inf]",
    "reshape(1:24, 2, 3, 4)",
    "eye(2)",
    "'héllo wörld'",
    "['ab'; 'cd']",
    "{1, 'a'; [], {2}}",
    "cell(0, 2)",
    "struct('a', {1, 'x'})",
    "struct('a', [1 2], 'b', struct())",
]


def test_values_round_trip_unchanged(original):
    runner = original(
        same="function ok = same(v, code)\n w = eval(code);\n"
        "ok = isequal(v, w) && isequal(size(v), size(w)) && strcmp(class(v), class(w));\nend"
    )
    values = [
        outcome.variables["v"] for outcome in runner.run_scripts([f"v = {v};" for v in EXPRESSIONS])
    ]
    calls = [Call("same", pair) for pair in zip(values, EXPRESSIONS, strict=True)]
    results = [to_python(outcome.outputs[0]) for outcome in runner.run_calls(calls)]
    assert dict(zip(EXPRESSIONS, results, strict=True)) == dict.fromkeys(EXPRESSIONS, True)
    assert values[EXPRESSIONS.index("'héllo wörld'")] == "héllo wörld"
    assert values[EXPRESSIONS.index("[true false]")].dtype == bool


def test_numpy_integers_are_passed_as_doubles(original):
    runner = original(third="function y = third(x)\n y = 1 / x;\nend")
    assert runner.run_calls([Call("third", (to_octave(np.int64(3)),))])[0].outputs[0] == 1 / 3


def test_handle_keeps_its_captured_variables(original):
    runner = original(at="function y = at(f, x)\n y = f(x);\nend")
    (call,), _ = runner.capture_calls("a = 3; y = at(@(t) a * t, 2)", ["at"])
    assert runner.run_calls([call])[0].outputs[0] == 6


def test_edited_function_is_reloaded_immediately(original):
    for number in (1, 2):
        runner = original(f=f"function y = f()\n y = {number};\nend")
        assert runner.run_calls([Call("f", ())])[0].outputs[0] == number


def test_error_has_the_location_in_user_code(original):
    runner = original(
        f="function y = f()\n\n y = g();\nend", g="function y = g()\n y = [1 2](3);\nend"
    )
    error = runner.run_calls([Call("f", ())])[0].error
    assert (error.file, error.line) == ("g.m", 2)
    error = runner.capture_calls("\n\nnowhere(1)", ["f"])[1].error
    assert (error.file, error.line) == (SCRIPT_FILE_NAME, 3)


def test_script_may_clear_pause_prompt_plot_and_save(original):
    runner = original(f="function y = f(x)\n y = 2 * x;\nend")
    (runner.directory / "data.txt").write_text("1 2\n")
    (runner.directory.parent / "more.txt").write_text("5\n")
    script = """a = f(1); clear all; close all; clc
        d = load('data.txt'); e = load('../more.txt'); figure; plot(d); hold on; pause;
        s = input('Go on?', 's'); save out.txt d; b = f(d + e); exit"""
    calls, outcome = runner.capture_calls(script, ["f"])
    assert outcome.error is None
    assert [call.args[0].tolist() for call in calls] == [[[1]], [[6, 7]]]
    assert set(outcome.variables) == {"b", "d", "e", "s"}
    assert sorted(os.listdir(runner.directory)) == ["data.txt", "f.m"]


def test_referenced_files_are_copied_and_then_removed(original):
    runner = original()
    (runner.directory / "bird.png").write_bytes(b"1234")
    (first,) = runner.run_scripts(["n = stat('bird.png').size; mkdir('a'); save('../b.txt', 'n');"])
    (second,) = runner.run_scripts(["n = numel([glob('*'); glob('../*.txt')]);"])
    assert (first.variables["n"], second.variables["n"]) == (4, 0)


def test_a_script_may_have_a_variable_called_who():
    (outcome,) = OctaveRunner().run_scripts(["who = 'me';"])
    assert outcome.variables == {"who": "me"}


def test_script_functions_are_cleared_after_the_script():
    first, second = OctaveRunner().run_scripts(
        ["function y = mine()\n y = 1;\nend\na = mine();", "mine()"]
    )
    assert first.variables["a"] == 1
    assert "undefined" in second.error.message


def test_printed_text_warnings_and_random_draws_are_reported_separately():
    deterministic, randomized = OctaveRunner().run_scripts(
        ["disp(1); x = inv(ones(2));", "x = randperm(3);"]
    )
    assert (deterministic.printed_text, deterministic.is_random, randomized.is_random) == (
        "1\n",
        False,
        True,
    )
    assert "singular" in deterministic.warning


@pytest.mark.parametrize(
    ("statement", "message"),
    [("while true, disp(1); end", "endless"), ("kill(getpid(), 9);", "crashed")],
)
def test_batch_resumes_after_a_terminated_call(original, statement, message):
    runner = original(timeout=1, f=f"function y = f(y)\n if y == 2\n {statement}\n end\nend")
    initial_process = get_session().process
    first, second, third = runner.run_calls([Call("f", (to_octave(n),)) for n in (1, 2, 3)])
    assert (first.outputs[0], third.outputs[0]) == (1, 3)
    assert second.error.is_terminated
    assert message in second.error.message
    assert not initial_process.is_running()


def test_capture_resumes_after_a_crash_but_stops_at_a_timeout(original):
    runner = original(timeout=4, f="function f(x)\nend")
    scripts = ["kill(getpid(), 9);", "f(1);", "while true, end", "f(2);"]
    results = runner.capture_calls_per_script(scripts, ["f"])
    assert [len(calls) for calls, _ in results] == [0, 1, 0, 0]


def test_function_that_calls_input_fails(original):
    runner = original(f="function y = f()\n y = input('n? ');\nend")
    assert "input()" in runner.run_calls([Call("f", ())])[0].error.message


@pytest.mark.parametrize("name", ["unpack_items", "make_handle"])
def test_handle_calls_the_user_function_of_any_name(original, name):
    runner = original(
        at="function y = at(f)\n y = f(2);\nend",
        **{name: f"function y = {name}(x)\n y = 3 * x;\nend"},
    )
    calls = [Call("at", (Handle(text),)) for text in (f"@{name}", f"@(x) {name}(x)")]
    assert [outcome.outputs for outcome in runner.run_calls(calls)] == [(6,), (6,)]


def test_no_function_of_a_batch_is_visible_to_the_next(original, tmp_path):
    (tmp_path / "added.m").write_text("function y = added()\n y = 1;\nend")
    runner = original(mine="function y = mine()\n y = 1;\nend")
    runner = replace(runner, sources={"sin.m": "function y = sin(x)\n y = 5;\nend"})
    (outcome,) = runner.run_scripts([f"addpath('{tmp_path}'); y = mine() + added() + sin(0);"])
    assert outcome.variables["y"] == 7
    mine, added, sine = OctaveRunner().run_scripts(["mine()", "added()", "y = sin(0);"])
    assert "undefined" in mine.error.message
    assert "undefined" in added.error.message
    assert (sine.variables["y"], sine.warning) == (0, "")


@pytest.mark.parametrize("name", ["load", "lookup", "sort", "stat"])
def test_user_function_named_after_a_builtin_affects_no_later_batch(original, name):
    runner = original(**{name: f"function y = {name}()\n y = 4;\nend"})
    for _ in range(2):
        assert runner.run_calls([Call(name, ())])[0].outputs == (4,)
    assert OctaveRunner().run_scripts(["x = sort([2 1])(1);"])[0].variables == {"x": 1}
