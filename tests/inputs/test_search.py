"""The search reveals faults in text handling, and prefers inputs that drop no property."""

import pytest

from octport.inputs.domain import remove_implied_phrases


@pytest.mark.parametrize(
    ("body", "example", "faulty", "correct"),
    [
        (
            "sum(ismember(lower(s), 'aeiou'))",
            example,
            "sum(c in 'aeiou' for c in s)",
            "sum(c in 'aeiou' for c in s.lower())",
        )
        for example in ("good morning", "Good Morning", "rhythm")
    ]
    + [
        ("sum(upper(s) == 'G')", "GATTACA", "s.count('G')", "s.upper().count('G')"),
        ("strcmpi(s, 'fast') + 1", "slow", "(s == 'fast') + 1", "(s.lower() == 'fast') + 1"),
        ("sum(isletter(s))", "ab cd", "sum(map(str.isalnum, s))", "sum(map(str.isalpha, s))"),
        ("sum(isletter(s))", "ab cd", "sum(map(str.islower, s))", "sum(map(str.isalpha, s))"),
        ("sum(isspace(s))", "ab cd", "s.count(' ')", "sum(map(str.isspace, s))"),
        ("sum(isdigit(s))", "abcd", "0", "sum(map(str.isdigit, s))"),
        ("numel(strtrim(s))", "abcd", "len(s.rstrip())", "len(s.strip())"),
    ],
)
def test_text_fault_differs_and_its_fix_agrees(check_port, body, example, faulty, correct):
    results = [
        check_port("s", f"y = {body};", port, f"f('{example}')") for port in (faulty, correct)
    ]
    assert [result["verdict"] for result in results] == ["differ", "agree"]


def test_two_strings_become_equal_except_for_case(build_suite):
    suite = build_suite("y = f(s, t)", "y = strcmpi(s, t);", "f('apple', 'pear');")
    pairs = [sample.call.args for sample in suite.variations]
    assert any(s != t and s.lower() == t.lower() for s, t in pairs)


@pytest.mark.parametrize("assumptions", [[], ["stock is positive"]])
@pytest.mark.parametrize("call", ["f(80.5, 12.25)", "f(900, 2)", "f(90000.5, 2.5)"])
def test_error_that_the_domain_reaches_has_no_condition_on_an_argument(
    check_port, call, assumptions
):
    body = "if demand > stock, error('sold out'); end\ny = stock - demand;"
    result = check_port("stock, demand", body, "stock - demand", call, assume=assumptions)
    assert result["verdict"] == "differ"
    assert result["only_when"] == ["the call is accepted by the original"]


def test_labels_keep_their_lower_bound_although_the_original_validates_it(build_suite):
    body = "if any(g < 1), error('bad label'); end\ny = sum(x(g == 1));"
    suite = build_suite("y = f(x, g)", body, "f([1.5 -2 4 3 0.5], [2 1 3 1 2]);")
    assert min(sample.call.args[1].min(initial=1) for sample in suite.variations) == 1


def test_implied_phrases_are_removed():
    phrases = ["x is non-negative", "x is positive", "x(:, 2) is positive", "y is non-negative"]
    assert remove_implied_phrases(phrases) == ("x is positive", "y is non-negative")
