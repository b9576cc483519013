"""Walks columns of any layout together, in blocks that the library can read where they lie."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._engine import library as c
from .._engine.pace import Pace
from .chunks import Chunk, Column, Decoded, Encode

BLOCK_ROWS = 1 << 20  # the most that are converted, gathered or decoded at a time

# For each dtype that the engine can take, the engine's own that holds the same values.
ENGINE_DTYPES = {dtype.newbyteorder(order): dtype for dtype in c.TYPE_CODES for order in ("<", ">")}


class Part(NamedTuple):
    """A block of one chunk."""

    values: NDArray[Any]
    absent: NDArray[np.bool_] | None
    encode: Encode | None


def engine_typed(array: NDArray[Any]) -> NDArray[Any]:
    return array.astype(ENGINE_DTYPES[array.dtype], copy=False)


def _aligned(columns: Sequence[Column]) -> Iterator[tuple[list[Chunk], list[Any]]]:
    """Runs of rows in one chunk of every column: those chunks, and each one's values and nulls."""
    whole = [array for column in columns for array in column.chunks[0][:2]]
    if all(len(it.chunks) == 1 for it in columns) and Decoded not in map(type, whole):
        yield [column.chunks[0] for column in columns], whole
        return
    indices, starts = [0] * len(columns), [0] * len(columns)
    row, rows = 0, columns[0].size
    while row < rows:
        chunks = [column.chunks[index] for column, index in zip(columns, indices)]
        ends = [start + chunk.values.size for start, chunk in zip(starts, chunks)]
        is_decoded = any(isinstance(array, Decoded) for chunk in chunks for array in chunk)
        stop = min(*ends, row + BLOCK_ROWS if is_decoded else rows)
        yield (
            chunks,
            [
                None if array is None else array[row - start : stop - start]
                for start, chunk in zip(starts, chunks)
                for array in chunk[:2]
            ],
        )
        row = stop
        for position, end in enumerate(ends):
            if end == row:
                indices[position], starts[position] = indices[position] + 1, row


def _flat(arrays: list[NDArray[Any]]) -> Iterator[Sequence[NDArray[Any]]]:
    """NumPy joins the axes that it can, and gathers or converts the rest a block at a time."""
    if all(it.dtype in c.TYPE_CODES and (it.ndim == 1 or it.flags.c_contiguous) for it in arrays):
        yield [array.reshape(-1) for array in arrays]
        return
    iterator = np.nditer(
        arrays,
        ["external_loop", "buffered", "grow_inner", "zerosize_ok"],
        op_dtypes=[ENGINE_DTYPES[array.dtype] for array in arrays],
        buffersize=min(BLOCK_ROWS, arrays[0].size),
    )
    for step in iterator:
        block: Any = step if len(arrays) > 1 else [step]
        yield block


def blocks(columns: Sequence[Column], pace: Pace, bounded: bool = False) -> Iterator[list[Part]]:
    """A part of each column, valid until the next is taken. `bounded` keeps to BLOCK_ROWS."""
    for chunks, run in _aligned(columns):
        for flat in _flat([array for array in run if array is not None]):
            rows = len(flat[0])
            # To the library a stride of 0 means packed, so a broadcast value has to be written out.
            is_short = bounded or not all(array.strides[0] for array in flat)
            short = (slice(row, row + BLOCK_ROWS) for row in range(0, rows, BLOCK_ROWS))
            for part in short if is_short else pace.slices(rows):
                cut = (it[part] if it.strides[0] else it[part].copy() for it in flat)
                arrays: list[Any] = [None if array is None else next(cut) for array in run]
                yield list(map(Part, arrays[::2], arrays[1::2], [it.encode for it in chunks]))


def present(column: Column, pace: Pace) -> Iterator[NDArray[Any]]:
    """The values that are not null, in blocks, for what takes no mask."""
    for ((values, absent, _),) in blocks([column], pace, bounded=column.has_nulls):
        yield values if absent is None else values[~absent]
