"""H1, H5 and H6: whole calls with default arguments, in a process that has made them before."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np

import clhist

from .report import Line, listed
from .session import Row, Session
from .timing import medians_in_turn
from .whole_calls import BLOCK, OURS, Job, agree, far_behind, peer_module, spans, types

HISTOGRAM_TARGETS = {10**3: 1, 10**4: 3, 10**5: 1.2, 10**6: 2, 10**7: 2.3, 10**8: 2.3}
BESIDE_NUMPY_ALONE = 10**4  # rows, at most
BINCOUNT_TARGETS = {10**4: 1, 10**5: 1, 10**6: 1, 10**7: 1.5, 10**8: 1.5}
BINCOUNT_VALUES = 1000
IMAGES = (1080, 1920), (4000, 6000)


def _race(
    calls: Mapping[str, Callable[[Any], Any]], ranges: Callable[[], Iterator[Any]], rows: int
) -> dict[str, float]:
    """Each call's median time. All are given the same series of ranges."""
    timed = [map(call, ranges()).__next__ for call in calls.values()]
    return dict(zip(calls, medians_in_turn(timed, rounds=7 if rows < 10**8 else 3)))


def _line(row: str, label: str, seconds: dict[str, float], correct: bool, target: float) -> Line:
    peers = {name: time for name, time in seconds.items() if name != OURS}
    return Line.speed(
        row, label, seconds[OURS], peers, correct=correct, target=target, notes=listed(peers)
    )


def _histograms(session: Session) -> None:
    for dtype, rank in itertools.product(types(session), (1, 2)):
        left_out: set[str] = set()
        for rows, target in session.sizes(HISTOGRAM_TARGETS).items():
            job = Job.make(dtype, rank, rows)
            calls = job.calls(session, numpy_alone=rows <= BESIDE_NUMPY_ALONE)
            seconds = _race({k: calls[k] for k in calls if k not in left_out}, spans, rows)
            left_out |= far_behind(seconds) if rows >= BLOCK else set()
            span = next(spans())
            correct = job.accepts(calls[OURS](span), span)
            session.report(_line("H1", job.label, seconds, correct, target))


def _bincount(module: Any, values: Any, weights: Any, greatest: int) -> Any:
    values[0] = greatest  # which is all the range that it has
    return module.bincount(values, weights)


def _bincounts(session: Session) -> None:
    generator = np.random.default_rng(0)
    block, weight_block = generator.integers(BINCOUNT_VALUES, size=BLOCK), generator.random(BLOCK)
    modules = {OURS: clhist, "NumPy": peer_module(session, "NumPy", "numpy")}
    tops = partial(itertools.cycle, range(BINCOUNT_VALUES, BINCOUNT_VALUES + 100))
    for rows, target in session.sizes(BINCOUNT_TARGETS).items():
        values = np.resize(block, rows)
        for weights in None, np.resize(weight_block, rows):
            calls = {k: partial(_bincount, it, values, weights) for k, it in modules.items() if it}
            seconds = _race(calls, tops, rows)
            correct = agree(clhist.bincount(values, weights), np.bincount(values, weights))
            label = f"bincount, {'' if weights is None else 'weighted, '}{rows:,} rows"
            session.report(_line("H5", label, seconds, correct, target))


def _channels(image: Any, shift: float) -> Any:
    return clhist.histogram_along(image.reshape(-1, 3), 256, (-shift, 256 - shift), axis=0)[0]


def _shifts() -> Iterator[float]:
    """Each leaves every value in a bin of its own."""
    return (step * 1e-7 for step in itertools.count())


def _images(session: Session) -> None:
    ihist = peer_module(session, "ihist", "ihist")
    for height, width in IMAGES:
        shape = session.scaled(height), width, 3
        image = np.random.default_rng(0).integers(256, size=shape, dtype=np.uint8)
        calls: dict[str, Callable[[float], Any]] = {OURS: partial(_channels, image)}
        if ihist:
            calls["ihist"] = partial(lambda pixels, _: ihist.histogram(pixels), image)
        expected = np.array([np.bincount(it, minlength=256) for it in image.reshape(-1, 3).T])
        correct = all(agree(_channels(image, shift), expected) for shift in (0, 1e-7))
        label = f"RGB image, {width} x {shape[0]}"
        session.report(_line("H6", label, _race(calls, _shifts, image.size), correct, 1))


ROWS = [
    Row("H1", "Python: histogram and histogram2d, from 10^3 to 10^8 rows", _histograms),
    Row("H5", "Python: bincount, from 10^4 to 10^8 rows", _bincounts),
    Row("H6", "Python: the channels of an interleaved RGB image", _images),
]
