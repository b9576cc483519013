"""Quantiles of GPU arrays are NumPy's of the same values."""

import numpy as np
import pytest
from gpu_libraries import ON_GPU, assert_same

import clhist

X = np.random.default_rng(1).standard_normal((130, 3, 140), np.float32) * 40


@pytest.mark.parametrize("dtype", ["f4", *(["f8", "i8", "f2", "u1"] if ON_GPU else [])])
def test_the_whole_array(library, dtype):
    samples = abs(X).astype(dtype)
    array = library.put(samples)
    for q in ([0.01, 0.5, 1], np.linspace(0, 1, 30)):
        assert_same(library, clhist.quantile(array, q), np.quantile(samples, q))
    assert_same(library, clhist.median(array), np.asarray(np.median(samples)))
    if library.can_copy or dtype != "f2":
        assert_same(library, clhist.histogram(array, "fd"), np.histogram(samples, "fd"))


@pytest.mark.parametrize("axis", [0, 1, 2, (0, 2)])
def test_along_axes(library, axis):
    if axis in (1, (0, 2)) and not library.can_copy:
        pytest.skip("it needs a copy")
    samples = np.where(X > 90, np.float32("nan"), X)
    found = clhist.nanpercentile(library.put(samples), [5, 50], axis, keepdims=True)
    assert_same(library, found, np.nanpercentile(samples, [5, 50], axis, keepdims=True))


def test_in_each_bin(library):
    if not library.can_copy:
        pytest.skip("it needs a copy")
    found = clhist.binned_quantile(*map(library.put, X[0, :2]), 0.5, 4)
    assert_same(library, found, clhist.binned_quantile(*X[0, :2], 0.5, 4))
