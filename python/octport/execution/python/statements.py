"""Static queries on a Python statement: its nodes, its extent and the names that it modifies."""

import ast
from collections.abc import Iterator

_IN_PLACE_METHODS = {"append", "extend", "insert", "sort", "reverse", "fill", "resize", "pop"}
_IN_PLACE_FUNCTIONS = {"fill_diagonal", "put", "place", "putmask", "copyto", "shuffle", "at"}


def iter_own_nodes(statement: ast.stmt) -> Iterator[ast.AST]:
    """Yield the descendants of `statement` in pre-order, excluding nested statements."""
    pending = list(ast.iter_child_nodes(statement))[::-1]
    while pending:
        node = pending.pop()
        if not isinstance(node, ast.stmt | ast.ExceptHandler | ast.match_case):
            yield node
            pending += list(ast.iter_child_nodes(node))[::-1]


def get_last_own_line(statement: ast.stmt) -> int:
    """Return the last line of `statement`, or of its header if it has a body."""
    if not hasattr(statement, "body"):
        return statement.end_lineno or statement.lineno
    end_lines = [getattr(node, "end_lineno", 0) for node in iter_own_nodes(statement)]
    return max([statement.lineno, *end_lines])


def list_modified_names(statement: ast.stmt) -> list[str]:
    """Return the variables that `statement` assigns or modifies in place."""
    match statement:
        case ast.Assign(targets):
            return [name for target in targets for name in _list_target_names(target)]
        case ast.AugAssign(target) | ast.AnnAssign(target) | ast.For(target):
            return _list_target_names(target)
        case ast.Expr(ast.Call(ast.Attribute(owner, method), args, keywords)):
            if method in _IN_PLACE_FUNCTIONS and args:
                return _list_target_names(args[0])
            if outputs := [keyword.value for keyword in keywords if keyword.arg == "out"]:
                return _list_target_names(outputs[0])
            return _list_target_names(owner) if method in _IN_PLACE_METHODS else []
    return []


def get_assigned_field(statement: ast.stmt) -> str:
    """Return `a` if `statement` assigns to `s["a"]` or `s.a`, or to a part of it, and else ""."""
    match statement:
        case ast.Assign([target]) | ast.AugAssign(target):
            return _get_field_name(target)
    return ""


def _get_field_name(target: ast.expr) -> str:
    match target:
        case ast.Subscript(ast.Name(), ast.Constant(str(name))) | ast.Attribute(ast.Name(), name):
            return name
        case ast.Subscript(base) | ast.Attribute(base):
            return _get_field_name(base)
    return ""


def list_returned_expressions(statement: ast.Return) -> list[ast.expr]:
    if isinstance(statement.value, ast.Tuple):
        return statement.value.elts
    return [statement.value] if statement.value else []


def _list_target_names(target: ast.expr) -> list[str]:
    match target:
        case ast.Name(name):
            return [name]
        case ast.Tuple(elements) | ast.List(elements):
            return [name for element in elements for name in _list_target_names(element)]
        case ast.Subscript(value) | ast.Attribute(value) | ast.Starred(value):
            return _list_target_names(value)
    return []
