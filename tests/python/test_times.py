"""Time axes, and times from every library."""

import datetime
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import clhist
from clhist import Histogram, Regular, Time, Totals

DAY = Time("2024-03-10", "2024-03-11", "6h", name="t")
UTC = np.array(
    ["2024-03-10T05:59:59", "2024-03-10T06", "NaT", "2024-03-10T23", "2024-03-12"], "M8[s]"
)
ZONED = pd.Series(UTC).dt.tz_localize("UTC").dt.tz_convert("America/New_York")

FORMS = {
    **{unit: UTC.astype(f"M8[{unit}]") for unit in ("m", "s", "ms", "us", "ns")},
    "swapped": UTC.astype(">M8[s]"),
    "datetime": UTC.tolist(),
    "datetime with zones": [None if it is pd.NaT else it.to_pydatetime() for it in ZONED],
    "Timestamps": ZONED.tolist(),
    "text with offsets": [None if it is pd.NaT else it.isoformat() for it in ZONED],
    "Polars text": pl.Series(np.datetime_as_string(UTC, timezone="UTC")),
    "pandas": pd.Series(UTC),
    "pandas with a zone": ZONED,
    "pandas index": pd.DatetimeIndex(ZONED),
    "pandas category": ZONED.astype("category"),
    "Polars": pl.Series(UTC.astype("M8[us]"))
    .dt.replace_time_zone("UTC")
    .dt.convert_time_zone("Asia/Tokyo"),
    "Arrow": pa.chunked_array([pa.array(ZONED[:2]), pa.array(ZONED[2:])]),
    "Arrow dictionary": pa.array(UTC).dictionary_encode(),
}


@pytest.mark.parametrize("form", FORMS)
def test_times_of_every_library(form):
    histogram = Histogram(DAY).fill(t=FORMS[form]).fill(pa.nulls(1)).fill([None])
    assert (histogram.values().tolist(), histogram.totals) == ([1, 1, 0, 1], Totals(3, 1, 3, 0))


def test_months_and_dates():
    dates = [datetime.date(2024, 1, 31), datetime.date(2024, 2, 29), datetime.date(2024, 3, 1)]
    axis = Time("2024-01", datetime.date(2024, 4, 1), "1mo")
    assert (axis.widths / np.timedelta64(1, "D")).tolist() == [31, 29, 31]
    for column in dates, pa.array(dates), pl.Series(dates), np.array(dates, "M8[M]"):
        assert axis.index(column).tolist() == [0, 1, 2]


def test_weeks_begin_on_monday():
    edges = Time("2024-01-03", "2024-01-17", "1w").edges.astype("M8[D]").astype(str)
    assert edges.tolist() == ["2024-01-03", "2024-01-08", "2024-01-15", "2024-01-17"]


def test_nanoseconds_are_exact():
    start = pd.Timestamp("2024-01-01T00:00:00.000000001")
    axis = Time(start, start + pd.Timedelta(4), "2ns", closed=False)
    assert axis.index(start.asm8 + np.arange(-1, 5)).tolist() == [-1, 0, 0, 1, 1, 2]


def test_durations():
    axis = Time("0s", datetime.timedelta(hours=1), np.timedelta64(1200, "s"))
    assert repr(axis) == "Time('0s', '1h', '20min')"
    lengths = np.array([1199999, 1200000, 3600000], "m8[ms]")
    for column in lengths, lengths.tolist(), pd.Series(lengths), pl.Series(lengths):
        assert axis.index(column).tolist() == [0, 1, 2]


def test_slicing_rebinning_and_pickling():
    histogram = Histogram(DAY, flow=True).fill(UTC)
    assert histogram["2024-03-10T06:30"] == 1
    assert histogram["2024-03-10T06":"2024-03-11"].values(flow=True).tolist() == [1, 1, 0, 1, 1]
    uneven = histogram.rebin(edges=["2024-03-10", "2024-03-10T18", "2024-03-11"])
    assert uneven.values().tolist() == [2, 1]
    for it in histogram, uneven, DAY, uneven.axes[0]:
        assert pickle.loads(pickle.dumps(it)) == it
    assert repr(DAY) == "Time('2024-03-10', '2024-03-11', '6h', name='t')"
    assert str(DAY.centers[0]) == "2024-03-10T03:00:00.000"


def test_distinct_times():
    times, counts = clhist.distinct(np.append(UTC, UTC[0]))
    np.testing.assert_array_equal(times, UTC[[0, 1, 3, 4]], strict=True)
    assert counts.tolist() == [2, 1, 1, 1]


@pytest.mark.parametrize(
    ("error", "words", "call"),
    [
        (TypeError, "takes times", lambda: Histogram(DAY).fill(np.timedelta64(1, "s"))),
        (TypeError, "int64", lambda: Histogram(DAY).fill(np.arange(3))),
        (TypeError, "nanoseconds", lambda: Histogram(DAY).fill(np.zeros(1, "M8[ps]"))),
        (TypeError, "datetime64", lambda: Histogram(Regular(1, 0, 1)).fill(UTC)),
        (TypeError, "share", lambda: Time("2024", "1h", "1h")),
        (ValueError, "NaT", lambda: Time("NaT", "2024", "1h")),
        (ValueError, "step", lambda: Time("2023", "2024", "fortnight")),
        (ValueError, "range", lambda: Time("1500", "2024", "1000000000000000001ns")),
    ],
)
def test_errors_name_their_cause(error, words, call):
    with pytest.raises(error, match=words):
        call()
