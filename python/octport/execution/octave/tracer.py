"""Tracing Octave by running an instrumented copy of its source, with unchanged line numbers.

The log is one row of numbers. Its header has three for each site: whether the site is full, its hit
count and its count of logged elements. Each event then appends its site number, hit number, rank,
shape and elements.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import prod

import numpy as np

from octport.execution.calls import Call, Outcome
from octport.execution.octave.instrumentation import Replacement, instrument_runner
from octport.execution.octave.runner import OctaveRunner
from octport.execution.trace import (
    MAX_ELEMENTS_PER_SITE,
    MAX_HITS_PER_SITE,
    MAX_SNAPSHOT_ELEMENTS,
    Snapshot,
    Trace,
    TraceEvent,
    TraceSite,
)
from octport.execution.values import Array, Value
from octport.syntax import nodes, walk_tree

# The fixed numbers of each site in the log's header, and at the start of each event.
_SITE_HEADER_LENGTH = 3
_EVENT_HEADER_LENGTH = 3
_SNAPSHOT_HEAD_LENGTH = MAX_SNAPSHOT_ELEMENTS // 2
_FUNCTION_PROLOGUE = (
    "global octport_log; if isempty(octport_log), octport_log = octport_log_header(); end"
)
_HEADER_FUNCTION_SOURCE = "function header = octport_log_header()\n  header = zeros(1, {});\nend\n"
_LOG_FUNCTION_SOURCE = f"""function octport_log_value(site, value)
  global octport_log
  slot = {_SITE_HEADER_LENGTH} * (site - 1) + 1;
  hit = octport_log(slot + 1);
  if isnumeric(value) || islogical(value)
    count = numel(value);
    if count <= {MAX_SNAPSHOT_ELEMENTS}
      elements = value(:);
    else
      head = 0:{_SNAPSHOT_HEAD_LENGTH - 1};
      tail = floor(head * (count - {_SNAPSHOT_HEAD_LENGTH + 1}) / {_SNAPSHOT_HEAD_LENGTH - 1});
      elements = value(1 + [head, {_SNAPSHOT_HEAD_LENGTH} + tail]);
    end
    octport_log = [octport_log, site, hit, ndims(value), size(value), double(full(elements(:).'))];
    octport_log(slot + 2) += numel(elements);
  end
  octport_log(slot) = hit >= {MAX_HITS_PER_SITE} ...
    || octport_log(slot + 2) >= {MAX_ELEMENTS_PER_SITE};
end
"""


def trace_original(octave_runner: OctaveRunner, calls: Sequence[Call]) -> list[Value]:
    """Return each call's trace, encoded for `decode_trace`. Unparsable files are not traced."""
    sites: list[TraceSite] = []

    def insert_logging(file_name: str, file: nodes.File) -> Iterator[Replacement]:
        for offset, site in _iter_instrumentation_points(file_name, file):
            if site:
                sites.append(site)
            code = _generate_logging_code(site, len(sites)) if site else _FUNCTION_PROLOGUE
            yield Replacement(offset, offset, f"; {code};")

    functions = [call.function for call in calls]
    runner = instrument_runner(octave_runner, functions, insert_logging, {})
    support_files = {
        "octport_log_value.m": _LOG_FUNCTION_SOURCE,
        "octport_log_header.m": _HEADER_FUNCTION_SOURCE.format(_SITE_HEADER_LENGTH * len(sites)),
    }
    outcomes = replace(runner, sources={**runner.sources, **support_files}).run_calls(calls)
    site_table = "\n".join(map(_serialize_site, sites))
    return [_encode_trace(site_table, outcome) for outcome in outcomes]


def _encode_trace(site_table: str, outcome: Outcome) -> Value:
    if isinstance(outcome.log, np.ndarray) and outcome.log.size and not outcome.error:
        return {"sites": site_table, "log": outcome.log}
    return {}


def _serialize_site(site: TraceSite) -> str:
    """Recordings store this column order and the values of `site.kind`, so neither may change."""
    return f"{site.file}\t{site.function}\t{site.line}\t{site.column}\t{site.name}\t{site.kind}"


def _deserialize_site(row: str) -> TraceSite:
    file, function, line, column, name, kind = row.split("\t")
    return TraceSite(file, function, int(line), int(column), name, kind)


def decode_trace(encoded_trace: Value | None) -> Trace:
    match encoded_trace:
        case {"sites": str(site_table), "log": np.ndarray() as log_row}:
            log = log_row.ravel()
        case _:
            return Trace()
    sites = [_deserialize_site(row) for row in site_table.split("\n")]
    header_length = _SITE_HEADER_LENGTH * len(sites)
    hit_counts = log[1:header_length:_SITE_HEADER_LENGTH].real
    iteration_counts = {
        site: int(hit_count)
        for site, hit_count in zip(sites, hit_counts, strict=True)
        if site.kind == "loop"
    }
    return Trace(list(_iter_events(log[header_length:], sites)), iteration_counts)


def _iter_events(event_log: Array, sites: Sequence[TraceSite]) -> Iterator[TraceEvent]:
    offset = 0
    while offset < event_log.size:
        shape_offset = offset + _EVENT_HEADER_LENGTH
        site_number, hit_number, rank = map(int, event_log[offset:shape_offset].real)
        elements_offset = shape_offset + rank
        shape = tuple(map(int, event_log[shape_offset:elements_offset].real))
        offset = elements_offset + min(prod(shape), MAX_SNAPSHOT_ELEMENTS)
        elements = event_log[elements_offset:offset]
        if not elements.imag.any():
            elements = elements.real
        yield TraceEvent(sites[site_number - 1], hit_number, Snapshot(shape, elements))


def get_target_name(target: nodes.Expression) -> str:
    """Return the variable, or `variable.field`, that an assignment to `target` modifies."""
    match target:
        case nodes.Name(name):
            return name
        case nodes.Field(nodes.Name(name), field):
            return f"{name}.{field}"
        case (
            nodes.Index(base) | nodes.CellIndex(base) | nodes.Field(base) | nodes.DynamicField(base)
        ):
            return get_target_name(base)
    return ""


def _iter_instrumentation_points(
    file_name: str, file: nodes.File
) -> Iterator[tuple[int, TraceSite | None]]:
    """Yield (offset, site) for each logging statement. At a function's start, the site is None."""
    for function in file.functions:
        argument_blocks = [
            statement
            for statement in function.body.code_statements
            if isinstance(statement, nodes.Arguments)
        ]
        start = argument_blocks[-1].span.end if argument_blocks else function.body.span.start
        yield start, None
        parameters = [(start, function, param.name, "parameter") for param in function.params]
        for offset, node, variable, kind in [
            *parameters,
            *_iter_assignments_and_loops(function.body),
        ]:
            if variable not in ("~", "varargin") and (variable or kind == "loop"):
                line, column = node.span.line, node.span.column
                yield offset, TraceSite(file_name, function.name, line, column, variable, kind)


def _iter_assignments_and_loops(body: nodes.Block) -> Iterator[tuple[int, nodes.Node, str, str]]:
    for node in walk_tree(body):
        match node:
            case nodes.ExpressionStatement(nodes.Assign(targets)):
                for variable in dict.fromkeys(map(get_target_name, targets)):
                    yield node.span.end, node, variable, "assignment"
            case nodes.ExpressionStatement(nodes.Increment(target=target)):
                yield node.span.end, node, get_target_name(target), "assignment"
            case nodes.For(target):
                yield node.body.span.start, node, get_target_name(target), "loop"
            case nodes.While() | nodes.DoUntil():
                yield node.body.span.start, node, "", "loop"


def _generate_logging_code(site: TraceSite, site_number: int) -> str:
    """Return the code that logs `site`. A full site costs one test, and only loops still count."""
    slot = _SITE_HEADER_LENGTH * (site_number - 1) + 1
    condition = f"~octport_log({slot})"
    count_hit = f"octport_log({slot + 1}) += 1"
    log_value = f"octport_log_value({site_number}, {site.name or '[]'})"
    if site.kind == "loop":
        return f"{count_hit}; if {condition}, {log_value}; end"
    if site.kind == "parameter":
        condition += f" && exist('{site.name}', 'var')"
    return f"if {condition}, {count_hit}; {log_value}; end"
