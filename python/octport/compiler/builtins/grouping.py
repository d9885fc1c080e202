"""accumarray, sparse and full, which accumulate values by subscript."""

from dataclasses import replace

from octport.compiler.builtins.call import BuiltinCall, register_builtin
from octport.compiler.builtins.rule_expansion import translate_by_rule
from octport.compiler.codegen.conversions import to_int, to_int_scalar, to_scalar
from octport.compiler.codegen.dispatch import compile_expression
from octport.compiler.codegen.handles import compile_application
from octport.compiler.codegen.python_expressions import (
    TypedExpression,
    emit_expression,
    select_first_output,
    substitute_names,
)
from octport.compiler.errors import UnsupportedError
from octport.compiler.preconditions import Precondition
from octport.compiler.types import INT, Type
from octport.syntax.nodes import FunctionHandle, Index, Lambda, Matrix, Name, Number


@register_builtin("accumarray")
def _translate_accumarray(call: BuiltinCall) -> TypedExpression:
    if len(call.arg_nodes) not in (3, 4):
        return translate_by_rule(call)
    builder = call.builder
    labels, values = (compile_expression(node, builder) for node in call.arg_nodes[:2])
    if labels.type.shape != "column" or not values.type.is_numeric or values.type.ndim > 1:
        raise UnsupportedError("accumarray is translated only for a column of labels")
    labels = to_int(labels)
    match call.arg_nodes[2]:
        case Matrix(((count, Number(1)),)):
            size = to_int_scalar(compile_expression(count, builder))
        case Matrix(()):
            size = emit_expression(INT, "np.max(x)", x=labels)
        case _:
            raise UnsupportedError("accumarray is translated only for the size [n, 1] or []")
    if len(call.arg_nodes) == 3:
        sums = translate_by_rule(call.replace_args(labels, values))
        template = "np.pad(x, (0, n - np.max(labels)))"
        return emit_expression(sums.type, template, x=sums, n=size, labels=labels)
    return _emit_grouped_application(call, labels, values, size)


def _emit_grouped_application(
    call: BuiltinCall, labels: TypedExpression, values: TypedExpression, size: TypedExpression
) -> TypedExpression:
    """Apply accumarray's function argument to the `values` of each label from 1 to `size`."""
    builder = call.builder
    if values.type.is_scalar:
        raise UnsupportedError(
            "accumarray with a function is translated only for a vector of values"
        )
    group = builder.make_temporary("group")
    label = builder.make_temporary("label")
    group_type = values.type.with_shape("column", may_be_empty=True)  # a group may have one member
    function = call.arg_nodes[3]
    name = function.params[0].name if isinstance(function, Lambda) else group.id
    result = to_scalar(
        select_first_output(compile_application(function, {name: group_type}, builder))
    )
    if not result.type.is_numeric:
        raise UnsupportedError("accumarray is translated only for a function that returns a number")
    if function in (FunctionHandle("max"), FunctionHandle("min")):  # Octave 7 may fill in NaN
        builder.add_precondition(Precondition.ALL_LABELS_PRESENT)
    dtype = result.type.dtype if result.type.dtype in ("bool", "complex") else "real"
    members = emit_expression(group_type, "v[labels == k]", v=values, labels=labels, k=label)
    fill_value = "False" if dtype == "bool" else "0"
    template = f"np.array([y if k in labels else {fill_value} for k in range(1, n + 1)])"
    group_result = substitute_names(result.node, {builder.make_name_node(name).id: members})
    return emit_expression(
        Type("column", dtype), template, y=group_result, k=label, labels=labels, n=size
    )


@register_builtin("full", "sparse")
def _translate_full_sparse(call: BuiltinCall) -> TypedExpression:
    match call.name, call.arg_nodes:
        case "full", (Index(Name("sparse"), nodes),) if not call.builder.has_variable("sparse"):
            return _emit_sparse_as_dense(replace(call, name="sparse", arg_nodes=nodes))
        case "full", _:
            return call.require_arg_count(1)[0]
    call.builder.pending_comments.append("a full array stands in for the sparse one")
    call.builder.add_assumption(
        "a sparse matrix meets no NaN or Inf, which its zeros would pass over"
    )
    return _emit_sparse_as_dense(call)


def _emit_sparse_as_dense(call: BuiltinCall) -> TypedExpression:
    """Emit a dense array. Values with equal subscripts are summed, or ORed if logical."""
    if len(call.arg_nodes) == 1:
        return call.args[0]
    sums = translate_by_rule(call)
    is_logical = call.args[2].type.dtype == "bool"
    return emit_expression(Type("matrix", "bool"), "x > 0", x=sums) if is_logical else sums
