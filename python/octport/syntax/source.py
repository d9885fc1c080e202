"""Listing, reading and parsing Octave files."""

import os
from pathlib import Path

from octport.errors import OctportError
from octport.syntax.errors import ParseError
from octport.syntax.nodes import File
from octport.syntax.statement_parser import parse_source
from octport.text_encoding import REPLACEMENT_CHARACTER, open_text


def list_source_files(directory: Path) -> dict[str, Path]:
    """Return the .m files of `directory` by function name. `f.M` counts unless `f.m` exists."""
    try:
        with os.scandir(directory) as entries:  # unlike a glob, this needs no stat for each file
            names = [entry.name for entry in entries if _is_source_file(entry)]
    except OSError:
        return {}
    return {name[: -len(".m")]: directory / name for name in sorted(names)}


def _is_source_file(entry: os.DirEntry[str]) -> bool:
    # DirEntry.is_file raises OSError for a cyclic link.
    is_file = Path(entry).is_file if entry.is_symlink() else entry.is_file
    return entry.name.endswith((".m", ".M")) and is_file()


def read_source(path: Path, encoding: str | None = None) -> str:
    """Return the file's text, with `\\n` for every line break."""
    try:
        with path.open("rb") as file, open_text(file, encoding) as text:
            return text.read()
    except OSError as error:
        raise OctportError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeError as error:  # UTF-16 and UTF-32 require a byte-order mark
        raise OctportError(f"cannot read {path} with --encoding {encoding}: {error}") from error


def parse_file(path: Path, encoding: str | None = None) -> File:
    try:
        return parse_source(read_source(path, encoding))
    except ParseError as error:
        raise ParseError(error.reason, error.line, error.column, str(path)) from None


def has_decoding_errors(path: Path, encoding: str | None) -> bool:
    """Distinguish undecodable bytes from a replacement character that is stored in the file."""
    with path.open("rb") as file, open_text(file, encoding) as text:
        try:
            file.read().decode(text.encoding)
        except UnicodeError:
            return True
    return False


def describe_decoding_error(file_name: str, text: str, encoding: str | None, start: int = 0) -> str:
    """Return a message with the line of the first replacement character in `text[start:]`."""
    line = text.count("\n", 0, text.index(REPLACEMENT_CHARACTER, start)) + 1
    return (
        f"{file_name}:{line} has characters that could not be read as {encoding or 'UTF-8'}."
        " Give the file's encoding, such as --encoding cp1252 or --encoding gbk."
    )
