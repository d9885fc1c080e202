"""The lessons in lessons.toml: a short explanation of each cause that the checker reports."""

from dataclasses import dataclass, field
from functools import cache
from typing import Any

from octport.errors import OctportError
from octport.library.entries import Entry, load_all_entries
from octport.library.toml_loader import LIBRARY_DIRECTORY, read_toml, reject_unknown_keys


@dataclass(frozen=True)
class Lesson:
    cause: str
    title: str
    text: str  # what goes wrong, and why
    advice: str  # what to do
    example_keys: list[str] = field(default_factory=list)  # the best entries' Octave code

    @property
    def example_entries(self) -> list[Entry]:
        entries_by_octave = {entry.octave: entry for entry in load_all_entries()}
        return [entries_by_octave[octave] for octave in self.example_keys]

    @property
    def entries(self) -> list[Entry]:
        """All entries with this cause, starting with `example_entries`."""
        cause_entries = [entry for entry in load_all_entries() if entry.cause == self.cause]
        return list(dict.fromkeys(self.example_entries + cause_entries))


@cache
def load_lessons() -> dict[str, Lesson]:
    tables = read_toml(LIBRARY_DIRECTORY / "lessons.toml")
    return {cause: _parse_lesson(cause, table) for cause, table in tables.items()}


def _parse_lesson(cause: str, table: dict[str, Any]) -> Lesson:
    lesson = Lesson(
        cause=cause,
        title=table.pop("title"),
        text=table.pop("text"),
        advice=table.pop("advice"),
        example_keys=table.pop("examples", []),
    )
    reject_unknown_keys(table, f"lesson {cause!r}")
    return lesson


def get_lesson(cause: str) -> Lesson:
    if cause not in load_lessons():
        raise OctportError(
            f"there is no lesson for cause {cause!r}. Choose from: {', '.join(load_lessons())}"
        )
    return load_lessons()[cause]
