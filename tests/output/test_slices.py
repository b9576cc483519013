"""--slice and --scale, beside NumPy."""

import numpy as np
import pytest

BINS = ["-c", "x", "-b", "10", "-r", "-1:1"]
EDGES = np.linspace(-1, 1, 11)


@pytest.fixture
def counts(events):
    return np.histogram(events["x"], EDGES)[0]


@pytest.mark.parametrize(
    ("limits", "first", "end"),
    [
        ("x=-0.4:0.6", 3, 8),  # the edges are -0.3999999999999999 and 0.6000000000000001
        ("x=-0.5:0.5", 3, 7),
        ("x=0:", 5, 10),
        ("x=:0", 0, 5),
        ("-9:9", 0, 10),
        ("x=0.1", 5, 6),
        ("x=1", 9, 10),
    ],
)
def test_a_slice_keeps_whole_bins(clhist, counts, limits, first, end):
    run = clhist("events.csv", *BINS, "--slice", limits)
    assert run.counts == counts[first:end].tolist()
    assert run.column("x_lo") == pytest.approx(EDGES[first:end])
    assert f"the slice has {counts[first:end].sum()} of the {counts.sum()} rows" in run.err


def test_flow_bins_take_what_is_cut_off(clhist, events):
    run = clhist("events.csv", *BINS, "--flow", "--slice", "0:0.4")
    assert run.counts == np.histogram(events["x"], [-np.inf, 0, 0.2, 0.4, np.inf])[0].tolist()


@pytest.mark.parametrize("source", ["events.csv", "show events.npz", "merge a.npz b.npz"])
def test_slice_and_scale_come_before_the_other_steps(clhist, counts, source):
    for name in ("events", "a", "b"):
        clhist(f"{name}.csv", *BINS, "-o", f"{name}.npz")
    start = [*source.split(), *(BINS if source.endswith(".csv") else []), "--slice", "x=-0.4:0.8"]
    pairs = counts[3:9].reshape(3, 2).sum(axis=1)
    run = clhist(*start, "--rebin", 2, "--scale", "-2.5")
    assert run.column("sum") == (-2.5 * pairs).tolist()
    assert run.column("variance") == (6.25 * pairs).tolist()
    assert clhist(*start, "--fraction").column("fraction") == pytest.approx(
        counts[3:9] / pairs.sum()
    )


def test_a_scaled_slice_is_saved(clhist, counts):
    clhist("events.csv", *BINS, "--slice", "0:", "--scale", "1/3", "-o", "r.npz")
    assert clhist("show", "r.npz").column("sum") == (counts[5:] / 3).tolist()


def test_scaled_weights_keep_their_relative_errors(clhist, events):
    run = clhist("events.csv", *BINS, "--weight-column", "w", "--variance", "--scale", 3)
    for column, power in (("sum", 1), ("variance", 2)):
        expected = np.histogram(events["x"], EDGES, weights=(3 * events["w"]) ** power)[0]
        assert run.column(column) == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("storage", [[], ["--sparse"]])
def test_one_bin_takes_its_axis_away(clhist, events, storage):
    options = ["-c", "x,y", "-b", 4, "-r", "-1:1", *storage]
    run = clhist("events.csv", *options, "--slice", "x=0.2", "--slice", "y=0:")
    grid = np.histogram2d(events["x"], events["y"], 4, [(-1, 1)] * 2)[0]
    assert run.rows[0] == ["y_lo", "y_hi", "count"]
    assert run.counts == grid[2, 2:].tolist()


@pytest.mark.parametrize(
    ("labels", "kept"), [("1", [1]), ("1.0", [1]), ("3,-2", [3, -2]), ("0:2", [0, 1, 2])]
)
def test_groups_are_picked_by_label(clhist, events, labels, kept):
    run = clhist("events.csv", *BINS, "--by", "n", "--slice", f"n={labels}")
    expected = [np.histogram(events["x"][events["n"] == n], EDGES)[0] for n in kept]
    assert run.counts == np.ravel(expected).tolist()
    assert ("n" in run.rows[0]) == (len(kept) > 1)


def test_a_label_may_hold_a_comma(clhist):
    run = clhist("-", "-c", "t", "--slice", "t=a,b", stdin='t\na\nb\n"a,b"\n"a,b"\n')
    assert run.rows[1:] == [["a,b", "2"]]


def test_times_are_sliced_by_date(clhist):
    table = "t\n" + "".join(f"2024-02-{day}T12:00\n" * (day - 25) for day in range(26, 30))
    options = ["-c", "t", "--bin-width", "1d", "--slice", "t=2024-02-27:2024-02-29"]
    assert clhist("-", *options, stdin=table).counts == [2, 3]


@pytest.mark.usefixtures("events")
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--slice 0.1:0.3", "no bin of 'x' lies wholly within 0.1:0.3; it has 10 from -1 to 1"),
        ("--slice 7", "no bin of 'x' holds 7"),
        ("--slice x=a:b", "'a:b' is not a range of 'x'"),
        ("--slice y=0:1", "'y' is not an axis"),
        ("--slice x=0: --slice x=:1", "'x' is named twice"),
        ("--by n --slice 0:1", "name the axis"),
        ("--by n --slice n=9", "'n' has no label '9'; it has '-2', '-1', '0', '1', '2', '3'"),
        ("--by n --slice n=2,1,2", "'2' is named twice"),
        ("--scale two", "'two' is not a number"),
        ("--scale 1/0", "'1/0' is not a finite number"),
        ("--scale 2 --stat mean --value-column y", "for counts and sums, not for a mean"),
    ],
)
def test_refusals(clhist, tmp_path, options, message):
    run = clhist("events.csv", *BINS, *options.split(), "-o", "r.csv", status=2)
    assert message in run.err
    assert not (tmp_path / "r.csv").exists()
