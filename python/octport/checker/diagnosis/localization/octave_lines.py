"""The statements of the original."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from octport.execution.octave.tracer import get_target_name
from octport.syntax import ParseError, list_children, nodes, parse_source, walk_tree


@dataclass(frozen=True, eq=False)
class OctaveLine:
    """A simple statement, or the header of a compound one."""

    file: str
    function: nodes.Function
    node: nodes.Node
    loop_depth: int  # the number of enclosing loops
    condition: OctaveLine | None = None  # the innermost enclosing clause, or the one before `else`

    @property
    def line_number(self) -> int:
        return self.node.span.line

    @property
    def is_loop(self) -> bool:
        return isinstance(self.node, nodes.For | nodes.While | nodes.DoUntil)

    @cached_property
    def written_names(self) -> list[str]:
        match self.node:
            case nodes.Function(params=params):
                return [parameter.name for parameter in params]
            case nodes.ExpressionStatement(nodes.Assign(targets)):
                return [name for name in map(get_target_name, targets) if name]
            case nodes.ExpressionStatement(nodes.Increment(target=target)) | nodes.For(target):
                return [get_target_name(target)]
        return []

    @property
    def main_expression(self) -> nodes.Expression | None:
        """The assigned value, the loop's iterable or the condition."""
        match self.node:
            case (
                nodes.ExpressionStatement(nodes.Assign(value=subject) | subject)
                | nodes.For(iterable=subject)
            ):
                return subject
        return getattr(self.node, "test", None)

    @cached_property
    def expression_nodes(self) -> list[nodes.Node]:
        parts = [part for part in list_children(self.node) if isinstance(part, nodes.Expression)]
        return [node for part in parts for node in walk_tree(part)]

    @cached_property
    def tokens(self) -> set[str]:
        """The names and operators in the statement."""
        names = {node.name for node in self.expression_nodes if isinstance(node, nodes.Name)}
        return names | {
            node.op
            for node in self.expression_nodes
            if isinstance(node, nodes.Binary | nodes.Unary)
        }


@dataclass(frozen=True, eq=False)
class OctaveProgram:
    """The statements of the original and its helpers, and the tokens and literals in them."""

    lines: list[OctaveLine]

    @cached_property
    def tokens(self) -> set[str]:
        return {token for line in self.lines for token in line.tokens}

    @cached_property
    def numbers(self) -> dict[float, tuple[str, OctaveLine]]:
        """The text and the line of each real literal, by value."""
        return {
            node.value: (node.text, line)
            for line, node in self._iter_nodes(nodes.Number)
            if not isinstance(node.value, complex)
        }

    @cached_property
    def strings(self) -> set[str]:
        return {node.value for _, node in self._iter_nodes(nodes.String)}

    @cached_property
    def matrices(self) -> list[tuple[OctaveLine, nodes.Matrix]]:
        return list(self._iter_nodes(nodes.Matrix))

    @cached_property
    def calls(self) -> list[tuple[str, tuple[nodes.Expression, ...], OctaveLine]]:
        """The name, arguments and line of one call for each function, arity and set of options."""
        variables = {name for line in self.lines for name in line.written_names}
        calls: dict[object, tuple[str, tuple[nodes.Expression, ...], OctaveLine]] = {}
        for line, node in self._iter_nodes(nodes.Index):
            if isinstance(node.base, nodes.Name) and (name := node.base.name) not in variables:
                options = [arg.value for arg in node.args if isinstance(arg, nodes.String)]
                calls.setdefault((name, len(node.args), *options), (name, node.args, line))
        return list(calls.values())

    def _iter_nodes[Node](self, node_type: type[Node]) -> Iterator[tuple[OctaveLine, Node]]:
        for line in self.lines:
            for node in line.expression_nodes:
                if isinstance(node, node_type):
                    yield line, node


def parse_octave_program(sources: Mapping[str, str]) -> OctaveProgram:
    """Return the statements of every function in `sources`, skipping files that fail to parse."""
    lines: list[OctaveLine] = []
    for file, text in sources.items():
        with suppress(ParseError):
            for function in parse_source(text).functions:
                lines += _iter_lines(OctaveLine(file, function, function, 0))
    return OctaveProgram(lines)


def _iter_lines(line: OctaveLine) -> Iterator[OctaveLine]:
    node = line.node
    if line.is_loop or isinstance(node, nodes.Function | nodes.ExpressionStatement | nodes.Branch):
        yield line
    depth = line.loop_depth + line.is_loop
    condition = line if isinstance(node, nodes.Branch) else line.condition
    for child in list_children(node):
        if not isinstance(child, nodes.Expression):
            child_line = OctaveLine(line.file, line.function, child, depth, condition)
            yield from _iter_lines(child_line)
            if isinstance(child, nodes.Branch):
                condition = child_line
