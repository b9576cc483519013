"""Results with category and time axes, in show and merge."""

import json
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

UTF8 = {"LC_ALL": "C.UTF-8", "COLUMNS": 80, "LINES": 24}
TICKS = {"s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1}
TYPES = {"U": "text", "i": "integer", "b": "bool", "f": "real"}
FLAGS = "weighted variance exact flow sparse density cumulative fraction derived"


def axis_arrays(places, flow):
    """Times are edges, and anything else is labels."""
    common = {"flow": flow, "open": False}
    if places.dtype.kind in "Mm":
        tick = TICKS[np.datetime_data(places.dtype)[0]]
        return common | {"edges": places, "tick": tick, "duration": places.dtype.kind == "m"}
    kind = TYPES[places.dtype.kind]
    return common | {"categories": places, "category_type": kind, "grows": not flow, "added": 0}


@pytest.fixture
def result(tmp_path):
    """Writes an .npz as docs/formats.md describes it. The counts are 1, 2, 3... unless given."""

    def write(*axes, counts=None, flow=False, name="r.npz", **changes):
        axes = [np.asarray(places) for places in axes]
        is_time = [places.dtype.kind in "Mm" for places in axes]
        cells = np.prod([len(places) - time + 2 * flow for places, time in zip(axes, is_time)])
        counts = np.asarray(np.arange(1, cells + 1) if counts is None else counts, np.uint64)
        arrays = dict.fromkeys(FLAGS.split(), False) | {"flow": flow, "derived": True}
        arrays |= {f"rows_{fate}": 0 for fate in ("outside", "missing", "rejected")}
        arrays |= {"rows_in_range": counts.sum(), "raw_count": counts.reshape(-1, 1)}
        arrays |= {"format_version": 2, "statistic": "none", "names": list("abcd"[: len(axes)])}
        arrays["axis_kinds"] = ["time" if time else "category" for time in is_time]
        for index, places in enumerate(axes):
            arrays |= {f"{key}_{index}": value for key, value in axis_arrays(places, flow).items()}
        np.savez(tmp_path / name, **arrays | changes)
        return name

    return write


def times(start, step, count, unit="s"):
    return (np.datetime64(start) + np.timedelta64(*step) * np.arange(count + 1)).astype(
        f"M8[{unit}]"
    )


@pytest.mark.parametrize(
    ("places", "printed"),
    [
        (["b", "", "x,y"], ["b", '""', '"x,y"']),
        ([-(2**63) + 1, 5], ["-9223372036854775807", "5"]),
        ([True, False], ["True", "False"]),
        ([-0.5, 1e300], ["-0.5", "1e+300"]),
        (times("2024-02-28", (1, "D"), 2), ["2024-02-28,2024-02-29", "2024-02-29,2024-03-01"]),
        (times("1969-12-31T23", (1, "h"), 1), ["1969-12-31T23:00:00,1970-01-01T00:00:00"]),
        (
            times("2024-05-01", (1, "ns"), 1, "ns"),
            ["2024-05-01T00:00:00.000000000,2024-05-01T00:00:00.000000001"],
        ),
        (
            np.array([-250, 0, 91_800_000], "m8[ms]"),
            ["-PT0.25S,PT0S", "PT0S,P1DT1H30M"],
        ),
    ],
)
def test_an_axis_in_csv_and_in_an_npz(clhist, result, tmp_path, places, printed):
    run = clhist("show", result(places), "-o", "again.npz", "--format", "csv")
    is_time = np.asarray(places).dtype.kind in "Mm"
    header = "a_lo,a_hi,count" if is_time else "a,count"
    assert run.out.splitlines() == [header, *(f"{p},{i + 1}" for i, p in enumerate(printed))]
    saved = np.load(tmp_path / "again.npz")["edges_0" if is_time else "categories_0"]
    np.testing.assert_array_equal(saved, places, strict=True)


def test_flow_bins_in_csv(clhist, result):
    name = result(["x"], times("2024-01-01", (1, "D"), 1), flow=True)
    assert clhist("show", name).out.splitlines()[1:] == [
        "x,-inf,2024-01-01,4",
        "x,2024-01-01,2024-01-02,5",
        "x,2024-01-02,inf,6",
        ",-inf,2024-01-01,7",
        ",2024-01-01,2024-01-02,8",
        ",2024-01-02,inf,9",
    ]


def test_merging_unites_labels(clhist, result):
    days = times("2024-01-01", (1, "D"), 2)
    first = result(["b", "d"], days, added_0=2)
    clhist("show", result(["a", "d"], days, name="more.npz", added_0=2), "-o", "more.json")
    run = clhist("merge", first, "more.json", "--rebin", "b=2")
    assert run.column("a", str) == ["a", "b", "d"]
    assert run.counts == [3, 3, 14]
    assert set(run.column("b_hi", str)) == {"2024-01-03"}
    assert clhist("merge", first, "more.json", "--project", "b").counts == [8, 12]
    assert clhist("show", first, "--project", "a", "--fraction").column("fraction") == [0.3, 0.7]
    assert clhist("show", first, "--rebin", "2").counts == [3, 7]
    assert "'a' has categories" in clhist("show", first, "--rebin", "a=2", status=2).err
    assert "cannot merge" in clhist("merge", first, result([1], days, name="n.npz"), status=1).err


def test_labels_stay_text(clhist, result, tmp_path):
    labels = ["=SUM(A1)", "-1+1", "<script>&", "\x1b[31m\u202e", 'a"\nb', "inf", "1e5"]
    name = result(labels, label_0="</svg>\x07")
    run = clhist("show", name, "-or.json", "-or.svg", "--format", "csv")
    shown = ["<script>&", "\\x1b[31m\\u202e", 'a"\\x0ab', "inf", "1e5"]
    assert run.column("a", str) == ["'=SUM(A1)", "'-1+1", *shown]
    text = (tmp_path / "r.json").read_text("ascii")
    assert "<" not in text
    assert json.loads(text)["histogram"]["axes"][0]["categories"] == labels
    assert "script" not in ElementTree.tostring(
        ElementTree.parse(tmp_path / "r.svg").getroot(), "unicode"
    )
    chart = clhist("show", name, "--format", "chart", env=UTF8).out.splitlines()
    assert chart[0] == "count by </svg>\\x07"
    assert [line.split()[0] for line in chart[3:]] == shown


@pytest.mark.parametrize(
    ("places", "changes", "cause"),
    [
        (["a", "a"], {}, "not a valid saved result"),
        (["b", "a"], {"added_0": 2}, "not a valid saved result"),
        (["a"], {"added_0": 2}, "not a valid saved result"),
        (["a"], {"category_type_0": "integer"}, "'categories_0' has the wrong type"),
        (["a"], {"category_type_0": "colour"}, "'colour'"),
        (["a"], {"categories_0": np.frombuffer(b"a", np.uint8)}, "not text"),
        (["a"], {"format_version": 1}, "version 1 has no category axes"),
        (np.array([2, 1], "M8[s]"), {}, "not a valid saved result"),
        (np.array([1, 2], "M8[s]"), {"tick_0": 0}, "not a valid saved result"),
        (np.array([1, 2], "M8[s]"), {"duration_0": True}, "wrong type"),
        (np.array([1, 2], "M8[s]"), {"step_0": "1" * 40}, "not a step"),
    ],
)
def test_a_wrong_axis_is_refused(clhist, result, places, changes, cause):
    assert cause in clhist("show", result(places, **changes), status=1).err


def test_labels_that_are_not_utf8_keep_their_bytes(clhist, result):
    name = result(["a", "b"], categories_0=np.frombuffer(b"\xe9\0\xe8\0", np.uint8))
    clhist("show", name, "-o", "again.npz")
    assert clhist("show", "again.npz").column("a", str) == ["\\xe9", "\\xe8"]
    assert "not UTF-8" in clhist("show", name, "-o", "r.json", status=2).err


def test_the_edges_decide_over_a_wrong_step(clhist, result):
    name = result(np.array([0, 2**28], "m8[ns]"), step_0="1ns")
    assert clhist("show", name).counts == [1]


def test_json_refuses_times_that_its_edges_cannot_tell_apart(clhist, result):
    name = result(times("2024-05-01", (1, "ns"), 3, "ns"))
    assert ".npz" in clhist("show", name, "-o", "r.json", status=2).err


def chart(clhist, name):
    return clhist("show", name, "--format", "chart", env=UTF8).out.splitlines()


def test_a_chart_lists_the_largest_of_many_categories(clhist, result):
    counts = np.random.default_rng(1).permutation(200)
    lines = chart(clhist, result([f"{'long ' * 20}{i}" for i in range(200)], counts=counts))
    assert lines[0] == "count by a (the 20 largest of 200)"
    assert [int(line.split()[-3]) for line in lines[1:]] == list(np.argsort(-counts)[:20])
    assert max(map(len, lines)) < 80


def test_wide_characters_line_up_in_a_chart(clhist, result):
    assert [line.index("│") for line in chart(clhist, result(["東京", "Oslo"]))[1:]] == [6, 8]


@pytest.mark.parametrize(
    ("edges", "ticks", "title"),
    [
        (times("1990-01", (12, "M"), 30), "1990 1995 2000 2005 2010 2015 2020", "a"),
        (times("2024-01-01", (1, "D"), 366), "2024-01 2024-03 2024-05 2024-07", "a"),
        (times("2024-05-01", (1, "D"), 30), "2024-05-06 2024-05-13 2024-05-20 2024-05-27", "a"),
        (times("2024-05-01T18", (20, "m"), 36), "18:00 20:00 22:00 2024-05-02 02:00", "a"),
        (times("2024-05-01T10", (1, "m"), 30), "10:00 10:05 10:10", "a on 2024-05-01"),
        (np.arange(0, 3601 * 2, 200).astype("m8[s]"), "0 30min 1h 1h 30min 2h", "a"),
    ],
)
def test_times_are_marked_at_round_places(clhist, result, edges, ticks, title):
    *_, marks, name = chart(clhist, result(edges))
    assert " ".join(marks.split()).startswith(ticks)
    assert name.strip() == title


def test_each_category_has_a_bar_of_its_height(clhist, result, tmp_path):
    clhist("show", result(["a", "b"], flow=True, counts=[0, 4, 1, 2]), "-o", "p.png")
    pixels = np.asarray(Image.open(tmp_path / "p.png").convert("RGB"))
    heights = (pixels == (0xA9, 0xCB, 0xEA)).all(axis=2).sum(axis=0)
    middles = np.linspace(*np.flatnonzero(heights)[[0, -1]], 7)[1::2].astype(int)
    assert heights[middles] / heights.max() == pytest.approx([1, 0.25, 0.5], abs=0.01)


def test_the_error_bar_of_a_mean_is_shown_whole(clhist, tmp_path):
    storage = {"type": "mean", "counts": [4], "values": [100], "variances": [400]}
    axis = {"type": "category_str", "categories": ["a"], "flow": False}
    document = {"uhi_schema": 1, "axes": [axis], "storage": storage}
    clhist("show", "-", "-o", "p.png", stdin=json.dumps(document))
    pixels = np.asarray(Image.open(tmp_path / "p.png").convert("RGB"))
    level = np.flatnonzero((pixels == (0x1F, 0x5A, 0x96)).all(axis=2).any(axis=1)).mean()
    top, *_, bottom = np.flatnonzero((pixels.max(axis=2) < 128).sum(axis=1) > 1000)
    assert level == pytest.approx((top + bottom) / 2, abs=3)


NONE = np.array([], "U1")
MANY = [f"a rather long label with the number {i}" for i in range(200)]
DAYS = times("2024-01-01", (1, "D"), 3)
ALL_TIME = np.array([-(2**63) + 1, 0, 2**63 - 1])


@pytest.mark.parametrize(
    "axes",
    [
        [NONE],
        [DAYS, NONE],
        [NONE, DAYS, NONE],
        [MANY, ["one"]],
        [ALL_TIME.astype("M8[s]"), ALL_TIME.astype("m8[ns]")],
        [DAYS, [True], MANY],
        [["a"], DAYS, [1, 2], NONE],
    ],
)
def test_awkward_shapes_are_drawn(clhist, result, tmp_path, axes):
    run = clhist("show", result(*axes), "-o", "p.pdf", "--format", "chart", env=UTF8)
    is_empty = any(len(places) == 0 for places in axes)
    assert (run.out == "no rows in range\n") == is_empty
    assert (tmp_path / "p.pdf").stat().st_size > 1000
