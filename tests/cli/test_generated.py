"""The mode that runs on generated data."""

import re

import numpy as np
import pytest

SERIAL = ["--device", "serial", "-d", "4e4"]


def verdicts(report):
    """Each row's method and verdict, after checking that its figures agree with each other."""
    rows = re.findall(r"^(\w+)(?: \(\w+\))? +([\d.]+) +([\d.]+) +([\d.]+)x +(\w+)$", report, re.M)
    count = int(re.search(r"([\d,]+) rows", report)[1].replace(",", ""))
    for method, milliseconds, rate, speedup, _ in rows:
        if method == "serial":
            serial_rate = float(rate)
        assert count / 1e3 / float(rate) == pytest.approx(float(milliseconds), 0.1, 1e-3)
        assert float(speedup) == pytest.approx(float(rate) / serial_rate, 0.1, 0.01)
    return [(row[0], row[4]) for row in rows]


@pytest.fixture
def values(clhist):
    """The generated samples, ascending."""

    def run(*arguments):
        found = clhist(*SERIAL, "--unique", "--format", "csv", *arguments)
        return np.repeat(found.column("x1"), found.counts)

    return run


def test_the_usual_methods_agree_with_serial_c(clhist):
    report = clhist("--device", "cpu", "--dims", 3, "-d", 20001).out
    assert report.startswith("Generated data: 20,001 rows of 3 float64, normal")
    assert "16 x 16 x 16" in report
    assert verdicts(report) == [(method, "ok") for method in ("serial", "global", "local", "auto")]


@pytest.mark.parametrize(
    ("options", "methods"),
    [
        ("--cpu", "serial"),
        ("--gpu-global --device-data", "serial global"),
        ("--gpu-both --method local", "serial global local"),
        ("--gpu-shared -sw --list-data --use-given-edges --use-irregular-edges", "serial local"),
        ("--cpu --all-precisions -w --exact --variance", "serial serial"),
    ],
)
def test_flags_choose_the_methods(clhist, options, methods):
    report = clhist("--device", "cpu", "--dims", 3, "-d", 20001, *options.split()).out
    assert verdicts(report) == [(method, "ok") for method in methods.split()]
    assert ("samples on the device" in report) == ("-data" in options)


def test_full_runs_both_precisions_and_plots_each_result(clhist, tmp_path):
    report = clhist("--full", "--dims", 3, "-d", 5000, "-b", 2, "--outdir", "new/plots").out
    assert re.findall(r"float\d+", report) == ["float32", "float64"]
    methods = ["serial", "global", "local", "auto"]
    assert verdicts(report) == [(method, "ok") for method in methods * 2]
    plots = {path.name: path.read_bytes()[:4] for path in (tmp_path / "new/plots").iterdir()}
    assert plots == {f"3d-{t}-{m}.png": b"\x89PNG" for t in ("f32", "f64") for m in methods}


def test_a_method_that_was_asked_for_must_apply(clhist):
    run = clhist("--device", "cpu", "-d", 100, "--method", "bytes", status=3)
    assert "bytes" in run.err


def test_the_data_are_normal_and_follow_the_seed(values):
    normal = values()
    assert (normal.mean(), normal.std()) == pytest.approx((1000, 1000), 0.02)
    assert np.mean(abs(normal - 1000) < 1000) == pytest.approx(0.683, 0.02)
    np.testing.assert_array_equal(values("--threads", 3), normal)
    np.testing.assert_array_equal(values("-s"), normal.astype(np.float32))
    assert not np.intersect1d(values("--seed", 1), normal).size


def test_other_distributions(values):
    for name in ("uniform", "sorted"):
        quartiles = np.quantile(values("--distribution", name), [0, 0.25, 0.5, 0.75, 1])
        assert quartiles == pytest.approx([-2000, -500, 1000, 2500, 4000], abs=60)
    assert set(values("--distribution", "constant")) == {1000}
    zipf = values("--distribution", "zipf")
    decades = np.histogram(zipf, [1, 10, 100, 999.5])[0]
    assert decades == pytest.approx([decades.mean()] * 3, 0.05)


def test_weights_are_uniform_and_axes_independent(clhist):
    run = clhist(*SERIAL, "--dims", 2, "-w", "--variance", "--edges=-inf,1e3,inf", "--format=csv")
    assert run.column("sum") == pytest.approx([1e4 / 2] * 4, 0.04)
    assert run.column("variance") == pytest.approx([1e4 / 3] * 4, 0.04)
    assert run.err.startswith("Generated data")


@pytest.mark.parametrize(
    ("options", "even"), [("", True), ("--use-given-edges", False), ("--log-bins=x1,x2", False)]
)
def test_irregular_edges_vary_counts_and_given_widths(clhist, tmp_path, options, even):
    clhist(*SERIAL, "--dims", 2, "--use-irregular-edges", *options.split(), "-o", "out.npz")
    with np.load(tmp_path / "out.npz") as result:
        assert result["values"].shape == (64, 73)
        widths = np.diff(result["edges_1"])
    assert (widths.max() / widths.min() < 1.01) == even


def test_given_edges_alone_change_no_count(clhist):
    regular = clhist(*SERIAL, "--format", "csv")
    given = clhist(*SERIAL, "--format", "csv", "--use-given-edges")
    assert given.out == regular.out
    assert "given edges" in given.err
