"""Search aliases of library entries and port pairs, from aliases.toml."""

import re
from functools import cache
from pathlib import Path

from octport.library import Entry
from octport.library.toml_loader import read_toml


@cache
def load_aliases() -> dict[str, dict[str, str]]:
    return read_toml(Path(__file__).with_suffix(".toml"))


def get_entry_aliases(entry: Entry) -> list[str]:
    return load_aliases()["rows"].get(entry.octave.partition("\n")[0], "").split()


def get_port_pair_aliases(function_name: str) -> list[str]:
    return [
        normalize_name(name)
        for name in (function_name, *load_aliases()["twins"].get(function_name, ()))
    ]


def normalize_name(text: str) -> str:
    """Return `text` in lowercase without separators, so "a b", a_b and aB compare equal."""
    return re.sub(r"[\s_-]", "", text.lower())
