"""Find the variables that are used as sizes or subscripts, and so must be integral."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from octport.compiler.analysis.names import find_assigned_variables, walk_scope
from octport.syntax.nodes import (
    Assign,
    Binary,
    CellIndex,
    Expression,
    For,
    Function,
    FunctionHandle,
    Index,
    Lambda,
    Name,
    Number,
    Range,
    Unary,
)

# Built-ins that take sizes, and the index of their first size argument.
_FIRST_SIZE_ARGUMENT_INDEX = {
    **dict.fromkeys(("zeros", "ones", "eye", "cell", "true", "false", "nan", "NaN", "inf"), 0),
    **dict.fromkeys(("rand", "randn", "randperm", "blanks"), 0),
    **dict.fromkeys(("reshape", "repmat", "randi"), 1),
    **dict.fromkeys(("linspace", "logspace", "polyfit"), 2),
}
_ROUNDING_FUNCTIONS = ("round", "floor", "ceil", "fix")

# Maps a function name and the indices of its handle arguments to those of its integer parameters.
type IntegerParameterLookup = Callable[[str, frozenset[int]], set[int]]


def find_integer_variables(
    function: Function,
    handle_indices: frozenset[int],
    find_integer_parameters: IntegerParameterLookup,
) -> set[str]:
    handles = _find_handle_variables(function, handle_indices)
    params = {param.name for param in function.params}
    arrays = (find_assigned_variables(function.body) | params) - handles
    integer_uses: list[str] = []
    rounded: set[str] = set()
    dependencies: defaultdict[str, list[str]] = defaultdict(list)
    for node in walk_scope(function.body):
        match node:
            case Index(Name(name), (Name(argument),)) if name in _ROUNDING_FUNCTIONS:
                rounded.add(argument)
            case Index(Name(name), args) | CellIndex(Name(name), args) if name not in handles:
                handle_arg_indices = frozenset(
                    index for index, arg in enumerate(args) if _is_handle(arg, handles)
                )
                first = 0 if name in arrays else _FIRST_SIZE_ARGUMENT_INDEX.get(name, len(args))
                parameter_indices = find_integer_parameters(name, handle_arg_indices)
                for index, arg in enumerate(args):
                    if index >= first or index in parameter_indices:
                        integer_uses += _iter_integer_operands(arg)
            case Assign((Name(name),), value):
                dependencies[name] += _iter_integer_operands(value)
            case For(Name(name), values):
                dependencies[name] += _iter_integer_operands(values)
                if isinstance(values, Range) and values.start == Number(1) and not values.step:
                    integer_uses += _iter_integer_operands(values.stop)
    # A variable that the code rounds is expected to have a fractional part.
    return _find_reachable_names(integer_uses, dependencies) - rounded


def _find_handle_variables(function: Function, handle_indices: frozenset[int]) -> set[str]:
    handles = {param.name for index, param in enumerate(function.params) if index in handle_indices}
    for node in walk_scope(function.body):
        if isinstance(node, Assign) and _is_handle(node.value, handles):
            handles |= find_assigned_variables(node)
    return handles


def _find_reachable_names(roots: list[str], dependencies: dict[str, list[str]]) -> set[str]:
    reachable: set[str] = set()
    pending = list(roots)
    while pending:
        name = pending.pop()
        if name not in reachable:
            reachable.add(name)
            pending += dependencies.get(name, [])
    return reachable


def _is_handle(node: Expression, handles: set[str]) -> bool:
    match node:
        case Lambda() | FunctionHandle() | Index(Name("inline" | "str2func")):
            return True
    return isinstance(node, Name) and node.name in handles


def _iter_integer_operands(node: Expression | None) -> Iterator[str]:
    """Yield the variables that `node` combines by operations that preserve integrality."""
    match node:
        case Name(name):
            yield name
        case Unary("-" | "+", operand):
            yield from _iter_integer_operands(operand)
        case Binary("+" | "-" | "*" | ".*", left, right):
            yield from _iter_integer_operands(left)
            yield from _iter_integer_operands(right)
        case Range(start, step, stop):
            for part in (start, step, stop):
                yield from _iter_integer_operands(part)
        case Index(Name("min" | "max"), (left, right)):
            yield from _iter_integer_operands(left)
            yield from _iter_integer_operands(right)
