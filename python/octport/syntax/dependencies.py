"""The files that an Octave file depends on."""

import re
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from octport.syntax import nodes
from octport.syntax.errors import ParseError
from octport.syntax.names import find_called_names
from octport.syntax.nodes import Node, walk_tree
from octport.syntax.source import list_source_files, read_source
from octport.syntax.statement_parser import parse_source


class _FileReferences(NamedTuple):
    called_names: set[str]
    string_literals: set[str]
    has_dynamic_call: bool


def find_required_files(path: Path, encoding: str | None = None) -> list[Path]:
    """Return the files beside `path`, or in `private/` there, that it may call, transitively.

    Callees precede their callers, so `path` itself is last.
    """
    paths_by_name = list_source_files(path.parent) | list_source_files(path.parent / "private")

    @cache
    def read_references(file: Path) -> _FileReferences:
        return _find_references(read_source(file, encoding))

    def get_called_names(file: Path) -> set[str]:
        return read_references(file).called_names

    def get_names_and_strings(file: Path) -> set[str]:
        return get_called_names(file) | read_references(file).string_literals

    files = _collect_reachable_files(path, paths_by_name, get_called_names, {path})
    if any(read_references(file).has_dynamic_call for file in files):
        # With a dynamic call such as `feval(name, x)`, any string literal may name a callee.
        return _collect_reachable_files(path, paths_by_name, get_names_and_strings, {path})
    return files


def _collect_reachable_files(
    path: Path,
    paths_by_name: Mapping[str, Path],
    get_names: Callable[[Path], set[str]],
    visited: set[Path],
) -> list[Path]:
    files = []
    for dependency in sorted(
        paths_by_name[name] for name in get_names(path) if name in paths_by_name
    ):
        if dependency not in visited:
            visited.add(dependency)
            files += _collect_reachable_files(dependency, paths_by_name, get_names, visited)
    return [*files, path]


def _find_references(text: str) -> _FileReferences:
    try:
        file = parse_source(text)
    except ParseError:
        # Octave may still run the file, so every identifier in it is treated as a call.
        return _FileReferences(set(re.findall(r"\w+", text)), set(), False)
    all_nodes = list(walk_tree(file))
    string_literals = {node.value for node in all_nodes if isinstance(node, nodes.String)}
    return _FileReferences(
        find_called_names(file), string_literals, any(map(_is_dynamic_call, all_nodes))
    )


def _is_dynamic_call(node: Node) -> bool:
    match node:
        case nodes.Index(nodes.Name("feval" | "str2func" | "eval"), (first_argument, *_)):
            return not isinstance(
                first_argument, nodes.String | nodes.FunctionHandle | nodes.Lambda
            )
    return False
