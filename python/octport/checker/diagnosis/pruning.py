"""Removal of the functions that the port never uses, so that a candidate edit parses less text."""

import ast
import re
from functools import lru_cache
from pathlib import Path

from octport.checker.failure import FailingPort
from octport.checker.loading.source_files import parse_python
from octport.checker.loading.top_level import build_module_outline


def build_source_texts(failing_port: FailingPort) -> dict[Path, str]:
    """Return the text of each file of the port, with its line numbers but no unused function."""
    texts = {path: file.text for path, file in failing_port.files.items()}
    if not failing_port.used_function_names:
        return texts
    # An edit that is copied from the original may call a function that the port does not call.
    octave_names = re.findall(r"\w+", "\n".join(failing_port.octave_sources.values()))
    names = failing_port.used_function_names.union(octave_names)
    return {path: _remove_unused_functions(text, names) for path, text in texts.items()}


@lru_cache(maxsize=64)
def count_syntax_nodes(text: str) -> int:
    module = parse_python(text)
    return sum(1 for _ in ast.walk(module)) if isinstance(module, ast.Module) else 0


def _remove_unused_functions(text: str, used_names: frozenset[str]) -> str:
    outline = build_module_outline(text)
    functions = []
    root_names = set(used_names)
    for statement in outline.statements:
        if isinstance(statement.node, ast.FunctionDef) and not statement.node.decorator_list:
            functions.append(statement.node)
        else:
            root_names |= statement.free_names
    _, needed_names = outline.resolve_dependencies(root_names & outline.bound_names)
    lines = text.split("\n")
    for function in functions:
        if function.name not in needed_names:
            for index in range(function.lineno - 1, function.end_lineno or 0):
                lines[index] = f"#{index}"  # identical lines would make a diff quadratic
    return "\n".join(lines)
