"""Element-wise arithmetic, with Octave's broadcasting and double-precision semantics."""

import ast
import math
import operator
from dataclasses import replace

from octport.compiler.codegen.conversions import (
    is_literal,
    promote_bool_to_int,
    to_float,
    to_matrix,
    to_numeric,
)
from octport.compiler.codegen.function_builder import FunctionBuilder
from octport.compiler.codegen.python_expressions import (
    TypedExpression,
    add_offset,
    emit_expression,
    fill_template,
    split_offset,
    to_ast,
)
from octport.compiler.errors import UnsupportedError
from octport.compiler.preconditions import Precondition
from octport.compiler.types import (
    Shape,
    Type,
    is_integer_valued,
    is_positive_int,
    may_be_negative,
    promote_dtypes,
)
from octport.syntax.nodes import Binary

_FOLDABLE_OPERATORS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
}
_MAX_SAFE_EXPONENT = 3  # integers of typical magnitude do not overflow up to this power


def broadcast_operands(*operands: TypedExpression) -> tuple[list[TypedExpression], Shape]:
    """Return `operands` reshaped so that NumPy broadcasts as Octave does, and the result shape."""
    numeric_operands = [to_numeric(operand) for operand in operands]
    shapes = {operand.type.shape for operand in numeric_operands}
    for broadcastable_shape in ("scalar", "few", "empty"):
        if shapes != {broadcastable_shape}:
            shapes.discard(broadcastable_shape)
        if len(shapes) == 1:
            return numeric_operands, shapes.pop()
    if "cube" in shapes:
        return [_expand_to_3d(operand) for operand in numeric_operands], "cube"
    if "vector" in shapes and "matrix" not in shapes:
        raise UnsupportedError("an operand is a row for some inputs and a column for others")
    column_shapes = ("column", "vector")
    return [
        to_matrix(operand) if operand.type.shape in column_shapes else operand
        for operand in numeric_operands
    ], "matrix"


def infer_elementwise_type(shape: Shape, dtype: str, *operands: TypedExpression) -> Type:
    """Return the result type of an element-wise operation on `operands`."""
    operand_types = [operand.type for operand in operands]
    array_types = [operand_type for operand_type in operand_types if not operand_type.is_scalar]
    return Type(
        shape,
        dtype,
        lower_bound=0
        if all(operand_type.lower_bound >= 0 for operand_type in operand_types)
        else -math.inf,
        is_python_scalar=all(operand_type.is_python_scalar for operand_type in operand_types)
        and shape == "scalar",
        may_be_empty=bool(array_types)
        and all(operand_type.may_be_empty_array for operand_type in array_types),
        is_square=any(operand_type.is_square for operand_type in operand_types),
    )


def emit_add_or_subtract(op: str, left: TypedExpression, right: TypedExpression) -> TypedExpression:
    (a, b), shape = broadcast_operands(left, right)
    # Promote next to a literal too: the literal may cancel, and `flag + 1 - 1` must be numeric.
    if a.type.dtype == "bool" and (b.type.dtype == "bool" or is_literal(b)):
        a = promote_bool_to_int(a)
    if op == "+":
        lower_bound = a.type.lower_bound + b.type.lower_bound
    else:
        max_subtrahend = b.type.constant if isinstance(b.type.constant, int | float) else math.inf
        lower_bound = a.type.lower_bound - max_subtrahend
    result_type = _infer_arithmetic_type(op, shape, a, b).replace(lower_bound=lower_bound)
    if shape == "scalar":
        may_be_zero = op == "+" and a.type.may_be_empty and b.type.may_be_empty
        result_type = result_type.replace(may_be_empty=may_be_zero)
    if a.type.dtype == b.type.dtype == "int":
        return _emit_integer_sum(op, a, b, result_type)
    return emit_expression(result_type, f"a {op} b", a=a, b=b)


def _emit_integer_sum(
    op: str, a: TypedExpression, b: TypedExpression, result_type: Type
) -> TypedExpression:
    """Emit `a op b` with its constant terms combined, so they can cancel a 0-based index shift."""
    left_term, left_offset = split_offset(a.node)
    right_term, right_offset = split_offset(b.node)
    offset = left_offset + right_offset if op == "+" else left_offset - right_offset
    if left_term is not None and right_term is not None:
        terms = fill_template(f"a {op} b", a=left_term, b=right_term)
        return TypedExpression(add_offset(terms, offset), result_type)
    if right_term is not None and op == "-":
        return emit_expression(result_type, "a - b", a=offset, b=right_term)
    term = left_term or right_term
    total = TypedExpression(add_offset(term, offset) if term else to_ast(offset), result_type)
    if offset or result_type.is_scalar:
        return total
    # `k + 1 - 1` simplifies to `k`, which aliases the array instead of creating a new one.
    variable_names = {child.id for child in ast.walk(total.node) if isinstance(child, ast.Name)}
    return replace(total, aliased_variables=frozenset(variable_names))


def cancel_common_offset(
    a: TypedExpression, b: TypedExpression
) -> tuple[TypedExpression, TypedExpression]:
    """Remove a constant that is added to both operands, so `i + 1 == j + 1` becomes `i == j`."""
    left_term, left_offset = split_offset(a.node)
    right_term, right_offset = split_offset(b.node)
    if left_term is None or right_term is None or left_offset != right_offset:
        return a, b
    return TypedExpression(left_term, a.type), TypedExpression(right_term, b.type)


def emit_multiply(left: TypedExpression, right: TypedExpression) -> TypedExpression:
    (a, b), shape = broadcast_operands(left, right)
    result_type = _infer_arithmetic_type("*", shape, a, b)
    if shape == "scalar":
        lower_bound = (
            a.type.lower_bound * b.type.lower_bound
            if result_type.lower_bound == 0
            else result_type.lower_bound
        )
        result_type = result_type.replace(
            lower_bound=lower_bound, may_be_empty=a.type.may_be_empty or b.type.may_be_empty
        )
    return emit_expression(result_type, "a * b", a=a, b=b)


def emit_divide(
    left: TypedExpression, right: TypedExpression, node: Binary, builder: FunctionBuilder
) -> TypedExpression:
    (a, b), shape = broadcast_operands(left, right)
    result_type = infer_elementwise_type(
        shape, "complex" if _has_complex_operand(a, b) else "float", a, b
    )
    result_type = result_type.replace(constant=_fold_constants("/", a, b))
    is_safe = (
        b.type.constant or is_positive_int(b.type) or _is_numpy_scalar(a) or _is_numpy_scalar(b)
    )
    if shape == "scalar" and not is_safe:
        divisor = node.left if "\\" in node.op else node.right
        checks_finiteness = not builder.used_names.isdisjoint(("isinf", "isnan", "isfinite"))
        if (
            checks_finiteness
            or b.type.may_be_empty
            or builder.probe(divisor).has_trait_in_any("zero")
        ):
            builder.pending_comments.append("Python's / raises on 0")
            return emit_expression(
                result_type.replace(is_python_scalar=False), "np.divide(a, b)", a=a, b=b
            )
        builder.add_precondition(Precondition.NONZERO_DIVISOR)
    return emit_expression(result_type, "a / b", a=a, b=b)


def emit_power(
    left: TypedExpression, right: TypedExpression, node: Binary, builder: FunctionBuilder
) -> TypedExpression:
    (a, b), shape = broadcast_operands(promote_bool_to_int(to_numeric(left)), right)
    exponent = b.type.constant if isinstance(b.type.constant, int | float) else None
    if not is_integer_valued(b.type) and not _has_complex_operand(a, b):
        if builder.probe(node).has_trait_in_any("complex"):
            complex_type = infer_elementwise_type(shape, "complex", a, b)
            return emit_expression(complex_type, "np.emath.power(a, b)", a=a, b=b)
        if may_be_negative(a.type):
            builder.add_precondition(Precondition.NON_NEGATIVE, "a fractional power")
    # Powers of an integer array can overflow, as in sum((1:n).^3).
    if left.type.is_array and left.type.dtype == "int" and exponent != 1:
        a = to_float(a)
    is_small_exponent = exponent is not None and 0 <= exponent <= _MAX_SAFE_EXPONENT
    # NumPy integers overflow and reject negative exponents. Python integers do neither.
    is_exact = is_small_exponent or (a.type.is_python_scalar and b.type.is_python_scalar)
    if not is_exact and promote_dtypes([a.type, b.type]) not in ("float", "complex"):
        if b.type.is_scalar and not a.type.constant:
            b = to_float(b)
        else:
            a = to_float(a)
    return emit_expression(_infer_power_type(shape, a, b, exponent), "a**b", a=a, b=b)


def _infer_power_type(
    shape: Shape, a: TypedExpression, b: TypedExpression, exponent: float | None
) -> Type:
    """Return the type of `a**b`. `exponent` is the value of `b`, if that is a constant."""
    dtype = promote_dtypes([a.type, b.type])
    if dtype == "int" and b.type.lower_bound < 0:
        dtype = "real"
    if a.type.lower_bound >= 0:
        lower_bound = min(a.type.lower_bound, 1)
    elif exponent is not None and exponent % 2 == 0:
        lower_bound = 0
    else:
        lower_bound = -math.inf
    is_integral = (
        is_integer_valued(a.type) and is_integer_valued(b.type) and b.type.lower_bound >= 0
    )
    result_type = infer_elementwise_type(shape, dtype, a, b)
    return result_type.replace(lower_bound=lower_bound, is_integral=is_integral)


def emit_negation(expression: TypedExpression) -> TypedExpression:
    expression = promote_bool_to_int(expression)
    operand_constant = expression.type.constant
    constant = -operand_constant if isinstance(operand_constant, int | float) else None
    lower_bound = -math.inf if constant is None else constant
    return emit_expression(
        expression.type.replace(constant=constant, lower_bound=lower_bound, measured_shape=None),
        "-x",
        x=expression,
    )


def _infer_arithmetic_type(op: str, shape: Shape, a: TypedExpression, b: TypedExpression) -> Type:
    """Return the result type of `+`, `-` or `*`, all of which preserve integral values."""
    result_type = infer_elementwise_type(shape, promote_dtypes([a.type, b.type]), a, b)
    constant = _fold_constants(op, a, b)
    is_static = constant is not None and (a.type.is_static or b.type.is_static)
    return result_type.replace(
        constant=constant,
        is_static=is_static,
        is_integral=is_integer_valued(a.type) and is_integer_valued(b.type),
    )


def _fold_constants(op: str, a: TypedExpression, b: TypedExpression) -> float | None:
    x, y = a.type.constant, b.type.constant
    if not (isinstance(x, int | float) and isinstance(y, int | float)) or (op == "/" and not y):
        return None
    result = _FOLDABLE_OPERATORS[op](float(x), float(y))
    return result if math.isfinite(result) else None


def _has_complex_operand(*operands: TypedExpression) -> bool:
    return any(operand.type.dtype == "complex" for operand in operands)


def _is_numpy_scalar(expression: TypedExpression) -> bool:
    """Return whether `expression` is certainly a NumPy scalar.

    Like Octave, NumPy gives Inf or NaN for a division by zero, where Python raises.
    """
    match expression.node:
        case ast.Call(function):
            return ast.unparse(function).startswith("np.")
        case ast.BinOp(left, _, right):
            return any(
                _is_numpy_scalar(
                    TypedExpression(side, expression.type.replace(is_python_scalar=True))
                )
                for side in (left, right)
            )
        case ast.UnaryOp(ast.USub(), operand):
            return _is_numpy_scalar(TypedExpression(operand, expression.type))
    return isinstance(expression.node, ast.Subscript) and not expression.type.is_python_scalar


def _expand_to_3d(operand: TypedExpression) -> TypedExpression:
    if operand.type.ndim in (0, 3):
        return operand
    return emit_expression(operand.type, "x[:, :, None]", x=to_matrix(operand))
