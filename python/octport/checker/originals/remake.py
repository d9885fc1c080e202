"""Regenerate the bundled recordings: `python -m octport.checker.originals.remake`."""

from pathlib import Path

from octport import resources
from octport.checker.originals.bundled import build_demo_reference
from octport.checker.originals.function_file import SourceOptions, load_function_files
from octport.checker.originals.recorded_reference import record_originals
from octport.checker.originals.reference import Originals
from octport.execution import limits
from octport.recording.archive import RECORDING_SUFFIX


def generate_recordings(originals_directory: Path, recordings_directory: Path) -> None:
    """Write a recording for each original, and delete the recordings that have no original."""
    files = load_function_files(originals_directory, SourceOptions(limits.DEFAULT_TIMEOUT_SECONDS))
    paths = [recordings_directory / f"{file.signature.name}{RECORDING_SUFFIX}" for file in files]
    for file, path in zip(files, paths, strict=True):
        record_originals(Originals([build_demo_reference(file)], originals_directory), path)
    for orphan in set(recordings_directory.glob(f"*{RECORDING_SUFFIX}")) - set(paths):
        orphan.unlink()


if __name__ == "__main__":
    generate_recordings(resources.ORIGINALS_DIRECTORY, resources.RECORDINGS_DIRECTORY)
