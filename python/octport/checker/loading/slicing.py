"""Select the top-level statements, in all local modules, that one function of a port needs."""

import ast
import builtins
import copy
import functools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from octport.checker.loading.imports import ImportedModule, ImportNode, resolve_import
from octport.checker.loading.source_files import parse_python
from octport.checker.loading.symbols import (
    DottedName,
    collect_references,
    get_import_name,
    walk_scope,
)
from octport.checker.loading.top_level import ModuleOutline, TopLevelStatement, build_module_outline
from octport.execution.python.loader import SearchPath, find_module_file

type _StarImport = tuple[TopLevelStatement, ast.ImportFrom]


@dataclass
class _ModuleSlice:
    path: Path
    text: str
    outline: ModuleOutline
    statements: dict[int, TopLevelStatement] = field(default_factory=dict)  # by the id of the node
    references: set[DottedName] = field(default_factory=set)  # those that it must resolve
    # It is imported in a `try`, whose handler must run if one of its dependencies is missing.
    is_guarded: bool = False


class ProgramSlicer:
    """Follows references such as `kit.stats.mean` through definitions, imports and re-exports."""

    def __init__(self, search_path: SearchPath, read_text: Callable[[Path], str]) -> None:
        self._search_path = search_path
        self._read_text = functools.cache(read_text)
        self._modules: dict[Path, _ModuleSlice] = {}
        self._pending: list[tuple[_ModuleSlice, DottedName]] = []

    def build_sources(self, main_path: Path, names: Iterable[str]) -> dict[Path, str]:
        """Return the text to run for each module that is imported so that `names` are defined."""
        main = self._add_module(main_path)
        for directory in main_path.relative_to(self._search_path.root).parents[:-1]:
            self._require_attribute(self._search_path.root / directory, None)
        self._pending += [(main, (name,)) for name in names]
        while self._pending:
            module, reference = self._pending.pop()
            if reference not in module.references:
                module.references.add(reference)
                self._resolve_reference(module, reference)
        return {path: self._render_module(module) for path, module in self._modules.items()}

    def _get_outline(self, path: Path) -> ModuleOutline:
        return build_module_outline(self._read_text(path), self._search_path.package)

    def _resolve_import(self, path: Path, node: ImportNode, alias: ast.alias) -> ImportedModule:
        return resolve_import(node, alias, path, self._search_path)

    def _add_module(self, path: Path) -> _ModuleSlice:
        if path not in self._modules:
            module = _ModuleSlice(path, self._read_text(path), self._get_outline(path))
            self._modules[path] = module
            for statement in module.outline.configuration_statements:
                self._add_statement(module, statement)
        return self._modules[path]

    def _add_statement(self, module: _ModuleSlice, statement: TopLevelStatement) -> None:
        if id(statement.node) in module.statements:
            return
        module.statements[id(statement.node)] = statement
        if statement.is_import:  # only its referenced aliases are kept
            return
        references = collect_references(statement.node)
        self._pending += [(module, name) for name in references if name[0] in statement.free_names]
        if "globals" in statement.free_names:
            self._pending += [(module, (name,)) for name in module.outline.own_names]
        for node, alias in _iter_aliases(ast.walk(statement.node)):
            self._follow_import(module, node, alias, None)
            for name, *attributes in references:
                if name == get_import_name(alias):
                    self._follow_import(module, node, alias, tuple(attributes))
        if isinstance(statement.node, ast.Try):
            for node, alias in _iter_aliases(statement.node.body):
                for location in self._resolve_import(module.path, node, alias).locations[-1:]:
                    self._guard_module(location)
                    self._guard_module(location / alias.name)

    def _guard_module(self, location: Path) -> None:
        """Keep the imports of missing dependencies in the module at `location`, if there is one."""
        if file := find_module_file(location):
            module = self._add_module(file.resolve())
            module.is_guarded = True
            for statement in module.outline.statements:
                for node, alias in _iter_aliases([statement.node]):
                    if self._resolve_import(module.path, node, alias).is_missing:
                        self._add_statement(module, statement)
                        module.references.add((get_import_name(alias),))

    def _resolve_reference(self, module: _ModuleSlice, reference: DottedName) -> None:
        name, attributes = reference[0], reference[1:]
        statements = module.outline.find_defining_statements(name)
        for statement in statements:
            self._add_statement(module, statement)
            for node, alias in _iter_aliases(walk_scope(statement.node)):
                if get_import_name(alias) == name:
                    self._follow_import(module, node, alias, attributes)
        if module.path.stem == "__init__":
            self._require_attribute(module.path.parent / name, attributes or None)
        if not statements and "__getattr__" in module.outline.bound_names:
            self._pending.append((module, ("__getattr__",)))
        for statement, node in self._select_star_imports(module, name):
            self._add_statement(module, statement)
            self._follow_import(module, node, node.names[0], reference)

    def _follow_import(
        self, module: _ModuleSlice, node: ImportNode, alias: ast.alias, rest: DottedName | None
    ) -> None:
        """Add the modules that `alias` loads, and require the attributes `rest` of its value."""
        locations = self._resolve_import(module.path, node, alias).locations
        for location in locations:
            self._require_attribute(location, None)
        if not locations:
            return
        if isinstance(node, ast.Import):
            self._require_attribute(locations[-1 if alias.asname else 0], rest)
        elif alias.name != "*":
            self._require_attribute(locations[-1], (alias.name, *(rest or ())))
            if rest == ():
                self._require_attribute(locations[-1] / alias.name, (), unless_shadowed=True)
        elif rest:
            self._require_attribute(locations[-1], rest)

    def _require_attribute(
        self, location: Path, attributes: DottedName | None, *, unless_shadowed: bool = False
    ) -> None:
        """Add the module at `location`, if there is one, and require its `attributes`.

        Empty `attributes` mean that the module is used as a value, so all its names are required.
        With `unless_shadowed`, a module that defines its own name is taken to be that definition.
        """
        if (file := find_module_file(location)) is None:
            if attributes and location.is_dir():  # a namespace package
                self._require_attribute(location / attributes[0], attributes[1:] or None)
            return
        module = self._add_module(file.resolve())
        if attributes:
            self._pending.append((module, attributes))
        elif attributes == () and not (
            unless_shadowed and location.name in module.outline.bound_names
        ):
            self._pending += [(module, (name,)) for name in module.outline.own_names]

    def _select_star_imports(self, module: _ModuleSlice, name: str) -> list[_StarImport]:
        """Return the star imports of `module` that may bind `name`."""
        installed: list[_StarImport] = []
        missing: list[_StarImport] = []
        local = []
        for statement, node in module.outline.star_imports:
            target = self._resolve_import(module.path, node, node.names[0])
            if not target.locations:
                (missing if target.is_missing else installed).append((statement, node))
            elif file := find_module_file(target.locations[-1]):
                local.append(((statement, node), file.resolve()))
            else:
                missing.append((statement, node))
        exporters = [
            star for star, file in local if self._is_exported(file, name, through_libraries=False)
        ]
        if exporters or name in module.outline.bound_names:
            return installed + exporters
        exporters = [
            star for star, file in local if self._is_exported(file, name, through_libraries=True)
        ]
        is_submodule = find_module_file(module.path.parent / name) is not None
        return installed + exporters + ([] if hasattr(builtins, name) or is_submodule else missing)

    def _is_exported(self, path: Path, name: str, *, through_libraries: bool) -> bool:
        """Return whether a star import of the module `path` binds `name`.

        With `through_libraries`, a star import of a library is assumed to bind every name.
        """
        pending, visited = [path], set()
        while pending:
            if (path := pending.pop()) in visited:
                continue
            visited.add(path)
            outline = self._get_outline(path)
            if outline.exported_names is not None:
                if name in outline.exported_names:
                    return True
            elif not name.startswith("_"):
                targets = [
                    self._resolve_import(path, node, node.names[0]).locations
                    for _, node in outline.star_imports
                ]
                if name in outline.bound_names or (through_libraries and not all(targets)):
                    return True
                files = (find_module_file(locations[-1]) for locations in targets if locations)
                pending += [file.resolve() for file in files if file]
        return False

    def _render_module(self, module: _ModuleSlice) -> str:
        """Return the selected statements of `module`, each at its original line number."""
        if isinstance(parse_python(module.text), SyntaxError):
            return module.text
        names = {reference[0] for reference in module.references}
        lines = module.text.split("\n")
        output_lines = [""] * len(lines)
        for statement in module.outline.statements:
            node = statement.node
            if id(node) not in module.statements:
                continue
            first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
            if hasattr(node, "body") or isinstance(node, ast.Match):
                output_lines[first - 1 : node.end_lineno] = lines[first - 1 : node.end_lineno]
                continue
            # A simple statement may share its line with one that is omitted.
            source = (
                "; ".join(self._iter_import_sources(module, node, names))
                if isinstance(node, ImportNode)
                else ast.get_source_segment(module.text, node)
            )
            for number, line in enumerate((source or "").split("\n"), start=first - 1):
                output_lines[number] = "; ".join(filter(None, [output_lines[number], line]))
        if module.outline.exported_names is not None and "__all__" not in names:
            output_lines.append(f"__all__ = {sorted(names & module.outline.exported_names)}")
        return "\n".join(output_lines) + "\n"

    def _iter_import_sources(
        self, module: _ModuleSlice, node: ImportNode, names: set[str]
    ) -> Iterator[str]:
        """Yield a statement for each alias of `node` in `names`, or for all if none is.

        In a package, a missing dependency is imported lazily, so that only its use fails.
        """
        for alias in [each for each in node.names if get_import_name(each) in names] or node.names:
            is_lazy = (
                self._search_path.package
                and not module.is_guarded
                and alias.name != "*"
                and self._resolve_import(module.path, node, alias).is_missing
            )
            yield ast.unparse(copy.replace(node, names=[alias], is_lazy=node.is_lazy or is_lazy))


def _iter_aliases(nodes: Iterable[ast.AST]) -> Iterator[tuple[ImportNode, ast.alias]]:
    for node in nodes:
        if isinstance(node, ImportNode):
            yield from ((node, alias) for alias in node.names)
