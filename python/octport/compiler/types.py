"""The static type of a value: its shape, its dtype, and other facts known before run time."""

import math
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from functools import reduce
from typing import Literal, TypedDict, Unpack

# "few" has at most one element, like find(x, 1). "vector" is a row or a column. "cube" is 3-D.
type Shape = Literal["empty", "scalar", "few", "row", "column", "vector", "matrix", "cube"]

# A "real" is an int or a float, depending on the caller's argument.
NUMERIC_DTYPES = ("bool", "int", "real", "float", "complex")
INTEGER_CLASSES = ("int8", "int16", "int32", "uint8", "uint16", "uint32")
_MAX_WIDENED_LOWER_BOUND = 2
_NDIM_BY_SHAPE = {"scalar": 0, "matrix": 2, "cube": 3}
_TRANSPOSED_SHAPES: dict[Shape, Shape] = {"row": "column", "column": "row"}


class _TypeChanges(TypedDict, total=False):
    """The keywords of `Type.replace`. mypy checks them against the fields of `Type`."""

    shape: Shape
    dtype: str
    constant: float | str | None
    is_static: bool
    lower_bound: float
    is_integral: bool
    is_python_scalar: bool
    may_be_empty: bool
    may_be_null_matrix: bool
    is_square: bool
    measured_shape: Shape | None
    repeated_text: str | None
    item_type: Type | None
    positional_item_types: tuple[Type, ...]
    field_types: tuple[tuple[str, Type], ...]
    closures: frozenset[Hashable]


@dataclass(frozen=True)
class Type:
    shape: Shape
    # One of NUMERIC_DTYPES or INTEGER_CLASSES, a non-numeric dtype (see type_names.py),
    # "mixed" or "unknown".
    dtype: str
    constant: float | str | None = None  # known from the source, never from profiling
    is_static: bool = False  # `constant` follows from types alone, like the width of a column
    lower_bound: float = 0  # the minimum value, assuming that the inputs are non-negative
    is_integral: bool = False  # a float with no fractional part
    is_python_scalar: bool = False  # always a Python number, never a NumPy scalar
    may_be_empty: bool = False  # an array that may have 0 or 1 rows, or a scalar that may be 0
    may_be_null_matrix: bool = False  # may still be []
    is_square: bool = False  # square by construction
    measured_shape: Shape | None = None  # for a result of size(x), the shape of x
    repeated_text: str | None = None  # for a repetition of a string literal, that literal
    item_type: Type | None = None  # for a cell array
    positional_item_types: tuple[Type, ...] = ()  # for a cell literal of text and numbers
    field_types: tuple[tuple[str, Type], ...] = ()  # for a struct
    closures: frozenset[Hashable] = frozenset()  # a handle's targets; none if the caller passes it

    def replace(self, **changes: Unpack[_TypeChanges]) -> Type:
        return replace(self, **changes)

    def with_shape(self, shape: Shape, *, may_be_empty: bool = False) -> Type:
        """Return the type of the same elements arranged in `shape`."""
        return Type(
            shape,
            self.dtype,
            lower_bound=min(self.lower_bound, 1),
            is_integral=self.is_integral,
            may_be_empty=may_be_empty,
            item_type=self.item_type,
            field_types=self.field_types,
        )

    @property
    def ndim(self) -> int:
        """The number of dimensions of the Python representation."""
        return _NDIM_BY_SHAPE.get(self.shape, 1)

    @property
    def is_numeric(self) -> bool:
        return self.dtype in NUMERIC_DTYPES

    @property
    def is_scalar(self) -> bool:
        return self.shape == "scalar"

    @property
    def is_array(self) -> bool:
        return self.is_numeric and not self.is_scalar

    @property
    def is_list(self) -> bool:
        return self.dtype == "cell" or (self.dtype == "struct" and not self.is_scalar)

    @property
    def is_mutable(self) -> bool:
        return self.is_array or self.dtype in ("cell", "struct")

    @property
    def is_null_matrix(self) -> bool:
        """Whether this is Octave's [], which can grow into a value of any type."""
        return self.shape == "empty" and self.is_numeric

    @property
    def may_be_empty_array(self) -> bool:
        return self.shape in ("empty", "few") or (
            self.ndim > 0 and (self.may_be_empty or self.may_be_null_matrix)
        )

    @property
    def transposed(self) -> Type:
        return self.replace(shape=_TRANSPOSED_SHAPES.get(self.shape, self.shape))

    @property
    def specialization_key(self) -> tuple[object, ...]:
        """Arguments with equal keys share one specialization of a function."""
        dtype = "number" if self.dtype in ("int", "real", "float") else self.dtype
        return (self.shape if dtype != "text" else "row", dtype)

    def generalize(self) -> Type:
        """Return this type without the facts that are specific to one value."""
        return self.replace(
            constant=None,
            is_static=False,
            repeated_text=None,
            lower_bound=_widen_lower_bound(self.lower_bound),
        )


EMPTY = Type("empty", "float", may_be_null_matrix=True)
BOOL = Type("scalar", "bool")
INT = Type("scalar", "int", is_python_scalar=True)
REAL = Type("scalar", "real", is_python_scalar=True)
FLOAT = Type("scalar", "float")
TEXT = Type("row", "text")
CHAR_MATRIX = Type("column", "lines")  # a matrix of characters
HANDLE = Type("scalar", "handle")
MIXED = Type("scalar", "mixed")
UNKNOWN = Type("scalar", "unknown")  # assigned by an untranslated statement
ABSENT = Type("scalar", "absent")  # an omitted argument
VOID = Type("scalar", "nothing")  # the result of a function with no outputs


def join_types(a: Type, b: Type) -> Type:
    """Return the type of a value that has either type `a` or type `b`."""
    if a == b or b.dtype == "absent":
        return a
    if a.dtype == "absent":
        return b.generalize()
    if a.is_null_matrix:
        dtype = b.dtype
    elif b.is_null_matrix:
        dtype = a.dtype
    else:
        dtype = join_dtypes(a.dtype, b.dtype)
    if dtype in ("mixed", "unknown"):
        return Type("scalar", dtype)
    shape = join_shapes(a.shape, b.shape)
    if dtype == "handle" and shape != "scalar":
        return MIXED
    has_same_constant = a.constant == b.constant
    return Type(
        "row" if dtype == "text" and shape != "scalar" else shape,
        dtype,
        constant=a.constant if has_same_constant else None,
        is_static=has_same_constant and a.is_static and b.is_static,
        lower_bound=_join_lower_bounds(a.lower_bound, b.lower_bound),
        is_integral=is_integer_valued(a) and is_integer_valued(b),
        is_python_scalar=a.is_python_scalar and b.is_python_scalar,
        may_be_empty=any(
            value_type.may_be_empty and value_type.is_scalar == (shape == "scalar")
            for value_type in (a, b)
        ),
        may_be_null_matrix=a.may_be_null_matrix or b.may_be_null_matrix,
        is_square=a.is_square and b.is_square,
        measured_shape=a.measured_shape if a.measured_shape == b.measured_shape else None,
        item_type=join_item_types(a.item_type, b.item_type),
        positional_item_types=_join_positional_types(
            a.positional_item_types, b.positional_item_types
        ),
        field_types=_join_field_types(dict(a.field_types), dict(b.field_types)),
        closures=a.closures | b.closures,
    )


def join_all_types(value_types: Iterable[Type]) -> Type:
    types = list(value_types)
    return types[0] if len(types) == 1 else reduce(join_types, types, ABSENT)


def join_item_types(a: Type | None, b: Type | None) -> Type | None:
    """Join the types of cell items or struct fields, whose representations are not converted."""
    if a is None or b is None:
        return a or b
    joined = join_types(a, b)
    has_same_representation = joined.dtype in ("text", "cell") or a.ndim == b.ndim
    return joined if has_same_representation and a.is_numeric == b.is_numeric else MIXED


def join_all_item_types(value_types: Iterable[Type | None]) -> Type | None:
    return reduce(join_item_types, value_types, None)


def join_shapes(a: Shape, b: Shape) -> Shape:
    shapes = {a, b}
    for widest in ("cube", "matrix", "vector"):
        if widest in shapes:
            return widest
    if shapes == {"row", "column"}:
        return "vector"
    if a == b or a in ("row", "column"):
        return a
    return b if b in ("row", "column") else "few"


def join_dtypes(a: str, b: str) -> str:
    dtypes = {a, b}
    if len(dtypes) == 1:
        return a
    if not dtypes <= set(NUMERIC_DTYPES):
        return "unknown" if "unknown" in dtypes else "mixed"
    if "complex" in dtypes:
        return "complex"
    return "int" if dtypes == {"bool", "int"} else "real"


def promote_dtypes(value_types: Iterable[Type]) -> str:
    """Return the dtype of NumPy's result for operands of `value_types`."""
    return max(
        (value_type.dtype for value_type in value_types), key=NUMERIC_DTYPES.index, default="float"
    )


def is_integer_valued(value_type: Type) -> bool:
    return (
        value_type.is_integral or value_type.dtype in ("bool", "int") or value_type.shape == "empty"
    )


def is_positive_int(value_type: Type) -> bool:
    return value_type.dtype == "int" and value_type.lower_bound > 0


def may_be_negative(value_type: Type) -> bool:
    """Trust `lower_bound` only for counts and constants: elsewhere it assumes inputs >= 0."""
    return value_type.lower_bound < 0 or (
        value_type.dtype not in ("bool", "int") and value_type.constant is None
    )


def may_be_nan(value_type: Type) -> bool:
    return value_type.dtype in ("real", "float") and value_type.constant is None


def classify_shape(dimensions: tuple[int, ...]) -> Shape:
    """Return the shape of an Octave array with these `dimensions`."""
    if dimensions == (0, 0):
        return "empty"
    if len(dimensions) > 2:
        return "cube"
    if dimensions[0] == 1:
        return "scalar" if dimensions[1] == 1 else "row"
    return "column" if dimensions[1] == 1 else "matrix"


def _join_lower_bounds(a: float, b: float) -> float:
    return a if a == b else _widen_lower_bound(min(a, b))


def _join_positional_types(a: tuple[Type, ...], b: tuple[Type, ...]) -> tuple[Type, ...]:
    pairs = zip(a, b, strict=True) if len(a) == len(b) else ()
    return tuple(join_item_types(*pair) or MIXED for pair in pairs)


def _join_field_types(a: dict[str, Type], b: dict[str, Type]) -> tuple[tuple[str, Type], ...]:
    return tuple((name, join_item_types(a.get(name), b.get(name)) or MIXED) for name in a | b)


def _widen_lower_bound(lower_bound: float) -> float:
    """Round `lower_bound` down to 2, 1, 0 or -inf, so that inference over a loop converges."""
    return (
        min(math.floor(lower_bound), _MAX_WIDENED_LOWER_BOUND)
        if 0 <= lower_bound < math.inf
        else -math.inf
    )
