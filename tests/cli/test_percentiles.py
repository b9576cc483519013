"""Percentiles, and bins that suit the data."""

import numpy as np
import pytest

RANDOM = np.random.default_rng(16)
X, Y = RANDOM.normal(size=3000), RANDOM.lognormal(size=3000)
Y[::11] = np.nan
KINDS = RANDOM.choice(["b", "a", "c"], 3000)
TABLE = "x,y,kind\n" + "".join(f"{x},{y},{kind}\n" for x, y, kind in zip(X, Y, KINDS))


def lines(values):
    return "x\n" + "".join(f"{value}\n" for value in values)


def edges(run):
    return [*run.column("x_lo"), run.column("x_hi")[-1]]


@pytest.mark.parametrize("device", ["host", "serial"])
def test_stats_of_a_pipe_have_numpys_percentiles(clhist, device):
    options = "-c", "x,y", "--where", "x=-1:", "--check", "--device", device
    run = clhist("stats", "-", "-p", "50,99.9", "-p", "0", *options, stdin=TABLE)
    assert run.rows[0][-4:] == ["norm_max", "p50", "p99.9", "p0"]
    for p in (50, 99.9, 0):
        assert run.column(f"p{p}") == [np.nanpercentile(it[X >= -1], p) for it in (X, Y)]


def test_wide_integers_keep_their_digits_and_files_may_differ_in_type(clhist, tmp_path):
    run = clhist("stats", "-", "-p", "50", stdin=lines([2**62 + 1, 2**62 + 3, 5]))
    assert run.column("p50", int) == [2**62 + 1]
    np.save(tmp_path / "a.npy", np.array([1, 2], "i2"))
    np.save(tmp_path / "b.npy", np.array([2.5, 9], "f4"))
    assert clhist("stats", "a.npy", "b.npy", "-p", "50").column("p50") == [2.25]


@pytest.mark.parametrize("more", [[], ["--sparse", "--check"], ["--flow"]])
def test_a_percentile_in_each_bin(clhist, more):
    options = "-c", "x", "--edges", "-1,0,2", "--stat", "p90", "--value-column", "y"
    limits = [-np.inf, -1, 0, 2, np.inf] if "--flow" in more else [-1, 0, 2]
    bins = np.digitize(X, limits)
    expected = [np.nanpercentile(Y[bins == i], 90) for i in range(1, len(limits))]
    assert clhist("-", *options, *more, stdin=TABLE).column("p90") == expected


def test_medians_by_text_are_saved_and_shown_but_not_combined(clhist):
    options = "-c", "kind", "--stat", "median", "--value-column", "y"
    clhist("-", *options, "-o", "m.npz", stdin=TABLE)
    expected = [np.nanquantile(Y[kind == KINDS], 0.5) for kind in "abc"]
    assert clhist("show", "m.npz").column("median") == expected
    assert "from all the rows at once" in clhist("merge", "m.npz", "m.npz", status=1).err

    options = "-c", "x,kind", "-b", "2", "--stat", "p99.9", "--value-column", "y"
    printed = clhist("-", *options, "-o", "p.npz", "--format", "csv", stdin=TABLE).out
    assert "p99.9" in printed
    assert clhist("show", "p.npz").out == printed
    for step in ("--project=x", "--rebin=x=2"):
        assert "from all the rows at once" in clhist("show", "p.npz", step, status=2).err


def test_show_estimates_from_the_bins(clhist):
    clhist("-", "-b", "4", "-r", "0:8", "-o", "h.npz", stdin=lines([1, 1, 1, 7]))
    run = clhist("show", "h.npz", "-p", "37.5,100")
    assert run.rows == [["column", "p37.5", "p100"], ["x", "1", "8"]]


def test_edges_at_multiples_of_a_width(clhist):
    run = clhist("-", "--bin-width", "0.1", stdin=lines([0.1, 0.3, 0.3, 0.4]))
    assert (edges(run), run.counts) == ([0.1, 0.2, 0.3, 0.4, 0.5], [1, 0, 2, 1])
    assert edges(clhist("-", "--bin-width", "x=5", "-r", "-3:10", stdin=lines([1]))) == [
        -5,
        0,
        5,
        10,
    ]
    times = lines(["2024-05-01T10:20", "2024-05-01T10:40", "2024-05-01T12:00"])
    assert clhist("-", "-c", "x", "--bin-width", "1h", stdin=times).counts == [2, 0, 1]


def test_a_comb_is_named_and_auto_mends_it(clhist):
    assert "-b auto" in clhist("-", stdin=lines(range(100))).err
    assert "warning" not in clhist("-", "-b", "64", stdin=lines(range(100))).err
    assert "warning" not in clhist("-", "-c", "x", stdin=TABLE).err
    run = clhist("-", "-b", "auto", stdin=lines(range(100)))
    assert (edges(run), run.counts) == (list(range(0, 101, 10)), [10] * 10)
    assert "warning" not in run.err
    dice = lines(np.tile([1.0, 2, 3, 4, 5, 6], 500))
    assert clhist("-", "-b", "auto", stdin=dice).counts == [500] * 6


def test_outliers_are_named_and_percentile_limits_mend_them(clhist):
    values = np.append(X, 1e6)
    assert "-r 1%:99%" in clhist("-", stdin=lines(values)).err
    run = clhist("-", "-r", "1%:99%", stdin=lines(values))
    assert edges(run)[::64] == np.percentile(values, [1, 99]).tolist()
    assert "warning" not in run.err
    assert edges(clhist("-", "-r", "0:50%", "-b", "int", stdin=lines(range(4))))[-1] == 2.5


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("stats - -p 101", "from 0 to 100"),
        ("stats - -p 50 --axis 0", "not for --axis"),
        ("- -c x -r 99%:1%", "LO is above HI"),
        ("- -c x -r 100:1%", "above HI"),
        ("- -c x --bin-width 0", "above zero"),
        ("- -c x --bin-width 1e-12", "--bin-width"),
        ("- -c y --bin-width 1 --log-bins y", "both --bin-width and"),
        ("- -c y -b auto --log-bins y", "both --bins auto and"),
        ("- -c x --stat p101 --value-column y", "p99"),
        ("- -c x --stat median --value-column y --weight-column y", "weights"),
        ("--data 10 -b auto", "need a file"),
    ],
)
def test_mistakes_are_named(clhist, options, words):
    assert words in clhist(*options.split(), stdin=TABLE, status=2).err
