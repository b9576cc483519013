"""Working with a result: its parts, arithmetic, many weights, files and its look in a notebook."""

import dataclasses
import json
import operator
import os
import pickle
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import clhist
from clhist import Category, Distinct, Edges, Histogram, Integer, Regular, Time, Totals, loc
from clhist._engine import files

COMMAND = Path(__file__).parents[2] / os.environ.get("CLHIST_BUILD", "build") / "clhist"
X, W = np.random.default_rng(0).normal(size=(2, 400))
AXIS = Regular(4, -2, 2, name="x")


def counts():
    return Histogram(AXIS).fill(X)


def sums(**options):
    return Histogram(AXIS, weighted=True, variance=True, **options).fill(X, weights=W)


def test_keywords_of_an_axis():
    axis = Regular(2, 0, 2, name="x", label="x [m]", flow=True, closed=False)
    histogram = Histogram(axis, Edges([0, 2], name="y")).fill([0, 2, -1], y=2)
    assert histogram.values(flow=True).tolist() == [[1], [1], [0], [1]]
    assert (histogram.shape, histogram.axes.label) == ((2, 1), ("x [m]", "y"))
    for it in pickle.loads(pickle.dumps(axis)), pickle.loads(pickle.dumps(histogram)).axes["x"]:
        assert repr(it) == "Regular(2, 0.0, 2.0, name='x', label='x [m]', flow=True, closed=False)"
    assert axis != dataclasses.replace(axis, closed=True)
    assert axis.index(np.array([[-1, 0], [1, 2]]).T).tolist() == [[-1, 1], [0, 2]]


def test_cells_and_sums():
    histogram, inside = sums(flow=True), abs(X) <= 2
    for total, used in (histogram.sum(), W[inside]), (histogram[::sum], W):
        assert [total.value, total.variance] == pytest.approx([used.sum(), (used**2).sum()])
    assert pickle.loads(pickle.dumps(histogram[1])).variance == histogram.variances()[1]
    assert repr(counts().sum()) == repr(counts().to_sparse().sum()) == str(inside.sum())
    assert histogram[clhist.overflow - 1] == histogram[loc(2)] == histogram[-1]
    assert histogram[loc(0) : loc(2)].shape == (2,)


def test_assigning():
    histogram = Histogram(Category(["a", "b"], name="kind"), AXIS, weighted=True, variance=True)
    histogram["b", :] = sums()
    histogram[{"kind": "a", "x": 0}] = sums()[1]
    assert histogram.values().tolist() == [[sums()[1], 0, 0, 0], sums().values().tolist()]
    assert histogram.variances()[1].tolist() == sums().variances().tolist()


def test_rebinning_to_edges():
    histogram = Histogram(Regular(10, 0, 1), Category(), flow=True).fill(X, "a")
    rebinned = histogram.rebin(edges=[0.1, 0.3, 0.7])[:, "a"]
    assert rebinned.axes[0].edges.tolist() == histogram.axes[0].edges[[1, 3, 7]].tolist()
    expected, _ = np.histogram(X, [-9, 0.1, 0.3, 0.7, 9])
    assert rebinned.values(flow=True).tolist() == expected.tolist()


@pytest.mark.parametrize("exact", [False, True])
def test_arithmetic(exact):
    a, b = sums(exact=exact), counts()
    (x, u), (y, v) = ((it.values(), it.variances()) for it in (a, b))
    cases = [
        (operator.add, operator.iadd, b, x + y, u + v),
        (operator.sub, operator.isub, b, x - y, u + v),
        (operator.mul, operator.imul, b, x * y, u * y**2 + v * x**2),
        (operator.truediv, operator.itruediv, b, x / y, u / y**2 + v * x**2 / y**4),
        (operator.mul, operator.imul, 3, x * 3, u * 9),
        (operator.truediv, operator.itruediv, 3, x / 3, u / 9),
    ]
    for plain, in_place, other, values, variances in cases:
        result, changed = plain(a, other), a.copy()
        np.testing.assert_array_equal(result.values(), values, strict=True)
        np.testing.assert_allclose(result.variances(), variances, 1e-14)
        assert in_place(changed, other) is changed and changed == result
    assert (a * 2).totals == (-a).totals == a.totals


@pytest.mark.parametrize("two", [np.float32(2), np.float64(2), np.uint8(2), np.array(2)])
def test_numpys_scalars_act_as_pythons(two):
    histogram = counts()
    assert two * histogram == histogram * two == 2 * histogram
    assert histogram / two == histogram / 2
    assert np.int64(0) + histogram == histogram
    for refused in lambda: two + histogram, lambda: histogram - two, lambda: two / histogram:
        with pytest.raises(TypeError):
            refused()


def test_to_numpys_functions_it_is_still_its_values():
    histogram, values = counts(), counts().values()
    assert np.sum(histogram) == np.sum(histogram, axis=0) == values.sum()
    assert np.sqrt(histogram).tolist() == np.sqrt(values).tolist()
    assert (values * histogram).tolist() == (histogram * values).tolist() == (values**2).tolist()


@pytest.mark.parametrize("form", [np.asarray, np.asfortranarray, pd.DataFrame, np.float16])
def test_many_weights_for_each_row(form):
    weights = np.round(np.outer(W, [1, 2, 4]) * 8)
    axes = AXIS, Category(["nominal", "up", "down"], name="syst"), Category()
    histogram = Histogram(*axes, weighted=True, variance=True)
    histogram.fill(X, "mc", weights=form(weights), across="syst")
    for index, column in enumerate(weights.T):
        alone = Histogram(AXIS, weighted=True, variance=True).fill(X, weights=column)
        assert histogram[:, index, "mc"] == alone


def test_many_weights_of_any_shape():
    histogram = Histogram(Integer(0, 1), AXIS, weighted=True)
    weights = np.ma.masked_equal(np.arange(12).reshape(2, 3, 2), 11)
    histogram.fill(np.zeros((3, 2)).T, weights=weights, across=0)
    histogram.fill(-2, weights=[5, 7], across=0)
    histogram.fill([2, 2], weights=np.broadcast_to(1, (2, 2)), across=0)
    assert histogram.values().tolist() == [[5, 0, 20, 2], [7, 0, 25, 2]]
    assert histogram.totals == Totals(8, 0, 1, 0)


def across(**arguments):
    return Histogram(AXIS, Integer(0, 2, name="k"), weighted=True).fill(X, across="k", **arguments)


@pytest.mark.parametrize(
    ("error", "words", "call"),
    [
        (TypeError, "'weight'", lambda: sums().fill(X, weight=W)),
        (KeyError, "'y'", lambda: counts().axes["y"]),
        (IndexError, "1 axes", lambda: counts()[0, 0]),
        (IndexError, "no cell", lambda: counts()[clhist.underflow]),
        (IndexError, "rebin", lambda: counts()[::2]),
        (TypeError, "loc", lambda: counts()[0.5]),
        (IndexError, "no bin", lambda: counts()[2:2]),
        (ValueError, "missing", lambda: AXIS.index(np.nan)),
        (ValueError, "0.5 is not an edge", lambda: counts().rebin(edges=[0, 0.5])),
        (ValueError, "not a count", lambda: counts().__setitem__(0, 0.5)),
        (ValueError, "variance", lambda: sums().__setitem__(0, 1)),
        (ValueError, "mean", lambda: Histogram(AXIS, statistic="mean") * 2),
        (ZeroDivisionError, "zero", lambda: counts() / 0),
        (ValueError, "3 bins", lambda: across(weights=np.ones((400, 2)))),
        (ValueError, "needs weights", lambda: across()),
    ],
)
def test_errors_name_their_cause(error, words, call):
    with pytest.raises(error, match=words):
        call()


@pytest.mark.parametrize("name", ["a.npz", "a.json"])
def test_files_go_between_python_and_the_command(name, tmp_path):
    np.save(tmp_path / "x.npy", X)
    sums().save(tmp_path / name)
    assert clhist.load(tmp_path / name) == sums()
    counts().save(str(tmp_path / name))
    for arguments in "x.npy -b 4 -r -2:2 -o b.npz", f"merge {name} b.npz -o both{name}":
        subprocess.run([COMMAND, *arguments.split()], cwd=tmp_path, check=True, capture_output=True)
    assert clhist.load(tmp_path / f"both{name}") == counts() + counts()


@pytest.mark.parametrize("name", ["a.npz", "a.json"])
def test_files_keep_labels_times_and_arithmetic(name, tmp_path):
    days = Time("2024-01-01", "2024-01-04", "1d", label="Day", closed=False, flow=True)
    histogram = Histogram(Category(["z"], grow=True), days).fill(["é", "z"], "2024-01-02") / 3
    histogram.save(tmp_path / name)
    loaded = clhist.load(tmp_path / name)
    assert (loaded, repr(loaded)) == (histogram, repr(histogram))


def test_saved_json_is_a_uhi_dictionary(tmp_path):
    histogram = Histogram(Integer(0, 2), AXIS, Regular(2, 0, 1, closed=False), flow=True)
    histogram.fill(1, X, W).save(tmp_path / "a.json")
    assert (
        Histogram.from_uhi(json.loads((tmp_path / "a.json").read_text())["histogram"]) == histogram
    )


def test_faults_of_files(tmp_path):
    with pytest.raises(FileNotFoundError, match="absent"):
        clhist.load(tmp_path / "absent.npz")
    with pytest.raises(FileNotFoundError, match="absent"):
        counts().save(tmp_path / "absent" / "a.npz")
    with pytest.raises(ValueError, match="npz"):
        counts().save(tmp_path / "a.txt")
    with pytest.raises(ValueError, match="test_results"):
        clhist.load(__file__)
    assert not list(tmp_path.iterdir())


def test_without_the_library_for_files(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_folders", lambda: [tmp_path])
    monkeypatch.setattr(files, "_library", files._library.__wrapped__)
    with pytest.raises(ImportError, match="libzip"):
        counts().save(tmp_path / "a.npz")


def shown(histogram):
    return ElementTree.fromstring(
        histogram._repr_html_().replace("<br>", "\n").replace("&times;", "x")
    )


def test_a_notebook_shows_labels_as_text():
    label = '<b>&"\u202e'
    page = shown(Histogram(Category(name="</code><script>"), AXIS).fill(label, X))
    text = "".join(page.itertext())
    assert {it.tag.rpartition("}")[2] for it in page.iter()} == {
        "div",
        "code",
        "svg",
        "rect",
        "path",
        "text",
    }
    assert '<b>&"\\u202e' in text and "</code><script>" in text
    assert f"{counts().sum()} in range" in text


@pytest.mark.parametrize(
    "make",
    [
        lambda: Histogram(Regular(10**5 + 3, -2, 2), statistic="mean").fill(X, values=W),
        lambda: Histogram(*[Regular(1000, -2, 2)] * 5, sparse=True).fill(*[X] * 5),
        lambda: Histogram(Distinct()).fill(X),
        lambda: Histogram(Category()).fill(X.astype(str)),
        lambda: Histogram(Time("2020", "2024", "1d")),
        lambda: sums() / Histogram(AXIS),
    ],
)
def test_a_notebook_shows_a_small_picture_of_any_histogram(make):
    histogram = make()
    assert shown(histogram)[0].tag.endswith("svg")
    assert len(histogram._repr_html_()) < 20_000 and "nan" not in histogram._repr_html_()
    assert "0 bins" in Histogram(Category())._repr_html_()
