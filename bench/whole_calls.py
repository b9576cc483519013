"""What the H rows share: samples, each library's whole call on them, and the right answer.

A call takes a range, which is new each time, so that nothing remembered can serve it.
"""

from __future__ import annotations

import importlib
import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .session import Session

Span = tuple[float, float]
Call = Callable[[Span], Any]

OURS, ALL_THREADS = "clhist", "boost, all threads"
MODULES = {
    OURS: "clhist",
    "NumPy": "numpy",
    "fast-hist": "fast_histogram",
    "boost": "boost_histogram",
    ALL_THREADS: "boost_histogram",
}
BLOCK = 10**6  # longer samples repeat after this many, so that the answer is quick to find
FAR_BEHIND = 3


def spans() -> Iterator[Span]:
    return ((-3.1 - step * 1e-6, 3.6 + step * 2e-6) for step in itertools.count())


def types(session: Session) -> list[str]:
    return session.options.types or ["float32", "float64"]


def peer_module(session: Session, name: str, module: str) -> Any:
    if not session.options.wants_peer(name):
        return None
    try:
        found = importlib.import_module(module)
    except ImportError as error:
        session.note(f"{name} is left out: {error}")
        return None
    session.note(f"Peer: {module} {getattr(found, '__version__', '')}".rstrip())
    return found


def far_behind(seconds: dict[str, float]) -> set[str]:
    """The peers not worth timing on more rows. Threads may yet catch up; the others scale alike."""
    peers = {name: time for name, time in seconds.items() if name != OURS}
    return {name for name in peers if peers[name] > FAR_BEHIND * min(peers.values())} - {
        ALL_THREADS
    }


def agree(ours: NDArray[Any], numpys: NDArray[Any], tolerance: float = 1e-9) -> bool:
    """Counts must be equal, and sums close: `tolerance` is relative."""
    if ours.dtype != numpys.dtype or ours.shape != numpys.shape:
        return False
    return bool(np.allclose(ours, numpys, tolerance if ours.dtype.kind == "f" else 0, 0))


@dataclass(frozen=True)
class Job:
    """`histogram` of one array, or `histogram2d` of two with a third for weights."""

    arrays: list[NDArray[Any]]
    bins: int
    repeats: int

    @staticmethod
    def make(dtype: str, rank: int, rows: int, bins: int = 100, block: int = BLOCK) -> Job:
        generator, repeats = np.random.default_rng(0), max(1, rows // block)
        arrays = [generator.standard_normal(min(rows, block)) for _ in range(rank)]
        arrays += [generator.random(min(rows, block))] if rank == 2 else []
        return Job([np.tile(array.astype(dtype), repeats) for array in arrays], bins, repeats)

    @property
    def label(self) -> str:
        first = self.arrays[0]
        kind = f"{self.bins:,} bins" if len(self.arrays) == 1 else f"{self.bins}^2, weighted"
        return f"{first.dtype}, {kind}, {len(first):,} rows"

    def _like_numpy(self, module: Any, span: Span) -> Any:
        if len(self.arrays) == 1:
            return module.histogram(self.arrays[0], self.bins, span)[0]
        x, y, weights = self.arrays
        return module.histogram2d(x, y, self.bins, (span, span), weights=weights)[0]

    def _fast_histogram(self, module: Any, span: Span) -> Any:
        if len(self.arrays) == 1:
            return module.histogram1d(self.arrays[0], self.bins, span)
        x, y, weights = self.arrays
        return module.histogram2d(x, y, self.bins, (span, span), weights)

    def _boost(self, module: Any, threads: int | None, span: Span) -> Any:
        columns, weights = self.arrays[:2], self.arrays[2] if len(self.arrays) > 1 else None
        histogram = module.Histogram(*[module.axis.Regular(self.bins, *span)] * len(columns))
        return histogram.fill(*columns, weight=weights, threads=threads).values()

    def call(self, name: str, cores: int) -> Call:
        module = importlib.import_module(MODULES[name])
        if name == "fast-hist":
            return partial(self._fast_histogram, module)
        if name in ("boost", ALL_THREADS):
            return partial(self._boost, module, cores if name == ALL_THREADS else None)
        return partial(self._like_numpy, module)

    def calls(self, session: Session, numpy_alone: bool = False) -> dict[str, Call]:
        peers = ["NumPy"] if numpy_alone else ["NumPy", "fast-hist", "boost"]
        names = [OURS, *(name for name in peers if peer_module(session, name, MODULES[name]))]
        names += [ALL_THREADS] if "boost" in names else []
        return {name: self.call(name, session.cores) for name in names}

    def accepts(self, cells: NDArray[Any], span: Span) -> bool:
        once = Job([array[: len(array) // self.repeats] for array in self.arrays], self.bins, 1)
        return agree(cells, once._like_numpy(np, span) * self.repeats)
