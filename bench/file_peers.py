"""What other libraries do with the files that the command is timed on."""

from __future__ import annotations

import importlib.util
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from .file_inputs import HI, LO
from .session import Session
from .timing import median_seconds

NUMPY_SCRIPT = f"""
import sys, numpy
x = numpy.loadtxt(sys.argv[1], delimiter=",", skiprows=1, usecols=2)
print(*numpy.histogram(x, 64, ({LO}, {HI}))[0])
"""


def has_peer(session: Session, name: str, module: str) -> bool:
    if not session.options.wants_peer(name):
        return False
    if not (found := importlib.util.find_spec(module) is not None):
        session.note(f"{name} is left out: it is not installed")
    return found


@contextmanager
def duckdb_call(
    path: Path, cores: int, query: str
) -> Iterator[Callable[[], list[tuple[Any, ...]]]]:
    import duckdb

    with duckdb.connect(config={"threads": cores}) as database:
        database.execute("set enable_progress_bar = false")
        yield lambda: database.execute(query, [str(path)]).fetchall()


def time_duckdb(path: Path, cores: int, reader: str) -> float:
    scale = 64 / (HI - LO)
    query = f"""
        select floor((x - {LO}) * {scale})::int * 64 + floor((energy - {LO}) * {scale})::int,
               count(*)
        from {reader}(?)
        where x between {LO} and {HI} and energy between {LO} and {HI}
        group by 1"""
    with duckdb_call(path, cores, query) as ask:
        return median_seconds(ask)


def boost_call(path: Path, cores: int) -> Callable[[], object]:
    import boost_histogram as bh

    axis = bh.axis.Regular(256, LO, HI, underflow=False, overflow=False)
    return lambda: bh.Histogram(axis, storage=bh.storage.Int64()).fill(np.load(path), threads=cores)
