"""Scratch copies of the files that user code can reach from the path of its own source file.

Code that finds a log or a table through `mfilename` or `__file__` is given the path of a copy, so
it reads the same data and writes to no file of the user's.
"""

import atexit
import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from octport.errors import OctportError

MAX_COPIED_BYTES = 2**30
MAX_COPIED_FILES = 20_000
_MAX_ANCESTORS = 2

_STRING_LITERAL = re.compile(r"""(?=['"]([^'"\n]{1,200})['"])""")
_PARENT_LOOKUP = re.compile(r"\b(?:fileparts|dirname|parent)\b")
_EXPLICIT_ANCESTOR = re.compile(r"""['"/\\]\.\.['"/\\]|\bparents\b|\bpardir\b""")

# A diagnosis loads hundreds of edited copies of one port, which reach the same files.
_staged_directories: dict[tuple[Path, frozenset[str]], Path] = {}


def find_string_literals(code: str) -> set[str]:
    """Return the text between each pair of adjacent quotes, a superset of the literals."""
    return set(_STRING_LITERAL.findall(code))


def make_nested_directory(root: Path) -> Path:
    """Create a directory whose `_MAX_ANCESTORS` nearest ancestors are inside `root`."""
    directory = root.joinpath(*["nested"] * _MAX_ANCESTORS, "sources")
    directory.mkdir(parents=True)
    return directory


def stage_python_file(path: Path, code: str) -> Path:
    """Return the path of `path` in a scratch copy of its directory, which is reused if possible."""
    key = path, frozenset(find_string_literals(code))
    if key not in _staged_directories:
        root = tempfile.mkdtemp(prefix="octport-")
        atexit.register(shutil.rmtree, root, ignore_errors=True)
        directory = make_nested_directory(Path(root))
        if path.parent.is_dir():
            copy_reachable_files(path.parent, directory, code)
        _staged_directories[key] = directory
    return _staged_directories[key] / path.name


def copy_reachable_files(directory: Path, destination: Path, code: str) -> None:
    """Copy `directory`, and the entries of its ancestors that string literals in `code` name.

    If that exceeds the limits, only the subdirectories that `code` names are copied.
    `destination` must come from `make_nested_directory`.
    """
    for all_subdirectories in (True, False):
        pairs = _iter_reachable_files(directory.resolve(), destination, code, all_subdirectories)
        if (copies := _collect_within_limits(pairs)) is not None:
            break
    else:
        raise OctportError(
            f"code in {directory} looks up its own path, so it runs beside a copy of the files"
            f" there, which exceed the limit of {MAX_COPIED_BYTES // 2**30} GB or"
            f" {MAX_COPIED_FILES:,} files. Move the code and its data to a smaller directory."
        )
    for source, target in copies:
        if source.is_dir():
            target.mkdir(parents=True, exist_ok=True)
        elif source.is_file() and os.access(source, os.R_OK):
            source.copy(target)


def _collect_within_limits(pairs: Iterable[tuple[Path, Path]]) -> list[tuple[Path, Path]] | None:
    copies = []
    byte_count = 0
    for source, target in pairs:
        copies.append((source, target))
        byte_count += source.stat().st_size if source.is_file() else 0
        if byte_count > MAX_COPIED_BYTES or len(copies) > MAX_COPIED_FILES:
            return None
    return copies


def _iter_reachable_files(
    directory: Path, destination: Path, code: str, all_subdirectories: bool
) -> Iterator[tuple[Path, Path]]:
    """Yield (source, target) pairs, each directory before its contents."""
    names = {name for text in find_string_literals(code) for name in re.split(r"[/\\]", text)}
    entries = list(directory.iterdir())
    for entry in entries:
        is_tooling = entry.name.startswith(".") or (entry / "pyvenv.cfg").exists()
        if entry.is_file() or entry.name in names or (all_subdirectories and not is_tooling):
            yield from _iter_copy_pairs([entry], destination)
    # A single parent lookup only removes the source file's own name.
    if not _EXPLICIT_ANCESTOR.search(code) and len(_PARENT_LOOKUP.findall(code)) < 2:
        return
    for ancestor, target in zip(
        directory.parents[:_MAX_ANCESTORS], destination.parents, strict=False
    ):
        names -= {entry.name for entry in entries}
        entries = list(ancestor.iterdir()) if os.access(ancestor, os.R_OK) else []
        yield from _iter_copy_pairs((entry for entry in entries if entry.name in names), target)


def _iter_copy_pairs(entries: Iterable[Path], destination: Path) -> Iterator[tuple[Path, Path]]:
    for entry in entries:
        target = destination / entry.name
        yield entry, target
        # A link to an ancestor of itself or of the copy would cause infinite recursion.
        is_cyclic = any(
            path.is_relative_to(entry.resolve()) for path in (entry.parent.resolve(), target)
        )
        if entry.is_dir() and not is_cyclic and os.access(entry, os.R_OK):
            yield from _iter_copy_pairs(list(entry.iterdir()), target)
