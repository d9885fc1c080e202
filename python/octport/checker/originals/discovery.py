"""Resolve the user's paths and options to the originals, and select the example of each."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from octport import resources
from octport.checker.originals.bundled import (
    find_bundled_example,
    find_bundled_file,
    load_bundled_reference,
)
from octport.checker.originals.examples import (
    ExampleArguments,
    ExampleBlocks,
    ExampleCalls,
    ExampleCode,
    capture_code_calls,
)
from octport.checker.originals.function_file import (
    FunctionFile,
    SourceOptions,
    find_octave_file,
    find_octave_files,
    load_function_file,
    load_function_files,
)
from octport.checker.originals.octave_reference import build_reference, validate_file_assumptions
from octport.checker.originals.recorded_reference import load_recorded_originals
from octport.checker.originals.reference import Originals, Reference
from octport.checker.submission import Submission
from octport.errors import OctportError
from octport.execution.calls import Call
from octport.recording.archive import RECORDING_SUFFIX, is_recording
from octport.syntax import extract_example_blocks, list_source_files, read_source

_FUNCTION_DEFINITION = re.compile(r"^\s*function\b.*?(\w+)\s*\(", re.MULTILINE)


def load_example_code(
    call_code: str | None, script_path: Path | None, original_path: Path, encoding: str | None
) -> ExampleCode | None:
    """Return the code of --call or --script. A script is first sought beside `original_path`."""
    if call_code is not None and script_path is not None:
        raise OctportError("give --call or --script, and not both")
    if script_path is None:
        return None if call_code is None else ExampleCode(call_code, "the --call")
    directory = original_path if original_path.is_dir() else original_path.parent
    path = directory / script_path if (directory / script_path).is_file() else script_path
    return ExampleCode(read_source(path, encoding), script_path.name, is_script=True)


def load_originals(path: Path, code: ExampleCode | None, options: SourceOptions) -> Originals:
    """Load a directory, a recording, a function file, a script, or a bundled original by name."""
    path = _resolve_bundled_name(path)
    if path.is_dir():
        return _load_directory(path, code, options)
    if not path.exists():
        raise OctportError(f"there is no file or directory called {path}")
    if is_recording(path) or path.suffix == RECORDING_SUFFIX:
        if code:
            raise OctportError(
                f"{path} is a recording, which contains its own calls: omit {code.display_name}"
            )
        return load_recorded_originals(path, options.assumptions)
    if (file := load_function_file(path, options, code.text if code else "")) is None:
        return _load_script(path, code, options)
    validate_file_assumptions([file])
    if code:
        return Originals([build_reference(file, code)], path.parent)
    reference, notes = _build_default_reference(file, options)
    return Originals([reference], path.parent, notes=notes)


def load_originals_for_arguments(
    path: Path, arguments: Sequence[Any], options: SourceOptions
) -> Originals:
    """Load a recording, or a function file whose example is the Python values `arguments`."""
    if is_recording(path):
        return load_recorded_originals(path, options.assumptions)
    path = _resolve_bundled_name(path)
    if path.is_dir() or (file := load_function_file(path, options)) is None:
        raise OctportError(f"{path} is not a function file, so it can't be given arguments")
    validate_file_assumptions([file])
    return Originals([build_reference(file, ExampleArguments(arguments))], path.parent)


def discover_originals(
    submission: Submission, code: ExampleCode | None, options: SourceOptions
) -> Originals:
    """Load the originals named after the files or functions of `submission`.

    An .m file beside the port takes precedence over a bundled original.
    """
    port = submission.path
    directory = port if port.is_dir() else port.parent
    if not port.is_dir() and (path := _find_original_file(port.stem, directory)):
        return _add_bundled_note(load_originals(path, code, options), path)
    if code and list_source_files(directory):
        return load_originals(directory, code, options)
    paths = _find_original_files(submission, directory)
    files = [file for path in paths if (file := load_function_file(path, options))]
    if not files:
        raise OctportError(
            f"there is no original for {port}: no .m beside it or shipped with octport is named"
            f" after it or after a function in it. Name the original first:\n"
            f'  octport check ORIGINAL.m "{port}"'
        )
    if len(paths) == 1:
        return _add_bundled_note(load_originals(paths[0], code, options), paths[0])
    if code:
        return load_originals(resources.ORIGINALS_DIRECTORY, code, options)
    return _build_default_exercise(files, directory, options)


def _resolve_bundled_name(path: Path) -> Path:
    """Return the bundled file if `path` is a bare name that does not exist, or else `path`."""
    if not path.exists() and path == Path(path.stem):
        return find_bundled_file(path.name) or path
    return path


def _find_original_file(name: str, directory: Path) -> Path | None:
    return find_octave_file(name, directory) or find_bundled_file(name)


def _find_original_files(submission: Submission, directory: Path) -> list[Path]:
    definitions = submission.definitions
    names = [definition.short_name for definition in definitions]
    names += [definition.program.path.stem for definition in definitions if definition.program]
    paths = find_octave_files(names, resources.ORIGINALS_DIRECTORY)
    paths |= find_octave_files(names, directory)
    return list(dict.fromkeys(paths[name] for name in names if name in paths))


def _add_bundled_note(originals: Originals, path: Path) -> Originals:
    if path.parent != resources.ORIGINALS_DIRECTORY:
        return originals
    return replace(originals, notes=(f"The original is octport's own {path.name}.",))


def _load_script(path: Path, code: ExampleCode | None, options: SourceOptions) -> Originals:
    """Load the functions beside the script at `path`, which is their example if `code` is None."""
    if path.suffix.lower() != ".m":
        raise OctportError(f"{path} is neither an Octave function nor a recording")
    text = read_source(path, options.encoding)
    if definition := _FUNCTION_DEFINITION.search(text):
        raise OctportError(
            f"{path} is a script that defines functions, and only function files can be"
            f" checked. Move each to a file of its own, such as {definition[1]}.m."
        )
    if not load_function_files(path.parent, options):
        raise OctportError(f"{path} defines no function, and no file beside it does")
    code = code or ExampleCode(text, path.name, is_script=True)
    return _load_directory(path.parent, code, options)


def _load_directory(directory: Path, code: ExampleCode | None, options: SourceOptions) -> Originals:
    """Load the functions of `directory` that `code` calls, or all of them if it is None."""
    if not (files := load_function_files(directory, options)):
        raise OctportError(f"{directory} contains no Octave function files")
    if code is None:
        return _build_default_exercise(files, directory, options)
    validate_file_assumptions(files)
    files_by_name = {file.signature.name: file for file in files}
    octave_runner = options.create_octave_runner(directory)
    calls_by_name: dict[str, list[Call]] = {}
    for call in capture_code_calls(octave_runner, code, list(files_by_name)):
        calls_by_name.setdefault(call.function, []).append(call)
    if not calls_by_name:
        raise OctportError(f"{code.display_name} calls none of the functions in {directory}")
    references = [
        build_reference(files_by_name[name], ExampleCalls(calls))
        for name, calls in calls_by_name.items()
    ]
    return Originals(_sort_helpers_first(references), directory, is_exercise=True)


def _build_default_exercise(
    files: Sequence[FunctionFile], directory: Path, options: SourceOptions
) -> Originals:
    validate_file_assumptions(files)
    references = []
    notes: tuple[str, ...] = ()
    for file in files:
        reference, file_notes = _build_default_reference(file, options)
        references.append(reference)
        notes += file_notes
    return Originals(_sort_helpers_first(references), directory, is_exercise=True, notes=notes)


def _build_default_reference(
    file: FunctionFile, options: SourceOptions
) -> tuple[Reference, tuple[str, ...]]:
    """Return the reference for `file` when the user gives no example, and notes for the report."""
    signature = file.signature
    bundled = load_bundled_reference(signature.name, options.timeout, options.assumptions)
    if bundled and bundled.sources == file.sources:
        return bundled, ()
    if blocks := extract_example_blocks(file.text):
        return build_reference(file, ExampleBlocks(blocks)), ()
    if not signature.parameters:
        return build_reference(file, ExampleCalls([Call(signature.name, (), 0)])), ()
    if example := find_bundled_example(signature, options.timeout):
        note = (
            f"{signature.file_name} has no example, so it was given that of octport's own"
            f" {example.bundled_name}.m."
        )
        return build_reference(file, example), (note,)
    return build_reference(file, None), ()


def _sort_helpers_first(references: Sequence[Reference]) -> list[Reference]:
    references_by_file = {reference.signature.file_name: reference for reference in references}
    file_names = dict.fromkeys(name for reference in references for name in reference.sources)
    return [references_by_file[name] for name in file_names if name in references_by_file]
