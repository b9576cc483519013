"""The distinct values of an array, in one call."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import sources, text, ticks
from ._arrays.chunks import TEXT, Column
from ._axes import Category, Distinct
from ._devices import DeviceChoice
from ._gpu import functions as gpu
from ._gpu.kinds import first_on_gpu
from ._histogram import Histogram


def _as_ticks(times: Column) -> Column:
    chunks = [chunk._replace(encode=None) for chunk in times.chunks]
    return Column(np.dtype(np.int64), times.shape, chunks)


def distinct(
    a: ArrayLike,
    weights: ArrayLike | None = None,
    *,
    device: DeviceChoice = None,
    exact: bool = False,
) -> tuple[NDArray[Any], NDArray[Any]]:
    """Returns the distinct numbers, strings or times, sorted, and the count or weight of each.

    NaN, NaT and nulls are left out, and -0 is 0.
    """
    if like := first_on_gpu(a, weights):
        return like.kind.run(like, gpu.distinct, like, a, weights, exact)
    column = sources.any_column(a)
    is_text, is_time = column.dtype == TEXT, column.dtype.kind in "Mm"
    weighted = weights is not None
    axis = Category() if is_text else Distinct()
    histogram = Histogram(axis, weighted=weighted, exact=exact and weighted, device=device)
    samples: Any = _as_ticks(column) if is_time else column
    sums = histogram.fill(samples, weights=weights).values()
    if is_text:
        return _strings_like(a, list(histogram.axes[0])), sums
    with histogram._guard as cells:
        found = cells.distinct()
    if not is_time:
        return found.astype(column.dtype, copy=False), sums
    is_kept = found != ticks.NOT_A_TIME
    return found[is_kept].astype(np.int64).astype(column.dtype), sums[is_kept]


def _strings_like(given: object, strings: list[str]) -> NDArray[Any]:
    """Of the type of a NumPy array of strings, and otherwise of StringDType."""
    dtype = given.dtype if isinstance(given, np.ndarray) else TEXT
    if dtype.kind == "S":
        return np.array([it.encode(errors=text.BAD_BYTES) for it in strings], dtype)
    return np.array(strings, dtype)
