"""Turns NumPy arrays of any layout into what the library reads, without copying them whole."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from ctypes import c_int64, c_uint64
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _library as c

BLOCK_ROWS = 1 << 20
EXACT_INTEGERS = 2**53  # float64 holds every whole number up to here

# For each dtype that the engine can take, the engine's own that holds the same values.
ENGINE_DTYPES = {
    **{np.dtype(order + dtype.str[1:]): dtype for dtype in c.TYPE_CODES for order in "<>"},
    **{np.dtype(order + "f2"): np.dtype("f4") for order in "<>"},
    np.dtype(bool): np.dtype("u1"),
}


def numeric(values: Any, what: str) -> NDArray[Any]:
    array = np.asarray(values)
    if array.dtype not in ENGINE_DTYPES:
        raise TypeError(f"{what} must be integers or floats of up to 64 bits, not {array.dtype}")
    return array


def masked_rows(arrays: Iterable[Any]) -> NDArray[np.bool_] | None:
    """Where any of the arrays is masked, or None if none has a mask."""
    masked = None
    for array in arrays:
        # Asking for the attribute first saves most callers the import of numpy.ma.
        if hasattr(array, "_mask") and np.ma.is_masked(array):
            masked = array.mask if masked is None else masked | array.mask
    return masked


def _buffered(arrays: Sequence[NDArray[Any]]) -> Iterator[Sequence[NDArray[Any]]]:
    """NumPy joins the axes that it can, and gathers or converts the rest a block at a time."""
    iterator = np.nditer(
        arrays,
        ["external_loop", "buffered", "grow_inner", "zerosize_ok"],
        op_dtypes=[ENGINE_DTYPES[array.dtype] for array in arrays],
        buffersize=BLOCK_ROWS,
    )
    for step in iterator:
        block: Any = step if len(arrays) > 1 else [step]
        if all(column.strides[0] for column in block):
            yield block
            continue
        # To the library a stride of 0 means packed, so a broadcast value has to be written out.
        for start in range(0, len(block[0]), BLOCK_ROWS):
            parts = (column[start : start + BLOCK_ROWS] for column in block)
            yield [part if part.strides[0] else part.copy() for part in parts]


def in_place(arrays: Sequence[NDArray[Any]]) -> list[NDArray[Any]] | None:
    """Arrays of one shape as 1-D views that the library can read, in the simple cases."""
    columns = []
    for array in arrays:
        if array.ndim != 1:
            if not array.flags.c_contiguous:
                return None
            array = array.reshape(-1)
        if array.dtype not in c.TYPE_CODES:
            if array.dtype.kind != "b":
                return None
            array = array.view(np.uint8)
        if not array.strides[0] and array.size:
            return None
        columns.append(array)
    return columns


def blocks(arrays: Sequence[NDArray[Any]]) -> Iterable[Sequence[NDArray[Any]]]:
    """Arrays of one shape as batches of columns. A batch is valid until the next is taken."""
    columns = in_place(arrays)
    return _buffered(arrays) if columns is None else [columns]


def whole_array(array: NDArray[Any]) -> c.Array:
    """Describes an array of any rank, and keeps it alive. Only a foreign dtype is copied."""
    if array.ndim > c.MAX_RANK:
        raise ValueError(f"an array may have {c.MAX_RANK} dimensions, not {array.ndim}")
    dtype = ENGINE_DTYPES[array.dtype]
    array = array.view(dtype) if array.dtype.kind == "b" else array.astype(dtype, copy=False)
    shape, strides = (c_uint64 * array.ndim)(*array.shape), (c_int64 * array.ndim)(*array.strides)
    described = c.Array(array.ctypes.data, c.TYPE_CODES[dtype], array.ndim, shape, strides)
    described.owner = array
    return described
