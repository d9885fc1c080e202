"""Serialize library entries as JSON, and format the parts that every output format shares."""

from octport.library import Entry
from octport.library.entries import CHECK_DESCRIPTIONS, TOPIC_TITLES, list_required_imports
from octport.library.expected_outputs import get_expected_outputs

_IMPLICIT_IMPORTS = {"import numpy as np", "import matplotlib.pyplot as plt"}


def describe_variables(entry: Entry) -> list[str]:
    """Describe each pattern variable: by its value if outputs are shown, else by its type."""
    return [
        f"{variable.name} = {variable.build_example().octave}"
        if entry.wrong_python
        else f"{variable.name} is {variable.description}"
        for variable in entry.pattern_variables
    ]


def format_python_with_imports(entry: Entry) -> str:
    """Return the Python code, preceded by the imports that are not in `_IMPLICIT_IMPORTS`."""
    imports = [
        line for line in list_required_imports(entry.python) if line not in _IMPLICIT_IMPORTS
    ]
    return "\n".join([*imports, entry.python])


def get_caveat(entry: Entry) -> str:
    """Return how `entry` is tested, or "" if its values or printed text must be equal."""
    return "" if entry.check_mode in ("value", "printed") else CHECK_DESCRIPTIONS[entry.check_mode]


def serialize_entry(entry: Entry) -> dict[str, object]:
    """Return `entry` as JSON data. Its code runs after its `setup`, if its input files exist."""
    return {
        "octave": entry.octave,
        "python": entry.python,
        "note": entry.note or _build_default_note(entry),
        "topic": TOPIC_TITLES[entry.topic],
        "wrong": entry.wrong_python or None,
        "cause": entry.cause or None,
        "outputs": _serialize_outputs(entry),
        "check": CHECK_DESCRIPTIONS[entry.check_mode],
        "setup": _build_setup_code(entry),
    }


def _build_default_note(entry: Entry) -> str:
    if descriptions := describe_variables(entry):
        return f"Another form, where {' and '.join(descriptions)}."
    return "Another form."


def _serialize_outputs(entry: Entry) -> dict[str, str] | None:
    outputs = get_expected_outputs(entry)
    if outputs is None:
        return None
    return {"octave": outputs.octave, "python": outputs.python, "wrong": outputs.wrong_python}


def _build_setup_code(entry: Entry) -> dict[str, str]:
    """Return the code that defines the pattern variables of `entry`, by language."""
    examples = {variable.name: variable.build_example() for variable in entry.pattern_variables}
    octave_lines = [f"{name} = {example.octave};" for name, example in examples.items()]
    python_lines = [f"{name} = {example.python}" for name, example in examples.items()]
    imports = list_required_imports("\n".join([*python_lines, entry.python, entry.wrong_python]))
    return {"octave": "\n".join(octave_lines), "python": "\n".join(imports + python_lines)}
