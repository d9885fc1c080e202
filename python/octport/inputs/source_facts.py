"""What the original's syntax trees say about its inputs. No fact depends on a name's spelling."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from octport.execution.calls import Failure
from octport.execution.octave.runner import OctaveRunner
from octport.syntax import ParseError, find_called_names, nodes, parse_source, walk_tree

COMPARISON_OPERATORS = ("<", "<=", ">", ">=", "==", "!=")
ARGUMENT_QUERIES = {"nargin", "nargout", "exist"}
_SIZE_QUERIES = {"numel", "length", "size", "rows", "columns", "ndims"}
_FACTORIZATIONS = {"svd", "eig", "inv", "pinv", "null", "orth", "qr", "chol", "polyfit"}
# The positions of the arguments that these built-ins take as an ordered grid.
_GRID_ARGUMENTS = {
    **dict.fromkeys(("interp1", "spline", "pchip", "lookup", "mkpp"), slice(0, 1)),
    **dict.fromkeys(("hist", "histc"), slice(1, 2)),
    "interp2": slice(0, 2),
}


class SourceFacts:
    def __init__(self, octave_runner: OctaveRunner, function_name: str) -> None:
        texts = octave_runner.read_referenced_sources(function_name)
        self.files: dict[str, nodes.File] = {}  # the parsable files that may run, by file name
        self.called_names: set[str] = set()
        pending = [f"{function_name}.m"]
        while pending:
            if (file_name := pending.pop(0)) in texts and file_name not in self.files:
                with contextlib.suppress(ParseError):
                    self.files[file_name] = parse_source(texts[file_name])
                    called_names = find_called_names(self.files[file_name])
                    self.called_names |= called_names
                    pending += [name for name in texts if name.removesuffix(".m") in called_names]
        self.nodes = [node for file in self.files.values() for node in walk_tree(file)]
        self.main_function = next(
            (node for node in self.nodes if type(node) is nodes.Function), None
        )

    def list_argument_names(self, count: int) -> list[str]:
        names = [param.name for param in self.main_function.params] if self.main_function else []
        return [
            name if name not in ("~", "varargin") else f"arg{index + 1}"
            for index, name in enumerate([*names, *"~" * count][:count])
        ]

    def list_comments(self) -> list[str]:
        """Return the comments before and inside the main function."""
        if self.main_function is None:
            return []
        main_nodes = walk_tree(next(iter(self.files.values())))
        comments = (node for node in main_nodes if isinstance(node, nodes.Comment))
        return [
            comment.text
            for comment in comments
            if comment.span.start <= self.main_function.span.end
        ]

    @cached_property
    def functions(self) -> dict[str, nodes.Function]:
        return {node.name: node for node in self.nodes if isinstance(node, nodes.Function)}

    @cached_property
    def has_optional_arguments(self) -> bool:
        params = self.main_function.params if self.main_function else ()
        has_defaults = any(param.default or param.name == "varargin" for param in params)
        return has_defaults or not self.called_names.isdisjoint(ARGUMENT_QUERIES)

    @cached_property
    def uses_factorization(self) -> bool:
        solves = any(isinstance(node, nodes.Binary) and node.op == "\\" for node in self.nodes)
        return solves or not self.called_names.isdisjoint(_FACTORIZATIONS)

    @cached_property
    def separates_odd_and_even(self) -> bool:
        """Whether several ranges have a step of 2, as in Simpson's rule."""
        ranges = (node for node in self.nodes if isinstance(node, nodes.Range))
        return sum(node.step == nodes.Number(2) for node in ranges) > 1

    @cached_property
    def _comparisons(self) -> list[tuple[nodes.Node, nodes.Node]]:
        """The sides of each comparison outside a loop's test, in both orders."""
        loops = (node for node in self.nodes if isinstance(node, nodes.While | nodes.DoUntil))
        loop_tests = {id(part) for loop in loops for part in walk_tree(loop.test)}
        other_nodes = (node for node in self.nodes if id(node) not in loop_tests)
        return [sides for node in other_nodes for sides in _iter_comparisons(node)]

    @cached_property
    def compared_constants(self) -> list[tuple[str | None, float | str]]:
        """Each constant that an expression is compared with, after that expression's variable."""
        pairs = [
            (self._find_variable(expression), constant)
            for expression, other in self._comparisons
            for constant in _iter_constants(other)
        ]
        return list(dict.fromkeys(pairs))

    @cached_property
    def compared_variables(self) -> list[set[str | None]]:
        """The variables and fields that occur in each comparison."""
        return [
            {self._find_variable(node) for side in sides for node in walk_tree(side)}
            for sides in self._comparisons
        ]

    @cached_property
    def grid_variables(self) -> set[str | None]:
        """The variables that are passed to a built-in as its grid."""
        return {
            self._find_variable(argument)
            for node in self.nodes
            if isinstance(node, nodes.Index) and isinstance(node.base, nodes.Name)
            if node.base.name in self.called_names
            for argument in node.args[_GRID_ARGUMENTS.get(node.base.name, slice(0))]
        }

    def list_options(self, subject_name: str, example: str) -> list[str]:
        """Return the strings compared with a subject, or with a variable that may hold it."""
        pairs = [(name, text) for name, text in self.compared_constants if isinstance(text, str)]
        variables = {get_variable_name(subject_name)}
        variables |= {name for name, text in pairs if name and text.lower() == example.lower()}
        return list(dict.fromkeys(text for name, text in pairs if name in variables))

    def list_subscripts(self, name: str) -> list[nodes.Expression]:
        """Return every subscript of the variable `name`."""
        indexes = (node for node in self.nodes if isinstance(node, nodes.Index))
        return [each for node in indexes if node.base == nodes.Name(name) for each in node.args]

    def list_equal_numbers(self, expressions: Sequence[nodes.Node]) -> list[float]:
        """Return the integers that `expressions`, or copies of them, are tested to equal."""
        assignments = (node for node in self.nodes if isinstance(node, nodes.Assign))
        copies = [node.targets[0] for node in assignments if node.value in expressions]
        tests = (
            node
            for node in self.nodes
            if isinstance(node, nodes.Switch)
            or (isinstance(node, nodes.Binary) and node.op in ("==", "!="))
        )
        constants = (
            constant
            for test in tests
            for side, other in _iter_comparisons(test)
            if side in expressions or side in copies
            for constant in _iter_constants(other)
        )
        return sorted({each for each in constants if isinstance(each, float) and each.is_integer()})

    def is_own_error(self, failure: Failure) -> bool:
        """Return whether `failure` comes from a call of `error` in the original's source."""
        for node in walk_tree(self.files[failure.file]) if failure.file in self.files else ():
            if is_error_call(node) and node.span.line == failure.line:
                texts = [part.value for part in walk_tree(node) if isinstance(part, nodes.String)]
                prefixes = tuple(re.split(r"[%\\]", text)[0].strip() for text in texts)
                if failure.message.startswith(prefixes or ""):
                    return True
        return False

    def _find_variable(self, expression: nodes.Node) -> str | None:
        """Return the variable or field whose own values `expression` holds, as `abs(x(i))` does."""
        match expression:
            case nodes.Index(nodes.Name(name), (argument,)) if name in self.called_names:
                return None if name in _SIZE_QUERIES else self._find_variable(argument)
            case nodes.Index(base) | nodes.CellIndex(base):
                return self._find_variable(base)
            case nodes.Name(name) | nodes.Field(_, name):
                return name
        return None


def get_variable_name(subject_name: str) -> str:
    """Return the last variable or field name in a leaf's name."""
    return str(re.findall(r"[A-Za-z_]\w*", subject_name)[-1])


def is_error_call(node: nodes.Node) -> bool:
    return isinstance(node, nodes.Index) and node.base == nodes.Name("error")


def _iter_comparisons(node: nodes.Node) -> Iterator[tuple[nodes.Node, nodes.Node]]:
    match node:
        case nodes.Binary(op, left, right) if op in COMPARISON_OPERATORS:
            if not isinstance(left, nodes.String) and not isinstance(right, nodes.String):
                yield from [(left, right), (right, left)]
        case nodes.Index(nodes.Name("mod" | "rem"), (left, right)):
            yield left, right
        case nodes.Index(
            nodes.Name("min" | "max" | "strcmp" | "strcmpi" | "strncmp" | "strncmpi"),
            (left, right, *_),
        ):
            yield from [(left, right), (right, left)]
        case nodes.Switch(subject, _, branches):
            yield from ((subject, branch.test) for branch in branches)


def _iter_constants(node: nodes.Node) -> Iterator[float | str]:
    match node:
        case nodes.Number(int(value) | float(value)):
            yield float(value)
        case nodes.Unary("-", nodes.Number(int(value) | float(value))):
            yield -float(value)
        case nodes.String(text):
            yield text
        case nodes.CellArray():
            for item in nodes.list_children(node):
                yield from _iter_constants(item)
