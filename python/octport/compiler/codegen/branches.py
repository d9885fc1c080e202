"""Compile `if`, `switch`, `try` and `unwind_protect`."""

import ast
from collections.abc import Sequence, Set

from octport.compiler.analysis.dataflow import FlowState, merge_states
from octport.compiler.codegen.assignment import hoist_to_temporary
from octport.compiler.codegen.blocks import compile_block
from octport.compiler.codegen.conversions import to_scalar
from octport.compiler.codegen.dispatch import compile_expression, compile_statement
from octport.compiler.codegen.function_builder import FunctionBuilder
from octport.compiler.codegen.operators import compile_condition
from octport.compiler.codegen.python_expressions import (
    TypedExpression,
    emit_expression,
    fill_template,
)
from octport.compiler.codegen.python_statements import (
    BranchCondition,
    PythonStatement,
    emit_assignment,
)
from octport.compiler.profile import get_condition_name
from octport.compiler.types import BOOL, TEXT, Type
from octport.syntax.nodes import (
    Binary,
    Block,
    CellArray,
    Expression,
    If,
    Index,
    Name,
    Switch,
    Try,
    Unary,
    UnwindProtect,
)


def compile_clause(
    header: str, body: Block, builder: FunctionBuilder, test: TypedExpression | None = None
) -> PythonStatement:
    clause = PythonStatement(f"{header}:")
    if test:
        clause.condition = BranchCondition(
            get_condition_name(body, builder.function_info.source), not test.type.is_static
        )
    clause.body = compile_block(body.statements, builder, header=clause)
    return clause


@compile_statement.register
def _compile_if(node: If, builder: FunctionBuilder) -> list[PythonStatement]:
    tests = [compile_condition(node.branches[0].test, builder)]
    with builder.require_expression_only():
        tests += [compile_condition(branch.test, builder) for branch in node.branches[1:]]
    bodies = [branch.body for branch in node.branches]
    return _compile_if_chain(
        tests, bodies, node.else_body, builder, _find_real_variables_if_false(node.branches[0].test)
    )


def _find_real_variables_if_false(test: Expression) -> set[str]:
    """Return the variables that are known to be real when `test` is false."""
    match test:
        case Binary("||", left, right):
            return _find_real_variables_if_false(left) | _find_real_variables_if_false(right)
        case Unary("!", Index(Name("isreal"), (Name(name),))):
            return {name}
    return set()


@compile_statement.register
def _compile_switch(node: Switch, builder: FunctionBuilder) -> list[PythonStatement]:
    subject = compile_expression(node.subject, builder)
    subject = to_scalar(subject) if subject.type.is_numeric else subject
    subject = hoist_to_temporary(subject, "choice", builder.prelude, builder)
    with builder.require_expression_only():
        tests = [_compile_case_test(subject, branch.test, builder) for branch in node.branches]
    statements = compile_block(node.preamble.statements, builder)
    if not tests:
        return statements + compile_block(
            node.else_body.statements if node.else_body else (), builder
        )
    return statements + _compile_if_chain(
        tests, [branch.body for branch in node.branches], node.else_body, builder
    )


@compile_statement.register
def _compile_try(node: Try, builder: FunctionBuilder) -> list[PythonStatement]:
    entry_state = builder.state.copy()
    try_clause = compile_clause("try", node.body, builder)
    body_end_state = builder.state
    failure_state = FlowState(body_end_state.variables, entry_state.is_reachable)
    builder.state = merge_states([entry_state, failure_state])
    except_clause = _compile_except_clause(node, builder)
    builder.state = merge_states([body_end_state, builder.state])
    builder.add_assumption("an error inside `try` is an error in NumPy too (an index of 0 is not)")
    return [try_clause, except_clause]


def _compile_except_clause(node: Try, builder: FunctionBuilder) -> PythonStatement:
    if not node.error_name:
        return compile_clause("except Exception", node.handler, builder)
    exception_name = builder.make_temporary("caught")
    error_type = Type("scalar", "struct", field_types=(("message", TEXT),))
    builder.bind_variable(node.error_name, error_type)
    error_struct = fill_template("{'message': str(x)}", x=exception_name)
    assignment = emit_assignment(builder.make_name_node(node.error_name), error_struct)
    clause = compile_clause(f"except Exception as {exception_name.id}", node.handler, builder)
    clause.body = [assignment, *(clause.body or [])]
    return clause


@compile_statement.register
def _compile_unwind_protect(node: UnwindProtect, builder: FunctionBuilder) -> list[PythonStatement]:
    return [
        compile_clause("try", node.body, builder),
        compile_clause("finally", node.cleanup, builder),
    ]


def _compile_if_chain(
    tests: Sequence[TypedExpression],
    bodies: Sequence[Block],
    else_body: Block | None,
    builder: FunctionBuilder,
    real_variables: Set[str] = frozenset(),
) -> list[PythonStatement]:
    """Compile an `if`/`elif`/`else` chain.

    A branch that is statically dead is still emitted, but does not affect the types after the
    chain. `real_variables` are narrowed to real in every branch except the first.
    """
    entry_state = builder.state
    was_in_dead_branch = builder.is_in_dead_branch
    clauses: list[PythonStatement] = []
    end_states: list[FlowState] = []
    is_decided = False
    for index, (test, body) in enumerate(zip([*tests, None], [*bodies, else_body], strict=True)):
        static_value = bool(test.type.constant) if test and test.type.is_static else None
        is_dead = is_decided or static_value is False
        is_reachable = entry_state.is_reachable and not is_dead
        builder.state = FlowState(dict(entry_state.variables), is_reachable)
        if index > 0:
            _narrow_to_real(real_variables, builder.state)
        builder.is_in_dead_branch = was_in_dead_branch or is_dead
        if body:
            keyword = "elif" if index > 0 else "if"
            header = f"{keyword} {test}" if test else "else"
            clauses.append(compile_clause(header, body, builder, test))
        end_states.append(builder.state)
        is_decided = is_decided or static_value is True
    builder.state = merge_states(end_states)
    builder.is_in_dead_branch = was_in_dead_branch
    return clauses


def _narrow_to_real(names: Set[str], state: FlowState) -> None:
    for name in names & state.variables.keys():
        variable_state = state.variables[name]
        if variable_state.type.dtype == "complex":
            real_type = variable_state.type.replace(dtype="real")
            state.variables[name] = variable_state.replace(type=real_type)


def _compile_case_test(
    subject: TypedExpression, label: Expression, builder: FunctionBuilder
) -> TypedExpression:
    if isinstance(label, CellArray):
        labels = [compile_expression(item, builder).node for row in label.rows for item in row]
        return emit_expression(BOOL, "x in labels", x=subject, labels=ast.Tuple(labels))
    label_value = compile_expression(label, builder)
    label_value = to_scalar(label_value) if label_value.type.is_numeric else label_value
    return emit_expression(
        BOOL, "x in y" if label_value.type.dtype == "cell" else "x == y", x=subject, y=label_value
    )
