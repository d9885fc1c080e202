"""Trace Python through `sys.monitoring`, which needs no change to the code."""

import ast
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from octport.execution.python.monitoring import EventKind, monitor_files
from octport.execution.python.operands import NodeRange, evaluate_operands
from octport.execution.python.statements import (
    get_assigned_field,
    get_last_own_line,
    list_modified_names,
    list_returned_expressions,
)
from octport.execution.trace import (
    MAX_ELEMENTS_PER_SITE,
    MAX_HITS_PER_SITE,
    Snapshot,
    Trace,
    TraceEvent,
    TraceSite,
    capture_snapshot,
)

type StatementLocation = tuple[str, int]  # a file, and the first line of a statement

# The `co_name` prefixes of code that evaluates part of a statement in a frame of its own.
_SUBEXPRESSION_FRAME_PREFIXES = ("<lambda>", "<genexpr>", "<generic parameters of ", "__annotate__")
_EMPTY_SNAPSHOT = Snapshot((0, 0), np.empty(0))


class LineLimitError(BaseException):
    """The code exceeded its line limit. As a BaseException, it passes any `except Exception`."""


class ArgumentMutation(NamedTuple):
    site: TraceSite
    before: Snapshot | None
    after: Snapshot | None


@dataclass
class PythonTrace(Trace):
    # For each executed statement, the length of `events` when it first ran.
    first_event_indices: dict[StatementLocation, int] = field(default_factory=dict)
    # The values of its subexpressions when it first ran, or when it raised an exception.
    operands: dict[StatementLocation, dict[NodeRange, Snapshot]] = field(default_factory=dict)
    # The first in-place change to an array argument.
    argument_mutation: ArgumentMutation | None = None
    executed_line_count: int = 0
    is_finished: bool = True


@dataclass
class LineBudget:
    max_lines: int
    executed_line_count: int = 0

    def consume_line(self) -> None:
        self.executed_line_count += 1
        if self.executed_line_count > self.max_lines:
            raise LineLimitError


@contextmanager
def apply_line_limit(files: set[str], max_lines: int) -> Iterator[LineBudget]:
    """Raise LineLimitError in the code of `files` once it has run more than `max_lines` lines."""
    line_budget = LineBudget(max_lines)
    with monitor_files(files, lambda *_: line_budget.consume_line()):
        yield line_budget


@contextmanager
def trace_python(sources: Mapping[str, str], max_lines: int) -> Iterator[PythonTrace]:
    """Trace the body of the `with` statement. `sources` maps each `co_filename` to its text."""
    tracer = _PythonTracer(sources, max_lines)
    try:
        with monitor_files(sources, tracer.handle_event):
            yield tracer.trace
    except LineLimitError:
        tracer.trace.is_finished = False
    tracer.trace.executed_line_count = tracer.line_budget.executed_line_count


class _PythonTracer:
    def __init__(self, sources: Mapping[str, str], max_lines: int) -> None:
        self.trace = PythonTrace()
        self.line_budget = LineBudget(max_lines)
        self.statements_by_file = {
            file: _index_statements_by_line(text) for file, text in sources.items()
        }
        self.sites_by_statement: dict[ast.stmt, list[TraceSite]] = {}
        self.hit_counts: Counter[TraceSite] = Counter()
        self.element_counts: Counter[TraceSite] = Counter()
        self.watched_arguments: list[tuple[np.ndarray, np.ndarray]] | None = None
        # The current statement of each traced frame, or None between statements.
        self.current_statements: dict[FrameType, ast.stmt | None] = {}

    def handle_event(self, frame: FrameType, event: EventKind, value: Any) -> None:
        if event == "call":
            if not frame.f_code.co_name.startswith(_SUBEXPRESSION_FRAME_PREFIXES):
                self.current_statements[frame] = None
                self.record_parameters(frame)
        elif frame in self.current_statements:
            self.line_budget.consume_line()
            if event == "exception":
                self.record_exception(frame, value)
            elif event == "line":
                statements = self.statements_by_file[frame.f_code.co_filename]
                self.set_current_statement(frame, statements.get(frame.f_lineno))
            else:
                self.set_current_statement(frame, None, value)
                del self.current_statements[frame]

    def record_parameters(self, frame: FrameType) -> None:
        code = frame.f_code
        names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        values = [frame.f_locals.get(name) for name in names]
        for name, value in zip(names, values, strict=True):
            site = TraceSite(
                code.co_filename, code.co_name, code.co_firstlineno, 1, name, "parameter"
            )
            self.record_value(site, value)
        if self.watched_arguments is None and names:
            self.watched_arguments = [
                (value, value.copy()) for value in values if isinstance(value, np.ndarray)
            ]

    def record_exception(self, frame: FrameType, error: BaseException) -> None:
        statement = self.current_statements[frame]
        if statement and not isinstance(error, StopIteration | MemoryError):
            location = frame.f_code.co_filename, statement.lineno
            self.trace.operands[location] = evaluate_operands(statement, frame)
            self.current_statements[frame] = None

    def set_current_statement(
        self, frame: FrameType, next_statement: ast.stmt | None, result: Any = None
    ) -> None:
        """Exit the current statement of `frame`, and enter `next_statement`, if they differ.

        No event marks a statement's end, so it ends when the next one starts or the frame returns.
        """
        current_statement = self.current_statements[frame]
        if next_statement is not current_statement:
            if current_statement:
                self.exit_statement(current_statement, next_statement, frame, result)
            if next_statement:
                self.enter_statement(next_statement, frame)
            self.current_statements[frame] = next_statement

    def enter_statement(self, statement: ast.stmt, frame: FrameType) -> None:
        if statement in self.sites_by_statement:
            return
        file = frame.f_code.co_filename
        self.sites_by_statement[statement] = _list_trace_sites(
            statement, file, frame.f_code.co_name
        )
        self.trace.iteration_counts |= {
            site: 0 for site in self.sites_by_statement[statement] if site.kind == "loop"
        }
        self.trace.first_event_indices[file, statement.lineno] = len(self.trace.events)
        self.trace.operands[file, statement.lineno] = evaluate_operands(statement, frame)

    def exit_statement(
        self, statement: ast.stmt, next_statement: ast.stmt | None, frame: FrameType, result: Any
    ) -> None:
        sites = self.sites_by_statement[statement]
        if isinstance(statement, ast.Return):
            values = result if len(sites) > 1 and isinstance(result, tuple) else [result]
            for site, value in zip(sites, values, strict=False):
                self.record_value(site, value)
            return
        if isinstance(statement, ast.For | ast.While) and next_statement is not statement.body[0]:
            return
        for site in sites:
            if site.kind == "loop":
                self.trace.iteration_counts[site] += 1
            if self.has_capacity(site):
                value = frame.f_locals.get(site.name)
                self.record_value(site, _read_field(value, get_assigned_field(statement)))
                self.detect_argument_mutation(site)

    def has_capacity(self, site: TraceSite) -> bool:
        return (
            self.hit_counts[site] < MAX_HITS_PER_SITE
            and self.element_counts[site] < MAX_ELEMENTS_PER_SITE
        )

    def record_value(self, site: TraceSite, value: Any) -> None:
        if not self.has_capacity(site):
            return
        self.hit_counts[site] += 1
        snapshot = capture_snapshot(value)
        if snapshot is None and site.kind == "loop":
            snapshot = _EMPTY_SNAPSHOT
        if snapshot is not None:
            self.element_counts[site] += snapshot.elements.size
            self.trace.events.append(TraceEvent(site, self.hit_counts[site], snapshot))

    def detect_argument_mutation(self, site: TraceSite) -> None:
        for array, before in self.watched_arguments or ():
            if array.tobytes() != before.tobytes():
                self.trace.argument_mutation = ArgumentMutation(
                    site, capture_snapshot(before), capture_snapshot(array)
                )
                self.watched_arguments = []
                return


def _read_field(value: Any, field_name: str) -> Any:
    """Return the field `field_name` of a dict or object. An array is returned whole."""
    if not field_name or hasattr(value, "__array__"):
        return value
    fields = value if isinstance(value, dict) else getattr(value, "__dict__", {})
    return fields.get(field_name)


def _index_statements_by_line(text: str) -> dict[int, ast.stmt]:
    """Map each line of `text` to its statement, or to the last one if it has several."""
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(text)
    except SyntaxError, ValueError:
        return {}
    statements = [node for node in ast.walk(module) if isinstance(node, ast.stmt)]
    return {
        line: statement
        for statement in statements
        for line in range(statement.lineno, get_last_own_line(statement) + 1)
    }


def _list_trace_sites(statement: ast.stmt, file: str, function: str) -> list[TraceSite]:
    targets = [(name, "assignment") for name in list_modified_names(statement)]
    if isinstance(statement, ast.Return):
        targets = [
            (ast.unparse(expression), "return")
            for expression in list_returned_expressions(statement)
        ]
    elif isinstance(statement, ast.For | ast.While):
        # The first variable counts the iterations. A `while` loop has none.
        loop_variable = targets[0][0] if targets else ""
        targets = [(loop_variable, "loop"), *targets[1:]]
    line, column = statement.lineno, statement.col_offset + 1
    return [TraceSite(file, function, line, column, name, kind) for name, kind in targets]
