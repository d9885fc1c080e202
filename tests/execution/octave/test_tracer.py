import pickle

import numpy as np
import pytest

from octport.execution.calls import Call
from octport.execution.octave.runner import OctaveRunner
from octport.execution.octave.tracer import decode_trace, trace_original
from octport.execution.trace import MAX_HITS_PER_SITE, capture_snapshot
from octport.execution.values import to_octave


def run_traced(sources, *args):
    call = Call("f", tuple(map(to_octave, args)), 1)
    (encoded,) = trace_original(OctaveRunner(None, sources, 60), [call])
    return encoded, decode_trace(encoded)


def summarize_events(trace):
    return [
        (event.site.file, event.site.line, event.site.name, event.snapshot.elements.tolist())
        for event in trace.events
    ]


def test_values_are_recorded_with_their_lines_across_files():
    main = "function s = f(x)\n  s = 0;\n  for k = 1:2\n    s += twice(k * x);\n  end\nend\n"
    helper = "function y = twice(x)\n  % no end, and no semicolon\n  y = 2 * x\n"

    _, trace = run_traced({"f.m": main, "twice.m": helper}, 1.5)

    assert summarize_events(trace)[:6] == [
        ("f.m", 1, "x", [1.5]),
        ("f.m", 2, "s", [0]),
        ("f.m", 3, "k", [1]),
        ("twice.m", 1, "x", [1.5]),
        ("twice.m", 3, "y", [3]),
        ("f.m", 4, "s", [3]),
    ]
    assert list(trace.iteration_counts.values()) == [2]


@pytest.mark.parametrize(
    ("body", "name", "expected"),
    [
        ("if x > 0, y = 5; else y = 6; end", "y", [5]),
        ("if (x > 0) y = (5) else y = 6 end", "y", [5]),
        ("[~, y] = max([3 9 ...\n 4]); % why", "y", [2]),
        ("y = 0; do y++; until y == 3", "y", [3]),
        ("s.a = [1 2; 3 4]; y = 'text';", "s.a", [1, 3, 2, 4]),
        ("y = sparse([0 2i]);", "y", [0, 2j]),
        ("y = uint8(200) + 100;", "y", [255]),
    ],
)
def test_assignment_is_recorded_in_each_statement_form(body, name, expected):
    _, trace = run_traced({"f.m": f"function y = f(x, unused)\r\n{body}\r\nend\r\n"}, 1)

    snapshots = [event.snapshot for event in trace.events if event.site.name == name]
    assert snapshots[-1].elements.tolist() == expected


def test_a_long_loop_over_a_large_argument_leaves_a_small_trace():
    source = "function s = f(x)\n s = 0;\n for k = 1:100000\n s += k; x(1) = s;\n end\nend\n"

    encoded, trace = run_traced({"f.m": source}, np.zeros((1000, 1000)))

    assert list(trace.iteration_counts.values()) == [100_000]
    assert sum(event.site.name == "s" for event in trace.events) == 1 + MAX_HITS_PER_SITE
    assert len(pickle.dumps(encoded)) < 15_000


def test_both_languages_sample_the_same_elements_of_a_large_value():
    matrix = np.arange(37.0 * 29).reshape(37, 29)

    _, trace = run_traced({"f.m": "function y = f(x)\n y = 1;\nend\n"}, matrix)

    assert trace.events[0].snapshot.shape == (37, 29)
    assert trace.events[0].snapshot.elements.tolist() == capture_snapshot(matrix).elements.tolist()


def test_trace_is_empty_if_the_instrumented_run_fails():
    _, trace = run_traced({"f.m": "function y = f(x)\n a = 1; clear; y = 2;\nend\n"}, 1)

    assert trace.events == []
