"""Dependencies between the parts of src/ point one way, as docs/architecture.md draws them."""

import re
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2] / "src"
CHAINS = [["mpi", "cli", "plot", "io", "system"], ["lib", "system"]]
MAY_USE = {part: set(chain[i:]) for chain in CHAINS for i, part in enumerate(chain)}
LIBRARY = {path.name for path in (SOURCE / "lib").iterdir()}


def includes(part):
    for path in (SOURCE / part).rglob("*.[ch]*"):
        for header in re.findall(r'^#include [<"](.*)[>"]', path.read_text(), re.MULTILINE):
            yield path.name, header


def test_every_part_has_a_place():
    assert {path.name for path in SOURCE.iterdir()} == {*MAY_USE, "python"}


@pytest.mark.parametrize("part", MAY_USE)
def test_a_part_includes_only_those_below_it(part):
    forbidden = {"..", *MAY_USE, *(() if part == "lib" else LIBRARY)} - MAY_USE[part]
    found = list(includes(part))
    assert found
    assert [(name, header) for name, header in found if header.split("/")[0] in forbidden] == []


@pytest.mark.parametrize("part", ["lib/plan", "lib/core", "io", "plot"])
def test_a_part_knows_nothing_of_opencl(part):
    assert [name for name, header in includes(part) if re.match("CL/|clhist_cl", header)] == []


@pytest.mark.parametrize("part", ["cli", "plot", "mpi"])
def test_saved_results_are_reached_through_their_library(part):
    assert [name for name, header in includes(part) if header.startswith("io/saved/")] == []
