"""Scikit-HEP's conformance suite, and histograms going to hist and back."""

import boost_histogram as bh
import hist
import numpy as np
import pytest
import uhi.testing.indexing as suite

import clhist
from clhist import Category, Edges, Histogram, Integer, Log, Regular, Time

X, Y, W = np.random.default_rng(0).normal(size=(3, 500))
WORDS = np.where(Y > 1, "other", np.where(Y > 0, "a", "b"))


class Sums:
    @classmethod
    def make_histogram(cls):
        return Histogram.from_uhi(cls.get_uhi())


class Counts:
    @classmethod
    def make_histogram(cls):
        given = cls.get_uhi()
        given["storage"]["type"] = "int"
        return Histogram.from_uhi(given)


class SparseSums:
    @classmethod
    def make_histogram(cls):
        return Histogram.from_uhi(cls.get_uhi()).to_sparse()


class Variances:
    @classmethod
    def make_histogram(cls):
        given = cls.get_uhi()
        given["storage"] |= {"type": "weighted", "variances": given["storage"]["values"]}
        return Histogram.from_uhi(given)

    def value_to_bin(self, value):
        return value, value


for storage in Sums, Counts, SparseSums, Variances:
    for tests in suite.Indexing1D, suite.Indexing2D, suite.Indexing3D:
        name = f"Test{tests.__name__}{storage.__name__}"
        globals()[name] = type(name, (storage, tests), {})
del tests

STORAGES = {
    "Int64": ({}, {}),
    "Weight": ({"weighted": True, "variance": True}, {"weights": W}),
    "Mean": ({"statistic": "mean", "variance": True}, {"values": 1e6 + Y}),
    "WeightedMean": (
        {"statistic": "mean", "variance": True, "weighted": True},
        {"values": Y, "weights": abs(W)},
    ),
}


def pair(storage):
    options, columns = STORAGES[storage]
    ours = Histogram(
        Regular(4, -1, 1, name="x", label="x [cm]", closed=False, flow=True),
        Category(["b", "a"], name="kind", flow=True),
        Edges([-9, 0, 9], name="y", closed=False),
        **options,
    )
    theirs = hist.Hist(
        hist.axis.Regular(4, -1, 1, name="x", label="x [cm]"),
        hist.axis.StrCategory(["b", "a"], name="kind"),
        hist.axis.Variable([-9, 0, 9], name="y", flow=False),
        storage=storage,
    )
    theirs.fill(X, WORDS, W, weight=columns.get("weights"), sample=columns.get("values"))
    return ours.fill(X, WORDS, W, **columns), theirs


def assert_same_cells(a, b, flow):
    for read in "values", "variances", *["counts"] * (a.kind == "MEAN"):
        np.testing.assert_allclose(getattr(a, read)(flow), getattr(b, read)(flow), 1e-8)


@pytest.mark.parametrize("storage", STORAGES)
def test_to_hist_and_back(storage):
    ours, theirs = pair(storage)
    assert_same_cells(ours, theirs, flow=False)
    for converted in hist.Hist(ours), bh.Histogram(ours), hist.Hist(Histogram.from_uhi(theirs)):
        assert (converted.storage_type, tuple(converted.axes)) == (
            theirs.storage_type,
            tuple(theirs.axes),
        )
        assert_same_cells(converted, theirs, flow=True)
    back = Histogram.from_uhi(theirs)
    assert repr(back) == repr(ours)
    assert_same_cells(back, ours, flow=True)
    np.testing.assert_allclose((back + ours).values(), (theirs + hist.Hist(ours)).values())


@pytest.mark.parametrize(("storage", "weights"), [("Mean", None), ("WeightedMean", [2, 1, 3])])
def test_means_of_few_rows_can_be_filled_further(storage, weights):
    theirs = hist.Hist(hist.axis.Regular(3, 0, 3), storage=storage)
    ours = Histogram.from_uhi(theirs.fill([0.5, 1.5, 1.5], sample=[4, 1, 2], weight=weights))
    assert_same_cells(hist.Hist(ours.to_sparse()), theirs, flow=True)
    more = [0.5, 1.5, 2.5]
    assert_same_cells(ours.fill(more, values=6), theirs.fill(more, sample=[6] * 3), flow=False)


def test_counts_keep_their_totals_and_variances():
    theirs = hist.Hist.new.Reg(4, -1, 1).Double().fill(X)
    ours = Histogram.from_uhi(theirs)
    assert ours == Histogram(Regular(4, -1, 1, closed=False), flow=True).fill(X)
    assert Histogram.from_uhi(theirs.fill(X, weight=W)).variances() is None
    assert hist.Hist(Histogram.from_uhi(theirs)).variances() is None


@pytest.mark.parametrize(
    "axis",
    [
        Integer(-2, 1),
        Log(3, 0.1, 2),
        Edges([-np.inf, 0, np.inf]),
        Category([False, True]),
        Category(),
    ],
)
def test_a_dictionary_keeps_the_kind_of_axis(axis):
    ours = Histogram(axis).fill(X > 0)
    assert Histogram.from_uhi(ours._to_uhi_()).axes[0] == ours.axes[0]
    assert hist.Hist(ours).values().tolist() == ours.values().tolist()


def test_axes_of_boost_histogram():
    theirs = bh.Histogram(
        bh.axis.Integer(-1, 2, underflow=False),
        bh.axis.Boolean(),
        bh.axis.IntCategory([], growth=True),
        bh.axis.Regular(2, 1, 4, transform=bh.axis.transform.sqrt),
    )
    columns = np.floor(X).astype(int), Y > 0, np.where(W > 0, 7, 3), abs(X) * 3
    ours = Histogram.from_uhi(theirs.fill(*columns))
    assert ours.values().tolist() == theirs.values().tolist()
    assert ours.sum(flow=True) == theirs.sum(flow=True)
    assert ours.axes[0].edges.tolist() == theirs.axes[0].edges.tolist()
    assert ours.fill(0, True, 5, 2).axes[2].labels == [*theirs.axes[2], 5]


def test_times_go_as_seconds():
    ours = Histogram(Time("1970-01-02", "1970-01-04", "1d")).fill("1970-01-03")
    theirs = hist.Hist(ours)
    assert (theirs.axes[0].edges.tolist(), theirs[172800j]) == ([86400, 172800, 259200], 1)


def test_sparse_storage():
    given = Histogram(Integer(0, 1), Integer(0, 2))._to_uhi_()
    given["storage"] = {"type": "double", "index": [[0, 1], [2, 0]], "values": [5, 7]}
    assert Histogram.from_uhi(given).values().tolist() == [[0, 0, 5], [7, 0, 0]]


def with_storage(**storage):
    return Histogram(Integer(0, 1))._to_uhi_() | {"storage": storage}


@pytest.mark.parametrize(
    ("words", "source"),
    [
        ("'phi' is circular", hist.Hist.new.Reg(2, 0, 1, name="phi", circular=True).Double()),
        ("'multi'", with_storage(type="multi")),
        ("shape", with_storage(type="int", values=[1, 2, 3])),
        ("not negative", with_storage(type="int", values=[1, -2])),
        ("lacks 'variances'", with_storage(type="weighted", values=[1, 2])),
    ],
)
def test_what_has_no_form_here_is_refused_by_name(words, source):
    with pytest.raises(ValueError, match=words):
        Histogram.from_uhi(source)


@pytest.mark.parametrize(
    ("words", "axis"),
    [("distinct", clhist.Distinct()), ("repeat", Edges([0, 0, 1])), ("real", Category([0.5]))],
)
def test_what_has_no_form_there_is_refused_by_name(words, axis):
    with pytest.raises(ValueError, match=words):
        hist.Hist(Histogram(axis))


@pytest.mark.parametrize(
    "key",
    [
        np.s_[1:3, :, :],
        np.s_[-0.5j:, "a", ::sum],
        np.s_[::2j, ["a"], 0],
        np.s_[hist.loc(0) + 1, ::sum, :],
        np.s_[hist.underflow, ..., 0:len:sum],
        np.s_[:, 1:, :],
        {"x": hist.rebin(groups=[1, 3]), "kind": "b"},
        {"y": sum, "x": np.s_[:1j]},
    ],
)
@pytest.mark.filterwarnings("ignore:List indexing")
def test_indexing_equals_hists(key):
    ours, theirs = pair("Weight")
    assert_same_cells(hist.Hist(ours[key]), theirs[key], flow=False)
    for axis, expected in zip(ours[key].axes, theirs[key].axes, strict=True):
        assert axis.edges == pytest.approx(expected.edges)
        assert not axis.traits.discrete or list(axis) == list(expected)
