"""Source locations in either language, with the span to underline."""

import ast
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from octport.checker.diagnosis.edits import Edit
from octport.checker.diagnosis.localization.octave_lines import OctaveLine
from octport.checker.diagnosis.localization.python_lines import PythonLine
from octport.checker.diagnosis.reporting.runtime_failures import get_counterexample_error
from octport.checker.failure import FailingPort


@dataclass(frozen=True)
class SourceAnnotation:
    file: str
    line: int
    cell: int | None
    source_lines: list[str]  # the whole file, or the notebook's cell
    start_column: int  # zero-based, in the annotated line
    end_column: int
    label: str = ""

    @property
    def line_text(self) -> str:
        return self.source_lines[self.line - 1]

    @property
    def location(self) -> str:
        file = format_display_path(self.file)
        return f"{file}, cell {self.cell}, line {self.line}" if self.cell else f"{file}:{self.line}"

    def to_json(self) -> dict[str, object]:
        return {"file": self.file, "line": self.line} | ({"cell": self.cell} if self.cell else {})


def format_display_path(file: str) -> str:
    with suppress(ValueError):
        return str(Path(file).relative_to(Path.cwd()))
    return Path(file).name


def annotate_python_line(
    failing_port: FailingPort, line: PythonLine, label: str, edit: Edit | None = None
) -> SourceAnnotation:
    """Annotate `line`. In a multi-line statement, mark the first line that `edit` changes."""
    source = line.source
    node = (edit and edit.highlighted_node) or _get_default_highlight(line)
    start, end = source.get_span(node)
    change_offset = min(change.start for change in edit.changes) if edit else start
    line_number = (
        source.text.count("\n", 0, change_offset if start <= change_offset < end else start) + 1
    )
    offset = source.line_offsets[line_number - 1]
    return _build_port_annotation(
        failing_port, source.path, line_number, start - offset, end - offset, label
    )


def annotate_error_line(failing_port: FailingPort) -> SourceAnnotation | None:
    """Annotate the line that the counterexample's error names, for a port with no trace."""
    error = get_counterexample_error(failing_port)
    if not error or not error.line or Path(error.file) not in failing_port.files:
        return None
    return _build_port_annotation(failing_port, Path(error.file), error.line, 0, None, "")


def annotate_octave_line(
    failing_port: FailingPort, line: OctaveLine, label: str
) -> SourceAnnotation:
    source = failing_port.octave_sources[line.file].rstrip()
    lines = [text.removesuffix("\r") for text in source.split("\n")]
    span = (line.main_expression or line.node).span
    start = span.column - 1
    end = min(start + span.end - span.start, len(lines[span.line - 1]))
    return SourceAnnotation(line.file, span.line, None, lines, start, end, label)


def _get_default_highlight(line: PythonLine) -> ast.expr | ast.stmt:
    return (line.main_expression or line.node) if hasattr(line.node, "body") else line.node


def _build_port_annotation(
    failing_port: FailingPort, path: Path, line_number: int, start: int, end: int | None, label: str
) -> SourceAnnotation:
    file = failing_port.files[path]
    lines = file.text.removesuffix("\n").split("\n")
    line_number = min(line_number, len(lines))
    location = file.locate_line(line_number)
    text = lines[line_number - 1]
    lines = [
        other
        for number, other in enumerate(lines, 1)
        if file.locate_line(number).cell == location.cell
    ]
    start = max(start, len(text) - len(text.lstrip()))
    return SourceAnnotation(*location, lines, start, min(end or len(text), len(text)), label)
