"""float16 and bfloat16 on the host are read where they lie."""

import sys
import tracemalloc
from types import SimpleNamespace

import ml_dtypes
import numpy as np
import pytest

import clhist

VALUES = np.random.default_rng(2).standard_normal(6000).astype(ml_dtypes.bfloat16)
WIDE = VALUES.astype(np.float32)


class Tensor:
    """PyTorch's, as far as it matters here: NumPy can take it only once it is plain."""

    def __init__(self, values, dtype, needs_gradient=True):
        self.values, self.dtype, self.needs_gradient = values, dtype, needs_gradient
        self.is_cuda = False

    def detach(self):
        return Tensor(self.values, self.dtype, False)

    def view(self, dtype):
        return Tensor(self.values.view(dtype), dtype, self.needs_gradient)

    def __array__(self, dtype=None, copy=None):
        assert self.dtype != "bfloat16" and not self.needs_gradient
        return self.values


@pytest.fixture(params=["ml_dtypes", "tensor"])
def short(request, monkeypatch):
    if request.param == "ml_dtypes":
        return lambda values: values
    torch = SimpleNamespace(Tensor=Tensor, bfloat16="bfloat16", int16="int16", _C=None)
    monkeypatch.setitem(sys.modules, "torch", torch)
    return lambda values: Tensor(values, "bfloat16")


def filled(x):
    axis = clhist.Regular(9, -2, 2)
    return [clhist.Histogram(axis, weighted=True).fill(x, weights=x, where=x).values()]


CALLS = {
    "automatic range": lambda x: clhist.histogram(x, 50),
    "named rule": lambda x: clhist.histogram(x, "auto"),
    "weights": lambda x: clhist.histogram(x, [-1, 0, 2], weights=x, exact=True),
    "along": lambda x: clhist.histogram_along(x, 5, axis=0),
    "distinct": clhist.distinct,
    "summary": lambda x: [clhist.summarize(x).min, clhist.summarize(x, 0).max],
    "fill": filled,
}


@pytest.mark.parametrize("call", CALLS)
def test_bfloat16_acts_as_the_float32_of_the_same_value(short, call):
    def part(values):
        return values.reshape(60, 100)[::2, 3:]

    for pair in zip(CALLS[call](short(part(VALUES))), CALLS[call](part(WIDE)), strict=True):
        np.testing.assert_array_equal(*pair, strict=True)


def test_two_axes_and_nan(short):
    ours = clhist.histogram2d(short(VALUES), WIDE[::-1], 4)
    for pair in zip(ours, np.histogram2d(WIDE, WIDE[::-1], 4)):
        np.testing.assert_array_equal(*pair, strict=True)
    with pytest.raises(ValueError, match="not finite"):
        clhist.histogram(short(np.array([1, np.nan], ml_dtypes.bfloat16)))


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16])
def test_nothing_is_converted(dtype):
    samples = np.tile(WIDE, 400).astype(dtype)
    tracemalloc.start()
    counts, _ = clhist.histogram(samples, 8)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert counts.sum() == len(samples) and peak < 100_000
