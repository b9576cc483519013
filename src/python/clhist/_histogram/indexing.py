"""Parts of a histogram: reading and assigning with h[...], projecting and rebinning."""

from __future__ import annotations

import operator
from collections.abc import Mapping, Sequence
from ctypes import c_uint32, c_uint64
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .._arrays.blocks import engine_typed
from .._arrays.sources import numeric, without_nulls
from .._axes import Axis
from .._engine import library as c
from . import keys
from .reading import Reading

if TYPE_CHECKING:
    from typing_extensions import Self


def _span(axis: Axis, part: slice, length: int) -> tuple[int, int]:
    """The cells that `length` values go to: the bins, or those and the flow cells at open ends."""
    if part.step is not None:
        raise IndexError("a slice that is assigned to takes no step")
    first, end = keys.bounds(axis, part)
    inner = max(first, 0), max(first, 0, min(end, len(axis)))
    outer = (first, end) if axis.traits.overflow else inner
    for start, stop in inner, outer:
        if length in (1, stop - start):
            return start, stop
    with_flow = f", or {outer[1] - outer[0]} with flow cells" if outer != inner else ""
    raise ValueError(f"{length} values do not fit {inner[1] - inner[0]} bins{with_flow}")


def _pair_of(item: Any) -> Any:
    if hasattr(item, "variance"):
        return item.value, item.variance
    return [*map(_pair_of, item)] if isinstance(item, (list, tuple)) else item


def _with_variances(given: Any) -> list[Any]:
    """The values and the variances of estimates, of records, or of pairs along the last axis."""
    if getattr(getattr(given, "dtype", None), "names", None):
        return [given["value"], given["variance"]]
    pairs = np.asarray(_pair_of(given))
    if pairs.shape[-1:] != (2,):
        raise ValueError("a histogram with variance=True takes a (value, variance) for each cell")
    return [pairs[..., 0], pairs[..., 1]]


class Indexing(Reading):
    __iter__ = None  # or Python would try h[0], h[1] and so on

    def _select(self, selections: Sequence[c.Selection]) -> Self:
        return self._derive(c.histogram_select, (c.Selection * len(selections))(*selections))

    def __getitem__(self, key: Any) -> Any:
        """A new histogram or, if no axis is left, one cell as `sum()` would give it."""
        if self._distinct:
            raise TypeError("a histogram of distinct values has no fixed bins to index")
        with self._guard:
            items = keys.for_each_axis(self._axes, key)
            selections = [*map(keys.selection, self._axes, items)]
            selected = self._select(selections)
        if any(it.action != c.SELECT_SUM for it in selections):
            return selected
        variances = selected.variances()
        return self._one_cell(
            selected.values().item(), 0 if variances is None else variances.item()
        )

    def _assigned(self, given: Any, items: list[Any]) -> list[NDArray[Any]]:
        """The values and, if they are kept, the variances."""
        if isinstance(given, Reading):
            has_open_ends = all(it == slice(None) for it in items if isinstance(it, slice))
            arrays = [given.values(has_open_ends), given.variances(has_open_ends)]
            if self._options["variance"] and arrays[1] is None:
                raise ValueError("the histogram that is assigned keeps no variances")
            arrays = arrays[: 1 + self._options["variance"]]
        else:
            arrays = _with_variances(given) if self._options["variance"] else [given]
        columns = [numeric(without_nulls(it, "values"), "values") for it in arrays]
        return [engine_typed(np.asarray(column.plain)) for column in columns]

    def __setitem__(self, key: Any, given: Any) -> None:
        """An array with room for the flow cells at a slice's open ends sets those too."""
        if self._distinct or self._options["statistic"]:
            raise TypeError("only counts and sums of weights, on fixed axes, can be assigned")
        with self._guard:
            items = keys.for_each_axis(self._axes, key)
        arrays = self._assigned(given, items)
        rank = sum(isinstance(item, slice) for item in items)
        if arrays[0].ndim > rank:
            raise ValueError(f"an array of shape {arrays[0].shape} does not fit {rank} slices")
        lengths = iter((1,) * (rank - arrays[0].ndim) + arrays[0].shape)
        with self._guard as cells:
            spans, shape = [], []
            for axis, item in zip(self._axes, items):
                if isinstance(item, slice):
                    spans.append(_span(axis, item, next(lengths)))
                    shape.append(spans[-1][1] - spans[-1][0])
                else:
                    spans.append((cell := keys.one_cell(axis, item), cell + 1))
            cells.assign(
                spans, [it if it.size == 1 else np.broadcast_to(it, shape) for it in arrays]
            )

    def project(self, *axes: int | str) -> Self:
        """Keeps these axes, by number or name, and combines the cells along the others."""
        kept = [self._known_axes.position(axis) for axis in axes]
        return self._derive(c.histogram_project, (c_uint32 * len(kept))(*kept), len(kept))

    def rebin(self, *factors: int, edges: Any = None) -> Self:
        """Joins neighbouring bins. Give one factor for all axes, or one each.

        Or give `edges`, a subset of the old: a list for one axis, else a dict by axis.
        """
        if edges is not None:
            if factors:
                raise TypeError("rebin() takes factors or edges=, not both")
            return self._rebin_to(edges)
        rank = self.ndim
        whole = [operator.index(factor) for factor in factors] * (rank if len(factors) == 1 else 1)
        if len(whole) != rank or not all(1 <= factor <= c.MAX_BINS for factor in whole):
            raise ValueError(f"rebin() needs 1 or {rank} factors that divide the bins: {factors}")
        return self._derive(c.histogram_rebin, (c_uint64 * rank)(*whole))

    def _rebin_to(self, edges: Any) -> Self:
        axes = self._known_axes
        if not isinstance(edges, Mapping):
            edged = [index for index, axis in enumerate(axes) if not axis.traits.discrete]
            if len(edged) != 1:
                raise ValueError("say which axes the edges are for, as in edges={'x': [0, 1, 5]}")
            edges = {edged[0]: edges}
        selections = [c.Selection(c.SELECT_ALL) for _ in axes]
        for axis, wanted in edges.items():
            selections[axes.position(axis)] = keys.at_edges(axes[axes.position(axis)], wanted)
        return self._select(selections)
