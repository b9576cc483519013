"""H2, H3 and H4: the first calls of a new process, whose kernel caches are empty."""

from __future__ import annotations

import importlib
import itertools
import statistics
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from .cold import in_new_interpreter
from .report import Line, listed
from .session import Row, Session
from .whole_calls import OURS, Job, Span, agree, far_behind, peer_module, spans, types

ROUNDS = 3
FIRST_CALL_TARGETS = {10**6: 1.5, 10**7: 1.5, 10**8: 1.5}
MANY_BINS, MANY_BINS_ROWS, MANY_BINS_TARGET = 10**6, 10**7, 1.5
VARIED_ROWS, VARIED_TARGET = 10**6, 3


def _timed(call: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    start = time.perf_counter()
    result = call(*arguments)
    return time.perf_counter() - start, result


def _time_one(make_job: Callable[[], Job], name: str, cores: int, span: Span) -> tuple[float, Any]:
    return _timed(make_job().call(name, cores), span)


def _first_call(
    session: Session, row: str, make_job: Callable[[], Job], target: float, left_out: set[str]
) -> None:
    """Adds the peers that prove far behind to `left_out`."""
    job = make_job()
    calls = job.calls(session)
    runs: dict[str, list[float]] = {name: [] for name in calls if name not in left_out}
    for span in itertools.islice(spans(), ROUNDS):
        for name in [name for name in runs if name not in left_out]:
            once, cells = in_new_interpreter(_time_one, make_job, name, session.cores, span)
            runs[name].append(once)
            if name == OURS:
                ours = cells
        seconds = {name: statistics.median(times) for name, times in runs.items()}
        left_out |= far_behind(seconds)
    session.report(
        Line.speed(
            row,
            job.label,
            seconds.pop(OURS),
            seconds,
            correct=job.accepts(ours, span),
            target=target,
            notes=listed(seconds),
        )
    )


def _few_bins(session: Session) -> None:
    for dtype, rank in itertools.product(types(session), (1, 2)):
        left_out: set[str] = set()
        for rows, target in session.sizes(FIRST_CALL_TARGETS).items():
            _first_call(session, "H2", partial(Job.make, dtype, rank, rows), target, left_out)


def _many_bins(session: Session) -> None:
    rows = session.scaled(MANY_BINS_ROWS)
    for dtype in types(session):
        make_job = partial(Job.make, dtype, 1, rows, session.scaled(MANY_BINS), block=rows)
        _first_call(session, "H3", make_job, MANY_BINS_TARGET, set())


def _varied_calls(rows: int, span: Span) -> dict[str, tuple[Any, ...]]:
    """The name and the arguments of each."""
    generator = np.random.default_rng(0)
    x, y, z = generator.standard_normal((3, rows))
    weights, single = generator.random(rows), x.astype(np.float32)
    whole = (abs(x) * 50).clip(0, 255).astype(np.int64)
    return {
        "float64": ("histogram", x, 100, span),
        "float32": ("histogram", single, 100, span),
        "automatic range": ("histogram", y, 50),
        "int64": ("histogram", whole, 64),
        "int32": ("histogram", whole.astype(np.int32), 20, (0, 50 * span[1])),
        "uint8": ("histogram", whole.astype(np.uint8), 256, (0, 256)),
        "density": ("histogram", z, 1000, span, True),
        "weighted": ("histogram", x, 100, span, None, weights),
        "float32, weighted": ("histogram", single, 100, span, None, weights.astype(np.float32)),
        "log edges": ("histogram", np.exp(x), np.exp(np.linspace(*span, 61))),
        "bins='auto'": ("histogram", x, "auto"),
        "histogram2d": ("histogram2d", x, y, 100, (span, span)),
        "histogram2d, weighted": ("histogram2d", x, y, 64, None, None, weights),
        "histogramdd": ("histogramdd", np.column_stack([x, y, z]), 20),
        "bincount": ("bincount", whole),
    }


def _agree(function: str, ours: Any, numpys: Any) -> bool:
    if function != "bincount":
        ours, numpys = ours[0], numpys[0]
    # NumPy adds weights in their own precision.
    return agree(ours, numpys, 1e-4 if ours.dtype == np.float32 else 1e-9)


def _time_varied(module_name: str, rows: int, span: Span) -> list[tuple[float, Any]]:
    module = importlib.import_module(module_name)
    cases = _varied_calls(rows, span).values()
    return [_timed(getattr(module, name), *arguments) for name, *arguments in cases]


def _varied(session: Session) -> None:
    rows = session.scaled(VARIED_ROWS)
    runs: dict[str, list[list[float]]] = {"clhist": [], "numpy": []}
    results = {}
    for span in itertools.islice(spans(), ROUNDS):
        for module, times in runs.items():
            seconds, results[module] = zip(*in_new_interpreter(_time_varied, module, rows, span))
            times.append([*seconds, sum(seconds)])
    cases = _varied_calls(rows, span)
    verdicts = [
        *map(_agree, (name for name, *_ in cases.values()), results["clhist"], results["numpy"])
    ]
    lines = [(label, correct, 1) for label, correct in zip(cases, verdicts)]
    lines.append((f"all {len(cases)} calls", all(verdicts), VARIED_TARGET))
    has_peer = peer_module(session, "NumPy", "numpy")
    for (label, correct, target), ours, numpys in zip(lines, *np.median([*runs.values()], axis=1)):
        peers = {"NumPy": float(numpys)} if has_peer else {}
        session.report(Line.speed("H4", label, float(ours), peers, correct=correct, target=target))


ROWS = [
    Row("H2", "Python: a process's first call, from 10^6 to 10^8 rows", _few_bins, isolated=True),
    Row("H3", "Python: a process's first call, with 10^6 bins", _many_bins, isolated=True),
    Row("H4", "Python: a process's first 15 calls, all different", _varied, isolated=True),
]
