"""The part of the C API that is about quantiles."""

from __future__ import annotations

from ctypes import POINTER, Structure, c_bool, c_double, c_int, c_uint64, c_void_p

from .._engine.library import Batch as Rows
from .._engine.library import Column, Sized, _returning, checked

METHODS = (
    "linear",
    "lower",
    "higher",
    "nearest",
    "midpoint",
    "inverted_cdf",
    "averaged_inverted_cdf",
    "closest_observation",
    "interpolated_inverted_cdf",
    "hazen",
    "weibull",
    "median_unbiased",
    "normal_unbiased",
)


class Options(Sized):
    _fields_ = (
        ("type", c_int),
        ("count", c_uint64),
        ("fractions", c_void_p),
        ("ranks", c_void_p),
        ("method", c_int),
        *((name, c_uint64) for name in ("groups", "expected_rows", "counters")),
    )


class Batch(Sized):
    _fields_ = (
        ("rows", c_uint64),
        *((name, Column) for name in ("samples", "mask", "absent", "groups")),
        ("group_run", c_uint64),
    )


class Quantile(Structure):
    _fields_ = (
        ("value", c_double),
        ("lower", c_uint64),
        ("upper", c_uint64),
        ("weight", c_double),
        ("count", c_uint64),
    )


_handle = _stream = c_void_p

create = checked("quantiles_create", _handle, POINTER(Options), POINTER(c_void_p))
destroy = _returning(None, "quantiles_destroy", _handle)
add = checked("quantiles_add", _handle, POINTER(Batch))
add_from_gpu = checked("cuda_quantiles_add", _handle, POINTER(Batch), _stream)
end_pass = checked("quantiles_end_pass", _handle, POINTER(c_bool))
read = checked("quantiles_read", _handle, c_void_p, c_uint64)
estimate = checked("histogram_estimate_quantiles", _handle, c_void_p, c_uint64, c_void_p)
locate_cells = checked("histogram_locate_cells", _handle, POINTER(Rows), c_void_p)
