"""The options of gradient descent, and the port pair that implements each combination."""

import math
from dataclasses import dataclass
from numbers import Real

from octport.errors import OctportError
from octport.execution.values import Array
from octport.fitting import limits

# Iteration t has the step size alpha / t**exponent.
_DECAY_EXPONENTS = {"none": 0.0, "t": 1.0, "sqrt": 0.5}


@dataclass(frozen=True)
class DescentOptions:
    alpha: float = 0.01
    iterations: int = 1500
    tol: float | None = None
    decay: str = "none"
    normalize: bool = False

    def __post_init__(self) -> None:
        if not (_is_finite_nonnegative(self.alpha) and self.alpha > 0):
            raise OctportError(f"alpha must be a number above 0, not {self.alpha!r}")
        iterations = self.iterations
        if not (
            _is_finite_nonnegative(iterations)
            and iterations == int(iterations) <= limits.MAX_ITERATIONS
        ):
            raise OctportError(
                f"iterations must be an integer from 0 to {limits.MAX_ITERATIONS:,}, "
                f"not {iterations!r}"
            )
        if not (self.tol is None or _is_finite_nonnegative(self.tol)):
            raise OctportError(f"tol must be a number, 0 or above, not {self.tol!r}")
        if self.decay not in list(_DECAY_EXPONENTS):
            raise OctportError(
                f"decay must be one of {', '.join(_DECAY_EXPONENTS)}, not {self.decay!r}"
            )

    def compute_step_size(self, iteration: int | Array) -> float | Array:
        """Return the step size of the 1-based `iteration`."""
        return self.alpha / iteration ** _DECAY_EXPONENTS[self.decay]

    def select_descent_function(self) -> tuple[str, tuple[float, ...]]:
        """Return the name of the port pair, and its arguments after X, y and theta."""
        alpha = float(self.alpha)
        iterations = int(self.iterations)
        if self.decay != "none":
            exponent = _DECAY_EXPONENTS[self.decay]
            return "gradientDescentDecay", (alpha, iterations, exponent, float(self.tol or 0))
        if self.tol is not None:
            return "gradientDescentTol", (alpha, iterations, float(self.tol))
        return "gradientDescent", (alpha, iterations)


def _is_finite_nonnegative(value: object) -> bool:
    return isinstance(value, Real) and not value < 0 and value < math.inf
