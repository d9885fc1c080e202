"""Aliasing: two names refer to one array, so a mutation through one changes the other."""

import ast
from collections.abc import Iterator

from octport.checker.diagnosis.causes.symptom import Symptom
from octport.checker.diagnosis.context import StatementContext
from octport.checker.diagnosis.edits import Edit, FaultDescription
from octport.checker.diagnosis.localization.python_lines import PythonLine
from octport.checker.diagnosis.python_syntax import get_parameter_defaults, normalize_call
from octport.checker.diagnosis.scoring import EditCost
from octport.checker.diagnosis.source_editor import SourceEditor

_VIEW_FUNCTIONS = {"asarray", "asmatrix", "atleast_1d", "atleast_2d", "ravel", "reshape", "squeeze"}

MUTATED_ARGUMENT_HEADLINE = "this line changes an array that belongs to the caller"
ALIASED_ROWS = FaultDescription(
    "* repeats the same list, so every row is one and the same", "build a new list for each row"
)


def detect_fault(context: StatementContext, symptom: Symptom) -> str | None:
    return MUTATED_ARGUMENT_HEADLINE if symptom.mutates_argument else None


def propose_edits(context: StatementContext) -> Iterator[Edit]:
    yield from _propose_assignment_edits(context)
    yield from _propose_list_item_copies(context)
    yield from _propose_repeated_row_edits(context)
    yield from _propose_argument_copy(context)


def _propose_assignment_edits(context: StatementContext) -> Iterator[Edit]:
    editor = context.editor
    match context.statement:
        case ast.Assign([first, _, *_] as targets, value) if context.trace.may_be_array(value):
            names = list(map(editor.format_snippet, targets))
            description = FaultDescription(
                f"{' and '.join(names)} are one array", "make an array for each"
            )
            assignments = [f"{name} = {editor.format_code(value)}" for name in names]
            code = f"\n{editor.indent}".join(assignments)
            yield Edit(description, first, editor.replace_node(context.statement, code))
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
            for target, value in zip(targets, values, strict=False):
                yield from _propose_copy(context, editor.format_snippet(target), value)
        case ast.Assign([ast.Attribute(ast.Name(name), "shape") as target], shape):
            description = FaultDescription(
                f"setting {name}.shape changes the array in place", "use reshape"
            )
            code = f"{name} = {name}.reshape({editor.format_code(shape)})"
            yield Edit(description, target, editor.replace_node(context.statement, code))
        case ast.Assign([ast.Name(name)], value):
            yield from _propose_copy(context, name, value)
        case ast.AugAssign(ast.Name() as target, _, value):
            if _is_in_place_update_suspect(context, target):
                yield _build_out_of_place_update(context, target, value)


def _build_out_of_place_update(
    context: StatementContext, target: ast.Name, value: ast.expr
) -> Edit:
    """Return the edit that replaces `target += value` with `target = target + value`."""
    editor = context.editor
    start, end, _ = editor.replace_operator(target, value, "")[0]
    operator = context.line.source.text[start:end]
    description = FaultDescription(
        f"{operator} changes {target.id} in place, and that array has another name too",
        "make a new array, as Octave does",
    )
    code = f"{target.id} = {target.id} {operator[:-1]} {editor.format_code(value)}"
    return Edit(description, target, editor.replace_node(context.statement, code))


def _propose_list_item_copies(context: StatementContext) -> Iterator[Edit]:
    for call in context.iter_calls("append"):
        if call.is_method and len(call.operands) == 2:
            container, item = call.operands
            name = f"each item of {context.editor.format_snippet(container)}"
            yield from _propose_copy(context, name, item)
    for node in context.nodes:
        if isinstance(node, ast.List) and isinstance(context.statement, ast.Assign):
            for item in node.elts:
                yield from _propose_copy(context, "the item in this list", item)


def _propose_repeated_row_edits(context: StatementContext) -> Iterator[Edit]:
    editor = context.editor
    for product in context.iter_binary_ops("*"):
        match product.left:
            case ast.List([row]) if not context.trace.has_ndim(product.left, 1):
                count = editor.format_code(product.right)
                code = f"[{editor.format_code(row)} for _ in range({count})]"
                yield Edit(ALIASED_ROWS, product, editor.replace_node(product, code))


def _propose_copy(context: StatementContext, name: str, value: ast.expr) -> Iterator[Edit]:
    editor = context.editor
    if not context.trace.may_be_array(value) or not _is_view(value):
        return
    snippet = editor.format_snippet(value)
    headline = f"{name} is the same array as {snippet}, not a copy"
    if not isinstance(value, ast.Name):
        headline = f"{snippet} is a view that shares its numbers, so {name} is not a copy"
    array = value.value if isinstance(value, ast.Subscript) and snippet.endswith("[:]") else value
    yield Edit(
        FaultDescription(headline, "take a copy"),
        value,
        editor.replace_node(value, f"{editor.format_code(array)}.copy()"),
    )


def _is_view(node: ast.expr) -> bool:
    if call := normalize_call(node):
        return call.name in _VIEW_FUNCTIONS
    return isinstance(node, ast.Name | ast.Subscript | ast.Attribute)


def _is_in_place_update_suspect(context: StatementContext, target: ast.Name) -> bool:
    """Return whether `target` may be an array that was not assigned from a view.

    If it was, the fault is in that assignment, and `_propose_copy` repairs it there.
    """
    values = [
        assignment.line.main_expression
        for assignment in context.find_assignments(target)
        if assignment.line is not context.line
    ]
    is_plain_alias = any(value is not None and _is_view(value) for value in values)
    return context.trace.may_be_array(target) and not (is_plain_alias and None not in values)


def _uses_mutable_default(context: StatementContext, function_line: PythonLine, name: str) -> bool:
    """Return whether the parameter `name` has a mutable default, and gets no argument."""
    alignment = context.alignment
    octave_name = alignment.failing_port.bound_port.get_octave_parameter_names().get(name)
    is_passed = octave_name is not None and octave_name not in alignment.omitted_parameters
    default = get_parameter_defaults(function_line.node).get(name)
    return isinstance(default, ast.List | ast.Dict | ast.Set | ast.Call) and not is_passed


def _propose_argument_copy(context: StatementContext) -> Iterator[Edit]:
    """Propose a copy of each parameter before the top-level statement that mutates it."""
    is_rebinding = isinstance(context.statement, ast.Assign) and not any(
        isinstance(node.ctx, ast.Store) for node in context.subscripts
    )
    if not context.line.ancestors or is_rebinding or context.line.is_loop:
        return
    *_, top_level_line, function_line = context.line, *context.line.ancestors
    for name in dict.fromkeys(context.line.written_names):
        if name not in function_line.written_names:
            continue
        is_rebound = any(
            name in other.line.written_names and other.line.line_number < top_level_line.line_number
            for other in context.function_contexts[1:]
        )
        if is_rebound:
            cost = EditCost.HIGH
        elif isinstance(context.statement, ast.AugAssign):
            cost = EditCost.VERY_LOW
        else:
            cost = EditCost.KNOWN_PITFALL
        headline = f"this line changes {name} in place, and so changes the caller's array too"
        if _uses_mutable_default(context, function_line, name):
            headline = f"this line changes the default of {name}, which all calls share"
        description = FaultDescription(headline, f"work on a copy of {name}, as Octave does", cost)
        target = next(node for node in context.nodes if name in ast.unparse(node))
        changes = SourceEditor(top_level_line).insert_before(f"{name} = {name}.copy()")
        yield Edit(description, target, changes)
