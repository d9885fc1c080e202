"""Decoding users' text files."""

import codecs
import io
import json
from typing import TextIO

from octport.errors import OctportError

# The character that replaces an undecodable byte.
REPLACEMENT_CHARACTER = "\ufffd"
ENCODING_HELP = "the encoding of text that is not UTF-8 or UTF-16, such as latin-1, cp1252 or gbk"


def open_text(file: io.BufferedReader, encoding: str | None = None) -> TextIO:
    """Decode `file` as `encoding`, or else as its byte-order mark declares, or else as UTF-8."""
    encoding = resolve_encoding(encoding) or json.detect_encoding(file.peek(4))
    return io.TextIOWrapper(file, encoding=encoding, errors="replace")


def resolve_encoding(encoding: str | None) -> str | None:
    """Return the codec for a user's `--encoding`. Raise OctportError if there is none."""
    if encoding is None:
        return None
    try:
        "a".encode(encoding)  # also rejects codecs that are not for text, such as base64
    except LookupError, ValueError:
        raise OctportError(
            f"--encoding must name a text encoding such as latin-1, cp1252 or gbk, not {encoding!r}"
        ) from None
    name = codecs.lookup(encoding).name
    return "utf-8-sig" if name == "utf-8" else name
