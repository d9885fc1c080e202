"""A recursive descent parser for statements and functions."""

import functools
import re
from collections.abc import Callable

from octport.syntax import nodes
from octport.syntax.commands import is_at_command, read_command_arguments
from octport.syntax.errors import ParseError
from octport.syntax.expression_parser import ExpressionParser, Precedence, WhitespaceMode
from octport.syntax.nodes import Statement
from octport.syntax.scanner import BLOCK_END_KEYWORDS, KEYWORDS, STATEMENT_SEPARATORS

_CATCH_IDENTIFIER = re.compile(r"[ \t]*+\(?[ \t]*+[A-Za-z_]\w*+[ \t]*+\)?[ \t\r]*+[,;%#\n]")
_ARGUMENTS_HEADER = re.compile(r"[ \t\r]*+(?:\(\w+\)[ \t\r]*+)?[%#\n]")


@functools.lru_cache(maxsize=32)
def parse_source(text: str) -> nodes.File:
    """Parse a script or a function file. Raise only ParseError."""
    # Whether an inner `function` is nested or a sibling depends on a later `end`, so try both.
    parser = StatementParser(text, can_nest_functions=True)
    try:
        return parser.parse_file()
    except ParseError as error:
        if not parser.has_nested_function:
            raise
        try:
            return StatementParser(text, can_nest_functions=False).parse_file()
        except ParseError as sibling_error:
            raise max(error, sibling_error, key=lambda parse_error: parse_error.line) from None


def parse_expression(text: str) -> nodes.Expression:
    """Parse one expression or assignment, never as command syntax."""
    parser = ExpressionParser(text)
    while parser.scanner.accept("\n"):
        pass
    expression = parser.parse_expression()
    while parser.scanner.accept(*STATEMENT_SEPARATORS):
        pass
    if parser.scanner.kind != "eof":
        raise parser.scanner.make_unexpected_token_error("the end of the expression")
    return expression


class StatementParser(ExpressionParser):
    def __init__(self, text: str, can_nest_functions: bool) -> None:
        super().__init__(text)
        self.has_nested_function = False
        self._can_nest_functions = can_nest_functions
        self._function_depth = 0

    def parse_file(self) -> nodes.File:
        scanner = self.scanner
        body = self._parse_block()
        if scanner.kind != "eof":
            raise scanner.make_error(f"this '{scanner.lexeme}' belongs to no open block")
        return nodes.File(body, scanner.text, span=body.span)

    def _parse_block(self) -> nodes.Block:
        scanner = self.scanner
        start = scanner.previous_end
        outer_depth = self._enter_level()
        statements: list[Statement] = []
        while True:
            statements += scanner.comments
            scanner.comments.clear()
            if self._is_at_block_end():
                break
            if scanner.kind == "\n" and scanner.is_first_on_line(scanner.start):
                statements.append(nodes.Blank(span=scanner.make_span(scanner.start, scanner.start)))
            if not scanner.accept(*STATEMENT_SEPARATORS):
                statements.append(self._parse_statement())
                if not self._is_at_statement_end(statements[-1]):
                    raise scanner.make_unexpected_token_error(
                        "an operator or the end of the statement"
                    )
        self._exit_level(outer_depth)
        return nodes.Block(tuple(statements), span=scanner.make_span(start, scanner.start))

    def _is_at_block_end(self) -> bool:
        kind = self.scanner.kind
        if kind == "function":
            return self._function_depth > 0 and not self._can_nest_functions
        return kind in BLOCK_END_KEYWORDS or kind == "eof"

    def _is_at_statement_end(self, statement: Statement) -> bool:
        is_at_separator = self.scanner.kind in STATEMENT_SEPARATORS
        return is_at_separator or self._is_at_block_end() or isinstance(statement, nodes.Function)

    def _parse_statement(self) -> Statement:
        scanner = self.scanner
        start = scanner.start
        if parse_keyword_statement := _KEYWORD_PARSERS.get(scanner.kind):
            return parse_keyword_statement(self, start)
        if scanner.kind == "classdef":
            raise scanner.make_error("classdef files are not supported")
        if scanner.kind == "name" and self._is_at_arguments_block():
            return self._parse_arguments_block(start)
        if scanner.kind == "name" and is_at_command(scanner):
            return self._parse_command(start)
        expression = self.parse_expression()
        is_printed = scanner.kind != ";"
        return nodes.ExpressionStatement(expression, is_printed, span=scanner.make_span(start))

    def _parse_command(self, start: int) -> nodes.Command:
        scanner = self.scanner
        name = scanner.lexeme
        words = read_command_arguments(scanner)
        is_printed = scanner.kind != ";"
        return nodes.Command(name, words, is_printed, span=scanner.make_span(start))

    def _expect_block_end(
        self, keyword: str, start: int, end_keywords: tuple[str, ...] = ()
    ) -> None:
        scanner = self.scanner
        end_keywords = end_keywords or ("end", f"end{keyword}")
        if scanner.accept(*end_keywords):
            return
        if scanner.kind in ("eof", "function"):
            raise scanner.make_error(f"this '{keyword}' has no '{end_keywords[0]}'", start)
        line = scanner.make_span(start).line
        raise scanner.make_unexpected_token_error(
            f"'{end_keywords[0]}' for the '{keyword}' on line {line}"
        )

    def _parse_branch(self) -> nodes.Branch:
        start = self.scanner.start
        self.scanner.advance()
        test = self.parse_expression()
        body = self._parse_block()
        return nodes.Branch(test, body, span=self.scanner.make_span(start, body.span.end))

    def _parse_if(self, start: int) -> nodes.If:
        scanner = self.scanner
        branches = [self._parse_branch()]
        while scanner.kind == "elseif":
            branches.append(self._parse_branch())
        else_body = self._parse_block() if scanner.accept("else") else None
        self._expect_block_end("if", start)
        return nodes.If(tuple(branches), else_body, span=scanner.make_span(start))

    def _parse_switch(self, start: int) -> nodes.Switch:
        scanner = self.scanner
        header = self._parse_branch()
        if header.body.code_statements:
            raise scanner.make_error(
                "expected 'case' before this code", header.body.code_statements[0].span.start
            )
        branches = []
        while scanner.kind == "case":
            branches.append(self._parse_branch())
        else_body = self._parse_block() if scanner.accept("otherwise") else None
        self._expect_block_end("switch", start)
        span = scanner.make_span(start)
        return nodes.Switch(header.test, header.body, tuple(branches), else_body, span=span)

    def _parse_for(self, start: int) -> nodes.For:
        scanner = self.scanner
        keyword = scanner.expect(scanner.kind)
        opening_offset = scanner.start
        outer_mode = self._open_bracket(WhitespaceMode.IGNORED) if scanner.kind == "(" else None
        target = self.parse_expression(Precedence.ASSIGN)
        self._extract_targets(target)
        scanner.expect("=")
        iterable = self.parse_expression()
        if outer_mode:
            if keyword == "parfor" and scanner.accept(","):
                self.parse_expression()  # the number of workers, which Octave ignores too
            self._close_bracket(opening_offset, outer_mode)
        body = self._parse_block()
        self._expect_block_end(keyword, start)
        return nodes.For(target, iterable, body, span=scanner.make_span(start))

    def _parse_while(self, start: int) -> nodes.While:
        branch = self._parse_branch()
        self._expect_block_end("while", start)
        return nodes.While(branch.test, branch.body, span=self.scanner.make_span(start))

    def _parse_do_until(self, start: int) -> nodes.DoUntil:
        self.scanner.advance()
        body = self._parse_block()
        self._expect_block_end("do", start, ("until",))
        test = self.parse_expression()
        return nodes.DoUntil(body, test, span=self.scanner.make_span(start))

    def _parse_jump(self, start: int) -> nodes.Jump:
        keyword = self.scanner.kind
        self.scanner.advance()
        return nodes.Jump(keyword, span=self.scanner.make_span(start))

    def _parse_try(self, start: int) -> nodes.Try:
        scanner = self.scanner
        scanner.advance()
        body = self._parse_block()
        error_name = None
        has_name = scanner.is_followed_by(_CATCH_IDENTIFIER)
        if scanner.accept("catch") and has_name and scanner.kind not in KEYWORDS:
            error_name = self._parse_error_name()
        handler = self._parse_optional_block(body)
        self._expect_block_end("try", start, ("end", "end_try_catch"))
        return nodes.Try(body, error_name, handler, span=scanner.make_span(start))

    def _parse_error_name(self) -> str:
        is_parenthesized = self.scanner.accept("(")
        name = self.scanner.expect("name")
        if is_parenthesized:
            self.scanner.expect(")")
        return name

    def _parse_unwind_protect(self, start: int) -> nodes.UnwindProtect:
        scanner = self.scanner
        scanner.advance()
        body = self._parse_block()
        scanner.accept("unwind_protect_cleanup")
        cleanup = self._parse_optional_block(body)
        self._expect_block_end("unwind_protect", start, ("end", "end_unwind_protect"))
        return nodes.UnwindProtect(body, cleanup, span=scanner.make_span(start))

    def _parse_optional_block(self, first_block: nodes.Block) -> nodes.Block:
        """Parse the block after `first_block`. It is empty if its keyword was omitted."""
        if self.scanner.start == first_block.span.end:
            return nodes.Block(
                (), span=self.scanner.make_span(first_block.span.end, first_block.span.end)
            )
        return self._parse_block()

    def _parse_declaration(self, start: int) -> nodes.Declare:
        scanner = self.scanner
        keyword = scanner.expect(scanner.kind)
        variables = [self._parse_variable()]
        while scanner.kind == "name":
            variables.append(self._parse_variable())
        return nodes.Declare(keyword, tuple(variables), span=scanner.make_span(start))

    def _parse_function(self, start: int) -> nodes.Function:
        scanner = self.scanner
        if self._function_depth > 0:
            self.has_nested_function = True
        scanner.advance()
        outputs: tuple[nodes.Variable, ...] = ()
        if scanner.kind == "[":
            outputs = self._parse_variable_list()
            scanner.expect("=")
        name_start = scanner.start
        name = self._parse_function_name()
        if not outputs and scanner.kind == "=":
            outputs = (nodes.Variable(name, span=scanner.make_span(name_start)),)
            scanner.advance()
            name = self._parse_function_name()
        params = self._parse_variable_list() if scanner.kind == "(" else ()
        self._function_depth += 1
        body = self._parse_block()
        self._function_depth -= 1
        if self._can_nest_functions and (scanner.kind != "eof" or self.has_nested_function):
            self._expect_block_end("function", start)
            return nodes.Function(name, params, outputs, body, span=scanner.make_span(start))
        if scanner.kind == "function":
            body = self._move_help_to_next_function(body)
        return nodes.Function(
            name, params, outputs, body, span=scanner.make_span(start, body.span.end)
        )

    def _move_help_to_next_function(self, body: nodes.Block) -> nodes.Block:
        """Remove the final full-line comments from `body`, and queue them for the next function."""
        statements = list(body.statements)
        while (
            statements
            and isinstance(last := statements[-1], nodes.Comment)
            and not last.is_trailing
        ):
            statements.pop()
            self.scanner.comments.append(last)
        self.scanner.comments.reverse()
        return nodes.Block(tuple(statements), span=body.span)

    def _parse_function_name(self) -> str:
        # An old-style class defines `end` in a function of that name.
        return "end" if self.scanner.accept("end") else self._parse_dotted_name()

    def _is_at_arguments_block(self) -> bool:
        is_keyword = self._function_depth > 0 and self.scanner.lexeme == "arguments"
        return is_keyword and self.scanner.is_followed_by(_ARGUMENTS_HEADER)

    def _parse_arguments_block(self, start: int) -> nodes.Arguments:
        scanner = self.scanner
        scanner.advance()
        if scanner.kind == "(":
            self._parse_variable_list()
        variables = []
        while not self._is_at_block_end():
            if not scanner.accept(*STATEMENT_SEPARATORS):
                variables.append(self._parse_argument_declaration())
        self._expect_block_end("arguments", start)
        return nodes.Arguments(tuple(variables), span=scanner.make_span(start))

    def _parse_argument_declaration(self) -> nodes.Variable:
        """Parse `name (size) class {validators} = default`, in which only `name` is required."""
        scanner = self.scanner
        start = scanner.start
        name = self._parse_dotted_name()
        if scanner.kind == "(":
            self._parse_arguments()
        if scanner.kind == "name":
            self._parse_dotted_name()
        if scanner.kind == "{":
            self._parse_rows()
        default = self.parse_expression() if scanner.accept("=") else None
        return nodes.Variable(name, default, span=scanner.make_span(start))


_KEYWORD_PARSERS: dict[str, Callable[[StatementParser, int], Statement]] = {
    "if": StatementParser._parse_if,
    "switch": StatementParser._parse_switch,
    "for": StatementParser._parse_for,
    "parfor": StatementParser._parse_for,
    "while": StatementParser._parse_while,
    "do": StatementParser._parse_do_until,
    "try": StatementParser._parse_try,
    "unwind_protect": StatementParser._parse_unwind_protect,
    "break": StatementParser._parse_jump,
    "continue": StatementParser._parse_jump,
    "return": StatementParser._parse_jump,
    "global": StatementParser._parse_declaration,
    "persistent": StatementParser._parse_declaration,
    "function": StatementParser._parse_function,
}
