"""An on-demand tokenizer for Octave source.

The meaning of a quote, a space or a line break depends on the grammar, so the scanner only reports
them. The parser decides when to scan a string literal or a command's arguments.
"""

import re
from bisect import bisect_right

from octport.syntax.errors import ParseError
from octport.syntax.literals import NUMBER_PATTERN, STRING_PATTERN
from octport.syntax.nodes import Comment, Span

BLOCK_END_KEYWORDS = frozenset(
    {"end", "endif", "endfor", "endparfor", "endwhile", "endswitch", "endfunction", "until"}
    | {"end_try_catch", "end_unwind_protect", "endarguments"}
    | {"else", "elseif", "case", "otherwise", "catch", "unwind_protect_cleanup"}
)
KEYWORDS = BLOCK_END_KEYWORDS | frozenset(
    {"if", "for", "parfor", "while", "do", "switch", "try", "unwind_protect", "function"}
    | {"break", "continue", "return", "global", "persistent", "classdef"}
)

STATEMENT_SEPARATORS = (";", ",", "\n")
OPERATOR_PATTERN = r"\+\+|--|&&|\|\||\.?'|(?:\.?(?:\*\*|[-+*/\\^])|[<>=!~&|])=?|[:@]"
_OPERATOR_ALIASES = {"~": "!", "~=": "!=", "**": "^", ".**": ".^", "**=": "^=", ".**=": ".^="}
_OPERATOR_ALIASES |= {".+": "+", ".-": "-", ".+=": "+=", ".-=": "-="}

_TOKEN = re.compile(
    rf"""[ \t\r]*+(?:
      (?P<name>[A-Za-z_$][A-Za-z0-9_$]*)
    | (?P<number>{NUMBER_PATTERN})
    | (?P<comment>[%\#].*)
    | (?P<continuation>\.\.\..*\n?|\\[ \t\r]*+\n)
    | (?P<symbol>{OPERATOR_PATTERN}|[\s\S])
    | (?P<eof>)
    )""",
    re.VERBOSE,
)
_BLOCK_COMMENT_DELIMITER = re.compile(r"[ \t]*[%#]([{}])[ \t\r]*")
_LINE = re.compile(r".*")
_MAX_QUOTED_TOKEN_LENGTH = 40


class Scanner:
    """A cursor on the current token.

    Its `kind` is "name", "number", "eof", or else the keyword or symbol itself.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self.kind = self.previous_kind = "\n"
        self.start = self.end = self.previous_end = 0
        self.should_skip_newlines = False
        self.comments: list[Comment] = []
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", text))]
        self.advance()

    @property
    def lexeme(self) -> str:
        return self.text[self.start : self.end]

    @property
    def has_space_before(self) -> bool:
        return self.start > self.previous_end

    @property
    def has_space_after(self) -> bool:
        return self.text.startswith((" ", "\t"), self.end)

    def advance(self) -> None:
        """Move to the next token, and append any comments before it to `comments`."""
        position = self.previous_end = self.end
        self.previous_kind = self.kind
        while match := _TOKEN.match(self.text, position):
            kind = str(match.lastgroup)
            start, position = match.span(kind)
            if kind == "symbol":
                kind = _OPERATOR_ALIASES.get(match[kind], match[kind])
                if kind == "\n" and self.should_skip_newlines:
                    continue
            elif kind == "name" and match[kind] in KEYWORDS:
                kind = match[kind]
            elif kind == "comment":
                position = self._scan_comment(start, position)
                continue
            elif kind == "continuation":
                if comment_text := match[kind][len("...") :].strip():
                    self._record_comment(start, position, comment_text, is_trailing=True)
                continue
            self.kind, self.start, self.end = kind, start, position
            return

    def skip_to(self, end: int) -> None:
        """Extend the current token to the offset `end`, and advance past it."""
        self.end = end
        self.advance()

    def accept(self, *kinds: str) -> bool:
        if is_match := self.kind in kinds:
            self.advance()
        return is_match

    def expect(self, kind: str) -> str:
        lexeme = self.lexeme
        if not self.accept(kind):
            raise self.make_unexpected_token_error("a name" if kind == "name" else f"'{kind}'")
        return lexeme

    def is_followed_by(self, pattern: re.Pattern[str]) -> bool:
        """Return whether `pattern` matches directly after the current token."""
        return pattern.match(self.text, self.end) is not None

    def scan_string_literal(self, start: int) -> str:
        """Return the source of the string literal whose opening quote is at the offset `start`."""
        if match := STRING_PATTERN.match(self.text, start):
            return match[0]
        raise self.make_error(f"this text has no closing {self.text[start]}", start)

    def is_first_on_line(self, offset: int) -> bool:
        line_start = self._line_starts[bisect_right(self._line_starts, offset) - 1]
        return not self.text[line_start:offset].strip()

    def make_span(self, start: int, end: int | None = None) -> Span:
        """Return the span from `start` to `end`, by default the end of the previous token."""
        line = bisect_right(self._line_starts, start)
        column = start - self._line_starts[line - 1] + 1
        return Span(start, self.previous_end if end is None else end, line, column)

    def make_error(self, reason: str, offset: int | None = None) -> ParseError:
        span = self.make_span(self.start if offset is None else offset)
        return ParseError(reason, span.line, span.column)

    def make_unexpected_token_error(self, expected: str) -> ParseError:
        descriptions = {"eof": "the end of the code", "\n": "the end of the line"}
        actual = descriptions.get(self.kind, repr(self.lexeme[:_MAX_QUOTED_TOKEN_LENGTH]))
        if not self.lexeme.isascii():
            actual += f" (U+{ord(self.lexeme):04X}, which Octave allows only in text and comments)"
        return self.make_error(f"expected {expected}, but found {actual}")

    def _scan_comment(self, start: int, end: int) -> int:
        """Record a comment, and return the offset at which to resume scanning.

        A full-line comment also consumes its line break.
        """
        is_trailing = not self.is_first_on_line(start)
        delimiter = _BLOCK_COMMENT_DELIMITER.fullmatch(self.text, start, end)
        if delimiter and delimiter[1] == "{":
            return self._scan_block_comment(end + 1)
        self._record_comment(start, end, self.text[start:end], is_trailing)
        return end if is_trailing else end + 1

    def _scan_block_comment(self, start: int) -> int:
        depth = 1
        while depth and start < len(self.text) and (line := _LINE.match(self.text, start)):
            if delimiter := _BLOCK_COMMENT_DELIMITER.fullmatch(line[0]):
                depth += 1 if delimiter[1] == "{" else -1
            else:
                self._record_comment(start, line.end(), " " + line[0], is_trailing=False)
            start = line.end() + 1
        return start

    def _record_comment(self, start: int, end: int, text: str, is_trailing: bool) -> None:
        text = text.lstrip("%#").rstrip()
        self.comments.append(Comment(text, is_trailing, span=self.make_span(start, end)))
