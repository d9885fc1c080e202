"""Verification of unreached branches and of minimal inputs."""

import numpy as np

from octport.execution.python.loader import load_port

# No input reaches lines 6, 9, 11 or 15.
BRANCHES = """function y = f(v)
y = sum(v .^ 2);
switch sign(y + 1)
  case 1
  case {-1, 0}
    y = y + 11;
end
if y < -1
  y = y + 12;
elseif y < -2
  if y < -3, y = y + 13; end
end
k = 0;
while y + k < -4
  k = k + 14;
end
y = y + k;
"""


def test_forced_lines_are_reported_and_still_count_as_unreached(translate):
    translation = translate("f([1.5 2 4])", f=BRANCHES)
    assert translation.verified, translation
    assert translation.unreached_lines == translation.forced_lines == {"f.m": [6, 9, 11, 15]}
    assert "octport" not in translation.files[0].read_text()


def test_a_wrong_line_that_no_input_reaches_is_not_verified(translate, inject_fault):
    inject_fault("+ 14", "+ 99")
    difference = translate("f([1.5 2 4])", f=BRANCHES).difference
    assert difference.startswith("with both sides forced to reach f.m:15, y is")


def test_an_error_that_no_input_reaches_is_compared(translate, inject_fault):
    inject_fault("too large", "too big")
    source = "function y = f(x)\ny = x * x;\nif y > 1e9, error('too large'); end\n"
    assert "Octave stops with 'too large'" in translate("f(1.5)", f=source).difference


def test_forced_branch_adds_array_growth_to_the_profile(translate):
    source = "function y = f(v)\ny = v; k = numel(v) + 2;\nif v * v' > 1e9, y(k) = 7; end\n"
    translation = translate("f([1.5 2 4])", f=source)
    assert translation.verified, translation
    assert translation.unreached_lines == {"f.m": [3]}
    assert load_port(translation.files[0]).f(np.array([1e5, 1])).tolist() == [1e5, 1, 0, 7]


def test_forced_branch_with_an_invalid_outcome_is_discarded(translate):
    source = """function y = f(v)
s = v * v' + 1;
if s < 0
  y = sqrt(-s);
elseif s == 0
  y = 1 / (s - s);
elseif s < 0.5
  while s > 0, y = s; end
elseif s < 1
  y = v(numel(v) + 1);
else
  y = s;
end
"""
    translation = translate("f([1.5 2 4])", f=source)
    assert translation.verified, translation
    assert (translation.unreached_lines, translation.forced_lines) == ({"f.m": [4, 6, 8, 10]}, {})


def test_forced_run_may_produce_character_codes_above_255(translate):
    source = "function s = f(s, x)\nwhile x * x > 1e9, s = char(s + 100); end\n"
    assert translate("f('ab', 1.5)", f=source).forced_lines == {"f.m": [2]}


def test_minimal_inputs_match_octave(translate):
    source = """function [t, s, g] = f(n, v)
t = zeros(1, n + 1); t(1) = 1; t(2) = 2;
s = std(v);
g = max(v(2:end));
"""
    translation = translate("f(5, [1.5 2 4 3])", f=source)
    assert translation.verified, translation
    t, s, g = load_port(translation.files[0]).f(0, np.array([2.5]))
    assert (t.tolist(), s, g.size) == ([1, 2], 0, 0)


def test_zero_initial_value_matches_octave(translate):
    source = """function [x, change] = f(x, target)
for k = 1:3
  old = x; x = (x + target) / 2; change = abs(x - old) / abs(old);
end
"""
    translation = translate("f(0.5, 2.5)", f=source)
    with np.errstate(divide="ignore"):
        assert load_port(translation.files[0]).f(0, 8) == (7, 1 / 6)


def test_failing_minimal_input_becomes_a_docstring_assumption(translate, inject_fault):
    inject_fault("return y", "return y if len(v) > 1 else 99")
    translation = translate("f([1.5 2 4])", f="function y = f(v)\ny = sum(v);\n")
    assert translation.assumptions == ["len(v) is at least 2"]
    assert "len(v) is at least 2" in load_port(translation.files[0]).f.__doc__


def test_minimal_input_with_its_own_branch_must_match(translate, inject_fault):
    inject_fault("y = 7", "y = 8")
    source = "function y = f(v)\ny = sum(v);\nif numel(v) < 2, y = 7; end\n"
    assert "y is 7.0 in Octave" in translate("f([1.5 2 4])", f=source).difference
