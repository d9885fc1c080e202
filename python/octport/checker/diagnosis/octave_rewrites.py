"""Edits derived from the Octave source: a translated statement, or one that the port lacks."""

import ast
from collections.abc import Iterator

from octport.checker.diagnosis.context import StatementContext
from octport.checker.diagnosis.edits import TextChange
from octport.checker.diagnosis.expression_templates import translate_to_port_ast
from octport.checker.diagnosis.localization.octave_lines import OctaveLine
from octport.checker.diagnosis.source_editor import SourceEditor
from octport.execution.python.statements import list_returned_expressions
from octport.syntax import nodes


def iter_rewrites(context: StatementContext) -> Iterator[tuple[ast.expr, list[TextChange]]]:
    """Yield the smallest node that differs from the translated Octave line, and its replacement."""
    editor = context.editor
    statement = context.statement
    for definition, octave_definition in context.alignment.definition_pairs.items():
        octave_line = octave_definition.line
        if (
            definition.line is not context.line
            or not octave_line.main_expression
            or isinstance(statement, ast.For)
        ):
            continue
        actual = _get_defined_value(context, definition.index)
        expected = translate_to_port_ast(context, _desugar_assigned_value(octave_line))
        if actual is None or expected is None:
            continue
        if isinstance(statement, ast.AugAssign):
            expected = _get_update_operand(statement, expected)
        if expected is not None:
            old, new = _find_smallest_difference(actual, expected)
            yield old, editor.replace_node(old, ast.unparse(new))
        is_assignment = isinstance(statement, ast.Assign | ast.AugAssign)
        if is_assignment and (code := _translate_assignment(context, octave_line)):
            yield actual, editor.replace_node(statement, code)


def _get_defined_value(context: StatementContext, index: int) -> ast.expr | None:
    """Return the expression for the statement's definition at `index`."""
    if isinstance(context.statement, ast.Return):
        return list_returned_expressions(context.statement)[index]
    value = context.line.main_expression
    if isinstance(value, ast.Tuple) and isinstance(context.statement, ast.Assign):
        return value.elts[min(index, len(value.elts) - 1)]
    return value


def _get_update_operand(statement: ast.AugAssign, value: ast.expr) -> ast.expr | None:
    """Return `y` if `statement` is `x += ...` and `value` is `x + y`, for any operator."""
    if (
        isinstance(value, ast.BinOp)
        and _is_same_node(value.left, statement.target)
        and _is_same_node(value.op, statement.op)
    ):
        return value.right
    return None


def iter_missing_statements(
    context: StatementContext,
) -> Iterator[tuple[OctaveLine, list[TextChange]]]:
    """Yield each unpaired neighbour of the Octave line, and the changes that insert it."""
    editor = context.editor
    alignment = context.alignment
    paired_lines = {definition.line for definition in alignment.definition_pairs.values()}
    if context.octave_line is None or isinstance(context.statement, ast.FunctionDef):
        return
    function = context.octave_line.function
    lines = [line for line in alignment.octave_lines if line.function is function]
    index = lines.index(context.octave_line)
    parent = context.line.parent
    for offset, insert in ((-1, editor.insert_before), (1, editor.insert_after)):
        if not 0 <= index + offset < len(lines):
            continue
        neighbour = lines[index + offset]
        if neighbour not in paired_lines and (code := _translate_assignment(context, neighbour)):
            yield neighbour, insert(code)
            # The first Octave statement after a loop has no preceding neighbour at its own depth.
            if parent and parent.is_loop and offset > 0:
                yield neighbour, SourceEditor(parent).insert_after(code)


def _translate_assignment(context: StatementContext, line: OctaveLine) -> str | None:
    match line.node:
        case nodes.ExpressionStatement(nodes.Assign((target,)) | nodes.Increment(target=target)):
            value = _desugar_assigned_value(line)
            left = translate_to_port_ast(context, target)
            right = translate_to_port_ast(context, value)
            if isinstance(left, ast.BinOp) and right:  # the port's counter is zero-based
                left = left.left
                right = translate_to_port_ast(context, nodes.Binary("-", value, nodes.Number(1)))
            if isinstance(left, ast.Name | ast.Subscript) and right:
                return f"{ast.unparse(left)} = {ast.unparse(right)}"
    return None


def _desugar_assigned_value(line: OctaveLine) -> nodes.Expression:
    """Return the expression that `line` assigns, with `+=` and `++` expanded."""
    match line.node:
        case nodes.ExpressionStatement(nodes.Assign((target,), value, op)) if op != "=":
            return nodes.Binary(op[:-1], target, value)
        case nodes.ExpressionStatement(nodes.Increment(op, target)):
            return nodes.Binary(op[0], target, nodes.Number(1))
    return line.main_expression or nodes.Colon()


def _find_smallest_difference(actual: ast.expr, expected: ast.expr) -> tuple[ast.expr, ast.expr]:
    if type(actual) is type(expected) and not isinstance(actual, ast.Attribute):
        actual_children = list(ast.iter_child_nodes(actual))
        expected_children = list(ast.iter_child_nodes(expected))
        differing_pairs = [
            pair
            for pair in zip(actual_children, expected_children, strict=False)
            if not _is_same_node(*pair)
        ]
        if len(actual_children) == len(expected_children) and len(differing_pairs) == 1:
            old, new = differing_pairs[0]
            is_index = isinstance(actual, ast.Subscript) and old is actual.slice
            if isinstance(old, ast.expr) and isinstance(new, ast.expr) and not is_index:
                return _find_smallest_difference(old, new)
    return actual, expected


def _is_same_node(first: ast.AST, second: ast.AST) -> bool:
    return type(first) is type(second) and ast.unparse(first) == ast.unparse(second)
