"""Q1 to Q3: exact quantiles, with their bounds on memory and on awkward data. Q4: bins="auto"."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import clhist

from .report import Line, listed
from .session import Row, Session, Skipped
from .timing import median_seconds, median_unless_slow
from .whole_calls import peer_module, types

PERCENTILES = [1, 50, 99]
MOST_MEMORY, MOST_SLOWDOWN = 0.1, 3


def _awkward(arrays: Any, x: Any) -> Iterator[tuple[str, Any]]:
    """`arrays` is NumPy or CuPy."""
    yield "sorted", arrays.sort(x)
    yield "constant", arrays.full_like(x, 1.7)
    yield "ties", arrays.rint(x)
    yield "last bits", 1 + arrays.rint(arrays.abs(x) * 50) * np.finfo(x.dtype).eps


def _race(
    session: Session,
    line: tuple[str, str, float],
    ours: Callable[[], Any],
    peers: dict[str, Callable[[], Any]],
    correct: bool,
) -> float:
    """`line` is the row, the workload and the target."""
    theirs = {name: median_unless_slow(call, 0.1, 0.25) for name, call in peers.items()}
    seconds = median_seconds(ours)
    session.report(Line.speed(*line[:2], seconds, theirs, correct=correct, target=line[2]))
    return seconds


def _report_bounds(
    session: Session, row: str, x: Any, extra_bytes: int, usual: float, others: dict[str, Any]
) -> None:
    """`others` has the seconds that each kind of awkward data took, and whether it was right."""
    share = extra_bytes / x.nbytes
    label, measured = f"{x.dtype}, extra memory", f"{share:.2%} of the input"
    session.report(Line(row, label, measured, target="< 10%", met=share < MOST_MEMORY))
    seconds = {name: time for name, (time, _) in others.items()}
    slowdown = max(seconds.values()) / usual
    session.report(
        Line(
            row,
            f"{x.dtype}, the slowest of awkward data",
            f"{slowdown:.2f} times as long",
            target=f"<= {MOST_SLOWDOWN}",
            met=slowdown <= MOST_SLOWDOWN,
            notes=listed(seconds),
            correct=all(is_right for _, is_right in others.values()),
        )
    )


def _on_gpu(session: Session) -> None:
    if not (cupy := peer_module(session, "CuPy", "cupy")):
        raise Skipped("it needs CuPy")

    def call(function: Any, x: Any) -> Any:
        result = function(x, PERCENTILES)
        cupy.cuda.get_current_stream().synchronize()
        return result

    def is_right(x: Any) -> bool:
        ranks = np.floor((x.size - 1) * (np.array(PERCENTILES) / 100)).astype(int)
        return bool(
            (clhist.percentile(x, PERCENTILES, method="lower") == cupy.sort(x)[ranks]).all()
        )

    for dtype in types(session):
        clhist.release_gpu_memory()  # what earlier rows left must not count
        x = cupy.random.default_rng(1).standard_normal(session.scaled(1 << 27), dtype)
        line = "Q1", f"{dtype}, three percentiles", 4 if dtype == "float32" else 3
        peers = {"CuPy": lambda x=x: call(cupy.percentile, x)}
        usual = _race(session, line, partial(call, clhist.percentile, x), {**peers}, is_right(x))
        others = {
            name: (median_seconds(partial(call, clhist.percentile, it), 0.03), is_right(it))
            for name, it in _awkward(cupy, x)
        }
        _report_bounds(session, "Q1", x, clhist.release_gpu_memory(), usual, others)


def _peak_growth(call: Callable[[], object]) -> int:
    def peak() -> int:
        return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0])

    Path("/proc/self/clear_refs").write_text("5")  # brings the peak down to the present size
    before = peak()
    call()
    return peak() - before


def _on_host(session: Session) -> None:
    def ours(x: Any) -> Callable[[], Any]:
        return partial(clhist.percentile, x, PERCENTILES)

    def is_right(x: Any) -> bool:
        return np.array_equal(ours(x)(), np.percentile(x, PERCENTILES))

    for dtype in types(session):
        x = np.random.default_rng(1).standard_normal(session.scaled(3 * 10**7), np.dtype(dtype))
        extra_bytes = _peak_growth(ours(x))
        line = "Q2", f"{dtype}, three percentiles", 8
        peer = partial(np.percentile, x, PERCENTILES)
        usual = _race(session, line, ours(x), {"NumPy": peer}, is_right(x))
        others = {name: (median_seconds(ours(it)), is_right(it)) for name, it in _awkward(np, x)}
        _report_bounds(session, "Q2", x, extra_bytes, usual, others)


def _in_bins(session: Session) -> None:
    if not (stats := peer_module(session, "SciPy", "scipy.stats")):
        raise Skipped("it needs SciPy")
    x, y = np.random.default_rng(1).standard_normal((2, session.scaled(5 * 10**6)))
    ours = partial(clhist.binned_quantile, x, y, 0.5, 100, (-3, 3))
    peer = partial(stats.binned_statistic, x, y, "median", 100, (-3, 3))
    correct = np.allclose(ours()[0], peer().statistic, 1e-14, 1e-16, equal_nan=True)
    _race(session, ("Q3", "a median in each of 100 bins", 20), ours, {"SciPy": peer}, correct)


def _named_rule(session: Session) -> None:
    for dtype in types(session):
        x = np.random.default_rng(1).standard_normal(session.scaled(10**7), np.dtype(dtype))
        ours, peer = partial(clhist.histogram, x, "auto"), partial(np.histogram, x, "auto")
        correct = all(map(np.array_equal, ours(), peer()))
        _race(session, ("Q4", f'{dtype}, bins="auto"', 5), ours, {"NumPy": peer}, correct)


ROWS = [
    Row("Q1", "CUDA array: three percentiles of 2^27 rows", _on_gpu),
    Row("Q2", "host: three percentiles of 3 x 10^7 rows", _on_host, isolated=True),
    Row("Q3", "host: a median in each of 100 bins, 5 x 10^6 rows", _in_bins),
    Row("Q4", 'host: histogram(bins="auto") of 10^7 rows', _named_rule),
]
