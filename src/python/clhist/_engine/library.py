"""The part of clhist.h that the extension leaves to ctypes, which releases the GIL in each call."""

from __future__ import annotations

import ctypes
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
from typing import Any, ClassVar

import numpy as np

from .. import _native
from . import LIBRARY

MAX_RANK = 32
MAX_BINS = 1 << 28
MAX_DENSE_CELLS = 1 << 31
MAX_ACCUMULATORS = 4
ALL_AXES = 0xFFFFFFFF
AXIS_REGULAR, AXIS_LOG, AXIS_INTEGER, AXIS_EDGES, AXIS_DISTINCT = range(5)
AXIS_ROUNDED_F32, AXIS_REGULAR_F32 = 5, 6
AXIS_CATEGORY, AXIS_TIME = 7, 8
LABELS_TEXT, LABELS_INTEGER, LABELS_BOOL, LABELS_REAL = range(1, 5)
FLOW_DEFAULT, FLOW_ON, FLOW_OFF = range(3)
SELECT_ALL, SELECT_SLICE, SELECT_SUM, SELECT_EDGES, SELECT_LABELS = range(5)
ADD, SUBTRACT, MULTIPLY, DIVIDE = range(1, 5)
NO_BIN = NOT_A_TIME = -(1 << 63)
READ_DENSITY, READ_CUMULATIVE, READ_FRACTION = 1, 2, 4
STATISTICS = (None, "sum", "mean", "std", "min", "max", "median", "percentile")
DEVICE_KINDS = {1: "cpu", 2: "gpu", 3: "other"}
DTYPES: dict[int, np.dtype[Any]] = dict(
    enumerate(map(np.dtype, ("f4", "f8", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "?")), 1)
)
BFLOAT16 = np.dtype([("bfloat16", "u2")])  # see _arrays/bfloat16.py
DTYPES.update({12: np.dtype("f2"), 13: BFLOAT16})
TYPE_CODES = {dtype: code for code, dtype in DTYPES.items()}


def _fields(kind: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


class Sized(Structure):
    """A struct that starts with its own size."""

    _fields_: ClassVar[Any] = (("size", c_size_t),)

    def __init__(self, *values: Any, **named: Any) -> None:
        super().__init__(ctypes.sizeof(self), *values, **named)


class Column(Structure):
    _fields_ = (("data", c_void_p), ("type", c_int), ("stride", c_int64))


class Labels(Structure):
    _fields_ = (
        ("type", c_int),
        ("count", c_uint64),
        *_fields(c_void_p, "strings bytes"),
        ("values", Column),
    )


class Encoding(Sized):
    _fields_ = (("dictionary", Labels), ("tick", c_uint64))


class Across(Structure):
    _fields_ = (("axis", c_uint32), ("count", c_uint64), ("stride", c_int64))


class Batch(Sized):
    _fields_ = (
        ("rows", c_uint64),
        ("coordinates", POINTER(Column)),
        *_fields(Column, "weights values mask absent"),
        ("rows_to_follow", c_uint64),
        ("encodings", POINTER(Encoding)),
        ("across", Across),
    )


class Array(Structure):
    _fields_ = (
        ("data", c_void_p),
        ("type", c_int),
        ("rank", c_uint32),
        ("shape", POINTER(c_uint64)),
        ("strides", POINTER(c_int64)),
    )


class ArrayBatch(Sized):
    _fields_ = (
        ("kept", c_uint32),
        ("coordinates", POINTER(Array)),
        *_fields(Array, "weights values mask absent"),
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
        *_fields(c_void_p, "on_build on_build_state"),
    )


class Axis(Structure):
    _fields_ = (
        ("kind", c_int),
        ("bins", c_uint64),
        *_fields(c_double, "lo hi"),
        ("edges", c_void_p),
    )


class CategoryAxis(Structure):
    _fields_ = (("labels", Labels), ("added", c_uint64), ("grows", c_bool))


class TimeAxis(Structure):
    _fields_ = (
        ("tick", c_uint64),
        ("is_duration", c_bool),
        *_fields(c_int64, "start stop"),
        ("step", c_char * 32),
        ("edges", c_void_p),
    )


class AxisOptions(Sized):
    _fields_ = (
        ("axis", Axis),
        *_fields(c_char_p, "name label"),
        ("flow", c_int),
        ("is_open", c_bool),
        ("category", CategoryAxis),
        ("time", TimeAxis),
    )


class Selection(Sized):
    _fields_ = (
        ("action", c_int),
        *_fields(c_int64, "first end"),
        ("factor", c_uint64),
        ("list", POINTER(c_uint64)),
        ("count", c_uint64),
    )


class HistogramOptions(Sized):
    _fields_ = (
        ("rank", c_uint32),
        ("axes", POINTER(Axis)),
        ("statistic", c_int),
        *_fields(c_bool, "weighted variance exact flow sparse"),
        ("method", c_char_p),
        ("axis_options", POINTER(AxisOptions)),
        *_fields(c_char_p, "weight_name value_name"),
        ("percentile", c_double),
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
        ("is_derived", c_bool),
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
        ("mean_residual", c_int32),
    )


def _returning(result: Any, name: str, *arguments: Any) -> Any:
    function = LIBRARY["clhist_" + name]
    function.restype = result
    function.argtypes = arguments
    return function


def checked(name: str, *arguments: Any) -> Any:
    """Binds a function that returns a status, so that a failure becomes an exception."""
    function = _returning(c_int, name, *arguments)
    function.errcheck = lambda status, *_: _native.check(status)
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

reduce = checked("reduce", _handle, POINTER(Array), c_uint32, *_output)
summary_merge = _returning(None, "summary_merge", c_void_p, c_void_p)

histogram_create = checked("histogram_create", _handle, POINTER(HistogramOptions), _new_handle)
histogram_outline = checked(
    "histogram_outline", _handle, POINTER(HistogramOptions), POINTER(AxisOptions), c_uint32
)
histogram_describe_axis = checked(
    "histogram_describe_axis", _handle, c_uint32, POINTER(AxisOptions)
)
histogram_fill_along = checked(
    "histogram_fill_along", _handle, POINTER(Array), POINTER(Array), c_uint32
)
histogram_fill_arrays = checked("histogram_fill_arrays", _handle, POINTER(ArrayBatch))
histogram_locate = checked(
    "histogram_locate", _handle, c_uint32, POINTER(Column), POINTER(Encoding), c_uint64, c_void_p
)
histogram_wait = checked("histogram_wait", _handle)
histogram_cells = checked("histogram_cells", _handle, POINTER(c_uint64))
histogram_totals = checked("histogram_totals", _handle, POINTER(Totals))
histogram_read_keys = checked("histogram_read_keys", _handle, *_output)
histogram_read_distinct = checked("histogram_read_distinct", _handle, POINTER(c_int), *_output)
histogram_merge = checked("histogram_merge", _handle, _handle)
histogram_convert = checked("histogram_convert", _handle, c_bool, _new_handle)
histogram_project = checked("histogram_project", _handle, POINTER(c_uint32), c_uint32, _new_handle)
histogram_rebin = checked("histogram_rebin", _handle, POINTER(c_uint64), _new_handle)
histogram_select = checked("histogram_select", _handle, POINTER(Selection), _new_handle)
histogram_assign = checked(
    "histogram_assign", _handle, *[POINTER(c_int64)] * 2, *[POINTER(Column)] * 2, c_uint64
)
histogram_assign_means = checked("histogram_assign_means", _handle, *[c_void_p] * 4, c_uint64)
histogram_sum = checked("histogram_sum", _handle, c_bool, *[POINTER(c_double)] * 2)
histogram_scale = checked("histogram_scale", _handle, c_double, c_double, _new_handle)
histogram_calculate = checked("histogram_calculate", _handle, c_int, _handle, _new_handle)
histogram_export = checked("histogram_export", _handle, POINTER(State))
histogram_import = checked("histogram_import", _handle, POINTER(State))
histogram_serialize = checked("histogram_serialize", _handle, *_output, POINTER(c_uint64))
histogram_deserialize = checked("histogram_deserialize", _handle, *_output, _new_handle)
histogram_profile = checked("histogram_profile", _handle, POINTER(Profile))
