"""Library entries: Octave code and the equivalent Python, each a `[[row]]` in a TOML file."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any

from octport.library.pattern_variables import PatternVariable, load_pattern_variables
from octport.library.toml_loader import LIBRARY_DIRECTORY, read_toml, reject_unknown_keys

# The guide's heading for each topic. A topic is the stem of a file in idioms/ or builtins/.
TOPIC_TITLES = {
    "operators": "Do arithmetic",
    "making": "Make vectors and matrices",
    "sizes": "Ask for a size",
    "indexing": "Pick and change elements",
    "reshaping": "Reshape, join and repeat",
    "logic": "Compare and test",
    "maths": "Round, and apply maths functions",
    "sums": "Add up and accumulate",
    "searching": "Find, sort and take extremes",
    "statistics": "Describe data",
    "algebra": "Do linear algebra",
    "numerics": "Fit, interpolate and solve",
    "sets": "Work with sets",
    "control": "Loop and branch",
    "functions": "Write functions",
    "text": "Work with text",
    "containers": "Use cells and structs",
    "random": "Draw random numbers",
    "files": "Read and write files",
    "plots": "Plot",
    "session": "Find your way around",
}

# The guide's description of each check mode, which is how the tests compare the two languages.
CHECK_DESCRIPTIONS = {
    "value": "same values in both",
    "signs": "same values in both, up to sign",
    "close": "same values in both, to the solvers' accuracy",
    "printed": "same text printed by both",
    "random": "random: run in both, and only the shapes compared",
    "plot": "plotting: run in both, with no value to compare",
    "file": "files: run in both, with no value to compare",
    "runs": "run in both, with no value to compare",
}

_IMPORTS_BY_ALIAS = {"np": "import numpy as np", "plt": "import matplotlib.pyplot as plt"}
_MODULE_REFERENCE = re.compile(
    r"(?<![\w.])(np|plt|scipy\.\w+|math|re|time|copy|itertools|os|sys|pathlib|inspect|warnings)\."
)
# Strings, comments and field names match with an empty group. A quote after a value is a transpose.
_OCTAVE_IDENTIFIER = re.compile(
    r""""[^"\n]*"|(?<![\w)\]}.'])'[^'\n]*'|%.*|\.[A-Za-z]\w*|\b([A-Za-z]\w*)"""
)


@dataclass(frozen=True)
class Entry:
    topic: str  # a key of TOPIC_TITLES
    octave: str
    python: str
    note: str = ""  # empty for a rule that only overloads a documented one for other types
    wrong_python: str = ""  # the naive port, which returns a different value or raises
    cause: str = ""  # the cause whose lesson this entry illustrates
    check_mode: str = "value"  # a key of CHECK_DESCRIPTIONS
    output_file: str = ""  # the file that the code writes, for an entry about writing files
    # Code that creates the input files. Only the tests run it, and the guide never shows it.
    octave_test_setup: str = ""
    python_test_setup: str = ""
    # The remaining fields apply only to rules: see rules.py.
    output_types: str = ""
    may_return_view: bool = False
    comment: str = ""

    @property
    def pattern_variables(self) -> list[PatternVariable]:
        """The pattern variables in the Octave code, in order of first use."""
        names = dict.fromkeys(_OCTAVE_IDENTIFIER.findall(self.octave))
        variables = load_pattern_variables()
        return [variables[name] for name in names if name in variables]


@cache
def load_entries(directory_name: str) -> tuple[Entry, ...]:
    return tuple(
        _parse_entry(path.stem, table)
        for path in sorted((LIBRARY_DIRECTORY / directory_name).glob("*.toml"))
        for table in read_toml(path)["row"]
    )


def _parse_entry(topic: str, table: dict[str, Any]) -> Entry:
    entry = Entry(
        topic=topic,
        octave=table.pop("octave"),
        python=table.pop("python"),
        note=table.pop("note", Entry.note),
        wrong_python=table.pop("wrong", Entry.wrong_python),
        cause=table.pop("cause", Entry.cause),
        check_mode=table.pop("check", Entry.check_mode),
        output_file=table.pop("output_file", Entry.output_file),
        octave_test_setup=table.pop("octave_test_setup", Entry.octave_test_setup),
        python_test_setup=table.pop("python_test_setup", Entry.python_test_setup),
        output_types=table.pop("gives", Entry.output_types),
        may_return_view=table.pop("view", Entry.may_return_view),
        comment=table.pop("comment", Entry.comment),
    )
    reject_unknown_keys(table, f"entry {entry.octave!r} in {topic}.toml")
    return entry


def load_all_entries() -> list[Entry]:
    """Return the idioms and the built-ins, sorted by topic."""
    topics = list(TOPIC_TITLES)
    return sorted(
        load_entries("idioms") + load_entries("builtins"),
        key=lambda entry: topics.index(entry.topic),
    )


def list_required_imports(python_source: str) -> list[str]:
    """Return the sorted import statements that `python_source` needs."""
    return sorted(
        {
            _IMPORTS_BY_ALIAS.get(name, f"import {name}")
            for name in _MODULE_REFERENCE.findall(python_source)
        }
    )
