"""R rows: a whole array's summary against the read limit. M: the memory of a sparse histogram."""

from __future__ import annotations

import math
import resource
from ctypes import c_uint64, pointer
from functools import partial

import numpy as np

from clhist._engine import handles
from clhist._engine import library as c

from . import opencl
from .data import CHUNK, HI, LO
from .problem import Problem, Shape
from .report import Line
from .session import Row, Session
from .timing import median_seconds
from .workloads import F32, F64, GPU

SHARE_OF_LIMIT = 0.85
SPARSE_ROWS, SPARSE_RANK, SPARSE_BINS, SPARSE_MOST_BYTES = 10**7, 6, 100, 10**9


def _is_right(problem: Problem, summary: c.Summary) -> bool:
    samples, rows = problem.samples.array, problem.rows
    total = squares = magnitudes = 0.0
    for start in range(0, rows, CHUNK):
        x = problem.arrays.cast(samples[start : start + CHUNK], "float64")
        total += float(x.sum())
        squares += float((x * x).sum())
        magnitudes += float(abs(x).sum())
    extremes = float(samples.min()), float(samples.max())
    std = math.sqrt(squares / rows - (total / rows) ** 2)
    return (
        (summary.count, summary.missing, summary.min, summary.max) == (rows, 0, *extremes)
        and abs(summary.sum - total) <= 1e-11 * magnitudes
        and math.isclose(summary.norm1, magnitudes, rel_tol=1e-11)
        and math.isclose(summary.norm2, math.sqrt(squares), rel_tol=1e-11)
        and math.isclose(summary.std, std, rel_tol=1e-10)
    )


def _reduce(row: str, dtype: str, session: Session) -> None:
    problem = Problem(session, Shape(1), GPU, dtype, "normal")
    buffer, code = problem.samples.buffer(problem.queue), c.TYPE_CODES[problem.samples.dtype]
    array = opencl.Array(buffer.handle, 0, code, 1, pointer(c_uint64(problem.rows)))
    reduce, limit = opencl.clhist_cl("reduce"), problem.limit()
    for variant in session.variants("gpu"):
        summary = c.Summary()
        call = partial(reduce, variant.context.pointer, array, c.ALL_AXES, summary, 1)
        session.report(
            Line.speed(
                row,
                f"{dtype}, summary of the whole array{variant.label}",
                median_seconds(call),
                {},
                correct=_is_right(problem, summary),
                limit=limit,
                target_share=SHARE_OF_LIMIT,
            )
        )


def _sparse_memory(session: Session) -> None:
    samples = np.random.default_rng(0).random((SPARSE_RANK, session.scaled(SPARSE_ROWS)), "f4")
    samples *= HI - LO - 0.01
    samples += LO + 0.005
    axes = [(c.AXIS_REGULAR, SPARSE_BINS, LO, HI)] * SPARSE_RANK
    cells = handles.Cells(session.context("cpu").pointer, axes, sparse=True)
    cells.fill(list(samples))
    filled = cells.size()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024

    edges, keys = np.linspace(LO, HI, SPARSE_BINS + 1), np.zeros(samples.shape[1], np.int64)
    for column in samples:
        keys = keys * SPARSE_BINS + np.searchsorted(edges, column, side="right") - 1
    keys, counts = np.unique(keys, return_counts=True)
    session.report(
        Line(
            "M1",
            "float32, 10^7 rows into 100^6 sparse cells",
            f"{peak / 1e6:.0f} MB",
            target="< 1 GB",
            met=peak < SPARSE_MOST_BYTES,
            method=cells.profile().method.decode(),
            notes=f"the process's peak, with {samples.nbytes / 1e6:.0f} MB of input; "
            f"{filled:,} cells filled",
            correct=np.array_equal(cells.keys(), keys) and np.array_equal(cells.counts(), counts),
        )
    )


ROWS = [
    Row("R1", "GPU: float32, summary of a whole array", partial(_reduce, "R1", F32)),
    Row("R2", "GPU: float64, summary of a whole array", partial(_reduce, "R2", F64)),
    Row("M1", "CPU: peak memory of a sparse 6-D histogram", _sparse_memory, isolated=True),
]
