"""The Octave code that a call can execute, and the built-in functions that it calls."""

import contextlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from typing import Self

from octport.syntax import ParseError, find_called_names, nodes, parse_source, walk_tree


@dataclass(frozen=True)
class CalledCode:
    files: Mapping[str, nodes.File]  # by file name

    @classmethod
    def parse(cls, sources: Mapping[str, str], entry_names: Iterable[str]) -> Self:
        """Parse the `sources` that `entry_names` call, transitively. Skip unparsable files."""
        files = {}
        unread = dict(sources)
        names = set(entry_names)
        while reached := [name for name in unread if names & _get_referring_names(name)]:
            for name in reached:
                with contextlib.suppress(ParseError):
                    files[name] = parse_source(unread.pop(name))
                    names |= find_called_names(files[name])
        return cls(files)

    @cached_property
    def functions(self) -> dict[str, nodes.Function]:
        """Each function by the name that calls it, which for a main function is its file's."""
        functions: dict[str, nodes.Function] = {}
        for name, file in self.files.items():
            functions |= {function.name: function for function in file.functions}
            if not file.is_script:
                functions[PurePosixPath(name).stem] = file.functions[0]
        return functions

    @cached_property
    def calls(self) -> list[tuple[str, nodes.Index]]:
        return [call for file in self.files.values() for call in iter_calls(file)]

    @cached_property
    def builtin_names(self) -> set[str]:
        return {name for name, _ in self.calls} - self.functions.keys()

    def iter_nodes(self) -> Iterator[nodes.Node]:
        for file in self.files.values():
            yield from walk_tree(file)


def iter_calls(file: nodes.File) -> Iterator[tuple[str, nodes.Index]]:
    """Yield each `name(...)` in `file` in which the name is a function, not a variable."""
    for scope in [file] if file.is_script else file.functions:
        called_names = find_called_names(scope)
        for node in walk_tree(scope):
            match node:
                case nodes.Index(nodes.Name(name)) if name in called_names:
                    yield name, node


def _get_referring_names(file_name: str) -> set[str]:
    """Return the file's function name, and the names of the packages and classes that hold it."""
    return {part.lstrip("+@") for part in PurePosixPath(file_name).with_suffix("").parts}
