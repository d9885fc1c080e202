import sys
from contextlib import suppress

import numpy as np
import pytest

from octport.execution.python.tracer import LineLimitError, apply_line_limit, trace_python
from octport.execution.trace import MAX_HITS_PER_SITE


def compile_function(source):
    namespace = {"np": np}
    exec(compile(source, "port.py", "exec"), namespace)
    return namespace["f"]


def run_traced(source, *args, max_lines=10_000_000):
    f = compile_function(source)
    with trace_python({"port.py": source}, max_lines) as trace, suppress(IndexError):
        f(*args)
    return trace


def test_values_are_recorded_at_the_end_of_their_statement():
    source = """def f(x):
    total = np.zeros(2)
    for k in range(2):
        total[k] = sum(
            [x * i for i in range(k + 2)]
        )
    return total, k
"""
    trace = run_traced(source, 1.5)

    events = [
        (site.line, site.name, snapshot.elements.tolist()) for site, _, snapshot in trace.events
    ]
    assert events == [
        (1, "x", [1.5]),
        (2, "total", [0, 0]),
        (3, "k", [0]),
        (4, "total", [1.5, 0]),
        (3, "k", [1]),
        (4, "total", [1.5, 4.5]),
        (7, "total", [1.5, 4.5]),
        (7, "k", [1]),
    ]


def test_long_loop_has_a_full_count_and_a_bounded_trace():
    source = "def f(x):\n    for k in range(100_000):\n        s = x[k]\n"

    trace = run_traced(source, np.zeros(1_000_000))

    assert list(trace.iteration_counts.values()) == [100_000]
    assert len(trace.events) == 1 + 2 * MAX_HITS_PER_SITE


def test_operands_come_from_the_iteration_that_raised():
    trace = run_traced("def f(x):\n    for k in range(9):\n        s = x[k]\n", np.ones(3))

    operands = [value.elements.tolist() for value in trace.operands["port.py", 3].values()]
    assert [3] in operands


def test_evaluating_operands_has_no_side_effects():
    source = """def f(stack, out, numbers):
    a = stack.pop() + np.add(out, 1, out=out) + sum(numbers)
    np.put(out, 0, out[0] + 1)
    stack.append(a[0])
"""
    stack, out = [1, 2], np.zeros(1)

    run_traced(source, stack, out, iter([10, 20]))

    assert (stack, out.tolist()) == ([1, 33], [2])


def test_argument_mutation_through_a_view_is_located():
    trace = run_traced("def f(x):\n    y = x[1:]\n    z = y + 1\n    y *= 2\n", np.ones(3))

    assert trace.argument_mutation.site.line == 4
    assert trace.argument_mutation.after.elements.tolist() == [1, 2, 2]


def test_line_limit_stops_an_infinite_loop_that_catches_exceptions():
    source = "def f(n):\n while True:\n  try:\n   n += 1\n  except Exception:\n   pass\n"
    hook = sys.gettrace()

    assert not run_traced(source, 1, max_lines=2000).is_finished
    with pytest.raises(LineLimitError), apply_line_limit({"port.py"}, 2000):
        compile_function(source)(1)
    assert sys.gettrace() is hook
