"""Gives columns to a histogram's cells."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from ctypes import addressof
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._devices import warn_of_fallback
from .._engine import library as c
from .._engine.handles import Cells, column_struct
from .._engine.pace import Pace
from .bfloat16 import for_numpy
from .blocks import Part, blocks, engine_typed
from .chunks import Chunk, Column, row_numbers, run_of


class Across(NamedTuple):
    """Many weights for each row. The column of weights then holds row numbers of this table."""

    axis: int
    table: NDArray[Any]
    is_in_runs: bool

    @staticmethod
    def of(axis: int, weights: Column) -> tuple[Across, Column]:
        """`weights` is one array, whose last dimension goes across the axis."""
        values, absent, _ = weights.chunks[0]
        shape, table = (
            weights.shape[:-1],
            values[:] if len(weights.chunks) == 1 else weights.joined(),
        )
        nulls = None if absent is None else np.asarray(absent[:].any(-1))
        across = Across(axis, table.reshape(-1, weights.shape[-1]), len(shape) == 1)
        return across, Column(weights.dtype, shape, [Chunk(row_numbers(shape), nulls)])

    def rows(self, numbers: NDArray[Any]) -> NDArray[Any]:
        rows = engine_typed(self.table[run_of(numbers) if self.is_in_runs else numbers])
        return rows if all(rows.strides) else rows.copy()  # to the library, 0 means packed


def _kept(where: Part) -> NDArray[Any]:
    """0, NaN and null reject a row."""
    flags, absent, _ = where
    if flags.itemsize == 1 and absent is None:
        return flags
    flags = for_numpy(flags)
    kept: NDArray[np.bool_] = abs(flags) > 0 if flags.dtype.kind == "f" else flags != 0
    return kept if absent is None else kept & ~absent


def encoded(part: Part) -> tuple[NDArray[Any] | None, c.Encoding]:
    return part.encode(part.values) if part.encode else (part.values, c.Encoding())


def _fill_encoded(
    cells: Cells, parts: list[Part], others: list[Any], across: Across | None, rows_left: int
) -> None:
    """`others` are the weights, values, mask and nulls, each of which may be None."""
    batch = c.Batch(len(parts[0].values if parts else others[0]), rows_to_follow=rows_left)
    coordinates = [encoded(part) for part in parts]
    if across:
        table = across.rows(others[0])
        others = [table[:, 0], *others[1:]]
        batch.across = c.Across(across.axis, table.shape[1], table.strides[1])
        coordinates.insert(across.axis, (None, c.Encoding()))
    arrays, encodings = zip(*coordinates)
    batch.coordinates = (c.Column * len(arrays))(*map(column_struct, arrays))
    batch.encodings = (c.Encoding * len(arrays))(*encodings)
    batch.weights, batch.values, batch.mask, batch.absent = map(column_struct, others)
    cells.fill_batch(addressof(batch))


def fill(
    cells: Cells,
    pace: Pace,
    coordinates: Sequence[Column],
    weights: Column | None = None,
    values: Column | None = None,
    where: Column | None = None,
    across: Across | None = None,
) -> None:
    """The columns have one shape. A null in any but `where` makes its row missing."""
    data = [*coordinates, *filter(None, (weights, values))]
    makes_flags = sum(column.has_nulls for column in data) > 1 or (
        where is not None and (where.has_nulls or where.dtype.itemsize > 1)
    )
    rank, rows_left = len(coordinates), data[0].size
    if not rows_left:
        return
    for parts in blocks([*data, where] if where else data, pace, bounded=makes_flags):
        mask = _kept(parts.pop()) if where else None
        arrays = [part.values for part in parts]
        nulls = [part.absent for part in parts if part.absent is not None]
        rows_left -= len(arrays[0])
        others: list[Any] = [
            arrays[rank] if weights else None,
            arrays[-1] if values else None,
            mask,
            functools.reduce(np.logical_or, nulls) if nulls else None,
        ]
        if across or any(part.encode for part in parts):
            _fill_encoded(cells, parts[:rank], others, across, rows_left)
        else:
            others.append(rows_left)
            is_filled = cells.fill(arrays[:rank], *others)
            assert is_filled
    warn_of_fallback(data[0].size)
