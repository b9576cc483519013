"""Random histograms of every kind against exact arithmetic in plain Python, and against SciPy.

CLHIST_TEST_DEVICE names the device, and the seeds decide the method. Each new combination of types
costs a kernel build, so only a few seeds run on OpenCL unless CLHIST_TEST_SEEDS asks for more.
"""

import bisect
import itertools
import math
import os
from collections import Counter, defaultdict
from fractions import Fraction

import numpy as np
import pytest
import scipy.stats
from random_arrays import ENGINE_TYPES, near, pick, relaid, samples, seeds, sprinkle

import clhist
from clhist import Distinct, Edges, Histogram, Integer, Log, Regular
from clhist._engine import library

DEVICE = os.environ.get("CLHIST_TEST_DEVICE", "cpu")
METHODS = [
    name.decode() for name in itertools.takewhile(bool, map(library.method_name, itertools.count()))
]
FLOAT_ODDITIES = [np.nan, np.inf, -np.inf, -0.0, 0.0, 1e-45, -1e-45, 5e-324, 3e38, -3e38]
ROUNDING = Fraction(1, 2**53)


def random_axis(rng, column, most_bins):
    finite = column[np.isfinite(column)].astype(float)
    lo, hi = np.quantile(finite, pick(rng, (0, 1), (0.1, 0.8))) if len(finite) else (0, 1)
    lo, hi = pick(rng, (lo, hi), (lo, hi), (lo, hi), (-3.7, 4.1), (0, 256), (-1e308, 1.7e308))
    hi = max(hi, lo + abs(lo) * 1e-13, lo + 1e-9)
    bins = pick(rng, int(most_bins ** rng.random()), most_bins)
    kind = pick(rng, "regular", "regular", "log", "integer", "edges")
    if kind == "log" and hi > 0:
        return Log(bins, lo if lo > 0 else hi / 10 ** rng.uniform(1, 40), hi)
    if kind == "integer" and abs(lo) < 2**50:
        return Integer(int(lo), int(lo) + bins - 1)
    if kind == "edges" and len(finite):
        jittered = Regular(bins, lo, hi).edges * (1 + 1e-7 * rng.normal(size=bins + 1))
        edges = np.sort(pick(rng, rng.choice(finite, bins + 1), jittered))
        edges[0], edges[-1] = pick(rng, edges[0], -np.inf), pick(rng, edges[-1], np.inf)
        return Edges(edges)
    return Regular(bins, lo, hi)


def random_addends(rng, count, wild):
    array = samples(rng, pick(rng, "f4", "f8", "f8", pick(rng, *ENGINE_TYPES)), count)
    if wild and array.dtype.kind == "f":
        decades = pick(rng, 0, 3, 12, 28 if array.itemsize == 4 else 140)
        array *= 10.0 ** rng.integers(-decades, decades + 1, count)
        if rng.random() < 0.2:
            sprinkle(rng, array, [0.0, -0.0, 1e-45, 5e-324, -1e-310])
        if count and rng.random() < 0.2:
            array[rng.integers(count, size=3)] = rng.choice([np.nan, np.inf, -np.inf], 3)
    return array


class Case:
    """The options, axes and rows that a seed stands for."""

    def __init__(self, seed, most_rows):
        rng = self.rng = np.random.default_rng(seed)
        self.rows = pick(rng, most_rows, *rng.integers(most_rows, size=2), rng.integers(70))
        self.options = self._options(rng)
        self.method = pick(rng, None, pick(rng, None, *METHODS))
        rank, dtype = pick(rng, 1, 1, 1, 2, 3, 5), pick(rng, "f4", "f8", None, None)
        self.columns = [
            samples(rng, dtype or pick(rng, *ENGINE_TYPES), self.rows) for _ in range(rank)
        ]
        cells = pick(rng, 30, 256, 1000, 20_000, most_rows * 100)
        most_bins = 3000 if self.options["sparse"] and rank > 1 else round(cells ** (1 / rank))
        self.axes = [random_axis(rng, column, most_bins) for column in self.columns]
        for axis, column in zip(self.axes, self.columns):
            sprinkle(
                rng,
                column,
                near([*rng.choice(axis.edges, 300), *axis.edges[[0, -1]]], column.dtype),
            )
            if column.dtype.kind == "f" and rng.random() < 0.4:
                sprinkle(rng, column[: self.rows // 9], FLOAT_ODDITIES)
            if self.rows and rng.random() < 0.2:
                column[:] = pick(rng, np.sort(column), column[0])
        if rank == 1 and rng.random() < 0.15:
            self.axes, self.options["flow"] = [Distinct()], False
        self.others = self._other_columns(rng)

    @staticmethod
    def _options(rng):
        statistic = pick(rng, None, None, None, pick(rng, "sum", "mean", "std", "min", "max"))
        weighted = bool(rng.random() < 0.5)
        return {
            "statistic": statistic,
            "weighted": weighted,
            "variance": weighted and not statistic and bool(rng.random() < 0.4),
            "exact": (weighted or statistic == "sum") and bool(rng.random() < 0.4),
            "flow": bool(rng.random() < 0.3),
            "sparse": bool(rng.random() < 0.2),
        }

    def _other_columns(self, rng):
        statistic, others = self.options["statistic"], {}
        if self.options["weighted"]:
            weights = random_addends(rng, self.rows, wild=not statistic)
            others["weights"] = rng.uniform(0.5, 9, self.rows) if statistic else weights
        if statistic:
            others["values"] = random_addends(rng, self.rows, wild=False)
            if others["values"].dtype.kind == "f" and rng.random() < 0.3:
                sprinkle(rng, others["values"], [np.nan])
        if rng.random() < 0.25:
            others["where"] = rng.random(self.rows) < 0.8
        return others

    def __str__(self):
        arrays = {**dict(enumerate(self.columns)), **self.others}
        types = {name: str(array.dtype) for name, array in arrays.items()}
        options = {name: value for name, value in self.options.items() if value}
        return f"{self.rows} rows, {types}, {self.axes!r:.400}, {options}, method {self.method}"

    def filled(self, device):
        rng, columns = self.rng, [relaid(self.rng, column) for column in self.columns]
        if len({column.dtype for column in columns}) == 1 and rng.random() < 0.5:
            columns = list(np.column_stack(columns).T)
        others = {name: relaid(rng, array) for name, array in self.others.items()}
        histogram = Histogram(*self.axes, **self.options, device=device, method=self.method)
        if rng.random() < 0.3:
            histogram.fill(*columns, **others).reset()
        cuts = [0, *sorted(rng.integers(self.rows + 1, size=rng.integers(3))), self.rows]
        for part in itertools.starmap(slice, itertools.pairwise(cuts)):
            histogram.fill(*(x[part] for x in columns), **{k: x[part] for k, x in others.items()})
            if rng.random() < 0.3:
                assert sum(vars(histogram.totals).values()) == part.stop
        return histogram


def sort_rows(case):
    """The rows in each cell, and the totals. Python compares integers with floats exactly."""
    cells, totals, flow = defaultdict(list), Counter(), case.options["flow"]
    all_edges = [axis.edges.tolist() for axis in case.axes if not isinstance(axis, Distinct)]
    kept, values = (case.others.get(name, np.ones(case.rows)) for name in ("where", "values"))
    for row, point in enumerate(zip(*(column.tolist() for column in case.columns))):
        if not kept[row] or any(x != x for x in (*point, values[row])):
            totals["missing" if kept[row] else "rejected"] += 1
            continue
        bins = [bisect.bisect_right(e, x) - 1 - (x == e[-1]) for x, e in zip(point, all_edges)]
        inside = all(0 <= index < len(edges) - 1 for index, edges in zip(bins, all_edges))
        totals["in_range" if inside else "outside"] += 1
        if inside or flow:
            cells[tuple(index + flow for index in bins) or point].append(row)
    return cells, totals


def check_sum(result, addends, exact):
    if not all(map(math.isfinite, addends)):
        expected = sum(x for x in addends if not math.isfinite(x))
        assert result == expected or (math.isnan(result) and math.isnan(expected))
    elif exact:
        assert result == math.fsum(addends)
    else:
        bound = len(addends) * ROUNDING * Fraction(math.fsum(map(abs, addends)))
        assert abs(math.fsum([*addends, -result])) <= bound


def check_cell(case, rows, result, variance):
    statistic, exact = case.options["statistic"], case.options["exact"]
    weights, values = (
        case.others[name][rows].astype(float) if name in case.others else np.ones(len(rows))
        for name in ("weights", "values")
    )
    if statistic == "sum" and exact:
        assert result == float(sum(Fraction(w) * Fraction(v) for w, v in zip(weights, values)))
    elif statistic in (None, "sum"):
        check_sum(result, (weights * values).tolist(), exact)
    elif statistic in ("min", "max"):
        assert result == getattr(values, statistic)()
    else:
        # Taking the first value away costs no accuracy where values are close together.
        mean = np.average(values - values[0], weights=weights)
        std = math.sqrt(np.average((values - values[0] - mean) ** 2, weights=weights))
        expected = mean + values[0] if statistic == "mean" else std
        assert abs(result - expected) <= 1e-9 * std + 1e-12 * abs(values).max()
    if variance is not None:
        check_sum(variance, (weights * weights).tolist(), exact)


def check(case, histogram):
    cells, totals = sort_rows(case)
    assert +Counter(vars(histogram.totals)) == totals
    indices, results, variances = histogram.filled()
    keys = list(zip(*indices.tolist()))
    if isinstance(case.axes[0], Distinct):
        keys = [(value,) for value in histogram.axes[0]]
    assert keys == sorted(keys)
    assert set(keys) <= set(cells)
    position = {key: index for index, key in enumerate(keys)}
    for key, rows in cells.items():
        if key in position:
            variance = None if variances is None else float(variances[position[key]])
            check_cell(case, rows, float(results[position[key]]), variance)
        else:  # a dense cell whose sum is 0 cannot be told from an empty one
            assert case.options["statistic"] in (None, "sum"), key
            check_cell(case, rows, 0.0, None if variances is None else 0.0)


def check_seed(seed, device, most_rows):
    with np.errstate(all="ignore"):
        case = Case(seed, most_rows)
        case.method = None if device in ("serial", "host") else case.method
        try:
            histogram = case.filled(device)
        except clhist.UnsupportedError:
            if not case.method:
                raise
            case.method = None
            histogram = case.filled(device)
        try:
            check(case, histogram)
        except AssertionError as error:
            raise AssertionError(f"seed {seed}: {case}: {histogram.profile()}") from error


def test_random_histograms_in_serial_c():
    for seed in seeds(150):
        check_seed(seed, "serial", 200)


def test_random_histograms_on_the_host():
    for seed in seeds(100):
        check_seed(seed, "host", 1000)


@pytest.mark.parametrize("seed", seeds(2))
def test_random_histograms_on_a_device(seed):
    check_seed(seed, DEVICE, 20_000)


@pytest.mark.parametrize("statistic", ["sum", "mean", "std", "min", "max"])
def test_statistics_agree_with_scipy(statistic):
    x, y, values = np.random.default_rng(0).normal(size=(3, 300))
    axes = Regular(7, -3.7, 4.1), Edges([-2, -1, 0.5, 3])
    ours = Histogram(*axes, statistic=statistic).fill(x, y, values=values + 100).values()
    edges = [axis.edges for axis in axes]
    scipys = scipy.stats.binned_statistic_dd([x, y], values + 100, statistic, edges).statistic
    np.testing.assert_allclose(ours, scipys, 1e-11, 1e-13)
