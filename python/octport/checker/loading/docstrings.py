"""Read from a port's docstring and comments the two things that trial cannot decide.

One is whether indexes that count from 0 are a convention or a fault. The other is a shape in
NumPy's notation: a port that promises to take `(m,)` is faulty if it works only for `(m, 1)`.
"""

import ast
import io
import re
import tokenize
from collections.abc import Collection, Iterator
from typing import NamedTuple

from octport.checker.loading.declaration_types import VectorLayout
from octport.checker.loading.definitions import PortDefinition
from octport.checker.loading.source_files import parse_python

_DIMENSION = r"\s*[a-zA-Z2-9][\w+\-*/ ]{0,23}"
_SHAPE = re.compile(
    rf"(?P<flat>(?<![\w(])\({_DIMENSION},\s*\)|\b1-?[dD]\b|\bflat\b)"
    rf"|(?P<column>(?<![\w(])\({_DIMENSION},\s*1\))"
    rf"|(?P<row>(?<![\w(])\(1,{_DIMENSION}\))"
    rf"|(?<![\w(])\({_DIMENSION},{_DIMENSION}\)"
)
_LAYOUTS: tuple[VectorLayout, ...] = ("flat", "column", "row")
# The words that may stand between a name and its shape.
_LINKING_WORDS = {"is", "are", "a", "an", "and", "or", "both", "has", "have", "of", "shape"}
# A sentence with one of these describes a condition, a conversion or other code, so it never binds.
_NON_BINDING_MARKER = re.compile(
    r"\b(?:if|not|was|todo|octave|matlab|subtract\w*|minus|convert\w*|internal\w*)\b|n't", re.I
)
_RETURN_MARKER = re.compile(r"\b(?:returns?|outputs?|gives)\b|->", re.IGNORECASE)
_INDEX_NOUN = r"(?:ind(?:ex|exes|ices|exing)|labels?|number(?:s|ing)|positions?)"
_INDEX_BASE_PATTERNS = {
    index_base: re.compile(
        rf"\b(?:{index_base}|{word})[- ](?:based|indexed|origin)\b"
        rf"|\b(?:from|between|(?:start|begin)\w* (?:at|with)|first \w+ (?:is|being)(?: \w+)?)"
        rf" (?:{index_base}|{word})\b(?!\.\d| (?:to|and) 1\b| [a-z]+ to\b)"
        rf"|(?<![\w.]){index_base}\s*(?:to|through|\.\.+|…|:|, ?(?:\d, ?)*\.\.\.,?|-(?=\d|[kn]\b))"
        r"\s*(?!1\b)\(?\w"
        rf"|(?<![\w.]){index_base} (?:is|=|means|for) (?:the )?first\b"
        rf"|\b(?:{language})(?:'s|[- ]style)? {_INDEX_NOUN}"
        rf"|{_INDEX_NOUN}\W+(?:as|like) in (?:{language})"
        f"|{extra_pattern}",
        re.IGNORECASE,
    )
    for index_base, word, language, extra_pattern in (
        (0, "zero", "python|numpy", r"\bin range\(\w+\)(?!:)|\b(?:from|by) (?:np\.)?argm(?:in|ax)"),
        (1, "one", "octave|matlab", r"\bnumbered 1\b"),
    )
}
# A range such as "from 0 to n" may be one of real values, so only these phrases bind.
_EXPLICIT_ZERO_BASE = re.compile(
    r"\b(?:0|zero)[- ](?:based|indexed)\b"
    r"|\b(?:count|number|index|indic)\w* (?:starts? )?(?:from|at) (?:0|zero)\b(?!\.\d)",
    re.IGNORECASE,
)


class PortComments(NamedTuple):
    docstring: str
    header_comments: str  # directly above the function, or above its first statement
    body_comments: str
    module_docstring: str
    module_comments: str  # outside all functions and classes


def extract_port_comments(definition: PortDefinition) -> PortComments:
    node, text = definition.node, definition.file_text
    tree = parse_python(text)
    if node is None or isinstance(tree, SyntaxError):
        return PortComments("", "", "", "", "")
    comments = {
        token.start[0]: token.string.lstrip("#")
        for token in tokenize.generate_tokens(io.StringIO(text).readline)
        if token.type == tokenize.COMMENT
    }

    def get_lines(statement: ast.stmt | ast.Lambda) -> range:
        first = min(part.lineno for part in [statement, *getattr(statement, "decorator_list", [])])
        while first - 1 in comments:
            first -= 1
        return range(first, (statement.end_lineno or first) + 1)

    def join_comments(lines: Collection[int]) -> str:
        return "\n".join(comment for line, comment in comments.items() if line in lines)

    lines = get_lines(node)
    body_start = node.body[0].lineno if isinstance(node, ast.FunctionDef) else lines.stop
    definitions = (each for each in tree.body if isinstance(each, ast.FunctionDef | ast.ClassDef))
    return PortComments(
        (ast.get_docstring(node) or "") if isinstance(node, ast.FunctionDef) else "",
        join_comments(range(lines.start, body_start)),
        join_comments(range(body_start, lines.stop)),
        ast.get_docstring(tree) or "",
        join_comments(set(comments).difference(*map(get_lines, definitions))),
    )


def split_at_results(text: str) -> tuple[str, str]:
    """Return `text` before and from its first mention of the return value."""
    start = marker.start() if (marker := _RETURN_MARKER.search(text)) else len(text)
    return text[:start], text[start:]


def select_sentences(text: str, names: Collection[str], subject: str | None) -> list[str]:
    """Return the sentences about `subject`, or if it is None those about none of `names`."""
    return [
        sentence
        for sentence, subjects in _iter_sentences(text, names)
        if (subject in subjects if subject else not subjects)
    ]


def find_index_bases(text: str) -> set[int]:
    """Return the index bases, 0 or 1, that `text` mentions."""
    words = " ".join(text.split())
    return {base for base, pattern in _INDEX_BASE_PATTERNS.items() if pattern.search(words)}


def states_zero_base(sentences: Collection[str]) -> bool:
    """Return whether `sentences` say explicitly that indexes count from 0, and never from 1."""
    text = " ".join(sentences)
    is_qualified = 1 in find_index_bases(text) or any(
        _NON_BINDING_MARKER.search(re.sub(r"(?i)unlike (in )?(octave|matlab)", "", sentence))
        for sentence in sentences
        if _EXPLICIT_ZERO_BASE.search(sentence)
    )
    return bool(_EXPLICIT_ZERO_BASE.search(text)) and not is_qualified


def find_layouts(text: str, name: str, names: Collection[str]) -> set[VectorLayout]:
    """Return the layouts that `text` gives to `name`, as in "x and y are 1-D" or "y: (m, 1)"."""
    layouts: set[VectorLayout] = set()
    for sentence in select_sentences(split_at_results(text)[0], names, name):
        position, is_subject = 0, False
        for shape in _SHAPE.finditer(sentence):
            if _NON_BINDING_MARKER.search(sentence, 0, shape.start()):
                break
            words = re.findall(r"\w+|[@*+/]", sentence[position : shape.start()])
            position = shape.end()
            subjects = [word for word in words if word not in _LINKING_WORDS]
            if subjects:  # otherwise the subject carries over, as in "(m,) or (m, 1)"
                is_subject = name in subjects and set(subjects) <= set(names)
            layouts |= {layout for layout in _LAYOUTS if is_subject and shape[layout]}
    return layouts


def _iter_sentences(text: str, names: Collection[str]) -> Iterator[tuple[str, set[str]]]:
    """Yield each sentence with those `names` that it contains or that head its entry."""
    heading, depth = "", 0
    for line in filter(str.strip, text.splitlines()):
        indent = len(line) - len(line.lstrip())
        if indent <= depth or not heading:
            entry = re.match(r"\s*(?::param |[-*] )?(\w+)\s*(?:\([^)]*\)\s*)?(?::|--? )", line)
            heading, depth = entry[1] if entry else "", indent
        for sentence in re.split(r"(?<!\.)[.;](?:\s+|$)", line):
            words = {heading, *re.findall(r"\b(?![aA] (?!is|and))\w+", sentence)}
            yield sentence, words.intersection(names)
