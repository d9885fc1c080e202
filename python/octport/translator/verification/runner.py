"""Execution of generated modules in the worker process."""

import functools
import traceback
from collections.abc import Callable, Mapping, Sequence, Set
from pathlib import Path
from typing import Any

import numpy as np

from octport.execution.python.handles import to_python
from octport.execution.python.loader import load_port
from octport.execution.python.runner import CallResult, call_port
from octport.execution.values import Value
from octport.translator.verification.replay import Replay

# A function's module, and its name there.
type FunctionLocation = tuple[Path, str]


def run_function(
    location: FunctionLocation,
    args: Sequence[Value],
    vector_indices: Set[int],
    replay: Replay,
    handle_targets: Mapping[str, FunctionLocation],
    nargout: int,
) -> tuple[CallResult, Replay]:
    """Call the function at `location`, and return its result and the updated `replay`.

    `handle_targets` locates the user functions that handles in `args` call. The arguments at
    `vector_indices` are passed as 1-D arrays, even if they have one element.
    """

    def resolve_handle_target(name: str) -> Callable[..., Any] | None:
        def call_handle_target(*values: Any) -> Any:
            outputs = _load_function(handle_targets[name])(*values)
            return outputs[0] if isinstance(outputs, tuple) and nargout <= 1 else outputs

        return call_handle_target if name in handle_targets else None

    python_args = [
        np.asarray(arg).flatten()
        if index in vector_indices
        else to_python(arg, resolver=resolve_handle_target)
        for index, arg in enumerate(args)
    ]
    with replay.apply_patches():
        result = call_port(lambda *values: _load_function(location)(*values), python_args)
    return result, replay


def run_script(
    path: Path, variable_names: Sequence[str], replay: Replay
) -> tuple[CallResult, Replay]:
    """Run the script at `path`. The result's value maps the defined `variable_names` to values."""

    def collect_variables() -> dict[str, object]:
        try:
            namespace = vars(load_port(path))
        except SystemExit as stop:  # the script's `return`
            *_, (frame, _) = traceback.walk_tb(stop.__traceback__)
            namespace = frame.f_globals
        return {name: namespace[name] for name in variable_names if name in namespace}

    with replay.apply_patches():
        return call_port(collect_variables, ()), replay


@functools.cache
def _load_function(location: FunctionLocation) -> Callable[..., Any]:
    return getattr(load_port(location[0]), location[1])
