"""A histogram that stays on its device between fills. Each module here adds one job to it."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any, Literal

from .._axes import Axis, is_plain
from .._devices import DeviceChoice, context_for
from .._engine import files
from .._engine import library as c
from . import notebook, uhi
from .algebra import Algebra
from .base import create_cells
from .filling import Filling
from .indexing import Indexing
from .reading import Estimate, FilledCells, Profile, Totals

if TYPE_CHECKING:
    from typing_extensions import Self

__all__ = ["Estimate", "FilledCells", "Histogram", "Profile", "Totals", "load"]

Statistic = Literal["sum", "mean", "std", "min", "max"]

_FILLED = c.STATISTICS[: c.STATISTICS.index("median")]  # the others cannot be added to


class Histogram(Filling, Indexing, Algebra):
    """A histogram over given axes. Fills add up, and threads may share it.

    weighted:  cells sum weights in place of counting rows.
    variance:  also keep the variance of each sum of weights, or of each mean.
    statistic: cells give this statistic of the `values` that are filled.
    exact:     sums are exact, and rounded once when read.
    flow:      each axis gains an underflow and an overflow cell, unless it grows or has `flow=`.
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
        if statistic not in _FILLED:
            raise ValueError(f"statistic must be one of {_FILLED}, not {statistic!r}")
        context = context_for(device, require_opencl=method not in (None, "auto"))
        options = {
            "weighted": bool(weighted),
            "variance": bool(variance),
            "exact": bool(exact),
            "flow": bool(flow),
            "sparse": bool(sparse),
            "statistic": statistic,
        }
        if method is None and all(map(is_plain, axes)):
            self._create_plain(context, axes, options)
        else:
            self._adopt(context, create_cells(context, axes, options, method))
        self._device = device
        self._sample_kinds.clear()

    def save(self, path: files.FilePath) -> None:
        """Writes the command's .npz or .json, as the path ends. A failure leaves no file."""
        with self._guard as cells:
            files.save(cells, path)

    @classmethod
    def from_uhi(cls, source: Any, *, device: DeviceChoice = None) -> Self:
        """From a UHI dictionary, or a histogram of hist, boost-histogram or uproot."""
        context = context_for(device)
        return cls._of(context, uhi.read(context, source), device)

    def _to_uhi_(self) -> dict[str, Any]:
        """The UHI dictionary. `hist.Hist(h)` calls this."""
        with self._guard:
            return uhi.write(self)

    def _to_boost_histogram_(self) -> Any:
        """`boost_histogram.Histogram(h)` calls this."""
        return importlib.import_module("boost_histogram").Histogram(self._to_uhi_())

    def _repr_html_(self) -> str:
        with self._guard:
            return notebook.as_html(self)


def load(path: files.FilePath, *, device: DeviceChoice = None) -> Histogram:
    """Opens an .npz or .json that clhist saved, or the UHI JSON of another tool."""
    context = context_for(device)
    return Histogram._of(context, files.load(context, path), device)
