"""Octave sessions, one for each concurrent batch: scratch directories, limits and restarts."""

import atexit
import contextlib
import itertools
import shutil
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from octport.execution import limits
from octport.execution.concurrency import raise_if_cancelled
from octport.execution.octave import stubs
from octport.execution.octave.process import EXITED_STATUS, OctaveProcess
lazy from octport.execution.calls import Failure, FailureKind

M_FILES_DIRECTORY = Path(__file__).parent / "m"
_BATCH_PREFIX = "batch-"

# The oldest session comes first, and is the only one unless threads run batches concurrently.
_sessions: list[OctaveSession] = []
_busy_sessions: set[OctaveSession] = set()
_sessions_lock = threading.Lock()


class OctaveTerminatedError(Exception):
    """Octave was killed, or exited, during a batch."""

    def __init__(self, message: str, kind: FailureKind) -> None:
        super().__init__(message)
        self.failure = Failure(message, kind=kind)


class OctaveSession:
    def __init__(self) -> None:
        self.scratch_directory = Path(tempfile.mkdtemp(prefix="octport-")).resolve()
        stubs.write_stubs(self.scratch_directory / "stubs")
        # Octave stays in one directory, since each `cd` rereads the whole load path.
        self.working_directory = self.scratch_directory / "work"
        # Two levels down, so that a script's "../../data" stays inside `working_directory`.
        self.current_directory = self.working_directory / "in" / "here"
        self.current_directory.mkdir(parents=True)
        self._batch_numbers = itertools.count(1)
        self._octave_process: OctaveProcess | None = None
        atexit.register(self.close)

    @property
    def process(self) -> psutil.Process:
        return self.start().process

    @contextlib.contextmanager
    def open_batch(self) -> Iterator[Path]:
        """Yield an empty batch directory. Octave starts in the background."""
        self._clear_working_directory()
        self.start()
        batch_directory = self.scratch_directory / f"{_BATCH_PREFIX}{next(self._batch_numbers)}"
        batch_directory.mkdir()
        try:
            yield batch_directory
        finally:
            shutil.rmtree(batch_directory, ignore_errors=True)

    def run_batch(self, batch_directory: Path, timeout: float, reply_directory: Path) -> None:
        """Run a batch. Raise OctaveTerminatedError on a crash or if a job exceeds a limit.

        The timeout restarts whenever a finished job adds a file to `reply_directory`.
        """
        assert self._octave_process is not None
        try:
            self._octave_process.wait_until_ready()
            self._octave_process.send_batch(int(batch_directory.name.removeprefix(_BATCH_PREFIX)))
            _wait_for_batch(self._octave_process, timeout, reply_directory)
        except BaseException:
            self._kill_octave()
            raise

    def start(self) -> OctaveProcess:
        """Start Octave unless it is running, without waiting for it."""
        if self._octave_process and self._octave_process.has_exited:
            self._kill_octave()
        if self._octave_process is None:
            load_path = [
                M_FILES_DIRECTORY / "wrapper",
                M_FILES_DIRECTORY / "stubs",
                self.scratch_directory / "stubs",
            ]
            self._octave_process = OctaveProcess(
                self.scratch_directory, self.current_directory, load_path
            )
        return self._octave_process

    def close(self) -> None:
        self._kill_octave()
        shutil.rmtree(self.scratch_directory, ignore_errors=True)

    def _kill_octave(self) -> None:
        octave_process, self._octave_process = self._octave_process, None
        if octave_process:
            octave_process.kill()

    def _clear_working_directory(self) -> None:
        """Delete everything but the directories that lead to `current_directory`."""
        directories = self.working_directory, self.current_directory.parent, self.current_directory
        for directory in directories:
            directory.mkdir(exist_ok=True)
            for path in set(directory.iterdir()).difference(directories):
                shutil.rmtree(path, ignore_errors=True)
                with contextlib.suppress(OSError):
                    path.unlink()


def get_session() -> OctaveSession:
    """Return the oldest session."""
    with _sessions_lock:
        return _sessions[0] if _sessions else _add_session()


@contextlib.contextmanager
def acquire_session() -> Iterator[OctaveSession]:
    """Reserve the oldest idle session, or a new one if all are busy."""
    raise_if_cancelled()
    with _sessions_lock:
        idle_sessions = _list_idle_sessions()
        session = idle_sessions[0] if idle_sessions else _add_session()
        _busy_sessions.add(session)
    try:
        yield session
    finally:
        with _sessions_lock:
            _busy_sessions.remove(session)


def close_extra_sessions() -> None:
    """Close every idle session but the oldest."""
    with _sessions_lock:
        for session in _list_idle_sessions()[1:]:
            _sessions.remove(session)
            session.close()


def _list_idle_sessions() -> list[OctaveSession]:
    return [session for session in _sessions if session not in _busy_sessions]


def _add_session() -> OctaveSession:
    _sessions.append(OctaveSession())
    return _sessions[-1]


def _wait_for_batch(octave_process: OctaveProcess, timeout: float, reply_directory: Path) -> None:
    previous_count = 0
    deadline = time.monotonic() + timeout
    while (status := octave_process.poll_status()) is None:
        if (reply_count := len(list(reply_directory.iterdir()))) > previous_count:
            previous_count = reply_count
            deadline = time.monotonic() + timeout
        elif time.monotonic() > deadline:
            message = f"Octave was still running after {timeout:g} s: is a loop endless?"
            raise OctaveTerminatedError(message, FailureKind.TIMEOUT)
        if limits.is_over_memory_limit(octave_process.process):
            message = f"Octave needed more than {limits.MAX_MEMORY_BYTES / 2**30:.0f} GB of memory"
            raise OctaveTerminatedError(message, FailureKind.MEMORY)
    if status == EXITED_STATUS:
        raise OctaveTerminatedError("Octave crashed", FailureKind.CRASH)
    if status != "done":
        raise OctaveTerminatedError(status.removeprefix("failed "), FailureKind.CRASH)
