"""Similarity scores for identifiers."""

import re
from difflib import SequenceMatcher

# Names with a shared word score from this base, plus up to the range for sharing all words.
_WORD_SCORE_BASE = 0.5
_WORD_SCORE_RANGE = 0.4
# A `SequenceMatcher` ratio counts only above this minimum, and is scaled by the weight.
_MIN_CHARACTER_RATIO = 0.7
_CHARACTER_SCORE_WEIGHT = 0.9

# Words that coursework uses for the same thing.
_SYNONYMS = [
    set(words.split())
    for words in (
        "x features data inputs samples points design",
        "y target targets labels label observed",
        "theta w weights params coef coefs coefficients beta",
        "alpha lr rate eta",
        "iters iter iterations epochs steps niter nsteps maxit maxiter",
        "lambda lam lmbda lamda lamb lmd lbd reg regularization penalty strength",
        "tol tolerance eps epsilon",
        "mu mean centre center",
        "sigma std sd width",
        "j cost loss mse",
        "grad gradient",
        "idx index indices labels assignment assignments",
        "centroids centres centers means",
        "dt h step",
        "lo low lower min start left",
        "hi high upper max stop end right",
    )
]
# Words that a port may add to a function's name, or omit.
_FILLER_WORDS = {
    *("compute", "calc", "calculate", "get", "find", "run", "my", "function", "func", "fn"),
    *("py", "python", "np", "numpy", "vectorized", "vectorised"),
}
# With one of these, the order of the words matters: deg2rad is not rad2deg.
_DIRECTION_WORDS = {"2", "to", "from"}


def normalize_name(name: str) -> str:
    """Return `name` in lower case without underscores, so computeCost equals compute_cost."""
    return name.replace("_", "").lower()


def compute_name_similarity(first: str, second: str) -> float:
    """Return a score from 0, for unrelated names, to 1, for the same normalized name."""
    if normalize_name(first) == normalize_name(second):
        return 1.0
    return max(_score_words(first, second), _score_characters(first, second))


def is_name_variant(first: str, second: str) -> bool:
    """Return whether two names have the same words, up to abbreviations, order and filler words."""
    first_words, second_words = (
        [word for word in _split_words(name) if word not in _FILLER_WORDS]
        for name in (first, second)
    )
    if not _DIRECTION_WORDS & {*first_words, *second_words}:
        first_words, second_words = sorted(first_words), sorted(second_words)
    return 0 < len(first_words) == len(second_words) and all(
        map(_is_same_word, first_words, second_words)
    )


def _is_same_word(word: str, other: str) -> bool:
    """One more letter makes another word, as in `rot` and `rotx`, unless it makes a plural."""
    short, long = sorted((word, other), key=len)
    is_abbreviation = long.startswith(short) and len(short) > 2 and len(long) > len(short) + 1
    return is_abbreviation or long in (short, f"{short}s")


def _score_words(first: str, second: str) -> float:
    first_words, second_words = _split_words(first), _split_words(second)
    shared_count = sum(
        any(_are_similar_words(word, other) for other in second_words) for word in first_words
    )
    if not shared_count:
        return 0.0
    word_count = max(len(first_words), len(second_words))
    return _WORD_SCORE_BASE + _WORD_SCORE_RANGE * shared_count / word_count


def _score_characters(first: str, second: str) -> float:
    ratio = SequenceMatcher(None, normalize_name(first), normalize_name(second)).ratio()
    return _CHARACTER_SCORE_WEIGHT * ratio if ratio > _MIN_CHARACTER_RATIO else 0.0


def _split_words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name)]


def _are_similar_words(word: str, other: str) -> bool:
    short, long = sorted((word, other), key=len)
    is_abbreviation = long.startswith(short) and (len(short) > 1 or short == long)
    return is_abbreviation or any({word, other} <= group for group in _SYNONYMS)
