"""Calling a port, and recording its return value, output, error and side effects."""

import contextlib
import copy
import io
import random
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from octport.execution.calls import Failure, FailureKind
from octport.execution.values import Opaque, to_numeric_array
from octport.resources import PORTS_DIRECTORY

_MAX_PRINTED_CHARACTERS = 1_000_000
# matplotlib's and NumPy's other classes derive from DeprecationWarning.
DEPRECATION_CATEGORIES = (
    DeprecationWarning,
    PendingDeprecationWarning,
    FutureWarning,
    SyntaxWarning,
    np.exceptions.VisibleDeprecationWarning,
)
_LIBRARY_DIRECTORIES = (
    Path(np.__file__).parents[1],
    Path(copy.__file__).parent,
    Path(__file__).parents[1],
)


@dataclass(frozen=True)
class CallResult:
    value: Any = None  # plain arrays, numbers, text, lists, tuples and dicts, so it pickles
    printed_text: str = ""
    error: Failure | None = None
    mutated_argument_indices: tuple[int, ...] = ()
    is_random: bool = False  # it drew from NumPy's or Python's global generator
    deprecations: tuple[str, ...] = ()  # the warnings that it issued, which affect no verdict


def call_port(function: Callable[..., Any], args: Sequence[Any]) -> CallResult:
    """Call `function` in this process. Call a user's code only inside a `Worker`."""
    original_args = copy.deepcopy([None if callable(arg) else arg for arg in args])
    rng_states = _get_rng_states()
    captured_output = _BoundedStringIO()
    value = None
    error = None
    with contextlib.redirect_stdout(captured_output), record_deprecations() as deprecations:
        try:
            value = to_plain_value(function(*args))
        except (Exception, SystemExit) as exception:
            error = convert_to_failure(exception)
    mutated_indices = tuple(
        index
        for index, (old, new) in enumerate(zip(original_args, args, strict=True))
        if not callable(new) and not _are_values_equal(old, new)
    )
    is_random = _get_rng_states() != rng_states
    return CallResult(
        value, captured_output.getvalue(), error, mutated_indices, is_random, tuple(deprecations)
    )


@contextlib.contextmanager
def record_deprecations() -> Iterator[list[str]]:
    """Suppress all warnings. On exit, the list describes those in `DEPRECATION_CATEGORIES`."""
    descriptions: list[str] = []
    with warnings.catch_warnings(record=True, action="ignore") as records:
        for category in DEPRECATION_CATEGORIES:
            warnings.simplefilter("default", category)
        yield descriptions
    descriptions += [
        f"{record.filename}:{record.lineno}: {record.category.__name__}: {record.message}"
        for record in records
        if issubclass(record.category, DEPRECATION_CATEGORIES)
    ]


def convert_to_failure(error: BaseException) -> Failure:
    """Return `error` as a `Failure`, located at the innermost frame outside any library."""
    if isinstance(error, SyntaxError):
        return _describe_exception(
            type(error), str(error.msg), error.filename or "", error.lineno or 0
        )
    frames = traceback.walk_tb(error.__traceback__)
    file, line = find_port_location([(frame.f_code.co_filename, line) for frame, line in frames])
    if isinstance(error, SystemExit):
        return Failure("it calls exit(), which ends the program", file, line, FailureKind.EXIT)
    if isinstance(error, EOFError):
        return Failure(
            "input() needs keyboard input, which is not available here",
            file,
            line,
            FailureKind.INPUT,
        )
    error_type = MemoryError if isinstance(error, MemoryError) else type(error)
    return _describe_exception(error_type, str(error), file, line)


def _describe_exception(error_type: type, text: str, file: str, line: int) -> Failure:
    name = error_type.__name__
    return Failure(f"{name}: {text}", file, line, exception_name=name, exception_text=text)


def find_port_location(stack: Sequence[tuple[str, int]]) -> tuple[str, int]:
    """Return the innermost (file, line) of `stack` that is in a port, or ("", 0)."""
    for file, line in reversed(stack):
        is_library = any(Path(file).is_relative_to(directory) for directory in _LIBRARY_DIRECTORIES)
        if Path(file).is_absolute() and (not is_library or Path(file).parent == PORTS_DIRECTORY):
            return file, line
    return "", 0


def to_plain_value(value: Any) -> Any:
    """Return `value` with only built-in and NumPy types. Any other object becomes `Opaque`."""
    if value is None or type(value) in (bool, int, float, complex, str):
        return value
    if isinstance(value, str):
        return str(value)
    if isinstance(value, dict):
        return {str(key): to_plain_value(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return tuple(map(to_plain_value, value))
    if isinstance(value, list | range | Iterator):
        return list(map(to_plain_value, value))
    if (array := to_numeric_array(value)) is not None:
        return array[()] if isinstance(value, np.generic) else array
    if isinstance(value, np.ndarray):
        return to_plain_value(value.tolist())
    if hasattr(value, "__float__"):  # such as a Fraction
        return float(value)
    return Opaque(type(value).__name__)


class _BoundedStringIO(io.StringIO):
    def write(self, text: str) -> int:
        return super().write(text) if self.tell() < _MAX_PRINTED_CHARACTERS else len(text)


def _are_values_equal(old: Any, new: Any) -> bool:
    if isinstance(old, dict):
        return old.keys() == new.keys() and all(
            _are_values_equal(old[key], new[key]) for key in old
        )
    if isinstance(old, list | tuple):
        return len(old) == len(new) and all(map(_are_values_equal, old, new))
    if callable(old):
        return True
    first, second = to_numeric_array(old), to_numeric_array(new)
    if first is None or second is None:
        return bool(np.all(old == new))
    return np.array_equal(first, second, equal_nan=True)


def _get_rng_states() -> tuple[object, ...]:
    state: Any = np.random.get_state()
    return random.getstate(), state[1].tobytes(), state[2:]
