"""`monitor_files` reports the events of `sys.settrace`, and shares the process with other tools."""

import sys
import threading
from contextlib import ExitStack, contextmanager
from sys import monitoring

import pytest

from octport.errors import OctportError
from octport.execution.python.monitoring import monitor_files
from octport.execution.python.tracer import LineLimitError, apply_line_limit, trace_python

IDENTITY = "def f(x):\n    return x\n"
CONTROL_FLOW = """def generate(count):
    try:
        for index in range(count):
            yield index
    except KeyError:
        yield -1

def fail(depth):
    try:
        return fail(depth - 1) if depth else 1 / 0
    finally:
        depth = None

def f(count):
    squares = [index * index for index in range(count)]
    while count: count -= 1
    generator = generate(3)
    next(generator)
    generator.throw(KeyError())
    list(generator)
    try:
        fail(2)
    except ZeroDivisionError:
        return sum(map(lambda value: value, squares))
"""


def compile_function(source, filename="port.py"):
    namespace = {}
    exec(compile(source, filename, "exec"), namespace)
    return namespace["f"]


@contextmanager
def record_events(filename="port.py"):
    events = []
    with monitor_files({filename}, lambda frame, event, _: events.append((event, frame.f_lineno))):
        yield events


@contextmanager
def record_settrace_events():
    events, previous_hook = [], sys.gettrace()

    def record_event(frame, event, _):
        if frame.f_code.co_filename != "port.py":
            return None
        events.append((event, frame.f_lineno))
        return record_event

    sys.settrace(record_event)
    try:
        yield events
    finally:
        sys.settrace(previous_hook)


@contextmanager
def occupy_tool_ids(tool_ids):
    with ExitStack() as cleanup:
        for tool_id in tool_ids:
            monitoring.use_tool_id(tool_id, "other tool")
            cleanup.callback(monitoring.free_tool_id, tool_id)
        yield


def get_free_tool_ids():
    return [tool_id for tool_id in range(6) if monitoring.get_tool(tool_id) is None]


def test_events_equal_those_of_a_concurrent_settrace_hook():
    function = compile_function(CONTROL_FLOW)
    with record_settrace_events() as expected:
        function(3)
    with record_settrace_events() as concurrent, record_events() as actual:
        function(3)

    assert {event for event, _ in expected} == {"call", "line", "exception", "return"}
    assert actual == concurrent == expected


@pytest.mark.parametrize(
    "statement",
    [
        "while True: pass",
        "[0 for _ in iter(int, 1) if x < 0]",
        "[*() for _ in iter(int, 1)]",
        "for _ in (0 for _ in iter(int, 1)): pass",
    ],
)
def test_a_single_line_infinite_loop_reaches_the_line_limit(statement):
    source = f"def f(x):\n    {statement}\n"
    function, free_tool_ids = compile_function(source), get_free_tool_ids()

    with pytest.raises(LineLimitError), apply_line_limit({"port.py"}, 2000):
        function(1)
    with trace_python({"port.py": source}, 2000) as trace:
        function(1)

    assert not trace.is_finished
    assert get_free_tool_ids() == free_tool_ids


def test_a_generator_that_started_earlier_reaches_the_line_limit():
    generator = compile_function("def f():\n    yield\n    while True: pass\n")()
    next(generator)
    with pytest.raises(LineLimitError), apply_line_limit({"port.py"}, 2000):
        next(generator)


def test_cleanup_handlers_run_after_the_line_limit():
    source = "def f(lock):\n    with lock:\n        while True:\n            x = 1\n"
    lock = threading.Lock()
    with pytest.raises(LineLimitError), apply_line_limit({"port.py"}, 2000):
        compile_function(source)(lock)
    assert not lock.locked()


def test_other_threads_are_not_observed():
    function = compile_function(IDENTITY)
    with record_events() as events:
        function(1)
        thread = threading.Thread(target=function, args=[1])
        thread.start()
        thread.join()
        function(1)
    assert events == [("call", 1), ("line", 2), ("return", 2)] * 2


def test_code_that_one_monitor_disabled_is_observed_by_the_next():
    function = compile_function(IDENTITY)
    with record_events("other.py") as ignored:
        function(1)
    with record_events() as events:
        function(1)
    assert (ignored, events) == ([], [("call", 1), ("line", 2), ("return", 2)])


def test_another_tool_keeps_its_id_and_its_disabled_events():
    function, lines = compile_function(IDENTITY), []

    def record_line_once(_code, line):
        lines.append(line)
        return monitoring.DISABLE

    with occupy_tool_ids([3]):
        monitoring.register_callback(3, monitoring.events.LINE, record_line_once)
        monitoring.set_local_events(3, function.__code__, monitoring.events.LINE)
        for _ in range(2):
            with record_events() as events:
                function(1)
            assert ("line", 2) in events
        assert (monitoring.get_tool(3), lines) == ("other tool", [2])


def test_the_error_names_the_owners_when_no_tool_id_is_free():
    with (
        occupy_tool_ids(get_free_tool_ids()),
        pytest.raises(OctportError, match="other tool"),
        record_events(),
    ):
        pass
