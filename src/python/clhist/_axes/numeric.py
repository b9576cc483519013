"""Axes of numbers."""

from __future__ import annotations

import math
import operator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._arrays.sources import without_nulls
from .._devices import context_for
from .._engine import library as c
from .._engine.handles import Cells, edges_axis
from .base import Axis, Traits, read_edges

if TYPE_CHECKING:
    from .._native import AxisTuple


def _check(axis: AxisTuple) -> None:
    """Has the library check an axis."""
    Cells(context_for("serial").pointer, [axis], sparse=True)


def _exact_floats(values: ArrayLike, what: str) -> NDArray[np.float64]:
    values = without_nulls(values, what + "s")
    # As objects, integers keep all their digits even in a list with floats.
    given = values if isinstance(values, np.ndarray) else np.array(values, object)
    floats = np.array(given, np.float64)
    for index in np.flatnonzero(abs(floats) >= 2**53):
        value = given.flat[index]
        if isinstance(value, (int, np.integer)) and int(value) != int(floats.flat[index]):
            raise ValueError(f"float64 cannot hold the {what} {value}")
    return floats


@dataclass(frozen=True, repr=False)
class _Spaced(Axis):
    bins: int
    lo: float
    hi: float

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 1 <= operator.index(self.bins) <= c.MAX_BINS:
            raise ValueError(f"an axis needs from 1 to {c.MAX_BINS} bins, not {self.bins}")
        vars(self).update(bins=int(self.bins), lo=float(self.lo), hi=float(self.hi))
        _check((self._KIND, 1, self.lo, self.hi))

    def _described(self) -> AxisTuple:
        return self._KIND, self.bins, self.lo, self.hi, None

    @staticmethod
    def _arguments_of(described: c.AxisOptions) -> tuple[Any, ...]:
        return described.axis.bins, described.axis.lo, described.axis.hi

    def _arguments(self) -> tuple[Any, ...]:
        return self.bins, self.lo, self.hi


class Regular(_Spaced):
    """`bins` equal bins from `lo` to `hi`."""

    _KIND = c.AXIS_REGULAR


class Log(_Spaced):
    """`bins` bins of equal ratio from `lo` to `hi`, where `lo` is positive."""

    _KIND = c.AXIS_LOG


@dataclass(frozen=True, repr=False)
class Integer(Axis):
    """A bin for each whole number from `lo` to `hi`, both included, with edges at the halves."""

    _KIND = c.AXIS_INTEGER
    lo: int
    hi: int

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 <= operator.index(self.hi) - operator.index(self.lo) < c.MAX_BINS:
            raise ValueError(f"{self!r} does not have from 1 to {c.MAX_BINS} bins")
        vars(self).update(lo=int(self.lo), hi=int(self.hi))
        farthest = max(self.lo, self.hi, key=abs)
        _check((self._KIND, 1, farthest, farthest))

    def _described(self) -> AxisTuple:
        return self._KIND, self.hi - self.lo + 1, self.lo, self.hi, None

    @staticmethod
    def _arguments_of(described: c.AxisOptions) -> tuple[Any, ...]:
        return math.ceil(described.axis.lo), math.floor(described.axis.hi)

    def _arguments(self) -> tuple[Any, ...]:
        return self.lo, self.hi


class Edges(Axis):
    """Bins between given edges, which may repeat or be infinite."""

    _KIND = c.AXIS_EDGES

    def __init__(
        self,
        edges: ArrayLike,
        *,
        name: str = "",
        label: str = "",
        flow: bool | None = None,
        closed: bool = True,
    ) -> None:
        super().__init__(name=name, label=label, flow=flow, closed=closed)
        floats = _exact_floats(edges, "edge")
        if floats.ndim != 1 or len(floats) < 2:
            raise ValueError(f"edges must be a list of two or more, not of shape {floats.shape}")
        floats.flags.writeable = False
        vars(self)["edges"] = floats
        _check(self._described())

    def _described(self) -> AxisTuple:
        return edges_axis(self.edges)

    @staticmethod
    def _arguments_of(described: c.AxisOptions) -> tuple[Any, ...]:
        return (read_edges(described.axis),)

    def _arguments(self) -> tuple[Any, ...]:
        return (self.edges,)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Edges):
            return False
        return self.closed == other.closed and np.array_equal(self.edges, other.edges)

    def __hash__(self) -> int:
        return hash((self.edges + 0.0).tobytes())  # adding 0 turns -0 into 0


@dataclass(frozen=True, repr=False)
class Distinct(Axis):
    """A bin for each distinct value. It must be a histogram's only axis.

    In `Histogram.axes` it has the `values` seen so far, in ascending order.
    """

    _KIND = c.AXIS_DISTINCT
    values: NDArray[Any] = field(default_factory=lambda: np.empty(0), compare=False, init=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        vars(self)["traits"] = Traits(discrete=True)

    def _described(self) -> AxisTuple:
        return self._KIND, 0, 0, 0, None

    @property
    def edges(self) -> NDArray[np.float64]:
        raise AttributeError("a Distinct axis has values, not edges")

    def index(self, value: Any) -> Any:
        raise TypeError("a Distinct axis has no fixed bins; search its values")

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, index: int) -> Any:
        return self.values[operator.index(index)].item()
