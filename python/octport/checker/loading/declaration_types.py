"""The types that describe what a port declares about one of its arguments."""

from dataclasses import dataclass
from typing import Literal

# A "table" is a 2-D vector of either orientation.
type VectorLayout = Literal["flat", "column", "row", "table"]
type ContainerType = Literal["array", "matrix", "list"]


@dataclass(frozen=True)
class ArgumentDeclaration:
    """One declaration about an argument. A field is None if it is unspecified."""

    layout: VectorLayout | None = None
    container: ContainerType | None = None
    is_integer: bool | None = None  # an array of an integer type
    index_base: int | None = None  # the first value of its indexes or labels
