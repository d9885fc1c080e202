"""The tolerances of `translate`: a solver's, and those of --rtol, --atol and --ignore."""

import pytest

import octport
from octport.errors import OctportError

FUNCTION = "function [a, b] = f(x)\na = x + 1;\nb = 2 * x;\nprintf('a is %.9f\\n', a);\n"
SCRIPT = "x = 1.3;\na = x + 1;\nb = 2 * x;\n"
MINIMUM = """function [best, shifted] = f(c)
best = fminsearch(@(t) sum(cosh(t - c / (1 + abs(c)))), [0.5; 3]);
shifted = best + 7;
"""


@pytest.fixture(params=[(FUNCTION, "f(1.3)"), (SCRIPT, None)], ids=["function", "script"])
def translate_with(request, tmp_path):
    source, call = request.param
    (tmp_path / "f.m").write_text(source)
    return lambda **options: octport.translate(
        tmp_path / "f.m", tmp_path / "out", call=call, force=True, **options
    )


@pytest.mark.parametrize(
    ("option", "fault"), [("rtol", "(x + 1) * (1 + 1e-6)"), ("atol", "x + 1 + 1e-6")]
)
def test_tolerance_is_applied_and_reported(translate_with, inject_fault, option, fault):
    inject_fault("x + 1", fault)
    assert not translate_with(**{option: 1e-7}).verified
    translation = translate_with(**{option: 1e-5})
    assert translation.verified, translation
    assert translation.data()[option] == 1e-5
    assert f"tolerance is 1e-05 (--{option})" in str(translation)


def test_only_the_ignored_name_is_not_compared(translate_with, inject_fault):
    inject_fault("2 * x", "3 * x")
    assert "b is" in translate_with(ignore="a").difference
    translation = translate_with(ignore=["b"])
    assert translation.verified, translation
    assert translation.data()["ignored"] == ["b"]
    assert "Not compared: b (--ignore)" in str(translation)


def test_unknown_ignored_name_is_an_error(translate_with, tmp_path):
    with pytest.raises(OctportError, match="--ignore total is not an output or variable"):
        translate_with(ignore="total")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("source", "call"), [("function y = f(x)\ny = x;\n", "f(1)"), ("y = 1;\n", None)]
)
def test_ignoring_everything_is_an_error(tmp_path, source, call):
    (tmp_path / "f.m").write_text(source)
    with pytest.raises(OctportError, match="leaves nothing to compare"):
        octport.translate(tmp_path / "f.m", tmp_path / "out", call=call, ignore="y")


def test_minimum_is_held_to_the_tolerance_of_its_solver(translate):
    translation = translate("f(1.5)", f=MINIMUM)
    assert translation.verified, translation
    assert "fminsearch is inexact, so best need only match to 0.001" in str(translation)


@pytest.mark.parametrize(
    ("old", "new"),
    [("best + 7", "best + 7.00001"), ("'Nelder-Mead'", "'Nelder-Mead', tol=0.5")],
)
def test_tolerance_of_a_solver_excuses_no_fault(translate, inject_fault, old, new):
    inject_fault(old, new)
    assert not translate("f(1.5)", f=MINIMUM).verified


def test_root_in_a_script_is_held_to_the_tolerance_of_its_solver(translate):
    translation = translate(s="root = fzero(@(x) x ^ 3 - 5, [0 4]);\nother = 2;\n")
    assert translation.verified, translation
    assert translation.solver_tolerances == [("root", "fzero", 1e-8)]
