"""Enumerate the assignments of Octave arguments to the parameters of a port."""

import itertools
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from octport.checker.binding.argument_conversion import ArgumentBinding, to_python_name
from octport.checker.loading.call_sites import CallSiteUsage
from octport.checker.loading.definitions import Parameter
from octport.checker.name_similarity import compute_name_similarity, normalize_name
from octport.execution.values import Handle, Value, get_rank, is_integral

type ArgumentOrder = tuple[ArgumentBinding, ...]

_MAX_ORDERS = 60
_BEAM_WIDTH = 300
# Subtracted from the score of an order, to which each name similarity adds 0 to 1.
_REORDER_PENALTY = 0.25
_DROP_PENALTY = 1.0
_TYPE_MISMATCH_PENALTY = 2.0
_REQUIRED_PARAMETER_BONUS = 0.1
_TIE_BREAK_DIVISOR = 1000  # of the parameter's index, so that an earlier parameter wins a tie
_MIN_GLOBAL_NAME_SIMILARITY = 0.7
_MAX_COMPLETIONS = 9  # of one partial order
_COLUMN_COUNT_NAME = re.compile(r"[ndp]|(n|num)?(features?|cols|columns|dims?|params|parameters)")
_ROW_COUNT_NAME = re.compile(
    r"[mk]|(n|num)?(samples?|examples?|rows|points|obs|train|data)|size|length"
)
_CLASS_COUNT_NAME = re.compile(r"k|(n|num)(labels|classes|clusters|centroids)")


@dataclass(frozen=True)
class OctaveArguments:
    """The names of the Octave arguments, and their values in one call."""

    names: Sequence[str]
    values: Sequence[Value]
    # The port's parameters that have the name of another function of the submission.
    helper_names: Collection[str] = ()
    # The parameter to which the original moves an argument, by the argument's name.
    shifts: Mapping[str, str] = field(default_factory=dict)

    @property
    def shifted_names(self) -> list[str]:
        """The name under which the original's body reads each argument."""
        return [self.shifts.get(name, name) for name in self.names]

    def list_size_expressions(self, parameter_name: str) -> list[str]:
        """Return code for each size that `parameter_name` may denote, most likely first."""
        lengths, widths, classes = [], [], []
        for octave_name, value in zip(map(to_python_name, self.names), self.values, strict=True):
            if get_rank(value) == 2:
                lengths.append(f"len({octave_name})")
                widths.append(f"{octave_name}.shape[1]")
            elif get_rank(value) == 1:
                lengths.append(f"len({octave_name})")
                if is_integral(value):
                    classes.append(f"int(max({octave_name}))")
        if _CLASS_COUNT_NAME.fullmatch(normalize_name(parameter_name)):
            return classes + lengths[::-1] + widths
        if _COLUMN_COUNT_NAME.fullmatch(normalize_name(parameter_name)):
            return widths + lengths
        return lengths + widths if _ROW_COUNT_NAME.fullmatch(normalize_name(parameter_name)) else []

    def find_referenced_positions(self, expressions: Iterable[str]) -> set[int]:
        """Return the positions of the arguments that the Python `expressions` read."""
        words = {word for code in expressions for word in re.findall(r"(?<![\w.])\w+", code)}
        return {index for index, name in enumerate(self.names) if to_python_name(name) in words}

    def list_dropped_positions(self, order: ArgumentOrder) -> list[int]:
        """Return the positions of the arguments that `order` neither passes nor reads in code."""
        sources = {argument.source for argument in order}
        used = sources | self.find_referenced_positions(
            source for source in sources if isinstance(source, str)
        )
        return [position for position in range(len(self.names)) if position not in used]

    def are_interchangeable(self, first_index: int, second_index: int, *, is_strict: bool) -> bool:
        """Return whether two arguments have the same shape and, if `is_strict`, integrality."""
        one, other = self.values[first_index], self.values[second_index]
        if not isinstance(one, np.ndarray) or not isinstance(other, np.ndarray):
            return type(one) is type(other)
        return one.shape == other.shape and not (
            is_strict and is_integral(one) != is_integral(other)
        )


def list_argument_orders(
    octave_arguments: OctaveArguments,
    parameters: Sequence[Parameter],
    global_variables: Mapping[str, bool],
    usage: CallSiteUsage,
    explicit_args: Mapping[str, str],
) -> list[ArgumentOrder]:
    """Return the possible assignments to `parameters`, most likely first. There may be none.

    `global_variables` maps each module-level variable that the port reads to whether it must be
    supplied. `explicit_args` is the parsed --args option.
    """
    positions = {
        to_python_name(name): position for position, name in enumerate(octave_arguments.names)
    }
    names = [parameter.name for parameter in parameters]
    explicit_bindings = [
        ArgumentBinding(name, positions.get(code, code), is_global=name not in names)
        for name, code in explicit_args.items()
    ]
    referenced_positions = octave_arguments.find_referenced_positions(explicit_args.values())
    initial_order = _bind_by_name(octave_arguments, parameters, explicit_bindings)
    orders = [
        order
        for partial_order in _bind_remaining_arguments(
            octave_arguments, parameters, usage, initial_order, referenced_positions
        )
        for order in _fill_unbound_parameters(
            octave_arguments, parameters, global_variables, usage, partial_order
        )
    ][:_MAX_ORDERS]
    if not explicit_args and len(octave_arguments.names) <= len(parameters):
        positional_order = tuple(
            ArgumentBinding(names[index], index) for index in range(len(octave_arguments.names))
        )
        orders += _fill_unbound_parameters(
            octave_arguments, parameters, global_variables, usage, positional_order
        )
    return list(dict.fromkeys(orders))


def is_in_octave_order(order: ArgumentOrder) -> bool:
    """Return whether the port takes Octave's arguments in Octave's order."""
    sources = [
        argument.source
        for argument in order
        if isinstance(argument.source, int) and not argument.is_global
    ]
    return sources == sorted(sources)


def _bind_by_name(
    octave_arguments: OctaveArguments,
    parameters: Sequence[Parameter],
    explicit_bindings: Sequence[ArgumentBinding],
) -> ArgumentOrder:
    """Extend `explicit_bindings` by exact matches of names, and then by normalized matches."""
    order = list(explicit_bindings)
    for get_key in (str, _normalize_parameter_name):
        for position, name in enumerate(octave_arguments.shifted_names):
            matches = [
                parameter.name
                for parameter in parameters
                if get_key(parameter.name) == get_key(name)
            ]
            if matches and not any(
                argument.parameter == matches[0] or argument.source == position
                for argument in order
            ):
                order.append(ArgumentBinding(matches[0], position))
    return tuple(order)


def _normalize_parameter_name(name: str) -> str:
    """Normalize `name`, but keep the case of a single letter, since X and x usually differ."""
    normalized = normalize_name(name)
    return normalized if len(normalized) > 1 else name.strip("_")


def _bind_remaining_arguments(
    octave_arguments: OctaveArguments,
    parameters: Sequence[Parameter],
    usage: CallSiteUsage,
    initial_order: ArgumentOrder,
    referenced_positions: Collection[int],
) -> list[ArgumentOrder]:
    """Bind or drop each argument that `initial_order` lacks, by beam search, best first.

    Dropping an argument in `referenced_positions`, which --args code reads, has no penalty.
    """
    parameter_indexes = {parameter.name: index for index, parameter in enumerate(parameters)}
    bindable_names = parameter_indexes.keys() - set(octave_arguments.helper_names)
    beam = [(0.0, initial_order)]
    for position, name in enumerate(octave_arguments.shifted_names):
        if any(argument.source == position for argument in initial_order):
            continue
        value = octave_arguments.values[position]
        match_scores = {
            parameter.name: _score_parameter_match(name, value, parameter, usage)
            for parameter in parameters
        }
        drop_penalty = 0.0 if position in referenced_positions else _DROP_PENALTY
        extended = []
        for score, order in beam:
            extended.append((score - drop_penalty, order))
            for parameter_name in bindable_names - {argument.parameter for argument in order}:
                index = parameter_indexes[parameter_name]
                inversion_count = sum(
                    (argument.source < position) != (parameter_indexes[argument.parameter] < index)
                    for argument in order
                    if isinstance(argument.source, int) and not argument.is_global
                )
                gain = (
                    match_scores[parameter_name]
                    - _REORDER_PENALTY * inversion_count
                    - index / _TIE_BREAK_DIVISOR
                )
                extended.append((score + gain, (*order, ArgumentBinding(parameter_name, position))))
        beam = sorted(extended, key=lambda scored: (-scored[0], repr(scored[1])))[:_BEAM_WIDTH]
    return [order for _, order in beam]


def _score_parameter_match(
    name: str, value: Value, parameter: Parameter, usage: CallSiteUsage
) -> float:
    aliases = usage.aliases.get(parameter.name, set()) - {""}
    score = max(compute_name_similarity(name, other) for other in {parameter.name, *aliases})
    is_scalar = isinstance(value, np.ndarray) and value.size == 1
    is_compatible_by_type = {
        "count": is_scalar and is_integral(value),
        "number": is_scalar,
        "array": not is_scalar,
        "function": isinstance(value, Handle | str),
        "": True,
    }
    if parameter.is_required:
        score += _REQUIRED_PARAMETER_BONUS
    if not is_compatible_by_type[parameter.inferred_type]:
        score -= _TYPE_MISMATCH_PENALTY
    return score


def _fill_unbound_parameters(
    octave_arguments: OctaveArguments,
    parameters: Sequence[Parameter],
    global_variables: Mapping[str, bool],
    usage: CallSiteUsage,
    partial_order: ArgumentOrder,
) -> Iterator[ArgumentOrder]:
    """Yield the completions of `partial_order` with helpers, sizes, literals and globals."""
    bound_names = {argument.parameter for argument in partial_order}
    dropped = octave_arguments.list_dropped_positions(partial_order)
    if len(dropped) > len(octave_arguments.names) / 2 and not global_variables:
        return
    choices = [
        _list_parameter_bindings(parameter.name, octave_arguments, usage, allow_literal=not dropped)
        for parameter in parameters
        if parameter.is_required and parameter.name not in bound_names
    ]
    unbound_variables = {
        name: global_variables[name] for name in sorted(global_variables.keys() - bound_names)
    }
    choices += _iter_global_choices(unbound_variables, octave_arguments, dropped)
    parameter_indexes = {parameter.name: index for index, parameter in enumerate(parameters)}

    def get_sort_key(argument: ArgumentBinding) -> int:
        return parameter_indexes.get(argument.parameter, len(parameters))  # globals go last

    for completion in itertools.islice(itertools.product(*choices), _MAX_COMPLETIONS):
        yield tuple(sorted([*partial_order, *completion], key=get_sort_key))


def _list_parameter_bindings(
    name: str, octave_arguments: OctaveArguments, usage: CallSiteUsage, *, allow_literal: bool
) -> list[ArgumentBinding]:
    """Return the bindings for the required parameter `name`, which has no Octave argument."""
    if name in octave_arguments.helper_names:
        return [ArgumentBinding(name, f"port_of({name!r})")]
    if sizes := octave_arguments.list_size_expressions(name):
        return [ArgumentBinding(name, code) for code in sizes]
    if allow_literal and name in usage.literals:
        return [ArgumentBinding(name, usage.literals[name])]
    return []


def _iter_global_choices(
    global_variables: Mapping[str, bool], octave_arguments: OctaveArguments, dropped: Sequence[int]
) -> Iterator[list[ArgumentBinding]]:
    """Yield the bindings of each variable that matches a `dropped` argument or denotes a size."""
    unused_positions = list(dropped)
    for name, must_be_supplied in global_variables.items():
        scores = [
            (compute_name_similarity(name, octave_arguments.names[position]), position)
            for position in unused_positions
        ]
        similarity, position = max(scores, default=(0.0, 0))
        if similarity >= _MIN_GLOBAL_NAME_SIMILARITY:
            unused_positions.remove(position)
            yield [ArgumentBinding(name, position, is_global=True)]
        elif must_be_supplied and (sizes := octave_arguments.list_size_expressions(name)):
            yield [ArgumentBinding(name, code, is_global=True) for code in sizes]
