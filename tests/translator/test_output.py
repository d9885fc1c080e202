"""The generated files: their content, their location, and protection against overwriting."""

import json
import subprocess
import sys

import numpy as np
import pytest

import octport
from octport import resources
from octport.cli.main import main
from octport.execution.python.loader import load_port
from octport.translator import output

CALLER_SOURCE = "function y = f(x)\ny = g(x);\n"
HELPER_SOURCE = "function y = g(x)\ny = 2 * x;\n"


def test_bundled_original_translates_to_idiomatic_python(tmp_path):
    translation = octport.translate(
        resources.ORIGINALS_DIRECTORY / "gradientDescentLoop.m", tmp_path
    )
    text = translation.files[0].read_text()
    assert translation.verified
    for line in (
        "    m = len(y)\n    J_history = np.zeros(num_iters)\n    for iter in range(num_iters):\n",
        "        tempTheta = theta.copy()\n",
        "        theta[0] = theta[0] - alpha / m * np.sum(X @ tempTheta - y)\n",
        "        J_history[iter] = np.sum((X @ theta - y) ** 2) / (2 * m)\n",
        "        y, theta: a float column (1-D)\n",
    ):
        assert line in text
    assert text.count("copy()") == 1
    for check in (["check"], ["format", "--check"]):
        ruff = [sys.executable, "-m", "ruff", *check, "--isolated", "--no-cache", str(tmp_path)]
        assert subprocess.run(ruff, capture_output=True).returncode == 0


def test_imports_are_sorted_for_any_working_directory(translate, tmp_path):
    translate("f([1 2])", f=CALLER_SOURCE, g=HELPER_SOURCE)
    for directory in (tmp_path, tmp_path / "out"):
        ruff = [sys.executable, "-m", "ruff", "check", "--isolated", "--no-cache", "--select", "I"]
        assert subprocess.run(ruff, capture_output=True, cwd=directory).returncode == 0


def test_special_characters_in_the_source_are_escaped(translate):
    source = (
        '\ufefffunction s = f(x)\r\n% Größe """ \\N{x}\r\n\r\n'
        "s = sprintf('{%d} \"e\" \\\\', x); % fin\x0cimport os\r\n"
    )
    translation = translate("f(3)", f=source)
    assert translation.verified, translation
    module = load_port(translation.files[0])
    assert module.f.__doc__.startswith('Größe """ \\N{x}')
    assert module.f(3) == '{3} "e" \\'
    assert not hasattr(module, "os")


def test_helper_is_specialized_only_if_its_argument_types_need_different_code(translate):
    total_source = "function t = total(A)\nt = sum(A);\n"
    source = "function [a, b] = f(A)\na = total(A(:, 1)) + g(1);\nb = total(A) + g(A(1, :));\n"
    translation = translate("f([1 2; 3 4; 5 7])", f=source, total=total_source, g=HELPER_SOURCE)
    texts = {path.name: path.read_text() for path in translation.files}
    assert translation.verified
    assert texts["g.py"].count("def ") == 1
    assert "def total(" in texts["total.py"]
    assert "def total_matrix(" in texts["total.py"]


def test_omitted_arguments_get_their_defaults(translate):
    source = """function y = f(v, scale, shift, varargin)
if nargin == 1, scale = 2; end
if ~exist('shift', 'var') || isempty(shift), shift = 1; end
y = scale * v + shift + nargin + numel(varargin);
"""
    translation = translate("f([1 2], 3)", f=source)
    f = load_port(translation.files[0]).f
    assert translation.verified, translation
    assert f(np.ones(2)).tolist() == [4, 4]
    assert f(np.ones(2), 0.5, 0.25, "more").tolist() == [5.75, 5.75]


def test_handle_may_name_a_user_function(translate):
    translation = translate("f(@g, 1.5)", f="function y = f(h, x)\ny = h(h(x));\n", g=HELPER_SOURCE)
    assert translation.verified, translation


def test_nothing_is_overwritten_without_force(tmp_path, capsys):
    (tmp_path / "f.m").write_text(CALLER_SOURCE)
    (tmp_path / "g.m").write_text(HELPER_SOURCE)
    (tmp_path / "g.py").write_text("mine")
    command = ["translate", str(tmp_path / "f.m"), "--call", "f(1)", "-o", str(tmp_path), "--json"]

    assert main(command) == 2
    assert "g.py already exists" in json.loads(capsys.readouterr().out)["error"]
    assert (tmp_path / "g.py").read_text() == "mine"
    assert not (tmp_path / "f.py").exists()

    assert main([*command, "--force"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["verified"], result["untranslated"]) == (True, [])
    assert result["files"] == [str(tmp_path / "f.py"), str(tmp_path / "g.py")]


def test_failed_write_leaves_the_directory_unchanged(tmp_path):
    modules, output_directory = (
        [tmp_path / name for name in ("a.py", "b.py", "c.py")],
        tmp_path / "out",
    )
    for path in modules:
        path.write_text("new")
    (output_directory / "c.py").mkdir(parents=True)
    (output_directory / "a.py").write_text("old")
    with pytest.raises(octport.OctportError, match="cannot write"):
        output.write_output_files(modules, [], output_directory, force=True)
    assert sorted(path.name for path in output_directory.iterdir()) == ["a.py", "c.py"]
    assert (output_directory / "a.py").read_text() == "old"


@pytest.mark.parametrize(
    ("source", "call", "message"),
    [
        (CALLER_SOURCE, None, "needs an example"),
        (CALLER_SOURCE, "1 + 1", "never calls it"),
        (CALLER_SOURCE, "f(1)", "fails in Octave itself"),
        ("function y = f(x)\ny = (x;\n", "f(1)", "line 2|:2"),
        ("x = 1;\n", "f(1)", "takes no --call"),
        ("x = [1 2] * [3 4];\n", None, "f.m fails in Octave itself"),
    ],
)
def test_bad_input_gets_a_clear_error(translate, tmp_path, source, call, message):
    with pytest.raises(octport.OctportError, match=message):
        translate(call, f=source)
    assert not (tmp_path / "out").exists()


def test_name_that_shadows_a_standard_module_is_reported(translate):
    translation = translate("bisect(1.5)", bisect="function y = bisect(x)\ny = x / 2;\n")
    assert "bisect.py has the name of a standard module" in str(translation)
