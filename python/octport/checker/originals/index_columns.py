"""Infer which columns and struct fields of an Octave function's arguments and outputs are indexes.

Each subscript marks the array that it is read from, and the marks spread through assignments and
calls to a fixed point. Variables are not distinguished by statement.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import Literal, NamedTuple

from octport.checker.originals.constants import ConstantFinder, Constants, evaluate_constant
from octport.checker.originals.indexes import BUILTIN_INDEX_OUTPUTS, INDEX_PRESERVING_FUNCTIONS
from octport.checker.originals.reference import Reference
from octport.syntax import find_assigned_names, nodes, walk_tree


class UncertainColumn(NamedTuple):
    """A 0-based column that holds indexes, or else counts or codes."""

    column: int


type FieldPath = tuple[str, ...]
# A 0-based column, every column, or columns that cannot be determined.
type ColumnMark = int | UncertainColumn | Literal["all", "some"]
type IndexMarks = Mapping[FieldPath, frozenset[ColumnMark]]

# The positions of the arguments that are subscripts.
_BUILTIN_INDEX_ARGUMENTS = {"sparse": (0, 1), "accumarray": (0,), "sub2ind": (1, 2, 3)}
# An operand of these may be an index, such as a node in `2 * node - 1`, or else a count.
_INDEX_OPERATORS = ("+", "-", "*", ".*")
_MAX_FIELD_DEPTH = 4


class IndexColumnUsage(NamedTuple):
    arguments: Mapping[int, IndexMarks]  # by position
    outputs: Mapping[int, IndexMarks]


def analyze_index_columns(reference: Reference) -> IndexColumnUsage:
    if (main := reference.function_node) is None:
        return IndexColumnUsage({}, {})
    scopes: dict[str, _Scope] = {}
    finder = ConstantFinder(reference)
    scopes |= {
        name: _Scope(node, scopes, finder.find_constants(node))
        for name, node in reference.function_nodes.items()
    }
    previous_count = -1
    while previous_count < (count := sum(scope.count_marks() for scope in scopes.values())):
        previous_count = count
        for scope in scopes.values():
            scope.propagate_marks()
    scope = next(scope for scope in scopes.values() if scope.function is main)
    return IndexColumnUsage(
        *(
            {
                position: scope.get_marks(nodes.Name(each.name))
                for position, each in enumerate(names)
            }
            for names in (main.params, main.outputs)
        )
    )


class _Scope:
    """The marks of one function's variables."""

    def __init__(
        self, function: nodes.Function, scopes: Mapping[str, _Scope], constants: Constants
    ) -> None:
        self._constants = constants
        self.function = function
        self._scopes = scopes
        self._nodes = list(walk_tree(function.body))
        self._variables = find_assigned_names(function)
        self._marks: dict[FieldPath, set[ColumnMark]] = defaultdict(set)  # from the variable's name

    def count_marks(self) -> int:
        return sum(map(len, self._marks.values()))

    def propagate_marks(self) -> None:
        for node in self._nodes:
            match node:
                case nodes.Index(base, args) | nodes.CellIndex(base, args) if self._get_path(base):
                    for arg in args:
                        self.add_marks(arg, {(): frozenset({"all"})})
                case nodes.Index(nodes.Name(name), args):
                    self._propagate_arguments(name, args)
                case nodes.Assign(targets, value, "="):
                    self._propagate_assignment(targets, value)
                case nodes.For(target, nodes.Range(nodes.Number(1), None)):
                    self.add_marks(target, {(): frozenset({"all"})})
                case nodes.For(target, nodes.Unary("'" | ".'", table)):  # a loop over its rows
                    self.add_marks(table, self.get_marks(target))
                case nodes.Binary("==" | "!=", left, right):  # a search for a label
                    for operand in (left, right):
                        self._add_uncertain_marks(operand)

    def _propagate_arguments(self, name: str, args: tuple[nodes.Expression, ...]) -> None:
        if callee := self._scopes.get(name):
            for arg, parameter in zip(args, callee.function.params, strict=False):
                self.add_marks(arg, callee.get_marks(nodes.Name(parameter.name)))
        for position, arg in enumerate(args):
            if position in _BUILTIN_INDEX_ARGUMENTS.get(name, ()):
                self.add_marks(arg, {(): frozenset({"all"})})

    def _propagate_assignment(
        self, targets: tuple[nodes.Expression, ...], value: nodes.Expression
    ) -> None:
        if len(targets) == 1:
            self.add_marks(targets[0], self.get_marks(value))
            self.add_marks(value, self.get_marks(targets[0]))
        match value:
            case nodes.Index(nodes.Name(name)) if callee := self._scopes.get(name):
                for target, output in zip(targets, callee.function.outputs, strict=False):
                    self.add_marks(target, callee.get_marks(nodes.Name(output.name)))
            case nodes.Index(nodes.Name(name)) if name not in self._variables:
                for position, target in enumerate(targets):
                    if position in BUILTIN_INDEX_OUTPUTS.get(name, ()):
                        self.add_marks(target, {(): frozenset({"all"})})

    def get_marks(self, node: nodes.Node) -> IndexMarks:
        """Return the marks of the value of `node`, by the path of each field in it."""
        if path := self._get_path(node):
            marks = {
                key[len(path) :]: frozenset(marks)
                for key, marks in self._marks.items()
                if key[: len(path)] == path and marks
            }
            if isinstance(node, nodes.Index) and () in marks:
                marks[()] = _select_marks(marks[()], _list_columns(node, self._constants))
            return marks
        match node:
            case nodes.Index(nodes.Name(name), (first, *_)) if name in INDEX_PRESERVING_FUNCTIONS:
                return self.get_marks(first)
            case nodes.Index(nodes.Name("find")):
                return {(): frozenset({"all"})}
            case nodes.Index(nodes.Name("struct"), args):
                return {
                    (name.value, *path): marks
                    for name, value in zip(args[::2], args[1::2], strict=False)
                    if isinstance(name, nodes.String)
                    for path, marks in self.get_marks(value).items()
                }
            case nodes.Unary("'" | ".'", operand):
                return {(): _transpose_marks(self.get_marks(operand).get((), frozenset()))}
            case nodes.Matrix(rows):
                return {(): frozenset().union(*map(self._get_row_marks, rows))}
        return {}

    def _get_row_marks(self, row: tuple[nodes.Expression, ...]) -> frozenset[ColumnMark]:
        item_marks = [self.get_marks(item).get((), frozenset()) for item in row]
        if len(row) == 1:
            return item_marks[0]
        return frozenset(
            column if marks == {"all"} else "some"
            for column, marks in enumerate(item_marks)
            if marks
        )

    def add_marks(self, node: nodes.Node, marks_by_path: IndexMarks) -> None:
        """Mark the variables that the value of `node` is read from, or assigned to."""
        marks = marks_by_path.get((), frozenset())
        if path := self._get_path(node):
            if isinstance(node, nodes.Index):
                columns = _list_columns(node, self._constants)
                marks_by_path = {**marks_by_path, (): _place_marks(marks, columns)}
            for fields, field_marks in marks_by_path.items():
                if len(path + fields) <= _MAX_FIELD_DEPTH:
                    self._marks[path + fields] |= field_marks
            return
        match node:
            case nodes.Index(nodes.Name(name), (first, *_)) if name in INDEX_PRESERVING_FUNCTIONS:
                self.add_marks(first, marks_by_path)
            case nodes.Unary("'" | ".'", operand):
                self.add_marks(operand, {(): _transpose_marks(marks)})
            case nodes.Matrix(rows) if "all" in marks:
                for item in (item for row in rows for item in row):
                    self.add_marks(item, marks_by_path)
            case nodes.Binary() | nodes.Range() if marks:
                self._add_uncertain_marks(node)

    def _add_uncertain_marks(self, node: nodes.Node) -> None:
        match node:
            case nodes.Binary(operator, left, right) if operator in _INDEX_OPERATORS:
                self._add_uncertain_marks(left)
                self._add_uncertain_marks(right)
            case nodes.Range(start, _, stop) if start != nodes.Number(1):
                self._add_uncertain_marks(start)
                self._add_uncertain_marks(stop)
            case nodes.Name() | nodes.Index() | nodes.Field():
                self.add_marks(node, {(): frozenset({"some"})})

    def _get_path(self, node: nodes.Node) -> FieldPath:
        """Return the variable and the fields that `node` accesses, ignoring subscripts."""
        match node:
            case nodes.Name(name) if name in self._variables:
                return (name,)
            case nodes.Field(base, name) if path := self._get_path(base):
                return (*path, name)
            case nodes.Index(base) | nodes.CellIndex(base):
                return self._get_path(base)
        return ()


def _list_columns(node: nodes.Index, constants: Constants) -> list[int] | Literal["all", "some"]:
    """Return the 0-based columns that `node` selects. One constant subscript is one of a row."""
    match node.args:
        case (subscript,):
            number = evaluate_constant(subscript, constants)
            return [number - 1] if number else "all"
        case (_, nodes.Colon()):
            return "all"
        case (_, subscript) if numbers := _evaluate_subscript(subscript, constants):
            return [number - 1 for number in numbers]
    return "some"


def _evaluate_subscript(node: nodes.Node, constants: Constants) -> list[int]:
    """Return the numbers in the subscript `node`, or none if one of them is not constant."""
    match node:
        case nodes.Range(start, None, stop):
            first, last = evaluate_constant(start, constants), evaluate_constant(stop, constants)
            return list(range(first, last + 1)) if first and last else []
        case nodes.Matrix((row,)):
            items = [_evaluate_subscript(item, constants) for item in row]
            return [number for item in items for number in item] if all(items) else []
    number = evaluate_constant(node, constants)
    return [number] if number else []


def _select_marks(
    marks: frozenset[ColumnMark], columns: list[int] | Literal["all", "some"]
) -> frozenset[ColumnMark]:
    """Return the marks of `columns` of an array with `marks`."""
    if columns == "all" or "all" in marks:
        return marks
    if columns == "some":
        return frozenset({"some"})
    selected = [index for index, column in enumerate(columns) if column in marks]
    if len(selected) == len(columns):
        return frozenset({"all"})
    uncertain = [
        UncertainColumn(index)
        for index, column in enumerate(columns)
        if UncertainColumn(column) in marks
    ]
    return frozenset([*selected, *uncertain])


def _place_marks(
    marks: frozenset[ColumnMark], columns: list[int] | Literal["all", "some"]
) -> frozenset[ColumnMark]:
    """Return the marks of an array whose `columns` have `marks`."""
    if columns == "all" or not marks:
        return marks
    if columns == "some":
        return frozenset({"some"})
    placed = [column for index, column in enumerate(columns) if marks & {index, "all"}]
    uncertain = [
        UncertainColumn(column)
        for index, column in enumerate(columns)
        if marks & {UncertainColumn(index), "some"}
    ]
    return frozenset([*placed, *uncertain])


def _transpose_marks(marks: frozenset[ColumnMark]) -> frozenset[ColumnMark]:
    return frozenset(mark if mark == "all" else "some" for mark in marks)
