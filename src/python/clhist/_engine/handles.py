"""Owners of the library's contexts and histograms, which take and give NumPy arrays."""

from __future__ import annotations

import os
from ctypes import c_int, c_int64, c_uint64, c_void_p, memmove
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .. import _native
from . import library as c

if TYPE_CHECKING:
    from .._native import AxisTuple


class Context:
    """A clhist_context, made by `create(*arguments, &pointer)`."""

    def __init__(self, create: Any, *arguments: Any, is_serial: bool = False) -> None:
        self.pointer, self.is_serial, self._process = 0, is_serial, os.getpid()
        self._destroy = c.context_destroy
        create(*arguments, made := c_void_p())
        self.pointer = made.value or 0

    def __del__(self, process: Any = os.getpid) -> None:
        # A forked child leaves its parent's objects alone: another thread may have been using them.
        if self._process == process():
            self._destroy(self.pointer)


def open_context(device: str, require_opencl: bool = False) -> Context:
    options = c.ContextOptions(device.encode(), require_opencl)
    return Context(c.context_create, options, is_serial=device == "serial")


def edges_axis(edges: NDArray[Any]) -> AxisTuple:
    wide = np.ascontiguousarray(edges, np.float64)
    return c.AXIS_EDGES, len(wide) - 1, 0, 0, wide if wide.flags.aligned else wide.copy()


def column_struct(array: NDArray[Any] | None) -> c.Column:
    """Describes a 1-D array of one of the library's types, which the caller keeps alive."""
    if array is None:
        return c.Column()
    return c.Column(array.ctypes.data, c.TYPE_CODES[array.dtype], array.strides[0])


def array_struct(array: NDArray[Any]) -> c.Array:
    """Describes an array of any rank and of one of the library's types, and keeps it alive."""
    if array.ndim > c.MAX_RANK:
        raise ValueError(f"an array may have {c.MAX_RANK} dimensions, not {array.ndim}")
    shape, strides = (c_uint64 * array.ndim)(*array.shape), (c_int64 * array.ndim)(*array.strides)
    described = c.Array(array.ctypes.data, c.TYPE_CODES[array.dtype], array.ndim, shape, strides)
    described.owner = array
    return described


def copy_out(address: int | None, dtype: np.dtype[Any], count: int) -> NDArray[Any]:
    """Copies an array that the library lends."""
    if not address or not count:
        return np.empty(0, dtype)
    result = np.empty(count, dtype)
    memmove(result.ctypes.data, address, result.nbytes)
    return result


def _address_of(data: bytes | bytearray) -> int:
    return np.frombuffer(data, np.uint8).ctypes.data


class Cells(_native.Cells):
    """A clhist_histogram. It belongs to one thread at a time."""

    __slots__ = ()

    @classmethod
    def made_by(cls, create: Any, *arguments: Any) -> Cells:
        create(*arguments, made := c_void_p())
        return cls.adopt(made.value or 0)

    @classmethod
    def create(cls, context: Context, axes: list[c.AxisOptions], **options: Any) -> Cells:
        """Takes every kind of axis, where the constructor takes plain ones and is quicker."""
        listed = (c.AxisOptions * len(axes))(*axes)
        described = c.HistogramOptions(len(axes), axis_options=listed, **options)
        return cls.made_by(c.histogram_create, context.pointer, described)

    def outline(self) -> tuple[c.HistogramOptions, list[c.AxisOptions]]:
        """The options and the axes, without the edges that a formula gives."""
        options, axes = c.HistogramOptions(), (c.AxisOptions * c.MAX_RANK)(c.AxisOptions())
        c.histogram_outline(self.pointer, options, axes, len(axes))
        return options, axes[: options.rank]

    def describe_axis(self, index: int) -> c.AxisOptions:
        options = c.AxisOptions()
        c.histogram_describe_axis(self.pointer, index, options)
        return options

    def size(self) -> int:
        cells = c_uint64()
        c.histogram_cells(self.pointer, cells)
        return cells.value

    def _read(self, function: Any, dtype: type, *arguments: Any) -> NDArray[Any]:
        result: NDArray[Any] = np.empty(self.size(), dtype)
        function(self.pointer, *arguments, result.ctypes.data, result.size)
        return result

    def keys(self) -> NDArray[np.int64]:
        return self._read(c.histogram_read_keys, np.int64)

    def distinct(self) -> NDArray[Any]:
        code = c_int()
        return self._read(c.histogram_read_distinct, np.uint64, code).view(c.DTYPES[code.value])

    def export(self) -> c.State:
        state = c.State()
        c.histogram_export(self.pointer, state)
        return state

    def accumulator(self, name: bytes) -> NDArray[Any]:
        state = self.export()
        (raw,) = (it for it in state.accumulators[: state.accumulator_count] if it.name == name)
        return copy_out(raw.data, c.DTYPES[raw.type], state.cells * raw.width)

    def assign(self, spans: list[tuple[int, int]], arrays: list[NDArray[Any]]) -> None:
        """Sets a span of cells on each axis to the values, and any variances."""
        first, end = ((c_int64 * len(spans))(*side) for side in zip(*spans))
        flat = [np.ascontiguousarray(array).reshape(-1) for array in arrays]
        values, variances, *_ = *map(column_struct, flat), None
        c.histogram_assign(self.pointer, first, end, values, variances, len(flat[0]))

    def serialize(self) -> bytearray:
        c.histogram_serialize(self.pointer, None, 0, size := c_uint64())
        result = bytearray(size.value)
        c.histogram_serialize(self.pointer, _address_of(result), len(result), size)
        return result

    @classmethod
    def deserialize(cls, context: Context, data: bytes | bytearray) -> Cells:
        return cls.made_by(c.histogram_deserialize, context.pointer, _address_of(data), len(data))

    def totals(self) -> c.Totals:
        totals = c.Totals()
        c.histogram_totals(self.pointer, totals)
        return totals

    def profile(self) -> c.Profile:
        profile = c.Profile()
        c.histogram_profile(self.pointer, profile)
        return profile
