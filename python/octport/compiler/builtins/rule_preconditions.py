"""Record the preconditions under which a library rule matches Octave."""

from collections.abc import Sequence

from octport.compiler.builtins.call import BuiltinCall
from octport.compiler.codegen.python_expressions import TypedExpression
from octport.compiler.preconditions import Precondition
from octport.compiler.types import (
    Type,
    is_integer_valued,
    is_positive_int,
    may_be_nan,
    may_be_negative,
)
from octport.syntax.nodes import Binary, Expression, Index, Name, Number

_NAN_SENSITIVE_FUNCTIONS = {
    "unique",
    "union",
    "intersect",
    "setdiff",
    "setxor",
    "mode",
    "range",
    "sortrows",
    "cummax",
    "cummin",
    "quantile",
    "prctile",
    "num2hex",
}
# Functions that operate along axis 2 of a single-row matrix, and the argument count that does so.
_IMPLICIT_AXIS_ARG_COUNTS = {
    **dict.fromkeys(("flip", "fft", "vecnorm", "zscore", "center", "range", "cov"), 1),
    **dict.fromkeys(("circshift", "dot"), 2),
}


def record_preconditions(
    call: BuiltinCall, arg_types: Sequence[Type], result: TypedExpression
) -> None:
    if (
        arg_types
        and arg_types[0].shape == "matrix"
        and len(arg_types) == _IMPLICIT_AXIS_ARG_COUNTS.get(call.name)
    ):
        call.builder.add_precondition(Precondition.MULTIPLE_ROWS, call.name)
    if call.name in ("intmax", "intmin"):  # an int32, so any arithmetic with it saturates
        call.builder.add_precondition(Precondition.NO_INTEGER_SATURATION, call.name)
    if call.name == "sqrt" and _is_sum_of_squares(call.arg_nodes[0]):
        return
    if arg_types and (precondition := _find_precondition(call.name, arg_types, result)):
        names = [call.name] if "{}" in precondition else []
        call.builder.add_precondition(precondition, *names)


def _find_precondition(
    name: str, args: Sequence[Type], result: TypedExpression
) -> Precondition | None:
    return (
        _find_domain_precondition(name, args, result)
        or _find_size_precondition(name, args, result)
        or _find_text_precondition(name, args)
        or _find_ordering_precondition(name, args, result)
    )


def _find_domain_precondition(
    name: str, args: Sequence[Type], result: TypedExpression
) -> Precondition | None:
    first, last = args[0], args[-1]
    is_real = result.type.dtype != "complex"
    match name:
        case "sqrt" | "log" | "log2" | "log10" if is_real and may_be_negative(first):
            return None if "emath" in str(result) else Precondition.NON_NEGATIVE
        case "dec2bin" | "dec2hex" if not first.constant or first.lower_bound < 0:
            return Precondition.NON_NEGATIVE
        case "lcm" if any(not arg.constant or arg.lower_bound < 0 for arg in args):
            return Precondition.NON_NEGATIVE
        case "asin" | "acos" if is_real:
            return Precondition.MAGNITUDE_AT_MOST_ONE
        case "mod" | "rem" if not is_positive_int(last) and not _is_nonzero_integer_constant(last):
            return Precondition.SAFE_MODULUS
        case "eig" | "roots" if is_real:
            return Precondition.REAL_RESULT
        case "inv":
            return Precondition.NONSINGULAR
    return None


def _find_size_precondition(
    name: str, args: Sequence[Type], result: TypedExpression
) -> Precondition | None:
    first, last = args[0], args[-1]
    match name:
        case "cov" | "zscore" if "ddof=1" in str(result):
            if first.ndim == 1 or "axis=1" in str(result):
                return Precondition.MULTIPLE_VALUES
        case "linspace" | "logspace" if len(args) > 2 and last.lower_bound < 2:
            return Precondition.MULTIPLE_POINTS
        case "polyfit":
            return Precondition.MORE_POINTS_THAN_DEGREE
        case "diag" if first.shape == "matrix" and not first.is_square:
            return Precondition.MULTIPLE_ROWS_AND_COLUMNS
        case "norm" if (
            first.shape == "matrix" and len(args) > 1 and last.constant not in (2, "fro")
        ):
            return Precondition.MULTIPLE_ROWS_AND_COLUMNS
    return None


def _find_text_precondition(name: str, args: Sequence[Type]) -> Precondition | None:
    match name:
        case "bin2dec" | "hex2dec" | "base2dec" if not args[0].constant:
            return Precondition.DIGITS_ONLY
        case "strfind" if not args[-1].constant:
            return Precondition.NON_EMPTY_PATTERN
        case "strrep" if _may_overlap_itself(args[1]):
            return Precondition.NO_OVERLAPPING_MATCHES
        case "str2double" | "str2num":
            return Precondition.NUMERIC_TEXT
    return None


def _find_ordering_precondition(
    name: str, args: Sequence[Type], result: TypedExpression
) -> Precondition | None:
    if name in ("sort", "max", "min") and args[0].dtype == "complex":
        return Precondition.REAL_COMPARISON
    if name == "setxor" and may_be_nan(args[-1]):
        return Precondition.NO_NAN
    # A descending sort negates its argument, which leaves NaN last. Octave puts it first.
    is_nan_sensitive = name in _NAN_SENSITIVE_FUNCTIONS or (name == "sort" and "(-" in str(result))
    return Precondition.NO_NAN if is_nan_sensitive and may_be_nan(args[0]) else None


def _is_sum_of_squares(node: Expression) -> bool:
    match node:
        case Binary("^" | ".^", _, Number(2)):
            return True
        case Binary("+", left, right):
            return _is_sum_of_squares(left) and _is_sum_of_squares(right)
        case Index(Name("sum" | "mean"), (inner, *_)):
            return _is_sum_of_squares(inner)
    return False


def _may_overlap_itself(pattern: Type) -> bool:
    text = pattern.constant
    if not isinstance(text, str):
        return not pattern.is_scalar
    return any(text.startswith(text[start:]) for start in range(1, len(text)))


def _is_nonzero_integer_constant(value_type: Type) -> bool:
    return bool(value_type.constant) and is_integer_valued(value_type)
