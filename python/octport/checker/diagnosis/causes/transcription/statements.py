"""Faults across statements: order, indentation, returns and simultaneous updates."""

import ast
from collections.abc import Iterator

from octport.checker.diagnosis.context import StatementContext
from octport.checker.diagnosis.edits import Edit, FaultDescription, TextChange
from octport.checker.diagnosis.localization.similarity import OPERATOR_SYMBOLS
from octport.checker.diagnosis.scoring import EditCost
from octport.checker.diagnosis.source_editor import SourceEditor

WRONG_STATEMENT_ORDER = FaultDescription(
    "these steps come in another order in the original", "move the line", EditCost.TYPO
)
OVER_INDENTED = FaultDescription(
    "this line is indented too far, so it runs too often or too soon", "move it out", EditCost.TYPO
)
UNDER_INDENTED = FaultDescription("this line belongs inside the block", "move it in", EditCost.TYPO)
PRINT_INSTEAD_OF_RETURN = FaultDescription(
    "print shows the answer, but gives the caller nothing", "return it", EditCost.TYPO
)
TOO_FEW_RETURN_VALUES = FaultDescription(
    "this returns fewer results than the original", "return them all"
)
SEQUENTIAL_UPDATE = FaultDescription(
    "the second update uses the new value of the first, and the original uses the old one",
    "update both at once",
    EditCost.TYPO,
)


_MAX_MOVE_DISTANCE = 3  # in statements
_JUMP_TYPES = (ast.Return, ast.Raise, ast.Break, ast.Continue)


def propose_edits(context: StatementContext) -> Iterator[Edit]:
    if context.line.parent is None or isinstance(context.statement, ast.FunctionDef):
        return
    if _can_move_statement(context):
        for description, anchor, after in _iter_move_destinations(context):
            if not _creates_dead_code(context, anchor, after=after):
                yield _build_move_edit(context, description, anchor, after=after)
    yield from _propose_assignment_edits(context)
    yield from _propose_simultaneous_update(context)
    if isinstance(context.statement, ast.While):
        yield from _propose_counter_increment(context)
    if context.line is context.function_contexts[-1].line:
        yield from _propose_return_edits(context)


def _propose_return_edits(context: StatementContext) -> Iterator[Edit]:
    editor = context.editor
    alignment = context.alignment
    function_name = context.line.function_name
    if function_name != alignment.failing_port.bound_port.function_name:
        return
    python_names = {
        octave_name: name
        for name, octave_name in alignment.matcher.octave_variable_names[function_name].items()
    }
    names = ", ".join(
        python_names.get(name, name) for name in alignment.failing_port.signature.outputs
    )
    if isinstance(context.statement, ast.Return) and (returned := context.statement.value):
        if None in alignment.fault.result_indexes:
            yield Edit(
                TOO_FEW_RETURN_VALUES,
                returned,
                editor.replace_node(context.statement, f"return {names}"),
            )
    elif not alignment.mismatched_outputs:
        description = FaultDescription(
            "Octave returns its outputs by itself, and Python needs to be told",
            "return them",
            EditCost.LOW,
        )
        for call in context.iter_calls("print"):
            changes = editor.replace_node(
                context.statement, f"return {editor.format_code(call.operands[-1])}"
            )
            yield Edit(PRINT_INSTEAD_OF_RETURN, call.node, changes)
        *_, top_level_line, _function_line = context.line, *context.line.ancestors
        yield Edit(description, None, SourceEditor(top_level_line).insert_after(f"return {names}"))


def _propose_counter_increment(context: StatementContext) -> Iterator[Edit]:
    body = [other for other in context.function_contexts if context.line in other.line.ancestors]
    last_statement = [other for other in body if other.line.parent is context.line][-1]
    written_names = {name for other in body for name in other.line.written_names}
    for node in context.nodes:
        if (
            isinstance(node, ast.Name)
            and node.id not in written_names
            and context.trace.has_dtype_kind(node, "iu")
        ):
            description = FaultDescription(
                f"nothing in this loop changes {node.id}", "count each pass", EditCost.LOW
            )
            yield Edit(description, node, last_statement.editor.insert_after(f"{node.id} += 1"))


def _propose_assignment_edits(context: StatementContext) -> Iterator[Edit]:
    editor = context.editor
    match context.statement:
        case ast.AugAssign(target, op, value):
            old = f"{OPERATOR_SYMBOLS.get(type(op))}="
            for new in sorted({"=", "+=", "-=", "*=", "/="} - {old}):
                headline = f"this has {old} where the original needs {new}"
                description = FaultDescription(headline, f"write {new}", EditCost.TYPO)
                yield Edit(description, value, editor.replace_operator(target, value, new))
        case ast.Assign([target], value) if context.line.loop_depth:
            description = FaultDescription(
                "this overwrites what the original adds to", "add to it", EditCost.TYPO
            )
            yield Edit(description, value, editor.replace_operator(target, value, "+="))


def _propose_simultaneous_update(context: StatementContext) -> Iterator[Edit]:
    """Merge the statement and the one before it into one tuple assignment."""
    line = context.line
    index = line.block.index(context.statement)
    if index == 0:
        return
    previous = line.block[index - 1]
    first = _split_assignment(context, previous)
    second = _split_assignment(context, context.statement)
    if first and second:
        targets, values = zip(first, second, strict=True)
        start, _ = line.source.get_span(previous)
        _, end = line.source.get_span(context.statement)
        code = f"{', '.join(targets)} = {', '.join(values)}"
        yield Edit(SEQUENTIAL_UPDATE, line.main_expression, [TextChange(start, end, code)])


def _split_assignment(context: StatementContext, statement: ast.stmt) -> tuple[str, str] | None:
    """Return the code of the target and value of `statement`, expanding augmented assignment."""
    editor = context.editor
    match statement:
        case ast.Assign([ast.Name() | ast.Subscript() as target], value):
            return context.line.source.get_segment(target), editor.format_code(value)
        case ast.AugAssign(target, op, value):
            name = context.line.source.get_segment(target)
            return name, f"{name} {OPERATOR_SYMBOLS.get(type(op))} {editor.format_code(value)}"
    return None


def _iter_move_destinations(
    context: StatementContext,
) -> Iterator[tuple[FaultDescription, StatementContext, bool]]:
    """Yield each description, the statement to move next to, and whether to move after it."""
    line = context.line
    contexts = context.function.contexts_by_node
    # A move is more likely if it brings the loop depth closer to that of the Octave line.
    octave_depth = context.octave_line.loop_depth if context.octave_line else line.loop_depth
    move_out, move_in = OVER_INDENTED, UNDER_INDENTED
    if octave_depth < line.loop_depth:
        move_out = move_out._replace(cost=EditCost.HIGH)
    elif octave_depth > line.loop_depth:
        move_in = move_in._replace(cost=EditCost.HIGH)

    if line.parent and len(line.block) > 1 and len(line.ancestors) > 1:
        parent = contexts[line.parent.node]
        yield move_out, parent, True
        yield move_out, parent, False
    own_index = line.block.index(line.node)
    for index, sibling in enumerate(line.block):
        if (
            index == own_index
            or abs(index - own_index) > _MAX_MOVE_DISTANCE
            or sibling not in contexts
        ):
            continue
        is_later = index > own_index
        yield WRONG_STATEMENT_ORDER, contexts[sibling], is_later
        body = getattr(sibling, "body", None)
        if body and body[0] in contexts:
            nearest = body[0] if is_later else body[-1]
            yield move_in, contexts[nearest], not is_later


def _creates_dead_code(context: StatementContext, anchor: StatementContext, *, after: bool) -> bool:
    """Return whether the move puts a statement after a jump, which deletes it in effect."""
    if after and isinstance(anchor.statement, _JUMP_TYPES):
        return True
    is_last = after and anchor.statement is anchor.line.block[-1]
    return isinstance(context.statement, _JUMP_TYPES) and not is_last


def _build_move_edit(
    context: StatementContext,
    description: FaultDescription,
    anchor: StatementContext,
    *,
    after: bool,
) -> Edit:
    """Return the edit that moves the statement before or after `anchor`, with its indentation."""
    line = context.line
    start = line.source.line_offsets[line.line_number - 1]
    end = line.source.line_offsets[line.node.end_lineno or 0]
    text_lines = line.source.text[start : end - 1].split("\n")
    code = f"\n{anchor.editor.indent}".join(
        text.removeprefix(context.editor.indent) for text in text_lines
    )
    insertion = anchor.editor.insert_after(code) if after else anchor.editor.insert_before(code)
    removal = TextChange(start - 1, end - 1, "")
    return Edit(description, line.main_expression, [*insertion, removal])


def _can_move_statement(context: StatementContext) -> bool:
    is_interpolated = isinstance(context.line.main_expression, ast.JoinedStr | ast.TemplateStr)
    return not context.editor.indent.strip() and not is_interpolated
