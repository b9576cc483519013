"""show and merge, on good files and on damaged ones."""

import io
import json
import os
import re
import zipfile
from pathlib import Path

import numpy as np
import pytest

pytestmark = pytest.mark.usefixtures("events")

VERSION_1 = Path(__file__).parent / "version1"
COMMITTED = [
    pytest.param(path, id=f"{path.parent.name}-{path.name}")
    for path in sorted(VERSION_1.parent.glob("version*/*"))
    if path.suffix in (".npz", ".json")
]
NO_OPENCL = {"OCL_ICD_VENDORS": "/nonexistent", "CLHIST_DEVICE": "gpu"}


def printed(run):
    """Only the run that makes a slice says how much of the whole it has."""
    return run.out, re.sub("; the slice has .*", "", run.err)


def arguments_of(old, copies=1):
    """A file was made from rows.csv with its options in kinds.txt. It must never be made again."""
    kinds = dict(line.split(": ") for line in old.with_name("kinds.txt").read_text().splitlines())
    return *[old.with_name("rows.csv")] * copies, *kinds[old.stem].split()


@pytest.mark.parametrize("old", COMMITTED)
def test_released_files_open_and_merge_with_new_ones(clhist, old):
    new = f"new{old.suffix}"
    direct = clhist(*arguments_of(old), "-o", new, "--format", "csv")
    for shown in (clhist("show", old, env=NO_OPENCL), clhist("show", new)):
        assert printed(shown) == printed(direct)
    if old.stem in ("median", "percentile"):
        assert "all the rows at once" in clhist("merge", old, new, status=1).err
    else:
        twice = clhist(*arguments_of(old, copies=2))
        merged = clhist("merge", old, new, env=NO_OPENCL)
        assert printed(merged) == printed(twice)


@pytest.mark.parametrize("old", COMMITTED)
def test_a_released_result_is_saved_byte_for_byte_as_it_was(clhist, tmp_path, old):
    clhist("show", old, "-o", old.name)
    contents = [path.read_bytes() for path in (tmp_path / old.name, old)]
    written, released = (re.sub(rb'"version": "[^"]*"', b"", it) for it in contents)
    assert written == released


@pytest.mark.parametrize("path", [it for it in COMMITTED if it.id.endswith(".npz")])
def test_no_released_array_changes(clhist, tmp_path, path):
    clhist(*arguments_of(path), "-o", "new.npz")
    new = np.load(tmp_path / "new.npz")
    for name, old in np.load(path).items():
        assert new[name].dtype == old.dtype
        # How many digits an exact sum is given is the writer's choice.
        if not name.startswith("raw_"):
            np.testing.assert_array_equal(new[name], old, strict=True)


def test_parts_in_any_form_merge_to_the_whole(clhist, tmp_path):
    whole = clhist("events.csv", "-c", "x,y", "-b", "4", "-r", "-2:2")
    clhist("a.csv", "-c", "x,y", "-b", "4", "-r", "-2:2", "-o", "a.json")
    clhist("b.csv", "-c", "x,y", "--like", "a.json", "--sparse", "-o", "b.npz")
    merged = clhist("merge", "a.json", "-", stdin=(tmp_path / "b.npz").read_bytes())
    assert (merged.out, merged.err) == (whole.out, whole.err)


def test_a_saved_density_still_holds_its_counts(clhist):
    for name in "ab":
        clhist(f"{name}.csv", "-c", "x", "-r", "-2:2", "--density", "-o", f"{name}.json")
    clhist("b.csv", "-c", "x", "-r", "-2:2", "-o", "plain.npz")
    whole = ["events.csv", "-c", "x", "-r", "-2:2"]
    assert clhist("merge", "a.json", "b.json").out == clhist(*whole, "--density").out
    assert clhist("merge", "a.json", "plain.npz").out == clhist(*whole).out


@pytest.mark.parametrize(
    ("options", "difference"),
    [
        ("-c x -b 5 -r 0:1", "4 bins in one histogram and 5"),
        ("-c x -b 4 -r 0:2", "0.25 in one histogram and 0.5"),
        ("-c x,y -b 4 -r 0:1", "axes"),
        ("-c x -b 4 -r 0:1 --weight-column w", "weighted"),
    ],
)
def test_merging_unequal_results_names_the_difference(clhist, options, difference):
    clhist("a.csv", "-c", "x", "-b", "4", "-r", "0:1", "-o", "a.npz")
    clhist("b.csv", *options.split(), "-o", "b.npz")
    run = clhist("merge", "a.npz", "b.npz", status=1)
    assert difference in run.err
    assert "a.npz and b.npz" in run.err


def test_merging_other_columns_warns(clhist):
    clhist("a.csv", "-c", "x,y", "-r", "0:1", "-o", "a.npz")
    clhist("b.csv", "-c", "y,x", "-r", "0:1", "-o", "b.npz")
    assert "'y' in b.npz was merged with 'x'" in clhist("merge", "a.npz", "b.npz").err


def test_an_npz_may_be_compressed_or_big_endian(clhist, tmp_path):
    arrays = np.load(VERSION_1 / "exact.npz")
    swapped = {name: a.astype(a.dtype.newbyteorder(">")) for name, a in arrays.items()}
    np.savez_compressed(tmp_path / "other.npz", **swapped)
    assert clhist("show", "other.npz").out == clhist("show", VERSION_1 / "exact.npz").out


def refusal(clhist, name):
    run = clhist("show", name, status=1)
    assert name in run.err
    assert run.out == ""
    return run.err


@pytest.mark.parametrize("name", ["weighted.npz", "weighted.json"])
def test_a_truncated_result_is_refused(clhist, tmp_path, name):
    whole = (VERSION_1 / name).read_bytes().rstrip()
    for length in [*range(0, len(whole), len(whole) // 15), len(whole) - 1]:
        (tmp_path / name).write_bytes(whole[:length])
        refusal(clhist, name)


def test_a_flipped_bit_never_gives_a_wrong_result(clhist, tmp_path):
    whole = (VERSION_1 / "weighted.npz").read_bytes()
    right = clhist("show", VERSION_1 / "weighted.npz")
    statuses = set()
    for bit in np.random.default_rng(3).integers(0, 8 * len(whole), 60):
        damaged = bytearray(whole)
        damaged[bit // 8] ^= 1 << bit % 8
        (tmp_path / "r.npz").write_bytes(damaged)
        run = clhist("show", "r.npz", status=None)
        assert run.status == 1 or (run.status, run.out, run.err) == (0, right.out, right.err)
        statuses.add(run.status)
    assert 1 in statuses


@pytest.mark.parametrize(
    ("kind", "changes", "cause"),
    [
        ("counts", {"format_version": 3}, "use a later clhist"),
        ("counts", {"format_version": None}, "not a saved result"),
        ("counts", {"raw_count": None}, "no array 'raw_count'"),
        ("counts", {"raw_count": np.zeros((2, 1), np.uint64)}, "wrong shape"),
        ("counts", {"raw_count": np.zeros((4, 1))}, "wrong type"),
        ("counts", {"rows_in_range": -1}, "row totals"),
        ("counts", {"edges_0": [0.0]}, "fewer than two edges"),
        ("counts", {"edges_0": [0, 1, np.nan, 3, 4]}, "NaN"),
        ("counts", {"edges_0": [0.0, 3, 2, 3, 4]}, "decrease"),
        ("counts", {"names": ["x"] * 33}, "33 axes"),
        ("counts", {"names": np.array(["x"], object)}, "r.npz"),
        ("counts", {"statistic": "mode"}, "'mode'"),
        ("sparse", {"index": np.full((2, 1), 10**6)}, "outside axis 0"),
        ("sparse", {"sparse": False}, "too small for the cells"),
        ("exact", {"raw_w_exponent": 2**40}, "out of range"),
        ("exact", {"raw_w_exponent": 2**30}, "not a valid saved result"),
    ],
)
def test_a_wrong_npz_names_its_fault(clhist, tmp_path, kind, changes, cause):
    arrays = {**np.load(VERSION_1 / f"{kind}.npz"), **changes}
    if cause == "too small for the cells":
        arrays |= {"edges_0": np.arange(20_000.0), "edges_1": np.arange(20_000.0)}
    np.savez(tmp_path / "r.npz", **{name: a for name, a in arrays.items() if a is not None})
    assert cause in refusal(clhist, "r.npz")


def test_an_array_that_claims_terabytes_is_refused(clhist, tmp_path):
    header = io.BytesIO()
    description = {"descr": "<f8", "fortran_order": False, "shape": (2**40,)}
    np.lib.format.write_array_header_1_0(header, description)
    with zipfile.ZipFile(VERSION_1 / "counts.npz") as good:
        members = {name: good.read(name) for name in good.namelist()}
    with zipfile.ZipFile(tmp_path / "r.npz", "w") as bad:
        for name, content in (members | {"edges_0.npy": header.getvalue()}).items():
            bad.writestr(name, content)
    assert "'edges_0' has the wrong size" in refusal(clhist, "r.npz")


@pytest.mark.parametrize(
    ("part", "changes", "cause"),
    [
        ("info", {"format_version": 3}, "use a later clhist"),
        ("info", {"edges_0": "0 1 x 3 4"}, "'edges_0'"),
        ("info", {"rows_missing": -1}, "'rows_missing'"),
        ("info", {"sparse": True}, "sparse"),
        ("storage", {"values": [1, 2]}, "one number for each cell"),
        ("storage", {"values": [1, 2, -3, 4]}, "'values'"),
        ("storage", {"values": [1, 2, 0.5, 4]}, "'values'"),
        ("histogram", {"axes": []}, "0 axes"),
    ],
)
def test_a_wrong_json_names_its_fault(clhist, tmp_path, part, changes, cause):
    histogram = json.loads((VERSION_1 / "counts.json").read_text())["histogram"]
    parts = {"histogram": histogram, "info": histogram["writer_info"]["clhist"], **histogram}
    parts[part].update(changes)
    (tmp_path / "r.json").write_text(json.dumps({"histogram": histogram}))
    assert cause in refusal(clhist, "r.json")


def test_what_is_not_a_result_is_refused(clhist, tmp_path):
    (tmp_path / "deep.json").write_text('{"writer_info":' * 100_000)
    (tmp_path / "p.csv").write_text("Pt,eta\n1,2\n")
    (tmp_path / "folder").mkdir()
    assert "depth" in refusal(clhist, "deep.json")
    assert "-o NAME.npz" in refusal(clhist, "events.csv")
    assert "not an .npz" in refusal(clhist, "p.csv")
    assert "directory" in refusal(clhist, "folder")
    assert "No such file" in refusal(clhist, "absent.npz")


def test_json_past_the_size_limit_is_refused(clhist, tmp_path):
    small = (VERSION_1 / "counts.json").read_bytes()
    (tmp_path / "large.json").write_bytes(small)
    os.truncate(tmp_path / "large.json", 1 << 40)
    assert "limit of 128 MiB" in refusal(clhist, "large.json")
    piped = clhist("show", "-", stdin=small.ljust((128 << 20) + 1), status=1)
    assert "limit of 128 MiB" in piped.err


def test_foreign_json_is_refused_unparsed(clhist, tmp_path):
    (tmp_path / "other.json").write_text('{"rows": [1, 2, oops')
    assert "clhist did not write it" in refusal(clhist, "other.json")


def test_writing_json_that_cannot_be_read_back_warns(clhist, tmp_path):
    run = clhist("a.csv", "-c", "x,y,w", "-b", "3400,3400,1", "-o", "large.json")
    assert "cannot read JSON of over 128 MiB" in run.err
    assert "limit of 128 MiB" in refusal(clhist, "large.json")
    (tmp_path / "large.json").unlink()


@pytest.mark.parametrize(
    "changes",
    [
        {"counts": [100, 200, 0, 0], "rows_in_range": 3},
        {"counts": [0, 0, 0, 0]},
        {"counts": [2**63 - 1, 2**63 - 1, 5, 0], "rows_in_range": 3},
        {"rows_outside": -1},
        {"rows_missing": -1},
        {"rows_rejected": -1},
        {"rows_outside": 2**63 - 1, "rows_missing": 2**63 - 1},
    ],
)
def test_cells_and_totals_that_disagree_are_refused(clhist, tmp_path, changes):
    totals = {name: value for name, value in changes.items() if name != "counts"}
    arrays = {**np.load(VERSION_1 / "counts.npz"), **totals}
    histogram = json.loads((VERSION_1 / "counts.json").read_text())["histogram"]
    histogram["writer_info"]["clhist"].update(totals)
    if "counts" in changes:
        arrays["raw_count"] = np.array(changes["counts"], np.uint64)[:, None]
        histogram["storage"]["values"] = changes["counts"]
    np.savez(tmp_path / "r.npz", **arrays)
    (tmp_path / "r.json").write_text(json.dumps({"histogram": histogram}))
    for name in ("r.npz", "r.json"):
        assert "not a valid saved result" in refusal(clhist, name)


def test_a_merge_never_wraps(clhist, tmp_path):
    counts = np.array([[2**62], [0], [0], [0]], np.uint64)
    changes = {"raw_count": counts, "rows_in_range": 2**62}
    np.savez(tmp_path / "r.npz", **{**np.load(VERSION_1 / "counts.npz"), **changes})
    assert clhist("show", "r.npz").counts[0] == 2**62
    run = clhist("merge", *["r.npz"] * 4, status=1)
    assert "2^63" in run.err


def test_edges_a_last_bit_apart_are_refused_with_the_cause(clhist):
    clhist("a.csv", "-c", "x", "-b", "100", "-r", "0:1", "--rebin", "5", "-o", "a.npz")
    clhist("b.csv", "-c", "x", "-b", "20", "-r", "0:1", "-o", "b.npz")
    run = clhist("merge", "a.npz", "b.npz", status=1)
    assert "round" in run.err
    assert "--like a.npz" in run.err
    clhist("b.csv", "-c", "x", "--like", "a.npz", "-o", "b.npz")
    assert len(clhist("merge", "a.npz", "b.npz").counts) == 20
