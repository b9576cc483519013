"""--fraction, in every output."""

import json

import numpy as np
import pytest

pytestmark = pytest.mark.usefixtures("events")

UNEQUAL = ["--edges", "0,1,3,10"]
TABLE = "x,w\n0.5,1\n2,1\n2,2\n5,4\n11,8\nNA,16\n"


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("", [0.25, 0.5, 0.25]),
        ("--cumulative", [0.25, 0.75, 1]),
        ("--weight-column w", [0.125, 0.375, 0.5]),
        ("--weight-column w --exact --cumulative", [0.125, 0.5, 1]),
        ("--flow", [0, 0.25, 0.5, 0.25, 0]),
        ("--sparse --cumulative", [0.25, 0.75, 1]),
        ("--rebin 3", [1]),
    ],
)
def test_fractions_are_of_the_total_in_range(clhist, options, expected):
    run = clhist("-c", "x", *UNEQUAL, "--fraction", *options.split(), stdin=TABLE)
    assert run.column("fraction") == expected
    assert "warning" not in run.err


def test_variances_and_distinct_values(clhist):
    run = clhist("-c", "x", *UNEQUAL, "--fraction", "--variance", stdin=TABLE)
    assert run.column("variance") == [1 / 16, 2 / 16, 1 / 16]
    run = clhist("-c", "x", "--unique", "--fraction", stdin=TABLE)
    assert run.column("fraction") == [0.2, 0.4, 0.2, 0.2]


def test_a_distribution_function_of_two_axes_ends_at_one(clhist, events):
    options = ["-c", "x,y", "-b", "7", "--weight-column", "w", "--fraction", "--cumulative"]
    found = clhist("events.csv", *options).column("fraction")
    sums = np.histogram2d(events["x"], events["y"], 7, weights=events["w"])[0]
    np.testing.assert_allclose(found, sums.cumsum(0).cumsum(1).ravel() / sums.sum(), atol=1e-14)
    assert found[-1] == 1


def test_a_running_sum_of_densities_stays_and_names_the_option(clhist):
    run = clhist("-c", "x", *UNEQUAL, "--density", "--cumulative", "-q", stdin=TABLE)
    assert run.column("density") == pytest.approx([0.25, 0.5, 0.5 + 0.25 / 7])
    assert "--fraction" in run.err
    unit = clhist("-c", "w", "-b", "int", "--density", "--cumulative", "-q", stdin=TABLE)
    assert unit.err == ""
    assert unit.column("density")[-1] == pytest.approx(1)


@pytest.mark.parametrize("form", ["npz", "json"])
def test_saved_fractions_still_hold_their_sums(clhist, form):
    options = ["-c", "x", "-b", "4", "-r", "-2:2"]
    for name in "ab":
        clhist(f"{name}.csv", *options, "--fraction", "-o", f"{name}.{form}")
    clhist("b.csv", *options, "-o", "plain.npz")
    whole = ["events.csv", *options]
    assert clhist("merge", f"a.{form}", f"b.{form}").out == clhist(*whole, "--fraction").out
    assert clhist("merge", f"a.{form}", "plain.npz").out == clhist(*whole).out
    density = clhist("b.csv", *options, "--density", "-o", f"d.{form}", "--format", "csv")
    assert clhist("show", f"b.{form}", "--density").out == density.out
    assert clhist("show", f"d.{form}", "--fraction").out == clhist("show", f"b.{form}").out


@pytest.mark.parametrize(("option", "version"), [("--fraction", 2), ("--density", 1)])
def test_only_fractions_raise_the_format_version(clhist, tmp_path, option, version):
    run = clhist("a.csv", "-c", "x", option, "-o", "r.npz", "--format", "json")
    arrays, histogram = np.load(tmp_path / "r.npz"), json.loads(run.out)["histogram"]
    for saved in (arrays, histogram["writer_info"]["clhist"]):
        assert saved["format_version"] == version
        assert ("fraction" in saved) == (version == 2)
    assert arrays["quantity"] == histogram["metadata"]["label"] == option[2:]
    assert arrays["values"].tolist() == histogram["storage"]["values"]


def test_a_chart_names_its_fractions(clhist):
    run = clhist("a.csv", "-c", "x", "--fraction", "--cumulative", "--format", "chart")
    assert run.out.startswith("cumulative fraction")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--density", "--density or --fraction, not both"),
        ("--stat mean --value-column y", "--fraction: "),
        ("-c y --sparse --cumulative", "--fraction with --cumulative: "),
    ],
)
def test_what_has_no_fractions_is_refused(clhist, options, cause):
    assert cause in clhist("a.csv", "-c", "x", "--fraction", *options.split(), status=2).err
