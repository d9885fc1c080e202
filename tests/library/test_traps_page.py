"""docs/traps.md is generated from the lessons and their entries."""

import os
import textwrap
from pathlib import Path

from octport.library import load_lessons
from octport.library.expected_outputs import get_expected_outputs

PAGE_PATH = Path(__file__).parents[2] / "docs" / "traps.md"
INTRODUCTION = """# The top traps

Where the obvious NumPy gives another answer than Octave, most often with no error. Each heading is
a cause that `octport check` can name, and `octport guide CAUSE` lists all of its rows. The outputs
are real, to five digits. The tests write this page from the phrasebook: see
[Contributing](../CONTRIBUTING.md#adding-a-library-entry)."""


def iter_lesson_paragraphs(lesson):
    yield f"## {lesson.cause}"
    yield wrap_text(f"**{lesson.title}.** {lesson.text}")
    yield wrap_text(lesson.advice)
    for entry in lesson.example_entries:
        assignments = [
            f"`{variable.name} = {variable.build_example().octave}`"
            for variable in entry.pattern_variables
        ]
        yield wrap_text(
            f"{entry.note} With {' and '.join(assignments)}:" if assignments else entry.note
        )
        labelled_code = zip(
            ["Octave", "Python", "Wrong"],
            [entry.octave, entry.python, entry.wrong_python],
            strict=True,
        )
        lines = [
            f"| {label} | {format_table_cell(code)} | {format_table_cell(output)} |"
            for (label, code), output in zip(
                labelled_code, get_expected_outputs(entry), strict=True
            )
        ]
        yield "\n".join(["| | Code | Gives |", "| --- | --- | --- |", *lines])


def format_table_cell(code):
    return "<br>".join(f"`{line}`" for line in code.splitlines()).replace("|", "\\|")


def wrap_text(text):
    return textwrap.fill(text, 100, break_on_hyphens=False)


def test_traps_page_is_up_to_date():
    lessons = [
        lesson
        for lesson in load_lessons().values()
        if lesson.example_keys and lesson.cause != "unknown"
    ]
    paragraphs = [paragraph for lesson in lessons for paragraph in iter_lesson_paragraphs(lesson)]
    text = "\n\n".join([INTRODUCTION, *paragraphs]) + "\n"
    if os.environ.get("OCTPORT_UPDATE"):
        PAGE_PATH.write_bytes(text.encode())
    assert PAGE_PATH.read_text(encoding="utf-8") == text, (
        "run: OCTPORT_UPDATE=1 pytest tests/library"
    )
