"""The four replacements against NumPy: values, edges, dtypes and exception types."""

import inspect
import math
import warnings
from decimal import Decimal

import numpy as np
import pytest
from random_arrays import ENGINE_TYPES, INTEGERS, pick, relaid, samples, seeds, sprinkle

import clhist
from clhist._devices import context_for
from clhist._engine.handles import Cells, copy_out
from clhist._numpy_like import edges as numpy_edges
from clhist._numpy_like import functions

TYPES = [*ENGINE_TYPES, "f4", "f8", "f8", "f8", "f2", ">f8", "?", "g"]
RULES = ["auto", "fd", "doane", "scott", "rice", "sturges", "sqrt", "no such rule"]


def outcome(function, arguments, **keywords):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return function(*arguments, **keywords)
        except Exception as error:
            return error


def assert_alike(ours, numpys):
    assert type(ours) is type(numpys), f"{ours!r:.200} in place of {numpys!r:.200}"
    if isinstance(numpys, (tuple, list)):
        assert len(ours) == len(numpys)
        for parts in zip(ours, numpys):
            assert_alike(*parts)
    elif not isinstance(numpys, Exception):
        np.testing.assert_array_equal(ours, numpys, strict=True)


def compare(name, *arguments, **keywords):
    ours = outcome(getattr(clhist, name), arguments, **keywords)
    assert_alike(ours, outcome(getattr(np, name), arguments))
    return ours


def random_samples(rng, count, dtype=None):
    array = samples(rng, np.dtype(dtype or pick(rng, *TYPES)).newbyteorder("="), count)
    if array.dtype.kind == "f" and rng.random() < 0.15:
        sprinkle(rng, array, [np.nan, np.inf, -np.inf, -0.0])
    return array.astype(array.dtype.newbyteorder()) if rng.random() < 0.05 else array


def random_weights(rng, shape):
    """Their sums have no rounding, so that NumPy's order of adding does not show."""
    if rng.random() < 0.6:
        return None
    if rng.random() < 0.03:
        return np.ones(7)
    dtype = np.dtype(pick(rng, "f8", "f8", "f4", "c16", "?", *INTEGERS))
    whole = rng.integers(0 if dtype.kind == "u" else -4, 20, shape)
    return relaid(rng, (whole / 4 if dtype.kind == "f" else whole).astype(dtype))


def random_range(rng, array):
    finite = array[np.isfinite(array)] * 1  # a range of bools breaks NumPy by accident
    lo, hi = np.sort(rng.choice(finite, 2)) if len(finite) else np.array([0.0, 1.0])
    unusual = (1, 1), (2, 1), (0, np.inf), (np.nan, 1), (1, 2, 3), 5, (0, 2**70)
    usual = None, None, (lo, hi), (float(lo), float(hi)), (-3.7, 4.1), (0, 10), [np.float32(-1), 9]
    return pick(rng, *(unusual if rng.random() < 0.05 else usual))


def random_bins(rng, array, most):
    if rng.random() < 0.04:
        return pick(rng, 0, -1, 2.5, None, [1], [], [2, 1], [[0, 1], [2, 3]], [0, np.nan, 1], True)
    if rng.random() < 0.6:
        return pick(rng, int, np.int64, np.uint8)(rng.integers(1, most))
    edges = rng.choice(array, rng.integers(2, most)) if array.size else np.arange(4)
    edges = np.sort(edges[edges == edges])
    return pick(rng, edges, edges.tolist(), edges.astype(float), [-np.inf, *edges, np.inf])


def histogram_arguments(rng):
    array = random_samples(rng, pick(rng, 0, 1, 2, 12, 60, 600))
    bins, limits = random_bins(rng, array, 70), random_range(rng, array)
    # On widely spread samples a rule can ask for more bins than there is memory for.
    if rng.random() < 0.15 and array.dtype.kind != "f" and array.itemsize < 4 and not limits:
        bins = pick(rng, *RULES)
    if array.size >= 12:
        array = array.reshape(pick(rng, -1, -1, (3, -1), (2, -1, 3)))
    density, weights = pick(rng, None, False, True), random_weights(rng, array.shape)
    given = array.tolist() if rng.random() < 0.1 else relaid(rng, array)
    return given, bins, limits, density, weights


def grid_arguments(rng, rank):
    count, shared_type = pick(rng, 0, 1, 5, 80), pick(rng, None, pick(rng, *TYPES))
    columns = [random_samples(rng, count, shared_type) for _ in range(rank)]
    each = [random_bins(rng, column, 9) for column in columns]
    # As many edges as there are axes would be taken for numbers of bins, which may be huge.
    shared = each[0] if np.size(each[0]) != rank else 3
    bins = pick(rng, each, each, each, tuple(each), shared, int(rng.integers(1, 6)))
    limits = pick(rng, None, [random_range(rng, column) for column in columns])
    density, weights = pick(rng, None, True), random_weights(rng, count)
    return [relaid(rng, column) for column in columns], bins, limits, density, weights


def histogramdd_arguments(rng):
    columns, *others = grid_arguments(rng, rng.integers(1, 5))
    table = relaid(rng, np.column_stack(columns))
    return pick(rng, columns, tuple(columns), table, table, table.T.tolist(), columns[0]), *others


def histogram2d_arguments(rng):
    columns, *others = grid_arguments(rng, 2)
    return *columns, *others


def bincount_arguments(rng):
    dtype = pick(rng, *INTEGERS, *INTEGERS, "?", "f8", ">i4")
    array = rng.integers(pick(rng, 0, 0, 0, 0, -1), 120, pick(rng, 0, 1, 50, 900)).astype(dtype)
    array = np.minimum(array, 120) if array.dtype.kind == "u" else array
    given = pick(rng, *[relaid(rng, array)] * 8, array.tolist(), array.reshape(1, -1))
    minlength = pick(rng, 0, 0, 0, 3, 500, np.int16(200), -1, 2.5)
    return given, random_weights(rng, array.shape), minlength


@pytest.mark.parametrize("name", ["histogram", "histogram2d", "histogramdd", "bincount"])
@pytest.mark.parametrize("device", ["serial", "host"])
def test_random_arguments(name, device, monkeypatch):
    tallies, tally = [], functions._tally
    monkeypatch.setattr(functions, "_tally", lambda *a: tallies.append(1) or tally(*a))
    for seed in seeds(600):
        with np.errstate(all="ignore"):
            arguments = globals()[name + "_arguments"](np.random.default_rng(seed))
        try:
            compare(name, *arguments, device=device)
        except AssertionError as error:
            raise AssertionError(f"seed {seed}: {error}") from error
    assert len(tallies) >= len(seeds(600)) // 4, "most cases never reached the engine"


# bincount is left out because early NumPy 2 has no signature for it.
@pytest.mark.parametrize("name", ["histogram", "histogram2d", "histogramdd"])
def test_signature_is_numpys_and_two_keywords(name):
    def described(function):
        return [
            (p.name, p.kind, p.default) for p in inspect.signature(function).parameters.values()
        ]

    ours = described(getattr(clhist, name))
    assert ours[:-2] == described(getattr(np, name))
    assert [parameter[0] for parameter in ours[-2:]] == ["device", "exact"]


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("dtype", ["f4", "f8", "i4"])
def test_named_rules(rule, dtype):
    array = np.random.default_rng(0).normal(0, 30, 3000).astype(dtype)
    compare("histogram", array, rule)
    compare("histogram", array, rule, (-20, 45))
    compare("histogram", array, rule, None, None, array)


@pytest.mark.parametrize("device", ["cpu", "auto"])
def test_large_arrays(device):
    rng = np.random.default_rng(1)
    x, y = rng.standard_normal((2, 1_200_003), np.float32)
    compare("histogram", x, 1000, device=device)
    compare("histogram", x[:-3].reshape(1000, -1)[:, :1100], 1000, (-3.7, 4.1), device=device)
    compare("histogram2d", x, y, (20, 30), device=device)
    compare("bincount", (abs(x) * 50).astype(np.uint8), device=device)
    x[-1] = np.nan
    assert isinstance(compare("histogram", x, device=device), ValueError)


DATES = np.arange("2020-01", "2021-01", dtype="datetime64[M]")


@pytest.mark.parametrize(
    "arguments",
    [
        (DATES, DATES[::4]),
        (DATES - DATES[0], (DATES - DATES[0])[::4]),
        (np.array([1, 2.5, 4], object), 3),
        ([1, 2, 3], 2, None, None, [Decimal(1), Decimal(2), Decimal("0.1")]),
        ([1, 2, 3], 2, None, None, [1j, 2, 3]),
        (np.array([1, 2, 3], np.longdouble) / 3, 4),
        ([2**60 - 1, 2**60, 2**60 + 1], [0, 2**60 + 1, 2**61]),
        ([0, 0, 1], [0, 1, 2], None, None, [2**60, 1, 3]),
        (np.ma.array([1, 2, 3], mask=[0, 1, 0]), 2),
        (np.broadcast_to(2.5, 40), 3, (0, 3), None, np.broadcast_to(2.0, 40)),
        (7,),
    ],
)
def test_unusual_input_gets_numpys_result(arguments):
    assert not isinstance(compare("histogram", *arguments), Exception)


def test_columns_of_three_types_get_the_edges_of_their_stack():
    compare("histogramdd", [np.arange(4, dtype=dtype) for dtype in ("i2", "u2", "f4")], 7)


def test_the_returned_edges_decide_where_numpys_arithmetic_fails():
    array = np.arange(-29, 30).astype(np.float16) * np.float16(2**-24) * 3
    counts, edges = clhist.histogram(array, 58)
    assert counts.tolist() == np.histogram(array.astype(float), edges.astype(float))[0].tolist()


def test_arrays_with_their_own_histogram_keep_it():
    class WithUnits(np.ndarray):
        def __array_function__(self, function, types, arguments, keywords):
            return f"my own {function.__name__}"

    array = np.arange(5).view(WithUnits)
    assert clhist.histogram(array) == "my own histogram"
    assert clhist.histogram2d(array, array) == "my own histogram2d"
    assert clhist.histogramdd(array) == "my own histogramdd"
    assert clhist.bincount(array) == "my own bincount"


def test_dask_arrays_get_their_arguments_by_name():
    import dask.array

    x, y, weights = np.random.default_rng(0).random((3, 50))
    lazy_x, lazy_y, lazy_weights = (dask.array.from_array(it, 20) for it in (x, y, weights))
    square = [(0, 1), (0, 1)]
    calls = [
        ("histogram", [x], [lazy_x], {"bins": 2, "range": (0, 1), "density": True}),
        ("histogram2d", [x, y], [lazy_x, lazy_y], {"bins": 2, "range": square, "density": True}),
        (
            "histogramdd",
            [np.c_[x, y]],
            [dask.array.from_array(np.c_[x, y], (20, 2))],
            {"bins": 2, "range": square},
        ),
        ("bincount", [(x * 4).astype(int)], [(lazy_x * 4).astype(int)], {"minlength": 6}),
    ]
    for name, arrays, lazy_arrays, keywords in calls:
        ours = getattr(clhist, name)(*lazy_arrays, weights=lazy_weights, **keywords)
        numpys = getattr(np, name)(*arrays, weights=weights, **keywords)
        ours, numpys = (ours, numpys) if name == "bincount" else (ours[0], numpys[0])
        np.testing.assert_allclose(ours.compute(), numpys)


def test_masked_arrays_get_numpys_result():
    x = np.ma.array([1, 2, -9999], mask=[0, 0, 1])
    assert compare("histogramdd", x, 2)[1][0].tolist() == [1, 1.5, 2]
    for limits in None, [(-9999, 2), (-10000, -9999)]:
        compare("histogramdd", np.ma.column_stack([x, x]), 2, limits, None, x)
        compare("histogramdd", [x, x], 2, limits)
        compare("histogram2d", x, x, 2, limits, None, x)
    compare("histogram", x, 2, None, None, x)
    compare("histogram", x, abs(x))
    compare("bincount", abs(x), x, device="auto")


def test_even_edges_have_numpys_bits():
    context, quick = context_for("serial"), 0
    for seed in seeds(3000):
        rng = np.random.default_rng(seed)
        kind = pick(rng, float, float, np.float32, np.float32, np.float64, int, np.int16)
        dtype = np.dtype(pick(rng, "f4", "f4", "f8", "f8", "i2", "u8"))
        scale = 10.0 ** pick(rng, 0, 1, 3, *([] if kind is np.int16 else [rng.integers(-44, 15)]))
        lo, hi = np.sort(rng.normal(pick(rng, 0, 0, 9), pick(rng, 1, 1, 1e-4), 2) * scale)
        limits = kind(lo), pick(rng, kind, kind, kind, float)(hi)
        bins = 70_000 if seed % 100 == 0 else int(rng.integers(1, 300))
        empty = np.empty(0, dtype)
        for samples_type, numpys in [
            (dtype, outcome(np.histogram_bin_edges, (empty, bins, limits))),
            (None, np.linspace(*limits, bins + 1)),
        ]:
            if found := numpy_edges._even_edges(bins, limits, samples_type):
                quick += 1
                assert (found[0].dtype, found[0].tobytes()) == (numpys.dtype, numpys.tobytes()), (
                    seed
                )
                cells = Cells(context.pointer, [found[1]])
                listed = cells.describe_axis(0).axis.edges
                assert (copy_out(listed, np.dtype(float), bins + 1) == numpys).all(), seed
    assert quick > len(seeds(3000))


def test_a_bins_sum_ignores_other_bins_weights():
    # With given edges NumPy takes differences of running sums, and gets 0 for the second.
    assert clhist.histogram([0.5, 1.5], [0, 1, 2], weights=[1e20, 1])[0].tolist() == [1e20, 1]
    sums, _ = clhist.histogram([0.5, 1.5, 2.5], [0, 1, 2, 3], weights=[1, np.nan, 2])
    np.testing.assert_array_equal(sums, [1, np.nan, 2])


@pytest.mark.parametrize("device", ["serial", "host", "cpu"])
def test_exact_sums(device):
    rng = np.random.default_rng(2)
    x, weights = rng.integers(0, 4, 500), rng.normal(size=500) * 10.0 ** rng.integers(-99, 99, 500)
    weights[250:], x[250:] = -weights[:250] * (1 + 2**-52), x[:250]
    expected = [math.fsum(weights[x == value]) for value in range(4)]
    keywords = {"weights": weights, "exact": True, "device": device}
    assert clhist.bincount(x, **keywords).tolist() == expected
    assert clhist.histogram(x, 4, **keywords)[0].tolist() == expected
    assert clhist.histogramdd([x], 4, **keywords)[0].tolist() == expected
    assert clhist.histogram2d(x, x, (4, 1), **keywords)[0].ravel().tolist() == expected


def test_exact_is_refused_where_numpy_would_add():
    with pytest.raises(ValueError, match=r"exact=True is not possible.*complex"):
        clhist.histogram([1, 2], weights=[1j, 2], exact=True)


def test_an_absent_device_is_an_error(monkeypatch):
    with pytest.raises(clhist.DeviceError, match="no such thing"):
        clhist.histogram([1, 2], device="no such thing")
    monkeypatch.setenv("CLHIST_DEVICE", "nor this")
    with pytest.raises(clhist.DeviceError, match="nor this"):
        clhist.histogram([1, 2])


@pytest.mark.parametrize("dtype", ["i8", "i2", "u4"])
def test_bincount_of_a_short_line(dtype):
    x = (np.arange(20_000) * 7919 % 1000).astype(dtype)
    for line in x, x[::-2], np.broadcast_to(x[5], x.shape):
        for weights in None, line / 4, line.astype("f4"), line, list(line):
            for minlength in 0, 1500:
                ours = clhist.bincount(line, weights, minlength)
                np.testing.assert_array_equal(
                    ours, np.bincount(line, weights, minlength), strict=True
                )
    for arguments in (x.astype("i8") - 1,), (x, x[1:]), (x, None, -1), (x.reshape(2, -1),):
        with pytest.raises(ValueError, match=r"negative|same length|too deep"):
            clhist.bincount(*arguments)
