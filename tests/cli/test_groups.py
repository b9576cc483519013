"""--by, --variations and --and."""

import io
import shlex

import numpy as np
import pandas as pd
import pytest

ROWS = 3000
EDGES = np.linspace(-2, 2, 5)
BINS = "-b 4 -r -2:2"


@pytest.fixture(autouse=True)
def table(tmp_path):
    random = np.random.default_rng(18)
    made = pd.DataFrame(
        {
            "x": random.normal(size=ROWS),
            "y": random.normal(size=ROWS),
            "kind": random.choice(["pear", "NA", "fig, dried"], ROWS),
            "run": random.choice([2**60 + 1, 2**60 + 2, -3], ROWS),
            "dose": random.choice([0.5, 2, 10], ROWS),
            "flag": random.choice([True, False], ROWS),
            "up": random.integers(0, 9, ROWS),
            "down": random.integers(-8, 8, ROWS) / 4,
        }
    )
    made.to_csv(tmp_path / "in.csv", index=False)
    return made


@pytest.fixture
def frame_of(clhist):
    def run(options):
        text = clhist("in.csv", *shlex.split(options)).out
        return pd.read_csv(io.StringIO(text), keep_default_na=False)

    return run


@pytest.mark.parametrize("group", ["kind", "run", "dose", "flag"])
@pytest.mark.parametrize("extra", ["", "--sparse", "--device host --check"])
def test_each_group_has_its_own_histogram(frame_of, table, group, extra):
    found = frame_of(f"-c x --by {group} {BINS} {extra}")
    assert list(found.columns) == [group, "x_lo", "x_hi", "count"]
    assert list(found[group].unique()) == sorted(table[group].unique())
    for label, rows in table.groupby(group):
        assert list(found["count"][found[group] == label]) == list(np.histogram(rows.x, EDGES)[0])


def test_binning_options_do_not_count_the_groups_or_the_variations(frame_of):
    assert len(frame_of("-c x,y --by kind --variations up,down -b 2,5")) == 3 * 2 * 5 * 2
    assert len(frame_of("-c x,y --by kind")) == 3 * 64 * 64


def test_a_row_with_no_group_is_missing(clhist):
    run = clhist("-c", "x", "--by", "g", "-b", 1, stdin="x,g\n1,a\n2,\n3,b\n")
    assert run.out.splitlines()[1:] == ["a,1,3,1", "b,1,3,1"]
    assert "2 in range, 0 outside, 1 missing" in run.err


@pytest.mark.parametrize("column", ["up", "down", "kind"])
def test_distinct_values_are_counted_in_each_group(frame_of, table, column):
    found = frame_of(f"-c {column} --by flag --unique").set_index(["flag", column])["count"]
    assert found.to_dict() == table.groupby(["flag", column]).size().to_dict()


def test_a_median_in_each_group(frame_of, table):
    found = frame_of("-c x -b 1 --by kind --stat median --value-column y")
    assert list(found["median"]) == pytest.approx(list(table.groupby("kind").y.median()), rel=1e-12)


@pytest.mark.parametrize("extra", ["", "--exact", "--sparse", "--device host --check"])
def test_each_variation_weighs_the_same_rows(frame_of, table, extra):
    found = frame_of(f"-c x --variations up,down --variance {BINS} {extra}")
    assert list(found.columns) == ["x_lo", "x_hi", "variation", "sum", "variance"]
    assert list(found.variation[:2]) == ["up", "down"]
    for name, cells in found.groupby("variation"):
        assert list(cells["sum"]) == list(np.histogram(table.x, EDGES, weights=table[name])[0])
        squares = np.histogram(table.x, EDGES, weights=table[name] ** 2)[0]
        assert list(cells.variance) == list(squares)


def test_variations_count_each_row_once_and_have_no_flow_bins(clhist):
    run = clhist("in.csv", "-c", "x", "--variations", "up,down", "-b", 1, "--flow")
    assert f"{ROWS:,} rows: {ROWS:,} in range" in run.err
    assert len(run.out.splitlines()) == 1 + 3 * 2


def test_variations_weigh_a_statistic(frame_of, table):
    found = frame_of("-c x -b 1 --variations up,dose --stat mean --value-column y")
    means = [np.average(table.y, weights=table[name]) for name in ("up", "dose")]
    assert list(found["mean"]) == pytest.approx(means, rel=1e-12)


def test_jobs_with_groups_and_variations_merge(clhist, table, tmp_path):
    """The second job has a group that the first lacks."""
    table[table.kind != "pear"].to_csv(tmp_path / "a.csv", index=False)
    table[table.kind == "pear"].to_csv(tmp_path / "b.csv", index=False)
    roles = ["-c", "x", "--by", "kind", "--variations", "up,down"]
    clhist("a.csv", *roles, *BINS.split(), "-o", "a.npz")
    clhist("b.csv", *roles, "--like", "a.npz", "-o", "b.npz")
    assert clhist("merge", "a.npz", "b.npz").out == clhist("in.csv", *roles, *BINS.split()).out


HISTOGRAMS = [
    "-c x",
    "-c x,y -b 3 --where y=0: --weight-column up --variance",
    "-c x -b auto -r 5%:95% --by kind",
    "-c kind --stat median --value-column x",
    "-c run --unique",
    "-c y -b 5 --by run --variations up,down --exact",
    "-c x -b 3 --stat p90 --value-column y --where kind=pear",
    "-c r --by flag -b 8 --fraction",
]
SHARED = ["--define", "r=sqrt(x^2+y^2)"]


def together(extension):
    parts = [f"{each} -o {i}.{extension}" for i, each in enumerate(HISTOGRAMS)]
    return " --and ".join(parts).split()


@pytest.mark.parametrize("extra", ["", "--device host --check"])
@pytest.mark.parametrize("piped", [False, True])
def test_histograms_of_one_pass_equal_those_made_alone(clhist, tmp_path, piped, extra):
    text = (tmp_path / "in.csv").read_text() if piped else ""
    clhist("-" if piped else "in.csv", *together("csv"), *SHARED, *extra.split(), stdin=text)
    for i, each in enumerate(HISTOGRAMS):
        assert (tmp_path / f"{i}.csv").read_text() == clhist("in.csv", *each.split(), *SHARED).out


def test_options_for_reading_hold_wherever_they_stand(clhist):
    arguments = ["-c", "x", "-b", "1", "--and", "-c", "y", "-b", "1", "--na", "-999"]
    assert clhist(*arguments, stdin="x,y\n1,2\n-999,4\n3,-999\n").err.count("1 missing") == 2


@pytest.mark.parametrize(
    "last",
    [
        "-c x -o absent/b.csv",
        "-c x --weight-column kind -o b.csv",  # it fails while rows are read
        "-c x -b auto --rebin 997 -o b.csv",  # and this once they have been
    ],
)
def test_all_outputs_appear_or_none(clhist, tmp_path, last):
    (tmp_path / "a.csv").write_text("as it was")
    run = clhist(*f"in.csv -c x -o a.csv -o a.npz --and {last}".split(), status=None)
    assert run.status in (1, 2)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.csv", "in.csv"]
    assert (tmp_path / "a.csv").read_text() == "as it was"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-c x --and -c y,,x", "histogram 2: -c"),
        ("-c x -b 0 --and -c y", "histogram 1: --bins"),
        ("-c x --and -c y --stat mean", "histogram 2: --stat needs"),
        ("-c x --and", "--and needs the options of another histogram"),
        ("-c x --and -q --and -c y", "--and needs the options of another histogram"),
        ("-c x -o a.csv --and -c y -o a.csv", "a.csv"),
        ("-c x --and -c y -o in.csv", "would replace the input"),
        ("-c x" + " --and -c x" * 1000, "up to 1000 histograms"),
        ("-c x --variations up --weight-column down", "leave out --weight-column"),
        ("-c x --variations up --stat median --value-column y", "does not take weights"),
        ("-c x --variations up,up", "up"),
        ("-c x --by kind -b kind=3", "'kind' is not an axis"),
        ("-c kind --by flag -b 3", "--bins does not apply"),
    ],
    ids=lambda value: value[:40],
)
def test_mistakes_are_named(clhist, options, message):
    run = clhist("in.csv", *options.split(), status=2)
    assert message in run.err
    assert run.out == ""


@pytest.mark.parametrize("order", [("none", "some"), ("some", "none")])
def test_a_file_with_no_rows_merges_with_groups_of_text(clhist, order):
    for name, rows in ("none", ""), ("some", "b,1\na,1\n"):
        clhist("-c", "x", "--by", "g", "-b1", "-r0:2", "-o", f"{name}.npz", stdin="g,x\n" + rows)
    merged = clhist("merge", *(f"{name}.npz" for name in order))
    assert merged.out.splitlines()[1:] == ["a,0,2,1", "b,0,2,1"]
