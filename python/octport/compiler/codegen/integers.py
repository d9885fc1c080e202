"""Octave's integer classes, which round and saturate where NumPy's truncate and wrap.

Each operation is therefore computed in floats and converted back. These classes do not count as
numeric in the rest of the compiler, so any operation without explicit support is rejected.
"""

import math

import numpy as np

from octport.compiler.codegen.conversions import to_numeric
from octport.compiler.codegen.python_expressions import (
    TypedExpression,
    emit_expression,
    fill_template,
)
from octport.compiler.errors import UnsupportedError
from octport.compiler.types import INTEGER_CLASSES, Type, is_integer_valued, may_be_nan


def to_double(expression: TypedExpression) -> TypedExpression:
    if expression.type.dtype not in INTEGER_CLASSES:
        return expression
    lower_bound = 0 if expression.type.dtype.startswith("u") else -math.inf
    result_type = Type(
        expression.type.shape,
        "float",
        lower_bound=lower_bound,
        is_integral=True,
        may_be_empty=expression.type.may_be_empty,
    )
    return emit_expression(
        result_type, "np.float64(x)" if result_type.is_scalar else "x.astype(float)", x=expression
    )


def to_integer_class(expression: TypedExpression, class_name: str) -> TypedExpression:
    """Convert to `class_name` as Octave does: round half away from zero, then saturate."""
    expression = to_numeric(to_double(expression))
    source_type = expression.type
    if source_type.dtype == "complex":
        raise UnsupportedError(f"a complex number cannot be converted to {class_name}")
    node = expression.node
    if not is_integer_valued(source_type):
        node = fill_template("np.trunc(x + np.copysign(0.5, x))", x=node)
    if may_be_nan(source_type):
        node = fill_template("np.nan_to_num(x)", x=node)
    limits = np.iinfo(class_name)
    template = f"np.{class_name}(np.clip(x, {limits.min}, {limits.max}))"
    result_type = Type(source_type.shape, class_name, may_be_empty=source_type.may_be_empty_array)
    return emit_expression(result_type, template, x=node)


def find_integer_class(*operands: TypedExpression) -> str | None:
    return next(
        (operand.type.dtype for operand in operands if operand.type.dtype in INTEGER_CLASSES), None
    )
