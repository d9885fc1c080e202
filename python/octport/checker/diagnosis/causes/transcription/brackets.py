"""Missing, extra or misplaced parentheses."""

import ast
from collections.abc import Iterator
from itertools import combinations

from octport.checker.diagnosis.context import StatementContext
from octport.checker.diagnosis.edits import (
    CLOSE_MARKER,
    OPEN_MARKER,
    Edit,
    FaultDescription,
    add_markers,
)
from octport.checker.diagnosis.localization.similarity import OPERATOR_SYMBOLS
from octport.checker.diagnosis.scoring import EditCost

MISPLACED_PARENTHESES = FaultDescription(
    "the brackets group this differently from the original", "move the brackets", EditCost.TYPO
)
_MAX_OPERANDS = 10


def propose_edits(context: StatementContext) -> Iterator[Edit]:
    for node in context.nodes:
        regroupings: list[str] = []
        if isinstance(node, ast.BinOp) and not isinstance(context.parents.get(node), ast.BinOp):
            regroupings += _iter_regroupings(context, node)
        regroupings += _iter_call_regroupings(context, node)
        for code in regroupings:
            yield Edit(MISPLACED_PARENTHESES, node, context.editor.replace_node(node, code))


def _iter_regroupings(context: StatementContext, formula: ast.expr) -> Iterator[str]:
    """Yield the code of `formula` with one pair of parentheses added, removed or moved."""
    editor = context.editor
    operands: list[str] = []
    operators: list[str] = []
    groups: set[tuple[int, int]] = set()  # the first and last operand index of each pair

    def flatten_operands(node: ast.expr) -> None:
        first = len(operands)
        if isinstance(node, ast.BinOp) and type(node.op) in OPERATOR_SYMBOLS:
            flatten_operands(node.left)
            operators.append(OPERATOR_SYMBOLS[type(node.op)])
            flatten_operands(node.right)
            if node is not formula and editor.is_parenthesized(node):
                groups.add((first, len(operands) - 1))
        else:
            operands.append(editor.format_code(node))

    flatten_operands(formula)
    if len(operands) > _MAX_OPERANDS:
        return
    spans = list(combinations(range(len(operands)), 2))
    for span in spans:
        yield _format_grouping(operands, operators, groups ^ {span})
    for old_span in sorted(groups):
        for span in spans:
            shares_one_end = len(set(old_span) & set(span)) == 1
            if shares_one_end:
                yield _format_grouping(operands, operators, groups ^ {old_span, span})


def _format_grouping(
    operands: list[str], operators: list[str], groups: set[tuple[int, int]]
) -> str:
    marked_operands = list(operands)
    for first, last in groups:
        marked_operands[first] = OPEN_MARKER + marked_operands[first]
        marked_operands[last] += CLOSE_MARKER
    code = marked_operands[0]
    for operator, operand in zip(operators, marked_operands[1:], strict=True):
        code += f" {operator} {operand}"
    return code


def _iter_call_regroupings(context: StatementContext, node: ast.expr) -> Iterator[str]:
    """Yield `f(a / b)` for `f(a) / b`, and the reverse. Unary minus is treated as a call."""
    source = context.line.source
    format_code = context.editor.format_code

    def format_call(call: ast.Call, argument: str) -> str:
        keywords = map(source.get_segment, call.keywords)
        return f"{source.get_segment(call.func)}({', '.join([argument, *keywords])})"

    match node:
        case ast.BinOp(ast.Call(args=[argument]) as call, op, right):
            yield format_call(call, _format_binary(format_code(argument), op, format_code(right)))
        case ast.UnaryOp(ast.USub(), ast.BinOp(left, op, right)):
            yield _format_binary(add_markers("-" + format_code(left)), op, format_code(right))
        case ast.BinOp(ast.UnaryOp(ast.USub(), left), op, right):
            yield "-" + add_markers(_format_binary(format_code(left), op, format_code(right)))
        case ast.Call(args=[ast.BinOp(left, op, right)]):
            yield _format_binary(format_call(node, format_code(left)), op, format_code(right))
            yield _format_binary(format_code(left), op, format_call(node, format_code(right)))


def _format_binary(left: str, op: ast.operator, right: str) -> str:
    return f"{left} {OPERATOR_SYMBOLS.get(type(op))} {right}"
