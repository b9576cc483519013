"""clhist.h in ctypes, which releases the GIL around every call."""

from __future__ import annotations

import ctypes
import os
from ctypes import (
    POINTER,
    Structure,
    c_bool,
    c_char,
    c_char_p,
    c_double,
    c_int,
    c_int32,
    c_int64,
    c_size_t,
    c_uint32,
    c_uint64,
    c_void_p,
)
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

MAX_RANK = 32
MAX_BINS = 1 << 28
MAX_DENSE_CELLS = 1 << 31
MAX_ACCUMULATORS = 4
ALL_AXES = 0xFFFFFFFF
AXIS_REGULAR, AXIS_LOG, AXIS_INTEGER, AXIS_EDGES, AXIS_DISTINCT = range(5)
READ_DENSITY, READ_CUMULATIVE = 1, 2
STATISTICS = (None, "sum", "mean", "std", "min", "max")
DEVICE_KINDS = {1: "cpu", 2: "gpu", 3: "other"}
DTYPES: dict[int, np.dtype[Any]] = {
    code: np.dtype(name)
    for code, name in enumerate(("f4", "f8", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"), 1)
}
TYPE_CODES = {dtype: code for code, dtype in DTYPES.items()}


class DeviceError(RuntimeError):
    """The device is absent, or it failed."""


class UnsupportedError(DeviceError):
    """The device, or the method that was forced, cannot do this."""


_ERRORS: dict[int, type[Exception]] = {
    1: ValueError,
    2: MemoryError,
    3: MemoryError,
    5: UnsupportedError,
}


def _fields(kind: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


class Sized(Structure):
    """A struct that starts with its own size."""

    _fields_: ClassVar[Any] = (("size", c_size_t),)

    def __init__(self, *values: Any, **named: Any) -> None:
        super().__init__(ctypes.sizeof(self), *values, **named)


class Column(Structure):
    _fields_ = (("data", c_void_p), ("type", c_int), ("stride", c_int64))


class Batch(Sized):
    _fields_ = (
        ("rows", c_uint64),
        ("coordinates", POINTER(Column)),
        *_fields(Column, "weights values mask absent"),
    )


class Array(Structure):
    _fields_ = (
        ("data", c_void_p),
        ("type", c_int),
        ("rank", c_uint32),
        ("shape", POINTER(c_uint64)),
        ("strides", POINTER(c_int64)),
    )


class DeviceInfo(Sized):
    _fields_ = (
        ("kind", c_int),
        *_fields(c_char * 128, "name platform driver"),
        ("compute_units", c_uint32),
        *_fields(c_uint64, "memory_bytes max_buffer_bytes local_bytes"),
        *_fields(c_bool, "has_fp64 has_atomics64 has_subnormals shares_host_memory"),
    )


class ContextOptions(Sized):
    _fields_ = (
        ("device", c_char_p),
        *_fields(c_bool, "require_opencl profile"),
        ("threads", c_uint32),
        ("expected_rows", c_uint64),
    )


class Axis(Structure):
    _fields_ = (
        ("kind", c_int),
        ("bins", c_uint64),
        *_fields(c_double, "lo hi"),
        ("edges", c_void_p),
    )


class Range(Structure):
    _fields_ = (("count", c_uint64), *_fields(c_double, "lo hi positive_lo"))


class HistogramOptions(Sized):
    _fields_ = (
        ("rank", c_uint32),
        ("axes", POINTER(Axis)),
        ("statistic", c_int),
        *_fields(c_bool, "weighted variance exact flow sparse"),
        ("method", c_char_p),
    )


class Totals(Structure):
    _fields_ = _fields(c_uint64, "in_range outside missing rejected")


class Accumulator(Structure):
    _fields_ = (
        ("name", c_char_p),
        ("type", c_int),
        ("width", c_uint32),
        ("exponent", c_int32),
        ("data", c_void_p),
    )


class State(Sized):
    _fields_ = (
        ("totals", Totals),
        ("cells", c_uint64),
        ("keys", c_void_p),
        ("key_type", c_int),
        ("accumulator_count", c_uint32),
        ("accumulators", Accumulator * MAX_ACCUMULATORS),
    )


class Profile(Sized):
    _fields_ = (
        ("device", c_char * 256),
        ("method", c_char * 32),
        ("plan", c_char * 512),
        *_fields(c_double, "startup_seconds build_seconds upload_seconds"),
        *_fields(c_double, "kernel_seconds download_seconds"),
    )


class Summary(Structure):
    _fields_ = (
        *_fields(c_uint64, "count missing"),
        *_fields(c_double, "min max sum mean std norm1 norm2 norm_max"),
        *_fields(c_uint64, "integer_min integer_max"),
        ("type", c_int),
    )


def _load() -> ctypes.CDLL:
    """Loads $CLHIST_LIBRARY, else the package's own copy, else that of the checkout it lies in."""
    package = Path(__file__).resolve().parent
    path = package / "libclhist.so"
    if not path.exists() and package.match("src/python/clhist"):
        path = package.parents[2] / "build" / "libclhist.so"
    try:
        return ctypes.CDLL(os.environ.get("CLHIST_LIBRARY") or str(path))
    except OSError as error:
        raise ImportError(
            f"cannot load libclhist ({error}); install the package with pip, "
            "or run make and set CLHIST_LIBRARY to the library's path"
        ) from error


_library = _load()


def _returning(result: Any, name: str, *arguments: Any) -> Any:
    function = _library["clhist_" + name]
    function.restype = result
    function.argtypes = arguments
    return function


_last_error = _returning(c_char_p, "last_error")


def _raise_on_failure(status: int, _function: object, _arguments: object) -> None:
    if status:
        raise _ERRORS.get(status, DeviceError)(_last_error().decode(errors="replace"))


def checked(name: str, *arguments: Any) -> Any:
    """Binds a function that returns a status, so that a failure becomes an exception."""
    function = _returning(c_int, name, *arguments)
    function.errcheck = _raise_on_failure
    return function


_handle = c_void_p
_new_handle = POINTER(c_void_p)
_output = (c_void_p, c_uint64)

version = _returning(c_char_p, "version")
method_name = _returning(c_char_p, "method_name", c_uint32)
device_count = checked("device_count", POINTER(c_uint32))
device_describe = checked("device_describe", c_uint32, POINTER(DeviceInfo))

context_create = checked("context_create", POINTER(ContextOptions), _new_handle)
context_destroy = _returning(None, "context_destroy", _handle)
context_describe_device = checked("context_describe_device", _handle, c_uint32, POINTER(DeviceInfo))
context_notice = _returning(c_char_p, "context_notice", _handle)

count = checked("count", _handle, c_uint32, POINTER(Axis), POINTER(Column), c_uint64, c_void_p)
range_update = checked(
    "range_update", _handle, POINTER(Range), POINTER(Column), POINTER(Column), c_uint64
)
reduce = checked("reduce", _handle, POINTER(Array), c_uint32, *_output)

histogram_create = checked("histogram_create", _handle, POINTER(HistogramOptions), _new_handle)
histogram_destroy = _returning(None, "histogram_destroy", _handle)
histogram_describe = checked("histogram_describe", _handle, POINTER(HistogramOptions))
histogram_fill = checked("histogram_fill", _handle, POINTER(Batch))
histogram_fill_along = checked(
    "histogram_fill_along", _handle, POINTER(Array), POINTER(Array), c_uint32
)
histogram_wait = checked("histogram_wait", _handle)
histogram_reset = checked("histogram_reset", _handle)
histogram_cells = checked("histogram_cells", _handle, POINTER(c_uint64))
histogram_totals = checked("histogram_totals", _handle, POINTER(Totals))
histogram_read_counts = checked("histogram_read_counts", _handle, c_uint32, *_output)
histogram_read_values = checked("histogram_read_values", _handle, c_uint32, *_output)
histogram_read_variances = checked("histogram_read_variances", _handle, c_uint32, *_output)
histogram_read_keys = checked("histogram_read_keys", _handle, *_output)
histogram_read_distinct = checked("histogram_read_distinct", _handle, POINTER(c_int), *_output)
histogram_merge = checked("histogram_merge", _handle, _handle)
histogram_convert = checked("histogram_convert", _handle, c_bool, _new_handle)
histogram_project = checked("histogram_project", _handle, POINTER(c_uint32), c_uint32, _new_handle)
histogram_rebin = checked("histogram_rebin", _handle, POINTER(c_uint64), _new_handle)
histogram_export = checked("histogram_export", _handle, POINTER(State))
histogram_import = checked("histogram_import", _handle, POINTER(State))
histogram_profile = checked("histogram_profile", _handle, POINTER(Profile))
