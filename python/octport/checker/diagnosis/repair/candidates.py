"""Repair candidates: the edits that the causes propose, singly and combined, in order of cost."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from pathlib import Path

from octport.checker.diagnosis import scoring
from octport.checker.diagnosis.causes import CAUSES
from octport.checker.diagnosis.context import StatementContext, build_contexts
from octport.checker.diagnosis.edits import Edit, TextChange, apply_changes, has_overlap
from octport.checker.diagnosis.localization.python_lines import (
    PortSource,
    PythonLine,
    parse_python_lines,
)
from octport.checker.diagnosis.localization.ranking import SuspectRanking
from octport.checker.diagnosis.localization.similarity import (
    compute_token_similarity,
    count_octave_tokens,
    count_python_tokens,
)
from octport.checker.diagnosis.localization.trace_alignment import TraceAlignment
from octport.checker.diagnosis.pitfalls import propose_library_edits
from octport.checker.diagnosis.scoring import EditCost, SuspectRank

_MAX_SUSPECT_LINES = 60
_MAX_COMBINATION_POOL_SIZE = 6

# The advice and the line that a group of candidates shares, or None where they may differ.
type _GroupKey = tuple[str | None, PythonLine | None]


@dataclass(frozen=True)
class RepairCandidate:
    cause: str
    edits: tuple[tuple[StatementContext, Edit], ...]  # the first is the one reported
    cost: float

    @property
    def primary_context(self) -> StatementContext:
        return self.edits[0][0]

    @property
    def primary_edit(self) -> Edit:
        return self.edits[0][1]

    @cached_property
    def changes_by_file(self) -> dict[Path, list[TextChange]]:
        by_file: dict[Path, list[TextChange]] = defaultdict(list)
        for context, edit in self.edits:
            by_file[context.line.source.path] += edit.changes
        return by_file

    def build_patched_texts(self, *, minimize_parentheses: bool = False) -> dict[Path, str]:
        source_texts = self.primary_context.alignment.source_texts
        edited = {
            path: apply_changes(
                source_texts[path], changes, minimize_parentheses=minimize_parentheses
            )
            for path, changes in self.changes_by_file.items()
        }
        return {**source_texts, **edited}

    def is_alternative_to(self, other: RepairCandidate) -> bool:
        """Return whether this candidate repairs the same cause on the same line as `other`."""
        changes = [*self.primary_edit.changes, *other.primary_edit.changes]
        return (
            len(self.edits) == 1
            and self.cause == other.cause
            and self.primary_context is other.primary_context
            and not any("\n" in change.text for change in changes)
            and self.cost <= other.cost + scoring.ALTERNATIVE_COST_MARGIN
        )

    @cached_property
    def readability_score(self) -> tuple[float, int]:
        """The sort key among valid edits: higher if closer to the original, then if shorter."""
        context = self.primary_context
        source = context.line.source
        text = self.build_patched_texts(minimize_parentheses=True)[source.path]
        added_line_count = text.count("\n") - source.text.count("\n")
        patched_nodes = [
            node
            for line in parse_python_lines(PortSource(source.path, text))
            if line.line_number == context.line.line_number + added_line_count
            for node in line.nodes
        ]
        octave_names = context.alignment.matcher.octave_variable_names[context.line.function_name]
        python_tokens = count_python_tokens(patched_nodes, octave_names)
        octave_tokens = python_tokens
        if context.octave_line:
            octave_tokens = count_octave_tokens(context.octave_line.expression_nodes)
        if self.cause != "transcription":
            return 0, -len(text)
        return compute_token_similarity(python_tokens, octave_tokens), -len(text)


def generate_repair_candidates(
    alignment: TraceAlignment, suspects: SuspectRanking, likely_cause: str | None
) -> list[RepairCandidate]:
    """Return the candidates of every cause that have no overlapping changes, cheapest first."""
    line_costs = _compute_line_costs(alignment, suspects)
    contexts = build_contexts(alignment, [line for line in suspects.ranks if line in line_costs])
    edits_by_cause = {
        name: [(context, edit) for context in contexts for edit in cause.propose_edits(context)]
        for name, cause in CAUSES.items()
    }
    for context in contexts:
        for name, edit in propose_library_edits(context):
            edits_by_cause[name].append((context, edit))
    candidates = []
    for name, edits in edits_by_cause.items():
        bonus = scoring.DETECTED_CAUSE_BONUS if name == likely_cause else 0.0
        singles = [
            RepairCandidate(
                cause=name,
                edits=((context, edit),),
                cost=line_costs[context.line] + edit.description.cost - bonus,
            )
            for context, edit in sorted(edits, key=lambda pair: suspects.ranks[pair[0].line])
            if edit.changes
        ]
        candidates += singles
        candidates += _combine_candidates(singles, suspects)
    candidates.sort(key=lambda candidate: candidate.cost)
    return [
        candidate
        for candidate in candidates
        if not any(map(has_overlap, candidate.changes_by_file.values()))
        if not all(_is_unreachable(context, edit) for context, edit in candidate.edits)
    ]


def _is_unreachable(context: StatementContext, edit: Edit) -> bool:
    """Return whether `edit` changes only a statement that the failing run did not execute."""
    line = context.line
    if line.location in context.alignment.python_trace.first_event_indices:
        return False
    start, end = line.source.get_span(line.node)
    return all(
        start <= change.start and change.end <= end and "\n" not in change.text
        for change in edit.changes
    )


def _compute_line_costs(
    alignment: TraceAlignment, suspects: SuspectRanking
) -> dict[PythonLine, float]:
    """Return the cost of editing each suspect line."""
    return {
        line: suspects.ranks[line]
        + scoring.DISTANT_LINE_PENALTY * max(index - scoring.NEAR_LINE_COUNT, 0)
        for index, line in enumerate(_select_suspect_lines(alignment, suspects))
    }


def _select_suspect_lines(alignment: TraceAlignment, suspects: SuspectRanking) -> list[PythonLine]:
    """Return the most suspect lines, by rank and then by distance from the first divergence."""
    top_line_number = suspects.top_line.line_number if suspects.top_line else 0
    lines = sorted(
        suspects.ranks,
        key=lambda line: (suspects.ranks[line], abs(line.line_number - top_line_number)),
    )[:_MAX_SUSPECT_LINES]
    loop = None if alignment.python_trace.is_finished else alignment.failing_line
    if loop is None:
        return lines
    # An edit that cannot affect an infinite loop would only run to the line limit again.
    return [
        line
        for line in lines
        if suspects.ranks[line] <= SuspectRank.UPSTREAM or loop in line.ancestors
    ]


def _combine_candidates(
    singles: list[RepairCandidate], suspects: SuspectRanking
) -> Iterator[RepairCandidate]:
    """Yield combinations of `singles`, for a mistake that is repeated on a line or across lines."""
    for (advice, line), group in _group_candidates(singles, suspects).items():
        if len(group) < 2:
            continue
        edit_cost = group[0].primary_edit.description.cost
        is_typo = edit_cost >= EditCost.TYPO
        combinations_to_try = [tuple(group)]
        if not is_typo:
            has_same_advice_and_line = advice is not None and line is not None
            for size in (2, 3) if has_same_advice_and_line else (2,):
                combinations_to_try += combinations(group[:_MAX_COMBINATION_POOL_SIZE], size)
        for combination in combinations_to_try:
            cost = _compute_combination_cost(combination, is_typo=is_typo)
            if len(combination) == len(group) and edit_cost == EditCost.KNOWN_PITFALL:
                cost = min(cost, scoring.MAX_REPEATED_PITFALL_COST)
            by_rank = sorted(
                combination, key=lambda single: suspects.ranks[single.primary_context.line]
            )
            edits = tuple(single.edits[0] for single in by_rank)
            yield RepairCandidate(combination[0].cause, edits, cost)


def _group_candidates(
    singles: list[RepairCandidate], suspects: SuspectRanking
) -> dict[_GroupKey, list[RepairCandidate]]:
    """Group `singles` by advice and line, by advice, and by line. Each group is cheapest first."""
    groups: dict[_GroupKey, list[RepairCandidate]] = defaultdict(list)
    for single in sorted(singles, key=lambda single: single.cost):
        description = single.primary_edit.description
        line = single.primary_context.line
        groups[description.advice, line].append(single)
        if description.cost < EditCost.HIGH:
            groups[description.advice, None].append(single)
            if suspects.ranks[line] <= SuspectRank.DIRECT_DEPENDENCY:
                groups[None, line].append(single)
    return groups


def _compute_combination_cost(combination: tuple[RepairCandidate, ...], *, is_typo: bool) -> float:
    if is_typo:
        line_penalty = 0
    elif len({single.primary_context for single in combination}) == 1:
        line_penalty = scoring.SINGLE_LINE_COMBINATION_PENALTY
    else:
        line_penalty = scoring.MULTI_LINE_COMBINATION_PENALTY
    return combination[0].cost + line_penalty + scoring.COMBINED_EDIT_PENALTY * len(combination)
