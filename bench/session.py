"""What the rows in one worker process share: devices, contexts, data sets and the report."""

from __future__ import annotations

import os
import platform
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from ctypes import c_uint32
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from clhist import DeviceError, UnsupportedError
from clhist._devices import context_for
from clhist._engine import library as c
from clhist._engine.handles import Context

from .arrays import Arrays, fastest_arrays
from .cub import Cub
from .data import Dataset, Recipe
from .opencl import Queue
from .options import Options
from .report import Line, Note

DATA_SETS_KEPT = 8


class Skipped(Exception):
    """This machine lacks what a row needs."""


@dataclass(frozen=True)
class Row:
    name: str
    summary: str
    run: Callable[[Session], None]
    isolated: bool = False  # needs a process in which nothing else has run


@dataclass(frozen=True)
class Variant:
    """One way to run clhist."""

    context: Context
    method: str
    tune: str | None = None

    @property
    def label(self) -> str:
        forced = "" if self.method == "auto" else f" [{self.method}]"
        return forced + ("" if self.tune is None else f" [{self.tune}]")


@contextmanager
def _tuned(value: str) -> Iterator[None]:
    before = os.environ.get("CLHIST_TUNE")
    os.environ["CLHIST_TUNE"] = value
    try:
        yield
    finally:
        if before is None:
            del os.environ["CLHIST_TUNE"]
        else:
            os.environ["CLHIST_TUNE"] = before


def _processor() -> str:
    for line in Path("/proc/cpuinfo").read_text().splitlines():
        if line.startswith("model name"):
            return line.partition(":")[2].strip()
    return platform.machine()


class Session:
    def __init__(self, options: Options, send: Callable[[Line | Note], None]) -> None:
        self.options = options
        self.report = send
        self.cores = len(os.sched_getaffinity(0))
        self.cub = Cub(options.build)
        self.dataset = lru_cache(DATA_SETS_KEPT)(self._make_dataset)
        self._queues: dict[str, Queue] = {}
        self._tuned: dict[tuple[str, str], Context] = {}
        self.note(f"clhist {c.version().decode()} on {_processor()}, {self.cores} cores")
        if options.shrink > 1:
            self.note(f"Rows are divided by {options.shrink}, so the targets do not apply")

    def note(self, text: str) -> None:
        self.report(Note(text))

    def scaled(self, rows: int) -> int:
        return max(1, rows // self.options.shrink)

    def sizes(self, targets: Mapping[int, float]) -> dict[int, float]:
        """Of a series of row counts, those that --shrink leaves. The first always stays."""
        most = max(self.scaled(max(targets)), min(targets))
        return {rows: target for rows, target in targets.items() if rows <= most}

    @contextmanager
    def attempt(self, what: str) -> Iterator[None]:
        """Reports a failure inside, and carries on after it."""
        try:
            yield
        except (Skipped, UnsupportedError) as reason:
            self.note(f"{what} skipped: {reason}")
        except Exception as error:
            if not isinstance(error, DeviceError):
                traceback.print_exc()
            self.report(Note(f"{what}: {type(error).__name__}: {error}", failure=True))

    @cached_property
    def arrays(self) -> Arrays:
        arrays = fastest_arrays()
        self.note(f"Data and references are made with {arrays.description}")
        return arrays

    def _make_dataset(self, recipe: Recipe) -> Dataset:
        return Dataset(self.arrays, recipe)

    def _device_name(self, side: str) -> str:
        return {"gpu": self.options.gpu, "cpu": self.options.cpu}[side]

    def _is_on_host(self, side: str) -> bool:
        return self._device_name(side) in ("host", "serial")

    def context(self, side: str) -> Context:
        """For the "gpu" or the "cpu" rows."""
        if not self._is_on_host(side):
            return self.queue(side).context
        self.note(f"{side.upper()} rows run on {self._device_name(side)}")
        return context_for(self._device_name(side))

    def queue(self, side: str) -> Queue:
        """The OpenCL device for those rows. For rows on the host, it measures the read limit."""
        name = "cpu" if self._is_on_host(side) else self._device_name(side)
        if name not in self._queues:
            if name in ("gpu", "cpu") and name not in device_kinds():
                raise Skipped(f"there is no OpenCL {name.upper()} device")
            info = (queue := Queue(name)).info
            self.note(
                f"The OpenCL {side.upper()} is {info.name.decode()}: {info.platform.decode()}, "
                f"driver {info.driver.decode()}, {info.compute_units} compute units"
            )
            self._queues[name] = queue
        return self._queues[name]

    def variants(self, side: str) -> list[Variant]:
        """The planner's choice or each forced method, in the plain context and each tuned one."""
        contexts: dict[str | None, Context] = {None: self.context(side)}
        for tune in [] if self._is_on_host(side) else self.options.tunes:
            try:
                if (side, tune) not in self._tuned:
                    with _tuned(tune):
                        self._tuned[side, tune] = self.queue(side).another_context()
                contexts[tune] = self._tuned[side, tune]
            except (ValueError, DeviceError) as error:
                self.report(Note(f"--tune {tune}: {error}", failure=True))
        methods = self.options.methods or ["auto"]
        return [Variant(contexts[tune], method, tune) for tune in contexts for method in methods]

    def devices_respond(self) -> bool:
        try:
            for queue in self._queues.values():
                queue.check()
            if "arrays" in vars(self):
                self.arrays.check()
        except RuntimeError:
            return False
        return True


def device_kinds() -> list[str]:
    count, info = c_uint32(), c.DeviceInfo()
    c.device_count(count)
    kinds = []
    for index in range(count.value):
        c.device_describe(index, info)
        kinds.append(c.DEVICE_KINDS[info.kind])
    return kinds
