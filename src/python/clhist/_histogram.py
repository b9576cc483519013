"""A histogram that stays on its device between fills."""

from __future__ import annotations

import operator
import warnings
from ctypes import c_uint32, c_uint64
from dataclasses import astuple, dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.lib.array_utils import normalize_axis_index
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._arrays import filling
from ._arrays.chunks import Column
from ._arrays.sources import numeric, same_shape
from ._axes import Axis, Distinct, Traits, from_library, to_library, with_fields
from ._devices import DeviceChoice, context_for, copy_fields
from ._engine import library as c
from ._engine import version1
from ._engine.guard import Guard
from ._engine.handles import Cells, Context
from ._engine.pace import SLOW_ROWS, Pace
from ._gpu import work as gpu
from ._gpu.kinds import first_on_gpu

Statistic = Literal["sum", "mean", "std", "min", "max"]

PICKLE_VERSION = 2
_FLAGS = ("weighted", "variance", "exact", "flow", "sparse")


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


class Histogram:
    """A histogram with fixed axes. Fills add up, and threads may share it.

    weighted:  cells sum weights in place of counting rows.
    variance:  also sum the squares of the weights.
    statistic: cells give this statistic of the `values` that are filled.
    exact:     sums are exact, and rounded once when read.
    flow:      each axis gains an underflow and an overflow cell.
    sparse:    keep only the cells that were filled.
    device:    as in `clhist.histogram`.
    method:    a kernel strategy to force in place of the planner's choice.
    """

    def __init__(
        self,
        *axes: Axis,
        weighted: bool = False,
        variance: bool = False,
        statistic: Statistic | None = None,
        exact: bool = False,
        flow: bool = False,
        sparse: bool = False,
        device: DeviceChoice = None,
        method: str | None = None,
    ) -> None:
        for axis in axes:
            if not isinstance(axis, Axis):
                raise TypeError(f"{axis!r} is not an axis, such as clhist.Regular(10, 0, 1)")
        if statistic not in c.STATISTICS:
            raise ValueError(f"statistic must be one of {c.STATISTICS}, not {statistic!r}")
        context = context_for(device, require_opencl=method not in (None, "auto"))
        cells = Cells(
            context.pointer,
            [to_library(axis) for axis in axes],
            statistic=c.STATISTICS.index(statistic),
            weighted=weighted,
            variance=variance,
            exact=exact,
            flow=flow,
            sparse=sparse or any(isinstance(axis, Distinct) for axis in axes),
            method=method,
        )
        self._adopt(context, cells)
        self._sample_kinds.clear()

    def _adopt(self, context: Context, cells: Cells) -> None:
        described = cells.describe()
        self._context, self._guard = context, Guard(cells)
        self._options = {flag: getattr(described, flag) for flag in _FLAGS}
        self._options["statistic"] = c.STATISTICS[described.statistic]
        self._method = described.method and described.method.decode()
        axes = [from_library(cells.describe_axis(index)) for index in range(described.rank)]
        if described.flow:
            axes = [
                with_fields(axis, traits=Traits(underflow=True, overflow=True)) for axis in axes
            ]
        self._axes = tuple(axes)
        self._distinct = isinstance(axes[0], Distinct)
        self._sample_kinds = set("fiub")  # of the dtypes that its rows may have had

    def _derive(self, create: Any, *arguments: Any) -> Histogram:
        result = object.__new__(type(self))
        with self._guard as cells:
            derived = Cells.made_by(create, cells.pointer, *arguments)
        result._adopt(self._context, derived)
        return result

    # Filling

    def fill(
        self,
        *coordinates: ArrayLike,
        weights: ArrayLike | None = None,
        values: ArrayLike | None = None,
        where: ArrayLike | None = None,
    ) -> Histogram:
        """Adds rows, from one array for each axis, and returns this histogram.

        The arrays have one shape, or are single numbers. `values` are for the statistic. Rows
        for which `where` is false, NaN or null are rejected; a null elsewhere makes a row missing.
        """
        rank = len(self._axes)
        if len(coordinates) != rank:
            raise TypeError(
                f"fill() needs one array for each of {rank} axes, not {len(coordinates)}; "
                "for a table with a column for each axis, call fill(*table.T)"
            )
        if weights is not None and not self._options["weighted"]:
            raise ValueError("weights need a histogram that was made with weighted=True")
        if (values is None) != (self._options["statistic"] is None):
            raise ValueError("fill() takes values if, and only if, the histogram has a statistic=")
        if like := first_on_gpu(*coordinates, weights, values, where):
            with self._guard as cells:
                self._context = gpu.moved(like, cells)
                self._sample_kinds.add(like.type.dtype.kind)
                arrays = *coordinates, weights, values, where
                like.kind.run(like, gpu.fill_arrays, like, cells, arrays)
            return self
        given = {"weights": weights, "values": values, "where": where}
        others = {name: numeric(array, name) for name, array in given.items() if array is not None}
        columns = same_shape([*(numeric(x, "samples") for x in coordinates), *others.values()])
        self._fill(columns[:rank], dict(zip(others, columns[rank:])))
        return self

    def _fill(self, coordinates: list[Column], others: dict[str, Column]) -> None:
        first = coordinates[0]
        is_quick = not any(self._options[name] for name in ("sparse", "exact", "statistic"))
        pace = Pace(self._context, is_quick and len(coordinates) <= 3)
        with self._guard as cells:
            self._sample_kinds.add(first.dtype.kind)
            is_one_batch = first.size <= SLOW_ROWS and len(first.chunks) == 1
            if self._distinct and len(self._sample_kinds) > 1 and not is_one_batch:
                # No one type may hold these values and the earlier ones. Then all are refused.
                apart = self._empty_cells()
                filling.fill(apart, pace, coordinates, **others)
                c.histogram_merge(cells.pointer, apart.pointer)
            else:
                filling.fill(cells, pace, coordinates, **others)

    def _empty_cells(self) -> Cells:
        options: dict[str, Any] = dict(self._options)
        options["statistic"] = c.STATISTICS.index(self._options["statistic"])
        axes = [to_library(axis) for axis in self._axes]
        return Cells(self._context.pointer, axes, **options, method=self._method)

    def reset(self) -> Histogram:
        """Empties the cells and the totals, and returns this histogram."""
        self._guard.reset()
        return self

    # Reading

    @property
    def axes(self) -> tuple[Axis, ...]:
        if not self._distinct:
            return self._axes
        with self._guard as cells:
            return (with_fields(self._axes[0], values=cells.distinct()),)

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
    def _counts_rows(self) -> bool:
        return not self._options["weighted"] and not self._options["statistic"]

    @property
    def _has_variances(self) -> bool:
        return self._counts_rows or self._options["variance"]

    @property
    def _stored_shape(self) -> list[int]:
        return [len(axis) + 2 * self._options["flow"] for axis in self._axes]

    def _grid(self, read: Any, flow: bool, flags: int = 0) -> NDArray[Any]:
        expand = self._options["sparse"] and not self._distinct
        with (self.to_dense() if expand else self)._guard as cells:
            grid: NDArray[Any] = read(cells, flags)
        if self._distinct:
            return grid
        grid = grid.reshape(self._stored_shape)
        return grid[(slice(1, -1),) * grid.ndim] if self._options["flow"] and not flow else grid

    def values(self, flow: bool = False, *, like: Any = None) -> NDArray[Any]:
        """The cells: int64 counts, or float64 sums or statistics. `flow` includes flow cells.

        With `like`, an array on a GPU, they come as that kind of array on that GPU.
        """
        if view := first_on_gpu(like):

            def read(cells: Cells, _flags: int) -> Any:
                gpu.moved(view, cells)
                return gpu.read_cells(view, cells, cells.size(), self._counts_rows)

            return view.kind.run(view, self._grid, read, flow)
        return self._grid(Cells.counts if self._counts_rows else Cells.values, flow)

    def variances(self, flow: bool = False) -> NDArray[np.float64] | None:
        """The counts, or the sums of squared weights. None if they are not kept."""
        return self._grid(Cells.variances, flow) if self._has_variances else None

    def counts(self, flow: bool = False) -> NDArray[Any] | None:
        """The rows in each cell; with weights, their effective number. None if that is not kept."""
        if self._counts_rows:
            return self.values(flow)
        if not self._options["weighted"] and self._options["statistic"] in ("mean", "std"):
            return self._grid(lambda cells, _: cells.accumulator(b"count").view(np.int64), flow)
        with self._guard:
            sums, variances = self.values(flow), self.variances(flow)
        if variances is None:
            return None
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

    def cumulative(self, flow: bool = False) -> NDArray[Any]:
        """Running sums along every axis, which start with the underflow cells if there are any."""
        return self._grid(
            Cells.counts if self._counts_rows else Cells.values, flow, c.READ_CUMULATIVE
        )

    def filled(self) -> FilledCells:
        """The filled cells alone. With flow cells, index 0 is the underflow."""
        with (self if self._options["sparse"] else self.to_sparse())._guard as cells:
            values = cells.counts() if self._counts_rows else cells.values()
            variances = cells.variances() if self._has_variances else None
            keys = np.arange(len(values)) if self._distinct else cells.keys()
        indices = np.empty((len(self._axes), len(keys)), np.int64)
        for axis in range(len(self._axes) - 1, 0, -1):
            np.divmod(keys, self._stored_shape[axis], keys, indices[axis])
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
        if not isinstance(other, Histogram):
            return NotImplemented
        return (self._axes, self._options) == (other._axes, other._options) and all(
            np.array_equal(ours, theirs, equal_nan=True)
            for ours, theirs in zip(self._contents(), other._contents())
        )

    def __repr__(self) -> str:
        options = [f"{name}={value!r}" for name, value in self._options.items() if value]
        return f"Histogram({', '.join([*map(repr, self._axes), *options])})"

    # New histograms

    def copy(self) -> Histogram:
        return self._derive(c.histogram_convert, self._options["sparse"])

    def to_dense(self) -> Histogram:
        return self._derive(c.histogram_convert, False)

    def to_sparse(self) -> Histogram:
        return self._derive(c.histogram_convert, True)

    def _axis_number(self, axis: int | str) -> int:
        names = [known.name for known in self._axes]
        if isinstance(axis, str):
            if names.count(axis) != 1:
                raise ValueError(f"{axis!r} is not the name of one axis; the names are {names}")
            return names.index(axis)
        return int(normalize_axis_index(axis, len(names)))

    def project(self, *axes: int | str) -> Histogram:
        """Keeps these axes, by number or name, and combines the cells along the others."""
        kept = [self._axis_number(axis) for axis in axes]
        return self._derive(c.histogram_project, (c_uint32 * len(kept))(*kept), len(kept))

    def rebin(self, *factors: int) -> Histogram:
        """Joins neighbouring bins. Give one factor for all axes, or one each."""
        rank = len(self._axes)
        whole = [operator.index(factor) for factor in factors] * (rank if len(factors) == 1 else 1)
        if len(whole) != rank or not all(1 <= factor <= c.MAX_BINS for factor in whole):
            raise ValueError(f"rebin() needs 1 or {rank} factors that divide the bins: {factors}")
        return self._derive(c.histogram_rebin, (c_uint64 * rank)(*whole))

    def _merge(self, other: Histogram) -> Histogram:
        names = [[axis.name for axis in it._axes] for it in (self, other)]
        differ = any(a and b and a.casefold() != b.casefold() for a, b in zip(*names))
        if differ and len(names[0]) == len(names[1]):
            # Before the merge, so that a warning made into an error leaves the cells alone.
            warnings.warn(
                f"adding axes named {names[1]} to axes named {names[0]}: they are matched by "
                "position, and project() puts them in another order",
                RuntimeWarning,
                stacklevel=3,
            )
        added = other.copy() if other is self else other
        # One order for all threads, so that a += b and b += a cannot wait for each other.
        first, second = sorted([self._guard, added._guard], key=id)
        with first, second:
            self._sample_kinds |= added._sample_kinds
            c.histogram_merge(self._guard.cells.pointer, added._guard.cells.pointer)
        return self

    def __iadd__(self, other: Histogram) -> Histogram:
        return self._merge(other) if isinstance(other, Histogram) else NotImplemented

    def __add__(self, other: Histogram) -> Histogram:
        return self.copy()._merge(other) if isinstance(other, Histogram) else NotImplemented

    def __radd__(self, other: int) -> Histogram:
        """Lets sum() start from 0."""
        return self.copy() if isinstance(other, int) and other == 0 else NotImplemented

    def __copy__(self) -> Histogram:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Histogram:
        return self.copy()

    def __getstate__(self) -> dict[str, Any]:
        """Leaves out the device and the method, which the reader may not have."""
        with self._guard as cells:
            return {"version": PICKLE_VERSION, "bytes": cells.serialize()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["version"] > PICKLE_VERSION:
            raise ValueError("this histogram was pickled by a later version of clhist")
        context = context_for(None)
        if state["version"] == 1:
            cells = Histogram(*state["axes"], **state["options"])._guard.cells
            version1.import_cells(cells, state)
        else:
            cells = Cells.deserialize(context, state["bytes"])
        self._adopt(context, cells)
