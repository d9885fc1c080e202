"""Enumerate the parts of the outputs that a port may return counted from 0."""

import itertools
from collections.abc import Sequence

import numpy as np

from octport.checker.binding.index_locations import (
    IndexCandidates,
    IndexLocation,
    find_index_candidates,
)
from octport.checker.loading.declarations import Declarations
from octport.checker.originals.index_columns import IndexColumnUsage
from octport.checker.originals.indexes import IndexUsage
from octport.checker.originals.reference import Reference
from octport.execution.values import Value, get_rank, is_integral

type IndexChoice = frozenset[IndexLocation]

_MAX_CHOICES = 128


def list_output_index_choices(
    reference: Reference,
    usage: tuple[IndexUsage, IndexColumnUsage],
    declarations: Declarations,
    index_base: int | None,
    *,
    may_shift_counts: bool,
) -> tuple[IndexChoice, ...]:
    """Return the sets of locations that may be 0-based together, most likely first.

    `index_base` is the value of --index-base, which overrides `declarations`. With
    `may_shift_counts`, an integral output need not be known to be an index.
    """
    index_usage, column_usage = usage
    result_names = declarations.infer_result_names()
    choices_by_output = []
    is_stated = False
    for position, name in enumerate(reference.signature.outputs):
        samples = [each for each in reference.samples if position < len(each.outcome.outputs)]
        values = [each.outcome.outputs[position] for each in samples if not each.dropped_property]
        names = [name, *result_names[position : position + 1]]
        is_scalar = all(isinstance(value, np.ndarray) and value.size == 1 for value in values)
        is_declared = (
            declarations.is_result_zero_based(names, is_scalar=is_scalar)
            if index_base is None
            else index_base == 0
        )
        if not values or is_declared is False:
            continue
        is_index = position in index_usage.outputs
        is_label = bool(is_declared) and not is_scalar and all(map(_is_positive, values))
        is_whole = all(map(is_integral, values)) and (is_index or is_label or may_shift_counts)
        given = [each.outcome.outputs[position] for each in samples if each.is_user_supplied]
        candidates = IndexCandidates()
        if not all(isinstance(value, np.ndarray) and get_rank(value) < 2 for value in given):
            marks = column_usage.outputs.get(position, {})
            candidates = find_index_candidates(position, given, marks)
        choices = [frozenset({IndexLocation(position)})] if is_whole else []
        # Without a declaration, a column that may be a count is never excused.
        choices += candidates.list_choices() if is_declared else [frozenset(candidates.certain)]
        choices = [*choices, frozenset()] if is_declared else [frozenset(), *choices]
        choices_by_output.append(list(dict.fromkeys(choices)))
        has_indexes = (is_whole and is_index) or bool(candidates.certain)
        is_stated |= has_indexes and declarations.states_result_base(names)
    return _combine_choices(choices_by_output, must_shift=is_stated)


def _combine_choices(
    choices_by_output: Sequence[Sequence[IndexChoice]], *, must_shift: bool
) -> tuple[IndexChoice, ...]:
    combinations = itertools.islice(itertools.product(*choices_by_output), _MAX_CHOICES)
    choices = (frozenset().union(*combination) for combination in combinations)
    return tuple(choice for choice in choices if choice or not must_shift)


def _is_positive(value: Value) -> bool:
    return isinstance(value, np.ndarray) and bool(np.all(value.real >= 1))
