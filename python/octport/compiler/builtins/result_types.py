"""Infer the result types of a rule. Its library entry declares only the shape and the dtype."""

import ast
import math
from typing import cast

from octport.compiler.builtins.call import BuiltinCall
from octport.compiler.builtins.overloads import RuleMatch, to_type_pattern
from octport.compiler.codegen.python_expressions import TypedExpression, fill_template, split_offset
from octport.compiler.types import TEXT, Shape, Type, is_integer_valued, join_all_item_types

_INTEGRAL_RESULT_FUNCTIONS = {"round", "floor", "ceil", "fix", "sign", "factorial"}
_INTEGER_PRESERVING_FUNCTIONS = {
    "abs",
    "max",
    "min",
    "mod",
    "rem",
    "sum",
    "prod",
    "sort",
    "unique",
    "double",
}
_NONNEGATIVE_RESULT_FUNCTIONS = {
    "abs",
    "norm",
    "exp",
    "sqrt",
    "sumsq",
    "var",
    "std",
    "mod",
    "nnz",
    "find",
}
_MAYBE_EMPTY_RESULT_FUNCTIONS = {
    "find",
    "unique",
    "nonzeros",
    "setdiff",
    "intersect",
    "setxor",
    "strfind",
    "strmatch",
    "roots",
    "primes",
}
_SQUARE_RESULT_FUNCTIONS = {"inv", "chol", "lu", "hilb", "toeplitz", "cov", "expm"}
_REAL_RESULT_FUNCTIONS = {"abs", "real", "imag", "angle", "norm", "svd", "cond"}
_COMPLEX_RESULT_FUNCTIONS = {"fft", "ifft"}
_MAYBE_COMPLEX_RESULT_FUNCTIONS = {
    "sqrt",
    "log",
    "log2",
    "log10",
    "asin",
    "acos",
    "roots",
    "eig",
    "sqrtm",
}


def infer_result_types(match: RuleMatch, vector_shape: Shape = "row") -> list[Type]:
    """Return each output's shape and dtype, which is "real" if it follows a "real" argument's."""
    rule, args = match
    float_outputs = rule.infer_output_types(
        [to_type_pattern(arg.type, vector_shape) for arg in args]
    )
    int_outputs = rule.infer_output_types(
        [to_type_pattern(arg.type, vector_shape, "int") for arg in args]
    )
    declarations = rule.entry.output_types.split(",")
    arg_shapes = {arg.type.shape for arg in args}
    result_types = []
    for float_output, int_output, declaration in zip(
        float_outputs, int_outputs, declarations, strict=False
    ):
        shape = cast("Shape", float_output.shape)
        if declaration.split()[0] != shape:  # the shape is derived from an argument
            shape = _restore_argument_shape(shape, arg_shapes)
        dtype = float_output.dtype if float_output.dtype == int_output.dtype else "real"
        result_types.append(Type(shape, dtype))
    return result_types


def refine_result_type(
    call: BuiltinCall, match: RuleMatch, expression: TypedExpression
) -> TypedExpression:
    """Return `expression` with the facts about its type that the library does not declare."""
    result_type = expression.type
    args = [arg.type for arg in match.args]
    if not result_type.is_numeric:
        return expression.with_type(_refine_container_type(result_type, call.name, args))
    if isinstance(expression.node, ast.Constant) and isinstance(expression.node.value, int | float):
        constant = expression.node.value
        return expression.with_type(
            result_type.replace(
                constant=constant,
                lower_bound=constant,
                is_static=match.rule.entry.topic == "sizes",
                is_python_scalar=True,
                may_be_empty=not constant,
            )
        )
    result_type = _refine_numeric_type(call.name, match, expression)
    return _promote_to_complex(call, args, expression.with_type(result_type))


def _restore_argument_shape(shape: Shape, arg_shapes: set[Shape]) -> Shape:
    """Restore the shapes "cube" and "few", which the library treats as "matrix" and "row"."""
    if "cube" in arg_shapes:
        return "cube"
    if shape == "row" and "few" in arg_shapes and arg_shapes <= {"few", "scalar"}:
        return "few"
    return shape


def _refine_numeric_type(name: str, match: RuleMatch, expression: TypedExpression) -> Type:
    result_type = expression.type
    entry = match.rule.entry
    args = [arg.type for arg in match.args]
    arrays = [arg for arg in args if arg.ndim]
    has_empty_argument = any(array.may_be_empty_array for array in arrays)
    is_size = entry.topic == "sizes"
    lower_bound: float
    if is_size:
        may_be_zero = has_empty_argument or not all(array.is_numeric for array in arrays)
        lower_bound = 0 if may_be_zero else 1
    else:
        lower_bound = _infer_lower_bound(name, args, expression.node)
    preserves_integers = name in _INTEGER_PRESERVING_FUNCTIONS and all(map(is_integer_valued, args))
    avoids_numpy = all(arg.is_python_scalar for arg in args) and "np." not in entry.python
    propagates_empty = has_empty_argument and (is_size or result_type.ndim > 0)
    result_type = result_type.replace(
        lower_bound=lower_bound,
        is_integral=name in _INTEGRAL_RESULT_FUNCTIONS or preserves_integers,
        is_python_scalar=result_type.is_scalar and (is_size or avoids_numpy),
        may_be_empty=name in _MAYBE_EMPTY_RESULT_FUNCTIONS or name == "nnz" or propagates_empty,
        is_square=result_type.shape == "matrix" and _is_result_square(name, match),
    )
    if name == "find" and (args[0].is_scalar or (len(args) > 1 and args[1].constant == 1)):
        return result_type.replace(shape="few")
    if name == "size" and not result_type.is_scalar:
        return result_type.replace(measured_shape=args[0].shape, may_be_empty=False)
    return result_type


def _refine_container_type(result_type: Type, name: str, args: list[Type]) -> Type:
    if result_type.dtype == "cell":
        return result_type.replace(item_type=_infer_item_type(name, args))
    if name == "repmat" and isinstance(args[0].constant, str):
        return result_type.replace(repeated_text=args[0].constant)
    if result_type.dtype == "struct":
        field_types = dict(args[0].field_types)
        if name == "setfield":
            field_types[str(args[1].constant or "")] = args[2].generalize()
        return result_type.replace(field_types=tuple(field_types.items()))
    return result_type


def _infer_item_type(name: str, args: list[Type]) -> Type | None:
    if name == "num2cell":
        shape_by_dimension: dict[object, Shape] = {1: "column", 2: "row"}
        shape = shape_by_dimension[args[1].constant] if len(args) > 1 else "scalar"
        return args[0].with_shape(shape)
    if name == "struct2cell":
        return join_all_item_types(dict(args[0].field_types).values())
    cells = [arg for arg in args if arg.dtype == "cell"]
    if cells or name == "cell":
        return join_all_item_types(cell.item_type for cell in cells)
    return TEXT


def _infer_lower_bound(name: str, args: list[Type], node: ast.expr) -> float:
    if split_offset(node)[1] == 1 and not name.startswith(("sum", "mod")):  # a one-based index
        return 1
    if name == "max" and len(args) == 2:
        return max(arg.lower_bound for arg in args)
    if name == "min" and len(args) == 2:
        return min(arg.lower_bound for arg in args)
    if name in _NONNEGATIVE_RESULT_FUNCTIONS or all(arg.lower_bound >= 0 for arg in args):
        return 0
    return -math.inf


def _is_result_square(name: str, match: RuleMatch) -> bool:
    args = match.args
    if match.rule.entry.topic == "making" and all(arg.type.is_scalar for arg in args):
        return len({str(arg) for arg in args}) == 1
    if name in ("diag", "vander"):
        return name == "diag" or len(args) == 1
    elementwise = match.rule.entry.topic == "maths" or name in ("tril", "triu", "transpose")
    return name in _SQUARE_RESULT_FUNCTIONS or (
        elementwise and any(arg.type.is_square for arg in args)
    )


def _promote_to_complex(
    call: BuiltinCall, args: list[Type], expression: TypedExpression
) -> TypedExpression:
    """Allow for a complex result of real arguments, for which NumPy needs `np.emath`."""
    result_type = expression.type
    name = call.name
    if result_type.dtype in ("bool", "int") or name in _REAL_RESULT_FUNCTIONS:
        return expression
    # An argument of dtype "complex" can be a float at run time, so it needs emath too.
    is_complex = name in _COMPLEX_RESULT_FUNCTIONS or any(arg.dtype == "complex" for arg in args)
    may_be_complex = name in _MAYBE_COMPLEX_RESULT_FUNCTIONS and call.nargout <= 1
    may_be_negative_root = name == "sqrt" and result_type.is_scalar and args[0].lower_bound < 0
    if may_be_complex and not is_complex:
        is_checked = may_be_negative_root and "isreal" in call.builder.used_names
        is_complex = is_checked or call.builder.probe(call.node).has_trait_in_any("complex")
    if is_complex:
        expression = expression.with_type(result_type.replace(dtype="complex"))
    if not may_be_complex or name in ("roots", "eig", "sqrtm"):
        return expression
    needs_emath = is_complex or may_be_negative_root
    match expression.node:
        case ast.Call(ast.Attribute(ast.Name("np"), function), [argument]) if needs_emath:
            call.builder.pending_comments.append("complex for a negative number")
            node = fill_template(f"np.emath.{function}(x)", x=argument)
            return TypedExpression(node, expression.type)
    return expression
