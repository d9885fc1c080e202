"""Classification of exceptions that the installed Python and NumPy raise."""

import numpy as np
import pytest

from octport.execution.python.error_classification import (
    ErrorCategory,
    classify_error,
    find_undefined_name,
    mentions_name,
)
from octport.execution.python.runner import call_port

STATEMENTS = {
    ErrorCategory.NON_INTEGER_INDEX: [
        "x[1.0]",
        "x[x]",
        "x[:1.0]",
        "range(2.0)",
        "range(x[0])",
        "np.zeros(2.5)",
        "np.zeros((2.5, 1))",
    ],
    ErrorCategory.TUPLE_AS_INTEGER: ["np.random.randn(x.shape)", "np.eye(x.shape)"],
    ErrorCategory.INTEGER_REQUIRED: ["range(2.5)", "np.zeros(2.5)", "[1] * 2.5", "[1][0.5]"],
    ErrorCategory.DTYPE_OR_INDEX: ["x[1.0]", "n = np.arange(3); n += x"],
    ErrorCategory.FLOAT_REQUIRED: ["n = np.arange(3); n += x", "np.arange(3) ** -1", "-(x > 0)"],
    ErrorCategory.POSITIVE_REQUIRED: [
        "np.linalg.cholesky(-np.eye(2))",
        "np.linspace(0, 1, -1)",
        "import math; math.factorial(-1)",
    ],
    ErrorCategory.INDEX_EQUALS_SIZE: ["x[3]", "np.eye(2)[0, 2]"],
    ErrorCategory.DIMENSION_MISMATCH: ["x[0, 0]", "np.hstack([x, np.eye(3)])", "x[:] = x[:, None]"],
    ErrorCategory.OPERAND_SHAPE_MISMATCH: ["x * x[:2]", "x @ x[:2]", "x.dot(x[:2])"],
    ErrorCategory.INVALID_AXIS: ["x.sum(axis=1)"],
    ErrorCategory.LINEAR_ALGEBRA: ["np.linalg.inv(np.zeros((2, 2)))"],
    ErrorCategory.AMBIGUOUS_TRUTH_VALUE: ["bool(x)"],
    ErrorCategory.ARRAY_CALLED: ["x(1)"],
}


def capture_failure(statement):
    failure = call_port(lambda: exec(statement, {"np": np, "x": np.ones(3)}), []).error
    assert failure is not None
    return failure


@pytest.mark.parametrize("category", ErrorCategory)
def test_each_category_matches_real_exceptions(category):
    for statement in STATEMENTS[category]:
        assert category in classify_error(capture_failure(statement)), statement


@pytest.mark.parametrize("statement", ["x[4]", "x[-4]", "x[33]", "1 / 0", "raise SystemExit"])
def test_other_failures_have_no_category(statement):
    assert classify_error(capture_failure(statement)) == set()


def test_a_shape_in_place_of_an_integer_is_not_a_float_index():
    categories = classify_error(capture_failure("np.random.randn(x.shape)"))
    assert ErrorCategory.NON_INTEGER_INDEX not in categories


def test_undefined_name_is_reported_only_for_name_error():
    failure = capture_failure("theta")
    assert find_undefined_name(failure) == "theta"
    assert mentions_name(failure, "theta")
    assert not mentions_name(failure, "eta")
    assert find_undefined_name(capture_failure("x.theta")) is None
