"""Align the statements of an original with those of its port."""

import io
import re
import tokenize
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from octport.syntax import find_help_comments, parse_source

_SYNONYMS = {
    "function": "def",
    "elseif": "elif",
    "error": "raise",
    "printf": "print",
    "length": "len",
    "size": "shape",
    "lambda_": "lambda",
}
_SINGLE_LANGUAGE_MARKER = re.compile(r"[#%] (Python|Octave) only\b")
_MIN_SIMILARITY = 0.2
_FIRST_TOKEN_BONUS = 0.5


class ListingLine(NamedTuple):
    """A statement, a comment or a blank line. A statement may span several lines."""

    number: int
    text: str


class LinePair(NamedTuple):
    octave: ListingLine | None
    python: ListingLine | None

    @property
    def is_matched(self) -> bool:
        return None not in self

    @property
    def has_code(self) -> bool:
        return any(line and line.text.strip() for line in self)


def align_lines(octave_source: str, python_source: str) -> list[LinePair]:
    """Return the lines of both sources in order, with similar lines paired.

    The Octave help text and the Python docstrings are omitted.
    """
    octave_lines = list(_iter_octave_lines(octave_source))
    python_lines = list(_iter_python_lines(python_source))
    octave_tokens = [_extract_match_tokens(line) for line in octave_lines]
    python_tokens = [_extract_match_tokens(line) for line in python_lines]

    @cache
    def align_suffixes(i: int, j: int) -> tuple[float, tuple[LinePair, ...]]:
        """Return the total similarity and the pairs of the best alignment from lines i and j."""
        steps = []
        if i < len(octave_lines) and j < len(python_lines):
            similarity = _compute_similarity(octave_tokens[i], python_tokens[j])
            if similarity >= _MIN_SIMILARITY:
                steps.append(
                    (
                        similarity,
                        LinePair(octave_lines[i], python_lines[j]),
                        align_suffixes(i + 1, j + 1),
                    )
                )
        if i < len(octave_lines):
            steps.append((0.0, LinePair(octave_lines[i], None), align_suffixes(i + 1, j)))
        if j < len(python_lines):
            steps.append((0.0, LinePair(None, python_lines[j]), align_suffixes(i, j + 1)))
        alignments = [
            (gain + suffix_total, (pair, *suffix_pairs))
            for gain, pair, (suffix_total, suffix_pairs) in steps
        ]
        return max(alignments, key=lambda alignment: alignment[0], default=(0.0, ()))

    _, pairs = align_suffixes(0, 0)
    return list(pairs)


def _iter_octave_lines(source: str) -> Iterator[ListingLine]:
    help_line_numbers = {comment.span.line for comment in find_help_comments(parse_source(source))}
    for number, text in enumerate(source.splitlines(), start=1):
        if number not in help_line_numbers:
            yield ListingLine(number, text)


def _iter_python_lines(source: str) -> Iterator[ListingLine]:
    lines = source.splitlines()
    start_line = 1
    bracket_depth = 0
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type == tokenize.OP and token.string in "([{":
            bracket_depth += 1
        elif token.type == tokenize.OP and token.string in ")]}":
            bracket_depth -= 1
        elif token.type in (tokenize.NEWLINE, tokenize.NL) and bracket_depth == 0:
            text = "\n".join(lines[start_line - 1 : token.start[0]])
            if not text.lstrip().startswith('"""'):
                yield ListingLine(start_line, text)
            start_line = token.start[0] + 1


def _extract_match_tokens(line: ListingLine) -> list[str]:
    """Return the identifiers in `line`, or none if only one language needs that line."""
    text = line.text.strip()
    if _SINGLE_LANGUAGE_MARKER.search(text) or text.startswith(("import ", "from ")):
        return []
    if not text:
        return ["<blank>"]
    names = re.findall(r"[A-Za-z_]\w*", re.sub(r"\b(np|plt)\.(linalg\.)?", "", text))
    return [_SYNONYMS.get(name, name) for name in names]


def _compute_similarity(octave_tokens: Sequence[str], python_tokens: Sequence[str]) -> float:
    """Return the Dice coefficient of the token sets, plus a bonus if the first tokens match."""
    if not octave_tokens or not python_tokens:
        return 0.0
    if octave_tokens == python_tokens == ["<blank>"]:
        return _MIN_SIMILARITY
    octave_set, python_set = set(octave_tokens), set(python_tokens)
    dice_coefficient = 2 * len(octave_set & python_set) / (len(octave_set) + len(python_set))
    bonus = _FIRST_TOKEN_BONUS if octave_tokens[0] == python_tokens[0] else 0.0
    return dice_coefficient + bonus
