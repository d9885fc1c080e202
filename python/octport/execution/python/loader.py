"""Importing a port and its local modules in isolation from other ports.

Each load has a private package, whose modules' `import` searches the port's `SearchPath` first. A
user's module and a bundled port with the same name therefore never shadow each other.
"""

import builtins
import functools
import importlib.util
import itertools
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from octport import resources
lazy from octport.execution.data_files import stage_python_file

_PRIVATE_PACKAGE_PREFIX = "_octport_port"
# A call whose first argument is the absolute name of a module, up to the opening quote.
_MODULE_NAME_ARGUMENT = re.compile(
    r"""\b(?:import_module|files|get_data|resources\.\w+)\(\s*f?['"](?=(\w+)[.'"])"""
)

_package_counter = itertools.count()


@dataclass(frozen=True)
class SearchPath:
    """Where the absolute imports of a port are resolved."""

    root: Path  # the directory of a script, or the parent of the top-level package
    package: str = ""  # the name of that package, which is empty for a script
    fallback_directories: tuple[Path, ...] = ()  # searched for modules that are not installed

    def locate_top_level(self, name: str) -> Path | None:
        """Return the path, without a suffix, of the local module or package `name`, if any."""
        location = self.root / name
        if name == self.package or (not self.package and _is_regular_module(location)):
            return location
        for directory in (self.root, *self.fallback_directories):
            if find_module_file(directory / name) or (directory / name).is_dir():
                return None if is_installed(name) else directory / name
        return None


def is_installed(top_level_name: str) -> bool:
    return top_level_name in sys.modules or importlib.util.find_spec(top_level_name) is not None


def find_module_file(location: Path) -> Path | None:
    """Return the file of the module at `location`, which is a path without a suffix."""
    files = (location / "__init__.py", Path(f"{location}.py"), Path(f"{location}.ipynb"))
    return next(filter(Path.is_file, files), None)


def remove_private_package_names(text: str) -> str:
    return re.sub(rf"{_PRIVATE_PACKAGE_PREFIX}\d+\.", "", text)


def load_port(
    path: Path, *, sources: Mapping[Path, str] | None = None, search_path: SearchPath | None = None
) -> ModuleType:
    """Import `path` as a module. `sources` maps a file to the text that replaces its content.

    The `__file__` of a module is in a scratch copy of its directory if `sources` is given.
    """
    path = path.resolve()
    texts = {file.resolve(): text for file, text in (sources or {}).items()}
    package = _PortPackage(path, search_path or SearchPath(path.parent), texts)
    return importlib.import_module(package.main_module_name)


@functools.cache
def load_bundled_port(name: str) -> Callable[..., Any]:
    return getattr(load_port(resources.PORTS_DIRECTORY / f"{name}.py"), name)


def _is_regular_module(location: Path) -> bool:
    file = find_module_file(location)
    return file is not None and file.suffix == ".py"


class _PortPackage:
    def __init__(
        self, main_path: Path, search_path: SearchPath, sources: Mapping[Path, str]
    ) -> None:
        self.sources = sources
        self.name = f"{_PRIVATE_PACKAGE_PREFIX}{next(_package_counter)}"
        self.builtins = {**vars(builtins), "__import__": self._import_module}
        self._main_path = main_path
        self._locate_top_level = functools.cache(search_path.locate_top_level)
        parts = main_path.parent.relative_to(search_path.root).parts
        if not parts or main_path.stem != "__init__":
            parts += (main_path.stem.replace(".", "_"),)
        self.main_module_name = ".".join([self.name, *parts])
        spec = ModuleSpec(self.name, None, is_package=True)
        spec.submodule_search_locations = [str(search_path.root)]
        spec.loader_state = self
        sys.modules[self.name] = importlib.util.module_from_spec(spec)
        if _PortFinder not in sys.meta_path:
            sys.meta_path.insert(0, _PortFinder)

    def find_spec(self, name: str, directory: Path) -> ModuleSpec | None:
        """Return the spec of the module `name`, whose parent package is in `directory`."""
        parent_name, _, short_name = name.rpartition(".")
        location = directory / short_name
        if parent_name == self.name:
            location = self._locate_top_level(short_name) or location
        file = self._main_path if name == self.main_module_name else find_module_file(location)
        if file is None:  # a namespace package or an extension module
            return PathFinder.find_spec(name, [str(location.parent)])
        loader = _PortLoader(name, str(file), self)
        return importlib.util.spec_from_file_location(name, file, loader=loader)  # type: ignore[arg-type]

    def qualify_module_names(self, source: str) -> str:
        """Return `source` with local modules renamed in calls such as `resources.files("kit")`."""
        return _MODULE_NAME_ARGUMENT.sub(
            lambda call: f"{call[0]}{self.name}." if self._locate_top_level(call[1]) else call[0],
            source,
        )

    def _import_module(
        self,
        name: str,
        globals: Mapping[str, object] | None = None,
        locals: Mapping[str, object] | None = None,
        fromlist: Sequence[str] = (),
        level: int = 0,
    ) -> ModuleType:
        top_level_name = name.partition(".")[0]
        if level or not self._locate_top_level(top_level_name):
            return __import__(name, globals, locals, fromlist, level)
        module = __import__(f"{self.name}.{name}", globals, locals, fromlist)
        return module if fromlist else sys.modules[f"{self.name}.{top_level_name}"]


class _PortFinder:
    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        root_spec = getattr(sys.modules.get(name.partition(".")[0]), "__spec__", None)
        package = getattr(root_spec, "loader_state", None)
        if not path or not isinstance(package, _PortPackage):
            return None
        return package.find_spec(name, Path(next(iter(path))))


class _PortLoader(SourceFileLoader):
    def __init__(self, name: str, path: str, package: _PortPackage) -> None:
        super().__init__(name, path)
        self.package = package

    def exec_module(self, module: ModuleType) -> None:
        path = Path(self.path).resolve()
        source = self.package.sources.get(path)
        if source is None:
            source = importlib.util.decode_source(self.get_data(self.path))
        vars(module)["__builtins__"] = self.package.builtins
        if self.package.sources and "__file__" in source:
            module.__file__ = str(stage_python_file(path, source))
        if self.is_package(self.name):
            vars(module)["__getattr__"] = self._import_submodule
        # The bytecode cache is bypassed, so that no __pycache__ is written to the user's directory.
        code: CodeType = compile(
            self.package.qualify_module_names(source), path, "exec", dont_inherit=True
        )
        exec(code, vars(module))

    def _import_submodule(self, name: str) -> ModuleType:
        """Resolve `package.name`, whose import may be among the statements omitted in `sources`."""
        if name.startswith("__") or not find_module_file(Path(self.path).parent / name):
            package_name = remove_private_package_names(self.name)
            raise AttributeError(f"module {package_name!r} has no attribute {name!r}")
        return importlib.import_module(f"{self.name}.{name}")
