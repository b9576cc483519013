"""The axes of a Histogram. Each is a sequence of its bins, as the UHI plotting protocol asks."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays.sources import without_nulls
from ._devices import context_for
from ._engine import library as c
from ._engine.handles import Cells, copy_out, edges_axis

if TYPE_CHECKING:
    from ._native import AxisTuple

# The library's names end at a NUL, so one inside a name is spelt as UTF-8 never spells anything.
_INNER_NUL = b"\xc0\x80"


class Traits(NamedTuple):
    circular: bool = False
    discrete: bool = False
    underflow: bool = False
    overflow: bool = False


@dataclass(frozen=True, repr=False)
class Axis:
    """The base of all axes. `name` is for choosing an axis, and for labelling it in plots."""

    # A kind of axis sets this, defines the three methods below, and is listed in _KINDS.
    _KIND: ClassVar[int]

    _: KW_ONLY
    name: str = field(default="", compare=False)
    traits: Traits = field(default=Traits(), compare=False, init=False)

    def _described(self) -> AxisTuple:
        """For the library: the kind, bins, limits and edges."""
        raise TypeError("Axis is only the base of Regular, Log, Integer, Edges and Distinct")

    @staticmethod
    def _arguments_of(described: c.Axis) -> tuple[Any, ...]:
        """Those that make the axis that the library describes."""
        return ()

    def _arguments(self) -> tuple[Any, ...]:
        """Those that make this axis again, apart from its name."""
        return ()

    @cached_property
    def edges(self) -> NDArray[np.float64]:
        """The bins' edges. Bin i is edges[i] <= x < edges[i + 1]; the last includes its end."""
        cells = _checked(self._described())
        return _read_edges(cells.describe_axis(0).axis)

    @property
    def centers(self) -> NDArray[np.float64]:
        return self.edges[:-1] / 2 + self.edges[1:] / 2

    @property
    def widths(self) -> NDArray[np.float64]:
        return np.diff(self.edges)

    @property
    def label(self) -> str:
        return self.name

    def __len__(self) -> int:
        return int(self._described()[1])

    def __getitem__(self, index: int) -> Any:
        index = range(len(self))[operator.index(index)]
        return float(self.edges[index]), float(self.edges[index + 1])

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        name = [f"name={self.name!r}"] if self.name else []
        return f"{type(self).__name__}({', '.join([*map(repr, self._arguments()), *name])})"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments(), {"name": self.name}


def _checked(axis: AxisTuple) -> Cells:
    """Has the library check an axis."""
    return Cells(context_for("serial").pointer, [axis], sparse=True)


def _read_edges(axis: c.Axis) -> NDArray[np.float64]:
    edges = copy_out(axis.edges, np.dtype(np.float64), axis.bins + 1)
    edges.flags.writeable = False
    return edges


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
        if not 1 <= operator.index(self.bins) <= c.MAX_BINS:
            raise ValueError(f"an axis needs from 1 to {c.MAX_BINS} bins, not {self.bins}")
        vars(self).update(bins=int(self.bins), lo=float(self.lo), hi=float(self.hi))
        _checked((self._KIND, 1, self.lo, self.hi))

    def _described(self) -> AxisTuple:
        return self._KIND, self.bins, self.lo, self.hi, None

    @staticmethod
    def _arguments_of(described: c.Axis) -> tuple[Any, ...]:
        return described.bins, described.lo, described.hi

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
        if not 0 <= operator.index(self.hi) - operator.index(self.lo) < c.MAX_BINS:
            raise ValueError(f"{self!r} does not have from 1 to {c.MAX_BINS} bins")
        vars(self).update(lo=int(self.lo), hi=int(self.hi))
        for limit in self.lo, self.hi:
            _checked((self._KIND, 1, limit, limit))

    def _described(self) -> AxisTuple:
        return self._KIND, self.hi - self.lo + 1, self.lo, self.hi, None

    @staticmethod
    def _arguments_of(described: c.Axis) -> tuple[Any, ...]:
        return math.ceil(described.lo), math.floor(described.hi)

    def _arguments(self) -> tuple[Any, ...]:
        return self.lo, self.hi


class Edges(Axis):
    """Bins between given edges, which may repeat or be infinite."""

    _KIND = c.AXIS_EDGES

    def __init__(self, edges: ArrayLike, *, name: str = "") -> None:
        super().__init__(name=name)
        floats = _exact_floats(edges, "edge")
        if floats.ndim != 1 or len(floats) < 2:
            raise ValueError(f"edges must be a list of two or more, not of shape {floats.shape}")
        floats.flags.writeable = False
        vars(self)["edges"] = floats
        _checked(self._described())

    def _described(self) -> AxisTuple:
        return edges_axis(self.edges)

    @staticmethod
    def _arguments_of(described: c.Axis) -> tuple[Any, ...]:
        return (_read_edges(described),)

    def _arguments(self) -> tuple[Any, ...]:
        return (self.edges,)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Edges) and np.array_equal(self.edges, other.edges)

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
        vars(self)["traits"] = Traits(discrete=True)

    def _described(self) -> AxisTuple:
        return self._KIND, 0, 0, 0, None

    @property
    def edges(self) -> NDArray[np.float64]:
        raise AttributeError("a Distinct axis has values, not edges")

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, index: int) -> Any:
        return self.values[operator.index(index)].item()


def with_fields(axis: Axis, **fields: Any) -> Axis:
    """A copy of an axis, with what only its histogram knows."""
    copy = object.__new__(type(axis))
    vars(copy).update(vars(axis), **fields)
    return copy


_KINDS: dict[int, type[Axis]] = {it._KIND: it for it in (Regular, Log, Integer, Edges, Distinct)}


def to_library(axis: Axis) -> AxisTuple:
    name = "" if axis.name is None else str(axis.name)
    return *axis._described(), name.encode(errors="surrogatepass").replace(b"\0", _INNER_NUL)


def from_library(described: c.AxisOptions) -> Axis:
    name = (described.name or b"").replace(_INNER_NUL, b"\0").decode(errors="surrogatepass")
    kind = _KINDS[described.axis.kind]
    return kind(*kind._arguments_of(described.axis), name=name)
