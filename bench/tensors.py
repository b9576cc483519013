"""T1 to T13: whole calls on CUDA tensors, timed to the end of the stream.

Each call has a new range. A peer is given no more to do than its own result needs: its bins are
worked out in float32, and the rows outside the range are clamped into it.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

import clhist

from .cub import CubHistogram
from .report import Line, listed
from .session import Row, Session, Skipped
from .timing import median_unless_slow, medians_in_turn
from .whole_calls import Call, Span, peer_module, spans

ROWS_EACH = 1 << 27
TOKENS = 128_000


class Race:
    """The tensors that the rows share, and the timing and checking of calls on them."""

    def __init__(self, session: Session) -> None:
        self.session = session
        try:
            import torch
        except ImportError as error:
            raise Skipped(f"it needs PyTorch: {error}") from None
        if not torch.cuda.is_available():
            raise Skipped("PyTorch finds no CUDA GPU")
        self.torch, self.cupy = torch, peer_module(session, "CuPy", "cupy")
        if session.options.wants_peer("CUB"):
            session.cub.start_build()
        session.note(
            f"Tensors are PyTorch {torch.__version__}'s, on {torch.cuda.get_device_name()}"
        )
        torch.manual_seed(1)
        rows = session.scaled(ROWS_EACH)
        self.x, self.y, self.z = (torch.randn(rows, device="cuda") for _ in range(3))

    def to_the_end(self, call: Call) -> Callable[[], None]:
        ranges, wait = spans(), self.torch.cuda.synchronize

        def timed() -> None:
            call(next(ranges))
            wait()

        return timed

    def report(
        self,
        row: str,
        label: str,
        target: float,
        ours: Call,
        peers: Mapping[str, Call],
        check: Callable[[Any, Span], bool],
    ) -> None:
        wanted = [name for name in peers if self.session.options.wants_peer(name.split(",")[0])]
        seconds = {
            name: median_unless_slow(self.to_the_end(peers[name]), 0.01, 0.005) for name in wanted
        }
        # Only those that come near the fastest are worth timing with care.
        near = [name for name in wanted if seconds[name] < 2 * min(seconds.values())]
        calls = [self.to_the_end(call) for call in (ours, *map(peers.__getitem__, near))]
        own, *others = medians_in_turn(calls)
        seconds.update(zip(near, others))
        span = next(spans())
        correct, notes = bool(check(ours(span), span)), listed(seconds)
        self.session.report(
            Line.speed(row, label, own, seconds, correct=correct, target=target, notes=notes)
        )

    # ---- Right answers, by searching NumPy's edges ----

    def cells_of(self, columns: Sequence[Any], edges: Any) -> tuple[Any, Any]:
        """Of the rows that are in range: their cells, and which they are."""
        limits, bins = self.torch.from_numpy(edges).cuda().double(), len(edges) - 1
        cells: Any = 0
        inside: Any = True
        for column in (column.double() for column in columns):
            place = self.torch.bucketize(column, limits, right=True) - 1
            cells = cells * bins + place.clamp(max=bins - 1)
            inside = inside & (column >= limits[0]) & (column <= limits[-1])
        return cells[inside], inside

    def is_histogram(self, result: Any, columns: Sequence[Any], edges: Any, weights: Any) -> bool:
        cells, inside = self.cells_of(columns, edges)
        summed = None if weights is None else weights[inside].double()
        right = self.torch.bincount(cells, summed, result[0].numel())
        tolerance = 0 if weights is None else 1e-6
        return all(np.array_equal(it.cpu().numpy(), edges) for it in result[1:]) and bool(
            self.torch.allclose(result[0].flatten().double(), right.double(), tolerance, tolerance)
        )

    # ---- Peers ----

    def cupy_call(self, function: str, *tensors: Any, **keywords: Any) -> Callable[..., Any]:
        return partial(
            getattr(self.cupy, function), *map(self.cupy.from_dlpack, tensors), **keywords
        )

    def counting_peers(self, x: Any, bins: int) -> dict[str, Call]:
        peers: dict[str, Call] = {"PyTorch": lambda span: self.torch.histc(x, bins, *span)}
        if self.cupy:
            peers["CuPy"] = partial(self.cupy_call("histogram", x), bins)
        # It is set up off the clock, so it keeps one range. Its scratch grows with the bins.
        if bins <= 200_000 and (library := self.session.cub.library):
            cub = CubHistogram(library, x, "float32", np.linspace(*next(spans()), bins + 1), True)
            peers["CUB"] = lambda _: cub()
        return peers


@functools.lru_cache(1)
def _race(session: Session) -> Race:
    return Race(session)


def _bin_of(x: Any, bins: int, span: Span) -> Any:
    return ((x - span[0]) * (bins / (span[1] - span[0]))).long().clamp(0, bins - 1)


def _cell_of(race: Race, bins: int, span: Span) -> Any:
    return _bin_of(race.x, bins, span) * bins + _bin_of(race.y, bins, span)


def _edges(bins: int, span: Span | None, samples: Any = ()) -> Any:
    return np.histogram_bin_edges(np.array(samples, np.float32), bins, span)


def _counts(row: str, bins: int, target: float, session: Session, rows: int = ROWS_EACH) -> None:
    race = _race(session)
    x = race.x[:rows]
    race.report(
        row,
        f"{bins:,} bins, {len(x):,} rows",
        target,
        partial(clhist.histogram, x, bins),
        race.counting_peers(x, bins),
        lambda result, span: race.is_histogram(result, [x], _edges(bins, span), None),
    )


def _grid(race: Race, bins: int, target: float) -> None:
    x, y = race.x, race.y
    peers: dict[str, Call] = {
        "PyTorch": lambda span: race.torch.bincount(_cell_of(race, bins, span), None, bins**2)
    }
    if race.cupy:
        peers["CuPy"] = lambda span: race.cupy_call("histogram2d", x, y)(bins, (span, span))
    race.report(
        "T5",
        f"2-D, {bins}^2 bins",
        target,
        lambda span: clhist.histogram2d(x, y, bins, (span, span)),
        peers,
        lambda result, span: race.is_histogram(result, [x, y], np.linspace(*span, bins + 1), None),
    )


def _grids(session: Session) -> None:
    _grid(_race(session), 1024, 8)
    _grid(_race(session), 4096, 7)


def _sums(row: str, bins: int, target: float, session: Session, exact: bool = False) -> None:
    race = _race(session)
    x, w = race.x, race.z
    peers: dict[str, Call] = {
        "PyTorch": lambda span: race.torch.bincount(_bin_of(x, bins, span), w, bins)
    }
    if race.cupy:
        weights = race.cupy.from_dlpack(w)
        peers["CuPy"] = partial(race.cupy_call("histogram", x, weights=weights), bins)
    race.report(
        row,
        f"Weighted, {bins:,} bins" + (", exact" if exact else ""),
        target,
        partial(clhist.histogram, x, bins, weights=w, exact=exact),
        peers,
        lambda result, span: race.is_histogram(result, [x], _edges(bins, span), w),
    )


def _large_sums(session: Session) -> None:
    _sums("T7", 10**6, 3, session)
    _sums("T7", 10**6, 1.5, session, exact=True)


def _means(session: Session, bins: int = 1000) -> None:
    race = _race(session)
    torch, x, y, z = race.torch, race.x, race.y, race.z

    def ours(span: Span) -> Any:
        histogram = clhist.Histogram(*[clhist.Regular(bins, *span)] * 2, statistic="mean")
        return histogram.fill(x, y, values=z).values(like=z)

    def scatter(span: Span) -> Any:
        cells, means = _cell_of(race, bins, span), torch.zeros(bins**2, device="cuda")
        return means.scatter_reduce_(0, cells, z, "mean", include_self=False)

    def check(means: Any, span: Span) -> Any:
        cells, inside = race.cells_of([x, y], np.linspace(*span, bins + 1))
        sums, counts = (torch.bincount(cells, it, bins**2) for it in (z[inside].double(), None))
        return torch.allclose(means.flatten(), sums / counts, 1e-9, 1e-12, equal_nan=True)

    race.report("T8", f"Mean in {bins}^2 bins", 4, ours, {"PyTorch": scatter}, check)


def _tokens(race: Race) -> Any:
    return (race.torch.rand(len(race.x), device="cuda") ** 6 * TOKENS).long()


def _bincount(session: Session) -> None:
    race = _race(session)
    tokens = _tokens(race)
    peers: dict[str, Call] = {"PyTorch": lambda _: race.torch.bincount(tokens)}
    if race.cupy:
        peers["CuPy"] = lambda _: race.cupy_call("bincount", tokens)()
    race.report(
        "T9",
        f"bincount, skewed int64 under {TOKENS:,}",
        20,
        lambda _: clhist.bincount(tokens),
        peers,
        lambda counts, _: race.torch.equal(counts, race.torch.bincount(tokens)),
    )


def _distinct_of(race: Race, label: str, values: Any, target: float) -> None:
    unique = partial(race.torch.unique, values, return_counts=True)
    peers: dict[str, Call] = {"PyTorch": lambda _: unique()}
    if race.cupy:
        peers["CuPy"] = lambda _: race.cupy_call("unique", values)(return_counts=True)
    race.report(
        "T10",
        f"distinct, {label}",
        target,
        lambda _: clhist.distinct(values),
        peers,
        lambda result, _: all(map(race.torch.equal, result, unique())),
    )


def _distinct(session: Session) -> None:
    race = _race(session)
    many = race.torch.randint(0, 2 * 10**7, (len(race.x) // 2,), device="cuda")
    sets = (f"{TOKENS:,} values", _tokens(race), 2.5), ("2 x 10^7 values", many, 1.0)
    # Multiplying by an odd number keeps the values distinct.
    spreads = ("", 1), (", all 64 bits", 0x5851F42D4C957F2D)
    for (label, values, target), (spread, factor) in itertools.product(sets, spreads):
        _distinct_of(race, label + spread, values * factor, target)


def _small(session: Session, bins: int = 100, rows: int = 1 << 20) -> None:
    _counts("T11", bins, 0.5, session, rows)
    race, span = _race(session), next(spans())
    x, histogram = race.x[:rows], clhist.Histogram(clhist.Regular(bins, *span))

    def check(*_: Any) -> bool:
        counts = histogram.reset().fill(x).values(like=x)
        return race.is_histogram([counts], [x], np.linspace(*span, bins + 1), None)

    peers = race.counting_peers(x, bins)
    race.report("T11", "A Histogram.fill of those", 1, lambda _: histogram.fill(x), peers, check)


def _short_floats_of(race: Race, name: str, bins: int = 2048) -> None:
    x = race.x.to(getattr(race.torch, name))
    peers: dict[str, Call] = {"PyTorch": lambda _: race.torch.histc(x.float(), bins)}
    if race.cupy and name == "float16":
        peers["CuPy"] = lambda _: race.cupy_call("histogram", x)(bins)

    def check(result: Any, _: Span) -> bool:
        edges = _edges(bins, None, [x.min().item(), x.max().item()])
        return race.is_histogram(result, [x], edges, None)

    label = f"{name}, {bins:,} bins, automatic range"
    race.report("T12", label, 2, lambda _: clhist.histogram(x, bins), peers, check)


def _short_floats(session: Session) -> None:
    for name in "float16", "bfloat16":
        _short_floats_of(_race(session), name)


def _many_weights(session: Session, bins: int = 100, count: int = 50) -> None:
    race = _race(session)
    torch, x = race.torch, race.x[: len(race.x) // 16]
    weights, copy = (torch.randn(len(x), count, device="cuda") for _ in range(2))

    def ours(span: Span) -> Any:
        axes = clhist.Regular(bins, *span), clhist.Integer(0, count - 1)
        histogram = clhist.Histogram(*axes, weighted=True)
        return histogram.fill(x, weights=weights, across=1).values(like=x)

    def by_index(span: Span) -> Any:
        return weights.new_zeros(bins, count).index_add_(0, _bin_of(x, bins, span), weights)

    span = next(spans())
    cells, inside = race.cells_of([x], np.linspace(*span, bins + 1))
    right = ours(span).zero_().index_add_(0, cells, weights[inside].double())
    calls = ours, by_index, lambda _: copy.copy_(weights)
    own, peer, copying = medians_in_turn([race.to_the_end(call) for call in calls])
    line = Line.speed(
        "T13",
        f"{count} weights for each of {len(x):,} rows",
        own,
        {"PyTorch": peer},
        correct=torch.allclose(ours(span), right, 1e-9, 1e-9),
        limit=copying / 2 * (count + 1) / count,  # a copy reads and writes
        target_share=0.7,
    )
    session.report(line)


ROWS = [
    Row("T1", "A CUDA tensor into 777 bins", partial(_counts, "T1", 777, 1.8)),
    Row("T2", "The same into 50,000 bins", partial(_counts, "T2", 50_000, 6)),
    Row("T3", "The same into 200,000 bins", partial(_counts, "T3", 200_000, 3)),
    Row("T4", "The same into 3 x 10^6 bins", partial(_counts, "T4", 3 * 10**6, 1.7)),
    Row("T5", "Two tensors into 1024^2 and 4096^2 bins", _grids),
    Row("T6", "A weighted tensor into 100 bins", partial(_sums, "T6", 100, 7)),
    Row("T7", "The same into 10^6 bins, also with exact sums", _large_sums),
    Row("T8", "A tensor's mean in each of 1000^2 bins", _means),
    Row("T9", "bincount of a skewed int64 tensor", _bincount),
    Row("T10", "The distinct values of an int64 tensor", _distinct),
    Row("T11", "A small tensor: a whole call, and a fill", _small),
    Row("T12", "float16 and bfloat16 tensors, with an automatic range", _short_floats),
    Row("T13", "Many weights for each row of a tensor", _many_weights),
]
