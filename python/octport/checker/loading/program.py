"""A port's main file with the local modules that it imports, and the loading of a function."""

import functools
import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

from octport.checker.loading.imports import infer_search_path
from octport.checker.loading.lazy_imports import resolve_lazy_imports
from octport.checker.loading.patching import PatchedTexts, patch_sliced_sources
from octport.checker.loading.slicing import ProgramSlicer
from octport.checker.loading.source_files import PythonFile, read_python_file
from octport.checker.loading.top_level import ModuleOutline, build_module_outline
from octport.execution.python.loader import SearchPath, load_port


@dataclass(frozen=True)
class PortProgram:
    main_file: PythonFile
    entry_name: str  # the top-level name of the function, or of its class
    project_directory: Path | None = None  # the directory in which `main_file` was found

    @functools.cached_property
    def path(self) -> Path:
        return self.main_file.path.resolve()

    @functools.cached_property
    def search_path(self) -> SearchPath:
        return infer_search_path(self.main_file, self.project_directory)

    @property
    def outline(self) -> ModuleOutline:
        return build_module_outline(self.main_file.text, self.search_path.package)

    @functools.cached_property
    def files(self) -> Mapping[Path, PythonFile]:
        """The main file, and then each local module with code that `entry_name` needs."""
        paths = [path for path, source in self._sources.items() if source.strip()]
        return {self.path: self.main_file} | {
            path: read_python_file(path) for path in paths if path != self.path
        }

    @property
    def used_function_names(self) -> set[str]:
        """The functions of `files` that `entry_name` needs."""
        return scan_function_names("\n".join(self._sources.values()))

    @functools.cached_property
    def _sources(self) -> dict[Path, str]:
        return self._build_sources([self.entry_name], {})

    def load(self, names: Iterable[str], edits: Mapping[Path, str]) -> dict[str, Any]:
        """Run only the statements that `names` depend on, and return the main file's globals."""
        names = list(names)
        is_default = names == [self.entry_name] and not edits
        sources = self._sources if is_default else self._build_sources(names, edits)
        module = load_port(self.path, sources=sources, search_path=self.search_path)
        resolve_lazy_imports(module)
        return vars(module)

    def _build_sources(self, names: list[str], edits: Mapping[Path, str]) -> dict[Path, str]:
        if isinstance(edits, PatchedTexts) and (
            sources := patch_sliced_sources(self.search_path, self.path, names, edits)
        ):
            return sources
        texts = {self.path: self.main_file.text, **edits}

        def read_text(path: Path) -> str:
            return texts[path] if path in texts else read_python_file(path).text

        return ProgramSlicer(self.search_path, read_text).build_sources(self.path, names)

    def restore_invalid_cells(self) -> PortProgram:
        """Restore the invalid cells that `entry_name` needs, so their errors are reported."""
        main = self.main_file
        for first, source in main.invalid_cells:
            _, needed_names = self.outline.resolve_dependencies([self.entry_name])
            redefined_names = {
                name
                for statement in self.outline.statements
                if statement.is_definition and statement.node.lineno > first
                for name in statement.bound_names
            }
            if needed_names & (scan_function_names(source) - redefined_names):
                main = main.restore_cell(first, source)
        return replace(self, main_file=main)


def scan_function_names(invalid_source: str) -> set[str]:
    return set(re.findall(r"^[ \t]*def\s+(\w+)", invalid_source, re.MULTILINE))


def find_function(namespace: Mapping[str, Any], name: str) -> Callable[..., Any]:
    """Return the function `name`, or for `Class.method` that method of a new instance."""
    owner, _, method = name.partition(".")
    if owner not in namespace:
        raise NameError(f"name {owner!r} is not defined")
    if not method:
        return namespace[owner]
    is_static = isinstance(vars(namespace[owner]).get(method), staticmethod | classmethod)
    return getattr(namespace[owner] if is_static else namespace[owner](), method)


def recompile_function(function: Callable[..., Any], text: str) -> Callable[..., Any]:
    """Recompile a lambda or inner `function` from its file's edited `text`, keeping its closure."""
    old: Any = inspect.unwrap(function)
    codes = [compile(text, old.__code__.co_filename, "exec", dont_inherit=True)]
    for code in codes:
        codes += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    matches = (code for code in codes if code.co_qualname == old.__code__.co_qualname)
    code = min(
        matches, key=lambda candidate: abs(candidate.co_firstlineno - old.__code__.co_firstlineno)
    )
    new = FunctionType(code, old.__globals__, old.__name__, old.__defaults__, old.__closure__)
    new.__kwdefaults__ = old.__kwdefaults__
    return new
