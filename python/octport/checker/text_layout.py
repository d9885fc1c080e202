"""The layout of paragraphs and tables in a text report."""

import textwrap
from collections.abc import Sequence

_TEXT_WIDTH = 100


def format_table(rows: Sequence[tuple[str, str, str]]) -> str:
    name_width = max((len(name) for name, _, _ in rows), default=0)
    status_width = max((len(status) for _, status, _ in rows), default=0)
    return "\n".join(
        f"{name:{name_width}}  {status:{status_width}}  {summary}".rstrip()
        for name, status, summary in rows
    )


def wrap_text(text: str) -> str:
    if "\n" in text or "--args" in text:  # it contains text to copy into a shell
        return text
    return textwrap.fill(
        text, _TEXT_WIDTH, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
    )


def join_paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))
