"""The parameters that a function's syntax treats as arrays, whatever the example passes."""

from collections.abc import Collection, Iterator

from octport.inputs.source_facts import COMPARISON_OPERATORS, SourceFacts
from octport.syntax import nodes, walk_tree

# The position of the dimension argument of each reduction.
_DIMENSION_POSITIONS = {
    **dict.fromkeys(("sum", "prod", "mean", "median", "sumsq", "any", "all"), 1),
    **dict.fromkeys(("cumsum", "cumprod", "sort"), 1),
    **dict.fromkeys(("max", "min", "std", "var", "diff"), 2),
}
_SIZE_AXES = {"rows": (0,), "columns": (1,), "size": (0, 1), "numel": (), "length": ()}
_SCALAR_RESULT_PREFIXES = ("is", "str", "exist", "norm", "ndims")
_LOGICAL_OPERATORS = (*COMPARISON_OPERATORS, "&", "|")


class RankEvidence:
    """A flow-insensitive analysis of which parameters determine the shape of each expression."""

    def __init__(self, facts: SourceFacts, function: nodes.Function) -> None:
        self._facts = facts
        self._function = function
        self._called_names = facts.called_names
        self._nodes = list(walk_tree(function))
        self._definitions: dict[str, list[nodes.Node]] = {}
        for node in self._nodes:
            if isinstance(node, nodes.Assign):
                for target in node.targets:
                    if isinstance(target, nodes.Name):
                        self._definitions.setdefault(target.name, []).append(node.value)

    def find_vectorized(self, scalars: Collection[str], arrays: Collection[str]) -> set[str]:
        """Return the `scalars` that are masked, measured or combined elementwise.

        A use that one of `arrays` explains is no evidence. An elementwise operator is weak
        evidence, since it is often a habit: any array, or an `if` on the same value, cancels it.
        """
        uses = self._collect_array_uses({})
        names = set[str]().union(*(each for each in uses if each.isdisjoint(arrays)))
        if not arrays:
            operands = set[str]().union(*map(self._find_sources, self._iter_dotted_operands()))
            names |= operands.difference(*map(self._find_sources, self._iter_scalar_uses()))
        return names.intersection(scalars)

    def find_stacked(
        self, vectors: Collection[str], axis: int, others: Collection[str]
    ) -> set[str]:
        """Return the `vectors`, of size 1 along `axis`, that are treated as matrices.

        They are iterated along `axis`, or reduced along the other without any of `others`. A
        vector that stands for a diagonal is not a row or column of its matrix, so it is excluded.
        """
        vectors = [
            name
            for name in vectors
            if nodes.Index(nodes.Name("diag"), (nodes.Name(name),)) not in self._nodes
        ]
        iterated, measured, reduced = set[str](), set[str](), set[str]()
        for node in self._nodes:
            match node:
                case nodes.Index(nodes.Name(name), (first, *rest)) if name in self._called_names:
                    sources = self._find_sources(first)
                    is_sole_source = sources.isdisjoint(others)
                    dimension = node.args[_DIMENSION_POSITIONS.get(name, len(node.args)) :]
                    if axis in _SIZE_AXES.get(name, ()) and rest in ([], [nodes.Number(axis + 1)]):
                        measured |= sources
                    elif is_sole_source and dimension == (nodes.Number(2 - axis),):
                        reduced |= sources
                case nodes.Index(nodes.Name(name), (_, _) as subscripts):
                    if isinstance(subscripts[axis], nodes.Name):
                        iterated.add(name)
                case nodes.If((nodes.Branch(nodes.Index(nodes.Name("isvector"), (value,))), *_)):
                    reduced |= self._find_sources(value)
        iterated.intersection_update(vectors)
        return reduced.intersection(vectors) | (iterated if iterated & measured else set())

    def _collect_array_uses(self, cache: dict[str, list[set[str]]]) -> list[set[str]]:
        """Return the variables behind each array use, here or in a function that is called.

        `cache` has the result for each function, which is empty during a recursive call.
        """
        cache[self._function.name] = []
        uses = list(map(self._find_sources, self._iter_array_uses()))
        for node in self._nodes:
            match node:
                case nodes.Index(nodes.Name(name), args) if name in self._facts.functions:
                    callee = self._facts.functions[name]
                    if name not in cache:
                        RankEvidence(self._facts, callee)._collect_array_uses(cache)
                    for use in cache[name]:
                        pairs = zip(callee.params, args, strict=False)
                        sources = (
                            self._find_sources(arg) for param, arg in pairs if param.name in use
                        )
                        uses.append(set[str]().union(*sources))
        cache[self._function.name] = list(map(set, set(map(frozenset, uses))))
        return uses

    def _iter_array_uses(self) -> Iterator[nodes.Node]:
        """Yield each logical mask, and each value whose elements are counted for a loop or copy."""
        for node in self._nodes:
            match node:
                case nodes.Index(nodes.Name("zeros" | "ones" | "nan" | "NaN" | "reshape"), args):
                    yield from (each for arg in args for each in self._iter_measured(arg))
                case nodes.For(_, nodes.Range(_, _, stop)):
                    yield from self._iter_measured(stop)
                case nodes.Index(nodes.Name(name), (subscript,)):
                    is_indexing = name == "find" or name not in self._called_names
                    if is_indexing and any(map(_is_logical, self._list_values(subscript))):
                        yield subscript

    def _iter_measured(self, size: nodes.Node) -> Iterator[nodes.Node]:
        for value in self._list_values(size):
            match value:
                case nodes.Index(nodes.Name(name), (measured, *_)) if name in _SIZE_AXES:
                    yield measured

    def _iter_dotted_operands(self) -> Iterator[nodes.Node]:
        """Yield the operands for which the operator would be wrong without its dot."""
        for node in self._nodes:
            match node:
                case nodes.Binary(".*", left, right):
                    if self._is_variable(left) and self._is_variable(right):
                        yield node
                case nodes.Binary("./", _, right) if self._is_variable(right):
                    yield node
                case nodes.Binary(".^"):
                    yield node

    def _iter_scalar_uses(self) -> Iterator[nodes.Node]:
        for node in self._nodes:
            match node:
                case nodes.Branch(test) | nodes.While(test) | nodes.DoUntil(_, test):
                    yield test
                case nodes.Binary("/", _, divisor):
                    yield divisor
                case nodes.Binary("^"):
                    yield node

    def _is_variable(self, expression: nodes.Node) -> bool:
        return bool(self._find_sources(expression) - self._called_names)

    def _list_values(self, expression: nodes.Node) -> list[nodes.Node]:
        """Return `expression`, and the values assigned to it if it is a variable."""
        name = expression.name if isinstance(expression, nodes.Name) else ""
        return [expression, *self._definitions.get(name, [])]

    def _find_sources(self, expression: nodes.Node) -> set[str]:
        """Return the variables from which `expression` is computed elementwise."""
        names: set[str] = set()
        pending = [expression]
        while pending:
            match pending.pop():
                case nodes.Name(name) if name not in names:
                    names.add(name)
                    pending += self._definitions.get(name, [])
                case nodes.Unary(_, operand) | nodes.Index(operand, (nodes.Colon(),)):
                    pending.append(operand)
                case nodes.Binary(_, left, right):
                    pending += [left, right]
                case nodes.Index(nodes.Name(name), args) if self._is_elementwise(name, len(args)):
                    pending += args
        return names

    def _is_elementwise(self, name: str, argument_count: int) -> bool:
        if name in ("max", "min", "isnan", "isinf", "isfinite"):
            return argument_count == 2 or name.startswith("is")
        is_reduction = name in _DIMENSION_POSITIONS or name in _SIZE_AXES
        is_query = name.startswith(_SCALAR_RESULT_PREFIXES)
        return name in self._called_names and not is_reduction and not is_query


def _is_logical(expression: nodes.Node) -> bool:
    match expression:
        case nodes.Binary(op):
            return op in _LOGICAL_OPERATORS
        case nodes.Unary("!") | nodes.Index(nodes.Name("isnan" | "isinf" | "isfinite")):
            return True
    return False
