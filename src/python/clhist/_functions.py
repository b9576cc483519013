"""One-call functions that NumPy has no exact match for."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, SupportsIndex

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple
from numpy.typing import ArrayLike, NDArray

from . import _library as c
from ._axes import Distinct, Edges
from ._columns import masked_rows, numeric, whole_array
from ._devices import DeviceChoice, context_for
from ._edges import histogram_edges
from ._handles import Cells
from ._histogram import Histogram


def _unmasked(values: Any, what: str) -> NDArray[Any]:
    if masked_rows([values]) is not None:
        raise TypeError(f"{what} must not be masked; filled(numpy.nan) marks missing values")
    return numeric(values, what)


def distinct(
    a: ArrayLike,
    weights: ArrayLike | None = None,
    *,
    device: DeviceChoice = None,
    exact: bool = False,
) -> tuple[NDArray[Any], NDArray[Any]]:
    """Returns the distinct values in ascending order, and the count or the weight of each.

    NaN is left out, and -0 is 0.
    """
    samples = np.asanyarray(a)
    weighted = weights is not None
    histogram = Histogram(Distinct(), weighted=weighted, exact=exact and weighted, device=device)
    with histogram.fill(samples, weights=weights)._guard as cells:
        return cells.distinct().astype(samples.dtype, copy=False), histogram.values()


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

    All have the edges that `histogram` gives the whole array. The cells, int64 counts or float64
    sums, have the shape of the other axes and then the bins.
    """
    context, samples = context_for(device), _unmasked(a, "samples")
    arrays = [samples] if weights is None else [samples, _unmasked(weights, "weights")]
    if arrays[-1].shape != samples.shape:
        raise ValueError(f"weights of shape {arrays[-1].shape} do not match {samples.shape}")
    arrays = [np.moveaxis(array, axis, -1) for array in arrays]
    *outer, length = arrays[0].shape
    lines, weighted = math.prod(outer), weights is not None
    edges = histogram_edges(context, samples, bins, range, weighted)
    sample_axis = Edges(edges)
    if not lines:
        return np.zeros((*outer, len(sample_axis)), np.float64 if weighted else np.int64), edges
    axes = [c.Axis(c.AXIS_INTEGER, lines, 0, lines - 1), sample_axis._struct()]
    cells = Cells.create(context, axes, weighted=weighted, exact=exact and weighted)
    tables = [whole_array(array.reshape(lines, length)) for array in arrays]
    c.histogram_fill_along(cells.pointer, tables[0], tables[1] if weighted else None, 1)
    return (cells.values() if weighted else cells.counts()).reshape(*outer, -1), edges


@dataclass(frozen=True, eq=False)
class Summary:
    """Of the values that are not NaN. Each member is a number, or an array over the kept axes."""

    count: Any
    missing: Any
    min: Any
    max: Any
    sum: Any
    mean: Any
    std: Any  # with divisor n
    norm1: Any
    norm2: Any
    norm_max: Any


def summarize(
    a: ArrayLike, axis: int | Sequence[int] | None = None, *, device: DeviceChoice = None
) -> Summary:
    """Summarises an array in one pass, as a whole or along some of its axes.

    The min and max of integers are 64-bit integers, the counts int64 and the rest float64.
    """
    samples = _unmasked(a, "samples")
    reduced = normalize_axis_tuple(range(samples.ndim) if axis is None else axis, samples.ndim)
    kept = [size for index, size in enumerate(samples.shape) if index not in reduced]
    raw: Any = np.empty(kept, np.dtype(c.Summary))
    bits = sum(1 << index for index in reduced) if kept else c.ALL_AXES
    array = whole_array(np.atleast_1d(samples))
    c.reduce(context_for(device).pointer, array, bits, raw.ctypes.data, raw.size)
    members = {field.name: raw[field.name] for field in fields(Summary)}
    members.update(count=raw["count"].view(np.int64), missing=raw["missing"].view(np.int64))
    if samples.dtype.kind != "f" and samples.size:
        whole = np.int64 if samples.dtype.kind == "i" else np.uint64
        members.update(min=raw["integer_min"].view(whole), max=raw["integer_max"].view(whole))
    return Summary(**{name: member.copy()[()] for name, member in members.items()})
