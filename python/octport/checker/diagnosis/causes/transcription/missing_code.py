"""Faults that are repaired with code from the original: a missing term, call or statement."""

import ast
from collections import Counter
from collections.abc import Iterator

import numpy as np

from octport.checker.diagnosis.context import StatementContext
from octport.checker.diagnosis.edits import Edit, FaultDescription, add_markers
from octport.checker.diagnosis.expression_templates import translate_to_port_ast
from octport.checker.diagnosis.localization.similarity import count_octave_tokens
from octport.checker.diagnosis.octave_rewrites import iter_missing_statements, iter_rewrites
from octport.checker.diagnosis.scoring import EditCost
from octport.syntax import nodes, walk_tree

MISSING_TERM = FaultDescription(
    "a part of the original's formula is missing", "put it in", EditCost.FROM_ORIGINAL
)
WRONG_ELEMENTS = FaultDescription(
    "the original picks other elements here", "pick the same ones", EditCost.FROM_ORIGINAL
)
DIFFERENT_EXPRESSION = FaultDescription(
    "this doesn't say what the original says", "write it as Octave has it", EditCost.REWRITE
)

_PYTHON_OPERATORS = {
    "+": "+",
    "-": "-",
    "*": "*",
    ".*": "*",
    "/": "/",
    "./": "/",
    "^": "**",
    ".^": "**",
}


def propose_edits(context: StatementContext) -> Iterator[Edit]:
    if context.octave_line is None:
        return
    yield from _propose_missing_calls(context, context.missing_tokens)
    yield from _propose_missing_terms(
        context, context.octave_line.expression_nodes, context.missing_tokens
    )
    yield from _propose_subscript_edits(context, context.octave_line.expression_nodes)
    for line, changes in iter_missing_statements(context):
        headline = f"a step is missing here: line {line.line_number} of {line.file}"
        yield Edit(MISSING_TERM._replace(headline=headline), None, changes)
    for node, changes in iter_rewrites(context):
        yield Edit(DIFFERENT_EXPRESSION, node, changes)


def _propose_missing_calls(
    context: StatementContext, missing_tokens: Counter[str]
) -> Iterator[Edit]:
    editor = context.editor
    names = list(missing_tokens)
    if "0.5" in missing_tokens:  # possibly an exponent
        names.append("sqrt")
    for name in names:
        is_variable = any(
            definition.name == name for definition in context.alignment.octave_definitions
        )
        module = _find_numpy_module(name)
        if not module or is_variable or name in ("size", "pi", "e", "inf", "nan"):
            continue
        description = FaultDescription(
            f"the original's {name} is missing", "put it in", EditCost.TYPO
        )
        for node in context.value_nodes:
            yield Edit(description, node, editor.wrap_node(node, f"{module}.{name}(", ")"))
        for call in context.iter_calls():
            headline = f"this calls {call.name}, where the original calls {name}"
            description = FaultDescription(headline, f"use {name}", EditCost.TYPO)
            yield Edit(description, call.node, editor.replace_callee(call, f"{module}.{name}"))


def _find_numpy_module(name: str) -> str | None:
    if name in np.__all__:
        return "np"
    return "np.linalg" if name in np.linalg.__all__ else None


def _propose_missing_terms(
    context: StatementContext, octave_nodes: list[nodes.Node], missing_tokens: Counter[str]
) -> Iterator[Edit]:
    literals = [
        node.text
        for node in octave_nodes
        if isinstance(node, nodes.Number) and f"{node.value:g}" in missing_tokens
    ]
    # Each pair is a prefix and a suffix for a node of the port.
    affixes = [
        ("", f" {symbol} {literal}")
        for literal in literals
        for symbol in ("*", "/", "**", "+", "-")
    ]
    affixes += [(f"{literal} {symbol} ", "") for literal in literals for symbol in ("-", "/")]
    for octave_node in octave_nodes:
        if isinstance(octave_node, nodes.Binary):
            affixes += _iter_operand_affixes(context, octave_node, missing_tokens)
    for prefix, suffix in dict.fromkeys(affixes):
        for node in context.value_nodes:
            yield Edit(MISSING_TERM, node, context.editor.wrap_node(node, prefix, suffix))


def _iter_operand_affixes(
    context: StatementContext, operation: nodes.Binary, missing_tokens: Counter[str]
) -> Iterator[tuple[str, str]]:
    """Yield the prefix and suffix that add each operand of `operation` that the port lacks."""
    symbol = _PYTHON_OPERATORS.get(operation.op)
    if symbol is None or operation.op.lstrip(".") not in missing_tokens:
        return
    for operand in (operation.right, operation.left):
        tokens = count_octave_tokens(walk_tree(operand))
        is_missing = (tokens & missing_tokens).total() > tokens.total() / 2 or tokens.total() == 1
        if is_missing and (term := translate_to_port_ast(context, operand)):
            code = add_markers(ast.unparse(term))
            if operand is operation.right:
                yield "", f" {symbol} {code}"
            else:
                yield f"{code} {symbol} ", ""


def _propose_subscript_edits(
    context: StatementContext, octave_nodes: list[nodes.Node]
) -> Iterator[Edit]:
    """Replace a variable or subscript with each subscript of it in `octave_nodes`."""
    translations = [
        translate_to_port_ast(context, node)
        for node in dict.fromkeys(octave_nodes)
        if isinstance(node, nodes.Index)
    ]
    for node in context.nodes:
        name = node.value if isinstance(node, ast.Subscript) else node
        if not isinstance(name, ast.Name) or any(
            subscript.value is node for subscript in context.subscripts
        ):
            continue
        for translation in translations:
            if isinstance(translation, ast.Subscript) and ast.unparse(translation.value) == name.id:
                yield Edit(
                    WRONG_ELEMENTS,
                    node,
                    context.editor.replace_node(node, ast.unparse(translation)),
                )
