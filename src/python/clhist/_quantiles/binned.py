"""Exact quantiles of values, in each cell of a histogram of other samples."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._arrays.blocks import ENGINE_DTYPES, blocks
from .._arrays.chunks import Column
from .._arrays.sources import numeric, without_nulls
from .._devices import DeviceChoice, context_for
from .._engine import library as c
from .._engine.handles import Cells, Context, edges_axis
from .._engine.pace import Pace
from .._gpu.kinds import first_on_gpu, on_host
from .._numpy_like.edges import LeftToNumPy, for_each_axis, histogramdd_edges
from .._summary import summarize
from . import library, search


def _columns(samples: Any) -> tuple[list[Column], bool]:
    """One for each axis, and whether they came as a list or a table."""
    if isinstance(samples, (list, tuple)) and samples and np.ndim(samples[0]):
        return [numeric(part, "samples") for part in samples], True
    if np.ndim(samples) == 2:
        return [numeric(part, "samples") for part in np.asanyarray(samples).T], True
    return [numeric(samples, "samples")], False


def _binning(context: Context, samples: Column, bins: Any, limits: Any) -> tuple[Any, Any]:
    """The edges as histogramdd() makes them, but that an automatic range skips NaN and nulls."""
    if limits is None and np.ndim(bins) == 0:
        found = summarize(samples, device="host")  # type: ignore[arg-type]
        limits = (float(found.min), float(found.max)) if found.count else (0.0, 1.0)
    bins = without_nulls(bins, "edges")
    edges, axis = histogramdd_edges(context, np.empty(0), np.dtype("f8"), bins, limits)
    return edges, axis or edges_axis(edges)


def _batches(
    context: Context, cells: Cells, columns: list[Column], known: list[NDArray[Any]]
) -> Iterator[library.Batch]:
    """The values are the last column. The first pass puts each block's cells in `known`."""
    cell_type = np.min_scalar_type(-cells.size())
    for index, parts in enumerate(blocks(columns, Pace(context, is_quick=True), bounded=True)):
        *coordinates, values = [search.column_of(part.values) for part in parts]
        rows = len(parts[0].values)
        if index == len(known):
            found = np.empty(rows, np.int64)
            batch = c.Batch(rows, (c.Column * len(coordinates))(*coordinates))
            library.locate_cells(cells.pointer, batch, found.ctypes.data)
            for absent in (part.absent for part in parts if part.absent is not None):
                found[absent] = -1
            known.append(found.astype(cell_type))
        yield library.Batch(rows, values, groups=search.column_of(known[index]))


def binned_quantile(
    samples: ArrayLike,
    values: ArrayLike,
    q: ArrayLike,
    bins: SupportsIndex | ArrayLike | Sequence[SupportsIndex | ArrayLike],
    range: Any = None,
    *,
    method: str = "linear",
    device: DeviceChoice = None,
) -> tuple[Any, Any]:
    """The exact quantiles of `values` in each cell, as float64, and the edges.

    One array of `samples` takes `bins` and `range` as `histogram` does, and gives one array of
    edges; a list or a table of them is as in `histogramdd`. The axes of `q` come first. Rows with
    NaN or a null are left out, and an empty cell is NaN.
    """
    view = first_on_gpu(values)
    samples, values, q, bins, range = on_host((samples, values, q, bins, range))
    fractions = np.array(q, np.float64, order="C")
    if method not in library.METHODS:
        raise ValueError(f"method must be one of {library.METHODS}, not {method!r}")
    context, data = context_for(device), numeric(values, "values")
    columns, are_several = _columns(samples)
    if any(column.shape != data.shape or len(data.shape) != 1 for column in columns):
        raise ValueError("the samples and the values must be 1-D arrays of one length")
    try:
        if not are_several:
            bins, range = [bins], range if np.ndim(range) == 2 else [range]
        each = for_each_axis(bins, len(columns)), for_each_axis(range, len(columns))
        edges, axes = zip(*(_binning(context, *given) for given in zip(columns, *each)))
    except LeftToNumPy as error:
        raise ValueError(f"{error}; give a count and finite limits, or edges") from None
    cells, shape = Cells(context.pointer, list(axes)), [len(it) - 1 for it in edges]
    known: list[NDArray[Any]] = []
    records = search.run_passes(
        context,
        search.Wanted(fractions.reshape(-1), method),
        c.TYPE_CODES[ENGINE_DTYPES[data.dtype]],
        (math.prod(shape), data.size),
        lambda: _batches(context, cells, [*columns, data], known),
    )
    results = [records["value"].T.reshape(*fractions.shape, *shape).copy(), *edges]
    if view:
        results = [view.kind.run(view, view.kind.from_host, view, it) for it in results]
    return results[0], results[1:] if are_several else results[1]
