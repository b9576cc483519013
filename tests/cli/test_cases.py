"""Small inputs on which histogram tools tend to go wrong, from the text of the options onwards."""

import itertools
import math

import numpy as np
import pytest

INF, NAN = math.inf, math.nan
WEIGHTED = "-c 1 --weight-column 2"

# The samples, their type, the options, the cells, and part of the totals.
CASES = {
    "whole numbers on edges": (range(22), "f8", "-b 22 -r 0:22", [1] * 22, ""),
    "scaled index falls short": ([1.0], "f8", "-b 2 -r 0.4:1.6", [0, 1], ""),
    "edges decide": ([0.3, 0.6, 0.7], "f8", "-b 10 -r 0:1", [0, 0, 1, 0, 0, 1, 1, 0, 0, 0], ""),
    "top edge": ([1.0, math.nextafter(1, 2)], "f8", "-b 2 -r 0:1", [0, 1], " 1 outside"),
    "float32 and its edge": ([0.7], "f4", "-b 2 -r 0.7:1.7", [0, 0], " 1 outside"),
    "fractional limits": ([0, 1, 2], "u1", "-b 3 -r -0.5:2.5", [1, 1, 1], ""),
    "a type's whole range": ([-32768, -1, 0, 32767], "i2", "-b 4", [1, 1, 1, 1], ""),
    "64-bit integers": ([2**60 - 1, 2**60], "i8", f"--edges 0,{2**60},{2**61}", [1, 1], ""),
    "small weights": ([(0.5, 1e20), (1.5, 1)], "f8", f"{WEIGHTED} --edges 0,1,2", [1e20, 1], ""),
    "one NaN weight": (
        [(0.5, 1), (1.5, NAN), (2.5, 2)],
        "f8",
        f"{WEIGHTED} --edges 0,1,2,3",
        [1, NAN, 2],
        " 0 missing",
    ),
    "not finite": ([-INF, -1, NAN, 1, INF], "f8", "--edges -inf,0,inf", [2, 2], " 1 missing"),
    "infinity and automatic range": ([1, INF, 3], "f8", "-b 2", [1, 1], " 1 outside"),
    "log edges": (2 ** np.arange(10), "f8", "-b 10 -r 1:1024 --log-bins 1", [1] * 10, ""),
    "repeated edges": ([1, 2, 3], "f8", "--edges 0,2,2,4", [1, 0, 2], ""),
    "the span overflows": ([-1.5e308, 0, 1.5e308], "f8", "-b 2", [1, 2], ""),
    "constant data": ([7, 7, 7], "f8", "-b 4", [0, 0, 3, 0], ""),
    "no rows": ([], "f8", "-b 4", [0, 0, 0, 0], ""),
}


# These share one kernel, which keeps the time to compile it short.
ON_A_DEVICE = ["whole numbers on edges", "top edge", "infinity and automatic range", "no rows"]


@pytest.mark.parametrize(
    ("case", "device"),
    [*((case, "serial") for case in CASES), *((case, "cpu") for case in ON_A_DEVICE)],
)
def test_case(clhist, tmp_path, case, device):
    samples, dtype, options, cells, totals = CASES[case]
    np.save(tmp_path / "in.npy", np.array(samples, dtype))
    run = clhist("in.npy", *options.split(), "--device", device, "--check")
    np.testing.assert_array_equal(run.column(run.rows[0][-1]), cells)
    assert totals in run.err


@pytest.mark.parametrize(
    ("text", "options", "limits"),
    [
        ("x\n7\n7\n", [], (6.5, 7.5)),
        ("x\n", ["-c", "x"], (0, 1)),
        ("x\n-1\n0\n", ["--log-bins", "x"], (1, 10)),
        ("x\n-1\n8\n", ["--log-bins", "x"], (4, 16)),
    ],
)
def test_automatic_range_without_spread(clhist, text, options, limits):
    run = clhist("-b", 4, *options, stdin=text)
    assert (run.column("x_lo")[0], run.column("x_hi")[-1]) == limits


def test_exact_weights_cancel_in_every_order(clhist):
    for weights in itertools.permutations(["1e16", "1", "-1e16"]):
        text = "".join(f"0,{weight}\n" for weight in weights)
        assert clhist(*WEIGHTED.split(), "-b", 1, "--exact", stdin=text).column("sum") == [1]


def test_counts_pass_32_bits(clhist):
    clhist("--type", "u8", "-b", 1, "-o", "0.npz", stdin=bytes(1))
    for step in range(4):
        clhist("merge", *[f"{step}.npz"] * 256, "-o", f"{step + 1}.npz")
    assert clhist("merge", "4.npz", "0.npz").counts == [2**32 + 1]


def test_too_many_cells_are_refused_unless_sparse(clhist):
    text = "0 " * 12 + "\n" + "1 " * 12 + "\n"
    options = ["-c", ",".join(str(number + 1) for number in range(12)), "-b", 10]
    assert "--sparse" in clhist(*options, stdin=text, status=2).err
    assert clhist(*options, "--sparse", stdin=text).counts == [1, 1]
