"""Find the branches of an agreeing port that no input executed, which are unverified."""

import ast
import re
import time
from collections.abc import Iterator
from contextlib import ExitStack
from types import FrameType

from octport.checker.binding.binding import CallBinding
from octport.checker.binding.binding_search import BindingResult
from octport.checker.binding.candidates import BindingCandidates
from octport.checker.failure import PortRunner
from octport.execution.calls import Sample
from octport.execution.python.monitoring import monitor_files
from octport.execution.python.worker import WorkerTerminatedError

_MONITOR_TIMEOUT_SECONDS = 1.0  # monitoring is slow, so it stops after this CPU time
# Conditions that test the form of an argument have no counterpart in Octave.
_ARGUMENT_CHECK_PATTERN = re.compile(r"ndim|shape|isinstance|isscalar|\bNone\b")
_IGNORED_STATEMENT_TYPES = (ast.Raise, ast.Pass, ast.Expr)


def describe_uncovered_branches(
    candidates: BindingCandidates, binding_result: BindingResult, runner: PortRunner
) -> list[str]:
    """Return an assumption for each branch of the port that no sample executed."""
    program, node = candidates.definition.program, candidates.definition.node
    has_branches = re.search(
        r"(?m)^\s*(if|switch)\b", "\n".join(candidates.reference.sources.values())
    )
    if not (program and node and has_branches and (lines := set(_iter_branch_lines(node)))):
        return []
    files = {str(program.path), str(program.main_file.path)}  # a callable's may be unresolved
    try:
        lines = runner.call(
            _find_unexecuted_lines, binding_result.binding, binding_result.samples, files, lines
        )
    except WorkerTerminatedError:
        return []
    locations = map(program.main_file.locate_line, sorted(lines))
    names = (
        f"cell {location.cell}, line {location.line}" if location.cell else f"line {location.line}"
        for location in locations
    )
    return [f"{name} is right, though no input reached it" for name in names]


def _iter_branch_lines(function: ast.AST) -> Iterator[int]:
    """Yield the first line of each branch of `function` that can affect the result."""
    for node in ast.walk(function):
        if isinstance(node, ast.If) and not _ARGUMENT_CHECK_PATTERN.search(ast.unparse(node.test)):
            for body in (node.body, node.orelse):
                if not all(
                    isinstance(statement, (*_IGNORED_STATEMENT_TYPES, ast.If)) for statement in body
                ):
                    yield body[0].lineno


def _find_unexecuted_lines(
    binding: CallBinding, samples: list[Sample], files: set[str], lines: set[int]
) -> set[int]:
    deadline = time.thread_time() + _MONITOR_TIMEOUT_SECONDS

    def discard_line(frame: FrameType, *_: object) -> None:
        if time.thread_time() > deadline:
            lines.clear()
        lines.discard(frame.f_lineno)
        if not lines:
            monitor.close()  # the call in progress finishes at full speed

    port = binding.load({})
    with ExitStack() as monitor:
        monitor.enter_context(monitor_files(files, discard_line))
        for sample in samples:
            if lines:
                binding.find_fault(port, sample)
    return lines
