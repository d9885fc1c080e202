"""Each element has its own tolerance, derived from its magnitude and its measured noise."""

import pytest

FREE_FALL = """
function Y = f(v0, h0)
  [t, Y] = ode45(@(t, y) [y(2); -9.81], 0:0.5:2, [h0; v0]{options});
end
"""
FREE_FALL_PORT = """
from scipy.integrate import solve_ivp
def f(v0, h0):
    times = np.arange(0, 2.1, 0.5)
    return solve_ivp(lambda t, y: [y[1], -{gravity}], [0, 2], [h0, v0], t_eval=times).y.T
"""
TIGHT_OPTIONS = ", odeset('RelTol', 1e-10, 'AbsTol', 1e-12)"
OSCILLATOR = """
function Y = f(k, c)
  [t, Y] = ode45(@(t, y) [y(2); -(1 + k ^ 2) * y(1) - abs(c) * y(2)], linspace(0, 10, 21), [1; 0]);
end
"""
OSCILLATOR_PORT = """
from scipy.integrate import solve_ivp
def f(k, c):
    def derivative(t, y):
        return [y[1], -{stiffness} * (1 + k**2) * y[0] - {damping} * abs(c) * y[1]]
    return solve_ivp(derivative, [0, 10], [1, 0], t_eval=np.linspace(0, 10, 21)).y.T
"""
EPIDEMIC = """
function Y = f(r)
  b = 0.3 + abs(r) / (1 + abs(r)) / 2;
  derivative = @(t, y) [-b * y(1) * y(2); b * y(1) * y(2) - 0.1 * y(2); 0.1 * y(2)];
  [t, Y] = ode45(derivative, 0:5:100, [0.99; 0.01; 0]);
end
"""
EPIDEMIC_PORT = """
from scipy.integrate import solve_ivp
def f(r):
    b, g = 0.3 + abs(r) / (1 + abs(r)) / 2, {}
    def derivative(t, y):
        return [-b * y[0] * y[1], b * y[0] * y[1] - g * y[1], g * y[1]]
    return solve_ivp(derivative, [0, 100], [0.99, 0.01, 0], t_eval=np.arange(0, 101, 5)).y.T
"""

# For each case: the original, the call, a port with a placeholder, and its right and wrong values.
CASES = {
    "small element of a vector": (
        "function r = f(T, p)\n r = [p / (1.380649e-23 * T), T - 273.15];\nend",
        "f(293.15, 101325)",
        "def f(T, p):\n    return np.array([p / (1.380649e-23 * T), T {} 273.15])",
        "-",
        "+",
    ),
    "small column of a matrix": (
        "function T = f(s)\n T = [2e11 * s, 1e-3 * s];\nend",
        "f([1.4; 3.3; 6.7])",
        "def f(s):\n    return np.column_stack([2e11 * s, {} * s])",
        "1e-3",
        "1.0001e-3",
    ),
    "small element that no input changes": (
        "function c = f(n)\n c = [n * 6.02e23, 1.6e-19 * n];\nend",
        "f(3)",
        "def f(n):\n    return np.array([n * 6.02e23, n * {}])",
        "1.6e-19",
        "1.7e-19",
    ),
    "residue of an eigenvalue, from an integer argument": (
        "function x = f(n)\n k = 1:n-1;\n b = k ./ sqrt(4 * k.^2 - 1);\n"
        " x = eig(diag(b, 1) + diag(b, -1));\nend",
        "f(5)",
        "def f(n):\n    k = np.arange(1, n)\n    b = k / np.sqrt(4 * k**2 - 1)\n"
        "    return np.sort(np.linalg.eigvals(np.diag(b, 1) + np.diag(b, -1)).real) + {}",
        "0",
        "1e-12",
    ),
    "residue of a symmetric system": (
        "function u = f(P)\n u = 1e6 * [2 -1 0; -1 2 -1; 0 -1 2] \\ [P; 0; -P];\nend",
        "f(1000)",
        "def f(P):\n    K = 1e6 * np.array([[2, -1, 0], [-1, 2, -1], [0, -1, 2]])\n"
        "    return np.linalg.solve(K, [P, {}, -P])",
        "0",
        "1e-9",
    ),
    "exact zero beside a large constant": (
        "function k = f(degrees)\n k = 2.1e5 * [cosd(degrees), sind(degrees)];\nend",
        "f(90)",
        "def f(degrees):\n    angle = np.radians(degrees)\n"
        "    return 2.1e5 * np.array([np.cos(angle), np.sin(angle)]) + {} * (degrees == 90)",
        "0",
        "1e-7",
    ),
    "exact zero beside a huge input": (
        "function r = f(x)\n r = [2 * x, 0];\nend",
        "f(6.02e23)",
        "def f(x):\n    return np.array([2.0 * x, {}])",
        "0",
        "0.01",
    ),
    "small integral": (
        "function r = f(L)\n r = [L, integral(@(x) 1e-9 * x .^ 2, 0, L)];\nend",
        "f(2.5)",
        "def f(L):\n    return np.array([L, 1e-9 * L**3 / {}])",
        "3",
        "2",
    ),
    "small state variable of an ODE": (
        FREE_FALL.format(options=""),
        "f(3.5, 10500.5)",
        FREE_FALL_PORT.format(gravity="{}"),
        "9.81",
        "9.7",
    ),
    "ODE with its own tolerances": (
        FREE_FALL.format(options=TIGHT_OPTIONS),
        "f(3.5, 10500.5)",
        FREE_FALL_PORT.format(gravity="{}"),
        "9.81",
        "9.8099",
    ),
    "oscillation through zero": (
        "function Y = f(amplitude)\n"
        " [t, Y] = ode45(@(t, y) [y(2); -y(1)], linspace(0, pi, 41), [amplitude; 0]);\nend",
        "f(120.5)",
        "def f(amplitude):\n    t = np.linspace(0, np.pi, 41)\n"
        "    return amplitude * np.column_stack([np.cos(t), -np.sin({} * t)])",
        "1",
        "1.005",
    ),
    "small parameter of a minimum": (
        "function x = f(c)\n"
        " x = fminunc(@(x) (x(1) - 500 * c)^2 + (x(2) - c / 50)^2, [0; 0]);\nend",
        "f(2.5)",
        "def f(c):\n    return np.array([500 * c, c / {}])",
        "50",
        "40",
    ),
    "stiffness of an oscillator, with each side's default tolerances": (
        OSCILLATOR,
        "f(1.7, 0.4)",
        OSCILLATOR_PORT.format(stiffness="{}", damping=1),
        "1",
        "1.01",
    ),
    "recovery rate of an epidemic, with each side's default tolerances": (
        EPIDEMIC,
        "f(0.35)",
        EPIDEMIC_PORT,
        "0.1",
        "0.101",
    ),
    "ODE tolerances that are known only at run time": (
        FREE_FALL.format(options=", odeset('RelTol', 10 ^ -9, 'AbsTol', 10 ^ -9)"),
        "f(3.5, 10500.5)",
        FREE_FALL_PORT.format(gravity="{}"),
        "9.81",
        "9.8099",
    ),
    "root and its residual": (
        "function [x, r] = f(c)\n [x, r] = fzero(@(x) x ^ 3 - 1 - c ^ 2, [0, 2 + c ^ 2]);\nend",
        "f(1.3)",
        "def f(c):\n    return np.cbrt(1 + c**2) * {}, 0.0",
        "1",
        "(1 + 1e-6)",
    ),
    "integral far below the absolute tolerance": (
        "function q = f(L)\n q = integral(@(x) 1e-15 * x .^ 2, 0, L);\nend",
        "f(2.5)",
        "def f(L):\n    return 1e-15 * L**3 / {}",
        "3",
        "3.03",
    ),
    "variable with a solver's name": (
        "function y = f(x)\n fminunc = [x, 2];\n y = fminunc(1);\nend",
        "f(2.5)",
        "def f(x):\n    return x * {}",
        "1",
        "(1 + 1e-6)",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_small_elements_are_compared_without_false_positives(case, write_file, check_in_process):
    source, call, template, right, wrong = CASES[case]
    original = write_file("f.m", source)
    reports = [
        check_in_process(
            original, write_file("f.py", f"import numpy as np\n{template.format(value)}"), call
        )
        for value in (right, wrong)
    ]
    assert [report.verdict for report in reports] == ["agree", "differ"], reports[0]
