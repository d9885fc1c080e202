"""Localization of a wrong element in an array that the port fills in several statements."""

import numpy as np

from octport.checker.diagnosis.localization.mismatches import Mismatch
from octport.checker.diagnosis.localization.python_lines import PythonLine
from octport.checker.diagnosis.localization.trace_alignment import TraceAlignment
from octport.checker.diagnosis.localization.value_matching import are_rows_close


def find_first_wrong_write(alignment: TraceAlignment, mismatch: Mismatch) -> PythonLine | None:
    """Return the first statement that gave an element of `mismatch` its final, wrong value.

    Return None unless the variable is updated in place outside any loop.
    """
    last, actual, expected = mismatch.definition, mismatch.python_value, mismatch.octave_value
    if actual is None or expected is None or actual.elements.shape != expected.elements.shape:
        return None
    writes = [
        definition
        for definition in alignment.python_definitions
        if (definition.function_name, definition.name) == (last.function_name, last.name)
        if definition.events and definition.line.line_number <= last.line.line_number
    ]
    pairs = (value.elements.astype(complex).reshape(-1, 1) for value in (actual, expected))
    is_unattributed = ~are_rows_close(*pairs)
    line = None
    for index in range(len(writes) - 1, 0, -1):
        previous, write = writes[index - 1], writes[index]
        before = previous.events[-1].snapshot
        is_update = last.name in write.line.read_names and len(write.events) == 1
        if not is_update or write.line.loop_depth or before.shape != actual.shape:
            break
        is_written = is_unattributed & (before.elements != actual.elements)
        if np.any(is_written):
            line = write.line
        is_unattributed &= ~is_written
    return line
