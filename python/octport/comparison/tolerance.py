"""The tolerances that a user sets with --rtol, --atol and --ignore."""

import math
from dataclasses import dataclass

from octport.errors import OctportError


@dataclass(frozen=True)
class Tolerance:
    rtol: float | None = None  # replaces the default relative tolerance, and a solver's
    atol: float = 0.0  # is added to every element's tolerance
    ignored_names: frozenset[str] = frozenset()  # outputs or variables that are not compared

    def __post_init__(self) -> None:
        for option, value in (("--rtol", self.rtol), ("--atol", self.atol)):
            if value is not None and not 0 <= value < math.inf:
                raise OctportError(f"{option} must be a finite number of at least 0, not {value}")


DEFAULT_TOLERANCE = Tolerance()
