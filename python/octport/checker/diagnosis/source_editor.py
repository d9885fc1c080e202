"""Source text of one statement of the port, and the text changes that edit it."""

import ast
import re

from octport.checker.diagnosis.edits import CLOSE_MARKER, OPEN_MARKER, TextChange, add_markers
from octport.checker.diagnosis.localization.python_lines import PythonLine
from octport.checker.diagnosis.python_syntax import NormalizedCall, get_literal_number
from octport.execution.python.statements import get_last_own_line

_MAX_SNIPPET_LENGTH = 32


class SourceEditor:
    """Builds `TextChange` lists for the statement `line`. It never modifies the source."""

    def __init__(self, line: PythonLine) -> None:
        self._line = line
        self._source = line.source

    @property
    def indent(self) -> str:
        return self._source.lines[self._line.line_number - 1][: self._line.node.col_offset]

    def format_snippet(self, node: ast.expr) -> str:
        """Return the source text of `node`, abbreviated to one short line for a message."""
        text = " ".join(self._source.get_segment(node).split())
        if len(text) <= _MAX_SNIPPET_LENGTH:
            return text
        return text[: _MAX_SNIPPET_LENGTH - len("...")] + "..."

    def format_code(self, node: ast.expr) -> str:
        """Return the source text of `node`, with parenthesis markers, for use in an edit."""
        text = self._source.get_segment(node)
        return text if isinstance(node, ast.Slice | ast.Starred) else add_markers(text)

    def format_with_offset(self, node: ast.expr, offset: int) -> str:
        """Return code for `node + offset`, with integer constants folded."""
        if (value := get_literal_number(node)) is not None:
            return str(value + offset)
        match node:
            case ast.BinOp(left, ast.Add() | ast.Sub() as op, ast.Constant(int(value))):
                node = left
                offset += value if isinstance(op, ast.Add) else -value
        code = self.format_code(node)
        if not offset:
            return code
        return f"{code} {'+' if offset > 0 else '-'} {abs(offset)}"

    def is_parenthesized(self, node: ast.expr) -> bool:
        return self._get_parenthesized_span(node) != self._source.get_span(node)

    def replace_node(self, node: ast.expr | ast.stmt, code: str) -> list[TextChange]:
        if isinstance(node, ast.stmt | ast.Slice) or not code:
            return [TextChange(*self._source.get_span(node), code)]
        return [TextChange(*self._get_parenthesized_span(node), add_markers(code))]

    def wrap_node(self, node: ast.expr, prefix: str = "", suffix: str = "") -> list[TextChange]:
        start, end = self._source.get_span(node)
        outer_start, outer_end = self._get_parenthesized_span(node)
        return [
            TextChange(outer_start, start, OPEN_MARKER + prefix + OPEN_MARKER),
            TextChange(end, outer_end, CLOSE_MARKER + suffix + CLOSE_MARKER),
        ]

    def add_offset(self, node: ast.expr, offset: int) -> list[TextChange]:
        return self.replace_node(node, self.format_with_offset(node, offset))

    def transpose_node(self, node: ast.expr) -> list[TextChange]:
        """Append `.T` to `node`, or remove the `.T` that it already has."""
        parent = self._line.parents.get(node)
        if isinstance(parent, ast.Attribute) and parent.attr == "T":
            return self.replace_node(parent, self.format_code(node))
        return self.wrap_node(node, suffix=".T")

    def replace_operator(self, left: ast.expr, right: ast.expr, symbol: str) -> list[TextChange]:
        """Replace the operator between `left` and `right` with `symbol`."""
        _, start = self._source.get_span(left)
        end, _ = self._source.get_span(right)
        operator = re.search(r"[^\s()\\]+", self._source.text[start:end])
        if operator is None:
            return []
        return [TextChange(start + operator.start(), start + operator.end(), symbol)]

    def replace_callee(self, call: NormalizedCall, name: str) -> list[TextChange]:
        """Call the function `name`, such as "np.maximum", on the operands of `call`."""
        if not call.is_method:
            return [TextChange(*self._source.get_span(call.node.func), name)]
        keywords = map(self._source.get_segment, call.node.keywords)
        arguments = ", ".join([*map(self.format_code, call.operands), *keywords])
        return self.replace_node(call.node, f"{name}({arguments})")

    def set_keyword(self, call: NormalizedCall, name: str, value: str | None) -> list[TextChange]:
        """Set the keyword argument `name` of `call` to `value`, or remove it if `value` is None."""
        arguments: list[ast.expr | ast.keyword] = [*call.node.args, *call.node.keywords]
        for index, argument in enumerate(arguments):
            if isinstance(argument, ast.keyword) and argument.arg == name:
                start, end = self._source.get_span(argument)
                if value is None and index > 0:
                    return [TextChange(self._source.text.rindex(",", 0, start), end, "")]
                return [TextChange(start, end, f"{name}={value}" if value else "")]
        return [] if value is None else self._append_argument(call, f"{name}={value}")

    def _append_argument(self, call: NormalizedCall, code: str) -> list[TextChange]:
        _, call_end = self._source.get_span(call.node)
        preceding_text = self._source.text[: call_end - 1].rstrip()
        if preceding_text.endswith("("):
            separator = ""
        elif preceding_text.endswith(","):
            separator = " "
        else:
            separator = ", "
        offset = len(preceding_text)
        return [TextChange(offset, offset, separator + code)]

    def insert_before(self, code: str) -> list[TextChange]:
        offset = self._source.line_offsets[self._line.line_number - 1]
        return [TextChange(offset, offset, f"{self.indent}{code}\n")]

    def insert_after(self, code: str) -> list[TextChange]:
        """Insert `code` after the statement, including its body if it has one."""
        end = self._line.node.end_lineno or get_last_own_line(self._line.node)
        offset = self._source.line_offsets[end] - 1
        return [TextChange(offset, offset, f"\n{self.indent}{code}")]

    def _get_parenthesized_span(self, node: ast.expr) -> tuple[int, int]:
        """Return the span of `node` with its grouping parentheses, which an edit replaces."""
        text = self._source.text
        start, end = self._source.get_span(node)
        has_parentheses = text[start - 1 : start] + text[end : end + 1] == "()"
        if has_parentheses and not isinstance(self._line.parents.get(node), ast.Call):
            return start - 1, end + 1
        return start, end
