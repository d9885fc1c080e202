"""Compile `name` and `name(args)`, which may be a variable, an indexing or a call."""

import ast

from octport.compiler.builtins import REPLACED_SOLVERS, BuiltinCall, translate_builtin
from octport.compiler.codegen.dispatch import compile_expression, compile_outputs
from octport.compiler.codegen.function_builder import FunctionBuilder
from octport.compiler.codegen.functions import compile_specialization
from octport.compiler.codegen.handles import emit_handle_call, emit_variadic_handle_call
from octport.compiler.codegen.indexing import compile_indexing
from octport.compiler.codegen.maps import compile_map_lookup
from octport.compiler.codegen.python_expressions import (
    TypedExpression,
    fill_template,
    select_first_output,
)
from octport.compiler.errors import UnresolvedTypeError, UnsupportedError
from octport.compiler.project import FunctionInfo
from octport.compiler.types import VOID
from octport.syntax import ParseError
from octport.syntax.nodes import CellIndex, Colon, Expression, Field, Index, Name


@compile_expression.register(Name)
@compile_expression.register(Index)
def _compile_first_output(node: Name | Index, builder: FunctionBuilder) -> TypedExpression:
    return select_first_output(compile_outputs(node, builder, 1))


@compile_outputs.register
def _compile_name(node: Name, builder: FunctionBuilder, nargout: int) -> TypedExpression:
    if builder.has_variable(node.name):
        return builder.read_variable(node.name)
    return _compile_function_call(node, (), node, builder, nargout)


@compile_outputs.register
def _compile_index_or_call(node: Index, builder: FunctionBuilder, nargout: int) -> TypedExpression:
    if isinstance(node.base, Name) and not builder.has_variable(node.base.name):
        return _compile_function_call(node.base, node.args, node, builder, nargout)
    match node.base:
        case Field(Name("containers"), "Map") if not builder.has_variable("containers"):
            return translate_builtin(
                BuiltinCall("containers.Map", node.args, nargout, node, builder)
            )
        case Field(Name() as owner, method) if (
            compile_expression(owner, builder).type.dtype == "map"
        ):
            name = method if method != "Count" else "containers.Map.Count"
            return translate_builtin(BuiltinCall(name, (owner, *node.args), nargout, node, builder))
    base = compile_expression(node.base, builder)
    if base.type.dtype == "map":
        return compile_map_lookup(base, node, builder)
    if base.type.dtype == "handle":
        return _compile_handle_call(base, node, builder, nargout)
    return compile_indexing(base, node.args, builder)


def _compile_handle_call(
    handle: TypedExpression, node: Index, builder: FunctionBuilder, nargout: int
) -> TypedExpression:
    match node.args:
        case (*leading_args, CellIndex(cell, (Colon(),))):  # as in f(x, varargin{:})
            cell_value = compile_expression(cell, builder)
            if cell_value.type.dtype == "cell" and cell_value.type.ndim == 1:
                args = [compile_expression(arg, builder) for arg in leading_args]
                return emit_variadic_handle_call(handle, args, cell_value, nargout, node, builder)
    return emit_handle_call(
        handle, [compile_expression(arg, builder) for arg in node.args], nargout, node, builder
    )


def _compile_function_call(
    name: Name,
    args: tuple[Expression, ...],
    node: Expression,
    builder: FunctionBuilder,
    nargout: int,
) -> TypedExpression:
    project = builder.program.project
    try:
        function_info = project.resolve_function(name.name, builder.function_info)
    except ParseError as error:
        raise UnsupportedError(f"{name.name}.m cannot be parsed: {error}") from error
    if function_info is None or (name.name in REPLACED_SOLVERS and project.entry.tree.is_script):
        return translate_builtin(BuiltinCall(name.name, args, nargout, node, builder))
    if function_info.is_script:
        raise UnsupportedError(f"{name.name} is a script, which shares its caller's variables")
    if name.name in builder.function_info.last_assignment_offsets:
        builder.new_constraints.shadowing_variables.add(name.name)

    arguments = [compile_expression(arg, builder) for arg in args]
    arguments += _read_captured_variables(function_info, len(args), builder)
    callee = builder.program.specialize(function_info, [argument.type for argument in arguments])
    callee.is_called = True
    builder.specialization.callees[name.span.start, name.span.end] = callee
    compile_specialization(callee, builder.program)

    if callee.output_types is None:
        raise UnresolvedTypeError(
            f"the return type of the recursive function {name.name} is not known"
        )
    if nargout > max(len(callee.output_types), 1):
        raise UnsupportedError(
            f"{name.name} is called with {nargout} outputs, but declares {len(callee.output_types)}"
        )
    first_type, *extra_types = callee.output_types or (VOID,)
    global_analysis = builder.function_info.source.global_analysis
    mutates_global = name.name in global_analysis.mutating_functions
    is_scalar = first_type.is_scalar
    if mutates_global and not global_analysis.is_evaluated_in_order(node, is_scalar=is_scalar):
        raise UnsupportedError(f"{name.name} changes a global, so call it on a line of its own")
    call_node = fill_template("f(*args)", f=ast.Name(callee.name), args=arguments)
    result = TypedExpression(call_node, first_type, extra_output_types=tuple(extra_types))
    return result.with_aliases_of(*arguments) if callee.may_alias_arguments else result


def _read_captured_variables(
    callee: FunctionInfo, argument_count: int, builder: FunctionBuilder
) -> list[TypedExpression]:
    """Return the captured variables that the nested function `callee` takes as extra arguments."""
    if callee.unsupported_reason:
        raise UnsupportedError(f"{callee.name} {callee.unsupported_reason}")
    declared_count = len(callee.node.params) - len(callee.captured_variables)
    if callee.captured_variables and argument_count != declared_count:
        raise UnsupportedError(
            f"the nested function {callee.name} must be called with all {declared_count} arguments"
        )
    for name in callee.captured_variables:
        variable_state = builder.state.variables.get(name)
        # A variable without assignment sites may be an anonymous function's parameter, which
        # shadows the captured variable.
        if variable_state is None or not variable_state.sites:
            raise UnsupportedError(f"{callee.name} reads {name}, which is undefined at this call")
    return [builder.read_variable(name) for name in callee.captured_variables]
