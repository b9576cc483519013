"""The whole command on files and pipes, from its start to its exit."""

from __future__ import annotations

import importlib.util
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .cold import empty_caches
from .report import Line, milliseconds
from .session import Row, Session, Skipped
from .timing import median_seconds, medians_in_turn

LO, HI = -3.7, 4.1
RANGE = f"--range={LO}:{HI}"
COLUMNS = "run,event,x,y,z,energy,charge,weight"
BLOCK_ROWS = 200_000  # a large file repeats a block of so many, which no reader can exploit
WEEK = 7 * 86400
REGIONS = ["africa", "asia-east", "asia-south", "europe", "north-america", "south-america"]

NUMPY_SCRIPT = f"""
import sys, numpy
x = numpy.loadtxt(sys.argv[1], delimiter=",", skiprows=1, usecols=2)
print(*numpy.histogram(x, 64, ({LO}, {HI}))[0])
"""


@contextmanager
def _scratch(session: Session) -> Iterator[Path]:
    _command(session)  # before any large file is written
    with tempfile.TemporaryDirectory(dir=session.options.build) as folder:
        yield Path(folder)


def _command(session: Session, *arguments: object) -> list[str]:
    if not (program := session.options.build / "clhist").exists():
        raise Skipped("the command is not built")
    return [str(program), "-q", *map(str, arguments)]


def _counts(csv: bytes) -> NDArray[np.int64]:
    return np.array([int(line.rpartition(b",")[2]) for line in csv.splitlines()[1:]])


def _time_command(command: Sequence[str]) -> tuple[float, bytes]:
    outputs: list[bytes] = []
    return median_seconds(lambda: outputs.append(subprocess.check_output(command))), outputs[-1]


def _has_peer(session: Session, name: str, module: str) -> bool:
    if not session.options.wants_peer(name):
        return False
    if not (found := importlib.util.find_spec(module) is not None):
        session.note(f"{name} is left out: it is not installed")
    return found


def _write_table(path: Path, rows: int, size: int = 0) -> tuple[NDArray[np.float64], int]:
    """Repeats `rows` rows up to `size` bytes. Gives them as they read back, and the repeats."""
    generator = np.random.default_rng(1)
    table = generator.normal(size=(rows, 8))
    table[:, :2] = generator.integers(1, (1000, 10**9), (rows, 2))
    table[:, 6] = np.sign(table[:, 6])
    np.savetxt(path, table, "%d,%d,%.6f,%.6f,%.6f,%.6f,%d,%.6f")
    return np.loadtxt(path, delimiter=","), _repeat_rows(path, COLUMNS, size)


def _repeat_rows(path: Path, header: str, size: int) -> int:
    block = path.read_bytes()
    repeats = max(1, round(size / len(block)))
    with path.open("wb") as file:
        file.write(f"{header}\n".encode())
        file.writelines([block] * repeats)
        os.fsync(file.fileno())  # so that the write-back does not disturb the timing
    return repeats


@contextmanager
def _duckdb(path: Path, cores: int, query: str) -> Iterator[Callable[[], list[tuple[Any, ...]]]]:
    import duckdb

    with duckdb.connect(config={"threads": cores}) as database:
        database.execute("set enable_progress_bar = false")
        yield lambda: database.execute(query, [str(path)]).fetchall()


def _time_duckdb(path: Path, cores: int, reader: str = "read_csv") -> float:
    scale = 64 / (HI - LO)
    query = f"""
        select floor((x - {LO}) * {scale})::int * 64 + floor((energy - {LO}) * {scale})::int,
               count(*)
        from {reader}(?)
        where x between {LO} and {HI} and energy between {LO} and {HI}
        group by 1"""
    with _duckdb(path, cores, query) as ask:
        return median_seconds(ask)


def large_table(session: Session) -> None:
    with _scratch(session) as folder:
        path = folder / "large.csv"
        table, repeats = _write_table(path, session.scaled(BLOCK_ROWS), session.scaled(10**9))
        seconds, output = _time_command(_command(session, path, "-c", "x,energy", RANGE))
        has_peer = _has_peer(session, "DuckDB", "duckdb")
        peers = {"DuckDB": _time_duckdb(path, session.cores)} if has_peer else {}
    wanted = np.histogramdd(table[:, [2, 5]], 64, [(LO, HI)] * 2)[0].ravel() * repeats
    correct = np.array_equal(_counts(output), wanted)
    workload = "1 GB CSV, 2 of 8 columns"
    session.report(Line.speed("F1", workload, seconds, peers, correct=correct, target=1.5))


def _write_requests(path: Path, rows: int, size: int) -> None:
    """A week's log of a web server."""
    generator = np.random.default_rng(3)
    columns = {
        "at": np.datetime64("2024-05-01")
        + np.sort(generator.integers(0, WEEK, rows)).astype("m8[s]"),
        "client": generator.integers(1, 10**9, rows),
        "region": generator.choice(REGIONS, rows),
        "method": generator.choice(["GET", "POST", "PUT"], rows, p=[0.7, 0.2, 0.1]),
        "page": np.char.add("/items/", generator.integers(0, 10**5, rows).astype(str)),
        "status": generator.choice([200, 304, 404], rows),
        "bytes": generator.integers(200, 10**6, rows),
        "ms": np.round(1 + generator.lognormal(3, size=rows), 3),
    }
    cells = zip(*(column.astype(str) for column in columns.values()))
    path.write_text("".join(",".join(row) + "\n" for row in cells))
    _repeat_rows(path, ",".join(columns), size)


def _agree(output: bytes, groups: Sequence[tuple[Any, ...]]) -> bool:
    rows = (line.split(",") for line in output.decode().splitlines()[1:])
    ours = {(row[0], np.datetime64(row[1], "s")): float(row[3]) for row in rows if row[3] != "nan"}
    theirs = {(region, np.datetime64(hour, "s")): mean for region, hour, mean in groups}
    return ours.keys() == theirs.keys() and np.allclose(
        [ours[key] for key in theirs], list(theirs.values()), rtol=1e-9, atol=0
    )


def real_question(session: Session) -> None:
    if not _has_peer(session, "DuckDB", "duckdb"):
        raise Skipped("the result is checked against DuckDB's")
    question = (
        "--where method=GET --define rate=bytes/ms --by region -c at --bin-width 1h "
        "--stat mean --value-column rate"
    )
    query = """
        select region, date_trunc('hour', "at"), avg(bytes / ms)
        from read_csv(?) where method = 'GET' group by all"""
    with _scratch(session) as folder:
        path = folder / "requests.csv"
        _write_requests(path, session.scaled(BLOCK_ROWS), session.scaled(10**9))
        command = _command(session, path, *question.split())
        with _duckdb(path, session.cores, query) as ask:
            correct = _agree(subprocess.check_output(command), ask())
            seconds, peer = medians_in_turn(
                [lambda: subprocess.check_output(command), ask], rounds=3
            )
    workload = "1 GB CSV: a cut, a definition, groups, hours"
    session.report(
        Line.speed("F6", workload, seconds, {"DuckDB": peer}, correct=correct, target=1.2)
    )


def many_histograms(session: Session) -> None:
    """Each of four columns, and each pair of them."""
    names = COLUMNS.split(",")
    chosen = [*combinations(range(2, 6), 1), *combinations(range(2, 6), 2)]
    parts = [("--and", "-c", ",".join(names[i] for i in axes), RANGE) for axes in chosen]
    with _scratch(session) as folder:
        path = folder / "large.csv"
        table, repeats = _write_table(path, session.scaled(BLOCK_ROWS), session.scaled(10**9))
        ten = _command(session, path, *[word for part in parts for word in part][1:])
        one = _command(session, path, "-c", ",".join(names[2:6]), "-b", 8, RANGE)
        outputs = subprocess.check_output(ten).split(b"\n\n")
        seconds, alone = medians_in_turn(
            [partial(subprocess.check_output, command) for command in (ten, one)], rounds=3
        )
    wanted = [np.histogramdd(table[:, axes], 64, [(LO, HI)] * len(axes))[0] for axes in chosen]
    correct = len(outputs) == len(wanted) and all(
        np.array_equal(_counts(output), counts.ravel() * repeats)
        for output, counts in zip(outputs, wanted)
    )
    session.report(
        Line.figure(
            "F7",
            f"1 GB CSV: ten histograms, where one takes {milliseconds(alone)}",
            f"{seconds / alone:.2f} times",
            "< 1.5 times",
            met=seconds < 1.5 * alone,
            correct=correct,
        )
    )


def _write_parquet(path: Path, rows: int, size: int) -> tuple[NDArray[np.float64], int]:
    """Repeats a group of `rows` rows up to `size` bytes. Gives them, and the repeats."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    table = np.random.default_rng(1).normal(size=(rows, 8))
    group = pa.table(dict(zip(COLUMNS.split(","), table.T.copy())))
    repeats = max(1, round(size / table.nbytes))
    with path.open("wb") as file:
        with pq.ParquetWriter(file, group.schema) as writer:
            for _ in range(repeats):
                writer.write_table(group)
        file.flush()
        os.fsync(file.fileno())
    return table, repeats


def large_parquet(session: Session) -> None:
    if not (session.options.build / "plugins" / "arrow.so").exists():
        raise Skipped("the Arrow plug-in is not built")
    with _scratch(session) as folder:
        path = folder / "large.parquet"
        table, repeats = _write_parquet(path, session.scaled(1 << 20), session.scaled(2 * 10**9))
        seconds, output = _time_command(_command(session, path, "-c", "x,energy", RANGE))
        has_peer = _has_peer(session, "DuckDB", "duckdb")
        peers = {"DuckDB": _time_duckdb(path, session.cores, "read_parquet")} if has_peer else {}
    wanted = np.histogramdd(table[:, [2, 5]], 64, [(LO, HI)] * 2)[0].ravel() * repeats
    correct = np.array_equal(_counts(output), wanted)
    workload = "2 GB Parquet, 2 of 8 columns"
    session.report(Line.speed("F5", workload, seconds, peers, correct=correct, target=1.5))


def _boost(path: Path, cores: int) -> Callable[[], object]:
    import boost_histogram as bh

    axis = bh.axis.Regular(256, LO, HI, underflow=False, overflow=False)
    return lambda: bh.Histogram(axis, storage=bh.storage.Int64()).fill(np.load(path), threads=cores)


def _time_cold(
    command: Sequence[str], peers: dict[str, Callable[[], object]]
) -> tuple[float, dict[str, float], bytes]:
    outputs: list[bytes] = []

    def run() -> None:
        with empty_caches() as caches:
            outputs.append(subprocess.check_output(command, env=os.environ | caches))

    seconds, *theirs = medians_in_turn([run, *peers.values()], rounds=3)
    return seconds, dict(zip(peers, theirs)), outputs[-1]


def _normal_block(session: Session, kind: str) -> tuple[NDArray[np.floating], NDArray[np.int64]]:
    """Some samples, and their counts in 256 bins."""
    block = np.random.default_rng(2).normal(size=session.scaled(10 * BLOCK_ROWS)).astype(kind)
    return block, np.histogram(block.astype(np.float64), 256, (LO, HI))[0]


def large_array(session: Session) -> None:
    for kind in session.options.types or ["float32", "float64"]:
        block, counts = _normal_block(session, kind)
        repeats = max(1, session.scaled(2 * 10**9) // block.nbytes)
        with _scratch(session) as folder:
            with (path := folder / "large.npy").open("wb") as file:
                np.save(file, np.tile(block, repeats))
                os.fsync(file.fileno())
            command = _command(session, path, "-b", 256, RANGE)
            has_peer = _has_peer(session, "boost-histogram", "boost_histogram")
            calls = {"load + boost": _boost(path, session.cores)} if has_peer else {}
            warm, output = _time_command(command)
            cold, peers, cold_output = _time_cold(command, calls)
        for label, seconds, csv, target in [
            ("", warm, output, 3),
            (", kernel caches empty", cold, cold_output, 3.5),
        ]:
            correct = np.array_equal(_counts(csv), counts * repeats)
            workload = f"2 GB .npy, {kind}{label}"
            session.report(
                Line.speed("F2", workload, seconds, peers, correct=correct, target=target)
            )


def small_table(session: Session) -> None:
    with _scratch(session) as folder:
        table, _ = _write_table(path := folder / "small.csv", 1000)
        seconds, output = _time_command(_command(session, path, "-c", "x", RANGE))
        script = [sys.executable, "-c", NUMPY_SCRIPT, str(path)]
        has_peer = _has_peer(session, "NumPy", "numpy")
        peers = {"NumPy script": _time_command(script)[0]} if has_peer else {}
    correct = np.array_equal(_counts(output), np.histogram(table[:, 2], 64, (LO, HI))[0])
    session.report(Line.speed("F3", "1,000-row CSV", seconds, peers, correct=correct, target=5))


def _peak_bytes(process: int) -> int:
    """From /proc, since the figure that wait() gives starts at the size of the parent."""
    status = Path(f"/proc/{process}/status").read_text()
    return 1024 * int(status.partition("VmHWM:")[2].split()[0])


def long_pipe(session: Session) -> None:
    block, counts = _normal_block(session, "<f4")
    repeats = max(1, session.scaled(20 * 10**9) // block.nbytes)
    command = _command(session, "-", "--type", "f32", "-b", 256, RANGE)
    start = time.perf_counter()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin
        process.stdin.writelines([block.tobytes()] * repeats)
        peak = _peak_bytes(process.pid)
        output = process.communicate()[0]
    rate = block.nbytes * repeats / (time.perf_counter() - start)
    session.report(
        Line.figure(
            "F4",
            f"20 GB through a pipe, at {rate / 1e9:.1f} GB/s",
            f"{peak / 1e6:.0f} MB",
            "< 512 MB",
            met=peak < 512e6,
            correct=np.array_equal(_counts(output), counts * repeats),
        )
    )


ROWS = [
    Row("F1", "the command on a 1 GB CSV, beside DuckDB", large_table),
    Row("F2", "the command on a 2 GB .npy, beside numpy.load and boost-histogram", large_array),
    Row("F3", "the command on a 1,000-row CSV, beside a NumPy script", small_table),
    Row("F4", "the command's memory with 20 GB through a pipe", long_pipe),
    Row("F5", "the command on 2 GB of Parquet, beside DuckDB", large_parquet),
    Row("F6", "a cut, a definition, groups and hours on a 1 GB CSV, beside DuckDB", real_question),
    Row("F7", "ten histograms of four columns in one pass, beside one", many_histograms),
]
