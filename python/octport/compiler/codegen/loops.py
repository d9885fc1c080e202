"""Compile `for`, `while` and `do`-`until`, iterating each body until its types converge."""

import ast
from collections.abc import Callable

from octport.compiler.analysis.dataflow import (
    AssignmentSite,
    FlowState,
    RepresentationConstraints,
    merge_states,
    merge_variable_states,
)
from octport.compiler.analysis.loop_index_base import is_used_only_as_index
from octport.compiler.analysis.names import (
    collect_names,
    find_assigned_variables,
    find_mutated_variables,
    walk_scope,
)
from octport.compiler.codegen.branches import compile_clause
from octport.compiler.codegen.conversions import is_literal
from octport.compiler.codegen.dispatch import compile_expression, compile_statement
from octport.compiler.codegen.function_builder import FunctionBuilder, LoopContext
from octport.compiler.codegen.functions import emit_return
from octport.compiler.codegen.operators import compile_condition
from octport.compiler.codegen.python_expressions import TypedExpression, emit_expression
from octport.compiler.codegen.python_statements import (
    PythonStatement,
    emit_assignment,
    emit_compound_statement,
)
from octport.compiler.codegen.ranges import compile_range_operands, emit_range_array
from octport.compiler.errors import UnsupportedError
from octport.compiler.type_names import describe_type
from octport.compiler.types import Type
from octport.syntax.nodes import DoUntil, For, Jump, Name, Range, Statement, While

_ITERATIONS_BEFORE_WIDENING = 5
_MAX_ITERATIONS = 30


@compile_statement.register
def _compile_for(node: For, builder: FunctionBuilder) -> list[PythonStatement]:
    if not isinstance(node.target, Name):
        raise UnsupportedError("a loop over the fields of a struct is not translated")
    name = node.target.name
    site = AssignmentSite(node.span.start, name)
    is_reassigned = name in find_assigned_variables(node.body)
    can_rebase = site not in builder.constraints.one_based_loops and not is_reassigned
    used_names = collect_names(node.body) | builder.function_info.variables_captured_by_nested
    is_unused = can_rebase and name not in used_names
    iterable, is_zero_based = _compile_iterable(node, name, can_rebase, is_unused, builder)
    variable = ast.Name("_") if is_unused else builder.make_name_node(name)

    def compile_iteration() -> PythonStatement:
        element = TypedExpression(variable, iterable.type, iterable.aliased_variables)
        converted = builder.define_variable(name, element, node.span.start)
        variables = builder.state.variables
        variables[name] = variables[name].replace(is_zero_based=is_zero_based)
        clause = compile_clause(f"for {variable.id} in {iterable}", node.body, builder)
        if converted.node is not variable and not is_unused:
            clause.body = [emit_assignment(variable, converted), *(clause.body or [])]
        return clause

    outer_loop_variables = builder.loop_variables
    builder.loop_variables |= {name}
    loop = LoopContext(node.span.start)
    clause, header_state = _iterate_to_fixed_point(node, loop, compile_iteration, builder)
    builder.loop_variables = outer_loop_variables
    builder.state = merge_states([header_state, builder.state, *loop.break_states])
    if (is_unused or is_zero_based) and (variable_state := builder.state.variables.get(name)):
        loop_sites = variable_state.conflicting_loop_sites | {site}
        builder.state.variables[name] = variable_state.replace(conflicting_loop_sites=loop_sites)
    return [clause]


@compile_statement.register
def _compile_while(node: While, builder: FunctionBuilder) -> list[PythonStatement]:
    tests: list[TypedExpression] = []

    def compile_iteration() -> PythonStatement:
        with builder.require_expression_only():
            test = compile_condition(node.test, builder)
        tests.append(test)
        header = "while True" if _is_true_literal(test) else f"while {test}"
        return compile_clause(header, node.body, builder, test)

    loop = LoopContext(node.span.start)
    clause, header_state = _iterate_to_fixed_point(node, loop, compile_iteration, builder)
    exit_states = [] if _is_true_literal(tests[-1]) else [header_state, builder.state]
    unreachable_state = FlowState(builder.state.variables, is_reachable=False)
    builder.state = merge_states([unreachable_state, *exit_states, *loop.break_states])
    return [clause]


@compile_statement.register
def _compile_do_until(node: DoUntil, builder: FunctionBuilder) -> list[PythonStatement]:
    def compile_iteration() -> PythonStatement:
        clause = compile_clause("while True", node.body, builder)
        clause.body = [*(clause.body or []), *_emit_until_check(builder)]
        return clause

    loop = LoopContext(node.span.start, node.test)
    clause, _ = _iterate_to_fixed_point(node, loop, compile_iteration, builder)
    unreachable_state = FlowState(builder.state.variables, is_reachable=False)
    builder.state = merge_states([unreachable_state, *loop.break_states])
    return [clause]


@compile_statement.register
def _compile_jump(node: Jump, builder: FunctionBuilder) -> list[PythonStatement]:
    if node.keyword == "return" or not builder.loop_stack:
        statements = [emit_return(builder)]
    elif node.keyword == "break":
        builder.loop_stack[-1].break_states.append(builder.state.copy())
        statements = [PythonStatement("break")]
    else:
        statements = [*_emit_until_check(builder), PythonStatement("continue")]
        builder.loop_stack[-1].continue_states.append(builder.state.copy())
    builder.state.is_reachable = False
    return statements


def _iterate_to_fixed_point(
    node: Statement,
    loop: LoopContext,
    compile_iteration: Callable[[], PythonStatement],
    builder: FunctionBuilder,
) -> tuple[PythonStatement, FlowState]:
    """Call `compile_iteration` until the variable states at the loop header stop changing.

    Return the compiled loop and the state at its header. `builder.state` is left at the end of the
    body, and `loop` holds the states at each `break`.
    """
    entry_state = builder.state
    assigned_names = find_assigned_variables(node)
    cached_end_state = builder.loop_end_states.get(loop.start_offset)
    header_state = _merge_back_edge(entry_state, cached_end_state, assigned_names)
    builder.loop_stack.append(loop)
    outer_constraints = builder.new_constraints
    try:
        for iteration in range(_MAX_ITERATIONS):
            # Discard the constraints of earlier iterations, whose types had not converged.
            builder.new_constraints = RepresentationConstraints()
            builder.state = header_state.copy()
            loop.break_states = []
            loop.continue_states = []
            clause = compile_iteration()
            builder.state = merge_states([builder.state, *loop.continue_states])
            builder.loop_end_states[loop.start_offset] = builder.state.copy()
            previous_variables = header_state.variables
            # Oscillating types converge once they are only allowed to widen.
            start_state = header_state if iteration > _ITERATIONS_BEFORE_WIDENING else entry_state
            header_state = _merge_back_edge(start_state, builder.state, assigned_names)
            if all(
                previous_variables.get(name) == header_state.variables.get(name)
                for name in assigned_names
            ):
                return clause, header_state
    finally:
        builder.loop_stack.pop()
        outer_constraints.merge(builder.new_constraints)
        builder.new_constraints = outer_constraints
    builder.state = entry_state
    raise UnsupportedError("the types of this loop's variables change on every iteration")


def _merge_back_edge(
    start_state: FlowState, end_state: FlowState | None, assigned_names: set[str]
) -> FlowState:
    """Return the state at the loop header, where `end_state` of the body joins `start_state`."""
    header_state = start_state.copy()
    if end_state and end_state.is_reachable:
        for name in assigned_names & end_state.variables.keys():
            header_state.variables[name] = merge_variable_states(
                start_state.variables.get(name), end_state.variables[name]
            )
    return header_state


def _compile_iterable(
    node: For, name: str, can_rebase: bool, is_unused: bool, builder: FunctionBuilder
) -> tuple[TypedExpression, bool]:
    """Return the Python iterable, typed as one element, and whether it is shifted to 0-based."""
    if not isinstance(node.iterable, Range):
        values = compile_expression(node.iterable, builder)
        return _emit_column_iterable(values, node, builder), False
    operands = compile_range_operands(node.iterable, builder)
    if not operands.is_integral:
        values = emit_range_array(operands, node.iterable, builder)
        return values.with_type(operands.element_type), False

    def is_array(variable_name: str) -> bool:
        if variable_state := builder.state.variables.get(variable_name):
            return variable_state.type.dtype != "handle"
        return variable_name in builder.function_info.last_assignment_offsets

    if not can_rebase:
        is_zero_based = False
    elif is_unused:
        is_zero_based = is_literal(operands.start) and operands.start.type.constant == 1
    else:
        loop_variables = {name, *builder.loop_variables, *_find_inner_loop_variables(node)}
        is_zero_based = is_used_only_as_index(node, name, is_array, loop_variables)
    bounds = operands.build_range_arguments(-1 if is_zero_based else 0)
    return emit_expression(operands.element_type, "range(*bounds)", bounds=bounds), is_zero_based


def _find_inner_loop_variables(node: For) -> set[str]:
    targets = (child.target for child in walk_scope(node.body) if isinstance(child, For))
    return {child.name for child in targets if isinstance(child, Name)}


def _emit_column_iterable(
    values: TypedExpression, node: For, builder: FunctionBuilder
) -> TypedExpression:
    """Emit an iterable over the columns of `values`, as they are when the loop starts."""
    iterable_type = values.type
    if values.aliased_variables & find_mutated_variables(node.body):
        values = emit_expression(iterable_type, "x.copy()", x=values)
    if iterable_type.dtype == "text" or (
        iterable_type.is_array and iterable_type.shape in ("row", "few", "empty")
    ):
        return TypedExpression(values.node, iterable_type.with_shape("scalar"))
    if iterable_type.dtype == "cell" and iterable_type.shape == "row":
        loop_variable = builder.make_temporary("each")
        return emit_expression(
            Type("row", "cell", item_type=iterable_type.item_type),
            "[[x] for x in c]",
            x=loop_variable,
            c=values,
        )
    if iterable_type.dtype == "struct" and iterable_type.shape == "row":
        return values.with_type(iterable_type.with_shape("scalar"))
    if iterable_type.is_numeric and iterable_type.shape == "matrix":
        builder.pending_comments.append("Octave loops over the columns")
        return emit_expression(iterable_type.with_shape("column"), "x.T", x=values).with_aliases_of(
            values
        )
    if iterable_type.shape not in ("scalar", "column") or iterable_type.dtype == "lines":
        raise UnsupportedError(f"a loop over {describe_type(iterable_type)} is not translated")
    if iterable_type.shape == "column":
        builder.pending_comments.append("Octave takes a column in one pass")
    return emit_expression(iterable_type, "[x]", x=values).with_aliases_of(values)


def _emit_until_check(builder: FunctionBuilder) -> list[PythonStatement]:
    loop = builder.loop_stack[-1]
    if loop.until_condition is None:
        return []
    with builder.require_expression_only():
        test = compile_condition(loop.until_condition, builder)
    loop.break_states.append(builder.state.copy())
    return [emit_compound_statement("if", test, [PythonStatement("break")])]


def _is_true_literal(test: TypedExpression) -> bool:
    return is_literal(test) and bool(test.type.constant)
