"""Reads a column through the Arrow C data interface, as views of the producer's own buffers."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from ctypes import CFUNCTYPE, POINTER, Structure, c_char_p, c_int, c_int64, c_void_p, py_object
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import text, ticks
from .chunks import TEXT, Chunk, Decoded, row_numbers, run_of


class _Schema(Structure):
    pass


class _Array(Structure):
    pass


class _Stream(Structure):
    pass


_Schema._fields_ = (
    *((name, c_char_p) for name in ("format", "name", "metadata")),
    *((name, c_int64) for name in ("flags", "n_children")),
    ("children", c_void_p),
    ("dictionary", POINTER(_Schema)),
    ("release", CFUNCTYPE(None, POINTER(_Schema))),
    ("private_data", c_void_p),
)
_Array._fields_ = (
    *((name, c_int64) for name in ("length", "null_count", "offset", "n_buffers", "n_children")),
    ("buffers", POINTER(c_void_p)),
    ("children", c_void_p),
    ("dictionary", POINTER(_Array)),
    ("release", CFUNCTYPE(None, POINTER(_Array))),
    ("private_data", c_void_p),
)
_Stream._fields_ = (
    ("get_schema", CFUNCTYPE(c_int, POINTER(_Stream), POINTER(_Schema))),
    ("get_next", CFUNCTYPE(c_int, POINTER(_Stream), POINTER(_Array))),
    ("get_last_error", CFUNCTYPE(c_char_p, POINTER(_Stream))),
    ("release", c_void_p),
    ("private_data", c_void_p),
)

_capsule_pointer = ctypes.PYFUNCTYPE(c_void_p, py_object, c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class _Received:
    """A struct that a stream fills in, and that is ours to release."""

    def __init__(self, stream: _Stream, get: Any, struct: Any) -> None:
        self.struct = struct
        if status := get(stream, struct):
            cause = stream.get_last_error(stream) or b"it gives no cause"
            raise OSError(status, f"an Arrow stream failed: {cause.decode(errors='replace')}")

    def __del__(self) -> None:
        if self.struct.release:
            self.struct.release(self.struct)


class _Memory:
    """Lends NumPy a buffer, and keeps its owner alive for as long as any view of it."""

    def __init__(self, owner: object, address: int, size: int) -> None:
        self.owner = owner
        described = {"shape": (size,), "typestr": "u1", "data": (address, True), "version": 3}
        self.__array_interface__ = described


def _bytes(owner: object, array: _Array, buffer: int, size: int) -> NDArray[np.uint8]:
    if not size or not array.length:
        return np.zeros(size, np.uint8)
    return np.asarray(_Memory(owner, array.buffers[buffer], size))


def _unpack(packed: NDArray[np.uint8], positions: range, inverted: bool) -> NDArray[np.bool_]:
    whole_bytes = packed[positions.start // 8 : (positions.stop + 7) // 8]
    bits = np.unpackbits(~whole_bytes if inverted else whole_bytes, bitorder="little")
    return bits[positions.start % 8 :][: len(positions)].view(bool)


def _bits(owner: object, array: _Array, buffer: int, inverted: bool = False) -> Decoded:
    positions = range(array.offset, array.offset + array.length)
    packed = _bytes(owner, array, buffer, (positions.stop + 7) // 8)
    return Decoded(len(positions), lambda rows: _unpack(packed, positions[rows], inverted))


def _absent(owner: object, array: _Array) -> Decoded | None:
    has_nulls = array.null_count and array.buffers[0]  # a count of -1 is one not yet made
    return _bits(owner, array, 0, inverted=True) if has_nulls else None


def _numbers(dtype: np.dtype[Any], owner: object, array: _Array) -> Chunk:
    values = _bytes(owner, array, 1, (array.offset + array.length) * dtype.itemsize).view(dtype)
    return Chunk(values[array.offset :], _absent(owner, array))


def _bools(owner: object, array: _Array) -> Chunk:
    return Chunk(_bits(owner, array, 1), _absent(owner, array))


def _ticks(stored: str, dtype: np.dtype[Any], owner: object, array: _Array) -> Chunk:
    return _numbers(np.dtype(stored), owner, array)._replace(encode=ticks.encoder(dtype))


def _text(offset_type: np.dtype[Any], owner: object, array: _Array) -> Chunk:
    size = (array.offset + array.length + 1) * offset_type.itemsize
    offsets = _bytes(owner, array, 1, size).view(offset_type)[array.offset :]
    address = array.buffers[2]

    def encode(numbers: NDArray[Any]) -> tuple[None, Any]:
        return None, text.between_offsets(address, offsets[numbers[0] : numbers[-1] + 2])

    return Chunk(row_numbers((array.length,)), _absent(owner, array), encode)


def _text_views(owner: object, array: _Array) -> Chunk:
    """Each is four int32: a length, then up to 12 bytes or a prefix, a buffer and an offset."""
    views = _bytes(owner, array, 1, 16 * (array.offset + array.length)).view(np.int32)
    views = views.reshape(-1, 4)[array.offset :]
    buffers = np.array([it or 0 for it in array.buffers[2 : array.n_buffers - 1]] or [0], np.intp)
    absent = _absent(owner, array)

    def encode(numbers: NDArray[Any]) -> tuple[None, Any]:
        lengths, _, buffer, offset = views[run_of(numbers)].T
        if absent is not None:  # under a null, a view may be anything
            lengths = np.where(absent[run_of(numbers)], 0, lengths)
        inline = views.ctypes.data + 4 + 16 * numbers
        addresses = np.where(lengths <= 12, inline, buffers.take(buffer, mode="clip") + offset)
        return None, text.at_addresses(addresses, lengths)

    return Chunk(row_numbers((array.length,)), absent, encode)


def _nulls(rows: int, dtype: np.dtype[Any]) -> Chunk:
    return Chunk(np.broadcast_to(dtype.type(0), rows), np.broadcast_to(True, rows))


def _coded(codes_of: Reader, entries_of: Reader, owner: object, array: _Array) -> Chunk:
    codes, entries = codes_of(owner, array), entries_of(owner, array.dictionary[0])
    table = entries.values[:]
    if not len(table):
        return _nulls(array.length, table.dtype)

    def look_up(column: NDArray[Any]) -> Decoded:
        # Under a null, a code may be anything.
        return Decoded(array.length, lambda rows: column.take(codes.values[rows], mode="clip"))

    absent = null_code = codes.absent
    if entries.absent is not None:
        absent = null_entry = look_up(entries.absent[:])
        if null_code is not None:
            absent = Decoded(array.length, lambda rows: null_entry[rows] | null_code[rows])
    if entries.encode and isinstance(entries.values, Decoded):  # text is binned by its codes
        return Chunk(codes.values, absent, text.coder(entries.encode(table)[1]))
    return Chunk(look_up(table), absent, entries.encode)


Reader = Callable[[object, _Array], Chunk]

_NUMBERS = {"c": "i1", "s": "i2", "i": "i4", "l": "i8", "e": "f2", "f": "f4", "g": "f8"}
_NUMBERS |= {"C": "u1", "S": "u2", "I": "u4", "L": "u8"}

# Dates, then times of day, timestamps and durations: how each is stored, and what it counts.
_UNITS = {"s": "s", "m": "ms", "u": "us", "n": "ns"}
_TIMES = {"tdD": ("i4", "M8[D]"), "tdm": ("i8", "M8[ms]")}
_TIMES |= {f"tt{k}": ("i4" if k in "sm" else "i8", f"m8[{unit}]") for k, unit in _UNITS.items()}
_TIMES |= {f"ts{k}": ("i8", f"M8[{unit}]") for k, unit in _UNITS.items()}
_TIMES |= {f"tD{k}": ("i8", f"m8[{unit}]") for k, unit in _UNITS.items()}

# For each format: the type of its values, and how to read a chunk.
_FORMATS: dict[str, tuple[np.dtype[Any], Reader]] = {
    **{code: (np.dtype(it), partial(_numbers, np.dtype(it))) for code, it in _NUMBERS.items()},
    **{
        code: (np.dtype(it), partial(_ticks, stored, np.dtype(it)))
        for code, (stored, it) in _TIMES.items()
    },
    "u": (TEXT, partial(_text, np.dtype("i4"))),
    "U": (TEXT, partial(_text, np.dtype("i8"))),
    "vu": (TEXT, _text_views),
    "b": (np.dtype(bool), _bools),
    "n": (np.dtype(float), lambda _, array: _nulls(array.length, np.dtype(float))),
}


def _format(schema: _Schema) -> tuple[np.dtype[Any], Reader] | None:
    # A timestamp's zone follows a colon. It is only for display: the ticks are in UTC.
    own = _FORMATS.get(schema.format.decode(errors="replace").partition(":")[0])
    if not own or not schema.dictionary:
        return own
    entries = _format(schema.dictionary[0])
    return entries and (entries[0], partial(_coded, own[1], entries[1]))


def read(source: Any) -> tuple[np.dtype[Any], list[Chunk]] | None:
    """The type and the chunks of a column of numbers, bools, text or times, or else None."""
    if hasattr(source, "__arrow_c_array__"):
        capsules = source.__arrow_c_array__()
        found = _format(_Schema.from_address(_capsule_pointer(capsules[0], b"arrow_schema")))
        array = _Array.from_address(_capsule_pointer(capsules[1], b"arrow_array"))
        return found and (found[0], [found[1](capsules, array)])
    capsule = source.__arrow_c_stream__()
    stream = _Stream.from_address(_capsule_pointer(capsule, b"arrow_array_stream"))
    schema = _Received(stream, stream.get_schema, _Schema())
    if not (found := _format(schema.struct)):
        return None
    chunks = []
    while (received := _Received(stream, stream.get_next, _Array())).struct.release:
        chunks.append(found[1](received, received.struct))
    return found[0], chunks
