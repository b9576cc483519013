"""Lines xarray's arrays up by the names of their dimensions."""

from __future__ import annotations

import sys
from collections.abc import Hashable, Sequence
from typing import Any


def is_labelled(given: object) -> bool:
    return isinstance(given, getattr(sys.modules.get("xarray"), "DataArray", ()))


def line_up(arrays: Sequence[Any]) -> tuple[dict[Hashable, int], list[Any]]:
    """The size of every dimension, and views of the data with them all, of length 1 if absent.

    Coordinates that differ are an error, since joining them would drop rows or make some up.
    """
    aligned = sys.modules["xarray"].align(*arrays, join="exact", copy=False)
    # In the order of the array with the most dimensions, so that its memory is read in order.
    ranked = sorted(aligned, key=lambda array: -array.ndim)
    sizes = {name: size for array in ranked for name, size in array.sizes.items()}
    views = []
    for array in aligned:
        data = array.variable.transpose(*(name for name in sizes if name in array.dims)).data
        spread = tuple(slice(None) if name in array.dims else None for name in sizes)
        views.append(data if array.dims == tuple(sizes) else data[(*spread, ...)])
    return sizes, views
