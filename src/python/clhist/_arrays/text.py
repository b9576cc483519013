"""Strings as the library's dictionaries. An encoding keeps alive the memory that it points to."""

from __future__ import annotations

import sys
from ctypes import c_char_p
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._engine import library as c
from .._engine.handles import column_struct, copy_out
from .chunks import TEXT, Chunk, Column, Decoded, Encode, row_numbers, run_of

BAD_BYTES = "surrogateescape"  # a label from a file or from bytes may not be UTF-8

_NO_BYTES = np.zeros(1, np.uint8)
_LABEL_TYPES = {"b": c.LABELS_BOOL, "f": c.LABELS_REAL, "i": c.LABELS_INTEGER}


def _encoding(labels: c.Labels, *owners: object) -> c.Encoding:
    encoding = c.Encoding(labels)
    encoding.owners = owners
    return encoding


def between_offsets(address: int | None, offsets: NDArray[Any]) -> c.Encoding:
    """Arrow's layout. A column of empty strings may have no bytes at all."""
    address = address or _NO_BYTES.ctypes.data
    labels = c.Labels(c.LABELS_TEXT, len(offsets) - 1, None, address, column_struct(offsets))
    return _encoding(labels, offsets)


def at_addresses(addresses: NDArray[np.intp], lengths: NDArray[Any], *owners: object) -> c.Encoding:
    """An address of 0 is a null."""
    strings = addresses.ctypes.data
    labels = c.Labels(c.LABELS_TEXT, len(addresses), strings, None, column_struct(lengths))
    return _encoding(labels, addresses, lengths, *owners)


def is_null(item: object) -> bool:
    pandas = sys.modules.get("pandas")
    if item is None or (pandas and (item is pandas.NA or item is pandas.NaT)):
        return True
    return isinstance(item, (float, np.floating)) and bool(np.isnan(item))


def _as_bytes(item: object) -> bytes:
    if isinstance(item, (str, bytes)):
        return item.encode(errors=BAD_BYTES) if isinstance(item, str) else item
    raise TypeError(f"labels must be of one type, but {item!r:.60} is among strings")


def of_strings(items: list[Any]) -> c.Encoding:
    """Each is a str, UTF-8 bytes or a null."""
    nulls = []
    try:
        joined = "\0".join(items).encode(errors=BAD_BYTES)
    except TypeError:
        nulls = [type(item) is not str and is_null(item) for item in items]
        joined = b"\0".join([b"" if null else _as_bytes(it) for it, null in zip(items, nulls)])
    data = np.frombuffer(joined + b"\0", np.uint8)
    ends = np.flatnonzero(data == 0)
    if len(ends) > max(1, len(items)):
        raise ValueError("a label cannot hold the character NUL")
    addresses = np.append(0, ends + 1)[: len(items)] + data.ctypes.data
    addresses[np.flatnonzero(nulls)] = 0
    return _encoding(c.Labels(c.LABELS_TEXT, len(items), addresses.ctypes.data), addresses, data)


def of_array(strings: NDArray[Any]) -> c.Encoding:
    """Bytes and ASCII, in a 1-D array of one width, need no pass through Python's objects."""
    if strings.dtype.kind not in "SU" or not strings.dtype.isnative or not strings.nbytes:
        return of_strings(strings.tolist())
    data = np.ascontiguousarray(strings)
    if strings.dtype.kind == "U":
        if (points := data.view(np.uint32)).max() >= 128:
            return of_strings(strings.tolist())
        data = points.astype(np.uint8).view(f"S{strings.itemsize // 4}")
    addresses = data.ctypes.data + data.itemsize * np.arange(len(data))
    return at_addresses(addresses, np.strings.str_len(data), data)


def of_numbers(numbers: NDArray[Any]) -> c.Encoding:
    kind = _LABEL_TYPES.get(numbers.dtype.kind, c.LABELS_INTEGER)
    return _encoding(c.Labels(kind, len(numbers), values=column_struct(numbers)), numbers)


def coder(dictionary: c.Encoding) -> Encode:
    """For a chunk of codes into this dictionary."""
    return lambda codes: (codes, dictionary)


def numbers_of(items: list[Any]) -> NDArray[Any]:
    """Refuses what NumPy would change to give them one type."""
    numbers = np.array(items)
    if numbers.dtype.kind in "USO":
        raise TypeError(f"labels must be all strings, 64-bit integers or bools: {items!r:.80}")
    if numbers.dtype.kind == "f" and numbers.tolist() != items:
        raise ValueError(f"no one type holds all of the labels {items!r:.80}")
    return numbers


def _one_label(label: list[Any], absent: NDArray[np.bool_] | Decoded | None = None) -> Column:
    """For the whole fill. The library then needs no coordinate, and the values only count rows."""
    encoding = of_strings(label)
    return Column(TEXT, (), [Chunk(np.zeros((), np.uint8), absent, lambda _: (None, encoding))])


def _numbers_among_objects(array: NDArray[Any], absent: Any) -> Column:
    nulls = np.array([is_null(item) for item in array.flat], bool).reshape(array.shape)
    if absent is not None:
        nulls |= absent
    present = numbers_of(array[~nulls].tolist())
    numbers = np.zeros(array.shape, present.dtype)
    numbers[~nulls] = present
    return Column.of(numbers, nulls if nulls.any() else None)


def column(array: NDArray[Any], absent: NDArray[np.bool_] | Decoded | None) -> Column:
    """Of an array of strings or objects. Objects that are numbers give a column of numbers."""
    if array.dtype.kind == "O":
        first = next((item for item in array.flat if not is_null(item)), None)
        if not isinstance(first, (str, bytes)):
            return _numbers_among_objects(array, absent)
    if not array.ndim:
        return _one_label([array.item()], absent)
    if array.size and not all(array.strides):  # broadcast, so each string is encoded once
        once = array[tuple(slice(None if stride else 1) for stride in array.strides)]
        codes = np.broadcast_to(np.arange(once.size).reshape(once.shape), array.shape)
        return Column(TEXT, array.shape, [Chunk(codes, absent, coder(of_array(once.ravel())))])
    flat, is_line = array.reshape(-1), array.ndim == 1

    def encode(rows: NDArray[Any]) -> tuple[None, c.Encoding]:
        return None, of_array(flat[run_of(rows) if is_line else rows])

    return Column(TEXT, array.shape, [Chunk(row_numbers(array.shape), absent, encode)])


def read(labels: c.Labels) -> list[Any]:
    """Copies the labels that the library lends."""
    if labels.type == c.LABELS_TEXT and labels.count:
        strings = (c_char_p * labels.count).from_address(labels.strings)
        return [string.decode(errors=BAD_BYTES) for string in strings[:]]
    dtype = np.dtype("f8" if labels.type == c.LABELS_REAL else "i8")
    numbers = copy_out(labels.values.data, dtype, labels.count)
    listed: list[Any] = (numbers != 0 if labels.type == c.LABELS_BOOL else numbers).tolist()
    return listed
