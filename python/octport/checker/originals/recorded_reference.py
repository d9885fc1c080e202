"""Write references to a recording, and load them from one."""

import functools
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from octport.checker.originals.reference import Originals, Reference, parse_signature
from octport.checker.originals.sign_ambiguity import SignedSample, attach_sign_groups
from octport.errors import OctportError
from octport.execution.calls import Sample
from octport.execution.values import Value
from octport.recording.archive import RecordedFunction, Recording, write_recording
from octport.recording.manifest import Manifest, ManifestEntry
from octport.syntax import read_source


def record_originals(originals: Originals, path: Path, encoding: str | None = None) -> list[str]:
    """Write a recording to `path`, and return the names of the functions that have samples."""
    entries = []
    recorded_functions = {}
    for unmeasured in originals.references:
        load_measured = unmeasured.load_measured_reference
        reference = load_measured() if load_measured else unmeasured
        helpers = [file for file in reference.sources if file != reference.signature.file_name]
        entry = ManifestEntry(reference.name, [*helpers, reference.signature.file_name])
        try:
            samples = reference.samples
        except OctportError as error:
            if not originals.is_exercise:
                raise
            entries.append(replace(entry, skip_reason=str(error)))
            continue
        entries.append(entry)
        recorded_functions[reference.name] = _build_recorded_function(reference, samples)
    if not recorded_functions:
        raise OctportError(f"there is nothing to record: {entries[0].skip_reason}")
    manifest = Manifest(
        entries,
        originals.sources,
        _compute_relative_path(originals.directory or path.parent, path),
        originals.is_exercise,
        originals.encoding or encoding,
    )
    write_recording(path, manifest, recorded_functions)
    return list(recorded_functions)


def _build_recorded_function(reference: Reference, samples: Sequence[Sample]) -> RecordedFunction:
    signs = [
        dict(sample.sign_groups or {}) if isinstance(sample, SignedSample) else None
        for sample in samples
    ]
    sections = {
        "traces": reference.load_traces(samples),
        "signs": signs,
        "domain": reference.load_domain(),
    }
    return RecordedFunction(
        samples, {name: values for name, values in sections.items() if any(values)}
    )


def _compute_relative_path(directory: Path, recording_path: Path) -> str:
    """Return `directory` as a POSIX path relative to the directory of `recording_path`."""
    try:
        relative_path = os.path.relpath(directory.resolve(), recording_path.resolve().parent)
    except ValueError:  # on Windows, no relative path leads to another drive
        return "."
    return Path(relative_path).as_posix()


def load_recorded_originals(path: Path, assumptions: Sequence[str] = ()) -> Originals:
    """Load the recording at `path`. Raise OctportError if one of its source files has changed."""
    if assumptions:
        raise OctportError(
            f"{path} is a recording, whose inputs are fixed: omit --assume here, and give it when"
            " you make the recording with --record"
        )
    recording = Recording(path)
    manifest = recording.manifest
    source_directory = Path(os.path.normpath(path.resolve().parent / manifest.source_directory))
    for directory in (source_directory, path.parent):
        if changed_files := find_changed_files(manifest.sources, directory, manifest.encoding):
            raise OctportError(
                f"{path} is out of date: {changed_files[0]} has changed since it was recorded."
                " Make the recording again with --record, or check against the .m file itself."
            )
    return Originals(
        load_recorded_references(recording),
        source_directory,
        manifest.is_exercise,
        encoding=manifest.encoding,
    )


def load_recorded_references(recording: Recording) -> list[Reference]:
    return [_build_recorded_reference(recording, entry) for entry in recording.manifest.functions]


def find_changed_files(
    sources: Mapping[str, str], directory: Path, encoding: str | None = None
) -> list[Path]:
    """Return the files in `directory` whose text differs from their entry in `sources`."""
    return [
        path
        for name, text in sources.items()
        for path in (directory / Path(name).name, directory / "private" / Path(name).name)
        if path.is_file() and read_source(path, encoding) != text
    ]


def _build_recorded_reference(recording: Recording, entry: ManifestEntry) -> Reference:
    sources = {file: recording.manifest.sources[file] for file in entry.files}
    if (signature := parse_signature(entry.files[-1], sources[entry.files[-1]])) is None:
        raise OctportError(f"{recording.path} is damaged: {entry.files[-1]} is not a function file")

    @functools.cache
    def load_samples() -> list[Sample]:
        if entry.skip_reason:
            raise OctportError(entry.skip_reason)
        samples = recording.read_samples(entry.name)
        return (
            list(map(attach_sign_groups, samples, recording.read_section(entry.name, "signs")))
            or samples
        )

    @functools.cache
    def load_traces_by_sample_id() -> dict[int, Value | None]:
        return dict(
            zip(map(id, load_samples()), recording.read_section(entry.name, "traces"), strict=False)
        )

    def load_traces(samples: Sequence[Sample]) -> list[Value | None]:
        return [load_traces_by_sample_id().get(id(sample)) for sample in samples]

    return Reference(
        replace(signature, name=entry.name),
        sources,
        load_samples,
        load_traces,
        load_domain=lambda: list(map(str, recording.read_section(entry.name, "domain"))),
    )
