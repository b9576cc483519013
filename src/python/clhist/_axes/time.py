"""An axis of dates, times or durations."""

from __future__ import annotations

import operator
import re
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .._arrays import sources, ticks
from .._arrays.chunks import Column
from .._engine import library as c
from .._engine.handles import copy_out
from .base import Axis, read_edges

if TYPE_CHECKING:
    from typing_extensions import Self

EDGES_SHOWN = 20
_UNITS = {ticks.NANOSECONDS[unit]: unit for unit in ("s", "ms", "us", "ns")}  # coarsest first


def _nanoseconds(time: Any) -> int:
    if np.isnat(time):
        raise ValueError("NaT cannot be an edge or a step of a Time axis")
    return int(time.astype(np.int64)) * ticks.tick_of(time.dtype)


def _spell_step(step: Any) -> str:
    if isinstance(step, str):
        if len(step.encode()) >= c.TimeAxis.step.size or not step or "\0" in step:
            raise ValueError(f"a step is a length such as '15min', or '1mo', not {step!r:.60}")
        return step
    length = ticks.one_time(step)
    if length.dtype.kind != "m":
        raise TypeError(f"a step is a length of time, not {step!r}")
    if calendar := {"Y": "y", "M": "mo"}.get(np.datetime_data(length.dtype)[0]):
        return f"{length.astype(np.int64) * np.datetime_data(length.dtype)[1]}{calendar}"
    whole = _nanoseconds(length)
    # Not in weeks, which would move the edges to Mondays.
    sizes = [(it, ticks.NANOSECONDS[unit]) for it, unit in ticks.LENGTH_UNITS.items() if it != "w"]
    return next(f"{whole // size}{name}" for name, size in sizes if whole % size == 0)


def _in_whole_ticks(given: Any, step: str) -> NDArray[Any]:
    """These times in the coarsest unit that holds them all, and the step."""
    if isinstance(given, (list, tuple)):
        given = np.array(given, object)
    times = ticks.as_times(np.asarray(sources.without_nulls(given, "edges")))
    if times.ndim != 1 or len(times) < 2:
        raise ValueError(f"edges must be a list of two or more, not of shape {times.shape}")
    exact = [_nanoseconds(time) for time in times]
    fraction = re.fullmatch(r"(\d+)([mun]s)", step)
    length = int(fraction[1]) * ticks.NANOSECONDS[fraction[2]] if fraction else 0
    tick = next(it for it in _UNITS if not any(each % it for each in (length, *exact)))
    dtype = np.dtype(f"{times.dtype.kind}8[{_UNITS[tick]}]")
    if max(map(abs, exact)) // tick >= 2**63:
        raise ValueError(f"{times[0]} to {times[-1]} is outside the range of {dtype}")
    return np.array([each // tick for each in exact], np.int64).view(dtype)


class Time(Axis):
    """Bins of dates, times or durations, whose edges are whole ticks and are compared exactly.

    `start` and `stop` are ISO 8601, or objects of datetime, NumPy or pandas; with an offset they
    are taken in UTC. `step` is a length ("15min", "1h", "1d", or "1w" from Monday) or calendar
    months or years ("1mo", "1y").
    """

    _KIND = c.AXIS_TIME
    step: str  # empty if the edges were given
    _limits: NDArray[Any]  # the start and the stop or, with no step, every edge
    _bins: int

    def __init__(
        self,
        start: Any,
        stop: Any,
        step: Any,
        *,
        name: str = "",
        label: str = "",
        flow: bool | None = None,
        closed: bool = True,
    ) -> None:
        super().__init__(name=name, label=label, flow=flow, closed=closed)
        spelt = _spell_step(step)
        self._set(_in_whole_ticks([start, stop], spelt), spelt)

    @classmethod
    def from_edges(
        cls,
        edges: Any,
        *,
        name: str = "",
        label: str = "",
        flow: bool | None = None,
        closed: bool = True,
    ) -> Self:
        """Bins between given times, which rise."""
        axis = object.__new__(cls)
        Axis.__init__(axis, name=name, label=label, flow=flow, closed=closed)
        axis._set(_in_whole_ticks(edges, ""), "")
        return axis

    def _set(self, limits: NDArray[Any], step: str) -> None:
        vars(self).update(_limits=limits, step=step)
        vars(self).update(_bins=self._create().describe_axis(0).axis.bins)

    @staticmethod
    def _read_edges(described: c.AxisOptions) -> NDArray[Any]:
        time = described.time
        dtype = np.dtype(f"{'m' if time.is_duration else 'M'}8[{_UNITS[time.tick]}]")
        edges = copy_out(time.edges, dtype, described.axis.bins + 1)
        edges.flags.writeable = False
        return edges

    @classmethod
    def _from_library(cls, described: c.AxisOptions, **keywords: Any) -> Self:
        axis, edges, step = object.__new__(cls), cls._read_edges(described), described.time.step
        Axis.__init__(axis, **keywords)
        limits = edges[[0, -1]] if step else edges
        vars(axis).update(edges=edges, _limits=limits, step=step.decode(), _bins=len(edges) - 1)
        return axis

    def _describe(self, options: c.AxisOptions) -> None:
        limits, dtype = self._limits.view(np.int64), self._limits.dtype
        options.axis = c.Axis(self._KIND, 0 if self.step else len(limits) - 1)
        options.time = c.TimeAxis(ticks.tick_of(dtype), dtype.kind == "m", limits[0], limits[-1])
        options.time.step = self.step.encode()
        options.time.edges = None if self.step else limits.ctypes.data

    def _column(self, given: Any) -> Column:
        column = sources.times(given)
        if {column.dtype.kind, self._limits.dtype.kind} == {"M", "m"}:
            wanted = "times" if self._limits.dtype.kind == "M" else "durations"
            raise TypeError(f"{self!r} takes {wanted}, not {column.dtype}")
        return column

    @property
    def start(self) -> Any:
        return self._limits[0]

    @property
    def stop(self) -> Any:
        return self._limits[-1]

    @cached_property
    def edges(self) -> NDArray[Any]:
        """As datetime64 or timedelta64."""
        cells = self._create()
        return self._read_edges(cells.describe_axis(0))

    @property
    def centers(self) -> NDArray[Any]:
        """Rounded down to whole milliseconds, or to the axis's ticks if those are finer."""
        widths = self.widths.astype(np.result_type(self.widths, "m8[ms]"))
        centers: NDArray[Any] = self.edges[:-1] + widths // 2
        return centers

    def _seconds(self) -> NDArray[np.float64]:
        """The edges, rounded, for what has no times."""
        cells = self._create()
        return read_edges(cells.describe_axis(0).axis)

    def __len__(self) -> int:
        return self._bins

    def __getitem__(self, index: int) -> Any:
        index = range(len(self))[operator.index(index)]
        return self.edges[index], self.edges[index + 1]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Time) or self._limits.dtype.kind != other._limits.dtype.kind:
            return False
        return self.closed == other.closed and np.array_equal(self.edges, other.edges)

    def __hash__(self) -> int:
        return hash((_nanoseconds(self.start), _nanoseconds(self.stop), len(self)))

    def __repr__(self) -> str:
        shown = self._limits[:EDGES_SHOWN]
        if shown.dtype.kind == "m":
            limits = [repr(_spell_step(it) if it else "0s") for it in shown]
        else:
            limits = [*map(repr, np.datetime_as_string(shown, "auto").tolist())]
        if self.step:
            return self._spell("Time", *limits, repr(self.step))
        more = ["..."] * (len(shown) < len(self._limits))
        return self._spell("Time.from_edges", f"[{', '.join(limits + more)}]")

    def __reduce__(self) -> tuple[Any, ...]:
        state = {"name": self.name, **self._keywords()}
        if self.step:
            return type(self), (self.start, self.stop, self.step), state
        return type(self).from_edges, (self._limits,), state
