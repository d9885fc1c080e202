"""Lambda lifting: pass the variables that a nested function captures as extra arguments."""

from dataclasses import replace
from typing import NamedTuple

from octport.compiler.analysis.names import find_assigned_variables, walk_scope
from octport.syntax import walk_tree
from octport.syntax.nodes import Function, FunctionHandle, Name, Variable

_ARGUMENT_COUNT_NAMES = {"nargin", "varargin", "exist"}


class LiftedFunction(NamedTuple):
    function: Function  # with `captured_variables` as its last parameters
    captured_variables: tuple[str, ...]
    unsupported_reason: str | None  # a phrase that follows the function's name


def desugar_nested_functions(parent: Function) -> list[LiftedFunction]:
    nested = {node.name: node for node in parent.body.code_statements if isinstance(node, Function)}
    assigned_in_nested = (
        find_assigned_variables(function.body) - _get_signature_names(function)
        for function in nested.values()
    )
    variables = _get_signature_names(parent) | find_assigned_variables(parent.body)
    variables |= _collect_referenced_names(parent) & set().union(*assigned_in_nested)
    captured = {
        name: (_collect_referenced_names(function) & variables) - _get_signature_names(function)
        for name, function in nested.items()
    }
    for _ in nested:  # propagate captured variables from callees to callers, transitively
        for name, function in nested.items():
            captured[name].update(
                *(
                    captured[callee]
                    for callee in _collect_referenced_names(function) & nested.keys()
                )
            )
    return [_hoist_function(function, captured[name]) for name, function in nested.items()]


def _hoist_function(function: Function, captured: set[str]) -> LiftedFunction:
    unsupported_reason = None
    if reassigned := captured & (
        find_assigned_variables(function.body) | _get_signature_names(function)
    ):
        unsupported_reason = (
            f"sets {min(reassigned)}, a variable of the enclosing function: return it instead"
        )
    elif any(isinstance(node, Function) for node in walk_tree(function.body)):
        unsupported_reason = "is nested, and contains another nested function"
    elif captured and _collect_referenced_names(function) & _ARGUMENT_COUNT_NAMES:
        unsupported_reason = "is nested, and uses nargin, varargin or exist"
    captured_variables = tuple(sorted(captured))
    params = (*function.params, *map(Variable, captured_variables))
    return LiftedFunction(replace(function, params=params), captured_variables, unsupported_reason)


def _get_signature_names(function: Function) -> set[str]:
    return {variable.name for variable in (*function.params, *function.outputs)}


def _collect_referenced_names(function: Function) -> set[str]:
    nodes = walk_scope(function.body)
    return {node.name for node in nodes if isinstance(node, Name | FunctionHandle)}
