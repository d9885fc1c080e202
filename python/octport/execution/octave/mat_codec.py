"""Values in MAT files, as m/wrapper/octport_pack.m writes them and octport_unpack.m reads them.

Real arrays are stored directly. Every other value is a cell that starts with a tag, which preserves
classes, shapes and non-ASCII text.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
lazy import scipy.io

from octport.errors import OctportError
from octport.execution.values import Array, Cell, Handle, Opaque, Value

_TEXT_TAG = 1.0
_CELL_TAG = 2.0
_STRUCT_TAG = 3.0
_HANDLE_TAG = 4.0
_OPAQUE_TAG = 5.0
_COMPLEX_TAG = 6.0


def write_request(path: Path, directories: Value, jobs: Sequence[Value]) -> None:
    scipy.io.savemat(path, {"directories": _pack_value(directories), "jobs": _pack_values(jobs)})


def read_replies(directory: Path) -> tuple[Any, ...]:
    """Return the replies in `directory`, whose files are named by job number."""
    paths = sorted(directory.iterdir(), key=lambda path: int(path.stem))
    return _unpack_values(scipy.io.loadmat(path, mat_dtype=True)["reply"] for path in paths)


def _pack_value(value: Value) -> Array:
    match value:
        case np.ndarray() if np.iscomplexobj(value):
            return _attach_tag(_COMPLEX_TAG, value.real, value.imag)
        case np.ndarray():
            return value
        case str():
            codes = _encode_text(value)
            return _attach_tag(_TEXT_TAG, _encode_shape([min(codes.size, 1), codes.size]), codes)
        case dict():
            return _pack_value(Cell((1, 1), (value,), "struct"))
        case Cell(shape, items, "char"):
            codes = np.array([_encode_text(str(row)) for row in items])
            return _attach_tag(_TEXT_TAG, _encode_shape(shape), codes)
        case Cell(shape, items, "struct"):
            records = [item for item in items if isinstance(item, dict)]
            names = list(records[0]) if records else []
            fields = [record[name] for record in records for name in names]
            return _attach_tag(
                _STRUCT_TAG, _encode_shape(shape), _pack_values(names), _pack_values(fields)
            )
        case Cell(shape, items):
            return _attach_tag(_CELL_TAG, _encode_shape(shape), _pack_values(items))
        case Handle(text, captured):
            return _attach_tag(_HANDLE_TAG, _pack_value(text), _pack_value(captured))
    raise OctportError(f"an Octave {value.octave_class} can't be passed as an argument")


def _attach_tag(tag: float, *parts: Array) -> Array:
    return _make_cell([np.array(tag), *parts])


def _make_cell(items: Sequence[Array]) -> Array:
    return np.fromiter(items, object, len(items)).reshape(1, len(items))


def _unpack_value(packed: Any) -> Any:
    if packed.dtype != object:
        return packed
    tag, *parts = packed.flat
    return _UNPACKERS_BY_TAG[tag.item()](*parts)


def _unpack_text(packed_shape: Array, codes: Array) -> str | Cell:
    shape = _decode_shape(packed_shape)
    if shape[0] <= 1 or not codes.size:
        return _decode_text(codes)
    rows = codes.reshape((shape[0], -1), order="F")
    return Cell(shape, tuple(map(_decode_text, rows)), "char")


def _unpack_cell(packed_shape: Array, packed_items: Array) -> Cell:
    return Cell(_decode_shape(packed_shape), _unpack_values(packed_items.flat))


def _unpack_struct(packed_shape: Array, packed_names: Array, packed_fields: Array) -> Value:
    shape = _decode_shape(packed_shape)
    names = _unpack_values(packed_names.flat)
    fields = iter(_unpack_values(packed_fields.flat))
    records = tuple({name: next(fields) for name in names} for _ in range(math.prod(shape)))
    return records[0] if shape == (1, 1) else Cell(shape, records, "struct")


def _unpack_handle(packed_text: Array, packed_variables: Array) -> Handle:
    text = _unpack_value(packed_text)
    return Handle(text if text.startswith("@") else f"@{text}", _unpack_value(packed_variables))


def _unpack_opaque(packed_class: Array) -> Opaque:
    return Opaque(_unpack_value(packed_class))


def _unpack_complex(real: Array, imaginary: Array) -> Array:
    array = real.astype(np.result_type(real, np.complex64))
    array.imag = imaginary
    return array


_UNPACKERS_BY_TAG: dict[float, Callable[..., Value]] = {
    _TEXT_TAG: _unpack_text,
    _CELL_TAG: _unpack_cell,
    _STRUCT_TAG: _unpack_struct,
    _HANDLE_TAG: _unpack_handle,
    _OPAQUE_TAG: _unpack_opaque,
    _COMPLEX_TAG: _unpack_complex,
}


def _unpack_values(packed: Iterable[Array]) -> tuple[Any, ...]:
    return tuple(map(_unpack_value, packed))


def _pack_values(values: Iterable[Value]) -> Array:
    return _make_cell(list(map(_pack_value, values)))


def _encode_shape(shape: Sequence[int]) -> Array:
    return np.array([shape], float)


def _decode_shape(packed_shape: Array) -> tuple[int, ...]:
    return tuple(map(int, packed_shape.flat))


def _encode_text(text: str) -> Array:
    return np.frombuffer(text.encode(errors="surrogateescape"), np.uint8)


def _decode_text(codes: Array) -> str:
    return codes.astype(np.uint8).tobytes().decode(errors="surrogateescape")
