"""NumPy's functions, on GPU arrays. Each takes the first of those as `like`."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from .._engine import library as c
from .._engine.handles import Cells
from .._numpy_like.edges import EXACT_INTEGERS, LeftToNumPy, for_each_axis, pair_of_bins
from . import edges as binning
from . import work
from .cards import card_for
from .kinds import first_on_gpu, kind_of, on_host
from .views import View

_INT64, _FLOAT64 = np.dtype("i8"), np.dtype("f8")

# For bincount(). A guess costs one more wait for the stream, and saves reading the samples twice.
LEAST_BYTES_TO_GUESS = 1 << 27
GUESSING_ROWS = 1 << 14
MOST_GUESSED_BINS = 1 << 20


def _weights_for(like: View, samples: View, weights: Any) -> View | None:
    if weights is None:
        return None
    view = work.beside(like, weights)
    if tuple(view.shape) != tuple(samples.shape):
        raise ValueError(f"weights of shape {(*view.shape,)} do not match {(*samples.shape,)}")
    return view


def _tally(
    like: View, axes: list[Any], samples: list[View], weights: View | None, exact: bool
) -> Cells:
    cells = Cells(card_for(like.gpu).context.pointer, axes, weights is not None, exact)
    work.fill(like, cells, samples, weights)
    return cells


def _check_integer_sums(like: View, weights: View) -> None:
    """float64 adds whole numbers exactly while their magnitudes total less than 2**53."""
    if weights.type.dtype.kind == "b":
        raise LeftToNumPy("NumPy adds bool weights by a logical or")
    may_round = weights.size << 8 * weights.type.size >= EXACT_INTEGERS
    if may_round and work.summaries(like, weights, [])["norm1"] >= EXACT_INTEGERS:
        raise LeftToNumPy("integer weights add up past 2**53")


def _widths(like: View, edges: Any) -> Any:
    return like.kind.converted(edges[1:] - edges[:-1], _FLOAT64)


def histogram(
    like: View, exact: bool, a: Any, bins: Any, limits: Any, density: Any, weights: Any
) -> tuple[Any, Any]:
    samples = work.beside(like, a)
    weights = _weights_for(like, samples, weights)
    is_whole = weights is not None and weights.type.dtype.kind != "f"
    if is_whole:
        _check_integer_sums(like, weights)
    found = binning.for_histogram(like, samples, bins, limits, weights is not None)
    tally = _tally(like, [found.axis], [samples], weights, exact)
    cells = work.read_cells(like, tally, found.axis[1], weights is None)
    edges = found.edges(like, tally, 0)
    if weights is not None:
        # From int64 a narrow type wraps, as NumPy's sums do.
        cells = like.kind.converted(cells, _INT64) if is_whole else cells
        cells = like.kind.converted(cells, weights.type.dtype)
    return (cells / _widths(like, edges) / cells.sum() if density else cells), edges


def _count_packed(like: View, found: binning.Binning) -> tuple[Any, Any]:
    card = card_for(like.gpu)
    tally, columns = Cells(card.context.pointer, [found.axis]), [(like.address, like.type.code, 0)]
    try:
        tally.fill_from_gpu(like.stream, like.size, 0, columns, None, None, None)
    finally:
        card.hold((like,))
    return work.read(like, tally, "counts", found.axis[1], "int64"), found.edges(like, tally, 0)


def count_at_once(a: Any, bins: Any, limits: Any) -> tuple[Any, Any] | None:
    """histogram() of a packed array on a GPU in a given range, or else None with nothing done.

    Beside a million rows, the general way's own time would show."""
    kind = kind_of(a.__class__)
    if not (kind and kind.has_operations and limits is not None and kind.is_on_gpu(a)):
        return None
    like = kind.view(a)
    found = binning.evenly(like, bins, limits, like.type.dtype)
    is_packed = like.size and like.strides is None
    return kind.run(like, _count_packed, like, found) if found and is_packed else None


def _columns(like: View, sample: Any) -> list[View]:
    if isinstance(sample, (list, tuple)):
        columns = [work.beside(like, part) for part in sample]
    else:
        table = work.beside(like, sample)
        is_table = len(table.shape) == 2
        columns = [*map(table.column, range(table.shape[1]))] if is_table else [table]
    if not 1 <= len(columns) <= c.MAX_RANK:
        raise LeftToNumPy(f"there are {len(columns)} axes")
    if any(len(part.shape) != 1 or part.size != columns[0].size for part in columns):
        raise ValueError("the samples must be a table, or 1-D arrays of one length")
    return columns


def histogramdd(
    like: View, exact: bool, sample: Any, bins: Any, limits: Any, density: Any, weights: Any
) -> tuple[Any, list[Any]]:
    columns = _columns(like, sample)
    weights, rank = _weights_for(like, columns[0], weights), len(columns)
    dtype = functools.reduce(np.promote_types, [x.type.dtype for x in columns])
    per_axis = zip(columns, *(for_each_axis(on_host(it), rank) for it in (bins, limits)))
    found = [binning.for_histogramdd(like, x, dtype, n, span) for x, n, span in per_axis]
    shape = [it.axis[1] for it in found]
    tally = _tally(like, [it.axis for it in found], columns, weights, exact)
    cells = work.read_cells(like, tally, math.prod(shape), counts=False).reshape(shape)
    edges = [it.edges(like, tally, index) for index, it in enumerate(found)]
    if density:
        total = cells.sum()
        for index, axis_edges in enumerate(edges):
            cells = cells / _widths(like, axis_edges).reshape(-1, *[1] * (rank - 1 - index))
        cells = cells / total
    return cells, edges


def histogram2d(
    like: View, exact: bool, x: Any, y: Any, bins: Any, *others: Any
) -> tuple[Any, Any, Any]:
    cells, edges = histogramdd(like, exact, [x, y], pair_of_bins(on_host(bins)), *others)
    return cells, edges[0], edges[1]


def _count_in_one_pass(like: View, samples: View, minlength: int) -> Any:
    """Guesses the greatest value from a few rows. None if a row proves to be out of reach."""
    _, lo, hi = work.finite_range(like, samples.thinned(samples.size // GUESSING_ROWS | 1))
    least = max(int(hi) + 1, minlength)
    if lo < 0 or least > MOST_GUESSED_BINS:
        return None
    top = least + max(least // 32, 1024)
    # Read as unsigned, only zeros are below this axis, and negative values are above it.
    tally = Cells(card_for(like.gpu).context.pointer, [(c.AXIS_INTEGER, top, 1, top)], flow=True)
    work.fill(like, tally, [samples.unsigned()])
    counts = work.read_cells(like, tally, top + 2, counts=True)
    is_filled = like.kind.to_host(counts[least - 1 :]) != 0
    is_filled[0] = True
    return None if is_filled[-1] else counts[: top + 2 - int(is_filled[::-1].argmax())]


def bincount(like: View, exact: bool, x: Any, weights: Any, minlength: Any) -> Any:
    samples = work.beside(like, x)
    weights, dtype = _weights_for(like, samples, weights), samples.type.dtype
    if len(samples.shape) != 1 or not samples.size:
        raise LeftToNumPy("the samples are not a list of integers")
    if type(minlength) is not int or minlength < 0 or dtype.kind == "f" or dtype.char in "LQ":
        # NumPy decides which types, and which values of minlength, it accepts.
        minlength = len(np.bincount(np.zeros(1, dtype), minlength=on_host(minlength)))
    # With weights, an empty cell would not show that no row has its value.
    may_guess = weights is None and like.kind.has_operations and all(samples.all_strides())
    if may_guess and dtype.itemsize >= 4 and samples.size * dtype.itemsize >= LEAST_BYTES_TO_GUESS:
        counts = _count_in_one_pass(like, samples, minlength)
        if counts is not None:
            return counts
    _, lo, hi = work.finite_range(like, samples)
    if lo < 0:
        np.bincount([-1])  # for its error
    bins = max(int(hi) + 1, minlength)
    tally = _tally(like, [(c.AXIS_INTEGER, bins, 0, bins - 1)], [samples], weights, exact)
    return work.read_cells(like, tally, bins, weights is None)


def first_array(arguments: Sequence[Any], keywords: Sequence[str]) -> View | None:
    """Among the samples, which may be a list of columns, and the weights."""
    samples = arguments[: -len(keywords)]
    weights = arguments[len(samples) + keywords.index("weights")]
    if type(samples[0]) in (list, tuple) and len(samples[0]) <= c.MAX_RANK:
        samples = (*samples[0], *samples[1:])
    return first_on_gpu(*samples, weights)


def to_gpu(like: View, result: Any) -> Any:
    """What NumPy has returned, as the caller's kind."""
    if isinstance(result, (list, tuple)):
        return type(result)(to_gpu(like, part) for part in result)
    return like.kind.from_host(like, result)
