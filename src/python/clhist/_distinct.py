"""The distinct values of an array, in one call."""

from __future__ import annotations

from typing import Any

from numpy.typing import ArrayLike, NDArray

from ._arrays.sources import numeric
from ._axes import Distinct
from ._devices import DeviceChoice
from ._gpu import functions as gpu
from ._gpu.kinds import first_on_gpu
from ._histogram import Histogram


def distinct(
    a: ArrayLike,
    weights: ArrayLike | None = None,
    *,
    device: DeviceChoice = None,
    exact: bool = False,
) -> tuple[NDArray[Any], NDArray[Any]]:
    """Returns the distinct values in ascending order, and the count or the weight of each.

    NaN and nulls are left out, and -0 is 0.
    """
    if like := first_on_gpu(a, weights):
        return like.kind.run(like, gpu.distinct, like, a, weights, exact)
    samples: Any = numeric(a, "samples")
    weighted = weights is not None
    histogram = Histogram(Distinct(), weighted=weighted, exact=exact and weighted, device=device)
    with histogram.fill(samples, weights=weights)._guard as cells:
        return cells.distinct().astype(samples.dtype, copy=False), histogram.values()
