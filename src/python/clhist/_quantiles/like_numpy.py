"""Replacements for NumPy's quantiles.

The library finds the samples on either side. The last step is done here, in NumPy's types and with
its arithmetic, so that the bits and the warnings are its own.
"""

from __future__ import annotations

import functools
import math
import warnings
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple
from numpy.typing import ArrayLike, NDArray

from .._devices import DeviceChoice, context_for
from .._gpu.kinds import first_on_gpu, on_host
from .._gpu.views import View
from .._numpy_like.edges import LeftToNumPy, refuse_foreign
from . import search
from .library import METHODS

# With fewer values for each result, NumPy's partition is as quick.
LEAST_ROWS, LEAST_IN_LINE, LEAST_IN_LINE_ON_GPU = 1 << 15, 1 << 10, 1 << 7

Axes: TypeAlias = int | Sequence[int] | None

_PICKING = {"lower", "higher", "nearest", "inverted_cdf", "closest_observation"}
_HALF = search.Wanted(np.array([0.5]))


class Call(NamedTuple):
    function: Callable[..., Any]  # NumPy's
    q: Any  # None for a median
    axis: Axes
    method: str
    keepdims: Any

    @property
    def skips_nan(self) -> bool:
        return self.function.__name__.startswith("nan")

    @property
    def is_median(self) -> bool:
        return self.function.__name__.endswith("median")


@functools.lru_cache(256)
def _result_type(function: Any, samples: np.dtype[Any], q_type: Any, method: str) -> np.dtype[Any]:
    """NumPy decides. `q_type` is a Python type, or a dtype with whether it has dimensions."""
    q = np.ones((1,) * q_type[1], q_type[0]) if isinstance(q_type, tuple) else q_type(1)
    try:
        dtype: np.dtype[Any] = function(np.ones(2, samples), q, method=method).dtype
    except TypeError:
        raise LeftToNumPy(f"NumPy cannot interpolate {samples}") from None
    return dtype


def _plan(call: Call, samples: np.dtype[Any], is_on_gpu: bool) -> tuple[search.Wanted, Any, Any]:
    """What to search for, the shape that q gives the result, and the result's type."""
    if call.is_median:
        return _HALF, (), samples.type if samples.kind == "f" else np.float64
    refuse_foreign(call.q)
    q = np.asanyarray(call.q)
    if is_on_gpu and q.dtype.kind == "f":
        q = q.astype(np.float64, copy=False)
    if type(q) is not np.ndarray or q.dtype.char not in "dlq" or q.ndim > 1 or not q.size:
        raise LeftToNumPy("q is unusual")
    fractions = q.reshape(-1) / (100.0 if call.function.__name__.endswith("percentile") else 1.0)
    if call.method not in METHODS or not 0 <= fractions.min() <= fractions.max() <= 1:
        raise LeftToNumPy("the method or a quantile is invalid")
    is_whole = q.dtype.kind == "i" and call.function.__name__.endswith("quantile")
    method = "lower" if is_whole and call.method == "linear" else call.method
    if is_whole and method not in _PICKING:
        raise LeftToNumPy("NumPy interpolates in integers")
    q_type: Any = type(call.q) if type(call.q) in (int, float) else (q.dtype, q.ndim)
    dtype = _result_type(call.function, samples, q_type, call.method)
    return search.Wanted(fractions, method), q.shape, dtype


def _kept_axes(axis: Axes, shape: Sequence[int]) -> list[int]:
    if axis is None:
        return []
    try:
        reduced = normalize_axis_tuple(axis, len(shape))
    except (TypeError, ValueError):
        raise LeftToNumPy("the axis is invalid") from None
    return [index for index in range(len(shape)) if index not in reduced]


def _middle(lower: Any, upper: Any, weight: NDArray[np.float64], dtype: Any) -> Any:
    result, is_pair = lower.astype(dtype), weight > 0
    result[is_pair] = np.mean([lower[is_pair], upper[is_pair]], axis=0)
    return result


def _values(
    call: Call, method: str, records: NDArray[Any], length: int, samples: Any, dtype: Any
) -> NDArray[Any]:
    """By quantile, and then by group."""
    counts = records["count"][:, 0]
    lower, upper = search.neighbours(records, samples)
    is_nan = counts == 0 if call.skips_nan else counts < length
    if has_nan := is_nan.any():
        lower[is_nan] = upper[is_nan] = 0
    if samples.kind == "i" and not call.is_median and (upper - lower < 0).any():
        raise LeftToNumPy("NumPy's difference overflows, with a warning of its own")
    combine = _middle if call.is_median else search.interpolated
    values: NDArray[Any] = (
        lower if method in _PICKING else combine(lower, upper, records["weight"], dtype)
    )
    if has_nan:
        values[is_nan] = np.nan
        for _ in range(is_nan.sum() if call.skips_nan else 0):
            warnings.warn("All-NaN slice encountered", RuntimeWarning, stacklevel=5)
    return values.T


def _compute(call: Call, array: NDArray[Any] | View, device: DeviceChoice) -> Any:
    is_on_gpu = isinstance(array, View)
    samples = array.type.dtype if isinstance(array, View) else array.dtype
    kept = _kept_axes(call.axis, array.shape)
    length = math.prod(n for axis, n in enumerate(array.shape) if axis not in kept)
    least = LEAST_IN_LINE_ON_GPU if is_on_gpu else LEAST_IN_LINE if device is None else 1
    if not array.size or length < least:
        raise LeftToNumPy("there are too few values")
    wanted, shape, dtype = _plan(call, samples, is_on_gpu)
    if isinstance(array, View):
        records = search.on_gpu(wanted, array, kept)
    else:
        records = search.along(context_for(device), wanted, array, kept)
    values = _values(call, wanted.method, records, length, samples, dtype)
    # NumPy's NaN has the samples' type where it stands alone, or is the first line's whole result.
    if not records["count"][0, 0] if call.skips_nan else not (shape or kept):
        values = values.astype(samples.type) if records["count"][0, 0] < length else values
    if call.keepdims:
        rest = [n if axis in kept else 1 for axis, n in enumerate(array.shape)]
    else:
        rest = [array.shape[axis] for axis in kept]
    return np.ascontiguousarray(values).reshape((*shape, *rest))[()]


def _engine_array(a: Any, device: DeviceChoice) -> NDArray[Any]:
    refuse_foreign(a)
    array = np.asanyarray(a)
    if type(array) not in (np.ndarray, np.memmap) or array.dtype.char not in "?bBhHiIlLqQefd":
        raise LeftToNumPy("the engine has no type for the samples")
    if not array.dtype.isnative or (device is None and array.size < LEAST_ROWS):
        raise LeftToNumPy("NumPy is as quick")
    return np.asarray(array)


def _engine_or_numpy(call: Call, a: Any, device: DeviceChoice, **others: Any) -> Any:
    """`others` are NumPy's remaining arguments."""
    if view := first_on_gpu(a):
        if others["out"] is not None:
            raise TypeError("out= is not taken with an array on a GPU")
        call = call._replace(q=on_host(call.q))
    try:
        if others["out"] is not None or others.get("weights") is not None:
            raise LeftToNumPy("the engine has no advantage")
        if not view:
            return _compute(call, _engine_array(a, device), device)
        result = view.kind.run(view, _compute, call, view, device)
    except LeftToNumPy:
        result = None
    if result is None:
        if view:
            a, others = on_host(a), {"weights": on_host(others.get("weights"))}
        if others.get("weights") is None:
            others.pop("weights", None)
        arguments = (a,) if call.is_median else (a, call.q)
        others.update({} if call.is_median else {"method": call.method})
        result = call.function(*arguments, axis=call.axis, keepdims=call.keepdims, **others)
    return view.kind.run(view, view.kind.from_host, view, np.asarray(result)) if view else result


def _like_quantile(function: Callable[..., Any]) -> Callable[..., Any]:
    def replacement(
        a: ArrayLike,
        q: ArrayLike,
        axis: Axes = None,
        out: NDArray[Any] | None = None,
        overwrite_input: bool = False,
        method: str = "linear",
        keepdims: bool = False,
        *,
        weights: ArrayLike | None = None,
        device: DeviceChoice = None,
    ) -> Any:
        call = Call(function, q, axis, method, keepdims)
        return _engine_or_numpy(
            call, a, device, out=out, overwrite_input=overwrite_input, weights=weights
        )

    return _named_as(function, replacement)


def _like_median(function: Callable[..., Any]) -> Callable[..., Any]:
    def replacement(
        a: ArrayLike,
        axis: Axes = None,
        out: NDArray[Any] | None = None,
        overwrite_input: bool = False,
        keepdims: bool = False,
        *,
        device: DeviceChoice = None,
    ) -> Any:
        call = Call(function, None, axis, "linear", keepdims)
        return _engine_or_numpy(call, a, device, out=out, overwrite_input=overwrite_input)

    return _named_as(function, replacement)


def _named_as(function: Callable[..., Any], replacement: Callable[..., Any]) -> Callable[..., Any]:
    replacement.__name__ = replacement.__qualname__ = function.__name__
    replacement.__doc__ = (
        f"As `numpy.{function.__name__}`, with no sorted copy. `device` is as in `histogram`."
    )
    return replacement


quantile, nanquantile = map(_like_quantile, (np.quantile, np.nanquantile))
percentile, nanpercentile = map(_like_quantile, (np.percentile, np.nanpercentile))
median, nanmedian = map(_like_median, (np.median, np.nanmedian))
