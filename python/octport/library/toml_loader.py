"""Read and validate the library's TOML files."""

import tomllib
from pathlib import Path
from typing import Any

LIBRARY_DIRECTORY = Path(__file__).parent


def read_toml(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))


def reject_unknown_keys(remaining: dict[str, Any], table_name: str) -> None:
    """Raise ValueError if `remaining`, a table whose known keys were popped, is not empty."""
    if remaining:
        raise ValueError(f"{table_name} has unknown keys: {', '.join(remaining)}")
