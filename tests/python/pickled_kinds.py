"""One of each kind of object that can be pickled, and all that it shows through the public API."""

import dataclasses
from pathlib import Path

import numpy as np

import clhist
from clhist import Category, Distinct, Edges, Histogram, Integer, Log, Regular, Time

X = np.array([-1.5, 0.25, 0.25, 0.75, 1.0, 2.5, np.nan, 0.5])
Y = np.array([1, 2, 2, 30, 100, 5, 5, 1000])
WEIGHTS = np.array([1, 2.0**60, 0.5, 3, 0.125, 7, 9, 11])
SMALL_WEIGHTS = np.array([1, 2, 0.5, 3, 0.125, 7, 9, 11])
VALUES = np.array([4, 1e9 + 1, 1e9 + 3, -2, 6, 8, 1, 5])
KEPT = np.array([1, 1, 1, 1, 1, 1, 1, 0], bool)


def filled(**options):
    axes = Regular(2, 0, 1, name="x"), Log(2, 1, 100, name="größe, \u03bc")
    weights = (
        (SMALL_WEIGHTS if "statistic" in options else WEIGHTS) if "weighted" in options else None
    )
    values = VALUES if "statistic" in options else None
    return Histogram(*axes, **options).fill(X, Y, weights=weights, values=values, where=KEPT)


def distinct(values, dtype, **options):
    weights = [0.5, 2.0**60, 1] if options else None
    histogram = Histogram(Distinct(name="id"), **options)
    return histogram.fill(np.array(values, dtype), weights=weights)


def kinds_of_version1():
    made = {
        "counts": filled(),
        "flow": filled(flow=True),
        "sparse": filled(sparse=True),
        "sparse_flow": filled(sparse=True, flow=True),
        "weighted": filled(weighted=True),
        "variance": filled(weighted=True, variance=True),
        "exact": filled(weighted=True, variance=True, exact=True),
        "exact_sparse": filled(weighted=True, exact=True, sparse=True),
        "exact_sum": filled(statistic="sum", exact=True),
        "sparse_std": filled(statistic="std", sparse=True),
        "not_finite": Histogram(Integer(0, 2), weighted=True, exact=True).fill(
            [0, 1, 2], weights=[np.inf, -np.inf, np.nan]
        ),
        "other_axes": Histogram(Edges([-np.inf, 0, 0, 0.5, np.inf], name="x"), Integer(1, 2)).fill(
            X, Y
        ),
        "rebinned": Histogram(Regular(100, 0, 1, name="x")).fill(X).rebin(5),
        "empty": Histogram(Integer(-1, 1)),
        "empty_exact": Histogram(Integer(-1, 1), weighted=True, exact=True),
        "empty_sparse": Histogram(Integer(-1, 1), sparse=True),
        "empty_distinct": Histogram(Distinct()),
        "distinct_reals": distinct([0.1, -np.inf, 0.1], "f8"),
        "distinct_signed": distinct([-(2**63), 2**60 + 1, 2**60 + 1], "i8"),
        "distinct_unsigned": distinct([2**64 - 1, 0, 0], "u8"),
        "distinct_bools": distinct([True, False, True], "?"),
        "distinct_exact": distinct([3, 7, 7], "i2", weighted=True, exact=True),
    }
    for statistic in ("sum", "mean", "std", "min", "max"):
        made[statistic] = filled(statistic=statistic)
        made["weighted_" + statistic] = filled(statistic=statistic, weighted=True)
    return made | {
        "axis_regular": Regular(3, -1, 2, name="x"),
        "axis_log": Log(3, 1, 1000),
        "axis_integer": Integer(-2, 1, name="n"),
        "axis_edges": Edges([0, 0.1, np.inf], name="e"),
        "axis_distinct": Distinct(name="id"),
        "totals": made["counts"].totals,
        "filled_cells": made["variance"].filled(),
        "profile": clhist.Profile("serial", "serial", "in order"),
        "device": clhist.Device(0, "cpu", "a processor", "a platform", "1.0", 2, 1 << 30, True),
        "summary": clhist.summarize(Y),
        "summaries": clhist.summarize(X.reshape(2, 4), axis=1),
        "device_error": clhist.DeviceError("absent"),
        "unsupported_error": clhist.UnsupportedError("cannot"),
    }


def kinds_of_version2():
    texts = ["b", "", "größe", "b", None, "=a", "z", "b"]
    days = np.datetime64("2024-01-30") + np.array([0, 1, 2, 31, 60, -99, 7, 3])
    months = Time("2024-01-15", "2024-04-01", "1mo", name="day", label="Day", flow=True)
    spans = Time.from_edges(np.array([0, 3, 2**53 + 1], "m8[ns]"), closed=False)
    x = Regular(2, 0, 1, name="x", label="x [µm]")
    sums = filled(weighted=True, variance=True, sparse=True)
    variations = Histogram(x, Category(["up", "down"], name="syst"), weighted=True, variance=True)
    made = {
        "texts": Histogram(Category(["z"], True, name="kind"), x).fill(texts, X),
        "fixed_texts": Histogram(Category(["z", "b"], flow=True)).fill(texts),
        "sparse_texts": Histogram(Category(), weighted=True, exact=True, sparse=True).fill(
            texts, weights=WEIGHTS
        ),
        "integers": Histogram(Category()).fill(np.array([2**53 + 1, -(2**63), 0, 0])),
        "bools": Histogram(Category()).fill(KEPT),
        "reals": Histogram(Category()).fill(X),
        "no_labels": Histogram(Category(), x),
        "months": Histogram(months).fill(days),
        "durations": Histogram(spans).fill(np.array([0, 2, 3, 2**53, 2**53 + 1], "m8[ns]")),
        "variations": variations.fill(X, weights=np.c_[SMALL_WEIGHTS, Y], across="syst"),
        "mean_variance": filled(statistic="mean", variance=True),
        "weighted_mean_variance": filled(statistic="mean", variance=True, weighted=True),
        "scaled": filled() * 0.25,
        "subtracted": sums - filled(sparse=True),
        "sliced": filled(flow=True)[1:, :],
        "open_top": Histogram(Regular(2, 0, 1, closed=False), flow=True).fill(X),
        "some_flow": Histogram(Regular(2, 0, 1, flow=True), Integer(1, 2)).fill(X, Y),
    }
    # Only the command and C make these.
    for name in ("median", "percentile"):
        made[name] = clhist.load(Path(__file__).parents[1] / "output" / "version2" / f"{name}.npz")
    return made | {
        "axis_category": made["texts"].axes[0],
        "axis_months": months,
        "axis_durations": spans,
        "axis_keywords": Log(2, 1, 100, name="n", label="N", flow=False, closed=False),
        "axes": made["variations"].axes,
        "estimate": made["variations"].sum(),
    }


def contents(thing):
    """As text in lists and dictionaries. repr() keeps every bit of a float."""
    if isinstance(thing, Histogram):
        members = {"text": repr(thing), "axes": list(thing.axes), "totals": thing.totals}
        members |= {name: getattr(thing, name)(True) for name in ("values", "variances", "counts")}
        return contents(members)
    if isinstance(thing, clhist.Axis):
        return f"{thing!r} {list(thing)} {thing.traits[:4]}"
    if isinstance(thing, (np.ndarray, np.generic)):
        return f"{thing.dtype} {thing.tolist()}"
    if isinstance(thing, clhist.FilledCells):
        return contents(thing._asdict())
    if isinstance(thing, clhist.Summary):
        return contents(dataclasses.asdict(thing))
    if isinstance(thing, dict):
        return {name: contents(member) for name, member in thing.items()}
    if isinstance(thing, (list, tuple)):
        return [contents(member) for member in thing]
    return thing if isinstance(thing, str) else repr(thing)
