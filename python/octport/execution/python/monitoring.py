"""Execution events of selected files in the current thread, through `sys.monitoring`."""

import sys
import threading
from collections.abc import Callable, Container, Iterator
from contextlib import ExitStack, contextmanager, suppress
from sys import monitoring
from types import CodeType, FrameType
from typing import Any, Literal

from octport.errors import OctportError

# A generator has a "call" on each resumption and a "return" on each yield. A frame that an
# exception unwinds has a "return" of None.
type EventKind = Literal["call", "line", "exception", "return"]
# The last argument is the exception or the return value, for those two events.
type EventObserver = Callable[[FrameType, EventKind, Any], None]

# 3 and 4 come first because Python reserves the others for particular kinds of tool.
_TOOL_IDS = (3, 4, 5, 2, 1, 0)
_EVENTS = monitoring.events
_ENTRY_EVENTS = _EVENTS.PY_START | _EVENTS.PY_RESUME


@contextmanager
def monitor_files(files: Container[str], observer: EventObserver) -> Iterator[None]:
    """Call `observer` for each event in code whose `co_filename` is in `files`.

    An exception from `observer` propagates into the monitored code, and ends the events so that
    its cleanup handlers can run.
    """
    with ExitStack() as cleanup:
        tool_id = _allocate_tool_id()
        cleanup.callback(monitoring.free_tool_id, tool_id)
        monitor = _FileMonitor(tool_id, files, observer)
        cleanup.callback(monitor.remove_events)
        monitor.install_events()
        yield


def _allocate_tool_id() -> int:
    for tool_id in _TOOL_IDS:
        with suppress(ValueError):  # the id is in use
            monitoring.use_tool_id(tool_id, "octport")
            return tool_id
    owners = ", ".join(str(monitoring.get_tool(tool_id)) for tool_id in sorted(_TOOL_IDS))
    raise OctportError(f"cannot trace the port: every sys.monitoring tool id is in use ({owners})")


class _FileMonitor:
    """Only entry events are global. The others are enabled per code object, on its first entry."""

    def __init__(self, tool_id: int, files: Container[str], observer: EventObserver) -> None:
        self._tool_id = tool_id
        self._files = files
        self._observer = observer
        self._thread_id: int | None = threading.get_ident()  # None once the events have ended
        # Keyed by identity, since code objects of different files can compare equal.
        self._entered_code: dict[int, CodeType] = {}
        self._single_line_loops: set[tuple[int, int]] = set()  # code identity and jump offset
        self._callbacks: dict[int, Callable[..., object]] = {
            _EVENTS.PY_START: self._handle_entry,
            _EVENTS.PY_RESUME: self._handle_entry,
            _EVENTS.PY_THROW: lambda *_: self._dispatch_event("call"),
            _EVENTS.LINE: lambda *_: self._dispatch_event("line"),
            _EVENTS.JUMP: self._handle_jump,
            _EVENTS.RAISE: lambda _, __, error: self._dispatch_event("exception", error),
            _EVENTS.PY_RETURN: lambda _, __, value: self._dispatch_event("return", value),
            _EVENTS.PY_YIELD: lambda _, __, value: self._dispatch_event("return", value),
            _EVENTS.PY_UNWIND: lambda *_: self._dispatch_event("return"),
        }

    def install_events(self) -> None:
        for event, callback in self._callbacks.items():
            monitoring.register_callback(self._tool_id, event, callback)
        monitoring.set_events(self._tool_id, _ENTRY_EVENTS)

    def remove_events(self) -> None:
        """Disable all events, and undo each DISABLE, which would affect the tool id's next owner.

        Clearing a code object's local events does that for this tool alone, whereas
        `restart_events` would do it for every tool.
        """
        self._thread_id = None
        monitoring.set_events(self._tool_id, _EVENTS.NO_EVENTS)
        for code in self._entered_code.values():
            monitoring.set_local_events(self._tool_id, code, _EVENTS.NO_EVENTS)

    def _handle_entry(self, code: CodeType, _offset: int) -> object:
        if threading.get_ident() != self._thread_id:
            return None
        is_monitored = code.co_filename in self._files
        if id(code) not in self._entered_code:
            self._entered_code[id(code)] = code
            # Other code gets local events only so that `remove_events` has some to clear.
            events = sum(self._callbacks) if is_monitored else _ENTRY_EVENTS
            monitoring.set_local_events(self._tool_id, code, events)
        if not is_monitored:
            return monitoring.DISABLE
        self._dispatch_event("call")
        return None

    def _handle_jump(self, code: CodeType, source: int, target: int) -> object:
        """Report a backward jump within one line as a "line" event, since it emits no LINE."""
        if (id(code), source) not in self._single_line_loops:
            if target > source or _find_line(code, source) != _find_line(code, target):
                return monitoring.DISABLE
            self._single_line_loops.add((id(code), source))
        self._dispatch_event("line")
        return None

    def _dispatch_event(self, event: EventKind, value: object = None) -> None:
        """Call this directly from a callback: the monitored frame must be two levels up."""
        if threading.get_ident() == self._thread_id:
            try:
                self._observer(sys._getframe(2), event, value)
            except BaseException:
                self._thread_id = None
                raise


def _find_line(code: CodeType, offset: int) -> int | None:
    return next(line for start, end, line in code.co_lines() if start <= offset < end)
