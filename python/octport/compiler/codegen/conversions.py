"""Convert expressions between dtypes, shapes and Python representations."""

import ast

from octport.compiler.codegen.python_expressions import (
    TypedExpression,
    add_offset,
    emit_expression,
    emit_integer,
    fill_template,
    get_literal_elements,
    split_offset,
)
from octport.compiler.errors import UnsupportedError
from octport.compiler.type_names import describe_type
from octport.compiler.types import BOOL, EMPTY, NUMERIC_DTYPES, TEXT, Type

# NumPy constructors for which a `dtype` argument is equivalent to casting the result.
_CONSTRUCTORS_WITH_DTYPE = ("np.array", "np.arange", "np.zeros", "np.ones", "np.full")


def to_numeric(expression: TypedExpression) -> TypedExpression:
    """Return `expression` as numbers. As in Octave, text converts to its character codes."""
    source_type = expression.type
    if source_type.is_numeric:
        return expression
    if source_type.dtype == "absent":
        raise UnsupportedError("an omitted argument is used as a number")
    if source_type.dtype == "lines":
        return emit_expression(
            Type("matrix", "int"), "np.array([list(map(ord, row)) for row in x])", x=expression
        )
    if source_type.dtype != "text":
        raise UnsupportedError(f"{describe_type(source_type)} is used as a number")
    if source_type.is_scalar:
        return emit_expression(Type("scalar", "int", is_python_scalar=True), "ord(s)", s=expression)
    return emit_expression(
        Type("row", "int"), "np.array(list(map(ord, s)), dtype=int)", s=expression
    )


def to_text(expression: TypedExpression) -> TypedExpression:
    source_type = expression.type
    if source_type.dtype == "text":
        return expression
    if source_type.is_null_matrix:
        return emit_expression(TEXT, "''")
    if not source_type.is_numeric or source_type.ndim > 1:
        raise UnsupportedError(f"{describe_type(source_type)} is used as text")
    if source_type.is_scalar:
        return emit_expression(Type("scalar", "text"), "chr(n)", n=to_int(expression))
    return emit_expression(TEXT, "''.join(map(chr, v))", v=to_int(expression))


def to_scalar(expression: TypedExpression) -> TypedExpression:
    """Return `expression` as a scalar. The generated `item` call raises unless the size is 1."""
    expression = to_numeric(expression)
    if expression.type.is_scalar:
        return expression
    return emit_expression(
        expression.type.with_shape("scalar").replace(is_python_scalar=True),
        "x.item()",
        x=expression,
    )


def emit_first_element(expression: TypedExpression) -> TypedExpression:
    """Emit the first element, which Octave uses for a non-scalar bound such as `1:size(x)`."""
    expression = to_numeric(expression)
    if expression.type.shape in ("scalar", "few", "empty"):
        return to_scalar(expression)
    scalar_type = expression.type.with_shape("scalar")
    match expression.node:
        case ast.Call(_, [ast.Attribute(_, "shape") as shape]) if expression.type.measured_shape:
            return emit_expression(scalar_type, "x[0]", x=shape)
    if elements := get_literal_elements(expression):
        return TypedExpression(elements[0], scalar_type)
    return emit_expression(
        scalar_type, "x[0]" if expression.type.ndim == 1 else "x.flat[0]", x=expression
    )


def to_int(expression: TypedExpression) -> TypedExpression:
    expression = to_numeric(expression)
    source_type = expression.type
    if source_type.dtype == "int":
        return expression
    if (
        is_literal(expression)
        and isinstance(source_type.constant, int | float)
        and source_type.constant % 1 == 0
    ):
        return emit_integer(int(source_type.constant))
    # Keep a constant offset outside the cast, as in `int(k) + 1`, so that it can cancel later.
    can_split_offset = source_type.is_integral or source_type.dtype == "real"
    term, offset = split_offset(expression.node) if can_split_offset else (expression.node, 0)
    template = "int(x)" if source_type.is_scalar else "x.astype(int)"
    node = add_offset(fill_template(template, x=term or 0), offset)
    return TypedExpression(
        node, source_type.replace(dtype="int", is_python_scalar=source_type.is_scalar)
    )


def to_int_scalar(expression: TypedExpression) -> TypedExpression:
    return to_int(to_scalar(expression))


def to_dtype(expression: TypedExpression, dtype_name: str) -> TypedExpression:
    """Return a new array or a scalar whose dtype is guaranteed to be `dtype_name`."""
    result_type = expression.type.replace(
        dtype=dtype_name, is_integral=expression.type.dtype == "int" or expression.type.is_integral
    )
    dtype = ast.Name(dtype_name)
    match expression.node:
        case ast.Constant(int(value)) if dtype_name != "complex":
            return TypedExpression(
                ast.Constant(float(value) if dtype_name == "float" else int(value)), result_type
            )
        case ast.Call(function, args, keywords) if (
            ast.unparse(function) in _CONSTRUCTORS_WITH_DTYPE
        ):
            other_keywords = [keyword for keyword in keywords if keyword.arg != "dtype"]
            return TypedExpression(
                ast.Call(function, args, [*other_keywords, ast.keyword("dtype", dtype)]),
                result_type,
            )
    return emit_expression(
        result_type,
        "dtype(x)" if result_type.is_scalar else "x.astype(dtype)",
        x=expression,
        dtype=dtype,
    )


def to_float(expression: TypedExpression) -> TypedExpression:
    expression = to_numeric(expression)
    if expression.type.dtype in ("float", "complex"):
        return expression
    return to_dtype(expression, "float")


def promote_bool_to_int(expression: TypedExpression) -> TypedExpression:
    """Cast logicals to integers, because NumPy adds them with `or` and cannot subtract them."""
    expression = to_numeric(expression)
    return to_dtype(expression, "int") if expression.type.dtype == "bool" else expression


def to_bool(expression: TypedExpression) -> TypedExpression:
    expression = to_numeric(expression)
    if expression.type.dtype == "bool":
        return expression
    if is_literal(expression) and expression.type.constant is not None:
        return emit_expression(BOOL, repr(bool(expression.type.constant)))
    return emit_expression(
        Type(expression.type.shape, "bool", may_be_empty=expression.type.may_be_empty_array),
        "x != 0",
        x=expression,
    )


def to_condition(expression: TypedExpression) -> TypedExpression:
    """Return the truth value that `if` tests: `expression` is non-empty and has no zero."""
    expression = to_numeric(expression)
    if expression.type.is_scalar:
        return expression
    return emit_expression(BOOL, "np.size(x) > 0 and np.all(x)", x=expression)


def to_vector(expression: TypedExpression) -> TypedExpression:
    """Return the elements of `expression` as a 1-D array, in column-major order."""
    expression = to_numeric(expression)
    source_type = expression.type
    if source_type.ndim == 1:
        return expression
    if source_type.is_scalar:
        return emit_expression(source_type.with_shape("few"), "np.array([x])", x=expression)
    column_type = source_type.with_shape("column", may_be_empty=source_type.may_be_empty_array)
    return emit_expression(column_type, "x.ravel(order='F')", x=expression).with_aliases_of(
        expression
    )


def to_matrix(expression: TypedExpression) -> TypedExpression:
    expression = to_numeric(expression)
    source_type = expression.type
    if source_type.ndim >= 2:
        return expression
    if source_type.shape == "vector":
        raise UnsupportedError(
            "a vector used as a matrix is a row for some inputs and a column for others"
        )
    if source_type.shape == "empty":
        return emit_expression(EMPTY.replace(shape="matrix"), "np.zeros((0, 0))")
    templates = {"scalar": "np.array([[x]])", "column": "x[:, None]"}
    matrix_type = source_type.with_shape(
        "matrix", may_be_empty=source_type.may_be_empty_array
    ).replace(may_be_null_matrix=source_type.may_be_null_matrix)
    return emit_expression(
        matrix_type, templates.get(source_type.shape, "x[None, :]"), x=expression
    ).with_aliases_of(expression)


def expand_to_ndim(expression: TypedExpression, ndim: int) -> TypedExpression:
    if expression.type.ndim >= ndim:
        return expression
    if ndim == 1:
        return to_vector(expression)
    if ndim == 2:
        return to_matrix(expression)
    return emit_expression(
        expression.type.with_shape("cube"), "x[:, :, None]", x=to_matrix(expression)
    ).with_aliases_of(expression)


def widen_to_type(expression: TypedExpression, target_type: Type) -> TypedExpression:
    """Convert `expression` to the representation of `target_type`.

    This gives a variable the same representation on all control-flow paths.
    """
    source_type = expression.type
    if source_type.is_null_matrix:
        return _widen_null_matrix(expression, target_type)
    if source_type.dtype == "struct" and source_type.is_scalar and target_type.is_list:
        struct_array = emit_expression(source_type.replace(shape="row"), "[s]", s=expression)
        return struct_array.with_aliases_of(expression)
    if not (source_type.is_numeric and target_type.is_numeric):
        return expression
    if source_type.dtype == "bool" and target_type.dtype != "bool":
        expression = promote_bool_to_int(expression)
    return expand_to_ndim(expression, target_type.ndim)


def _widen_null_matrix(expression: TypedExpression, target_type: Type) -> TypedExpression:
    """Convert Octave's `[]` to the empty value of `target_type`."""
    if target_type.is_numeric:
        expression = expand_to_ndim(expression, target_type.ndim)
        if target_type.dtype in ("bool", "int"):
            return to_dtype(expression, target_type.dtype).with_type(expression.type)
        return expression
    empty_literals = {"text": "''", "cell": "[]", "struct": "[]" if target_type.is_list else "{}"}
    if target_type.dtype not in empty_literals:
        return expression
    empty_type = target_type.replace(may_be_null_matrix=True, item_type=None, field_types=())
    return emit_expression(empty_type, empty_literals[target_type.dtype])


def can_store_losslessly(array_type: Type, element_type: Type) -> bool:
    """Return whether NumPy stores an `element_type` value in `array_type` without truncation."""
    narrowest_dtype = "int" if array_type.dtype == "real" else array_type.dtype
    return NUMERIC_DTYPES.index(element_type.dtype) <= NUMERIC_DTYPES.index(narrowest_dtype)


def is_literal(expression: TypedExpression) -> bool:
    node = expression.node.operand if isinstance(expression.node, ast.UnaryOp) else expression.node
    # A float literal such as `1e-6` is stored as an `ast.Name`, to preserve its spelling.
    is_float_literal = isinstance(node, ast.Name) and not node.id.isidentifier()
    return is_float_literal or isinstance(node, ast.Constant)
