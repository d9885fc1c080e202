"""The originals that are bundled with octport, with their recordings and examples."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from octport import resources
from octport.checker.failure import Signature
from octport.checker.name_similarity import normalize_name
from octport.checker.originals.examples import ExampleBlocks, ExampleCalls
from octport.checker.originals.function_file import (
    FunctionFile,
    SourceOptions,
    find_octave_file,
    load_function_file,
)
from octport.checker.originals.octave_reference import build_reference
from octport.checker.originals.recorded_reference import (
    find_changed_files,
    load_recorded_references,
)
from octport.checker.originals.reference import Reference, parse_signature
from octport.recording.archive import RECORDING_SUFFIX, Recording
from octport.syntax import extract_example_blocks, read_source


def find_bundled_file(name: str) -> Path | None:
    return find_octave_file(name, resources.ORIGINALS_DIRECTORY)


def load_bundled_reference(
    name: str, timeout: float, assumptions: tuple[str, ...] = ()
) -> Reference | None:
    """Load the bundled original `name`, from its recording if that is current and applies."""
    if (path := find_bundled_file(name)) is None:
        return None
    recording_path = resources.RECORDINGS_DIRECTORY / f"{path.stem}{RECORDING_SUFFIX}"
    if recording_path.is_file() and not assumptions:
        recording = Recording(recording_path)
        if not find_changed_files(recording.manifest.sources, resources.ORIGINALS_DIRECTORY):
            return load_recorded_references(recording)[0]
    file = load_function_file(path, SourceOptions(timeout, assumptions=assumptions))
    return build_demo_reference(file) if file else None


def build_demo_reference(file: FunctionFile) -> Reference:
    """Return a reference from the %!demo blocks. A student's port need not pass the edge cases."""
    demos = [block for block in extract_example_blocks(file.text) if block.kind == "demo"]
    return build_reference(file, ExampleBlocks(demos))


def find_bundled_example(signature: Signature, timeout: float) -> ExampleCalls | None:
    """Return the example of a bundled original that matches `signature`, adapted to it."""
    paths = sorted(
        resources.ORIGINALS_DIRECTORY.glob("*.m"),
        key=lambda path: normalize_name(path.stem) != normalize_name(signature.name),
    )
    for path in paths:
        bundled = parse_signature(path.name, read_source(path))
        order = bundled and _match_parameter_order(signature, bundled)
        if order and (reference := load_bundled_reference(path.stem, timeout)):
            calls = [
                replace(
                    sample.call,
                    function=signature.name,
                    args=tuple(sample.call.args[index] for index in order),
                    nargout=0,
                )
                for sample in reference.samples
                if sample.is_user_supplied
            ]
            return ExampleCalls(calls, bundled_name=path.stem)
    return None


def _match_parameter_order(signature: Signature, bundled: Signature) -> Sequence[int]:
    """Return the index in `bundled` of each parameter of `signature`, or [] on a mismatch."""
    parameters = signature.parameters
    has_same_name = normalize_name(signature.name) == normalize_name(bundled.name)
    # A single parameter name, such as X, is too weak as evidence unless the function names match.
    if sorted(parameters) == sorted(bundled.parameters) and (has_same_name or len(parameters) > 1):
        return [bundled.parameters.index(name) for name in parameters]
    if has_same_name and len(parameters) == len(bundled.parameters):
        return range(len(parameters))
    return []
