"""Histograms over axes of N-D arrays, xarray's labels and Dask's chunks."""

import tracemalloc

import dask
import dask.array as da
import numpy as np
import pyarrow as pa
import pytest
import xarray as xr
from xhistogram.xarray import histogram as xhistogram

import clhist
from clhist import Category, Histogram, Integer, Regular, histogramdd_along
from clhist._engine import pace

A, B = np.random.default_rng(0).normal(size=(2, 3, 4, 50))
A[0, 1, :5] = np.nan
VOLUME = np.random.default_rng(1).random((4, 1))
EDGES = [np.linspace(-2, 2, 6), np.array([-3, 0, 0.5, 3])]
DATA = xr.Dataset(
    {"a": (("t", "z", "x"), A, {"units": "K"}), "b": (("x", "t", "z"), B.transpose(2, 0, 1))},
    {"t": [10, 20, 30], "z": [1, 2, 4, 8], "day": ("t", list("mtw"))},
).assign(volume=("z", VOLUME[:, 0]))


@pytest.mark.parametrize("density", [False, True])
@pytest.mark.parametrize("axis", [(0,), (1,), (-1, 0), (1, 2), (0, 1, 2), ()])
def test_each_line_equals_numpys(axis, density, monkeypatch):
    monkeypatch.setattr(pace, "QUICK_ROWS", 100)
    cells, edges = histogramdd_along([A, B[0]], EDGES, axis=axis, weights=VOLUME, density=density)
    last = range(-len(axis), 0)
    a, b, w = (np.moveaxis(it, axis, last) for it in np.broadcast_arrays(A, B[0], VOLUME))
    assert cells.shape == (*a.shape[: 3 - len(axis)], 5, 3)
    for at in list(np.ndindex(cells.shape[:-2]))[:30]:
        with np.errstate(invalid="ignore"):
            expected, _ = np.histogramdd(
                [a[at].ravel(), b[at].ravel()], edges, None, density, w[at].ravel()
            )
        np.testing.assert_allclose(cells[at], expected, 1e-12)


@pytest.mark.parametrize("edges", [np.linspace(0, 1, 11), np.arange(11) / 10, [-np.inf, 0, 1]])
def test_the_given_edges_decide_however_even(edges):
    samples = np.concatenate([edges, np.nextafter(edges, -1)])
    cells, _ = histogramdd_along([samples], [edges], axis=0)
    assert cells.tolist() == np.histogram(samples, edges)[0].tolist()


def test_the_automatic_range_skips_nan_and_nulls():
    cells, (edges,) = histogramdd_along([A], 4, axis=(1, 2))
    assert edges.tolist() == np.linspace(np.nanmin(A), np.nanmax(A), 5).tolist()
    assert (cells.dtype, cells.sum(1).tolist()) == (np.int64, [195, 200, 200])
    masked = np.ma.masked_array(np.nan_to_num(A, nan=99), np.isnan(A))
    for same in masked, da.from_array(A, 7):
        np.testing.assert_array_equal(histogramdd_along([same], 4, axis=(1, 2))[0], cells)
    assert type(histogramdd_along([DATA.a], 4, axis=(1, 2))[0]) is np.ndarray
    assert histogramdd_along([pa.array([1, None, 3])], 2, axis=0)[0].tolist() == [1, 1]
    assert histogramdd_along([np.empty((2, 0))], 1, axis=1)[0].tolist() == [[0], [0]]


def test_broadcast_weights_are_not_copied():
    samples = np.zeros((4, 50, 5000))
    tracemalloc.start()
    try:
        cells, _ = histogramdd_along([samples], 1, [(0, 1)], axis=(1, 2), weights=np.ones((50, 1)))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert cells.tolist() == [[250_000]] * 4 and peak < samples.nbytes / 100


@pytest.mark.parametrize(
    "arguments",
    [
        {"bins": EDGES},
        {"bins": EDGES, "dim": ["z", "x"], "weights": DATA.volume, "keep_coords": True},
        {"bins": EDGES[0], "dim": ["t"], "density": True, "bin_dim_suffix": "_"},
        {"bins": [3, 4], "range": (-1, 1), "dim": ["x"]},
    ],
)
def test_it_equals_xhistogram(arguments):
    with np.errstate(invalid="ignore"):
        expected = xhistogram(DATA.a, DATA.b, **arguments)
    for data in DATA, DATA.chunk(t=2, x=20):
        ours = clhist.xarray.histogram(data.a, data.b, **arguments)
        assert (ours.name, ours.dtype, bool(ours.chunks)) == (
            expected.name,
            expected.dtype,
            data is not DATA,
        )
        xr.testing.assert_allclose(ours, expected, 1e-12)
        assert ours[ours.dims[-2]].attrs == {"units": "K"}


def test_a_lazy_result_reads_nothing_until_it_is_computed():
    sizes = []
    chunked = da.from_array(A, (1, 4, 25)).map_blocks(
        lambda it: sizes.append(it.size) or it, meta=A[:0, :0, :0]
    )
    result = clhist.xarray.histogram(DATA.a.copy(data=chunked), bins=4, range=(-9, 9), dim="x")
    assert not sizes
    assert (result.sum().compute(), sizes) == (595, [100] * 6)


@pytest.mark.parametrize("chunked", [False, True])
def test_a_fill_lines_arrays_up_by_name(chunked):
    data = DATA.chunk(t=2, x=20) if chunked else DATA
    axes = Regular(5, -2, 2), Regular(3, -2, 2), Category(), Category()
    ours, plain = (Histogram(*axes, weighted=True, exact=True).fill(0, 0, "m", "old") for _ in "ab")
    ours.fill(data.a, data.b, data.day, "new", weights=data.volume, where=data.z < 8)
    columns = np.broadcast_arrays(
        A, B, DATA.day.values[:, None, None], VOLUME, DATA.z.values[:, None] < 8
    )
    assert ours == plain.fill(*columns[:3], "new", weights=columns[3], where=columns[4])


@pytest.mark.parametrize("chunked", [False, True])
def test_labelled_weights_go_across_by_name(chunked):
    data = DATA.chunk(t=2, x=20) if chunked else DATA
    ours, plain = (
        Histogram(Regular(5, -2, 2), Integer(0, 2, name="t"), weighted=True, exact=True)
        for _ in "ab"
    )
    ours.fill(data.b.isel(t=0), weights=data.b, across="t")
    assert ours == plain.fill(B[0], weights=np.moveaxis(B, 0, -1), across="t")


def test_dask_arrays_are_streamed():
    histogram = Histogram(Integer(0, 9))
    samples = da.arange(2_000_000, chunks=100_000) % 10
    tracemalloc.start()
    try:
        with dask.config.set(scheduler="synchronous"):
            histogram.fill(samples[samples < 5])
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert histogram.values().tolist() == [200_000] * 5 + [0] * 5
    assert peak < samples.nbytes / 2


def test_a_chunk_that_fails_changes_nothing():
    histogram = Histogram(Integer(0, 9)).fill(1)
    failing = da.arange(10, chunks=5).map_blocks(
        lambda it: it + 1 // (5 - int(it[0])), meta=np.arange(0)
    )
    with pytest.raises(ZeroDivisionError):
        histogram.fill(failing)
    assert histogram.sum() == 1


@pytest.mark.parametrize(
    ("error", "words", "call"),
    [
        (TypeError, "list of arrays", lambda: histogramdd_along(A, 3, axis=0)),
        (ValueError, "each of 2", lambda: histogramdd_along([A, B], [3], axis=0)),
        (ValueError, "0 bins", lambda: histogramdd_along([A], 0, axis=0)),
        (ValueError, "broadcast", lambda: histogramdd_along([A, B.T], 3, axis=0)),
        (ValueError, "'y'", lambda: clhist.xarray.histogram(DATA.a, bins=3, dim=["y"])),
        (ValueError, "name", lambda: clhist.xarray.histogram(DATA.a.rename(None), bins=3)),
        (TypeError, "DataArray", lambda: clhist.xarray.histogram(A, bins=3)),
        (ValueError, "align", lambda: Histogram(*[Integer(0, 1)] * 2).fill(DATA.a, DATA.a[::-1])),
        (
            ValueError,
            "differ in shape",
            lambda: Histogram(*[Integer(0, 1)] * 2).fill(da.ones(3), [1]),
        ),
    ],
)
def test_errors_name_their_cause(error, words, call):
    with pytest.raises(error, match=words):
        call()
