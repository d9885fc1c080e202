"""Conversion of Octave's byte strings to the characters that the translation holds."""

from dataclasses import replace
from typing import Any

from octport.execution.values import Cell

_SURROGATE_TO_LATIN1 = {0xDC00 + byte: byte for byte in range(128, 256)}


def decode_surrogates(value: Any) -> Any:
    """Decode the non-UTF-8 bytes in `value` as Latin-1, as translated file reads and `chr` do."""
    if isinstance(value, Cell):
        return replace(value, items=tuple(map(decode_surrogates, value.items)))
    return value.translate(_SURROGATE_TO_LATIN1) if isinstance(value, str) else value
