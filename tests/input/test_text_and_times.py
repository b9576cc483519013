"""Columns of text, of true and false, and of dates, times and durations."""

import random
from collections import Counter
from datetime import datetime, timedelta

import numpy as np
import pytest
from reading import SERIAL, labels, npy, refusal, summary, totals, values


def column(*cells):
    return "t,n\n" + "".join(f"{cell},1\n" for cell in cells)


def test_only_an_empty_text_is_absent(clhist):
    text = column("NA", "None", "", '"a ""b"", c"', " FR ", "FR", "é", "DE", "IT")
    run = clhist("-c", "t", *SERIAL, stdin=text)
    wanted = {"DE": 1, "FR": 2, "IT": 1, "NA": 1, "None": 1, 'a "b", c': 1, "é": 1}
    assert run.rows == [["t", "count"], *([key, str(count)] for key, count in wanted.items())]
    assert totals(run) == (8, 0, 1, 0)
    assert labels(clhist, "-c", "t", stdin=text.encode("cp1252")) == wanted
    assert "NA" not in labels(clhist, "-c", "t", "--na", "NA", stdin=text)


def test_many_labels_agree_across_threads_passes_and_files(clhist, tmp_path):
    generator = random.Random(4)
    words = [f"w{generator.randrange(3000)}" for _ in range(150_000)]
    (tmp_path / "a.csv").write_text(column(*words[:100_000]))
    np.savez(tmp_path / "b.npz", t=words[100_000:], n=np.ones(50_000))
    for threads in (1, 5):
        run = clhist("a.csv", "b.npz", "-c", "t,n", "-b", 1, "--threads", threads)
        assert dict(zip(run.column("t", str), run.counts)) == Counter(words)


def test_statistics_by_text_pass_the_check(clhist):
    text = "k,v\na,NaN\nb,1.5\nb,2\nc,4\nd,5\n"
    options = ["-c", "k", "--stat", "mean", "--value-column", "v", "--where", "v=:4"]
    run = clhist(*options, "--device", "host", "--check", stdin=text)
    assert run.rows[1:] == [["b", "1.75"], ["c", "4"]]


def test_a_stray_word_makes_no_categories(clhist):
    assert "'oops' is not a number" in refusal(clhist, "-c", "t", stdin=column(1, 2, "oops"))
    dates = column("2024-05-01", "2024-05-02", "2024-02-30")
    assert "line 4, column 1 (t): '2024-02-30'" in refusal(clhist, "-c", "t", stdin=dates)
    assert "4096 bytes" in refusal(clhist, "-c", "t", stdin=column("a", "b" * 4097))


def test_true_and_false(clhist):
    text = column("True", "FALSE", "true", "NA")
    assert values(clhist, "-c", "t", stdin=text) == [0, 1, 1]
    assert summary(clhist, "-c", "t", stdin=text) == {"t": (3, 1, 2)}
    assert list(summary(clhist, "-", stdin=text)) == ["n"]


@pytest.mark.parametrize(
    ("cell", "wanted"),
    [
        ("2024-02-29", "2024-02-29"),
        ("2024/2/9 3:04", "2024-02-09T03:04:00"),
        ("2024-05-01T12:30:15.25Z", "2024-05-01T12:30:15.25"),
        ("2024-05-01 00:30:00+02:00", "2024-04-30T22:30:00"),
        ("2024-05-01T23:00:00-0130", "2024-05-02T00:30:00"),
        ("1969-12-31 23:59:59.999999999 UTC", "1969-12-31T23:59:59.999999999"),
        ("9999-12-31", "9999-12-31"),
        ("1:30:00", "01:30:00"),
        ("2 days 01:00:00.5", "49:00:00.5"),
        ("-1 days +23:00:00", "-01:00:00"),
        ('"1 day, 2:03:04"', "26:03:04"),
        ("P1DT1.5H", "25:30:00"),
    ],
)
def test_times_in_iso_8601(clhist, cell, wanted):
    env = {"TZ": "Asia/Tokyo"}
    assert labels(clhist, "-c", "t", stdin=column(cell, "NaT", ""), env=env) == {wanted: 1}


def test_dates_agree_with_python_over_the_centuries(clhist):
    generator = random.Random(5)
    times = [datetime.min + timedelta(seconds=generator.randrange(3 * 10**11)) for _ in range(500)]
    texts = [time.isoformat() for time in times]
    assert labels(clhist, "-c", "t", stdin=column(*texts)) == Counter(texts)


@pytest.mark.parametrize(
    ("form", "cell", "wanted"),
    [
        ("%d/%m/%Y", "01/02/2024", "2024-02-01"),
        ("%m/%d/%Y", "01/02/2024", "2024-01-02"),
        ("%d %b %Y", "11 Nov 2007", "2007-11-11"),
        ("%Y%m%d", "20240102", "2024-01-02"),
        ("%d/%b/%Y:%H:%M:%S %z", "10/Oct/2000:13:55:36 -0700", "2000-10-10T20:55:36"),
        ("%d.%m.%y %H:%M:%S.%f", "01.02.24 03:04:05.06", "2024-02-01T03:04:05.06"),
        ("epoch-s", "1700000000.25", "2023-11-14T22:13:20.25"),
        ("t=epoch-ms", "-1", "1969-12-31T23:59:59.999"),
        ("epoch-ns", "1700000000000000001", "2023-11-14T22:13:20.000000001"),
    ],
)
def test_times_in_a_format(clhist, form, cell, wanted):
    assert labels(clhist, "-c", "t", "--time-format", form, stdin=column(cell, "")) == {wanted: 1}


@pytest.mark.parametrize("cell", ["13/02/2024", "1.2.2024", "11-Nov-07", '"May 1, 2024 10:00"'])
def test_the_order_of_day_and_month_is_never_guessed(clhist, cell):
    for skip in ([], ["--skip-bad-rows"]):
        message = refusal(clhist, "-c", "t", *skip, stdin=column(cell))
        assert "--time-format, such as %d/%m/%Y" in message


def test_a_format_goes_to_the_axis_that_it_suits(clhist):
    text = "k,t,n\na,01.02.2024,5\n"
    run = clhist("-c", "k,t,n", "-b", 1, "--time-format", "%d.%m.%Y", *SERIAL, stdin=text)
    assert run.rows[1][:2] == ["a", "2024-02-01"]
    message = refusal(clhist, "-", "--time-format", "epoch-s", stdin="a,b\n1,2\n", status=2)
    assert "COL=epoch-s" in message


def test_the_latest_row_lies_inside_a_whole_bin(clhist):
    text = column("2024-05-01T00:10", "2024-05-01T00:20", "2024-05-01T02:00")
    run = clhist("-c", "t", "-b", 3, *SERIAL, stdin=text)
    assert run.column("t_hi", datetime.fromisoformat)[-1] == datetime.fromisoformat("2024-05-01T03")
    assert run.counts == [2, 0, 1]


def test_limits_and_edges_are_times(clhist):
    text = column("2024-05-01T00:10", "2024-05-01T01:20", "2024-05-03")
    run = clhist("-c", "t", "-b", 2, "-r", "2024-05-01:2024-05-01T02:00", *SERIAL, stdin=text)
    assert (run.counts, totals(run)) == ([1, 1], (2, 1, 0, 0))
    run = clhist("-c", "t", "--edges", "2024-05-01,2024-05-02,2025-01-01", *SERIAL, stdin=text)
    assert run.counts == [2, 1]
    assert "holds times" in refusal(clhist, "-c", "t", "-r", "0:1", stdin=text, status=2)
    assert "holds text" in refusal(clhist, "-c", "t", "-b", 3, stdin=column("a"), status=2)


def test_saved_axes_of_text_and_times_serve_again(clhist):
    text = "k,t\na,2024-05-01\nb,2024-05-02\n"
    clhist("-c", "k,t", "-o", "r.npz", *SERIAL, stdin=text)
    clhist("-c", "k,t", "--like", "r.npz", "-o", "s.npz", *SERIAL, stdin="k,t\nc,2024-05-02\n")
    assert clhist("merge", "r.npz", "s.npz").counts == [1, 0, 0, 1, 0, 1]
    message = refusal(clhist, "-c", "k,t", "--like", "r.npz", stdin="k,t\n1,2\n", status=2)
    assert "holds numbers, and the saved axis is for text" in message


def test_a_first_row_of_words_may_be_data(clhist):
    assert sum(labels(clhist, "-", stdin="2024-05-01\n2024-05-02\n").values()) == 2
    assert "--no-header" in clhist("-", "--unique", *SERIAL, stdin="a\nb\na\n").err
    assert labels(clhist, "-", "--no-header", stdin="a\nb\na\n") == {"a": 2, "b": 1}


@pytest.mark.parametrize("unit", ["Y", "M", "D", "h", "15m", "s", "ms", "us", "ns"])
@pytest.mark.parametrize("order", "<>")
def test_numpy_times(clhist, unit, order):
    array = np.array(["1960-01-01", "NaT", "2030-01-01"], f"{order}M8[{unit}]")
    assert labels(clhist, "-", stdin=npy(array)) == {"1960-01-01": 1, "2030-01-01": 1}


def test_a_time_that_does_not_fit_is_refused(clhist):
    assert "292,000 years" in refusal(clhist, "-c", 1, stdin=npy(np.array([2**62], "M8[s]")))
    late = column(*["2024-05-01"] * 400, "2024-05-01T00:00:00.000000001")
    assert "has nanoseconds" in refusal(clhist, "-c", "t", stdin=late)


def test_real_data(clhist, real_data):
    run = clhist(real_data / "penguins_raw.csv", "-c", "Island", *SERIAL)
    assert run.rows[1:] == [["Biscoe", "168"], ["Dream", "124"], ["Torgersen", "52"]]
    assert sum(clhist(real_data / "penguins_raw.csv", "-c", "Date Egg", *SERIAL).counts) == 344


@pytest.mark.parametrize(
    ("cell", "form", "status", "said"),
    [
        ("19/05/2024", "%d/%M/%Y", 2, "%m is the month"),
        ("19/05/2024 10:11", "%d/%m/%Y %H:%m", 2, "%m is the month"),
        ("19/05/2024 1:00 PM", "%d/%m/%Y %H:%M %p", 2, "%I"),
        ("19/05/2024 12:00", "%d/%m/%Y %I:%M", 2, "%p"),
        ("2024-W20-7", "%G-W%V-%u", 2, "ISO weeks"),
        ("19/05/24", "%d/%m/%Y", 1, "%y is 24"),
        ("19/05/2024", "%m/%d/%Y", 1, "order of day and month"),
    ],
)
def test_a_format_that_would_misread_is_refused(clhist, cell, form, status, said):
    options = "-c", "t", "--time-format", form
    assert said in refusal(clhist, *options, stdin=column(cell), status=status)


def test_a_lone_column_is_not_split_at_its_spaces(clhist):
    times = "2024-05-01 09:15:00\n2024-05-01 11:40:00\n"
    wanted = {"2024-05-01T09:15:00": 1, "2024-05-01T11:40:00": 1}
    assert labels(clhist, "-c", 1, stdin=times) == wanted
    local = times.replace("2024-05-01", "01.05.2024")
    assert labels(clhist, "-c", 1, "--time-format", "%d.%m.%Y %T", stdin=local) == wanted
    assert len(labels(clhist, "-c", 1, stdin="0 days 01:00:00\n0 days 02:00:00\n")) == 2
    assert labels(clhist, "-c", 1, stdin="kind\nred fox\nred deer\n") == {
        "red deer": 1,
        "red fox": 1,
    }
    assert labels(clhist, "-c", 1, stdin="kind,\nred fox,\nred fox,\n") == {"red fox": 2}
    assert labels(clhist, "-c", "day", stdin="day time\n" + times) == {"2024-05-01": 2}
    assert "-c 'column1'" in refusal(clhist, "-", stdin=times)


def test_a_header_among_the_rows_is_pointed_out(clhist):
    text = column("a", "b") * 2
    assert "joined" in clhist("-c", "t", *SERIAL, stdin=text).err
    assert "joined" in refusal(clhist, "-c", "n", stdin=text)
    assert "joined" not in clhist("-c", "t", *SERIAL, stdin=column("a", "b")).err


@pytest.mark.parametrize("binning", [("--bin-width", "1h"), ("-r", "2024-05-01:")])
def test_bins_of_time_on_another_column_point_to_the_format(clhist, binning):
    for name in "tn":
        message = refusal(clhist, "-c", name, *binning, stdin=column("noon"), status=2)
        assert "--time-format" in message


@pytest.mark.parametrize("empty", ["", "k,t\n"])
def test_a_file_with_no_rows_gets_the_axes_of_the_others(clhist, empty):
    text = "k,t\na,2024-05-01 09:15\n"
    day = "-c", "t", "-r", "2024-05-01:2024-05-02", "--bin-width", "12h"
    assert clhist(*day, *SERIAL, stdin=empty).counts == [0, 0]
    assert totals(clhist("-c", "t", "--bin-width", "1h", *SERIAL, stdin=empty)) == (0, 0, 0, 0)
    clhist("--by", "k", *day, "-o", "a.npz", *SERIAL, stdin=text)
    clhist("--by", "k", "-c", "t", "--like", "a.npz", "-o", "b.npz", *SERIAL, stdin=empty)
    assert clhist("merge", "b.npz", "a.npz").counts == [1, 0]


def test_percentiles_limit_times_too(clhist):
    hours = np.datetime64("2024-05-01T00:30") + np.arange(99).astype("m8[h]")
    text = column("1970-01-01", *hours, "2200-01-01")
    for limits, first, count in [("1%:99%", 0, 99), ("2024-05-01T02:00:50%", 2, 48)]:
        run = clhist("-c", "t", "-r", limits, "--bin-width", "1h", *SERIAL, stdin=text)
        assert (run.rows[1][0], run.counts) == (f"2024-05-01T{first:02}:00:00", [1] * count)


@pytest.mark.parametrize("other", ["RÉ A", "re\u0301 a", "\uff52é a", "ré\u00a0a", "r\u200bé a"])
@pytest.mark.parametrize("arguments", ["-c kind", "-c x --where kind=b", "describe"])
def test_texts_that_look_alike_get_a_warning(clhist, other, arguments):
    table = "x,kind\n1,b\n1,ré a\n1,re a\n"
    assert "warning" not in clhist(*arguments.split(), "-", stdin=table).err
    warned = clhist(*arguments.split(), "-", stdin=f"{table}1,{other}\n").err
    assert "warning: column 'kind' has 'ré a' and '" in warned
