"""Selection of the variations that reach a branch or kill a mutant which the others miss.

Octave runs each candidate in an instrumented original, and again for each mutant that it reaches.
A goal that is met only by dropping a property stays open for the candidates that drop none.
The search ends after a number of calls or of steps, so every machine selects the same candidates.
"""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from enum import IntEnum
from pathlib import Path

import numpy as np

from octport.execution.calls import Call
from octport.execution.octave.instrumentation import instrument_runner, read_support_files
from octport.execution.octave.runner import OctaveRunner
from octport.execution.values import Cell, Handle, to_octave
from octport.inputs import boundary_values
from octport.inputs.budget import CallBudget
from octport.inputs.constraints import Constraint, Origin
from octport.inputs.generate import (
    ALL_STYLES,
    EXACT_STYLES,
    ValueChange,
    Variation,
    VariationGenerator,
)
from octport.inputs.mutants import TARGETED_PROPERTIES, SearchGoals, collect_search_goals
from octport.inputs.random_values import ValueStyle
from octport.inputs.rules import RANK_WORDS
from octport.inputs.source_facts import SourceFacts

_MAX_BOUNDARY_COUNT = 18
_MAX_CANDIDATES_PER_KIND = 36
_MAX_SELECTED_COUNT = 36
_UNSEARCHED_PROPERTIES = (*TARGETED_PROPERTIES, *RANK_WORDS, "short")  # unless a mutant names one
_TIMEOUT_SECONDS = 60  # only for a mutant that hangs inside a built-in function
_SUPPORT_DIRECTORY = Path(__file__).parent / "m"


class _CandidateStatus(IntEnum):
    """The results of octport_select_calls.m."""

    ENDLESS = -1
    UNSELECTED = 0
    SELECTED = 1
    EXCEPTIONAL = 2  # selected, and it reaches a branch that calls `error` or names NaN or Inf


def find_variations(
    octave_runner: OctaveRunner,
    generator: VariationGenerator,
    facts: SourceFacts,
    budget: CallBudget,
) -> list[Variation]:
    """Return the ordinary, dropped and boundary variations, then those that the search selects."""
    variations = _generate_variations(generator, facts, budget)
    goals = collect_search_goals(facts)
    if not budget.search_call_count or not (goals.site_mutants or goals.exceptional_branches):
        return variations
    pool = [Variation(generator.spec.build_call(generator.spec.leaves))]
    if generator.spec.reduced_sizes:
        pool = variations[:1]
    first_index, first_candidate_index = len(pool), len(pool) + len(variations)
    pool += variations
    pool += itertools.islice(_iter_candidates(generator, facts, goals), budget.search_call_count)
    statuses = _run_search(octave_runner, pool, first_candidate_index, goals, budget)
    results = [
        (
            replace(variation, may_be_non_finite=True)
            if status > _CandidateStatus.SELECTED
            else variation,
            status,
        )
        for variation, status in zip(pool, statuses, strict=True)
    ]
    kept = results[first_index:first_candidate_index]
    selected = [each for each, status in results[first_candidate_index:] if status > 0]
    terminating = [each for each, status in kept if status != _CandidateStatus.ENDLESS]
    return terminating + selected[:_MAX_SELECTED_COUNT]


def _generate_variations(
    generator: VariationGenerator, facts: SourceFacts, budget: CallBudget
) -> list[Variation]:
    """Return the variations that are always tried. Each property is dropped once before twice."""
    droppable = [
        constraint
        for constraint in generator.spec.constraints
        if constraint.origin in (Origin.COINCIDENTAL, Origin.WAIVED)
    ]
    droppable.sort(key=lambda constraint: constraint.subject.column is not None)
    boundaries = boundary_values.iter_boundary_changes(generator.spec, facts)
    variations = itertools.chain(
        generator.generate_ordinary(budget.ordinary_count, ALL_STYLES),
        _interleave(
            generator.generate_changed(droppable, ValueStyle.HALVES),
            itertools.islice(
                generator.generate_changed(boundaries, ValueStyle.SIMILAR), _MAX_BOUNDARY_COUNT
            ),
        ),
        generator.generate_changed(droppable, ValueStyle.SMALL_INTEGERS),
    )
    return list(itertools.islice(variations, budget.variation_count))


def _iter_candidates(
    generator: VariationGenerator, facts: SourceFacts, goals: SearchGoals
) -> Iterator[Variation]:
    """Yield candidates with their kinds interleaved, so that a truncated search tries each kind."""
    spec = generator.spec
    targeted = {"non-empty"}.union(*(mutant.targets for _, mutant in goals.site_mutants))
    special = [
        constraint
        for constraint in spec.constraints
        if constraint.origin is Origin.SPECIAL and constraint.violate
        if constraint.words in targeted or constraint.words not in _UNSEARCHED_PROPERTIES
    ]
    special.sort(key=lambda constraint: constraint.words not in targeted)
    coincidences = [each for each in spec.constraints if each.origin is Origin.COINCIDENTAL]
    extremes = list(boundary_values.iter_extreme_changes(spec))
    constants = list(boundary_values.iter_constant_changes(spec, facts))
    crossings = list(boundary_values.iter_crossing_changes(spec, facts))
    kinds: list[tuple[Iterable[Constraint | ValueChange], ValueStyle]] = [
        (extremes, ValueStyle.HALVES),
        (extremes, ValueStyle.SMALL_INTEGERS),
        (constants, ValueStyle.SMALL_INTEGERS),
        (crossings, ValueStyle.SMALL_INTEGERS),
        (boundary_values.iter_size_changes(spec, facts), ValueStyle.HALVES),
        (boundary_values.iter_text_changes(spec, facts, targeted), ValueStyle.TIES),
        (coincidences * 2, ValueStyle.HALVES),
        (special * 2, ValueStyle.SMALL_INTEGERS),
    ]
    repairable = (crossings + constants + extremes)[:_MAX_CANDIDATES_PER_KIND]
    return _interleave(
        generator.generate_ordinary(_MAX_CANDIDATES_PER_KIND, EXACT_STYLES),
        *(
            generator.generate_changed(itertools.islice(changes, _MAX_CANDIDATES_PER_KIND), style)
            for changes, style in kinds
        ),
        generator.generate_repaired(repairable, ValueStyle.HALVES),
    )


def _interleave(*queues: Iterable[Variation]) -> Iterator[Variation]:
    return filter(None, itertools.chain.from_iterable(itertools.zip_longest(*queues)))


def _run_search(
    octave_runner: OctaveRunner,
    pool: Sequence[Variation],
    required_count: int,
    goals: SearchGoals,
    budget: CallBudget,
) -> Sequence[int]:
    """Return the `_CandidateStatus` of each of `pool`. The first is known to terminate."""
    example = pool[0].call
    instrumented_runner = instrument_runner(
        replace(octave_runner, timeout=_TIMEOUT_SECONDS),
        [example.function],
        lambda name, _: goals.changes.get(Path(name).name, []),
        read_support_files(_SUPPORT_DIRECTORY),
    )
    request = {
        "name": example.function,
        "output_count": example.nargout,
        "calls": Cell.make_row([Cell.make_row(variation.call.args) for variation in pool]),
        "required_count": required_count,
        "call_budget": budget.search_call_count,
        "allowed": np.array([_list_allowed_goals(variation, goals) for variation in pool]),
        "is_in_domain": [not variation.dropped_property for variation in pool],
        "originals": Cell.make_row([Handle(handle) for handle in goals.original_handles]),
        "mutants": Cell.make_row([Handle(mutant.handle) for _, mutant in goals.site_mutants]),
        "sites": [site for site, _ in goals.site_mutants],
        "is_exceptional": goals.exceptional_branches,
    }
    call = Call("octport_select_calls", (to_octave(request, as_row=True),))
    (outcome,) = instrumented_runner.run_calls([call])
    return [0] * len(pool) if outcome.error else np.asarray(outcome.outputs, int).ravel().tolist()


def _list_allowed_goals(variation: Variation, goals: SearchGoals) -> list[bool]:
    """Return whether `variation` may be selected for each mutant, and then for each branch."""
    words = variation.dropped.words if variation.dropped else ""
    is_targeted = words in TARGETED_PROPERTIES
    mutants = [not is_targeted or words in each.targets for _, each in goals.site_mutants]
    return mutants + [words != "free of NaN"] * len(goals.exceptional_branches)
