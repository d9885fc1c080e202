"""The changes to Octave source that log its values and the statements that it reaches."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from octport.compiler.analysis.names import iter_assignment_targets
from octport.compiler.profile import ProbeSite
from octport.execution.octave.instrumentation import Replacement, Wrapper
from octport.syntax import list_children, walk_tree
from octport.syntax.nodes import (
    Block,
    CellIndex,
    Command,
    DoUntil,
    DynamicField,
    Expression,
    ExpressionStatement,
    Field,
    File,
    For,
    Function,
    Index,
    Name,
    Node,
    Span,
    Statement,
    While,
)

PROBE_PREFIX = "octport_"  # of the variables that probes create

# The prefix and suffix for each kind of probe. Earlier entries enclose later ones.
_PROBE_WRAPPERS = {
    "index": ("octport_probe_index({id}, ", ", end)"),
    "value": ("octport_probe_value({id}, ", ")"),
    "outputs": ("octport_probe_outputs({id}, @() ", ")"),
    "record": ("octport_record_outputs(@() ", ")"),
}


def find_basic_blocks(tree: File) -> list[list[Statement]]:
    """Return the sequences of statements that are always reached together."""
    basic_blocks: list[list[Statement]] = []
    for block in (node for node in walk_tree(tree) if isinstance(node, Block)):
        starts_block = True
        for statement in block.code_statements:
            if not isinstance(statement, Function):
                if starts_block:
                    basic_blocks.append([])
                basic_blocks[-1].append(statement)
            starts_block = not isinstance(statement, ExpressionStatement | Command)
    return basic_blocks


def iter_value_probes(tree: File, probe_ids: dict[ProbeSite, int]) -> Iterator[Wrapper]:
    target_spans = set(_iter_target_spans(tree))
    for kind, (prefix, suffix) in _PROBE_WRAPPERS.items():
        for site, probe_id in probe_ids.items():
            if site.kind == kind and (site.start, site.end) not in target_spans:
                yield Wrapper(Span(site.start, site.end), prefix.format(id=probe_id), suffix)


def iter_probe_protections(tree: File) -> Iterator[Replacement]:
    """Yield changes to the commands that would clear the log or shadow the instrumented files."""
    for node in walk_tree(tree):
        start, end = node.span.start, node.span.end
        match node:
            case Command("clear", ("all" | "-all",)):
                yield Replacement(start, end, "clear")
            case Command("addpath"):
                yield Replacement(end, end, " -end")
            case Index(Name("addpath"), (_,)):
                yield Replacement(end - 1, end - 1, ", '-end'")


def iter_coverage_probes(
    tree: File, coverage_points: Sequence[tuple[int, Statement]]
) -> Iterator[Replacement]:
    """Log the id of each (id, statement) in `coverage_points` when the statement is reached.

    Calls are slow, so in a loop a flag allows only the first.
    """
    loops = sorted(_iter_outermost_loops(tree))
    for probe_id, node in coverage_points:
        start = node.span.start
        probe_code = f"octport_mark_reached({probe_id}); "
        loop_count = bisect_left(loops, (start,))
        if loop_count and start < (loop := loops[loop_count - 1]).end:
            flag = f"{PROBE_PREFIX}new{probe_id}"
            yield Replacement(loop.start, loop.start, f"{flag} = true; ")
            probe_code = f"if {flag}, {flag} = false; {probe_code}end; "
        yield Replacement(start, start, probe_code)


def _iter_outermost_loops(node: Node) -> Iterator[Span]:
    if not isinstance(node, For | While | DoUntil):
        for child in list_children(node):
            if not isinstance(child, Expression):
                yield from _iter_outermost_loops(child)
    elif not any(_may_clear_variables(descendant) for descendant in walk_tree(node)):
        yield node.span


def _may_clear_variables(node: Node) -> bool:
    return isinstance(node, Command | Name) and node.name.startswith("clear")


def _iter_target_spans(tree: File) -> Iterator[tuple[int, int]]:
    """Yield the spans of assignment targets, which cannot be wrapped in a probe call."""
    for body in (tree.body, *(node.body for node in walk_tree(tree) if isinstance(node, Function))):
        for target in iter_assignment_targets(body):
            yield target.span[:2]
            while isinstance(target, Index | CellIndex | Field | DynamicField):
                target = target.base
                yield target.span[:2]
