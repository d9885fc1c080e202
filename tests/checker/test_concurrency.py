"""Checking several submissions or functions at once, and the processes that a check starts."""

import contextlib
import io
import os
import signal
import subprocess
import sys
import time
from unittest.mock import Mock

import psutil
import pytest

import octport
from octport import progress, resources
from octport.checker import startup

requires_posix = pytest.mark.skipif(os.name == "nt", reason="sends a signal to one process")


def set_core_count(monkeypatch, count):
    monkeypatch.setattr(os, "process_cpu_count", lambda: count)


def wait_until(is_done):
    deadline = time.monotonic() + 60
    while not is_done():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture
def write_exercise(write_file):
    """Return a function that writes f0.m, f1.m, ..., which run `statement`, and their ports."""

    def write(function_count, statement=""):
        names = [f"f{index}" for index in range(function_count)]
        for index, name in enumerate(names):
            body = f"function y = {name}(x)\n{statement.format(name=name)}\ny = x + {index};\nend\n"
            original = write_file(f"octave/{name}.m", f"{body}%!demo\n%! {name}([1.5 2]);\n")
            port = write_file(f"python/{name}.py", f"def {name}(x):\n    return x + {index}\n")
        return original.parent, port.parent

    return write


def test_report_does_not_depend_on_the_core_count(write_exercise, write_file, monkeypatch):
    originals, correct_port = write_exercise(3)
    faulty_port = write_file("faulty/f1.py", "def f1(x):\n    return x - 1\n")
    ports = [faulty_port, correct_port.with_name("missing.py"), correct_port]
    reports = []
    for core_count in (1, 3):
        set_core_count(monkeypatch, core_count)
        reports.append(octport.check(originals, *ports))
    serial, concurrent = reports
    assert [result.verdict for result in concurrent.results] == ["differ", "error", "agree"]
    assert (str(concurrent), concurrent.data()) == (str(serial), serial.data())


def test_submissions_run_concurrently_in_separate_processes(
    write_exercise, write_file, tmp_path, monkeypatch
):
    originals, _ = write_exercise(1)
    markers = tmp_path / "markers"
    markers.mkdir()
    text = f"""
        import os, time
        def f0(x):
            open(os.path.join({str(markers)!r}, str(os.getpid())), "w").close()
            while len(os.listdir({str(markers)!r})) < 2:
                time.sleep(0.01)
            return x
        """
    ports = [write_file(f"{name}/f0.py", text) for name in "abc"]
    set_core_count(monkeypatch, 2)
    assert octport.check(originals / "f0.m", *ports).verdict == "agree"
    assert len(os.listdir(markers)) == 3


def test_functions_run_in_several_octaves_of_which_one_remains(
    write_exercise, tmp_path, monkeypatch
):
    markers = tmp_path / "markers"
    markers.mkdir()
    paths = write_exercise(2, f"fclose(fopen(['{markers}/' num2str(getpid())], 'w'));")
    set_core_count(monkeypatch, 2)
    assert octport.check(*paths).verdict == "agree"
    process_ids = [int(name) for name in os.listdir(markers) if name.isdigit()]
    assert len(process_ids) > 1
    assert sum(map(psutil.pid_exists, process_ids)) <= 1


def test_unported_function_is_not_waited_for(write_exercise, write_file):
    originals, port = write_exercise(1)
    write_file("octave/hang.m", "function y = hang()\n while true, end\nend\n")
    start = time.monotonic()
    report = octport.check(originals, port, timeout=120)
    assert [result.status for result in report.results[0].function_results] == ["agree", "unported"]
    assert time.monotonic() - start < 60


@contextlib.contextmanager
def start_check(arguments, scratch_directory, hangup_handler=signal.SIG_DFL):
    def set_signal_handlers():
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.signal(signal.SIGHUP, hangup_handler)

    scratch_directory.mkdir()
    with subprocess.Popen(
        [sys.executable, "-m", "octport", "check", *arguments, "--timeout", "100"],
        env=os.environ | {"TMPDIR": str(scratch_directory), "PYTHON_CPU_COUNT": "2"},
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=set_signal_handlers,
    ) as process:
        try:
            yield process
        finally:
            process.terminate()


@requires_posix
@pytest.mark.parametrize(("signal_name", "busy_side"), [("SIGINT", "octave"), ("SIGHUP", "python")])
def test_signal_leaves_no_process_or_scratch_file(
    signal_name, busy_side, write_exercise, write_file, tmp_path
):
    markers = tmp_path / "markers"
    markers.mkdir()
    if busy_side == "octave":
        originals, ports = write_exercise(4, f"mkdir('{markers}/{{name}}'); builtin('pause', 90);")
        arguments = [originals, ports, ports]
    else:
        arguments = [write_exercise(1)[0] / "f0.m"]
        for name in "abcd":
            text = (
                f"import time\ndef f0(x):\n    open('{markers / name}', 'w')\n    time.sleep(90)\n"
            )
            arguments.append(write_file(f"{name}/f0.py", text))
    with start_check(arguments, tmp_path / "scratch") as process:
        wait_until(lambda: len(os.listdir(markers)) >= 2)
        descendants = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(signal.Signals[signal_name])
        assert process.communicate(timeout=30)[1] == "octport: stopped by Ctrl-C\n"
    assert process.returncode == 130
    assert not any(descendant.is_running() for descendant in descendants)
    assert os.listdir(tmp_path / "scratch") == []


@requires_posix
def test_ignored_sighup_stays_ignored(write_exercise, tmp_path):
    originals, ports = write_exercise(1)
    scratch_directory = tmp_path / "scratch"
    with start_check([originals / "f0.m", ports], scratch_directory, signal.SIG_IGN) as process:
        wait_until(lambda: os.listdir(scratch_directory))
        process.send_signal(signal.SIGHUP)
        assert process.wait(60) == 0


@pytest.mark.parametrize("unit", ["functions", "submissions"])
def test_progress_shows_a_count(unit, write_exercise, monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    originals, ports = write_exercise(2)
    (ports / "f1.py").write_text(
        "import time\ndef f1(x):\n    time.sleep(0.02)\n    return x + 1\n"
    )
    paths = [originals, ports] if unit == "functions" else [originals / "f1.m", ports, ports]
    monkeypatch.setattr(sys, "stderr", Terminal())
    monkeypatch.setattr(progress, "_DISPLAY_DELAY_SECONDS", 0)
    octport.check(*paths)
    assert f" of 2 {unit}" in sys.stderr.getvalue()


@pytest.mark.parametrize(
    ("name", "has_example_code", "expected"),
    [
        ("own.m", False, True),
        ("own.py", False, True),
        ("own.octrec", False, False),
        ("sigmoid.m", False, False),
        ("sigmoid.m", True, True),
        ("pca.py", False, False),
    ],
)
def test_octave_starts_early_except_for_a_replay(
    name, has_example_code, expected, write_file, tmp_path, monkeypatch
):
    write_file("own.m", "function y = own(x)\nend\n")
    (resources.ORIGINALS_DIRECTORY / "sigmoid.m").copy_into(tmp_path)
    session = Mock()
    monkeypatch.setattr(startup, "get_session", lambda: session)
    startup.start_processes(tmp_path / name, Mock(), has_example_code=has_example_code)
    assert session.start.called == expected


def test_processes_can_start_before_numpy_is_imported():
    code = "import sys, octport.checker.api; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
