"""Pass an example's arrays of whole numbers with an integer dtype, as `np.array([1, 2])` has."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from octport.checker.binding.binding import CallBinding
from octport.checker.binding.runner import evaluate_sample, load_binding
from octport.checker.failure import CaseResult, PortRunner
from octport.checker.options import FLOAT_ARRAY_SUFFIX, CheckOptions
from octport.checker.originals.reference import Reference
from octport.execution.calls import Sample
from octport.execution.values import Value, get_rank, is_integral


class IntegerFault(NamedTuple):
    conditions: tuple[str, ...]  # such as "x is a float array"; the port agrees if all hold
    binding: CallBinding  # with integer arrays
    case_results: Sequence[CaseResult]  # that binding's faults


def find_integer_fault(
    reference: Reference, binding: CallBinding, runner: PortRunner, options: CheckOptions
) -> IntegerFault | None:
    """Run the agreeing `binding` on the given calls with integer arrays, and return its fault."""
    samples = [sample for sample in reference.samples if sample.is_user_supplied]

    def list_faults(positions: Collection[int]) -> list[CaseResult]:
        """Return the first failing case with integer arrays at `positions`, if any."""
        integer_binding = _bind_integer_arrays(binding, positions)
        load_binding(runner, integer_binding, options.timeout)
        for sample in samples:
            if fault := evaluate_sample(runner, integer_binding, sample, options.timeout).fault:
                return [CaseResult(sample, fault)]
        return []

    positions = [
        position
        for position in _list_whole_arrays(binding, samples)
        # The caller of `assert_parity` chose the dtype of each argument that it passed.
        if position >= len(options.passed_forms)
        and not _is_declared_float(binding.octave_names[position], reference, options)
    ]
    if not positions or not (case_results := list_faults(positions)):
        return None
    integer_positions: list[int] = []
    conditions = []
    for position in positions:
        if list_faults([*integer_positions, position]):
            conditions.append(binding.octave_names[position] + FLOAT_ARRAY_SUFFIX)
        else:
            integer_positions.append(position)
    return IntegerFault(tuple(conditions), _bind_integer_arrays(binding, positions), case_results)


def _bind_integer_arrays(binding: CallBinding, positions: Collection[int]) -> CallBinding:
    """Return `binding` with an integer dtype for the arguments at `positions`, where whole."""
    order = tuple(
        replace(argument, form=replace(argument.form, is_integer=True))
        if argument.source in positions
        else argument
        for argument in binding.argument_order
    )
    return replace(binding, argument_order=order)


def _list_whole_arrays(binding: CallBinding, samples: Sequence[Sample]) -> list[int]:
    """Return the positions at which `binding` passes an array of whole numbers as floats."""
    return [
        argument.source
        for argument in binding.argument_order
        if isinstance(argument.source, int)
        and not argument.form.is_integer
        and any(
            _is_whole_double_array(sample.call.args[argument.source])
            for sample in samples
            if argument.source < len(sample.call.args)
        )
    ]


def _is_whole_double_array(value: Value) -> bool:
    """Return false for all zeros or all ones, which `np.zeros` and `np.ones` create as floats."""
    if not isinstance(value, np.ndarray) or value.dtype != np.float64 or not get_rank(value):
        return False
    return is_integral(value) and not any((value == fill).all() for fill in (0, 1))


def _is_declared_float(name: str, reference: Reference, options: CheckOptions) -> bool:
    phrase = name + FLOAT_ARRAY_SUFFIX
    source = reference.sources[reference.signature.file_name]
    return options.is_declared(phrase, source)
