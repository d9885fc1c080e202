"""A Pratt parser for expressions, driven by `OPERATOR_PRECEDENCE`."""

import re
from dataclasses import replace
from enum import Enum, IntEnum, auto

from octport.syntax import nodes
from octport.syntax.literals import parse_number_literal, parse_string_literal
from octport.syntax.nodes import Expression
from octport.syntax.scanner import KEYWORDS, Scanner

# Low enough that the parser, and code that recurses over its trees, stay within Python's stack.
MAX_NESTING_DEPTH = 150


class Precedence(IntEnum):
    NONE = 0
    ASSIGN = auto()
    SHORT_CIRCUIT_OR = auto()
    SHORT_CIRCUIT_AND = auto()
    ELEMENTWISE_OR = auto()
    ELEMENTWISE_AND = auto()
    COMPARE = auto()
    RANGE = auto()
    ADD = auto()
    MULTIPLY = auto()
    PREFIX = auto()
    POWER = auto()
    INDEX = auto()


OPERATOR_PRECEDENCE = {
    op: precedence
    for precedence, ops in {
        Precedence.ASSIGN: r"= += -= *= /= \= ^= |= &= .*= ./= .\= .^=",
        Precedence.SHORT_CIRCUIT_OR: "||",
        Precedence.SHORT_CIRCUIT_AND: "&&",
        Precedence.ELEMENTWISE_OR: "|",
        Precedence.ELEMENTWISE_AND: "&",
        Precedence.COMPARE: "< <= == != >= >",
        Precedence.RANGE: ":",
        Precedence.ADD: "+ -",
        Precedence.MULTIPLY: r"* / \ .* ./ .\ ",
        Precedence.POWER: "^ .^ ' .'",
        Precedence.INDEX: "( { . ++ --",
    }.items()
    for op in ops.split()
}

_CLOSING_BRACKETS = {"(": ")", "[": "]", "{": "}"}
_ASSIGNABLE_NODES = (nodes.Name, nodes.Index, nodes.CellIndex, nodes.Field, nodes.DynamicField)
_ITEM_END = re.compile(r"\s*+[,)\]}]")


class WhitespaceMode(Enum):
    """How the parser interprets white space."""

    STATEMENT = auto()  # a line break ends the statement
    MATRIX = auto()  # a space may separate elements, and a line break separates rows
    IGNORED = auto()  # spaces and line breaks have no meaning


class ExpressionParser:
    def __init__(self, text: str) -> None:
        self.scanner = Scanner(text)
        self._whitespace_mode = WhitespaceMode.STATEMENT
        self._depth = 0
        self._subtree_depth = 0  # the maximum depth in the expression or block being parsed
        self._open_index_count = 0

    def parse_expression(self, min_precedence: Precedence = Precedence.NONE) -> Expression:
        """Parse an operand and the following operators with a precedence above `min_precedence`."""
        start = self.scanner.start
        outer_depth = self._enter_level()
        node = self._parse_operand(min_precedence)
        while (
            OPERATOR_PRECEDENCE.get(self.scanner.kind, 0) > min_precedence
            and not self._is_at_next_element()
        ):
            # `node` becomes an operand, so its whole subtree moves one level down.
            self._set_subtree_depth(self._subtree_depth + 1)
            node = self._parse_operation(node, start)
        self._exit_level(outer_depth)
        return node

    def _enter_level(self) -> int:
        """Increase the nesting depth, and return the subtree depth to pass to `_exit_level`."""
        outer_depth = self._subtree_depth
        self._depth += 1
        self._set_subtree_depth(self._depth)
        return outer_depth

    def _exit_level(self, outer_depth: int) -> None:
        self._depth -= 1
        self._subtree_depth = max(self._subtree_depth, outer_depth)

    def _set_subtree_depth(self, depth: int) -> None:
        self._subtree_depth = depth
        if depth > MAX_NESTING_DEPTH:
            raise self.scanner.make_error(
                f"more than {MAX_NESTING_DEPTH} blocks, brackets or operators build on each other"
                " here; split the code into smaller steps"
            )

    def _is_at_next_element(self) -> bool:
        """Return whether the current token starts a new matrix element.

        `[a -b]`, `[a (b)]` and `[a 'b']` have two elements, but `[a - b]` has one.
        """
        scanner = self.scanner
        if self._whitespace_mode is not WhitespaceMode.MATRIX or not scanner.has_space_before:
            return False
        if scanner.kind in ("+", "-"):
            return not scanner.has_space_after
        return scanner.kind in ("(", "{", "'", "++", "--")

    def _parse_operand(self, min_precedence: Precedence) -> Expression:
        scanner = self.scanner
        start = scanner.start
        match scanner.kind:
            case "name":
                return nodes.Name(scanner.expect("name"), span=scanner.make_span(start))
            case "number":
                text = scanner.expect("number")
                return nodes.Number(parse_number_literal(text), text, span=scanner.make_span(start))
            case "'" | '"' as quote:
                literal = scanner.scan_string_literal(start)
                scanner.skip_to(start + len(literal))
                value = parse_string_literal(literal)
                return nodes.String(value, quote, span=scanner.make_span(start))
            case "(":
                outer_mode = self._open_bracket(WhitespaceMode.IGNORED)
                inner = self.parse_expression()
                self._close_bracket(start, outer_mode)
                return replace(inner, is_parenthesized=True)
            case "[":
                return nodes.Matrix(self._parse_rows(), span=scanner.make_span(start))
            case "{":
                return nodes.CellArray(self._parse_rows(), span=scanner.make_span(start))
            case "@":
                return self._parse_function_handle()
            case "end" if self._open_index_count:
                scanner.advance()
                return nodes.End(span=scanner.make_span(start))
            case "-" | "+" | "!" | "++" | "--":
                return self._parse_prefix_operation(start, min_precedence)
        raise scanner.make_unexpected_token_error("a value")

    def _parse_prefix_operation(self, start: int, min_precedence: Precedence) -> Expression:
        op = self.scanner.kind
        self.scanner.advance()
        # A sign in an exponent applies only to that exponent: 2^-3^2 is (2^-3)^2.
        operand = self.parse_expression(max(min_precedence, Precedence.PREFIX))
        if op in ("++", "--"):
            return self._build_increment(op, operand, start, is_prefix=True)
        return nodes.Unary(op, operand, span=self.scanner.make_span(start))

    def _parse_operation(self, left: Expression, start: int) -> Expression:
        scanner = self.scanner
        op = scanner.kind
        if op in _CLOSING_BRACKETS:
            node_class = nodes.Index if op == "(" else nodes.CellIndex
            return node_class(left, self._parse_arguments(), span=scanner.make_span(start))
        scanner.advance()
        match op:
            case "." if scanner.kind == "(":
                name = replace(self._parse_operand(Precedence.INDEX), is_parenthesized=False)
                return nodes.DynamicField(left, name, span=scanner.make_span(start))
            case ".":
                return nodes.Field(left, self._parse_field_name(), span=scanner.make_span(start))
            case "'" | ".'":
                return nodes.Unary(op, left, span=scanner.make_span(start))
            case "++" | "--":
                return self._build_increment(op, left, start, is_prefix=False)
            case ":":
                return self._parse_range(left, start)
            case _ if OPERATOR_PRECEDENCE[op] is Precedence.ASSIGN:
                targets = self._extract_targets(left)
                if len(targets) > 1 and op != "=":
                    raise scanner.make_error(f"'{op}' can only change one variable", start)
                return nodes.Assign(
                    targets, self.parse_expression(), op, span=scanner.make_span(start)
                )
        return nodes.Binary(
            op, left, self.parse_expression(OPERATOR_PRECEDENCE[op]), span=scanner.make_span(start)
        )

    def _parse_range(self, first: Expression, start: int) -> nodes.Range:
        step = None
        stop = self.parse_expression(Precedence.RANGE)
        if self.scanner.accept(":"):
            step = stop
            stop = self.parse_expression(Precedence.RANGE)
        if self.scanner.kind == ":":
            raise self.scanner.make_error("a range has at most three parts, as in start:step:stop")
        return nodes.Range(first, step, stop, span=self.scanner.make_span(start))

    def _build_increment(
        self, op: str, target: Expression, start: int, is_prefix: bool
    ) -> nodes.Increment:
        if not isinstance(target, _ASSIGNABLE_NODES):
            hint = f"for two signs, write '{op[0]} {op[0]}'"
            raise self.scanner.make_error(f"'{op}' can only change a variable; {hint}", start)
        return nodes.Increment(op, target, is_prefix, span=self.scanner.make_span(start))

    def _extract_targets(self, left: Expression) -> tuple[Expression, ...]:
        targets = (
            left.rows[0] if isinstance(left, nodes.Matrix) and len(left.rows) == 1 else (left,)
        )
        for target in targets:
            if not isinstance(target, (*_ASSIGNABLE_NODES, nodes.Ignored)):
                reason = "only a variable, or a part of one, can be assigned to"
                raise self.scanner.make_error(reason, target.span.start)
        return targets

    def _parse_field_name(self) -> str:
        return self.scanner.expect(self.scanner.kind if self.scanner.kind in KEYWORDS else "name")

    def _parse_dotted_name(self) -> str:
        parts = [self.scanner.expect("name")]
        while self.scanner.accept("."):
            parts.append(self._parse_field_name())
        return ".".join(parts)

    def _parse_arguments(self) -> tuple[Expression, ...]:
        scanner = self.scanner
        start = scanner.start
        closing_bracket = _CLOSING_BRACKETS[scanner.kind]
        outer_mode = self._open_bracket(WhitespaceMode.IGNORED)
        self._open_index_count += 1
        args: list[Expression] = []
        has_next_argument = scanner.kind not in (closing_bracket, "eof")
        while has_next_argument:
            args.append(self._parse_argument())
            has_next_argument = scanner.accept(",")
        self._open_index_count -= 1
        self._close_bracket(start, outer_mode)
        return tuple(args)

    def _parse_rows(self) -> tuple[tuple[Expression, ...], ...]:
        scanner = self.scanner
        start = scanner.start
        outer_mode = self._open_bracket(WhitespaceMode.MATRIX)
        rows: list[list[Expression]] = [[]]
        scanner.accept(",")
        while scanner.kind not in ("]", "}", ")", "eof"):
            if scanner.accept(";", "\n"):
                rows.append([])
                scanner.accept(",")
                continue
            if scanner.kind in KEYWORDS and not self._open_index_count:
                break
            rows[-1].append(self._parse_bare_operator("!", nodes.Ignored) or self._parse_argument())
            if not (scanner.accept(",") or scanner.has_space_before or scanner.kind in (";", "\n")):
                break
        self._close_bracket(start, outer_mode)
        if scanner.kind != "=" and any(
            type(element) is nodes.Ignored for row in rows for element in row
        ):
            raise scanner.make_error(
                "a lone '~' can only stand for an output, as in [~, k] = ...", start
            )
        return tuple(tuple(row) for row in rows if row)

    def _parse_argument(self) -> Expression:
        return self._parse_bare_operator(":", nodes.Colon) or self.parse_expression()

    def _parse_bare_operator(self, kind: str, node_class: type[Expression]) -> Expression | None:
        """Parse the operator `kind` as a `node_class` if it has no operand. Else return None."""
        scanner = self.scanner
        if scanner.kind != kind or not scanner.is_followed_by(_ITEM_END):
            return None
        start = scanner.start
        scanner.advance()
        return node_class(span=scanner.make_span(start))

    def _parse_function_handle(self) -> Expression:
        scanner = self.scanner
        start = scanner.start
        scanner.advance()
        if scanner.kind != "(":
            return nodes.FunctionHandle(self._parse_dotted_name(), span=scanner.make_span(start))
        params = self._parse_variable_list()
        outer_mode = self._whitespace_mode
        if outer_mode is WhitespaceMode.MATRIX:
            self._whitespace_mode = WhitespaceMode.STATEMENT  # {@(x) x -1} has one element
        body = self.parse_expression()
        self._whitespace_mode = outer_mode
        return nodes.Lambda(params, body, span=scanner.make_span(start))

    def _parse_variable_list(self) -> tuple[nodes.Variable, ...]:
        """Parse a bracketed list of parameters or outputs. Commas between outputs are optional."""
        scanner = self.scanner
        start = scanner.start
        needs_commas = scanner.kind == "("
        outer_mode = self._open_bracket(WhitespaceMode.IGNORED)
        variables = []
        while scanner.kind in ("name", "!"):
            variables.append(self._parse_variable())
            if not scanner.accept(",") and needs_commas:
                break
        self._close_bracket(start, outer_mode)
        return tuple(variables)

    def _parse_variable(self) -> nodes.Variable:
        scanner = self.scanner
        start = scanner.start
        name = "~" if scanner.accept("!") else scanner.expect("name")
        default = self._parse_argument() if scanner.accept("=") else None
        return nodes.Variable(name, default, span=scanner.make_span(start))

    def _open_bracket(self, whitespace_mode: WhitespaceMode) -> WhitespaceMode:
        """Consume an opening bracket, and return the mode to pass to `_close_bracket`."""
        outer_mode = self._whitespace_mode
        self._consume_bracket(whitespace_mode)
        return outer_mode

    def _close_bracket(self, opening_offset: int, outer_mode: WhitespaceMode) -> None:
        scanner = self.scanner
        opening_bracket = scanner.text[opening_offset]
        if scanner.kind != _CLOSING_BRACKETS[opening_bracket]:
            if scanner.kind == "eof" or scanner.is_first_on_line(scanner.start):
                raise scanner.make_error(
                    f"this '{opening_bracket}' is never closed", opening_offset
                )
            raise scanner.make_unexpected_token_error(f"'{_CLOSING_BRACKETS[opening_bracket]}'")
        self._consume_bracket(outer_mode)

    def _consume_bracket(self, whitespace_mode: WhitespaceMode) -> None:
        self._whitespace_mode = whitespace_mode
        self.scanner.should_skip_newlines = whitespace_mode is WhitespaceMode.IGNORED
        self.scanner.advance()
