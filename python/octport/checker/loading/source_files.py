"""Read a script or notebook as one Python text, and map its lines back to the file's."""

import ast
import json
import re
import textwrap
import tokenize
import warnings
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from octport.checker.loading.text_cache import cache_by_text
from octport.errors import OctportError

PORT_SUFFIXES = (".py", ".ipynb")

# These cell magics run the rest of the cell as ordinary Python.
_PYTHON_CELL_MAGICS = ("%%time", "%%capture", "%%prun", "%%writefile", "%%file")
_LINE_MAGIC = re.compile(r"(\s*)(?:[%!?]|[\w.]+\?{1,2}\s*$|\w+\s*=\s*[%!])")
_PYTHON2_PRINT = re.compile(r"""(\s*)print\s*[\w"']""")
_PYLAB_IMPORTS = "from numpy import *; import numpy, numpy as np; from numpy.linalg import *"


class SourceLocation(NamedTuple):
    file: str
    line: int  # within the cell, for a notebook
    cell: int | None = None  # 1-based, counting Markdown cells too


@dataclass(frozen=True)
class PythonFile:
    path: Path
    text: str  # for a notebook, its code cells joined line for line, with magics replaced
    # For each code cell, its first line in `text` and its cell number.
    cell_starts: tuple[tuple[int, int], ...] = ()
    markdown: str = ""  # a notebook's Markdown cells
    # The first line and the source of each cell with a syntax error. In `text` they are comments.
    invalid_cells: tuple[tuple[int, str], ...] = ()

    def locate_line(self, line: int) -> SourceLocation:
        """Return the location in the file of line number `line` of `text`."""
        first, cell = max(
            (start for start in self.cell_starts if start[0] <= line), default=(1, None)
        )
        return SourceLocation(str(self.path), line - first + 1, cell)

    def restore_cell(self, first_line: int, source: str) -> PythonFile:
        lines, cell_lines = self.text.split("\n"), source.split("\n")
        lines[first_line - 1 : first_line - 1 + len(cell_lines)] = cell_lines
        return replace(self, text="\n".join(lines))


def read_python_file(path: Path) -> PythonFile:
    try:
        if path.suffix.lower() == ".ipynb":
            return _read_notebook(path)
        with tokenize.open(path) as stream:
            return PythonFile(path, stream.read())
    except OSError as error:
        raise OctportError(f"cannot read {path}: {error.strerror}") from error
    except (SyntaxError, UnicodeDecodeError) as error:
        raise OctportError(f"Python cannot read {path} as text: save it as UTF-8") from error


@cache_by_text
def parse_python(text: str) -> ast.Module | SyntaxError:
    """Return the syntax tree or the error. Warnings, such as for invalid escapes, are ignored."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError) as error:  # a NUL byte, or too deep nesting
        return SyntaxError(str(error))


def _read_notebook(path: Path) -> PythonFile:
    try:
        cells = [
            (cell["cell_type"], "".join(cell["source"]))
            for cell in json.loads(path.read_bytes())["cells"]
        ]
    except (ValueError, KeyError, TypeError) as error:
        raise OctportError(f"{path} is not a Jupyter notebook of format 4") from error
    lines: list[str] = []
    starts, invalid_cells = [], []
    for number, (cell_type, source) in enumerate(cells, start=1):
        if cell_type == "code":
            starts.append((len(lines) + 1, number))
            cell = _convert_cell_to_python(re.split(r"\r\n?|\n", source))
            if isinstance(parse_python("\n".join(cell)), SyntaxError):
                invalid_cells.append((len(lines) + 1, "\n".join(cell)))
                cell = ["#"] * len(cell)
            lines += cell
    markdown = "\n\n".join(source for cell_type, source in cells if cell_type == "markdown")
    return PythonFile(path, "\n".join(lines) + "\n", tuple(starts), markdown, tuple(invalid_cells))


def _convert_cell_to_python(lines: list[str]) -> list[str]:
    """Return `lines` with IPython magics and Python 2 `print` statements replaced."""
    opening = "".join(lines).lstrip()
    if opening.startswith("%%") and not opening.startswith(_PYTHON_CELL_MAGICS):
        return ["#"] * len(lines)
    lines = textwrap.dedent("\n".join(lines)).split("\n")
    # Only a line that Python rejects is a magic: `% n` may also continue a sum.
    while isinstance(error := parse_python("\n".join(lines)), SyntaxError):
        index = min(error.lineno or 1, len(lines)) - 1
        top_level_line = next((line for line in lines[index::-1] if re.match(r"\w", line)), "")
        is_in_definition = top_level_line.startswith(("def ", "class "))
        magic = _LINE_MAGIC.match(lines[index]) or (
            None if is_in_definition else _PYTHON2_PRINT.match(lines[index])
        )
        if not magic:
            break
        lines[index] = magic[1] + (_PYLAB_IMPORTS if lines[index].startswith("%pylab") else "pass")
    return lines
