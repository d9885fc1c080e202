"""Collect the names that a syntax tree assigns and reads."""

from collections.abc import Iterator

from octport.syntax import list_children, walk_tree
from octport.syntax.nodes import (
    Assign,
    CellIndex,
    DynamicField,
    Expression,
    Field,
    For,
    Function,
    Increment,
    Index,
    Name,
    Node,
)


def walk_scope(node: Node) -> Iterator[Node]:
    """Yield the nodes under `node` like `walk_tree`, but skip function definitions."""
    pending = [node]
    while pending:
        node = pending.pop()
        yield node
        pending += [child for child in list_children(node)[::-1] if not isinstance(child, Function)]


def iter_assignment_targets(node: Node) -> Iterator[Expression]:
    return (target for descendant in walk_scope(node) for target in _get_targets(descendant))


def get_root_name(target: Expression) -> str:
    """Return the variable that `target` modifies, such as `s` for `s.a(2)`, or "" if none."""
    while isinstance(target, Index | CellIndex | Field | DynamicField):
        target = target.base
    return target.name if isinstance(target, Name) else ""


def find_assigned_variables(node: Node) -> set[str]:
    return {get_root_name(target) for target in iter_assignment_targets(node)} - {""}


def find_last_assignment_offsets(node: Node) -> dict[str, int]:
    """Return the source offset at which the last assignment of each variable ends."""
    return {
        get_root_name(target): descendant.span.end
        for descendant in sorted(walk_scope(node), key=lambda descendant: descendant.span.end)
        for target in _get_targets(descendant)
    }


def find_mutated_variables(node: Node) -> set[str]:
    return {
        get_root_name(target)
        for target in iter_assignment_targets(node)
        if not isinstance(target, Name)
    }


def find_dependent_variables(node: Node, *source_names: str) -> set[str]:
    """Return the variables whose values depend, transitively, on `source_names`."""
    assignments = [descendant for descendant in walk_scope(node) if isinstance(descendant, Assign)]
    dependents: set[str] = set()
    frontier = set(source_names)
    while frontier:
        readers = (
            assignment for assignment in assignments if frontier & collect_names(assignment.value)
        )
        frontier = {
            get_root_name(target) for reader in readers for target in reader.targets
        } - dependents
        dependents |= frontier
    return dependents


def collect_names(node: Node) -> set[str]:
    return {descendant.name for descendant in walk_tree(node) if isinstance(descendant, Name)}


def _get_targets(node: Node) -> tuple[Expression, ...]:
    if isinstance(node, Assign):
        return node.targets
    return (node.target,) if isinstance(node, Increment | For) else ()
