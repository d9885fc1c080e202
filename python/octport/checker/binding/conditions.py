"""Classify samples by how they depart from the example, to tell where a port agrees."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto

import numpy as np

from octport.checker.binding.argument_conversion import to_python_name
from octport.checker.binding.argument_order import ArgumentOrder
from octport.checker.originals.reference import Reference
from octport.checker.outcome_conditions import get_violated_condition
from octport.comparison.compare import get_max_magnitude
from octport.execution.calls import Sample
from octport.execution.values import Value, get_rank
from octport.syntax import nodes, walk_tree


class SampleGroup(IntEnum):
    """What a fault on a sample shows. The groups are run in this order."""

    UNCONDITIONAL = auto()  # the port differs
    VARIED_PARAMETER = auto()  # a parameter that the port lacks affects the result
    DROPPED_PROPERTY = auto()  # the port relies on the `dropped_property`, or an outcome condition


@dataclass(frozen=True)
class Agreement:
    """The samples on which a port agrees, and the conditions that exclude the others."""

    samples: Sequence[Sample]
    required_properties: tuple[str, ...] = ()
    missing_parameters: tuple[str, ...] = ()


class SampleClassifier:
    """Classifies the samples of `reference` for a port that takes the arguments of `order`."""

    def __init__(self, reference: Reference, order: ArgumentOrder) -> None:
        self._reference = reference
        self._given_args = [
            sample.call.args for sample in reference.samples if sample.is_user_supplied
        ]
        sources = {argument.source for argument in order}
        code = " ".join(source for source in sources if isinstance(source, str))
        code_names = set(re.findall(r"(?<![\w.])\w+", code))
        # The position of each Octave parameter whose value does not reach the port, by name.
        self.unbound_parameters = {
            name: position
            for position, name in enumerate(reference.get_argument_names())
            if position not in sources and to_python_name(name) not in code_names
        }

    def get_group(self, sample: Sample) -> SampleGroup:
        varied_names = self.list_varied_parameters(sample)
        subject_names = set(re.findall(r"(?<![\w.])\w+", sample.dropped_property.split(" is ")[0]))
        if subject_names and subject_names.isdisjoint(varied_names):
            return SampleGroup.DROPPED_PROPERTY
        if varied_names:
            return SampleGroup.VARIED_PARAMETER
        return (
            SampleGroup.DROPPED_PROPERTY
            if get_violated_condition(sample)
            else SampleGroup.UNCONDITIONAL
        )

    def list_varied_parameters(self, sample: Sample) -> list[str]:
        """Return the unbound parameters whose value in `sample` is in no given call."""
        if sample.is_user_supplied:
            return []
        return [
            name
            for name, position in self.unbound_parameters.items()
            if not any(
                _matches_given_argument(sample.call.args, given_args, position)
                for given_args in self._given_args
            )
        ]

    def exclude_failure(self, agreement: Agreement, sample: Sample) -> Agreement:
        """Return `agreement` with the condition that excludes `sample`, on which the port fails."""
        properties, parameters = agreement.required_properties, agreement.missing_parameters
        if self.get_group(sample) is SampleGroup.DROPPED_PROPERTY:
            # An input that the original rejects is excluded whatever property it drops.
            dropped_property = "" if sample.outcome.error else sample.dropped_property
            properties += (dropped_property or get_violated_condition(sample),)
        else:
            parameters += tuple(self.list_varied_parameters(sample))
        samples = self.exclude_varied_parameters(agreement.samples, parameters)
        samples = [
            other
            for other in samples
            if other.dropped_property not in properties
            and get_violated_condition(other) not in properties
        ]
        return Agreement(samples, properties, parameters)

    def exclude_varied_parameters(
        self, samples: Sequence[Sample], names: Collection[str]
    ) -> list[Sample]:
        """Return the `samples` in which the parameters in `names` are as in a given call."""
        return [
            sample
            for sample in samples
            if set(self.list_varied_parameters(sample)).isdisjoint(names)
        ]

    def list_untested_parameters(self, samples: Sequence[Sample]) -> list[str]:
        """Return the unbound parameters that the original reads, and that `samples` never vary.

        No sample shows that the result is independent of them.
        """
        function = self._reference.function_node
        unread_names: set[str] = set()
        if function:
            unread_names = set(self._reference.signature.parameters) - {
                node.name for node in walk_tree(function.body) if isinstance(node, nodes.Name)
            }
        return [
            name
            for name, position in self.unbound_parameters.items()
            if name not in unread_names
            and len({_format_argument(sample.call.args, position) for sample in samples}) == 1
            and not any(_find_denoted_sizes(args, position) for args in self._given_args)
        ]


def _matches_given_argument(
    args: Sequence[Value], given_args: Sequence[Value], position: int
) -> bool:
    """Return whether `args[position]` has the given call's values, or denotes the same size."""
    if position >= min(len(args), len(given_args)):
        return position >= max(len(args), len(given_args))
    if denoted_sizes := _find_denoted_sizes(given_args, position):
        return denoted_sizes <= _find_denoted_sizes(args, position)
    value, given_value = args[position], given_args[position]
    if isinstance(value, np.ndarray) and isinstance(given_value, np.ndarray):
        return np.array_equal(np.unique(value), np.unique(given_value), equal_nan=True)
    return repr(value) == repr(given_value)


def _find_denoted_sizes(args: Sequence[Value], position: int) -> set[tuple[int, int]]:
    """Return the sizes that the scalar `args[position]` equals, as (argument, kind of size).

    The kinds are an array's row count, its column count and its largest magnitude.
    """
    value = args[position] if position < len(args) else None
    if not isinstance(value, np.ndarray) or value.size != 1 or not value.real.item() > 1:
        return set()
    return {
        (index, kind)
        for index, array in enumerate(args)
        if isinstance(array, np.ndarray) and get_rank(array)
        for kind, size in enumerate((*array.shape[:2], get_max_magnitude(array)))
        if size == value.item()
    }


def _format_argument(args: Sequence[Value], position: int) -> str:
    return repr(args[position : position + 1])
