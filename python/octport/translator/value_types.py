"""The compiler's type for a run-time value."""

import numpy as np

from octport.compiler.types import (
    EMPTY,
    HANDLE,
    TEXT,
    UNKNOWN,
    Type,
    classify_shape,
    join_all_item_types,
)
from octport.execution.values import Cell, Handle, Value


def infer_type(value: Value) -> Type:
    """The type of `value`, without its exact dimensions or element values."""
    if isinstance(value, np.ndarray):
        dtype = {"b": "bool", "c": "complex"}.get(value.dtype.kind, "real")
        if value.dtype.name not in ("bool", "float64", "complex128") or value.ndim > 3:
            return UNKNOWN  # integer classes and single round at every step
        if value.shape == (0, 0):
            return EMPTY
        return Type(
            classify_shape(value.shape),
            dtype,
            is_python_scalar=value.size == 1,
            may_be_empty=value.size == 0,
        )
    if isinstance(value, str):
        return TEXT
    if isinstance(value, dict):
        return Type(
            "scalar",
            "struct",
            field_types=tuple(
                (name, infer_type(field_value)) for name, field_value in value.items()
            ),
        )
    if isinstance(value, Cell) and value.octave_class != "char":
        item_type = join_all_item_types(map(infer_type, value.items))
        shape = "row" if len(value.items) <= 1 else classify_shape(value.shape)
        if value.octave_class == "struct":
            return Type(shape, "struct", field_types=item_type.field_types if item_type else ())
        return Type(shape, "cell", item_type=item_type)
    return HANDLE if isinstance(value, Handle) else UNKNOWN
