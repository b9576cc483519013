"""The seeded files that the command is timed on."""

from __future__ import annotations

import os
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

LO, HI = -3.7, 4.1  # the range that their normal values are binned in
COLUMNS = "run,event,x,y,z,energy,charge,weight"
WEEK = 7 * 86400
REGIONS = ["africa", "asia-east", "asia-south", "europe", "north-america", "south-america"]


def _repeat_rows(path: Path, header: str, size: int) -> int:
    block = path.read_bytes()
    repeats = max(1, round(size / len(block)))
    with path.open("wb") as file:
        file.write(f"{header}\n".encode())
        file.writelines([block] * repeats)
        os.fsync(file.fileno())  # so that the write-back does not disturb the timing
    return repeats


def write_table(path: Path, rows: int, size: int = 0) -> tuple[NDArray[np.float64], int]:
    """Repeats `rows` rows up to `size` bytes. Gives them as they read back, and the repeats."""
    generator = np.random.default_rng(1)
    table = generator.normal(size=(rows, 8))
    table[:, :2] = generator.integers(1, (1000, 10**9), (rows, 2))
    table[:, 6] = np.sign(table[:, 6])
    np.savetxt(path, table, "%d,%d,%.6f,%.6f,%.6f,%.6f,%d,%.6f")
    return np.loadtxt(path, delimiter=","), _repeat_rows(path, COLUMNS, size)


def write_requests(path: Path, rows: int, size: int) -> None:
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


def write_parquet(path: Path, rows: int, size: int) -> tuple[NDArray[np.float64], int]:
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
