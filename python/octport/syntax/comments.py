"""Removing comments from Octave source, including source that does not parse."""

import functools

from octport.syntax.literals import STRING_PATTERN
from octport.syntax.scanner import Scanner

_OPERAND_ENDS = frozenset({"name", "number", "end", ")", "]", "}", "'", ".'", '"'})


@functools.lru_cache(maxsize=512)
def strip_comments(text: str, *, keep_strings: bool = True) -> str:
    """Return `text` without comments and with continued lines joined. Never raises ParseError.

    If `keep_strings` is false, each string literal is replaced by an empty one.
    """
    scanner = Scanner(text)
    fragments = []
    while scanner.kind != "eof":
        skipped = text[scanner.previous_end : scanner.start]
        fragments.append(" " if skipped.strip() else skipped)
        if _starts_string(scanner) and (literal := STRING_PATTERN.match(text, scanner.start)):
            fragments.append(literal[0] if keep_strings else "''")
            scanner.skip_to(literal.end())
        else:
            fragments.append(scanner.lexeme)
            scanner.advance()
    return "".join(fragments)


def _starts_string(scanner: Scanner) -> bool:
    """Return whether a string starts here. A `'` directly after an operand is a transpose."""
    if scanner.kind == "'":
        return scanner.has_space_before or scanner.previous_kind not in _OPERAND_ENDS
    return scanner.kind == '"'
