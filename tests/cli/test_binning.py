"""The command's histograms against NumPy's and SciPy's."""

import math

import numpy as np
import pytest
from scipy.stats import binned_statistic_dd

TYPES = ["f4", "f8", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"]


def joined(items):
    return ",".join(map(str, items))


@pytest.fixture
def table(tmp_path):
    """Saves named columns as in.csv."""

    def save(**columns):
        rows = zip(*(np.asarray(column).tolist() for column in columns.values()))
        (tmp_path / "in.csv").write_text("\n".join(map(joined, [columns, *rows])) + "\n")
        return "in.csv"

    return save


@pytest.fixture
def saved(clhist, tmp_path):
    """Runs the command into an .npz file, and gives its arrays."""

    def run(*arguments):
        clhist(*arguments, "-o", "out.npz")
        with np.load(tmp_path / "out.npz") as arrays:
            return dict(arrays)

    return run


@pytest.fixture
def events(table):
    random = np.random.default_rng(7)
    columns = {
        "x": random.normal(0, 1, 500),
        "y": random.uniform(1, 100, 500),
        "n": random.integers(-3, 9, 500),
        "w": random.uniform(0.1, 2, 500),
    }
    table(**columns)
    return columns


def random_axis(random, column, name):
    """The options for one axis, and NumPy's bins and range for it."""
    lo, hi = np.quantile(column, [0.1, 0.9]) + np.array([-0.25, 0.25])
    bins = int(random.integers(1, 9))
    kind = random.integers(4)
    if kind == 0:
        return ["-b", f"{name}={bins}"], bins, None
    if kind == 1:
        return ["-b", f"{name}={bins}", "-r", f"{name}={lo}:{hi}"], bins, (lo, hi)
    if kind == 2:
        return ["-b", f"{name}={bins}", "-r", f"{name}=auto:{hi}"], bins, (column.min(), hi)
    edges = np.unique([lo, hi, *random.choice(column, bins)])
    return ["--edges", f"{name}={joined(edges.tolist())}"], edges, None


@pytest.mark.parametrize(
    ("seed", "device"), [*((seed, "serial") for seed in range(40)), (1, "cpu")]
)
def test_random_arguments_give_numpys_histogram(saved, tmp_path, seed, device):
    random = np.random.default_rng(seed)
    names = ["a", "b", "c", "d"][: random.integers(1, 5)]
    rows = int(random.integers(2, 3000))
    data = np.zeros(rows, [*((name, TYPES[seed % 10]) for name in names), ("w", "f8")])
    for name in names:
        data[name] = random.uniform(0, 120, rows)
    data["w"] = random.uniform(0, 3, rows)
    np.save(tmp_path / "in.npy", data)
    samples = np.column_stack([data[name].astype(float) for name in names])
    options, bins, ranges = zip(*(random_axis(random, *pair) for pair in zip(samples.T, names)))
    weighted, density = seed % 3 == 1, seed % 7 == 3

    result = saved(
        *["in.npy", "-c", joined(names), "--device", device, "--check"],
        *(word for axis in options for word in axis),
        *["--weight-column", "w"] * weighted,
        *["--density"] * density,
    )

    weights = data["w"] if weighted else None
    values, edges = np.histogramdd(samples, bins, ranges, density=density, weights=weights)
    np.testing.assert_allclose(result["values"], values, rtol=1e-12 if weighted or density else 0)
    for axis, expected in enumerate(edges):
        np.testing.assert_array_equal(result[f"edges_{axis}"], expected)


@pytest.mark.parametrize("statistic", ["sum", "mean", "std", "min", "max"])
@pytest.mark.parametrize("columns", ["x", "x,y"])
def test_statistics_equal_scipys(saved, events, statistic, columns):
    result = saved("in.csv", "-c", columns, "-b", 14, "--stat", statistic, "--value-column", "w")
    samples = np.column_stack([events[name] for name in columns.split(",")])
    expected = binned_statistic_dd(samples, events["w"], statistic, bins=14).statistic
    np.testing.assert_allclose(result["values"], expected, rtol=1e-12, atol=1e-15)


@pytest.mark.parametrize("statistic", ["sum", "mean", "std"])
def test_statistics_are_weighted(clhist, events, statistic):
    run = clhist(
        *["in.csv", "-c", "x", "--edges", "-9,0,9", "--stat", statistic, "--value-column", "y"],
        *["--weight-column", "w", "--check", "--device", "serial"],
    )
    for found, rows in zip(run.column(statistic), [events["x"] < 0, events["x"] >= 0], strict=True):
        y, w = events["y"][rows], events["w"][rows]
        mean = np.average(y, weights=w)
        std = np.average((y - mean) ** 2, weights=w) ** 0.5
        assert found == pytest.approx({"sum": w @ y, "mean": mean, "std": std}[statistic], 1e-12)


@pytest.mark.parametrize("statistic", ["sum", "mean", "std"])
@pytest.mark.parametrize(("weight", "value"), [(1e-320, 0.1), (1e-170, 1e-170), (1e308, 1e9)])
def test_check_allows_products_to_underflow_and_overflow(clhist, table, statistic, weight, value):
    table(x=[0] * 3, w=[weight, 0.7 * weight, -0.3 * weight], v=[value, 1.3 * value, 1.7 * value])
    options = ["--weight-column", "w", "--stat", statistic, "--value-column", "v", "--check"]
    assert "check passed" in clhist("in.csv", "-c", "x", *options, "--device", "serial").err


@pytest.mark.parametrize(("columns", "shape"), [(1, 64), (2, 64), (3, 16), (4, 8)])
def test_default_bins_follow_the_rank(saved, events, columns, shape):
    result = saved("in.csv", "-c", joined(list(events)[:columns]))
    assert result["values"].shape == (shape,) * columns


def test_csv_has_a_row_for_each_cell_in_c_order(clhist):
    run = clhist("-b", "2,1", "-r", "0:2", "--variance", stdin="a,b\n0,1\n1,1\n2,2\n5,0\nNA,1\n")
    assert run.out == "a_lo,a_hi,b_lo,b_hi,count,variance\n0,1,0,2,1,1\n1,2,0,2,2,2\n"
    assert "3 in range, 1 outside, 1 missing, 0 rejected" in run.err


def test_variance_sums_squared_weights(clhist, events):
    run = clhist("in.csv", "-c", "x", "-b", 5, "--weight-column", "w", "--variance")
    expected = np.histogram(events["x"], 5, weights=events["w"] ** 2)[0]
    np.testing.assert_allclose(run.column("variance"), expected, rtol=1e-13)


def test_exact_sums_equal_fsum(clhist, table):
    random = np.random.default_rng(3)
    x, w = random.integers(0, 4, 400), random.normal(size=400) * 10 ** random.uniform(-30, 30, 400)
    run = clhist(table(x=x, w=w), "-c", "x", "-b", "int", "--weight-column", "w", "--exact")
    assert run.column("sum") == [math.fsum(w[x == value]) for value in range(4)]


def test_flow_bins_hold_the_rows_outside(clhist, events):
    run = clhist("in.csv", "-c", "x", "-b", 2, "-r", "-1:1", "--flow")
    assert run.column("x_lo") == [-math.inf, -1, 0, 1]
    assert run.counts == np.histogram(events["x"], [-99, -1, 0, 1, 99])[0].tolist()


def test_axes_of_each_kind_mix(saved, events):
    result = saved(
        "in.csv", "-c", "x,y,n", "-b", "3,2,int", "-r", "auto,1:100,auto", "--log-bins", "y"
    )
    edges = [3, [1, 10, 100], np.arange(-3.5, 9)]
    expected = np.histogramdd([events[name] for name in "xyn"], edges)[0]
    np.testing.assert_array_equal(result["values"], expected)


def test_an_axis_is_named_by_its_column(clhist, events):
    by_name = clhist("in.csv", "-c", "n,x", "-b", "n=2", "-b", 3).out
    assert len(by_name.splitlines()) == 1 + 2 * 3
    assert clhist("in.csv", "-c", "3,1", "-b", "3=2", "-b", "1=3").out == by_name
    assert clhist("in.csv", "-c", "n", "-c", "x", "--bins=3", "-b N =2").out == by_name


def test_a_name_may_hold_commas_and_equals_signs(clhist):
    run = clhist("-c", "a=1,b", "-b", "a=1,b=2", "--log-bins", "a=1,b", stdin='"a=1,b"\n1\n100\n')
    assert run.column("a=1,b_hi") == [10, 100]


def test_edges_come_from_a_file(clhist, events, tmp_path):
    (tmp_path / "e=1.txt").write_text("# limits\n-inf, -1\r\n0.5 2\n")
    run = clhist("in.csv", "-c", "x", "-b", 99, "-r", "5:6", "--edges", "@e=1.txt")
    assert run.counts == np.histogram(events["x"], [-np.inf, -1, 0.5, 2])[0].tolist()


def test_cuts_come_before_the_automatic_range(saved, events):
    result = saved("in.csv", "-c", "x", "-b", 7, "--where", "n=0:5", "--where", "x=:0.5")
    kept = (events["n"] >= 0) & (events["n"] <= 5) & (events["x"] <= 0.5)
    counts, edges = np.histogram(events["x"][kept], 7)
    np.testing.assert_array_equal(result["values"], counts)
    np.testing.assert_array_equal(result["edges_0"], edges)


def test_sparse_keeps_the_filled_cells(saved, events):
    result = saved("in.csv", "-c", "x,y", "-b", 300, "--sparse")
    dense = np.histogramdd([events["x"], events["y"]], 300)[0]
    np.testing.assert_array_equal(result["index"], np.nonzero(dense))
    np.testing.assert_array_equal(result["values"], dense[dense > 0])


@pytest.mark.parametrize(
    "values", [[2**63 - 1, -5, 2**63 - 2, -5], [2**64 - 1, 0, 2**64 - 2], [0.0, -0.0, 0.1, -7.5]]
)
def test_unique_equals_numpys(clhist, table, values):
    run = clhist(table(v=np.array(values, object)), "--unique")
    expected, counts = np.unique(np.array(values, object), return_counts=True)
    assert run.rows[0] == ["v", "count"]
    assert run.column("v", type(values[0])) == expected.tolist()
    assert run.counts == counts.tolist()


def test_the_sort_method_gives_dense_cumulative_and_sparse_counts(clhist):
    text = "\n".join(f"{digit}.0" for digit in "21002211114")
    sort = ["-", "-b", "int", "--device", "cpu", "--method", "sort"]
    assert clhist(*sort, stdin=text).counts == [2, 5, 3, 0, 1]
    assert clhist(*sort, "--cumulative", stdin=text).counts == [2, 7, 10, 10, 11]
    sparse = clhist(*sort, "--sparse", stdin=text)
    assert (sparse.column("column1_lo"), sparse.counts) == ([-0.5, 0.5, 1.5, 3.5], [2, 5, 3, 1])


def test_project_rebin_density_and_cumulative_apply_in_that_order(saved, events):
    result = saved(
        *["in.csv", "-c", "x,n,y", "-b", "6,5,4", "--cumulative", "--density"],
        *["--rebin", "x=3", "--project", "y,x"],
    )
    density = np.histogramdd([events["y"], events["x"]], [4, 2], density=True)[0]
    np.testing.assert_allclose(result["values"], density.cumsum(0).cumsum(1), rtol=1e-12)


def test_like_makes_results_that_merge(clhist, events):
    clhist("in.csv", "-c", "y", "-b", 5, "--log-bins", "y", "--flow", "-o", "a.npz")
    clhist("--like", "a.npz", "-o", "b.npz", stdin="y\n0.5\n50\n")
    first, both = clhist("show", "a.npz").counts, clhist("merge", "a.npz", "b.npz").counts
    assert np.subtract(both, first).tolist() == [1, 0, 0, 0, 0, 1, 0]


def test_all_devices_share_a_fill(clhist, tmp_path):
    samples = np.random.default_rng(0).normal(size=3_000_000)
    np.save(tmp_path / "in.npy", samples)
    run = clhist(
        *["in.npy", "-r", "-3.7:4.1", "--device", "all", "--check"],
        env={"POCL_DEVICES": "pthread basic", "RUSTICL_ENABLE": None},
    )
    assert run.counts == np.histogram(samples, 64, (-3.7, 4.1))[0].tolist()
    assert " + " in next(line for line in run.err.splitlines() if "check passed" in line)


@pytest.mark.parametrize("device", ["serial", "cpu"])
def test_real_data(clhist, real_data, device):
    muons = real_data / "Zmumu_Run2011A_masses.csv"
    run = clhist(muons, "-c", "M", "-b", 12, "-r", "60:120", "--device", device)
    assert run.counts == [336, 322, 300, 394, 684, 2889, 4993, 582, 168, 100, 51, 32]

    run = clhist(real_data / "penguins_raw.csv", "-c", "Body Mass (g)", "-b", 6, "--device", device)
    assert run.counts == [34, 110, 80, 60, 41, 17]
    assert run.column("Body Mass (g)_lo")[0] == 2700
    assert run.column("Body Mass (g)_hi")[-1] == 6300
    assert "2 missing" in run.err
