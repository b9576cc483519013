"""What is written, as NumPy, boost-histogram and a CSV reader see it."""

import json
import math
import re
from importlib import resources

import boost_histogram as bh
import jsonschema
import numpy as np
import pytest
import uhi.io.json

pytestmark = pytest.mark.usefixtures("events")

SCHEMA = json.loads((resources.files("uhi") / "resources/histogram.schema.json").read_text())
HOSTILE = [
    "=1+2",
    "+A1",
    "-2+3",
    "@SUM(A1)",
    " =1",
    "<b>&x</b>",
    "\x1b[31mred",
    "a\u202eb",
    "\x9b2J",
]


def load_json(path):
    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    plain = json.loads(path.read_text("ascii"), parse_constant=refuse)
    jsonschema.Draft7Validator(SCHEMA).validate(plain["histogram"])
    document = json.loads(path.read_text(), object_hook=uhi.io.json.object_hook)
    assert list(document) == ["histogram"]
    return bh.Histogram(document["histogram"]), document["histogram"]["writer_info"]["clhist"]


def test_csv_has_a_row_for_each_cell_in_c_order(clhist):
    run = clhist("-", "-b", "2", "-r", "0:2,0:1", stdin="a,b\n0,0.7\n1,0\n1,0.2\n9,9\n,1\n")
    assert run.out == (
        "a_lo,a_hi,b_lo,b_hi,count\n0,1,0,0.5,0\n0,1,0.5,1,1\n1,2,0,0.5,2\n1,2,0.5,1,0\n"
    )
    assert run.err == "5 rows: 3 in range, 1 outside, 1 missing, 0 rejected\n"


def test_flow_bins_reach_infinity_and_tsv_has_tabs(clhist, tmp_path):
    options = ["-b", "1", "-r", "0:1", "--flow", "--variance", "-q"]
    run = clhist("-", *options, "-o", "t.TSV", "--format", "tsv", stdin="x\n-1\n0.5\n2\n3\n")
    assert run.out == "x_lo\tx_hi\tcount\tvariance\n-inf\t0\t1\t1\n0\t1\t1\t1\n1\tinf\t2\t2\n"
    assert (tmp_path / "t.TSV").read_text() == run.out
    assert run.err == ""


def test_numbers_read_back_to_the_same_bits(clhist, tmp_path):
    values = np.random.default_rng(1).integers(0, 2**64, 3000, np.uint64).view(np.float64)
    values = np.unique([*values[np.isfinite(values)], 5e-324, 2.0**53, 1e23, -np.inf, 0.1])
    np.save(tmp_path / "values.npy", values)
    assert [float(row[0]) for row in clhist("values.npy", "--unique").rows[1:]] == list(values)


@pytest.mark.parametrize("values", [[-(2**63), 2**53 + 1, 2**63 - 1], [0, 2**64 - 2, 2**64 - 1]])
def test_distinct_integers_keep_every_digit(clhist, tmp_path, values):
    run = clhist("-", "--unique", "-o", "u.npz", stdin="id\n" + "\n".join(map(str, values)))
    assert run.out == ""
    assert clhist("show", "u.npz").column("id", int) == values
    assert np.load(tmp_path / "u.npz")["edges_0"].tolist() == values


def test_npz_opens_with_numpy(clhist, tmp_path, events):
    clhist("events.csv", "-c", "x,y", "-b", "5,3", "--weight-column=w", "--variance", "-o", "r.npz")
    saved = np.load(tmp_path / "r.npz", allow_pickle=False)
    samples = [events["x"], events["y"]]
    sums, edges = np.histogramdd(samples, (5, 3), weights=events["w"])
    np.testing.assert_allclose(saved["values"], sums, rtol=1e-13)
    squares = np.histogramdd(samples, (5, 3), weights=events["w"] ** 2)[0]
    np.testing.assert_allclose(saved["variances"], squares, rtol=1e-13)
    np.testing.assert_array_equal(saved["edges_0"], edges[0])
    np.testing.assert_array_equal(saved["edges_1"], edges[1])
    assert saved["names"].tolist() == ["x", "y"]
    assert (saved["format_version"], saved["quantity"], saved["rows_in_range"]) == (1, "sum", 600)


def test_a_sparse_npz_indexes_the_dense_array(clhist, tmp_path, events):
    clhist("events.csv", "-c", "x,y,z", "-b", "9,8,7", "--sparse", "-o", "r.npz")
    saved = np.load(tmp_path / "r.npz")
    dense = np.zeros((9, 8, 7))
    dense[tuple(saved["index"])] = saved["values"]
    np.testing.assert_array_equal(dense, np.histogramdd([events[c] for c in "xyz"], (9, 8, 7))[0])
    assert saved["values"].all()


def test_equal_results_give_equal_files(clhist, tmp_path):
    for name, zone in (("first", "UTC"), ("second", "JST-9")):
        clhist("events.csv", "-c", "x", "-o", f"{name}.npz", env={"TZ": zone})
    assert (tmp_path / "first.npz").read_bytes() == (tmp_path / "second.npz").read_bytes()


@pytest.mark.parametrize(
    "options",
    [
        "-c x",
        "-c x,y,z -b 3,4,5 -r -1:1 --flow",
        "-c n,w -b int,4 --log-bins w",
        "-c x --edges -1,0,0.1,2 --weight-column w",
        "-c x,y -b 3 --weight-column w --variance --exact",
        "-c x --variance --density",
        "-c x,y -b 3 --cumulative",
        "-c x -b 3 --stat sum --value-column y --exact",
        "-c x -b 3 --stat mean --value-column y --weight-column w",
        "-c x -b 3 --stat std --value-column y",
    ],
)
def test_json_is_valid_uhi_and_loads_in_boost_histogram(clhist, tmp_path, options):
    run = clhist("events.csv", *options.split(), "-o", "r.json", "-o", "r.npz", "--format", "json")
    assert run.out == (tmp_path / "r.json").read_text()
    histogram, info = load_json(tmp_path / "r.json")
    saved = np.load(tmp_path / "r.npz")
    np.testing.assert_array_equal(histogram.values(flow=True), saved["values"])
    if "variances" in saved:
        np.testing.assert_array_equal(histogram.variances(flow=True), saved["variances"])
    elif saved["quantity"] != "count":
        assert histogram.variances() is None
    for index, axis in enumerate(histogram.axes):
        edges = saved[f"edges_{index}"]
        np.testing.assert_allclose(axis.edges, edges, atol=1e-14)
        assert [float(edge) for edge in info[f"edges_{index}"].split()] == list(edges)
    assert info["rows_in_range"] + info["rows_outside"] == 600


@pytest.mark.parametrize(
    "options",
    [
        "--sparse",
        "--unique",
        "--edges 0,1,1,2",
        "--edges -inf,0,1",
        "-r 0:1 --stat min --value-column y",
        "-r 0:1 --stat max --value-column y",
    ],
)
def test_json_refuses_what_it_cannot_carry_before_the_work(clhist, tmp_path, options):
    # The bad last row would be the error, had the rows been read.
    table = "x,y\n" + "0.5,1\n" * 300_000 + "text,1\n"
    run = clhist("-", "-c", "x", *options.split(), "-o", "r.json", stdin=table, status=2)
    assert ".npz" in run.err
    assert not (tmp_path / "r.json").exists()


@pytest.mark.parametrize(
    ("weight", "options"),
    [
        ("NaN", "--weight-column w"),
        ("inf", "--weight-column w"),
        ("1e200", "--weight-column w --variance"),
        ("1", "--stat mean --value-column w"),
    ],
)
def test_json_refuses_cells_that_are_not_finite(clhist, weight, options):
    arguments = ["-", "-c", "x", "-b", "2", *options.split(), "--format", "json"]
    run = clhist(*arguments, stdin=f"x,w\n1,{weight}\n", status=1)
    assert ".npz" in run.err
    assert run.out == ""


@pytest.mark.parametrize("name", [*HOSTILE, 'say "a,b"', "μ 質量 😀"])
@pytest.mark.filterwarnings("ignore:Stored array in format 3.0")
def test_a_name_stays_text(clhist, tmp_path, name):
    np.save(tmp_path / "named.npy", np.array([(1,), (2,)], [(name, float)]))
    outputs = [f"-or.{extension}" for extension in ("json", "npz", "svg", "pdf", "png")]
    run = clhist("named.npy", "-b", "2", *outputs, "--title", name, "--format", "csv")
    header = run.rows[0]
    assert len(header) == 3
    assert not header[0].lstrip().startswith(("=", "+", "-", "@"))
    assert header[0].isprintable()
    if name not in HOSTILE and name.isprintable():
        assert header[0] == f"{name}_lo"

    assert np.load(tmp_path / "r.npz")["names"].tolist() == [name]
    assert load_json(tmp_path / "r.json")[0].axes[0].name == name
    assert "<" not in (tmp_path / "r.json").read_text()
    assert "<b>" not in (tmp_path / "r.svg").read_text()
    chart = clhist("show", "r.json", "--format", "chart", "--title", name).out
    assert not re.search("[\x1b\x9b\u202e]", chart)
    assert len(chart.splitlines()) == 4


def test_steps_apply_in_order(clhist, events):
    options = ["--cumulative", "--density", "--rebin", "x=2", "--project", "z,x"]
    run = clhist("events.csv", "-c", "x,y,z", "-b", "4,5,3", *options)
    edges = np.histogram_bin_edges(events["x"], 4)[::2]
    density = np.histogramdd([events["z"], events["x"]], (3, edges), density=True)[0]
    assert run.rows[0] == ["z_lo", "z_hi", "x_lo", "x_hi", "density"]
    np.testing.assert_allclose(run.column("density"), density.cumsum(0).cumsum(1).ravel())


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-b 10 --rebin 3", "3 does not divide the 10 bins of 'x'"),
        ("--project y", "'y' is not an axis"),
        ("--unique --density", "--density"),
        ("--stat mean --value-column y --cumulative", "--cumulative"),
        ("-o r.txt", ".csv, .tsv"),
        ("-o ./events.csv", "would replace the input"),
    ],
)
def test_wrong_usage_names_its_cause(clhist, options, cause):
    assert cause in clhist("events.csv", "-c", "x", *options.split(), status=2).err


def test_exact_sums_survive_saving_merging_and_projecting(clhist):
    weights = [1e300, 1.0, -1e300, 5e-324, 1e-17, -1.0]
    options = ["-c", "x,y", "-b", "2", "-r", "0:2", "--weight-column", "w", "--exact"]
    for index, weight in enumerate(weights):
        clhist(
            "-", *options, "-o", f"{index}.npz", stdin=f"x,y,w\n{index % 2},{index // 3},{weight}"
        )
    clhist("merge", "0.npz", "1.npz", "3.npz", "-o", "0.npz")
    run = clhist("merge", "0.npz", "2.npz", "4.npz", "5.npz", "--project", "x", "--rebin", "2")
    assert run.column("sum") == [math.fsum(weights)]
