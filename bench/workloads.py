"""The rows that set clhist against peers: G on a GPU, C on a CPU, S for per-bin statistics."""

from __future__ import annotations

import os
from dataclasses import dataclass, replace

from .contest import Contest, Mode
from .problem import Problem, Shape, Source
from .session import Row, Session

F32, F64 = "float32", "float64"
FLOAT64_TARGET = 2.5

GPU = Source("gpu", resident=True, count=1 << 28, rows=1 << 28)
GPU_3D = replace(GPU, rows=1 << 26)

# Enough for each core to outlast the launch, and for the whole not to fit in a cache.
CPU_ROWS = min(max(len(os.sched_getaffinity(0)), 6) << 23, 1 << 27)
CPU = Source("cpu", resident=False, count=CPU_ROWS, rows=CPU_ROWS)
CPU_3D = replace(CPU, rows=CPU_ROWS // 3)

IRREGULAR = Shape(1000, "irregular")
WEIGHTED = Shape(256, second="weights")
DISTINCT = Shape(0, "distinct")


@dataclass(frozen=True)
class Workload:
    label: str
    dtype: str
    shape: Shape
    source: Source
    modes: list[Mode]
    distributions: tuple[str, ...] = ("uniform", "normal")

    def run(self, session: Session, row: str) -> None:
        options = session.options
        if options.types and self.dtype not in options.types:
            return
        session.context(self.source.side)
        if self.source.resident and options.wants_peer("CUB"):
            session.cub.start_build()
        for distribution in options.distributions or self.distributions:
            label = f"{self.dtype}, {self.label}, {distribution}"
            with session.attempt(f"{row} {label}"):
                problem = Problem(session, self.shape, self.source, self.dtype, distribution)
                Contest(row, label, problem).run(self.modes)


def _row(name: str, *workloads: Workload) -> Row:
    def run(session: Session) -> None:
        for workload in workloads:
            workload.run(session, name)

    types = " and ".join(workload.dtype for workload in workloads)
    return Row(name, f"{workloads[0].source.side.upper()}: {types}, {workloads[0].label}", run)


def _gpu(
    name: str, label: str, shape: Shape, target: float, *more: Mode, source: Source = GPU
) -> Row:
    return _row(name, Workload(label, F32, shape, source, [Mode(target=target), *more]))


def _cpu(label: str, shape: Shape, target: float, *more: Mode) -> list[Workload]:
    source = CPU_3D if shape.rank == 3 else CPU
    return [
        Workload(label, F32, shape, source, [Mode(target=target), *more]),
        Workload(label, F64, shape, source, [Mode(target=FLOAT64_TARGET), *more]),
    ]


def _distinct(name: str, source: Source) -> Row:
    modes = [Mode(target=2), Mode(", read back", read_back=True)]
    return _row(name, Workload("10^6 distinct", "int64", DISTINCT, source, modes))


def _every_value(bits: int, source: Source, samples: int, target: float) -> Workload:
    shape, source = Shape(1 << bits, "integer"), replace(source, count=samples, rows=samples)
    return Workload("a bin for each value", f"uint{bits}", shape, source, [Mode(target=target)])


CPU_WORKLOADS = {
    "C1": _cpu("256 bins", Shape(256), 4),
    "C2": _cpu("10,000 bins", Shape(10_000), 4),
    "C3": _cpu("10^6 bins", Shape(10**6), 4),
    "C4": _cpu("3-D, 100^3 bins", Shape(100, rank=3), 5),
    "C5": _cpu("256 bins, weighted", WEIGHTED, 3, Mode(", exact", 1, exact=True)),
    "C6": _cpu("1,000 irregular bins", IRREGULAR, 5),
}

ROWS = [
    _row("G1", _every_value(8, GPU, 1 << 30, 1.3)),
    _row("G2", Workload("256 bins", F32, Shape(256), GPU, [Mode(target=1, target_share=0.9)])),
    _gpu("G3", "10,000 bins", Shape(10_000), 3),
    _row("G4", Workload("1,000 bins", F64, Shape(1000), GPU, [Mode(target=1.6)])),
    _gpu("G5", "65,536 bins", Shape(65_536), 8),
    _gpu("G6", "10^6 bins", Shape(10**6), 2.5),
    _gpu("G7", "1,000 irregular bins", IRREGULAR, 9),
    _gpu("G8", "256 bins, weighted", WEIGHTED, 3, Mode(", exact", 2, exact=True)),
    _gpu("G9", "3-D, 10^3 bins", Shape(10, rank=3), 35, source=GPU_3D),
    _gpu("G10", "3-D, 100^3 bins", Shape(100, rank=3), 30, source=GPU_3D),
    _gpu("G11", "3-D, 256^3 bins", Shape(256, rank=3), 10, source=GPU_3D),
    _row("G12", Workload("10^6 bins", F32, Shape(10**6), GPU, [Mode(target=2)], ("constant",))),
    _distinct("G13", GPU),
    _gpu("G14", "2^16 samples, 256 bins", Shape(256), 1, source=replace(GPU, rows=1 << 16)),
    _gpu("G15", "4 GiB on the host", Shape(256), 4, source=replace(GPU, resident=False, repeats=4)),
    *(_row(name, *workloads) for name, workloads in CPU_WORKLOADS.items()),
    _row("C7", _every_value(8, CPU, 2 * CPU_ROWS, 1), _every_value(16, CPU, CPU_ROWS, 1)),
    _distinct("C8", CPU),
    _row(
        "S1",
        Workload(
            "mean in 256 bins",
            F64,
            Shape(256, second="mean"),
            replace(CPU, rows=CPU_ROWS // 4),
            [Mode(target=20)],
        ),
    ),
]
