"""Classification of the names in a syntax tree as variables or function calls."""

from collections.abc import Iterator
from contextlib import suppress

from octport.syntax import nodes
from octport.syntax.errors import ParseError
from octport.syntax.nodes import Node, list_children, walk_tree
from octport.syntax.statement_parser import parse_source

# Functions whose first argument may be a string with a function name or with code.
_STRING_EVALUATING_FUNCTIONS = frozenset(
    {"feval", "str2func", "eval", "evalc", "inline", "run", "source"}
    | {"arrayfun", "bsxfun", "cellfun", "structfun", "fplot"}
    | {"fminbnd", "fminsearch", "fminunc", "fsolve", "fzero", "lsode", "ode23", "ode45"}
    | {"dblquad", "integral", "quad", "quadcc", "quadgk", "quadl", "quadv"}
)


def find_assigned_names(node: Node) -> set[str]:
    """Return the variables that the code under `node` assigns or modifies."""
    return {
        name for descendant in walk_tree(node) for name in _list_directly_assigned_names(descendant)
    }


def find_called_names(node: Node) -> set[str]:
    """Return the names that `node` uses before assigning them, except the functions it defines.

    This includes function handles and the string arguments of `_STRING_EVALUATING_FUNCTIONS`.
    """
    defined = {
        descendant.name for descendant in walk_tree(node) if isinstance(descendant, nodes.Function)
    }
    return set(_iter_called_names(node, set())) - defined


def _iter_called_names(node: Node, variables: set[str]) -> Iterator[str]:
    """Yield the names called under `node`, and update `variables` in execution order."""
    children = list_children(node)
    match node:
        case nodes.FunctionHandle(name):
            yield name
        case nodes.Name(name) if name not in variables:
            yield name
        case nodes.Command(name, words):
            yield name
            yield from _iter_called_names_in_string(name, words[0] if words else "", variables)
        case nodes.Index(nodes.Name(name), (nodes.String(text), *_)):
            yield from _iter_called_names_in_string(name, text, variables)
        case nodes.Function(_, params, _, body):
            variables = set()
            children = [*params, body]
        case nodes.Lambda():
            variables = set(variables)
        case nodes.Assign(targets, value):
            # The value is evaluated before the targets are bound, so `cost = cost(X)` is a call.
            yield from _iter_called_names(value, variables)
            children = list(targets)
        case nodes.For(target, iterable, body):
            yield from _iter_called_names(iterable, variables)
            children = [target, body]
    variables.update(_list_directly_assigned_names(node))
    for child in children:
        yield from _iter_called_names(child, variables)


def _iter_called_names_in_string(function: str, text: str, variables: set[str]) -> Iterator[str]:
    if function in _STRING_EVALUATING_FUNCTIONS:
        with suppress(ParseError):
            yield from _iter_called_names(
                parse_source(text), set(variables) if function == "eval" else set()
            )


def _list_directly_assigned_names(node: Node) -> list[str]:
    match node:
        case nodes.Assign(targets):
            return [name for target in targets for name in _list_target_names(target)]
        case nodes.For(target) | nodes.Increment(_, target):
            return _list_target_names(target)
        case nodes.Variable(name) | nodes.Try(error_name=str(name)):
            return [name]
    return []


def _list_target_names(target: Node) -> list[str]:
    match target:
        case nodes.Name(name):
            return [name]
        case (
            nodes.Index(base) | nodes.CellIndex(base) | nodes.Field(base) | nodes.DynamicField(base)
        ):
            return _list_target_names(base)
    return [name for child in list_children(target) for name in _list_target_names(child)]
