"""Legends, labels, ratio panels and sizes. Words are read from PDF, since an SVG has outlines."""

import csv
import io
import itertools
import re
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

BLUE, ORANGE, GREEN = (0x00, 0x72, 0xB2), (0xD5, 0x5E, 0x00), (0x00, 0x9E, 0x73)
SIDES = ("xMin", "yMin", "xMax", "yMax")
WINDOW = {"LC_ALL": "C.UTF-8", "COLUMNS": 60, "LINES": 20}
LONG = (
    "Laboratory of the northern coastal region, station {}, second survey of the season, corrected"
)


def table(rows, header=("g", "x", "y")):
    text = io.StringIO()
    csv.writer(text).writerows([header[: len(rows[0])], *rows])
    return text.getvalue()


def groups(names):
    """Each has one row more than the one before."""
    return table([(name, row % 5, row % 3) for i, name in enumerate(names) for row in range(i + 5)])


@pytest.fixture
def words(clhist, tmp_path):
    """A picture's text, as it was drawn. No word of it may touch another, or leave the page."""

    def draw(options, rows, *more):
        clhist(*options.split(), "-", *more, "-o", "p.pdf", stdin=rows)
        read = ["pdftotext", tmp_path / "p.pdf", "-"]
        page = ElementTree.fromstring(subprocess.check_output([*read, "-bbox"])).find(".//{*}page")
        boxes = np.array([[float(word.get(side)) for side in SIDES] for word in page])
        # A word's box is that of its line, which is taller than its letters.
        boxes += np.outer(np.minimum(*(boxes[:, 2:] - boxes[:, :2]).T), [0.15, 0.15, -0.15, -0.15])
        assert (boxes >= 0).all()
        assert (boxes[:, 2:] <= [float(page.get("width")), float(page.get("height"))]).all()
        before = (boxes[:, None, :2] < boxes[None, :, 2:]).all(axis=2)
        touching = np.argwhere(np.triu(before & before.T, 1))
        assert [(page[i].text, page[j].text) for i, j in touching] == []
        return " ".join(subprocess.check_output([*read, "-raw"], text=True).split())

    return draw


@pytest.fixture
def pixels(clhist, tmp_path):
    def draw(options, rows):
        clhist("-", *options.split(), "-o", "p.png", stdin=rows)
        return np.asarray(Image.open(tmp_path / "p.png").convert("RGB")).astype(int)

    return draw


@pytest.fixture
def chart(clhist):
    def draw(options, rows):
        out = clhist("-", *options.split(), "--format", "chart", stdin=rows, env=WINDOW).out
        assert max(map(len, out.splitlines())) < WINDOW["COLUMNS"]
        return "".join(line.rstrip() + "\n" for line in out.splitlines())

    return draw


def near(image, colour):
    return np.abs(image - colour).max(axis=2) < 50


def test_a_legend_names_each_group_in_its_colour(words, pixels):
    rows = table([("ant", 0), ("bee", 2), ("bee", 2), ("cat", 4), ("cat", 4), ("cat", 4)])
    assert "g ant bee cat" in words("-c x -b int --by g", rows)
    image = pixels("-c x -b int --by g", rows)
    samples, tops = [], []
    for colour in (BLUE, ORANGE, GREEN):
        lines = np.flatnonzero(near(image, colour).sum(axis=1) > 50)
        samples.append(np.flatnonzero(near(image, colour)[lines[0]])[0])
        tops.append(lines[lines > lines[0] + 9][0])
    assert samples == sorted(samples)
    assert np.diff(tops) == pytest.approx([(tops[2] - tops[0]) / 2] * 2, abs=2)
    assert tops[2] < tops[0]


def test_of_many_groups_the_largest_are_named(words, chart):
    rows = groups(f"s{i:03}" for i in range(200))
    named = [f"s{i}" for i in range(193, 200)]
    text = words("-c x -b 5 --by g", rows)
    assert re.findall(r"s\d+", text) == named
    assert "193 others" in text
    assert re.findall(r"s\d+", words("-c x -b 5 --by g --ratio", rows))[:7] == ["s000", *named[1:]]
    maps = words("-c x,y -b 3 --by g", rows)
    assert re.findall(r"g: s(\d+)", maps) == [str(i) for i in range(175, 200)]
    assert "the 25 largest of 200" in maps
    charts = chart("-c x,y -b 3 --by g", rows)
    assert re.findall(r"s\d+", charts) == named
    assert charts.startswith("the 7 largest of 200\n")


def test_ratios_and_their_errors_are_to_scale(pixels):
    counts = {"a": [400, 400, 100], "b": [200, 600, 100]}
    rows = [(g, x) for g, row in counts.items() for x, n in enumerate(row) for _ in range(n)]
    image = pixels("-c x -b int --by g --ratio", table(rows))
    panel = image[int(0.68 * len(image)) :]
    marks = ndimage.find_objects(ndimage.label(near(panel, ORANGE), np.ones((3, 3)))[0])
    low, high, level = (mark[0] for mark in sorted(marks, key=lambda mark: mark[1].start))
    unit = (low.start + low.stop - high.start - high.stop) / 2
    assert level.start + level.stop == pytest.approx(low.start + low.stop - unit, abs=3)
    for mark, a, b in zip((low, high, level), *counts.values(), strict=True):
        error = b / a * np.sqrt(1 / a + 1 / b)
        assert mark.stop - mark.start == pytest.approx(2 * error * unit, abs=4)


def test_a_small_ratio_of_few_rows_is_within_the_panel(words):
    rows = table([("a", 0), ("a", 1), ("b", 0)] * 900 + [("b", 1)] * 4)
    assert " 0.0 " in words("-c x -b int --by g --ratio", rows)


def test_ratios_far_apart_get_a_log_scale(chart):
    rows = table([("a", 0)] * 2000 + [("a", 1), ("b", 0)] * 40 + [("b", 1)] * 2000)
    lower = chart("-c x -b 20 --by g --ratio", rows).partition("ratio to a")[2]
    assert re.findall(r"(\S+) ┤", lower) == ["100", "1", "0.01"]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["data", "model"], "ratio to data"),
        ([0, 1], "ratio to g = 0"),
        ([LONG.format(0), "model"], "ratio to the first"),
        (["data"], "nothing to compare with"),
    ],
)
def test_the_ratio_panel_says_what_it_shows(words, names, expected):
    assert expected in words("-c x -b 5 --by g --ratio", groups(names))


@pytest.mark.parametrize(
    ("name", "options", "label"),
    [
        ("m", "-b 5 -r 0:10", "count per bin of 2"),
        ("m [GeV]", "-b 8 -r 0:9", "count per 1.125 GeV"),
        ("m (g)", "-b 3 -r 0:10", "count per 3.33 g"),
        ("m (g)", "-b 4 -r 0:10000 --rebin 2", "count per 5000 g"),
        ("m (after cuts)", "-b 5 -r 0:10", "count per bin of 2"),
        ("v [m/s]", "--density", "density [1/(m/s)]"),
        ("m [GeV]", "--edges 0,1,5", "count"),
        ("m [GeV]", "--cumulative", "cumulative count"),
        ("m", "-b 5 -r 0:10 --xlabel=M_Z --ylabel=Events", "Events"),
    ],
)
def test_the_vertical_label_has_the_width_and_unit(words, name, options, label):
    text = words(options, table([(1.5,), (2.5,)], [name]))
    assert re.search(rf" {re.escape(label)} [\d.]+ ", text)


@pytest.mark.parametrize(
    ("last", "options", "expected"),
    [
        ("2024-02-28T11:59", "--bin-width 1min", ["count per minute", "t on 2024-02-28", "10:00"]),
        ("2024-03-01T20:00", "--bin-width 1h", ["count per hour", "2024-02-29", "12:00"]),
        ("2024-02-29T07:00", "--bin-width 2h --rebin 3", ["count per 6 hours"]),
        ("2024-02-28T10:30", "--bin-width 30min --rebin 3", ["count per 1h 30min"]),
        ("2031-01-01T00:00", "--bin-width 1mo", ["count per month", "2026 2027"]),
    ],
)
def test_times_have_round_ticks(words, last, options, expected):
    text = words(f"-c t {options}", f"t\n2024-02-28T08:00\n{last}\n")
    assert [part for part in expected if part not in text] == []


@pytest.mark.parametrize(
    "options",
    ["-c x -b 5 --by g", "-c x -b 5 --by g --ratio --size 8.6x6cm", "-c x,y -b 3 --by g", "-c g"],
)
@pytest.mark.parametrize("count", [3, 14])
def test_long_labels_stay_different(words, options, count):
    text = words(options, groups(LONG.format(f"K{i:02}") for i in range(count)))
    assert sorted(re.findall(r"K(\d\d)", text)) == [f"{i:02}" for i in range(count)]


def test_a_label_that_fits_two_lines_is_whole(words):
    names = [f"{name} sandpiper (Calidris minuta)" for name in ("First", "Other", "Third")]
    assert " ".join(names) in words("-c g --size 8.6x6cm", groups(names))


def test_long_labels_stay_different_in_a_terminal(chart):
    rows = groups("é" * 60 + letter + "é" * 60 for letter in "ÄÖÜ")
    for options in ("-c g", "-c x -b 2 --by g", "-c x -b 40 --by g"):
        assert re.findall("[ÄÖÜ]", chart(options, rows)) == list("ÄÖÜ")


@pytest.mark.parametrize("options", ["-c g", "-c x -b 20 --by g", "-c x,y -b 3 --by g"])
def test_labels_stay_text(clhist, words, chart, tmp_path, options):
    shown = {"<b>&amp;": "<b>&amp;", "%s%n)\\": "%s%n)\\", "\x1b[1m": r"\x1b[1m", "Ωж": "Ωж"}
    rows = groups(shown)
    for text in (words(options, rows), chart(options, rows)):
        assert [label for label in shown.values() if label not in text] == []
        assert "\x1b" not in text
    clhist("-", *options.split(), "--title", "</svg><b>", "-o", "p.svg", stdin=rows)
    tags = {node.tag.partition("}")[2] for node in ElementTree.parse(tmp_path / "p.svg").iter()}
    assert "b" not in tags


@pytest.mark.parametrize(
    ("label", "warning"),
    [("\U0010fffd", "the font DejaVu Sans has no"), ("שלום", "from left to right")],
)
def test_text_that_cannot_be_set_is_reported_once(clhist, label, warning):
    run = clhist("-", "-c", "g", "-o", "p.png", stdin=groups([label, label * 2, "Ωж"]))
    assert run.err.count("warning") == run.err.count(warning) == 1


def test_a_chosen_font_is_the_one_that_is_used(clhist):
    options = "-c", "g", "-o", "p.png", "--font", "DejaVu Serif"
    run = clhist("-", *options, stdin=groups(["\U0010fffd"]))
    assert "the font DejaVu Serif has no" in run.err


@pytest.mark.parametrize("options", ["-r 7:8", "-r 7:8 --where x=9:"])
def test_no_rows_leave_the_axes_as_they_would_be(words, chart, options):
    options = f"-c x -b 2 --by g --ratio {options}"
    text = words(options, groups("ab"))
    assert "x count per bin of 0.5" in text
    assert text.endswith("no rows in range")
    assert chart(options, groups("ab")) == "no rows in range\n"


@pytest.mark.parametrize(
    ("size", "png", "points", "unit"),
    [
        ("100x100", (100, 100), (100, 100), "px"),
        ("1601x333", (1601, 333), (1601, 333), "px"),
        ("3x2in", (900, 600), (216, 144), "pt"),
        ("25.4mmx50.8mm", (300, 600), (72, 144), "pt"),
    ],
)
def test_a_size_is_kept_in_every_format(clhist, tmp_path, size, png, points, unit):
    outputs = itertools.chain(*(("-o", f"p.{kind}") for kind in ("png", "svg", "pdf")))
    clhist("-", "-c", "x", "--by", "g", "--ratio", "--size", size, *outputs, stdin=groups("ab"))
    assert Image.open(tmp_path / "p.png").size == png
    root = ElementTree.parse(tmp_path / "p.svg").getroot()
    assert (root.get("width"), root.get("height")) == tuple(f"{side}{unit}" for side in points)
    facts = subprocess.check_output(["pdfinfo", tmp_path / "p.pdf"], text=True)
    assert "{} x {} pts".format(*points) in facts


@pytest.mark.parametrize(
    ("size", "message"),
    [
        ("8x6", "from 100 to 8000 px; for print add cm, mm, in or pt"),
        ("8001x600", "from 100 to 8000 px"),
        ("70x5cm", "from 0.8467 to 67.73 cm"),
        ("800", "is not a size"),
        ("8cmx6in", "is not a size"),
    ],
)
def test_a_bad_size_is_refused(clhist, size, message):
    assert message in clhist("-", "--size", size, "-o", "p.png", stdin="1\n", status=2).err


def test_few_bins_are_columns_of_bars_in_a_terminal(chart):
    rows = table([("a", 0)] * 4 + [("a", 1)] * 2 + [("b", 0), ("b", 1)] * 4)
    assert chart("-c x -b int --by g --ratio", rows) == (
        "count by x and g [ratio to a]\n"
        "   a                      b\n"
        "0  4 │███████████▍        4 [1 +- 0.71] │███████████▍\n"
        "1  2 │█████▋               4 [2 +- 1.7] │███████████▍\n"
    )


def test_many_bins_are_symbols_in_a_terminal(chart):
    rows = table([("a", 0.5)] * 4 + [("b", 20.5)] * 2 + [("a", 39.5), ("b", 39.5)])
    lines = chart("-c x -b 40 -r 0:40 --by g", rows).splitlines()
    assert lines[-1] == "● a  × b  * several"
    left = lines[1].index("┤") + 1
    marks = [
        (mark[0], mark.start() - left)
        for mark in map(re.compile("[●×*]").search, lines[:-1])
        if mark
    ]
    assert marks == [("●", 0), ("×", 20), ("*", 39)]


def test_a_description_has_a_panel_for_each_column(words):
    rows = table(
        [("Dam", 1.5, "true", "", "2024-05-01")] * 3 + [("Mill", "oops", "false", "", "")],
        ["site", "depth", "wet", "spare", "day"],
    )
    drawn = words("describe --title Wells", rows)
    assert drawn.startswith("Wells site text Dam 3 Mill 1 depth number, 1 unreadable")
    assert "wet bool false 1 true 3 spare empty, 4 missing nothing to plot" in drawn
    assert "day time, 1 missing" in drawn


def test_a_wide_description_says_what_it_leaves_out(words):
    drawn = words(
        "describe", table([["a"] * 145, [""] * 145], [f"c{i}" for i in range(145)]), "--header"
    )
    assert drawn.startswith("the first 144 of 145 c0 ")
    assert "c143" in drawn
    assert "c144" not in drawn
