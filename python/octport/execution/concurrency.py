"""Running tasks on all cores. A task is a thread that mostly waits for child processes."""

import contextlib
import os
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
lazy from concurrent.futures import Future, ThreadPoolExecutor, wait

from octport.execution import limits

# Set in each task's thread.
_cancellation: ContextVar[threading.Event | None] = ContextVar("cancellation", default=None)


class TaskCancelledError(BaseException):
    """Unwinds a task as KeyboardInterrupt unwinds the main thread, which kills its processes."""


def raise_if_cancelled() -> None:
    """Raise TaskCancelledError in a cancelled task. Call this while waiting for a process."""
    if (cancellation := _cancellation.get()) and cancellation.is_set():
        raise TaskCancelledError


@contextlib.contextmanager
def start_tasks[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[list[Future[Result]]]:
    """Call `function` on each item in order, one per core. On exit, cancel the unfinished calls."""
    cancellation = threading.Event()
    executor = ThreadPoolExecutor(
        os.process_cpu_count(), initializer=_cancellation.set, initargs=(cancellation,)
    )
    # The warning filters are global, so tasks that suppress warnings restore each other's filters.
    with warnings.catch_warnings(action="ignore"):
        try:
            yield [executor.submit(function, item) for item in items]
        finally:
            cancellation.set()
            executor.shutdown(cancel_futures=True)


@contextlib.contextmanager
def hold_lock(lock: threading.RLock) -> Iterator[None]:
    """Hold `lock` in the block. Unlike `with lock`, the wait ends if the task is cancelled."""
    while not lock.acquire(timeout=limits.POLL_INTERVAL_SECONDS):
        raise_if_cancelled()
    try:
        yield
    finally:
        lock.release()


def wait_for_result[Result](future: Future[Result]) -> Result:
    while not future.done():  # short waits let Windows see Ctrl-C
        wait([future], limits.POLL_INTERVAL_SECONDS)
    return future.result()
