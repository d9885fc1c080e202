"""The outputs of each entry that has `wrong_python`, stored so that the guide needs no Octave.

The tests generate expected_outputs.json by running both languages, and fail if it is out of date.
"""

import json
from functools import cache
from typing import NamedTuple

from octport.library.entries import Entry
from octport.library.toml_loader import LIBRARY_DIRECTORY

EXPECTED_OUTPUTS_PATH = LIBRARY_DIRECTORY / "expected_outputs.json"


class ExpectedOutputs(NamedTuple):
    octave: str
    python: str
    wrong_python: str


def get_expected_outputs(entry: Entry) -> ExpectedOutputs | None:
    """Return the outputs for the first example values, or None if there is no `wrong_python`."""
    stored = _load_expected_outputs().get(entry.octave)
    return ExpectedOutputs(*stored) if stored else None


@cache
def _load_expected_outputs() -> dict[str, list[str]]:
    return json.loads(EXPECTED_OUTPUTS_PATH.read_text(encoding="utf-8"))
