"""Queries on Python AST nodes that need no trace and no source text."""

import ast
from typing import NamedTuple

_MODULE_NAMES = {"np", "numpy", "math", "scipy", "sp", "linalg", "la", "LA", "stats", "statistics"}


class NormalizedCall(NamedTuple):
    """A function or method call. `np.sum(X, 0)` and `X.sum(0)` both have operands X and 0."""

    node: ast.Call
    name: str
    operands: list[ast.expr]
    is_method: bool

    @property
    def is_unqualified(self) -> bool:
        """Whether the callee is a bare name: a Python built-in, or a function imported by name."""
        return isinstance(self.node.func, ast.Name)

    def get_keyword(self, name: str) -> ast.expr | None:
        return next((keyword.value for keyword in self.node.keywords if keyword.arg == name), None)


def normalize_call(node: ast.AST | None) -> NormalizedCall | None:
    match node:
        case ast.Call(ast.Name(name), args):
            return NormalizedCall(node, name, args, is_method=False)
        case ast.Call(ast.Attribute(owner, name), args):
            parts = ast.unparse(owner).split(".")
            if parts[0] in _MODULE_NAMES and all(map(str.isidentifier, parts)):
                return NormalizedCall(node, name, args, is_method=False)
            return NormalizedCall(node, name, [owner, *args], is_method=True)
    return None


def is_module_reference(node: ast.expr) -> bool:
    """Return whether `node` names a numeric module, such as `np.linalg`."""
    return set(ast.unparse(node).split(".")) <= _MODULE_NAMES


def get_literal_number(node: ast.AST | None) -> float | None:
    """Return the value of `node` if it is a numeric literal, optionally negated."""
    match node:
        case ast.Constant(bool()):
            return None
        case ast.Constant(int(value) | float(value)):
            return value
        case ast.UnaryOp(ast.USub(), ast.Constant(int(value) | float(value))):
            return -value
    return None


def get_indexes(node: ast.Subscript) -> list[ast.expr]:
    return node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]


def get_parameter_defaults(statement: ast.stmt) -> dict[str, ast.expr]:
    """Return the default of each parameter that has one, if `statement` defines a function."""
    if not isinstance(statement, ast.FunctionDef):
        return {}
    args = statement.args
    positional = zip(reversed(args.posonlyargs + args.args), reversed(args.defaults), strict=False)
    pairs = [*positional, *zip(args.kwonlyargs, args.kw_defaults, strict=True)]
    return {parameter.arg: default for parameter, default in pairs if default}
