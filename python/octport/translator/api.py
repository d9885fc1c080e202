"""`translate`, which turns an .m file into verified Python modules."""

import math
import os
import re
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from octport.comparison.tolerance import Tolerance
from octport.compiler.codegen.modules import get_module_name
from octport.compiler.project import Project
from octport.errors import OctportError
from octport.execution import limits
from octport.execution.calls import Call, Sample
from octport.execution.octave.runner import OctaveRunner
from octport.execution.python.worker import Worker
from octport.execution.values import Handle
from octport.progress import show_progress
from octport.syntax import list_source_files
from octport.translator.error_inputs import generate_error_samples
from octport.translator.examples import (
    build_samples,
    collect_calls_to_function,
    count_incompatible_calls,
)
from octport.translator.output import reject_existing_paths, write_output_files
from octport.translator.pipeline import compile_project
from octport.translator.report import Translation
from octport.translator.verification.branch_forcing import CoverageVerifier
from octport.translator.verification.functions import verify_function
from octport.translator.verification.result_tolerances import validate_ignored_names
from octport.translator.verification.runner import FunctionLocation
from octport.translator.verification.scripts import map_variable_names, verify_script
from octport.translator.verification.verdict import TranslationVerdict

SCRIPT_TIMEOUT_SECONDS = 300.0


def translate(
    file: str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    call: str | None = None,
    force: bool = False,
    timeout: float | None = None,
    encoding: str | None = None,
    rtol: float | None = None,
    atol: float = 0.0,
    ignore: str | Sequence[str] = (),
) -> Translation:
    """Translate `file` and its callees into the directory `out`, and verify them against Octave.

    `call` is Octave code that calls the function. A script needs none. `rtol` replaces the relative
    tolerance, `atol` is added to it, and the outputs or variables in `ignore` are not compared.
    """
    tolerance = Tolerance(rtol, atol, frozenset([ignore] if isinstance(ignore, str) else ignore))
    with show_progress(f"Translating {Path(file).name}"):
        project = _open_project(Path(file), call, timeout, encoding)
        return _translate_project(project, Path(out), call, force, timeout, tolerance)


def _translate_project(
    project: Project,
    out: Path,
    call: str | None,
    force: bool,
    timeout: float | None,
    tolerance: Tolerance,
) -> Translation:
    if out.exists() and not out.is_dir():
        raise OctportError(f"the output path {out} is a file, not a directory")
    if not force:
        reject_existing_paths([out / f"{get_module_name(project.entry)}.py"])
    function_info = project.entry.main_function
    timeout = timeout or (
        SCRIPT_TIMEOUT_SECONDS if function_info.is_script else limits.DEFAULT_TIMEOUT_SECONDS
    )
    octave_runner = OctaveRunner(project.directory, timeout=timeout, encoding=project.encoding)
    with (
        Worker(timeout) as worker,
        tempfile.TemporaryDirectory(prefix="octport-") as scratch_directory,
    ):
        samples: list[Sample] = []
        incompatible_call_count = 0
        if not function_info.is_script:
            output_names = [output.name for output in function_info.node.outputs]
            validate_ignored_names(tolerance, output_names)
            captured_calls = collect_calls_to_function(function_info, call, octave_runner)
            samples = build_samples(function_info, captured_calls, octave_runner)
            incompatible_call_count = count_incompatible_calls(
                function_info, captured_calls, samples[0].call
            )
            samples += generate_error_samples(function_info, samples[0].call, octave_runner)
        calls = [sample.call for sample in samples]
        compiled = compile_project(project, calls, octave_runner, Path(scratch_directory, "main"))
        if function_info.is_script:
            validate_ignored_names(tolerance, list(map_variable_names(compiled)))
        if compiled.untranslated:
            verdict = TranslationVerdict()
        elif function_info.is_script:
            verdict = verify_script(compiled, octave_runner, worker, tolerance)
        else:
            handle_targets = _compile_handle_targets(
                project, calls, call or "", octave_runner, Path(scratch_directory)
            )
            verify = partial(
                verify_function, handle_targets=handle_targets, worker=worker, tolerance=tolerance
            )
            compiled, verdict = CoverageVerifier(
                samples, octave_runner, verify, Path(scratch_directory)
            ).verify_and_refine(compiled)
        backups = write_output_files(compiled.modules, compiled.data_files, out, force=force)
    solvers = compiled.effects.solvers
    if not function_info.is_script:  # a script lists only the minimizers, which were replayed
        solvers |= {solver for _, solver, _ in verdict.solver_tolerances}
    return Translation(
        files=[out / path.name for path in compiled.modules],
        data_files=[out / path.name for path in compiled.data_files],
        backups=backups,
        decoding_errors=project.decoding_errors,
        untranslated=compiled.untranslated,
        difference=verdict.difference,
        input_count=len(samples) + verdict.minimal_input_count - verdict.excluded_input_count,
        incompatible_call_count=incompatible_call_count,
        unreached_lines=compiled.unreached_lines,
        forced_lines=verdict.forced_lines,
        assumptions=verdict.assumptions,
        solvers=sorted(solvers),
        deviations=verdict.deviations,
        solver_tolerances=verdict.solver_tolerances,
        tolerance=tolerance,
        rounding_notes=verdict.rounding_notes,
        uses_random=compiled.effects.uses_random,
    )


def _open_project(
    path: Path, call: str | None, timeout: float | None, encoding: str | None
) -> Project:
    if timeout is not None and not 0 < timeout < math.inf:
        raise OctportError(f"timeout must be a positive number of seconds, not {timeout}")
    if path.suffix.lower() != ".m" or not path.is_file():
        problem = "is not an .m file" if path.exists() else "does not exist"
        raise OctportError(f"{path} {problem}")
    project = Project(path, encoding)
    if project.entry.tree.is_script and call is not None:
        raise OctportError(f"{path.name} is a script, so it takes no --call")
    if not project.entry.tree.is_script and not re.fullmatch(r"[A-Za-z_]\w*", path.stem, re.ASCII):
        raise OctportError(f"Octave can't call a function whose file is named {path.name}")
    return project


def _compile_handle_targets(
    project: Project,
    calls: Sequence[Call],
    code: str,
    octave_runner: OctaveRunner,
    scratch_directory: Path,
) -> dict[str, FunctionLocation]:
    """Compile the user functions named by handles in `calls`, and return their locations."""
    handle_texts = {arg.text for call in calls for arg in call.args if isinstance(arg, Handle)}
    identifiers = {word for text in handle_texts for word in re.findall(r"\w+", text)}
    paths = list_source_files(project.directory)
    names = sorted(identifiers & paths.keys())
    captured_calls, _ = octave_runner.capture_calls(code, names) if names else ([], None)
    locations = {}
    for name in names:
        if first_call := next((call for call in captured_calls if call.function == name), None):
            helper = compile_project(
                Project(paths[name], project.encoding),
                [first_call],
                octave_runner,
                scratch_directory / f"{name}.m",
            )
            locations[name] = (helper.modules[0], helper.entry.name)
    return locations
