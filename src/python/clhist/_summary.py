"""Counts, extremes, sums and norms of an array, as a whole or along some of its axes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple
from numpy.typing import ArrayLike, NDArray

from ._arrays.blocks import engine_typed, present
from ._arrays.chunks import Column
from ._arrays.sources import numeric
from ._devices import DeviceChoice, context_for
from ._engine import library as c
from ._engine.handles import Context, array_struct
from ._engine.pace import Pace
from ._gpu import work as gpu
from ._gpu.kinds import first_on_gpu
from ._gpu.views import View

MOST_MERGED = 1024  # summaries after each slice; with more, a kept axis is the one to slice

_RECORD = np.dtype(c.Summary)


@dataclass(frozen=True, eq=False)
class Summary:
    """Of the values that are not NaN or null. Each is a number, or an array over the kept axes."""

    count: Any
    missing: Any
    min: Any
    max: Any
    sum: Any
    mean: Any
    std: Any  # with divisor n
    norm1: Any
    norm2: Any
    norm_max: Any


def _reduce(context: Context, array: NDArray[Any], kept: Sequence[int]) -> NDArray[Any]:
    records = np.empty([array.shape[axis] for axis in kept], _RECORD)
    bits = sum(1 << axis for axis in range(array.ndim) if axis not in kept) if kept else c.ALL_AXES
    described = array_struct(engine_typed(np.atleast_1d(array)))
    c.reduce(context.pointer, described, bits, records.ctypes.data, records.size)
    return records


def _merge(into: NDArray[Any], records: NDArray[Any]) -> None:
    first, second = into.ctypes.data, records.ctypes.data
    for offset in range(0, records.nbytes, _RECORD.itemsize):
        c.summary_merge(first + offset, second + offset)


def reduce_in_slices(context: Context, array: NDArray[Any], kept: list[int]) -> NDArray[Any]:
    pace = Pace(context, is_quick=True)
    if array.size <= pace.rows:
        return _reduce(context, array, kept)
    shape = [array.shape[axis] for axis in kept]
    choices = kept if math.prod(shape) > MOST_MERGED else range(array.ndim)
    axis = max(choices, key=array.shape.__getitem__)
    records = np.empty(shape, _RECORD)
    for part in pace.slices(array.shape[axis], array.size // array.shape[axis]):
        found = _reduce(context, array[(slice(None),) * axis + (part,)], kept)
        if axis in kept:
            records[(slice(None),) * kept.index(axis) + (part,)] = found
        elif part.start == 0:
            records = found
        else:
            _merge(records, found)
    return records


def _reduce_present(context: Context, column: Column) -> NDArray[Any]:
    record, rows = _reduce(context, np.empty(0, column.dtype), []), 0
    for block in present(column, Pace(context, is_quick=True)):
        _merge(record, _reduce(context, block, []))
        rows += len(block)
    record["missing"] += column.size - rows
    return record


def _kept_axes(rank: int, axis: int | Sequence[int] | None) -> list[int]:
    reduced = normalize_axis_tuple(range(rank) if axis is None else axis, rank)
    return [index for index in range(rank) if index not in reduced]


def _members(raw: NDArray[Any], dtype: np.dtype[Any], size: int) -> dict[str, NDArray[Any]]:
    members = {field.name: raw[field.name] for field in fields(Summary)}
    members.update(count=raw["count"].view(np.int64), missing=raw["missing"].view(np.int64))
    if dtype.kind != "f" and size and raw["count"].all():
        wide = np.int64 if dtype.kind == "i" else np.uint64
        members.update(min=raw["integer_min"].view(wide), max=raw["integer_max"].view(wide))
    return members


def _summarize_on_gpu(samples: View, axis: int | Sequence[int] | None) -> Summary:
    raw = gpu.summaries(samples, samples, _kept_axes(len(samples.shape), axis))
    members = _members(raw, samples.type.dtype, samples.size).items()
    return Summary(**{name: samples.kind.from_host(samples, it.copy()) for name, it in members})


def summarize(
    a: ArrayLike, axis: int | Sequence[int] | None = None, *, device: DeviceChoice = None
) -> Summary:
    """Summarises an array in one pass, as a whole or along some of its axes.

    The min and max of integers are 64-bit integers, the counts int64 and the rest float64.
    """
    if like := first_on_gpu(a):
        return like.kind.run(like, _summarize_on_gpu, like, axis)
    context, samples = context_for(device), numeric(a, "samples")
    kept = _kept_axes(len(samples.shape), axis)
    if not kept and samples.plain is None:
        raw = _reduce_present(context, samples)
    elif samples.has_nulls:
        raise TypeError(
            "samples with nulls or a mask can only be summarised whole; "
            "along an axis, NaN marks missing values"
        )
    else:
        whole = samples.joined() if samples.plain is None else samples.plain
        raw = reduce_in_slices(context, whole, kept)
    members = _members(raw, samples.dtype, samples.size)
    return Summary(**{name: member.copy()[()] for name, member in members.items()})
