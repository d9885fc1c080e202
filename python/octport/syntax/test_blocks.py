"""Extraction of `%!test`, `%!assert` and `%!demo` blocks as standalone scripts."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from octport.syntax.errors import ParseError
from octport.syntax.names import find_assigned_names
from octport.syntax.statement_parser import parse_source

_HEADER = re.compile(r"([A-Za-z]*)\s*(?:<[^>]*>)?(.*)")


class ExampleBlock(NamedTuple):
    kind: str  # "test", "assert" or "demo"
    code: str
    line: int


def extract_example_blocks(text: str) -> list[ExampleBlock]:
    """Return the blocks that should succeed, each with its shared variables and functions.

    Only the `%!` lines are read, so this works on a `text` that `parse_source` rejects.
    """
    examples = []
    functions: list[str] = []
    setup: list[str] = []
    shared_names: list[str] = []
    for line, kind, header, body in _iter_raw_blocks(text):
        code = "\n".join([header, *body]).strip()
        if kind == "function":
            # The leading `1;` makes Octave treat the code as a script, not a function file.
            functions.append(f"1;\nfunction {code}\nendfunction")
        elif kind == "shared":
            shared_names = re.findall(r"\w+", re.split("[%#]", header)[0])
            setup = [*(f"{name} = [];" for name in shared_names), *body]
        elif kind == "demo":
            examples.append(ExampleBlock(kind, code, line))
        elif kind in ("test", "assert"):
            code = code if kind == "test" else f"assert {code}"
            examples.append(ExampleBlock(kind, "\n".join([*functions, *setup, code]), line))
            if shared_names and _has_assignment_to(code, shared_names):
                setup.append(code)
    return examples


def _iter_raw_blocks(text: str) -> Iterator[tuple[int, str, str, list[str]]]:
    """Yield each block's line number, kind, remaining header text and indented body lines."""
    blocks: list[tuple[int, list[str]]] = []
    for line_number, line in enumerate(text.split("\n"), start=1):
        if line.startswith("%!"):
            if line[2:3].strip():
                blocks.append((line_number, []))
            if blocks:
                blocks[-1][1].append(line[2:].rstrip())
    for line_number, (first_line, *body) in blocks:
        if header := _HEADER.match(first_line):
            yield line_number, header[1], header[2], body


def _has_assignment_to(code: str, names: list[str]) -> bool:
    try:
        return not find_assigned_names(parse_source(code)).isdisjoint(names)
    except ParseError:
        return False
