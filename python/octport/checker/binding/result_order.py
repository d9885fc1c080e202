"""Enumerate the assignments of a port's results to Octave's outputs."""

import itertools
import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from octport.checker.name_similarity import compute_name_similarity, normalize_name

# The index of each output among the results, or None if the port does not return it.
type ResultIndexes = tuple[int | None, ...]

MAX_PERMUTED_RESULTS = 6
_MIN_MENTION_SIMILARITY = 0.5  # of a docstring's word and the output that it mentions


def list_result_orders(
    output_names: Sequence[str],
    shapes: Sequence[object],
    result_names: Sequence[str],
    result_count: int,
) -> list[ResultIndexes]:
    """Return the orders that names or shapes support, most likely first.

    `output_names` has every output of the original, and `shapes` only the requested ones.
    """
    output_count = len(shapes)
    slots = [*range(result_count), *[None] * (output_count - result_count)]
    in_order = tuple(slots[:output_count])
    if len(slots) > MAX_PERMUTED_RESULTS:
        return [in_order]
    requested_names = output_names[:output_count]
    result_names = result_names if len(result_names) == result_count else ()
    named_indexes = _match_by_name(requested_names, result_names)
    orders: list[ResultIndexes] = []
    # If the port returns every output, those that the call did not request keep their positions.
    if named_indexes or not (result_count == len(output_names) > output_count):
        orders += (
            order
            for order in itertools.permutations(slots, output_count)
            if _respects_names(order, named_indexes)
            and not _swaps_equal_shapes(order, named_indexes, shapes)
        )
    if not named_indexes:
        orders += _match_by_initials(requested_names, result_names)
    return list(dict.fromkeys([*orders, in_order]))


def list_trial_orders(
    output_names: Sequence[str], name_lists: Sequence[Sequence[str]], documentation: str
) -> list[ResultIndexes]:
    """Return the orders of all outputs that nothing in the port contradicts.

    Each of `name_lists` names every result, with "" for a result that has no name.
    `documentation` is the part of the port's docstring that describes its results.
    """
    if len(output_names) > MAX_PERMUTED_RESULTS:
        return []
    mentioned_positions = _list_mentioned_positions(output_names, documentation)
    return [
        order
        for order in itertools.permutations(range(len(output_names)))
        if not any(_contradicts_names(order, output_names, names) for names in name_lists)
        and all(order[a] < order[b] for a, b in itertools.pairwise(mentioned_positions))
    ]


def _contradicts_names(
    order: Sequence[int], output_names: Sequence[str], result_names: Sequence[str]
) -> bool:
    """Return whether two outputs would resemble their results' names more if exchanged."""

    def score_match(position: int, index: int) -> float:
        output, result = output_names[position], result_names[index]
        matcher = SequenceMatcher(None, normalize_name(output), normalize_name(result))
        return compute_name_similarity(output, result) + matcher.ratio()

    return not _respects_names(order, _match_by_name(output_names, result_names)) or any(
        score_match(first, order[second]) + score_match(second, order[first])
        > score_match(first, order[first]) + score_match(second, order[second])
        for first, second in itertools.combinations(range(len(order)), 2)
        if order[first] > order[second]
    )


def _list_mentioned_positions(output_names: Sequence[str], text: str) -> list[int]:
    """Return the positions of the outputs that `text` mentions, in order of first mention."""
    mentions = []
    for word in re.findall(r"\w+", text):
        scores = [compute_name_similarity(name, word) for name in output_names]
        if max(scores) >= _MIN_MENTION_SIMILARITY and scores.count(max(scores)) == 1:
            mentions.append(scores.index(max(scores)))
    return list(dict.fromkeys(mentions))


def _match_by_name(output_names: Sequence[str], result_names: Sequence[str]) -> dict[int, int]:
    """Return the index of the only result with an output's name, by the output's position."""
    normalized_names = list(map(normalize_name, result_names))
    return {
        position: normalized_names.index(name)
        for position, name in enumerate(map(normalize_name, output_names))
        if normalized_names.count(name) == 1
    }


def _respects_names(order: Sequence[int | None], named_indexes: dict[int, int]) -> bool:
    return all(order[position] == index for position, index in named_indexes.items())


def _swaps_equal_shapes(
    order: ResultIndexes, named_indexes: dict[int, int], shapes: Sequence[object]
) -> bool:
    renamed = [
        (index, shapes[position])
        for position, index in enumerate(order)
        if position not in named_indexes and index is not None
    ]
    return any(
        index > later_index and shape == later_shape
        for (index, shape), (later_index, later_shape) in itertools.combinations(renamed, 2)
    )


def _match_by_initials(
    output_names: Sequence[str], result_names: Sequence[str]
) -> list[ResultIndexes]:
    """Return the match by unique initials, such as `P, f` with `freqs, power`, if there is one."""
    initials = [normalize_name(name)[:1] for name in output_names]
    result_initials = [normalize_name(name)[:1] for name in result_names]
    if len(set(initials)) == len(initials) and sorted(initials) == sorted(result_initials):
        return [tuple(map(result_initials.index, initials))]
    return []
