"""Enumerate the layouts, containers and dtypes in which a port may receive its arguments."""

import itertools
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from octport.checker.binding.argument_conversion import ArgumentForm
from octport.checker.binding.argument_order import ArgumentOrder
from octport.checker.binding.index_locations import (
    IndexCandidates,
    IndexLocation,
    find_index_candidates,
    list_integral_fields,
)
from octport.checker.loading.declaration_types import ContainerType, VectorLayout
from octport.checker.loading.declarations import ArgumentForms
from octport.checker.originals.index_columns import FieldPath, IndexColumnUsage, IndexMarks
from octport.execution.calls import Sample
from octport.execution.values import Value, get_rank, is_integral

_MAX_MIXED_LAYOUTS = 40
_MAX_RANKED_LAYOUTS = 1000


type _Layouts = tuple[VectorLayout, ...]  # one for each argument


class _Convention(NamedTuple):
    """Choices that apply to every argument that permits them."""

    uses_parameter_lists: bool  # a vector of measurements and counts is a list, as in `[0.5, 2]`
    is_stack_first: bool  # a stack of matrices is indexed as A[k], and not as A[:, :, k]
    zero_based_locations: frozenset[IndexLocation]
    is_integer: bool
    wraps_scalars: bool  # in an array of one element


@dataclass(frozen=True)
class ArgumentProfile:
    """The properties of one Octave argument over all samples."""

    min_rank: int  # the minimum over the user-supplied calls
    has_varying_rank: bool  # such as the argument of an elementwise function
    has_matrix_value: bool
    layout: VectorLayout | None  # None unless it is a vector or may contain vectors
    is_integral: bool
    is_parameter_vector: bool  # its length is fixed, and only some elements are always integral
    is_stack: bool  # of matrices
    index_candidates: IndexCandidates
    integral_fields: tuple[FieldPath, ...]


def build_argument_profiles(
    samples: Sequence[Sample], index_arguments: Collection[int], column_usage: IndexColumnUsage
) -> list[ArgumentProfile]:
    """Profile each argument. `index_arguments` are the positions that the original indexes with."""
    argument_count = max(len(sample.call.args) for sample in samples)
    return [
        _build_argument_profile(
            samples,
            position,
            column_usage.arguments.get(position, {}),
            is_index=position in index_arguments,
        )
        for position in range(argument_count)
    ]


def iter_argument_forms(
    order: ArgumentOrder,
    argument_profiles: Sequence[ArgumentProfile],
    allowed_forms: Sequence[ArgumentForms],
    stated_positions: Collection[int],
    *,
    is_mixed: bool,
) -> Iterator[ArgumentOrder]:
    """Yield `order` with each set of forms that has uniform layouts, or if `is_mixed` the others.

    The port states that the indexes in the arguments at `stated_positions` count from 0.
    """
    profiles = [
        argument_profiles[argument.source] if isinstance(argument.source, int) else None
        for argument in order
    ]
    uniform, mixed = _combine_layouts(list(map(_list_candidate_layouts, profiles, allowed_forms)))
    conventions = itertools.product(
        (False, True) if any(each and each.is_parameter_vector for each in profiles) else (False,),
        (False, True) if any(profile and profile.is_stack for profile in profiles) else (False,),
        _list_index_choices(profiles, allowed_forms, stated_positions),
        (False, True),
        (False, True),
    )
    seen = set()
    for containers, layouts, convention in itertools.product(
        _list_candidate_containers(allowed_forms),
        mixed if is_mixed else uniform,
        itertools.starmap(_Convention, conventions),
    ):
        forms = tuple(
            _build_argument_form(profile, allowed, layout, container, convention)
            for profile, allowed, layout, container in zip(
                profiles, allowed_forms, layouts, containers, strict=True
            )
        )
        if forms not in seen:
            seen.add(forms)
            yield tuple(replace(each, form=form) for each, form in zip(order, forms, strict=True))


def _build_argument_profile(
    samples: Sequence[Sample], position: int, marks: IndexMarks, *, is_index: bool
) -> ArgumentProfile:
    samples = [sample for sample in samples if position < len(sample.call.args)]
    samples = [
        sample for sample in samples if not sample.outcome.error and not sample.dropped_property
    ] or samples
    values = [sample.call.args[position] for sample in samples]
    example_values = [sample.call.args[position] for sample in samples if sample.is_user_supplied]
    example_values = example_values or values
    ranks = set(map(get_rank, example_values))
    are_integral = all(map(is_integral, values))
    are_positive = all(
        isinstance(value, np.ndarray) and (value.real >= 1).all() for value in values
    )
    whole = (IndexLocation(position),)
    candidates = find_index_candidates(position, example_values, marks)
    if all(isinstance(value, np.ndarray) and get_rank(value) < 2 for value in example_values):
        if are_positive and is_index and (are_integral or ranks == {0}):
            candidates = IndexCandidates(certain=whole)
        elif are_positive and ((are_integral and ranks == {1}) or is_index):  # such as labels
            candidates = candidates if candidates.certain else IndexCandidates(optional=whole)
        elif candidates.optional == whole or (candidates.certain == whole and not are_positive):
            candidates = IndexCandidates()
    return ArgumentProfile(
        min_rank=min(ranks),
        has_varying_rank=len(ranks) > 1,
        has_matrix_value=2 in ranks,
        layout=_detect_layout(example_values),
        is_integral=are_integral,
        is_parameter_vector=_is_parameter_vector(values),
        is_stack=any(getattr(value, "ndim", 0) == 3 for value in example_values),
        index_candidates=candidates,
        integral_fields=tuple(list_integral_fields(values, marks)),
    )


def _is_parameter_vector(values: Sequence[Value]) -> bool:
    vectors = [value for value in values if isinstance(value, np.ndarray) and get_rank(value) == 1]
    if len(vectors) < len(values) or len({vector.size for vector in vectors}) > 1:
        return False
    elements = np.stack([vector.ravel() for vector in vectors], axis=1)
    return set(map(is_integral, elements)) == {False, True}


def _list_index_choices(
    profiles: Sequence[ArgumentProfile | None],
    allowed_forms: Sequence[ArgumentForms],
    stated_positions: Collection[int],
) -> list[frozenset[IndexLocation]]:
    """Return the sets of locations that may be 0-based together, most likely first.

    The certain indexes share one base, so a port that shifts only some of them differs.
    """
    candidates = [
        profile.index_candidates
        for profile, allowed in zip(profiles, allowed_forms, strict=True)
        if profile and allowed.may_be_zero_based
    ]
    certain = tuple(location for each in candidates for location in each.certain)
    optional = tuple(location for each in candidates for location in each.optional)
    stated = frozenset(location for location in certain if location.position in stated_positions)
    return list(dict.fromkeys([*IndexCandidates(certain, optional).list_choices(), stated]))


def _combine_layouts(
    candidates: Sequence[list[VectorLayout]],
) -> tuple[list[_Layouts], list[_Layouts]]:
    """Return the uniform and the mixed combinations of each argument's `candidates`.

    A uniform combination takes the first candidate of every argument, or the second.
    """

    def compute_penalty(combination: _Layouts) -> int:
        # The square puts a third candidate, the transpose of Octave's orientation, last.
        pairs = zip(candidates, combination, strict=True)
        return sum(layouts.index(layout) ** 2 for layouts, layout in pairs)

    uniform = [
        tuple(layouts[min(index, len(layouts) - 1)] for layouts in candidates) for index in (0, 1)
    ]
    combinations = itertools.islice(itertools.product(*candidates), _MAX_RANKED_LAYOUTS)
    mixed = [combination for combination in combinations if combination not in uniform]
    return uniform, sorted(mixed, key=compute_penalty)[:_MAX_MIXED_LAYOUTS]


def _detect_layout(values: Sequence[Value]) -> VectorLayout | None:
    for value in values:
        if not isinstance(value, np.ndarray | str):
            return "table"
        if isinstance(value, np.ndarray) and get_rank(value) == 1:
            return "row" if value.shape[0] == 1 else "column"
    return None


def _list_candidate_layouts(
    profile: ArgumentProfile | None, allowed_forms: ArgumentForms
) -> list[VectorLayout]:
    if (
        profile is None
        or profile.min_rank == 2
        or (profile.layout is None and not allowed_forms.is_array)
    ):
        return ["flat"]
    if profile.has_matrix_value:  # a matrix argument with a single row is still 2-D
        return ["table", "flat"]
    # "table" is 2-D in Octave's orientation.
    transposed: VectorLayout = "column" if profile.layout == "row" else "row"
    declared = {"table" if layout == profile.layout else layout for layout in allowed_forms.layouts}
    default_layouts: list[VectorLayout] = ["flat", "table", transposed]
    return [layout for layout in default_layouts if layout in declared] or default_layouts


def _list_candidate_containers(
    allowed_forms: Sequence[ArgumentForms],
) -> list[tuple[ContainerType, ...]]:
    """Return the preferred container of each argument, then each container wherever allowed."""
    preferred = tuple(forms.containers[0] for forms in allowed_forms)
    container_types: list[ContainerType] = ["array", "matrix", "list"]
    others = [
        tuple(
            container if container in forms.containers else forms.containers[0]
            for forms in allowed_forms
        )
        for container in container_types
    ]
    return list(dict.fromkeys([preferred, *others]))


def _build_argument_form(
    profile: ArgumentProfile | None,
    allowed_forms: ArgumentForms,
    layout: VectorLayout,
    container: ContainerType,
    convention: _Convention,
) -> ArgumentForm:
    if profile is None:
        return ArgumentForm()
    locations = convention.zero_based_locations & {
        *profile.index_candidates.certain,
        *profile.index_candidates.optional,
    }
    form = ArgumentForm(
        layout=layout,
        is_zero_based=any(location.is_whole_value for location in locations),
        zero_based_parts=frozenset(each for each in locations if not each.is_whole_value),
        integer_fields=profile.integral_fields if convention.is_integer else (),
        stack_axis=(0 if convention.is_stack_first else 2) if profile.is_stack else None,
    )
    may_be_array = allowed_forms.is_array or profile.has_varying_rank
    is_declared_array = allowed_forms.is_array and bool(allowed_forms.layouts)
    rank = profile.min_rank
    if is_declared_array or (may_be_array and (convention.wraps_scalars or layout != "flat")):
        rank = max(rank, 1)
    if not rank and not profile.has_varying_rank:
        return replace(form, is_float_scalar=allowed_forms.is_float_scalar)
    may_be_list = container == "list" or allowed_forms.may_be_parameter_list
    if convention.uses_parameter_lists and profile.is_parameter_vector and may_be_list:
        return replace(form, rank=rank, layout="flat", container="list", is_parameter_list=True)
    if container == "matrix" and layout == "flat":
        layout = "table"
    is_integer = allowed_forms.is_integer
    if is_integer is None:
        is_integer = profile.is_integral and convention.is_integer
    return replace(form, rank=rank, layout=layout, container=container, is_integer=is_integer)
