"""Compile sequences of statements and comments. Unsupported statements become comments."""

import textwrap
from collections.abc import Sequence

from octport.compiler.analysis.names import find_assigned_variables
from octport.compiler.codegen.dispatch import compile_statement
from octport.compiler.codegen.function_builder import FunctionBuilder
from octport.compiler.codegen.python_expressions import fill_template
from octport.compiler.codegen.python_statements import (
    PythonStatement,
    emit_assignment,
    emit_comment,
    emit_statement,
)
from octport.compiler.desugar.eval_forwarding import EvalForwarding
from octport.compiler.errors import UnresolvedTypeError, UnsupportedError, UntranslatedStatement
from octport.compiler.types import UNKNOWN, join_all_item_types
from octport.errors import OctportError
from octport.syntax.nodes import (
    Assign,
    Blank,
    Comment,
    ExpressionStatement,
    Function,
    Name,
    Statement,
)


def compile_block(
    statements: Sequence[Statement], builder: FunctionBuilder, header: PythonStatement | None = None
) -> list[PythonStatement]:
    """Compile `statements`. A trailing comment before the first one is attached to `header`."""
    compiled: list[PythonStatement] = []
    forwarding = builder.function_info.eval_forwarding
    for node in statements:
        if isinstance(node, Comment):
            previous = compiled[-1] if compiled else header
            if node.is_trailing and previous and _accepts_trailing_comment(previous, header):
                previous.trailing_comments.append(node.text.strip())
            elif not node.text.startswith("!"):  # `%!` starts an Octave test block
                compiled += emit_comment(node.text)
        elif isinstance(node, Blank):
            compiled.append(PythonStatement(""))
        elif forwarding and any(node is statement for statement in forwarding.code_statements):
            compiled += _replace_eval_code_statement(node, forwarding, builder)
        elif not isinstance(node, Function):
            compiled += try_compile_statement(node, builder)
    return compiled


def _accepts_trailing_comment(statement: PythonStatement, header: PythonStatement | None) -> bool:
    return statement.is_code and (statement is header or not statement.body)


def try_compile_statement(node: Statement, builder: FunctionBuilder) -> list[PythonStatement]:
    """Compile `node`, or emit its source as a comment and a `raise` if that fails."""
    outer_state = builder.pending_comments, builder.prelude
    builder.pending_comments, builder.prelude = [], []
    try:
        statements = compile_statement(node, builder)
        statements = [*builder.prelude, *statements]
        if statements:
            statements[0].trailing_comments[:0] = builder.pending_comments
        return statements
    except UnsupportedError as error:
        return _emit_unsupported_statement(node, error, builder)
    except OctportError:
        raise
    except Exception as error:  # a compiler bug fails one statement instead of the whole file
        return _emit_unsupported_statement(
            node, UnsupportedError(f"internal error in octport: {error!r}"), builder
        )
    finally:
        builder.pending_comments, builder.prelude = outer_state


def emit_source_comment(node: Statement, builder: FunctionBuilder) -> list[PythonStatement]:
    indent = " " * (node.span.column - 1)
    source = textwrap.dedent(indent + builder.function_info.source.tree.get_source_segment(node))
    return [comment for line in source.splitlines() for comment in emit_comment(f" {line}")]


def _replace_eval_code_statement(
    node: Statement, forwarding: EvalForwarding, builder: FunctionBuilder
) -> list[PythonStatement]:
    """Comment out a statement that builds the code string for `eval`.

    Python forwards the optional arguments as a list, which is assigned after the last such
    statement.
    """
    for name in find_assigned_variables(node):
        builder.bind_variable(name, UNKNOWN)
    if node is not forwarding.code_statements[-1]:
        return emit_source_comment(node, builder)
    optional_names = [builder.make_name_node(name) for name in forwarding.optional_arguments]
    supplied_arguments = fill_template(
        "[x for x in [*xs] if x is not None]", x=builder.make_temporary("each"), xs=optional_names
    )
    return [
        *emit_source_comment(node, builder),
        emit_assignment(builder.make_temporary("extra"), supplied_arguments),
    ]


def _emit_unsupported_statement(
    node: Statement, error: UnsupportedError, builder: FunctionBuilder
) -> list[PythonStatement]:
    raise_statement = emit_statement("NotImplementedError(reason)", reason=str(error))
    raise_statement.text = f"raise {raise_statement.text}"
    if not builder.is_in_dead_branch:
        file_name = builder.function_info.source.path.name
        raise_statement.untranslated = UntranslatedStatement(file_name, node.span.line, str(error))
    if isinstance(error, UnresolvedTypeError):
        builder.state.is_reachable = False
    # Use the profiled type of the assigned value, if any, so that later statements can compile.
    match node:
        case ExpressionStatement(Assign((Name(name),), value, "=")):
            if profiled_types := builder.probe(value).types:
                builder.bind_variable(name, join_all_item_types(profiled_types) or UNKNOWN)
    for name in find_assigned_variables(node) - builder.state.variables.keys():
        builder.bind_variable(name, UNKNOWN)
    return [*emit_source_comment(node, builder), raise_statement]
