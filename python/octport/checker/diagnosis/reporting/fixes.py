"""Description of a repair as diff hunks."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple

from octport.checker.diagnosis.repair.search import Repair
from octport.checker.diagnosis.reporting.annotations import format_display_path
from octport.checker.failure import FailingPort
from octport.checker.loading.source_files import PythonFile


class Hunk(NamedTuple):
    """`new_lines` replace `old_lines`, which start at `line`. Either list may be empty."""

    file: str
    line: int
    cell: int | None
    old_lines: list[str]
    new_lines: list[str]

    @property
    def location(self) -> str:
        return format_display_path(self.file) + (f", cell {self.cell}" if self.cell else "")


@dataclass(frozen=True)
class Fix:
    advice: str
    hunks: list[Hunk]
    input_count: int
    validation_message: str  # the result of running the edited port

    def to_json(self) -> dict[str, object]:
        changes = [
            {
                "file": hunk.file,
                "line": hunk.line,
                "cell": hunk.cell,
                "old": hunk.old_lines,
                "new": hunk.new_lines,
            }
            for hunk in self.hunks
        ]
        return {"advice": self.advice, "changes": changes, "inputs": self.input_count}


def describe_fix(failing_port: FailingPort, repair: Repair) -> Fix | None:
    """Describe every step of a confirmed `repair`, or only the first step of an unconfirmed one."""
    steps = repair.steps if repair.is_confirmed else repair.steps[:1]
    if not steps:
        return None
    texts = steps[-1].build_patched_texts(minimize_parentheses=True)
    old_texts = steps[0].primary_context.alignment.source_texts
    hunks = [
        hunk
        for path, file in failing_port.files.items()
        for hunk in _iter_hunks(file, old_texts[path], texts[path])
    ]
    advice = ", then ".join(
        dict.fromkeys(edit.description.advice for step in steps for _, edit in step.edits)
    )
    input_count = len(failing_port.samples)
    tried = f"all {input_count} inputs" if input_count > 1 else "the one input"
    message = f"With this change, your port agrees with Octave on {tried} tried."
    if len(steps) > 1:
        message = "There is more than one fault. " + message.replace("this change", "these changes")
    if not repair.is_confirmed:
        message = (
            "This fixes the first difference, but there is another. Apply it, and check again."
        )
    return Fix(advice, hunks, input_count, message)


def _iter_hunks(file: PythonFile, old_text: str, new_text: str) -> Iterator[Hunk]:
    old, new = old_text.split("\n"), new_text.split("\n")
    for tag, old_start, old_end, new_start, new_end in SequenceMatcher(
        None, old, new, autojunk=False
    ).get_opcodes():
        if tag != "equal":
            yield Hunk(
                *file.locate_line(old_start + 1), old[old_start:old_end], new[new_start:new_end]
            )
