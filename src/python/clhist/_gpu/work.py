"""Fills, ranges and results on the GPU and the stream of a call's first array, `like`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from .._engine import library as c
from .._engine.handles import Cells, Context
from .._native import extremes_on_gpu
from . import library as cuda
from .cards import card_for
from .kinds import first_on_gpu
from .views import View, loops_over, offsets_in

MOST_LAUNCHES = 64  # an array whose layout needs more is packed first, if its library can

ColumnTuple = tuple[int, int, int]


def beside(like: View, array: Any) -> View:
    """Another array of the same call. A single number from the host goes to the GPU."""
    if array is like.array:
        return like
    view = first_on_gpu(array)
    if view is None and like.kind.has_operations and np.ndim(array) == 0:
        view = like.kind.view(like.kind.from_host(like, np.asarray(array)))
    if view is None or (view.gpu != like.gpu and view.size):
        other = "the host" if view is None else f"GPU {view.gpu}"
        raise ValueError(f"the arrays are on two devices: GPU {like.gpu} and {other}")
    if view.stream != like.stream:
        cuda.context_follow(card_for(like.gpu).context.pointer, view.stream)
    return view


def packed(like: View, view: View, shape: Sequence[int], order: Sequence[int]) -> View:
    return beside(like, view.kind.packed(view.array, shape, order))


def _runs(like: View, views: list[View]) -> tuple[int, list[list[ColumnTuple]]]:
    """The arrays, of one shape, as runs of evenly spaced values: their length, and each run's
    columns. Any copies that this takes replace the originals in `views`."""
    columns = [(view.address, view.type.code, 0) for view in views if view.strides is None]
    if len(columns) == len(views) or not views[0].size:
        return views[0].size, [columns] if views[0].size else []
    shape, strides = views[0].shape, views[0].all_strides()
    if len(shape) == 1 and all(steps := [view.all_strides()[0] for view in views]):
        return shape[0], [[(it.address, it.type.code, step) for it, step in zip(views, steps)]]
    order = sorted(range(len(shape)), key=lambda axis: -abs(strides[axis]))
    outer = loops_over(views, order)
    inner = max(outer, key=lambda loop: (all(loop.strides), loop.length))
    outer.remove(inner)
    is_scattered = views[0].size // inner.length > MOST_LAUNCHES and like.kind.has_operations
    # To the library a stride of 0 means packed, so a repeated value has to be written out.
    if is_scattered or not all(inner.strides):
        views[:] = [packed(like, view, shape, order) for view in views]
        return views[0].size, [[(view.address, view.type.code, 0) for view in views]]
    return inner.length, [
        [(view.address + at, view.type.code, s) for view, at, s in zip(views, ats, inner.strides)]
        for ats in offsets_in(outer, len(views))
    ]


def fill(
    like: View,
    cells: Cells,
    coordinates: list[View],
    weights: View | None = None,
    values: View | None = None,
    where: View | None = None,
) -> None:
    """The views have one shape."""
    views, rank = [*coordinates, *filter(None, (weights, values, where))], len(coordinates)
    rows, runs = _runs(like, views)
    left = views[0].size
    try:
        for run in runs:
            left -= rows
            cells.fill_from_gpu(
                like.stream,
                rows,
                left,
                run[:rank],
                run[rank] if weights else None,
                run[rank + bool(weights)] if values else None,
                run[-1] if where else None,
            )
    finally:
        card_for(like.gpu).hold(views)


def _of_one_shape(like: View, views: list[View | None]) -> list[Any]:
    """Only single numbers are broadcast."""
    shapes = {tuple(view.shape) for view in views if view and view.shape} or {()}
    if len(shapes) > 1:
        raise ValueError(f"the arrays differ in shape: {', '.join(map(str, sorted(shapes)))}")
    (shape,) = shapes
    order = range(len(shape))
    return [packed(like, it, shape, order) if it and shape and not it.shape else it for it in views]


def _mask(like: View, where: View | None) -> View | None:
    """0 and NaN reject a row."""
    if where is None or where.type.size == 1:
        return where
    if not where.kind.has_operations:
        raise TypeError("where= must be bool, or one byte a value")
    return beside(like, abs(where.array) > 0 if where.type.dtype.kind == "f" else where.array != 0)


def fill_arrays(like: View, cells: Cells, arrays: Sequence[Any]) -> None:
    """As Histogram.fill() takes them: the coordinates, and then weights, values and where."""
    views: list[Any] = [None if it is None else beside(like, it) for it in arrays]
    if len(views) - views.count(None) > 1:
        views = _of_one_shape(like, views)
    fill(like, cells, views[:-3], views[-3], views[-2], _mask(like, views[-1]))


def _as_table(like: View, view: View, rank: int) -> View:
    """With at most `rank` dimensions and no value repeated, or else in C order."""
    if view.strides is None:
        return view
    axes = range(len(view.shape))
    is_packed = loops_over([view], axes) == [(view.size, (view.type.size,))]
    if is_packed or (len(axes) <= rank and all(view.all_strides())):
        return view
    return packed(like, view, view.shape, axes)


def fill_across(like: View, cells: Cells, arrays: Sequence[Any], axis: int, bins: int) -> None:
    """As fill_arrays(), where the last dimension of the weights goes across an axis."""
    *others, table, values, where = [None if it is None else beside(like, it) for it in arrays]
    assert table
    if not bins or tuple(table.shape[-1:]) != (bins,):
        raise ValueError(f"weights of shape {(*table.shape,)} do not go across {bins} bins")
    table = _as_table(like, table, 2)
    steps = table.strides if table.strides and len(table.shape) == 2 else (0, 0)
    place = table.gpu, table.stream, table.address
    rows = View(table.kind, table.array, *place, table.type, table.shape[:-1], None)
    views = _of_one_shape(like, [*others, rows, values, _mask(like, where)])
    if views[-3] is not rows:
        raise ValueError("the weights need a row for each sample")
    views = [view and _as_table(like, view, 1) for view in views]
    columns = [
        it and (it.address, it.type.code, it.strides[0] if it.strides and len(it.shape) == 1 else 0)
        for it in views
    ]
    weights, across = (table.address, table.type.code, steps[0]), (axis, bins, steps[1])
    try:
        cells.fill_from_gpu(
            like.stream, rows.size, 0, columns[:-3], weights, columns[-2], columns[-1], across
        )
    finally:
        card_for(like.gpu).hold([table, *filter(None, views)])


def moved(like: View, cells: Cells) -> Context:
    """Gives the cells to the GPU's context, which is returned."""
    there = card_for(like.gpu).context
    cells.move_to_gpu(there.pointer)
    return there


def finite_range(like: View, samples: View) -> tuple[int, float, float]:
    """The number of finite samples, and their limits, rounded outward. It waits."""
    views, context = [samples], card_for(like.gpu).context
    rows, runs = _runs(like, views)
    return extremes_on_gpu(context.pointer, like.stream, rows, [column for (column,) in runs])


def read(like: View, cells: Cells, what: str, length: int, dtype: str, *details: int) -> Any:
    """The "counts", "values", "variances" or "distinct" values, as the caller's kind."""
    if not like.kind.has_operations:
        return getattr(cells, what)(*details)
    array, address = like.kind.new_array(like, length, dtype)
    cells.read_to_gpu(like.stream, what, address, length, *details)
    like.kind.written(like)
    return array


def read_cells(like: View, cells: Cells, length: int, counts: bool) -> Any:
    if counts:
        return read(like, cells, "counts", length, "int64")
    return read(like, cells, "values", length, "float64")


def summaries(like: View, samples: View, kept: Sequence[int]) -> Any:
    """The library's records, on the host, one for each place on the kept axes."""
    shape, strides = samples.shape or (1,), samples.all_strides() or (0,)
    records = np.empty([shape[axis] for axis in kept], np.dtype(c.Summary))
    bits = sum(1 << axis for axis in range(len(shape)) if axis not in kept)
    output = records.ctypes.data, records.size
    described = samples.described(0, shape, strides)
    cuda.reduce(card_for(like.gpu).context.pointer, described, bits, *output, like.stream)
    return records
