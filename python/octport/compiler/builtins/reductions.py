"""Reductions and scans, whose default axis in Octave is the first non-singleton dimension."""

import ast
import copy
from dataclasses import replace

from octport.compiler.builtins.call import BuiltinCall, register_builtin
from octport.compiler.builtins.min_max import translate_min_max
from octport.compiler.builtins.rule_expansion import should_evaluate_once, translate_by_rule
from octport.compiler.codegen.assignment import hoist_to_temporary
from octport.compiler.codegen.conversions import to_float
from octport.compiler.codegen.dispatch import compile_expression
from octport.compiler.codegen.python_expressions import (
    TypedExpression,
    emit_expression,
    fill_template,
)
from octport.compiler.errors import UnsupportedError
from octport.compiler.preconditions import Precondition
from octport.compiler.types import may_be_nan
from octport.syntax.nodes import Colon, Index, Name

_ASSOCIATIVE_REDUCTIONS = ("sum", "max", "min", "any", "all", "prod")


@register_builtin(
    *_ASSOCIATIVE_REDUCTIONS, "mean", "median", "mode", "std", "var", "sumsq", "meansq"
)
def _translate_reduction(call: BuiltinCall) -> TypedExpression:
    if full_reduction := _match_full_reduction(call):
        return translate_by_rule(*full_reduction)
    if not call.arg_nodes or not call.args[0].type.is_numeric:
        return translate_by_rule(call)
    array, *rest = call.args
    if array.type.shape == "cube":
        return _emit_3d_reduction(call)
    vector_dimension = {"column": 1, "row": 2}.get(array.type.shape)
    is_along_vector = (
        vector_dimension and len(rest) > 1 and rest[1].type.constant == vector_dimension
    )
    if call.name in ("max", "min") and is_along_vector:
        return _translate_reduction(replace(call, arg_nodes=call.arg_nodes[:1]))

    # std and var take a normalization argument before the dimension.
    is_dispersion = call.name in ("std", "var")
    has_dimension_argument = len(rest) > 1 if is_dispersion else bool(rest)
    uses_default_axis = array.type.shape == "matrix" and not has_dimension_argument
    if call.name == "prod" and array.type.dtype == "real":  # the caller's integers would overflow
        array = to_float(array)
    if uses_default_axis and _may_be_single_row(call):
        return _emit_reduction_with_runtime_axis(call, array, rest)
    expression = _emit_reduction(call, [array, *rest])
    if is_dispersion and not uses_default_axis:
        return _adjust_ddof_for_single_value(expression, call)
    return expression


@register_builtin("cumsum", "cumprod", "cummax", "cummin", "sort", "diff")
def _translate_axis_operation(call: BuiltinCall) -> TypedExpression:
    """Translate a function that keeps its dimensions, and uses axis 2 of a single-row matrix."""
    may_overflow = call.name == "cumprod" and call.args[0].type.dtype == "real"
    expression = translate_by_rule(
        call, [to_float(call.args[0]), *call.args[1:]] if may_overflow else None
    )
    if call.args[0].type.shape != "matrix" or any(arg.type.is_numeric for arg in call.args[1:]):
        return expression
    return (
        _select_axis_at_runtime(expression, call.args[0])
        if _may_be_single_row(call)
        else expression
    )


def _emit_reduction(call: BuiltinCall, args: list[TypedExpression]) -> TypedExpression:
    if call.name in ("max", "min"):
        return translate_min_max(call, args)
    return translate_by_rule(call, args)


def _emit_reduction_with_runtime_axis(
    call: BuiltinCall, matrix: TypedExpression, other_args: list[TypedExpression]
) -> TypedExpression:
    """Reduce the columns of `matrix`, or its row if it has only one at run time."""
    call.builder.pending_comments.append("of a single row, Octave gives one number")
    if call.nargout > 1:
        matrix = hoist_to_temporary(matrix, "values", call.builder.prelude, call.builder)
    if not should_evaluate_once(matrix):
        return _select_axis_at_runtime(_emit_reduction(call, [matrix, *other_args]), matrix)
    squeezed = emit_expression(matrix.type, "np.atleast_1d(np.squeeze(x))", x=matrix)
    return _emit_reduction(call, [squeezed, *other_args])


def _select_axis_at_runtime(
    expression: TypedExpression, matrix: TypedExpression
) -> TypedExpression:
    axis = fill_template("int(len(x) == 1)", x=matrix)
    node = copy.deepcopy(expression.node)
    for output_node in node.elts if isinstance(node, ast.Tuple) else [node]:
        keywords = (child for child in ast.walk(output_node) if isinstance(child, ast.keyword))
        next(keyword for keyword in keywords if keyword.arg == "axis").value = axis
    return replace(expression, node=node)


def _may_be_single_row(call: BuiltinCall) -> bool:
    if call.args[0].type.may_be_empty or call.builder.probe(call.arg_nodes[0]).has_trait_in_any(
        "one row"
    ):
        return True
    call.builder.add_precondition(Precondition.MULTIPLE_ROWS, call.name)
    return False


def _match_full_reduction(call: BuiltinCall) -> tuple[BuiltinCall, list[TypedExpression]] | None:
    """Match a reduction over all elements, such as sum(sum(A)) or sum(A(:)) for np.sum(A)."""
    if call.nargout > 1 or call.name not in (*_ASSOCIATIVE_REDUCTIONS, "mean"):
        return None
    match call.arg_nodes:
        case (Index(Name(name), (inner,)),) if (
            name == call.name and name in _ASSOCIATIVE_REDUCTIONS
        ):
            pass
        case (Index(Name(name) as inner, (Colon(),)),) if call.builder.has_variable(name):
            pass
        case _:
            return None
    array = compile_expression(inner, call.builder)
    if not array.type.is_numeric or (array.type.shape == "cube" and name == call.name):
        return None
    array = to_float(array) if call.name == "prod" and array.type.dtype == "real" else array
    flat = array.with_type(array.type.replace(shape="column")) if array.type.ndim > 1 else array
    return replace(call, arg_nodes=(inner,)), [flat]


def _adjust_ddof_for_single_value(
    expression: TypedExpression, call: BuiltinCall
) -> TypedExpression:
    """Make std or var of a single value 0, as in Octave, where `ddof=1` would divide by 0."""
    node = copy.deepcopy(expression.node)
    array = call.args[0]
    keywords = {child.arg: child for child in ast.walk(node) if isinstance(child, ast.keyword)}
    if "ddof" not in keywords or ast.unparse(keywords["ddof"].value) != "1":
        return expression
    is_along_rows = "axis" in keywords and ast.unparse(keywords["axis"].value) == "1"
    is_statically_short = array.type.ndim > 1 or array.type.may_be_empty
    may_be_single_value = is_statically_short or call.builder.probe(
        call.arg_nodes[0]
    ).has_trait_in_any("single")
    if not may_be_single_value or should_evaluate_once(array, check_complexity=False):
        call.builder.add_precondition(Precondition.MULTIPLE_VALUES, call.name)
        return expression
    keywords["ddof"].value = fill_template(
        f"1 if {'x.shape[1]' if is_along_rows else 'len(x)'} > 1 else 0", x=array
    )
    return replace(expression, node=node)


def _emit_3d_reduction(call: BuiltinCall) -> TypedExpression:
    array, *rest = call.args
    is_supported = call.name in (*_ASSOCIATIVE_REDUCTIONS, "mean") and call.nargout < 2
    if not is_supported or not rest or rest[-1].type.constant != 3:
        raise UnsupportedError(
            f"{call.name} of a 3-D array is translated only along the third dimension"
        )
    column = array.with_type(array.type.with_shape("column"))
    dtype = translate_by_rule(call.replace_args(column)).type.dtype
    result_type = array.type.with_shape("matrix").replace(dtype=dtype)
    ignores_nan = call.name in ("max", "min") and may_be_nan(array.type)
    function = f"np.nan{call.name}" if ignores_nan else f"np.{call.name}"
    return emit_expression(result_type, f"{function}(x, axis=2)", x=array)
