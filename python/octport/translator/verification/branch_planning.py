"""Selection of the conditions to force, and of the inputs, to execute unreached lines."""

import itertools
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from typing import NamedTuple

from octport.compiler.profile import get_condition_name
from octport.compiler.project import SourceFile
from octport.execution.calls import Sample
from octport.syntax import list_children
from octport.syntax.nodes import Block, Expression, If, Node, Span, Statement, Switch, While
from octport.translator.pipeline import CompiledProgram
from octport.translator.profiling.forced_calls import ForcedCall

# The duration of a run grows with the file's size, so the number of runs is capped.
_MAX_RUNS = 24
# How many times each run forces a branch. Overrunning an array can take many iterations.
_FORCE_COUNTS = (1, 25, 2)


class _BranchPath(NamedTuple):
    source: SourceFile
    branch_point: Statement  # the last statement on the path that an input reached
    decisions: dict[str, int]  # by condition from there on: 1 to force true, -1 to force false
    target: Span


def generate_forced_calls(compiled: CompiledProgram, samples: Sequence[Sample]) -> list[ForcedCall]:
    """Return forced calls for the unreached branches, interleaved so that each gets one first."""
    calls_by_path = [
        _generate_calls_for_path(path, compiled, samples)
        for source, unreached_spans in compiled.profile_run.unreached_spans.items()
        for path in _iter_unreached_paths(
            source.tree, source, {span.start for span in unreached_spans}, None
        )
    ]
    calls = itertools.chain.from_iterable(itertools.zip_longest(*calls_by_path))
    selected_calls = itertools.islice(filter(None, calls), _MAX_RUNS)
    return [
        replace(call, function=f"octport_forced{index}")
        for index, call in enumerate(selected_calls)
    ]


def _generate_calls_for_path(
    path: _BranchPath, compiled: CompiledProgram, samples: Sequence[Sample]
) -> Iterator[ForcedCall]:
    decisions = {
        name: direction
        for name, direction in path.decisions.items()
        if name in compiled.dynamic_conditions
    }
    calls = [
        sample.call
        for sample, coverage in zip(samples, compiled.profile_run.coverage_by_call, strict=True)
        if (path.source, path.branch_point.span) in coverage and not sample.outcome.error
    ]
    if not decisions or not calls:
        return
    target = path.source, path.target
    for index, force_count in enumerate(_FORCE_COUNTS):
        call = calls[index * len(calls) // len(_FORCE_COUNTS)]
        plan = {name: direction * force_count for name, direction in decisions.items()}
        yield ForcedCall(
            "", call.args, call.nargout, original=call.function, branch_plan=plan, target=target
        )


def _iter_unreached_paths(
    node: Node, source: SourceFile, unreached_offsets: Set[int], outer_path: _BranchPath | None
) -> Iterator[_BranchPath]:
    if not isinstance(node, If | Switch | While):
        for child in list_children(node):
            if not isinstance(child, Expression):
                yield from _iter_unreached_paths(child, source, unreached_offsets, outer_path)
        return
    for body, decisions in _iter_branches(node, source):
        path = None
        if body.code_statements and body.code_statements[0].span.start in unreached_offsets:
            target = body.code_statements[0].span
            base_path = outer_path or _BranchPath(source, node, {}, target)
            path = base_path._replace(decisions=base_path.decisions | decisions, target=target)
            yield path
        yield from _iter_unreached_paths(body, source, unreached_offsets, path)


def _iter_branches(
    node: If | Switch | While, source: SourceFile
) -> Iterator[tuple[Block, dict[str, int]]]:
    """Yield each body of `node` with the condition values under which it runs."""
    if isinstance(node, While):
        yield node.body, {get_condition_name(node.body, source): 1}
        return
    earlier_decisions: dict[str, int] = {}
    for branch in node.branches:
        name = get_condition_name(branch.body, source)
        yield branch.body, {**earlier_decisions, name: 1}
        earlier_decisions[name] = -1
    if node.else_body:
        yield node.else_body, earlier_decisions
