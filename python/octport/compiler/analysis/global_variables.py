"""Decide whether Python's `global` is equivalent to the global variables of an Octave file."""

from collections.abc import Iterator
from functools import cached_property

from octport.compiler.analysis.names import (
    collect_names,
    find_assigned_variables,
    find_mutated_variables,
)
from octport.syntax import walk_tree
from octport.syntax.nodes import (
    Assign,
    Binary,
    Command,
    Declare,
    Expression,
    ExpressionStatement,
    File,
    For,
    Function,
    FunctionHandle,
    If,
    Lambda,
    Name,
    Node,
    Span,
    String,
    Unary,
    While,
)


class GlobalAnalysis:
    def __init__(self, tree: File) -> None:
        self.tree = tree
        self.names = find_declared_globals(tree)

    def find_unsupported_reason(self, name: str) -> str | None:
        """Return why the global `name` is unsupported, as a phrase that follows it, or None."""
        if self.tree.is_script or not self._is_assigned_before_use(name):
            return "may get its value from outside this call"
        users = (
            function for function in self.tree.functions if name in find_declared_globals(function)
        )
        if not all(_has_only_supported_uses(name, function) for function in users):
            return "is used as more than a plain variable, declared before its first use"
        return None

    @cached_property
    def mutating_functions(self) -> set[str]:
        """The functions that may assign a global variable, directly or through their callees."""
        functions = self.tree.functions if self.names else ()
        mutating_names: set[str] = set()
        frontier = {
            function.name
            for function in functions
            if find_declared_globals(function) & find_assigned_variables(function.body)
        }
        while frontier:
            mutating_names |= frontier
            frontier = {
                function.name
                for function in functions
                if mutating_names & _collect_referenced_names(function.body)
            } - mutating_names
        return mutating_names

    def is_evaluated_in_order(self, call: Expression, *, is_scalar: bool) -> bool:
        """Return whether the generated code evaluates `call` once, and in source order.

        That holds for a whole statement, the value of a plain assignment, and a scalar operand of
        a condition. Elsewhere a call may be duplicated or hoisted.
        """
        return call.span in self._statement_level_spans or (
            is_scalar and call.span in self._condition_operand_spans
        )

    @cached_property
    def _statement_level_spans(self) -> set[Span]:
        spans = set()
        for node in walk_tree(self.tree):
            match node:
                case ExpressionStatement(Assign(_, value, "=") as assignment) if (
                    not find_mutated_variables(assignment)
                ):
                    spans.add(value.span)
                case ExpressionStatement(expression):
                    spans.add(expression.span)
        return spans

    @cached_property
    def _condition_operand_spans(self) -> set[Span]:
        conditions = [node.test for node in walk_tree(self.tree) if isinstance(node, While)]
        if_statements = (node for node in walk_tree(self.tree) if isinstance(node, If))
        conditions += [branch.test for node in if_statements for branch in node.branches]
        return {
            operand.span
            for condition in conditions
            for operand in _iter_logical_operands(condition)
        }

    def _is_assigned_before_use(self, name: str) -> bool:
        """Return whether the main function always assigns `name` before any code can read it."""
        main = self.tree.functions[0]
        readers = {name, *(function.name for function in self.tree.functions)}
        uses = (
            statement
            for statement in main.body.code_statements
            if readers & _collect_referenced_names(statement)
        )
        match next(uses, None):
            case ExpressionStatement(Assign((Name(target),), value, "=")) if target == name:
                is_declared = name in find_declared_globals(main)
                return is_declared and not readers & _collect_referenced_names(value)
        return False


def find_declared_globals(node: Node) -> set[str]:
    declarations = (descendant for descendant in walk_tree(node) if isinstance(descendant, Declare))
    return {
        variable.name
        for declaration in declarations
        if declaration.keyword == "global"
        for variable in declaration.variables
    }


def _has_only_supported_uses(name: str, function: Function) -> bool:
    uses = [
        statement
        for statement in function.body.code_statements
        if name in find_declared_globals(statement) | collect_names(statement)
    ]
    lambdas = [node for node in walk_tree(function) if isinstance(node, Lambda)]
    loop_targets = [node.target for node in walk_tree(function) if isinstance(node, For)]
    return (
        isinstance(uses[0], Declare)
        and not any(variable.default for variable in uses[0].variables)
        and not any(name in find_declared_globals(statement) for statement in uses[1:])
        and not any(name in collect_names(node) for node in (*lambdas, *loop_targets))
        and "clear" not in _collect_referenced_names(function)
        and name not in find_mutated_variables(function.body)
        and name not in (variable.name for variable in (*function.params, *function.outputs))
    )


def _collect_referenced_names(node: Node) -> set[str]:
    """Return the names under `node`, including string literals, which may name a function."""
    identifiers = {
        descendant.name
        for descendant in walk_tree(node)
        if isinstance(descendant, Name | FunctionHandle | Command)
    }
    return identifiers | {
        descendant.value for descendant in walk_tree(node) if isinstance(descendant, String)
    }


def _iter_logical_operands(condition: Expression) -> Iterator[Expression]:
    match condition:
        case Binary("&&" | "||", left, right):
            yield from _iter_logical_operands(left)
            yield from _iter_logical_operands(right)
        case Unary("!", operand):
            yield from _iter_logical_operands(operand)
        case _:
            yield condition
