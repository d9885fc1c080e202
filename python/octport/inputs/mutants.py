"""The goals of the search: the original's branches, and its mutants.

A mutant replaces one operation with a plausible porting fault, such as `<=` for `<` or `floor` for
`fix`. An input that kills the mutant (changes its output) reveals the same fault in a port.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from octport.execution.octave.instrumentation import Replacement, SourceChange, Wrapper
from octport.inputs.source_facts import ARGUMENT_QUERIES, SourceFacts, is_error_call
from octport.syntax import find_called_names, nodes, walk_tree

_MAX_MUTANTS = 160
# Dropping one of these changes almost any result, so it counts only for the mutants that name it.
TARGETED_PROPERTIES = (
    "non-empty",
    "free of NaN",
    "moderate",
    "lower case",
    "upper case",
    "unpunctuated",
    "trimmed",
    "free of digits",
    "free of tabs",
)


class Mutant(NamedTuple):
    handle: str  # an Octave handle
    targets: tuple[str, ...] = ()  # the `TARGETED_PROPERTIES` that may be dropped to kill it


def _list_mutants(*handles: str, targets: tuple[str, ...] = ()) -> list[Mutant]:
    return [Mutant(handle, targets) for handle in handles]


# Only a tie between exactly representable numbers is certain to occur in both languages.
_EXACT_TIE = "(a == b & a * 4096 == fix(a * 4096))"
_CONSTANT_CONDITIONS = ("@(a, b) a < b & false", "@(a, b) a < b | true")
_COMPARISON_MUTANTS = {
    "<": ("@lt", _list_mutants(f"@(a, b) a < b | {_EXACT_TIE}", *_CONSTANT_CONDITIONS)),
    ">": ("@gt", _list_mutants(f"@(a, b) a > b | {_EXACT_TIE}", *_CONSTANT_CONDITIONS)),
    "<=": ("@le", _list_mutants(f"@(a, b) a <= b & !{_EXACT_TIE}", *_CONSTANT_CONDITIONS)),
    ">=": ("@ge", _list_mutants(f"@(a, b) a >= b & !{_EXACT_TIE}", *_CONSTANT_CONDITIONS)),
    "==": ("@eq", _list_mutants(*_CONSTANT_CONDITIONS)),
    "!=": ("@ne", _list_mutants(*_CONSTANT_CONDITIONS)),
}
_CLAMP_MUTANTS = _list_mutants("@(a, b) a + 0 * b", "@(a, b) b + 0 * a")
_CASES = ("lower case", "upper case")
_CASE_MUTANTS = _list_mutants("@(x) x", targets=_CASES)
_NO_MATCH = "@(x) false(size(x))"
_LETTER_MUTANTS = [
    Mutant("@(x) isalpha(x) | ispunct(x)", ("unpunctuated",)),
    Mutant("@isalnum", ("free of digits",)),
    Mutant("@islower", _CASES),
    Mutant("@isupper", _CASES),
]
# Keyed by function name and argument count.
_CALL_MUTANTS = {
    ("round", 1): _list_mutants("@roundb", "@(x) floor(x + 0.5)"),
    ("fix", 1): _list_mutants("@floor"),
    ("floor", 1): _list_mutants("@fix", "@(x) ceil(x) - 1", "@round"),
    ("ceil", 1): _list_mutants("@(x) floor(x) + 1", "@round"),
    ("mod", 2): _list_mutants("@rem", "@(x, m) x + 0 * m"),
    ("rem", 2): _list_mutants("@mod"),
    ("abs", 1): _list_mutants("@(x) x"),
    ("sqrt", 1): _list_mutants("@(x) sqrt(abs(x))"),
    ("sign", 1): _list_mutants("@(x) sign(x) + (x == 0)"),
    ("max", 1): _list_mutants("@(x) max(max(x), 0)"),
    ("max", 2): _CLAMP_MUTANTS,
    ("min", 2): _CLAMP_MUTANTS,
    ("mode", 1): _list_mutants("@(x) -mode(-x)"),
    ("any", 1): _list_mutants("@(x) any(x) & false"),
    ("all", 1): _list_mutants("@(x) all(x) | true"),
    **{
        (name, 1): _list_mutants(f"@(x) {name}(x) .* (abs({name}(x)) < 2 ^ 63)")
        for name in ("prod", "cumprod", "factorial")
    },
    ("isempty", 1): _list_mutants("@(x) false", targets=("non-empty",)),
    ("isnan", 1): _list_mutants(_NO_MATCH, targets=("free of NaN",)),
    ("isfinite", 1): _list_mutants("@(x) true(size(x))", targets=("free of NaN",)),
    **dict.fromkeys([("lower", 1), ("upper", 1), ("tolower", 1), ("toupper", 1)], _CASE_MUTANTS),
    **dict.fromkeys([("isletter", 1), ("isalpha", 1)], _LETTER_MUTANTS),
    ("isalnum", 1): [
        Mutant("@isgraph", ("unpunctuated",)),
        Mutant("@isalpha", ("free of digits",)),
    ],
    ("ispunct", 1): _list_mutants(_NO_MATCH, targets=("unpunctuated",)),
    ("isdigit", 1): _list_mutants(_NO_MATCH, targets=("free of digits",)),
    ("isspace", 1): [Mutant(_NO_MATCH, ("trimmed",)), Mutant("@(x) x == ' '", ("free of tabs",))],
    **dict.fromkeys(
        [("isupper", 1), ("islower", 1)], _list_mutants(_NO_MATCH, "@isalpha", targets=_CASES)
    ),
    ("strcmpi", 2): _list_mutants("@strcmp", targets=_CASES),
    ("strncmpi", 3): _list_mutants("@strncmp", targets=_CASES),
    **dict.fromkeys(
        [("regexpi", 2), ("regexpi", 3), ("regexpi", 4)], _list_mutants("@regexp", targets=_CASES)
    ),
    ("strtrim", 1): _list_mutants("@(x) x", "@deblank", targets=("trimmed",)),
    ("deblank", 1): _list_mutants("@(x) x", "@strtrim", targets=("trimmed",)),
    ("strsplit", 1): _list_mutants("@(x) ostrsplit(x, ' ')"),
    ("strsplit", 2): _list_mutants("@(x, d) strsplit(x, d, 'CollapseDelimiters', false)"),
}
# Functions whose index output depends on how ties are broken.
_RANKING_FUNCTIONS = {"max", "min", "sort", "sortrows"}
_TIE_BREAK_TEMPLATE = "@(x, varargin) {}(x {} 1e-12 * reshape(1:numel(x), size(x)), varargin{{:}})"
_CONDITION_MUTANTS = _list_mutants("@(x) true", "@(x) false")
_NEGATIVE_INDEX_MUTANTS = _list_mutants("@(last, k) (last - k) .* (k != 0)")  # x[:-0] is empty
_OVERFLOW_MUTANTS = _list_mutants("@(a, b) (a - b) ./ isfinite(exp(a))", targets=("moderate",))
_NON_FINITE_NAMES = {nodes.Name(name) for name in ("NaN", "nan", "NA", "Inf", "inf")}


@dataclass
class SearchGoals:
    changes: dict[str, list[SourceChange]] = field(default_factory=dict)  # by file name
    original_handles: list[str] = field(default_factory=list)  # a handle for each site
    site_mutants: list[tuple[int, Mutant]] = field(default_factory=list)  # sites are 1-based
    # For each branch, whether it calls `error` or names NaN or Inf.
    exceptional_branches: list[bool] = field(default_factory=list)


def collect_search_goals(facts: SourceFacts) -> SearchGoals:
    goals = SearchGoals()
    for name, file in facts.files.items():
        changes = goals.changes[name] = []
        for statements in _iter_branch_bodies(file):
            goals.exceptional_branches.append(any(map(_is_exceptional, statements)))
            start, number = statements[0].span.start, len(goals.exceptional_branches)
            changes.append(Replacement(start, start, f" octport_reach_branch({number}); "))
        for node, original_handle, mutants in _iter_mutation_sites(file):
            if len(goals.site_mutants) < _MAX_MUTANTS:
                goals.original_handles.append(original_handle)
                site = len(goals.original_handles)
                goals.site_mutants += [(site, mutant) for mutant in mutants]
                changes += _build_site_changes(node, f"octport_evaluate_site({site}, ", file.text)
    return goals


def _iter_branch_bodies(file: nodes.File) -> Iterator[tuple[nodes.Statement, ...]]:
    """Yield the statements of each clause, and of each loop that may never end."""
    for node in walk_tree(file):
        match node:
            case (
                nodes.Branch(body=body)
                | nodes.If(else_body=body)
                | nodes.Switch(else_body=body)
                | nodes.While(body=body)
                | nodes.DoUntil(body=body)
            ) if body and body.code_statements:
                yield body.code_statements


def _is_exceptional(statement: nodes.Statement) -> bool:
    return isinstance(statement, nodes.ExpressionStatement) and any(
        is_error_call(node) or node in _NON_FINITE_NAMES for node in walk_tree(statement)
    )


def _iter_mutation_sites(file: nodes.File) -> Iterator[tuple[nodes.Node, str, list[Mutant]]]:
    """Yield each site with its own operation and its mutants. A condition's site is its branch."""
    all_nodes = list(walk_tree(file))
    called_names = find_called_names(file)
    assignments = [node for node in all_nodes if isinstance(node, nodes.Assign)]
    multi_output_spans = {node.value.span for node in assignments if len(node.targets) > 1}
    maxima = {node.targets[0] for node in assignments if _is_call_of("max", node.value)}
    clauses = [each for node in all_nodes if isinstance(node, nodes.If) for each in node.branches]
    # In a test for an omitted argument, `[]` stands for the default and is not an empty input.
    skipped_spans = {
        part.span
        for clause in clauses
        if find_called_names(clause.test) & ARGUMENT_QUERIES
        for part in (clause, *walk_tree(clause.test))
    }
    for node in (node for node in all_nodes if node.span not in skipped_spans):
        match node:
            case nodes.Binary(op) if op in _COMPARISON_MUTANTS:
                yield node, *_COMPARISON_MUTANTS[op]
            case nodes.Binary("-", nodes.End(), nodes.Name()):
                yield node, "@minus", _NEGATIVE_INDEX_MUTANTS
            case nodes.Binary("-", _, right) if right in maxima or _is_call_of("max", right):
                yield node, "@minus", _OVERFLOW_MUTANTS
            case nodes.Branch(test) if not isinstance(test, nodes.Binary) and node in clauses:
                yield node, "@(x) x", _CONDITION_MUTANTS
            case nodes.Index(nodes.Name(name), args) if name in called_names:
                if mutants := _list_call_mutants(name, len(args), node.span in multi_output_spans):
                    yield node, f"@{name}", mutants


def _list_call_mutants(name: str, argument_count: int, has_several_outputs: bool) -> list[Mutant]:
    if not has_several_outputs:
        return _CALL_MUTANTS.get((name, argument_count), [])
    signs = "+-" if name in _RANKING_FUNCTIONS else ""
    return [Mutant(_TIE_BREAK_TEMPLATE.format(name, sign)) for sign in signs]


def _is_call_of(name: str, node: nodes.Node) -> bool:
    return isinstance(node, nodes.Index) and node.base == nodes.Name(name)


def _build_site_changes(node: nodes.Node, prefix: str, text: str) -> list[SourceChange]:
    match node:
        case nodes.Branch(test):
            return [Wrapper(test.span, f" {prefix}")]
        case nodes.Binary(op, left, right):
            between = text[left.span.end : right.span.start].replace("~=", "!=")
            offset = left.span.end + between.index(op)
            return [Wrapper(node.span, prefix), Replacement(offset, offset + len(op), ",")]
    return [Replacement(node.span.start, text.index("(", node.span.start) + 1, prefix)]
