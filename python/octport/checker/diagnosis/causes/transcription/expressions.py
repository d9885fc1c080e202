"""Typos within a statement: a wrong operator, literal, variable or function, or an extra term."""

import ast
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from octport.checker.diagnosis.context import StatementContext
from octport.checker.diagnosis.edits import (
    CLOSE_MARKER,
    OPEN_MARKER,
    Edit,
    FaultDescription,
    TextChange,
)
from octport.checker.diagnosis.localization.similarity import OPERATOR_SYMBOLS
from octport.checker.diagnosis.python_syntax import get_literal_number
from octport.checker.diagnosis.scoring import UNSUPPORTED_TYPO_PENALTY, EditCost
from octport.execution.python.error_classification import mentions_name
from octport.syntax import nodes

_CONFUSABLE_OPERATORS = [
    ("+", "-", "*", "/", "**"),
    ("<", "<=", ">", ">="),
    ("==", "!="),
    ("&", "|"),
    ("and", "or"),
]
_COMPARISON_OPERATORS = ("<", "<=", ">", ">=", "==", "!=")
_CONFUSABLE_FUNCTIONS = [
    ("sin", "cos", "tan", "tanh"),
    ("sum", "mean", "prod", "median", "cumsum", "cumprod"),
    ("max", "min"),
    ("argmax", "argmin"),
    ("maximum", "minimum"),
    ("floor", "ceil"),
    ("zeros", "ones"),
    ("zeros_like", "ones_like"),
    ("std", "var"),
    ("exp", "log", "sqrt", "abs", "square"),
    ("any", "all"),
    ("triu", "tril"),
    ("hstack", "vstack"),
    ("sort", "argsort"),
]


_MAX_NEARBY_LITERAL = 4
_MAX_EDITED_LITERALS = 16  # in one statement; `constants` restores a larger table
_MAX_REPLACEMENT_LITERALS = 10
_MAX_REPLACEMENT_VARIABLES = 30
_MAX_SWAPPED_ITEMS = 6


class _TypoFix(NamedTuple):
    headline: str
    advice: str
    node: ast.expr
    changes: list[TextChange]


def propose_edits(context: StatementContext) -> Iterator[Edit]:
    for propose_fixes in (
        _propose_operator_edits,
        _propose_sign_edits,
        _propose_literal_edits,
        _propose_variable_edits,
        _propose_swaps,
        _propose_transposes,
        _propose_function_edits,
        _propose_term_removals,
    ):
        for fix in propose_fixes(context):
            description = FaultDescription(fix.headline, fix.advice, _compute_cost(context, fix))
            yield Edit(description, fix.node, fix.changes)


def _compute_cost(context: StatementContext, fix: _TypoFix) -> float:
    """Return the cost of `fix`, which is higher unless the original's tokens suggest it."""
    octave_names = context.alignment.matcher.octave_variable_names[context.line.function_name]
    tokens = [change.text.strip(OPEN_MARKER + CLOSE_MARKER) for change in fix.changes]
    if any(octave_names.get(token, token) in context.missing_tokens for token in tokens):
        return EditCost.TYPO
    literal = get_literal_number(fix.node)
    if literal is not None and abs(literal) not in context.alignment.original.numbers:
        return EditCost.TYPO
    return EditCost.TYPO + UNSUPPORTED_TYPO_PENALTY


def _propose_operator_edits(context: StatementContext) -> Iterator[_TypoFix]:
    for node in context.nodes:
        match node:
            case (
                ast.BinOp(left, op, right)
                | ast.Compare(left, [op], [right])
                | ast.BoolOp(op, [left, right])
            ):
                old = OPERATOR_SYMBOLS.get(type(op), "")
                for new in _list_replacement_operators(context, old):
                    headline = f"this has {old} where the original needs {new}"
                    changes = context.editor.replace_operator(left, right, new)
                    yield _TypoFix(headline, f"write {new} for {old}", node, changes)


def _list_replacement_operators(context: StatementContext, operator: str) -> list[str]:
    symbols = _list_confusable_tokens(operator, _CONFUSABLE_OPERATORS)
    if operator in _COMPARISON_OPERATORS:
        symbols += [symbol for symbol in _COMPARISON_OPERATORS if context.has_line_token(symbol)]
    return [
        symbol
        for symbol in dict.fromkeys(symbols)
        if symbol != operator and (symbol != "**" or context.has_line_token("^", ".^"))
    ]


def _propose_sign_edits(context: StatementContext) -> Iterator[_TypoFix]:
    editor = context.editor
    nonzero_literals = [node for node in context.nodes if get_literal_number(node)]
    for node in context.value_nodes + nonzero_literals:
        if isinstance(node, ast.UnaryOp):
            changes = editor.replace_node(node, editor.format_code(node.operand))
            yield _TypoFix("this has a sign too many", "drop it", node, changes)
        elif _is_leftmost(context, node) and context.has_line_token("-"):
            yield _TypoFix(
                "a minus sign is missing", "put it in", node, editor.wrap_node(node, "-")
            )


def _is_leftmost(context: StatementContext, node: ast.expr) -> bool:
    parent = context.parents.get(node)
    return (
        not isinstance(parent, ast.Attribute | ast.UnaryOp)
        and getattr(parent, "right", None) is not node
    )


def _propose_literal_edits(context: StatementContext) -> Iterator[_TypoFix]:
    literals = [
        (node, value)
        for node in context.nodes
        if isinstance(node, ast.Constant) and (value := get_literal_number(node)) is not None
    ]
    for node, old in literals[:_MAX_EDITED_LITERALS]:
        for literal, value in (
            _get_octave_literals(context, old) | _get_nearby_literals(old)
        ).items():
            if value != old:
                headline = f"this has {old} where the original needs {literal}"
                changes = context.editor.replace_node(node, literal)
                yield _TypoFix(headline, f"write {literal} for {old}", node, changes)


def _get_octave_literals(context: StatementContext, number: float) -> dict[str, float]:
    """Return the original's literals by text: the paired line's, then those nearest to `number`."""
    line_nodes = context.octave_line.expression_nodes if context.octave_line else []
    line_values = {node.value for node in line_nodes if isinstance(node, nodes.Number)}
    numbers = context.alignment.original.numbers
    values = [
        value
        for value in numbers
        if value in line_values or value not in (0, 1, 2) or not context.octave_line
    ]
    values.sort(key=lambda value: (value not in line_values, abs(value - number)))
    return {numbers[value][0]: value for value in values[:_MAX_REPLACEMENT_LITERALS]}


def _get_nearby_literals(number: float) -> dict[str, int]:
    """Return the small integers within 2 of the integer `number`, keyed by their text."""
    if not isinstance(number, int):
        return {}
    values = [number + offset for offset in (1, -1, 2, -2)]
    return {str(value): value for value in values if 0 <= value <= _MAX_NEARBY_LITERAL}


def _propose_variable_edits(context: StatementContext) -> Iterator[_TypoFix]:
    """Replace an undefined name with any variable, and a scalar or array with another one."""
    is_array_by_name = {
        definition.name: bool(definition.events[0].snapshot.shape)
        for definition in context.alignment.python_definitions
        if definition.function_name in (context.line.function_name, "<module>")
        and definition.kind != "return"
        and definition.events
    }
    name_nodes = [node for node in context.nodes if isinstance(node, ast.Name)]
    for node in name_nodes:
        if isinstance(node.ctx, ast.Store):
            is_array_by_name.setdefault(node.id, False)
    octave_names = context.alignment.matcher.octave_variable_names[context.line.function_name]
    names = list(is_array_by_name)
    if len(names) > _MAX_REPLACEMENT_VARIABLES:
        names.sort(key=lambda name: octave_names.get(name, name) not in context.missing_tokens)
    for node in name_nodes:
        is_undefined = mentions_name(context.alignment.fault.error, node.id)
        for name in names[:_MAX_REPLACEMENT_VARIABLES]:
            is_array = is_array_by_name[name]
            if name != node.id and (is_undefined or is_array == is_array_by_name.get(node.id)):
                headline = f"this uses {node.id}, where the original uses what you call {name}"
                changes = context.editor.replace_node(node, name)
                yield _TypoFix(headline, f"write {name} for {node.id}", node, changes)


def _propose_swaps(context: StatementContext) -> Iterator[_TypoFix]:
    editor = context.editor
    headline = "these two are the other way round in the original"
    source = context.line.source
    for node in context.nodes:
        match node:
            case ast.BinOp(left, ast.Sub() | ast.Div() | ast.MatMult() | ast.Pow(), right):
                operands = [left, right]
            case ast.Tuple(items) | ast.List(items) | ast.Call(args=items):
                operands = items[:_MAX_SWAPPED_ITEMS]
            case _:
                continue
        for first, second in combinations(operands, 2):
            changes = [
                TextChange(*source.get_span(first), editor.format_code(second)),
                TextChange(*source.get_span(second), editor.format_code(first)),
            ]
            yield _TypoFix(headline, "swap them", node, changes)


def _propose_transposes(context: StatementContext) -> Iterator[_TypoFix]:
    for node in context.value_nodes:
        if not context.trace.has_ndim(node, 2) or _is_transpose(node):
            continue
        changes = context.editor.transpose_node(node)
        if _is_transpose(context.parents.get(node)):
            yield _TypoFix(
                "the original does not transpose this", "drop the transpose", node, changes
            )
        else:
            yield _TypoFix("the original transposes this", "transpose it", node, changes)


def _is_transpose(node: ast.AST | None) -> bool:
    return isinstance(node, ast.Attribute) and node.attr == "T"


def _propose_function_edits(context: StatementContext) -> Iterator[_TypoFix]:
    for call in context.iter_calls():
        _, end = context.line.source.get_span(call.node.func)
        for name in _list_confusable_tokens(call.name, _CONFUSABLE_FUNCTIONS):
            headline = f"this calls {call.name}, where the original calls for {name}"
            changes = [TextChange(end - len(call.name), end, name)]
            yield _TypoFix(headline, f"use {name}", call.node, changes)


def _propose_term_removals(context: StatementContext) -> Iterator[_TypoFix]:
    editor = context.editor
    headline = "the original doesn't have this part"
    for node in context.iter_binary_ops("+", "-", "*", "/", "**"):
        for removed, remaining in ((node.right, node.left), (node.left, node.right)):
            changes = editor.replace_node(node, editor.format_code(remaining))
            yield _TypoFix(
                headline, f"leave out {editor.format_snippet(removed)}", removed, changes
            )
    for call in context.iter_calls():
        if len(call.operands) == 1:
            changes = editor.replace_node(call.node, editor.format_code(call.operands[0]))
            yield _TypoFix(headline, f"leave out {call.name}", call.node, changes)


def _list_confusable_tokens(token: str, groups: list[tuple[str, ...]]) -> list[str]:
    return [other for group in groups if token in group for other in group if other != token]
