"""Find the parameters to which an original moves its arguments when a leading one is omitted."""

import operator
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from octport.execution.values import Cell, Handle, Value
from octport.syntax import find_assigned_names, nodes, walk_tree

_COMPARISONS: Mapping[str, Callable[[int, float], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_PREDICATES: Mapping[str, Callable[[Value], bool]] = {
    "isnumeric": lambda value: isinstance(value, np.ndarray) and value.dtype != bool,
    "ischar": lambda value: isinstance(value, str),
    "isstruct": lambda value: isinstance(value, dict),
    "iscell": lambda value: isinstance(value, Cell) and value.octave_class == "cell",
    "is_function_handle": lambda value: isinstance(value, Handle),
}


def find_argument_shifts(function: nodes.Function | None, args: Sequence[Value]) -> dict[str, str]:
    """Return the parameter to which `function` moves each of `args`, by the one that receives it.

    For `if nargin == 1, x = scale; scale = 1; end` and one argument, it is `{"scale": "x"}`.
    """
    if function is None:
        return {}
    names = [parameter.name for parameter in function.params]
    values = dict(zip(names, args, strict=False))
    for node in walk_tree(function.body):
        for branch in node.branches if isinstance(node, nodes.If) else ():
            shifts = _find_moves(branch.body, names)
            fills_omitted = not values.keys() >= set(shifts.values())
            if (
                fills_omitted
                and values.keys() >= shifts.keys()
                and _evaluate_condition(branch.test, values)
            ):
                return shifts
    return {}


def _find_moves(block: nodes.Block, names: Sequence[str]) -> dict[str, str]:
    """Return the target of each parameter that `block` copies to another and then overwrites."""
    overwritten_names = find_assigned_names(block)
    moves = {}
    for statement in block.statements:
        match statement:
            case nodes.ExpressionStatement(
                nodes.Assign((nodes.Name(target),), nodes.Name(source), "=")
            ) if target in names and source in names and source in overwritten_names:
                moves[source] = target
    return moves


def _evaluate_condition(node: nodes.Node, values: Mapping[str, Value]) -> bool | None:
    """Return the value of a test of `nargin` and the arguments' types, or None if it is unknown."""
    match node:
        case nodes.Binary(op, nodes.Name("nargin"), nodes.Number(count)) if op in _COMPARISONS:
            return _COMPARISONS[op](len(values), count.real)
        case nodes.Binary("&&" | "&" | "||" | "|" as op, left, right):
            operands = {_evaluate_condition(operand, values) for operand in (left, right)}
            decisive = op.startswith("|")
            if decisive in operands:
                return decisive
            return None if None in operands else not decisive
        case nodes.Unary("!", operand):
            result = _evaluate_condition(operand, values)
            return None if result is None else not result
        case nodes.Index(nodes.Name("exist"), (nodes.String(name), *_)):
            return name in values
        case nodes.Index(nodes.Name(predicate), (nodes.Name(name),)) if (
            predicate in _PREDICATES and name in values
        ):
            return _PREDICATES[predicate](values[name])
    return None
