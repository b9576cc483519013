"""The whole command on files and pipes, from its start to its exit."""

from __future__ import annotations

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
from .file_inputs import COLUMNS, HI, LO, write_parquet, write_requests, write_table
from .file_peers import NUMPY_SCRIPT, boost_call, duckdb_call, has_peer, time_duckdb
from .report import Line, milliseconds
from .session import Row, Session, Skipped
from .timing import median_seconds, medians_in_turn

RANGE = f"--range={LO}:{HI}"
BLOCK_ROWS = 200_000  # a large file repeats a block of so many, which no reader can exploit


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


def _two_columns(
    session: Session, path: Path, reader: str, table: NDArray[np.float64], repeats: int
) -> tuple[float, dict[str, float], bool]:
    """The command's time, DuckDB's with this function to read, and whether the counts are right."""
    seconds, output = _time_command(_command(session, path, "-c", "x,energy", RANGE))
    has_duckdb = has_peer(session, "DuckDB", "duckdb")
    peers = {"DuckDB": time_duckdb(path, session.cores, reader)} if has_duckdb else {}
    wanted = np.histogramdd(table[:, [2, 5]], 64, [(LO, HI)] * 2)[0].ravel() * repeats
    return seconds, peers, np.array_equal(_counts(output), wanted)


def large_table(session: Session) -> None:
    with _scratch(session) as folder:
        path = folder / "large.csv"
        table, repeats = write_table(path, session.scaled(BLOCK_ROWS), session.scaled(10**9))
        seconds, peers, correct = _two_columns(session, path, "read_csv", table, repeats)
    workload = "1 GB CSV, 2 of 8 columns"
    session.report(Line.speed("F1", workload, seconds, peers, correct=correct, target=1.5))


def large_parquet(session: Session) -> None:
    if not (session.options.build / "plugins" / "arrow.so").exists():
        raise Skipped("the Arrow plug-in is not built")
    with _scratch(session) as folder:
        path = folder / "large.parquet"
        table, repeats = write_parquet(path, session.scaled(1 << 20), session.scaled(2 * 10**9))
        seconds, peers, correct = _two_columns(session, path, "read_parquet", table, repeats)
    workload = "2 GB Parquet, 2 of 8 columns"
    session.report(Line.speed("F5", workload, seconds, peers, correct=correct, target=1.5))


def _agree(output: bytes, groups: Sequence[tuple[Any, ...]]) -> bool:
    rows = (line.split(",") for line in output.decode().splitlines()[1:])
    ours = {(row[0], np.datetime64(row[1], "s")): float(row[3]) for row in rows if row[3] != "nan"}
    theirs = {(region, np.datetime64(hour, "s")): mean for region, hour, mean in groups}
    return ours.keys() == theirs.keys() and np.allclose(
        [ours[key] for key in theirs], list(theirs.values()), rtol=1e-9, atol=0
    )


def real_question(session: Session) -> None:
    if not has_peer(session, "DuckDB", "duckdb"):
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
        write_requests(path, session.scaled(BLOCK_ROWS), session.scaled(10**9))
        command = _command(session, path, *question.split())
        with duckdb_call(path, session.cores, query) as ask:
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
        table, repeats = write_table(path, session.scaled(BLOCK_ROWS), session.scaled(10**9))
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
            has_boost = has_peer(session, "boost-histogram", "boost_histogram")
            calls = {"load + boost": boost_call(path, session.cores)} if has_boost else {}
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
        table, _ = write_table(path := folder / "small.csv", 1000)
        seconds, output = _time_command(_command(session, path, "-c", "x", RANGE))
        script = [sys.executable, "-c", NUMPY_SCRIPT, str(path)]
        has_numpy = has_peer(session, "NumPy", "numpy")
        peers = {"NumPy script": _time_command(script)[0]} if has_numpy else {}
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
