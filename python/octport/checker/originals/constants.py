"""Find the variables of Octave functions that always hold one integer, such as a column number."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator, Mapping

from octport.checker.originals.reference import Reference
from octport.syntax import ParseError, nodes, parse_source, walk_tree

# By variable name. The name of a struct's field is dotted, as in "columns.node".
type Constants = Mapping[str, int]


class ConstantFinder:
    """Follows literals through assignments, the outputs of helpers, and the scripts that run."""

    def __init__(self, reference: Reference) -> None:
        self._functions = reference.function_nodes
        self._scripts: dict[str, nodes.Node] = {}
        for file_name, text in reference.sources.items():
            name = file_name.removesuffix(".m")
            if name not in self._functions:
                with contextlib.suppress(ParseError):
                    self._scripts[name] = parse_source(text).body
        self._constants_by_scope: dict[int, Constants] = {}

    def find_constants(self, scope: nodes.Node) -> Constants:
        """Return the variables to which every assignment in `scope` gives the same integer."""
        if id(scope) not in self._constants_by_scope:
            self._constants_by_scope[id(scope)] = {}  # the result of a recursive call is unknown
            self._constants_by_scope[id(scope)] = self._compute_constants(scope)
        return self._constants_by_scope[id(scope)]

    def _compute_constants(self, scope: nodes.Node) -> Constants:
        values_by_name: dict[str, set[int | None]] = defaultdict(set)
        for parameter in scope.params if isinstance(scope, nodes.Function) else ():
            values_by_name[parameter.name].add(None)
        for node in walk_tree(scope):
            for name, value in self._iter_assigned_values(node):
                values_by_name[name].add(value)
        return {
            name: value
            for name, values in values_by_name.items()
            if name and len(values) == 1 and (value := next(iter(values))) is not None
        }

    def _iter_assigned_values(self, node: nodes.Node) -> Iterator[tuple[str, int | None]]:
        """Yield each variable that `node` assigns, and its value or None if that is unknown."""
        match node:
            case nodes.ExpressionStatement(nodes.Name(name)) if name in self._scripts:
                yield from self.find_constants(self._scripts[name]).items()
            case nodes.Assign(targets, nodes.Name(name) | nodes.Index(nodes.Name(name)), "=") if (
                helper := self._functions.get(name)
            ):
                for target, output in zip(targets, helper.outputs, strict=False):
                    yield from self._iter_output_values(_get_dotted_name(target), helper, output)
            case nodes.Assign(targets, value, operator):
                for target in targets:
                    number = evaluate_constant(value, {}) if operator == "=" else None
                    yield _get_dotted_name(target), number
            case nodes.For(target) | nodes.Increment(target=target):
                yield _get_dotted_name(target), None

    def _iter_output_values(
        self, target_name: str, helper: nodes.Function, output: nodes.Variable
    ) -> Iterator[tuple[str, int | None]]:
        constants = self.find_constants(helper)
        yield target_name, constants.get(output.name)
        for name, value in constants.items():
            if name.startswith(f"{output.name}."):
                yield target_name + name.removeprefix(output.name), value


def evaluate_constant(node: nodes.Node, constants: Constants) -> int | None:
    """Return the value of `node` if it is an integer literal or one of `constants`."""
    match node:
        case nodes.Number(float() | int() as value) if value.is_integer():
            return int(value)
    return constants.get(_get_dotted_name(node))


def _get_dotted_name(node: nodes.Node) -> str:
    match node:
        case nodes.Name(name):
            return name
        case nodes.Field(base, name) if base_name := _get_dotted_name(base):
            return f"{base_name}.{name}"
    return ""
