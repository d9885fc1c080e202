"""The result of verification."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from octport.comparison.compare import compare_values, compute_max_deviation, get_max_magnitude
from octport.execution.calls import Failure
from octport.execution.python.worker import WorkerTerminatedError
from octport.execution.values import Value, to_numeric_array


class Deviation(NamedTuple):
    """How far a variable is from Octave's value, where it exceeds the tolerance."""

    name: str
    absolute: float | None  # None where the sizes differ
    relative: float | None

    def __str__(self) -> str:
        if self.absolute is None:
            return f"{self.name} differs in size or type"
        return f"{self.name} differs by up to {self.absolute:.2g} ({self.relative:.2g} of its size)"


@dataclass
class TranslationVerdict:
    difference: str | None = None  # the first that was found
    deviations: list[Deviation] = field(default_factory=list)
    # For each result that depends on a solver: its name, the solver and its relative tolerance.
    solver_tolerances: list[tuple[str, str, float]] = field(default_factory=list)
    rounding_notes: list[str] = field(default_factory=list)  # how noise limited the comparison
    excluded_input_count: int = 0  # the inputs whose results are unstable
    minimal_input_count: int = 0  # the minimal inputs that matched
    assumptions: list[str] = field(default_factory=list)  # these exclude the failing minimal inputs
    forced_lines: dict[str, list[int]] = field(default_factory=dict)  # verified by branch forcing


def summarize_deviations(values: Iterable[tuple[str, Value, object]]) -> list[Deviation]:
    """Return a deviation for each (name, expected, actual) that does not match."""
    return [
        _measure_deviation(name, expected, actual)
        for name, expected, actual in values
        if compare_values(name, expected, actual)
    ]


def _measure_deviation(name: str, expected: Value, actual: object) -> Deviation:
    numbers = to_numeric_array(actual)
    if not isinstance(expected, np.ndarray) or numbers is None or numbers.size != expected.size:
        return Deviation(name, None, None)
    absolute = compute_max_deviation(expected, numbers)
    if not np.isfinite(absolute):
        return Deviation(name, None, None)
    return Deviation(name, absolute, absolute / (get_max_magnitude(expected) or 1))


def describe_failure(error: Failure | WorkerTerminatedError) -> str:
    if isinstance(error, WorkerTerminatedError):
        reasons = {"timeout": "times out", "memory": "runs out of memory"}
        return f"the translation {reasons.get(error.reason, 'crashes')}"
    location = f" ({Path(error.file).name}, line {error.line})" if error.file else ""
    return f"the translation raises {error.message}{location}"
