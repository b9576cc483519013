"""Parquet, Arrow IPC and JSON Lines."""

import datetime as dt
import gzip
import io
import json
import shutil
import subprocess
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from reading import SERIAL, labels, refusal, rows, rows_of, summary, values


def parquet(table, **options):
    pq.write_table(table, stream := io.BytesIO(), **{"row_group_size": 100} | options)
    return stream.getvalue()


def ipc(table, new=pa.ipc.new_file, compression=None):
    options = pa.ipc.IpcWriteOptions(compression=compression)
    with new(stream := io.BytesIO(), table.schema, options=options) as writer:
        writer.write_table(table, max_chunksize=100)
    return stream.getvalue()


WRITERS = {
    "parquet": parquet,
    "feather": lambda table: ipc(table, compression="zstd"),
    "stream": lambda table: ipc(table, pa.ipc.new_stream),
}
each_writer = pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)
NUMBERS = np.random.default_rng(7).integers(0, 50, (3, 1001))
TABLE = pa.table(dict(zip("xyz", NUMBERS)))


@each_writer
@pytest.mark.parametrize("threads", [1, 3, 32])
def test_every_row_is_read_once(clhist, write, threads):
    found = rows(clhist, "-c", "z,x", "--threads", threads, stdin=write(TABLE))
    assert found == rows_of(NUMBERS[2], NUMBERS[0])


@each_writer
def test_types_keep_their_values_and_nulls(clhist, tmp_path, write):
    paris = dt.timezone(dt.timedelta(hours=2))
    table = pa.table(
        {
            "i": pa.array([2**60 + 1, None, -(2**63)]),
            "u": pa.array([2**64 - 1, None, 1], pa.uint64()),
            "half": pa.array(np.array([0.5, 0, 3], "f2"), mask=np.array([False, True, False])),
            "flag": [True, None, False],
            "price": pa.array([Decimal("0.10"), None, Decimal("-1234567890123456789012.35")]),
            "id": pa.array([Decimal(2**60 + 1), None, Decimal(-5)], pa.decimal128(30)),
            "coded": pa.array(["b", None, "a"]).dictionary_encode(),
            "view": pa.array(["b", None, "a"], pa.string_view()),
            "at": pa.array([dt.datetime(2024, 5, 1, 1, tzinfo=paris), None, None]),
            "day": [dt.date(1500, 1, 1), None, None],
            "took": pa.array([1, None, None], pa.duration("ns")),
            "list": [[1], None, []],
            "none": pa.nulls(3),
        }
    )
    (tmp_path / "a").write_bytes(write(table))
    for name in ["i", "u", "id"]:
        wanted = sorted(table[name].drop_null().to_pylist())
        assert values(clhist, "a", "-c", name, convert=int) == wanted
    assert values(clhist, "a", "-c", "price") == [-1234567890123456789012.35, 0.1]
    found = summary(clhist, "a", "-c", "half,flag,none")
    assert found == {"half": (2, 1, 3.5), "flag": (2, 1, 1), "none": (0, 3, 0)}
    for name in ["coded", "view"]:
        assert labels(clhist, "a", "-c", name) == {"a": 1, "b": 1}
    assert labels(clhist, "a", "-c", "at") == {"2024-04-30T23:00:00": 1}
    assert labels(clhist, "a", "-c", "day") == {"1500-01-01": 1}
    assert labels(clhist, "a", "-c", "took") == {"00:00:00.000000001": 1}
    assert "the type list" in refusal(clhist, "a", "-c", "list")
    assert "holds text, not numbers" in refusal(clhist, "stats", "a", "-c", "coded")


@each_writer
def test_fields_of_structs(clhist, write):
    hits = [{"a": 1, "p": {"x": 2, "y": 3, "z": 4}}, None, {"a": 5, "p": None}]
    data = write(pa.table({"skipped": [[0]] * 3, "hit": hits, "n": [7, 8, 9]}))
    found = summary(clhist, "-c", "n,hit.p.z,y,a", stdin=data)
    assert found == {
        "n": (3, 0, 24),
        "hit.p.z": (1, 2, 4),
        "hit.p.y": (1, 2, 3),
        "hit.a": (2, 1, 6),
    }


@each_writer
def test_a_truncated_file_is_refused(clhist, write):
    data = write(TABLE)
    for size in (9, len(data) // 2, len(data) - 8, len(data) - 1):
        assert "cannot read standard input as" in refusal(clhist, "-c", "x", stdin=data[:size])


def test_only_the_chosen_columns_are_read_and_those_are_checked(clhist):
    data = bytearray(parquet(TABLE, write_page_checksum=True, compression="none"))
    chunk = pq.read_metadata(io.BytesIO(data)).row_group(4).column(1)
    data[chunk.dictionary_page_offset + chunk.total_compressed_size - 2] ^= 1
    assert rows(clhist, "-c", "x", stdin=bytes(data)) == rows_of(NUMBERS[0])
    assert "checksum" in refusal(clhist, "-c", "y", stdin=bytes(data))


def test_a_folder_is_its_files(clhist, tmp_path):
    pq.write_to_dataset(TABLE, tmp_path / "set", partition_cols=["y"])
    (tmp_path / "set" / "_SUCCESS").touch()
    assert rows(clhist, "set", "-c", "x,z") == rows_of(NUMBERS[0], NUMBERS[2])
    (tmp_path / "set" / "notes.csv").write_text("x,z\n1,2\n")
    assert "set/notes.csv is neither" in refusal(clhist, "set", "-c", "x")


def test_json_fields_may_change_their_type(clhist):
    first = '{"ms": 1, "id": 1152921504606846977, "msg": "a", "at": {"n": 2}}\n'
    late = '{"ms": 0.5, "id": 1152921504606846978, "msg": {"b": 1}, "new": 1}\r\n\n{"ms": null}'
    for count in (1, 40_000):
        data = gzip.compress((first * count + late).encode())
        found = summary(clhist, "-c", "ms,at.n", stdin=data)
        assert found == {"ms": (count + 1, 1, count + 0.5), "at.n": (count, 2, 2 * count)}
        assert len(labels(clhist, "-c", "id", stdin=data)) == 2
        assert f"line {count + 1}: " in refusal(clhist, "-c", "msg", stdin=data)


def test_json_numbers_may_be_in_quotes(clhist):
    lines = [
        '{"ms": "0.5", "up": "-", "zip": "007", "at": "1714564800", "id": "1152921504606846977"}',
        '{"ms": "2", "up": 12, "zip": "7", "at": 1714564801, "id": "1"}',
    ]
    data = "\n".join(lines)
    assert values(clhist, "-c", "ms", stdin=data) == [0.5, 2]
    assert labels(clhist, "-c", "ms", "--as-text", "ms", stdin=data) == {"0.5": 1, "2": 1}
    assert labels(clhist, "-c", "zip", stdin=data) == {"007": 1, "7": 1}
    assert labels(clhist, "-c", "id", stdin=data) == {"1": 1, "1152921504606846977": 1}
    times = labels(clhist, "-c", "at", "--time-format", "epoch-s", stdin=data)
    assert list(times) == ["2024-05-01T12:00:00", "2024-05-01T12:00:01"]
    assert "--na '-'" in refusal(clhist, "-c", "up", stdin=data)
    assert labels(clhist, "-c", "up", "--na=-", stdin=data) == {"12": 1}


def test_json_as_python_writes_it(clhist):
    given = [np.inf, np.nan, 1.5, -np.inf]
    records = [{"k": 'a "NaN" \\', "x": x} for x in given]
    data = "\n".join(map(json.dumps, records))
    assert values(clhist, "-c", "x", convert=str, stdin=data) == ["-inf", "1.5", "inf"]
    assert list(labels(clhist, "-c", "k", stdin=data).values()) == [4]
    assert '"NaN"' in next(iter(labels(clhist, "-c", "k", stdin=data)))
    indented = json.dumps(records, indent=2)
    assert "one record on each line" in refusal(clhist, "-c", "x", stdin=indented)


def test_a_missing_column_may_be_in_the_names_of_folders(clhist, tmp_path):
    pq.write_to_dataset(pa.table({"year": [2024], "x": [1]}), tmp_path / "set", ["year"])
    assert "names of folders" in refusal(clhist, "set", "-c", "year")


def test_bad_json_is_refused(clhist):
    good = '{"x": 1}\n' * 3
    assert "line 4: " in refusal(clhist, "-c", "x", stdin=good + '{"x": 2')
    assert "100 deep" in refusal(clhist, "-c", "x", stdin=good + '{"y":' + "[" * 10**6)
    assert "16 MiB" in refusal(clhist, "-c", "x", stdin=good + '{"y": "' + "a" * (17 << 20))
    assert "one record on each line" in refusal(clhist, "-c", "x", stdin='[{"x": 1}]')
    long = '{"x": 0.5}\n{"x": 1152921504606846977}\n{"x": 1152921504606846978}\n'
    assert "count as one" in refusal(clhist, "-c", "x", "--unique", stdin=long)


def test_without_the_plug_in_the_error_says_how_to_get_it(build, tmp_path):
    (tmp_path / "bin").mkdir()
    command = [shutil.copy(build / "clhist", tmp_path / "bin"), "-c", "x", *SERIAL]
    done = subprocess.run(command, input=parquet(TABLE), capture_output=True, check=False)
    assert (done.returncode, done.stdout) == (1, b"")
    assert b"make arrow" in done.stderr
