"""Compile simple statements: assignments, calls, and expressions whose value is displayed."""

import ast
from dataclasses import replace

from octport.compiler.analysis.names import collect_names, get_root_name
from octport.compiler.codegen.arguments import infer_parameter_type
from octport.compiler.codegen.blocks import compile_block, emit_source_comment
from octport.compiler.codegen.conversions import to_int
from octport.compiler.codegen.deletion import compile_deletion
from octport.compiler.codegen.dispatch import (
    compile_expression,
    compile_outputs,
    compile_statement,
    compile_store,
)
from octport.compiler.codegen.function_builder import FunctionBuilder
from octport.compiler.codegen.python_expressions import (
    OMITTED_CALL,
    TypedExpression,
    render_expression,
    select_first_output,
    to_ast,
)
from octport.compiler.codegen.python_statements import (
    PythonStatement,
    emit_assignment,
    emit_statement,
)
from octport.compiler.errors import UnsupportedError
from octport.compiler.types import Type
from octport.syntax import walk_tree
from octport.syntax.nodes import (
    Arguments,
    Assign,
    Binary,
    CellArray,
    Command,
    Expression,
    ExpressionStatement,
    Ignored,
    Increment,
    Index,
    Matrix,
    Name,
    Node,
    Number,
    String,
)

_AUGMENTED_OPERATORS = {ast.Add: "+=", ast.Sub: "-=", ast.Mult: "*=", ast.Div: "/="}
# Assigning one of these literals to an indexed target deletes the elements.
_NULL_LITERALS = (Matrix(()), String("", "'"), String("", '"'))


@compile_statement.register
def _compile_expression_statement(
    node: ExpressionStatement, builder: FunctionBuilder
) -> list[PythonStatement]:
    expression = node.expression
    if "ans" not in builder.used_names and (assignments := _extract_braced_assignments(expression)):
        if node.is_printed:
            builder.effects.displays_values = True
            builder.pending_comments.append("Octave also shows the braces, as a cell")
        return compile_block(assignments, builder)
    if isinstance(expression, Increment):
        expression = Assign((expression.target,), Number(1), f"{expression.op[0]}=")
    if not isinstance(expression, Assign):
        return _compile_bare_expression(node, builder)
    statements = _compile_assignment(expression, builder)
    if node.is_printed:
        for target in expression.targets:
            if name := get_root_name(target):
                statements.append(_emit_display(name, builder.read_variable(name), builder))
    return statements


def _compile_bare_expression(
    node: ExpressionStatement, builder: FunctionBuilder
) -> list[PythonStatement]:
    """Compile a statement that is not an assignment. Octave stores its value in `ans`."""
    expression = node.expression
    value = compile_outputs(expression, builder, 0)
    if value is OMITTED_CALL:
        return [] if builder.prelude else emit_source_comment(node, builder)
    if value.type.dtype == "nothing":
        return [emit_statement("x", x=value)]
    if isinstance(expression, Name) and builder.has_variable(expression.name):
        if node.is_printed:
            return [_emit_display(expression.name, value, builder)]
        return emit_source_comment(node, builder)
    if "ans" in builder.used_names:
        statements = compile_store(Name("ans", span=node.span), select_first_output(value), builder)
        if node.is_printed:
            statements.append(_emit_display("ans", builder.read_variable("ans"), builder))
        return statements
    if node.is_printed:
        return [_emit_display("ans", select_first_output(value), builder)]
    return [emit_statement("x", x=value)]


@compile_statement.register
def _compile_command(node: Command, builder: FunctionBuilder) -> list[PythonStatement]:
    call = Index(Name(node.name, span=node.span), tuple(map(String, node.words)))
    return _compile_expression_statement(
        ExpressionStatement(call, node.is_printed, span=node.span), builder
    )


@compile_statement.register
def _compile_arguments_block(node: Arguments, builder: FunctionBuilder) -> list[PythonStatement]:
    return emit_source_comment(node, builder)


@compile_expression.register(Assign)
@compile_expression.register(Increment)
def _reject_nested_assignment(
    node: Assign | Increment, builder: FunctionBuilder
) -> TypedExpression:
    raise UnsupportedError("an assignment inside an expression is not translated")


def _extract_braced_assignments(node: Expression) -> list[ExpressionStatement]:
    """Return the assignments of a C-style block such as `{ x = 1; }`.

    Octave parses it as a cell array, and performs the assignments while constructing that.
    """
    rows = [row for row in node.rows if row] if isinstance(node, CellArray) else []
    if all(len(row) == 1 and isinstance(row[0], Assign) for row in rows):
        return [ExpressionStatement(assignment, span=assignment.span) for (assignment,) in rows]
    return []


def _compile_assignment(node: Assign, builder: FunctionBuilder) -> list[PythonStatement]:
    if len(node.targets) > 1:
        return _compile_multiple_assignment(node, builder)
    (target,) = node.targets
    source = node.value
    if node.op != "=":
        source = Binary(node.op[:-1], target, source)
    if isinstance(source, Assign) and len(source.targets) == 1:  # a = b = 0
        return [
            *_compile_assignment(source, builder),
            *compile_store(target, compile_expression(source.targets[0], builder), builder),
        ]
    if isinstance(target, Index) and source in _NULL_LITERALS:
        return compile_deletion(target, builder)
    value = compile_expression(source, builder)
    value = _promote_overflowing_accumulator(target, source, value, builder)
    if isinstance(target, Name):
        value = _coerce_for_variable(target, value, builder)
    statements = compile_store(target, value, builder)
    # Python's += mutates an array and all its aliases, so it is used only for scalars.
    if len(statements) == 1 and value.type.is_scalar and value.type.is_numeric and node.op != "=":
        _rewrite_as_augmented_assignment(statements[0], value)
    return statements


def _coerce_for_variable(
    target: Name, value: TypedExpression, builder: FunctionBuilder
) -> TypedExpression:
    value_type = value.type
    previous_state = builder.state.variables.get(target.name)
    if previous_state and previous_state.type.dtype == "absent":  # an omitted argument's default
        value_type = infer_parameter_type(target.name, value_type, builder)
        builder.new_constraints.default_types[target.name] = value_type
        return value.with_type(value_type)
    is_integer_variable = target.name in builder.integer_variables
    if (
        is_integer_variable
        and value_type.is_scalar
        and value_type.dtype == "float"
        and value_type.is_integral
    ):
        return to_int(value)
    return value


def _promote_overflowing_accumulator(
    target: Expression, source: Expression, value: TypedExpression, builder: FunctionBuilder
) -> TypedExpression:
    """Promote an integer accumulator to float if it may grow exponentially in a loop.

    A running product or a Fibonacci-like sum soon overflows NumPy's integers.
    """
    name = get_root_name(target)
    previous_state = builder.state.variables.get(name)
    if not builder.loop_stack or previous_state is None:
        return value
    if value.type.dtype != "int" or name in builder.integer_variables:
        return value
    if not any(_grows_exponentially(node, name) for node in walk_tree(source)):
        return value
    builder.new_constraints.promote_dtype(previous_state.sites, "float")
    if isinstance(target, Index) and previous_state.type.is_numeric:
        return value.with_type(value.type.replace(dtype="float", is_integral=True))
    return value


def _grows_exponentially(node: Node, name: str) -> bool:
    """Return whether `node` is a product or power of `name`, or a sum with it on both sides."""
    if not isinstance(node, Binary):
        return False
    uses_name = [name in collect_names(operand) for operand in (node.left, node.right)]
    if node.op.endswith(("*", "^")):
        return any(uses_name)
    return node.op in ("+", "-") and all(uses_name)


def _rewrite_as_augmented_assignment(statement: PythonStatement, value: TypedExpression) -> None:
    match value.node:
        case ast.BinOp(left, op, right) if type(op) in _AUGMENTED_OPERATORS:
            if statement.text == emit_assignment(left, value).text:
                operator = _AUGMENTED_OPERATORS[type(op)]
                statement.text = f"{render_expression(left)} {operator} {render_expression(right)}"


def _compile_multiple_assignment(node: Assign, builder: FunctionBuilder) -> list[PythonStatement]:
    """Compile `[a, b] = f(...)` to a tuple assignment."""
    builder.ignored_output_count = node.targets.count(Ignored())
    value = compile_outputs(node.value, builder, len(node.targets))
    output_types = (value.type, *value.extra_output_types)
    if len(output_types) < len(node.targets):
        raise UnsupportedError(
            f"the assignment has {len(node.targets)} targets for {len(output_types)} output(s)"
        )
    targets = list(node.targets) + [Ignored()] * (len(output_types) - len(node.targets))
    outputs = list(zip(targets, output_types, strict=True))
    if not isinstance(value.node, ast.Tuple):
        return _emit_unpacking(outputs, value, builder)

    # The outputs are separate expressions, so the ignored ones can be dropped.
    used_indices = [
        index for index, target in enumerate(targets) if not isinstance(target, Ignored)
    ]
    if len(used_indices) > 1:
        used_outputs = [outputs[index] for index in used_indices]
        used_values = to_ast([value.node.elts[index] for index in used_indices])
        return _emit_unpacking(used_outputs, replace(value, node=used_values), builder)
    index = used_indices[0] if used_indices else 0
    output = TypedExpression(value.node.elts[index], output_types[index], value.aliased_variables)
    return compile_store(targets[index], output, builder)


def _emit_unpacking(
    outputs: list[tuple[Expression, Type]], value: TypedExpression, builder: FunctionBuilder
) -> list[PythonStatement]:
    """Unpack the tuple `value` into `outputs`, which are pairs of a target and its type.

    An output that needs more than a plain store is assigned through a temporary.
    """
    target_texts = []
    deferred_stores = []
    for number, (target, output_type) in enumerate(outputs, start=1):
        temporary = builder.make_temporary(f"output{number}")
        aliases = value.aliased_variables if output_type.is_mutable else frozenset()
        store = compile_store(target, TypedExpression(temporary, output_type, aliases), builder)
        target_text, _, source_text = store[0].text.rpartition(" = ")
        if len(store) == 1 and source_text == temporary.id:
            target_texts.append(target_text)
        else:
            target_texts.append(temporary.id)
            deferred_stores += store
    unpacking = PythonStatement(f"{', '.join(target_texts)} = {render_expression(value.node)}")
    return [unpacking, *deferred_stores]


def _emit_display(name: str, value: TypedExpression, builder: FunctionBuilder) -> PythonStatement:
    """Emit the output that Octave prints for a statement without a semicolon."""
    builder.effects.displays_values = True
    if value.type.is_array and value.type.ndim > 1:
        return emit_statement("print(label, x, sep='\\n')", label=f"{name} =", x=value)
    return emit_statement("print(label, x)", label=f"{name} =", x=value)
