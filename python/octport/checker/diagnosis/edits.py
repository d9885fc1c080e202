"""Text edits to the port's source, and their application."""

import ast
import itertools
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from octport.checker.diagnosis.localization.octave_lines import OctaveLine
from octport.checker.diagnosis.scoring import EditCost
from octport.checker.loading.source_files import parse_python
from octport.library.entries import list_required_imports
from octport.syntax.text_edits import apply_text_edits

# Placeholders for the parentheses that an edit adds to preserve precedence. `_minimize_parentheses`
# removes the redundant ones.
OPEN_MARKER, CLOSE_MARKER = "\ue000", "\ue001"

_NUMPY_REFERENCE_PATTERN = re.compile(r"(?<![\w.])np\.")
_IMPORTABLE_MODULES = ("import numpy", "import scipy", "import math")
_NUMPY_IMPORT_PATTERN = re.compile(r"(?m)^(?:lazy )?import numpy(?: as (\w+))?\s*$")
_FIRST_STATEMENT_PATTERN = re.compile(
    r"(?m)^(lazy (import|from)|import|from(?! __future__)|def|class|@)\b"
)
_INNERMOST_MARKERS_PATTERN = re.compile(
    f"{OPEN_MARKER}([^{OPEN_MARKER}{CLOSE_MARKER}]*){CLOSE_MARKER}"
)


class FaultDescription(NamedTuple):
    headline: str
    advice: str  # edits with the same advice are also tried together
    cost: float = EditCost.KNOWN_PITFALL
    note: str = ""  # precedes the lesson of the cause


class TextChange(NamedTuple):
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Edit:
    description: FaultDescription
    highlighted_node: ast.expr | None  # underlined in the report
    changes: list[TextChange]
    octave_line: OctaveLine | None = None  # its source in the original, if not the paired line


def has_overlap(changes: Iterable[TextChange]) -> bool:
    ordered = sorted(changes, key=lambda change: change[:2])
    return any(
        previous.end > following.start for previous, following in itertools.pairwise(ordered)
    )


def add_markers(code: str) -> str:
    """Return `code` between parenthesis markers."""
    return OPEN_MARKER + code + CLOSE_MARKER


def apply_changes(
    text: str, changes: list[TextChange], *, minimize_parentheses: bool = False
) -> str:
    """Return `text` with `changes` applied and the imports that they need added."""
    marked_code = apply_text_edits(text, _add_imports(text, changes))
    if minimize_parentheses:
        return _minimize_parentheses(marked_code)
    return replace_markers(marked_code)


def _add_imports(text: str, changes: list[TextChange]) -> list[TextChange]:
    """Return `changes` with the imports that `text` lacks, and with its alias for NumPy."""
    for statement in list_required_imports("\n".join(change.text for change in changes)):
        if statement.endswith(" as np") and (alias := _NUMPY_IMPORT_PATTERN.search(text)):
            prefix = f"{alias[1] or 'numpy'}."
            changes = [
                change._replace(text=_NUMPY_REFERENCE_PATTERN.sub(prefix, change.text))
                for change in changes
            ]
        elif statement.startswith(_IMPORTABLE_MODULES) and not re.search(
            rf"(?m)^[^#\n]*{statement}\b", text
        ):
            first_statement = _FIRST_STATEMENT_PATTERN.search(text)
            offset = first_statement.start() if first_statement else 0
            changes = [TextChange(offset, offset, f"{statement}\n"), *changes]
    return changes


def replace_markers(marked_code: str) -> str:
    return marked_code.replace(OPEN_MARKER, "(").replace(CLOSE_MARKER, ")")


def _minimize_parentheses(marked_code: str) -> str:
    """Remove each pair of markers that does not affect the AST, and make the rest parentheses."""
    expected_ast = _dump_ast(marked_code)
    while innermost := _INNERMOST_MARKERS_PATTERN.search(marked_code):
        before, after = marked_code[: innermost.start()], marked_code[innermost.end() :]
        marked_code = before + innermost[1] + after
        if _dump_ast(marked_code) != expected_ast:
            marked_code = f"{before}({innermost[1]}){after}"
    return marked_code


def _dump_ast(marked_code: str) -> str:
    module = parse_python(replace_markers(marked_code))
    return ast.dump(module) if isinstance(module, ast.Module) else ""
