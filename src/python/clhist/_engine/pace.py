"""Cuts long work into slices, since Python sees Ctrl-C only between calls into the library."""

from __future__ import annotations

from collections.abc import Iterator
from time import perf_counter

from .handles import Context

SLICE_SECONDS = 0.1
# Rows that take about that long at worst: in plain cells, and in serial C or any other cells.
QUICK_ROWS, SLOW_ROWS = 1 << 24, 1 << 20
MOST_GROWTH = 64  # the first rows may be easier than the rest


class Pace:
    """Sizes each slice by the time that the one before took, so a fast machine makes few."""

    def __init__(self, context: Context, is_quick: bool) -> None:
        self.rows = QUICK_ROWS if is_quick and not context.is_serial else SLOW_ROWS

    def slices(self, length: int, rows_each: int = 1) -> Iterator[slice]:
        """Covers `length` items of `rows_each` rows. The caller's work on each slice is timed."""
        start = 0
        while start < length:
            step = max(1, self.rows // max(1, rows_each))
            stop = length if length - start < 1.5 * step else start + step
            began = perf_counter()
            yield slice(start, stop)
            rows, seconds = (stop - start) * rows_each, perf_counter() - began
            if rows >= self.rows // 2:  # a short slice says little about the rate
                growth = SLICE_SECONDS / max(seconds, SLICE_SECONDS / MOST_GROWTH)
                self.rows = max(SLOW_ROWS, int(rows * growth))
            start = stop
