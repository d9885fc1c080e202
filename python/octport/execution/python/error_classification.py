"""The only module that interprets the text of Python's, NumPy's and SciPy's exceptions."""

import re
from enum import Enum, auto

from octport.execution.calls import Failure


class ErrorCategory(Enum):
    """What an exception reports. The categories overlap."""

    NON_INTEGER_INDEX = auto()  # a float is used as an index or a size
    TUPLE_AS_INTEGER = auto()  # a shape is passed where separate sizes are required
    INTEGER_REQUIRED = auto()  # any rejection of a non-integer, including a port's own check
    DTYPE_OR_INDEX = auto()  # any error that converting an argument's dtype might prevent
    FLOAT_REQUIRED = auto()  # an integer or Boolean array cannot hold the result
    POSITIVE_REQUIRED = auto()
    INDEX_EQUALS_SIZE = auto()
    DIMENSION_MISMATCH = auto()
    OPERAND_SHAPE_MISMATCH = auto()
    INVALID_AXIS = auto()
    LINEAR_ALGEBRA = auto()
    AMBIGUOUS_TRUTH_VALUE = auto()
    ARRAY_CALLED = auto()


_EXCEPTION_NAMES = {
    ErrorCategory.INVALID_AXIS: "AxisError",
    ErrorCategory.LINEAR_ALGEBRA: "LinAlgError",
}
_TEXT_PATTERNS = {
    ErrorCategory.NON_INTEGER_INDEX: (
        r"must be of integer|(only|must be) integers|float\d*' object .* as an integer"
        r"|a single integer, got"
    ),
    ErrorCategory.TUPLE_AS_INTEGER: r"'(tuple|list)' object .* as an integer",
    ErrorCategory.INTEGER_REQUIRED: (
        r"as an integer|non-int|indices|(be an?|only|a single) integer|integral"
    ),
    ErrorCategory.DTYPE_OR_INDEX: r"integer|Cannot cast|indices",
    ErrorCategory.FLOAT_REQUIRED: r"Cannot cast ufunc|negative integer powers|numpy boolean",
    ErrorCategory.POSITIVE_REQUIRED: (
        r"not defined for negative|non-?negative|positive (semi-?)?definite"
    ),
    ErrorCategory.INDEX_EQUALS_SIZE: r"^index (\d+) is out of bounds for axis .* \1$",
    ErrorCategory.DIMENSION_MISMATCH: (
        r"too many indices|same number of dimensions|could not broadcast input"
    ),
    ErrorCategory.OPERAND_SHAPE_MISMATCH: r"broadcast|matmul|not aligned",
    ErrorCategory.AMBIGUOUS_TRUTH_VALUE: r"truth value of an array",
    ErrorCategory.ARRAY_CALLED: r"'numpy\.ndarray' object is not callable",
}


def classify_error(failure: Failure | None) -> set[ErrorCategory]:
    """Return every category of the Python exception in `failure`; empty if there is none."""
    if failure is None:
        return set()
    name, text = failure.exception_name, failure.exception_text
    by_name = {category for category, expected in _EXCEPTION_NAMES.items() if name == expected}
    by_text = {category for category, pattern in _TEXT_PATTERNS.items() if re.search(pattern, text)}
    return by_name | by_text


def mentions_name(failure: Failure | None, name: str) -> bool:
    """Return whether the Python exception in `failure` quotes the identifier `name`."""
    return failure is not None and f"'{name}'" in failure.exception_text


def find_undefined_name(failure: Failure | None) -> str | None:
    """Return the name that a NameError reports as undefined, or None for any other `failure`."""
    if failure is None or failure.exception_name != "NameError":
        return None
    match = re.match(r"name '(\w+)'", failure.exception_text)
    return match[1] if match else None
