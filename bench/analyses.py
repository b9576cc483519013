"""H7 and H8: a physicist's many weights for each row, and an oceanographer's labelled arrays."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

import clhist

from .report import Line, listed
from .session import Row, Session
from .timing import medians_in_turn
from .whole_calls import ALL_THREADS, OURS, Span, agree, peer_module, spans, types

ROWS_WEIGHED, WEIGHTS_EACH, BINS = 200_000, 50, 100
OCEAN = {"time": 6, "depth": 20, "lat": 180, "lon": 360}
OCEAN_TARGET = 20


def _race(
    row: str, label: str, calls: Mapping[str, Callable[[Span], Any]], correct: bool, target: float
) -> Line:
    timed = [map(call, spans()).__next__ for call in calls.values()]
    peers = dict(zip(calls, medians_in_turn(timed, rounds=5)))
    ours = peers.pop(OURS)
    return Line.speed(row, label, ours, peers, correct=correct, target=target, notes=listed(peers))


def _across(samples: NDArray[Any], weights: NDArray[Any], span: Span) -> NDArray[Any]:
    axes = clhist.Regular(BINS, *span), clhist.Integer(0, WEIGHTS_EACH - 1, name="variation")
    histogram = clhist.Histogram(*axes, weighted=True)
    return histogram.fill(samples, weights=weights, across="variation").values()


def _multi_cell(boost: Any, threads: int | None, samples: Any, weights: Any, span: Span) -> Any:
    storage = boost.storage.MultiCell(WEIGHTS_EACH)
    histogram = boost.Histogram(boost.axis.Regular(BINS, *span), storage=storage)
    return histogram.fill(samples, weight=weights, threads=threads).values()


def _many_weights(session: Session) -> None:
    generator, rows = np.random.default_rng(0), session.scaled(ROWS_WEIGHED)
    boost = peer_module(session, "boost", "boost_histogram")
    for dtype in types(session):
        samples = generator.standard_normal(rows).astype(dtype)
        weights = generator.random((rows, WEIGHTS_EACH)).astype(dtype)
        calls = {OURS: partial(_across, samples, weights)}
        if boost:
            calls["boost"] = partial(_multi_cell, boost, None, samples, weights)
            calls[ALL_THREADS] = partial(_multi_cell, boost, session.cores, samples, weights)
        span, wide = next(spans()), samples.astype(float)
        each = [np.histogram(wide, BINS, span, weights=it)[0] for it in weights.T.astype(float)]
        correct = agree(calls[OURS](span), np.transpose(each))
        label = f"{dtype}, {WEIGHTS_EACH} weights for each of {rows:,} rows"
        session.report(_race("H7", label, calls, correct, 1))


def _ocean(xarray: Any, sizes: dict[str, int], dtype: str) -> Any:
    """Standard normal anomalies, with a third of the longitudes as land."""
    generator, shape = np.random.default_rng(0), tuple(sizes.values())
    is_land = np.arange(sizes["lon"]) // 20 % 3 == 0
    variables = {
        name: (tuple(sizes), np.where(is_land, np.nan, generator.normal(size=shape)).astype(dtype))
        for name in ("temperature", "salinity")
    }
    volume = generator.uniform(1, 2, shape[1:]).astype(dtype)
    return xarray.Dataset(variables | {"volume": (tuple(sizes)[1:], volume)})


def _diagram(histogram: Callable[..., Any], ocean: Any, span: Span) -> Any:
    bins, summed = [np.linspace(*span, BINS + 1)] * 2, ocean.volume.dims
    result = histogram(
        ocean.temperature, ocean.salinity, bins=bins, dim=summed, weights=ocean.volume
    )
    return result.values


def _diagrams(session: Session) -> None:
    if not (peer := peer_module(session, "xhistogram", "xhistogram.xarray")):
        return
    sizes = OCEAN | {"lat": session.scaled(OCEAN["lat"])}
    for dtype in types(session):
        ocean = _ocean(peer.xr, sizes, dtype)
        functions = {OURS: clhist.xarray.histogram, "xhistogram": peer.histogram}
        calls = {name: partial(_diagram, it, ocean) for name, it in functions.items()}
        correct = agree(*(call(next(spans())) for call in calls.values()))
        label = f"{dtype}, {BINS}^2 for each time step of {ocean.temperature.size:,} rows, weighted"
        session.report(_race("H8", label, calls, correct, OCEAN_TARGET))


ROWS = [
    Row("H7", "Python: 50 weights for each row", _many_weights),
    Row("H8", "Python: a temperature and salinity diagram from xarray", _diagrams),
]
