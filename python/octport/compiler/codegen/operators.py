"""Dispatch unary and binary operators, and compile comparisons and logical operators."""

import ast
import operator

from octport.compiler.codegen import algebra, arithmetic
from octport.compiler.codegen.arguments import compile_nargin_comparison
from octport.compiler.codegen.arithmetic import broadcast_operands, infer_elementwise_type
from octport.compiler.codegen.conversions import (
    is_literal,
    promote_bool_to_int,
    to_bool,
    to_condition,
)
from octport.compiler.codegen.dispatch import compile_expression
from octport.compiler.codegen.function_builder import FunctionBuilder
from octport.compiler.codegen.integers import find_integer_class, to_double, to_integer_class
from octport.compiler.codegen.python_expressions import (
    PrecompiledExpression,
    TypedExpression,
    emit_expression,
)
from octport.compiler.preconditions import Precondition
from octport.compiler.types import BOOL, Type
from octport.syntax.nodes import Binary, Expression, Index, Name, Number, Unary

_COMPARISON_OPERATORS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
# Ordering operators are absent: with NaN, `not a < b` differs from `a >= b`.
_NEGATED_COMPARISONS = {
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.Is: ast.IsNot,
    ast.IsNot: ast.Is,
    ast.In: ast.NotIn,
    ast.NotIn: ast.In,
}
_BINARY_EMITTERS = {
    "*": algebra.emit_matrix_product,
    "/": algebra.emit_right_division,
    "\\": algebra.emit_left_division,
    "^": algebra.emit_matrix_power,
    "./": arithmetic.emit_divide,
    ".^": arithmetic.emit_power,
}


def compile_condition(node: Expression, builder: FunctionBuilder) -> TypedExpression:
    """Compile the test of an `if` or `while`, whose value need not be a bool."""
    if isinstance(node, Binary) and node.op in ("&&", "||"):
        return _compile_short_circuit(node, builder, as_value=False)
    return to_condition(compile_expression(node, builder))


def emit_logical_not(expression: TypedExpression) -> TypedExpression:
    expression = expression if expression.type.dtype == "bool" else promote_bool_to_int(expression)
    constant = expression.type.constant
    result_type = Type(
        expression.type.shape, "bool", may_be_empty=expression.type.may_be_empty_array
    )
    if expression.type.is_static:
        result_type = result_type.replace(constant=not constant, is_static=True)
    match expression.node:
        case ast.Compare(left, [op], right) if type(op) in _NEGATED_COMPARISONS:
            return TypedExpression(
                ast.Compare(left, [_NEGATED_COMPARISONS[type(op)]()], right), result_type
            )
        case ast.UnaryOp(ast.Not(), operand):
            return emit_expression(result_type, "bool(x)", x=operand)
    if result_type.is_scalar:
        return emit_expression(result_type, "not x", x=expression)
    return emit_expression(
        result_type, "~x" if expression.type.dtype == "bool" else "x == 0", x=expression
    )


@compile_expression.register
def _compile_unary(node: Unary, builder: FunctionBuilder) -> TypedExpression:
    operand = compile_expression(node.operand, builder)
    if node.op == "-":
        return arithmetic.emit_negation(operand)
    if node.op == "+":
        return promote_bool_to_int(operand)
    if node.op == "!":
        return emit_logical_not(operand)
    if operand.type.dtype == "lines":
        builder.add_precondition(Precondition.MULTIPLE_CHAR_COLUMNS)
    return algebra.emit_transpose(operand, conjugate=node.op == "'")


@compile_expression.register
def _compile_binary(node: Binary, builder: FunctionBuilder) -> TypedExpression:
    if node.op in ("&&", "||"):
        return _compile_short_circuit(node, builder, as_value=True)
    if test := compile_nargin_comparison(node, builder):
        return test
    left = compile_expression(node.left, builder)
    right = compile_expression(node.right, builder)
    if integer_class := find_integer_class(left, right):
        return _compile_integer_operation(node.op, left, right, integer_class, builder)
    if node.op in _BINARY_EMITTERS:
        return _BINARY_EMITTERS[node.op](left, right, node, builder)
    if node.op in _COMPARISON_OPERATORS:
        return _emit_comparison(node, left, right, builder)
    if node.op in ("&", "|"):
        return _emit_elementwise_logical(node.op, to_bool(left), to_bool(right))
    if node.op == ".\\":
        return arithmetic.emit_divide(right, left, node, builder)
    if node.op == ".*":
        return arithmetic.emit_multiply(left, right)
    return arithmetic.emit_add_or_subtract(node.op.lstrip("."), left, right)


def _compile_integer_operation(
    op: str,
    left: TypedExpression,
    right: TypedExpression,
    integer_class: str,
    builder: FunctionBuilder,
) -> TypedExpression:
    """Compute `left op right` in doubles, and convert an arithmetic result to `integer_class`."""
    left_node = PrecompiledExpression(to_double(left))
    right_node = PrecompiledExpression(to_double(right))
    result = _compile_binary(Binary(op, left_node, right_node), builder)
    if op in _COMPARISON_OPERATORS or op in ("&", "|"):
        return result
    return to_integer_class(result, integer_class)


def _emit_comparison(
    node: Binary, left: TypedExpression, right: TypedExpression, builder: FunctionBuilder
) -> TypedExpression:
    template = f"a {node.op} b"
    if left.type.dtype == right.type.dtype == "text":
        if left.type.is_scalar and right.type.is_scalar:
            return emit_expression(BOOL, template, a=left, b=right)
        a, b = (_to_char_array(operand) for operand in (left, right))
        return emit_expression(Type("row", "bool"), template, a=a, b=b)
    (a, b), shape = broadcast_operands(left, right)
    result_type = infer_elementwise_type(shape, "bool", a, b).replace(lower_bound=0)
    if node.op not in ("==", "!=") and "complex" in (a.type.dtype, b.type.dtype):
        # Octave orders complex numbers by magnitude, and NumPy by real part.
        builder.add_precondition(Precondition.REAL_COMPARISON)
    x, y = a.type.constant, b.type.constant
    if x is not None and y is not None and (a.type.is_static or b.type.is_static):
        result_type = result_type.replace(
            constant=_COMPARISON_OPERATORS[node.op](x, y), is_static=True
        )
    match node.left, node.right:
        case Index(Name("size" | "rows" | "columns"), (array_node, *_)), Number(1) if is_literal(a):
            # Emit `x.ndim == 1` instead of `1 == 1`, to show that the code tests for a vector.
            array = compile_expression(array_node, builder)
            if array.type.is_array and array.type.ndim == 1:
                a = emit_expression(a.type, "x.ndim", x=array)
        case _ if a.type.dtype == b.type.dtype == "int":
            a, b = arithmetic.cancel_common_offset(a, b)
    return emit_expression(result_type, template, a=a, b=b)


def _to_char_array(text: TypedExpression) -> TypedExpression:
    if text.type.is_scalar:
        return text
    return emit_expression(text.type, "np.array(list(s), dtype=str)", s=text)


def _emit_elementwise_logical(
    op: str, left: TypedExpression, right: TypedExpression
) -> TypedExpression:
    (a, b), shape = broadcast_operands(left, right)
    if shape == "scalar":
        return _emit_boolean_operation("&&" if op == "&" else "||", a, b)
    return emit_expression(infer_elementwise_type(shape, "bool", a, b), f"a {op} b", a=a, b=b)


def _compile_short_circuit(
    node: Binary, builder: FunctionBuilder, *, as_value: bool
) -> TypedExpression:
    left = compile_condition(node.left, builder)
    with builder.require_expression_only():
        right = compile_condition(node.right, builder)
    operands = (to_bool(left), to_bool(right)) if as_value else (left, right)
    result = _emit_boolean_operation(node.op, *operands)
    is_bool = all(operand.type.dtype == "bool" for operand in operands)
    return result if is_bool else result.with_type(result.type.replace(dtype="real"))


def _emit_boolean_operation(op: str, a: TypedExpression, b: TypedExpression) -> TypedExpression:
    if isinstance(a.node, ast.Compare):
        existence_test = f"{ast.unparse(a.node.left)} is not None"
        if str(a) == str(b) == existence_test:
            return a  # for a struct, `exist` and `~isempty` compile to the same test
    deciding_value = op == "||"  # one operand with this value determines the result
    static_values = [bool(operand.type.constant) for operand in (a, b) if operand.type.is_static]
    if deciding_value in static_values:
        result_type = BOOL.replace(constant=deciding_value, is_static=True)
    elif len(static_values) == 2:
        result_type = BOOL.replace(constant=not deciding_value, is_static=True)
    else:
        result_type = BOOL
    operator_class = ast.Or if op == "||" else ast.And
    values: list[ast.expr] = []
    for node in (a.node, b.node):
        if isinstance(node, ast.BoolOp) and isinstance(node.op, operator_class):
            values += node.values
        else:
            values.append(node)
    return TypedExpression(ast.BoolOp(operator_class(), values), result_type)
