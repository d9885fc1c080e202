"""Replacement of ranges in source text."""

from collections.abc import Iterable

# (start, end, replacement) replaces `text[start:end]`.
type TextEdit = tuple[int, int, str]


def apply_text_edits(text: str, edits: Iterable[TextEdit]) -> str:
    """Return `text` with `edits` applied. Edits of the same range keep their order."""
    fragments = []
    offset = 0
    for start, end, replacement in sorted(edits, key=lambda edit: edit[:2]):
        fragments += [text[offset:start], replacement]
        offset = end
    return "".join([*fragments, text[offset:]])
