"""Filling a histogram: which array is which, lining them up, and streaming Dask's."""

from __future__ import annotations

import functools
import operator
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import filling, labelled, lazy
from .._arrays.blocks import BLOCK_ROWS
from .._arrays.chunks import Column
from .._arrays.sources import numeric, same_shape
from .._axes import Axis, Category
from .._devices import DeviceChoice, context_for
from .._engine import library as c
from .._engine.pace import SLOW_ROWS, Pace
from .._gpu import work as gpu
from .._gpu.kinds import first_on_gpu
from .._gpu.views import View
from .base import Stored, create_cells

if TYPE_CHECKING:
    from typing_extensions import Self

# The arrays of a fill: each coordinate under the number of its axis, and the others by keyword.
Arrays = dict[Any, Any]


def _lined_up(arrays: Arrays, across: Axis | None) -> Arrays:
    """Broadcasts the labelled arrays against each other by name, and takes off their labels."""
    named = {role: array for role, array in arrays.items() if labelled.is_labelled(array)}
    last = None
    if across is not None and "weights" in named:
        dimensions = named["weights"].dims
        last = across.name if across.name in dimensions else dimensions[-1]
        if any(last in array.dims for role, array in named.items() if role != "weights"):
            raise ValueError(f"only the weights may have {last!r}, the dimension that goes across")
    sizes, views = labelled.line_up(list(named.values()))
    lined_up = dict(arrays)
    shape = tuple(size for name, size in sizes.items() if name != last)
    for role, view in zip(named, views):
        if last is not None:
            view = np.moveaxis(view, list(sizes).index(last), -1)
            view = view if role == "weights" else view[..., 0]
        whole = (*shape, sizes[last]) if last is not None and role == "weights" else shape
        # One label or number stays one.
        is_single = not named[role].ndim and not lazy.is_lazy(view)
        lined_up[role] = named[role].data if is_single else np.broadcast_to(view, whole)
    return lined_up


def _is_one_batch(columns: list[Column]) -> bool:
    is_short = len(columns[0].shape) <= 1 and columns[0].size <= min(SLOW_ROWS, BLOCK_ROWS)
    return is_short and all(len(column.chunks) == 1 for column in columns)


def _fill_part(
    kind: type[Filling], form: tuple[Any, ...], device: DeviceChoice, roles: list[Any], *blocks: Any
) -> Filling:
    """What one of Dask's tasks does, perhaps in another process."""
    axes, options, across = form
    context = context_for(device)
    part = kind._of(context, create_cells(context, axes, options), device)
    part._fill_arrays(dict(zip(roles, blocks)), across)
    return part


class Filling(Stored):
    def fill(
        self,
        *coordinates: ArrayLike,
        weights: ArrayLike | None = None,
        values: ArrayLike | None = None,
        where: ArrayLike | None = None,
        across: int | str | None = None,
        **named: ArrayLike,
    ) -> Self:
        """Adds rows, from one array for each axis, by position or name. Returns this histogram.

        The arrays have one shape, or are single values; xarray's are lined up by name. `values`
        are for the statistic. Rows for which `where` is false, NaN or null are rejected; a null
        elsewhere makes a row missing. With `across`, `weights` has a column for each bin of that
        axis, which takes no array.
        """
        if weights is not None and not self._options["weighted"]:
            raise ValueError("weights need a histogram that was made with weighted=True")
        if (values is None) != (self._options["statistic"] is None):
            raise ValueError("fill() takes values if, and only if, the histogram has a statistic=")
        if across is not None and weights is None:
            raise ValueError("across= needs weights, with a column for each bin of that axis")
        # The general way's own time would show beside a short fill, or one on a GPU.
        spread = None if across is None else self._known_axes.position(across)
        is_listed = not named and len(coordinates) == len(self._known_axes) - (spread is not None)
        if is_listed and (like := first_on_gpu(*coordinates)):
            listed = [*coordinates, weights, values, where]
            if spread is not None:
                listed.insert(spread, None)
            self._fill_on_gpu(like, listed, spread)
            return self
        is_plain = is_listed and across is None and where is None
        if is_plain and self._fill_at_once([*coordinates], weights, values):
            return self
        given = {"weights": weights, "values": values, "where": where}
        arrays = self._by_axis(coordinates, named, spread)
        arrays |= {role: array for role, array in given.items() if array is not None}
        if any(map(labelled.is_labelled, arrays.values())):
            arrays = _lined_up(arrays, None if spread is None else self._known_axes[spread])
        if like := first_on_gpu(*arrays.values()):
            roles = *range(len(self._known_axes)), *given
            self._fill_on_gpu(like, [*map(arrays.get, roles)], spread)
        elif any(map(lazy.is_lazy, arrays.values())):
            self._fill_lazily(arrays, spread)
        else:
            self._fill_arrays(arrays, spread)
        return self

    def _fill_at_once(self, coordinates: list[Any], weights: Any, values: Any) -> bool:
        """False, with nothing done, unless these are short lines of numbers for axes of numbers."""
        arrays = coordinates + [it for it in (weights, values) if it is not None]
        for array in arrays:
            if type(array) is not np.ndarray or array.dtype not in c.TYPE_CODES:
                return False
            if array.shape != arrays[0].shape or array.size >= SLOW_ROWS:
                return False
        with self._guard as cells:
            return self._has_number_bins and cells.fill(coordinates, weights, values)

    def _by_axis(self, listed: tuple[Any, ...], named: Arrays, across: int | None) -> Arrays:
        axes = self._known_axes
        wanted = [index for index in range(len(axes)) if index != across]
        if unknown := named and named.keys() - {axes[index].name for index in wanted}:
            raise TypeError(
                f"fill() takes no {min(unknown)!r}, but weights, values, where, across and the "
                f"axes {[axes[index].name for index in wanted]}"
            )
        if len(listed) + len(named) != len(wanted):
            raise TypeError(
                f"fill() needs one array for each of {len(wanted)} axes, "
                f"not {len(listed) + len(named)}; "
                "for a table with a column for each axis, call fill(*table.T)"
            )
        found = {axes.position(name): array for name, array in named.items()}
        rest = iter(listed)
        return {index: found[index] if index in found else next(rest) for index in wanted}

    def _fill_arrays(self, arrays: Arrays, axis_across: int | None) -> None:
        columns = {
            role: numeric(it, role) if isinstance(role, str) else self._known_axes[role]._column(it)
            for role, it in arrays.items()
        }
        across = None
        if axis_across is not None:
            bins, shape = len(self._axes[axis_across]), columns["weights"].shape
            if not bins or shape[-1:] != (bins,):
                raise ValueError(f"weights of shape {shape} do not go across {bins} bins")
            across, columns["weights"] = filling.Across.of(axis_across, columns["weights"])
        shaped = dict(zip(columns, same_shape(list(columns.values()))))
        coordinates = [column for role, column in shaped.items() if not isinstance(role, str)]
        others = {role: column for role, column in shaped.items() if isinstance(role, str)}
        self._fill(coordinates, others, across)

    def _fill(
        self, coordinates: list[Column], others: dict[str, Column], across: filling.Across | None
    ) -> None:
        is_quick = not any(self._options[name] for name in ("sparse", "exact", "statistic"))
        pace = Pace(self._context, is_quick and len(coordinates) <= 3)
        with self._guard as cells:
            columns = [*coordinates, *others.values()]
            self._sample_kinds.add(columns[0].dtype.kind)
            # A label may be too long, and no one type may hold distinct values and earlier ones.
            # If a later batch may be refused for that, the earlier ones wait in cells of their own.
            may_refuse = self._has_labels or (self._distinct and len(self._sample_kinds) > 1)
            target = cells
            if may_refuse and not _is_one_batch(columns):
                axes = self._axes_of_a_part(None if across is None else across.axis)
                target = create_cells(self._context, axes, self._options, self._method)
            self._may_have_grown = self._has_labels
            filling.fill(target, pace, coordinates, **others, across=across)
            if target is not cells:
                c.histogram_merge(cells.pointer, target.pointer)

    def _axes_of_a_part(self, across: int | None) -> tuple[Axis, ...]:
        """Those that grow start empty, or each fill would cost as much as all the labels so far."""
        # An axis's first labels decide their type, which must be known.
        is_typed = all(len(it) for it in self._known_axes if isinstance(it, Category))
        return tuple(
            axis._with(_labels=(), _added=0)
            if isinstance(axis, Category) and axis.grow and index != across
            else axis
            for index, axis in enumerate(self._known_axes if is_typed else self._axes)
        )

    def _fill_on_gpu(self, like: View, arrays: Sequence[Any], across: int | None = None) -> None:
        """`arrays` are one for each axis, and then the weights, values and where."""
        with self._guard as cells:
            self._context = gpu.moved(like, cells)
            self._sample_kinds.add(like.type.dtype.kind)
            if across is None:
                like.kind.run(like, gpu.fill_arrays, like, cells, arrays)
            else:
                bins = len(self._axes[across])
                like.kind.run(like, gpu.fill_across, like, cells, arrays, across, bins)

    def _fill_lazily(self, arrays: Arrays, across: int | None) -> None:
        """Each chunk fills a histogram of its own, so a failure leaves this one as it was."""
        form = tuple(self._axes), self._options, across
        fill_part = functools.partial(_fill_part, type(self), form, self._device, list(arrays))
        wide = None if across is None else list(arrays).index("weights")
        total = lazy.fold_chunks(fill_part, operator.add, list(arrays.values()), wide)
        with self._guard as cells, total._guard as added:
            self._sample_kinds |= total._sample_kinds
            self._may_have_grown = self._has_labels
            c.histogram_merge(cells.pointer, added.pointer)
