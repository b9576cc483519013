"""Dependencies between the parts of src/ point one way, as docs/architecture.md draws them."""

import re
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2] / "src"
LIBRARY = SOURCE / "lib"
CHAINS = [
    ["mpi", "cli", "plot", "io", "system"],
    ["api", "schedule", "backend", "plan", "core", "system"],
]
MAY_USE = {part: set(chain[i:]) for chain in CHAINS for i, part in enumerate(chain)}
MOST_FILES_IN_A_FOLDER = 36


def texts(folder):
    paths = [path for path in folder.rglob("*") if path.suffix in (".c", ".h", ".cpp", ".hpp")]
    found = {path.relative_to(SOURCE).as_posix(): path.read_text() for path in paths}
    assert found
    return found


def includes(part):
    folder = SOURCE / part if (SOURCE / part).exists() else LIBRARY / part
    for name, text in texts(folder).items():
        for header in re.findall(r'^#include [<"](.*)[>"]', text, re.MULTILINE):
            yield name, header


def files_that_say(pattern, folder=LIBRARY):
    """Outside comments."""
    return {
        name
        for name, text in texts(folder).items()
        if re.search(pattern, re.sub(r"/\*.*?\*/", "", text, flags=re.DOTALL))
    }


def outside(names, *places):
    return sorted(name for name in names if not name.startswith(places))


def test_every_part_has_a_place():
    found = {path.name for path in [*SOURCE.iterdir(), *LIBRARY.iterdir()]}
    assert found == {*MAY_USE, "lib", "python"}


def test_no_folder_is_a_bag_of_files():
    folders = [path for path in SOURCE.rglob("*") if path.is_dir() and path.name != "__pycache__"]
    assert [it for it in folders if len([*it.glob("*.*")]) > MOST_FILES_IN_A_FOLDER] == []


@pytest.mark.parametrize("part", MAY_USE)
def test_a_part_includes_only_those_below_it(part):
    forbidden = {"..", "lib", *MAY_USE} - MAY_USE[part]
    assert [it for it in includes(part) if it[1].split("/")[0] in forbidden] == []


def test_only_the_driver_and_its_thin_layer_name_opencl():
    names = files_that_say(r"\bcl_[a-z]+\b|\bCL_[A-Z]|[<\"]CL/|clhist_cl\.h")
    assert outside(names, "lib/backend/device/opencl/") == ["lib/api/opencl.c"]


@pytest.mark.parametrize("part", ["io", "plot"])
def test_a_part_knows_nothing_of_opencl(part):
    assert [name for name, header in includes(part) if re.match("CL/|clhist_cl", header)] == []


@pytest.mark.parametrize(
    ("backend", "others"),
    [("serial", "host|device"), ("host", "serial|device"), ("device", "host")],
)
def test_back_ends_share_no_code(backend, others):
    """A device may use serial C, to test its programs."""
    found = includes(f"backend/{backend}")
    assert [it for it in found if re.match(f"backend/({others})/", it[1])] == []


def test_rows_reach_serial_c_and_the_host_only_through_the_table():
    names = files_that_say(r"\b(serial|host)_(fill|drain|range|reduce)\(")
    assert outside(names, "lib/backend/") == []


def test_only_the_table_of_strategies_names_one():
    strategies = "|".join(path.stem for path in (SOURCE.parent / "cl/strategies").glob("*.cl"))
    names = files_that_say(rf"\b({strategies})_strategy\b")
    assert names
    assert outside(names, "lib/backend/device/strategies/") == []


def test_what_bins_rows_knows_no_kind_of_axis():
    names = files_that_say(r"\bCLHIST_AXIS_[A-Z]|core/axes/kind\.h")
    assert outside(names, "lib/core/", "lib/api/", "lib/backend/device/shard/self_test.c") == []


def test_threads_the_clock_and_the_count_of_cores_live_once():
    """MPI ranks also ask which cores they have, to share them out."""
    pattern = r"pthread_create|clock_gettime\(CLOCK_MONOTONIC|CPU_COUNT\("
    assert outside(files_that_say(pattern, SOURCE), "system/") == ["mpi/world.c"]


@pytest.mark.parametrize("part", ["cli", "plot", "mpi"])
def test_saved_results_are_reached_through_their_library(part):
    assert [name for name, header in includes(part) if header.startswith("io/saved/")] == []
