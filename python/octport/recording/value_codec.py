"""Encoding of Octave values as JSON, with the elements of their arrays in a separate buffer.

A value that JSON cannot represent becomes an object with one key that starts with `$`, which no
field name of a struct does.
"""

import json
import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from octport.execution.calls import Call, Failure, Outcome, Sample
from octport.execution.values import Array, Cell, Handle, Opaque


def encode_values(values: Sequence[object]) -> tuple[bytes, bytes]:
    """Return the JSON of `values`, and the buffer that its arrays refer to by offset."""
    encoder = _ValueEncoder()
    text = json.dumps(values, default=encoder.encode, separators=(",", ":"))
    return text.encode(), b"".join(encoder.offsets)


def decode_values(json_data: bytes, array_data: bytes) -> list[Any]:
    return list(json.loads(json_data, object_hook=lambda item: _decode_value(item, array_data)))


def serialize_sample(sample: Sample) -> dict[str, Any]:
    optional_items = {
        "dropped": sample.dropped_property,
        "complex": sample.has_turned_complex,
        "error": (error := sample.outcome.error) and [error.message, error.file, error.line],
    }
    return {key: value for key, value in optional_items.items() if value} | {
        "args": sample.call.args,
        "nargout": sample.call.nargout,
        "outputs": sample.outcome.outputs,
        "random": sample.outcome.is_random,
        "noise": sample.noise,
        "given": sample.is_user_supplied,
    }


def deserialize_sample(function: str, item: Mapping[str, Any]) -> Sample:
    call = Call(function, tuple(item["args"]), int(item["nargout"]))
    error = Failure(*item["error"]) if "error" in item else None
    return Sample(
        call,
        Outcome(tuple(item["outputs"]), error=error, is_random=bool(item["random"])),
        tuple(item["noise"]),
        bool(item["given"]),
        dropped_property=str(item.get("dropped", "")),
        has_turned_complex=bool(item.get("complex")),
    )


class _ValueEncoder:
    """Assigns a buffer offset to each array. Arrays with equal bytes share one."""

    def __init__(self) -> None:
        self.offsets: dict[bytes, int] = {}
        self._byte_count = 0

    def encode(self, value: Array | Cell | Handle | Opaque) -> dict[str, Any]:
        match value:
            case Cell(shape, items, octave_class):
                return {"$cell": [shape, items, octave_class]}
            case Handle(text, captured):
                return {"$handle": [text, captured]}
            case Opaque(octave_class):
                return {"$opaque": octave_class}
        array = np.asarray(value, value.dtype.newbyteorder("<"))
        array_bytes = array.tobytes()
        if array_bytes not in self.offsets:
            self.offsets[array_bytes] = self._byte_count
            self._byte_count += len(array_bytes)
        return {"$array": [array.dtype.str, array.shape, self.offsets[array_bytes]]}


def _decode_value(item: dict[str, Any], array_data: bytes) -> Any:
    match item:
        case {"$array": [str(dtype), list(shape), int(offset)]} if np.dtype(dtype).kind in "biufc":
            return np.frombuffer(array_data, dtype, math.prod(shape), offset).reshape(shape).copy()
        case {"$cell": [list(shape), list(items), str(octave_class)]}:
            return Cell(tuple(shape), tuple(items), octave_class)
        case {"$handle": [str(text), dict(captured)]}:
            return Handle(text, captured)
        case {"$opaque": str(octave_class)}:
            return Opaque(octave_class)
    if any(key.startswith("$") for key in item):
        raise ValueError(f"invalid encoded value with keys {list(item)}")
    return item
