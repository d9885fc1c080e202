"""Benchmark `check` against its speed targets: `make bench ONLY=speed`."""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

from octport.execution.octave.installation import find_octave
from octport.execution.octave.process import build_environment
from tests.bench.commands import write_exercise, write_function, write_port_pair
from tests.bench.timing import OCTPORT_COMMAND, print_comparison, print_environment, time_process

CHECK_COMMAND = [*OCTPORT_COMMAND, "check"]
SLOW_CALL_SECONDS = 0.5
MAX_DIAGNOSIS_MEGABYTES = 400
SUBMISSION_COUNT = 30
FUNCTION_COUNT = 200
MIN_CORE_UTILIZATION = 0.75
# The baseline: one oct2py call for each input.
OCT2PY_LOOP_SCRIPT = """
import sys, numpy as np
from oct2py import octave
sys.path.insert(0, sys.argv[1]); octave.addpath(sys.argv[1])
from gradientDescent import gradientDescent
random = np.random.default_rng(0)
for _ in range(200):
    X, y, theta = random.normal(size=(5, 2)), random.normal(size=(5, 1)), random.normal(size=(2, 1))
    expected = octave.gradientDescent(X, y, theta, 0.05, 8, nout=2)
    actual = gradientDescent(X, y, theta, 0.05, 8)
    for octave_output, python_output in zip(expected, actual):
        np.testing.assert_allclose(python_output, octave_output.ravel())
octave.exit()
"""


def benchmark_check_against_oct2py(pair_directory):
    executable = find_octave()[0]
    environment = build_environment(executable) | {
        "OCTAVE_EXECUTABLE": f"{executable} --norc --no-history"
    }
    baseline_seconds = time_process(
        [sys.executable, "-c", OCT2PY_LOOP_SCRIPT, pair_directory], 3, **environment
    ).seconds
    check_command = [
        *CHECK_COMMAND,
        pair_directory / "gradientDescent.m",
        pair_directory / "gradientDescent.py",
    ]
    baseline = "an oct2py loop over 200 inputs"
    print_comparison(
        "`gradientDescent`, cold",
        time_process(check_command, 5).seconds,
        baseline,
        baseline_seconds,
        4,
    )
    time_process([*check_command, "--record", pair_directory / "kept.octrec"])
    replay_command = [
        *CHECK_COMMAND,
        pair_directory / "kept.octrec",
        pair_directory / "gradientDescent.py",
    ]
    print_comparison(
        "`gradientDescent`, from a recording",
        time_process(replay_command, 5).seconds,
        baseline,
        baseline_seconds,
    )


def write_port(path, name, statements):
    body = "".join(f"    {statement}\n" for statement in statements)
    path.write_text(f"import numpy as np\n\n\ndef {name}(x):\n{body}")
    return path


def benchmark_slow_original(directory):
    # `pause` itself is stubbed.
    body = f"builtin('pause', {SLOW_CALL_SECONDS});\ny = (x - mean(x)) ./ std(x);"
    original, options = write_function(directory, "slow", body, "[0.5; 1.25; -2]")
    port = write_port(directory / "slow.py", "slow", ["return (x - x.mean()) / x.std(ddof=1)"])
    seconds = time_process([*CHECK_COMMAND, original, port, *options]).seconds
    print_comparison("A slow original", seconds, "one call", SLOW_CALL_SECONDS, 30, at_most=True)


def time_diagnosis(directory, line_count):
    """Time the check of a port with one wrong sign in the middle of `line_count` lines."""
    terms = [f"{1 + index % 7} * cos(x + {index})" for index in range(line_count - 3)]
    body = "\n".join(["y = x;", *(f"y = y + {term};" for term in terms)])
    original, options = write_function(directory, "long", body, "[0.5; 1.25; -2]")
    statements = [f"y = y + {term.replace('cos', 'np.cos')}" for term in terms]
    faulty_statement = statements[len(terms) // 2].replace("y +", "y -")
    statements[len(terms) // 2] = faulty_statement
    port = write_port(directory / "long.py", "long", ["y = x", *statements, "return y"])
    run = time_process(
        [*CHECK_COMMAND, original, port, *options, "--json"], exit_status=1, includes_children=True
    )
    reported_line = json.loads(run.stdout)["python"]["line"]
    if port.read_text().splitlines()[reported_line - 1].strip() != faulty_statement:
        sys.exit(f"check reported line {reported_line} of {line_count}, which is correct")
    return run


def benchmark_diagnosis(directory):
    short_run, long_run = (time_diagnosis(directory / str(count), count) for count in (200, 2000))
    workload = "One wrong sign in 2,000 lines"
    print_comparison(workload, long_run.seconds, "200 lines", short_run.seconds, 11, at_most=True)
    status = "met" if long_run.megabytes < MAX_DIAGNOSIS_MEGABYTES else "NOT MET"
    print(
        f"| Its memory, in all processes | {long_run.megabytes:.0f} MB | 200 lines "
        f"| {short_run.megabytes:.0f} MB | | under {MAX_DIAGNOSIS_MEGABYTES} MB: {status} |"
    )


def print_core_utilization(workload, arguments):
    run = time_process([*CHECK_COMMAND, *arguments])
    target = MIN_CORE_UTILIZATION * os.process_cpu_count()
    print_comparison(workload, run.seconds, "its CPU time", run.cpu_seconds, target)


def benchmark_submissions(directory, pair_directory):
    ports = []
    for index in range(SUBMISSION_COUNT):
        ports.append(shutil.copytree(pair_directory, directory / str(index)) / "gradientDescent.py")
    original = pair_directory / "gradientDescent.m"
    print_core_utilization(f"{SUBMISSION_COUNT} submissions", [original, *ports])


def benchmark_exercise(directory):
    script, _ = write_exercise(directory, FUNCTION_COUNT)
    port_directory = directory / "ports"
    port_directory.mkdir()
    for index in range(FUNCTION_COUNT):
        statement = f"return ((x - x.mean(axis=0)) ** 2).sum(axis=0) / (len(x) + {index})"
        write_port(port_directory / f"part{index}.py", f"part{index}", [statement])
    arguments = [directory, port_directory, "--script", script]
    print_core_utilization(f"{FUNCTION_COUNT} functions", arguments)


def main():
    print_environment()
    print("\n| `check` | octport | Beside | Its time | Ratio | Target |")
    print("| --- | --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        pair_directory = write_port_pair(directory / "pair")
        benchmark_check_against_oct2py(pair_directory)
        benchmark_slow_original(directory / "slow")
        benchmark_diagnosis(directory)
        benchmark_submissions(directory / "submissions", pair_directory)
        benchmark_exercise(directory / "exercise")


if __name__ == "__main__":
    main()
