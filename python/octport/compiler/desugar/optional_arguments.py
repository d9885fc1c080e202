"""Find the parameters that a caller may omit, and their default values."""

from collections.abc import Iterator

from octport.compiler.analysis.names import walk_scope
from octport.syntax.nodes import (
    Assign,
    Binary,
    Branch,
    Expression,
    ExpressionStatement,
    Function,
    If,
    Index,
    Name,
    Node,
    Number,
    Statement,
    String,
    Unary,
)

_NARGIN_NODES = (Name("nargin"), Index(Name("nargin"), ()))


def parse_nargin_comparison(node: Node) -> tuple[str, int] | None:
    """Normalize a comparison of nargin to <, >=, == or !=, such as `nargin <= 2` to ("<", 3)."""
    match node:
        case Binary(op, left, Number(float(count) | int(count))) if left in _NARGIN_NODES:
            if op in ("<=", ">"):
                return {"<=": "<", ">": ">="}[op], int(count) + 1
            if op in ("<", ">=", "==", "!="):
                return op, int(count)
    return None


def count_required_arguments(function: Function) -> int:
    """Return the number of parameters before the first one whose absence `function` handles."""
    names = [param.name for param in function.params if param.name != "varargin"]
    candidate_counts = [len(names)]
    comparison_count = 0
    for node in walk_scope(function.body):
        if comparison := parse_nargin_comparison(node):
            op, count = comparison
            candidate_counts.append(
                count if op in ("==", "!=") and count < len(names) else count - 1
            )
            comparison_count += 1
        match node:
            case Index(Name("exist"), (String(name), *_)) if name in names:
                candidate_counts.append(names.index(name))
    if comparison_count < _count_nargin_references(function):
        candidate_counts.append(0)
    return max(min(candidate_counts), 0)


def find_literal_defaults(function: Function) -> dict[str, tuple[If, Expression]]:
    """Return the defaults that leading statements like `if nargin < 3, tol = 1e-6; end` set.

    Return none if `function` also uses nargin elsewhere, or calls exist.
    """
    defaults = dict(_iter_leading_defaults(function))
    calls_exist = any(node == Name("exist") for node in walk_scope(function.body))
    return (
        defaults if len(defaults) == _count_nargin_references(function) and not calls_exist else {}
    )


def _iter_leading_defaults(function: Function) -> Iterator[tuple[str, tuple[If, Expression]]]:
    names = [param.name for param in function.params]
    for statement in function.body.code_statements:
        if not isinstance(statement, If) or statement.else_body or statement.branches[1:]:
            return
        default = _match_default_assignment(statement.branches[0], names)
        if default is None:
            return
        name, value = default
        yield name, (statement, value)


def _match_default_assignment(branch: Branch, names: list[str]) -> tuple[str, Expression] | None:
    body: tuple[Statement, ...] = branch.body.code_statements
    match body:
        case (ExpressionStatement(Assign((Name(name),), value, "="), False),) if name in names:
            literal = value.operand if isinstance(value, Unary) else value
            tests_for_absence = parse_nargin_comparison(branch.test) == ("<", names.index(name) + 1)
            return (
                (name, value)
                if tests_for_absence and isinstance(literal, Number | String)
                else None
            )
    return None


def _count_nargin_references(function: Function) -> int:
    return sum(node == Name("nargin") for node in walk_scope(function.body))
