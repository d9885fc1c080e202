"""Declarations of the form `PARAMETER is PROPERTY` and `PARAMETER may be PROPERTY`."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from octport.errors import OctportError
from octport.inputs.constraints import COMPARISONS, MASK_RELATION, ConstraintRule
from octport.inputs.rules import RULES, make_multiple_rule

_PATH = r"[A-Za-z_]\w*(?:\.\w+|\{\d+\}|\(\d+\))*"
_SUBJECT = rf"size\({_PATH}, ?\d\)|(?:numel|length)\({_PATH}\)|{_PATH}(?:\(:, ?\d+\))?"
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_VERB = r"(?:is|are|holds|(?:must|should|may|can) be)"
_CLAUSE = re.compile(rf"({_SUBJECT})(?: ({_VERB}) | ?(?=[<>]))(.+)")
# A comma or an "and", unless it is inside brackets or belongs to "between".
_SEPARATOR = re.compile(r"(?:,? and |, )(?![^()\[\]]*[)\]])")
_SENTENCE_END = re.compile(r"[.;](?: |$)")
_QUALIFICATION = re.compile(r"(or|if|unless|when|except)\b")
_ARTICLES = r"(?:(?:always|all|strictly|an?|of) )*"
_NOUN = r"(?: (?:matrix|vector|array|scalar|number|value)s?)?"
_RELATIONS_BY_SYMBOL = {"<": "less than", "<=": "at most", ">=": "at least", ">": "greater than"}
_RELATION = re.compile(
    rf"({'|'.join([*COMPARISONS, MASK_RELATION])}|[<>]=?) ?({_NUMBER}|{_SUBJECT})"
)
_INTERVAL = re.compile(rf"in ([\[(])({_NUMBER}), ?({_NUMBER})([\])])")


class Relation(NamedTuple):
    words: str
    operand: str | float  # a subject's name, or a number


class Declaration(NamedTuple):
    subject_name: str
    property: ConstraintRule | Relation
    is_waiver: bool = False  # the subject may lack the property

    def get_parameter_name(self) -> str:
        return re.split(r"\W", re.sub(r"^(size|numel)\(", "", self.subject_name))[0]


def parse_comments(comments: Iterable[str]) -> list[Declaration]:
    """Return the declarations with which the sentences in `comments` start."""
    sentences = (text for comment in comments for text in _SENTENCE_END.split(comment))
    return [declaration for text in sentences for declaration in _parse_sentence(text)[0]]


def parse_assumption(text: str) -> list[Declaration]:
    declarations, is_complete = _parse_sentence(text.rstrip(". "))
    if not is_complete:
        raise OctportError(
            f'--assume "{text}" is not a known declaration. Write "PARAMETER is PROPERTY", where'
            f' PROPERTY is a bound such as "at least 2" or "in [-1, 1]", "a multiple of 3", or one'
            f" of: {', '.join(RULES)}"
        )
    return declarations


def validate_assumptions(assumptions: Iterable[str], parameter_names: Collection[str]) -> None:
    """Raise OctportError unless each of `assumptions` declares a property of a parameter."""
    for text in assumptions:
        for name in map(Declaration.get_parameter_name, parse_assumption(text)):
            if name not in parameter_names and not re.fullmatch(r"arg\d+", name):
                raise OctportError(
                    f'--assume "{text}" names {name}, which is not a parameter of the original.'
                    f" Its parameters are: {', '.join(dict.fromkeys(parameter_names)) or 'none'}"
                )


def _parse_sentence(sentence: str) -> tuple[list[Declaration], bool]:
    """Return the declarations that `sentence` starts with, and whether it has no other text."""
    sentence = re.sub(r"between (\S+) and ([^\s,]+)", r"in [\1, \2]", " ".join(sentence.split()))
    declarations: list[Declaration] = []
    names: list[str] = []
    pending_names: list[str] = []
    verb = ""
    for part in _SEPARATOR.split(sentence):
        words = part
        if clause := _CLAUSE.fullmatch(part):
            names, verb, words = [*pending_names, clause[1]], clause[2] or "is", clause[3]
            pending_names = []
        if parsed := [each for name in names for each in _parse_property(name, verb, words)]:
            declarations += parsed
        elif re.fullmatch(_SUBJECT, part):
            pending_names.append(part)
        else:
            return [] if _QUALIFICATION.match(part) else declarations, False
    return declarations, not pending_names


def _parse_property(name: str, verb: str, words: str) -> list[Declaration]:
    name = _normalize_name(name)
    is_waiver = verb in ("may be", "can be")
    if rules := _find_rules(words.lower(), is_waiver=is_waiver):
        return [Declaration(name, rule, is_waiver) for rule in rules]
    if negation := re.fullmatch(r"no[tn][ -](?:necessarily |always )?(.+)", words.lower()):
        return [Declaration(name, rule, True) for rule in _find_rules(negation[1], is_waiver=False)]
    return [] if is_waiver else [Declaration(name, each) for each in _iter_relations(words)]


def _find_rules(words: str, *, is_waiver: bool) -> list[ConstraintRule]:
    def matches_rule(rule: ConstraintRule, text: str) -> bool:
        canonical = re.escape(re.sub(r"^an? ", "", rule.words.lower()))
        forms = rule.opposites if is_waiver else "|".join(filter(None, [canonical, rule.synonyms]))
        return bool(forms and re.fullmatch(f"{_ARTICLES}(?:{forms}){_NOUN}", text))

    if rules := [rule for rule in RULES.values() if matches_rule(rule, words)]:
        return rules
    if is_waiver:
        return []
    if multiple := re.fullmatch(r"(?:a multiple of|divisible by) ([1-9]\d*)", words):
        return [make_multiple_rule(f"a multiple of {multiple[1]}", int(multiple[1]))]
    # Two properties without a separator, as in "a positive integer".
    halves = re.fullmatch(rf"{_ARTICLES}(\S+) (.+)", words)
    pair = [
        [rule for rule in RULES.values() if matches_rule(rule, half)]
        for half in (halves.groups() if halves else ())
    ]
    return [rule for rules in pair for rule in rules] if all(pair) else []


def _iter_relations(words: str) -> Iterator[Relation]:
    if interval := _INTERVAL.fullmatch(words):
        yield Relation("at least" if interval[1] == "[" else "greater than", float(interval[2]))
        yield Relation("at most" if interval[4] == "]" else "less than", float(interval[3]))
    elif match := _RELATION.fullmatch(words):
        operand = float(match[2]) if re.fullmatch(_NUMBER, match[2]) else _normalize_name(match[2])
        yield Relation(_RELATIONS_BY_SYMBOL.get(match[1], match[1]), operand)


def _normalize_name(name: str) -> str:
    return re.sub(r"^length\(", "numel(", re.sub(", ?", ", ", name))
