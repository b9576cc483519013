"""Histograms of several variables over chosen axes of N-D arrays."""

from __future__ import annotations

import functools
import math
import operator
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple
from numpy.typing import ArrayLike, NDArray

from ._arrays import lazy
from ._arrays.bfloat16 import for_numpy
from ._arrays.blocks import engine_typed, present
from ._arrays.sources import numeric, without_nulls
from ._axes import Edges
from ._devices import DeviceChoice, context_for
from ._engine import library as c
from ._engine.handles import Cells, Context, array_struct
from ._engine.pace import Pace
from ._gpu import functions as gpu
from ._gpu.kinds import first_on_gpu, on_host
from ._numpy_like.edges import LeftToNumPy, finite_range, formula_for, histogramdd_edges

if TYPE_CHECKING:
    from ._native import AxisTuple
    from ._numpy_like.edges import Binning


def as_array(given: Any, what: str) -> Any:
    """Dask's array as it is, and any other as NumPy's, masked if it has nulls."""
    if lazy.is_lazy(given):
        return lazy.dask_array().asanyarray(given)
    column = numeric(given, what)
    if column.plain is not None:
        return for_numpy(column.plain)
    if len(column.shape) != 1:
        return np.ma.asanyarray(given)
    nulls = [
        np.zeros(it.values.size, bool) if it.absent is None else it.absent[:]
        for it in column.chunks
    ]
    return np.ma.masked_array(column.joined(), np.concatenate(nulls))


def _extremes(device: DeviceChoice, array: Any) -> NDArray[Any]:
    context, column = context_for(device), numeric(array, "samples")
    blocks = filter(len, present(column, Pace(context, is_quick=True)))
    ranges = [it[1:] for block in blocks if (it := finite_range(context, block))[0]]
    return np.array(ranges, column.dtype if column.dtype.kind == "f" else np.float64).reshape(-1)


def finite_extremes(device: DeviceChoice, array: Any) -> NDArray[Any]:
    """A few values with the range of the finite samples, or none if there are none."""
    if not lazy.is_lazy(array):
        return _extremes(device, array)
    found: NDArray[Any] = lazy.fold_chunks(
        functools.partial(_extremes, device), np.append, [array], None
    )
    return found


def _cut(array: NDArray[Any], axis: int, part: slice) -> NDArray[Any]:
    return array if array.shape[axis] == 1 else array[(*[slice(None)] * axis, part)]


def _fill(cells: Cells, kept: int, arrays: list[NDArray[Any]], weighted: bool) -> None:
    masks = [np.ma.getmaskarray(it) for it in arrays if hasattr(it, "mask")]
    described = [array_struct(engine_typed(np.asarray(array))) for array in arrays]
    absent = array_struct(functools.reduce(np.logical_or, masks)) if masks else c.Array()
    coordinates = described[:-1] if weighted else described
    batch = c.ArrayBatch(kept, (c.Array * len(coordinates))(*coordinates), absent=absent)
    batch.weights = described[-1] if weighted else c.Array()
    c.histogram_fill_arrays(cells.pointer, batch)


def _bin(
    axes: list[AxisTuple], summed: tuple[int, ...], device: DeviceChoice, *arrays: NDArray[Any]
) -> NDArray[Any]:
    """The samples and then any weights have one rank. The axes that are summed keep length 1."""
    context, weighted = context_for(device), len(arrays) > len(axes)
    shape = np.broadcast_shapes(*(array.shape for array in arrays))
    outer = [1 if axis in summed else length for axis, length in enumerate(shape)]
    result_shape, lines = (*outer, *(axis[1] for axis in axes)), math.prod(outer)
    if not (rows := math.prod(shape)):
        return np.zeros(result_shape, np.float64 if weighted else np.int64)
    kept = sum(1 << axis for axis, length in enumerate(outer) if length > 1)
    line_axis: list[AxisTuple] = [(c.AXIS_INTEGER, lines, 0, lines - 1)] if kept else []
    cells = Cells(context.pointer, [*line_axis, *axes], weighted)
    if not summed:
        _fill(cells, kept, list(arrays), weighted)
    else:
        # In slices along the outermost axis that is long enough, so that Ctrl-C is seen.
        pace = Pace(context, is_quick=True)
        cut = max(summed, key=lambda axis: min(shape[axis], rows / pace.rows))
        for part in pace.slices(shape[cut], rows // shape[cut]):
            _fill(cells, kept, [_cut(array, cut, part) for array in arrays], weighted)
    return (cells.values() if weighted else cells.counts()).reshape(result_shape)


def _bin_lazily(
    axes: list[AxisTuple], summed: tuple[int, ...], device: DeviceChoice, *arrays: Any
) -> Any:
    module, rank = lazy.dask_array(), arrays[0].ndim
    new_axes = {rank + index: axis[1] for index, axis in enumerate(axes)}
    operands = [it for array in arrays for it in (module.asanyarray(array), tuple(range(rank)))]
    parts = module.blockwise(
        functools.partial(_bin, axes, summed, device),
        (*range(rank), *new_axes),
        *operands,
        new_axes=new_axes,
        adjust_chunks=dict.fromkeys(summed, 1),
        meta=np.empty(0, np.float64 if len(arrays) > len(axes) else np.int64),
    )
    return parts.sum(summed, keepdims=True)


def _axis_of(edges: NDArray[Any]) -> AxisTuple:
    """Edges are often given as numpy.linspace() makes them, and a formula finds bins faster."""
    given = Edges(edges)
    return formula_for(given.edges) or given._described()


def binned(
    arrays: list[Any], binnings: list[Binning], axis: Any, density: bool, device: DeviceChoice
) -> Any:
    """`arrays` are a sample for each binning and then any weights, from as_array()."""
    # Dask may not know a length yet, and checks each chunk.
    np.broadcast_shapes(*([1 if it != it else it for it in array.shape] for array in arrays))
    rank = max(array.ndim for array in arrays)
    arrays = [it if it.ndim == rank else it[(None,) * (rank - it.ndim)] for it in arrays]
    summed = tuple(sorted(normalize_axis_tuple(range(rank) if axis is None else axis, rank)))
    axes = [even or _axis_of(edges) for edges, even in binnings]
    run = _bin_lazily if any(map(lazy.is_lazy, arrays)) else _bin
    cells = run(axes, summed, device, *arrays).squeeze(summed)
    if not density:
        return cells
    volumes = functools.reduce(np.multiply.outer, [np.diff(edges) for edges, _ in binnings])
    with np.errstate(divide="ignore", invalid="ignore"):  # an empty line is NaN
        return cells / volumes / cells.sum(tuple(range(-len(axes), 0)), keepdims=True)


def _binning(context: Context, device: DeviceChoice, array: Any, bins: Any, limits: Any) -> Binning:
    bins = without_nulls(bins, "edges")
    if np.ndim(bins):
        Edges(bins)  # for its errors
        return np.asarray(bins), None
    count = operator.index(bins)
    found = finite_extremes(device, array) if limits is None else np.empty(0)
    try:
        return histogramdd_edges(context, found, found.dtype, count, limits)
    except LeftToNumPy:
        raise ValueError(f"there cannot be {count} bins in the range {limits}") from None


def histogramdd_along(
    samples: Sequence[ArrayLike],
    bins: Any,
    range: Sequence[Sequence[float] | None] | None = None,
    *,
    axis: int | Sequence[int] | None,
    weights: ArrayLike | None = None,
    density: bool = False,
    device: DeviceChoice = None,
) -> tuple[Any, list[NDArray[Any]]]:
    """Bins a list of arrays over the axes named, and returns the cells and a list of edges.

    The samples and the weights are broadcast, without copies. The cells have the shape of the
    other axes and then the bins, and are lazy if any array is Dask's. `bins` and `range` are as in
    `numpy.histogramdd`, but an automatic range skips NaN. With `density`, each histogram has an
    integral of 1.
    """
    if not isinstance(samples, (list, tuple)) or not samples:
        raise TypeError("samples must be a list of arrays, one for each variable")
    count, context = len(samples), context_for(device)
    bins, range = on_host(bins), on_host(range)
    each_bins = list(bins) if np.iterable(bins) else [bins] * count
    each_range = [None] * count if range is None else list(range)
    if len(each_bins) != count or len(each_range) != count:
        raise ValueError(f"bins and range need an entry for each of {count} samples")
    if like := first_on_gpu(*samples, weights):

        def binning(found: NDArray[Any], index: int) -> Binning:
            return _binning(context, device, found, each_bins[index], each_range[index])

        arguments = samples, weights, axis, density, each_range, binning
        return like.kind.run(like, gpu.histogramdd_along, like, *arguments)
    arrays = [as_array(sample, "samples") for sample in samples]
    binnings = [_binning(context, device, *each) for each in zip(arrays, each_bins, each_range)]
    arrays += [] if weights is None else [as_array(weights, "weights")]
    return binned(arrays, binnings, axis, density, device), [edges for edges, _ in binnings]
