"""The signatures and help text of an Octave file."""

import re
from collections.abc import Iterable
from textwrap import dedent

from octport.syntax.nodes import Blank, Comment, File, Function, Statement

# Licence notices, which Octave's `help` also skips, and `#!` and `%!test` lines.
_NON_HELP_COMMENT = re.compile(r"!|\s*(?:Copyright|Author|SPDX-License-Identifier)")


def format_signature(function: Function) -> str:
    """Return the signature of `function`, such as `[mu, sigma] = describe(X)`."""
    call = f"{function.name}({', '.join(param.name for param in function.params)})"
    match [variable.name for variable in function.outputs]:
        case []:
            return call
        case [output]:
            return f"{output} = {call}"
        case outputs:
            return f"[{', '.join(outputs)}] = {call}"


def extract_help_text(file: File, function: Function | None = None) -> str:
    """Return the help text of `function`, or by default that of `file`."""
    return _join_comments(find_help_comments(file, function))


def find_help_comments(file: File, function: Function | None = None) -> tuple[Comment, ...]:
    """Return the help comments: the paragraph above `function`, or else the first in its body."""
    if function is None and not file.is_script:
        function = file.functions[0]
    top_level = file.body.statements
    if function is None:
        candidates = _list_leading_paragraphs(top_level)
    elif not file.is_script and function is file.functions[0]:
        candidates = _list_leading_paragraphs(top_level) + _list_leading_paragraphs(
            function.body.statements
        )
    else:
        preceding = [
            statement for statement in top_level if statement.span.end <= function.span.start
        ]
        above = [paragraph[::-1] for paragraph in _list_leading_paragraphs(reversed(preceding))[:1]]
        candidates = above + _list_leading_paragraphs(function.body.statements)
    return next(filter(_is_help_paragraph, candidates), ())


def _list_leading_paragraphs(statements: Iterable[Statement]) -> list[tuple[Comment, ...]]:
    """Return the groups of consecutive full-line comments that precede any code."""
    paragraphs: list[list[Comment]] = [[]]
    for statement in statements:
        match statement:
            case Comment(is_trailing=False):
                paragraphs[-1].append(statement)
            case Comment() | Blank():
                paragraphs.append([])
            case _:
                break
    return [tuple(paragraph) for paragraph in paragraphs if paragraph]


def _is_help_paragraph(paragraph: tuple[Comment, ...]) -> bool:
    text = _join_comments(paragraph)
    return bool(text) and not _NON_HELP_COMMENT.match(text)


def _join_comments(comments: tuple[Comment, ...]) -> str:
    return dedent("\n".join(comment.text for comment in comments)).strip("\n")
