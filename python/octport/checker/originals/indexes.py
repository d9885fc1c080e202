"""Infer which arguments and outputs of an Octave function are 1-based indexes."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from octport.checker.originals.reference import Reference
from octport.syntax import find_assigned_names, nodes, walk_tree

# For each built-in function, the positions of its outputs that are indexes.
BUILTIN_INDEX_OUTPUTS = {
    **dict.fromkeys(("max", "min", "sort", "sortrows", "ismember", "cummax", "cummin"), (1,)),
    **dict.fromkeys(("sub2ind", "randperm", "lookup"), (0,)),
    **dict.fromkeys(("find", "ind2sub"), (0, 1)),
    "unique": (1, 2),
}
# The result of these functions is an index if their first argument is.
INDEX_PRESERVING_FUNCTIONS = {
    "sort",
    "sortrows",
    "unique",
    "reshape",
    "fliplr",
    "flipud",
    "flip",
    "double",
    "mode",
    "setdiff",
}
# An output with such a name is a count, so an off-by-one value is a fault and not an index base.
_COUNT_NAME = re.compile(
    r"n|(n|num)_.*|.*(iter|count|steps|epoch|total|len|size|degree).*", re.IGNORECASE
)


class IndexUsage(NamedTuple):
    arguments: frozenset[int]
    outputs: frozenset[int]


def analyze_index_usage(reference: Reference) -> IndexUsage:
    functions, function = reference.function_nodes, reference.function_node
    if function is None:  # unparsable, so any output may be an index
        return IndexUsage(frozenset(), frozenset(range(len(reference.signature.outputs))))
    index_outputs = dict(BUILTIN_INDEX_OUTPUTS)
    for _ in range(2):  # the second pass resolves helpers that call other helpers
        index_outputs |= {
            name: _find_index_outputs(helper, index_outputs) for name, helper in functions.items()
        }
    names = _find_index_variables(function, index_outputs)
    arguments = (
        position for position, parameter in enumerate(function.params) if parameter.name in names
    )
    return IndexUsage(frozenset(arguments), frozenset(_find_index_outputs(function, index_outputs)))


def _find_index_outputs(
    function: nodes.Function, index_outputs: Mapping[str, tuple[int, ...]]
) -> tuple[int, ...]:
    names = _find_index_variables(function, index_outputs)
    lengths = {
        node.stop
        for node in walk_tree(function)
        if _is_one_based_range(node) and isinstance(node, nodes.Range)
    }
    return tuple(
        position
        for position, output in enumerate(function.outputs)
        if output.name in names and nodes.Name(output.name) not in lengths
        if not _COUNT_NAME.fullmatch(output.name)
    )


def _find_index_variables(
    function: nodes.Function, index_outputs: Mapping[str, tuple[int, ...]]
) -> set[str]:
    """Return the variables used as subscripts, propagated through assignments to a fixed point."""
    variables = find_assigned_names(function)
    body_nodes = list(walk_tree(function.body))
    names = {name for node in body_nodes for name in _iter_subscript_variables(node, variables)}
    for node in body_nodes:
        names.update(_iter_index_targets(node, index_outputs, variables))
    previous_count = -1
    while previous_count < len(names):
        previous_count = len(names)
        for node in body_nodes:
            names.update(_propagate_indexes(node, names, variables))
    return names


def _iter_index_targets(
    node: nodes.Node, index_outputs: Mapping[str, tuple[int, ...]], variables: set[str]
) -> Iterator[str]:
    """Yield the variables to which `node` assigns one of the `index_outputs` of a function."""
    match node:
        case nodes.Assign(targets, nodes.Index(nodes.Name(callee))) if callee not in variables:
            for position in index_outputs.get(callee, ()):
                if position < len(targets) and (name := _get_base_name(targets[position])):
                    yield name


def _propagate_indexes(node: nodes.Node, names: set[str], variables: set[str]) -> list[str]:
    """Return the side of the assignment `node` that is an index because the other side is."""
    match node:
        case nodes.Assign((target, *_), value, "=") if _is_index_expression(
            value, names, variables
        ):
            return [_get_base_name(target)]
        case nodes.Assign((nodes.Name(name),), nodes.Name(source), "=") if name in names:
            return [source]
        case nodes.Assign((nodes.Name(name),), nodes.Index() as value, "=") if name in names:
            return list(_iter_source_variables(value, variables))
    return []


def _iter_subscript_variables(node: nodes.Node, variables: set[str]) -> Iterator[str]:
    match node:
        case nodes.Index(base, args) | nodes.CellIndex(base, args) if (
            _get_base_name(base) in variables
        ):
            for arg in args:
                operand = arg.start if isinstance(arg, nodes.Range) else arg
                if _get_base_name(operand) in variables:
                    yield _get_base_name(operand)


def _iter_source_variables(value: nodes.Node, variables: set[str]) -> Iterator[str]:
    """Yield the variable that `value` is taken from, through indexing, rounding and clamping."""
    match value:
        case nodes.Name(name) | nodes.Index(nodes.Name(name)) if name in variables:
            yield name
        case nodes.Index(nodes.Name("floor" | "ceil" | "round" | "fix"), (operand,)):
            yield from _iter_source_variables(operand, variables)
        case nodes.Index(nodes.Name("min" | "max"), (nodes.Index() as operand, _)):
            yield from _iter_source_variables(operand, variables)


def _is_index_expression(value: nodes.Node, names: set[str], variables: set[str]) -> bool:
    match value:
        case nodes.Index(nodes.Name(name), (first, *_)) if name not in variables:
            return name == "find" or (
                name in INDEX_PRESERVING_FUNCTIONS and _is_index_expression(first, names, variables)
            )
        case nodes.Name(name) | nodes.Index(nodes.Name(name)):
            return name in names
        case nodes.Unary("'" | ".'", operand) | nodes.Binary("+" | "-", operand, nodes.Number()):
            return _is_index_expression(operand, names, variables)
        case nodes.Matrix(rows):
            return any(_is_index_expression(item, names, variables) for row in rows for item in row)
    return _is_one_based_range(value)


def _is_one_based_range(node: nodes.Node) -> bool:
    return isinstance(node, nodes.Range) and node.start == nodes.Number(1) and node.step is None


def _get_base_name(node: nodes.Node) -> str:
    match node:
        case nodes.Name(name):
            return name
        case nodes.Index(base) | nodes.CellIndex(base):
            return _get_base_name(base)
    return ""
