"""Nested functions, varargin and varargout."""

from octport.execution.python.loader import load_port

HORNER = """function y = horner(c, x)
  function y = from(k)
    y = c(k);
    if k < numel(c), y = y + scaled(from(k + 1)); end
  end
  function y = scaled(t)
    y = x * t;
  end
  y = from(1);
  x = -x;
  y = [y, from(1)];
end
"""


def test_nested_function_reads_the_current_values_of_parent_variables(translate):
    translation = translate("horner([1 2 3], 0.5)", horner=HORNER)
    assert translation.verified, translation
    assert list(load_port(translation.files[0]).horner([1.0, 1.0], 3.0)) == [4, -2]


def test_nested_function_that_assigns_a_parent_variable_is_unsupported(translate):
    translation = translate("horner([1 2], 2)", horner=HORNER.replace("y = x * t", "x = t; y = x"))
    assert "scaled sets x" in str(translation)


def test_nested_function_that_assigns_a_name_the_parent_reads_is_unsupported(translate):
    source = "function y = f(x)\nfunction g()\ne = 1;\nend\ng();\ny = x * e;\nend\n"
    assert "g sets e" in str(translate("f(2)", f=source))


def test_nested_function_reads_a_loop_variable_unused_in_the_loop_body(translate):
    source = """function y = f(n)
function y = square()
y = k^2;
end
y = 0;
for k = 1:n, y = y + square(); end
end
"""
    translation = translate("f(3)", f=source)
    assert translation.verified, translation
    assert load_port(translation.files[0]).f(4) == 30


def test_anonymous_function_that_captures_a_shared_variable_is_unsupported(translate):
    source = HORNER.replace("x = -x;", "g = @() x + from(1); x = -x; y = g();")
    assert "reads a reassigned variable" in str(translate("horner([1 2], 2)", horner=source))


def test_varargout_is_returned_as_separate_outputs(translate):
    source = """function [n, varargout] = ends(v)
n = numel(v);
varargout{1} = v(1);
if nargout > 2, varargout{2} = v(end) - varargout{1}; end
"""
    translation = translate("[n, a] = ends([4 5 7])", ends=source)
    assert translation.verified, translation
    assert load_port(translation.files[0]).ends([1.0, 6.0]) == (2, 1, 5)


def test_varargin_is_forwarded_to_a_handle(translate):
    source = """function y = both(f, x, varargin)
y = f(x, varargin{:}) + feval(f, 2 * x, varargin{:}) + at(@(t, a, b) a * t + b, x, 2, 3);
end
function y = at(f, x, varargin)
y = f(x, varargin{:});
end
"""
    translation = translate("both(@(x, a) a * x, 1.5, 3)", both=source)
    assert translation.verified, translation
    assert load_port(translation.files[0]).both(lambda x: x, 1.0) == 8
