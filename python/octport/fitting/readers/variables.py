"""Selecting the data among the named variables of a file that Octave's `save` wrote."""

import math
from collections.abc import Iterable, Mapping

from octport.errors import OctportError
from octport.execution.values import to_numeric_array
from octport.fitting.readers.arrays import reject_nonfinite_values, to_row_batch
from octport.fitting.readers.columns import select_matrix_columns
from octport.fitting.readers.number_format import quote_excerpt
from octport.fitting.readers.options import ReadOptions
from octport.fitting.readers.stream import DataSource, RowBatch

type VariableShape = tuple[int, ...]
RESAVE_ADVICE = "In Octave, `save -v7 data.mat X y` writes a file that can be read"
_MAX_LISTED_VARIABLES = 20


def select_data_variables(shapes: Mapping[str, VariableShape]) -> list[str]:
    """Return the names of X and y, or of the one matrix that holds both.

    In `shapes`, a variable that is not numeric has the shape ().
    """
    X_names = [name for name in ("X", "x") if name in shapes]
    y_names = [name for name in ("y", "Y") if name in shapes]
    if X_names and y_names:
        return [X_names[0], y_names[0]]
    matrix_name = _find_data_matrix(shapes)
    if matrix_name is not None:
        return [matrix_name]
    descriptions = [
        f"{quote_excerpt(name)} {'x'.join(map(str, shape))}".strip()
        for name, shape in shapes.items()
    ]
    raise OctportError(
        "the file should hold variables named X and y, or one matrix whose last column is y. "
        f"It holds {', '.join(descriptions[:_MAX_LISTED_VARIABLES]) or 'none'}"
    )


def build_source(names: list[str], batches: Iterable[RowBatch], options: ReadOptions) -> DataSource:
    """Select the columns from `batches`, which hold the variables `names`."""
    if len(names) == 2:
        note = f"The data is in the variables {names[0]} and {names[1]}."
    else:
        note = f"The data is in the variable {quote_excerpt(names[0])}."
    return select_matrix_columns(batches, options, note, may_have_row_numbers=len(names) == 1)


def build_in_memory_source(
    names: list[str], values: Mapping[str, object], options: ReadOptions
) -> DataSource:
    """Validate the variables `names` in `values`, and return them as a single batch."""
    if len(names) == 2:
        batch = to_row_batch(*(values[name] for name in names))
    elif (matrix := to_numeric_array(values[names[0]])) is not None:
        batch = to_row_batch(matrix[:, :-1], matrix[:, -1])
    else:
        raise OctportError(f"{quote_excerpt(names[0])} is not a matrix of numbers")
    source = build_source(names, [batch], options)
    (batch,) = source.batches
    reject_nonfinite_values(batch)
    return source._replace(batches=[batch])


def _find_data_matrix(shapes: Mapping[str, VariableShape]) -> str | None:
    """Return the name of the only matrix that can hold [X y], if that is unambiguous."""
    names = [name for name, shape in shapes.items() if len(shape) == 2 and shape[1] > 1]
    if len(names) > 1:  # ignore row vectors, which are parameters such as mu
        names = [name for name in names if shapes[name][0] > 1]
    if len(names) != 1:
        return None
    (matrix_name,) = names
    row_count = shapes[matrix_name][0]
    if row_count == 0:
        return None
    # A vector with a value for each row may be y, which makes the file ambiguous.
    other_sizes = [math.prod(shape) for name, shape in shapes.items() if name != matrix_name]
    if row_count not in other_sizes:
        return matrix_name
    is_single_row_among_scalars = row_count == 1 and max(other_sizes) == 1
    return matrix_name if is_single_row_among_scalars else None
