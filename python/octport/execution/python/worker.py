"""A child process for code that may hang, crash or exhaust memory."""

import contextlib
import gc
import os
import pickle
import queue
import subprocess
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import IO, Any, Literal, Self

import psutil

from octport.execution import limits
from octport.execution.concurrency import raise_if_cancelled
lazy from octport.execution.calls import FailureKind

type TerminationReason = Literal["timeout", "memory", "crash"]

# The child reports its own timeout, with a stack. The parent waits this much longer for that.
_GRACE_PERIOD_SECONDS = 1.5
# The child sends this when it starts a call, and then (succeeded, result or exception).
_ACKNOWLEDGEMENT = None


class WorkerTerminatedError(Exception):
    """The child process terminated during a call."""

    def __init__(self, reason: TerminationReason, stack: list[tuple[str, int]]) -> None:
        super().__init__(reason, stack)
        self.reason = reason
        self.stack = stack  # (file, line), outermost first; empty if the child reported none

    @property
    def kind(self) -> FailureKind:
        return FailureKind[self.reason.upper()]


class Worker:
    """The child starts in `__enter__` and imports `preloaded_module` in the background."""

    def __init__(
        self, timeout: float = limits.DEFAULT_TIMEOUT_SECONDS, preloaded_module: str = "numpy"
    ) -> None:
        self.timeout = timeout
        self._preloaded_module = preloaded_module
        self._child: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        self._scratch_directory = tempfile.TemporaryDirectory(
            prefix="octport-", ignore_cleanup_errors=True
        )
        self.working_directory = Path(self._scratch_directory.name, "work")
        self.working_directory.mkdir()
        self._start_child()
        return self

    def __exit__(self, *_: object) -> None:
        self._kill_child()
        self._scratch_directory.cleanup()

    def call[Result](
        self, function: Callable[..., Result], *args: Any, timeout: float | None = None
    ) -> Result:
        """Call the importable `function` in the child, and return its result or raise its error."""
        child = self._child or self._start_child()
        assert child.stdin is not None
        timeout = timeout or self.timeout
        try:
            with contextlib.suppress(OSError):  # `_read_replies` reports a dead child
                _send_message(child.stdin, (function, args, timeout))
            # The timeout starts at the child's acknowledgement, so it excludes the startup time.
            reply = self._wait_for_reply(timeout=None)
            if reply is _ACKNOWLEDGEMENT:
                reply = self._wait_for_reply(timeout + _GRACE_PERIOD_SECONDS)
            succeeded, result = reply
        except BaseException:
            self._kill_child()
            raise
        if succeeded:
            return result
        if isinstance(result, WorkerTerminatedError):
            self._kill_child()
        raise result

    def _wait_for_reply(self, timeout: float | None) -> Any:
        start = time.monotonic()
        while timeout is None or time.monotonic() - start < timeout:
            raise_if_cancelled()
            with contextlib.suppress(queue.Empty):  # short waits let Windows see Ctrl-C
                return self._replies.get(timeout=limits.POLL_INTERVAL_SECONDS)
        return False, WorkerTerminatedError("timeout", [])

    def _start_child(self) -> subprocess.Popen[bytes]:
        search_path = os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path)
        environment_overrides = {
            "PYTHONPATH": search_path,
            "MPLBACKEND": "Agg",
            "PYTHONUTF8": "1",
            # The child is killed, so it cannot remove its own temporary files.
            "TMPDIR": self._scratch_directory.name,
        }
        code = (
            f"from {__name__} import handle_requests; handle_requests({self._preloaded_module!r})"
        )
        self._child = child = subprocess.Popen(
            [sys.executable, "-c", code],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=self.working_directory,
            env=os.environ | environment_overrides,
        )
        self._process = psutil.Process(child.pid)
        self._replies: queue.Queue[Any] = queue.Queue()
        threading.Thread(
            target=_read_replies, args=(child.stdout, self._replies), daemon=True
        ).start()
        return child

    def _kill_child(self) -> None:
        child, self._child = self._child, None
        if child and child.stdin:
            limits.kill_process_tree(self._process)
            child.wait()
            with contextlib.suppress(OSError):
                child.stdin.close()


def _send_message(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    pipe.flush()


def _read_replies(pipe: IO[bytes], replies: queue.Queue[Any]) -> None:
    with pipe, contextlib.suppress(Exception):
        while True:
            replies.put(pickle.load(pipe))
    replies.put((False, WorkerTerminatedError("crash", [])))


def handle_requests(preloaded_module: str) -> None:
    """Run in the child: execute each requested call until the parent closes the pipe."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    null_descriptor = os.open(os.devnull, os.O_RDWR)
    os.dup2(null_descriptor, 0)
    os.dup2(null_descriptor, 1)
    gc.disable()  # imports allocate many objects but no garbage
    import_module("numpy.random")  # every call of a port reads its state
    import_module(preloaded_module)
    gc.freeze()
    gc.enable()
    sys.dont_write_bytecode = True
    watchdog = _WorkerWatchdog(replies)
    while requests.peek(1):
        function, args, timeout = pickle.load(requests)
        watchdog.send_reply(_ACKNOWLEDGEMENT, deadline=time.monotonic() + timeout)
        try:
            watchdog.send_reply((True, function(*args)))
        except Exception as error:
            error.add_note(traceback.format_exc())
            watchdog.send_reply((False, error))


class _WorkerWatchdog:
    """When a call exceeds a limit, sends its stack to the parent and exits the child."""

    def __init__(self, reply_pipe: IO[bytes]) -> None:
        self._reply_pipe = reply_pipe
        self._lock = threading.Lock()
        self._deadline: float | None = None
        self._caller_thread_id = threading.get_ident()
        threading.Thread(target=self._check_limits_forever, daemon=True).start()

    def send_reply(self, reply: object, deadline: float | None = None) -> None:
        with self._lock:
            self._deadline = deadline
            _send_message(self._reply_pipe, reply)

    def _check_limits_forever(self) -> None:
        process = psutil.Process()
        while True:
            time.sleep(limits.POLL_INTERVAL_SECONDS)
            with self._lock:
                if self._deadline is None:
                    continue
                if limits.is_over_memory_limit(process):
                    self._terminate_process("memory")
                if time.monotonic() > self._deadline:
                    self._terminate_process("timeout")

    def _terminate_process(self, reason: TerminationReason) -> None:
        frames = traceback.walk_stack(sys._current_frames()[self._caller_thread_id])
        stack = [(frame.f_code.co_filename, line or 0) for frame, line in frames][::-1]
        try:
            _send_message(self._reply_pipe, (False, WorkerTerminatedError(reason, stack)))
        finally:
            os._exit(1)
