"""Dates, times and durations as whole ticks, in UTC where they have a zone."""

from __future__ import annotations

import datetime
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._engine import library as c
from .chunks import Chunk, Column, Decoded, Encode
from .text import is_null

NOT_A_TIME = np.int64(c.NOT_A_TIME)
NANOSECONDS = {"W": 604800 * 10**9, "D": 86400 * 10**9, "h": 3600 * 10**9, "m": 60 * 10**9}
NANOSECONDS |= {"s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1}

# The units of a step that have one length, as NumPy spells them.
LENGTH_UNITS = {"w": "W", "d": "D", "h": "h", "min": "m"} | {u: u for u in ("s", "ms", "us", "ns")}
_LENGTH = rf"(-?\d+)({'|'.join(LENGTH_UNITS)})"
_WITH_OFFSET = r"(.+[T ][\d:.]+) ?(?:Z|([+-])(\d\d):?(\d\d)?)"


def tick_of(dtype: np.dtype[Any]) -> int:
    """In nanoseconds. Only NaT has no unit, and gives 0."""
    unit, count = np.datetime_data(dtype)
    if unit not in NANOSECONDS and unit != "generic":
        raise TypeError(f"{dtype} does not count whole nanoseconds; convert it with astype()")
    return NANOSECONDS.get(unit, 0) * count


def encoder(dtype: np.dtype[Any]) -> Encode:
    encoding = c.Encoding(tick=tick_of(dtype))
    return lambda ticks: (ticks, encoding)


def _parse(written: str) -> Any:
    if length := re.fullmatch(_LENGTH, written):
        unit: Any = LENGTH_UNITS[length[2]]
        return np.timedelta64(int(length[1]), unit)
    if not (zoned := re.fullmatch(_WITH_OFFSET, written)):
        return np.datetime64(written)
    minutes = 60 * int(zoned[3] or 0) + int(zoned[4] or 0)
    return np.datetime64(zoned[1]) - np.timedelta64(-minutes if zoned[2] == "-" else minutes, "m")


def one_time(item: Any) -> Any:
    """A datetime64 or a timedelta64, from ISO 8601, a length such as "90min", or an object."""
    if isinstance(item, (np.datetime64, np.timedelta64)):
        return item
    if isinstance(item, (str, bytes)):
        return _parse(item if isinstance(item, str) else item.decode())
    if isinstance(item, (datetime.date, datetime.timedelta)) and hasattr(item, "asm8"):
        return item.asm8  # pandas' own, which have nanoseconds
    if isinstance(item, datetime.datetime):
        offset = item.utcoffset() or datetime.timedelta()
        return np.datetime64(item.replace(tzinfo=None)) - np.timedelta64(offset)
    if isinstance(item, datetime.date):
        return np.datetime64(item)
    if isinstance(item, datetime.timedelta):
        return np.timedelta64(item)
    raise TypeError(f"{item!r:.60} is not a date, a time or a duration")


def as_times(array: NDArray[Any]) -> NDArray[Any]:
    """A datetime64 or timedelta64 array whose unit has one length."""
    if array.dtype.kind not in "Mm":
        items = [None if is_null(it) else one_time(it) for it in array.reshape(-1).tolist()]
        dtypes = {item.dtype for item in items if item is not None} or {np.dtype("M8")}
        if len({dtype.kind for dtype in dtypes}) > 1:
            raise TypeError("times and durations cannot share an axis")
        joined = np.array(items, np.result_type(*dtypes))
        # NumPy lets a time wrap round when another's finer unit cannot hold it.
        for item, kept in zip(items, joined) if len(dtypes) > 1 else ():
            if item is not None and not np.isnat(item) and kept.astype(item.dtype) != item:
                raise ValueError(f"{item} is outside the range of {joined.dtype}")
        array = joined.reshape(array.shape)
    is_calendar = array.dtype.kind == "M" and np.datetime_data(array.dtype)[0] in ("Y", "M")
    return array.astype("M8[D]") if is_calendar else array


def column(array: NDArray[Any], absent: NDArray[np.bool_] | Decoded | None) -> Column:
    times = as_times(array)
    if not tick_of(times.dtype):
        if not np.isnat(times).all():
            raise TypeError("a duration needs a unit, as in timedelta64[s]")
        return Column.of(np.broadcast_to(NOT_A_TIME, times.shape))
    ticks = times.view(np.dtype(np.int64).newbyteorder(times.dtype.byteorder))
    return Column(times.dtype, times.shape, [Chunk(ticks, absent, encoder(times.dtype))])
