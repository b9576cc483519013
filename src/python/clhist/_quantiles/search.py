"""Drives the library's passes over arrays on the host or on a GPU."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from ctypes import c_bool, c_void_p
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._arrays.blocks import ENGINE_DTYPES, engine_typed, present
from .._arrays.chunks import Column
from .._engine import library as c
from .._engine.handles import Context
from .._engine.pace import Pace
from .._gpu import work
from .._gpu.cards import card_for
from .._gpu.views import View
from . import library

# A line this long is searched alone, where it lies. Shorter ones go together, so many rows at once.
LONG_LINE, ROWS_TOGETHER = 1 << 18, 1 << 21

_RECORD = np.dtype(library.Quantile)


class Wanted(NamedTuple):
    fractions: NDArray[np.float64]  # flat and packed
    method: str = "linear"


def column_of(array: NDArray[Any]) -> c.Column:
    return c.Column(array.ctypes.data, c.TYPE_CODES[array.dtype], array.strides[0])


def run_passes(
    context: Context,
    wanted: Wanted,
    sample_type: int,
    size: tuple[int, int],
    batches: Callable[[], Iterable[library.Batch]],
    stream: int | None = None,
) -> NDArray[Any]:
    """The library's records, by group and then by quantile. `size` is the groups and the rows."""
    fractions, method = wanted.fractions, library.METHODS.index(wanted.method)
    options = library.Options(sample_type, fractions.size, fractions.ctypes.data, None, method)
    options.groups, options.expected_rows = size
    search, is_done = c_void_p(), c_bool()
    try:
        library.create(context.pointer, options, search)
        records = np.empty((size[0], fractions.size), _RECORD)
        while not is_done:
            for batch in batches():
                if stream is None:
                    library.add(search, batch)
                else:
                    library.add_from_gpu(search, batch, stream)
            library.end_pass(search, is_done)
        library.read(search, records.ctypes.data, records.size)
    finally:
        library.destroy(search)
    return records


def neighbours(records: NDArray[Any], dtype: np.dtype[Any]) -> list[NDArray[Any]]:
    """The samples below and above each quantile."""
    wide = np.float64 if dtype.kind == "f" else np.int64
    return [records[side].view(wide).astype(dtype.type) for side in ("lower", "upper")]


def interpolated(lower: Any, upper: Any, weight: NDArray[np.float64], dtype: Any) -> Any:
    """In NumPy's steps, and so with its rounding."""
    gap = upper - lower
    result = (lower + gap * weight.astype(dtype)).astype(dtype, copy=False)
    return np.subtract(upper, gap * (1 - weight).astype(dtype), out=result, where=weight >= 0.5)


def of_whole(context: Context, wanted: Wanted, array: NDArray[Any]) -> NDArray[Any]:
    column, pace = Column.of(array), Pace(context, is_quick=True)

    def batches() -> Iterator[library.Batch]:
        for values in present(column, pace):
            yield library.Batch(len(values), column_of(values))

    sample_type = c.TYPE_CODES[ENGINE_DTYPES[array.dtype]]
    return run_passes(context, wanted, sample_type, (1, array.size), batches)


def _of_rows(context: Context, wanted: Wanted, table: NDArray[Any]) -> NDArray[Any]:
    values = np.ascontiguousarray(engine_typed(table)).reshape(-1)
    batch = library.Batch(values.size, column_of(values), group_run=table.shape[1])
    size = len(table), table.size
    return run_passes(context, wanted, batch.samples.type, size, lambda: [batch])


def along(
    context: Context, wanted: Wanted, array: NDArray[Any], kept: Sequence[int]
) -> NDArray[Any]:
    """A group for each place on the kept axes. Only a few short lines at a time are copied."""
    lines = np.moveaxis(array, kept, range(len(kept)))
    shape = lines.shape[: len(kept)]
    length = array.size // math.prod(shape)
    if length >= LONG_LINE or length == array.size:
        return np.concatenate([of_whole(context, wanted, lines[at]) for at in np.ndindex(shape)])
    step, parts = ROWS_TOGETHER // length, []
    for first in range(0, math.prod(shape), step):
        places = np.unravel_index(np.arange(first, min(first + step, math.prod(shape))), shape)
        parts.append(_of_rows(context, wanted, lines[places].reshape(-1, length)))
    return np.concatenate(parts)


def _packed_stride(view: View, order: Sequence[int]) -> int:
    """The step from value to value with the axes in this order, or 0 if there is not just one."""
    strides = view.all_strides()
    loops = [(view.shape[axis], strides[axis]) for axis in order if view.shape[axis] > 1]
    is_even = all(outer == n * inner for (_, outer), (n, inner) in pairwise(loops))
    return (loops[-1][1] if loops else view.type.size) if is_even else 0


def on_gpu(wanted: Wanted, view: View, kept: Sequence[int]) -> NDArray[Any]:
    """As along(). An array that no one stride runs through is packed first."""
    groups = math.prod(view.shape[axis] for axis in kept)
    run, stride = view.size // groups if kept else 0, 0
    if kept or view.strides is not None:
        strides = view.all_strides()
        reduced = [axis for axis in range(len(view.shape)) if axis not in kept]
        reduced.sort(key=lambda axis: -abs(strides[axis]))
        if not (stride := _packed_stride(view, [*kept, *reduced])):
            if stride := _packed_stride(view, [*reduced, *kept]):
                run = 1
            else:
                view = work.packed(view, view, view.shape, [*kept, *reduced])
    samples = c.Column(view.address, view.type.code, stride)
    batch = library.Batch(view.size, samples, group_run=run)
    context, size = card_for(view.gpu).context, (groups, view.size)
    return run_passes(context, wanted, view.type.code, size, lambda: [batch], view.stream)
