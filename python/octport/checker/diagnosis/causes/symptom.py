"""The observed failure at one line, from which a cause may be detected without an edit."""

from dataclasses import dataclass

import numpy as np

from octport.checker.diagnosis.localization.value_matching import are_rows_close, get_squeezed_shape
from octport.execution.calls import Failure
from octport.execution.python.error_classification import ErrorCategory, classify_error
from octport.execution.trace import Snapshot
from octport.execution.values import Array


@dataclass(frozen=True)
class Symptom:
    python_value: Snapshot | None = None
    octave_value: Snapshot | None = None
    iteration_counts: tuple[int, int] | None = None  # of a loop: Python's and Octave's
    error: Failure | None = None  # raised on this line
    mutates_argument: bool = False

    @property
    def mismatched_shapes(self) -> tuple[tuple[int, ...], tuple[int, ...]] | None:
        """The squeezed Python and Octave shapes, or None unless they differ."""
        if not self.python_value or not self.octave_value:
            return None
        python, octave = (
            get_squeezed_shape(self.python_value),
            get_squeezed_shape(self.octave_value),
        )
        return None if python == octave else (python, octave)

    @property
    def mismatched_elements(self) -> tuple[Array, Array] | None:
        """The Python and Octave elements that differ, or None unless the shapes are equal."""
        if not self.python_value or not self.octave_value or self.mismatched_shapes:
            return None
        python, octave = (
            snapshot.elements.real.astype(float)
            for snapshot in (self.python_value, self.octave_value)
        )
        differs = ~are_rows_close(octave[:, np.newaxis], python[:, np.newaxis])
        return (python[differs], octave[differs]) if differs.any() else None

    @property
    def is_complex_only_in_octave(self) -> bool:
        if not self.python_value or not self.octave_value:
            return False
        python, octave = self.python_value.elements, self.octave_value.elements
        return bool(octave.imag.any()) and not python.imag.any()

    @property
    def is_permutation(self) -> bool:
        """Whether the values have the same elements in a different order."""
        if self.mismatched_elements is None:
            return False
        python, octave = self.mismatched_elements
        return bool(are_rows_close(np.sort(octave), np.sort(python)))

    def matches_error(self, category: ErrorCategory) -> bool:
        return category in classify_error(self.error)
