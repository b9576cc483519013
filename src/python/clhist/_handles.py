"""Owners of the library's contexts and histograms, which take and give NumPy arrays."""

from __future__ import annotations

import os
from collections.abc import Sequence
from ctypes import c_int, c_uint64, c_void_p, memmove, pointer
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _library as c


class Handle:
    """Destroys what `create(*arguments, &pointer)` made."""

    def __init__(self, destroy: Any, create: Any, *arguments: Any) -> None:
        self.pointer = c_void_p()
        self._destroy = destroy
        self._process = os.getpid()
        create(*arguments, self.pointer)

    def __del__(self, process: Any = os.getpid) -> None:
        # A forked child leaves its parent's objects alone: another thread may have been using them.
        if self._process == process():
            self._destroy(self.pointer)


def open_context(device: str, require_opencl: bool = False) -> Handle:
    options = c.ContextOptions(device.encode(), require_opencl)
    return Handle(c.context_destroy, c.context_create, options)


def column(array: NDArray[Any]) -> c.Column:
    """Describes a 1-D array, which the caller keeps alive. Its stride must not be 0."""
    return c.Column(array.ctypes.data, c.TYPE_CODES[array.dtype], array.strides[0])


def c_array(structs: Sequence[Any]) -> Any:
    """A pointer to copies of one or more structs. One alone is lent, which is quicker."""
    return pointer(structs[0]) if len(structs) == 1 else (type(structs[0]) * len(structs))(*structs)


def copy_out(address: int | None, dtype: np.dtype[Any], count: int) -> NDArray[Any]:
    """Copies an array that the library lends."""
    if not address or not count:
        return np.empty(0, dtype)
    result = np.empty(count, dtype)
    memmove(result.ctypes.data, address, result.nbytes)
    return result


def batch(coordinates: Sequence[NDArray[Any]], **others: NDArray[Any] | None) -> c.Batch:
    """Describes columns of one length. `others` are the weights, values, mask and absent."""
    result = c.Batch(len(coordinates[0]), c_array([*map(column, coordinates)]))
    for name, array in others.items():
        if array is not None:
            setattr(result, name, column(array))
    return result


class Cells(Handle):
    """A clhist_histogram. It belongs to one thread at a time."""

    def __init__(self, create: Any, *arguments: Any) -> None:
        super().__init__(c.histogram_destroy, create, *arguments)

    @classmethod
    def create(cls, context: Handle, axes: Sequence[c.Axis], **options: Any) -> Cells:
        described = c.HistogramOptions(len(axes), (c.Axis * len(axes))(*axes), **options)
        return cls(c.histogram_create, context.pointer, described)

    def describe(self) -> c.HistogramOptions:
        options = c.HistogramOptions()
        c.histogram_describe(self.pointer, options)
        return options

    def size(self) -> int:
        cells = c_uint64()
        c.histogram_cells(self.pointer, cells)
        return cells.value

    def _read(self, function: Any, dtype: type, *arguments: Any) -> NDArray[Any]:
        result: NDArray[Any] = np.empty(self.size(), dtype)
        function(self.pointer, *arguments, result.ctypes.data, result.size)
        return result

    def counts(self, flags: int = 0) -> NDArray[np.int64]:
        return self._read(c.histogram_read_counts, np.int64, flags)

    def values(self, flags: int = 0) -> NDArray[np.float64]:
        return self._read(c.histogram_read_values, np.float64, flags)

    def variances(self, flags: int = 0) -> NDArray[np.float64]:
        return self._read(c.histogram_read_variances, np.float64, flags)

    def keys(self) -> NDArray[np.int64]:
        return self._read(c.histogram_read_keys, np.int64)

    def distinct(self) -> NDArray[Any]:
        code = c_int()
        return self._read(c.histogram_read_distinct, np.uint64, code).view(c.DTYPES[code.value])

    def totals(self) -> c.Totals:
        totals = c.Totals()
        c.histogram_totals(self.pointer, totals)
        return totals

    def profile(self) -> c.Profile:
        profile = c.Profile()
        c.histogram_profile(self.pointer, profile)
        return profile
