"""The right answers, found by sorting and searching float64 edges, with nothing of clhist's."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from .arrays import to_host
from .data import CHUNK
from .problem import Problem

LIMB = 2.0**22  # 2^31 whole numbers below this add up exactly in float64


def _counts_by_sorting(problem: Problem) -> Any:
    arrays, xp, edges = problem.arrays, problem.arrays.xp, problem.edges()
    (column,) = problem.columns(problem.samples.array)
    below = 0
    for start in range(0, problem.rows, CHUNK):
        ordered = arrays.cast(arrays.sort(column[start : start + CHUNK]), "float64")
        ends = xp.searchsorted(ordered, edges, side="left")
        ends[-1:] = xp.searchsorted(ordered, edges[-1:], side="right")
        below = below + ends
    return xp.diff(below)


def _cell_numbers(problem: Problem) -> Any:
    """Each row's cell; one past the last for a row outside."""
    arrays, xp, bins = problem.arrays, problem.arrays.xp, problem.shape.bins
    columns = problem.columns(problem.samples.array)
    if problem.shape.axis == "integer":
        return arrays.cast(columns[0], "int32")
    edges = problem.edges()
    cell: Any = 0
    inside: Any = True
    for column in columns:
        x = arrays.cast(column, "float64")
        inside = (x >= edges[0]) & (x <= edges[-1]) & inside
        cell = cell * bins + xp.searchsorted(edges[:-1], x, side="right") - 1
    return xp.where(inside, cell, bins**problem.shape.rank)


class Reference:
    def __init__(self, problem: Problem) -> None:
        self.problem, shape, xp = problem, problem.shape, problem.arrays.xp
        if shape.axis == "distinct":
            self._find_distinct()
            return
        if shape.rank == 1 and shape.axis != "integer" and not shape.second:
            self.counts = _counts_by_sorting(problem) * problem.source.repeats
            return
        cells, numbers = shape.bins**shape.rank, _cell_numbers(problem)
        self.counts = xp.bincount(numbers, minlength=cells)[:cells]
        if problem.second:
            self._add_exactly(numbers, cells, problem.second.array[: problem.rows])

    def _find_distinct(self) -> None:
        problem = self.problem
        ordered = problem.arrays.sort(problem.samples.array[: problem.rows])
        (changes,) = problem.arrays.xp.where(ordered[1:] != ordered[:-1])
        self.keys = np.concatenate([to_host(ordered[changes]), to_host(ordered[-1:])])
        self.counts = np.diff(to_host(changes), prepend=-1, append=problem.rows - 1)

    def _add_exactly(self, numbers: Any, cells: int, addends: Any) -> None:
        """Splits addends in [0, 1) into whole-number limbs, whose sums have no rounding."""
        arrays, xp = self.problem.arrays, self.problem.arrays.xp
        rest, unit, parts = arrays.cast(addends, "float64"), 1.0, []
        while bool(rest.any()):
            rest, unit = rest * LIMB, unit / LIMB
            limb = xp.floor(rest)
            rest -= limb
            sums = xp.bincount(numbers, weights=limb, minlength=cells)[:cells]
            parts.append(to_host(sums) * unit)
        self.sums = np.array([math.fsum(cell) for cell in zip(*parts)])

    def expected(self) -> Any:
        second = self.problem.shape.second
        if second != "mean":
            return self.sums if second else to_host(self.counts)
        with np.errstate(invalid="ignore"):
            return self.sums / to_host(self.counts)

    def accepts(self, result: Any, exact: bool = False) -> bool:
        """Counts and exact sums must be equal; other sums as close as float64 addition gets."""
        if self.problem.shape.axis == "distinct":
            return np.array_equal(result[0], self.keys) and np.array_equal(result[1], self.counts)
        if not self.problem.shape.second:
            counts = self.problem.arrays.from_host(result)
            return counts.shape == self.counts.shape and bool((counts == self.counts).all())
        expected = self.expected()
        error = 0 if exact else (to_host(self.counts) + 2) * 2.0**-53 * expected
        both_empty = np.isnan(result) & np.isnan(expected)
        return bool(np.all((abs(result - expected) <= error) | both_empty))

    def share_misplaced(self, result: Any) -> float:
        """How far a peer's cells are from the right ones, as a share of their total."""
        expected = self.expected()
        cells = to_host(result[1] if self.problem.shape.axis == "distinct" else result).ravel()
        return float(np.nansum(abs(cells - expected)) / max(np.nansum(expected), 1))
