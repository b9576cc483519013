"""The devices `all` and `auto` against the best fixed choice, with samples on the host."""

from __future__ import annotations

import statistics
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clhist import DeviceError
from clhist._engine import handles
from clhist._engine import library as c

from .cold import in_new_process
from .data import HI, LO
from .problem import Problem, Shape
from .reference import Reference
from .report import Line, listed
from .session import Row, Session, Skipped, Variant, device_kinds
from .timing import medians_in_turn
from .workloads import F32, GPU

ALL_MOST_OVER_BEST = 1.10
AUTO_MOST_OVER_BEST = 1.25
AUTO_BINS = 256
# Closer together where the best device changes.
AUTO_ROWS = [10**3, 10**4, 10**5, 10**6, 3 * 10**6, 10**7, 2 * 10**7, 4 * 10**7, 10**8, 10**9]
BLOCK = 10**6  # the samples repeat after this many, so that the answer is quick to find


def _fill_and_read(fill: Callable[[], None], cells: handles.Cells) -> None:
    """Reading is timed too, since that is when the devices' cells are merged."""
    fill()
    cells.counts()


def _all_devices(session: Session) -> None:
    singles: list[str] = [kind for kind in ("gpu", "cpu") if kind in device_kinds()]
    if not singles:
        raise Skipped("there is no OpenCL device")
    contexts = {name: session.queue(name).context for name in singles}
    contexts["all"] = handles.open_context("all")
    source = replace(GPU, side=singles[0], resident=False)
    if singles[0] == "cpu":
        source = replace(source, count=1 << 26, rows=1 << 26)
    for bins in (256, 10**6):
        problem = Problem(session, Shape(bins), source, F32, "normal")
        cells = {name: problem.create(Variant(each, "auto")) for name, each in contexts.items()}
        calls = [partial(_fill_and_read, problem.runner(each), each) for each in cells.values()]
        for call in calls * 3:  # `all` spends its first fills finding which devices help
            call()
        seconds = dict(zip(cells, medians_in_turn(calls)))
        reference = Reference(problem)
        correct = all(reference.accepts(each.counts()) for each in cells.values())
        together = seconds.pop("all")
        session.report(
            Line.speed(
                "D1",
                f"all devices, {problem.rows:,} rows, {bins:,} bins",
                together,
                seconds,
                correct=correct,
                target=1 / ALL_MOST_OVER_BEST,
                notes=f"{listed(seconds)}; ran on {cells['all'].profile().device.decode()}",
            )
        )


def _count(device: str, samples: NDArray[Any]) -> tuple[float, NDArray[Any], str]:
    start = time.perf_counter()
    context = handles.open_context(device)
    cells = handles.Cells(context.pointer, [(c.AXIS_REGULAR, AUTO_BINS, LO, HI)])
    cells.fill([samples])
    counts = cells.counts()
    return time.perf_counter() - start, counts, cells.profile().device.decode()


_in_new_process = partial(in_new_process, _count, cached=True)


def _runs_from_cold(devices: list[str], samples: NDArray[Any]) -> dict[str, list[Any]]:
    """The devices take turns, since a host's pace drifts. One that is far behind drops out."""
    runs: dict[str, list[Any]] = {device: [] for device in devices}
    end = time.perf_counter() + 1
    while len(runs["auto"]) < 3 or (len(runs["auto"]) < 15 and time.perf_counter() < end):
        for device in devices:
            runs[device].append(_in_new_process(device, samples))
        best = min(run[0][0] for run in runs.values())
        devices = [name for name in devices if name == "auto" or runs[name][0][0] < 3 * best]
    return runs


def _automatic_device(session: Session) -> None:
    block = np.random.default_rng(0).standard_normal(BLOCK, np.float32)
    sizes = [rows for rows in AUTO_ROWS if rows <= session.scaled(10**9)]
    samples = np.tile(block, max(1, sizes[-1] // BLOCK))
    fixed = ["serial"]
    for device in ("cpu", "gpu"):
        try:
            _in_new_process(device, samples[: 10 * BLOCK])  # fills the driver's cache of builds
            fixed.append(device)
        except DeviceError as error:
            session.note(f"D2 leaves out {device}: {error}")
    edges = np.linspace(LO, HI, AUTO_BINS + 1)
    for rows in sizes:
        expected = np.histogram(block[:rows].astype(float), edges)[0] * max(1, rows // BLOCK)
        runs = _runs_from_cold([*fixed, "auto"], samples[:rows])
        seconds = {name: statistics.median(run[0] for run in runs[name]) for name in runs}
        automatic = seconds.pop("auto")
        session.report(
            Line.speed(
                "D2",
                f"automatic device, {rows:,} rows, from cold",
                automatic,
                seconds,
                correct=all((run[1] == expected).all() for each in runs.values() for run in each),
                target=1 / AUTO_MOST_OVER_BEST,
                notes=f"{listed(seconds)}; ran on {runs['auto'][-1][2]}",
            )
        )
        # Serial C has no start-up to pay off, so once it is well behind it stays behind.
        if seconds.get("serial", 0) > 2 * min(seconds.values()):
            fixed.remove("serial")


ROWS = [
    Row("D1", "every device at once against the best single one", _all_devices),
    Row("D2", "the automatic device, start-up included", _automatic_device, isolated=True),
]
