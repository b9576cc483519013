"""The numbers behind --ratio and --separately, and several results in show."""

import numpy as np
import pytest

BINS = ["-c", "x", "-b", "4", "-r", "-1:1"]
EDGES = np.linspace(-1, 1, 5)
GROUPS = range(-2, 4)


def sums(events, rows, weights=1.0):
    weights = np.broadcast_to(weights, len(events["x"]))
    return np.histogram(events["x"][rows], EDGES, weights=weights[rows])[0]


def assert_ratios(run, values, variances):
    """For series in rows, of which the first is the divisor."""
    values, variances = np.array(values), np.array(variances)
    ratios = values[1:] / values[0]
    relative = variances / values**2
    for name, expected in {
        "ratio": ratios,
        "ratio_variance": ratios**2 * (relative[1:] + relative[0]),
    }.items():
        got = np.reshape(run.column(name), values.shape)
        assert np.isnan(got[0]).all()
        np.testing.assert_allclose(got[1:], expected, rtol=1e-10)


@pytest.fixture
def save(clhist, events):
    def both(*options):
        for name in "ab":
            clhist(f"{name}.csv", *BINS, *options, "-o", f"{name}.npz")
        return [np.arange(len(events["x"])) < 250, np.arange(len(events["x"])) >= 250]

    return both


def test_counts_are_their_own_variances(clhist, events, save):
    counts = [sums(events, rows) for rows in save()]
    assert_ratios(clhist("show", "a.npz", "b.npz", "--ratio"), counts, counts)
    assert_ratios(clhist("show", "a.npz", "b.npz", "--ratio", "--scale", 7), counts, counts)


def test_weights_need_their_variances(clhist, events):
    options = ["events.csv", *BINS, "--by", "n", "--weight-column", "w", "--ratio"]
    values, variances = (
        [sums(events, events["n"] == n, events["w"] ** power) for n in GROUPS] for power in (1, 2)
    )
    assert_ratios(clhist(*options, "--variance"), values, variances)
    assert clhist(*options).rows[0][-2:] == ["sum", "ratio"]


def test_means_have_their_standard_errors(clhist, events, save):
    parts = save("--stat", "mean", "--value-column", "w", "--variance")
    bins = np.digitize(events["x"], EDGES)
    cells = [[events["w"][rows & (bins == i)] for i in range(1, 5)] for rows in parts]
    assert_ratios(
        clhist("show", "a.npz", "b.npz", "--ratio"),
        [[cell.mean() for cell in part] for part in cells],
        [[cell.var(ddof=1) / len(cell) for cell in part] for part in cells],
    )


def test_separately_gives_each_group_its_own_total(clhist, events):
    counts = np.array([sums(events, events["n"] == n) for n in GROUPS])
    totals = counts.sum(axis=1, keepdims=True)
    start = ["events.csv", *BINS, "--by", "n"]
    for option, column, expected in (
        ("--fraction", "fraction", counts / totals),
        ("--density", "density", counts / totals / 0.5),
        ("--cumulative", "count", counts.cumsum(axis=1)),
    ):
        run = clhist(*start, option, "--separately")
        assert run.column(column) == pytest.approx(expected.ravel())
    together = clhist(*start, "--fraction")
    assert together.column("fraction") == pytest.approx(counts.ravel() / counts.sum())
    assert "--separately takes each by itself" in together.err
    run = clhist(*start, "--fraction", "--separately", "--ratio")
    assert_ratios(run, counts / totals, counts / totals**2)


def test_a_variation_is_divided_within_its_group_and_has_no_error(clhist, events):
    options = ["--by", "n", "--variations", "w,z", "--variance", "--ratio"]
    run = clhist("events.csv", *BINS, *options)
    assert run.rows[0] == ["n", "variation", "x_lo", "x_hi", "sum", "variance", "ratio"]
    for n, (_, got) in zip(GROUPS, np.reshape(run.column("ratio"), (6, 2, 4)), strict=True):
        rows = events["n"] == n
        assert got == pytest.approx(
            sums(events, rows, events["z"]) / sums(events, rows, events["w"])
        )


@pytest.mark.parametrize("options", ["-c t", "-c x -b 1 -r 0:2 --by t", "-c t --sparse"])
def test_results_are_matched_by_label(clhist, options):
    for name, labels in {"a": "ppqqqq", "b": "oqqp"}.items():
        table = "t,x\n" + "".join(f"{text},1\n" for text in labels)
        clhist("-", *options.split(), "-o", f"{name}.npz", stdin=table)
    run = clhist("show", "a.npz", "b.npz", "--ratio")
    rows = zip(
        run.column("result", str), run.column("t", str), run.column("ratio", str), strict=True
    )
    assert {text: ratio for name, text, ratio in rows if name == "b"} == {
        "o": "nan",
        "p": "0.5",
        "q": "0.5",
    }


def test_there_is_no_ratio_to_nothing(clhist):
    table = "g,x\na,0\nb,1\n"
    run = clhist("-", "-c", "x", "-b", "int", "--by", "g", "--ratio", stdin=table)
    assert run.column("ratio", str)[2:] == ["0", "nan"]


@pytest.mark.parametrize(
    ("arguments", "labels"),
    [
        ("a.npz b.npz", ["a", "b"]),
        ("a.npz ./a.npz", ["a.npz", "./a.npz"]),
        ("a.npz b.npz --label p,q", ["p", "q"]),
        ("a.npz b.npz --label p,1 --label q,2", ["p,1", "q,2"]),
    ],
)
def test_what_results_are_called(clhist, save, arguments, labels):
    save()
    assert clhist("show", *arguments.split()).column("result", str)[::4] == labels


@pytest.mark.parametrize(
    ("other", "arguments", "status", "message"),
    [
        ("-c x", "--label p", 2, "give one for each result, so 2, not 1"),
        ("-c x", "-o r.npz", 2, "holds one result, not 2; clhist merge adds several"),
        ("-c x", "--ratio", 1, "a and c have no ratio, since their edges or flow bins differ"),
        ("-c x -r 5:6", "--slice :1", 2, "c: --slice: no bin of 'x'"),
        ("-c x,y", "", 1, "cannot compare a and c: they have 1 and 2 axes"),
        ("-c n --unique", "", 1, "'x' has bins of numbers, and 'n' has distinct values"),
    ],
)
def test_results_that_are_refused(clhist, save, other, arguments, status, message):
    save()
    clhist("b.csv", *other.split(), "-o", "c.npz")
    assert message in clhist("show", "a.npz", "c.npz", *arguments.split(), status=status).err


@pytest.mark.usefixtures("events")
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-c x --ratio", "--ratio needs something to compare"),
        ("-c x,y --by n --ratio", "of one axis, not 2; --project or --slice leaves fewer"),
        ("-c x --by n --density --separately -o r.npz", "cannot keep --separately"),
    ],
)
def test_options_that_are_refused(clhist, options, message):
    assert message in clhist("events.csv", *options.split(), status=2).err


def test_the_limit_on_series(clhist):
    def run(groups, status):
        table = "g,x\n" + "".join(f"{group},1\n" for group in range(groups))
        return clhist("-", "-c", "x", "-b", 1, "--by", "g", "--ratio", stdin=table, status=status)

    assert run(1000, 0).column("ratio")[1:] == [1] * 999
    assert "at most 1000 groups or results can be compared, not 1001" in run(1001, 1).err
