"""The variables that library entries use. Each name matches any value of certain types."""

import math
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from octport.library.toml_loader import LIBRARY_DIRECTORY, read_toml, reject_unknown_keys


class TypePattern(NamedTuple):
    """The shape and dtype of a value. In Python a row or a column is 1-D, and a matrix is 2-D."""

    shape: str  # scalar, row, column, matrix or empty. One character or struct is a scalar.
    dtype: str  # float, int (a Python or NumPy integer), bool, text, cell, struct or handle


class ExampleValue(NamedTuple):
    """One value, as source code in each language."""

    type: TypePattern
    octave: str
    python: str


@dataclass(frozen=True)
class PatternVariable:
    name: str
    description: str
    shapes: list[str]
    dtypes: list[str]
    examples: list[Any]
    trait: str = ""  # a further property that the argument must have, such as "nan" or "symmetric"

    def build_example(self, index: int = 0, *, as_column: bool = False) -> ExampleValue:
        """Return example `index`, modulo their count. The guide shows example 0.

        `as_column` selects the orientation of a vector that may be a row or a column.
        """
        value = self.examples[index % len(self.examples)]
        if isinstance(value, dict) and value.keys() == {"octave", "python"}:
            type_pattern = TypePattern(self.shapes[0], self.dtypes[0])
            return ExampleValue(type_pattern, value["octave"], value["python"])
        as_column = "column" in self.shapes and (as_column or "row" not in self.shapes)
        return _build_example_value(value, as_column)


@cache
def load_pattern_variables() -> dict[str, PatternVariable]:
    tables = read_toml(LIBRARY_DIRECTORY / "pattern_variables.toml")
    return {name: _parse_pattern_variable(name, table) for name, table in tables.items()}


def _parse_pattern_variable(name: str, table: dict[str, Any]) -> PatternVariable:
    variable = PatternVariable(
        name=name,
        description=table.pop("about"),
        shapes=table.pop("forms"),
        dtypes=table.pop("holds"),
        examples=table.pop("samples"),
        trait=table.pop("trait", PatternVariable.trait),
    )
    reject_unknown_keys(table, f"pattern variable {name!r}")
    return variable


def _build_example_value(value: Any, as_column: bool = False) -> ExampleValue:
    if isinstance(value, str):
        shape = "scalar" if len(value) == 1 else "row"
        return ExampleValue(TypePattern(shape, "text"), f"'{value}'", f'"{value}"')
    if isinstance(value, dict):
        fields = {name: _build_example_value(item) for name, item in value.items()}
        octave = ", ".join(f"'{name}', {item.octave}" for name, item in fields.items())
        python = ", ".join(f'"{name}": {item.python}' for name, item in fields.items())
        return ExampleValue(TypePattern("scalar", "struct"), f"struct({octave})", f"{{{python}}}")
    if not isinstance(value, list):
        return ExampleValue(
            TypePattern("scalar", type(value).__name__),
            _format_octave_number(value),
            _format_python_literal(value),
        )
    if any(isinstance(item, str) for item in value):
        items = [_build_example_value(item) for item in value]
        octave = ", ".join(item.octave for item in items)
        python = ", ".join(item.python for item in items)
        return ExampleValue(TypePattern("row", "cell"), f"{{{octave}}}", f"[{python}]")
    return _build_array_example(value, as_column)


def _build_array_example(value: list[Any], as_column: bool) -> ExampleValue:
    if not value:
        return ExampleValue(TypePattern("empty", "float"), "[]", "np.array([])")
    if isinstance(value[0], list):
        shape = "matrix"
        rows = value
    elif as_column:
        shape = "column"
        rows = [[item] for item in value]
    else:
        shape = "row"
        rows = [value]
    dtypes = {type(item).__name__ for row in rows for item in row}
    octave = "; ".join(" ".join(map(_format_octave_number, row)) for row in rows)
    type_pattern = TypePattern(shape, "float" if "float" in dtypes else dtypes.pop())
    return ExampleValue(type_pattern, f"[{octave}]", f"np.array({_format_python_literal(value)})")


def _format_octave_number(number: float) -> str:
    if not math.isfinite(number):
        return str(number).replace("nan", "NaN").replace("inf", "Inf")
    return str(number).lower().removesuffix(".0")


def _format_python_literal(value: object) -> str:
    return str(value).replace("nan", "np.nan").replace("inf", "np.inf")
