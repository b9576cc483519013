"""Quantiles, and the bins that depend on them, against NumPy's on seeded arrays."""

import warnings

import numpy as np
import pytest

import clhist
from clhist._quantiles.library import METHODS

DTYPES = ["f8", "f4", "f2", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "?"]
KINDS = ["ordinary", "ties", "any bits", "some nan", "special", "all nan"]


def samples(rng, dtype, kind, shape):
    dtype, size = np.dtype(dtype), int(np.prod(shape))
    if kind == "any bits" and dtype.kind in "iu":
        return rng.integers(0, 256, size * dtype.itemsize, "u1").view(dtype).reshape(shape)
    if dtype.kind != "f":
        return rng.integers(0, 2 if kind == "ties" else 120, shape).astype(dtype)
    values = rng.normal(0, 50, shape)
    if kind in ("ties", "special"):
        values = rng.choice([-0.0, 0.0, 1.5, *[-np.inf, np.inf] * (kind == "special")], shape)
    if "nan" in kind:
        values[rng.random(shape) < (1 if kind == "all nan" else 0.002)] = np.nan
    return values.astype(dtype)


def outcome(function, *arguments, **named):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            result = function(*arguments, **named)
        except Exception as error:
            return (type(error), str(error)), set()
    return result, {(it.category, str(it.message).split()[0]) for it in caught}


def assert_as_numpy(name, *arguments, device="host", **named):
    expected, expected_warnings = outcome(getattr(np, name), *arguments, **named)
    found, found_warnings = outcome(getattr(clhist, name), *arguments, **named, device=device)
    assert type(found) is type(expected), (found, expected)
    if isinstance(expected, tuple):
        assert found == expected
        return
    np.testing.assert_array_equal(found, expected, strict=True)
    assert found_warnings == expected_warnings


@pytest.mark.parametrize("dtype", DTYPES)
def test_every_method_has_numpys_values_types_and_warnings(dtype):
    rng = np.random.default_rng(DTYPES.index(dtype))
    choices = [0.5, 0.3, 1, 0.0, [0, 1], np.float64(0.999), [0.0, 0.25, 0.5, 1.0], rng.random(20)]
    for method in METHODS:
        for kind in KINDS:
            a = samples(rng, dtype, kind, rng.choice([1, 2, 4, 10, 1001]))
            for name in ("quantile", "nanquantile", "percentile", "nanpercentile"):
                q = choices[rng.integers(len(choices))]
                q = np.multiply(q, 100) if "perc" in name and rng.random() < 0.7 else q
                assert_as_numpy(name, a, q, method=method)
            assert_as_numpy("median", a)
            assert_as_numpy("nanmedian", a)


@pytest.mark.parametrize("axis", [None, 0, -1, 1, (0, 2), (2, 1), (0, 1, 2)])
@pytest.mark.parametrize("device", ["host", "serial"])
def test_along_axes_in_any_layout(axis, device):
    rng = np.random.default_rng(1)
    for dtype in ("f4", "i8"):
        a = samples(rng, dtype, "some nan", (9, 14, 30))
        if dtype == "f4":
            a[0, :, 0] = np.nan
        for view in (a, a.T, a[::-1, ::2], np.broadcast_to(a[1], a.shape)):
            named = {"axis": axis, "keepdims": bool(rng.integers(2)), "device": device}
            assert_as_numpy("quantile", view, [0.1, 0.77], **named)
            assert_as_numpy("nanpercentile", view, 30, method="hazen", **named)
            assert_as_numpy("nanquantile", view, [0.3], **named)
            assert_as_numpy("median", view, **named)


def test_large_arrays_reach_the_engine_and_stay_as_they_were(monkeypatch):
    a = np.random.default_rng(2).normal(size=(3, 300_000))
    before = a.copy()
    expected = [np.quantile(a, [0.01, 0.5], axis) for axis in (None, 1)]
    short = np.median(a.reshape(450, 2000), axis=1)
    monkeypatch.setattr(clhist._quantiles.like_numpy.LeftToNumPy, "__init__", None)
    for axis, values in zip((None, 1), expected):
        assert (clhist.quantile(a, [0.01, 0.5], axis, overwrite_input=True) == values).all()
    assert (clhist.median(a.reshape(450, 2000), axis=1) == short).all()
    assert (a == before).all()


def test_what_goes_to_numpy():
    a = np.arange(12.0).reshape(3, 4)
    assert_as_numpy("quantile", a, 1.5)
    assert_as_numpy("percentile", a, np.nan)
    assert_as_numpy("quantile", a, 0.5, method="best")
    assert_as_numpy("quantile", a, 0.5, axis=2)
    assert_as_numpy("quantile", a, [[0.5], [0.1]])
    assert_as_numpy("quantile", a, np.float32(0.1))
    assert_as_numpy("quantile", a, 0.5, weights=a, method="inverted_cdf")
    assert_as_numpy("quantile", a + 1j, 0.5)
    assert_as_numpy("median", a[:0])
    assert_as_numpy("median", a.astype("m8[s]"))
    assert_as_numpy("median", np.ma.masked_less(a, 3), axis=0)
    out = np.empty(4)
    assert clhist.median(a, 0, out) is out
    assert out.tolist() == [4, 5, 6, 7]


@pytest.mark.parametrize("rule", ["auto", "fd", "scott", "rice", "sqrt", "sturges", "doane"])
def test_named_rules_give_numpys_edges(rule):
    rng = np.random.default_rng(3)
    for dtype in DTYPES[:-1]:
        for kind in ("ordinary", "ties", "some nan"):
            a = samples(rng, dtype, kind, 5000 + rng.integers(100))
            for limits in (None, (-1000, 1000), (0.5, 60), (3, 1)):
                expected, _ = outcome(np.histogram, a, rule, limits)
                found, _ = outcome(clhist.histogram, a, rule, limits)
                np.testing.assert_array_equal(found[1], expected[1], strict=True)
                np.testing.assert_array_equal(found[0], expected[0])


@pytest.mark.parametrize("device", ["host", "serial"])
def test_quantiles_in_each_cell(device):
    rng = np.random.default_rng(4)
    x, y, v = rng.normal(size=(3, 20_000))
    x[::50], v[::70], y[:3] = np.nan, np.nan, [-1, 0, 2]
    found, edges = clhist.binned_quantile(
        [x, y], v, [0.1, 0.5], [4, [-1, 0, 2]], [(-2, 6), None], device=device
    )
    assert [it.tolist() for it in edges] == [[-2, 0, 2, 4, 6], [-1, 0, 2]]
    assert found.shape == (2, 4, 2)
    for i in range(3):
        for j, rows in enumerate([(y >= -1) & (y < 0), (y >= 0) & (y <= 2)]):
            rows &= (x >= 2 * i - 2) & (x < 2 * i)
            assert (found[:, i, j] == np.nanquantile(v[rows], [0.1, 0.5])).all()
    assert np.isnan(found[:, 3]).all()


def test_one_binned_axis_skips_nan_and_nulls():
    values = np.ma.masked_equal([5, 1, 2, 99, 7, 8], 99)
    found, edges = clhist.binned_quantile([0, 0, 0, 0, np.nan, 4], values, 0.5, 2)
    assert (found.tolist(), edges.tolist()) == ([2, 8], [0, 2, 4])
    with pytest.raises(ValueError, match="from 0 to 1"):
        clhist.binned_quantile([1], [1], 50, 2)
    with pytest.raises(ValueError, match="one length"):
        clhist.binned_quantile([1], [1, 2], 0.5, 2)
    with pytest.raises(ValueError, match="finite limits"):
        clhist.binned_quantile([1, np.inf], [1, 2], 0.5, 2)


def test_a_histogram_estimates_quantiles():
    h = clhist.Histogram(clhist.Regular(4, 0, 8), weighted=True)
    h.fill([1, 7, 9], weights=[3, 1, 50])
    assert h.quantile(0.375) == 1
    assert h.quantile([[0, 0.875, 1]]).tolist() == [[0, 7, 8]]
    h.fill([3], weights=[-1])
    with pytest.raises(ValueError, match="not negative"):
        h.quantile(0.5)
