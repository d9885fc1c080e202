"""Opening a data file, and selecting a reader from its content."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from octport.errors import OctportError
from octport.fitting.readers.delimited import read_delimited
from octport.fitting.readers.mat_file import read_mat
from octport.fitting.readers.octave_text import is_octave_text, read_octave_text
from octport.fitting.readers.options import ReadOptions
from octport.fitting.readers.stream import ENCODING_ADVICE, DataSource
from octport.fitting.readers.variables import RESAVE_ADVICE
from octport.fitting.readers.workbook import SHEET_SEPARATOR, WORKBOOK_SIGNATURES, read_sheet
from octport.progress import show_progress
from octport.text_encoding import REPLACEMENT_CHARACTER, open_text


@contextmanager
def open_data_file(path: Path, options: ReadOptions | None = None) -> Iterator[DataSource]:
    """Yield the data of `path`. An OctportError in the `with` block is prefixed with the path."""
    options = options or ReadOptions()
    location = str(path)
    with path.open("rb") as file, open_text(file, options.encoding) as text:
        size = path.stat().st_size if file.seekable() else 0
        try:
            with show_progress(f"Reading {path.name}", size, file.raw.tell if size else int):
                if file.peek().startswith(WORKBOOK_SIGNATURES):
                    sheet_name, stream = read_sheet(file, options.sheet)
                    location += f", sheet {sheet_name!r}"
                    yield read_delimited(stream, options, SHEET_SEPARATOR)._replace(
                        sheet=sheet_name
                    )
                else:
                    yield _read_text_or_mat(file, text, path, options)
        except UnicodeError as error:
            raise OctportError(f"{location}: {error}. {ENCODING_ADVICE}") from error
        except OctportError as error:
            advice = f". {ENCODING_ADVICE}" if REPLACEMENT_CHARACTER in str(error) else ""
            raise OctportError(f"{location}: {error}{advice}") from error


def _read_text_or_mat(
    file: io.BufferedReader, text: TextIO, path: Path, options: ReadOptions
) -> DataSource:
    if options.sheet is not None:
        raise OctportError("--sheet applies only to a workbook")
    prefix = file.peek()
    if b"\0" in prefix and (prefix.startswith(b"MATLAB") or path.suffix.lower() == ".mat"):
        return read_mat(file, options)
    prefix_text = open_text(io.BufferedReader(io.BytesIO(prefix)), options.encoding).read()
    if is_octave_text(prefix_text):
        return read_octave_text(text, options)
    if "\0" in prefix_text:
        raise OctportError(
            "this is not a text file, a workbook or a .mat file. If it is text, name its "
            f"encoding with --encoding. {RESAVE_ADVICE}"
        )
    return read_delimited(text, options)
