"""Analyze the names and side effects of each top-level statement of a module."""

import ast
import functools
import re
from collections.abc import Iterable
from dataclasses import dataclass

from octport.checker.loading.source_files import parse_python
from octport.checker.loading.symbols import (
    collect_bound_names,
    collect_callee_names,
    collect_free_names,
    collect_modified_globals,
    collect_mutated_names,
    get_dotted_name,
    get_import_name,
    walk_scope,
)
from octport.checker.loading.text_cache import cache_by_text

_PLOTTING_MODULE = re.compile(
    r"(matplotlib|mpl_toolkits|seaborn|plotly|bokeh|IPython|tkinter|turtle)\b"
)
# Calls that read a file, and calls that write, wait or exit, by the last part of their name.
_READ_CALL = re.compile(
    r"load|loads?(txt|mat|z)?|load_\w+|genfromtxt|fromfile|read|read_\w+|imread|open"
)
_SIDE_EFFECT_CALL = re.compile(
    r"fetch_\w+|save\w*|to_csv|write\w*|urlopen|urlretrieve|input|raw_input|exit|quit|sleep|system"
    r"|parse_args|get_ipython|show|imshow|plot|scatter|figure"
)
_RESOURCE_MODULES = ("importlib", "importlib_resources", "pkgutil", "pkg_resources")
_CONFIGURATION_CALL = re.compile(r"sys\.path\.\w+|.*\b(setrecursionlimit|seterr|config\.update)")


@dataclass(frozen=True)
class TopLevelStatement:
    node: ast.stmt
    bound_names: frozenset[str]
    mutated_names: frozenset[str]
    # It does no I/O, other than reading the port's own data files, and no plotting. It depends on
    # no statement that does.
    is_runnable: bool

    @functools.cached_property
    def free_names(self) -> frozenset[str]:
        return frozenset(collect_free_names(self.node))

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def is_definition(self) -> bool:
        return _is_definition(self.node)


@dataclass(frozen=True)
class ModuleOutline:
    statements: tuple[TopLevelStatement, ...]
    side_effect_names: frozenset[str]  # functions and modules that do I/O or plot
    # The variables whose last value comes from a statement that is not runnable.
    unavailable_variables: frozenset[str]
    is_in_package: bool

    @functools.cached_property
    def bound_names(self) -> frozenset[str]:
        return frozenset().union(*(statement.bound_names for statement in self.statements))

    @functools.cached_property
    def own_names(self) -> frozenset[str]:
        """The names that are bound by a statement other than an import."""
        statements = (statement for statement in self.statements if not statement.is_import)
        return frozenset().union(*(statement.bound_names for statement in statements))

    @functools.cached_property
    def exported_names(self) -> frozenset[str] | None:
        """The value of `__all__`, or None unless it is one literal."""
        match [statement.node for statement in self.find_defining_statements("__all__")]:
            case [ast.Assign(value=ast.List(items) | ast.Tuple(items))]:
                names = [item.value for item in items if isinstance(item, ast.Constant)]
                return frozenset(map(str, names)) if len(names) == len(items) else None
        return None

    @functools.cached_property
    def star_imports(self) -> list[tuple[TopLevelStatement, ast.ImportFrom]]:
        return [
            (statement, node)
            for statement in self.statements
            if "*" in statement.bound_names and statement.is_runnable
            for node in walk_scope(statement.node)
            if isinstance(node, ast.ImportFrom) and node.names[0].name == "*"
        ]

    @functools.cached_property
    def configuration_statements(self) -> list[TopLevelStatement]:
        return list(filter(_is_configuration_statement, self.statements))

    def find_defining_statements(self, name: str) -> list[TopLevelStatement]:
        """Return the statements that must run to define `name`."""
        statements = [
            statement
            for statement in self.statements
            if name in statement.bound_names or name in statement.mutated_names
        ]
        definitions = [
            statement
            for statement in statements
            if statement.is_definition and name in statement.bound_names
        ]
        # A script may reuse a function's name for data, whereas a package may set its attributes.
        if not definitions or (self.is_in_package and not definitions[-1].is_import):
            return [
                statement
                for statement in statements
                if statement.is_runnable and not (definitions and _is_call_result(statement, name))
            ]
        return [
            statement
            for statement in statements
            if statement in definitions
            or (statement.is_definition and not definitions[-1].is_import)
            or _is_redefinition(statement, name)
        ]

    def resolve_dependencies(
        self, requested_names: Iterable[str]
    ) -> tuple[list[TopLevelStatement], set[str]]:
        """Return the statements that `requested_names` depend on, and all the names needed."""
        statements: list[TopLevelStatement] = []
        pending = list(requested_names)
        needed = set()
        while pending:
            if (name := pending.pop()) not in needed:
                needed.add(name)
                for statement in self.find_defining_statements(name):
                    statements.append(statement)
                    pending += statement.free_names
        return statements, needed

    def collect_variable_names(self) -> frozenset[str]:
        """Return the names that are bound to data, and not to a function, class or module."""
        definitions = (statement for statement in self.statements if statement.is_definition)
        return self.bound_names.difference(*(statement.bound_names for statement in definitions))


@cache_by_text
def build_module_outline(text: str, package: str = "") -> ModuleOutline:
    """Return the outline of `text`, a module of the top-level `package` or else a script.

    It has no statements if `text` has a syntax error.
    """
    tree = parse_python(text)
    body = tree.body if isinstance(tree, ast.Module) else []
    side_effect_names = _collect_plotting_names(body)
    reading_names: set[str] = set()
    # The names through which code can locate the port's own data files.
    anchor_names = {"__file__", "__path__"}
    defined_names: set[str] = set()
    unavailable_names: set[str] = set()
    functions = {node.name: node for node in body if package and isinstance(node, ast.FunctionDef)}
    statements: list[TopLevelStatement] = []
    for node in body:
        bound_names = collect_bound_names(node)
        callees = collect_callee_names(node)
        is_anchored = _is_anchored(node, anchor_names, package)
        anchor_names |= bound_names if is_anchored else set()
        has_side_effects = _has_call(callees, side_effect_names, _SIDE_EFFECT_CALL)
        reads_input = not is_anchored and _has_call(callees, reading_names, _READ_CALL)
        if _is_definition(node):
            side_effect_names |= bound_names if has_side_effects else set()
            reading_names |= bound_names if reads_input else set()
            defined_names |= bound_names
            is_runnable = True
        else:
            is_main_guard = isinstance(node, ast.If) and "__name__" in collect_free_names(node.test)
            is_runnable = not (is_main_guard or has_side_effects or reads_input) and not (
                unavailable_names and collect_free_names(node) & unavailable_names
            )
        if is_runnable:
            unavailable_names -= bound_names
        else:
            unavailable_names |= bound_names - defined_names
        mutated_names = collect_mutated_names(node) | _collect_indirect_mutations(node, functions)
        statements.append(
            TopLevelStatement(node, frozenset(bound_names), frozenset(mutated_names), is_runnable)
        )
    return ModuleOutline(
        tuple(statements),
        frozenset(side_effect_names | reading_names),
        frozenset(unavailable_names),
        is_in_package=bool(package),
    )


def _is_definition(node: ast.stmt) -> bool:
    is_lambda = isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda)
    return is_lambda or isinstance(
        node, ast.FunctionDef | ast.ClassDef | ast.TypeAlias | ast.Import | ast.ImportFrom
    )


def _is_anchored(node: ast.stmt, anchor_names: set[str], package: str) -> bool:
    """Return whether `node` imports from `package` or a resource module, or uses `anchor_names`."""
    if isinstance(node, ast.Import | ast.ImportFrom):
        module = getattr(node, "module", None) or node.names[0].name
        is_relative = bool(getattr(node, "level", 0))
        return is_relative or module.partition(".")[0] in (package, *_RESOURCE_MODULES)
    return any(isinstance(part, ast.Name) and part.id in anchor_names for part in ast.walk(node))


def _collect_indirect_mutations(node: ast.stmt, functions: dict[str, ast.FunctionDef]) -> set[str]:
    """Return the names that `node` changes by calling `functions` or applying a decorator."""
    decorators = set(map(get_dotted_name, getattr(node, "decorator_list", [])))
    callees = decorators if _is_definition(node) else collect_callee_names(node)
    registries = {name.partition(".")[0] for name in decorators if "." in name}
    return registries.union(
        *(collect_modified_globals(functions[name]) for name in callees & functions.keys())
    )


def _is_call_result(statement: TopLevelStatement, name: str) -> bool:
    """Return whether `statement` replaces the function `name` by a result of calling it."""
    return (
        not statement.is_definition
        and name in statement.bound_names
        and name in collect_callee_names(statement.node)
    )


def _is_redefinition(statement: TopLevelStatement, name: str) -> bool:
    """Return whether `statement` rebinds the function `name` to a function and not to data.

    `f = np.vectorize(f)` does, whereas `cost = cost(X, y)` and `cost = 0` would hide the function.
    """
    return (
        statement.is_runnable
        and name in statement.bound_names
        and not _is_call_result(statement, name)
        and (name in statement.free_names or not isinstance(statement.node, ast.Assign))
    )


def _collect_plotting_names(body: list[ast.stmt]) -> set[str]:
    return {
        get_import_name(alias)
        for node in body
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
        if _PLOTTING_MODULE.match(getattr(node, "module", None) or alias.name)
    }


def _has_call(callees: set[str], owner_names: set[str], pattern: re.Pattern[str]) -> bool:
    """Return whether a callee starts with one of `owner_names` or ends in a match of `pattern`."""
    return any(
        name.partition(".")[0] in owner_names or pattern.fullmatch(name.rpartition(".")[2])
        for name in callees
    )


def _is_configuration_statement(statement: TopLevelStatement) -> bool:
    """Return whether `statement` affects later statements without binding a traceable name."""
    match statement.node:
        case ast.ImportFrom("__future__") | ast.Assign([ast.Name("__lazy_modules__")]):
            return True
        case ast.Expr(ast.Call()):
            return statement.is_runnable and any(
                map(_CONFIGURATION_CALL.fullmatch, collect_callee_names(statement.node))
            )
    return False
