"""Benchmark `check`, `translate`, `guide`, `assert_parity` and `make test`."""

import shutil
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from octport import resources
from tests.bench.timing import (
    OCTPORT_COMMAND,
    format_duration,
    print_environment,
    time_process,
)

ASSERT_PARITY_SCRIPT = """
import sys, time, numpy as np, octport
sys.path.insert(0, sys.argv[1])
from gradientDescent import gradientDescent
original, rows = sys.argv[1] + "/gradientDescent.m", int(sys.argv[2])
random = np.random.default_rng(0)
for _ in range(2):
    X, y = random.normal(size=(rows, 4)), random.normal(size=rows)
    start = time.perf_counter()
    octport.assert_parity(original, gradientDescent, X, y, np.ones(4), 0.1, 8)
    print(time.perf_counter() - start)
"""


class Workload(NamedTuple):
    name: str
    original: Path
    options: list


def write_port_pair(directory):
    directory.mkdir()
    for function_name in ("computeCost", "gradientDescent"):
        # An exact copy would be checked against the bundled recording, without Octave.
        source = (resources.ORIGINALS_DIRECTORY / f"{function_name}.m").read_text()
        (directory / f"{function_name}.m").write_text(f"{source}% mine\n")
        shutil.copy(resources.PORTS_DIRECTORY / f"{function_name}.py", directory)
    return directory


def write_function(directory, name, body, call):
    directory.mkdir()
    file = directory / f"{name}.m"
    file.write_text(f"function y = {name}(x)\n{body}\nend\n")
    return file, ["--call", f"y = {name}({call});"]


def write_long_function(directory, line_count):
    statements = (
        f"y = cos(y) * {1 + index % 7} / 8 + x(1 + mod({index}, numel(x)));"
        for index in range(line_count - 3)
    )
    return write_function(directory, "long", "\n".join(["y = x;", *statements]), "[0.5; 1.25; -2]")


def write_exercise(directory, function_count):
    directory.mkdir()
    script = ["X = reshape(sin(1:24), 8, 3);"]
    for index in range(function_count):
        body = f"y = sum((X - mean(X)) .^ 2) / (size(X, 1) + {index});"
        (directory / f"part{index}.m").write_text(f"function y = part{index}(X)\n{body}\nend\n")
        script.append(f"y{index} = part{index}(X);")
    (directory / "main.m").write_text("\n".join(script))
    return directory / "main.m", []


def write_workloads(directory, pair_directory):
    scaling_body = "y = (x - mean(x)) ./ std(x);"
    loop_body = "y = 0;\nfor k = 1:x\n  y = y + 1 / k ^ 2;\nend"
    large_argument = "reshape(sin(1:1e6), [], 10)"
    return [
        Workload("`gradientDescent`", pair_directory / "gradientDescent.m", []),
        Workload(
            "a million-element argument",
            *write_function(directory / "big", "scaled", scaling_body, large_argument),
        ),
        Workload(
            "100,000 loop passes", *write_function(directory / "loop", "series", loop_body, 100_000)
        ),
        Workload("a 200-line file", *write_long_function(directory / "200", 200)),
        Workload("a 2,000-line file", *write_long_function(directory / "2000", 2000)),
        Workload("a directory of 20 functions", *write_exercise(directory / "exercise", 20)),
    ]


def benchmark_translate_and_check(workload):
    """Time `translate`, and then `check` with the translation as the port."""
    output_directory = workload.original.parent / "out"
    translate_command = [
        *OCTPORT_COMMAND,
        "translate",
        workload.original,
        *workload.options,
        "-o",
        output_directory,
        "--force",
    ]
    if workload.original.stem == "main":
        check_command = [
            *OCTPORT_COMMAND,
            "check",
            workload.original.parent,
            output_directory,
            "--script",
            workload.original,
        ]
    else:
        check_command = [
            *OCTPORT_COMMAND,
            "check",
            workload.original,
            output_directory / f"{workload.original.stem}.py",
            *workload.options,
        ]
    translate_seconds = time_process(translate_command, repeats=2).seconds
    check_seconds = time_process(check_command, repeats=2).seconds
    ratio = translate_seconds / check_seconds
    print(
        f"| {workload.name} | {format_duration(check_seconds)} "
        f"| {format_duration(translate_seconds)} | {ratio:.2f} |"
    )


def benchmark_other_commands(directory, pair_directory):
    for row_count in (10, 250_000):
        first, later = time_process(
            [sys.executable, "-c", ASSERT_PARITY_SCRIPT, pair_directory, row_count]
        ).stdout.split()
        times = f"{format_duration(float(first))}, then {format_duration(float(later))}"
        print(f"| `assert_parity` on {row_count:,} x 4 | {times} |")
    for arguments in (["std"], [], ["--html", directory / "guide.html"]):
        seconds = time_process([*OCTPORT_COMMAND, "guide", *arguments], repeats=3).seconds
        print(f"| `{' '.join(['guide', *arguments[:1]])}` | {format_duration(seconds)} |")
    for target, name in ("parity", "the twins' parity"), ("test", "all of it"):
        seconds = time_process(["make", "-C", resources.ORIGINALS_DIRECTORY.parent, target]).seconds
        print(f"| A warm `make test`: {name} | {format_duration(seconds)} |")


def main():
    print_environment()
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        pair_directory = write_port_pair(directory / "pair")
        print("\n| Work | `check` | `translate` | Ratio |\n| --- | --- | --- | --- |")
        for workload in write_workloads(directory, pair_directory):
            benchmark_translate_and_check(workload)
        print("\n| Work | Time |\n| --- | --- |")
        benchmark_other_commands(directory, pair_directory)


if __name__ == "__main__":
    main()
