"""Function handles. An anonymous function is compiled for the argument types of its calls."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from octport.compiler.analysis.names import collect_names, find_mutated_variables
from octport.compiler.codegen.arithmetic import broadcast_operands
from octport.compiler.codegen.dispatch import compile_expression, compile_outputs
from octport.compiler.codegen.function_builder import FunctionBuilder
from octport.compiler.codegen.python_expressions import (
    PrecompiledExpression,
    TypedExpression,
    emit_expression,
    fill_template,
    select_first_output,
)
from octport.compiler.errors import UnsupportedError
from octport.compiler.types import HANDLE, REAL, Type, join_all_types
from octport.syntax import walk_tree
from octport.syntax.nodes import Expression, FunctionHandle, Index, Lambda, Name

_SHORT_PARAMETER_NAMES = ("x", "y", "z")


@dataclass(eq=False)
class Closure:
    node: Lambda | FunctionHandle
    builder: FunctionBuilder  # a snapshot from where the handle is created
    call_signatures: dict[object, tuple[tuple[Type, ...], int]] = field(default_factory=dict)
    is_compiling: bool = False

    def get_parameter_names(self, argument_count: int) -> list[str]:
        if isinstance(self.node, Lambda):
            return [
                parameter.name if parameter.name != "~" else f"_{index}"
                for index, parameter in enumerate(self.node.params)
            ]
        if argument_count <= len(_SHORT_PARAMETER_NAMES):
            return list(_SHORT_PARAMETER_NAMES[:argument_count])
        return [f"x{index}" for index in range(argument_count)]

    def compile_body(self, argument_types: Sequence[Type]) -> TypedExpression:
        """Compile the body with the largest `nargout` of any recorded call."""
        nargout = max((nargout for _, nargout in self.call_signatures.values()), default=1)
        names = self.get_parameter_names(len(argument_types))
        if self.is_compiling or len(names) != len(argument_types) or "varargin" in names:
            raise UnsupportedError("this use of an anonymous function is not translated")
        self.is_compiling = True
        try:
            result = compile_application(
                self.node, dict(zip(names, argument_types, strict=True)), self.builder, nargout
            )
        finally:
            self.is_compiling = False
        return result if nargout > 1 else select_first_output(result)


def compile_application(
    function: Expression,
    argument_types: dict[str, Type],
    builder: FunctionBuilder,
    nargout: int = 1,
) -> TypedExpression:
    """Compile a call of `function` on the variables named in `argument_types`.

    An anonymous function or `@name` is inlined.
    """
    inner_builder = builder.clone()
    arguments = tuple(
        PrecompiledExpression(TypedExpression(builder.make_name_node(name), argument_type))
        for name, argument_type in argument_types.items()
    )
    with inner_builder.require_expression_only():
        if isinstance(function, Lambda):
            for name, argument_type in argument_types.items():
                inner_builder.bind_variable(name, argument_type.generalize())
            return compile_outputs(function.body, inner_builder, nargout)
        if isinstance(function, FunctionHandle):
            inner_builder.state.variables.pop(function.name, None)
            return compile_outputs(
                Index(Name(function.name, span=function.span), arguments), inner_builder, nargout
            )
        handle = compile_expression(function, builder)
        return emit_handle_call(
            handle,
            [argument.expression for argument in arguments],
            nargout,
            Index(function, ()),
            inner_builder,
        )


def emit_handle_call(
    handle: TypedExpression,
    args: Sequence[TypedExpression],
    nargout: int,
    node: Index,
    builder: FunctionBuilder,
) -> TypedExpression:
    result_types = _infer_result_types(handle, [arg.type for arg in args], nargout, node, builder)
    captured_variables = frozenset(builder.state.variables) & _find_captured_names(handle)
    result = TypedExpression(
        fill_template("f(*args)", f=handle, args=args),
        result_types[0],
        captured_variables,
        tuple(result_types[1:]),
    )
    return (
        result.with_aliases_of(*args)
        if any(result_type.is_mutable for result_type in result_types)
        else result
    )


def emit_variadic_handle_call(
    handle: TypedExpression,
    args: Sequence[TypedExpression],
    cell: TypedExpression,
    nargout: int,
    node: Index,
    builder: FunctionBuilder,
) -> TypedExpression:
    """Emit a call with the items of `cell` appended to `args`.

    The number of items is inferred from the parameter count of the anonymous function.
    """
    item_arguments = []
    if item_type := cell.type.item_type:
        item_count = _infer_item_count(handle, len(args))
        item_arguments = [TypedExpression(cell.node, item_type)] * item_count
    result = emit_handle_call(handle, [*args, *item_arguments], nargout, node, builder)
    call_node = fill_template("f(*args, *items)", f=handle, args=args, items=cell)
    return replace(result.with_aliases_of(cell), node=call_node)


def _infer_item_count(handle: TypedExpression, argument_count: int) -> int:
    """Return how many parameters of `handle` remain after `argument_count`, or 0 if unknown."""
    parameter_counts = {
        len(closure.node.params) if isinstance(closure.node, Lambda) else None
        for closure in _get_closures(handle)
    }
    if not parameter_counts:
        return 0
    parameter_count = parameter_counts.pop()
    if parameter_counts or parameter_count is None:
        raise UnsupportedError(
            "c{:} can be passed only to an anonymous function or a handle from the caller"
        )
    return max(parameter_count - argument_count, 0)


def _get_closures(handle: TypedExpression) -> list[Closure]:
    return [closure for closure in handle.type.closures if isinstance(closure, Closure)]


def record_callback_signature(
    handle: TypedExpression,
    argument_types: Sequence[Type],
    nargout: int,
    node: Expression,
    builder: FunctionBuilder,
) -> None:
    """Record that a library function calls `handle` with `argument_types` and `nargout`."""
    if handle.type.closures:
        _infer_result_types(handle, argument_types, nargout, node, builder)


def _infer_result_types(
    handle: TypedExpression,
    argument_types: Sequence[Type],
    nargout: int,
    node: Expression,
    builder: FunctionBuilder,
) -> list[Type]:
    """Record this call on every closure that `handle` may refer to, and return the output types."""
    closures = _get_closures(handle)
    if not closures:
        return _infer_profiled_result_types(argument_types, nargout, node, builder)
    generalized_types = tuple(value_type.generalize() for value_type in argument_types)
    bodies = []
    for closure in closures:
        call_span = node.base.span if isinstance(node, Index) else node.span
        closure.call_signatures[builder.specialization, call_span] = (generalized_types, nargout)
        bodies.append(closure.compile_body(generalized_types))
    output_types = [(body.type, *body.extra_output_types) for body in bodies]
    if len({tuple(value_type.ndim for value_type in candidate) for candidate in output_types}) > 1:
        raise UnsupportedError(
            "this handle may refer to functions whose outputs have different shapes"
        )
    return [
        join_all_types(value_types).generalize() for value_types in zip(*output_types, strict=True)
    ]


@compile_expression.register(Lambda)
@compile_expression.register(FunctionHandle)
def _compile_handle(node: Lambda | FunctionHandle, builder: FunctionBuilder) -> TypedExpression:
    key = (node.span.start, node.span.end)
    closure = builder.specialization.closures.setdefault(key, Closure(node, builder))
    closure.builder = builder.clone()
    handle_type = HANDLE.replace(closures=frozenset([closure]))
    # The calls of the handle are compiled later in this pass, so emit a placeholder.
    if not closure.call_signatures and builder.program.pass_count == 1:
        return emit_expression(handle_type, "None")
    argument_types = _select_widest_signature(closure)
    body = closure.compile_body(argument_types)
    parameter_names = closure.get_parameter_names(len(argument_types))
    python_names = [builder.make_name_node(name).id for name in parameter_names]
    match node, body.node:
        case FunctionHandle(), ast.Call(function, call_args, []):
            # `lambda x: f(x)` simplifies to `f`.
            if [ast.unparse(arg) for arg in call_args] == python_names:
                return TypedExpression(function, handle_type)
    captured_values = _bind_captured_values(node, parameter_names, builder)
    signature = ast.arguments(
        args=[ast.arg(name) for name in (*python_names, *captured_values)],
        defaults=list(captured_values.values()),
    )
    return TypedExpression(ast.Lambda(signature, body.node), handle_type)


def _select_widest_signature(closure: Closure) -> tuple[Type, ...]:
    """Return the argument types to compile `closure` for: those with the most dimensions.

    NumPy code for arrays usually accepts scalars too. Verification detects the exceptions.
    """
    signatures = [signature for signature, _ in closure.call_signatures.values()]
    if not signatures:
        parameter_count = len(closure.node.params) if isinstance(closure.node, Lambda) else 1
        return (
            REAL.with_shape("row") if _has_indexed_parameter(closure) else REAL,
        ) * parameter_count
    widest = max(signatures, key=lambda signature: [value_type.ndim for value_type in signature])
    widest_keys = [value_type.specialization_key for value_type in widest]
    matching_signatures = [
        signature
        for signature in signatures
        if [value_type.specialization_key for value_type in signature] == widest_keys
    ]
    return tuple(map(join_all_types, zip(*matching_signatures, strict=True)))


def _has_indexed_parameter(closure: Closure) -> bool:
    if not isinstance(closure.node, Lambda):
        return False
    parameters = [Name(node.name) for node in closure.node.params]
    return any(
        isinstance(node, Index) and node.base in parameters for node in walk_tree(closure.node.body)
    )


def _bind_captured_values(
    node: Expression, parameter_names: list[str], builder: FunctionBuilder
) -> dict[str, ast.expr]:
    """Return lambda defaults for the captured variables that are reassigned later.

    Octave captures variables by value, whereas a Python closure would see later assignments.
    """
    function_info = builder.function_info
    used_names = collect_names(node)
    start_offset = builder.loop_stack[0].start_offset if builder.loop_stack else node.span.start
    reassigned_names = [
        name
        for name in sorted(used_names - set(parameter_names))
        if builder.has_variable(name)
        and function_info.last_assignment_offsets.get(name, -1) > start_offset
    ]
    calls_nested_function = not used_names.isdisjoint(function_info.nested_functions)
    if calls_nested_function and function_info.variables_captured_by_nested & set(reassigned_names):
        raise UnsupportedError(
            "an anonymous function calls a nested function that reads a reassigned variable"
        )
    mutated_names = find_mutated_variables(function_info.node.body) if reassigned_names else set()
    defaults = {}
    for name in reassigned_names:
        value = builder.read_raw_variable(name)
        needs_copy = name in mutated_names and value.type.is_mutable
        defaults[str(value)] = fill_template("x.copy()" if needs_copy else "x", x=value)
    return defaults


def _find_captured_names(handle: TypedExpression) -> set[str]:
    return {name for closure in _get_closures(handle) for name in collect_names(closure.node)}


def _infer_profiled_result_types(
    argument_types: Sequence[Type], nargout: int, node: Expression, builder: FunctionBuilder
) -> list[Type]:
    """Return the output types of a handle that comes from outside the translated code."""
    profiled_types = builder.probe(node, "value" if nargout <= 1 else "outputs").types
    if nargout > 1:  # the profile records the outputs of a call as the fields of a struct
        if not profiled_types:
            raise UnsupportedError("no input reached this call, so its output types are not known")
        return [value_type for _, value_type in join_all_types(profiled_types).field_types]
    if len({value_type.ndim for value_type in profiled_types}) == 1:
        return [join_all_types(profiled_types).replace(is_python_scalar=False)]
    numeric_arguments = [
        TypedExpression(ast.Name("_"), value_type)
        for value_type in argument_types
        if value_type.is_numeric
    ]
    return [
        Type(broadcast_operands(*numeric_arguments)[1] if numeric_arguments else "scalar", "real")
    ]
