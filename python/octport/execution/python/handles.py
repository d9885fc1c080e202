"""Conversion of Octave values to port arguments, including function handles to callables.

A handle's expression is evaluated here on two-dimensional arrays, as in Octave. A round trip to
Octave would take 15 ms per call, and a check against a recording runs without Octave.
"""

import contextlib
import functools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.linalg import matrix_power

from octport.errors import OctportError
from octport.execution.values import (
    MAX_EXACT_INTEGER,
    Array,
    Cell,
    Handle,
    Opaque,
    Value,
    is_vector,
    to_octave,
)
from octport.syntax import nodes, parse_expression

# Maps the name of an Octave function to its port, or to None if it has no port.
type PortResolver = Callable[[str], Callable[..., Any] | None]


def _make_reduction(reduce: Callable[..., Any]) -> Callable[[Array], Array]:
    return lambda a: reduce(a, axis=int(len(a) == 1), keepdims=True)


def _make_min_max(reduce: Callable[..., Any], pairwise: np.ufunc) -> Callable[..., Array]:
    return lambda a, b=None: _make_reduction(reduce)(a) if b is None else pairwise(a, b)


def _compute_power(base: Array, exponent: Array) -> Array:
    is_integral = (exponent == np.round(exponent)).all()
    return base**exponent if is_integral else np.emath.power(base, exponent)


_NUMPY_FUNCTION_NAMES = "abs ceil cos cosh exp floor hypot imag mod real sign sin sinh tan tanh"
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(np, name) for name in _NUMPY_FUNCTION_NAMES.split()},
    **{name: getattr(np.emath, name) for name in ("log", "log2", "log10", "sqrt")},
    **{f"a{name}": getattr(np, f"arc{name}") for name in ("sin", "cos", "tan", "tan2")},
    **{name: _make_reduction(getattr(np, name)) for name in ("sum", "prod", "mean")},
    "max": _make_min_max(np.nanmax, np.fmax),
    "min": _make_min_max(np.nanmin, np.fmin),
    "rem": np.fmod,
    "fix": np.trunc,
    "double": lambda a: a,
    "norm": lambda a: np.linalg.norm(a, 2),
    "dot": np.vdot,
    "numel": np.size,
    "length": lambda a: max(a.shape),
    "polyval": lambda p, x: np.polyval(p.ravel(), x),
    "pi": lambda: np.pi,
    "e": lambda: np.e,
    "eps": lambda: np.finfo(float).eps,
    "Inf": lambda: np.inf,
}
_BINARY_OPERATORS: dict[str, Callable[[Array, Array], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    ".*": operator.mul,
    "./": operator.truediv,
    ".^": _compute_power,
    "*": lambda a, b: a * b if 1 in (a.size, b.size) else a @ b,
    "/": lambda a, b: a / b.item(),
    "\\": lambda a, b: b / a if a.size == 1 else np.linalg.lstsq(a, b)[0],
    "^": lambda a, b: _compute_power(a, b) if a.size == 1 else matrix_power(a, int(b.item())),
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    **dict.fromkeys(("&", "&&"), np.logical_and),
    **dict.fromkeys(("|", "||"), np.logical_or),
}
_UNARY_OPERATORS: dict[str, Callable[[Array], Any]] = {
    "-": operator.neg,
    "+": operator.pos,
    "!": np.logical_not,
    "'": lambda a: a.conj().T,
    ".'": np.transpose,
}


def resolve_nothing(name: str) -> None:
    """Return None. This is the `PortResolver` for handles that call only built-in functions."""


def to_python(
    value: Value, *, keep_2d: bool = False, resolver: PortResolver = resolve_nothing
) -> Any:
    """Convert `value` to idiomatic Python: vectors 1-D, integral scalars `int`, cells lists.

    Arrays are copies. With `keep_2d`, rows and columns keep both their dimensions.
    Handles call the ports that `resolver` returns.
    """
    convert = functools.partial(to_python, keep_2d=keep_2d, resolver=resolver)
    if isinstance(value, np.ndarray):
        if value.size == 1:
            number = value.item()
            is_integral = isinstance(number, float) and number.is_integer()
            return int(number) if is_integral and abs(number) <= MAX_EXACT_INTEGER else number
        return value.flatten() if is_vector(value) and not keep_2d else value.copy()
    if isinstance(value, dict):
        return {name: convert(item) for name, item in value.items()}
    if isinstance(value, Cell):
        items = [convert(item) for item in value.items]
        row_count = value.shape[0]
        is_table = value.octave_class != "char" and 1 < row_count < len(items)
        return [items[row::row_count] for row in range(row_count)] if is_table else items
    if isinstance(value, Handle):
        return HandleFunction(value, keep_2d, resolver)
    if isinstance(value, Opaque):
        raise OctportError(f"an Octave {value.octave_class} has no counterpart in Python")
    return value


class HandleFunction:
    def __init__(self, handle: Handle, keep_2d: bool, resolver: PortResolver) -> None:
        self.handle = handle
        self.keep_2d = keep_2d
        self.resolver = resolver

    def __call__(self, *args: Any) -> Any:
        with np.errstate(all="ignore"):
            result = self._apply_to_python_args(args)
        if isinstance(result, tuple):  # all the outputs of a port
            return result
        is_scalar = result.size == 1 and not any(np.shape(arg) == (1,) for arg in args)
        if is_scalar:
            return result.ravel()[0]
        keeps_2d = self.keep_2d and any(np.ndim(arg) != 1 for arg in args)
        return result.ravel() if is_vector(result) and not keeps_2d else result

    def _apply_to_python_args(self, args: tuple[Any, ...]) -> Any:
        # A 1-D vector has no orientation, so try columns and then rows.
        for as_row in (False, True):
            with contextlib.suppress(ValueError):
                return self._apply_to_octave_args([to_octave(arg, as_row=as_row) for arg in args])
        # The handle accepts only scalars, as `@(x) x^2` does, but a vectorised port passed arrays.
        points = np.broadcast(*args)
        results = [
            self._apply_to_octave_args([to_octave(arg) for arg in point]).item() for point in points
        ]
        return _to_float_matrix(np.reshape(results, points.shape))

    def _apply_to_octave_args(self, args: list[Any]) -> Any:
        match _parse_expression_cached(self.handle.text):
            case nodes.Lambda(params, body):
                arguments = {param.name: arg for param, arg in zip(params, args, strict=False)}
                return self._evaluate_outputs(body, {**self.handle.captured_variables, **arguments})
            case nodes.FunctionHandle(name):
                return self._call_function(name, args)
        raise self._make_unsupported_error("unsupported syntax")

    def _evaluate_first_output(self, node: nodes.Expression, variables: dict[str, Any]) -> Any:
        result = self._evaluate_outputs(node, variables)
        return to_octave(result[0]) if isinstance(result, tuple) else result

    def _evaluate_outputs(self, node: nodes.Expression, variables: dict[str, Any]) -> Any:
        evaluate = functools.partial(self._evaluate_first_output, variables=variables)
        match node:
            case nodes.Number(number):
                return _to_float_matrix(number)
            case nodes.End():
                return variables["end"]
            case nodes.Name(name):
                return variables[name] if name in variables else self._call_function(name, [])
            case nodes.Field(base, name):
                return evaluate(base)[name]
            case nodes.Unary(op, operand):
                return _to_float_matrix(_UNARY_OPERATORS[op](evaluate(operand)))
            case nodes.Binary(op, left, right) if op in _BINARY_OPERATORS:
                return _to_float_matrix(_BINARY_OPERATORS[op](evaluate(left), evaluate(right)))
            case nodes.Range(start, step, stop):
                first = evaluate(start).item()
                increment = evaluate(step).item() if step else 1
                count = np.floor((evaluate(stop).item() - first) / increment + 1e-10) + 1
                return _to_float_matrix(first + increment * np.arange(count))
            case nodes.Matrix(rows) if rows:
                return np.block([[evaluate(item) for item in row] for row in rows])
            case nodes.Index():
                return self._evaluate_index(node, variables)
        raise self._make_unsupported_error(f"a {type(node).__name__.lower()}")

    def _evaluate_index(self, node: nodes.Index, variables: dict[str, Any]) -> Any:
        """Evaluate `base(args)` as a call of a function or a handle, or as an array index."""
        evaluate = functools.partial(self._evaluate_first_output, variables=variables)
        if isinstance(node.base, nodes.Name) and node.base.name not in variables:
            return self._call_function(node.base.name, [evaluate(arg) for arg in node.args])
        target = evaluate(node.base)
        if isinstance(target, Handle):
            function = HandleFunction(target, self.keep_2d, self.resolver)
            return function._apply_to_octave_args([evaluate(arg) for arg in node.args])
        return self._index_array(target, node.args, variables)

    def _index_array(
        self, array: Array, args: tuple[nodes.Expression, ...], variables: dict[str, Any]
    ) -> Any:
        lengths = (array.size,) if len(args) == 1 else array.shape
        indices = [
            np.arange(length)
            if isinstance(arg, nodes.Colon)
            else self._evaluate_first_output(arg, {**variables, "end": _to_float_matrix(length)})
            .ravel()
            .astype(int)
            - 1
            for arg, length in zip(args, lengths, strict=True)
        ]
        if len(indices) > 1:
            return array[np.ix_(*indices)]
        is_column = isinstance(args[0], nodes.Colon) or array.shape[1] == 1
        return array.ravel(order="F")[indices[0]].reshape((-1, 1) if is_column else (1, -1))

    def _call_function(self, name: str, args: list[Any]) -> Any:
        if port := self.resolver(name):
            result = port(
                *(to_python(arg, keep_2d=self.keep_2d, resolver=self.resolver) for arg in args)
            )
            return result if isinstance(result, tuple) else to_octave(result)
        if name not in _FUNCTIONS:
            raise self._make_unsupported_error(name)
        return _to_float_matrix(_FUNCTIONS[name](*args))

    def _make_unsupported_error(self, construct: str) -> OctportError:
        return OctportError(
            f"the handle {self.handle.text} can't be passed to Python: it uses {construct}"
        )


def _to_float_matrix(value: Any) -> Array:
    array = np.atleast_2d(value)
    return array.astype(np.result_type(array, float), copy=False)


_parse_expression_cached = functools.cache(parse_expression)
