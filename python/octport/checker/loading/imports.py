"""Resolve a port's import statements to local files, without running them."""

import ast
import functools
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from octport.checker.loading.source_files import PythonFile, parse_python
from octport.checker.loading.symbols import collect_callee_names
from octport.execution.python.loader import SearchPath, find_module_file, is_installed

ImportNode = ast.Import | ast.ImportFrom

_PROJECT_MARKERS = ("pyproject.toml", "setup.py", "setup.cfg")


class ImportedModule(NamedTuple):
    """The module that one alias of an import statement loads."""

    # The path, without a suffix, of each enclosing package and then of the module. It is empty
    # unless the module is local.
    locations: tuple[Path, ...]
    is_missing: bool = False  # it is neither local nor installed


def infer_search_path(file: PythonFile, project_directory: Path | None) -> SearchPath:
    """Return the search path for the port in `file`, which was found in `project_directory`."""
    directory = file.path.resolve().parent
    package_directory = _find_top_level_package(directory, file.text)
    project_roots = [
        *([project_directory.resolve()] if project_directory else []),
        *[parent for parent in (directory, *directory.parents) if _is_project_root(parent)][:1],
    ]
    fallback_directories = (
        directory,
        *_iter_sys_path_entries(directory, file.text),
        *(path for root in project_roots for path in (root, root / "src")),
    )
    if package_directory is None:
        return SearchPath(directory, "", fallback_directories)
    return SearchPath(package_directory.parent, package_directory.name, fallback_directories)


def resolve_import(
    node: ImportNode, alias: ast.alias, importer: Path, search_path: SearchPath
) -> ImportedModule:
    """Resolve `alias` of the statement `node` in the file `importer`."""
    dotted_name = alias.name if isinstance(node, ast.Import) else node.module or ""
    parts = list(filter(None, dotted_name.split(".")))
    if level := getattr(node, "level", 0):
        top_level = importer.parents[min(level, len(importer.parents)) - 1]
    elif location := search_path.locate_top_level(parts[0]):
        top_level, parts = location, parts[1:]
    else:
        return ImportedModule((), is_missing=not is_installed(parts[0]))
    return ImportedModule(
        tuple(top_level.joinpath(*parts[:count]) for count in range(len(parts) + 1))
    )


def iter_imported_files(file: PythonFile, search_path: SearchPath) -> Iterator[Path]:
    """Yield the local file of each module that `file` imports or takes a name from."""
    for node in _list_imports(file.text):
        for alias in node.names:
            module = resolve_import(node, alias, file.path.resolve(), search_path)
            for location in module.locations[-1:]:
                yield from filter(None, map(find_module_file, (location, location / alias.name)))


@functools.lru_cache(maxsize=256)
def _list_imports(text: str) -> list[ImportNode]:
    tree = parse_python(text)
    nodes = ast.walk(tree) if isinstance(tree, ast.Module) else ()
    return [node for node in nodes if isinstance(node, ImportNode)]


def _find_top_level_package(directory: Path, text: str) -> Path | None:
    """Return the outermost package around the module `text` in `directory`, or None for a script.

    A directory without `__init__.py` is a package if an import in `text` treats it as one.
    """
    imports = _list_imports(text)
    max_level = max((getattr(node, "level", 0) for node in imports), default=0)
    imported_names = {
        (getattr(node, "module", None) or alias.name).partition(".")[0]
        for node in imports
        for alias in node.names
        if not getattr(node, "level", 0)
    }
    top_level, package_depth = None, -1
    for depth, ancestor in enumerate([directory, *directory.parents][:-1]):
        if "." in ancestor.name:  # it cannot be part of a module name
            break
        is_regular = (ancestor / "__init__.py").is_file() and depth <= package_depth + 2
        is_imported = (
            ancestor.name in imported_names
            and not find_module_file(directory / ancestor.name)
            and not is_installed(ancestor.name)
            and (top_level is None or top_level.name != ancestor.name)
        )
        if is_regular or is_imported or depth < max_level:
            top_level, package_depth = ancestor, depth
    return top_level


def _is_project_root(directory: Path) -> bool:
    return any((directory / name).is_file() for name in _PROJECT_MARKERS)


def _iter_sys_path_entries(directory: Path, text: str) -> Iterator[Path]:
    """Yield the directories that `text` may add to `sys.path`, from the string literals used."""
    for node in getattr(parse_python(text), "body", []) if "sys.path" in text else ():
        if any(name.startswith("sys.path.") for name in collect_callee_names(node)):
            constants = [part.value for part in ast.walk(node) if isinstance(part, ast.Constant)]
            segments = [constant for constant in constants if isinstance(constant, str)]
            paths = [directory.joinpath(*segments), directory.parent.joinpath(*segments)]
            yield from map(Path.resolve, filter(os.path.isdir, [*paths, directory.parent]))
