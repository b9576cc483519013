"""Bools, and the nullable columns of pandas, Polars and Arrow, wherever an array is taken."""

import gc
import itertools
import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from random_arrays import ENGINE_TYPES, pick, seeds

import clhist
from clhist import Distinct, Edges, Histogram, Integer, Totals
from clhist._arrays import blocks

BOOLS = np.frombuffer(b"\0\xff\x02\x80", bool)


@pytest.mark.parametrize("bools", [BOOLS, np.repeat(BOOLS, 3).reshape(2, 2, 3)[::-1, :, 1]])
@pytest.mark.filterwarnings("ignore:Converting input")
def test_any_byte_but_0_is_true(bools):
    assert Histogram(Integer(0, 1)).fill(bools).values().tolist() == [1, 3]
    assert Histogram(Integer(0, 0), weighted=True).fill(0, weights=bools).values() == 3
    assert Histogram(Integer(0, 0), statistic="max").fill(0, values=bools).values() == 1
    assert Histogram(Integer(0, 0)).fill(0, where=bools).totals == Totals(3, 0, 0, 1)
    assert [it.tolist() for it in clhist.distinct(bools)] == [[False, True], [1, 3]]
    assert (clhist.summarize(bools).sum, clhist.summarize(bools).max) == (3, 1)
    assert clhist.histogram(bools, 2)[0].tolist() == [1, 3]
    assert clhist.histogram_along(bools, 2, weights=bools)[0].sum() == 3
    assert clhist.bincount(BOOLS, BOOLS, device="auto").tolist() == [0, 3]
    assert clhist.histogram2d(BOOLS, BOOLS, 2)[0].tolist() == [[1, 0], [0, 3]]


def arrow(values, nulls):
    return pa.array(values, mask=nulls)


def sliced(values, nulls):
    return arrow(np.r_[values[:1].repeat(11), values], np.r_[nulls[:1].repeat(11), nulls])[11:]


def chunked(values, nulls):
    cuts = np.random.default_rng(values.view("u1").sum()).integers(len(values) + 1, size=4)
    whole, ends = sliced(values, nulls), [0, *sorted(cuts), len(values)]
    return pa.chunked_array([whole[start:stop] for start, stop in itertools.pairwise(ends)])


def masked(values, nulls):
    kinds = {"b": "BooleanArray", "f": "FloatingArray"}
    return getattr(pd.arrays, kinds.get(values.dtype.kind, "IntegerArray"))(values, nulls)


FORMS = {
    "numpy.ma": lambda values, nulls: np.ma.array(values, mask=nulls),
    "pandas array": masked,
    "pandas series": lambda *it: pd.Series(masked(*it)),
    "pandas index": lambda *it: pd.Index(masked(*it)),
    "pandas on Arrow": lambda *it: pd.Series(pd.arrays.ArrowExtensionArray(chunked(*it))),
    "pandas categories": lambda *it: pd.Series(masked(*it)).astype("category"),
    "Polars": lambda *it: pl.from_arrow(chunked(*it), rechunk=False),
    "Arrow": arrow,
    "Arrow slice": sliced,
    "Arrow chunks": chunked,
    "Arrow dictionary": lambda *it: chunked(*it).dictionary_encode(),
    "Arrow dictionary with a null": lambda *it: arrow(*it).dictionary_encode("encode"),
}


@pytest.fixture(params=FORMS)
def column(request):
    """Makes a column from a list in which None is a null."""

    def make(items, dtype):
        values = np.array([1 if item is None else item for item in items], dtype)
        return FORMS[request.param](values, np.array([item is None for item in items]))

    return make


def test_a_null_makes_its_row_missing(column):
    holed = column([1, None, 2], "i8")
    assert Histogram(Integer(1, 2)).fill(holed).totals == Totals(2, 0, 1, 0)
    sums = Histogram(Integer(0, 0), weighted=True).fill(0, weights=holed)
    assert (sums.values().tolist(), sums.totals.missing) == ([3], 1)
    means = Histogram(Integer(0, 0), statistic="mean").fill([0, 0, 0], values=holed)
    assert (means.values().tolist(), means.totals.missing) == ([1.5], 1)
    assert [it.tolist() for it in clhist.distinct([5, 6, 5], holed)] == [[5], [3]]


def test_integers_keep_all_their_bits(column):
    holed = column([2**60 + 1, None, 2**60 + 2], "i8")
    values, counts = clhist.distinct(holed)
    assert (values.tolist(), counts.tolist()) == ([2**60 + 1, 2**60 + 2], [1, 1])
    summary = clhist.summarize(holed)
    assert (summary.count, summary.missing) == (2, 1)
    assert (summary.min, summary.max, summary.std) == (2**60 + 1, 2**60 + 2, 0.5)


def test_a_column_of_nulls_alone(column):
    nulls = column([None, None], "i4")
    assert Histogram(Integer(0, 1)).fill(nulls).totals == Totals(0, 0, 2, 0)
    summary = clhist.summarize(nulls)
    assert (summary.count, summary.missing, np.isnan(summary.min)) == (0, 2, True)
    assert clhist.histogram_along(nulls, 2)[0].tolist() == [0, 0]


@pytest.mark.parametrize("dtype", ["?", "u1", "i8", "f8"])
def test_a_null_in_where_rejects(column, dtype):
    histogram = Histogram(Integer(0, 3)).fill(range(4), where=column([1, None, 0, 1], dtype))
    assert (histogram.values().tolist(), histogram.totals.rejected) == ([1, 0, 0, 1], 2)


@pytest.mark.parametrize("dtype", ["f2", "f4", ">f8"])
def test_nan_in_where_rejects(dtype):
    where = np.array([-0.5, np.nan, -0.0, np.inf], dtype)
    assert Histogram(Integer(0, 3)).fill(range(4), where=where).values().tolist() == [1, 0, 0, 1]


@pytest.mark.parametrize("bins", [3, "sqrt", [10, 12, 20]])
def test_a_line_with_nulls(column, bins):
    found = clhist.histogram_along(column([10, None, 13, 16, 16], "f4"), bins)
    for ours, numpys in zip(found, np.histogram(np.float32([10, 13, 16, 16]), bins)):
        np.testing.assert_array_equal(ours, numpys, strict=True)
    sums, _ = clhist.histogram_along([0, 0, 1], 2, weights=column([1, None, 2], "f8"))
    assert sums.tolist() == [1, 2]


def test_masked_lines():
    table = np.ma.masked_equal([[0, -9, 1], [1, 1, -9]], -9)
    assert clhist.histogram_along(table, 2, axis=0)[0].tolist() == [[1, 1], [0, 1], [0, 1]]
    assert clhist.histogram_along(table, 2)[0].tolist() == [[1, 1], [0, 2]]
    assert clhist.summarize(table).mean == 0.75
    with pytest.raises(TypeError, match="whole"):
        clhist.summarize(table, axis=0)


def test_edges_from_a_column(column):
    assert Edges(column([1, 2, 4], "i4")) == Edges([1, 2, 4])
    with pytest.raises(ValueError, match="float64 cannot hold"):
        Edges(column([0, 2**60 + 1], "i8"))
    with pytest.raises(ValueError, match="null"):
        Edges(column([0, None, 4], "f8"))
    with pytest.raises(ValueError, match="null"):
        clhist.histogram_along([1, 2], column([0, None, 4], "f8"))


def test_columns_of_any_forms_in_one_fill(monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_ROWS", 13)
    for seed in seeds(120):
        rng = np.random.default_rng(seed)
        rows = rng.integers(1, 90)
        arrays = [rng.integers(0, 4, rows).astype(pick(rng, "?", *ENGINE_TYPES)) for _ in range(5)]
        nulls = [rng.random(rows) < pick(rng, 0, 0.2) for _ in arrays]
        x, y, weights, values, where = (
            pick(rng, *FORMS.values())(*it) for it in zip(arrays, nulls)
        )
        histogram = Histogram(Integer(0, 3), Integer(0, 3), weighted=True, statistic="sum")
        histogram.fill(x, y, weights=weights, values=values, where=where)
        kept = (arrays[4] != 0) & ~nulls[4]
        used = kept & ~np.any(nulls[:4], axis=0)
        x, y, weights, values = (array[used].astype(int) for array in arrays[:4])
        assert histogram.totals == Totals(used.sum(), 0, (kept & ~used).sum(), (~kept).sum()), seed
        assert (histogram.values().ravel() == np.bincount(4 * x + y, weights * values, 16)).all()
        assert clhist.distinct(chunked(arrays[0], nulls[0]))[0].dtype == arrays[0].dtype


def test_other_arrow_columns():
    histogram = Histogram(Integer(0, 1))
    histogram.fill(pa.chunked_array([], pa.int8())).fill(pa.array([], pa.bool_()))
    histogram.fill(pa.nulls(3)).fill(pl.Series([None])).fill(pa.array(np.float16([1])))
    assert histogram.totals == Totals(1, 0, 4, 0)
    for text in pa.array(["a"]), pa.array(["a"]).dictionary_encode(), pd.Categorical(["a"]):
        with pytest.raises(TypeError, match="integers or floats"):
            histogram.fill(text)
    for table in pd.DataFrame, pl.DataFrame, pa.table:
        assert clhist.summarize(table({"a": [1, 2], "b": [3, 5]}), axis=0).sum.tolist() == [3, 8]


def test_a_batch_that_is_refused_leaves_the_distinct_values_alone():
    histogram = Histogram(Distinct()).fill([0.5])
    with pytest.raises(ValueError, match="hold"):
        histogram.fill(pa.chunked_array([[1], [2**60 + 1]]))
    assert list(histogram.fill(pa.chunked_array([[1], [2]])).axes[0]) == [0.5, 1, 2]


@pytest.mark.parametrize("form", ["pandas series", "pandas on Arrow", "Polars", "Arrow chunks"])
def test_columns_are_neither_copied_nor_kept(form, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_ROWS", 1 << 12)
    values = np.arange(1_000_000) % 5
    gc.collect()
    before = pa.total_allocated_bytes()
    holed = FORMS[form](values, values == 4)
    tracemalloc.start()
    try:
        histogram = Histogram(Integer(0, 3), weighted=True).fill(holed, weights=holed, where=holed)
        summary = clhist.summarize(holed)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert histogram.values().sum() == summary.sum == 1_200_000
    assert peak < values.nbytes / 40
    del holed
    assert pa.total_allocated_bytes() == before


def test_the_package_imports_only_numpy():
    script = """if True:
        import sys, numpy
        before = {name.partition(".")[0] for name in sys.modules}
        import clhist
        loaded = set(sys.modules)
        print(*{name.partition(".")[0] for name in loaded} - before - sys.stdlib_module_names)
        x = numpy.arange(10**5)
        clhist.histogram(x), clhist.histogram2d(x, x), clhist.bincount(x), clhist.summarize(x)
        clhist.histogram_along(x), clhist.distinct([1])
        print(*set(sys.modules) - loaded)  # which would slow a first call
    """
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "clhist\n\n"
