"""Matrix operators: `*`, `/`, `\\`, `^` and `'`."""

from octport.compiler.codegen.arithmetic import (
    emit_divide,
    emit_multiply,
    emit_power,
    infer_elementwise_type,
)
from octport.compiler.codegen.conversions import (
    promote_bool_to_int,
    to_float,
    to_int_scalar,
    to_matrix,
    to_numeric,
    to_scalar,
)
from octport.compiler.codegen.function_builder import FunctionBuilder
from octport.compiler.codegen.python_expressions import TypedExpression, emit_expression
from octport.compiler.errors import UnsupportedError
from octport.compiler.preconditions import Precondition
from octport.compiler.type_names import describe_type
from octport.compiler.types import Shape, promote_dtypes
from octport.syntax.nodes import Binary, Expression, Unary

_PRODUCT_TEMPLATES: dict[tuple[Shape, Shape], tuple[str, Shape]] = {
    ("row", "column"): ("a @ b", "scalar"),
    ("row", "matrix"): ("a @ b", "row"),
    ("matrix", "column"): ("a @ b", "column"),
    ("matrix", "matrix"): ("a @ b", "matrix"),
    ("column", "row"): ("np.outer(a, b)", "matrix"),
    ("matrix", "row"): ("a @ b[None, :]", "matrix"),
    ("column", "matrix"): ("a[:, None] @ b", "matrix"),
    # A vector of unknown orientation is taken to have the orientation that conforms.
    ("matrix", "vector"): ("a @ b", "column"),
    ("vector", "matrix"): ("a @ b", "row"),
}


def emit_matrix_product(
    left: TypedExpression, right: TypedExpression, node: Binary, builder: FunctionBuilder
) -> TypedExpression:
    a = coerce_profiled_scalar(left, node.left, builder)
    b = coerce_profiled_scalar(right, node.right, builder)
    # A single-element operand is not treated as a scalar if the inner dimension of the other
    # operand was also 1 during profiling.
    if b.type.ndim < right.type.ndim and _is_profiled_as_vector(left, node.left, "column", builder):
        b = right
    if a.type.ndim < left.type.ndim and _is_profiled_as_vector(right, node.right, "row", builder):
        a = left
    shapes = (a.type.shape, b.type.shape)
    # Two rows, or two columns, can only be multiplied if one of them has a single element.
    has_same_orientation = shapes in (("row", "row"), ("column", "column"))
    if {"scalar", "few", "empty"} & set(shapes) or has_same_orientation:
        return emit_multiply(a, b)
    if shapes not in _PRODUCT_TEMPLATES:
        raise UnsupportedError(
            f"a product of the shapes {shapes[0]} and {shapes[1]} has no fixed shape"
        )
    if a.type.dtype == b.type.dtype == "bool":
        a = promote_bool_to_int(a)
    template, shape = _PRODUCT_TEMPLATES[shapes]
    is_gram_product = _is_gram_product(node)
    is_square = shape == "matrix" and (is_gram_product or (a.type.is_square and b.type.is_square))
    may_be_empty = shape != "scalar" and a.type.may_be_empty
    result_type = infer_elementwise_type(shape, promote_dtypes([a.type, b.type]), a, b)
    result_type = result_type.replace(is_square=is_square, may_be_empty=may_be_empty)
    if is_gram_product:
        result_type = result_type.replace(lower_bound=0)
    return emit_expression(result_type, template, a=a, b=b)


def emit_right_division(
    left: TypedExpression, right: TypedExpression, node: Binary, builder: FunctionBuilder
) -> TypedExpression:
    divisor = coerce_profiled_scalar(right, node.right, builder)
    # If profiling never reached `scalar / v`, assume that v has one element. Otherwise the
    # generated `item` call raises.
    if left.type.is_scalar and divisor.type.ndim == 1 and not builder.probe(node.right).types:
        divisor = to_scalar(divisor)
    if divisor.type.shape in ("scalar", "few"):
        return emit_divide(left, divisor, node, builder)
    return emit_transpose(
        _emit_linear_solve(emit_transpose(divisor), emit_transpose(to_numeric(left)), builder)
    )


def emit_left_division(
    left: TypedExpression, right: TypedExpression, node: Binary, builder: FunctionBuilder
) -> TypedExpression:
    divisor = coerce_profiled_scalar(left, node.left, builder)
    if divisor.type.shape in ("scalar", "few"):
        return emit_divide(right, divisor, node, builder)
    return _emit_linear_solve(divisor, to_numeric(right), builder)


def emit_matrix_power(
    left: TypedExpression, right: TypedExpression, node: Binary, builder: FunctionBuilder
) -> TypedExpression:
    base = coerce_profiled_scalar(left, node.left, builder)
    exponent = coerce_profiled_scalar(right, node.right, builder)
    if exponent.type.ndim == 2:
        raise UnsupportedError("a power with a matrix as its exponent is not translated")
    if base.type.ndim < 2:  # a vector is a valid base only if it has a single element
        return emit_power(to_scalar(base), to_scalar(exponent), node, builder)
    base = to_float(base)
    result_type = base.type.with_shape("matrix").replace(is_square=True)
    if exponent.type.dtype == "float" and not exponent.type.is_integral:
        return emit_expression(
            result_type, "scipy.linalg.fractional_matrix_power(A, p)", A=base, p=exponent
        )
    if exponent.type.dtype == "real":
        builder.add_assumption("a matrix is raised to whole powers only")
    return emit_expression(
        result_type, "np.linalg.matrix_power(A, n)", A=base, n=to_int_scalar(exponent)
    ).with_aliases_of(base)


def emit_transpose(expression: TypedExpression, *, conjugate: bool = False) -> TypedExpression:
    operand_type = expression.type
    if operand_type.shape == "cube" or (
        operand_type.shape == "matrix" and not operand_type.is_numeric
    ):
        raise UnsupportedError(f"the transpose of {describe_type(operand_type)} is not translated")
    if operand_type.dtype == "lines" and not operand_type.may_be_empty:
        return emit_expression(
            operand_type, "list(map(''.join, zip(*x, strict=True)))", x=expression
        )
    if operand_type.dtype in ("text", "lines") and not operand_type.is_scalar:
        raise UnsupportedError("a column of characters is not translated")
    if conjugate and operand_type.dtype == "complex":
        expression = emit_expression(operand_type, "np.conj(x)", x=expression)
    if operand_type.shape == "matrix":
        return emit_expression(operand_type, "x.T", x=expression).with_aliases_of(expression)
    return expression.with_type(operand_type.transposed)


def coerce_profiled_scalar(
    expression: TypedExpression, node: Expression, builder: FunctionBuilder
) -> TypedExpression:
    """Convert a variable-size array to a scalar if it always had one element during profiling.

    For any other size the generated `item` call raises, so the result is never silently wrong.
    """
    expression = to_numeric(expression)
    value_type = expression.type
    has_variable_size = value_type.shape == "few" or (
        value_type.ndim > 0 and value_type.may_be_empty
    )
    if has_variable_size and builder.probe(node).has_trait_in_all("single"):
        return to_scalar(expression)
    return expression


def _is_profiled_as_vector(
    expression: TypedExpression, node: Expression, orientation: Shape, builder: FunctionBuilder
) -> bool:
    """Return whether an array of another static shape was profiled as `orientation` or a scalar."""
    if not expression.type.is_array or expression.type.shape in (orientation, "few"):
        return False
    return any(
        profiled_type.shape in (orientation, "scalar")
        for profiled_type in builder.probe(node).types
    )


def _emit_linear_solve(
    matrix: TypedExpression, right_hand_side: TypedExpression, builder: FunctionBuilder
) -> TypedExpression:
    """Emit the equivalent of `matrix \\ right_hand_side`."""
    dtype = "complex" if "complex" in (matrix.type.dtype, right_hand_side.type.dtype) else "float"
    if right_hand_side.type.is_scalar:
        right_hand_side = emit_expression(
            right_hand_side.type.with_shape("column"), "np.array([x])", x=right_hand_side
        )
    elif right_hand_side.type.shape not in ("column", "vector"):
        right_hand_side = to_matrix(right_hand_side)
    shape: Shape = "matrix" if right_hand_side.type.ndim == 2 else "column"
    result_type = infer_elementwise_type(shape, dtype, matrix, right_hand_side).replace(
        is_square=False
    )
    if matrix.type.is_square:
        builder.add_precondition(Precondition.NONSINGULAR)
        return emit_expression(result_type, "np.linalg.solve(A, b)", A=matrix, b=right_hand_side)
    builder.pending_comments.append("like \\, this also solves what is not square")
    solution = emit_expression(
        result_type, "np.linalg.lstsq(A, b)[0]", A=to_matrix(matrix), b=right_hand_side
    )
    if matrix.type.shape != "column":
        return solution
    return emit_expression(
        result_type.with_shape("scalar" if shape == "column" else "row"), "x[0]", x=solution
    )


def _is_gram_product(node: Binary) -> bool:
    """Return whether `node` has the form `X' * X` or `X * X'`."""
    return Unary("'", node.right) == node.left or Unary("'", node.left) == node.right
