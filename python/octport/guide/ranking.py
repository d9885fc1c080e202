"""Rank library entries by how well they match a query.

render/templates/guide.js implements the same ranking for the HTML page.
"""

import re
from collections.abc import Sequence

from octport.guide.aliases import get_entry_aliases
from octport.guide.serialization import format_python_with_imports
from octport.library import Entry, load_all_entries
from octport.library.pattern_variables import load_pattern_variables

# Ties go to the shortest entry. An entry with `wrong_python` counts as this many characters fewer.
TRAP_BONUS = 15
_CALLED_FUNCTION = re.compile(r"(?:\[[\w, ~]+\] = )?(\w+)")
_TOKEN = re.compile(r"\.?\w+(?:-[a-z]\w*)*|\S")  # k-means is a word, not a subtraction


def tokenize_code(source: str) -> list[str]:
    return _TOKEN.findall(source.removesuffix(";"))


def rank_entries(words: Sequence[str], query_tokens: Sequence[str]) -> list[Entry]:
    """Return the entries that best match `query_tokens` as code, then those with most `words`."""
    entries = load_all_entries()
    word_scores = {entry: [_score_word(entry, word) for word in words] for entry in entries}
    word_counts = {entry: len(words) - word_scores[entry].count(0) for entry in entries}
    token_counts = {entry: _score_code(entry, query_tokens) for entry in entries}
    max_word_count = max(1, *word_counts.values())
    max_token_count = max(1, *token_counts.values())
    matches = [
        entry
        for entry in entries
        if token_counts[entry] == max_token_count or word_counts[entry] == max_word_count
    ]

    def compute_sort_key(entry: Entry) -> tuple[bool, bool, bool, int, int]:
        is_code_match = token_counts[entry] == max_token_count
        is_exact = entry.octave.lower().replace(" ", "") == "".join(words)
        total_score = sum(word_scores[entry])
        return is_code_match, bool(entry.note), is_exact, total_score, _score_brevity(entry)

    return sorted(matches, key=compute_sort_key, reverse=True)


def _score_brevity(entry: Entry) -> int:
    bonus = TRAP_BONUS if entry.wrong_python else 0
    return bonus - len(entry.octave) - len(format_python_with_imports(entry))


def _score_code(entry: Entry, query_tokens: Sequence[str]) -> int:
    """Return the number of shared tokens in the language that matches better."""
    return max(
        _count_shared_tokens(query_tokens, entry.octave),
        _count_shared_tokens(query_tokens, format_python_with_imports(entry)),
    )


def _count_shared_tokens(query_tokens: Sequence[str], source: str) -> int:
    """Return the number of equal tokens, or 0 unless the rest are variables or numbers."""
    if len(query_tokens) < 2:
        return 0
    tokens = tokenize_code(source)
    if len(tokens) != len(query_tokens):
        return 0
    shared_count = 0
    for query_token, token in zip(query_tokens, tokens, strict=True):
        is_variable = token in load_pattern_variables()
        is_wildcard = is_variable or token.isdecimal()
        if query_token == token.lower() and not is_variable:
            if token not in "()":  # or any call would match an indexing entry
                shared_count += 1
        elif not (is_wildcard and query_token.replace("_", "").isalnum()):
            return 0
    return shared_count


def _score_word(entry: Entry, word: str) -> int:
    """Return the score of the most significant match of `word` in `entry`, or 0 if none."""
    octave = entry.octave.lower()
    python = format_python_with_imports(entry).lower()
    note = entry.note.lower()
    wrong_python = entry.wrong_python.lower()
    aliases = get_entry_aliases(entry)
    fields = (octave, python, note, wrong_python, entry.cause, entry.topic, aliases)
    if not any(word in field for field in fields):
        return 0
    prefix_pattern = _get_boundary_pattern(word[0]) + re.escape(word)
    word_pattern = re.compile(prefix_pattern + _get_boundary_pattern(word[-1]))
    call_match = _CALLED_FUNCTION.match(octave)
    # A rule documents the called function itself, so it outranks an idiom that only uses it.
    call_score = 60 if entry.output_types else 40
    conditions_by_score = {
        call_score: call_match and call_match[1] == word,
        30: word in aliases,
        20: word_pattern.search(octave),
        16: word_pattern.search(python),
        8: word_pattern.search(note) or word == entry.cause,
        4: word in octave or word in python,
        3: re.search(prefix_pattern, note),
        2: word_pattern.search(wrong_python),
        1: word == entry.topic,
    }
    return max((score for score, condition in conditions_by_score.items() if condition), default=0)


def _get_boundary_pattern(character: str) -> str:
    """Require a word boundary only next to a letter or digit, so that `.*` and `(:)` can match."""
    return r"\b" if character.isalnum() else ""
