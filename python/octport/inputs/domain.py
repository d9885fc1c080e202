"""The phrases that state which inputs were tried."""

import re
from collections.abc import Iterable, Sequence

from octport.execution.calls import Call
from octport.inputs.constraints import Constraint, Origin
from octport.inputs.rules import RANK_WORDS, TEXT_RULES
from octport.inputs.spec import InputSpec
from octport.inputs.subjects import MAX_VARIED_LEAVES

# The properties that a stronger one implies, and that need not be stated beside it.
_IMPLIED_WORDS = {
    "positive": {"non-negative", "non-zero"},
    "negative": {"non-zero"},
    "in [0, 1]": {"non-negative"},
    "binary": {"non-negative", "integer-valued", "in [0, 1]"},
    "one-hot": {"non-negative", "integer-valued", "binary"},
    "all ones": {"non-negative", "positive", "integer-valued"},
    "-1 or 1": {"integer-valued"},
    "zero": {"non-negative", "integer-valued"},
    "a permutation": {"non-negative", "positive", "integer-valued", "distinct"},
    "row-stochastic": {"non-negative", "in [0, 1]"},
    "column-stochastic": {"non-negative", "in [0, 1]"},
    "symmetric": {"square"},
    "a rigid transform": {"square"},
}
_ASPECT_WORDS = ("square", "tall", "wide")
_PLURALS = {
    "a scalar": "scalars",
    "a vector": "vectors",
    "a rigid transform": "rigid transforms",
}
_PLAIN_TEXT_WORDS = {rule.words for rule in TEXT_RULES if rule.is_default}
_MAX_LISTED_NAMES = 4
_MAX_DETAILED_PHRASES = 4


def describe_domain(specs: Sequence[InputSpec], calls: Sequence[Call]) -> list[str]:
    """Return the properties of the examples that all of `calls` have.

    Declared properties and those of whole arguments are stated, and the others are summarized.
    """
    violated_phrases = {
        constraint.phrase
        for spec in specs
        for leaves in filter(None, map(spec.extract_leaves, calls))
        for constraint in spec.list_violations(leaves)
    }
    constraints = [each for spec in specs for each in spec.constraints if each.words != "given"]
    kept = [each for each in constraints if each.phrase not in violated_phrases]
    dropped = [each for each in constraints if each.phrase in violated_phrases]
    phrases = _describe_values(specs[0], kept) + _describe_shapes(specs[0], kept, dropped)
    dropped_words = {each.words for each in dropped}
    if defaults := [
        each.words for each in kept if each.is_default and each.words not in dropped_words
    ]:
        phrases.append(_describe_defaults(defaults))
    return phrases


def _describe_defaults(defaults: Sequence[str]) -> str:
    if _PLAIN_TEXT_WORDS.issubset(defaults):
        others = [words for words in defaults if words not in _PLAIN_TEXT_WORDS]
        defaults = [*others, "plain words if they are text" if others else "plain words"]
    return f"the arguments are {_join_words(defaults)}"


def _describe_values(spec: InputSpec, kept: Sequence[Constraint]) -> list[str]:
    resized = {each.leaf_index for group in spec.size_groups for each in group.dimensions}
    declared = [each for each in kept if each.origin is Origin.DECLARED and not each.is_default]
    inferred = [
        each
        for each in kept
        if each not in declared and not each.is_default and each.words not in RANK_WORDS
        if each.words not in _ASPECT_WORDS or each.subject.leaf_index in resized
    ]
    orderings = [each for each in inferred if _is_incidental_ordering(each)]
    stated = [each for each in inferred if each not in orderings]
    parts = [each for each in stated if (each.subject.column, each.subject.element) != (None, None)]
    summaries = ["some values keep the example's order"] if orderings else []
    if len(_merge_phrases(each.phrase for each in stated)) > _MAX_DETAILED_PHRASES and parts:
        stated = [each for each in stated if each not in parts]
        names = _abbreviate_names(
            spec.leaf_subjects[each.subject.leaf_index].name for each in parts
        )
        summaries.insert(0, f"parts of {names} keep the example's signs and integers")
    return _merge_phrases(each.phrase for each in declared + stated) + summaries


def _is_incidental_ordering(constraint: Constraint) -> bool:
    is_ordering = constraint.operand is not None or constraint.words == "distinct"
    return is_ordering and not constraint.origin.is_kept


def _describe_shapes(
    spec: InputSpec, kept: Sequence[Constraint], dropped: Sequence[Constraint]
) -> list[str]:
    widened = [each.subject.name for each in dropped if each.words in RANK_WORDS]
    fixed = [each for each in spec.sizes if not spec.find_group(each)]
    resized = {each.leaf_index for each in spec.sizes if each not in fixed}
    resized |= {each.subject.leaf_index for each in dropped if each.words in RANK_WORDS}
    names = [
        spec.get_size_subject(each).name
        if each.leaf_index in resized or each.axis is None
        else f"size({spec.leaf_subjects[each.leaf_index].name})"
        for each in fixed
    ]
    names += ["every later field"] * (len(spec.leaves) > MAX_VARIED_LEAVES)
    phrases = [_format_abbreviated_phrase(names, "as in the example")] if names else []
    if ranks := sorted({_PLURALS[each.words] for each in kept if each.words in RANK_WORDS}):
        exception = f", except {_abbreviate_names(widened)}" if widened else ""
        phrases.append(f"{_join_words(ranks)} keep their rank{exception}")
    return phrases


def remove_implied_phrases(phrases: Iterable[str]) -> tuple[str, ...]:
    """Return `phrases` without duplicates, and without those that another of them implies."""
    unique = dict.fromkeys(phrases)
    implied = set()
    for phrase in unique:
        name, _, words = phrase.partition(" is ")
        implied |= {f"{name} is {weaker}" for weaker in _IMPLIED_WORDS.get(words, ())}

    def is_implied(phrase: str) -> bool:
        table_phrase = re.sub(r"\(:, \d+\)(?= is )", "", phrase)
        repeats_table = table_phrase != phrase and table_phrase in unique
        return repeats_table or not implied.isdisjoint((phrase, table_phrase))

    return tuple(phrase for phrase in unique if not is_implied(phrase))


def _merge_phrases(phrases: Iterable[str]) -> list[str]:
    """Return one phrase for each set of subjects that have the same properties."""
    words_by_name: dict[str, list[str]] = {}
    for phrase in remove_implied_phrases(phrases):
        name, _, words = phrase.partition(" is ")
        words_by_name.setdefault(name, []).append(words)
    names_by_words: dict[str, list[str]] = {}
    for name, properties in words_by_name.items():
        names_by_words.setdefault(_join_words(properties), []).append(name)
    return [_format_abbreviated_phrase(names, words) for words, names in names_by_words.items()]


def format_phrase(names: Sequence[str], words: str) -> str:
    """Return the declaration that each of `names` has the property `words`."""
    if len(names) == 1:
        return f"{names[0]} is {words}"
    return f"{_join_words(names)} are {_PLURALS.get(words, words)}"


def _format_abbreviated_phrase(names: Iterable[str], words: str) -> str:
    return format_phrase(_truncate_names(names), words)


def _abbreviate_names(names: Iterable[str]) -> str:
    return _join_words(_truncate_names(names))


def _truncate_names(names: Iterable[str]) -> list[str]:
    unique = list(dict.fromkeys(names))
    if len(unique) <= _MAX_LISTED_NAMES + 1:
        return unique
    return [*unique[:_MAX_LISTED_NAMES], f"{len(unique) - _MAX_LISTED_NAMES} more"]


def _join_words(words: Iterable[str]) -> str:
    *others, last = dict.fromkeys(words)
    return f"{', '.join(others)} and {last}" if others else last
