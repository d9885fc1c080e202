"""The declarations that are inferred from a port's comments and call sites."""

import pytest

from octport.checker.loading.declarations import Declarations
from octport.checker.submission import load_submission


@pytest.fixture
def infer_forms_of_y(write_file):
    def infer_forms(docstring="", module_code="", body="pass"):
        function = f'def f(X, y, a):\n    """{docstring}"""\n    {body}\n'
        text = f"import numpy as np\n{function}{module_code}\n"
        definition = load_submission(write_file("f.py", text)).definitions[0]
        return Declarations(definition).infer_allowed_forms("y")

    return infer_forms


@pytest.mark.parametrize(
    ("docstring", "layouts"),
    [
        ("X: (m, n), y: (m,)", "flat"),
        ("y and a are both flat arrays", "flat"),
        ("a, y: 1-D arrays of equal length", "flat"),
        ("y (m,) holds the targets", "flat"),
        ("y is an (m, 1) column, as in the Octave code.", "column"),
        ("y is (m,) or (m, 1)", "column flat"),
        ("y is a (1, n) row vector", "row"),
        # Mathematical notation is left to trial.
        ("y is m x 1", ""),
        ("y is a row vector", ""),
        ("X @ y is (m, 1)", ""),
        ("Multiply X by y to get an (m, 1) result", ""),
        ("y is in (0, 1)", ""),
        ("Solve the 1-D heat equation.", ""),
        ("In Octave, y is (m, 1).", ""),
        ("If y is (m, 1), this broadcasts.", ""),
        ("y was (m, 1) before.", ""),
        ("Returns y as a 1-D array.", ""),
        ("a is (n, 1); X has one example per row", ""),
    ],
)
def test_layout_is_inferred_from_docstring(docstring, layouts, infer_forms_of_y):
    assert sorted(infer_forms_of_y(docstring).layouts) == layouts.split()


def test_comment_on_reshaped_argument_declares_no_layout(infer_forms_of_y):
    assert not infer_forms_of_y(body="y = y[:, None]  # y is (m, 1)").layouts


@pytest.mark.parametrize(
    ("code", "layouts", "container"),
    [
        ("f(X, np.zeros((3, 1)), 1)", "column", "array"),
        ("d = np.loadtxt('d'); f(d, d[:, -1], 1)", "flat", "array"),
        ("v = np.matrix([1.0, 2.0]); f(X, y=v.T, a=1)", "column", "matrix"),
        ("f(X, [1, 2.5], 1)", "flat", "list"),
        ("v = np.ones(3)\nv = prepare(v)\nf(X, v, 1)", "", "array"),
        ("f(X, np.ones((3, 1)), 1)\nminimize(f, X, args=(v, 1))", "", "array"),
    ],
)
def test_layout_is_inferred_from_call_sites(code, layouts, container, infer_forms_of_y):
    forms = infer_forms_of_y(module_code=code)
    assert (sorted(forms.layouts), forms.containers[0]) == (layouts.split(), container)


@pytest.mark.parametrize(
    ("docstring", "module_code", "may_be_zero_based"),
    [
        ("y holds classes 0..K-1", "", True),
        ("Labels are zero-based.", "", True),
        ("y is in {0, 1, ..., K-1}", "", True),
        ("y is in range(K)", "", True),
        ("Octave counts from 1, but here y counts from 0.", "", True),
        ("y holds row indexes into X", "", True),
        ("", "v = labels - 1\nf(X, v, 1)", True),
        ("", "v[v == 10] = 0\nf(X, v, 1)", True),
        ("", "f(X, np.array([0, 2, 1]), 1)", True),
        ("", "def g(D):\n    return D.argmin(axis=1)", True),
        ("", "", False),
        ("X runs from 0 to 1.", "", False),
        ("y is 1 to K. Columns count from 0.", "", False),
        ("y holds indexes between 1 and K", "", False),
        ("y holds indexes as in Octave", "def g(D):\n    return D.argmin(axis=1)", False),
        ("", "def g(D):\n    return D.argmin(axis=1) + 1", False),
    ],
)
def test_zero_based_labels_need_evidence(
    docstring, module_code, may_be_zero_based, infer_forms_of_y
):
    assert infer_forms_of_y(docstring, module_code).may_be_zero_based is may_be_zero_based


def test_labels_that_a_call_passes_as_floats_are_not_converted_to_integers(infer_forms_of_y):
    call = "d = np.loadtxt('d', delimiter=','); f(d, d[:, 2], 1)"
    assert infer_forms_of_y(module_code=call).is_integer is False
    assert infer_forms_of_y().is_integer is None


@pytest.mark.parametrize(
    ("docstring", "is_stated"),
    [
        ("Nodes count from 0.", True),
        ("y holds zero-based rows, unlike Octave.", True),
        ("a is zero-based.", False),
        ("Returns a zero-based row.", False),
        ("Python is 0-based, so subtract 1.", False),
        ("Times run from 0 to T.", False),
        ("y counts from 1. Columns are 0-based.", False),
    ],
)
def test_only_an_explicit_index_base_binds(docstring, is_stated, write_file):
    path = write_file("f.py", f'def f(y, a):\n    """{docstring}"""\n')
    declarations = Declarations(load_submission(path).definitions[0])
    assert declarations.states_argument_base("y") is is_stated
