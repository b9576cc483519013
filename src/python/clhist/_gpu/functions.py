"""The package's own functions, on GPU arrays. Each takes the first of those as `like`."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple
from numpy.typing import NDArray

from .._engine import library as c
from .._engine.handles import Cells, edges_axis
from .._numpy_like.edges import LeftToNumPy
from . import edges as binning
from . import library as cuda
from . import work
from .cards import card_for
from .views import View, loops_over, offsets_in

if TYPE_CHECKING:
    from .._numpy_like.edges import Binning

_WIDEST = {"f": "float64", "i": "int64", "u": "uint64", "b": "uint64"}


def distinct(like: View, a: Any, weights: Any, exact: bool) -> tuple[Any, Any]:
    context, weighted = card_for(like.gpu).context, weights is not None
    dtype = work.beside(like, a).type.dtype
    axes = [(c.AXIS_DISTINCT, 0, 0, 0)]
    cells = Cells(context.pointer, axes, weighted, exact and weighted, sparse=True)
    work.fill_arrays(like, cells, [a, weights, None, None])
    count = cells.size()
    values = work.read(like, cells, "distinct", count, _WIDEST[dtype.kind])
    return like.kind.converted(values, dtype), work.read_cells(like, cells, count, not weighted)


def _fill_tables(
    like: View, cells_for: Callable[[int], Cells], views: list[View], axis: int
) -> list[Cells]:
    """The lines along `axis`, in order, as tables of evenly spaced lines."""
    shape = views[0].shape
    others = [index for index in range(len(shape)) if index != axis]
    *outer, lines = loops_over(views, others)
    if outer and like.kind.has_operations:
        views = [work.packed(like, view, shape, [*others, axis]) for view in views]
        return _fill_tables(like, cells_for, views, len(others))
    tables = []
    try:
        for offsets in offsets_in(outer, len(views)):
            arrays = [
                view.described(
                    offset, (lines.length, shape[axis]), (step, view.all_strides()[axis])
                )
                for view, offset, step in zip(views, offsets, lines.strides)
            ]
            tables.append(cells_for(lines.length))
            weights = arrays[1] if len(arrays) > 1 else None
            cuda.histogram_fill_along(tables[-1].pointer, arrays[0], weights, 1, like.stream)
    finally:
        card_for(like.gpu).hold(views)
    return tables


def histogram_along(
    like: View, a: Any, bins: Any, limits: Any, weights: Any, axis: int, exact: bool
) -> tuple[Any, Any]:
    weighted = weights is not None
    views = [work.beside(like, array) for array in ((a, weights) if weighted else (a,))]
    shape = tuple(views[0].shape)
    if tuple(views[-1].shape) != shape:
        raise ValueError(f"weights of shape {(*views[-1].shape,)} do not match {shape}")
    axis = normalize_axis_index(axis, len(shape))
    try:
        found = binning.for_histogram(like, views[0], bins, limits, weighted)
    except LeftToNumPy as reason:
        raise ValueError(f"these bins cannot be used on a GPU: {reason}") from None
    result_shape = *shape[:axis], *shape[axis + 1 :], found.axis[1]

    def cells_for(lines: int) -> Cells:
        axes = [(c.AXIS_INTEGER, lines, 0, lines - 1), found.axis]
        return Cells(card_for(like.gpu).context.pointer, axes, weighted, exact and weighted)

    if not math.prod(result_shape):
        empty = np.zeros(result_shape, np.float64 if weighted else np.int64)
        return like.kind.from_host(like, empty), found.edges(like, cells_for(1), 1)
    tables = _fill_tables(like, cells_for, views, axis)
    parts = [work.read_cells(like, table, table.size(), not weighted) for table in tables]
    cells = parts[0] if len(parts) == 1 else np.concatenate(parts)
    return cells.reshape(result_shape), found.edges(like, tables[0], 1)


def _finite_extremes(like: View, samples: View) -> NDArray[Any]:
    count, *limits = work.finite_range(like, samples)
    dtype = samples.type.dtype
    return np.array(limits if count else [], dtype if dtype.kind == "f" else np.float64)


def histogramdd_along(
    like: View,
    samples: Sequence[Any],
    weights: Any,
    axis: Any,
    density: bool,
    ranges: Sequence[Any],
    binning_for: Callable[[NDArray[Any], int], Binning],
) -> tuple[Any, list[Any]]:
    """`binning_for` takes values with the range of the samples that have this number."""
    views = [work.beside(like, array) for array in samples]
    found = [
        binning_for(np.empty(0) if limits is not None else _finite_extremes(like, view), index)
        for index, (view, limits) in enumerate(zip(views, ranges))
    ]
    axes = [even or edges_axis(edges) for edges, even in found]
    weighted = weights is not None
    views += [work.beside(like, weights)] if weighted else []
    shape = np.broadcast_shapes(*(tuple(view.shape) for view in views))
    summed = normalize_axis_tuple(range(len(shape)) if axis is None else axis, len(shape))
    kept = [length for index, length in enumerate(shape) if index not in summed]
    result_shape, lines = (*kept, *(len(edges) - 1 for edges, _ in found)), math.prod(kept)
    if lines > 1:
        if not like.kind.has_operations:
            raise TypeError("keeping axes apart needs the arrays of PyTorch, CuPy or JAX")
        outer = [1 if index in summed else length for index, length in enumerate(shape)]
        numbers = np.arange(lines, dtype=np.int32).reshape(outer)
        views.insert(0, work.beside(like, like.kind.from_host(like, numbers)))
        axes.insert(0, (c.AXIS_INTEGER, lines, 0, lines - 1))
    views = [view.broadcast(shape) for view in views]
    tally = Cells(card_for(like.gpu).context.pointer, axes, weighted)
    work.fill(like, tally, views[: len(axes)], views[-1] if weighted else None)
    cells = work.read_cells(like, tally, tally.size(), not weighted)
    cells = (cells if lines else cells[:0]).reshape(result_shape)
    if density:
        volumes = functools.reduce(np.multiply.outer, [np.diff(edges) for edges, _ in found])
        totals = cells.sum(tuple(range(-len(found), 0))).reshape((*kept, *[1] * len(found)))
        cells = cells / like.kind.from_host(like, volumes.astype(np.float64)) / totals
    return cells, [like.kind.from_host(like, edges) for edges, _ in found]
