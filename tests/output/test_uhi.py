"""UHI JSON that hist and uhi wrote, and what they make of clhist's."""

import json
from importlib import resources

import hist
import jsonschema
import numpy as np
import pytest
import uhi.io
import uhi.io.json
from hist import axis

SCHEMA = json.loads((resources.files("uhi") / "resources/histogram.schema.json").read_text())
ROWS = 60
AXES = {
    "regular": (axis.Regular(3, 0, 1, name="x", label="x [m]"), [-1, 0.1, 0.5, 0.7, 2]),
    "underflow": (axis.Regular(2, 0, 1, overflow=False, name="x"), [-1, 0.1, 0.7]),
    "overflow": (axis.Variable([0, 1, 5], underflow=False, name="x"), [0.5, 3, 9]),
    "log": (axis.Regular(2, 1, 100, transform=axis.transform.log, name="x"), [0.5, 3, 20]),
    "integer": (axis.Integer(-1, 2, flow=False, name="x"), [-1, 0, 1]),
    "words": (axis.StrCategory(["b", "é", "NaN"], name="x"), ["b", "é", "other"]),
    "growing": (axis.StrCategory(["z", "a"], growth=True, name="x"), ["z", "a"]),
    "numbers": (axis.IntCategory([7, -2], name="x"), [7, -2, 5]),
    "boolean": (axis.Boolean(name="x"), [True, False]),
}
STORAGES = ["Int64", "Double", "Weight", "Mean", "WeightedMean"]


def filled(kind, storage):
    random = np.random.default_rng(1)
    first, values = AXES[kind]
    second = axis.IntCategory([1, 2], name="n")
    extra = {"sample": random.normal(1e3, 1, ROWS)} if "Mean" in storage else {}
    if storage not in ("Int64", "Mean"):
        extra["weight"] = random.uniform(0.5, 2, ROWS)
    histogram = hist.Hist(first, second, storage=getattr(hist.storage, storage)())
    return histogram.fill(random.choice(values, ROWS), random.choice([1, 3], ROWS), **extra)


@pytest.fixture
def save(tmp_path):
    def write(document, name="theirs.json"):
        (tmp_path / name).write_text(json.dumps(document, default=uhi.io.json.default))
        return name

    return write


def as_hist(text):
    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    plain = json.loads(text, parse_constant=refuse)["histogram"]
    jsonschema.Draft7Validator(SCHEMA).validate(plain)
    document = json.loads(text, object_hook=uhi.io.json.object_hook)["histogram"]
    return hist.Hist(uhi.io.from_sparse(document))


@pytest.mark.parametrize(
    ("kind", "storage", "sparse"),
    [(kind, STORAGES[i % 5], i % 2) for i, kind in enumerate(AXES)]
    + [("words", storage, sparse) for storage in STORAGES for sparse in (0, 1)],
)
def test_a_histogram_of_hist_comes_back_to_it(clhist, save, kind, storage, sparse):
    theirs = filled(kind, storage)
    document = uhi.io.to_sparse(theirs._to_uhi_()) if sparse else {"any name": theirs}
    run = clhist("show", save(document), "-o", "r.npz")
    assert (
        run.err.startswith(f"{ROWS} rows: {theirs.sum():.0f} in")
        if storage == "Int64"
        else not run.err
    )
    back = as_hist(clhist("show", "r.npz", "--format", "json").out)
    assert back.storage_type == theirs.storage_type
    assert (back.axes.name, back.axes.label) == (theirs.axes.name, theirs.axes.label)
    assert back.axes[0].traits.growth == theirs.axes[0].traits.growth
    assert back.axes[0].edges == pytest.approx(theirs.axes[0].edges, rel=1e-15)
    if not theirs.axes[0].traits.ordered:
        assert list(back.axes[0]) == list(theirs.axes[0])
    kept = {"underflow": slice(None, -1), "overflow": slice(1, None)}.get(kind, slice(None))
    assert back.values(flow=True).sum() == pytest.approx(theirs.values(flow=True).sum())
    np.testing.assert_array_equal(back.values(flow=True)[kept], theirs.values(flow=True))
    if storage != "Double":
        expected = theirs.variances(flow=True)
        np.testing.assert_allclose(back.variances(flow=True)[kept], expected, rtol=1e-12)


@pytest.mark.parametrize("storage", ["Mean", "WeightedMean"])
def test_means_of_hist_merge_as_they_do_there(clhist, save, storage):
    first = filled("integer", storage)
    second = first.copy().reset().fill([0, 0, 1], [1, 1, 2], sample=[990, 995, 3])
    run = clhist("merge", save(first), save(second, "more.json"), "-o", "r.npz")
    total, saved = first + second, clhist("show", "r.npz")
    assert run.out == ""
    expected = np.where(total.counts(flow=True) > 0, total.values(flow=True), np.nan)
    np.testing.assert_allclose(saved.column("mean"), expected.ravel(), rtol=1e-14)
    np.testing.assert_allclose(saved.column("variance"), total.variances(flow=True).ravel(), 1e-9)


def regular(**changes):
    flags = {"underflow": False, "overflow": False, "circular": False}
    return {"type": "regular", "lower": 0, "upper": 2, "bins": 2, **flags, **changes}


def document(axes, **storage):
    return {"uhi_schema": 1, "axes": axes, "storage": {"type": "int", **storage}}


def test_unusual_numbers_are_kept(clhist, save):
    unbounded = regular(type="variable", edges=[-np.inf, 0, np.inf])
    run = clhist("show", save(document([unbounded], type="double", values=[np.nan, -np.inf])))
    assert run.out == "1_lo,1_hi,sum\n-inf,0,nan\n0,inf,-inf\n"
    assert clhist("show", save(document([regular()], values=[-1, 2]))).column("sum") == [-1, 2]
    assert clhist("show", save(document([regular()], values=[2**61 + 1, 0]))).counts[0] == 2**61 + 1


def test_empty_storage_takes_no_memory_for_a_large_grid(clhist, save):
    assert clhist("show", save(document([regular()]))).counts == [0, 0]
    assert clhist("show", save(document([regular(bins=10**5)] * 3))).counts == []


WORDS = {"type": "category_str", "categories": ["a", "b"], "flow": False}


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        (document([regular(circular=True)]), "no form for a circular axis"),
        (document([regular(lower=3)]), "does not rise"),
        (document([regular(type="hexagonal")]), "'hexagonal'"),
        (document([regular()], type="complex"), "'complex'"),
        (document([], values=3), "0 axes"),
        (document([regular(bins=2**24), regular()]), "past the limit"),
        (document([regular(bins=3)], values=[2**63 - 1] * 3), "row totals"),
        (document([regular()], values="cells.h5"), "in another file"),
        (document([regular()], values=[1, 2, 3]), "one number for each cell"),
        (document([regular()], type="weighted", values=[1, 2]), "variances"),
        (document([regular()], index=[[2]], values=[1]), "outside axis 0"),
        (document([regular()], index=[[0], [0]], values=[1]), "'index'"),
        (document([WORDS | {"categories": ["a", "a"]}], values=[1, 2]), "not a valid"),
        (document([WORDS | {"categories": ["a", 1]}], values=[1, 2]), "'categories'"),
        (document([WORDS | {"categories": ["a" * 4097]}], values=[1]), "4096"),
        (document([WORDS]) | {"uhi_schema": 2}, "schema 2"),
        ({"a": document([WORDS]), "b": document([WORDS])}, "2 UHI histograms"),
    ],
)
def test_what_has_no_form_or_is_damaged_is_refused_by_name(clhist, save, wrong, cause):
    run = clhist("show", save(wrong), status=1)
    assert cause in run.err
    assert "theirs.json" in run.err
