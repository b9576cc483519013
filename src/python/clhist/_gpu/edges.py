"""NumPy's edges for samples on a GPU. Even ones are made there, in no time of the host's."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .._devices import context_for
from .._engine import library as c
from .._engine.handles import Cells
from .._numpy_like import edges as on_host
from .._numpy_like import rules
from .._numpy_like.edges import EXACT_INTEGERS, LeftToNumPy
from .._quantiles import search
from . import kinds, work
from .views import TYPES, View

if TYPE_CHECKING:
    from .._native import AxisTuple

_FLOAT16, _FLOAT32 = np.dtype("f2"), np.dtype("f4")


class Binning(NamedTuple):
    axis: AxisTuple
    dtype: np.dtype[Any]
    listed: Any = None  # the edges on the host, unless the GPU can make them

    def edges(self, like: View, cells: Cells, index: int) -> Any:
        if self.listed is not None:
            return like.kind.from_host(like, self.listed)
        name = "float32" if self.dtype.itemsize == 4 else "float64"
        return work.read(like, cells, "edges", self.axis[1] + 1, name, index, TYPES[name].code)


def evenly(like: View, bins: Any, limits: Any, samples: np.dtype[Any] | None) -> Binning | None:
    """Only where the bins are wider than any rounding: NumPy refuses edges that do not rise."""
    if not like.kind.has_operations or not (even := on_host.even_axis(bins, limits, samples)):
        return None
    dtype, (kind, count, lo, hi) = even
    lo, hi = float(lo), float(hi)
    reach = max(-lo, hi, 1e-30) + (2 * (hi - lo) if kind != c.AXIS_ROUNDED_F32 else 0)
    rounding = reach * (2**-51 if kind == c.AXIS_REGULAR else 2**-22)
    return Binning(even[1], dtype) if hi - lo > count * rounding else None


def _extremes(like: View, samples: View, bins: Any, dtype: np.dtype[Any]) -> tuple[Any, ...]:
    """As many of them as NumPy's edges depend on, with no range given."""
    if not samples.size or (type(bins) is not int and np.ndim(bins)):
        return ()
    count, lo, hi = work.finite_range(like, samples)
    if count < samples.size:
        raise ValueError("autodetected range is not finite: the samples hold NaN or infinity")
    if samples.type.dtype.kind != "f" and max(-lo, hi) >= EXACT_INTEGERS:
        raise LeftToNumPy("integers past 2**53 need NumPy's rounding")
    return dtype.type(lo), dtype.type(hi)


def _bins_by_rule(like: View, samples: View, name: str) -> int | None:
    dtype = samples.type.dtype
    if not samples.size or not rules.is_taken(name, dtype):
        return None
    lo, hi = _extremes(like, samples, 1, dtype)
    statistics = rules.Statistics(
        samples.size,
        lo,
        hi,
        lambda: search.on_gpu(rules.QUARTILES, samples, []),
        lambda: work.summaries(like, samples, []),
    )
    return rules.count_bins(name, statistics, None)


def _listed(binning: on_host.Binning, samples: View) -> Binning:
    edges, axis = binning
    axis = axis or on_host.engine_axis(edges, samples.type.dtype)
    if axis[0] == c.AXIS_EDGES:
        on_host.leave_disorder_to_numpy([axis])
    return Binning(axis, edges.dtype, edges)


def for_histogram(like: View, samples: View, bins: Any, limits: Any, weighted: bool) -> Binning:
    dtype = samples.type.dtype
    if even := evenly(like, bins, limits, dtype):
        return even
    bins, limits = kinds.on_host(bins), kinds.on_host(limits)
    if isinstance(bins, str) and limits is None and not weighted:
        bins = _bins_by_rule(like, samples, bins) or bins
    if isinstance(bins, str):
        shown = samples.kind.to_host(samples.array)
    else:
        found = () if limits is not None else _extremes(like, samples, bins, dtype)
        if even := evenly(like, bins, found or limits, dtype):
            return even
        shown = np.array(found, dtype)
    host = context_for("serial")
    try:
        return _listed(on_host.histogram_edges(host, shown, bins, limits, weighted), samples)
    except ValueError:
        if dtype != _FLOAT16:
            raise
    # float16 has too few values for these edges.
    shown = shown.astype(_FLOAT32)
    return _listed(on_host.histogram_edges(host, shown, bins, limits, weighted), samples)


def for_histogramdd(
    like: View, samples: View, dtype: np.dtype[Any], bins: Any, limits: Any
) -> Binning:
    """For one axis, whose samples NumPy would have converted to `dtype`."""
    found = () if limits is not None else _extremes(like, samples, bins, dtype)
    if even := evenly(like, bins, found or limits, None):
        return even
    shown, host = np.array(found, dtype), context_for("serial")
    return _listed(on_host.histogramdd_edges(host, shown, dtype, bins, limits), samples)
