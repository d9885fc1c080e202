"""Each runtime failure is reported with its cause, and leaves no process or file behind."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

import octport
from octport import OctportError

EXPECTED_TEXT_BY_LINE = {
    "while True: pass": "still running",
    "while True: print('again')": "still running",
    "return (": "SyntaxError",
    "import sys; sys.exit(3)": "exit()",
    "return float(input('J? '))": "input()",
    "import ctypes; ctypes.string_at(0)": "crashed",
    "import helper_that_is_missing": "helper_that_is_missing",
}


def list_python_children():
    return [child for child in psutil.Process().children() if "python" in child.name().lower()]


@pytest.mark.parametrize("line", EXPECTED_TEXT_BY_LINE)
def test_failure_in_port_is_reported(line, write_file, tmp_path):
    text = f"def computeCost(X, y, theta):\n    open('leftover.txt', 'w').close()\n    {line}\n"
    port = write_file("café au lait/computeCost.py", text)
    children_before = list_python_children()
    report = octport.check(port, timeout=0.2)
    assert report.verdict == "differ"
    assert EXPECTED_TEXT_BY_LINE[line] in str(report)
    assert list(port.parent.iterdir()) == [port]
    assert not Path("leftover.txt").exists()
    assert list_python_children() == children_before


def test_broadcast_that_would_exhaust_memory_is_diagnosed_on_small_input(write_file):
    text = """
        import numpy as np
        def computeCost(X, y, theta):
            '''y is (m,), theta is (n,)'''
            return np.sum((X @ theta[:, None] - y) ** 2) / (2 * len(y))
    """
    call = "x = (1:60000)' / 1e4; J = computeCost([ones(60000, 1), x], sin(x), [0.5; 1.5]);"
    report = octport.check(write_file("computeCost.py", text), call=call)
    assert (report.verdict, report.cause) == ("differ", "vector-shape")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("while true, disp(1); end", "still running"),
        ("y = (x + ;", "(parse|syntax) error"),
        ("y = absent(x);", "'absent' undefined"),
        ("kill(getpid(), 9);", "crashed"),
    ],
)
def test_failure_in_original_is_reported(line, message, twice_case):
    original, port, call = twice_case
    original.write_text(f"function y = twice(x)\n  {line}\nend\n")
    with pytest.raises(OctportError, match=message):
        octport.check(original, port, call=call, timeout=0.5 if "while" in line else 10)
    assert sorted(original.parent.iterdir()) == [original, port]


@pytest.mark.skipif(os.name == "nt", reason="Windows can't send Ctrl-C to one process")
def test_ctrl_c_terminates_all_child_processes(twice_case, tmp_path):
    original, port, call = twice_case
    started_marker = tmp_path / "started"
    port.write_text(
        f"def twice(x):\n    open({str(started_marker)!r}, 'w')\n    while True: pass\n"
    )
    command = [sys.executable, "-m", "octport", "check", original, port, "--call", call]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as checker:
        while not started_marker.exists() and checker.poll() is None:
            time.sleep(0.02)
        descendants = psutil.Process(checker.pid).children(recursive=True)
        checker.send_signal(signal.SIGINT)
        assert checker.communicate(timeout=30)[1] == "octport: stopped by Ctrl-C\n"
    assert (checker.returncode, len(descendants)) == (130, 3)  # the worker, Octave and its watchdog
    assert not any(process.is_running() for process in descendants)
