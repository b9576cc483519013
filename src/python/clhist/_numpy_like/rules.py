"""The number of bins that NumPy's named rules give, from the engine's statistics."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._quantiles import search

LEAST_ROWS = 1 << 12  # with fewer, NumPy is as quick
QUARTILES = search.Wanted(np.array([0.75, 0.25]))
# Earlier versions have other rules for "auto", and for integers.
_IS_KNOWN = np.lib.NumpyVersion(np.__version__) >= "2.3.0"


class Statistics(NamedTuple):
    """Of the samples in range. The last two take a pass, and give the library's records."""

    size: int
    lo: Any  # these two have the samples' type
    hi: Any
    quartiles: Callable[[], NDArray[Any]]
    summary: Callable[[], Any]


def is_taken(name: str, dtype: np.dtype[Any]) -> bool:
    is_plain = dtype.isnative and (dtype.kind in "iu" or dtype.char in "fd")
    return _IS_KNOWN and is_plain and name in ("auto", "fd", "rice", "scott", "sqrt", "sturges")


def _distance(lo: Any, hi: Any) -> Any:
    """In NumPy's type for it, which for integers is the unsigned one."""
    dtype = np.result_type(lo, hi)
    if dtype.kind == "i":
        return np.dtype(f"u{dtype.itemsize}").type(int(hi) - int(lo))
    return np.subtract(hi, lo, dtype=dtype)


def _freedman_diaconis(of: Statistics) -> Any:
    records = of.quartiles()[0]
    lower, upper = search.neighbours(records, of.lo.dtype)
    third, first = search.interpolated(lower, upper, records["weight"], np.float64)
    return 2.0 * (third - first) * of.size ** (-1.0 / 3.0)


def _scott(of: Statistics) -> list[Any]:
    """NumPy's deviation has rounding errors of its own, so these are bounds on its width."""
    summary = of.summary()
    deviation, mean = float(summary["std"]), float(summary["mean"])
    limits = np.finfo(of.lo.dtype if of.lo.dtype.kind == "f" else np.float64)
    if not math.sqrt(limits.tiny) * 1e6 < deviation < math.sqrt(limits.max / of.size) / 2:
        return []
    error = 64 * float(limits.eps)
    error += (error * mean / deviation) ** 2
    width = (24 * math.sqrt(math.pi) / of.size) ** (1 / 3) * deviation
    return [width * (1 - error), width * (1 + error)] if error < 0.5 else []


def _widths(name: str, of: Statistics) -> list[Any]:
    span = _distance(of.lo, of.hi)
    by_root, by_sturges = span / np.sqrt(of.size), span / (np.log2(of.size) + 1.0)
    if name == "scott":
        return _scott(of)
    if name == "auto":
        return [min(max(_freedman_diaconis(of), by_root / 2), by_sturges)]
    if name == "fd":
        return [_freedman_diaconis(of)]
    if name == "rice":
        return [span / (2.0 * of.size ** (1.0 / 3))]
    return [by_root if name == "sqrt" else by_sturges]


def count_bins(name: str, of: Statistics, limits: Any) -> int | None:
    """None where only NumPy can tell."""
    lo, hi = (of.lo, of.hi) if limits is None else limits
    if of.lo == of.hi:
        return None
    least = 1 if of.lo.dtype.kind != "f" else 0
    counts = {
        float(np.ceil(_distance(lo, hi) / max(width, least))) if width else 1.0
        for width in _widths(name, of)
    }
    return int(*counts) if len(counts) == 1 and 1 <= min(counts) < math.inf else None
