"""Library entries diagnose the conventions of built-ins."""

import pytest

from octport.checker.diagnosis.pitfalls import patterns
from octport.library import Entry, load_all_entries
from octport.library.rules import load_rules

MATRIX = "[4 1.5 0.5; 2 5 1.25; 1 0.5 3.5; 2.5 2 7]"


def get_fixed_line(result):
    return result["fix"]["changes"][-1]["new"][0].strip()


@pytest.mark.parametrize(
    ("octave", "python", "argument", "cause", "expected_code"),
    [
        ("pinv(x, 4)", "np.linalg.pinv(x, rcond=4)", MATRIX, "linalg-convention", "atol=4"),
        ("gradient(x)", "np.gradient(x)[0]", MATRIX, "axis-default", "np.gradient(x, axis=1)"),
        ("prctile(x, 30)", "np.percentile(x, 30)", "[1.5 7 2 9.25]", "lookalike", '"hazen"'),
        ("cosd(x / 2)", "np.cos(x / 2)", "33.5", "lookalike", "np.cos(np.radians(x / 2))"),
        ("x + x", "x + x", "int16([30000 5 -20000])", "int-dtype", "np.iinfo(x.dtype).max"),
        (
            "conv(x, [1 3 2], 'valid')",
            "np.convolve(x, [1, 3, 2], 'same')",
            "[1.5 7 2 9.25 4 3]",
            "lookalike",
            "np.convolve(x, [1, 3, 2])[",
        ),
    ],
)
def test_convention_is_repaired(diagnose, octave, python, argument, cause, expected_code):
    original = f"function y = f(x)\n  y = {octave};\nend\n"

    result = diagnose(original, f"def f(x):\n    return {python}\n", f"f({argument})").data()

    assert (result["cause"], result["python"]["line"]) == (cause, 3)
    assert expected_code in get_fixed_line(result)


@pytest.fixture
def add_entry(monkeypatch):
    def add(entry):
        monkeypatch.setattr(patterns, "load_all_entries", lambda: [*load_all_entries(), entry])
        patterns.load_pitfalls.cache_clear()

    yield add
    patterns.load_pitfalls.cache_clear()


def test_a_new_entry_brings_its_diagnosis(diagnose, add_entry):
    original = "function y = f(x)\n  y = 2 * vech(x);\nend\n"
    port = "def f(x):\n    return 2 * x[np.tril_indices(len(x))]\n"
    call = "f([1.5 2 7; 3 4.5 6; 9 8 0.25])"
    assert diagnose(original, port, call).data()["fix"] is None
    note = "The lower triangle, column by column."
    right, wrong = "S.T[np.triu_indices(len(S))]", "S[np.tril_indices(len(S))]"
    add_entry(Entry("reshaping", "vech(S)", right, note, wrong, "memory-order"))

    report = diagnose(original, port, call)

    assert report.data()["cause"] == "memory-order"
    assert get_fixed_line(report.data()) == "return 2 * x.T[np.triu_indices(len(x))]"
    assert note in str(report)


def test_the_forms_of_every_rule_can_be_derived():
    pitfalls = [pitfall for name in load_rules() for pitfall in patterns.load_pitfalls(name)]
    assert sum(bool(pitfall.lookalike_forms) for pitfall in pitfalls) > len(load_rules())
