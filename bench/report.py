"""Results, as lines on the terminal and as Markdown tables."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

HEADINGS = ("Row", "Workload", "clhist", "Fastest peer", "Ratio", "Target", "Limit", "Method")
WIDTHS = (6, 44, 11, 24, 7, 17, 5, 8)


def milliseconds(seconds: float) -> str:
    value = seconds * 1e3
    decimals = 4 if value < 0.1 else 3 if value < 10 else 1
    return f"{value:,.{decimals}f} ms"


def listed(seconds: Mapping[str, float]) -> str:
    return "; ".join(f"{name} {milliseconds(time)}" for name, time in seconds.items())


@dataclass(frozen=True)
class Line:
    row: str
    workload: str
    measured: str
    peer: str = ""
    ratio: str = ""
    target: str = ""
    met: bool | None = None
    share: str = ""
    method: str = ""
    notes: str = ""
    correct: bool = True

    @staticmethod
    def speed(
        row: str,
        workload: str,
        seconds: float,
        peers: Mapping[str, float],
        *,
        correct: bool,
        target: float | None = None,
        limit: float | None = None,
        target_share: float | None = None,
        method: str = "",
        notes: str = "",
    ) -> Line:
        """A time beside the peers' times, and beside `limit`, the time to just read the input."""
        peer = ratio = share = ""
        targets, verdicts = [], []
        if peers:
            fastest = min(peers, key=peers.__getitem__)
            peer = f"{fastest} {milliseconds(peers[fastest])}"
            ratio = f"{peers[fastest] / seconds:.2f}x"
        if target is not None:
            targets.append(f"{target:.3g}x")
            verdicts.append(min(peers.values()) / seconds >= target if peers else None)
        if limit is not None:
            share = f"{limit / seconds:.0%}"
            if target_share is not None:
                targets.append(f"{target_share:.0%}")
                verdicts.append(limit / seconds >= target_share)
        met = False if False in verdicts else None if None in verdicts or not verdicts else True
        measured, wanted = milliseconds(seconds), ", ".join(targets)
        return Line(
            row, workload, measured, peer, ratio, wanted, met, share, method, notes, correct
        )

    @staticmethod
    def figure(
        row: str, workload: str, measured: str, target: str, *, met: bool, correct: bool
    ) -> Line:
        return Line(row, workload, measured, target=target, met=met, correct=correct)

    def cells(self) -> list[str]:
        verdict = {True: " met", False: " MISSED", None: ""}[self.met]
        judged = self.target + verdict if self.correct else "WRONG RESULT"
        start = [self.row, self.workload, self.measured, self.peer, self.ratio]
        return [*start, judged, self.share, self.method, self.notes]


@dataclass(frozen=True)
class Note:
    text: str
    failure: bool = False


def _aligned(cells: list[str]) -> str:
    padded = [cell.ljust(width) for cell, width in zip(cells, WIDTHS)]
    return " ".join([*padded, *cells[len(WIDTHS) :]]).rstrip()


def _packed(cells: list[str]) -> str:
    return "|".join(cells).rstrip("|")


def _table_row(cells: list[str]) -> str:
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |\n"


class Report:
    """Prints each result at once, and keeps the Markdown file up to date."""

    def __init__(self, markdown: Path | None, compact: bool = False) -> None:
        self._format = _packed if compact else _aligned
        self.markdown = markdown
        self.lines: list[Line] = []
        self.notes: list[Note] = []
        print(self._format([*HEADINGS, "Notes"]), flush=True)

    def add(self, item: Line | Note) -> None:
        if isinstance(item, Line):
            self.lines.append(item)
            print(self._format(item.cells()), flush=True)
        elif item not in self.notes:
            self.notes.append(item)
            print("FAILED" if item.failure else "#", item.text, flush=True)
        if self.markdown:
            self.markdown.write_text(self._as_markdown())

    def _as_markdown(self) -> str:
        text = "".join(f"- {'Failed: ' * note.failure}{note.text}\n" for note in self.notes)
        group = None
        for line in self.lines:
            if group != (group := line.row.rstrip("0123456789")):
                text += "\n" + _table_row([*HEADINGS, "Notes"]) + "|---" * 9 + "|\n"
            text += _table_row(line.cells())
        return text

    def finish(self) -> int:
        """Prints the tally and returns the exit status."""
        verdicts = [line.met for line in self.lines if line.correct]
        wrong = len(self.lines) - len(verdicts)
        failed = sum(note.failure for note in self.notes)
        print(
            f"# {verdicts.count(True)} targets met, {verdicts.count(False)} missed; "
            f"{wrong} wrong results; {failed} failures"
        )
        return 4 if wrong else 1 if failed else 0
