"""Many small steps on a large histogram cost what the steps do. Work is counted, not timed."""

import itertools
import pickle
import subprocess
import sys

import numpy as np
import pytest
from random_arrays import seeds

from clhist import Category, Distinct, Histogram, Integer, Regular
from clhist._engine import running_sum

PARTS = {
    "distinct": lambda ids: Histogram(Distinct()).fill(ids),
    "sparse": lambda ids: Histogram(Regular(2**28, 0, 2**28), sparse=True).fill(ids),
    "labels": lambda ids: Histogram(Category()).fill(ids),
}


def parts(kind, count):
    return [PARTS[kind](np.arange(500) + 400 * part) for part in range(count)]


@pytest.mark.parametrize("kind", PARTS)
def test_a_sum_of_many_results_copies_each_cell_a_few_times(kind, monkeypatch):
    copied, copy = [], running_sum._copy

    def counted(*arguments):
        cells = copy(*arguments)
        copied.append(cells.size())
        return cells

    monkeypatch.setattr(running_sum, "_copy", counted)
    total = sum(parts(kind, 200))
    assert total == PARTS[kind]((np.arange(500) + 400 * np.arange(200)[:, None]).ravel())
    assert 500 * 200 < sum(copied) < 6 * 500 * 200


@pytest.mark.parametrize("kind", PARTS)
def test_partial_sums_stay_apart(kind):
    terms = parts(kind, 40)
    expected = list(itertools.accumulate(terms, lambda a, b: a.copy().__iadd__(b)))
    partial = list(itertools.accumulate(terms))
    branch = partial[30] + terms[0]
    for changed in (*terms[1:], partial[-1]):
        changed.reset()
    partial[20].fill(7)
    expected[20].fill(7)
    assert branch == expected[30] + terms[0]
    assert pickle.loads(pickle.dumps(partial[25])) == expected[25]
    assert partial[:-1] == expected[:-1]
    assert partial[-1].sum() == 0


def test_a_term_that_is_refused_leaves_the_sum_so_far():
    total = sum(parts("labels", 30))
    with pytest.raises(ValueError, match="text"):
        total + Histogram(Category()).fill("a")
    assert total.sum() == 30 * 500


def test_a_fill_in_several_batches_does_not_read_the_labels_so_far(monkeypatch):
    histogram = Histogram(Category()).fill([[0.5, 1.5]] * 2).fill([[0.5, 2.5]] * 2)
    with monkeypatch.context() as patch:
        patch.setattr(Category, "_from_library", None)
        histogram.fill([[3, 4]] * 2)
    assert histogram.axes[0].labels == [0.5, 1.5, 2.5, 3, 4]
    assert histogram.values().tolist() == [4, 2, 2, 2, 2]


@pytest.mark.parametrize("seed", seeds(40))
def test_a_small_part_of_a_grid_has_its_own_cells(seed):
    """The library jumps from cell to cell of such a part."""
    rng = np.random.default_rng(seed)
    shape, (sparse, exact, flow) = rng.integers(1, 30, 3), rng.random(3) < 0.5
    axes = [Integer(0, bins - 1, flow=bool(flow and a != 1)) for a, bins in enumerate(shape)]
    histogram = Histogram(*axes, weighted=True, exact=exact, sparse=sparse)
    histogram.fill(*rng.integers(-1, shape + 1, (5000, 3)).T, weights=rng.integers(1, 9, 5000))
    cells = histogram.values()
    for _ in range(10):
        first = rng.integers(shape)
        box = [*map(slice, first, np.minimum(first + rng.integers(1, 6, 3), shape))]
        assert histogram[tuple(first)] == cells[tuple(first)]
        assert (histogram[tuple(box)].values() == cells[tuple(box)]).all()
        line = histogram[box[0].start : box[0].stop : sum, :, first[2]]
        assert (line.values() == cells[box[0], :, first[2]].sum(0)).all()


UNDER_A_CAP = """
import os, resource
import numpy as np
from clhist import *

mapped = int(open("/proc/self/statm").read().split()[0]) * os.sysconf("SC_PAGE_SIZE")
resource.setrlimit(resource.RLIMIT_AS, (mapped + (300 << 20),) * 2)
huge = Histogram(*[Regular(2**28, 0, 1)] * 2, sparse=True).fill(1, 1)
assert (huge + huge)[-1, -1] == (huge * 2).project(1).sum() == 2 and huge._repr_html_()
ids = np.arange(50_000)
for call in (
    lambda: Histogram(*[Integer(0, 0)] * 33),
    lambda: Log(2**28 + 1, 1, 2),
    lambda: Time("2000", "2020", "1s"),
    lambda: Category(["a" * 4097]),
    lambda: Histogram(Category(), Category()).fill(ids, ids),
    lambda: Histogram(*[Category()] * 5, sparse=True).fill(*[ids] * 5),
    lambda: binned_quantile([[0], [0]], [1], [0.1, 0.2], [2**14, 2**13 + 1]),
):
    try:
        call()
    except (ValueError, MemoryError) as error:
        print(error)
"""


def test_huge_grids_take_little_memory_and_what_is_past_a_limit_takes_none():
    said = subprocess.check_output([sys.executable, "-c", UNDER_A_CAP], text=True)
    limits = "32 axes", "268435456", "268435456", "4096", "dense", "2^63", "2^28"
    for line, limit in zip(said.splitlines(), limits, strict=True):
        assert limit in line
