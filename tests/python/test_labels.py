"""Category axes, and strings from every library."""

import collections
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import clhist
from clhist import Category, Histogram, Integer, Regular, Totals
from clhist._arrays import blocks

WORDS = ["b", "", "Ünï", "a label of more than twelve bytes", "NA", "twelve bytes", "😀", None]
ROWS = [WORDS[index] for index in np.random.default_rng(0).integers(len(WORDS), size=300)]
PRESENT = [word for word in ROWS if word is not None]
COUNTS = dict(sorted(collections.Counter(PRESENT).items()))


def masked(rows, dtype):
    words = [(word or "").encode() if dtype == "S" else word or "" for word in rows]
    return np.ma.masked_array(np.array(words, dtype), [word is None for word in rows])


def in_chunks(array):
    return pa.chunked_array([array[:7], array[7:7], array[7:100], array[100:]])


FORMS = {
    "list": list,
    "list with NaN": lambda rows: [np.nan if word is None else word for word in rows],
    "U": lambda rows: masked(rows, "U"),
    "S": lambda rows: masked(rows, "S"),
    "StringDType": lambda rows: np.array(rows, np.dtypes.StringDType(na_object=None)),
    "object, strided": lambda rows: np.array(rows[::-1], object)[::-1],
    "pandas": pd.Series,
    "pandas objects": lambda rows: pd.Series(rows, dtype=object),
    "pandas python": lambda rows: pd.array(rows, "string[python]"),
    "pandas category": lambda rows: pd.Categorical(rows, ["unused", *COUNTS]),
    "Polars": pl.Series,
    "Polars sliced": lambda rows: pl.Series(["x"] * 3 + rows)[3:],
    "Polars categorical": lambda rows: pl.Series(rows, dtype=pl.Categorical),
    "Polars enum": lambda rows: pl.Series(rows, dtype=pl.Enum(["unused", *COUNTS])),
    "Arrow": lambda rows: in_chunks(pa.array(rows)),
    "Arrow large": lambda rows: in_chunks(pa.array(rows, pa.large_string())),
    "Arrow view": lambda rows: in_chunks(pa.array(rows, pa.string_view())),
    "Arrow dictionary": lambda rows: in_chunks(pa.array(rows).dictionary_encode()),
    "Arrow null entry": lambda rows: pa.array(rows).dictionary_encode(null_encoding="encode"),
}


@pytest.mark.parametrize("block_rows", [1 << 20, 64])
@pytest.mark.parametrize("form", FORMS)
def test_strings_of_every_library(form, block_rows, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_ROWS", block_rows)
    histogram = Histogram(Category(), weighted=True).fill(FORMS[form](ROWS), weights=np.arange(300))
    assert histogram.axes[0].labels == list(COUNTS)
    sums = [sum(row for row, word in enumerate(ROWS) if word == label) for label in COUNTS]
    assert histogram.values().tolist() == sums
    assert histogram.totals == Totals(len(PRESENT), 0, len(ROWS) - len(PRESENT), 0)


@pytest.mark.parametrize("form", FORMS)
def test_columns_with_no_label(form):
    histogram = Histogram(Category()).fill("a")
    histogram.fill(FORMS[form]([None] * 3)).fill(FORMS[form]([]))
    assert (histogram.axes[0].labels, histogram.totals) == (["a"], Totals(1, 0, 3, 0))


@pytest.mark.parametrize("form", ["list", "U", "Polars", "pandas category"])
def test_distinct_text(form):
    words, counts = clhist.distinct(FORMS[form](ROWS))
    assert (words.tolist(), counts.tolist()) == (list(COUNTS), list(COUNTS.values()))


def test_distinct_text_keeps_numpys_type():
    for dtype in "US":
        array = np.array([["b", "a"], ["b", "cc" if dtype == "U" else b"\xe9"]], dtype).T
        for ours, numpys in zip(clhist.distinct(array), np.unique(array, return_counts=True)):
            np.testing.assert_array_equal(ours, numpys, strict=True)


@pytest.mark.parametrize("dtype", ["U", ">U9", "S", "T"])
def test_ascii_in_any_layout(dtype):
    words = np.array(["", "b", "ccc", "b"], dtype)
    histogram = Histogram(Category()).fill(words[::-2]).fill(words.reshape(2, 2).T)
    histogram.fill(np.broadcast_to(words[:, None], (4, 10)))
    assert dict(zip(histogram.axes[0], histogram.values())) == {"": 11, "b": 24, "ccc": 11}


def test_a_column_of_nan_suits_an_axis_of_text():
    assert Histogram(Category(["", "a"])).fill(np.full(2, np.nan)).totals == Totals(0, 0, 2, 0)


def test_given_labels_come_first_and_grown_ones_are_sorted():
    histogram = Histogram(Category(["z", "m"], grow=True)).fill(["q", "m", "b"]).fill("c")
    assert histogram.axes[0].labels == ["z", "m", "b", "c", "q"]
    again = pickle.loads(pickle.dumps(histogram)).fill("a")
    assert again.axes[0].labels == ["z", "m", "a", "b", "c", "q"]
    axis = pickle.loads(pickle.dumps(histogram.axes[0]))
    assert Histogram(axis).fill("a").axes == again.axes
    assert (histogram + again).values().tolist() == [0, 2, 1, 2, 2, 2]


def test_a_fixed_axis_leaves_other_labels_outside():
    histogram = Histogram(Category(["b", "a"], flow=True), Integer(0, 1)).fill(["a", "x", "a"], 1)
    assert histogram.values(flow=True).tolist() == [[0, 0], [0, 0], [0, 2], [0, 1]]
    assert (histogram.shape, histogram.totals) == ((2, 2), Totals(2, 1, 0, 0))


def test_one_label_for_a_whole_fill():
    histogram = Histogram(Category(name="sample"), Regular(2, 0, 2, name="x"), flow=True)
    histogram.fill(sample="mc", x=[0.5, 1.5, 9]).fill(np.str_("data"), np.ones((2, 3)))
    assert histogram.axes["sample"].labels == ["data", "mc"]
    assert histogram.values(flow=True).tolist() == [[0, 0, 6, 0], [0, 1, 1, 1]]


def test_integers_and_bools_as_labels():
    ids = Histogram(Category()).fill(pa.array([2**60 + 1, None, -3])).fill([2**60, None, -3])
    assert dict(zip(ids.axes[0], ids.values())) == {-3: 2, 2**60: 1, 2**60 + 1: 1}
    flags = Histogram(Category()).fill(pd.Series([True, None, False, True]))
    assert [repr(flags.axes[0].labels), flags[True], flags[False]] == ["[False, True]", 2, 1]


def test_the_index_of_labels():
    axis = Category(["b", "a"])
    assert (axis.index("a"), axis.index([["a"], ["b"]]).tolist()) == (1, [[1], [0]])
    with pytest.raises(KeyError, match="'c'"):
        axis.index("c")


@pytest.mark.parametrize(
    ("error", "words", "labels"),
    [
        (ValueError, "NUL", ["a\0b"]),
        (ValueError, "NUL", np.array(["a\0b"])),
        (ValueError, "NUL", pa.array(["a\0b"])),
        (ValueError, "utf-8|UTF-8", ["\ud800"]),
        (TypeError, "one type", ["a", 1]),
        (ValueError, "text", [1]),
        (TypeError, "datetime64", np.array(["2020"], "M8[Y]")),
        (ValueError, "4,?096", pa.chunked_array([["b"], ["c" * 4097]])),
    ],
)
def test_labels_that_are_refused_change_nothing(error, words, labels):
    histogram = Histogram(Category()).fill("a")
    with pytest.raises(error, match=words):
        histogram.fill(labels)
    assert histogram == Histogram(Category()).fill("a")


@pytest.mark.parametrize(
    ("error", "words", "labels"),
    [
        (ValueError, "the same", ["a", "a"]),
        (ValueError, "null", ["a", None]),
        (TypeError, "list", "abc"),
        (TypeError, "all strings", [1, "a"]),
    ],
)
def test_axes_that_are_refused(error, words, labels):
    with pytest.raises(error, match=words):
        Category(labels)
