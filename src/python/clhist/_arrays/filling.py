"""Gives columns to a histogram's cells."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._devices import warn_of_fallback
from .._engine.handles import Cells
from .._engine.pace import Pace
from .blocks import Part, blocks
from .chunks import Column


def _kept(where: Part) -> NDArray[Any]:
    """0, NaN and null reject a row."""
    flags, absent = where
    if flags.itemsize == 1 and absent is None:
        return flags
    kept: NDArray[np.bool_] = abs(flags) > 0 if flags.dtype.kind == "f" else flags != 0
    return kept if absent is None else kept & ~absent


def fill(
    cells: Cells,
    pace: Pace,
    coordinates: Sequence[Column],
    weights: Column | None = None,
    values: Column | None = None,
    where: Column | None = None,
) -> None:
    """The columns have one shape. A null in any but `where` makes its row missing."""
    data = [*coordinates, *filter(None, (weights, values))]
    makes_flags = sum(column.has_nulls for column in data) > 1 or (
        where is not None and (where.has_nulls or where.dtype.itemsize > 1)
    )
    rank, rows_left = len(coordinates), data[0].size
    for parts in blocks([*data, where] if where else data, pace, bounded=makes_flags):
        mask = _kept(parts.pop()) if where else None
        arrays = [array for array, _ in parts]
        nulls = [absent for _, absent in parts if absent is not None]
        rows_left -= len(arrays[0])
        is_filled = cells.fill(
            arrays[:rank],
            arrays[rank] if weights else None,
            arrays[-1] if values else None,
            mask,
            functools.reduce(np.logical_or, nulls) if nulls else None,
            rows_left,
        )
        assert is_filled
    warn_of_fallback(data[0].size)
