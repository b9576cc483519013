"""Values at which plain arithmetic goes wrong: large offsets, tiny and huge sizes, odd bytes."""

import math
import statistics

import numpy as np
import pytest

CHECKED = [["--device", "serial", "--check"], ["--device", "cpu", "--check"]]
on_each_device = pytest.mark.parametrize("checked", CHECKED, ids=["serial", "cpu"])


@on_each_device
def test_summaries_of_many_files_do_not_drift(clhist, tmp_path, checked):
    small = np.random.default_rng(1).integers(0, 4, (300, 1000))
    for i, part in enumerate(small):
        np.save(tmp_path / f"{i}.npy", 1.7e15 + part)
    run = clhist("stats", *(f"{i}.npy" for i in range(len(small))), *checked)
    assert run.column("std") == [pytest.approx(small.std(), rel=1e-7)]
    assert run.column("mean") == [pytest.approx(1.7e15 + small.mean(), rel=0, abs=0.25)]


@on_each_device
@pytest.mark.parametrize("scale", [1e-170, 1e-310, 1e160, 1e307])
def test_squares_stay_in_range(clhist, checked, scale):
    run = clhist("stats", "-", *checked, stdin=f"x\n{3 * scale}\n{-4 * scale}\n")
    assert run.column("std") == [pytest.approx(3.5 * scale, rel=1e-12, abs=0)]
    assert run.column("norm2") == [pytest.approx(5 * scale, rel=1e-12, abs=0)]


@on_each_device
@pytest.mark.parametrize("start", [17 * 10**17, -(2**63), 2**64 - 100])
def test_64_bit_integers_are_not_rounded_first(clhist, checked, start):
    table = "x,v\n" + "".join(f"0,{start + i}\n" for i in range(100))
    std = [pytest.approx(statistics.pstdev(range(100)), rel=1e-12)]
    assert clhist("stats", "-c", "v", *checked, stdin=table).column("std") == std
    binned = ["-c", "x", "-b", "1", "--value-column", "v", *checked, "--stat"]
    assert clhist(*binned, "std", stdin=table).column("std") == std
    total = 100 * start + 4950
    assert clhist(*binned, "sum", "--exact", stdin=table).column("sum") == [float(total)]
    assert clhist(*binned, "mean", stdin=table).column("mean") == [pytest.approx(total / 100)]


@on_each_device
def test_a_check_passes_awkward_but_right_summaries(clhist, tmp_path, checked):
    random = np.random.default_rng(2)
    rows = 20_000
    noise = random.normal(size=rows)
    columns = {
        "constant": np.full(rows, 0.1),
        "first_far_off": np.append(1e12, noise[1:]),
        "one_ulp": np.append(np.full(rows - 1, 0.1), math.nextafter(0.1, 1)),
        "sorted": np.sort(1e9 + noise),
        "cancelling": np.append(noise[: rows // 2], -noise[: rows // 2]),
        "all_sizes": noise * 10.0 ** random.integers(-300, 300, rows),
        "infinite": np.append(noise[2:], [np.inf, -np.inf]),
    }
    np.savez(tmp_path / "t.npz", **columns)
    assert clhist("stats", "t.npz", "t.npz", *checked).counts == [2 * rows] * len(columns)


@on_each_device
def test_any_byte_but_zero_is_true(clhist, tmp_path, checked):
    truth = np.frombuffer(b"\0\xff\x02\x80", bool)
    np.savez(tmp_path / "t.npz", b=truth)
    assert clhist("t.npz", "-b", "2", *checked).counts == [1, 3]
    assert clhist("t.npz", "--unique", "--where", "b=1:1", *checked).rows[1:] == [["1", "3"]]
    assert clhist("stats", "t.npz", *checked).column("sum") == [3]
    assert clhist("t.npz", "-c", "b", "-b", "1", "--weight-column", "b", *checked).column(
        "sum"
    ) == [3]


@pytest.mark.parametrize(
    ("limits", "column", "sign"), [("0:auto", "x_lo", -1), ("auto:0", "x_hi", 1)]
)
def test_a_given_limit_is_not_moved(clhist, limits, column, sign):
    run = clhist("-b", "1", "-r", limits, stdin=f"x\n{sign * 0.2}\n0\n0\n")
    assert run.column(column) == [0]
    assert "2 in range, 1 outside" in run.err
