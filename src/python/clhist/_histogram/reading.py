"""Reading a histogram's cells and totals."""

from __future__ import annotations

from ctypes import c_double
from dataclasses import astuple, dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from .._axes import Axes
from .._devices import context_for, copy_fields
from .._engine import library as c
from .._engine.handles import Cells
from .._gpu import work as gpu
from .._gpu.cards import card_for
from .._gpu.kinds import first_on_gpu
from .._quantiles.library import estimate
from .base import Stored, create_cells


@dataclass(frozen=True)
class Totals:
    """Every row that was filled is in exactly one of these."""

    in_range: int
    outside: int
    missing: int
    rejected: int


@dataclass(frozen=True)
class Profile:
    """Where and how the latest fill ran."""

    device: str
    method: str
    plan: str


class FilledCells(NamedTuple):
    """The cells that are not empty, in C order. `indices` has a row for each axis."""

    indices: NDArray[np.int64]
    values: NDArray[Any]
    variances: NDArray[np.float64] | None


class Estimate(float):
    """A sum or a mean that also has its `variance`. In arithmetic it is a plain float."""

    __slots__ = ("variance",)
    variance: float

    def __new__(cls, value: float, variance: float) -> Estimate:
        estimate = super().__new__(cls, value)
        estimate.variance = float(variance)
        return estimate

    @property
    def value(self) -> float:
        return float(self)

    def __str__(self) -> str:
        return str(self.value)

    def __repr__(self) -> str:
        return f"Estimate(value={self.value!r}, variance={self.variance!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.value, self.variance)


class Reading(Stored):
    @property
    def axes(self) -> Axes:
        if not self._distinct:
            return self._axes
        with self._guard as cells:
            return Axes([self._axes[0]._with(values=cells.distinct())])

    @property
    def kind(self) -> str:
        """For the UHI protocol: "MEAN" with a statistic, else "COUNT"."""
        return "MEAN" if self._options["statistic"] else "COUNT"

    @property
    def totals(self) -> Totals:
        with self._guard as cells:
            totals: Totals = copy_fields(Totals, cells.totals())
        return totals

    @property
    def shape(self) -> tuple[int, ...]:
        """The bins of each axis, without flow cells."""
        return tuple(map(len, self.axes))

    @property
    def ndim(self) -> int:
        return len(self._known_axes)

    def _grid(self, read: Any, flow: bool, flags: int = 0) -> NDArray[Any]:
        dense = self.to_dense() if self._options["sparse"] and not self._distinct else self
        with dense._guard as cells:
            grid: NDArray[Any] = read(cells, flags)
            if self._distinct:
                return grid
            grid = grid.reshape(dense._stored_shape)
        return grid if flow else self._without_flow(grid)

    def _without_flow(self, grid: NDArray[Any]) -> NDArray[Any]:
        inner = [slice(1, -1) if it.traits.overflow else slice(None) for it in self._known_axes]
        return grid[tuple(inner)] if self._options["flow"] else grid

    def _rounded_sum(self, name: bytes, flow: bool) -> NDArray[Any]:
        """One exact sum of a statistic. The library rounds it, if given it as a sum of weights."""

        def read(cells: Cells, _flags: int) -> NDArray[Any]:
            options = {"weighted": True, "exact": True, "flow": self._options["flow"]}
            sums, state = create_cells(context_for("serial"), self._axes, options), cells.export()
            (raw,) = (it for it in state.accumulators[: state.accumulator_count] if it.name == name)
            state.accumulators[0] = (b"w", raw.type, raw.width, raw.exponent, raw.data)
            state.accumulator_count = 1
            c.histogram_import(sums.pointer, state)
            return sums.values()

        with self._guard:
            return self._grid(read, flow)

    def _one_cell(self, value: float, variance: float) -> Any:
        return Estimate(value, variance) if self._options["variance"] else value

    def sum(self, flow: bool = False, **for_numpy: Any) -> Any:
        """All the cells combined: an int for counts, a float, or with variances an `Estimate`."""
        if for_numpy:  # numpy.sum(h) comes here
            return np.sum(self.values(flow), **for_numpy)
        if self._counts_rows:  # a float64 could not hold every count
            return self._sum_of_counts(flow)
        value, variance = c_double(), c_double()
        with self._guard as cells:
            c.histogram_sum(cells.pointer, flow, value, variance if self._has_variances else None)
        return self._one_cell(value.value, variance.value)

    def _sum_of_counts(self, flow: bool) -> int:
        if not self._options["sparse"] or self._distinct:
            return int(self.values(flow).sum())
        with self._guard as cells:
            bounds = [(-1, len(axis) + 1) if flow else (0, len(axis)) for axis in self._axes]
            sums = (c.Selection * len(bounds))(*(c.Selection(c.SELECT_SUM, *it) for it in bounds))
            return int(Cells.made_by(c.histogram_select, cells.pointer, sums).counts()[0])

    def values(self, flow: bool = False, *, like: Any = None) -> NDArray[Any]:
        """The cells: int64 counts, or float64 sums or statistics. `flow` includes flow cells.

        With `like`, an array on a GPU, they come as that kind of array on that GPU.
        """
        if view := first_on_gpu(like):
            if self._context is not card_for(view.gpu).context:
                copy: NDArray[Any] = view.kind.run(
                    view, view.kind.from_host, view, self.values(flow)
                )
                return copy

            def read(cells: Cells, _flags: int) -> Any:
                return gpu.read_cells(view, cells, cells.size(), self._counts_rows)

            return view.kind.run(view, self._grid, read, flow)
        return self._grid(Cells.counts if self._counts_rows else Cells.values, flow)

    def variances(self, flow: bool = False) -> NDArray[np.float64] | None:
        """The counts, the sums of squared weights, or the variance of each mean, if kept."""
        return self._grid(Cells.variances, flow) if self._has_variances else None

    def counts(self, flow: bool = False) -> NDArray[Any] | None:
        """The rows in each cell; with weights, their effective number. None if that is not kept."""
        if self._counts_rows:
            return self.values(flow)
        if not self._options["weighted"] and self._options["statistic"] in ("mean", "std"):
            return self._grid(lambda cells, _: cells.accumulator(b"count").view(np.int64), flow)
        if not self._options["variance"]:
            return None
        with self._guard:
            if self._options["statistic"]:
                sums, variances = self._rounded_sum(b"w", flow), self._rounded_sum(b"ww", flow)
            else:
                sums, variances = self.values(flow), self._grid(Cells.variances, flow)
        effective: NDArray[Any] = np.zeros_like(variances)
        np.divide(sums**2, variances, out=effective, where=variances != 0)
        return effective

    def density(self) -> NDArray[np.float64]:
        """The cells scaled to an integral of 1, as NumPy's `density=True`."""
        return self._grid(Cells.values, False, c.READ_DENSITY)

    def fraction(self) -> NDArray[np.float64]:
        """The cells divided by their total in range."""
        return self._grid(Cells.values, False, c.READ_FRACTION)

    def cdf(self) -> NDArray[np.float64]:
        """The running sums of `fraction()` along every axis, which end at 1."""
        return self._grid(Cells.values, False, c.READ_FRACTION | c.READ_CUMULATIVE)

    def quantile(self, q: ArrayLike) -> Any:
        """Estimates from the bins of one axis, which take each bin's rows to be spread evenly."""
        fractions = np.array(q, np.float64, order="C")
        values = np.empty_like(fractions)
        with self._guard as cells:
            estimate(cells.pointer, fractions.ctypes.data, fractions.size, values.ctypes.data)
        return values[()]

    def cumulative(self, flow: bool = False) -> NDArray[Any]:
        """Running sums along every axis, which start with the underflow cells if there are any."""
        return self._grid(
            Cells.counts if self._counts_rows else Cells.values, flow, c.READ_CUMULATIVE
        )

    def filled(self) -> FilledCells:
        """The filled cells alone. With flow cells, index 0 is the underflow."""
        sparse = self if self._options["sparse"] else self.to_sparse()
        with sparse._guard as cells:
            shape = sparse._stored_shape
            values = cells.counts() if self._counts_rows else cells.values()
            variances = cells.variances() if self._has_variances else None
            keys = np.arange(len(values)) if self._distinct else cells.keys()
        indices = np.empty((len(shape), len(keys)), np.int64)
        for axis in range(len(shape) - 1, 0, -1):
            np.divmod(keys, shape[axis], keys, indices[axis])
        indices[0] = keys
        return FilledCells(indices, values, variances)

    def to_numpy(self) -> tuple[NDArray[Any], ...]:
        """The cells and then each axis's edges, like `numpy.histogram` and `histogram2d`."""
        return self.values(), *(axis.edges for axis in self._axes)

    def profile(self) -> Profile:
        with self._guard as cells:
            profile: Profile = copy_fields(Profile, cells.profile())
        return profile

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a histogram's cells can only be read as a copy")
        return np.asarray(self.values(), dtype)

    def _contents(self) -> list[Any]:
        with self._guard as cells:
            indices, values, variances = self.filled()
            keys = cells.distinct() if self._distinct else indices
            return [astuple(self.totals), keys, values, () if variances is None else variances]

    def __eq__(self, other: object) -> bool:
        """Compares the axes, options, totals and cells. Names and devices may differ."""
        if not isinstance(other, Reading):
            return NotImplemented
        forms = [(it._axes, it._stored_shape, it._options) for it in (self, other)]
        return forms[0] == forms[1] and all(
            np.array_equal(ours, theirs, equal_nan=True)
            for ours, theirs in zip(self._contents(), other._contents())
        )
