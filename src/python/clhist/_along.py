"""A histogram of each line of an array."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, SupportsIndex

import numpy as np
from numpy.lib.array_utils import normalize_axis_index
from numpy.typing import ArrayLike, NDArray

from ._arrays import filling
from ._arrays.blocks import engine_typed, present
from ._arrays.chunks import Column
from ._arrays.sources import numeric, without_nulls
from ._axes import Edges
from ._devices import DeviceChoice, context_for
from ._engine import library as c
from ._engine.handles import Cells, Context, array_struct
from ._engine.pace import Pace
from ._gpu import functions as gpu
from ._gpu.kinds import first_on_gpu
from ._numpy_like.edges import extremes, histogram_edges


def _for_edges(context: Context, samples: Column, bins: Any, limits: Any) -> NDArray[Any]:
    """An array from which NumPy would make the edges of the samples that are not null."""
    if samples.plain is not None:
        return samples.plain
    blocks = filter(len, present(samples, Pace(context, is_quick=True)))
    parts = []
    if isinstance(bins, str):
        parts = [block.astype(samples.dtype) for block in blocks]
    elif limits is None:
        parts = [np.array(extremes(context, block), samples.dtype) for block in blocks]
    return np.concatenate([np.empty(0, samples.dtype), *parts])


def _fill_tables(
    create: Callable[[int], Cells], pace: Pace, tables: list[NDArray[Any]]
) -> Iterator[NDArray[Any]]:
    """`tables` are the samples and any weights, with a row for each line."""
    lines, length = tables[0].shape
    weighted = len(tables) > 1
    # Slices follow the memory: some whole lines or, if they are interleaved, a part of each.
    is_interleaved = abs(tables[0].strides[0]) < abs(tables[0].strides[1])
    for group in [slice(0, lines)] if is_interleaved else pace.slices(lines, length):
        count = group.stop - group.start
        cells = create(count)
        for part in pace.slices(length, count):
            arrays = [array_struct(engine_typed(table[group, part])) for table in tables]
            c.histogram_fill_along(cells.pointer, arrays[0], arrays[1] if weighted else None, 1)
        yield cells.values() if weighted else cells.counts()


def _fill_arrays(
    create: Callable[[int], Cells], pace: Pace, arrays: list[NDArray[Any]]
) -> NDArray[Any]:
    """The lines run along the last axis. Joining the others may copy, so it is done in slices."""
    first = arrays[0]
    rows_each = math.prod(first.shape[1:])
    results: list[NDArray[Any]] = []
    for part in pace.slices(len(first), rows_each) if first.ndim > 2 else [slice(None)]:
        shape = math.prod(first[part].shape[:-1]), first.shape[-1]
        results += _fill_tables(create, pace, [array[part].reshape(shape) for array in arrays])
    return results[0] if len(results) == 1 else np.concatenate(results)


def _fill_columns(cells: Cells, pace: Pace, axis: int, columns: list[Column]) -> NDArray[Any]:
    """For columns with nulls or chunks, which are filled with the number of each row's line."""
    shape = columns[0].shape
    outer = (*shape[:axis], 1, *shape[axis + 1 :])
    line = np.broadcast_to(np.arange(math.prod(outer), dtype=np.uint32).reshape(outer), shape)
    weights = columns[1] if len(columns) > 1 else None
    filling.fill(cells, pace, [Column.of(line), columns[0]], weights)
    return cells.values() if len(columns) > 1 else cells.counts()


def histogram_along(
    a: ArrayLike,
    bins: str | SupportsIndex | ArrayLike = 10,
    range: Sequence[float] | None = None,
    weights: ArrayLike | None = None,
    *,
    axis: int = -1,
    device: DeviceChoice = None,
    exact: bool = False,
) -> tuple[NDArray[Any], NDArray[Any]]:
    """Makes a histogram of each line along `axis`, and returns them with their edges.

    All have the edges that `histogram` gives the whole array, less its nulls. The cells, int64
    counts or float64 sums, have the shape of the other axes and then the bins.
    """
    if like := first_on_gpu(a, weights):
        return like.kind.run(like, gpu.histogram_along, like, a, bins, range, weights, axis, exact)
    context, samples, weighted = context_for(device), numeric(a, "samples"), weights is not None
    columns = [samples, numeric(weights, "weights")] if weighted else [samples]
    if columns[-1].shape != samples.shape:
        raise ValueError(f"weights of shape {columns[-1].shape} do not match {samples.shape}")
    axis = normalize_axis_index(axis, len(samples.shape))
    outer = samples.shape[:axis] + samples.shape[axis + 1 :]
    lines, bins = math.prod(outer), without_nulls(bins, "edges")
    for_edges = _for_edges(context, samples, bins, range)
    edges, even_axis = histogram_edges(context, for_edges, bins, range, weighted)
    sample_axis = even_axis or Edges(edges)._described()
    if not lines:
        return np.zeros((*outer, len(edges) - 1), np.float64 if weighted else np.int64), edges

    def create(count: int) -> Cells:
        axes = [(c.AXIS_INTEGER, count, 0, count - 1), sample_axis]
        return Cells(context.pointer, axes, weighted, exact and weighted)

    if lines * (len(edges) - 1) > c.MAX_DENSE_CELLS:
        create(lines)  # for its error, before any slice is filled
    pace = Pace(context, is_quick=not exact)
    arrays = [column.plain for column in columns if column.plain is not None]
    if len(arrays) == len(columns):
        cells = _fill_arrays(create, pace, [np.moveaxis(array, axis, -1) for array in arrays])
    else:
        cells = _fill_columns(create(lines), pace, axis, columns)
    return cells.reshape(*outer, -1), edges
