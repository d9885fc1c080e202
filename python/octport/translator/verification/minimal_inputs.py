"""Minimal calls with the example's types: small counts and lengths, and divisors of 0.

The variations of `check` exclude these, since a correct port may reject them. They expose cases
such as `f(2) = 1` growing `zeros(1, n)`, and `max(diff(v))` receiving an empty array.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from octport.compiler.analysis.names import collect_names, find_dependent_variables
from octport.compiler.codegen.naming import to_python_name
from octport.compiler.codegen.program import Specialization
from octport.compiler.preconditions import Precondition
from octport.compiler.project import FunctionInfo
from octport.execution.calls import Call, Sample
from octport.execution.values import Value, is_integral, is_vector
from octport.syntax import walk_tree
from octport.syntax.nodes import Binary, DoUntil, Expression, For, Name, Number, While

_MAX_CALLS = 12
_MAX_SIZE = 2


@dataclass(frozen=True, kw_only=True)
class MinimalCall(Call):
    subject: str  # the minimized quantity, such as "len(v)"
    requirement: str  # the bound that excludes this call, such as "at least 2"


class _ArgumentSize(NamedTuple):
    arg_index: int
    example_size: int
    is_count: bool  # a scalar's value, as opposed to a length


def generate_minimal_calls(entry: Specialization, samples: Sequence[Sample]) -> list[MinimalCall]:
    function_info = entry.function_info
    base_call = samples[0].call
    parameter_names = [
        param.name for param in function_info.node.params if param.name != "varargin"
    ]
    groups = [
        group
        for group in _group_dependent_sizes(samples)
        if all(_can_shrink(size, base_call, parameter_names) for size in group)
    ]
    for index, arg in _iter_string_arguments(base_call, len(parameter_names)):
        groups.append([_ArgumentSize(index, len(arg), is_count=False)])
    generators = [
        _generate_shrunk_calls(base_call, group, parameter_names, function_info) for group in groups
    ]
    if Precondition.NONZERO_DIVISOR in entry.effects.assumptions:
        generators.append(_generate_zero_divisor_calls(base_call, parameter_names, entry))
    return list(islice(chain(*generators), _MAX_CALLS))


def derive_assumptions(failed_calls: Iterable[MinimalCall]) -> list[str]:
    """Return the docstring preconditions that exclude `failed_calls`.

    The calls are in ascending size, so the last requirement for each subject is the strictest.
    """
    requirements = {call.subject: call.requirement for call in failed_calls}
    return [f"{subject} is {requirement}" for subject, requirement in requirements.items()]


def _group_dependent_sizes(samples: Sequence[Sample]) -> list[list[_ArgumentSize]]:
    """Return the argument sizes that vary, grouped by how they change across `samples`."""
    base_call = samples[0].call
    calls = [
        sample.call
        for sample in samples
        if len(sample.call.args) == len(base_call.args) and not sample.outcome.error
    ]
    groups = defaultdict(list)
    for index, values in enumerate(zip(*(call.args for call in calls), strict=True)):
        arrays = [value for value in values if isinstance(value, np.ndarray)]
        is_count = all(value.size == 1 and is_integral(value) for value in arrays)
        shapes = [(int(value.item()),) if is_count else value.shape for value in arrays]
        for example_size, *varied_sizes in zip(*shapes, strict=False):
            groups[tuple(size - example_size for size in varied_sizes)].append(
                _ArgumentSize(index, example_size, is_count)
            )
    return [sizes for changes, sizes in groups.items() if any(changes)]


def _can_shrink(size: _ArgumentSize, base_call: Call, parameter_names: Sequence[str]) -> bool:
    """Return whether the argument is a vector or scalar. Shrinking a matrix changes its type."""
    arg = base_call.args[size.arg_index]
    return size.arg_index < len(parameter_names) and isinstance(arg, np.ndarray) and is_vector(arg)


def _iter_string_arguments(base_call: Call, count: int) -> Iterator[tuple[int, str]]:
    return (
        (index, arg) for index, arg in enumerate(base_call.args[:count]) if isinstance(arg, str)
    )


def _generate_shrunk_calls(
    base_call: Call,
    group: Sequence[_ArgumentSize],
    parameter_names: Sequence[str],
    function_info: FunctionInfo,
) -> Iterator[MinimalCall]:
    smallest = min(group, key=lambda size: size.example_size)
    name = parameter_names[smallest.arg_index]
    python_name = to_python_name(name, function_info.used_names)
    subject = python_name if smallest.is_count else f"len({python_name})"
    is_text = isinstance(base_call.args[smallest.arg_index], str)
    is_independent_count = smallest.is_count and len(group) == 1
    may_be_zero = is_text or (is_independent_count and _is_degree(name, function_info))
    for new_size in range(0 if may_be_zero else 1, min(smallest.example_size, _MAX_SIZE + 1)):
        args = list(base_call.args)
        for index, example_size, is_count in group:
            size = example_size - smallest.example_size + new_size
            args = [_clamp_labels(arg, example_size, size) for arg in args]
            args[index] = _resize_argument(args[index], size, is_count)
        yield MinimalCall(
            base_call.function,
            tuple(args),
            base_call.nargout,
            subject=subject,
            requirement=f"at least {new_size + 1}",
        )


def _generate_zero_divisor_calls(
    base_call: Call, parameter_names: Sequence[str], entry: Specialization
) -> Iterator[MinimalCall]:
    """Yield calls with 0 for a scalar parameter that may reach a divisor.

    An initial value of 0 makes a relative error Inf, and Octave continues. Step sizes are skipped,
    because a step of 0 never terminates.
    """
    function_info = entry.function_info
    body = function_info.node.body
    divisors = _find_divisors(function_info)
    divisor_names = {name for divisor in divisors for name in collect_names(divisor)}
    has_loop = any(isinstance(node, For | While | DoUntil) for node in walk_tree(body))
    for index, (name, parameter_type) in enumerate(
        zip(parameter_names[: len(base_call.args)], entry.parameter_types, strict=False)
    ):
        may_divide = not divisor_names.isdisjoint({name, *find_dependent_variables(body, name)})
        is_step = (
            has_loop
            and Name(name) in divisors
            and name not in function_info.last_assignment_offsets
        )
        if (
            parameter_type.is_scalar
            and parameter_type.dtype == "real"
            and may_divide
            and not is_step
        ):
            args = base_call.replace_args({index: np.zeros((1, 1))}).args
            subject = to_python_name(name, function_info.used_names)
            yield MinimalCall(
                base_call.function, args, base_call.nargout, subject=subject, requirement="not 0"
            )


def _resize_argument(value: Value, size: int, is_count: bool) -> Value:
    if isinstance(value, str):
        return value[:size]
    array = np.asarray(value)
    return np.full_like(array, size) if is_count else array[:size, :size]


def _clamp_labels(value: Value, old_size: int, new_size: int) -> Value:
    """Limit labels or indices whose maximum is `old_size` to `new_size`."""
    if (
        isinstance(value, np.ndarray)
        and value.size > 1
        and is_integral(value)
        and value.max() == old_size
    ):
        return np.minimum(value, max(new_size, 1)).astype(value.dtype)
    return value


def _is_degree(name: str, function_info: FunctionInfo) -> bool:
    """Return whether `name` may be 0, as in `zeros(n + 1, 1)` but not in `(b - a) / n`."""
    adds_one = Binary("+", Name(name), Number(1)) in walk_tree(function_info.node.body)
    return adds_one and Name(name) not in _find_divisors(function_info)


def _find_divisors(function_info: FunctionInfo) -> list[Expression]:
    nodes = walk_tree(function_info.node.body)
    return [node.right for node in nodes if isinstance(node, Binary) and node.op in ("/", "./")]
