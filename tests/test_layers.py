"""The package follows the layout in CONTRIBUTING.md."""

import ast
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import octport

PACKAGE_DIRECTORY = Path(octport.__file__).parent
ENTRY_POINTS = {"octport", "octport.__main__"}
# A package imports only from the layers below its own, and from the top-level utility modules.
LAYERS = [
    {"cli"},
    {"checker", "translator", "fitting", "guide"},
    {"inputs", "recording"},
    {"comparison"},
    {"execution"},
    {"compiler"},
    {"library", "render"},
    {"syntax"},
]
LAYER_INDEXES = {package: index for index, layer in enumerate(LAYERS) for package in layer}
UTILITY_LAYER_INDEX = len(LAYERS)


def get_module_name(file):
    parts = file.relative_to(PACKAGE_DIRECTORY.parent).with_suffix("").parts
    return ".".join(parts).removesuffix(".__init__")


SYNTAX_TREES = {
    get_module_name(file): ast.parse(file.read_bytes())
    for file in sorted(PACKAGE_DIRECTORY.rglob("*.py"))
}


def find_imports(tree):
    """Yield each module that `tree` imports, including lazy and function-level imports."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"relative import: {ast.unparse(node)}"
            for alias in node.names:
                submodule = f"{node.module}.{alias.name}"
                yield submodule if submodule in SYNTAX_TREES else node.module


INTERNAL_IMPORTS = sorted(
    {
        (importer, imported)
        for importer, tree in SYNTAX_TREES.items()
        for imported in find_imports(tree)
        if imported in SYNTAX_TREES
    }
)


def get_top_level_name(module):
    return module.split(".")[1]


def get_layer_index(module):
    if module in ENTRY_POINTS:
        return -1
    return LAYER_INDEXES.get(get_top_level_name(module), UTILITY_LAYER_INDEX)


def is_allowed_import(importer, imported):
    if importer in ENTRY_POINTS:
        return True
    importer_index, imported_index = get_layer_index(importer), get_layer_index(imported)
    if importer_index != imported_index:
        return importer_index < imported_index
    is_same_package = get_top_level_name(importer) == get_top_level_name(imported)
    return is_same_package or importer_index == UTILITY_LAYER_INDEX


def find_cycle(edges):
    """Return the nodes of one cycle, each importing the next, or None."""
    sorter = TopologicalSorter()
    for importer, imported in edges:
        sorter.add(imported, importer)
    try:
        sorter.prepare()
    except CycleError as error:
        return error.args[1]
    return None


def find_sibling_package_imports():
    """Yield (importer, imported) for subpackages that have the same parent package."""
    for importer, imported in INTERNAL_IMPORTS:
        importer_parts, imported_parts = importer.split("."), imported.split(".")
        for length in range(2, min(len(importer_parts), len(imported_parts)) + 1):
            siblings = importer_parts[:length], imported_parts[:length]
            if siblings[0] != siblings[1]:
                if all(PACKAGE_DIRECTORY.parent.joinpath(*parts).is_dir() for parts in siblings):
                    yield tuple(".".join(parts) for parts in siblings)
                break


def test_every_subpackage_is_in_a_layer():
    subpackages = {
        file.relative_to(PACKAGE_DIRECTORY).parts[0] for file in PACKAGE_DIRECTORY.glob("*/**/*.py")
    }
    assert subpackages == set(LAYER_INDEXES)


def test_modules_import_only_their_own_package_and_lower_layers():
    assert [edge for edge in INTERNAL_IMPORTS if not is_allowed_import(*edge)] == []


def test_modules_have_no_import_cycle():
    assert find_cycle(INTERNAL_IMPORTS) is None


def test_sibling_subpackages_have_no_import_cycle():
    assert find_cycle(find_sibling_package_imports()) is None


def test_class_names_are_unique():
    modules_by_class = defaultdict(list)
    for module, tree in SYNTAX_TREES.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.ClassDef):
                modules_by_class[node.name].append(module)
    assert {name: modules for name, modules in modules_by_class.items() if len(modules) > 1} == {}


def test_package_does_not_import_oct2py():
    modules = {module for tree in SYNTAX_TREES.values() for module in find_imports(tree)}
    assert "oct2py" not in {module.partition(".")[0] for module in modules}
