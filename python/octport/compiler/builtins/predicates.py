"""Type and argument queries. A static result lets the compiler remove the dead branch."""

from collections.abc import Callable

from octport.compiler.builtins.call import BuiltinCall, register_builtin
from octport.compiler.builtins.rule_expansion import translate_by_rule
from octport.compiler.codegen.arguments import emit_nargin, is_unmodified_parameter
from octport.compiler.codegen.python_expressions import (
    OMITTED_CALL,
    TypedExpression,
    emit_expression,
    emit_integer,
)
from octport.compiler.errors import UnsupportedError
from octport.compiler.type_names import join_words
from octport.compiler.types import BOOL, Type

_PREDICATE_BY_CLASS = {
    "function_handle": "is_function_handle",
    "char": "ischar",
    "cell": "iscell",
    "struct": "isstruct",
    "logical": "islogical",
    "double": "isnumeric",
    "numeric": "isnumeric",
    "float": "isnumeric",
}
# Each returns None if the type does not determine the result.
_STATIC_PREDICATES: dict[str, Callable[[Type], bool | None]] = {
    "ischar": lambda arg_type: arg_type.dtype == "text",
    "iscell": lambda arg_type: arg_type.dtype == "cell",
    "isstruct": lambda arg_type: arg_type.dtype == "struct",
    "is_function_handle": lambda arg_type: arg_type.dtype == "handle",
    "isnumeric": lambda arg_type: None if arg_type.is_numeric else False,
    "isscalar": lambda arg_type: True if arg_type.is_scalar else None,
    "isvector": lambda arg_type: True if arg_type.shape in ("row", "column") else None,
    "isrow": lambda arg_type: {"row": True, "column": False}.get(arg_type.shape),
    "iscolumn": lambda arg_type: {"row": False, "column": True}.get(arg_type.shape),
}


@register_builtin(*_STATIC_PREDICATES)
def _translate_type_predicate(call: BuiltinCall) -> TypedExpression:
    (argument,) = call.require_arg_count(1)
    static_result = (
        None if argument.type.may_be_null_matrix else _STATIC_PREDICATES[call.name](argument.type)
    )
    if call.name in ("isvector", "isrow", "iscolumn") and argument.type.is_scalar:
        return emit_expression(
            BOOL.replace(constant=True, is_static=True), "np.size(x) == 1", x=argument
        )
    expression = translate_by_rule(call)
    return (
        expression
        if static_result is None
        else expression.with_type(BOOL.replace(constant=static_result, is_static=True))
    )


@register_builtin("isa")
def _translate_isa(call: BuiltinCall) -> TypedExpression:
    argument, _ = call.require_arg_count(2)
    predicate = _PREDICATE_BY_CLASS.get(call.get_string_constant(1) or "")
    if predicate is None:
        raise UnsupportedError(
            f"isa is translated only for the classes {join_words(_PREDICATE_BY_CLASS)}"
        )
    return call.translate_call(predicate, argument)


@register_builtin("isempty")
def _translate_isempty(call: BuiltinCall) -> TypedExpression:
    (argument,) = call.require_arg_count(1)
    arg_type = argument.type
    # The caller may pass [] in place of a scalar or a handle.
    if arg_type.is_scalar and (arg_type.is_numeric or arg_type.dtype == "handle"):
        return emit_expression(BOOL, "np.size(x) == 0", x=argument)
    if arg_type.is_null_matrix:
        return emit_expression(
            BOOL.replace(constant=True, is_static=not call.builder.loop_stack),
            "np.size(x) == 0",
            x=argument,
        )
    if arg_type.dtype == "struct":
        return emit_expression(BOOL, "len(x) == 0" if arg_type.is_list else "x is None", x=argument)
    return translate_by_rule(call)


@register_builtin("nargin")
def _translate_nargin(call: BuiltinCall) -> TypedExpression:
    call.require_arg_count(0)
    return emit_nargin(call.builder)


@register_builtin("nargout")
def _translate_nargout(call: BuiltinCall) -> TypedExpression:
    call.require_arg_count(0)
    call.builder.add_assumption("every output is wanted")
    call.builder.pending_comments.append("nargout: Python returns every output")
    return emit_integer(len(call.builder.function_info.node.outputs), is_static=True)


@register_builtin("narginchk", "nargchk", "nargoutchk")
def _translate_argument_check(call: BuiltinCall) -> TypedExpression:
    return OMITTED_CALL


@register_builtin("exist")
def _translate_exist(call: BuiltinCall) -> TypedExpression:
    builder = call.builder
    name = call.get_string_constant(0)
    if name == "OCTAVE_VERSION":  # the port follows the branch for Octave
        return emit_expression(BOOL, "True")
    if (
        name is None
        or call.get_string_constant(1) not in (None, "var")
        or not is_unmodified_parameter(name, builder)
    ):
        raise UnsupportedError("exist is translated only to test whether an argument was passed")
    return emit_expression(BOOL, "x is not None", x=builder.make_name_node(name))
