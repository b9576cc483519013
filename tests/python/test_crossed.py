"""Each kind of axis with each accumulator, back end, operation and file, against result_model.py.

A seed stands for a histogram and a chain of steps. Weights and values are small multiples of a
quarter, so that sums are exact in any order.
"""

import csv
import os
import pickle
import subprocess
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from random_arrays import pick, seeds
from result_model import Line, Model, plain

import clhist
from clhist import Category, Distinct, Edges, Histogram, Integer, Log, Regular, Time

DEVICE = os.environ.get("CLHIST_TEST_DEVICE", "cpu")
COMMAND = Path(__file__).parents[2] / os.environ.get("CLHIST_BUILD", "build") / "clhist"
STEPS = 6
LABELS = {
    "text": np.array(["", " ", "NA", "10", "9", "=é€\n", 'a"b', None], object),
    "integer": np.array([-(2**63), -1, 0, 1, 2**53, 2**53 + 1, 2**63 - 1]),
    "bool": np.array([True, False]),
    "real": np.array([-np.inf, -0.0, 0.1, 1e300, 3, np.nan]),
}
MONTHS = np.array(["1969-11-15", "1970-01", "1970-03", "1970-05", "1970-05-02"], "M8[s]")
WEEKS = np.array(["2024-02-22", "2024-02-26", "2024-03-04", "2024-03-11"], "M8[s]")
UNEVEN = np.array([-5, 0, 7, 10**9, 10**15], "M8[ns]")
DURATIONS = np.arange(-500, 1001, 250).astype("m8[ms]")
EDGED = {
    "regular": (lambda **it: Regular(6, -1, 2, **it), np.arange(-1, 2.5, 0.5)),
    "log": (lambda **it: Log(4, 1, 10_000, **it), 10.0 ** np.arange(5)),
    "whole": (lambda **it: Integer(-1, 2, **it), np.arange(-1.5, 3)),
    "edges": (lambda **it: Edges([-3, 0, 0.1, 8], **it), np.array([-3, 0, 0.1, 8])),
    "months": (lambda **it: Time(*MONTHS[[0, -1]], "2mo", **it), MONTHS),
    "weeks": (lambda **it: Time(*WEEKS[[0, -1]], "1w", **it), WEEKS),
    "times": (lambda **it: Time.from_edges(UNEVEN, **it), UNEVEN),
    "durations": (lambda **it: Time(*DURATIONS[[0, -1]], "250ms", **it), DURATIONS),
}
ACCUMULATORS = [
    {"statistic": statistic, "weighted": weighted, "variance": variance}
    for statistic in (None, None, None, "sum", "mean", "std", "min", "max")
    for weighted in (False, True)
    for variance in (False, statistic == "mean" or (weighted and not statistic))
]
FORMULAS = {
    "__sub__": lambda a, va, b, vb: (a - b, va + vb),
    "__mul__": lambda a, va, b, vb: (a * b, va * b * b + vb * a * a),
    "__truediv__": lambda a, va, b, vb: (a / b, (va + vb * (a / b) ** 2) / b**2),
}


def beside(edges):
    if edges.dtype.kind == "f":
        return np.r_[edges, np.nextafter(edges, -np.inf), np.nextafter(edges, np.inf), np.nan]
    fine = edges.astype(edges.dtype.kind + "8[ns]")
    return np.concatenate([fine, fine - 1, fine + 1, np.array(["NaT"], fine.dtype)])


class UnsuitedError(Exception):
    """A step does not apply to this histogram, and has changed nothing."""


class Chain:
    """A histogram beside its model."""

    def __init__(self, seed, device, folder):
        rng = self.rng = np.random.default_rng(seed)
        self.folder, self.story = folder, []
        options = pick(rng, *ACCUMULATORS) | {"exact": self.toss(), "sparse": self.toss()}
        self.is_distinct = rng.random() < 0.06
        if self.is_distinct:
            axes, lines = [Distinct()], [Line(LABELS["real"], False, grows=True)]
        else:
            axes, lines = zip(*map(self.new_axis, "xyz"[: rng.integers(1, 4)]))
        options["sparse"] |= self.is_distinct
        self.histogram = Histogram(*axes, **options, device=device)
        self.model = Model([*lines], options)

    def toss(self):
        return bool(self.rng.random() < 0.5)

    def some_of(self, items, least):
        """Their positions, in any order."""
        return self.rng.permutation(len(items))[: self.rng.integers(least, len(items) + 1)].tolist()

    def new_axis(self, name):
        kind, flow, closed = pick(self.rng, *EDGED, *LABELS, "text"), self.toss(), self.toss()
        keywords = {"name": name, "label": pick(self.rng, "", "<E> [µs]"), "flow": flow}
        if kind in EDGED:
            make, edges = EDGED[kind]
            line = Line(beside(edges), flow, tuple(plain(edges)), closed)
            return make(closed=closed, **keywords), line
        pool, grows = LABELS[kind], self.toss()
        labels = [it for it in plain(pool) if it is not None and it == it]
        given = tuple(labels[i] for i in self.some_of(labels, least=1 - grows))
        return Category(given, grows, **keywords), Line(pool, flow, given=given, grows=grows)

    def fill_both(self, histogram, model):
        rows, options = pick(self.rng, 0, 3, 40, 40), model.options
        columns = [self.rng.choice(line.pool, rows) for line in model.lines]
        weights = self.rng.integers(1, 9, rows) / 4 if options["weighted"] else np.ones(rows)
        values, kept = self.rng.integers(-9, 9, rows) / 4, self.rng.random(rows) < 0.9
        model.fill(columns, weights, values, kept)
        histogram.fill(
            *columns,
            weights=weights if options["weighted"] else None,
            values=values if options["statistic"] else None,
            where=kept,
        )

    def partner(self):
        """With the same axes, but rows and grown labels of its own."""
        options = self.model.options | {"sparse": self.toss() or self.is_distinct}
        axes = [
            Category(line.given[:1], True, flow=line.flow) if line.grows else axis
            for axis, line in zip(self.histogram.axes, self.model.lines)
        ]
        lines = [
            replace(line, given=line.given[:1], grown=frozenset()) if line.grows else line
            for line in self.model.lines
        ]
        axes = [Distinct()] if self.is_distinct else axes
        flow, device = any(line.flow for line in lines), pick(self.rng, "serial", "host")
        histogram = Histogram(*axes, **options, flow=flow, device=device)
        self.fill_both(histogram, model := Model(lines, options))
        return histogram, model

    def an_axis(self):
        a = int(self.rng.integers(len(self.model.lines)))
        return a, self.model.lines[a]

    def become(self, histogram, model):
        self.histogram, self.model = histogram, model

    # The steps.

    def fill(self):
        self.fill_both(self.histogram, self.model)

    def fill_across(self):
        (a, line), model = self.an_axis(), self.model
        if not model.options["weighted"] or len(model.lines) < 2 or not line.bins:
            raise UnsuitedError
        columns = [self.rng.choice(line.pool, 20) for line in model.lines]
        weights = self.rng.integers(1, 9, (20, len(line.bins))) / 4
        values, kept = self.rng.integers(-9, 9, 20) / 4, self.rng.random(20) < 0.9
        model.fill_across(a, columns, weights, values, kept)
        values = values if model.options["statistic"] else None
        del columns[a]
        self.histogram.fill(*columns, weights=weights, values=values, where=kept, across=a)

    def merge(self):
        histogram, model = self.partner()
        if self.toss():
            self.histogram += histogram
        else:
            self.histogram = self.histogram + histogram
        self.model = self.model.merged(model)

    def calculate(self):
        if self.model.options["statistic"] not in (None, "sum"):
            raise UnsuitedError
        (histogram, model), name = self.partner(), pick(self.rng, *FORMULAS)
        self.story.append(name)
        result = getattr(self.histogram, name)(histogram)
        self.become(result, self.model.calculated(model, FORMULAS[name]))

    def scale(self):
        if self.model.options["statistic"] not in (None, "sum"):
            raise UnsuitedError
        scaled = self.model.calculated(self.model, lambda a, va, *_: (-1.5 * a, 2.25 * va))
        self.become(self.histogram * -1.5, replace(scaled, totals=self.model.totals))

    def project(self):
        kept = self.some_of(self.model.lines, least=1)
        self.become(self.histogram.project(*kept), self.model.projected(kept))

    def slice(self):
        a, line = self.an_axis()
        if self.is_distinct or len(line.bins) < 2:
            raise UnsuitedError
        first = int(self.rng.integers(len(line.bins) - 1))
        end = int(self.rng.integers(first + 1, len(line.bins) + (first > 0)))
        if line.edges:
            factor = int(self.rng.integers(end - first)) + 1
            key = slice(first, end, clhist.rebin(factor))
            line = line.with_edges(line.edges[first : end + 1 : factor])
        else:
            key, line = slice(first, end), line.with_only(line.bins[first:end])
        self.become(self.histogram[{a: key}], self.model.cut(a, line))

    def rebin(self):
        a, line = self.an_axis()
        if self.is_distinct or not line.bins:
            raise UnsuitedError
        if line.edges:
            line = line.with_edges([line.edges[i] for i in sorted(self.some_of(line.edges, 2))])
            self.histogram = self.histogram.rebin(edges={a: line.edges})
        else:
            picked = self.some_of(line.bins, least=1)
            line = line.with_only([line.bins[i] for i in picked])
            self.histogram = self.histogram[{a: picked}]
        self.model = self.model.cut(a, line)

    def sum_some_bins(self):
        a, line = self.an_axis()
        if len(self.model.lines) < 2:
            raise UnsuitedError
        end = int(self.rng.integers(len(line.bins) + 1))
        others = [it for it in range(len(self.model.lines)) if it != a]
        model = self.model.projected(others, lambda key: key[a] in line.bins[:end])
        self.become(self.histogram[{a: slice(0, end, sum)}], model)

    def densify(self):
        if self.is_distinct:
            raise UnsuitedError
        self.histogram = self.histogram.to_dense()
        self.model.options = self.model.options | {"sparse": False}

    def fractions(self):
        cells = self.histogram.values()
        if (
            self.model.options["statistic"]
            or not (np.isfinite(cells).all() and cells.any())
            or (cells < 0).any()
        ):
            raise UnsuitedError
        expected = cells / cells.sum()
        np.testing.assert_allclose(self.histogram.fraction(), expected, 1e-12)
        for a in range(cells.ndim):
            expected = expected.cumsum(a)
        np.testing.assert_allclose(self.histogram.cdf(), expected, 1e-12)

    def command(self):
        """It saves the result again, prints its cells and draws them."""
        self.histogram.save(self.folder / "result.npz")
        picture = pick(self.rng, *[()] * 5, ("-o", "plot.svg"))
        shown = [
            COMMAND,
            "show",
            "result.npz",
            "-q",
            "-o",
            "again.npz",
            "-o",
            "cells.csv",
            *picture,
        ]
        done = subprocess.run([*shown, "--format", "chart"], cwd=self.folder, capture_output=True)
        assert done.returncode == 0, done.stderr
        self.histogram = clhist.load(self.folder / "again.npz")
        with open(self.folder / "cells.csv", newline="") as file:
            header, *rows = csv.reader(file)
        printed = [float(row[-1 - (header[-1] == "variance")]) for row in rows]
        expected = [self.model.read(key)[0] for key in self.model.grid_keys()]
        if self.model.options["sparse"]:
            printed, expected = (
                [it for it in cells if abs(it) > 1e-9] for cells in (printed, expected)
            )
        np.testing.assert_allclose(printed, expected, 1e-12, 1e-12)

    def pickled(self):
        self.histogram = pickle.loads(pickle.dumps(self.histogram))

    def saved(self, name):
        before = [(axis.name, axis.label, repr(axis)) for axis in self.histogram.axes]
        self.histogram.save(self.folder / name)
        self.histogram = clhist.load(self.folder / name, device="host")
        assert [(axis.name, axis.label, repr(axis)) for axis in self.histogram.axes] == before, (
            before
        )

    def npz(self):
        self.saved("result.npz")

    def json(self):
        try:
            self.saved("result.json")
        except ValueError as error:
            options = self.model.options
            if "NaN or infinity" in str(error):
                read = np.array([*map(self.model.read, self.model.grid_keys())])
                assert not np.isfinite(read[:, : 1 + options["variance"]]).all()
            else:
                assert options["statistic"] in ("min", "max") or "sparse cells" in str(error)
            raise UnsuitedError from error
        self.model.options = self.model.options | {"exact": False}

    def check(self):
        histogram, model = self.histogram, self.model
        assert +Counter(vars(histogram.totals)) == model.totals
        for axis, line in zip(histogram.axes, model.lines, strict=True):
            assert (plain(axis.edges) if line.edges else [*axis]) == [*(line.edges or line.bins)]
            assert axis.traits.overflow == line.flow
            assert not line.edges or axis.closed == line.closed
        values, variances = model.grids()
        np.testing.assert_allclose(histogram.values(True), values, 1e-12, 1e-12)
        assert (histogram.variances() is not None) == model.has_variances
        if model.has_variances:
            np.testing.assert_allclose(histogram.variances(True), variances, 1e-12, 1e-12)


OPERATIONS = (
    *("fill", "fill_across", "merge", "calculate", "scale", "project", "slice", "rebin"),
    *("sum_some_bins", "densify", "fractions"),
)
FILES = "pickled", "npz", "json", "command"


def follow(seed, device, folder):
    """Returns the steps that were taken."""
    chain = Chain(seed, device, folder)
    drawn = [pick(chain.rng, *pick(chain.rng, OPERATIONS, OPERATIONS, FILES)) for _ in range(STEPS)]
    for step in ["fill", *drawn]:
        chain.story.append(step)
        try:
            with np.errstate(all="ignore"):
                getattr(chain, step)()
                if (
                    not step.startswith("fill") or chain.toss()
                ):  # unread rows are still on their back end
                    chain.check()
        except UnsuitedError:
            chain.story.pop()
        except (AssertionError, ValueError, TypeError) as error:
            raise AssertionError(f"seed {seed}: {chain.story}: {chain.histogram!r}") from error
    return chain.story


@pytest.mark.parametrize("device", ["serial", "host"])
def test_chains_of_operations_and_files(device, tmp_path, monkeypatch):
    monkeypatch.setenv("CLHIST_DEVICE", device)
    taken = {
        step
        for seed in seeds(100)
        for step in follow(2 * seed + (device == "host"), device, tmp_path)
    }
    assert taken == {*OPERATIONS, *FILES, *FORMULAS}


@pytest.mark.parametrize("seed", seeds(1))
def test_a_chain_that_starts_on_a_device(seed, tmp_path):
    assert follow(seed, DEVICE, tmp_path)
