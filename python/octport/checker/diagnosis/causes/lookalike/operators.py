"""Python operators and subscripts that resemble Octave's but behave differently."""

import ast
from collections.abc import Iterator

from octport.checker.diagnosis.context import StatementContext
from octport.checker.diagnosis.edits import Edit, FaultDescription, TextChange
from octport.checker.diagnosis.python_syntax import get_indexes
from octport.checker.diagnosis.scoring import EditCost

XOR_FOR_POWER = FaultDescription("^ is exclusive or in Python, not a power", "use ** for a power")
LIST_ARITHMETIC = FaultDescription(
    "+ joins lists and * repeats them", "make the list an array", EditCost.LOW
)
BITWISE_INVERT = FaultDescription(
    "~ flips the bits of a number, and is `not` only for logical arrays", "use logical_not"
)
ARRAY_TRUTH_VALUE_HEADLINE = "and, or and not take one truth value, not an array"
BITWISE_PRECEDENCE = FaultDescription(
    "& and | bind more tightly than a comparison in Python", "bracket each comparison"
)
ZERO_DIVISION = FaultDescription(
    "dividing plain Python numbers by 0 is an error, where Octave gives Inf or NaN",
    "divide with NumPy",
)
ARRAY_CONDITION = FaultDescription(
    "Octave's if needs every element to be true", "test all of them", EditCost.LOW
)


def propose_edits(context: StatementContext) -> Iterator[Edit]:
    yield from _propose_arithmetic_edits(context)
    yield from _propose_subscript_edits(context)
    yield from _propose_logical_edits(context)


def _propose_arithmetic_edits(context: StatementContext) -> Iterator[Edit]:
    editor = context.editor
    for node in context.iter_binary_ops("^"):
        yield Edit(XOR_FOR_POWER, node, editor.replace_operator(node.left, node.right, "**"))
    error = context.alignment.fault.error
    if error and error.exception_name == "ZeroDivisionError":
        for node in context.iter_binary_ops("/"):
            yield Edit(ZERO_DIVISION, node, editor.wrap_node(node.right, "np.float64(", ")"))
    for node in context.iter_binary_ops("+", "-", "*", "/", "**"):
        for operand in (node.left, node.right):
            if context.trace.get_python_type(operand) in ("list", "range", "tuple"):
                yield Edit(LIST_ARITHMETIC, node, editor.wrap_node(operand, "np.array(", ")"))


def _propose_subscript_edits(context: StatementContext) -> Iterator[Edit]:
    editor = context.editor
    for node in context.subscripts:
        indexes = get_indexes(node)
        for index in indexes:
            if isinstance(index, ast.Slice):
                yield from _propose_slice_step_swaps(context, index)
        if len(indexes) == 2 and all(context.trace.has_ndim(index, 1) for index in indexes):
            description = FaultDescription(
                "two lists of indexes pick pairs, and in Octave a block", "use np.ix_"
            )
            arguments = ", ".join(map(editor.format_code, indexes))
            code = f"{editor.format_code(node.value)}[np.ix_({arguments})]"
            yield Edit(description, node, editor.replace_node(node, code))


def _propose_slice_step_swaps(context: StatementContext, node: ast.Slice) -> Iterator[Edit]:
    """Convert a slice that is written as Octave's `start:step:stop`."""
    editor = context.editor
    if not node.upper or not node.step:
        return
    description = FaultDescription(
        "a slice's step comes last, not in the middle", "swap them", EditCost.VERY_LOW
    )
    starts = [""]
    if node.lower:
        starts = [editor.format_with_offset(node.lower, offset) for offset in (0, -1)]
    for start in starts:
        for stop in (editor.format_code(node.step), ""):
            code = f"{start}:{stop}:{editor.format_code(node.upper)}"
            yield Edit(description, node, editor.replace_node(node, code))


def _propose_logical_edits(context: StatementContext) -> Iterator[Edit]:
    for node in context.nodes:
        if isinstance(node, ast.Compare):
            yield from _propose_chained_comparison_edits(context, node)
        else:
            yield from _propose_logical_operator_edits(context, node)
    match context.statement:
        case ast.If(test) | ast.While(test) if context.trace.has_ndim(test, 1, 2):
            yield Edit(ARRAY_CONDITION, test, context.editor.wrap_node(test, "np.all(", ")"))


def _propose_logical_operator_edits(context: StatementContext, node: ast.expr) -> Iterator[Edit]:
    editor = context.editor
    match node:
        case ast.BoolOp(op, values):
            description = FaultDescription(
                ARRAY_TRUTH_VALUE_HEADLINE, "use & and |", EditCost.VERY_LOW
            )
            symbol = "&" if isinstance(op, ast.And) else "|"
            code = f" {symbol} ".join(map(editor.format_code, values))
        case ast.UnaryOp(ast.Not() | ast.Invert() as op, operand):
            description = BITWISE_INVERT
            if isinstance(op, ast.Not):
                description = description._replace(headline=ARRAY_TRUTH_VALUE_HEADLINE)
            code = f"np.logical_not({editor.format_code(operand)})"
        case ast.BinOp(left, ast.BitAnd() | ast.BitOr() as op, right):
            if context.trace.has_dtype_kind(node, "b"):
                return
            name = "logical_and" if isinstance(op, ast.BitAnd) else "logical_or"
            description = FaultDescription("on numbers, & and | work bit by bit", f"use {name}")
            code = f"np.{name}({editor.format_code(left)}, {editor.format_code(right)})"
        case _:
            return
    yield Edit(description, node, editor.replace_node(node, code))


def _propose_chained_comparison_edits(
    context: StatementContext, node: ast.Compare
) -> Iterator[Edit]:
    source = context.line.source
    match node.comparators:
        case [ast.BinOp(middle_left, ast.BitAnd() | ast.BitOr(), middle_right), last]:
            # Python parses `a < b & c < d` as `a < (b & c) < d`.
            changes = [
                _insert_text(source.get_span(node.left)[0], "("),
                _insert_text(source.get_span(middle_left)[1], ")"),
                _insert_text(source.get_span(middle_right)[0], "("),
                _insert_text(source.get_span(last)[1], ")"),
            ]
            yield Edit(BITWISE_PRECEDENCE, node, changes)
        case [middle, _]:
            description = FaultDescription(
                "a chain of comparisons takes numbers, not arrays", "join two with &"
            )
            start, end = source.get_span(node)
            changes = [
                _insert_text(start, "("),
                _insert_text(source.get_span(middle)[1], f") & ({source.get_segment(middle)}"),
                _insert_text(end, ")"),
            ]
            yield Edit(description, node, changes)


def _insert_text(offset: int, text: str) -> TextChange:
    return TextChange(offset, offset, text)
