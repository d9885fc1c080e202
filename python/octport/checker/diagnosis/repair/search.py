"""The search for candidate edits that make a copy of the port agree on every sample."""

from dataclasses import dataclass, replace
from itertools import takewhile

from octport.checker.diagnosis import scoring
from octport.checker.diagnosis.localization.trace_alignment import TraceAlignment
from octport.checker.diagnosis.localization.value_matching import is_distinctive
from octport.checker.diagnosis.pruning import count_syntax_nodes
from octport.checker.diagnosis.repair.candidates import RepairCandidate, generate_repair_candidates
from octport.checker.diagnosis.scoring import EditCost, SuspectRank
from octport.checker.diagnosis.trace_cache import RunAnalysis, TraceCache
from octport.checker.failure import CaseResult
from octport.execution.calls import Sample

# The limits count candidates and executed lines, so the result is the same on every machine.
_MAX_CANDIDATES_PER_FAULT = 1200
_MAX_TRACED_CANDIDATES = 80
_MAX_FAULT_COUNT = 4
_MIN_TRIED_CANDIDATES = 3  # tried even if the budget is used up
# In executed lines. A non-terminating port gets less, because each candidate runs to its line limit
# and the user has already waited for one timeout.
_PER_FAULT_BUDGET = 2_500_000
_TOTAL_BUDGET = 4_000_000
_NONTERMINATING_BUDGET = 1_000_000
# Scoring the readability of an alternative parses its file, so a longer file gets fewer.
_MAX_ALTERNATIVE_SYNTAX_NODES = 40_000


@dataclass(frozen=True)
class Repair:
    """The result of a search, with one candidate in `steps` for each fault."""

    steps: tuple[RepairCandidate, ...] = ()
    is_confirmed: bool = False  # the steps together make every sample agree


def find_repair(
    trace_cache: TraceCache, analyses: list[RunAnalysis], max_fault_count: int = _MAX_FAULT_COUNT
) -> Repair:
    """Search for a repair. `analyses` has one item for each binding, most likely first."""
    candidates = _rank_candidates(analyses)[:_MAX_CANDIDATES_PER_FAULT]
    is_finished = analyses[0].alignment.python_trace.is_finished
    budget = _PER_FAULT_BUDGET if is_finished else _NONTERMINATING_BUDGET
    budget_limit = min(trace_cache.used_budget + budget, _TOTAL_BUDGET)
    if candidate := _find_best_confirmed_candidate(trace_cache, candidates, budget_limit):
        return Repair((candidate,), is_confirmed=True)
    if max_fault_count == 1:
        return Repair()
    return _find_multi_fault_repair(trace_cache, analyses[0], candidates, max_fault_count)


def _rank_candidates(analyses: list[RunAnalysis]) -> list[RepairCandidate]:
    """Return the candidates of all `analyses` by cost, with a penalty for each later binding."""
    costs_and_candidates = []
    for index, analysis in enumerate(analyses):
        penalty = scoring.ALTERNATIVE_BINDING_PENALTY * index
        cause = analysis.detected_cause[0] if analysis.detected_cause else None
        for candidate in generate_repair_candidates(analysis.alignment, analysis.suspects, cause):
            costs_and_candidates.append((candidate.cost + penalty, candidate))
    costs_and_candidates.sort(key=lambda pair: pair[0])
    return [candidate for _, candidate in costs_and_candidates]


def _find_best_confirmed_candidate(
    trace_cache: TraceCache, candidates: list[RepairCandidate], budget_limit: int
) -> RepairCandidate | None:
    """Return the first valid one of `candidates`, or a valid alternative that is more readable."""
    validator = _PatchValidator(trace_cache)
    for index, candidate in enumerate(candidates):
        if index >= _MIN_TRIED_CANDIDATES and trace_cache.used_budget > budget_limit:
            break
        if validator.validate_candidate(candidate):
            alternatives = [
                other for other in candidates[index + 1 :] if other.is_alternative_to(candidate)
            ]
            node_count = count_syntax_nodes(candidate.primary_context.line.source.text)
            more_readable = [
                other
                for other in alternatives[: _MAX_ALTERNATIVE_SYNTAX_NODES // node_count]
                if other.readability_score > candidate.readability_score
            ]
            more_readable.sort(key=lambda other: other.readability_score, reverse=True)
            within_budget = takewhile(
                lambda _: trace_cache.used_budget < budget_limit, more_readable
            )
            return validator.prune_candidate(
                next(filter(validator.validate_candidate, within_budget), candidate)
            )
    return None


class _PatchValidator:
    def __init__(self, trace_cache: TraceCache) -> None:
        self._trace_cache = trace_cache
        self._tried_patches: set[tuple[object, ...]] = set()
        self._counterexamples: list[Sample] = []  # samples that rejected an earlier candidate

    def validate_candidate(self, candidate: RepairCandidate) -> bool:
        """Return whether `candidate` is new, agrees on every sample and causes no regression."""
        cache = self._trace_cache
        alignment = candidate.primary_context.alignment
        port = alignment.failing_port
        texts = candidate.build_patched_texts()
        key = (alignment, *texts.values())
        if key in self._tried_patches:
            return False
        self._tried_patches.add(key)
        for samples in filter(None, ([port.counterexample.sample], self._counterexamples)):
            if cache.find_failing_sample(alignment, texts, samples, quick=True):
                return False
        if sample := cache.find_failing_sample(alignment, texts, port.samples, quick=False):
            self._counterexamples.append(sample)
            return False
        if candidate.primary_edit.description.cost == EditCost.KNOWN_PITFALL:
            return True  # too specific to pass by coincidence
        repaired = cache.analyze_run(port, texts, CaseResult(alignment.sample, None))
        return not _has_regression(alignment, repaired.alignment)

    def prune_candidate(self, candidate: RepairCandidate) -> RepairCandidate:
        """Return `candidate` without the edits that it does not need in order to pass."""
        for edit in reversed(candidate.edits):
            remaining = tuple(other for other in candidate.edits if other is not edit)
            if remaining and self.validate_candidate(pruned := replace(candidate, edits=remaining)):
                candidate = pruned
        return candidate


def _find_multi_fault_repair(
    trace_cache: TraceCache,
    analysis: RunAnalysis,
    candidates: list[RepairCandidate],
    max_fault_count: int,
) -> Repair:
    """Find a candidate that repairs the first mismatch, then search for the remaining faults."""
    alignment = analysis.alignment
    suspects = analysis.suspects
    is_located = suspects.mismatch or alignment.fault.error or alignment.fault.mutated_parameters
    if not is_located or not alignment.python_trace.is_finished:
        return Repair()
    nearby_candidates = [
        candidate
        for candidate in candidates
        if candidate.primary_context.alignment is alignment
        and suspects.ranks[candidate.primary_context.line] <= SuspectRank.DIRECT_DEPENDENCY
    ]
    for candidate in nearby_candidates[:_MAX_TRACED_CANDIDATES]:
        if trace_cache.used_budget > _TOTAL_BUDGET:
            break
        texts = candidate.build_patched_texts(minimize_parentheses=True)
        after = trace_cache.analyze_run(
            alignment.failing_port, texts, CaseResult(alignment.sample, None), alignment
        )
        if after.alignment.python_trace.is_finished and _is_first_fault_repaired(analysis, after):
            remaining = _analyze_remaining_failure(trace_cache, after)
            rest = find_repair(trace_cache, [remaining], max_fault_count - 1)
            return Repair((candidate, *rest.steps), rest.is_confirmed)
    return Repair()


def _is_first_fault_repaired(before: RunAnalysis, after: RunAnalysis) -> bool:
    """Return whether the first faulty line matches Octave in `after`, with no regression."""
    old, new = before.alignment, after.alignment
    if old.fault.mutated_parameters:
        return not new.fault.mutated_parameters and not new.fault.error
    mismatch = before.suspects.mismatch
    if mismatch:
        faulty_keys = {mismatch.definition.stable_key}
    else:
        faulty_keys = {
            definition.stable_key
            for definition in old.python_definitions
            if definition.line is old.failing_line
        }
    definitions = [
        definition for definition in new.python_definitions if definition.stable_key in faulty_keys
    ]
    raises = new.fault.error and any(
        definition.line is new.failing_line for definition in definitions
    )
    if not definitions or raises or _has_regression(old, new):
        return False
    if mismatch and mismatch.iteration_counts:
        _, octave_count = mismatch.iteration_counts
        return definitions[0].iteration_count == octave_count
    next_mismatch = after.suspects.mismatch
    if next_mismatch and next_mismatch.definition in definitions:
        return False
    # In a loop, another fault may reach this line in a later iteration.
    required_count = mismatch.hit_number if mismatch else 1
    return all(
        new.count_matching_events(definition) >= required_count for definition in definitions
    )


def _has_regression(old: TraceAlignment, new: TraceAlignment) -> bool:
    """Return whether a definition that matches Octave in `old` no longer does in `new`.

    That indicates an edit that cancels the fault with a second fault.
    """
    correct_keys = {
        definition.stable_key
        for definition in old.definition_pairs
        if definition.events and old.count_matching_events(definition) == len(definition.events)
        if any(is_distinctive(event.snapshot) for event in definition.events)
    }
    return any(
        definition.stable_key in correct_keys
        and definition.events
        and not new.count_matching_events(definition)
        for definition in new.python_definitions
    )


def _analyze_remaining_failure(trace_cache: TraceCache, after: RunAnalysis) -> RunAnalysis:
    """Return an analysis of the edited port on a sample that still fails."""
    alignment = after.alignment
    if alignment.fault.differences or alignment.fault.error or alignment.fault.mutated_parameters:
        return after
    sample = trace_cache.find_failing_sample(
        alignment, alignment.source_texts, alignment.failing_port.samples, quick=False
    )
    return trace_cache.analyze_run(
        alignment.failing_port,
        alignment.source_texts,
        CaseResult(sample or alignment.sample, None),
        alignment,
    )
