import numpy as np
import pytest

from octport.comparison.compare import compare_values
from octport.errors import OctportError
from octport.execution.octave.runner import OctaveRunner
from octport.execution.python.handles import to_python
from octport.execution.values import Cell, Handle

CALLS = [
    ("@(x) a * x^2 - 1 / x", "2"),
    ("@(x) exp(-x.^2) .* sin(pi * x)", "[0.1 0.2 0.7]"),
    ("@(u) [u(2); -a * u(1) + u(end)]", "[1.5; 2]"),
    ("@(t) t' * A * t + sum(t(2:end)) + max(t)", "[1; -2]"),
    ("@(x) (x > 0) .* sqrt(abs(x)) + mod(x, 3) + A(2, :) * A(:, 1)", "[-4 9]"),
    ("@(x) max(x.^3, -1) + (x(1)^2 > 0)", "[-4 9]"),
    ("@cos", "3"),
]


def test_handle_returns_the_same_value_as_in_octave():
    scripts = [f"a = 3; A = [2 1; 0 4]; f = {f}; x = {x}; y = f(x);" for f, x in CALLS]
    for outcome in OctaveRunner().run_scripts(scripts):
        f, x, y = (outcome.variables[name] for name in "fxy")
        assert compare_values(f.text, y, to_python(f)(to_python(x))) is None


def test_scalar_handle_is_applied_elementwise_to_an_array():
    assert to_python(Handle("@(x) x^2"))(np.array([1.0, 3.0])).tolist() == [1, 9]


def test_error_names_the_unsupported_function():
    with pytest.raises(OctportError, match="besselj"):
        to_python(Handle("@(x) besselj(0, x)"))(1.0)


def test_each_handle_uses_its_own_resolver():
    handle = Handle("@(x) g(x)", {"g": Handle("@scale")})
    [double] = to_python(Cell.make_row([handle]), resolver={"scale": lambda x: 2 * x}.get)
    triple = to_python(handle, resolver={"scale": lambda x: 3 * x}.get)
    assert (double(5), triple(5)) == (10, 15)


def test_two_dimensional_cell_converts_to_a_list_of_rows():
    assert to_python(Cell((2, 2), ("a", "c", "b", "d"))) == [["a", "b"], ["c", "d"]]
