"""The values of a Python statement's subexpressions, from evaluating those without side effects."""

import ast
import warnings
from contextlib import suppress
from types import FrameType, ModuleType

from octport.execution.python.statements import iter_own_nodes
from octport.execution.trace import Snapshot, capture_snapshot

type NodeRange = tuple[int, int, int, int]

_PURE_BUILTINS = {"abs", "float", "int", "len", "range", "round", "pow"}
_PURE_METHODS = frozenset(
    "all any argmax argmin argsort astype clip conj copy cumsum dot flatten item max mean min prod"
    " ravel reshape round squeeze std sum tolist transpose var".split()
)
_PURE_MODULES = {"math", "numpy", "numpy.linalg", "scipy.linalg"}
_IMPURE_NAME_PREFIXES = ("save", "put", "place", "fill", "copyto", "set", "from", "load", "apply")


def get_node_range(node: ast.expr) -> NodeRange:
    return node.lineno, node.col_offset, node.end_lineno or 0, node.end_col_offset or 0


def evaluate_operands(statement: ast.stmt, frame: FrameType) -> dict[NodeRange, Snapshot]:
    """Return a snapshot of each pure, numeric subexpression of `statement` in `frame`."""
    namespace = {**frame.f_globals, **frame.f_locals}
    snapshots = {}
    impure_nodes: set[ast.AST] = set()
    with warnings.catch_warnings(action="ignore"):
        for node in reversed(list(iter_own_nodes(statement))):  # children before their parents
            if not _is_pure(node, namespace) or impure_nodes.intersection(
                ast.iter_child_nodes(node)
            ):
                impure_nodes.add(node)
            elif isinstance(node, ast.expr):
                # Skip a subexpression that raises, or that is not a valid expression by itself.
                with suppress(Exception):
                    if snapshot := capture_snapshot(_evaluate_node(node, namespace)):
                        snapshots[get_node_range(node)] = snapshot
    return snapshots


def _evaluate_node(node: ast.expr, namespace: dict[str, object]) -> object:
    if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
        return eval(ast.unparse(node), namespace)  # read the target of an assignment
    return eval(compile(ast.Expression(node), "<operand>", "eval"), namespace)


def _is_pure(node: ast.AST, namespace: dict[str, object]) -> bool:
    match node:
        case ast.Call(ast.Name(name)):
            return name in _PURE_BUILTINS and name not in namespace
        case ast.Call(ast.Attribute(owner, name)):
            root, *attributes = ast.unparse(owner).split(".")
            if isinstance(module := namespace.get(root), ModuleType) and "(" not in "".join(
                attributes
            ):
                is_library = ".".join([module.__name__, *attributes]) in _PURE_MODULES
                return is_library and not name.startswith(_IMPURE_NAME_PREFIXES)
            return name in _PURE_METHODS
        case ast.keyword(name):
            return name != "out"
    # A comprehension or an unpacking could exhaust an iterator.
    return not isinstance(node, ast.Call | ast.comprehension | ast.Starred | ast.NamedExpr)
