"""Long calls run in slices, between which Ctrl-C is seen, and leave nothing partial to read."""

import dataclasses
import itertools
import signal

import numpy as np
import pytest

import clhist
from clhist import Histogram, Regular, Totals
from clhist._devices import context_for
from clhist._engine import pace
from clhist._histogram import filling
from clhist._numpy_like import edges, functions

X = np.random.default_rng(0).integers(0, 50, 24_000)
CALLS = {
    "histogram": lambda: clhist.histogram(X, 7, (0, 50)),
    "automatic range": lambda: edges.finite_range(context_for(None), X),
    "histogram2d": lambda: clhist.histogram2d(X, X[::-1], weights=X),
    "histogramdd": lambda: clhist.histogramdd(X.reshape(-1, 3), 3)[:1],
    "bincount": lambda: clhist.bincount(X, device="auto"),
    "distinct": lambda: clhist.distinct(X),
    "fill": lambda: Histogram(Regular(7, 0, 50)).fill(X).values(),
    "short lines": lambda: clhist.histogram_along(X.reshape(-1, 30), 5, (0, 50)),
    "long lines": lambda: clhist.histogram_along(X.reshape(3, -1), 5, (0, 50), X.reshape(3, -1)),
    "middle axis": lambda: clhist.histogram_along(X.reshape(40, -1, 3), 5, (0, 50), axis=1),
    "channels": lambda: clhist.histogram_along(X.reshape(-1, 3), 5, (0, 50), axis=0),
    **{
        f"summarize {shape} along {axis}": lambda shape=shape, axis=axis: dataclasses.astuple(
            clhist.summarize(X.reshape(shape), axis)
        )
        for shape in [(8000, 3), (4, 2000, 3)]
        for axis in [None, 0, 1]
    },
}


def use_slices(monkeypatch, clock):
    """Of 1,000 rows, as long as `clock` finds each one slow."""
    for module, name in (pace, "QUICK_ROWS"), (pace, "SLOW_ROWS"), (edges, "SLOW_ROWS"):
        monkeypatch.setattr(module, name, 1000)
    monkeypatch.setattr(filling, "SLOW_ROWS", 1000)
    monkeypatch.setattr(functions, "NOTICEABLE_ROWS", 1000)
    monkeypatch.setattr(pace, "perf_counter", clock)


@pytest.mark.parametrize("name", CALLS)
def test_slices_give_the_result_of_one_call(name, monkeypatch):
    whole, ticks = CALLS[name](), itertools.count()
    use_slices(monkeypatch, ticks.__next__)
    for ours, expected in zip(CALLS[name](), whole, strict=True):
        np.testing.assert_allclose(ours, expected, 1e-13, strict=True)
    assert next(ticks) >= 2 * 20  # two for each slice


@pytest.mark.parametrize("dtype", ["f8", ">f8", "f2"])
def test_a_fill_that_stops_after_its_first_slice_is_never_read(dtype, monkeypatch):
    histogram, ticks = Histogram(Regular(7, 0, 50)), itertools.count()

    def clock():
        if next(ticks):
            raise KeyboardInterrupt
        return 0

    use_slices(monkeypatch, clock)
    with pytest.raises(KeyboardInterrupt):
        histogram.fill(X.astype(dtype))
    for use in histogram.values, histogram.copy, histogram.__getstate__, lambda: histogram.fill(1):
        with pytest.raises(RuntimeError, match="reset"):
            use()
    assert histogram.reset().totals == Totals(0, 0, 0, 0)


def test_a_signal_stops_a_contiguous_fill_part_way():
    histogram = Histogram(Regular(7, 0, 50), device="serial")
    untouched = np.zeros(1 << 29, np.uint8)
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.05)
            histogram.fill(untouched)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
    with pytest.raises(RuntimeError, match="reset"):
        histogram.values()


@pytest.mark.parametrize(
    ("rows_a_second", "rows", "slices"), [(13e9, 2 * 10**7, 1), (13e9, 10**9, 2), (1e8, 10**9, 99)]
)
def test_slices_follow_the_machines_speed(rows_a_second, rows, slices, monkeypatch):
    now, lengths = 0, []
    monkeypatch.setattr(pace, "perf_counter", lambda: now)
    for part in pace.Pace(context_for("auto"), is_quick=True).slices(rows):
        lengths.append(part.stop - part.start)
        now += lengths[-1] / rows_a_second
    assert (sum(lengths), len(lengths)) == (rows, slices)
    assert max(lengths) / rows_a_second < 0.2
