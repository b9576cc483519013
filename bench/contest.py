"""Times clhist and its peers on one problem, and checks what they made."""

from __future__ import annotations

from dataclasses import dataclass, field

from .arrays import to_host
from .peers import Call, Peer, peers_for
from .problem import Problem
from .reference import Reference
from .report import Line, milliseconds
from .session import Variant
from .timing import median_seconds, median_unless_slow, medians_in_turn, seconds_of

PILOT_SHARE = 16
SLOW_SECONDS = 0.25


@dataclass(frozen=True)
class Mode:
    label: str = ""
    target: float | None = None  # as a ratio to the fastest peer
    target_share: float | None = None  # of the read limit
    exact: bool = False
    read_back: bool = False


@dataclass
class Standings:
    seconds: dict[str, float] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)
    on_host: dict[str, Call] = field(default_factory=dict)

    def race(self, ours: Call) -> tuple[float, dict[str, float]]:
        """Our time and the peers'. A host's pace drifts, so there the leaders are timed again."""
        if not self.on_host:
            return median_seconds(ours), self.seconds
        best = min(self.seconds.values())
        leaders = {name: it for name, it in self.on_host.items() if self.seconds[name] < 2 * best}
        rounds = 7 if best < SLOW_SECONDS else 3
        seconds, *theirs = medians_in_turn([ours, *leaders.values()], rounds)
        return seconds, dict(zip(leaders, theirs))


def _with_read_back(call: Call) -> Call:
    return lambda: [to_host(part) for part in call()]


class Contest:
    def __init__(self, row: str, workload: str, problem: Problem) -> None:
        self.row, self.workload, self.problem = row, workload, problem
        self.session = problem.session
        self.reference = Reference(problem)
        self._standings: dict[bool, Standings] = {}

    def _time_peer(self, name: str, peer: Peer, read_back: bool, standings: Standings) -> None:
        problem = self.problem
        rows = problem.rows * problem.source.repeats
        if standings.seconds and not problem.source.resident:
            # Some CPU peers take seconds. A pilot shows that one is far from being the fastest.
            if not (pilot := peer(problem, max(1, rows // PILOT_SHARE))):
                return
            estimate = PILOT_SHARE * min(seconds_of(pilot), seconds_of(pilot))
            if estimate > 3 * min(standings.seconds.values()):
                standings.remarks.append(f"{name} about {estimate * 1e3:,.0f} ms")
                return
        if not (call := peer(problem, rows)):
            return
        results: list[object] = []

        def run_and_keep() -> None:
            results[:] = [call()]

        timed = _with_read_back(call) if read_back else run_and_keep
        seconds = median_unless_slow(timed, budget=0.06, slow=SLOW_SECONDS)
        standings.seconds[name] = seconds
        if problem.source.side == "cpu":
            standings.on_host[name] = call
        standings.remarks.append(f"{name} {milliseconds(seconds)}")
        if results and results[0] is not None:
            off = self.reference.share_misplaced(results[0])
            standings.remarks[-1] += f" (off by {off:.0e})" if off > 1e-12 else ""

    def standings(self, read_back: bool) -> Standings:
        read_back = read_back and self.problem.source.resident
        if read_back not in self._standings:
            standings = self._standings[read_back] = Standings()
            for name, peer in peers_for(self.problem).items():
                if not self.session.options.wants_peer(name):
                    continue
                try:
                    self._time_peer(name, peer, read_back, standings)
                except ImportError as error:
                    self.session.note(f"{name} is left out: {error}")
                except Exception as error:
                    self.session.note(f"{name} failed: {error!r:.200}")
                    standings.remarks.append(f"{name} FAILED")
        return self._standings[read_back]

    def _run_variant(
        self, mode: Mode, variant: Variant, workload: str, limit: float | None
    ) -> None:
        problem, standings = self.problem, self.standings(mode.read_back)
        cells = problem.create(variant, mode.exact)
        fill = problem.runner(cells)
        seconds, peers = standings.race(
            (lambda: (fill(), problem.read(cells))) if mode.read_back else fill
        )
        profile = cells.profile()
        # The peers' times stand once for each problem.
        notes, standings.remarks = standings.remarks, []
        if self.session.options.plans:
            notes = [*notes, profile.plan.decode()]
        self.session.report(
            Line.speed(
                self.row,
                workload,
                seconds,
                peers,
                correct=self.reference.accepts(problem.read(cells), mode.exact),
                target=mode.target,
                limit=limit,
                target_share=mode.target_share,
                method=profile.method.decode(),
                notes="; ".join(notes),
            )
        )

    def run(self, modes: list[Mode]) -> None:
        self.standings(read_back=False)
        limit = None
        with self.session.attempt(f"{self.row} read limit"):
            limit = self.problem.limit()
        for mode in modes:
            for variant in self.session.variants(self.problem.source.side):
                workload = self.workload + mode.label + variant.label
                with self.session.attempt(f"{self.row} {workload}"):
                    self._run_variant(mode, variant, workload, limit)
