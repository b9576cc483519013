"""Replacements for NumPy's histogram functions.

Each tries the engine, and gives NumPy the original arguments when the engine has no type for them.
Invalid arguments go the same way, so that the exceptions are NumPy's own.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeGuard, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _native
from .._arrays import filling
from .._arrays.bfloat16 import as_numpy, value_dtype
from .._arrays.blocks import ENGINE_DTYPES
from .._arrays.chunks import Column
from .._devices import NOTICEABLE_ROWS, DeviceChoice, context_for
from .._engine import library as c
from .._engine.handles import Cells, Context
from .._engine.pace import Pace
from .._gpu import like_numpy as gpu
from .._gpu.kinds import on_host
from .edges import (
    EXACT_INTEGERS,
    LeftToNumPy,
    engine_axis,
    finite_range,
    for_each_axis,
    histogram_edges,
    histogramdd_edges,
    leave_disorder_to_numpy,
    pair_of_bins,
    refuse_foreign,
)

if TYPE_CHECKING:
    from .._native import AxisTuple

# Below this, numpy.bincount() ends before a call into the library has begun to count.
BINCOUNT_LEAST_ROWS = 1 << 13

_INDICES = {np.dtype(code) for code in ("i8", "i4", "i2", "i1", "u4", "u2", "u1")}

Result = TypeVar("Result")

# Arrays that bring their own versions of these functions take them in other positions.
_KEYWORDS = "bins", "range", "density", "weights"
_BINCOUNT_KEYWORDS = "weights", "minlength"


def _engine_array(values: Any) -> NDArray[Any]:
    array: NDArray[Any] = values
    if type(array) is np.ndarray and array.dtype in ENGINE_DTYPES:
        return array
    refuse_foreign(values)
    array = as_numpy(values)
    if array.dtype not in ENGINE_DTYPES:
        raise LeftToNumPy(f"the engine has no type for {array.dtype}")
    return array


def _weights_for(samples: NDArray[Any], weights: Any) -> NDArray[Any] | None:
    if weights is None:
        return None
    array = _engine_array(weights)
    if array.shape != samples.shape:
        raise LeftToNumPy("the weights have another shape than the samples")
    return array


def _engine_or_numpy(
    ours: Callable[..., Result],
    on_gpu: Callable[..., Result],
    numpys: Callable[..., Any],
    arguments: tuple[Any, ...],
    device: DeviceChoice,
    exact_sums: bool,
    keywords: Sequence[str] = _KEYWORDS,
) -> Result:
    like = gpu.first_array(arguments, keywords)
    try:
        if like:
            return like.kind.run(like, on_gpu, like, exact_sums, *arguments)
        return ours(context_for(device), exact_sums, *arguments)
    except LeftToNumPy as error:
        reason = str(error)
    arguments = on_host(arguments) if like else arguments
    samples, others = arguments[: -len(keywords)], arguments[-len(keywords) :]
    result: Result = numpys(*samples, **dict(zip(keywords, others)))
    if exact_sums:
        raise ValueError(f"exact=True is not possible, because {reason}")
    return like.kind.run(like, gpu.to_gpu, like, result) if like else result


def _tally(
    context: Context,
    axes: list[AxisTuple],
    samples: list[NDArray[Any]],
    weights: NDArray[Any] | None,
    exact: bool,
) -> Cells:
    try:
        cells = Cells(context.pointer, axes, weights is not None, exact)
    except ValueError:
        leave_disorder_to_numpy(axes)
        raise
    # Beside so few rows, the general way's own time would show.
    if samples[0].size >= NOTICEABLE_ROWS or not cells.fill(samples, weights):
        pace = Pace(context, is_quick=not exact and len(axes) <= 3)
        weight_column = None if weights is None else Column.of(weights)
        filling.fill(cells, pace, [*map(Column.of, samples)], weight_column)
    return cells


def _check_integer_sums(weights: NDArray[Any]) -> None:
    """float64 adds whole numbers exactly while their magnitudes total less than 2**53."""
    if weights.dtype.kind == "b":
        raise LeftToNumPy("NumPy adds bool weights by a logical or")
    if weights.size << 8 * weights.itemsize >= EXACT_INTEGERS:
        rows = np.nditer(weights, ["external_loop", "buffered", "zerosize_ok"], op_dtypes=["f8"])
        if sum(np.abs(block).sum() for block in rows) >= EXACT_INTEGERS:
            raise LeftToNumPy("integer weights add up past 2**53")


def _histogram(
    context: Context, exact: bool, a: Any, bins: Any, limits: Any, density: Any, weights: Any
) -> tuple[NDArray[Any], NDArray[Any]]:
    refuse_foreign(bins)
    samples = _engine_array(a)
    weights = _weights_for(samples, weights)
    whole = weights is not None and weights.dtype.kind in "iub"
    if whole:
        _check_integer_sums(weights)
    edges, axis = histogram_edges(context, samples, bins, limits, weights is not None)
    tally = _tally(context, [axis or engine_axis(edges, samples.dtype)], [samples], weights, exact)
    if weights is None:
        cells: NDArray[Any] = tally.counts()
    else:
        # From int64 a narrow type wraps, as NumPy's sums do.
        cells = tally.values().astype(np.int64) if whole else tally.values()
        cells = cells.astype(value_dtype(weights), copy=False)
    return (cells / np.diff(edges).astype(float) / cells.sum() if density else cells), edges


def histogram(
    a: ArrayLike,
    bins: str | SupportsIndex | ArrayLike = 10,
    range: Sequence[float] | None = None,
    density: bool | None = None,
    weights: ArrayLike | None = None,
    *,
    device: DeviceChoice = None,
    exact: bool = False,
) -> tuple[NDArray[Any], NDArray[Any]]:
    """As `numpy.histogram`: returns the cells and the edges.

    `device` is "auto", "host", "gpu", "cpu", "serial", "all", one of `devices()`, its number or
    part of its name; the default is $CLHIST_DEVICE, else "auto". With `exact`, each bin's weights
    are added exactly and rounded once, so the result is the same in any order and on any device.
    """
    is_plain = weights is None and not density and type(a) is not np.ndarray
    if is_plain and (found := gpu.count_at_once(a, bins, range)):
        return found
    arguments = a, bins, range, density, weights
    exact = exact and weights is not None
    return _engine_or_numpy(_histogram, gpu.histogram, np.histogram, arguments, device, exact)


def _coordinates(sample: Any) -> list[NDArray[Any]]:
    """One array for each axis. NumPy would stack a list of columns; here they stay apart."""
    if isinstance(sample, (list, tuple)) and sample and hasattr(sample[0], "__len__"):
        columns = [_engine_array(part) for part in sample]
    elif hasattr(sample, "_mask") and np.ma.is_masked(sample):
        raise LeftToNumPy("NumPy heeds a mask in its own way")
    else:
        array = _engine_array(sample)
        columns = list(array.T) if array.ndim == 2 and hasattr(sample, "shape") else [array]
    if not 1 <= len(columns) <= c.MAX_RANK:
        raise LeftToNumPy(f"there are {len(columns)} axes")
    if any(part.ndim != 1 or part.shape != columns[0].shape for part in columns):
        raise LeftToNumPy("the sample is not a table")
    return columns


def _histogramdd(
    context: Context, exact: bool, sample: Any, bins: Any, limits: Any, density: Any, weights: Any
) -> tuple[NDArray[np.float64], list[NDArray[Any]]]:
    columns = _coordinates(sample)
    weights = _weights_for(columns[0], weights)
    # Stacking promotes the types two at a time, which result_type() does not.
    dtype, rank = functools.reduce(np.promote_types, map(value_dtype, columns)), len(columns)
    per_axis = zip(columns, for_each_axis(bins, rank), for_each_axis(limits, rank))
    found = [histogramdd_edges(context, x, dtype, n, span) for x, n, span in per_axis]
    edges = [axis_edges for axis_edges, _ in found]
    axes = [axis or engine_axis(it, x.dtype) for (it, axis), x in zip(found, columns)]
    shape = [len(axis_edges) - 1 for axis_edges in edges]
    if math.prod(shape) > c.MAX_DENSE_CELLS:
        raise LeftToNumPy("there are too many cells")
    cells = _tally(context, axes, columns, weights, exact).values().reshape(shape)
    if density:
        total = cells.sum()
        for widths in np.ix_(*map(np.diff, edges)):
            cells /= widths
        cells /= total
    return cells, edges


def histogramdd(
    sample: ArrayLike,
    bins: SupportsIndex | ArrayLike | Sequence[SupportsIndex | ArrayLike] = 10,
    range: Sequence[Sequence[float] | None] | None = None,
    density: bool | None = None,
    weights: ArrayLike | None = None,
    *,
    device: DeviceChoice = None,
    exact: bool = False,
) -> tuple[NDArray[np.float64], list[NDArray[Any]]]:
    """As `numpy.histogramdd`. `device` and `exact` are as in `histogram`."""
    arguments = sample, bins, range, density, weights
    exact = exact and weights is not None
    return _engine_or_numpy(_histogramdd, gpu.histogramdd, np.histogramdd, arguments, device, exact)


def _histogram2d(
    context: Context, exact: bool, x: Any, y: Any, bins: Any, *others: Any
) -> tuple[NDArray[np.float64], NDArray[Any], NDArray[Any]]:
    columns = [_engine_array(x), _engine_array(y)]
    cells, (x_edges, y_edges) = _histogramdd(context, exact, columns, pair_of_bins(bins), *others)
    return cells, x_edges, y_edges


def histogram2d(
    x: ArrayLike,
    y: ArrayLike,
    bins: SupportsIndex | ArrayLike | Sequence[SupportsIndex | ArrayLike] = 10,
    range: Sequence[Sequence[float] | None] | None = None,
    density: bool | None = None,
    weights: ArrayLike | None = None,
    *,
    device: DeviceChoice = None,
    exact: bool = False,
) -> tuple[NDArray[np.float64], NDArray[Any], NDArray[Any]]:
    """As `numpy.histogram2d`. `device` and `exact` are as in `histogram`."""
    arguments = x, y, bins, range, density, weights
    exact = exact and weights is not None
    return _engine_or_numpy(_histogram2d, gpu.histogram2d, np.histogram2d, arguments, device, exact)


def _bincount(context: Context, exact: bool, x: Any, weights: Any, minlength: Any) -> NDArray[Any]:
    samples = _engine_array(x)
    weights = _weights_for(samples, weights)
    if samples.ndim != 1 or samples.dtype.kind not in "iub":
        raise LeftToNumPy("the samples are not a list of integers")
    if not samples.size:
        return np.bincount(x, weights, minlength)
    if type(minlength) is not int or minlength < 0 or samples.dtype.char in "LQ":
        # NumPy decides which types, and which values of minlength, it accepts.
        minlength = len(np.bincount(np.zeros(1, samples.dtype), minlength=minlength))
    _, lo, hi = finite_range(context, samples)
    bins = max(int(hi) + 1, minlength)
    if lo < 0 or bins > c.MAX_BINS:
        raise LeftToNumPy("a sample is negative or too large")
    cells = _tally(context, [(c.AXIS_INTEGER, bins, 0, bins - 1)], [samples], weights, exact)
    return cells.counts() if weights is None else cells.values()


def _can_weigh(weights: Any, x: NDArray[Any]) -> TypeGuard[NDArray[Any] | None]:
    return weights is None or (
        type(weights) is np.ndarray and weights.shape == x.shape and weights.dtype in c.TYPE_CODES
    )


def bincount(
    x: ArrayLike,
    /,
    weights: ArrayLike | None = None,
    minlength: SupportsIndex = 0,
    *,
    device: DeviceChoice = None,
    exact: bool = False,
) -> NDArray[Any]:
    """As `numpy.bincount`. `device` and `exact` are as in `histogram`."""
    if type(x) is np.ndarray and device is None and not exact:
        if x.size < BINCOUNT_LEAST_ROWS:
            return np.bincount(x, weights=weights, minlength=minlength)
        # Beside so few rows, the general way's own time would show.
        is_plain = x.size < NOTICEABLE_ROWS and x.dtype in _INDICES
        if (
            is_plain
            and _can_weigh(weights, x)
            and type(minlength) is int
            and 0 <= minlength <= c.MAX_BINS
        ):
            cells = _native.bincount(context_for(None).pointer, x, weights, minlength)
            if cells is not None:
                return cells
    exact = exact and weights is not None
    arguments = x, weights, minlength
    return _engine_or_numpy(
        _bincount, gpu.bincount, np.bincount, arguments, device, exact, _BINCOUNT_KEYWORDS
    )
