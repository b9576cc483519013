"""What release 0.1.0 pickled still opens whole, and its names and signatures still work."""

import inspect
import json
import pickle
from pathlib import Path

import pytest
from pickled_kinds import contents, kinds

import clhist

FOLDER = Path(__file__).parent / "version1"
CONTENTS = json.loads((FOLDER / "contents.json").read_text())
INTERFACE = json.loads((FOLDER / "interface.json").read_text())


def load(kind):
    return pickle.loads((FOLDER / f"{kind}.pickle").read_bytes())


@pytest.mark.parametrize("kind", CONTENTS)
def test_a_released_pickle_opens_whole(kind):
    assert contents(load(kind)) == CONTENTS[kind]
    assert contents(pickle.loads(pickle.dumps(load(kind)))) == CONTENTS[kind]


def test_released_histograms_equal_and_add_to_those_made_now():
    histograms = {kind: it for kind, it in kinds().items() if isinstance(it, clhist.Histogram)}
    assert len(histograms) == 32
    for kind, fresh in histograms.items():
        assert load(kind) == fresh, kind
        assert load(kind) + fresh == fresh + fresh, kind


def test_released_exact_sums_keep_their_low_bits():
    assert load("exact").fill(0.25, 2, weights=-(2.0**60)).values()[0, 0] == 0.5


def parameters(function):
    return [
        f"{p.kind.name} {p.name}" + ("" if p.default is p.empty else f"={p.default!r}")
        for p in inspect.signature(function).parameters.values()
    ]


@pytest.mark.parametrize("name", INTERFACE)
def test_a_released_name_takes_its_released_arguments(name):
    first, *members = name.split(".")
    assert first in clhist.__all__
    thing = getattr(clhist, first)
    if members and members[0] in getattr(thing, "__dataclass_fields__", ()):
        return
    thing = getattr(thing, members[0]) if members else thing
    if (released := INTERFACE[name]) is not None:
        now = parameters(thing)
        positional = [parameter for parameter in released if not parameter.startswith("KEYWORD")]
        assert now[: len(positional)] == positional
        assert set(released) <= set(now)
        assert all("=" in added or "VAR_" in added for added in set(now) - set(released))
