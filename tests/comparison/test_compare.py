import numpy as np
import pytest

from octport.comparison.compare import SAME_ORDER_RTOL, compare_outputs, compare_values
from octport.execution.calls import Call, Outcome, Sample
from octport.execution.values import Cell

COLUMN = np.array([[1.0], [2.0], [3.0]])


@pytest.mark.parametrize(
    ("octave", "python"),
    [
        (COLUMN, [1, 2, 3]),
        (COLUMN, COLUMN * (1 + 1e-14)),
        (np.array([[2.0]]), 2),
        (np.array([[True, False]]), np.array([1, 0])),
        (np.array([[np.nan, np.inf]]), [np.nan, np.inf]),
        (np.zeros((0, 0)), []),
        (np.array([[0.0]]), 1e-16),
        ({"a": "text", "b": Cell((1, 2), ("x", COLUMN))}, {"a": "text", "b": ["x", [1, 2, 3]]}),
    ],
)
def test_equivalent_values_have_no_difference(octave, python):
    assert compare_values("v", octave, python, rtol=SAME_ORDER_RTOL) is None


@pytest.mark.parametrize(
    ("octave", "python", "kind"),
    [
        (COLUMN, COLUMN.T, "shape"),
        (np.ones((3, 1)), 1.0, "shape"),
        (np.ones((2, 2)), np.ones(4), "shape"),
        (COLUMN, COLUMN * (1 + 1e-11), "value"),
        (COLUMN, [1, np.nan, 3], "value"),
        (np.array([[np.inf]]), -np.inf, "value"),
        (np.array([[1e-30]]), 2e-30, "value"),
        (np.array([[200]], np.uint8), np.uint8(201), "value"),
        (COLUMN, None, "type"),
        (np.array([[1.0]]), "1", "type"),
        ({"a": "x"}, {"b": "x"}, "type"),
    ],
)
def test_difference_has_the_expected_kind(octave, python, kind):
    assert compare_values("v", octave, python, rtol=SAME_ORDER_RTOL).kind == kind


def test_large_elements_do_not_widen_the_tolerance_of_small_ones():
    history = np.logspace(0, 200, 100).reshape(-1, 1)
    actual = history.ravel().copy()
    actual[1] *= 1.001
    message = str(compare_values("J_history", history, actual))
    assert message.startswith(
        f"J_history(2) is {history.item(1)!r} in Octave, but {actual.item(1)!r}"
    )
    assert "tolerance" in message


def test_missing_output_is_a_difference():
    sample = Sample(Call("f", (), 2), Outcome((COLUMN, COLUMN)))
    assert compare_outputs(["a", "b"], sample, (COLUMN, COLUMN, "extra")) is None
    assert compare_outputs(["a", "b"], sample, COLUMN).python_value == "not returned"


def test_absolute_tolerance_reaches_nested_values():
    octave = {"items": Cell((1, 1), (COLUMN,))}
    python = {"items": [COLUMN + 0.01]}
    assert compare_values("v", octave, python, atol=0.02) is None
    assert compare_values("v", octave, python, atol=0.005).name == "v.items{1}"


def test_relative_tolerance_applies_to_single_precision():
    assert compare_values("v", COLUMN.astype(np.float32), COLUMN * 1.001, rtol=0.01) is None
