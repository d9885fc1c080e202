"""A faulty translation is never verified, and unsupported code is reported."""

import numpy as np
import pytest

from octport.comparison.printed_text import compare_printed_numbers, compare_printed_text
from octport.execution.python.loader import load_port

SUM_SOURCE = """function total = f(v)
  total = 0;
  for i = 1:numel(v)
    total = total + abs(v(i));
  end
  printf('%d terms\\n', numel(v));
end
"""


@pytest.mark.parametrize(
    ("old", "new", "expected_message"),
    [
        ("abs(v[i])", "v[i]", "on a variation of your call, total is"),
        ("return total", "v[0] = 0\n    return total", "changes its argument v"),
        ("terms", "items", "Octave prints '3 terms' where Python prints '3 items'"),
        ("v[i]", "v[i + 1]", "raises IndexError"),
    ],
)
def test_a_wrong_translation_is_not_verified(translate, inject_fault, old, new, expected_message):
    inject_fault(old, new)
    translation = translate("f([1.5 2 4])", f=SUM_SOURCE)
    assert not translation.verified
    assert expected_message in translation.difference


@pytest.mark.parametrize(
    ("old", "new", "expected_message"),
    [
        (
            "< 0",
            "< -99",
            "Octave stops with 'found 3 negative', but the translation raises no error",
        ),
        (" negative", " bad", "but the translation raises ValueError: found 3 bad"),
    ],
)
def test_errors_are_compared(translate, inject_fault, old, new, expected_message):
    inject_fault(old, new)
    source = "function y = f(v)\nif all(v < 0), error('found %d negative', numel(v)); end\ny = v;\n"
    assert expected_message in translate("f([1.5 2 4])", f=source).difference


def test_a_variable_named_error_raises_nothing(translate):
    source = "function J = f(v, w)\nerror = v - w;\nJ = error(1) * sum(error);\n"
    assert translate("f([1 2 4], [3 1 1])", f=source).verified


def test_call_with_other_argument_types_is_reported_as_untested(translate):
    translation = translate("f([1 2; 3 5]); f([1 2 3]);", f="function y = f(A)\ny = sum(A);\n")
    assert "Not tried: 1 of the example's calls" in str(translation)


def test_outputs_that_the_call_omits_are_compared(translate, inject_fault):
    inject_fault("2 * x", "3 * x")
    translation = translate("a = f(1.5)", f="function [a, b] = f(x)\na = x;\nb = 2 * x;\n")
    assert "b is" in translation.difference


def test_a_wrong_script_is_not_verified(translate, inject_fault):
    inject_fault("np.sum", "np.max")
    assert "total is 6.0 in Octave" in translate(s="v = 1:3;\ntotal = sum(v);\n").difference


def test_unreached_branch_is_translated_and_reported(translate):
    source = "function y = f(v)\ny = v;\nif sum(v) > 1e9\n  y = v' * v(end:-1:1);\nend\n"
    translation = translate("f([1; 2; 3])", f=source)
    assert translation.verified
    assert translation.data()["unreached"] == [{"file": "f.m", "line": 4}]
    assert load_port(translation.files[0]).f(np.array([2e9, 1.0])) == 4e9


def test_unsupported_statements_are_listed_by_line_and_kept_as_comments(translate):
    source = """function y = f(x)
global g
y = 1;
if x > 0, y = 'text'; end
z = [y 1];
w = nextpow2(x);
end
"""
    translation = translate("f(2)", f=source)
    reasons = {statement.line: statement.reason for statement in translation.untranslated}
    assert not translation.verified
    assert "global" in reasons[2]
    assert reasons[5] == "the type of y depends on the input"
    assert reasons[6].startswith("nextpow2 is not a variable")
    assert "    # z = [y 1]\n    raise NotImplementedError(" in translation.files[0].read_text()


def test_random_numbers_are_replayed(translate):
    source = """function [W, order, k] = f(m, n)
W = round(rand(m, n) * 100) + randn(1, n);
order = randperm(m, 2);
k = randi(n) + rand;
"""
    translation = translate("f(4, 3)", f=source)
    assert translation.verified, translation
    assert "draws random numbers" in str(translation)


@pytest.mark.parametrize(
    ("octave", "python", "should_match"),
    [
        ("J = 0.123457\n", "J = 0.123456\n", True),
        ("J = 0.123459\n", "J = 0.123456\n", False),
        ("residue 2.2e-16, Inf\n", "residue -4.4e-16, inf\n", True),
        ("3 steps\n", "4 steps\n", False),
        ("done\n", "done", False),
    ],
)
def test_printed_text_may_differ_by_rounding_only(octave, python, should_match):
    assert (compare_printed_text(octave, python) is None) == should_match


def test_displayed_values_are_compared_numerically():
    displayed = "x =\n\n Columns 1 and 2:\n\n   0.3333   2.0000\n"
    assert compare_printed_numbers(displayed, "x = [0.33333333 2.        ]") is None
    assert compare_printed_numbers(displayed, "x = [0.33333333 3.        ]")


def test_integral_argument_passed_to_a_function_stays_float(translate):
    source = "function y = f(g, x)\nh = @(t) t;\ny = at(g, x) + h(x) + floor(x + 0);\n"
    translation = translate("f(@sin, 2)", f=source, at="function y = at(k, t)\ny = k(t);\n")
    assert translation.verified, translation
    assert "x: float" in translation.files[0].read_text()


def test_vector_returned_as_2d_is_not_verified(translate, inject_fault):
    inject_fault("return y", "return y[:, None]")
    translation = translate("f([1.5; 2; 4])", f="function y = f(v)\ny = 2 * v;\n")
    assert not translation.verified
    assert "y is a vector in Octave, but 2-D in Python" in str(translation)


def test_always_empty_output_is_not_treated_as_a_vector(translate):
    source = "function T = f(x)\nT = [];\nif x * x > 1e9, T(end + 1, :) = [x 1]; end\n"
    assert translate("f(1.5)", f=source).verified


def test_single_element_branch_keeps_a_vector_1d(translate):
    source = "function y = f(v)\nif rows(v) == 1, y = 1 / v; else y = 1 ./ v; end\ny = y - v;\n"
    translation = translate("f([1.5; 2; 4])", f=source)
    assert translation.verified, translation
    function = load_port(translation.files[0]).f
    assert function(np.array([2.0])).tolist() == [-1.5]
    assert function(np.array([2.0, 4])).tolist() == [-1.5, -3.75]


@pytest.mark.parametrize("ends", ["min(p):h:max(p)", "low:h:high"])
def test_range_never_exceeds_the_maximum_of_the_data(translate, ends):
    source = f"""function n = f(p)
low = min(p); high = max(p); h = range(p) / 7;
t = {ends};
n = sum(p < t(end));
"""
    translation = translate("f([0.1158; 0.3986; 0.3933; 0.0823])", f=source)
    assert translation.verified, translation
    assert "np.minimum(" in translation.files[0].read_text()


def test_handle_output_that_the_call_omits_does_not_prevent_verification(translate):
    translation = translate("y = f(@sin, 2.5)", f="function [y, g] = f(g, x)\ny = g(x);\n")
    assert translation.verified, translation


def test_deleting_from_a_char_matrix_or_integer_array_is_unsupported(translate):
    source = "function t = f(v)\na = uint8(v);\na(1) = [];\nt = ['ab'; 'cd'];\nt(:, 1) = [];\n"
    assert [statement.line for statement in translate("f([1 2 3])", f=source).untranslated] == [
        3,
        5,
    ]
