"""The Python code to check: a file, a directory of files, or a callable."""

import contextlib
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from octport.checker.loading.definitions import (
    PortDefinition,
    build_callable_definition,
    list_definitions,
)
from octport.checker.loading.imports import infer_search_path, iter_imported_files
from octport.checker.loading.source_files import PORT_SUFFIXES, PythonFile, read_python_file
from octport.errors import OctportError

# Installed libraries and build products, which are never searched.
_IGNORED_DIRECTORY = re.compile(r"\..*|__.*|site-packages|node_modules|.*\.egg-info")
_ENVIRONMENT_MARKERS = ("pyvenv.cfg", "conda-meta")
# Code that uses or copies a port, and is no port unless a project has nothing else.
_AUXILIARY_DIRECTORY = re.compile(
    r"(unit_?)?tests?|examples?|demos?|docs?|benchmarks?|tutorials?|build|dist", re.IGNORECASE
)
_AUXILIARY_FILE = re.compile(r"(test|example|demo)_.*|conftest|setup")
# Such a file may instead implement statistical tests, so its content decides.
_POSSIBLE_TEST_FILE = re.compile(r"(.*_)?tests?")
_TEST_CODE = re.compile(r"^\s*def test_|\b(import|from) (pytest|unittest)\b", re.MULTILINE)


@dataclass(frozen=True)
class Submission:
    path: Path
    definitions: Sequence[PortDefinition]
    # The definitions in the local modules that a single-file submission imports.
    imported_definitions: Sequence[PortDefinition] = ()
    notes: tuple[str, ...] = ()
    auxiliary_definitions: Sequence[PortDefinition] = ()  # those in files such as test_cost.py

    @property
    def all_definitions(self) -> list[PortDefinition]:
        return [*self.definitions, *self.imported_definitions]


def load_submission(path: Path) -> Submission:
    if path.is_dir():
        return _load_directory_submission(path)
    if not path.exists():
        raise OctportError(f"there is no file or directory called {path}")
    if path.suffix.lower() not in PORT_SUFFIXES:
        raise OctportError(
            f"{path} is not a port: give a .py file, a notebook or a directory of them"
        )
    file = read_python_file(path)
    return Submission(path, list_definitions(file), list(_iter_imported_definitions(file)))


def build_callable_submission(function: Callable[..., Any]) -> Submission:
    definition = build_callable_definition(function)
    return Submission(
        definition.program.main_file.path if definition.program else Path(), [definition]
    )


def _iter_imported_definitions(main_file: PythonFile) -> Iterator[PortDefinition]:
    search_path = infer_search_path(main_file, None)
    files, visited = [main_file], {main_file.path.resolve()}
    for importer in files:
        for path in map(Path.resolve, iter_imported_files(importer, search_path)):
            if path not in visited:
                visited.add(path)
                with contextlib.suppress(OctportError):  # it is reported if the port needs it
                    files.append(read_python_file(path))
                    yield from list_definitions(files[-1], search_path.root)


def _load_directory_submission(directory: Path) -> Submission:
    """Load the port files at any depth under `directory`, shallowest first."""
    paths = list(_iter_port_files(directory, skip_auxiliary=True))
    paths = paths or list(_iter_port_files(directory, skip_auxiliary=False))
    if not paths:
        raise OctportError(f"{directory} contains no .py file or notebook")
    definitions: list[PortDefinition] = []
    auxiliary_definitions: list[PortDefinition] = []
    notes = []
    for path in sorted(paths, key=lambda path: (len(path.parts), path)):
        try:
            file = read_python_file(path)
        except OctportError as error:
            notes.append(f"Skipped: {error}.")
            continue
        target = auxiliary_definitions if _is_auxiliary_file(file) else definitions
        target += list_definitions(file, directory)
    return Submission(
        directory, definitions or auxiliary_definitions, (), tuple(notes), auxiliary_definitions
    )


def _is_auxiliary_file(file: PythonFile) -> bool:
    stem = file.path.stem
    is_test = _POSSIBLE_TEST_FILE.fullmatch(stem) and _TEST_CODE.search(file.text)
    return bool(is_test or _AUXILIARY_FILE.fullmatch(stem))


def _iter_port_files(directory: Path, *, skip_auxiliary: bool) -> Iterator[Path]:
    for parent, directory_names, file_names in directory.walk():
        directory_names[:] = [
            name
            for name in directory_names
            if not _IGNORED_DIRECTORY.fullmatch(name)
            and not (skip_auxiliary and _AUXILIARY_DIRECTORY.fullmatch(name))
            and not any((parent / name / marker).exists() for marker in _ENVIRONMENT_MARKERS)
        ]
        for path in (parent / name for name in file_names if not name.startswith(".")):
            if path.suffix.lower() in PORT_SUFFIXES and path.is_file():
                yield path
