"""clhist stats against NumPy."""

import json

import numpy as np
import pytest


def assert_summarises(run, array, axis):
    size = np.abs(array)
    expected = {
        "count": np.sum(~np.isnan(array), axis),
        "missing": np.sum(np.isnan(array), axis),
        "min": np.nanmin(array, axis),
        "max": np.nanmax(array, axis),
        "sum": np.nansum(array, axis),
        "mean": np.nanmean(array, axis),
        "std": np.nanstd(array, axis),
        "norm1": np.nansum(size, axis),
        "norm2": np.nansum(size**2, axis) ** 0.5,
        "norm_max": np.nanmax(size, axis),
    }
    for name, values in expected.items():
        np.testing.assert_allclose(run.column(name), np.ravel(values), 1e-11, err_msg=name)


@pytest.fixture
def array():
    values = np.random.default_rng(5).normal(1, 3, (6, 7, 8))
    values[1, 2, 3] = values[4, 4, 4] = np.nan
    return values


@pytest.mark.parametrize("device", ["serial", "cpu"])
def test_each_numeric_column_is_summarised(clhist, array, device):
    rows = array.reshape(-1, 4)
    text = "a,b,c,d,label\n" + "".join(",".join(map(str, row)) + ",t\n" for row in rows.tolist())
    run = clhist("stats", "--device", device, "--check", stdin=text.replace("nan", "NA", 1))
    assert run.column("column", str) == ["a", "b", "c", "d"]
    assert_summarises(run, rows, 0)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("axes", [(0,), (1,), (-1,), (2, 0), (0, 1, 2)])
def test_arrays_are_summarised_along_axes(clhist, tmp_path, array, order, axes):
    np.save(tmp_path / "in.npy", np.asarray(array, order=order))
    run = clhist("stats", "in.npy", "--axis", ",".join(map(str, axes)))
    assert_summarises(run, array, axes)
    kept = [axis for axis in range(3) if axis not in np.mod(axes, 3)]
    for axis, positions in zip(kept, np.indices([array.shape[axis] for axis in kept])):
        assert run.column(f"axis_{axis}", int) == positions.ravel().tolist()


def test_a_device_summarises_along_an_axis(clhist, tmp_path, array):
    np.save(tmp_path / "in.npy", array)
    run = clhist("stats", "in.npy", "--axis", 1, "--device", "cpu", "--check", "--profile")
    assert_summarises(run, array, 1)
    assert "serial" not in run.err.splitlines()[1]


@pytest.mark.parametrize("axes", ["3", "-4", "0.5", "0,-3", "x", ""])
def test_an_axis_must_exist(clhist, tmp_path, array, axes):
    np.save(tmp_path / "in.npy", array)
    assert "--axis" in clhist("stats", "in.npy", "--axis", axes, status=2).err


def test_the_deviation_survives_a_large_mean_across_batches(clhist, tmp_path):
    noise = np.random.default_rng(1).normal(0, 1e-3, 30_000)
    values = 1e9 + noise
    for part, piece in enumerate(np.split(values, 3)):
        np.save(tmp_path / f"{part}.npy", piece)
    run = clhist("stats", "0.npy", "1.npy", "2.npy")
    assert run.column("std") == [pytest.approx(np.std(values - 1e9), 1e-6)]


def test_extremes_keep_all_64_bits(clhist):
    run = clhist("stats", stdin=f"i,u\n{-(2**63) + 1},{2**64 - 1}\n{2**63 - 1},1\n")
    assert run.column("min", int) == [-(2**63) + 1, 1]
    assert run.column("max", int) == [2**63 - 1, 2**64 - 1]


def test_cuts_apply_and_an_empty_column_has_no_mean(clhist):
    run = clhist("stats", "-c", "a,b", "--where", "a=2:", stdin="a,b\n1,5\n2,\n4,NA\n")
    assert run.rows[1][:7] == ["a", "2", "0", "2", "4", "6", "3"]
    assert run.rows[2] == ["b", "0", "2", "nan", "nan", "0", "nan", "nan", "0", "0", "0"]


def test_files_are_written_by_extension_and_names_stay_text(clhist, tmp_path):
    name = '=a"\\\x1bé\U0001f600'
    text = '"' + name.replace('"', '""') + '",b\n1,inf\n3,-inf\n'
    assert clhist("stats", "-o", "s.json", "-o", "s.tsv", stdin=text).out == ""
    first, second = json.loads((tmp_path / "s.json").read_text())["summaries"]
    assert (first["column"], first["mean"]) == (name, 2)
    assert (second["min"], second["sum"]) == ("-inf", None)
    row = (tmp_path / "s.tsv").read_text().splitlines()[1]
    assert row.startswith("\"'=a")
    assert "\x1b" not in row


def test_a_failure_leaves_the_files_alone(clhist, tmp_path):
    (tmp_path / "s.csv").write_text("x\n1\n")
    clhist("stats", "-c", "x", "-o", "s.csv", stdin="x\n1\n2\nthree\n", status=1)
    clhist("stats", "-o", "s.csv", "-o", "s.png", stdin="1\n", status=2)
    clhist("stats", "s.csv", "-o", "./s.csv", status=2)
    assert (tmp_path / "s.csv").read_text() == "x\n1\n"
