"""Exact histograms on the host's cores or any OpenCL device.

`histogram`, `histogram2d`, `histogramdd` and `bincount` replace NumPy's functions of those names.
`Histogram` is filled many times, and also holds sparse grids and per-bin statistics.
"""

from . import _engine  # isort: skip  # first, since it finds the extension
from ._along import histogram_along
from ._axes import Axis, Distinct, Edges, Integer, Log, Regular
from ._devices import Device, devices
from ._distinct import distinct
from ._gpu.cards import release_gpu_memory
from ._histogram import FilledCells, Histogram, Profile, Totals
from ._native import DeviceError, UnsupportedError
from ._numpy_like.functions import bincount, histogram, histogram2d, histogramdd
from ._summary import Summary, summarize

__version__: str = _engine.library.version().decode()

__all__ = [
    "Axis",
    "Device",
    "DeviceError",
    "Distinct",
    "Edges",
    "FilledCells",
    "Histogram",
    "Integer",
    "Log",
    "Profile",
    "Regular",
    "Summary",
    "Totals",
    "UnsupportedError",
    "bincount",
    "devices",
    "distinct",
    "histogram",
    "histogram2d",
    "histogram_along",
    "histogramdd",
    "release_gpu_memory",
    "summarize",
]

# Pickles name a class by its module, so they must not depend on the private ones.
for _name in __all__:
    globals()[_name].__module__ = __name__
del _name
