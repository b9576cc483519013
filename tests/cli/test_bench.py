"""clhist bench."""

import csv
import fcntl
import itertools
import re
import signal
import subprocess

import pytest
from PIL import Image, ImageChops

SMALL = ["--trials", "2", "-d", "2000", "-b", "10"]
ONE = [*SMALL, "--dims", "1", "--type", "f64", "--edge-kind", "regular"]


@pytest.fixture
def log(tmp_path):
    return tmp_path / "out" / "bench.csv"


def read(log):
    with log.open(newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def bench(clhist, log):
    def run(*arguments, **keywords):
        clhist("bench", "--outdir", "out", *arguments, **keywords)
        return read(log)

    return run


def pick(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


def test_the_default_sweep_and_its_plots(bench, log):
    rows = bench("--cpu", "--trials", 1, "-d", "100,200", "-b", "2,5")
    expected = itertools.product(
        ["100", "200"], "123", ["f32", "f64"], ["2", "5"], ["automatic", "given"], ["ok"]
    )
    assert pick(rows, "rows", "dims", "type", "bins", "edges", "status") == list(expected)
    names = itertools.product(["speedup", "time"], "123", [2, 5])
    plots = {path.name for path in log.parent.glob("*.png")}
    assert plots == {f"{kind}-dense-{dims}d-{bins}bins.png" for kind, dims, bins in names}


def test_each_device_place_and_method_gets_a_row(clhist, log):
    run = clhist("--test", *ONE, "--method", "auto,global,bytes", "--outdir", "out")
    serial, *rows = read(log)
    assert pick(rows, "device", "samples", "method") == list(
        itertools.product(
            ["cpu", "gpu", "auto", "all"], ["host", "device"], ["auto", "global", "bytes"]
        )
    )
    for row in rows:
        if row["method"] == "bytes":
            assert row["status"] == "skipped"
        elif row["device"] in ("cpu", "auto"):
            assert row["status"] == "ok"
        if row["status"] != "ok":
            assert (row["status"], bool(row["note"]), row["median_seconds"]) == ("skipped", 1, "")
            continue
        low, median, mean, high, total = (
            float(row[f"{name}_seconds"]) for name in ("min", "median", "mean", "max", "total")
        )
        assert 0 < low <= median <= min(high, total)
        assert (row["trials"], mean) == ("2", pytest.approx(median, 1e-4))
        assert float(row["std_seconds"]) == pytest.approx((high - low) / 2, abs=1e-5 * high)
        assert float(row["samples_per_second"]) == pytest.approx(2000 / median, 1e-4)
        assert float(row["bytes_per_second"]) == pytest.approx(16000 / median, 1e-4)
        assert float(row["speedup"]) * median == pytest.approx(
            float(serial["median_seconds"]), 1e-4
        )
    profile = run.out[run.out.index("Profile by stage") :]
    assert re.search(r"build +upload +kernel +download", profile)
    assert re.search(r"cpu +host +1( +[\d.]+){4}", profile)


def test_the_fastest_is_named(clhist, log):
    run = clhist("bench", *ONE, "-q", "--device", "cpu", "--method", "auto", "--outdir", "out")
    rows = [row for row in read(log) if row["samples"] == "host"]
    fastest = min(rows, key=lambda row: float(row["median_seconds"]))
    assert run.out.startswith("Fastest in each case")
    assert run.out.splitlines()[3].split()[:2] == [fastest["device"], "host"]


def test_all_devices_work_together(bench):
    rows = bench(
        *[*ONE, "--device", "all,0+1", "--method", "auto", "--no-serial"],
        env={"POCL_DEVICES": "pthread basic", "RUSTICL_ENABLE": None},
    )
    assert pick(rows, "device", "samples", "status", "speedup") == [
        ("all", "host", "ok", ""),
        ("all", "device", "skipped", ""),
        ("0+1", "host", "ok", ""),
        ("0+1", "device", "skipped", ""),
    ]


def test_layouts_weights_and_sparse_histograms(bench):
    rows = bench(
        *[*SMALL, "--cpu", "--dims", 3, "--type", "i16", "--work", "sparse"],
        *["--layout", "rows,columns,records", "--weighting", "exact", "--distribution", "zipf"],
        *["--edge-kind", "irregular"],
    )
    assert pick(rows, "shape", "strides", "status") == [
        ("2000x3", strides, "ok") for strides in ("6x2", "2", "24x2")
    ]


def test_reductions_run_along_each_axis(bench):
    rows = bench(
        *[*SMALL, "--work", "reduce", "--dims", "1,2", "--type", "f64", "--layout", "columns"],
        "--cpu",
    )
    assert pick(rows, "shape", "strides", "reduced_axis", "status") == [
        ("2000", "8", "all", "ok"),
        *(("50x40", "8x400", axis, "ok") for axis in ("all", "0", "1")),
    ]


def test_a_device_reduces_its_own_samples(bench):
    rows = bench(*ONE, "--axis", "all", "--device", "cpu", "--samples", "device", "--no-serial")
    assert pick(rows, "work", "samples", "status") == [("reduce", "device", "ok")]


def test_a_case_that_is_too_large_gets_a_row(bench):
    rows = bench("--cpu", "-s", "--use-given-edges", "--dims", 3, "-d", "100,2^40", "-b", "2,1e4")
    assert [row["status"] for row in rows] == ["ok", "skipped", "skipped", "skipped"]
    assert all(row["note"].startswith("too large") for row in rows[1:])


def test_a_named_device_that_is_absent_gets_a_row_and_an_error(bench):
    rows = bench(*ONE, "--device", "99", "--samples", "host", status=3)
    assert pick(rows, "device", "status") == [("serial", "ok"), ("99", "skipped")]


def test_a_budget_decides_the_trials(bench):
    (row,) = bench("--cpu", "-s", "--dims=1", "-d9e3", "-b9", "--use-given-edges", "--budget=.02")
    trials, mean, longest = (float(row[name]) for name in ("trials", "mean_seconds", "max_seconds"))
    assert 0.0199 <= trials * mean <= 0.0201 + longest


def test_an_interrupted_run_resumes(build, bench, log):
    sweep = ["--cpu", "--dims", "1", "-s", "-d", "1000", "-b", "2,3"]
    command = [build / "clhist", "bench", *sweep, "--budget", "0.2", "--outdir", log.parent]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        next(line for line in process.stdout if line.startswith("  serial"))
        process.send_signal(signal.SIGINT)
    kept = read(log)
    assert len(kept) >= 1
    with log.open("a") as file:
        file.write("dense,f32,1,10")

    rows = bench(*sweep, "--trials", 1)
    assert rows[: len(kept)] == kept
    assert pick(rows, "bins", "edges") == list(itertools.product("23", ["automatic", "given"]))
    assert bench(*sweep) == rows


def test_a_wrong_result_is_remembered(bench, log):
    bench(*ONE, "--cpu")
    log.write_text(log.read_text().replace(",ok,", ",wrong,"))
    assert pick(bench(*ONE, "--cpu", status=4), "status") == [("wrong",)]


@pytest.mark.parametrize("text", ["my,own\n1,2\n", "my own", "\0work", "{header}1,2\n{row}"])
def test_another_file_is_left_alone(bench, clhist, log, text):
    bench(*ONE, "--cpu")
    header, row = log.read_text().splitlines(keepends=True)
    text = text.format(header=header, row=row)
    log.write_text(text)
    assert "bench.csv" in clhist("bench", *ONE, "--cpu", "--outdir", "out", status=1).err
    assert log.read_text() == text


def test_two_runs_do_not_share_a_file(bench, clhist, log):
    bench(*ONE, "--cpu")
    with log.open() as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        assert "another" in clhist("bench", *ONE, "--cpu", "--outdir", "out", status=1).err


def test_plots_name_the_device_in_their_heading(bench, log):
    def picture():
        bench(*ONE, "--device", "cpu", "--method", "auto", "--no-serial")
        return Image.open(log.parent / "time-dense-1d-10bins.png").convert("RGB")

    before = picture()
    (device,) = {row["device_used"] for row in read(log)}
    log.write_text(log.read_text().replace(device, "Another"))
    _, top, _, bottom = ImageChops.difference(before, picture()).getbbox()
    assert 0 < top < bottom < before.height / 8
