"""The manifest of a recording, which lists its functions and holds their sources."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class ManifestEntry:
    """One function in a recording."""

    name: str
    files: Sequence[str]  # the keys of `Manifest.sources` that it needs, with its own file last
    skip_reason: str = ""  # why it has no samples


@dataclass(frozen=True)
class Manifest:
    functions: Sequence[ManifestEntry]  # callees before their callers
    sources: Mapping[str, str]  # the text of each .m file, by file name
    source_directory: str  # of the .m files, relative to the recording
    is_exercise: bool
    encoding: str | None = None  # of the .m files, if --encoding was given


def serialize_manifest(manifest: Manifest) -> dict[str, Any]:
    return {
        "functions": [
            {"name": entry.name, "files": entry.files, "problem": entry.skip_reason}
            for entry in manifest.functions
        ],
        "sources": dict(manifest.sources),
        "folder": manifest.source_directory,
        "is_exercise": manifest.is_exercise,
        "encoding": manifest.encoding,
    }


def deserialize_manifest(document: Mapping[str, Any]) -> Manifest:
    """Raise ValueError if `document` has no functions, or lacks the sources of one."""
    sources = {str(name): str(text) for name, text in document["sources"].items()}
    functions = [
        ManifestEntry(entry["name"], entry["files"], entry["problem"])
        for entry in document["functions"]
    ]
    if not functions:
        raise ValueError("the manifest has no functions")
    for entry in functions:
        if not entry.files or not set(entry.files) <= set(sources):
            raise ValueError(f"the manifest lacks the sources of {entry.name}")
    return Manifest(
        functions,
        sources,
        source_directory=str(document["folder"]),
        is_exercise=document["is_exercise"],
        encoding=document.get("encoding"),
    )
