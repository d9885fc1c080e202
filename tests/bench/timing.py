"""Timing functions and processes, and printing the results as Markdown table rows."""

import contextlib
import os
import platform
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil

from octport.execution.octave.runner import OctaveRunner

OCTPORT_COMMAND = [shutil.which("octport", path=Path(sys.executable).parent)]


class ProcessRun(NamedTuple):
    seconds: float
    megabytes: float
    stdout: str
    cpu_seconds: float  # of the process and its children; 0 on Windows


def time_function(function, repeats):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return min(times)


def time_process(command, repeats=1, *, exit_status=0, includes_children=False, **environment):
    """Run `command` `repeats` times, and return the fastest run.

    With `includes_children`, the peak memory is that of the whole process tree.
    """
    arguments = [*map(str, command)], environment, exit_status, includes_children
    return min(_time_process_once(*arguments) for _ in range(repeats))


def _time_process_once(command, environment, exit_status, includes_children):
    peak_bytes = 0
    has_exited = threading.Event()

    def sample_memory():
        nonlocal peak_bytes
        while not has_exited.wait(0.02):
            with contextlib.suppress(psutil.Error):
                members = [
                    process,
                    *(process.children(recursive=True) if includes_children else []),
                ]
                peak_bytes = max(peak_bytes, sum(member.memory_info().rss for member in members))

    initial_cpu_seconds = _get_children_cpu_seconds()
    start = time.perf_counter()
    process = psutil.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | environment)
    threading.Thread(target=sample_memory).start()
    stdout, _ = process.communicate()
    seconds = time.perf_counter() - start
    has_exited.set()
    if process.returncode != exit_status:
        sys.exit(f"{command[0]} failed: {stdout}")
    cpu_seconds = _get_children_cpu_seconds() - initial_cpu_seconds
    return ProcessRun(seconds, peak_bytes / 1e6, stdout, cpu_seconds)


def _get_children_cpu_seconds():
    times = os.times()
    return times.children_user + times.children_system


def format_duration(seconds):
    return f"{seconds:.3g} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"


def print_comparison(workload, seconds, baseline, baseline_seconds, target=None, at_most=False):
    """Print a table row. `target` is a minimum speedup, or with `at_most` a maximum slowdown."""
    ratio = seconds / baseline_seconds if at_most else baseline_seconds / seconds
    ratio_text = f"{ratio:.3g}x its time" if at_most else f"{ratio:.3g}x faster"
    target_text = ""
    if target:
        is_met = ratio <= target if at_most else ratio >= target
        prefix = "at most " if at_most else ""
        target_text = f"{prefix}{target}x: {'met' if is_met else 'NOT MET'}"
    print(
        f"| {workload} | {format_duration(seconds)} "
        f"| {baseline} | {format_duration(baseline_seconds)} | {ratio_text} | {target_text} |",
        flush=True,
    )


def print_environment():
    # OctaveRunner sets the environment variables that conda's Octave needs.
    (outcome,) = OctaveRunner(None).run_scripts(["release = version(); blas = version('-blas');"])
    release, blas = outcome.variables["release"], outcome.variables["blas"]
    print(f"Octave {release} on {blas}.")
    print(f"Python {platform.python_version()}, NumPy {np.__version__}, {os.cpu_count()} cores.")
    if "OpenBLAS" not in blas or int(release.partition(".")[0]) < 10:
        print(
            "The targets mean Octave 10 on OpenBLAS. Set OCTAVE_EXECUTABLE for ratios that count."
        )
