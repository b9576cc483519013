"""What releases pickled and saved still opens whole, and their names and signatures still work."""

import inspect
import json
import pickle
from pathlib import Path

import pytest
from pickled_kinds import contents, kinds_of_version1, kinds_of_version2

import clhist

HERE = Path(__file__).parent


def listed(name):
    """The entries of every release's file, as (folder, key, value)."""
    return [
        pytest.param(path.parent, key, value, id=f"{path.parent.name}-{key}")
        for path in sorted(HERE.glob(f"version*/{name}.json"))
        for key, value in json.loads(path.read_text()).items()
    ]


def load(folder, kind):
    return pickle.loads((HERE / folder / f"{kind}.pickle").read_bytes())


@pytest.mark.parametrize(("folder", "kind", "expected"), listed("contents"))
def test_a_released_pickle_opens_whole(folder, kind, expected):
    assert contents(load(folder, kind)) == expected
    assert contents(pickle.loads(pickle.dumps(load(folder, kind)))) == expected


@pytest.mark.parametrize(
    ("folder", "kinds", "count"),
    [("version1", kinds_of_version1, 32), ("version2", kinds_of_version2, 19)],
)
def test_released_histograms_equal_and_add_to_those_made_now(folder, kinds, count):
    histograms = {kind: it for kind, it in kinds().items() if isinstance(it, clhist.Histogram)}
    assert len(histograms) == count
    for kind, fresh in histograms.items():
        assert load(folder, kind) == fresh, kind
        if kind not in ("median", "percentile"):
            assert load(folder, kind) + fresh == fresh + fresh, kind


@pytest.mark.parametrize(("suffix", "count"), [(".npz", 19), (".json", 17)])
def test_released_files_hold_what_the_pickles_do(suffix, count):
    paths = sorted((HERE / "version2" / "saved").glob("*" + suffix))
    assert len(paths) == count
    for path in paths:
        found, expected = contents(clhist.load(path)), contents(load("version2", path.stem))
        if suffix == ".json":  # which rounds exact sums
            expected["text"] = expected["text"].replace("exact=True, ", "")
        assert found == expected, path.name


def test_released_labels_still_grow_in_order():
    saved = [clhist.load(path) for path in (HERE / "version2" / "saved").glob("texts.*")]
    for histogram in load("version2", "texts"), *saved:
        assert histogram.fill("a", 0).axes["kind"].labels == ["z", "", "=a", "a", "b", "größe"]


def test_released_exact_sums_keep_their_low_bits():
    assert load("version1", "exact").fill(0.25, 2, weights=-(2.0**60)).values()[0, 0] == 0.5


def parameters(function):
    return [
        f"{p.kind.name} {p.name}" + ("" if p.default is p.empty else f"={p.default!r}")
        for p in inspect.signature(function).parameters.values()
    ]


@pytest.mark.parametrize(("_folder", "name", "released"), listed("interface"))
def test_a_released_name_takes_its_released_arguments(_folder, name, released):
    first, *members = name.split(".")
    assert first in (*clhist.__all__, "xarray")
    thing = getattr(clhist, first)
    fields = [vars(it).get("__annotations__", ()) for it in getattr(thing, "__mro__", ())]
    if members and any(members[0] in names for names in fields):
        return
    thing = getattr(thing, members[0]) if members else thing
    if released is not None:
        now = parameters(thing)
        positional = [it for it in released if not it.startswith(("KEYWORD", "VAR_KEYWORD"))]
        assert now[: len(positional)] == positional
        assert set(released) <= set(now)
        assert all("=" in added or "VAR_" in added for added in set(now) - set(released))
