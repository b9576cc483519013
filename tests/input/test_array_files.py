""".npy, .npz, HDF5 and raw files."""

import gzip
import io
import zipfile

import h5py
import numpy as np
import pytest
from reading import SERIAL, npy, refusal, rows, rows_of, totals, values, zstd

TABLE = np.random.default_rng(1).integers(0, 50, (40, 3))
RECORD = [("x", ">f4"), ("tag", "S3"), ("p", [("y", "<i2"), ("ok", "?")]), ("v", "<f2", (2,))]


def records(align=False):
    array = np.zeros(len(TABLE), np.dtype(RECORD, align=align))
    array["x"], array["p"]["y"], array["v"][:, 1] = TABLE.T
    array["p"]["ok"] = TABLE[:, 0] % 2
    return array


def npz(save=np.savez, **arrays):
    stream = io.BytesIO()
    save(stream, **arrays)
    return stream.getvalue()


def hdf5(options=None, user_block=0, **arrays):
    stream = io.BytesIO()
    with h5py.File(stream, "w", userblock_size=user_block) as file:
        for name, array in arrays.items():
            file.create_dataset(name, data=array, **(options or {}))
    return stream.getvalue()


WRITERS = {
    "npy": npy,
    "npz": lambda array: npz(data=array),
    "compressed npz": lambda array: npz(np.savez_compressed, data=array),
    "hdf5": lambda array: hdf5(data=array),
    "hdf5 after a user block": lambda array: hdf5(user_block=512, data=array),
    "chunked hdf5": lambda array: hdf5({"compression": "gzip", "chunks": True}, data=array),
}
each_writer = pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)


@pytest.fixture
def saved(tmp_path):
    def save(data):
        (tmp_path / "data").write_bytes(data)
        return "data"

    return save


@pytest.mark.parametrize("writer", ["npy", "hdf5"])
@pytest.mark.parametrize("order", "<>")
def test_every_type_keeps_its_extremes(clhist, saved, writer, order):
    for code in ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8"]:
        is_real = code[0] == "f"
        limits = (np.finfo if is_real else np.iinfo)(code)
        small = limits.smallest_subnormal if is_real else 1
        array = np.array([limits.min, small, 3, limits.max], order + code)
        found = values(clhist, saved(WRITERS[writer](array)), convert=float if is_real else int)
        assert found == array.tolist(), code
    assert values(clhist, saved(WRITERS[writer](np.array([True, False, True])))) == [0, 1, 1]


def test_every_float16(clhist, saved):
    array = np.arange(1 << 16, dtype="u2").view("f2")
    assert values(clhist, saved(npy(array))) == sorted(array[~np.isnan(array)].tolist())


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_npy_versions(clhist, saved, version):
    array = np.array([(4, 5)], [("größe", "f8"), ("it's", "i4")])
    assert rows(clhist, saved(npy(array, version)), "-c", "it's,größe") == [(5, 4)]


@each_writer
@pytest.mark.parametrize("order", "CF")
def test_a_matrix_is_columns_from_a_file_or_a_pipe(clhist, saved, write, order):
    data = write(np.array(TABLE, order=order))
    assert rows(clhist, saved(data)) == rows_of(*TABLE.T)
    wanted = rows_of(TABLE[:, 2], TABLE[:, 0])
    assert rows(clhist, "-c", "3,1", stdin=data) == wanted
    assert rows(clhist, saved(gzip.compress(data)), "-c", "3,1") == wanted
    assert rows(clhist, "-c", "3,1", stdin=zstd(data)) == wanted


@each_writer
@pytest.mark.parametrize("align", [False, True])
def test_fields_are_columns(clhist, saved, write, align):
    path = saved(write(records(align)))
    assert rows(clhist, path, "-c", "x,p.y,v[1],ok") == rows_of(*TABLE.T, TABLE[:, 0] % 2)
    assert "holds text" in refusal(clhist, "stats", path, "-c", "tag")


@each_writer
def test_flatten(clhist, saved, write):
    path = saved(write(TABLE.reshape(4, 10, 3)))
    assert "(4, 10, 3)" in refusal(clhist, path)
    assert "--axis" in refusal(clhist, "stats", path)
    assert rows(clhist, path, "--flatten") == rows_of(TABLE)


def test_blocks_that_end_within_a_row_of_a_chunked_dataset(clhist, saved):
    cube = np.arange(7 * 601 * 523, dtype=">f8").reshape(7, 601, 523)
    path = saved(hdf5({"chunks": (2, 100, 100)}, cube=cube))
    run = clhist(path, "--flatten", "-b", 7, "-r", f"0:{cube.size}", *SERIAL)
    assert run.counts == [601 * 523] * 7


@pytest.mark.parametrize("write", [npz, hdf5])
def test_arrays_are_columns(clhist, saved, write):
    x, y, z = TABLE.T
    arrays = {"run/x": x, "run/y": y.astype("f4"), "all": TABLE, "cube": np.ones((2, 2, 2)), "n": 4}
    path = saved(write(**arrays))
    assert rows(clhist, path, "--dataset", "run") == rows_of(x, y)
    assert rows(clhist, path, "--dataset", "/run/y") == rows_of(y)
    assert rows(clhist, path, "--dataset", "all", "-c", 3) == rows_of(z)
    assert rows(clhist, path, "-c", "y,/run/x,all[2]") == rows_of(y, x, z)
    assert rows(clhist, path, "-c", "n") == [(4,)]
    assert "run/x, run/y" in refusal(clhist, path, status=2)
    assert "run/x, run/y" in refusal(clhist, path, "--dataset", "walk")
    assert "has 40 rows and 'n' has 1" in refusal(clhist, path, "-c", "x,n")
    assert "--flatten" in refusal(clhist, path, "-c", "cube")


def test_flattened_arrays_pair_up_or_are_refused(clhist, saved):
    path = saved(npz(a=TABLE, b=TABLE + 1, c=np.asfortranarray(TABLE)))
    assert rows(clhist, path, "--flatten", "-c", "a,b") == rows_of(TABLE, TABLE + 1)
    assert "different orders" in refusal(clhist, path, "--flatten", "-c", "a,c")


def test_what_is_not_chosen_need_not_be_readable(clhist, saved, tmp_path):
    path = saved(npz(x=[1, 2], notes=np.array([{}, None])))
    assert values(clhist, path, "-c", "x") == [1, 2]
    assert "Python objects" in refusal(clhist, path, "-c", "notes")
    with h5py.File(tmp_path / "other.h5", "w") as file:
        file["far"] = [5, 6]
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file["t"] = np.array([("a", 1), ("bc", 2)], [("s", h5py.string_dtype()), ("n", "i4")])
        file["padding"] = np.zeros(1000)
        file["none"] = h5py.Empty("f8")
        file["dangling"] = h5py.SoftLink("/nowhere")
        file["linked"] = h5py.ExternalLink("other.h5", "/far")
        file.create_group("group")["loop"] = file
        file.create_dataset("packed", data=np.zeros(99), compression="lzf")
    assert rows(clhist, "a.h5", "-c", "t.n,linked") == [(1, 5), (2, 6)]
    assert values(clhist, "a.h5", "-c", "none") == []
    assert "lzf" in refusal(clhist, "a.h5", "-c", "packed")


@pytest.mark.parametrize(
    ("kind", "cause"), [("c16", "complex"), ("M8[s]", "dates"), ("U2", "text"), ("g", "wider")]
)
def test_other_types_are_refused_by_name(clhist, kind, cause):
    assert cause in refusal(clhist, "-", stdin=npy(np.zeros(2, kind)))


def test_empty_arrays(clhist):
    for shape in [(0,), (0, 2)]:
        assert totals(clhist("-", *SERIAL, stdin=npy(np.zeros(shape)))) == (0, 0, 0, 0)


def test_raw(clhist, saved):
    data = TABLE.astype("<i2").tobytes()
    for path, stdin in [(saved(data), b""), ("-", data), ("-", gzip.compress(data))]:
        assert rows(clhist, path, "--type", "i16", stdin=stdin) == rows_of(TABLE)
        assert rows(clhist, path, "--type", "i16", "--dims", 3, stdin=stdin) == rows_of(*TABLE.T)
        message = refusal(clhist, path, "--type", "i16", "--dims", 7, "-c", 1, stdin=stdin)
        assert "240 bytes" in message
        assert "--type" in refusal(clhist, path, stdin=stdin)


def test_options_for_another_format_are_refused(clhist):
    assert "leave out --type" in refusal(clhist, "--type", "f64", stdin=npy([1.0]), status=2)
    assert "--dataset" in refusal(clhist, "--dataset", "a", stdin=npy([1.0]), status=2)
    assert "--flatten" in refusal(clhist, "--flatten", stdin="1\n", status=2)
    assert "--skip-lines" in refusal(clhist, "--skip-lines", 1, stdin=npy([1.0]), status=2)


def test_a_zipped_table_gets_advice(clhist):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("a.csv", "1\n")
    assert "unzip -p" in refusal(clhist, "-", stdin=stream.getvalue())


@each_writer
@pytest.mark.parametrize(("order", "kind"), [("C", "<i4"), ("F", "<f8"), ("F", ">f2")])
def test_whole_arrays_keep_their_shape(clhist, saved, write, order, kind):
    cube = np.array(TABLE.reshape(4, 10, 3), kind, order=order)
    wanted = TABLE.reshape(4, 10, 3).sum(axis=1).ravel().tolist()
    for path, stdin in [(saved(write(cube)), b""), ("-", write(cube))]:
        assert clhist("stats", path, "--axis", 1, *SERIAL, stdin=stdin).column("sum") == wanted
