"""Joining the lines of a row whose quoted cell contains line breaks."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from octport.fitting.readers.chunks import Chunk

# A lone quote before a separator is a ditto mark, and 5" is a unit. Neither opens a cell.
_QUOTED_CELL = re.compile(r'(?:^|(?<=[,;\t|]))"(?![,;\t|]|$)(?:[^"]|"")*+(?P<closing_quote>"?)')
_MAX_ROW_LINES = 100


def join_multiline_rows(chunks: Iterable[Chunk], notes: list[str]) -> Iterator[Chunk]:
    """Yield `chunks` with each row on its first line. Blank lines preserve the line numbers."""
    pending: list[str] = []  # the lines of a row whose cell is still open
    has_note = False
    next_line_number = 0
    for chunk in chunks:
        if not pending and not _has_unbalanced_line(chunk.text):
            yield chunk
            continue
        first_line_number = chunk.first_line_number - len(pending)
        lines: list[str] = []
        for line in chunk.text.removesuffix("\n").split("\n"):
            pending.append(line)
            row = " ".join(pending)
            if all(cell["closing_quote"] for cell in _QUOTED_CELL.finditer(row)):
                if len(pending) > 1 and not has_note:
                    has_note = True
                    number = first_line_number + len(lines)
                    notes.append(f"A quoted cell in line {number} continues on the next line.")
                lines += [row] + [""] * (len(pending) - 1)
            elif len(pending) < _MAX_ROW_LINES:
                continue
            else:
                lines += pending
            pending = []
        next_line_number = first_line_number + len(lines)
        yield Chunk(first_line_number, "".join(f"{line}\n" for line in lines))
    if pending:
        yield Chunk(next_line_number, "\n".join(pending))


def _has_unbalanced_line(text: str) -> bool:
    """Return whether a line of `text` ends after an odd number of double quotes."""
    if '"' not in text:
        return False
    data = np.frombuffer(text.encode(), np.uint8)
    quote_offsets, newline_offsets = (np.flatnonzero(data == ord(character)) for character in '"\n')
    return bool((np.searchsorted(quote_offsets, newline_offsets) % 2).any())
