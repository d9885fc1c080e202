"""Rewrite `varargout{1}`, `varargout{2}` and so on as named outputs."""

from dataclasses import replace
from typing import Any

from octport.compiler.analysis.names import collect_names
from octport.syntax.nodes import CellIndex, Function, Name, Node, Number, Variable

_MAX_OUTPUTS = 20


def desugar_varargout(function: Function) -> Function:
    """Return `function` unchanged unless every use of varargout has a literal index."""
    if function.outputs[-1:] != (Variable("varargout"),):
        return function
    body = _replace_varargout_items(function.body)
    new_names = collect_names(body) - collect_names(function.body)
    outputs = [Variable(f"varargout{index + 1}") for index in range(len(new_names))]
    if (
        not new_names
        or "varargout" in collect_names(body)
        or new_names != {output.name for output in outputs}
    ):
        return function
    return replace(function, outputs=(*function.outputs[:-1], *outputs), body=body)


def _replace_varargout_items(node: Any) -> Any:
    match node:
        case CellIndex(Name("varargout"), (Number(number),)) if number in range(_MAX_OUTPUTS):
            return Name(f"varargout{number.real:.0f}", span=node.span)
        case tuple():
            return tuple(map(_replace_varargout_items, node))
        case Node():
            names: tuple[str, ...] = node.__match_args__
            return replace(
                node, **{name: _replace_varargout_items(getattr(node, name)) for name in names}
            )
    return node
