"""Histograms of xarray's labelled arrays, with the signature of xhistogram's function."""

from __future__ import annotations

import sys
from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from ._along_many import as_array, binned, finite_extremes
from ._arrays import labelled, lazy
from ._devices import DeviceChoice, context_for
from ._numpy_like.edges import histogram_edges

if TYPE_CHECKING:
    from ._numpy_like.edges import Binning

__all__ = ["histogram"]


def _for_each(count: int, bins: Any, limits: Any) -> Iterable[tuple[Any, Any]]:
    """One number of bins, rule, array of edges or range serves every variable."""
    if bins is None:
        raise ValueError("bins must be given")
    each_bins = bins if isinstance(bins, (list, tuple)) else [bins] * count
    is_shared = limits is None or not any(it is None or np.ndim(it) for it in limits)
    each_limits = [limits] * count if is_shared else limits
    if len(each_bins) != count or len(each_limits) != count:
        raise ValueError(f"a list of bins or ranges needs an entry for each of {count} arrays")
    return zip(each_bins, each_limits)


def _binning(device: DeviceChoice, array: Any, bins: Any, limits: Any, weighted: bool) -> Binning:
    """As numpy.histogram_bin_edges() of the finite samples."""
    samples = np.empty(0, array.dtype)
    if isinstance(bins, str):
        if lazy.is_lazy(array):
            raise TypeError(f"bins={bins!r} needs all the samples at once; give a number or edges")
        samples = array[np.isfinite(array)]
    elif limits is None and not np.ndim(bins):
        samples = finite_extremes(device, array)
    return histogram_edges(context_for(device), samples, bins, limits, weighted)


def _kept_coordinates(arrays: Iterable[Any], kept: list[Hashable], every: bool) -> dict[Any, Any]:
    found: dict[Hashable, Any] = {}
    for array in arrays:
        for name, coordinate in array.coords.items():
            if (every or name in kept) and set(coordinate.dims) <= set(kept):
                found.setdefault(name, coordinate.variable)
    return found


def histogram(
    *args: Any,
    bins: Any = None,
    range: Any = None,
    dim: Hashable | Iterable[Hashable] | None = None,
    weights: Any = None,
    density: bool = False,
    block_size: int | str | None = "auto",
    keep_coords: bool = False,
    bin_dim_suffix: str = "_bin",
    device: DeviceChoice = None,
) -> Any:
    """Bins named DataArrays over the dimensions `dim`, or all, and returns a DataArray.

    The arrays and the weights are lined up by name, and broadcast without copies. The result has
    the other dimensions and then one for each array, whose coordinate is the centres of its bins.
    It is lazy if any array is. `keep_coords` also keeps the coordinates that are not dimensions.
    `block_size` changes nothing, since no copy of the samples is made.
    """
    given = [*args] if weights is None else [*args, weights]
    if not args or not all(map(labelled.is_labelled, given)):
        raise TypeError("the samples and the weights must be xarray.DataArray objects")
    names = [array.name for array in args]
    if None in names or len(set(names)) < len(names):
        raise ValueError(f"each array needs a name of its own, not {names}")
    sizes, views = labelled.line_up(given)
    is_one = isinstance(dim, str) or not isinstance(dim, Iterable)
    listed: Any = [dim] if is_one else dim
    summed = list(sizes if dim is None else listed)
    if unknown := [name for name in summed if name not in sizes]:
        raise ValueError(f"{unknown[0]!r} is not among the dimensions {list(sizes)}")

    arrays = [as_array(view, "samples and weights") for view in views]
    choices = zip(arrays, _for_each(len(args), bins, range))
    binnings = [_binning(device, array, *it, weights is not None) for array, it in choices]
    cells = binned(arrays, binnings, [*map(list(sizes).index, summed)], density, device)

    kept = [name for name in sizes if name not in summed]
    coordinates = _kept_coordinates(given, kept, keep_coords)
    bin_names = [f"{name}{bin_dim_suffix}" for name in names]
    for name, array, (edges, _) in zip(bin_names, args, binnings):
        coordinates[name] = (name, edges[:-1] / 2 + edges[1:] / 2, array.attrs)
    title = "_".join(["histogram", *map(str, names)])
    result = sys.modules["xarray"].DataArray(cells, coordinates, [*kept, *bin_names], title)
    as_given = dict.fromkeys(name for array in given for name in array.dims if name in kept)
    return result.transpose(*as_given, *bin_names)
