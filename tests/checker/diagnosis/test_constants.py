"""Different defaults and constants, and fixes that a docstring rules out."""

import pytest

DEFAULT_ORIGINAL = (
    "function y = f(x, k)\n  if nargin < 2\n    k = 0.75;\n  end\n  y = k * x;\nend\n"
)


def test_a_different_default_is_located_on_both_sides(diagnose):
    port = "def f(x, gain=0.5):\n    return gain * x\n"

    result = diagnose(DEFAULT_ORIGINAL, port, "f(1.5, 3.25); f(2.5)").data()

    assert (result["python"]["line"], result["octave"]["line"]) == (2, 3)
    assert result["fix"]["changes"][0]["new"] == ["def f(x, gain=0.75):"]


@pytest.mark.parametrize(
    "wrong_row", ["[6371837.0, -41.5]", "[6378137.0, 41.5]", "[6.378e6, -41.5]"]
)
def test_a_wrong_element_of_a_module_level_table_is_restored(diagnose, wrong_row):
    original = "function y = f(x)\n  T = [298.257 0.5; 6378137 -41.5];\n  y = T * [x; 2];\nend\n"
    port = f"""
        TABLE = np.array([
            [298.257, 0.5],
            {wrong_row},
        ])
        def f(x):
            return TABLE @ [x, 2]
    """
    result = diagnose(original, port, "f(1.5)").data()

    assert result["python"]["line"] == 4
    assert eval(result["fix"]["changes"][0]["new"][0].strip()) == ([6378137, -41.5],)


def test_a_mutable_default_is_not_called_the_callers_array(diagnose):
    port = "def f(x, items=[]):\n    items.append(2 * x)\n    return sum(items)\n"

    result = diagnose("function y = f(x)\n  y = 2 * x;\nend\n", port, "f(1.5)").data()

    assert (result["cause"], result["python"]["line"]) == ("aliasing", 3)
    assert "the default of items" in result["headline"]


@pytest.mark.parametrize(
    ("original", "header", "code", "call", "contradicting", "consistent", "claim"),
    [
        (
            DEFAULT_ORIGINAL,
            "f(x, k=0.5)",
            "k * x",
            "f(1.5, 3.25); f(2.5)",
            "k defaults to 0.5.",
            "k defaults to 0.75.",
            "a default",
        ),
        (
            "function y = f(x)\n  y = sind(x);\nend\n",
            "f(x)",
            "np.sin(x)",
            "f(31.5)",
            "x is in radians.",
            "x is in degrees.",
            "a unit",
        ),
        (
            "function y = f(x)\n  y = [x, 2 * x];\nend\n",
            "f(x)",
            "np.column_stack([x, 2 * x]).T",
            "f([1.5; 7; 4])",
            "Returns an array of shape (2, n).",
            "Returns an array of shape (n, 2).",
            "a shape",
        ),
    ],
)
def test_fix_is_withheld_only_if_it_contradicts_the_docstring(
    diagnose, original, header, code, call, contradicting, consistent, claim
):
    def check(docstring):
        return diagnose(
            original, f'def {header}:\n    """{docstring}"""\n    return {code}\n', call
        )

    withheld, offered = check(contradicting), check(consistent)

    assert withheld.data()["fix"] is None
    assert f"contradicts {claim}" in " ".join(str(withheld).split())
    assert offered.data()["fix"]
    assert withheld.data()["python"]["line"] == offered.data()["python"]["line"]


def test_documented_zero_based_argument_is_not_converted(diagnose):
    original = "function y = f(x, s)\n  y = x(s.row) * 2;\nend\n"
    port = '''
        def f(x, s):
            """The row in s is 0-based."""
            return x[int(s["row"])] * 2
    '''
    report = diagnose(original, port, "f([1.5 7 4 9.25], struct('row', 2))")

    assert report.data().get("fix") is None
