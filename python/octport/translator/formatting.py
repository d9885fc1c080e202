"""Formatting with ruff, under its default settings."""

import subprocess
from pathlib import Path

from ruff import find_ruff_bin  # type: ignore[import-untyped]

from octport.errors import OctportError

# Violations whose fix would break the line-for-line match, such as unused variables, get a noqa.
_RUFF_COMMANDS = (
    ("check", "--fix-only", "--select", "I001,FURB105,PIE790,UP034,F541,PLR1711,SIM201,SIM202"),
    ("format",),
    ("check", "--add-noqa"),
)


def format_modules(directory: Path) -> None:
    """Format the modules in `directory`, so that they pass `ruff check`."""
    for arguments in _RUFF_COMMANDS:
        command = [
            find_ruff_bin(),
            *arguments,
            "--isolated",
            "--no-cache",
            "--quiet",
            "--target-version",
            "py315",
            ".",
        ]
        process = subprocess.run(
            command, cwd=directory, capture_output=True, check=False, text=True, errors="replace"
        )
        if process.returncode > 1:
            raise OctportError(f"ruff could not format the translation: {process.stderr.strip()}")
