"""Reading and writing the zip file of a recording."""

import contextlib
import io
import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from octport.atomic_write import write_file_atomically
from octport.errors import OctportError
from octport.execution.calls import Sample
from octport.execution.values import Value
from octport.recording.manifest import Manifest, deserialize_manifest, serialize_manifest
from octport.recording.value_codec import (
    decode_values,
    deserialize_sample,
    encode_values,
    serialize_sample,
)

FORMAT_VERSION = 1
RECORDING_SUFFIX = ".octrec"
MAX_UNCOMPRESSED_BYTES = 2**31

_MANIFEST_NAME = "recording.json"
_ZIP_SIGNATURE = b"PK\x03\x04"
# Enough to hold the rest of the first member's header, which ends with its name.
_ZIP_HEADER_BYTES = 60
_CORRUPT_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)
_CORRUPT_CONTENT_ERRORS = (ValueError, LookupError, TypeError, AttributeError)


@dataclass(frozen=True)
class RecordedFunction:
    """A function's samples. `extras` maps a section name to its values, such as the traces."""

    samples: Sequence[Sample]
    extras: Mapping[str, Sequence[Value | None]] = field(default_factory=dict)


def write_recording(
    path: Path, manifest: Manifest, recorded_functions: Mapping[str, RecordedFunction]
) -> None:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        document = {"format": FORMAT_VERSION, **serialize_manifest(manifest)}
        _write_member(archive, _MANIFEST_NAME, json.dumps(document).encode())
        for name, recorded in recorded_functions.items():
            sections = {"samples": list(map(serialize_sample, recorded.samples)), **recorded.extras}
            for section, items in sections.items():
                json_data, array_data = encode_values(items)
                _write_member(archive, f"{name}/{section}.json", json_data)
                _write_member(archive, f"{name}/{section}.bin", array_data)
    write_file_atomically(path, buffer.getvalue())


def is_recording(path: Path) -> bool:
    """Test the first bytes of `path`, so that a renamed or truncated recording is recognized."""
    with contextlib.suppress(OSError), path.open("rb") as stream:
        is_zip = stream.read(len(_ZIP_SIGNATURE)) == _ZIP_SIGNATURE
        return is_zip and _MANIFEST_NAME.encode() in stream.read(_ZIP_HEADER_BYTES)
    return False


class Recording:
    """A recording file. Each section is decompressed on demand."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._wrap_read_errors():
            self._archive = zipfile.ZipFile(io.BytesIO(path.read_bytes()))
            uncompressed_bytes = sum(member.file_size for member in self._archive.infolist())
            if uncompressed_bytes > MAX_UNCOMPRESSED_BYTES:
                raise OctportError(
                    f"{path} decompresses to {uncompressed_bytes:,} bytes, which exceeds the"
                    f" limit of {MAX_UNCOMPRESSED_BYTES // 2**30} GB"
                )
            document = json.loads(self._archive.read(_MANIFEST_NAME))
            if (version := document["format"]) != FORMAT_VERSION:
                raise OctportError(
                    f"{path} is a recording of format {version}, and this octport reads format"
                    f" {FORMAT_VERSION}. Upgrade octport, or make the recording again."
                )
            self.manifest = deserialize_manifest(document)

    def read_samples(self, function: str) -> list[Sample]:
        with self._wrap_read_errors():
            items = self.read_section(function, "samples")
            return [deserialize_sample(function, item) for item in items]

    def read_section(self, function: str, name: str) -> list[Any]:
        """Return the items of the section `name` of `function`, or [] for a missing extra."""
        if name != "samples" and f"{function}/{name}.json" not in self._archive.namelist():
            return []
        with self._wrap_read_errors():
            array_data = self._archive.read(f"{function}/{name}.bin")
            json_data = self._archive.read(f"{function}/{name}.json")
            return decode_values(json_data, array_data)

    @contextlib.contextmanager
    def _wrap_read_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise OctportError(f"cannot read {self.path}: {error.strerror}") from error
        except (*_CORRUPT_ZIP_ERRORS, *_CORRUPT_CONTENT_ERRORS) as error:
            raise OctportError(
                f"{self.path} is damaged, or is not a recording. Create it again with --record."
            ) from error


def _write_member(archive: zipfile.ZipFile, name: str, content: bytes) -> None:
    # A `ZipInfo` has a fixed default timestamp, so equal recordings have identical bytes.
    archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
