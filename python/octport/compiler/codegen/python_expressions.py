"""Typed Python expressions, built as `ast` nodes so that `ast.unparse` parenthesizes them."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from octport.compiler.types import INT, VOID, Type
from octport.syntax.nodes import Expression


@dataclass(frozen=True)
class TypedExpression:
    node: ast.expr
    type: Type
    aliased_variables: frozenset[str] = frozenset()  # the variables whose memory it may share
    # For a tuple of outputs, the types of the outputs after the first.
    extra_output_types: tuple[Type, ...] = ()

    def __str__(self) -> str:
        return ast.unparse(self.node)

    def with_type(self, value_type: Type) -> TypedExpression:
        return replace(self, type=value_type)

    def with_aliases_of(self, *sources: TypedExpression) -> TypedExpression:
        return replace(
            self,
            aliased_variables=self.aliased_variables.union(
                *(source.aliased_variables for source in sources)
            ),
        )


@dataclass(frozen=True)
class PrecompiledExpression(Expression):
    """A compiled expression wrapped as an Octave node, for use in a synthesized syntax tree."""

    expression: TypedExpression


# A sequence is spliced in for `*name`.
type TemplateArgument = (
    TypedExpression | ast.expr | int | str | Sequence[TypedExpression | ast.expr]
)


def emit_expression(
    value_type: Type, template: str, /, **substitutions: TemplateArgument
) -> TypedExpression:
    return TypedExpression(fill_template(template, **substitutions), value_type)


def fill_template(template: str, /, **substitutions: TemplateArgument) -> ast.expr:
    """Parse the Python expression `template`, and replace the names in `substitutions`."""
    return substitute_names(_parse_template(template), substitutions)


def substitute_names(node: Any, substitutions: dict[str, TemplateArgument]) -> Any:
    if isinstance(node, ast.Name) and node.id in substitutions:
        return to_ast(substitutions[node.id])
    if isinstance(node, list):
        return [
            new_item for item in node for new_item in _substitute_list_item(item, substitutions)
        ]
    if not isinstance(node, ast.AST):
        return node
    return type(node)(
        **{name: substitute_names(child, substitutions) for name, child in ast.iter_fields(node)}
    )


def to_ast(argument: TemplateArgument) -> ast.expr:
    if isinstance(argument, TypedExpression):
        return argument.node
    if isinstance(argument, int) and argument < 0:
        return ast.UnaryOp(ast.USub(), ast.Constant(-argument))
    if isinstance(argument, int | str):
        return ast.Constant(argument)
    if isinstance(argument, ast.expr):
        return argument
    return ast.Tuple([to_ast(item) for item in argument])


def render_expression(node: ast.expr) -> str:
    """Return the source of one side of an assignment, where a tuple needs no parentheses."""
    has_parentheses = isinstance(node, ast.Tuple) and len(node.elts) > 1
    return ast.unparse(node)[1:-1] if has_parentheses else ast.unparse(node)


def emit_integer(value: int, *, is_static: bool = False) -> TypedExpression:
    integer_type = INT.replace(
        constant=value, lower_bound=value, may_be_empty=value == 0, is_static=is_static
    )
    return TypedExpression(to_ast(value), integer_type)


def pack_outputs(expressions: Sequence[TypedExpression]) -> TypedExpression:
    """Combine `expressions` into the tuple of outputs of one call."""
    if len(expressions) == 1:
        return expressions[0]
    extra_types = tuple(output.type for output in expressions[1:])
    return TypedExpression(
        to_ast(expressions), expressions[0].type, extra_output_types=extra_types
    ).with_aliases_of(*expressions)


def select_first_output(expression: TypedExpression) -> TypedExpression:
    if not expression.extra_output_types:
        return expression
    node = (
        expression.node.elts[0]
        if isinstance(expression.node, ast.Tuple)
        else fill_template("x[0]", x=expression)
    )
    return TypedExpression(node, expression.type, expression.aliased_variables)


def get_literal_elements(expression: TypedExpression) -> list[ast.expr]:
    """Return the elements of a 1-D `np.array([a, b])`, or an empty list for other expressions."""
    match expression.node:
        case ast.Call(ast.Attribute(ast.Name("np"), "array"), [ast.List(elements)], []):
            return elements if expression.type.ndim == 1 else []
    return []


def split_offset(node: ast.expr) -> tuple[ast.expr | None, int]:
    """Split `node` into a term and an integer offset: (n, 1) for `n + 1`, (None, 3) for `3`."""
    match node:
        case ast.Constant(int(value)) if not isinstance(value, bool):
            return None, value
        case ast.UnaryOp(ast.USub(), ast.Constant(int(value))):
            return None, -value
        case ast.BinOp(left, ast.Add() | ast.Sub() as op, ast.Constant(int(value))):
            term, offset = split_offset(left)
            return term, offset + (value if isinstance(op, ast.Add) else -value)
    return node, 0


def add_offset(expression: TypedExpression | ast.expr, amount: int) -> ast.expr:
    """Add `amount` to an integer expression, folding constants so that `i + 1 - 1` is `i`."""
    term, offset = split_offset(to_ast(expression))
    offset += amount
    if term is None:
        return to_ast(offset)
    op = ast.Add() if offset > 0 else ast.Sub()
    return ast.BinOp(term, op, ast.Constant(abs(offset))) if offset else term


@cache
def _parse_template(template: str) -> ast.expr:
    return ast.parse(template, mode="eval").body


def _substitute_list_item(item: Any, substitutions: dict[str, TemplateArgument]) -> list[Any]:
    if isinstance(item, ast.Starred) and isinstance(item.value, ast.Name):
        argument = substitutions.get(item.value.id)
        if isinstance(argument, list | tuple):
            return [to_ast(element) for element in argument]
    return [substitute_names(item, substitutions)]


# The result of a call that needs no Python code. Its statement is emitted as a comment.
OMITTED_CALL = emit_expression(VOID, "None")
