"""expected_outputs.json contains the outputs that the entries produce."""

import json
import os

import numpy as np

from octport.comparison.compare import compare_values
from octport.execution.values import Cell, is_vector
from octport.library import load_all_entries
from octport.library.expected_outputs import EXPECTED_OUTPUTS_PATH

UPDATE_COMMAND = "OCTPORT_UPDATE=1 pytest tests/library"
MAX_SHOWN_ELEMENTS = 10


def test_expected_outputs_file_is_up_to_date(results_by_entry):
    actual_outputs = {}
    for entry in load_all_entries():
        if not entry.wrong_python:
            continue
        result = results_by_entry[entry][0]
        # Store only the variables for which `wrong_python` differs.
        names = [
            name
            for name, value in result.octave.values.items()
            if result.wrong_python.error
            or compare_values(name, value, result.wrong_python.values[name])
        ]
        actual_outputs[entry.octave] = [
            format_outputs(result.octave, names, format_octave_value),
            format_outputs(result.python, names, format_python_value),
            format_outputs(result.wrong_python, names, format_python_value),
        ]
    if os.environ.get("OCTPORT_UPDATE"):
        lines = [
            f"{json.dumps(code)}: {json.dumps(outputs)}" for code, outputs in actual_outputs.items()
        ]
        EXPECTED_OUTPUTS_PATH.write_bytes(("{\n" + ",\n".join(lines) + "\n}\n").encode())
    assert json.loads(EXPECTED_OUTPUTS_PATH.read_bytes()) == actual_outputs, (
        f"run: {UPDATE_COMMAND}"
    )


def format_outputs(run, names, format_value):
    """Format the variables `names` of `run`, independently of the Octave and NumPy versions."""
    if run.error:
        return run.error.partition(":")[0]
    if not names:
        return run.printed_text.rstrip()
    texts = {name: format_value(run.values[name]) for name in names}
    return "\n".join(text if name == "ans" else f"{name} = {text}" for name, text in texts.items())


def format_octave_value(value):
    if isinstance(value, str):
        return f"'{value}'"
    if isinstance(value, Cell):
        rows = [value.items[row :: value.shape[0]] for row in range(value.shape[0])]
        return "{" + "; ".join(", ".join(map(format_octave_value, row)) for row in rows) + "}"
    if value.ndim > 2:
        return f"cat(3, {', '.join(map(format_octave_value, np.moveaxis(value, 2, 0)))})"
    if value.size == 1:
        return (
            format_number(value.item())
            .replace("j", "i")
            .replace("nan", "NaN")
            .replace("inf", "Inf")
        )
    text = "; ".join(
        " ".join(truncate_items([format_octave_value(item) for item in row])) for row in value
    )
    return f"[{text}]" + format_length_suffix(value.size if is_vector(value) else 0)


def format_python_value(value):
    if isinstance(value, np.ndarray | np.generic):
        return format_python_value(value.tolist())
    if isinstance(value, list | tuple):
        text = ", ".join(truncate_items([format_python_value(item) for item in value]))
        if isinstance(value, tuple):
            return f"({text},)" if len(value) == 1 else f"({text})"
        return f"[{text}]" + format_length_suffix(len(value))
    return repr(value) if value is None or isinstance(value, str | bool) else format_number(value)


def format_number(value):
    if isinstance(value, complex):
        real, imaginary = format_number(value.real), format_number(value.imag)
        return real if imaginary == "0" else f"{real}+{imaginary}j".replace("+-", "-")
    return "0" if 1e-100 < abs(value) < 1e-12 or value == 0 else f"{value:.5g}"


def truncate_items(items):
    return items if len(items) <= MAX_SHOWN_ELEMENTS else [*items[:3], "...", items[-1]]


def format_length_suffix(length):
    return f" ({length} elements)" if length > MAX_SHOWN_ELEMENTS else ""
