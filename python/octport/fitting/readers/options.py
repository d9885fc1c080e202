"""The command-line options that control how a data file is read."""

from dataclasses import dataclass

from octport.errors import OctportError


@dataclass(frozen=True)
class ReadOptions:
    skip: int | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    target: str | None = None
    features: str | None = None  # comma-separated names, numbers and ranges

    def __post_init__(self) -> None:
        if self.skip is not None and self.skip < 0:
            raise OctportError(f"--skip must be 0 or more, not {self.skip}")

    @property
    def has_column_selection(self) -> bool:
        return self.target is not None or self.features is not None
