"""Only declarations, never names or prose, change which inputs are tried."""

import pickle

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import octport
from octport import OctportError
from octport.inputs.declarations import parse_comments
from octport.inputs.rules import RULES


def describe_comment(comment):
    return [
        f"{each.subject_name} {'may lack' if each.is_waiver else 'is'} {each.property.words}"
        + (f" {each.property.operand}" if hasattr(each.property, "operand") else "")
        for each in parse_comments([comment])
    ]


@pytest.mark.parametrize("words", RULES)
def test_every_rule_can_be_declared(words):
    assert describe_comment(f"x(:, 2) is {words}") == [f"x(:, 2) is {words}"]


@pytest.mark.parametrize(
    ("comment", "expected"),
    [
        ("Fits a line. n must be a multiple of 3.", ["n is a multiple of 3"]),
        ("x is always non-negative", ["x is non-negative"]),
        ("n is a positive integer", ["n is positive", "n is integer-valued"]),
        ("S is a covariance matrix", ["S is symmetric"]),
        ("x and y are sorted, n is even", ["x is sorted", "y is sorted", "n is even"]),
        ("x may be negative", ["x may lack non-negative", "x may lack positive"]),
        ("x may be a vector or matrix", ["x may lack a vector"]),
        ("A is not symmetric", ["A may lack symmetric"]),
        ("p is between 0 and 2", ["p is at least 0.0", "p is at most 2.0"]),
        ("p, q > -1", ["p is greater than -1.0", "q is greater than -1.0"]),
        ("k is at most length(x)", ["k is at most numel(x)"]),
        ("If x is positive, it returns 1", []),
        ("x is positive or zero", []),
        ("x is positive, unless it is a loss", []),
        ("Week 3 covers this", []),
    ],
)
def test_comment_is_parsed(comment, expected):
    assert describe_comment(comment) == expected


@pytest.mark.parametrize(
    ("comment", "predicate"),
    [
        ("n is even", lambda x, n: n % 2 == 0),
        ("n is a power of 2", lambda x, n: np.log2(n) % 1 == 0),
        ("x is sorted", lambda x, n: (np.diff(x) >= 0).all()),
        ("x is greater than 0.5", lambda x, n: x.min() > 0.5),
    ],
)
def test_declared_property_is_kept(build_suite, comment, predicate):
    def is_always_satisfied(comment):
        body = f"% {comment}\ny = sum(x) * sum(1:n);"
        suite = build_suite("y = f(x, n)", body, "f([1 2.5 2.5 4], 8)")
        return len(suite.variations) > 10 and all(
            predicate(*sample.call.args) for sample in suite.variations
        )

    assert is_always_satisfied(comment)
    assert not is_always_satisfied("")


@pytest.mark.parametrize(
    ("comment", "predicate"),
    [("x may be complex", np.iscomplexobj), ("x may be a matrix", lambda x: min(x.shape) > 1)],
)
def test_waived_property_is_dropped_without_a_tag(build_suite, comment, predicate):
    suite = build_suite("y = f(x)", f"% {comment}\ny = sum(x);", "f([1.5; -2; 4])")
    assert {each.dropped_property for each in suite.variations if predicate(*each.call.args)} == {
        ""
    }


@pytest.mark.parametrize(
    ("assumption", "message"),
    [
        ("x is pretty", "is not a known declaration"),
        ("z is sorted", "names z, which is not a parameter"),
        ("x is sorted", "does not hold for the example"),
    ],
)
def test_invalid_assumption_is_an_error(tmp_path, assumption, message):
    (tmp_path / "f.m").write_text("function y = f(x)\ny = 2 * x;\nend\n")
    with pytest.raises(OctportError, match=message):
        octport.check(
            tmp_path / "f.m", call="f([3 1 2])", assume=assumption, record=tmp_path / "f.octrec"
        )


NAMES = ["probe", "counts", "price", "n", "Sigma", "image", "cov_x", "sorted", "box", "rank"]
PROSE = "symmetric covariance sorted grid even positive image pixels least squares wide each column"


def list_inputs(build_suite, names, comment):
    A, v, k = names
    body = f"% {comment}\nif {k} > 3, {v} = -{v}; end % {comment}\ny = abs({A} * {v}) * {k};"
    suite = build_suite(f"y = f({A}, {v}, {k})", body, "f([9 2; 2 5], [1.5; 4], 2);")
    return [pickle.dumps(sample.call.args) for sample in suite.variations]


def test_names_and_prose_never_change_the_inputs(build_suite):
    expected = list_inputs(build_suite, ["A", "v", "k"], "")

    @settings(
        max_examples=5, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
    )
    @given(st.permutations(NAMES), st.permutations(PROSE.split()))
    def assert_same_inputs(names, words):
        assert list_inputs(build_suite, names[:3], " ".join([*names[:3], *words])) == expected

    assert_same_inputs()
