"""The state of each variable at a program point, and the merging of states at join points.

Octave copies a value on assignment, and lets a scalar grow into a matrix. Python does neither, so
a later statement often determines the code for an earlier assignment. These requirements are
collected in `RepresentationConstraints`, and the next pass over the function applies them.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import NamedTuple, TypedDict, Unpack

from octport.compiler.types import NUMERIC_DTYPES, Type, join_types


class AssignmentSite(NamedTuple):
    """The location of an assignment, a parameter or a loop variable."""

    offset: int
    name: str


class _VariableStateChanges(TypedDict, total=False):
    """The keywords of `VariableState.replace`. mypy checks them against its fields."""

    type: Type
    ndim: int
    sites: frozenset[AssignmentSite]
    alias_sites: frozenset[AssignmentSite]
    has_mixed_representations: bool
    may_be_unset: bool
    is_zero_based: bool
    conflicting_loop_sites: frozenset[AssignmentSite]


@dataclass(frozen=True)
class VariableState:
    type: Type
    ndim: int  # of the Python value, which exceeds `type.ndim` if the variable grows later
    sites: frozenset[AssignmentSite]  # the reaching definitions
    alias_sites: frozenset[AssignmentSite] = frozenset()  # assignments that may alias its memory
    has_mixed_representations: bool = False  # `sites` differ in their Python representation
    may_be_unset: bool = False  # some path does not assign it
    is_zero_based: bool = False  # a loop variable whose Python value is Octave's minus 1
    # The zero-based loops among `sites`, if another definition also reaches this point.
    conflicting_loop_sites: frozenset[AssignmentSite] = frozenset()

    def replace(self, **changes: Unpack[_VariableStateChanges]) -> VariableState:
        return replace(self, **changes)


@dataclass
class RepresentationConstraints:
    # The wider type, and the wider dtype, to which the value assigned at a site is converted.
    widened_types: dict[AssignmentSite, Type] = field(default_factory=dict)
    dtypes: dict[AssignmentSite, str] = field(default_factory=dict)
    copy_sites: set[AssignmentSite] = field(default_factory=set)
    # Loops whose variables are read outside the loop.
    one_based_loops: set[AssignmentSite] = field(default_factory=set)
    # Variables that are first assigned by index, and so must start as [].
    null_initialized_variables: set[str] = field(default_factory=set)
    unset_outputs: set[str] = field(default_factory=set)  # not assigned on some path
    shadowing_variables: set[str] = field(default_factory=set)  # named like a called function
    default_types: dict[str, Type] = field(default_factory=dict)  # of omitted arguments
    needs_nargin: bool = False

    def merge(self, other: RepresentationConstraints) -> None:
        for site, value_type in other.widened_types.items():
            self.widen_type([site], value_type)
        for site, dtype in other.dtypes.items():
            self.promote_dtype([site], dtype)
        self.copy_sites.update(other.copy_sites)
        self.one_based_loops.update(other.one_based_loops)
        self.null_initialized_variables.update(other.null_initialized_variables)
        self.unset_outputs.update(other.unset_outputs)
        self.shadowing_variables.update(other.shadowing_variables)
        self.default_types.update(other.default_types)
        self.needs_nargin |= other.needs_nargin

    def widen_type(self, sites: Iterable[AssignmentSite], value_type: Type) -> None:
        for site in sites:
            self.widened_types[site] = join_types(
                self.widened_types.get(site, value_type), value_type
            ).generalize()

    def promote_dtype(self, sites: Iterable[AssignmentSite], dtype: str) -> None:
        for site in sites:
            self.dtypes[site] = max(self.dtypes.get(site, dtype), dtype, key=NUMERIC_DTYPES.index)


@dataclass
class FlowState:
    variables: dict[str, VariableState] = field(default_factory=dict)
    is_reachable: bool = True

    def copy(self) -> FlowState:
        return FlowState(dict(self.variables), self.is_reachable)


def merge_states(states: Iterable[FlowState]) -> FlowState:
    """Return the state at the join point of the paths that end in `states`."""
    paths = list(states)
    return reduce(
        _merge_state_pair, [state for state in paths if state.is_reachable] or paths[:1]
    ).copy()


def merge_variable_states(a: VariableState | None, b: VariableState | None) -> VariableState:
    if a is None or b is None:
        state = a or b
        assert state is not None
        return state if state.may_be_unset else state.replace(may_be_unset=True)
    if a is b:
        return a
    joined_type = join_types(a.type, b.type)
    representations = {
        _get_representation(state) for state in (a, b) if state.type.dtype != "absent"
    }
    return VariableState(
        joined_type,
        max(a.ndim, b.ndim, joined_type.ndim),
        a.sites | b.sites,
        a.alias_sites | b.alias_sites,
        has_mixed_representations=a.has_mixed_representations
        or b.has_mixed_representations
        or len(representations) > 1,
        may_be_unset=a.may_be_unset or b.may_be_unset,
        is_zero_based=a.is_zero_based and b.is_zero_based,
        conflicting_loop_sites=a.conflicting_loop_sites
        | b.conflicting_loop_sites
        | (_get_zero_based_sites(a) ^ _get_zero_based_sites(b)),
    )


def _merge_state_pair(a: FlowState, b: FlowState) -> FlowState:
    variables = dict(a.variables)
    for name in a.variables.keys() | b.variables.keys():
        state_a, state_b = a.variables.get(name), b.variables.get(name)
        if state_a is not state_b:
            variables[name] = merge_variable_states(state_a, state_b)
    return FlowState(variables, a.is_reachable)


def _get_zero_based_sites(state: VariableState) -> frozenset[AssignmentSite]:
    return state.sites if state.is_zero_based else frozenset()


def _get_representation(state: VariableState) -> tuple[int, bool, bool]:
    return state.ndim, state.type.dtype == "bool", state.type.is_null_matrix
