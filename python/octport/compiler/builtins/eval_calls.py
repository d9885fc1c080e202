"""Translate an `eval` that desugar/eval_forwarding.py has identified as a call of a handle."""

from dataclasses import replace

from octport.compiler.builtins.call import BuiltinCall, register_builtin
from octport.compiler.codegen.handles import emit_handle_call
from octport.compiler.codegen.python_expressions import TypedExpression, fill_template
from octport.compiler.errors import UnsupportedError
from octport.syntax.nodes import Index, Name


@register_builtin("eval")
def _translate_eval(call: BuiltinCall) -> TypedExpression:
    builder = call.builder
    forwarding = builder.function_info.eval_forwarding
    if not forwarding or call.arg_nodes != (Name(forwarding.code_variable),) or not call.nargout:
        raise UnsupportedError("eval runs code from a string that is known only at run time")
    names = (forwarding.handle_name, *forwarding.fixed_arguments)
    if (
        not all(map(builder.has_variable, names))
        or builder.read_variable(forwarding.handle_name).type.dtype != "handle"
    ):
        raise UnsupportedError("eval is translated only to pass variables to a function handle")
    handle, *fixed_args = map(builder.read_variable, names)
    variables = builder.state.variables
    optional_args = [
        builder.read_variable(name)
        for name in forwarding.optional_arguments
        if variables[name].type.dtype != "absent"
    ]
    node = Index(Name("eval", span=call.node.span), call.arg_nodes, span=call.node.span)
    expression = emit_handle_call(
        handle, [*fixed_args, *optional_args], call.nargout, node, builder
    )
    extra_args = builder.make_temporary("extra")
    return replace(
        expression,
        node=fill_template("f(*args, *extra)", f=handle, args=fixed_args, extra=extra_args),
    )
