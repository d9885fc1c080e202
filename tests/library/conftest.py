"""Run every library entry: all the Octave code in one batch, and then the Python code."""

import ast
import contextlib
import io
from dataclasses import dataclass, field

import matplotlib.pyplot as plt
import pytest
from threadpoolctl import threadpool_limits

from octport.execution.octave.runner import OctaveRunner
from octport.execution.python.runner import record_deprecations
from octport.library.entries import Entry, list_required_imports, load_all_entries
from octport.syntax import find_assigned_names, nodes, parse_source, walk_tree

CHECK_MODES_WITHOUT_VALUES = {"printed", "plot", "file", "runs"}


@dataclass
class RunResult:
    """The result of running an entry's code in one language."""

    values: dict
    printed_text: str = ""
    error: str = ""
    workspace: dict | None = None
    deprecations: list = field(default_factory=list)


@dataclass
class EntryResult:
    """The results of an entry for one example value of each pattern variable."""

    inputs: dict
    octave: RunResult
    python: RunResult
    wrong_python: RunResult | None


@pytest.fixture(scope="session")
def results_by_entry(tmp_path_factory):
    """The results for each entry. The guide shows the first of each list."""
    plt.switch_backend("template")  # accepts every call and draws nothing
    entries = load_all_entries()
    outcomes = OctaveRunner().run_scripts([build_octave_script(entry) for entry in entries])
    with contextlib.chdir(tmp_path_factory.mktemp("entries")), threadpool_limits(1):
        return {
            entry: list(iter_entry_results(entry, outcome))
            for entry, outcome in zip(entries, outcomes, strict=True)
        }


def list_inputs(entry: Entry):
    """Return the inputs to test, each a dict of example values by variable name.

    A rule applies to any value of its types, so it gets every example, in both orientations.
    """
    example_count = 1
    if entry.output_types and entry.check_mode not in CHECK_MODES_WITHOUT_VALUES:
        example_count = max(
            (len(variable.examples) for variable in entry.pattern_variables), default=1
        )
    variants = [(index, index % 2 == 1) for index in range(example_count)]
    if example_count > 1:
        variants.append((0, True))

    distinct_inputs = []
    for index, as_column in variants:
        inputs = {
            variable.name: variable.build_example(index, as_column=as_column)
            for variable in entry.pattern_variables
        }
        if inputs not in distinct_inputs:
            distinct_inputs.append(inputs)
    return distinct_inputs


def list_result_names(entry: Entry):
    """Return the variables to compare: `ans` for an expression, or else all assigned names."""
    if entry.check_mode in CHECK_MODES_WITHOUT_VALUES:
        return []
    if isinstance(ast.parse(entry.python).body[-1], ast.Expr) and not entry.octave.endswith(";"):
        return ["ans"]
    statements = [
        statement
        for statement in parse_source(entry.octave).body.code_statements
        if not isinstance(statement, nodes.Function)
    ]
    loops = [
        node
        for statement in statements
        for node in walk_tree(statement)
        if isinstance(node, nodes.For)
    ]
    assigned = set().union(*map(find_assigned_names, statements)) - {
        loop.target.name for loop in loops
    }
    return sorted(assigned, key=entry.octave.index)


def build_octave_script(entry: Entry):
    names = list_result_names(entry)
    *lines, last_line = entry.octave.splitlines()
    code = "\n".join([*lines, f"ans = {last_line};" if names == ["ans"] else f"{last_line};"])
    script = ["results = {};"]
    for inputs in list_inputs(entry):
        script += [f"{name} = {example.octave};" for name, example in inputs.items()]
        script += [entry.octave_test_setup, code, f"results{{end + 1}} = {{{', '.join(names)}}};"]
    return "\n".join([*script, "clear -exclusive -variables results"])


def iter_entry_results(entry: Entry, outcome):
    names = list_result_names(entry)
    for index, inputs in enumerate(list_inputs(entry)):
        if outcome.error:
            octave = RunResult({}, error=str(outcome.error))
        else:
            values = outcome.variables["results"].items[index].items
            octave = RunResult(dict(zip(names, values, strict=True)), outcome.printed_text)
        wrong_python = (
            run_python(entry, entry.wrong_python, inputs)
            if entry.wrong_python and index == 0
            else None
        )
        yield EntryResult(inputs, octave, run_python(entry, entry.python, inputs), wrong_python)


@pytest.fixture(name="run_python")
def get_python_runner():
    return run_python


def run_python(entry: Entry, code, inputs):
    """Run `code`, which is `entry.python` or `entry.wrong_python`, on `inputs`."""
    names, workspace, printed_text = list_result_names(entry), {}, io.StringIO()
    setup = [f"{name} = {example.python}" for name, example in inputs.items()]
    setup.append(entry.python_test_setup)
    *lines, last_line = code.splitlines()
    with contextlib.redirect_stdout(printed_text), record_deprecations() as deprecations:
        exec("\n".join(list_required_imports("\n".join([*setup, code])) + setup), workspace)
        try:
            exec("\n".join([*lines, f"ans = {last_line}"]) if names == ["ans"] else code, workspace)
            values = {name: workspace[name] for name in names}
            return RunResult(values, printed_text.getvalue(), "", workspace, deprecations)
        except Exception as error:
            return RunResult(
                {}, error=f"{type(error).__name__}: {error}", deprecations=deprecations
            )
        finally:
            plt.close("all")
