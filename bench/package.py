"""P rows: the Python package's replacements for NumPy's functions, timed as whole calls."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import clhist

from .contest import Contest
from .data import HI, LO
from .problem import Problem
from .report import Line, milliseconds
from .session import Row, Session, Variant
from .timing import median_seconds, medians_in_turn
from .workloads import CPU_WORKLOADS, Workload

ALLOWANCE = 0.85  # of the C rows' targets
SMALL_ROWS, SMALL_MOST_OVER_NUMPY = 1000, 2


def _call(problem: Problem, module: Any, **keywords: Any) -> Callable[[], Any]:
    shape, columns = problem.shape, problem.host_columns
    if shape.rank > 1:
        ranges = [(LO, HI)] * shape.rank
        return partial(module.histogramdd, columns, shape.bins, ranges, **keywords)
    bins = (problem.host_edges,) if shape.axis == "irregular" else (shape.bins, (LO, HI))
    return partial(module.histogram, columns[0], *bins, weights=problem.host_second, **keywords)


def _agree(ours: Any, numpys: Any, tolerance: float) -> bool:
    return bool(ours.dtype == numpys.dtype and np.allclose(ours, numpys, tolerance, 0))


def _large_call(session: Session, row: str, workload: Workload, distribution: str) -> None:
    problem = Problem(session, workload.shape, workload.source, workload.dtype, distribution)
    label = f"{workload.dtype}, {workload.label}, {distribution}"
    standings = Contest(row, label, problem).standings(read_back=False)
    expected = _call(problem, np)()[0]
    # NumPy adds weights in their own precision.
    tolerance = 1000 * float(np.finfo(workload.dtype).eps) if workload.shape.second else 0
    for mode in workload.modes:
        cells = problem.create(Variant(problem.context, "auto"), mode.exact)
        engine = median_seconds(problem.runner(cells))
        call = _call(problem, clhist, device=session.options.cpu, exact=mode.exact)
        session.report(
            Line.speed(
                row,
                label + mode.label,
                *standings.race(call),
                correct=_agree(call()[0], expected, tolerance),
                target=mode.target and mode.target * ALLOWANCE,
                notes=f"a refill through the C API takes {milliseconds(engine)}",
            )
        )


def _large_calls(row: str, workloads: list[Workload], session: Session) -> None:
    options = session.options
    for workload in workloads:
        if not options.types or workload.dtype in options.types:
            for distribution in options.distributions or workload.distributions:
                _large_call(session, row, workload, distribution)


def _small_calls(session: Session) -> None:
    x, y, z, w = np.random.default_rng(0).standard_normal((4, SMALL_ROWS))
    cases: dict[str, tuple[Any, ...]] = {
        "automatic range": ("histogram", x),
        "256 bins": ("histogram", x, 256, (LO, HI)),
        "float32, 256 bins": ("histogram", x.astype("f4"), 256, (LO, HI)),
        "given edges": ("histogram", x, np.sort(y[:21])),
        "weighted": ("histogram", x, 256, (LO, HI), None, w * w),
        "bins='auto'": ("histogram", x, "auto"),
        "histogram2d": ("histogram2d", x, y),
        "histogramdd": ("histogramdd", np.column_stack([x, y, z])),
        "bincount": ("bincount", (x * x * 10).astype(int)),
    }
    for label, (name, *arguments) in cases.items():
        calls = [partial(getattr(module, name), *arguments) for module in (clhist, np)]
        ours, numpys = medians_in_turn(calls)
        cells = [call() if name == "bincount" else call()[0] for call in calls]
        session.report(
            Line.speed(
                "P7",
                f"{SMALL_ROWS:,} samples, {label}",
                ours,
                {"NumPy": numpys},
                correct=_agree(cells[0], cells[1], 1e-12),
                target=1 / SMALL_MOST_OVER_NUMPY,
            )
        )


ROWS = [
    *(
        Row(f"P{name[1:]}", f"Python: {name} in one call", partial(_large_calls, f"P{name[1:]}", w))
        for name, w in CPU_WORKLOADS.items()
    ),
    Row("P7", "Python: calls on 1,000 samples", _small_calls),
]
