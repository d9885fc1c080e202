"""The patterns and values of number and string literals."""

import math
import re

_DIGITS = r"[0-9][0-9_]*+"
# In `1./x` the dot belongs to the operator, and in `1...` to the continuation.
_DECIMAL = rf"(?:{_DIGITS}(?:\.(?![*/\\^']|\.\.)(?:{_DIGITS})?)?|\.{_DIGITS})"
_INTEGER = r"0(?:[xX][0-9a-fA-F][0-9a-fA-F_]*|[bB][01][01_]*)(?:[su](?:8|16|32|64))?"
NUMBER_PATTERN = rf"{_INTEGER}|{_DECIMAL}(?:[eEdD][-+]?{_DIGITS})?[ijIJ]?"

_LINE_CONTINUATION = r"(?:\\|\.\.\.[ \t]*+)\r?\n"
STRING_PATTERN = re.compile(rf"""'(?:[^'\n]|'')*+'|"(?:{_LINE_CONTINUATION}|[^"\\\n]|""|\\.)*+\"""")

_ESCAPE = re.compile(rf'""|{_LINE_CONTINUATION}|\\(?:([0-7]{{1,3}})|x([0-9a-fA-F]+)|(.))')
_CONTROL_CHARACTERS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))


def parse_number_literal(text: str) -> float | complex:
    text = text.replace("_", "").lower()
    if text.startswith(("0x", "0b")):
        return _parse_integer_literal(text)
    text = text.replace("d", "e")
    return complex(0, float(text[:-1])) if text[-1] in "ij" else float(text)


def _parse_integer_literal(text: str) -> float:
    digits, signed_suffix, bit_width = text.partition("u")[0].partition("s")
    value = int(digits, 0)
    if signed_suffix and value >> (int(bit_width) - 1):
        value -= 1 << int(bit_width)
    return float(value) if value.bit_length() <= 64 else math.inf


def parse_string_literal(text: str) -> str:
    if text[0] == "'":
        return text[1:-1].replace("''", "'")
    return _ESCAPE.sub(_decode_escape, text[1:-1])


def _decode_escape(escape: re.Match[str]) -> str:
    octal, hexadecimal, letter = escape.groups()
    if octal or hexadecimal:
        return chr((int(octal, 8) if octal else int(hexadecimal, 16)) % 256)
    if letter:
        return _CONTROL_CHARACTERS.get(letter, letter)
    return '"' if escape[0] == '""' else ""
