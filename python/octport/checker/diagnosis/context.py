"""A suspect statement of the port, with its Octave counterpart, traced values and editor."""

import ast
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from octport.checker.diagnosis.localization.definitions import group_by
from octport.checker.diagnosis.localization.octave_lines import OctaveLine
from octport.checker.diagnosis.localization.python_lines import PythonLine
from octport.checker.diagnosis.localization.similarity import (
    OPERATOR_SYMBOLS,
    count_octave_tokens,
    count_python_tokens,
)
from octport.checker.diagnosis.localization.trace_alignment import TraceAlignment
from octport.checker.diagnosis.python_syntax import (
    NormalizedCall,
    is_module_reference,
    normalize_call,
)
from octport.checker.diagnosis.source_editor import SourceEditor
from octport.checker.diagnosis.statement_trace import StatementTrace
from octport.execution.python.statements import iter_own_nodes

_VALUE_NODE_TYPES = (
    ast.Name,
    ast.Attribute,
    ast.Subscript,
    ast.Call,
    ast.BinOp,
    ast.UnaryOp,
    ast.Compare,
    ast.ListComp,
    ast.List,
)


def build_contexts(
    alignment: TraceAlignment, lines: Sequence[PythonLine]
) -> list[StatementContext]:
    """Return the context of each of `lines`. Those of one function share a `FunctionContext`."""
    lines_by_function = group_by(alignment.python_lines, lambda line: line.function_name)
    functions = {
        name: FunctionContext(alignment, function_lines)
        for name, function_lines in lines_by_function.items()
    }
    return [functions[line.function_name].contexts_by_node[line.node] for line in lines]


@dataclass(frozen=True, eq=False)
class FunctionContext:
    """The facts about one function of the port, which are computed once for all its statements."""

    alignment: TraceAlignment
    lines: list[PythonLine]

    @cached_property
    def contexts_by_node(self) -> dict[ast.stmt, StatementContext]:
        return {line.node: StatementContext(self.alignment, line, self) for line in self.lines}

    @cached_property
    def assignments_by_name(self) -> dict[str, list[StatementContext]]:
        assignments: dict[str, list[StatementContext]] = {}
        for context in self.contexts_by_node.values():
            for name in dict.fromkeys(context.line.written_names):
                assignments.setdefault(name, []).append(context)
        return assignments

    @cached_property
    def index_names(self) -> set[str]:
        """The loop variables, and the variables in subscripts."""
        roots: list[ast.expr] = []
        for line in self.lines:
            for node in (line.node, *iter_own_nodes(line.node)):
                match node:
                    case ast.For(root) | ast.comprehension(root) | ast.Subscript(slice=root):
                        roots.append(root)
        return {node.id for root in roots for node in ast.walk(root) if isinstance(node, ast.Name)}


@dataclass(frozen=True, eq=False)
class StatementContext:
    alignment: TraceAlignment
    line: PythonLine
    function: FunctionContext

    @cached_property
    def trace(self) -> StatementTrace:
        return StatementTrace(self.alignment.python_trace, self.line)

    @cached_property
    def editor(self) -> SourceEditor:
        return SourceEditor(self.line)

    @property
    def statement(self) -> ast.stmt:
        return self.line.node

    @property
    def nodes(self) -> list[ast.expr]:
        return self.line.nodes

    @property
    def parents(self) -> dict[ast.AST, ast.AST]:
        return self.line.parents

    @cached_property
    def value_nodes(self) -> list[ast.expr]:
        """The subexpressions that are values, excluding targets, callees, slices and modules."""
        return [
            node
            for node in self.nodes
            if isinstance(node, _VALUE_NODE_TYPES)
            and not isinstance(getattr(node, "ctx", None), ast.Store)
            and getattr(self.parents.get(node), "func", None) is not node
            and not is_module_reference(node)
        ]

    def iter_calls(self, *names: str) -> Iterator[NormalizedCall]:
        """Yield the calls with operands whose callee is in `names`, or all if `names` is empty."""
        for call in filter(None, map(normalize_call, self.nodes)):
            if call.operands and (call.name in names or not names):
                yield call

    def iter_binary_ops(self, *symbols: str) -> Iterator[ast.BinOp]:
        for node in self.nodes:
            if isinstance(node, ast.BinOp) and OPERATOR_SYMBOLS.get(type(node.op)) in symbols:
                yield node

    def iter_operand_pairs(
        self, symbols: Iterable[str], function_names: Iterable[str]
    ) -> Iterator[tuple[ast.expr, ast.expr, ast.expr]]:
        """Yield (node, left, right) for operators `symbols`, then for calls with two operands."""
        for node in self.iter_binary_ops(*symbols):
            yield node, node.left, node.right
        for call in self.iter_calls(*function_names):
            if len(call.operands) == 2:
                yield call.node, call.operands[0], call.operands[1]

    @property
    def subscripts(self) -> list[ast.Subscript]:
        return [node for node in self.nodes if isinstance(node, ast.Subscript)]

    @cached_property
    def octave_line(self) -> OctaveLine | None:
        return self.alignment.line_pairs[self.line]

    @cached_property
    def missing_tokens(self) -> Counter[str]:
        """The tokens of the Octave line that occur in none of the Python lines paired with it."""
        if self.octave_line is None:
            return Counter()
        python_nodes = [
            node
            for other in self.alignment.python_lines_by_octave_line[self.octave_line]
            if other.function_name == self.line.function_name
            for node in other.nodes
        ]
        names = self.alignment.matcher.octave_variable_names[self.line.function_name]
        octave_tokens = count_octave_tokens(self.octave_line.expression_nodes)
        return octave_tokens - count_python_tokens(python_nodes, names)

    def has_line_token(self, *tokens: str) -> bool:
        """Return whether the paired Octave line contains any of `tokens` (names or operators).

        If no line is paired, search the whole original.
        """
        if self.octave_line is None:
            return self.has_original_token(*tokens)
        return not self.octave_line.tokens.isdisjoint(tokens)

    def has_original_token(self, *tokens: str) -> bool:
        return not self.alignment.original.tokens.isdisjoint(tokens)

    @cached_property
    def function_contexts(self) -> list[StatementContext]:
        """The contexts of all statements in the same function, including this one."""
        return list(self.function.contexts_by_node.values())

    def find_assignments(self, node: ast.expr) -> list[StatementContext]:
        """Return the statements of this function that write the variable `node`."""
        name = node.id if isinstance(node, ast.Name) else ""
        return self.function.assignments_by_name.get(name, [])
