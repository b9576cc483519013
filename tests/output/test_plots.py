"""Pictures, measured by their pixels, and charts."""

import fcntl
import os
import pty
import re
import struct
import subprocess
import termios
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

pytestmark = pytest.mark.usefixtures("events")

FILL = (0xA9, 0xCB, 0xEA)
LINE = (0x1F, 0x5A, 0x96)
UTF8 = {"LC_ALL": "C.UTF-8", "COLUMNS": 80, "LINES": 24}

KINDS = [
    "-c x --variance --flow",
    "-c x -b 1",
    "-c x -b 30000 --log-scale",
    "-c x --where x=100:",
    "-c x --edges -inf,0,0,inf",
    "-c x --edges -inf,inf",
    "-c x -r -1.7e308:1.7e308",
    "-c x -r 0:1e-322 --density",
    "-c x --weight-column y --variance --sparse --cumulative",
    "-c x --unique --stat max --value-column y",
    "-c n --unique",
    "-c n --unique --where x=100:",
    "-c n,w -b int,9 --log-bins w --flow --log-scale",
    "-c x,y -b 20000 --sparse",
    "-c x,y -b 1 --where x=100: --log-scale",
    "-c x,y,z -b 3,3,60 --stat std --value-column w",
    "-c x,y,z,w -b 3",
]


@pytest.fixture
def picture(clhist, tmp_path):
    def draw(options, rows, header="x,y,z,w"):
        names = ",".join(header.split(",")[: len(rows[0])])
        table = "\n".join([names, *(",".join(map(str, row)) for row in rows)])
        clhist("-", *options.split(), "-o", "p.png", stdin=table)
        return np.asarray(Image.open(tmp_path / "p.png").convert("RGB")).astype(int)

    return draw


def patches(mask):
    """The large connected areas, from left to right, as (rows, columns) slices."""
    found = ndimage.find_objects(ndimage.label(mask)[0])
    return sorted((area for area in found if mask[area].sum() > 500), key=lambda a: a[1].start)


def coloured(pixels):
    return np.ptp(pixels, axis=2) > 40


def centre(pixels, area):
    return pixels[tuple((side.start + side.stop) // 2 for side in area)].tolist()


@pytest.mark.parametrize("options", KINDS)
def test_every_kind_is_drawn_and_fits_the_window(clhist, tmp_path, options):
    arguments = ["events.csv", *options.split(), "--format", "chart", "--title", "long " * 40]
    run = clhist(*arguments, "-o", "p.pdf", "-o", "p.svg", env=UTF8)
    assert (tmp_path / "p.pdf").read_bytes().rstrip().endswith(b"%%EOF")
    assert ElementTree.parse(tmp_path / "p.svg").getroot().tag.endswith("svg")
    small = clhist(*arguments, env={"LC_ALL": "C", "COLUMNS": 40, "LINES": 15})
    assert small.out.isascii()
    for chart, columns, rows in ((run.out, 80, 24), (small.out, 40, 15)):
        assert max(map(len, chart.splitlines())) < columns
        assert len(chart.splitlines()) <= rows - 2


@pytest.mark.parametrize(
    ("options", "samples", "width_ratio", "height_ratio"),
    [
        ("--edges 0,1,2,5", [0.5] * 2 + [3] * 8, 3, 4),
        ("-b 3 -r 1:1000 --log-bins x", [2] * 5 + [500] * 10, 1, 2),
        ("--edges 1,10,100,1000 --sparse", [2] * 5 + [500] * 10, 1, 2),
        ("-b 3 --log-scale", [0] + [1] * 8, 1, 4),  # from 0.5: one doubling, and four
    ],
)
def test_bars_are_to_scale(picture, options, samples, width_ratio, height_ratio):
    left, right = patches((picture(options, [[x] for x in samples]) == FILL).all(axis=2))
    for side, ratio in ((0, height_ratio), (1, width_ratio)):
        lengths = [bar[side].stop - bar[side].start for bar in (left, right)]
        assert lengths[1] / lengths[0] == pytest.approx(ratio, rel=0.03)


def test_an_error_bar_is_the_root_of_the_variance(picture):
    pixels = picture("-b 1 --variance", [[1]] * 16)
    rows, columns = patches((pixels == FILL).all(axis=2))[0]
    window = pixels[rows.start - 170 : rows.stop - 5, columns.start + 5 : columns.stop - 5]
    dark = np.flatnonzero((window.max(axis=2) < 80).any(axis=1))
    assert np.ptp(dark) / (rows.stop - rows.start) == pytest.approx(2 * 4 / 16, rel=0.03)


def test_one_full_bin_in_a_million_is_seen(picture):
    pixels = picture("-b 1000000 -r 0:1", [[0.25]])
    spike = np.abs(pixels - LINE).max(axis=2) < 30
    assert spike.sum(axis=0).max() > pixels.shape[0] / 2


def test_a_heat_map_has_x_across_and_y_upward(picture):
    pixels = picture("-b 3 -r 0:3", [[0, 2]] + [[2, 0]] * 9)
    few, many, key = patches(coloured(pixels))
    assert few[0].stop < many[0].start
    assert sum(centre(pixels, few)) < sum(centre(pixels, many))
    top = pixels[key[0].start + 1, key[1].start + 8]
    assert np.abs(top - centre(pixels, many)).max() < 6


def test_slices_share_one_colour_scale(picture):
    pixels = picture("-b 1,1,3 -r 0:3", [[0, 0, 0]] * 2 + [[0, 0, 1]] * 9 + [[0, 0, 2]] * 2)
    first, second, third = (centre(pixels, area) for area in patches(coloured(pixels))[:3])
    assert first == third != second


def test_four_axes_give_a_panel_for_each_and_for_each_pair(picture):
    pixels = picture("-c 1,2,3,4 -b 1", [[0, 0, 0, 0]])
    assert len(patches(coloured(pixels))) == 4 + 6 + 1


def test_a_short_chart_lists_its_bins(clhist):
    table = "x,w\n0,8\n1,-4\n2,0.1\n"
    options = ["-c", "x", "-b", "int", "--weight-column", "w", "--format", "chart"]
    assert clhist("-", *options, stdin=table, env={**UTF8, "COLUMNS": 30}).out == (
        "sum of w by x\n0    8 │       ████████████▌\n1   -4 │▐██████\n2  0.1 │       ▏\n"
    )


def test_a_long_chart_has_upright_bars(clhist):
    table = "x\n" + "0.5\n" * 4 + "10.5\n" * 2 + "19.5\n"
    window = {"LC_ALL": "C", "COLUMNS": 30, "LINES": 12}
    run = clhist("-", "-b", "20", "-r", "0:20", "--format", "chart", stdin=table, env=window)
    assert [line.rstrip() for line in run.out.splitlines()] == [
        "count",
        "4 +#",
        "  |#",
        "2 +#",
        "  |#         #",
        "0 +#         #        #",
        "  ++---------+--------+",
        "   0        10       20",
        "          x",
    ]


@pytest.mark.parametrize("columns", ["x", "x,y"])
@pytest.mark.parametrize(
    ("settings", "escape"),
    [
        ({}, "\x1b[38;5;"),
        ({"COLORTERM": "truecolor"}, "\x1b[38;2;"),
        ({"NO_COLOR": "1"}, None),
        ({"TERM": "dumb"}, None),
    ],
)
def test_a_terminal_gets_a_chart_of_its_size(build, tmp_path, columns, settings, escape):
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 18, 50, 0, 0))
    inherited = {k: v for k, v in os.environ.items() if k not in ("NO_COLOR", "COLORTERM")}
    command = [build / "clhist", "events.csv", "-c", columns, "-b", "40", "--device", "serial"]
    environment = inherited | {"TERM": "xterm", "LC_ALL": "C.UTF-8"} | settings
    shown = b""
    with subprocess.Popen(command, cwd=tmp_path, stdout=theirs, stderr=theirs, env=environment):
        os.close(theirs)
        while not shown.endswith(b"rejected\r\n"):
            shown += os.read(ours, 65536)
    os.close(ours)
    text = shown.decode()
    assert escape in text if escape else "\x1b" not in text
    lines = re.sub("\x1b[^m]*m", "", text).splitlines()
    assert 40 < max(map(len, lines[:-1])) < 50
    assert 12 < len(lines) < 18


@pytest.mark.parametrize("spike", [0, 900])
def test_a_thin_spike_at_either_end_is_clear_of_the_frame(picture, spike):
    pixels = picture("-b 5000", [(spike,)] * 70 + [(900 - spike,)] * 10)
    upper = pixels[len(pixels) // 3]
    blue = np.flatnonzero(np.ptp(upper, axis=1) > 90)
    assert len(blue) >= 2
    assert (upper[blue[0] - 4] > 220).all()
    assert (upper[blue[-1] + 4] > 220).all()


@pytest.mark.parametrize("repeats", [9, 60])
def test_a_long_label_is_wrapped_and_keeps_its_unit(clhist, tmp_path, repeats):
    name = "Start " + "of a long name " * repeats + "(furlongs)"
    clhist("-", "-o", "p.pdf", stdin=f"{name},y\n1.5,2\n")
    text = subprocess.check_output(["pdftotext", tmp_path / "p.pdf", "-"], text=True)
    assert "Start of" in text
    assert "(furlongs)" in text
    assert ("..." in text) == (repeats == 60)
