"""Decide which loops count from 0.

Either base is correct, because a zero-based variable is read as `i + 1`. This analysis only
selects the more readable one.
"""

from collections.abc import Callable

from octport.syntax import list_children
from octport.syntax.nodes import Binary, CellIndex, For, Index, Name, Node, Range

_COMPARISON_OPERATORS = ("==", "!=", "<", "<=", ">", ">=")


def is_used_only_as_index(
    loop: For, name: str, is_array: Callable[[str], bool], loop_variables: set[str]
) -> bool:
    """Return whether `loop` uses the variable `name` as a subscript, and never as a value.

    Uses in the range of an inner loop, and comparisons between `loop_variables`, are ignored.
    """
    subscript_count = 0
    pending: list[tuple[Node, str]] = [(loop.body, "value")]
    while pending:
        node, role = pending.pop()
        match node:
            case Name() if node.name == name:
                if role == "value":
                    return False
                if role == "index":
                    subscript_count += 1
            case Index(base, args) | CellIndex(base, args):
                is_call = isinstance(base, Name) and not is_array(base.name)
                arg_role = "value" if is_call else "index"
                pending.append((base, "value"))
                pending += [(arg, arg_role) for arg in args]
            case Binary("+" | "-") | Range():
                pending += [(child, role) for child in list_children(node)]
            case Binary(op, Name(a), Name(b)) if (
                op in _COMPARISON_OPERATORS and {a, b} <= loop_variables
            ):
                pass
            case For(_, Range() as values, body):
                pending += [(values, "bound"), (body, "value")]
            case _:
                pending += [(child, "value") for child in list_children(node)]
    return subscript_count > 0
