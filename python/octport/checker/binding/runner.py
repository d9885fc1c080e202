"""Run a binding on samples, in a worker process or, for a callable, in this process."""

import ctypes
import io
import pickle
import sys
import threading
import traceback
from collections.abc import Callable
from typing import Any

from octport.checker.binding.binding import CallBinding, SampleEvaluation
from octport.checker.failure import Fault, PortRunner
from octport.execution import limits
from octport.execution.calls import Failure, Sample
from octport.execution.python.runner import find_port_location
from octport.execution.python.worker import WorkerTerminatedError

_RANDOMNESS_CHECK_CALLS = 4
# The most recently loaded port. Its state persists between calls, as in the user's own program.
_loaded_port = threading.local()


class InProcessRunner:
    """A `PortRunner` for a callable, which may be a closure that no other process can load."""

    def __init__(self, timeout: float) -> None:
        self.timeout = timeout

    def call(self, function: Callable[..., Any], *args: Any, timeout: float | None = None) -> Any:
        interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
        target = ctypes.c_ulong(threading.get_ident()), ctypes.py_object(_CallTimeoutError)
        timer = threading.Timer(timeout or self.timeout, interrupt, target)
        original_stdin = sys.stdin
        sys.stdin = io.StringIO()
        try:
            try:
                timer.start()
                return function(*args)
            finally:
                timer.cancel()
                timer.join()
        except _CallTimeoutError as error:
            frames = traceback.walk_tb(error.__traceback__)
            raise WorkerTerminatedError(
                "timeout", [(frame.f_code.co_filename, line) for frame, line in frames]
            ) from None
        finally:
            sys.stdin = original_stdin


class _CallTimeoutError(BaseException):
    """Derives from BaseException, so that `except Exception` in the port does not catch it."""


def load_binding(
    runner: PortRunner, binding: CallBinding, timeout: float
) -> SampleEvaluation | None:
    """Load the port anew. Return an evaluation if loading was terminated, or else None."""
    # Imports of large libraries do not count against a short `timeout`.
    load_timeout = max(timeout, limits.DEFAULT_TIMEOUT_SECONDS)
    try:
        runner.call(_load_in_runner, binding, timeout=load_timeout)
    except WorkerTerminatedError as error:
        return _build_terminated_evaluation(error, load_timeout)._replace(is_called=False)
    return None


def evaluate_sample(
    runner: PortRunner, binding: CallBinding, sample: Sample, timeout: float
) -> SampleEvaluation:
    try:
        return runner.call(_evaluate_in_runner, binding, sample, timeout=timeout)
    except WorkerTerminatedError as error:
        return _build_terminated_evaluation(error, timeout)


def is_nondeterministic(runner: PortRunner, binding: CallBinding, sample: Sample) -> bool:
    """Return whether repeated calls on `sample` give different results."""
    try:
        return runner.call(_has_varying_results, binding, sample)
    except WorkerTerminatedError:
        return False


def _load_in_runner(binding: CallBinding) -> None:
    _loaded_port.value = binding.load({})


def _evaluate_in_runner(binding: CallBinding, sample: Sample) -> SampleEvaluation:
    return binding.evaluate(_loaded_port.value, sample)


def _has_varying_results(binding: CallBinding, sample: Sample) -> bool:
    port = binding.load({})
    if isinstance(port, Failure):
        return False
    results = {
        pickle.dumps(binding.call(port, sample)[1].value) for _ in range(_RANDOMNESS_CHECK_CALLS)
    }
    return len(results) > 1


def _build_terminated_evaluation(error: WorkerTerminatedError, timeout: float) -> SampleEvaluation:
    messages = {
        "timeout": f"it was still running after {timeout:g} s: is a loop endless?",
        "memory": f"it needed more than {limits.MAX_MEMORY_BYTES / 2**30:.0f} GB of memory",
        "crash": "it crashed Python, or ended its process",
    }
    failure = Failure(messages[error.reason], *find_port_location(error.stack), kind=error.kind)
    return SampleEvaluation(Fault(error=failure), is_terminated=True)
