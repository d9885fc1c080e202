"""The predicates and violations of the rules on anonymous functions."""

from collections.abc import Set
from dataclasses import replace

from octport.execution.values import Handle
from octport.syntax import ParseError, nodes, parse_expression, walk_tree


def is_anonymous_function(value: object) -> bool:
    try:
        function = parse_expression(value.text) if isinstance(value, Handle) else None
    except ParseError:
        return False
    return isinstance(function, nodes.Lambda) and bool(function.params)


def is_linear(handle: Handle) -> bool:
    function = _parse_handle(handle)
    return _is_affine(function.body, {nodes.Name(param.name) for param in function.params})


def is_autonomous(handle: Handle) -> bool:
    """Return whether `handle` ignores the first of several parameters, as in `@(t, y) -y`."""
    function = _parse_handle(handle)
    first_name = nodes.Name(function.params[0].name)
    return len(function.params) > 1 and first_name not in walk_tree(function.body)


def add_sine_term(handle: Handle, *, of_first_parameter: bool) -> Handle:
    """Add a small multiple of the sine of the first parameter, or else of the result."""
    function = _parse_handle(handle)
    names = [param.name for param in function.params]
    body = handle.text[handle.text.index(")") + 1 :].strip()
    argument = names[0] if of_first_parameter else body
    return replace(handle, text=f"@({', '.join(names)}) ({body}) + sin ({argument}) / 8")


def _parse_handle(handle: Handle) -> nodes.Lambda:
    function = parse_expression(handle.text)
    assert isinstance(function, nodes.Lambda)
    return function


def _is_affine(node: nodes.Node, parameters: Set[nodes.Node]) -> bool:
    match node:
        case nodes.Binary("+" | "-") | nodes.Unary("+" | "-" | "'") | nodes.Matrix():
            return all(_is_affine(child, parameters) for child in nodes.list_children(node))
        case nodes.Binary("*" | ".*", left, right) if parameters.isdisjoint(walk_tree(left)):
            return _is_affine(right, parameters)
        case nodes.Binary("*" | ".*" | "/" | "./", left, right):
            return _is_affine(left, parameters) and parameters.isdisjoint(walk_tree(right))
        case nodes.Index(base) if base in parameters:
            return True
    return node in parameters or parameters.isdisjoint(walk_tree(node))
