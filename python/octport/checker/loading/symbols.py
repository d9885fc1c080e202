"""Find the names that Python code binds, mutates and reads."""

import ast
import copy
import symtable
from collections.abc import Iterator

type DottedName = tuple[str, ...]

FunctionNode = ast.FunctionDef | ast.Lambda
_SCOPE_NODE_TYPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
_COMPREHENSION_NODE_TYPES = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def walk_scope(node: ast.AST) -> Iterator[ast.AST]:
    """Yield `node` and its descendants in source order, without entering nested scopes."""
    yield node
    if not isinstance(node, _SCOPE_NODE_TYPES + _COMPREHENSION_NODE_TYPES):
        for child in ast.iter_child_nodes(node):
            yield from walk_scope(child)


def walk_function_body(function: FunctionNode) -> Iterator[ast.AST]:
    for part in function.body if isinstance(function.body, list) else [function.body]:
        yield from walk_scope(part)


def list_parameters(function: FunctionNode | ast.AsyncFunctionDef) -> list[ast.arg]:
    return [*function.args.posonlyargs, *function.args.args, *function.args.kwonlyargs]


def get_import_name(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def collect_bound_names(statement: ast.AST) -> set[str]:
    names = set()
    for node in walk_scope(statement):
        match node:
            case ast.Name(name, ast.Store()) | ast.FunctionDef(name) | ast.ClassDef(name):
                names.add(name)
            case ast.alias():
                names.add(get_import_name(node))
    return names


def collect_mutated_names(statement: ast.AST) -> set[str]:
    """Return the names whose object `statement` may mutate, by an assignment or a method call."""
    names = set()
    for node in walk_scope(statement):
        match node:
            case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                names.add(get_dotted_name(node).partition(".")[0])
            case ast.Expr(ast.Call(ast.Attribute(owner))):
                names.add(get_dotted_name(owner).partition(".")[0])
    return names


def collect_modified_globals(function: ast.FunctionDef) -> set[str]:
    """Return the module-level names that a call of `function` may rebind or mutate."""
    nodes = list(ast.walk(function))
    statements = [node for node in nodes if isinstance(node, ast.stmt)]
    local_names = {node.arg for node in nodes if isinstance(node, ast.arg)}
    local_names.update(*map(collect_bound_names, statements))
    declared = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    return declared | (set().union(*map(collect_mutated_names, statements)) - local_names)


def collect_free_names(node: ast.AST) -> set[str]:
    """Return the module-level names that the top-level code `node` reads, in any nested scope.

    Code that the compiler rejects cannot run, so it reads none.
    """
    source = ast.unparse(_ComprehensionRewriter().visit(copy.deepcopy(node)))
    try:
        table = symtable.symtable(source, "<port>", "exec")
    except SyntaxError:
        return set()
    # `symtable` does not mark the target of `n += 1` as referenced.
    augmented_names = {
        child.target.id
        for child in ast.walk(node)
        if isinstance(child, ast.AugAssign) and isinstance(child.target, ast.Name)
    }
    return {
        symbol.get_name()
        for symbol in _iter_global_symbols(table)
        if symbol.is_referenced() or symbol.get_name() in augmented_names
    }


def _iter_global_symbols(table: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    """Yield the symbols of `table` and its nested scopes that may resolve to a global."""
    if isinstance(table, symtable.Function):
        yield from map(table.lookup, table.get_globals())
    else:
        # A class body reads a global until it has assigned its own attribute of that name.
        is_class = isinstance(table, symtable.Class)
        for symbol in table.get_symbols():
            if symbol.is_global() or (is_class and symbol.is_local()):
                yield symbol
    for child in table.get_children():
        yield from _iter_global_symbols(child)


class _ComprehensionRewriter(ast.NodeTransformer):
    """Rewrites comprehensions as generator expressions, which have their own symbol tables.

    `symtable` merges a comprehension into the enclosing scope, where its loop variable cannot be
    distinguished from a global of the same name.
    """

    def visit(self, node: ast.AST) -> ast.AST:
        match node:
            case ast.ListComp(element, generators) | ast.SetComp(element, generators):
                node = ast.GeneratorExp(element, generators)
            case ast.DictComp(key, value, generators):
                elements = [key, value] if value else [key]  # `{**d for d in ds}` has no value
                node = ast.GeneratorExp(ast.Tuple(elements), generators)
        return self.generic_visit(node)


def get_dotted_name(node: ast.AST) -> str:
    """Return a name such as `np.linalg.solve` for `node`, ignoring calls and subscripts."""
    match node:
        case ast.Name(name):
            return name
        case ast.Attribute(owner, name):
            return f"{get_dotted_name(owner)}.{name}"
        case ast.Subscript(owner) | ast.Call(owner):
            return get_dotted_name(owner)
    return ""


def collect_references(node: ast.AST) -> set[DottedName]:
    """Return each name in `node` with the longest chain of attributes that follows it."""
    references: set[DottedName] = set()
    pending = [node]
    while pending:
        child = pending.pop()
        attributes: DottedName = ()
        while isinstance(child, ast.Attribute):
            attributes = (child.attr, *attributes)
            child = child.value
        if isinstance(child, ast.Name):
            references.add((child.id, *attributes))
        else:
            pending += ast.iter_child_nodes(child)
    return references


def collect_callee_names(node: ast.AST) -> set[str]:
    return {get_dotted_name(part.func) for part in ast.walk(node) if isinstance(part, ast.Call)}
