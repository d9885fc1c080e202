"""An Octave child process that runs m/wrapper/octport_main.m."""

import contextlib
import os
import queue
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Sequence
from pathlib import Path

import psutil

from octport.errors import OctportError
from octport.execution import limits
from octport.execution.concurrency import raise_if_cancelled
from octport.execution.octave.installation import find_octave

_OCTAVE_OPTIONS = ("--norc", "--no-history", "--no-gui", "--no-line-editing", "--quiet")
_STARTUP_TIMEOUT_SECONDS = 120
_STATUS_PREFIX = "octport-status: "
_MAX_LINE_BYTES = 4096
_MAX_BUFFERED_LINES = 20
EXITED_STATUS = "exited"

# Standard input closes when the parent dies, even by SIGKILL. A busy Octave would not notice.
_WATCHDOG_SOURCE = """
import os, sys
sys.stdin.read()
getattr(os, "killpg", os.kill)(int(sys.argv[1]), 9)
"""


class OctaveProcess:
    """Starts without blocking. Call `wait_until_ready` before the first `send_batch`."""

    def __init__(self, scratch_directory: Path, working_directory: Path, load_path: Sequence[Path]):
        self._command = find_octave()
        statements = [
            "warning('off', 'Octave:shadowed-function')",
            f"addpath({', '.join(map(_quote_path, load_path))})",
            f"octport_main({_quote_path(scratch_directory)})",
        ]
        try:
            self._child = subprocess.Popen(
                [*self._command, *_OCTAVE_OPTIONS, "--eval", "; ".join(statements)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                cwd=working_directory,
                env=build_environment(self._command[0]),
                start_new_session=True,  # Ctrl-C reaches Python alone, which then kills Octave
            )
        except OSError as error:
            raise OctportError(f"{self._command[0]} did not start: {error.strerror}") from error
        self.process = psutil.Process(self._child.pid)
        self._watchdog = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _WATCHDOG_SOURCE, str(self._child.pid)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self._is_ready = False
        self._statuses: queue.Queue[str] = queue.Queue()
        self._last_lines: deque[str] = deque(maxlen=_MAX_BUFFERED_LINES)
        threading.Thread(target=self._read_output, daemon=True).start()

    @property
    def has_exited(self) -> bool:
        return self._child.poll() is not None

    def wait_until_ready(self) -> None:
        """Raise OctportError, with Octave's own output, if it does not start."""
        deadline = time.monotonic() + _STARTUP_TIMEOUT_SECONDS
        while not self._is_ready:
            status = self.poll_status()
            if status == EXITED_STATUS:
                raise self._build_startup_error(f"exited with status {self._child.wait()}")
            if status is None and time.monotonic() > deadline:
                raise self._build_startup_error(
                    f"did not respond within {_STARTUP_TIMEOUT_SECONDS} s"
                )
            self._is_ready = status == "ready"

    def send_batch(self, batch_number: int) -> None:
        """Start a batch. The pipe is then empty, so user code that reads it takes no request."""
        assert self._child.stdin is not None
        with contextlib.suppress(OSError):  # `poll_status` reports a dead process
            self._child.stdin.write(b"%d\n" % batch_number)
            self._child.stdin.flush()

    def poll_status(self) -> str | None:
        """Return the next status from octport_main.m, `EXITED_STATUS`, or None after one poll."""
        raise_if_cancelled()
        has_exited = self.has_exited
        try:
            return self._statuses.get(timeout=limits.POLL_INTERVAL_SECONDS)
        except queue.Empty:
            # A process that Octave started can hold the output pipe open after Octave exits.
            return EXITED_STATUS if has_exited else None

    def kill(self) -> None:
        limits.kill_process_tree(self.process)
        self._watchdog.kill()
        for child in (self._child, self._watchdog):
            assert child.stdin is not None
            child.wait()
            with contextlib.suppress(OSError):
                child.stdin.close()

    def _read_output(self) -> None:
        assert self._child.stdout is not None
        with self._child.stdout as output:
            while data := output.readline(_MAX_LINE_BYTES):
                line = data.decode(errors="replace").rstrip()
                if line.startswith(_STATUS_PREFIX):
                    self._statuses.put(line.removeprefix(_STATUS_PREFIX))
                elif line:
                    self._last_lines.append(line)
        self._statuses.put(EXITED_STATUS)

    def _build_startup_error(self, reason: str) -> OctportError:
        headline = f"Octave did not start: {self._command[0]} {reason}"
        return OctportError("\n  ".join([headline, *self._last_lines]))


def build_environment(executable: str) -> dict[str, str]:
    """Return the environment for `executable`. conda's needs OCTAVE_HOME unless it is activated."""
    prefix = Path(executable).resolve().parent.parent
    overrides = {"OCTAVE_HOME": str(prefix)} if (prefix / "conda-meta").is_dir() else {}
    return os.environ | overrides


def _quote_path(path: Path) -> str:
    """Return an ASCII Octave expression for `path`, which no quoting or locale can alter."""
    return f"char({list(os.fsencode(path.as_posix()))})"
