import functools
import os
import shutil
import warnings
from dataclasses import dataclass
from pathlib import Path

import pytest

import octport
from octport.comparison.compare import compare_values
from octport.compiler.project import Project
from octport.execution.calls import Call
from octport.execution.octave.runner import OctaveRunner
from octport.execution.python.handles import to_python
from octport.execution.python.loader import load_port
from octport.execution.python.runner import DEPRECATION_CATEGORIES, call_port, record_deprecations
from octport.execution.python.worker import Worker
from octport.translator import pipeline
from octport.translator.pipeline import CompiledProgram, compile_project

SNAPSHOT_DIRECTORY = Path(__file__).with_name("snapshots")
UPDATE_HINT = "to regenerate the snapshots, run this test with OCTPORT_UPDATE=1"


def fail_on_deprecations(deprecations):
    if deprecations:
        pytest.fail("\n".join(["generated code issued a deprecation warning:", *deprecations]))


@pytest.fixture(scope="module", autouse=True)
def reject_worker_deprecations():
    """Fail on a deprecation in the worker process, which pytest's warning filters do not reach."""
    original_call = Worker.call

    @functools.wraps(original_call)
    def call_and_check(*args, **kwargs):
        result, replay = original_call(*args, **kwargs)
        fail_on_deprecations(result.deprecations)
        return result, replay

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Worker, "call", call_and_check)
        yield


@pytest.fixture(autouse=True)
def reject_in_process_deprecations():
    """Raise a deprecation as an exception when a test calls generated code directly."""
    with warnings.catch_warnings():
        for category in DEPRECATION_CATEGORIES:
            warnings.simplefilter("error", category)
        yield


@dataclass
class Batch:
    """Many small functions, compiled together from one call and compared with Octave on several."""

    names: list
    calls: list
    expected_outputs: list
    compiled: CompiledProgram

    def __post_init__(self):
        with record_deprecations() as deprecations:
            self.module = load_port(self.compiled.modules[0])
        fail_on_deprecations(deprecations)

    def find_differences(self, name):
        """Return how the function `name` differs from Octave, on each call where it does."""
        differences = []
        for call, outputs in zip(self.calls, self.expected_outputs, strict=True):
            result = call_port(getattr(self.module, name), list(map(to_python, call.args)))
            fail_on_deprecations(result.deprecations)
            expected = outputs.items[self.names.index(name)]
            if result.error:
                differences.append(str(result.error))
            elif result.mutated_argument_indices:
                differences.append(f"changes argument {result.mutated_argument_indices[0] + 1}")
            elif mismatch := compare_values(name, expected, result.value):
                differences.append(str(mismatch))
        return differences


@pytest.fixture(scope="session")
def compile_batch(tmp_path_factory):
    """compile_batch({name: body}, "A, v", ["[1 2; 3 4], [5; 6]", ...]) returns a `Batch`.

    The compiler sees only the first input.
    """

    def build(bodies, params, inputs):
        directory = tmp_path_factory.mktemp("batch")
        call_list = ", ...\n".join(f"{name}({params})" for name in bodies)
        functions = [f"function out = every({params})\nout = {{{call_list}}};\nend"]
        functions += [
            f"function out = {name}({params})\n{body}\nend" for name, body in bodies.items()
        ]
        (directory / "every.m").write_text("\n".join(functions) + "\n")
        octave_runner = OctaveRunner(directory)
        script_outcomes = octave_runner.run_scripts(
            [f"args = {{{arguments}}};" for arguments in inputs]
        )
        calls = [Call("every", outcome.variables["args"].items) for outcome in script_outcomes]
        outcomes = octave_runner.run_calls(calls)
        assert not [str(outcome.error) for outcome in outcomes if outcome.error]
        compiled = compile_project(
            Project(directory / "every.m"), calls[:1], octave_runner, directory / "out"
        )
        return Batch(list(bodies), calls, [outcome.outputs[0] for outcome in outcomes], compiled)

    return build


@pytest.fixture
def assert_snapshot():
    """assert_snapshot(name, module_paths): snapshots/`name`/ holds exactly those files."""

    def compare_modules(name, module_paths):
        directory = SNAPSHOT_DIRECTORY / name
        actual = {path.name: path.read_bytes() for path in module_paths}
        assert actual, f"no module was generated for {name}"
        if os.environ.get("OCTPORT_UPDATE"):
            shutil.rmtree(directory, ignore_errors=True)
            directory.mkdir(parents=True)
            for file_name, content in actual.items():
                (directory / file_name).write_bytes(content)
        expected = {path.name: path.read_bytes() for path in directory.glob("*") if path.is_file()}
        assert actual.keys() == expected.keys(), UPDATE_HINT
        for file_name, content in actual.items():
            assert content.decode() == expected[file_name].decode(), f"{file_name}: {UPDATE_HINT}"

    return compare_modules


@pytest.fixture
def inject_fault(monkeypatch):
    """inject_fault(old, new) replaces text in the generated code before it is written."""

    def patch_renderer(old, new):
        render_modules = pipeline.render_modules

        def render_with_fault(*args):
            texts = render_modules(*args)
            assert any(old in text for text in texts.values())
            return {name: text.replace(old, new) for name, text in texts.items()}

        monkeypatch.setattr(pipeline, "render_modules", render_with_fault)

    return patch_renderer


@pytest.fixture
def translate(tmp_path):
    """translate("f(1)", f="function ..."): the first file named is the one to translate."""

    def run_translation(call=None, /, **files):
        for name, source in files.items():
            (tmp_path / f"{name}.m").write_text(source, encoding="utf-8")
        return octport.translate(tmp_path / f"{next(iter(files))}.m", tmp_path / "out", call=call)

    return run_translation
