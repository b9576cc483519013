"""Histogram, its axes, and the functions that NumPy has no match for."""

import copy
import operator
import pickle
import warnings

import numpy as np
import pytest
from uhi.typing.plottable import PlottableHistogram

import clhist
from clhist import Distinct, Edges, Histogram, Integer, Log, Regular, Totals

X, Y, W = np.random.default_rng(0).normal(size=(3, 2000))
AXES = Regular(6, -2, 2, name="x"), Edges([-3, -1, 0, 0.5, 3], name="y")
EDGES = [axis.edges for axis in AXES]
COUNTS = np.histogramdd([X, Y], EDGES)[0]


def test_fills_accumulate_on_the_device():
    (processor, *_) = [device for device in clhist.devices() if device.kind == "cpu"]
    histogram = Histogram(*AXES, device=processor)
    histogram.fill(X[:700], Y[:700]).fill(X[700:], Y[700:])
    assert histogram.profile().device == processor.name
    assert histogram.values().dtype == np.int64
    assert histogram.values().tolist() == COUNTS.tolist()
    assert not histogram.reset().values().any()


def test_a_forced_method_finds_a_device():
    histogram = Histogram(*AXES, method="global").fill(X, Y)
    assert histogram.profile().method == "global"
    assert histogram.values().tolist() == COUNTS.tolist()


def test_every_row_is_in_one_total():
    x = np.ma.array([0.5, 7, np.nan, 0.5, 0.5], mask=[0, 0, 0, 1, 0])
    histogram = Histogram(Regular(1, 0, 1), flow=True).fill(x, where=[1, 1, 1, 1, 0])
    assert histogram.totals == Totals(in_range=1, outside=1, missing=2, rejected=1)
    assert histogram.values().tolist() == [1]
    assert histogram.values(flow=True).tolist() == [0, 1, 1]


def test_weights_variances_and_single_numbers():
    histogram = Histogram(Integer(1, 3), weighted=True, variance=True)
    histogram.fill([1, 1, 3], weights=2).fill(3, weights=0.5)
    assert histogram.values().tolist() == [4, 0, 2.5]
    assert histogram.variances().tolist() == [8, 0, 4.25]
    assert histogram.counts().tolist() == [2, 0, 2.5**2 / 4.25]
    assert Histogram(Integer(1, 3), weighted=True).variances() is None


def test_axes():
    assert Log(3, 1, 1000).edges.tolist() == [1, 10, 100, 1000]
    assert Integer(-1, 1).edges.tolist() == [-1.5, -0.5, 0.5, 1.5]
    assert list(Regular(2, 0, 1)) == [(0, 0.5), (0.5, 1)]
    assert (AXES[1].centers[0], AXES[1].widths[0], AXES[1][-1]) == (-2, 2, (0.5, 3))
    axes = *AXES, Log(3, 1, 8), Integer(-4, 2)
    assert Histogram(*axes).axes == axes
    assert Regular(2, 1, 2) != Log(2, 1, 2)
    assert repr(Histogram(AXES[0], flow=True)) == (
        "Histogram(Regular(6, -2.0, 2.0, name='x'), flow=True)"
    )


def test_derived_results():
    histogram = Histogram(*AXES).fill(X, Y)
    np.testing.assert_allclose(histogram.density(), np.histogramdd([X, Y], EDGES, density=True)[0])
    np.testing.assert_array_equal(np.asarray(histogram, float), COUNTS, strict=True)
    assert histogram.cumulative().tolist() == COUNTS.cumsum(0).cumsum(1).tolist()
    assert histogram.project("y").values().tolist() == COUNTS.sum(0).tolist()
    assert histogram.project(-1, 0).values().tolist() == COUNTS.T.tolist()
    assert histogram.project("y").axes[0].name == "y"
    assert histogram.rebin(3, 1).values().tolist() == COUNTS.reshape(2, 3, 4).sum(1).tolist()
    assert histogram.rebin(2).axes[1].edges.tolist() == [-3, 0, 3]
    for ours, numpys in zip(histogram.to_numpy(), np.histogram2d(X, Y, EDGES), strict=True):
        np.testing.assert_array_equal(ours, numpys)


def test_equality_looks_at_the_cells():
    assert Histogram(Integer(0, 1)).fill(0) != Histogram(Integer(0, 1)).fill(1)
    assert Histogram(Distinct()).fill(0) != Histogram(Distinct()).fill(1)
    assert Histogram(Integer(0, 1)) != Histogram(Integer(0, 2))


def test_adding():
    parts = [Histogram(*AXES).fill(X[i::3], Y[i::3]) for i in range(3)]
    first = parts[0].values()
    total = sum(parts)
    assert total.values().tolist() == COUNTS.tolist()
    assert parts[0].values().tolist() == first.tolist()
    total += total
    total += total.to_sparse()
    assert total.values().tolist() == (4 * COUNTS).tolist()
    with pytest.raises(ValueError, match="bins"):
        Histogram(Regular(2, 0, 1)) + Histogram(Regular(3, 0, 1))


def test_adding_axes_with_other_names_warns():
    def named(*names):
        return Histogram(*(Integer(0, 1, name=name) for name in names)).fill(0, 1)

    for add in operator.add, operator.iadd:
        with pytest.warns(RuntimeWarning, match=r"\['y', 'x'\].*\['x', 'y'\]") as caught:
            assert add(named("x", "y"), named("y", "x")).values()[0, 1] == 2
        assert caught[0].filename == __file__
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        named("x", "y") + named("X", "") + named("y", "x").project("x", "y")


def test_edges_a_last_bit_apart_are_refused_with_the_cause():
    with pytest.raises(ValueError, match="round"):
        Histogram(Regular(100, 0, 1)).rebin(5) + Histogram(Regular(20, 0, 1))


@pytest.mark.parametrize("options", [{}, {"flow": True}, {"sparse": True}, {"weighted": True}])
def test_fractions_and_their_running_sums(options):
    histogram = Histogram(Edges([0, 1, 10, 100]), **options).fill([-1, 0.5, 5, 5, 50, 200])
    assert histogram.fraction().tolist() == [0.25, 0.5, 0.25]
    assert histogram.cdf().tolist() == [0.25, 0.75, 1]
    grid = Histogram(*AXES, **options).fill(X, Y)
    np.testing.assert_allclose(grid.cdf(), COUNTS.cumsum(0).cumsum(1) / COUNTS.sum())
    assert grid.cdf()[-1, -1] == 1


def test_distinct_values_have_fractions_and_statistics_have_none():
    assert Histogram(Distinct()).fill([7, 3, 7, 7]).cdf().tolist() == [0.25, 1]
    with pytest.raises(ValueError, match="not of a mean"):
        Histogram(*AXES, statistic="mean").fraction()


@pytest.mark.parametrize("name", ["\u03bc \U0001f4c8", "a\0b", "\udcff", "x" * 10_000])
def test_any_name_survives_the_library(name):
    histogram = Histogram(Integer(0, 1), Log(2, 1, 4, name=name))
    assert pickle.loads(pickle.dumps(histogram.project(name).rebin(2))).axes[0].name == name


def test_a_sparse_grid_far_larger_than_memory():
    histogram = Histogram(*[Integer(0, 999)] * 6, sparse=True).fill(*[[999, 2, 2]] * 5, [0, 7, 7])
    indices, counts, _ = histogram.filled()
    assert indices.T.tolist() == [[2, 2, 2, 2, 2, 7], [999, 999, 999, 999, 999, 0]]
    assert counts.tolist() == [2, 1]
    with pytest.raises(MemoryError, match="sparse"):
        histogram.values()


def test_a_statistic_in_each_bin():
    histogram = Histogram(Integer(0, 2), statistic="mean").fill([0, 0, 2], values=[1, 2, 5])
    np.testing.assert_array_equal(histogram.values(), [1.5, np.nan, 5])
    assert (histogram.kind, histogram.counts().tolist()) == ("MEAN", [2, 0, 1])


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("statistic", ["sum", "mean", "std", "min", "max"])
def test_a_statistic_gives_row_counts_only_where_it_keeps_them(statistic, weighted):
    histogram = Histogram(Integer(0, 1), statistic=statistic, weighted=weighted)
    counts = histogram.fill([0, 0], values=3).counts()
    if statistic in ("mean", "std") and not weighted:
        assert counts.tolist() == [2, 0]
    else:
        assert counts is None


KINDS = {
    "counts": lambda: Histogram(*AXES, flow=True).fill(X, Y),
    "empty": lambda: Histogram(Log(3, 1, 9), Integer(0, 2), sparse=True),
    "sums": lambda: Histogram(*AXES, weighted=True, variance=True).fill(X, Y, weights=W),
    "exact": lambda: Histogram(*AXES, weighted=True, exact=True).fill(X, Y, weights=W**31),
    "sparse": lambda: Histogram(*AXES, sparse=True).fill(X, Y),
    "std": lambda: Histogram(*AXES, statistic="std").fill(X, Y, values=W),
    "max": lambda: Histogram(*AXES, statistic="max").fill(X, Y, values=W),
    "distinct": lambda: Histogram(Distinct(name="id")).fill([2**63 - 1, -5, -5]),
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda h: pickle.loads(pickle.dumps(h))]
)
def test_copies_are_equal_and_independent(kind, clone):
    original = KINDS[kind]()
    cloned = clone(original)
    values, variances = original.values(flow=True), original.variances(flow=True)
    assert (repr(cloned), cloned.totals) == (repr(original), original.totals)
    assert [list(axis) for axis in cloned.axes] == [list(axis) for axis in original.axes]
    assert cloned == original
    assert (cloned == original.reset()) == (kind == "empty")
    np.testing.assert_array_equal(cloned.values(flow=True), values, strict=True)
    np.testing.assert_array_equal(cloned.variances(flow=True), variances)


def test_exact_sums_stay_exact_through_a_pickle():
    part = Histogram(Integer(0, 0), weighted=True, exact=True).fill(0, weights=[1e300, 1e-300])
    pickled = pickle.dumps(part)
    assert b"clhist._" not in pickled
    assert pickle.loads(pickled).fill(0, weights=-1e300).values().tolist() == [1e-300]


def test_the_first_pickle_format_still_loads():
    histogram = Histogram.__new__(Histogram)
    flags = dict.fromkeys(["weighted", "exact", "sparse"], True)
    histogram.__setstate__(
        {
            "version": 1,
            "axes": (Integer(0, 9),),
            "options": {**flags, "variance": False, "flow": False, "statistic": None},
            "totals": {"in_range": 2, "outside": 1, "missing": 0, "rejected": 0},
            "keys": np.array([7], ">u8"),
            "accumulators": {"w": (np.array([[0, 1 << 30, 3]], ">i4"), -32)},
        }
    )
    assert histogram.values().tolist() == [0] * 7 + [3.25, 0, 0]
    assert histogram.totals == Totals(2, 1, 0, 0)


@pytest.mark.parametrize(
    ("rows", "counts"), [(-1, [0, 0]), (3, [100, 200]), (2**64 + 3, [1, 2]), (0, [2**63, 2**63])]
)
def test_a_first_format_pickle_that_does_not_add_up_is_refused(rows, counts):
    state = {
        "version": 1,
        "axes": (Integer(0, 1),),
        "options": {},
        "totals": {"in_range": rows, "outside": 0, "missing": 0, "rejected": 0},
        "keys": None,
        "accumulators": {"count": (np.array(counts, "u8").reshape(2, 1), 0)},
    }
    with pytest.raises(ValueError, match=r"rows|totals|add up"):
        Histogram.__new__(Histogram).__setstate__(state)


def test_a_damaged_or_later_pickle_is_refused():
    state = KINDS["sums"]().__getstate__()
    for change, words in [({"bytes": state["bytes"][:-8]}, "cut short"), ({"version": 3}, "later")]:
        with pytest.raises(ValueError, match=words):
            Histogram.__new__(Histogram).__setstate__(state | change)


def test_adding_past_the_most_rows_is_refused():
    histogram = Histogram(Integer(0, 0)).fill(0)
    for _ in range(62):
        histogram += histogram
    with pytest.raises((ValueError, MemoryError), match=r"2\^63"):
        histogram += histogram
    assert histogram.values().tolist() == [2**62]


@pytest.mark.parametrize(
    ("error", "words", "call"),
    [
        (TypeError, "not an axis", lambda: Histogram(10)),
        (ValueError, "axes", lambda: Histogram()),
        (ValueError, "bins", lambda: Regular(0, 0, 1)),
        (ValueError, "float64 cannot hold", lambda: Edges([0.5, 2**60 + 1])),
        (ValueError, "NaN", lambda: Edges([0, np.nan, 4])),
        (ValueError, "log|positive", lambda: Log(3, 0, 1)),
        (ValueError, "backwards", lambda: Regular(2, 1, 0)),
        (ValueError, "52", lambda: Integer(2**60, 2**60 + 1)),
        (ValueError, "median", lambda: Histogram(*AXES, statistic="median")),
        (ValueError, "quick", lambda: Histogram(*AXES, method="quick")),
        (TypeError, "each of 2 axes", lambda: Histogram(*AXES).fill(X)),
        (ValueError, "differ in shape", lambda: Histogram(*AXES).fill(X, Y[:, None])),
        (TypeError, "complex", lambda: Histogram(*AXES).fill(X, Y * 1j)),
        (ValueError, "weighted=True", lambda: Histogram(*AXES).fill(X, Y, weights=W)),
        (ValueError, "statistic=", lambda: Histogram(*AXES).fill(X, Y, values=W)),
        (ValueError, "'z'", lambda: Histogram(*AXES).project("z")),
        (ValueError, "divide", lambda: Histogram(*AXES).rebin(5)),
        (TypeError, "device", lambda: Histogram(*AXES, device=1.5)),
        (MemoryError, "sparse", lambda: Histogram(*[Regular(10, 0, 1)] * 12)),
    ],
)
def test_errors_name_their_cause(error, words, call):
    with pytest.raises(error, match=words):
        call()


def test_mplhep_draws_it():
    import mplhep
    from matplotlib.figure import Figure

    histogram = Histogram(*AXES, flow=True).fill(X, Y)
    assert isinstance(histogram, PlottableHistogram)
    line, grid = Figure().subplots(2)
    (drawn,) = mplhep.histplot(Histogram(AXES[0]).fill(X), ax=line)
    heights, edges, _ = drawn.stairs.get_data()
    assert heights.tolist() == np.histogram(X, EDGES[0])[0].tolist()
    assert (edges.tolist(), line.get_xlabel()) == (EDGES[0].tolist(), "x")
    mesh = mplhep.hist2dplot(histogram, ax=grid, cbar=False).pcolormesh
    assert mesh.get_array().T.tolist() == COUNTS.tolist()


@pytest.mark.parametrize("dtype", ["f4", "i2", "u8", "?"])
def test_distinct_values(dtype):
    array = abs(X * 9).astype(int).astype(dtype).reshape(40, 50).T
    for ours, numpys in zip(clhist.distinct(array), np.unique(array, return_counts=True)):
        np.testing.assert_array_equal(ours, numpys, strict=True)


def test_distinct_values_with_weights():
    values, sums = clhist.distinct([0.0, -0.0, np.nan, 3], [1, 2, 4, 8])
    assert (values.tolist(), sums.tolist()) == ([0, 3], [3, 8])


@pytest.mark.parametrize("axis", [0, 1, -1])
def test_histograms_along_an_axis(axis):
    array = X.reshape(8, 10, 25)
    cells, edges = clhist.histogram_along(array, 7, axis=axis)
    assert edges.tolist() == np.histogram_bin_edges(array, 7).tolist()
    lines = np.moveaxis(array, axis, -1)
    expected = np.apply_along_axis(lambda line: np.histogram(line, edges)[0], -1, lines)
    np.testing.assert_array_equal(cells, expected, strict=True)
    sums, _ = clhist.histogram_along(array, 7, weights=np.full(array.shape, 0.5), axis=axis)
    np.testing.assert_array_equal(sums, expected / 2, strict=True)


@pytest.mark.parametrize("axis", [None, 0, (0, 2), ()])
def test_summaries(axis):
    array = (1e9 + X).reshape(8, 10, 25).transpose(2, 0, 1)
    summary = clhist.summarize(array, axis)
    for name in ("min", "max", "sum", "mean", "std"):
        np.testing.assert_allclose(getattr(summary, name), getattr(array, name)(axis), strict=True)
    assert clhist.summarize([2**63 - 1, 5]).max == 2**63 - 1
    assert clhist.summarize([1, np.nan]).missing == 1


@pytest.mark.parametrize("scale", [1e-170, 1e170])
def test_summaries_whose_squares_leave_float64(scale):
    summary = clhist.summarize([3 * scale, -4 * scale])
    np.testing.assert_allclose([summary.std, summary.norm2], [3.5 * scale, 5 * scale], 1e-15)


def test_the_deviation_of_large_integers():
    values, expected = 1_700_000_000_000_000_000 + np.arange(100), np.arange(100).std()
    in_bin = Histogram(Integer(0, 0), statistic="std").fill(0, values=values).values()[0]
    np.testing.assert_allclose([clhist.summarize(values).std, in_bin], expected, 1e-14)


@pytest.mark.parametrize(
    "options",
    [{}, {"flow": 1, "sparse": True}, {"weighted": True, "exact": True, "variance": True}],
)
def test_a_new_histogram_describes_itself_as_the_library_does(options):
    taken = clhist.Histogram(clhist.Regular(2, 0, 1, name="a\0b"), flow=True).axes[0]
    plain = taken, clhist.Log(2, 1, 9), clhist.Integer(-1, 1), clhist.Edges([0, 1, 5], name="é")
    for axes in plain, [clhist.Regular(2, 0, 1, name=7)], [clhist.Log(2, 1, 9, flow=True)]:
        made = clhist.Histogram(*axes, **options)
        copy = made.copy()
        assert repr(made) == repr(copy)
        assert [it.traits for it in made.axes] == [it.traits for it in copy.axes]
        assert made.axes.label == copy.axes.label
