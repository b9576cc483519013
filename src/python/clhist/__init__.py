"""Exact histograms on the host's cores or any OpenCL device.

`histogram`, `histogram2d`, `histogramdd` and `bincount` replace NumPy's functions of those names.
`Histogram` is filled many times, and also holds sparse grids and per-bin statistics.
"""

from . import _engine  # isort: skip  # first, since it finds the extension
from . import xarray as xarray
from ._along import histogram_along
from ._along_many import histogramdd_along
from ._axes import Axes, Axis, Category, Distinct, Edges, Integer, Log, Regular, Time
from ._devices import Device, devices
from ._distinct import distinct
from ._gpu.cards import release_gpu_memory
from ._histogram import Estimate, FilledCells, Histogram, Profile, Totals, load
from ._native import DeviceError, UnsupportedError
from ._numpy_like.functions import bincount, histogram, histogram2d, histogramdd
from ._quantiles.binned import binned_quantile
from ._quantiles.like_numpy import (
    median,
    nanmedian,
    nanpercentile,
    nanquantile,
    percentile,
    quantile,
)
from ._summary import Summary, summarize
from ._tags import loc, overflow, rebin, underflow

__version__: str = _engine.library.version().decode()

__all__ = [
    "Axes",
    "Axis",
    "Category",
    "Device",
    "DeviceError",
    "Distinct",
    "Edges",
    "Estimate",
    "FilledCells",
    "Histogram",
    "Integer",
    "Log",
    "Profile",
    "Regular",
    "Summary",
    "Time",
    "Totals",
    "UnsupportedError",
    "bincount",
    "binned_quantile",
    "devices",
    "distinct",
    "histogram",
    "histogram2d",
    "histogram_along",
    "histogramdd",
    "histogramdd_along",
    "load",
    "loc",
    "median",
    "nanmedian",
    "nanpercentile",
    "nanquantile",
    "overflow",
    "percentile",
    "quantile",
    "rebin",
    "release_gpu_memory",
    "summarize",
    "underflow",
]

# Pickles name a class by its module, so they must not depend on the private ones.
for _name in __all__:
    if hasattr(globals()[_name], "__name__"):
        globals()[_name].__module__ = __name__
del _name
