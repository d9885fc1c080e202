"""Look up a query among the library entries, lessons and port pairs."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher, get_close_matches
from typing import NamedTuple

from octport.guide.aliases import get_entry_aliases, get_port_pair_aliases, normalize_name
from octport.guide.ranking import rank_entries, tokenize_code
from octport.library import Entry, Lesson, load_all_entries, load_lessons
from octport.resources import ORIGINALS_DIRECTORY

STOP_WORDS = {"a", "an", "the", "how", "do", "i", "to", "of", "in", "is", "what", "two"}
_MAX_QUERY_WORDS = 12
_MAX_WORD_LENGTH = 60
_MAX_SUGGESTIONS = 3
_MIN_SIMILARITY = 0.1
_SIMILARITY_MARGIN = 0.1  # how much less similar than the best a suggestion may be
_MIN_STEM_LENGTH = 4


class SearchResult(NamedTuple):
    entries: Sequence[Entry]
    lesson: Lesson | None = None  # set if the query names a cause
    suggestions: Sequence[str] = ()  # known words that were searched instead of an unknown one
    port_pair_name: str = ""  # set if the query names a bundled function


def search_guide(query: str) -> SearchResult:
    """Return the entries whose code or note matches `query`, best first, or all if it is blank."""
    words = _split_query(query)
    if not words:
        return SearchResult(load_all_entries())
    if lesson := load_lessons().get("-".join(words).replace("_", "-")):
        entries = lesson.entries + _find_entries_using(lesson.cause)
        return SearchResult(list(dict.fromkeys(entries)), lesson)

    keywords = [word.removesuffix("()") or word for word in words if word not in STOP_WORDS]
    keywords = keywords or words
    port_pair_name = _find_port_pair_name("".join(keywords))
    entries = rank_entries(keywords, tokenize_code(" ".join(words)))
    if entries or port_pair_name:
        return SearchResult(entries, port_pair_name=port_pair_name)
    return _search_similar_words(max(keywords, key=len))


def _split_query(query: str) -> list[str]:
    words = query.lower().replace("numpy.", "np.").split()
    return [word[:_MAX_WORD_LENGTH] for word in words[:_MAX_QUERY_WORDS]]


def _find_port_pair_name(alias: str) -> str:
    """Return the name of the bundled function that has `alias`, or "" if none has."""
    for path in ORIGINALS_DIRECTORY.glob("*.m"):
        if normalize_name(alias) in get_port_pair_aliases(path.stem):
            return path.stem
    return ""


def _search_similar_words(unknown_word: str) -> SearchResult:
    suggestions = _suggest_words(unknown_word)
    entries = [entry for word in suggestions for entry in search_guide(word).entries]
    lesson = load_lessons().get(suggestions[0]) if suggestions else None
    return SearchResult(list(dict.fromkeys(entries)), lesson, suggestions)


def _find_entries_using(word: str) -> list[Entry]:
    return [entry for entry in load_all_entries() if word in entry.python]


def _suggest_words(word: str) -> list[str]:
    """Return the longest known prefix of `word`, or else the most similar known words."""
    vocabulary = _build_vocabulary()
    callee = word.partition("(")[0]
    word = callee.rpartition(".")[2] or word  # np.stdev(x) becomes stdev
    prefixes = (word[:length] for length in range(len(word), _MIN_STEM_LENGTH - 1, -1))
    for prefix in (word, *prefixes):  # sorting becomes sort
        if prefix in vocabulary:
            return [prefix]

    matches = get_close_matches(word, vocabulary, _MAX_SUGGESTIONS, _MIN_SIMILARITY)
    similarities = {match: SequenceMatcher(None, match, word).ratio() for match in matches}
    return [
        match
        for match in matches
        if similarities[match] > similarities[matches[0]] - _SIMILARITY_MARGIN
    ]


def _build_vocabulary() -> set[str]:
    texts = (
        text
        for entry in load_all_entries()
        for text in (entry.octave, entry.python, entry.note, *get_entry_aliases(entry))
    )
    words = re.findall(r"[a-z]\w{2,}", " ".join(texts).lower())
    return {*words, *load_lessons()} - STOP_WORDS
