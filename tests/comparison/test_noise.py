"""`measure_noise` allows for rounding and for solvers, and for nothing else."""

import numpy as np
import pytest

from octport.comparison.compare import NOISE_MARGIN
from octport.comparison.rounding_noise import measure_noise
from octport.execution.calls import Call, Sample
from octport.execution.values import to_octave

DECAY = "@(t, y) -y, [0 1 2], 1"
LSODE = """old = lsode_options('relative tolerance'); lsode_options('relative tolerance', x);
y = lsode(@(y, t) -y, 1, [0 1 2])(end); lsode_options('relative tolerance', old);"""


@pytest.fixture
def measure(original):
    """measure(body, *inputs) returns (sample, is_stable) for `y = f(x)` on each input."""

    def measure_function(body, *inputs, **helpers):
        octave_runner = original(f=f"function y = f(x)\n{body}\nend", **helpers)
        calls = [Call("f", (to_octave(x),)) for x in inputs]
        samples = list(map(Sample, calls, octave_runner.run_calls(calls)))
        return measure_noise(octave_runner, samples)

    return measure_function


def get_allowance(sample):
    return NOISE_MARGIN * sample.noise[0].max()


def test_error_sample_is_passed_through_in_order(measure):
    results = measure("if x < 0, error('negative'); end\ny = x;", 0.3, -0.3, 0.7)
    assert [(bool(sample.noise), is_stable) for sample, is_stable in results] == [
        (True, True),
        (False, True),
        (True, True),
    ]
    assert [sample.call.args[0].item() for sample, _ in results] == [0.3, -0.3, 0.7]


@pytest.mark.parametrize("operator", [">", ">="])
def test_argument_equal_to_a_literal_is_a_true_tie(measure, operator):
    ((sample, is_stable),) = measure(f"y = double(x {operator} 0.1);", 0.1)
    assert is_stable
    assert get_allowance(sample) == 0


def test_singular_matrix_is_unstable_but_a_tie_beside_a_factorization_is_not(measure):
    singular, regular = [[1, 3], [3, 9]], [[2, 1], [7, 5]]
    results = measure("y = inv(x) + (x(1) >= 2);", singular, regular)
    assert [is_stable for _, is_stable in results] == [False, True]


def test_names_and_comments_do_not_affect_stability(measure):
    body = "% See helper.\nnorm = x;\ny = double(norm(1) >= 2);"
    helper = "function y = helper(x)\ny = norm(x);\nend"
    results = measure(body, [2, 0.3], [5, 0.3], helper=helper)
    assert [is_stable for _, is_stable in results] == [True, True]


@pytest.mark.parametrize(
    "body",
    [
        f"[~, Y] = ode45({DECAY}, odeset('RelTol', x, 'AbsTol', x)); y = Y(end);",
        "s = ode23(@(t, y) -y, [0 2], 1, odeset('RelTol', x, 'AbsTol', x)); y = s.y(end);",
        LSODE,
        "y = fminbnd(@(t) cosh(t - 1), -3, 3, optimset('TolX', x));",
        "y = fzero(@(t) t ^ 2 - 2, [0 3], optimset('TolX', x));",
        "y = fsolve(@(t) t ^ 2 - 2, 1, optimset('TolFun', x));",
        "y = fminunc(@(t) cosh(t - 1), 0, optimset('TolFun', x ^ 2));",
        "y = integral(@exp, 0, 1, 'RelTol', x);",
        "y = quad(@exp, 0, 1, [x, x]);",
        "y = quadl(@exp, 0, 1, x);",
    ],
)
def test_solver_noise_follows_the_tolerance_given_at_run_time(measure, body):
    tolerances = np.array([1e-4, 1e-7])
    allowances = [get_allowance(sample) for sample, _ in measure(body, *tolerances)]
    assert (tolerances / 10 < allowances).all()
    assert (allowances < 100 * tolerances).all()


def test_solver_noise_reaches_only_the_elements_that_depend_on_it(measure):
    ((sample, _),) = measure("y = [x, fminsearch(@(t) cosh(t - x), 0)];", 1.3)
    independent, dependent = NOISE_MARGIN * sample.noise[0].ravel()
    assert independent < 1e-11
    assert 1e-4 < dependent < 1e-2


HEIGHT = "radius = 7000001; y = hypot((radius + x) * cos(0.4), (radius + x) * sin(0.4)) - radius;"


def test_cancellation_of_large_literals_is_noise(measure):
    for sample, is_stable in measure(HEIGHT, 0, 1):
        assert is_stable
        assert 1e-8 < get_allowance(sample) < 1e-5


def test_tie_beside_a_large_literal_is_not_noise(measure):
    ((sample, is_stable),) = measure("half = x / 2; y = 1e-7 * (half > 2.5) + 0 * 7e6;", 5)
    assert is_stable
    assert get_allowance(sample) <= 1e-9


def test_variation_whose_residue_decides_finiteness_is_unstable(original):
    body = "y = (7e6 + 0.5 + x) - (7e6 + 0.25) - 0.25; y(y < 0) = NaN;"
    octave_runner = original(f=f"function y = f(x)\n{body}\nend")
    calls = [Call("f", (to_octave(x),)) for x in (0, 1)]
    samples = [
        Sample(call, outcome, is_user_supplied=False)
        for call, outcome in zip(calls, octave_runner.run_calls(calls), strict=True)
    ]
    assert [is_stable for _, is_stable in measure_noise(octave_runner, samples)] == [False, True]
