"""The edges that NumPy would make, found without copying the samples."""

from __future__ import annotations

import functools
import operator
from collections.abc import Sequence, Sized
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .. import _native
from .._arrays.bfloat16 import for_numpy, value_dtype
from .._arrays.blocks import ENGINE_DTYPES, present
from .._arrays.chunks import Column
from .._engine import library as c
from .._engine.handles import Context, edges_axis
from .._engine.pace import SLOW_ROWS, Pace
from .._quantiles.search import of_whole
from .._summary import reduce_in_slices
from . import rules

if TYPE_CHECKING:
    from .._native import AxisTuple

    # NumPy's edges, with the library's axis where finding them gave that too.
    Binning = tuple[NDArray[Any], AxisTuple | None]

EXACT_INTEGERS = 2**53  # float64 holds every whole number up to here
EXACT_FLOAT32_INTEGERS = 2**24

_FLOAT32, _FLOAT64 = np.dtype("f4"), np.dtype("f8")
_PLAIN_NUMBERS = {int, float, np.float64}
_NUMBERS = {dtype.type for dtype in c.TYPE_CODES if dtype.kind in "iuf"} - {np.float16}


class LeftToNumPy(Exception):
    """The engine has no type for this input, or NumPy has an error for it."""


_PLAIN = np.ndarray.__array_function__


def refuse_foreign(value: object) -> None:
    """Arrays with units, or on other devices, bring their own versions of NumPy's functions."""
    if getattr(type(value), "__array_function__", _PLAIN) is not _PLAIN:
        raise LeftToNumPy(f"{type(value).__name__} has its own histogram functions")


def for_each_axis(value: Any, rank: int) -> list[Any]:
    refuse_foreign(value)
    try:
        count = len(value)
    except TypeError:
        return [value] * rank
    if count != rank:
        raise LeftToNumPy("the bins or the range do not match the axes")
    values = [value[axis] for axis in range(rank)]
    for part in values:
        refuse_foreign(part)
    return values


def pair_of_bins(bins: Any) -> Any:
    """As histogram2d() passes them on."""
    refuse_foreign(bins)
    if isinstance(bins, Sized) and getattr(bins, "ndim", None) != 0 and len(bins) not in (1, 2):
        return [np.asarray(bins)] * 2
    return bins


def finite_range(context: Context, samples: NDArray[Any]) -> tuple[int, float, float]:
    """The number of finite samples, and their limits, rounded outward. One pass."""
    if samples.size <= SLOW_ROWS and (found := _native.extremes(context.pointer, samples)):
        return found
    blocks = present(Column.of(samples), Pace(context, is_quick=True))
    ranges = [it for block in blocks if (it := _native.extremes(context.pointer, block)) and it[0]]
    counts, lows, highs = zip(*ranges or [(0, 0.0, 0.0)])
    return sum(counts), min(lows), max(highs)


def extremes(context: Context, samples: NDArray[Any]) -> tuple[Any, Any]:
    """The smallest and largest of one or more samples, as NumPy finds them: NaN if any is."""
    count, lo, hi = finite_range(context, samples)
    dtype = value_dtype(samples)
    if count < samples.size or (dtype.kind != "f" and max(-lo, hi) >= EXACT_INTEGERS):
        samples = for_numpy(samples)
        return samples.min(), samples.max()
    return dtype.type(lo), dtype.type(hi)


@functools.cache
def _edge_type(lo: type, hi: type, samples: np.dtype[Any] | None) -> np.dtype[Any] | None:
    """That of NumPy's even edges, for limits and samples of these types. None in rare cases."""
    if not ({lo, hi} <= _PLAIN_NUMBERS or (lo is hi and lo in _NUMBERS)):
        return None
    if samples is None:
        return _FLOAT32 if lo is np.float32 else _FLOAT64
    common = np.result_type(lo(0), hi(0), samples)
    common = _FLOAT64 if common.kind in "iu" else common
    return common if common in (_FLOAT32, _FLOAT64) and samples.kind != "b" else None


def even_axis(
    bins: Any, limits: Any, samples: np.dtype[Any] | None
) -> tuple[np.dtype[Any], AxisTuple] | None:
    """The type and formula of NumPy's edges in the usual cases. histogramdd() has no `samples`."""
    is_count = type(bins) is int or isinstance(bins, np.int64)
    if not is_count or type(limits) not in (tuple, list, np.ndarray) or len(limits) != 2:
        return None
    lo, hi = limits
    lo_type: type = type(lo)
    hi_type: type = type(hi)
    dtype, in_float32 = _edge_type(lo_type, hi_type, samples), lo_type is np.float32
    if dtype is None or not -EXACT_INTEGERS < lo < hi < EXACT_INTEGERS:
        return None
    if not 1 <= bins <= (EXACT_FLOAT32_INTEGERS if in_float32 else c.MAX_BINS):
        return None
    kind = c.AXIS_REGULAR if dtype.itemsize == 8 else c.AXIS_ROUNDED_F32
    return dtype, (c.AXIS_REGULAR_F32 if in_float32 else kind, int(bins), lo, hi)


def _even_edges(bins: Any, limits: Any, samples: np.dtype[Any] | None) -> Binning | None:
    """NumPy's own bits in one pass."""
    if not (even := even_axis(bins, limits, samples)):
        return None
    kind, count, lo, hi = axis = even[1]
    edges = np.empty(count + 1, even[0])
    return (
        (edges, axis) if _native.space_evenly(edges, lo, hi, kind == c.AXIS_REGULAR_F32) else None
    )


def _edges_by_rule(
    context: Context, samples: NDArray[Any], name: str, limits: Any
) -> Binning | None:
    if samples.size < rules.LEAST_ROWS or not rules.is_taken(name, samples.dtype):
        return None
    lo, hi = found = extremes(context, samples)
    if limits is not None:
        np.histogram_bin_edges(samples[:0], 1, limits)  # for its errors
        if not limits[0] <= lo <= hi <= limits[1]:
            samples = samples[(samples >= limits[0]) & (samples <= limits[1])]
            lo, hi = extremes(context, samples) if samples.size else (np.nan, np.nan)
    if not (np.isfinite(lo) and np.isfinite(hi)):
        return None
    statistics = rules.Statistics(
        samples.size,
        lo,
        hi,
        lambda: of_whole(context, rules.QUARTILES, samples),
        lambda: reduce_in_slices(context, samples, []),
    )
    if not (count := rules.count_bins(name, statistics, limits)):
        return None
    return _even_edges(count, found if limits is None else limits, samples.dtype) or (
        np.histogram_bin_edges(np.array(found, samples.dtype), count, limits),
        None,
    )


def formula_for(edges: NDArray[np.float64]) -> AxisTuple | None:
    """The regular axis that has exactly these edges, if there is one."""
    even = _even_edges(len(edges) - 1, (edges[0], edges[-1]), None)
    return even[1] if even and np.array_equal(even[0], edges) else None


def histogram_edges(
    context: Context, samples: NDArray[Any], bins: Any, limits: Any, weighted: bool
) -> Binning:
    """As numpy.histogram(). Only a named rule needs more of the samples than their extremes."""
    if isinstance(bins, str):
        samples = for_numpy(samples)
        if not weighted and (ruled := _edges_by_rule(context, samples, bins, limits)):
            return ruled
        return np.histogram_bin_edges(samples, bins, limits, samples if weighted else None), None
    if type(bins) is np.ndarray and bins.ndim == 1 and samples.dtype.kind != "b":
        return bins, None  # the library checks their order, in a fraction of the time
    found: tuple[Any, ...] = ()
    if limits is None and samples.size and (type(bins) is int or np.ndim(bins) == 0):
        found = extremes(context, samples)
    dtype = value_dtype(samples)
    return _even_edges(bins, found or limits, dtype) or (
        np.histogram_bin_edges(np.array(found, dtype), bins, limits),
        None,
    )


def histogramdd_edges(
    context: Context, samples: NDArray[Any], dtype: np.dtype[Any], bins: Any, limits: Any
) -> Binning:
    """As numpy.histogramdd() for one axis, whose samples it would have converted to `dtype`."""
    try:
        if type(bins) is not int and np.ndim(bins):
            return np.asarray(bins), None
        count = operator.index(bins)
        if limits is None:
            limits = [*map(dtype.type, extremes(context, samples))] if samples.size else (0, 1)
        if even := _even_edges(count, limits, None):
            return even
        lo, hi = limits
        valid = 1 <= count <= c.MAX_BINS and lo <= hi and np.isfinite(lo) and np.isfinite(hi)
    except (TypeError, ValueError):
        valid = False
    if not valid:
        raise LeftToNumPy("the bins or the range are unusual")
    if lo == hi:
        lo, hi = lo - 0.5, hi + 0.5
    return np.linspace(lo, hi, count + 1), None


def _is_wide_integer(dtype: np.dtype[Any]) -> bool:
    return dtype.itemsize == 8 and dtype.kind != "f"


def engine_axis(edges: NDArray[Any], samples: np.dtype[Any]) -> AxisTuple:
    """An axis that bins samples of this type as NumPy does with these edges."""
    if edges.dtype not in ENGINE_DTYPES or edges.dtype.kind == "b":
        raise LeftToNumPy(f"the edges are {edges.dtype}")
    if edges.ndim != 1 or not 1 < len(edges) <= c.MAX_BINS + 1:
        raise LeftToNumPy(f"the edges have the shape {edges.shape}")
    axis = edges_axis(edges)
    wide = axis[-1]
    # Out there NumPy compares integers as integers, or rounds them; the engine does neither.
    if (
        (_is_wide_integer(samples) or _is_wide_integer(edges.dtype))
        and max(-wide[0], wide[-1]) >= EXACT_INTEGERS
        and (abs(wide[np.isfinite(wide)]) >= EXACT_INTEGERS).any()
    ):
        raise LeftToNumPy("integers meet an edge past 2**53")
    return axis


def leave_disorder_to_numpy(axes: Sequence[AxisTuple]) -> None:
    """NumPy has its own error for edges that decrease, and accepts NaN among them."""
    for kind, *_, edges in axes:
        if kind == c.AXIS_EDGES and not (edges[:-1] <= edges[1:]).all():
            raise LeftToNumPy("the edges decrease, or one is NaN")
