"""Optimisers written as .m files: argument forwarding by eval, and sensitivity to rounding."""

import numpy as np
import pytest

from octport.comparison.printed_text import find_unstable_line_patterns, remove_matching_lines
from octport.compiler.desugar.eval_forwarding import detect_eval_forwarding
from octport.execution.python.loader import load_port
from octport.syntax import parse_source

FORWARDING_SOURCE = """function y = apply(f, x, P1, P2)
text = ['feval(f, x'];
for k = 1:(nargin - 2)
  text = [text, ',P', int2str(k)];
end
text = [text, ')'];
y = eval(text);
"""
# Halves the step whenever the cost does not decrease, so its last iterations depend on rounding.
DESCENT_SOURCE = """function w = descend(X, y)
w = zeros(columns(X), 1); step = 1; count = 0;
cost = @(w) sum((X * w - y).^2) + w' * w;
while step > 1e-12
  next = w - step * (X' * (X * w - y) + w);
  if cost(next) < cost(w)
    w = next; count = count + 1;
    fprintf('Step %3i | %4.6e\\r', count, cost(w));
  else
    step = step / 2;
  end
end
fprintf('\\n%d rows\\n', rows(X));
"""


def test_eval_that_forwards_arguments_becomes_a_call(translate):
    translation = translate("apply(@(x, a) a * x, [1 2], 3)", apply=FORWARDING_SOURCE)
    assert translation.verified, translation
    apply = load_port(translation.files[0]).apply
    assert apply(lambda x: -x, 2.0) == -2
    assert apply(lambda x, a, b: a * x + b, 2.0, 3.0, 4.0) == 10


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("1:(nargin - 2)", "1:numel(x) - 1"),
        ("1:(nargin - 2)", "1:0"),
        ("[text, ')']", "[text, ') + 1']"),
        ("y = eval", "if x(1) > 5, text = 'x'; end\ny = eval"),
        ("y = eval", "P1 = 2 * P1;\ny = eval"),
    ],
)
def test_eval_that_does_more_than_forward_is_not_detected(old, new):
    (function,) = parse_source(FORWARDING_SOURCE.replace(old, new)).functions
    assert detect_eval_forwarding(function) is None


def test_other_uses_of_the_eval_string_are_unsupported(translate):
    source = FORWARDING_SOURCE + "y = eval(text, '0');\ny = k;\ndisp(text);\n"
    translation = translate("apply(@(x, a) a * x, [1 2], 3)", apply=source)
    assert [statement.line for statement in translation.untranslated] == [8, 9, 10]


def test_report_lists_the_effects_of_rounding(translate):
    call = "descend([0.3 0.1; 0.7 -0.2; -0.4 0.9; 0.2 0.6], [1.1; 0.3; -0.7; 0.9])"
    translation = translate(call, descend=DESCENT_SOURCE)
    assert translation.verified, translation
    assert "it decides the printed lines 'Step # | #', which were not compared" in str(translation)
    assert "w differs by up to" in str(translation)


def test_stable_printed_lines_are_still_compared():
    patterns = find_unstable_line_patterns("at 1\rat 2\r\n4 rows\n", "at 1\r\n4 rows\ndone\n")
    assert remove_matching_lines(patterns, "at 1\rat 3\n5 rows\ndone\n") == "5 rows\ndone\n"


def test_possibly_complex_step_is_clamped_by_magnitude(translate):
    source = """function z = clamp(a, b)
z = sqrt(a - b) - 1;
if ~isreal(z) || z > 9, b = 0; end
z = max(min(z, -0.5), -4) + b;
"""
    translation = translate("clamp(3.5, 1.5)", clamp=source)
    assert translation.verified, translation
    assert load_port(translation.files[0]).clamp(1.0, 2.0) == np.float64(-0.5)
