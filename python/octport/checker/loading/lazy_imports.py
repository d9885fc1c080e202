"""Resolving a loaded port's lazy imports before the port is called."""

import sys
from contextlib import suppress
from types import LazyImportType, ModuleType


def resolve_lazy_imports(port: ModuleType) -> None:
    """Resolve the lazy imports of `port` and its local modules, so that no call times an import.

    It also lets a trace see the top-level statements of those modules. An import that fails stays
    lazy, and raises only if the port uses it.
    """
    resolved_names: set[str] = set()
    while pending_names := _get_module_names(port.__name__.partition(".")[0]) - resolved_names:
        for module_name in sorted(pending_names):
            module = sys.modules[module_name]
            for name, value in list(vars(module).items()):
                if isinstance(value, LazyImportType):
                    with suppress(Exception, SystemExit):
                        getattr(module, name)
        resolved_names |= pending_names


def _get_module_names(package: str) -> set[str]:
    return {name for name in list(sys.modules) if name.startswith(f"{package}.")}
