"""Map the port's return value to Octave's outputs, and compare them."""

import functools
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from octport.checker.binding.index_locations import IndexLocation, describe_locations, shift_indexes
from octport.checker.binding.result_order import (
    MAX_PERMUTED_RESULTS,
    ResultIndexes,
    list_result_orders,
)
from octport.checker.binding.sign_alignment import align_signs
from octport.comparison.compare import (
    ANY_ORDER_RTOL,
    Difference,
    compare_values,
    compute_input_scale,
)
from octport.comparison.solvers import describe_solver_tolerance
from octport.comparison.tolerance import Tolerance
from octport.execution.calls import Sample
from octport.execution.values import Array, Value, is_vector, to_numeric_array


@dataclass(frozen=True)
class OutputRules:
    """The permitted differences in form between Octave's outputs and the port's results."""

    output_names: tuple[str, ...]  # Octave's names
    result_names: tuple[str, ...] = ()  # the port's
    # The sets of locations that may be 0-based together, most likely first.
    zero_based_choices: tuple[frozenset[IndexLocation], ...] = (frozenset(),)
    stack_outputs: frozenset[int] = frozenset()  # the outputs that are stacks of matrices
    stack_first_choices: tuple[bool, ...] = (False,)  # for `OutputBinding.is_stack_first`
    has_factorization: bool = False  # if so, a 1-D diagonal may represent a diagonal matrix
    # For each output, the name and tolerance of the solver that it depends on, if any.
    output_solvers: tuple[tuple[str, float] | None, ...] = ()
    tolerance: Tolerance = field(default_factory=Tolerance)
    # The orders of the results that only trial supports. One binds only if every output agrees.
    trial_orders: tuple[ResultIndexes, ...] = ()

    def get_output_name(self, index: int) -> str:
        known = index < len(self.output_names) and self.output_names[index] != "varargout"
        return self.output_names[index] if known else f"output {index + 1}"

    def is_ignored(self, index: int) -> bool:
        return self.get_output_name(index) in self.tolerance.ignored_names

    def get_output_solver(self, index: int) -> tuple[str, float] | None:
        """Return the solver of output `index`. The last entry covers all of `varargout`."""
        if not self.output_solvers:
            return None
        return self.output_solvers[min(index, len(self.output_solvers) - 1)]


@dataclass(frozen=True)
class OutputBinding:
    should_unpack: bool  # the returned value holds several results
    result_indexes: ResultIndexes
    zero_based_locations: frozenset[IndexLocation] = frozenset()
    is_stack_first: bool = False  # a stack of matrices is indexed as A[k], and not as A[:, :, k]

    @property
    def zero_based_outputs(self) -> list[int]:
        return sorted({location.position for location in self.zero_based_locations})

    def extract_results(self, return_value: Any) -> list[Any]:
        return _unpack_results(return_value) if self.should_unpack else [return_value]


def find_output_differences(
    output_binding: OutputBinding, output_rules: OutputRules, sample: Sample, return_value: Any
) -> tuple[list[Difference], list[str]]:
    """Return the differences between the outputs and the results, and the assumptions made."""
    results = output_binding.extract_results(return_value)
    differences: list[Difference] = []
    assumptions: list[str] = []
    normalized: dict[int, Any] = {}
    for position, result_index in enumerate(
        output_binding.result_indexes[: len(sample.outcome.outputs)]
    ):
        if result_index is not None and not output_rules.is_ignored(position):
            result = results[result_index] if result_index < len(results) else None
            normalized[position] = _normalize_result(
                result, position, output_binding, output_rules, sample, assumptions
            )
    for position, aligned in align_signs(normalized, sample).items():
        normalized[position] = aligned
        assumptions.append(
            f"{output_rules.get_output_name(position)} may have vectors that point the other way,"
            " which is equally correct"
        )
    tolerance = output_rules.tolerance
    scale = compute_input_scale(sample)
    for position, result in normalized.items():
        noise = sample.noise[position] if sample.noise and not sample.outcome.is_random else None
        name = output_rules.get_output_name(position)
        expected = sample.outcome.outputs[position]
        solver = output_rules.get_output_solver(position)
        compare = functools.partial(
            compare_values,
            name,
            expected,
            result,
            scale=scale,
            atol=tolerance.atol,
        )
        rtol = ANY_ORDER_RTOL if tolerance.rtol is None else tolerance.rtol
        if solver and tolerance.rtol is None and compare():
            solver_name, rtol = solver
            assumptions.append(describe_solver_tolerance(name, solver_name, rtol))
        difference = compare(noise=noise, rtol=rtol)
        if difference:
            differences.append(difference)
    return differences, assumptions


def choose_output_binding(
    output_rules: OutputRules, sample: Sample, return_value: Any
) -> OutputBinding:
    """Return the output binding under which most outputs agree, or have the expected shape."""

    def score_binding(output_binding: OutputBinding) -> tuple[bool, int, int]:
        differences, _ = find_output_differences(output_binding, output_rules, sample, return_value)
        bound_count = sum(
            index is not None and not output_rules.is_ignored(position)
            for position, index in enumerate(output_binding.result_indexes)
        )
        shape_mismatch_count = sum(difference.kind != "value" for difference in differences)
        is_agreeing = bound_count > 0 and not differences
        return is_agreeing, bound_count - len(differences), bound_count - shape_mismatch_count

    def list_bindings(mappings: list[tuple[bool, ResultIndexes]]) -> list[OutputBinding]:
        return [
            OutputBinding(should_unpack, result_indexes, zero_based, is_stack_first)
            for should_unpack, result_indexes in mappings
            for zero_based in output_rules.zero_based_choices
            for is_stack_first in output_rules.stack_first_choices
        ]

    mappings = _list_result_mappings(output_rules, sample, return_value)
    best = max(list_bindings(mappings), key=score_binding)
    if score_binding(best)[0] or not isinstance(return_value, tuple | list):
        return best
    trial_mappings = [
        (True, order)
        for order in output_rules.trial_orders
        if len(order) == len(return_value) == len(sample.outcome.outputs)
    ]
    return next((each for each in list_bindings(trial_mappings) if score_binding(each)[0]), best)


def _unpack_results(return_value: Any) -> list[Any]:
    if isinstance(return_value, dict):
        return list(return_value.values())
    is_sequence = isinstance(return_value, tuple | list) or getattr(return_value, "ndim", 0) == 1
    return list(return_value) if is_sequence else [return_value]


def _list_result_mappings(
    output_rules: OutputRules, sample: Sample, return_value: Any
) -> list[tuple[bool, ResultIndexes]]:
    """Return the candidates for `should_unpack` and `result_indexes`, most likely first."""
    expected = sample.outcome.outputs
    names = list(return_value) if isinstance(return_value, dict) else output_rules.result_names
    shapes = [np.shape(value) if isinstance(value, np.ndarray) else None for value in expected]
    output_count = max(len(output_rules.output_names), len(expected))
    output_names = list(map(output_rules.get_output_name, range(output_count)))
    single_mappings = [
        (False, result_indexes)
        for result_indexes in list_result_orders(output_names, shapes, names, 1)
    ]
    result_count = len(_unpack_results(return_value))
    if not _may_hold_results(return_value, result_count, output_rules, len(expected)):
        return single_mappings
    unpacked_mappings = [
        (True, result_indexes)
        for result_indexes in list_result_orders(output_names, shapes, names, result_count)
    ]
    is_struct = isinstance(return_value, dict) and any(
        isinstance(value, dict) for value in expected[:1]
    )
    if is_struct or isinstance(return_value, np.ndarray):
        return single_mappings + unpacked_mappings
    return unpacked_mappings + single_mappings


def _may_hold_results(
    return_value: Any, element_count: int, output_rules: OutputRules, expected_count: int
) -> bool:
    """Return whether the elements of `return_value` may be separate results."""
    if isinstance(return_value, tuple | dict):
        return element_count > 0
    output_count = max(len(output_rules.output_names), expected_count)
    max_count = output_count if isinstance(return_value, np.ndarray) else MAX_PERMUTED_RESULTS
    has_known_count = element_count in (len(output_rules.result_names), output_count)
    return has_known_count and 1 < element_count <= max_count


def _normalize_result(
    result: Any,
    position: int,
    output_binding: OutputBinding,
    output_rules: OutputRules,
    sample: Sample,
    assumptions: list[str],
) -> Any:
    name = output_rules.get_output_name(position)
    expected = sample.outcome.outputs[position]
    if result is None and isinstance(expected, np.ndarray) and not expected.size:
        assumptions.append(f"{name} is None where Octave's is empty")
        return expected
    locations = [each for each in output_binding.zero_based_locations if each.position == position]
    if locations:
        subject = describe_locations(name, locations)
        assumptions.append(f"{subject} counts from 0 in Python, and from 1 in Octave")
        result = result if _is_sentinel(result, expected) else shift_indexes(result, locations, 1)
    if not isinstance(expected, np.ndarray) or (numbers := to_numeric_array(result)) is None:
        return result
    is_stack = output_binding.is_stack_first and position in output_rules.stack_outputs
    if is_stack and numbers.ndim == 3:
        assumptions.append(f"{name}[k] is Octave's {name}(:, :, k + 1)")
        numbers = np.moveaxis(numbers, 0, 2)
        return numbers[:, :, 0] if numbers.shape[2] == 1 else numbers
    if is_vector(expected) and numbers.size == expected.size and np.squeeze(numbers).ndim < 2:
        return numbers.reshape(expected.shape)
    if (
        output_rules.has_factorization
        and _is_diagonal(expected)
        and numbers.shape == (min(expected.shape),)
    ):
        if expected.size > 1:
            assumptions.append(f"{name} holds just the diagonal of Octave's matrix")
        matrix = np.zeros(expected.shape, numbers.dtype)
        np.fill_diagonal(matrix, numbers)
        return matrix
    return numbers


def _is_diagonal(array: Array) -> bool:
    return array.ndim == 2 and np.count_nonzero(array) == np.count_nonzero(array.diagonal())


def _is_sentinel(result: Any, expected: Value) -> bool:
    """Return whether both are the same negative number, which means "not found" and is no index."""
    number = to_numeric_array(result)
    if number is None or not isinstance(expected, np.ndarray):
        return False
    return number.size == expected.size == 1 and number.item() == expected.item() < 0
