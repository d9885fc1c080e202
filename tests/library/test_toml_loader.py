"""A misspelled key in a library TOML file is an error."""

import inspect
import tomllib

import pytest

from octport.library.entries import load_entries
from octport.library.lessons import load_lessons
from octport.library.pattern_variables import load_pattern_variables


@pytest.mark.parametrize(
    ("loader", "arguments"),
    [(load_lessons, ()), (load_pattern_variables, ()), (load_entries, ("idioms",))],
)
def test_unknown_key_is_rejected(loader, arguments, monkeypatch):
    parse_toml = tomllib.loads
    # The appended key belongs to the last table of the file.
    monkeypatch.setattr(tomllib, "loads", lambda text: parse_toml(f"{text}\nmisspelled = 1\n"))
    with pytest.raises(ValueError, match="unknown keys: misspelled"):
        inspect.unwrap(loader)(*arguments)
