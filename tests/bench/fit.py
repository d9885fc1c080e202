"""Benchmark `fit` against Octave, and against pandas with scikit-learn, in one run.

    OCTAVE_EXECUTABLE=/path/to/octave-cli python -m tests.bench.fit [--quick]

The data is generated in a temporary directory. The full run needs 2.5 GB there.
"""

import argparse
import json
import os
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from pyarrow import csv

import octport
from octport import resources
from octport.execution.octave.installation import find_octave
from octport.execution.python.loader import load_bundled_port
from octport.fitting.design_matrix import add_intercept_column
from tests.bench.timing import (
    OCTPORT_COMMAND,
    print_comparison,
    print_environment,
    time_function,
    time_process,
)

ALPHA = 0.01
ITERATIONS = 1500
MILLION = 1_000_000
MAX_PEAK_MEGABYTES = 400

OCTAVE_SCRIPT = """
addpath('{originals}');
data = load('{file}');
X = [ones(rows(data), 1), data(:, 1:end-1)]; y = data(:, end); clear data;
best = Inf;
for repeat = 1:{repeats}
  tic; theta = gradientDescent(X, y, zeros(columns(X), 1), {alpha}, {steps}); best = min(best, toc);
end
printf('%.17g ', best, theta);
"""
PANDAS_SCRIPT = """
import sys, time, pandas
from sklearn.linear_model import LinearRegression
start = time.perf_counter()
data = pandas.read_csv(sys.argv[1], header=None, engine=sys.argv[2], dtype=float).to_numpy()
LinearRegression(copy_X=False).fit(data[:, :-1], data[:, -1])
print(time.perf_counter() - start)
"""


class OctaveRun(NamedTuple):
    descent_seconds: float  # in gradientDescent.m
    process_seconds: float  # including startup and `load`
    theta: np.ndarray


def make_rows(row_count, feature_count, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((row_count, feature_count))
    y = 1 + X @ np.linspace(-2, 2, feature_count) + rng.standard_normal(row_count)
    return np.column_stack([X, y]).round(6)


def write_csv(path, tables):
    with path.open("wb") as file:
        for rows in tables:
            table = pa.table({str(i): column for i, column in enumerate(rows.T)})
            csv.write_csv(table, file, csv.WriteOptions(include_header=False))
    return path


def run_octave(file, threads, repeats=1, steps=ITERATIONS):
    paths = {"originals": resources.ORIGINALS_DIRECTORY.as_posix(), "file": file.as_posix()}
    code = OCTAVE_SCRIPT.format(**paths, repeats=repeats, alpha=ALPHA, steps=steps)
    command = [*find_octave(), "--norc", "--no-history", "--eval", code]
    process_run = time_process(command, OPENBLAS_NUM_THREADS=str(threads))
    descent_seconds, *theta = map(float, process_run.stdout.split())
    return OctaveRun(descent_seconds, process_run.seconds, np.array(theta))


def run_fastest_octave(file, is_large):
    """Run Octave with one BLAS thread or all. For large data, a short run selects the faster."""
    thread_counts = sorted({1, os.cpu_count()})
    if not is_large:
        return min(run_octave(file, threads, repeats=15) for threads in thread_counts)
    return run_octave(
        file,
        min(thread_counts, key=lambda threads: run_octave(file, threads, steps=60).descent_seconds),
    )


def benchmark_in_memory(directory, row_count, feature_count, target):
    """Time `octport.fit` and the uncompressed port. Return the CSV path and Octave's run."""
    data = make_rows(row_count, feature_count)
    is_large = row_count >= MILLION
    file = write_csv(directory / f"{row_count}.csv", [data])
    X, y = data[:, :-1].copy(), data[:, -1].copy()
    octave = run_fastest_octave(file, is_large)
    np.testing.assert_allclose(octport.fit(X, y).theta, octave.theta, rtol=1e-9)
    workload = f"{row_count:,} x {feature_count + 1 if row_count == 97 else feature_count}"
    seconds = time_function(lambda: octport.fit(X, y), 5 if is_large else 30)
    print_comparison(
        f"{workload}, in memory", seconds, "`gradientDescent.m`", octave.descent_seconds, target
    )
    if is_large:
        print_comparison(
            "the same", seconds, "summing the array once", time_function(X.sum, 5), at_most=True
        )
    # Column-major order, which Octave uses, is faster for the port too.
    arguments = (
        np.asfortranarray(add_intercept_column(X)),
        y,
        np.zeros(feature_count + 1),
        ALPHA,
        ITERATIONS,
    )
    port_seconds = time_function(
        lambda: load_bundled_port("gradientDescent")(*arguments), 1 if is_large else 15
    )
    print_comparison(
        f"{workload}, the literal port", port_seconds, "`gradientDescent.m`", octave.descent_seconds
    )
    return file, octave


def read_bytes(file):
    with file.open("rb", buffering=0) as stream:
        buffer = bytearray(1 << 20)
        while stream.readinto(buffer):
            pass


def benchmark_csv(file, octave):
    fit_run = time_process([*OCTPORT_COMMAND, "fit", file, "--json"], repeats=5)
    np.testing.assert_allclose(json.loads(fit_run.stdout)["theta"], octave.theta, rtol=1e-9)
    workload = f"1,000,000 x 20, a CSV of {file.stat().st_size / 1e6:.0f} MB, whole command"
    print_comparison(
        workload,
        fit_run.seconds,
        "Octave's `load` and `gradientDescent.m`",
        octave.process_seconds,
        30,
    )
    pandas_runs = [
        time_process([sys.executable, "-c", PANDAS_SCRIPT, file, engine], repeats=3)
        for engine in ("c", "pyarrow")
    ]
    baseline = "pandas and scikit-learn"
    print_comparison(
        "the same", fit_run.seconds, f"{baseline}, whole command", min(pandas_runs).seconds, 2
    )
    pandas_seconds = min(float(process_run.stdout) for process_run in pandas_runs)
    print_comparison(
        "the same", fit_run.seconds, f"{baseline}, not counting their start-up", pandas_seconds
    )
    parse_seconds = time_function(lambda: csv.read_csv(file), 3)
    print_comparison(
        "the same",
        fit_run.seconds,
        "only parsing the file, with pyarrow",
        parse_seconds,
        at_most=True,
    )
    read_seconds = time_function(lambda: read_bytes(file), 3)
    print_comparison(
        "the same", fit_run.seconds, "only reading the file's bytes", read_seconds, at_most=True
    )
    return fit_run


def benchmark_large_csv(directory, smaller_run):
    file = write_csv(directory / "large.csv", (make_rows(MILLION, 20, seed) for seed in range(10)))
    fit_run = time_process([*OCTPORT_COMMAND, "fit", file, "--json"], repeats=2)
    assert json.loads(fit_run.stdout)["rows"] == 10 * MILLION
    print_comparison(
        "10,000,000 x 20, a CSV",
        fit_run.seconds,
        "1,000,000 rows",
        smaller_run.seconds,
        target=11,
        at_most=True,
    )
    return fit_run


def benchmark_startup():
    numpy_seconds = time_process([sys.executable, "-c", "import numpy"], repeats=15).seconds
    for arguments, target in (["--help"], 2), (["fit"], 4):
        seconds = time_process([*OCTPORT_COMMAND, *arguments], repeats=15).seconds
        print_comparison(
            f"`octport {arguments[0]}`",
            seconds,
            '`python -c "import numpy"`',
            numpy_seconds,
            target,
            at_most=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--quick", action="store_true", help="leave out 10,000,000 rows")
    quick = parser.parse_args().quick
    print_environment()
    print(f"\n| Work, {ITERATIONS:,} steps | octport | Beside | Its time | Ratio | Target |")
    print("| --- | --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        benchmark_in_memory(directory, 97, 1, target=2)
        benchmark_in_memory(directory, 10_000, 10, target=8)
        file, octave = benchmark_in_memory(directory, MILLION, 20, target=200)
        runs = {"1,000,000": benchmark_csv(file, octave)}
        if not quick:
            runs["10,000,000"] = benchmark_large_csv(directory, runs["1,000,000"])
    benchmark_startup()
    peaks = " and ".join(
        f"{process_run.megabytes:.0f} MB for {rows} rows" for rows, process_run in runs.items()
    )
    is_met = all(process_run.megabytes < MAX_PEAK_MEGABYTES for process_run in runs.values())
    print(
        f"\nPeak memory: {peaks}. Under {MAX_PEAK_MEGABYTES} MB: {'met' if is_met else 'NOT MET'}."
    )


if __name__ == "__main__":
    main()
