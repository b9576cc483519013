"""Every function gives for a GPU array what it gives for the same values on the host."""

import dataclasses

import numpy as np
import pytest
from gpu_libraries import ON_GPU, CuPy, assert_same, needs_gpu

import clhist
from clhist._gpu import like_numpy

RANDOM = np.random.default_rng(1)
X, Y = RANDOM.standard_normal((2, 6000), np.float32)
W = RANDOM.integers(1, 64, 6000).astype(np.float32) / 8  # their sums are exact
WHOLE = RANDOM.integers(0, 300, 6000)
TYPES = ["f4", "f8", "i8", *(["f2", "i1", "u1", "i2", "i4", "?"] if ON_GPU else [])]


@pytest.mark.filterwarnings("ignore:Converting input from bool")
@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("limits", [None, (-3.1, 3.6)])
def test_histogram_has_numpys_counts_and_edges(library, dtype, limits):
    samples = (abs(X * 9) if dtype[0] != "f" else X).astype(dtype)
    counts, edges = clhist.histogram(library.put(samples), 77, limits)
    expected = np.histogram(samples, 77, limits)
    assert_same(library, (counts, edges), expected)
    assert library.take(edges).tobytes() == expected[1].tobytes()


@pytest.mark.parametrize(
    "options",
    [
        {"bins": [-1, 0, 0.5, 4]},
        {"bins": np.int64(3), "range": [np.float64(0), 2]},
        {"range": (1, 1)},
        {"density": True},
        {"weights": W},
        {"weights": W, "density": True, "exact": True},
        {"weights": WHOLE},
    ],
    ids=lambda options: "+".join(options),
)
def test_histogram_takes_numpys_arguments(library, options):
    theirs = {name: value for name, value in options.items() if name != "exact"}
    if "weights" in options:
        options = {**options, "weights": library.put(options["weights"])}
    assert_same(library, clhist.histogram(library.put(X), **options), np.histogram(X, **theirs))


def test_what_needs_the_host_goes_there_and_comes_back(library):
    samples, flags = library.put(X), X > 0
    calls = [
        (lambda: clhist.histogram(samples, "doane"), np.histogram(X, "doane")),
        (lambda: clhist.histogram(samples, library.put([0.0, 1, 3])), np.histogram(X, [0.0, 1, 3])),
        (
            lambda: clhist.histogram(samples, 5, (0, library.put(2.0))),
            np.histogram(X, 5, (0, np.float64(2))),
        ),
        (
            lambda: clhist.histogram(samples, weights=library.put(flags)),
            np.histogram(X, weights=flags),
        ),
    ]
    for call, expected in calls:
        if library.can_copy:
            assert_same(library, call(), expected)
        else:
            with pytest.raises(TypeError, match="need a copy"):
                call()


def test_no_rows_and_one_row(library):
    for samples in X[:0], X[0]:
        assert_same(library, clhist.histogram(library.put(samples)), np.histogram(samples))


VIEWS = {
    "every third": lambda array: array[1::3],
    "transposed": lambda array: array.reshape(60, 100).transpose(1, 0),
    "a few long rows": lambda array: array.reshape(6, 1000)[::2, 5:900],
    "many short rows": lambda array: array.reshape(10, 20, 30)[1:, 1:, 1:],
}


@pytest.mark.parametrize("view", VIEWS)
def test_strided_arrays(library, view):
    take = VIEWS[view]
    ours = clhist.histogram(library.put(X, take), 20, weights=library.put(take(W)))
    assert_same(library, ours, np.histogram(take(X), 20, weights=take(W)))


def test_broadcast_arrays():
    library, table = CuPy(), np.broadcast_to(X[:2], (50, 2))
    repeated = library.module.broadcast_to(library.put(X[:2]), (50, 2))
    assert_same(library, clhist.histogram(repeated, 3), np.histogram(table, 3))
    assert_same(library, clhist.histogramdd(repeated, 3), np.histogramdd(table, 3))


def test_histograms_of_several_axes(library):
    x, y, table = library.put(X), library.put(Y), np.stack([X, Y], 1)
    assert_same(library, clhist.histogram2d(x, y, (5, 7)), np.histogram2d(X, Y, (5, 7)))
    options = {"bins": [4, [-1, 0, 3]], "range": [(-2, 2), None], "density": True}
    ours = clhist.histogramdd(library.put(table), weights=library.put(W), **options)
    assert_same(library, ours, np.histogramdd(table, weights=W, **options))


def test_bincount(library):
    values = library.put(WHOLE)
    assert_same(library, clhist.bincount(values), np.bincount(WHOLE))
    assert_same(library, clhist.bincount(values, library.put(W), 400), np.bincount(WHOLE, W, 400))
    with pytest.raises(ValueError, match="negative"):
        clhist.bincount(library.put(WHOLE - 1))
    with pytest.raises(TypeError):
        clhist.bincount(library.put(X))


def test_distinct(library):
    for values in WHOLE - 7, X.round(1), X[:0]:
        ours = clhist.distinct(library.put(values))
        assert_same(library, ours, tuple(np.unique(values, return_counts=True)))
    ours = clhist.distinct(library.put(WHOLE), library.put(W))
    assert_same(library, ours, (np.unique(WHOLE), np.bincount(WHOLE, W)))


@pytest.mark.parametrize("axis", [0, 1, 2])
def test_histogram_along(library, axis):
    cube = X.reshape(3, 100, 20)
    ours = clhist.histogram_along(library.put(cube), 6, axis=axis)
    edges = np.histogram_bin_edges(X, 6)
    expected = np.apply_along_axis(lambda line: np.histogram(line, edges)[0], axis, cube)
    assert_same(library, ours, (np.moveaxis(expected, axis, -1), edges))


@pytest.mark.parametrize(("axis", "density"), [(None, False), ((0, 2), True), (1, False)])
def test_histogramdd_along(library, axis, density):
    x, y, weights = (
        X.reshape(3, 100, 20),
        np.where(Y > 2, np.nan, Y)[:2000].reshape(100, 20),
        W[:20],
    )
    options = {"bins": [4, [-9, 0, 9]], "axis": axis, "density": density}
    if not library.can_copy and axis is not None:
        with pytest.raises(TypeError, match="PyTorch, CuPy or JAX"):
            clhist.histogramdd_along([library.put(x)] * 2, **options)
        return
    arrays = [library.put(y), library.put(x)]
    ours = clhist.histogramdd_along(arrays, weights=library.put(weights), **options)
    assert_same(library, ours, clhist.histogramdd_along([y, x], weights=weights, **options))


@pytest.mark.parametrize("layout", ["rows", "columns", "grid"])
def test_weights_go_across_an_axis(library, layout):
    axes = clhist.Regular(5, -1, 1), clhist.Category(["up", "down", "same"], name="shift")
    ours, expected = (clhist.Histogram(*axes, weighted=True) for _ in range(2))
    samples = X[:2000].reshape(40, 50) if layout == "grid" else X[:2000]

    def arranged(weights):
        by_columns = weights.reshape(3, 2000).transpose(1, 0)
        return by_columns if layout == "columns" else weights.reshape(*samples.shape, 3)

    ours.fill(library.put(samples), weights=library.put(W, arranged), across="shift")
    assert ours == expected.fill(samples, weights=arranged(W), across="shift")
    with pytest.raises(ValueError, match="do not go across 3 bins"):
        ours.fill(library.put(X), weights=library.put(W), across="shift")
    with pytest.raises(clhist.UnsupportedError, match="from host memory"):
        clhist.Histogram(clhist.Category([1, 2])).fill(library.put(WHOLE))


@pytest.mark.parametrize("axis", [None, 1])
def test_summarize(library, axis):
    table = W.reshape(3, -1)
    ours = clhist.summarize(library.put(table), axis)
    expected = clhist.summarize(table, axis, device="serial")
    for field in dataclasses.fields(ours):
        assert_same(library, getattr(ours, field.name), np.asarray(getattr(expected, field.name)))


def test_a_histogram_takes_rows_from_the_host_and_the_gpu(library):
    axes = clhist.Regular(4, -1, 1), clhist.Regular(3, -2, 2)
    options = {"weighted": True, "statistic": "max", "flow": True}
    ours, expected = (clhist.Histogram(*axes, **options, device="serial") for _ in range(2))
    arrays = {"weights": W, "values": Y, "where": X > Y}
    ours.fill(Y, X, **arrays)
    ours.fill(library.put(X), library.put(Y), **{k: library.put(v) for k, v in arrays.items()})
    expected.fill(Y, X, **arrays).fill(X, Y, **arrays)
    assert_same(library, ours.values(like=library.put(X)), expected.values())
    assert_same(library, ours.values(True, like=library.put(X)), expected.values(True))
    assert type(ours.values()) is np.ndarray and ours == expected
    assert_same(library, expected.values(like=library.put(X)), ours.values())
    assert expected.fill(X, Y, **arrays).profile().method == "serial"


def test_fill_takes_single_numbers_and_any_mask(library):
    histogram, mask = clhist.Histogram(clhist.Regular(4, -1, 1), weighted=True), [0, np.nan, -2]
    samples = library.put(np.float32([-1, 0, 0.9]))
    if not library.can_copy:
        with pytest.raises(TypeError, match="one byte"):
            histogram.fill(samples, where=library.put(mask))
        return
    histogram.fill(samples, weights=2.5, where=library.put(mask))
    assert histogram.values().tolist() == [0, 0, 0, 2.5] and histogram.totals.rejected == 2


def test_bad_arguments_are_named(library):
    samples = library.put(X)
    for call in (
        lambda: clhist.histogram(samples, weights=W),
        lambda: clhist.histogram(X, weights=samples),
        lambda: clhist.histogram2d(X, samples),
        lambda: clhist.Histogram(clhist.Integer(0, 1), weighted=True).fill(X, weights=samples),
    ):
        with pytest.raises(ValueError, match="two devices: GPU 0 and the host"):
            call()
    with pytest.raises(ValueError, match="do not match"):
        clhist.histogram(samples, weights=library.put(W[1:]))
    with pytest.raises(ValueError, match="not finite"):
        clhist.histogram(library.put(np.float32([1, np.nan])))
    with pytest.raises(ValueError, match="Too many bins"):
        clhist.histogram(samples, 1000, (1, 1.00001))
    with pytest.raises(TypeError, match="complex64"):
        clhist.histogram(library.put(X.astype("c8")))


@needs_gpu
@pytest.mark.parametrize("name", ["float16", "bfloat16"])
def test_short_floats_get_float32_edges_where_their_own_would_not_do(name):
    import torch

    samples = torch.from_numpy(X).cuda().to(getattr(torch, name)).requires_grad_()
    counts, edges = clhist.histogram(samples, 4096)
    expected = np.histogram(samples.detach().float().cpu().numpy(), 4096)
    np.testing.assert_array_equal(counts.cpu(), expected[0])
    np.testing.assert_array_equal(edges.cpu().numpy(), expected[1], strict=True)
    on_host = clhist.histogram(samples.cpu(), expected[1])[0]
    np.testing.assert_array_equal(on_host, expected[0], strict=True)


@needs_gpu
@pytest.mark.parametrize(("bins", "limits"), [(777, None), (3 * 10**6, (-3.1, 3.6))])
def test_a_large_tensor(bins, limits):
    import torch

    samples = torch.randn(2**27 if limits is None else 2**22, device="cuda")
    counts, edges = clhist.histogram(samples, bins, limits)
    expected = np.histogram(samples.cpu().numpy(), bins, limits)
    assert counts.is_cuda and edges.is_cuda
    np.testing.assert_array_equal(counts.cpu().numpy(), expected[0], strict=True)
    np.testing.assert_array_equal(edges.cpu().numpy(), expected[1], strict=True)


@pytest.mark.parametrize("dtype", ["i8", *(["i4"] if ON_GPU else [])])
def test_bincount_is_right_whatever_its_guess_has_missed(library, monkeypatch, dtype):
    monkeypatch.setattr(like_numpy, "LEAST_BYTES_TO_GUESS", 0)
    monkeypatch.setattr(like_numpy, "GUESSING_ROWS", 100)
    samples = np.minimum(WHOLE, 200).astype(dtype)
    # The guess does not see row 1. It is 200, and its table ends at 1225.
    for unseen, minlength in (0, 0), (201, 0), (1225, 0), (1226, 0), (9, 250), (260, 250):
        samples[1] = unseen
        counts = clhist.bincount(library.put(samples), minlength=minlength)
        assert_same(library, counts, np.bincount(samples, minlength=minlength))
    samples[1] = -1
    with pytest.raises(ValueError, match="negative"):
        clhist.bincount(library.put(samples))
