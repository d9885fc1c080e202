"""Calls that the original rejects with `error`, and that the translation must reject too."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from octport.compiler.analysis.names import collect_names
from octport.compiler.project import FunctionInfo
from octport.execution.calls import Call, Outcome, Sample
from octport.execution.octave.runner import OctaveRunner
from octport.execution.values import Value
from octport.syntax import walk_tree
from octport.syntax.nodes import Branch, Index, Name, String, While
from octport.translator.examples import has_compatible_arguments

_MAX_ELEMENTS = 1000
_MIN_PREFIX_LENGTH = 4
_SHORT_TIMEOUT_SECONDS = 1.0


def generate_error_samples(
    function_info: FunctionInfo, base_call: Call, octave_runner: OctaveRunner
) -> list[Sample]:
    """Invalidate one argument of `base_call` at a time, and return the calls that raise `error`."""
    if not find_message_prefixes(function_info, "error"):
        return []
    tolerance_indices = _find_tolerance_indices(function_info)
    calls = [
        base_call.replace_args({index: invalid_value})
        for index, arg in enumerate(base_call.args)
        if index not in tolerance_indices
        for invalid_value in _generate_invalid_values(arg)
    ]
    calls = [call for call in calls if has_compatible_arguments(call, base_call)]
    return select_error_samples(
        calls, clamp_timeout(octave_runner).run_calls(calls, max_terminations=1), function_info
    )


def select_error_samples(
    calls: Sequence[Call], outcomes: Sequence[Outcome], function_info: FunctionInfo
) -> list[Sample]:
    """Return a sample for each call that fails with one of the source file's own messages."""
    prefixes = find_message_prefixes(function_info, "error")
    return [
        Sample(call, outcome, is_user_supplied=False)
        for call, outcome in zip(calls, outcomes, strict=True)
        if outcome.error and outcome.error.message.startswith(prefixes)
    ]


def clamp_timeout(octave_runner: OctaveRunner) -> OctaveRunner:
    """Return a runner with a short timeout, for invalid calls that may never terminate."""
    return replace(octave_runner, timeout=min(octave_runner.timeout, _SHORT_TIMEOUT_SECONDS))


def find_message_prefixes(function_info: FunctionInfo, builtin_name: str) -> tuple[str, ...]:
    """Return the literal prefixes of the messages that the file passes to `builtin_name`.

    Only these messages can be compared, because Octave's built-in ones differ from NumPy's.
    """
    prefixes = []
    for node in walk_tree(function_info.source.tree):
        if isinstance(node, Index) and node.base == Name(builtin_name):
            texts = (child.value for child in walk_tree(node) if isinstance(child, String))
            prefixes += [re.split(r"[%\\]", text)[0].strip() for text in texts]
    return tuple(text for text in prefixes if len(text) >= _MIN_PREFIX_LENGTH)


def _find_tolerance_indices(function_info: FunctionInfo) -> set[int]:
    """Return the indices of parameters that a `while` tests and no `if` does.

    An invalid value for one of these only prolongs the loop.
    """
    nodes = list(walk_tree(function_info.node.body))
    loop_names, branch_names = (
        {name for node in nodes if isinstance(node, node_type) for name in collect_names(node.test)}
        for node_type in (While, Branch)
    )
    return {
        index
        for index, param in enumerate(function_info.node.params)
        if param.name in loop_names - branch_names
    }


def _generate_invalid_values(value: Value) -> list[Value]:
    if isinstance(value, str):
        return ["?"]
    if not isinstance(value, np.ndarray) or value.dtype != float or value.size > _MAX_ELEMENTS:
        return []
    truncated = [value[1:], value[:, 1:]] if value.size > 1 else []
    return [-value, 0 * value, *(array for array in truncated if array.size)]
