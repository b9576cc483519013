"""No cliffs: no data is much slower than uniform, and no method much faster than the planner."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import count, takewhile

from clhist import UnsupportedError
from clhist._engine import library as c
from clhist._engine.handles import Cells

from .problem import Problem, Shape, Source
from .reference import Reference
from .report import Line, milliseconds
from .session import Row, Session, Variant
from .timing import median_unless_slow, seconds_of
from .workloads import CPU, F32, GPU

BINS = [2, 100, 3000, 30_000, 10**5, 300_000, 10**6, 10**7, 10**8]
DISTRIBUTIONS = ["uniform", "zipf", "sorted", "constant", "outside"]
MOST_OVER_UNIFORM = 2
MOST_OVER_FORCED = 1.15
PILOT_SHARE = 64
BUDGET_SECONDS = 0.01
ALWAYS_CHECKED_BINS = 10**6  # above, a forced method is checked only when it beats the planner


@dataclass
class Case:
    """One size and distribution."""

    problem: Problem
    reference: Reference
    seconds: float = 0
    method: str = ""
    correct: bool = True
    forced: dict[str, float] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)

    def _time(self, run: Callable[[], None]) -> float:
        return median_unless_slow(run, BUDGET_SECONDS, slow=3 * self.seconds or 1)

    def run_planner(self, cells: Cells) -> None:
        self.seconds = self._time(self.problem.runner(cells))
        self.method = cells.profile().method.decode()
        self.correct = self.reference.accepts(cells.counts())

    def run_forced(self, cells: Cells, method: str) -> None:
        if method == self.method:
            return  # the same plan again would only measure noise
        # A method on the wrong problem can take minutes, so it first gets a few of the rows.
        pilot = self.problem.runner(cells, max(1, self.problem.rows // PILOT_SHARE))
        if seconds_of(pilot) > self.seconds and seconds_of(pilot) > 1.5 * self.seconds:
            self.remarks.append(f"{method} slow")
            return
        seconds = self.forced[method] = self._time(self.problem.runner(cells))
        self.remarks.append(f"{method} {seconds * 1e3:.3g}")
        worth_checking = self.problem.shape.bins <= ALWAYS_CHECKED_BINS or seconds < self.seconds
        if worth_checking and not self.reference.accepts(cells.counts()):
            self.correct = False
            self.remarks[-1] += " WRONG"

    def line(self, row: str, workload: str, uniform_seconds: float) -> Line:
        over_uniform = self.seconds / uniform_seconds
        met, peer, ratio = over_uniform <= MOST_OVER_UNIFORM, "", ""
        if self.forced:
            best = min(self.forced, key=self.forced.__getitem__)
            peer = f"{best} {milliseconds(self.forced[best])}"
            ratio = f"{self.forced[best] / self.seconds:.2f}x"
            met = met and self.seconds <= MOST_OVER_FORCED * self.forced[best]
        return Line(
            row,
            workload,
            milliseconds(self.seconds),
            peer,
            ratio,
            f"{1 / MOST_OVER_FORCED:.2f}x, {MOST_OVER_UNIFORM}u",
            met,
            method=self.method,
            notes="; ".join([f"{over_uniform:.2f}u", *self.remarks]),
            correct=self.correct,
        )


def _all_methods() -> list[str]:
    return [name.decode() for name in takewhile(bool, map(c.method_name, count()))]


def _force(session: Session, what: str, cases: dict[str, Case], variant: Variant) -> None:
    with session.attempt(f"{what}, {variant.method}"):
        try:
            cells = cases["uniform"].problem.create(variant)
            for case in cases.values():
                case.run_forced(cells, variant.method)
        except UnsupportedError:
            pass  # the method does not apply to this size or device


def _sweep_size(session: Session, row: str, source: Source, bins: int) -> None:
    options = session.options
    names = dict.fromkeys(["uniform", *(options.distributions or DISTRIBUTIONS)])
    dtype = options.types[0] if options.types else F32
    problems = {name: Problem(session, Shape(bins), source, dtype, name) for name in names}
    references = {name: Reference(problem) for name, problem in problems.items()}
    contexts = {variant.tune: variant.context for variant in session.variants(source.side)}
    for tune, context in contexts.items():
        planner = Variant(context, "auto", tune)
        cases = {name: Case(problems[name], references[name]) for name in names}
        cells = problems["uniform"].create(planner)
        for case in cases.values():
            case.run_planner(cells)
        del cells
        for method in options.methods or _all_methods():
            if method != "auto":
                _force(session, f"{row} {bins:,} bins", cases, Variant(context, method))
        for name, case in cases.items():
            workload = f"{dtype}, {bins:,} bins, {name}{planner.label}"
            session.report(case.line(row, workload, cases["uniform"].seconds))


def _sweep(row: str, source: Source, session: Session) -> None:
    session.queue(source.side)
    session.note(
        "In N rows the peers are clhist's forced methods (ms), and u is the time on uniform data. "
        f"A slow method took longer over 1/{PILOT_SHARE} of the rows than the planner over all"
    )
    for bins in session.options.bins or BINS:
        with session.attempt(f"{row} {bins:,} bins"):
            _sweep_size(session, row, source, bins)


ROWS = [
    Row("N1", "GPU: no cliffs from 2 to 10^8 bins", partial(_sweep, "N1", GPU)),
    Row("N2", "CPU: no cliffs from 2 to 10^8 bins", partial(_sweep, "N2", CPU)),
]
