"""Writing the code of a batch into the scratch directory, where Octave runs it."""

import os
import re
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

from octport.execution.data_files import (
    copy_reachable_files,
    find_string_literals,
    make_nested_directory,
)
from octport.syntax import list_source_files, read_source

# The calls that return the path of a source file. `mfilename` alone returns only its name.
_PATH_LOOKUP = re.compile(
    r"\bmfilename\W+fullpath|\bmfilename\s*\(\s*[^)\s]"
    r"|\b(which|what|dbstack|functions|(file|dir)_in_(load)?path)\s*\("
)
# The calls that can run a function whose name is computed, and so any file.
_DYNAMIC_CALL = re.compile(r"\b(feval|str2func|eval|evalc|run|source)\s*\(")


def read_reachable_sources(
    directory: Path, overrides: Mapping[str, str], code: Iterable[str], encoding: str | None
) -> dict[str, str]:
    """Return `overrides`, and each .m file that a word in them or in `code` names, transitively."""
    unread = _index_source_files(directory)
    sources = dict(overrides)
    # Instrumentation in `overrides` makes dynamic calls of its own, so only its words count.
    pending = [*code, *(_DYNAMIC_CALL.sub("", text) for text in overrides.values())]
    while pending and unread:
        text = pending.pop()
        words = unread.keys() if _DYNAMIC_CALL.search(text) else re.findall(r"\w+", text)
        for word in unread.keys() & words:
            for path in unread.pop(word):
                name = path.relative_to(directory).with_suffix(".m").as_posix()
                pending.append(read_source(path, encoding))
                sources.setdefault(name, pending[-1])
    return sources


def _index_source_files(directory: Path) -> dict[str, list[Path]]:
    """Return the .m files that Octave finds from `directory`, by the word that refers to them."""
    index: dict[str, list[Path]] = {}
    for parent in (directory, directory / "private"):
        for function, path in list_source_files(parent).items():
            index.setdefault(function, []).append(path)
    for namespace in directory.glob("[+@]*"):  # packages and classes
        index.setdefault(namespace.name[1:], []).extend(
            filter(Path.is_file, namespace.rglob("*.m"))
        )
    return index


def stage_sources(
    batch_directory: Path,
    directory: Path | None,
    sources: Mapping[str, str],
    scripts: Iterable[str],
) -> Path:
    """Write `sources` in UTF-8 under `batch_directory`, and return this copy of `directory`."""
    staged_directory = make_nested_directory(batch_directory)
    code = "\n".join([*sources.values(), *scripts])
    if directory and _PATH_LOOKUP.search(code):
        copy_reachable_files(directory, staged_directory, code)
    for name, text in sources.items():
        (staged_directory / name).parent.mkdir(parents=True, exist_ok=True)
        (staged_directory / name).write_text(text, encoding="utf-8")
    return staged_directory


def copy_referenced_files(
    script: str, directory: Path, working_directory: Path, root: Path
) -> None:
    """Copy the files that `script` names, since only some of Octave's readers search the path.

    A name that resolves outside `root` is skipped.
    """
    for name in find_string_literals(script):
        source = directory / name
        destination = Path(os.path.normpath(working_directory / name))
        if "\0" in name or not destination.is_relative_to(root) or destination == working_directory:
            continue
        if source.suffix != ".m" and source.is_file():
            files = {source: destination}
        elif source.is_dir():
            destination.mkdir(parents=True, exist_ok=True)
            files = {file: destination / file.name for file in source.glob("*.m")}
        else:
            continue
        for file, target in files.items():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target)
