"""Edits that replace a wrong form of a library entry with its right form."""

import ast
from collections.abc import Iterator

from octport.checker.diagnosis import scoring
from octport.checker.diagnosis.context import StatementContext
from octport.checker.diagnosis.edits import Edit, FaultDescription, TextChange, add_markers
from octport.checker.diagnosis.expression_templates import translate_to_port_ast
from octport.checker.diagnosis.localization.octave_lines import OctaveLine
from octport.checker.diagnosis.pitfalls.matching import PatternMatch, match_pattern
from octport.checker.diagnosis.pitfalls.patterns import (
    Operation,
    Pattern,
    Pitfall,
    load_pitfalls,
    parse_operation,
)
from octport.checker.diagnosis.python_syntax import normalize_call
from octport.execution.trace import Snapshot
from octport.library.pattern_variables import PatternVariable
from octport.syntax import nodes
from octport.syntax.text_edits import apply_text_edits

_DEFAULT_CAUSE = "lookalike"
_SHAPES_BY_RANK = ({"scalar"}, {"row", "column"}, {"matrix"})
_INT64_SIZE = 8


def propose_library_edits(context: StatementContext) -> Iterator[tuple[str, Edit]]:
    """Yield a cause and an edit for each pitfall of the original that the statement matches."""
    proposed = set()
    for line, operation in _iter_operations(context):
        penalty = 0 if line is context.octave_line else scoring.UNPAIRED_OPERATION_PENALTY
        for pitfall in load_pitfalls(operation.name):
            for form, cost in _iter_applicable_forms(pitfall, operation):
                for node, changes in _iter_replacements(context, pitfall, operation, form):
                    if (key := tuple(changes)) not in proposed:
                        proposed.add(key)
                        description = _describe_pitfall(context, pitfall, node, cost + penalty)
                        cause = pitfall.entry.cause or _DEFAULT_CAUSE
                        yield cause, Edit(description, node, changes, line)


def _iter_operations(context: StatementContext) -> Iterator[tuple[OctaveLine, Operation]]:
    """Yield the operations of the paired Octave line, then the calls of other functions."""
    if line := context.octave_line:
        operations = filter(None, map(parse_operation, line.expression_nodes))
        yield from ((line, operation) for operation in dict.fromkeys(operations))
    for name, arguments, other_line in context.alignment.original.calls:
        if not line or name not in line.tokens:
            yield other_line, Operation(name, arguments)


def _iter_applicable_forms(
    pitfall: Pitfall, operation: Operation
) -> Iterator[tuple[Pattern, float]]:
    """Yield each form of `pitfall` with its cost, if `operation` has the entry's options."""
    expected, actual = pitfall.operation.arguments, operation.arguments
    for index, argument in enumerate(expected):
        if isinstance(argument, nodes.String | nodes.Number) and (
            index >= len(actual) or _get_literal(argument) != _get_literal(actual[index])
        ):
            return
    if pitfall.wrong_form:
        yield pitfall.wrong_form, scoring.WRONG_FORM_COST
    if len(expected) == len(actual):
        yield from ((form, scoring.LOOKALIKE_FORM_COST) for form in pitfall.lookalike_forms)


def _get_literal(node: nodes.Expression) -> object:
    if isinstance(node, nodes.String):
        return node.value.lower()
    return node.value if isinstance(node, nodes.Number) else None


def _iter_replacements(
    context: StatementContext, pitfall: Pitfall, operation: Operation, form: Pattern
) -> Iterator[tuple[ast.expr, list[TextChange]]]:
    """Yield each node that matches `form`, and the changes that put the right form there."""
    editor = context.editor
    for node, replaced, prefix in _iter_match_targets(context, form):
        match = match_pattern(form, node, pitfall.variables)
        if not match or not _has_compatible_types(context, pitfall, match):
            continue
        if not _is_right_already(pitfall, node, match) and (
            code := _format_right_form(context, pitfall, operation, match)
        ):
            highlighted = (
                replaced if isinstance(replaced, ast.expr) else context.line.main_expression
            )
            assert highlighted
            yield highlighted, editor.replace_node(replaced, prefix + code)


def _iter_match_targets(
    context: StatementContext, form: Pattern
) -> Iterator[tuple[ast.AST, ast.expr | ast.stmt, str]]:
    """Yield the code to match, the node that a match replaces, and a prefix for the new code."""
    statement = context.statement
    for node in (statement, *context.nodes):
        if type(node) is type(form):
            yield node, node, ""
    match form, statement:
        # `a, _ = f(x)` is `a = f(x)[0]`.
        case ast.Subscript(slice=ast.Constant(int(index))), ast.Assign([ast.Tuple(targets)], value):
            for target in targets[index : index + 1]:
                prefix = f"{context.line.source.get_segment(target)} = "
                yield ast.Subscript(value, ast.Constant(index)), statement, prefix


def _has_compatible_types(context: StatementContext, pitfall: Pitfall, match: PatternMatch) -> bool:
    return all(
        _has_type(snapshot, variable)
        for variable in pitfall.pattern_variables
        if (node := match.bindings.get(variable.name))
        and (snapshot := context.trace.get_snapshot(node))
    )


def _has_type(value: Snapshot, variable: PatternVariable) -> bool:
    dtype = value.elements.dtype
    if variable.dtypes == ["narrow"] and (dtype.kind not in "iu" or dtype.itemsize == _INT64_SIZE):
        return False
    if len(value.shape) >= len(_SHAPES_BY_RANK):
        return not {"stack", "matrix"}.isdisjoint(variable.shapes)
    # A singleton dimension may be one of a smaller value, or the sample's coincidence.
    ranks = range(len(value.shape) - value.shape.count(1), len(value.shape) + 1)
    return any(not _SHAPES_BY_RANK[rank].isdisjoint(variable.shapes) for rank in ranks)


def _is_right_already(pitfall: Pitfall, node: ast.AST, match: PatternMatch) -> bool:
    right = match_pattern(pitfall.right_form, node, pitfall.variables)
    if right is None or right.has_extra_option or right.has_other_module:
        return False
    return right.bindings == match.bindings


def _format_right_form(
    context: StatementContext, pitfall: Pitfall, operation: Operation, match: PatternMatch
) -> str | None:
    """Return the right form with the port's operands, or None if one is unknown."""
    source = context.line.source
    octave_arguments = dict(zip(pitfall.argument_names, operation.arguments, strict=False))
    edits = []
    for node in ast.walk(pitfall.right_form):
        if isinstance(node, ast.Name) and node.id in pitfall.variables:
            if bound := match.bindings.get(node.id):
                code = source.get_segment(bound)
            elif node.id in octave_arguments and (
                translation := translate_to_port_ast(context, octave_arguments[node.id])
            ):
                code = ast.unparse(translation)
            else:
                return None
            code = code if code.isidentifier() else add_markers(code)
            edits.append((node.col_offset, node.end_col_offset or 0, code))
        elif call := normalize_call(node):
            end = (call.node.end_col_offset or 0) - len(")")
            edits += [
                (end, end, f", {source.get_segment(keyword)}")
                for name, keyword in match.extra_keywords
                if name == call.name and not call.get_keyword(keyword.arg or "")
            ]
    return apply_text_edits(pitfall.right_code, edits)


def _describe_pitfall(
    context: StatementContext, pitfall: Pitfall, node: ast.expr, cost: float
) -> FaultDescription:
    name = pitfall.operation.name
    call = normalize_call(node)
    subject = context.editor.format_snippet(call.node.func if call and not call.is_method else node)
    notes = (other.entry.note for other in [pitfall, *load_pitfalls(name)])
    return FaultDescription(
        f"{subject} does not compute what Octave's {name} does here",
        f"compute it as Octave's {name} does",
        cost,
        next(filter(None, notes), ""),
    )
