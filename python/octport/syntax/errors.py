"""The exception that the parser raises."""

from octport.errors import OctportError


class ParseError(OctportError):
    """The source is invalid Octave, or uses syntax that the parser does not support."""

    def __init__(self, reason: str, line: int, column: int, file: str = "") -> None:
        super().__init__(reason, line, column, file)
        self.reason = reason
        self.line = line
        self.column = column
        self.file = file

    def __str__(self) -> str:
        location = f"{self.file}:{self.line}" if self.file else f"line {self.line}"
        return f"{location}: {self.reason}"
