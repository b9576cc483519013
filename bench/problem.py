"""One histogram to be made: its description, its samples, and clhist's way of making it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clhist._engine import handles
from clhist._engine import library as c
from clhist._engine.handles import Cells

from . import opencl
from .arrays import to_host
from .data import HI, LO, Dataset, Recipe
from .session import Session, Variant


@dataclass(frozen=True)
class Shape:
    bins: int  # on each axis
    axis: str = "regular"  # or "irregular", "integer", "distinct"
    rank: int = 1
    second: str | None = None  # "weights", or "mean" of a value column


@dataclass(frozen=True)
class Source:
    side: str  # "gpu" or "cpu"
    resident: bool  # the samples start on the device, as rows; else on the host, as columns
    count: int  # samples in the data set, which rows share
    rows: int
    repeats: int = 1  # copies of the data set, end to end


class Problem:
    def __init__(
        self, session: Session, shape: Shape, source: Source, dtype: str, distribution: str
    ) -> None:
        self.session, self.shape, self.source, self.dtype = session, shape, source, dtype
        self.context = session.context(source.side)
        self.arrays = session.arrays
        count = session.scaled(source.count)
        self.rows = (
            min(source.rows, count) if source.rows < 1 << 20 else session.scaled(source.rows)
        )
        self.samples = session.dataset(Recipe(dtype, distribution, count))
        self.second: Dataset | None = None
        if shape.second:
            self.second = session.dataset(Recipe(dtype, "weights", count))

    @property
    def queue(self) -> opencl.Queue:
        return self.session.queue(self.source.side)

    def edges(self) -> Any:
        """Worked out here from their definition, as an array of `self.arrays`."""
        bins = self.shape.bins
        steps = self.arrays.arange(bins + 1)
        if self.shape.axis == "integer":
            return steps - 0.5
        if self.shape.axis == "irregular":
            edges = (steps / bins) ** 2 * (HI - LO) + LO
        else:
            edges = steps * ((HI - LO) / bins) + LO
        edges[-1] = HI
        return edges

    @cached_property
    def host_edges(self) -> NDArray[np.float64]:
        return to_host(self.edges())

    def columns(self, samples: Any) -> list[Any]:
        rank, rows = self.shape.rank, self.rows
        if self.source.resident:
            return [samples[axis : rank * rows : rank] for axis in range(rank)]
        return [samples[axis * rows : (axis + 1) * rows] for axis in range(rank)]

    @cached_property
    def host_columns(self) -> list[NDArray[Any]]:
        columns = self.columns(self.samples.host)
        if self.source.repeats > 1:
            return [np.tile(column, self.source.repeats) for column in columns]
        return columns

    @property
    def host_second(self) -> NDArray[Any] | None:
        return self.second.host[: self.rows] if self.second else None

    def limit(self) -> float:
        """Seconds that the device needs just to read the input."""
        if not self.source.resident:
            second = [] if self.host_second is None else [self.host_second]
            return self.queue.host_limit([*self.host_columns, *second])
        size = self.rows * self.samples.dtype.itemsize
        spans = [(self.samples.buffer(self.queue), size * self.shape.rank)]
        if self.second:
            spans.append((self.second.buffer(self.queue), size))
        return self.queue.read_limit(spans)

    def _axis(self) -> tuple[Any, ...]:
        bins = self.shape.bins
        if self.shape.axis == "irregular":
            return handles.edges_axis(self.host_edges)
        if self.shape.axis == "integer":
            return c.AXIS_INTEGER, bins, 0, bins - 1
        if self.shape.axis == "distinct":
            return c.AXIS_DISTINCT, 0, 0, 0
        return c.AXIS_REGULAR, bins, LO, HI

    def create(self, variant: Variant, exact: bool = False) -> Cells:
        return Cells(
            variant.context.pointer,
            [self._axis()] * self.shape.rank,
            method=variant.method,
            weighted=self.shape.second == "weights",
            statistic=c.STATISTICS.index("mean" if self.shape.second == "mean" else None),
            sparse=self.shape.axis == "distinct",
            exact=exact,
        )

    def _fill(self, cells: Cells, rows: int | None) -> Callable[[], object]:
        role = "values" if self.shape.second == "mean" else "weights"
        if not self.source.resident:
            columns = [column[:rows] for column in self.host_columns]
            if role == "values":
                return partial(cells.fill, columns, None, self.host_second)
            return partial(cells.fill, columns, self.host_second)
        rank, dtype, size = self.shape.rank, self.samples.dtype, self.samples.dtype.itemsize
        buffer, code = self.samples.buffer(self.queue).handle, c.TYPE_CODES[dtype]
        coordinates = (opencl.Column * rank)()
        for axis in range(rank):
            coordinates[axis] = opencl.Column(buffer, axis * size, code, rank * size)
        batch = opencl.Batch(rows or self.rows, coordinates)
        if self.second:
            setattr(batch, role, opencl.Column(self.second.buffer(self.queue).handle, 0, code))
        return partial(opencl.clhist_cl("histogram_fill"), cells.pointer, batch, 0, None, None)

    def runner(self, cells: Cells, rows: int | None = None) -> Callable[[], None]:
        """What is timed: reset, fill and wait."""
        fill = self._fill(cells, rows)

        def run() -> None:
            cells.reset()
            fill()
            c.histogram_wait(cells.pointer)

        return run

    def read(self, cells: Cells) -> Any:
        if self.shape.axis == "distinct":
            return cells.distinct(), cells.counts()
        return cells.values() if self.shape.second else cells.counts()
