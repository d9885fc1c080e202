"""Command syntax, in which the words after a name are string arguments, as in `hold on`."""

import re

from octport.syntax.literals import parse_string_literal
from octport.syntax.scanner import KEYWORDS, OPERATOR_PATTERN, STATEMENT_SEPARATORS, Scanner

_CONSTANT_NAMES = frozenset({"e", "pi", "I", "i", "J", "j", "Inf", "inf", "NaN", "nan"})
# `a -b` is a command, but `a - b`, `a (b)` and `a =b` are not.
_FIRST_ARGUMENT = re.compile(
    rf"""(?:[ \t]|\.\.\..*\n)++
    (?: ['"@] | (?! =[^=] | [(\[{{,;%\#\r\\] | \.' | (?>{OPERATOR_PATTERN})[ \t] ) . )""",
    re.VERBOSE,
)
_UNAMBIGUOUS_FIRST_ARGUMENT = re.compile(r"""[ \t]++['"\w]""")
_ARGUMENT_FRAGMENT = re.compile(r"\.\.\..*\n?|[ \t\r]+|[^%#\n]")


def is_at_command(scanner: Scanner) -> bool:
    """Return whether the current name token, which begins a statement, begins a command."""
    # Directly after a condition, as in `if (x) n +=1; end`, an operator is never an argument.
    follows_separator = (
        scanner.previous_kind in STATEMENT_SEPARATORS or scanner.previous_kind in KEYWORDS
    )
    argument_pattern = _FIRST_ARGUMENT if follows_separator else _UNAMBIGUOUS_FIRST_ARGUMENT
    return scanner.is_followed_by(argument_pattern) and scanner.lexeme not in _CONSTANT_NAMES


def read_command_arguments(scanner: Scanner) -> tuple[str, ...]:
    """Advance `scanner` past a command, and return the words after its name."""
    words: list[list[str]] = [[]]
    position = end = scanner.end
    bracket_depth = 0
    while match := _ARGUMENT_FRAGMENT.match(scanner.text, position):
        fragment = match[0]
        if fragment == ";" or (fragment == "," and not bracket_depth):
            break
        position = match.end()
        if fragment.startswith("...") or (fragment.isspace() and not bracket_depth):
            words.append([])
            continue
        if fragment in "'\"" and not bracket_depth:
            literal = scanner.scan_string_literal(match.start())
            fragment = parse_string_literal(literal)
            position = match.start() + len(literal)
        elif fragment in "([{":
            bracket_depth += 1
        elif fragment in ")]}":
            bracket_depth -= 1
        words[-1].append(fragment)
        end = position
    scanner.skip_to(end)
    return tuple(filter(None, map("".join, words)))
