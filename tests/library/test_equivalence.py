"""The Octave and Python code of every library entry agree, on the installed Octave."""

import numpy as np
import pytest

from octport.comparison.compare import ANY_ORDER_RTOL, compare_values
from octport.comparison.perturbation import measure_script_noise
from octport.execution.octave.runner import OctaveRunner
from octport.library import Entry, load_all_entries
from octport.library.pattern_variables import PatternVariable, TypePattern
from octport.library.rules import RuleArgument, find_rule, load_rules

# Iterative solvers stop at about the square root of the rounding error, by different criteria.
SOLVER_RTOL = 1e-5
PYTHON_CLASSES = {"text": str, "cell": list, "struct": dict}
NUMPY_DTYPE_KINDS = {"float": "fc", "int": "iu", "bool": "b"}
LITERAL_TYPES = {
    float: TypePattern("scalar", "int"),
    str: TypePattern("row", "text"),
    tuple: TypePattern("empty", "float"),
}

RULES = [rule for group in load_rules().values() for rule in group]
ENTRIES_WITH_WRONG_PYTHON = [entry for entry in load_all_entries() if entry.wrong_python]


def describe_difference(entry, octave, python, noise=None):
    if python.error:
        return python.error
    if entry.check_mode == "printed" and octave.printed_text != python.printed_text:
        return f"Octave printed {octave.printed_text!r}, and Python {python.printed_text!r}"
    for name, expected in octave.values.items():
        actual = python.values[name]
        if entry.check_mode == "signs":
            expected, actual = np.abs(expected), np.abs(actual)
        elif entry.check_mode == "random":
            expected, actual = np.zeros_like(expected), np.zeros_like(actual)
        rtol = SOLVER_RTOL if entry.check_mode == "close" else ANY_ORDER_RTOL
        if mismatch := compare_values(
            name, expected, actual, noise=(noise or {}).get(name), rtol=rtol
        ):
            return str(mismatch)
    return None


def format_assignments(result):
    return "; ".join(f"{name} = {example.octave}" for name, example in result.inputs.items())


def measure_noise(entry, result):
    """Return the rounding noise of each result, for an element that cancels to nearly zero."""
    code = f"ans = {entry.octave}" if "ans" in result.octave.values else entry.octave
    return measure_script_noise(
        OctaveRunner(), f"{format_assignments(result)}; {code};", result.octave.values
    )


@pytest.mark.parametrize("entry", load_all_entries(), ids=lambda entry: entry.octave)
def test_python_agrees_with_octave(entry, results_by_entry):
    for result in results_by_entry[entry]:
        assert not result.octave.error
        if describe_difference(entry, result.octave, result.python):
            noise = measure_noise(entry, result)
            assert not describe_difference(entry, result.octave, result.python, noise), (
                format_assignments(result)
            )


@pytest.mark.parametrize("entry", ENTRIES_WITH_WRONG_PYTHON, ids=lambda entry: entry.octave)
def test_wrong_python_differs_from_octave(entry, results_by_entry):
    result = results_by_entry[entry][0]
    assert describe_difference(entry, result.octave, result.wrong_python)
    assert not result.wrong_python.error.startswith(("NameError", "KeyError")), (
        "wrong_python has a typo"
    )


def test_no_entry_issues_a_deprecation_warning(results_by_entry):
    runs = [
        (entry, result.python) for entry in results_by_entry for result in results_by_entry[entry]
    ]
    assert {entry.octave: run.deprecations for entry, run in runs if run.deprecations} == {}


def test_wrong_python_issues_a_deprecation_warning_only_if_its_note_says_so(results_by_entry):
    expected = [
        entry.wrong_python for entry in ENTRIES_WITH_WRONG_PYTHON if "deprecated" in entry.note
    ]
    assert [
        entry.wrong_python
        for entry in ENTRIES_WITH_WRONG_PYTHON
        if results_by_entry[entry][0].wrong_python.deprecations
    ] == expected


@pytest.mark.parametrize(
    ("code", "category"),
    [
        ("warnings.warn('old', DeprecationWarning)", "DeprecationWarning"),
        ("warnings.warn('old', FutureWarning); 1 / 0", "FutureWarning"),
        ("np.matrix([1])", "DeprecationWarning"),
        ("warnings.warn('old', np.exceptions.VisibleDeprecationWarning)", "VisibleDeprecation"),
        ("warnings.warn('old', np.exceptions.ModuleDeprecationWarning)", "ModuleDeprecation"),
        ("warnings.warn('old', plt.matplotlib.MatplotlibDeprecationWarning)", "Matplotlib"),
        (r"'\d'", "SyntaxWarning"),
    ],
)
def test_deprecation_warning_from_an_entry_is_recorded(code, category, run_python):
    (deprecation,) = run_python(
        Entry("session", "", code, check_mode="runs"), code, {}
    ).deprecations
    assert category in deprecation


def test_only_a_fourier_transform_is_complex_where_octave_is_real(results_by_entry):
    complex_snippets = {
        entry.python
        for entry in results_by_entry
        for result in results_by_entry[entry]
        for name, value in result.python.values.items()
        if isinstance(value, np.ndarray | np.generic)
        and np.iscomplexobj(value)
        and not np.iscomplexobj(result.octave.values[name])
    }
    assert [code for code in complex_snippets if "np.fft." not in code] == []


@pytest.mark.parametrize("function", load_rules())
def test_rules_return_their_declared_types(function, results_by_entry):
    for rule in load_rules()[function]:
        calls = [
            (result, build_rule_arguments(result, rule)) for result in results_by_entry[rule.entry]
        ]
        nargout = len(rule.output_names)
        matched_calls = [call for call in calls if find_rule(function, call[1], nargout) is rule]
        assert matched_calls, f"an earlier rule shadows {rule.entry.octave}"
        for result, arguments in matched_calls:
            output_types = rule.infer_output_types([argument.type for argument in arguments])
            for output_type, name in zip(output_types, result.octave.values, strict=True):
                octave, python = result.octave.values[name], result.python.values[name]
                assert has_output_type(output_type, octave, python), (
                    rule.entry.octave,
                    format_assignments(result),
                    python,
                )


def build_rule_arguments(result, rule):
    return [
        RuleArgument(result.inputs[parameter.name].type, traits=frozenset([parameter.trait]))
        if isinstance(parameter, PatternVariable)
        else RuleArgument(LITERAL_TYPES[type(parameter)], parameter)
        for parameter in rule.parameters
    ]


def has_output_type(output_type, octave, python):
    if output_type.dtype in PYTHON_CLASSES:
        return isinstance(python, PYTHON_CLASSES[output_type.dtype])
    dtype_kinds = NUMPY_DTYPE_KINDS[output_type.dtype]
    if output_type == ("scalar", "float"):
        dtype_kinds += "i"  # an integral scalar may be an int wherever a float is declared
    has_orientation = octave.size < 2 or {
        "row": octave.shape[0] == 1,
        "column": octave.shape[1] == 1,
    }.get(output_type.shape, True)
    ndim = {"scalar": 0, "matrix": 2}.get(output_type.shape, 1)
    return (
        np.asarray(python).dtype.kind in dtype_kinds and np.ndim(python) == ndim and has_orientation
    )


def test_rules_change_no_argument_and_declare_their_views(results_by_entry):
    for rule in RULES:
        for result in results_by_entry[rule.entry]:
            for name, example in result.inputs.items():
                argument = result.python.workspace[name]
                if isinstance(argument, np.ndarray | list | dict):
                    assert repr(argument) == repr(eval(example.python)), rule.entry.octave
                    shared = (
                        shares_memory(output, argument) for output in result.python.values.values()
                    )
                    assert rule.entry.may_return_view or not any(shared), rule.entry.octave


def shares_memory(output, argument):
    are_arrays = isinstance(output, np.ndarray) and isinstance(argument, np.ndarray)
    return np.shares_memory(output, argument) if are_arrays else output is argument
