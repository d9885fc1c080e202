"""Starting and terminating the Octave process."""

import os
import shlex
import signal
import subprocess
import sys
import time

import psutil
import pytest

from octport.execution.calls import Call
from octport.execution.octave.installation import find_octave
from octport.execution.octave.process import build_environment
from octport.execution.octave.runner import OctaveRunner
from octport.execution.octave.session import get_session
from octport.execution.values import to_octave

requires_posix = pytest.mark.skipif(os.name == "nt", reason="uses a shell script or a signal")


def write_executable(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


def run_parity_fit(executable):
    return subprocess.run(
        [sys.executable, "-W", "error", "-m", "octport", "fit", "--parity"],
        env=build_environment(find_octave()[0]) | {"OCTAVE_EXECUTABLE": executable},
        capture_output=True,
        text=True,
    )


@requires_posix
@pytest.mark.parametrize("template", ["{}", '"{}" --no-window-system'])
def test_octave_starts_from_a_path_with_spaces(tmp_path, template):
    path = tmp_path / "Program Files" / "Ana's Octave" / "octave-cli"
    write_executable(path, f'exec {shlex.join(find_octave())} "$@"')
    result = run_parity_fit(template.format(path))
    assert (result.returncode, result.stderr) == (0, "")


@requires_posix
def test_startup_failure_shows_the_output_of_octave(tmp_path):
    path = write_executable(tmp_path / "octave-cli", "echo 'libblas.so.3 is missing' >&2; exit 127")
    result = run_parity_fit(str(path))
    assert result.returncode == 2
    assert result.stderr == (
        f"octport: Octave did not start: {path} exited with status 127\n  libblas.so.3 is missing\n"
    )


@pytest.mark.parametrize("statement", ["fgetl(stdin);", "fscanf(0, '%d', 1);", "fread(stdin);"])
def test_reading_standard_input_affects_no_other_call(original, statement):
    runner = original(timeout=1, f=f"function y = f(y)\n if y == 2\n {statement}\n end\nend")
    first, second, third = runner.run_calls([Call("f", (to_octave(n),)) for n in (1, 2, 3)])
    assert (first.outputs[0], second.error.is_terminated, third.outputs[0]) == (1, True, 3)


def test_session_survives_closing_and_clearing_everything():
    process = get_session().process
    OctaveRunner().run_scripts(["fclose all; clear all; clear functions;"])
    assert OctaveRunner().run_scripts(["x = 1;"])[0].variables == {"x": 1}
    assert get_session().process == process


@pytest.mark.skipif(not hasattr(os, "waitid"), reason="needs os.waitid")
def test_octave_is_restarted_after_it_dies_while_idle():
    process = get_session().process
    process.kill()
    os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
    assert OctaveRunner().run_scripts(["x = 1;"])[0].variables == {"x": 1}


def test_memory_limit_terminates_the_call(original, monkeypatch):
    monkeypatch.setattr("octport.execution.limits.MAX_MEMORY_BYTES", 2**28)
    runner = original(f="function y = f()\n y = rand(7000);\n while true, end\nend")
    assert "memory" in runner.run_calls([Call("f", ())])[0].error.message


@requires_posix
def test_busy_octave_exits_when_python_is_killed(tmp_path):
    started = tmp_path / "started"
    script = f"fclose(fopen('{started}', 'w')); while true, end"
    code = (
        "from octport.execution.octave.runner import OctaveRunner\n"
        f"OctaveRunner(timeout=60).run_scripts([{script!r}])"
    )
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", code], env=environment) as python:
        while not started.exists():
            with pytest.raises(subprocess.TimeoutExpired):
                python.wait(0.05)
        children = psutil.Process(python.pid).children()
        python.kill()
    _, alive = psutil.wait_procs(children, timeout=10)
    assert children
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)


def test_sigint_kills_octave_and_modifies_no_user_file(tmp_path):
    (tmp_path / "octave-workspace").write_text("a crash dump")
    (tmp_path / ".octaverc").write_text("disp('settings leak')")
    code = """if True:
        from octport.execution.octave.runner import OctaveRunner
        print(repr(OctaveRunner().run_scripts(["x = 1;"])[0].printed_text), flush=True)
        OctaveRunner(timeout=60).run_scripts(["while true, end"])"""
    with subprocess.Popen(
        [sys.executable, "-c", code],
        cwd=tmp_path,
        env={**os.environ, "HOME": str(tmp_path)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as python:
        assert python.stdout.readline() == "''\n"
        children = psutil.Process(python.pid).children()
        time.sleep(0.3)
        python.send_signal(signal.SIGINT)
        assert "KeyboardInterrupt" in python.communicate(timeout=30)[1]
    assert children
    assert not any(child.is_running() for child in children)
    assert sorted(os.listdir(tmp_path)) == [".octaverc", "octave-workspace"]
