"""Each port is standalone and documented, and keeps the names of its original."""

import ast
import re
import shutil
import subprocess
import sys

from octport import resources
from octport.syntax import find_assigned_names, find_required_files, parse_file

LIBRARIES = {"numpy", "scipy", "matplotlib", *sys.stdlib_module_names}


def parse_port(name):
    return ast.parse((resources.PORTS_DIRECTORY / f"{name}.py").read_text(encoding="utf-8"))


def find_required_names(name):
    return {path.stem for path in find_required_files(resources.ORIGINALS_DIRECTORY / f"{name}.m")}


def test_port_imports_only_libraries_and_the_ports_that_its_original_calls(file_stem):
    nodes = list(ast.walk(parse_port(file_stem)))
    modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    modules += [
        alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names
    ]
    assert {module.partition(".")[0] for module in modules} <= LIBRARIES | find_required_names(
        file_stem
    )


def test_port_copied_to_an_empty_directory_prints_an_example(port_name, tmp_path):
    for name in find_required_names(port_name):
        shutil.copy(resources.PORTS_DIRECTORY / f"{name}.py", tmp_path)
    result = subprocess.run(
        [sys.executable, f"{port_name}.py"], cwd=tmp_path, capture_output=True, text=True
    )
    assert (result.returncode, result.stderr) == (0, "")
    assert re.search(r"\d", result.stdout)
    assert "nan" not in result.stdout


def test_a_port_keeps_the_arguments_and_variables_of_its_original(port_name):
    original = parse_file(resources.ORIGINALS_DIRECTORY / f"{port_name}.m").functions[0]
    port = next(node for node in parse_port(port_name).body if isinstance(node, ast.FunctionDef))
    # Python spells lambda as lambda_, and an unused counter as _iter.
    arguments = [arg.arg.strip("_") for arg in port.args.args]
    names = {node.id.strip("_") for node in ast.walk(port) if isinstance(node, ast.Name)}
    assert arguments == [param.name for param in original.params]
    assert find_assigned_names(original) <= names
    assert "Trap: " in ast.get_docstring(port)


def test_help_test_and_demo_work_in_octave(octave_runner, file_stem):
    help_outcome, test_outcome, demo_outcome = octave_runner.run_scripts(
        [f"help {file_stem}", f"[passed, total] = test('{file_stem}');", f"demo('{file_stem}', 1)"]
    )
    assert "See also:" in help_outcome.printed_text
    assert test_outcome.variables["passed"] == test_outcome.variables["total"] > 0
    assert not demo_outcome.error
    assert "failed" not in demo_outcome.printed_text
    assert f"{file_stem} example 1" in demo_outcome.printed_text


def test_input_handling_is_one_statement_and_its_function_follows_the_port(port_name):
    port, *helpers = (
        node for node in parse_port(port_name).body if isinstance(node, ast.FunctionDef)
    )
    assert port.name == port_name
    assert [helper.name for helper in helpers] in ([], ["_prepare_inputs"])
    _docstring, first_statement, *_ = port.body
    lines = (resources.PORTS_DIRECTORY / f"{port_name}.py").read_text(encoding="utf-8").splitlines()
    assert "# Python only" in lines[first_statement.end_lineno - 1]
    assert lines[first_statement.end_lineno] == ""
