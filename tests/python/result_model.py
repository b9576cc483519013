"""What a histogram should hold after fills and operations, in plain Python.

A cell goes by its labels and lower edges, not by its position, so nothing here numbers bins.
"""

import bisect
import itertools
import math
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

BELOW, ABOVE = ("below",), ("above",)


@dataclass(frozen=True)
class Line:
    """An axis. It has `edges`, or else labels: those `given`, and then the `grown` ones."""

    pool: np.ndarray  # what rows are drawn from
    flow: bool
    edges: tuple = ()
    closed: bool = True
    given: tuple = ()
    grown: frozenset = frozenset()
    grows: bool = False

    @property
    def bins(self):
        return [*self.edges[:-1]] if self.edges else [*self.given, *sorted(self.grown)]

    @property
    def keys(self):
        return [BELOW, *self.bins, ABOVE] if self.flow else self.bins

    def key_of(self, value):
        if not self.edges:
            return value if value in self.bins else ABOVE
        place = bisect.bisect_right(self.edges, value) - (self.closed and value == self.edges[-1])
        return [BELOW, *self.bins, ABOVE][place]

    def with_labels(self, labels):
        return replace(self, grown=self.grown | ({*labels} - {*self.given}))

    def with_edges(self, kept):
        return replace(self, edges=tuple(kept), closed=self.closed and kept[-1] == self.edges[-1])

    def with_only(self, labels):
        return replace(self, given=tuple(labels), grown=frozenset(), grows=False)


class Sums(NamedTuple):
    w: float = 0
    ww: float = 0
    wv: float = 0
    wvv: float = 0
    least: float = math.nan
    most: float = math.nan

    def __or__(self, other):
        added = (a + b for a, b in zip(self[:4], other[:4]))
        return Sums(*added, np.fmin(self.least, other.least), np.fmax(self.most, other.most))


def is_missing(value):
    return value is None or value != value


def plain(column):
    """Times stay NumPy's, which compare exactly across units."""
    return [*column] if column.dtype.kind in "mM" else column.tolist()


@dataclass
class Model:
    lines: list
    options: dict
    cells: dict = field(default_factory=dict)
    totals: Counter = field(default_factory=Counter)

    def add(self, key, sums):
        if all(line.flow or it not in (BELOW, ABOVE) for line, it in zip(self.lines, key)):
            self.cells[key] = self.cells.get(key, Sums()) | sums

    def fill(self, columns, weights, values, kept):
        rows = [*zip(zip(*map(plain, columns)), weights, values, kept)]
        for a, line in enumerate(self.lines):
            if line.grows:
                labels = [row[a] for row, _, _, is_kept in rows if is_kept]
                self.lines[a] = line.with_labels(itertools.filterfalse(is_missing, labels))
        for row, w, v, is_kept in rows:
            if not is_kept or any(map(is_missing, row)):
                self.totals["missing" if is_kept else "rejected"] += 1
                continue
            key = tuple(map(Line.key_of, self.lines, row))
            self.totals["outside" if {BELOW, ABOVE} & {*key} else "in_range"] += 1
            self.add(key, Sums(w, w * w, w * v, w * v * v, v, v))

    def fill_across(self, a, columns, weights, values, kept):
        """`weights` has a column for each bin of axis `a`, whose own column is not read."""
        line, before = self.lines[a], self.totals.copy()
        for place, own in zip(line.bins, weights.T, strict=True):
            self.totals = before.copy()
            inside = np.array([place] * len(own), None if line.edges else object)
            self.fill([*columns[:a], inside, *columns[a + 1 :]], own, values, kept)

    def moved(self, lines, new_key):
        """`new_key` gives None for a cell that is left out."""
        made = Model(lines, self.options, totals=self.totals.copy())
        for key, sums in self.cells.items():
            if (key := new_key(key)) is not None:
                made.add(key, sums)
        return made

    def cut(self, a, line):
        """A bin goes where its lower edge, or its label, would."""

        def new_key(key):
            moved = key[a] if key[a] in (BELOW, ABOVE) else line.key_of(key[a])
            return *key[:a], moved, *key[a + 1 :]

        return self.moved([*self.lines[:a], line, *self.lines[a + 1 :]], new_key)

    def projected(self, kept, is_summed=lambda key: True):
        return self.moved(
            [self.lines[a] for a in kept],
            lambda key: tuple(key[a] for a in kept) if is_summed(key) else None,
        )

    def merged(self, other):
        pairs = zip(self.lines, other.lines)
        lines = [ours if ours.edges else ours.with_labels(theirs.bins) for ours, theirs in pairs]
        made = self.moved(lines, lambda key: key)
        made.totals += other.totals
        for key, sums in other.cells.items():
            made.add(key, sums)
        return made

    @property
    def has_variances(self):
        return self.options["variance"] or not any(map(self.options.get, ("weighted", "statistic")))

    def read(self, key):
        """The value of a cell, and its variance."""
        w, ww, wv, wvv, least, most = map(np.float64, self.cells.get(key, Sums()))
        statistic = self.options["statistic"]
        if statistic is None:
            return w, ww
        values = {"sum": wv, "mean": wv / w, "std": np.sqrt(w * wvv - wv * wv) / w}
        variance = (w * wvv - wv * wv) / w / (w * w - ww)
        return (values | {"min": least, "max": most})[statistic], variance

    def calculated(self, other, formula):
        """`formula` takes a value and a variance of each operand, and gives the result's."""
        made = self.merged(other)
        made.options = {"weighted": True, "statistic": None, "exact": False}
        made.options["variance"] = self.has_variances and other.has_variances
        made.options["sparse"] = self.options["sparse"] and other.options["sparse"]
        keys = made.cells if made.options["sparse"] else made.grid_keys()
        made.cells = {key: Sums(*formula(*self.read(key), *other.read(key))) for key in keys}
        return made

    def grid_keys(self):
        """Without the underflow of a category axis, which nothing can reach."""
        used = (line.keys[line.flow and not line.edges :] for line in self.lines)
        return itertools.product(*used)

    def grids(self):
        """All the values and all the variances."""
        found = [self.read(key) for key in itertools.product(*(it.keys for it in self.lines))]
        return np.reshape(found, (-1, 2)).T.reshape(2, *(len(it.keys) for it in self.lines))
