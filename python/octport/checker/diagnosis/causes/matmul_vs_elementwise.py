"""An elementwise product or power where Octave has a matrix operation, or the reverse."""

import ast
from collections.abc import Iterator

from octport.checker.diagnosis.causes.symptom import Symptom
from octport.checker.diagnosis.context import StatementContext
from octport.checker.diagnosis.edits import Edit, FaultDescription
from octport.checker.diagnosis.python_syntax import get_literal_number
from octport.checker.diagnosis.scoring import EditCost
from octport.execution.python.error_classification import ErrorCategory

EXPECTED_MATRIX_PRODUCT = FaultDescription(
    "* multiplies element by element, and Octave's * is the matrix product",
    "use @ for the matrix product",
    EditCost.VERY_LOW,
)
EXPECTED_ELEMENTWISE_PRODUCT = FaultDescription(
    "this is a matrix product, and Octave's .* multiplies element by element",
    "use * to multiply element by element",
    EditCost.VERY_LOW,
)
EXPECTED_MATRIX_POWER = FaultDescription(
    "** raises each element, and Octave's ^ multiplies the matrix by itself", "use matrix_power"
)
EXPECTED_ELEMENTWISE_POWER = FaultDescription(
    "this is a matrix power, and Octave's .^ raises each element", "raise each element"
)
NP_MATRIX_PRODUCT = FaultDescription(
    "on an np.matrix, * is the matrix product", "use np.multiply for .*"
)
EXPECTED_MATRIX_INVERSE = FaultDescription(
    "this inverts each element, and Octave inverts the matrix", "use inv"
)


def detect_fault(context: StatementContext, symptom: Symptom) -> str | None:
    is_shape_error = symptom.matches_error(ErrorCategory.OPERAND_SHAPE_MISMATCH)
    if not (symptom.mismatched_shapes or is_shape_error) or context.octave_line is None:
        return None
    has_elementwise_product = any(
        context.trace.has_ndim(node.left, 1, 2) and context.trace.has_ndim(node.right, 1, 2)
        for node in context.iter_binary_ops("*")
    )
    has_matrix_product = any(context.iter_binary_ops("@")) or any(
        context.iter_calls("dot", "matmul")
    )
    octave_products = context.octave_line.tokens & {"*", ".*"}
    if octave_products == {"*"} and has_elementwise_product and not has_matrix_product:
        return EXPECTED_MATRIX_PRODUCT.headline
    if octave_products == {".*"} and has_matrix_product:
        return EXPECTED_ELEMENTWISE_PRODUCT.headline
    return None


def propose_edits(context: StatementContext) -> Iterator[Edit]:
    editor = context.editor
    trace = context.trace
    for node in context.iter_binary_ops("*"):
        if trace.may_be_array(node.left) and trace.may_be_array(node.right):
            yield from _propose_product_edits(context, node)
    for node in context.iter_binary_ops("@"):
        yield Edit(
            EXPECTED_ELEMENTWISE_PRODUCT, node, editor.replace_operator(node.left, node.right, "*")
        )
    for call in context.iter_calls("dot", "matmul", "multiply"):
        if len(call.operands) == 2:
            is_elementwise = call.name == "multiply"
            description = (
                EXPECTED_MATRIX_PRODUCT if is_elementwise else EXPECTED_ELEMENTWISE_PRODUCT
            )
            symbol = "@" if is_elementwise else "*"
            code = f" {symbol} ".join(map(editor.format_code, call.operands))
            yield Edit(description, call.node, editor.replace_node(call.node, code))
    match context.statement:
        case ast.AugAssign(target, ast.Mult(), value) if trace.may_be_array(value):
            name = context.line.source.get_segment(target)
            for code in (
                f"{name} @ {editor.format_code(value)}",
                f"{editor.format_code(value)} @ {name}",
            ):
                yield Edit(
                    EXPECTED_MATRIX_PRODUCT,
                    value,
                    editor.replace_node(context.statement, f"{name} = {code}"),
                )
    yield from _propose_power_edits(context)


def _propose_product_edits(context: StatementContext, node: ast.BinOp) -> Iterator[Edit]:
    editor = context.editor
    trace = context.trace
    left, right = editor.format_code(node.left), editor.format_code(node.right)
    yield Edit(EXPECTED_MATRIX_PRODUCT, node, editor.replace_operator(node.left, node.right, "@"))
    if any(trace.get_python_type(operand) == "matrix" for operand in (node.left, node.right)):
        yield Edit(
            NP_MATRIX_PRODUCT, node, editor.replace_node(node, f"np.multiply({left}, {right})")
        )
    elif (
        trace.has_ndim(node.left, 1) and trace.has_ndim(node.right, 1) and ".T" not in left + right
    ):
        description = EXPECTED_MATRIX_PRODUCT._replace(
            advice="use np.outer for a column times a row", cost=EditCost.LOW
        )
        yield Edit(description, node, editor.replace_node(node, f"np.outer({left}, {right})"))


def _propose_power_edits(context: StatementContext) -> Iterator[Edit]:
    editor = context.editor
    trace = context.trace
    for node, base, exponent in context.iter_operand_pairs(["**"], ["power", "pow"]):
        operands = f"{editor.format_code(base)}, {editor.format_code(exponent)}"
        if trace.get_python_type(base) == "matrix":
            yield Edit(
                EXPECTED_ELEMENTWISE_POWER, node, editor.replace_node(node, f"np.power({operands})")
            )
        elif get_literal_number(exponent) == -1 and trace.has_ndim(base, 2):
            yield Edit(
                EXPECTED_MATRIX_INVERSE,
                node,
                editor.replace_node(node, f"np.linalg.inv({editor.format_code(base)})"),
            )
        elif trace.may_have_ndim(base, 2):
            yield Edit(
                EXPECTED_MATRIX_POWER,
                node,
                editor.replace_node(node, f"np.linalg.matrix_power({operands})"),
            )
    for call in context.iter_calls("matrix_power"):
        code = " ** ".join(map(editor.format_code, call.operands))
        yield Edit(EXPECTED_ELEMENTWISE_POWER, call.node, editor.replace_node(call.node, code))
    for node in context.iter_binary_ops("/"):
        if get_literal_number(node.left) == 1 and trace.has_ndim(node.right, 2):
            code = f"np.linalg.inv({editor.format_code(node.right)})"
            yield Edit(EXPECTED_MATRIX_INVERSE, node, editor.replace_node(node, code))
