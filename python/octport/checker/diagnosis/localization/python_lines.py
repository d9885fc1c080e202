"""The statements of the port."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from octport.checker.loading.source_files import parse_python
from octport.execution.python.statements import (
    get_last_own_line,
    iter_own_nodes,
    list_modified_names,
)
from octport.execution.python.tracer import StatementLocation


@dataclass(frozen=True, eq=False)
class PortSource:
    path: Path
    text: str

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def line_offsets(self) -> list[int]:
        """The start offset of each line, followed by the offset past the last line."""
        return [0, *accumulate(len(line) + 1 for line in self.lines)]

    def get_span(self, node: ast.expr | ast.stmt | ast.keyword) -> tuple[int, int]:
        end = self._compute_offset(node.end_lineno or 1, node.end_col_offset or 0)
        return self._compute_offset(node.lineno, node.col_offset), end

    def get_segment(self, node: ast.expr | ast.stmt | ast.keyword) -> str:
        return self.text[slice(*self.get_span(node))]

    def _compute_offset(self, line_number: int, byte_offset: int) -> int:
        return self.line_offsets[line_number - 1] + len(
            self.lines[line_number - 1].encode()[:byte_offset].decode()
        )


@dataclass(frozen=True, eq=False)
class PythonLine:
    """A simple statement, or the header of a compound one."""

    source: PortSource
    node: ast.stmt
    block: list[ast.stmt]  # the statement list that contains `node`
    parent: PythonLine | None

    @property
    def line_number(self) -> int:
        return self.node.lineno

    @property
    def location(self) -> StatementLocation:
        return str(self.source.path), self.line_number

    @cached_property
    def ancestors(self) -> list[PythonLine]:
        """The enclosing compound statements, innermost first, up to the function definition."""
        if self.parent is None or isinstance(self.node, ast.FunctionDef):
            return []
        return [self.parent, *self.parent.ancestors]

    @property
    def outermost(self) -> PythonLine:
        """The enclosing function definition or module-level statement, which may be this one."""
        return self.ancestors[-1] if self.ancestors else self

    @cached_property
    def function_name(self) -> str:
        node = self.outermost.node
        return node.name if isinstance(node, ast.FunctionDef) else "<module>"

    @property
    def is_loop(self) -> bool:
        return isinstance(self.node, ast.For | ast.While)

    @cached_property
    def loop_depth(self) -> int:
        return sum(line.is_loop for line in self.ancestors)

    @cached_property
    def nodes(self) -> list[ast.expr]:
        """The statement's own expressions, parents before children."""
        return [node for node in iter_own_nodes(self.node) if isinstance(node, ast.expr)]

    @cached_property
    def written_names(self) -> list[str]:
        if isinstance(self.node, ast.FunctionDef):
            args = self.node.args
            return [
                parameter.arg for parameter in (*args.posonlyargs, *args.args, *args.kwonlyargs)
            ]
        return list_modified_names(self.node)

    @cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        """The parent of each AST node in the statement."""
        owners = [self.node, *self.nodes]
        return {child: owner for owner in owners for child in ast.iter_child_nodes(owner)}

    @cached_property
    def read_names(self) -> set[str]:
        names = {name for node in self.nodes if (name := get_referenced_name(node))}
        if isinstance(self.node, ast.AugAssign):
            names.update(self.written_names)
        return names

    @property
    def text(self) -> str:
        return "\n".join(self.source.lines[self.line_number - 1 : get_last_own_line(self.node)])

    @property
    def main_expression(self) -> ast.expr | None:
        """The value, iterable or condition, which a report underlines by default."""
        parts = (getattr(self.node, name, None) for name in ("value", "iter", "test"))
        return next(filter(None, parts), None)


def get_referenced_name(node: ast.AST) -> str:
    """Return the variable that `node` reads, or the attribute that it calls, or ""."""
    match node:
        case ast.Name(name, ast.Load()) | ast.Call(ast.Attribute(attr=name)):
            return name
    return ""


def parse_python_lines(source: PortSource) -> list[PythonLine]:
    """Return every statement of `source` in order, or [] if it has a syntax error."""
    module = parse_python(source.text)
    return list(_iter_lines(source, module.body, None)) if isinstance(module, ast.Module) else []


def _iter_lines(
    source: PortSource, block: list[ast.stmt], parent: PythonLine | None
) -> Iterator[PythonLine]:
    for node in block:
        yield (line := PythonLine(source, node, block, parent))
        blocks = [getattr(node, name, []) for name in ("body", "orelse", "finalbody")]
        clauses = [*getattr(node, "handlers", []), *getattr(node, "cases", [])]
        for child_block in [*blocks, *(clause.body for clause in clauses)]:
            yield from _iter_lines(source, child_block, line)
