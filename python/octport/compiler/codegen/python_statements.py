"""Python statements as text, because `ast` statement nodes cannot hold comments."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from octport.compiler.codegen.python_expressions import (
    TemplateArgument,
    TypedExpression,
    fill_template,
    render_expression,
    to_ast,
)
from octport.compiler.errors import UntranslatedStatement

MAX_LINE_LENGTH = 88


class BranchCondition(NamedTuple):
    name: str
    is_data_dependent: bool  # false if the types alone determine its value


@dataclass
class PythonStatement:
    text: str  # code, a full-line comment, or "" for a blank line
    body: list[PythonStatement] | None = None
    trailing_comments: list[str] = field(default_factory=list)  # rendered after the code
    untranslated: UntranslatedStatement | None = None
    # Set for an `if`, `elif` or `while` that corresponds to one in the original.
    condition: BranchCondition | None = None

    @property
    def is_code(self) -> bool:
        return bool(self.text) and not self.text.startswith("#")


def emit_assignment(target: TemplateArgument, value: TemplateArgument) -> PythonStatement:
    return PythonStatement(
        f"{render_expression(to_ast(target))} = {render_expression(to_ast(value))}"
    )


def emit_statement(template: str, /, **substitutions: TemplateArgument) -> PythonStatement:
    return PythonStatement(render_expression(fill_template(template, **substitutions)))


def emit_compound_statement(
    keyword: str, test: TypedExpression, body: list[PythonStatement]
) -> PythonStatement:
    return PythonStatement(f"{keyword} {test}:", body)


def emit_comment(text: str) -> list[PythonStatement]:
    """Emit `text` as comments, split at every character that could be read as a line break."""
    padded_text = text if text.startswith(" ") or not text else f" {text}"
    return [
        PythonStatement(f"#{_replace_unprintable(line)}".rstrip())
        for line in padded_text.splitlines() or [""]
    ]


def walk_statements(statements: Sequence[PythonStatement]) -> Iterator[PythonStatement]:
    for statement in statements:
        yield statement
        yield from walk_statements(statement.body or [])


def wrap_conditions(
    statements: Sequence[PythonStatement], function_name: str
) -> list[PythonStatement]:
    """Return a copy of `statements` with each test replaced by `function_name(name, test)`."""
    wrapped = [
        replace(statement, body=statement.body and wrap_conditions(statement.body, function_name))
        for statement in statements
    ]
    for statement in wrapped:
        if statement.condition:
            keyword, test = statement.text.removesuffix(":").split(" ", 1)
            statement.text = f"{keyword} {function_name}({statement.condition.name!r}, {test}):"
    return wrapped


def render_statements(statements: Sequence[PythonStatement], depth: int = 0) -> Iterator[str]:
    indent = "    " * depth
    for statement in statements:
        text = indent + statement.text if statement.text else ""
        comment = _replace_unprintable("; ".join(dict.fromkeys(statement.trailing_comments)))
        if comment and len(f"{text}  # {comment}") <= MAX_LINE_LENGTH:
            text = f"{text}  # {comment}"
        # Put it on its own line: as a trailing comment it would make the formatter wrap the code.
        elif comment:
            yield f"{indent}# {comment}"
        yield text
        if statement.body is not None:
            is_empty = not any(child.is_code for child in statement.body)
            yield from render_statements(
                [*statement.body, PythonStatement("pass")] if is_empty else statement.body,
                depth + 1,
            )


def _replace_unprintable(text: str) -> str:
    return "".join(
        character if character.isprintable() else " " for character in text.expandtabs(4)
    )
