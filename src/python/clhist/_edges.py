"""The edges that NumPy would make, found without copying the samples."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _library as c
from ._columns import BLOCK_ROWS, ENGINE_DTYPES, EXACT_INTEGERS, blocks
from ._handles import Handle, column


class LeftToNumPy(Exception):
    """The engine has no type for this input, or NumPy has an error for it."""


def extremes(context: Handle, samples: NDArray[Any]) -> NDArray[Any]:
    """The smallest and largest sample, as NumPy finds them: NaN if any is. Empty if none."""
    if samples.size >= BLOCK_ROWS:
        found = c.Range()
        for (block,) in blocks([samples]):
            c.range_update(context.pointer, found, column(block), None, len(block))
        rounded = samples.dtype.kind != "f" and max(-found.lo, found.hi) >= EXACT_INTEGERS
        if found.count == samples.size and not rounded:
            return np.array([found.lo, found.hi], samples.dtype)
    return np.array([samples.min(), samples.max()] if samples.size else [], samples.dtype)


def histogram_edges(
    context: Handle, samples: NDArray[Any], bins: Any, limits: Any, weighted: bool
) -> NDArray[Any]:
    """As numpy.histogram(). Only a named rule needs more of the samples than their extremes."""
    if type(bins) is np.ndarray and bins.ndim == 1 and samples.dtype.kind != "b":
        return bins  # the library checks their order, in a fraction of the time
    if isinstance(bins, str):
        return np.histogram_bin_edges(samples, bins, limits, samples if weighted else None)
    if limits is None and np.ndim(bins) == 0:
        return np.histogram_bin_edges(extremes(context, samples), bins)
    return np.histogram_bin_edges(np.empty(0, samples.dtype), bins, limits)


def histogramdd_edges(
    context: Handle, samples: NDArray[Any], dtype: np.dtype[Any], bins: Any, limits: Any
) -> NDArray[Any]:
    """As numpy.histogramdd() for one axis, whose samples it would have converted to `dtype`."""
    try:
        if np.ndim(bins):
            return np.asarray(bins)
        count = operator.index(bins)
        if limits is None:
            limits = extremes(context, samples).astype(dtype) if samples.size else (0, 1)
        lo, hi = limits
        valid = 1 <= count <= c.MAX_BINS and lo <= hi and np.isfinite(lo) and np.isfinite(hi)
    except (TypeError, ValueError):
        valid = False
    if not valid:
        raise LeftToNumPy("the bins or the range are unusual")
    if lo == hi:
        lo, hi = lo - 0.5, hi + 0.5
    edges: NDArray[Any] = np.linspace(lo, hi, count + 1)
    return edges


def _is_wide_integer(dtype: np.dtype[Any]) -> bool:
    return dtype.itemsize == 8 and dtype.kind != "f"


def engine_axis(edges: NDArray[Any], samples: np.dtype[Any]) -> c.Axis:
    """An axis that bins samples of this type as NumPy does with these edges."""
    if edges.dtype not in ENGINE_DTYPES or edges.dtype.kind == "b":
        raise LeftToNumPy(f"the edges are {edges.dtype}")
    if edges.ndim != 1 or not 1 < len(edges) <= c.MAX_BINS + 1:
        raise LeftToNumPy(f"the edges have the shape {edges.shape}")
    wide = np.ascontiguousarray(edges, np.float64)
    # Out there NumPy compares integers as integers, or rounds them; the engine does neither.
    if (
        (_is_wide_integer(samples) or _is_wide_integer(edges.dtype))
        and max(-wide[0], wide[-1]) >= EXACT_INTEGERS
        and (abs(wide[np.isfinite(wide)]) >= EXACT_INTEGERS).any()
    ):
        raise LeftToNumPy("integers meet an edge past 2**53")
    axis = c.Axis(c.AXIS_EDGES, len(wide) - 1, 0, 0, wide.ctypes.data)
    axis.owner = wide
    return axis


def leave_disorder_to_numpy(axes: Sequence[c.Axis]) -> None:
    """NumPy has its own error for edges that decrease, and accepts NaN among them."""
    for axis in axes:
        if axis.kind == c.AXIS_EDGES and not (axis.owner[:-1] <= axis.owner[1:]).all():
            raise LeftToNumPy("the edges decrease, or one is NaN")
