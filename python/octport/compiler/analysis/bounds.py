"""Static analysis of whether an indexed assignment stays within the bounds of its array."""

from collections import defaultdict
from typing import Literal

from octport.compiler.analysis.names import collect_names, walk_scope
from octport.syntax import walk_tree
from octport.syntax.nodes import (
    Assign,
    Binary,
    Expression,
    For,
    Function,
    Increment,
    Index,
    Matrix,
    Name,
    Number,
    Range,
)

_ARRAY_CONSTRUCTORS = ("zeros", "ones", "cell", "true", "false", "nan", "NaN", "inf", "Inf", "eye")
_SIZE_FUNCTIONS = ("numel", "length", "size", "rows", "columns")


class BoundsAnalysis:
    def __init__(self, function: Function) -> None:
        params = {param.name for param in function.params}
        self._assigned_values: defaultdict[str, list[Expression]] = defaultdict(list)
        self._loop_bounds: defaultdict[str, list[Expression]] = defaultdict(list)  # by variable
        # Subscripts of updates such as `x(i) = x(i) + 1`, which read x(i) and so cannot grow x.
        self._updated_subscript_offsets: set[int] = set()
        for node in walk_scope(function.body):
            match node:
                case For(Name(name), Range(start, step, stop)):
                    self._loop_bounds[name] += [start, stop] if step else [stop]
                case Assign((Index() as target,), value, op) if op != "=" or target in walk_tree(
                    value
                ):
                    self._updated_subscript_offsets.update(arg.span.start for arg in target.args)
                case Assign((Name(name),), _, op) if op != "=":
                    self._assigned_values[name].append(Name(name))
                case Assign((Name() as target,), Index(base)) if base == target:
                    pass  # `x = x(...)` truncates x, and does not allocate it
                case Assign(targets, value):
                    for assigned in targets:
                        if isinstance(assigned, Name):
                            self._assigned_values[assigned.name].append(value)
                case Increment(_, Name(name)):
                    self._assigned_values[name].append(Name(name))
        self._constant_variables = {
            name
            for name, values in self._assigned_values.items()
            if not (self._loop_bounds[name] or name in params or any(map(collect_names, values)))
        }

    def classify_subscript(
        self, array_name: str, index: Expression
    ) -> Literal["enough", "set", "unknown"]:
        """Classify the size of `array_name` relative to the subscript `index`.

        Return "enough" if `index` is in bounds, and "set" if the size is constant but `index`
        depends on a counter or a non-constant loop bound.
        """
        if index.span.start in self._updated_subscript_offsets or self._is_constant(index):
            return "enough"
        values = self._assigned_values[array_name]
        sizes = [size for value in values for size in _extract_sizes(value)]
        bounds = self._collect_loop_bounds(index)
        variable_bounds = [bound for bound in bounds if not self._is_constant(bound)]
        if bounds and all(
            self._is_within_bounds(bound, array_name, sizes) for bound in variable_bounds
        ):
            return "enough"
        has_constant_size = (
            values and all(map(_extract_sizes, values)) and all(map(self._is_constant, sizes))
        )
        if has_constant_size and (variable_bounds or self._is_counter(index)):
            return "set"
        return "unknown"

    def resolve_definition(self, node: Expression) -> Expression:
        """Return the value of `node` if it is a variable with one assignment, or else `node`."""
        values = self._assigned_values[node.name] if isinstance(node, Name) else []
        return values[0] if len(values) == 1 else node

    def _collect_loop_bounds(self, index: Expression) -> list[Expression]:
        """Return the bounds of the loop variables in `index`, unless it is indirect like `y(i)`."""
        if any(isinstance(node, Index) for node in walk_tree(index)):
            return []
        return [bound for name in collect_names(index) for bound in self._loop_bounds[name]]

    def _is_constant(self, node: Expression) -> bool:
        """Return whether `node` has only literals and variables that are assigned literals."""
        return collect_names(node) <= self._constant_variables

    def _is_counter(self, node: Expression) -> bool:
        return isinstance(node, Name) and any(
            node.name in collect_names(value) for value in self._assigned_values[node.name]
        )

    def _is_within_bounds(
        self, bound: Expression, array_name: str, sizes: list[Expression]
    ) -> bool:
        match bound:
            case _ if bound in sizes or Binary("+", bound, Number(1)) in sizes:
                return True
            case Binary("-", left, _):
                return self._is_within_bounds(left, array_name, sizes)
            case Index(Name(function_name), (operand, *_)) if function_name in _SIZE_FUNCTIONS:
                return operand == Name(array_name) or Index(Name("size"), (operand,)) in sizes
            case Name() if isinstance(value := self.resolve_definition(bound), Index):
                return self._is_within_bounds(value, array_name, sizes)
        return False


def _extract_sizes(value: Expression) -> tuple[Expression, ...]:
    match value:
        case Index(Name(function_name), sizes) if function_name in _ARRAY_CONSTRUCTORS:
            return sizes
        case Matrix((row, *_)) if not collect_names(value):
            return row
    return ()
