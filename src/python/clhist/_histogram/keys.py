"""Turns what stands in h[...] into the library's selections, by the rules of Scikit-HEP's UHI."""

from __future__ import annotations

import datetime
import itertools
import operator
from collections.abc import Mapping, Sequence
from ctypes import c_uint64
from typing import Any

import numpy as np

from .._axes import Axes, Axis, Category, Time
from .._engine import library as c

_VALUES = (str, bytes, datetime.date, datetime.timedelta, np.datetime64, np.timedelta64)


def for_each_axis(axes: Axes, key: Any) -> list[Any]:
    if isinstance(key, Mapping):
        named = {axes.position(axis): item for axis, item in key.items()}
        if len(named) < len(key):
            raise IndexError(f"an axis is named twice among {list(key)}")
        return [named.get(index, slice(None)) for index in range(len(axes))]
    items = list(key) if isinstance(key, tuple) else [key]
    gaps = [index for index, item in enumerate(items) if item is Ellipsis]
    if len(gaps) == 1 and len(items) <= len(axes) + 1:
        items[gaps[0] : gaps[0] + 1] = [slice(None)] * (len(axes) + 1 - len(items))
    elif gaps or len(items) != len(axes):
        raise IndexError(
            f"h[] needs a key for each of {len(axes)} axes; one ... or a dict can leave some out"
        )
    return items


def _located(axis: Axis, item: Any) -> int | None:
    """The cell that a tag or a value stands for, from -1. None for a plain index."""
    if isinstance(item, (complex, np.complexfloating)):  # as in hist, 1.5j + 2 is loc(1.5) + 2
        if item.real % 1:
            raise IndexError(f"the real part of {item} is not a whole number of bins")
        is_whole = isinstance(axis, Category) and not item.imag % 1
        return int(axis.index(int(item.imag) if is_whole else item.imag) + item.real)
    is_bool_label = isinstance(item, (bool, np.bool_)) and isinstance(axis, Category)
    if isinstance(item, _VALUES) or is_bool_label:
        return int(axis.index(item))
    return operator.index(item(axis)) if callable(item) else None


def _whole(item: Any) -> int:
    try:
        return operator.index(item)
    except TypeError:
        raise TypeError(f"{item!r} is not the number of a bin; for a value, use loc()") from None


def one_cell(axis: Axis, item: Any) -> int:
    bins, has_flow = len(axis), axis.traits.overflow
    if (cell := _located(axis, item)) is None:
        if not -bins <= (index := _whole(item)) < bins:
            raise IndexError(f"there is no bin {index} among the {bins} of {axis!r}")
        return index % bins
    if not -has_flow <= cell < bins + has_flow:
        raise IndexError(f"{item!r} is in no cell of {axis!r}")
    return cell


def bounds(axis: Axis, part: slice) -> tuple[int, int]:
    """The first cell and the one after the last. An open end takes in the flow cell."""

    def bound(item: Any, on: Axis) -> int:
        if (cell := _located(on, item)) is not None:
            return min(max(cell, -1), len(axis) + 1)
        return slice(_whole(item), None).indices(len(axis))[0]

    first = -1 if part.start is None else bound(part.start, axis)
    if part.stop is None:
        return first, len(axis) + 1
    # A slice that ends at the top edge has the last bin, although that edge is in the bin.
    is_value = not isinstance(part.stop, int) and not axis.traits.discrete
    return first, max(first, bound(part.stop, axis._with(closed=False) if is_value else axis))


def listed(action: int, numbers: Sequence[int]) -> c.Selection:
    selection = c.Selection(action, count=len(numbers))
    selection.list = (c_uint64 * len(numbers))(*numbers)
    return selection


def at_edges(axis: Axis, edges: Any) -> c.Selection:
    """Each of `edges` must be one of the axis's, or differ from it only by rounding."""
    if axis.traits.discrete:
        raise TypeError(f"{axis!r} has no edges to rebin to; pick its labels with a list")
    if isinstance(axis, Time):
        wanted, slack = Time.from_edges(edges).edges, np.timedelta64(0, "s")
    else:
        wanted = np.asarray(edges, np.float64)
        with np.errstate(invalid="ignore"):
            slack = 1e-9 * axis.widths[np.isfinite(axis.widths) & (axis.widths > 0)].min(
                initial=1e300
            )
    if wanted.ndim != 1 or len(wanted) < 2:
        raise ValueError(f"edges must be a list of two or more, not of shape {wanted.shape}")
    numbers = np.searchsorted(axis.edges, wanted - slack).clip(max=len(axis))
    is_edge = (wanted - slack <= axis.edges[numbers]) & (axis.edges[numbers] <= wanted + slack)
    if not is_edge.all():
        raise ValueError(f"{wanted[~is_edge][0]} is not an edge of {axis!r}")
    return listed(c.SELECT_EDGES, numbers.tolist())


def _joined(axis: Axis, first: int, end: int, step: Any) -> c.Selection:
    if getattr(step, "axis", None) is not None or getattr(step, "edges", None) is not None:
        if (first, end) != (0, len(axis)):
            raise IndexError("a rebinning to given edges takes no start or stop")
        return at_edges(axis, step.axis.edges if step.edges is None else step.edges)
    if (groups := getattr(step, "groups", None)) is not None:
        if sum(groups) != end - first or min(groups) < 1:
            raise ValueError(f"the groups {groups} do not make up {end - first} bins")
        return listed(c.SELECT_EDGES, list(itertools.accumulate(groups, initial=first)))
    if isinstance(step, complex) and not step.real and not step.imag % 1:
        factor = int(step.imag)
    elif hasattr(step, "factor"):
        factor = operator.index(step.factor)
    else:
        raise IndexError(f"the step of a slice is rebin(n) or sum, not {step!r}")
    if not 1 <= factor <= end - first:
        raise ValueError(f"{end - first} bins cannot be joined in groups of {factor}")
    return c.Selection(c.SELECT_SLICE, first, end, factor)


def selection(axis: Axis, item: Any) -> c.Selection:
    if item is sum or hasattr(item, "factor"):
        item = slice(None, None, item)
    if isinstance(item, list) or (isinstance(item, np.ndarray) and item.ndim):
        cells = [one_cell(axis, it) for it in item]
        if not isinstance(axis, Category) or not all(0 <= it < len(axis) for it in cells):
            raise IndexError("a list picks among the labels of a Category axis only")
        return listed(c.SELECT_LABELS, cells)
    if not isinstance(item, slice):
        cell = one_cell(axis, item)
        return c.Selection(c.SELECT_SUM, cell, cell + 1)
    if item.start is None and item.stop is None and item.step is None:
        return c.Selection(c.SELECT_ALL)
    first, end = bounds(axis, item)
    if item.step is sum:
        return c.Selection(c.SELECT_SUM, first, end)
    first, end = max(first, 0), min(end, len(axis))
    if first >= end:
        raise IndexError(f"the slice holds no bin of {axis!r}")
    if item.step is None:
        return c.Selection(c.SELECT_SLICE, first, end)
    return _joined(axis, first, end, item.step)
