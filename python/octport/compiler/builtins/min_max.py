"""max and min of empty arrays, NaN and complex numbers, where NumPy differs from Octave."""

import ast
import copy
import math
from dataclasses import replace

from octport.compiler.builtins.call import BuiltinCall
from octport.compiler.builtins.rule_expansion import translate_by_rule
from octport.compiler.codegen.python_expressions import (
    TypedExpression,
    emit_expression,
    fill_template,
    pack_outputs,
)
from octport.compiler.preconditions import Precondition
from octport.compiler.types import Type, may_be_nan
from octport.syntax.nodes import Index, Name


def translate_min_max(call: BuiltinCall, args: list[TypedExpression]) -> TypedExpression:
    """Translate max or min. NumPy raises for an empty or all-NaN array, unlike Octave.

    The generated code handles those cases only if profiling finds that they can occur.
    """
    array, *rest = args
    if [arg.type.ndim for arg in args] == [0, 0] and "complex" in (arg.type.dtype for arg in args):
        return _emit_complex_min_max(call, args)
    expression = translate_by_rule(call, args)
    if array.type.is_scalar or len(rest) == 1:
        return expression
    builder = call.builder
    array_node = call.arg_nodes[0]
    if (
        call.nargout > 1
        and may_be_nan(array.type)
        and builder.probe(array_node).has_trait_in_any("nan")
    ):
        expression = _handle_all_nan_index(expression, call.name)
    if array.type.ndim == 1 and not rest:
        profiled_types = builder.probe(array_node).types
        if any(profiled_type.may_be_empty_array for profiled_type in profiled_types):
            return _handle_empty_vector(expression, array)
    builder.add_precondition(Precondition.NON_EMPTY, call.name)
    return expression


def _handle_empty_vector(expression: TypedExpression, vector: TypedExpression) -> TypedExpression:
    """Make each output of `expression` an empty array if `vector` is empty."""
    nodes = expression.node.elts if isinstance(expression.node, ast.Tuple) else [expression.node]
    output_types = (expression.type, *expression.extra_output_types)
    template = "np.array([x]) if v.size else np.array([], dtype=int)"
    outputs = [
        emit_expression(output_type.with_shape("few"), template, x=node, v=vector)
        for output_type, node in zip(output_types, nodes, strict=True)
    ]
    return pack_outputs(outputs)


def _emit_complex_min_max(call: BuiltinCall, pair: list[TypedExpression]) -> TypedExpression:
    """Emit max or min of two possibly complex scalars. A clamp to real bounds may be real."""
    builder = call.builder
    builder.pending_comments.append("Octave compares complex numbers by size")
    builder.add_precondition(Precondition.NO_NAN, call.name)
    clamp_functions = (Name("min"), Name("max"))
    is_clamp = any(
        isinstance(node, Index) and node.base in clamp_functions for node in call.arg_nodes
    )
    is_real = is_clamp and not builder.probe(call.node).has_trait_in_any("complex")
    if is_real:
        builder.add_precondition(Precondition.REAL_RESULT, call.name)
    template = f"{call.name}(pair := xs, key=abs if any(np.imag(pair)) else np.real)"
    result_type = Type("scalar", "float" if is_real else "complex", lower_bound=-math.inf)
    return emit_expression(result_type, template, xs=pair, pair=builder.make_temporary("pair"))


def _handle_all_nan_index(expression: TypedExpression, name: str) -> TypedExpression:
    """Make the index output of `expression` the first index if all elements are NaN."""
    root = copy.deepcopy(expression.node)
    for node in ast.walk(root):
        if isinstance(node, ast.Call) and ast.unparse(node.func) == f"np.nanarg{name}":
            without_nan = "np.fmax(x, -np.inf)" if name == "max" else "np.fmin(x, np.inf)"
            node.func = fill_template(f"np.arg{name}")
            node.args = [fill_template(without_nan, x=node.args[0])]
            break
    return replace(expression, node=root)
