"""The one way in which everything is timed: the host's clock around a call that waits."""

from __future__ import annotations

import statistics
import time
from collections.abc import Callable, Sequence

WARM_UP_SECONDS = 0.02  # lets the clocks rise after an idle spell


def seconds_of(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def _median(call: Callable[[], object], times: list[float], budget: float, least: int) -> float:
    end = time.perf_counter() + budget
    while len(times) < least or time.perf_counter() < end:
        times.append(seconds_of(call))
    return statistics.median(times)


def median_seconds(call: Callable[[], object], budget: float = 0.15, least: int = 3) -> float:
    """The median of at least `least` calls that fill `budget` seconds, after a warm-up."""
    _median(call, [], WARM_UP_SECONDS, 1)
    return _median(call, [], budget, least)


def median_unless_slow(call: Callable[[], object], budget: float, slow: float) -> float:
    """As median_seconds(), but a call that takes over `slow` seconds when warm is not repeated."""
    _median(call, [], min(budget, WARM_UP_SECONDS), 1)
    once = seconds_of(call)
    return once if once > slow else _median(call, [once], budget, 3)


def medians_in_turn(calls: Sequence[Callable[[], object]], rounds: int = 7) -> list[float]:
    """Times calls in turn, so that a machine that changes its pace slows them all alike."""
    times = [[_median(call, [], 0.01, 1) for call in calls] for _ in range(1 + rounds)]
    return [statistics.median(each[1:]) for each in zip(*times)]
