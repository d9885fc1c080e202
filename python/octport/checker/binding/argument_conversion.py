"""Convert Octave arguments to the values that the port receives."""

import keyword
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from octport.checker.binding.index_locations import IndexLocation, map_field, shift_indexes
from octport.checker.loading.declaration_types import ContainerType, VectorLayout
from octport.checker.originals.index_columns import FieldPath
from octport.errors import OctportError
from octport.execution.python.handles import PortResolver, to_python
from octport.execution.values import Array, Value, is_integral, is_vector


@dataclass(frozen=True)
class ArgumentForm:
    # The minimum rank: a matrix stays 2-D and a vector stays an array in variations of any size.
    rank: int = 0
    layout: VectorLayout = "flat"
    container: ContainerType = "array"
    is_integer: bool = False  # integral values are passed in an integer array
    is_zero_based: bool = False  # labels or indexes, counted from 0
    is_float_scalar: bool = False  # an integral scalar is passed as 90.0 and not as 90
    zero_based_parts: frozenset[IndexLocation] = frozenset()  # its columns and fields that are
    integer_fields: tuple[FieldPath, ...] = ()  # passed in integer arrays
    stack_axis: int | None = None  # where the third axis of a stack of matrices goes
    is_parameter_list: bool = False  # a flat list in which each integral element is an `int`

    def convert(self, value: Value, resolver: PortResolver) -> Any:
        value = shift_indexes(value, self.zero_based_parts, -1)
        if not isinstance(value, np.ndarray):
            for fields in self.integer_fields:
                value = map_field(_convert_to_integers, value, fields)
            return _wrap_structs(to_python(value, keep_2d=self.layout != "flat", resolver=resolver))
        array = value - 1 if self.is_zero_based and value.dtype != bool else value.copy()
        if array.size == 1 and self.rank == 0:
            return float(array.item()) if self.is_float_scalar else to_python(array)
        if self.is_parameter_list and is_vector(array):
            return [to_python(element) for element in array.reshape(-1, 1)]
        if self.is_integer:
            array = _convert_to_integers(array)
        if self.stack_axis is not None:
            # Octave has no trailing axis for a stack of one matrix.
            stack = np.moveaxis(np.atleast_3d(array), 2, self.stack_axis).copy()
            return list(stack) if self.container == "list" and self.stack_axis == 0 else stack
        if is_vector(array) and self.rank < 2:
            shapes = {"flat": (array.size,), "column": (array.size, 1), "row": (1, array.size)}
            array = array.reshape(shapes.get(self.layout, array.shape))
        if self.container == "matrix" and array.ndim < 3:
            return np.atleast_2d(array).view(np.matrix)
        return _convert_to_list(array) if self.container == "list" else array


@dataclass(frozen=True)
class ArgumentBinding:
    parameter: str
    source: int | str  # the position of an Octave argument, or Python code in those arguments
    form: ArgumentForm = ArgumentForm()
    is_global: bool = False  # the port reads it from a module-level variable


def _convert_to_integers(array: Array) -> Array:
    return array.astype(int) if array.dtype.kind in "fb" and is_integral(array) else array


def _convert_to_list(array: Array) -> Any:
    """Return nested lists. In a table with fractions, each integral column holds `int`s."""
    if array.ndim != 2 or is_integral(array):
        return array.tolist()
    columns = (_convert_to_integers(column).tolist() for column in array.T)
    return list(map(list, zip(*columns, strict=True)))


class _AttributeDict(dict[str, Any]):
    """A struct, which a port may read as `options["tol"]` or as `options.tol`."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"the struct has no field {name!r}")
        return self[name]

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value


def _wrap_structs(value: Any) -> Any:
    if isinstance(value, dict):
        return _AttributeDict({name: _wrap_structs(item) for name, item in value.items()})
    return list(map(_wrap_structs, value)) if isinstance(value, list) else value


def evaluate_argument_code(
    code: str,
    names: Sequence[str],
    ranks: Sequence[int],
    args: Sequence[Value],
    resolver: PortResolver,
) -> Any:
    """Evaluate `code`, such as `len(y)`, with Octave's `args` bound to `names`."""
    arguments = zip(names, ranks, args, strict=False)
    variables = {
        to_python_name(name): ArgumentForm(rank).convert(arg, resolver)
        for name, rank, arg in arguments
    }
    # An argument named `len` must not shadow a call of the built-in function.
    called_builtins = re.findall(r"\b(len|max|min|int|float|sum)\(", code)
    values = {name: value for name, value in variables.items() if name not in called_builtins}
    try:
        return eval(code, {"np": np, "port_of": resolver, **values})
    except Exception as error:
        known_names = ", ".join(variables) or "none"
        raise OctportError(
            f"--args: {code} fails: {error} (Octave's names: {known_names})"
        ) from error


def call_with_arguments(
    function: Any, positional_names: Sequence[str], arguments: Mapping[str, Any]
) -> Any:
    """Call `function`, by position up to the first of `positional_names` not in `arguments`.

    The remaining `arguments` are passed by keyword.
    """
    keyword_arguments = dict(arguments)
    positional_arguments = []
    for name in positional_names:
        if name not in keyword_arguments:
            break
        positional_arguments.append(keyword_arguments.pop(name))
    return function(*positional_arguments, **keyword_arguments)


def to_python_name(name: str) -> str:
    return f"{name}_" if keyword.iskeyword(name) else name
