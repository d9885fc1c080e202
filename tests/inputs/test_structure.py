"""Rank is dropped only where the original means arrays, and structure inside arrays is kept."""

import numpy as np
import pytest

from octport.execution.calls import Call
from octport.execution.values import get_rank
from octport.inputs.suite import Suite

ROW_LOOP = "y = zeros(size(p, 1), 1); for i = 1:size(p, 1), y(i) = p(i, 1) * p(i, 2); end"


def list_rank_tags(suite):
    tags = {sample.dropped_property for sample in suite.variations}
    return {tag for tag in tags if "scalar" in tag or "vector" in tag}


@pytest.mark.parametrize(
    ("parameters", "body", "arguments", "phrase"),
    [
        ("x", "y = 1 ./ (1 + exp(-x));", "1.5", "x is a scalar"),
        ("x", "y = 2 * x; low = x < 1.4; y(low) = 0;", "1.5", "x is a scalar"),
        ("x, k", "y = k * x; y(x < 1.4) = 0;", "1.5, 0.5", "x is a scalar"),
        ("x", "for i = 1:numel(x), y(i) = 2 * x(i); end", "1.5", "x is a scalar"),
        ("a, b", "y = sqrt(a .^ 2 + b .^ 2);", "1.5, 2.5", "a and b are scalars"),
        ("p", ROW_LOOP, "[1.5 -2.5]", "p is a vector"),
        ("p", "if isvector(p), y = sum(p); else, y = sum(p'); end", "[1.5 -2]", "p is a vector"),
        ("p", "y = p ./ sum(p, 2);", "[1.5 2.5 0.25]", "p is a vector"),
    ],
)
def test_rank_is_dropped_and_its_tag_is_a_declaration(
    build_suite, parameters, body, arguments, phrase
):
    source = (f"y = f({parameters})", body, f"f({arguments})")
    assert list_rank_tags(build_suite(*source)) == {phrase}
    assert not list_rank_tags(build_suite(*source, [phrase]))


@pytest.mark.parametrize(
    ("parameters", "body", "arguments"),
    [
        ("x", "y = sqrt(x) + 2 .* x;", "1.5"),
        ("x", "if x > 1.4, y = x .^ 2; else, y = 0; end", "1.5"),
        ("v, s", "y = v ./ s .^ 2; y(v > s) = 0;", "[1.5 3 -2], 2.5"),
        ("v", "y = sum(v) / size(v, 1) + v(1, :);", "[1.5; 3; -2]"),
        ("s", "if isvector(s), s = diag(s); end\ny = det(s);", "[1.5; 3]"),
        ("X, c", "y = sum((X - c) .^ 2, 2);", "[1.5 2; 3 -1; 0.5 4], [0.5 -1]"),
    ],
)
def test_rank_is_kept_and_stated_without_evidence(build_suite, parameters, body, arguments):
    suite = build_suite(f"y = f({parameters})", body, f"f({arguments})")
    assert not list_rank_tags(suite)
    assert any(
        phrase.endswith("keep their rank") for phrase in suite.describe_domain(suite.samples)
    )


def test_mask_in_a_called_function_is_evidence_and_its_operators_are_not(build_suite):
    def list_tags(body):
        helper = f"function y = g(u)\n{body}\nend"
        return list_rank_tags(build_suite("y = f(x)", "y = g(2 * x);", "f(1.5)", g=helper))

    assert list_tags("y = u; y(u < 3) = 0;") == {"x is a scalar"}
    assert not list_tags("y = u .^ 2;")


def test_scalar_that_may_be_a_vector_becomes_one_without_a_tag(build_suite):
    suite = build_suite("y = f(x)", "% x may be a vector\ny = 2 * x;", "f(1.5)")
    assert {each.dropped_property for each in suite.variations if each.call.args[0].size > 1} == {
        ""
    }


def test_rank_is_kept_by_default_for_translation(original):
    suite = Suite(
        original(f="function y = f(x)\ny = x .^ 2;\nend"), [Call("f", (np.eye(1) * 1.5,))]
    )
    assert {get_rank(sample.call.args[0]) for sample in suite.variations} == {0}


@pytest.mark.parametrize(
    ("parameter", "body", "example", "faulty", "correct"),
    [
        (
            "x",
            "y = x; y(x < 1.4) = 0;",
            "1.5",
            "x * np.all(np.asarray(x) >= 1.4)",
            "np.where(x < 1.4, 0, x)",
        ),
        ("p", ROW_LOOP, "[1.5 -2.5]", "np.prod(p)", "np.prod(p, axis=-1)"),
    ],
)
def test_fault_on_arrays_differs_with_a_condition_and_its_fix_agrees(
    check_port, parameter, body, example, faulty, correct
):
    results = [check_port(parameter, body, port, f"f({example})") for port in (faulty, correct)]
    assert [result["verdict"] for result in results] == ["differ", "agree"]
    assert results[0]["only_when"] in (["x is a scalar"], ["p is a vector"])


def test_option_inside_a_vector_is_unknown_only_with_a_tag(build_suite):
    body = """kind = p(1);
        if kind == 1, y = p(2); elseif kind == 2, y = -p(2); else, error('unknown kind'); end"""
    samples = build_suite("y = f(p)", body, "f([1 0.25])").variations
    assert {each.call.args[0].flat[0] for each in samples if not each.dropped_property} == {1, 2}
    assert {each.dropped_property for each in samples if each.outcome.error} == {
        "p(1) is a known option"
    }


def test_count_inside_a_vector_stays_a_positive_integer(build_suite):
    samples = build_suite("y = f(p)", "y = p(1) * sum(1:p(2));", "f([0.5 4])").variations
    counts = {each.call.args[0].flat[1] for each in samples}
    assert len(counts) > 1
    assert all(count >= 1 and count.is_integer() for count in counts)


@pytest.mark.parametrize("general_case", ["v(1) - v(2)", "v(1) - v(2) + [1 2 3] * v(1:3)' * 2"])
def test_size_that_selects_a_branch_takes_the_compared_values(build_suite, general_case):
    body = f"if numel(v) == 6, y = v(4) * v(6); else, y = {general_case}; end"
    samples = build_suite("y = f(v)", body, "f([1.5 -2 0.25])").variations
    assert {each.call.args[0].size for each in samples if not each.dropped_property} == {3, 6}


@pytest.mark.parametrize(
    "example", ["[0 -1 0 2; 1 0 0 3; 0 0 1 -1; 0 0 0 1]", "[0.6 -0.8 2; 0.8 0.6 1.5; 0 0 1]"]
)
def test_rigid_transform_stays_rigid(build_suite, example):
    samples = build_suite("y = f(T)", "y = T * T;", f"f({example})").variations
    assert len(samples) > 10
    for (transform,) in (sample.call.args for sample in samples):
        rotation = transform[:-1, :-1]
        assert np.allclose(rotation.T @ rotation, np.eye(len(rotation)))
        assert transform[-1].tolist() == [0] * len(rotation) + [1]


def test_large_whole_coordinate_is_not_a_count(build_suite):
    suite = build_suite("y = f(r)", "y = r - 6378100;", "f(6378137)")
    assert "r is integer-valued" in {sample.dropped_property for sample in suite.variations}


def test_domain_summarizes_columns(build_suite):
    call = "f([(1:5)' + (0:11), sin(1:5)', [0; 1; 1; 0; 1], zeros(5, 1)], 1.5, 2.5)"
    suite = build_suite("y = f(T, a, b)", "y = T(:, 15) + T(:, 1) * a + b;", call)
    domain = "; ".join(suite.describe_domain(suite.samples))
    assert "T(:, 9)" not in domain
    assert "more are integer-valued" in domain


def test_domain_summarizes_an_incidental_ordering(build_suite):
    suite = build_suite("y = f(a, b)", "y = a + b;", "f(1.5, 2.5)")
    phrases = suite.describe_domain(suite.given_samples)
    assert "some values keep the example's order" in phrases
    assert not any("less than" in phrase for phrase in phrases)
