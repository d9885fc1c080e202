"""Generic functions that compile a node. Other modules register a handler per node class."""

from functools import singledispatch

from octport.compiler.codegen.function_builder import FunctionBuilder
from octport.compiler.codegen.python_expressions import PrecompiledExpression, TypedExpression
from octport.compiler.codegen.python_statements import PythonStatement
from octport.compiler.errors import UnsupportedError
from octport.syntax.nodes import Expression, Statement


@singledispatch
def compile_expression(node: Expression, builder: FunctionBuilder) -> TypedExpression:
    raise UnsupportedError(f"the expression type {type(node).__name__} is not translated here")


@singledispatch
def compile_outputs(node: Expression, builder: FunctionBuilder, nargout: int) -> TypedExpression:
    """Like `compile_expression`, for a context where a call may return `nargout` outputs."""
    return compile_expression(node, builder)


@singledispatch
def compile_store(
    target: Expression, expression: TypedExpression, builder: FunctionBuilder
) -> list[PythonStatement]:
    raise UnsupportedError(f"the expression type {type(target).__name__} cannot be assigned to")


@singledispatch
def compile_statement(node: Statement, builder: FunctionBuilder) -> list[PythonStatement]:
    raise UnsupportedError(f"the statement type {type(node).__name__} is not translated")


@compile_expression.register
def _unwrap_precompiled(node: PrecompiledExpression, builder: FunctionBuilder) -> TypedExpression:
    return node.expression
