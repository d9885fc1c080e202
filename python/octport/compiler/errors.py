"""Errors for code that cannot be translated, and the record of an untranslated statement."""

from typing import NamedTuple


class UnsupportedError(Exception):
    """The current statement has no reliable translation. The message gives the reason."""


class UnresolvedTypeError(UnsupportedError):
    """A type is needed before it is inferred, such as the result type of a recursive call."""


class UntranslatedStatement(NamedTuple):
    file: str
    line: int
    reason: str
