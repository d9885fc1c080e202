import json
import textwrap

import pytest

from octport.checker.api import check_submission
from octport.checker.binding.runner import InProcessRunner
from octport.checker.options import CheckOptions, parse_args_option, parse_function_option
from octport.checker.originals.discovery import load_example_code, load_originals
from octport.checker.report import Report
from octport.checker.submission import load_submission
from octport.cli.main import main


@pytest.fixture
def write_file(tmp_path):
    """Write a file under tmp_path. A notebook's cells are separated by lines of `# %%`."""

    def write_text_file(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = textwrap.dedent(text).lstrip("\n")
        if path.suffix == ".ipynb":
            cells = [
                {"cell_type": "markdown" if cell.startswith("## ") else "code", "source": cell}
                for cell in text.split("# %%\n")
            ]
            text = json.dumps({"cells": cells, "nbformat": 4})
        path.write_text(text, encoding="utf-8")
        return path

    return write_text_file


@pytest.fixture
def check_in_process():
    """Return `octport.check` without its worker process, whose start would dominate a test."""

    def check(original, port, call=None, function=None, args=None, **option_values):
        options = CheckOptions(
            function_names=parse_function_option(function),
            args=parse_args_option(args),
            **option_values,
        )
        code = load_example_code(call, None, original, options.encoding)
        originals = load_originals(original, code, options.source_options)
        runner = InProcessRunner(options.timeout)
        return Report([check_submission(originals, load_submission(port), runner, options)])

    return check


@pytest.fixture
def run_check_command(capsys):
    """Return a function that runs `octport check ... --json`, for its exit status and JSON."""

    def run(*arguments):
        status = main(["check", *map(str, arguments), "--json"])
        return status, json.loads(capsys.readouterr().out)

    return run


@pytest.fixture
def twice_case(write_file):
    """Return an original that has no example, a correct port, and an example call."""
    original = write_file("double it/twice.m", "function y = twice(x)\n  y = 2 * x;\nend\n")
    port = write_file("double it/twice.py", "import numpy as np\ndef twice(x):\n    return 2 * x\n")
    return original, port, "y = twice([1.5; 2; -7]);"


@pytest.fixture
def exercise_directory(write_file, tmp_path):
    """Return an exercise directory whose script clears, plots, pauses and reads input."""
    write_file("Übung 1/data.txt", "1,2.5\n2,4.25\n4,7.5\n5,11\n")
    write_file("Übung 1/miss.m", "function r = miss(X, y, theta)\n  r = X * theta - y;\nend\n")
    write_file("Übung 1/draw.m", "function draw(x, y)\n  figure; plot(x, y, 'rx');\nend\n")
    write_file("Übung 1/spread.m", "function s = spread(y)\n  s = max(y) - min(y);\nend\n")
    write_file("Übung 1/unused.m", "function y = unused(x)\n  y = x;\nend\n")
    write_file(
        "Übung 1/cost.m", "function J = cost(X, y, theta)\n  J = mean(miss(X, y, theta) .^ 2);\nend"
    )
    script = """
        clear; close all; clc
        data = load('data.txt');
        X = [ones(4, 1), data(:, 1)]; y = data(:, 2);
        J = cost(X, y, [0.5; 1.5])
        draw(X(:, 2), y);
        pause;
        answer = input('Go on? ', 's');
        s = spread(y);
    """
    write_file("Übung 1/ex1.m", script)
    return tmp_path / "Übung 1"
