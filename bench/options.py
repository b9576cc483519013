"""The benchmark's command line."""

from __future__ import annotations

import argparse
import os
from dataclasses import dataclass
from pathlib import Path

from . import ROOT


@dataclass(frozen=True)
class Options:
    rows: list[str]
    show_list: bool
    build: Path
    gpu: str
    cpu: str
    methods: list[str]
    tunes: list[str]
    peers: list[str] | None
    distributions: list[str]
    types: list[str]
    bins: list[int]
    shrink: int
    plans: bool
    compact: bool
    markdown: Path | None
    timeout: float

    def wants_peer(self, name: str) -> bool:
        return self.peers is None or name.lower() in map(str.lower, self.peers)


def _words(text: str) -> list[str]:
    return text.split(",")


def _count(text: str) -> int:
    if (count := int(float(text))) < 1:
        raise argparse.ArgumentTypeError(f"{text} is less than 1")
    return count


def _counts(text: str) -> list[int]:
    return [_count(word) for word in _words(text)]


def parse(arguments: list[str] | None = None) -> Options:
    parser = argparse.ArgumentParser(
        prog="python3 -m bench",
        description="Times clhist and each installed peer on the same data, and checks the result.",
        epilog="Exit status: 1 if a row failed to run, 4 if a result was wrong. "
        "A missed target is only reported.",
    )
    add = parser.add_argument
    add("rows", nargs="*", metavar="ROW", help="a row (G3) or a group (G); default: all")
    add("--list", dest="show_list", action="store_true", help="list the rows")
    build = os.environ.get("CLHIST_BUILD", ROOT / "build")
    add("--build", type=Path, default=build, metavar="DIR", help="the build folder")
    add("--gpu", default="gpu", metavar="DEVICE", help="the device for the GPU rows")
    add("--cpu", default="cpu", metavar="DEVICE", help="for the CPU rows, such as host")
    add(
        "--method",
        dest="methods",
        type=_words,
        action="extend",
        default=[],
        metavar="A,B",
        help="force these methods in turn; auto is the planner",
    )
    add(
        "--tune",
        dest="tunes",
        action="append",
        default=[],
        metavar="VALUE",
        help="also run in a context opened with CLHIST_TUNE=VALUE; repeatable",
    )
    add("--peers", type=_words, metavar="A,B", help="only these peers, such as CUB,PyTorch")
    add("--no-peers", dest="peers", action="store_const", const=[], help="time clhist alone")
    add(
        "--data",
        dest="distributions",
        type=_words,
        default=[],
        metavar="A,B",
        help="in place of a row's own: uniform, normal, zipf, sorted, constant, outside",
    )
    add("--types", type=_words, default=[], metavar="A,B", help="only these, such as float32")
    add("--bins", type=_counts, default=[], metavar="N,N", help="the sizes of the cliffs sweeps")
    add("--shrink", type=_count, default=1, metavar="K", help="divide the rows by K, to try it out")
    add("--plans", action="store_true", help="print each plan in words")
    add("--compact", action="store_true", help="do not pad the columns")
    add("--markdown", type=Path, metavar="FILE", help="also write the results as tables")
    add("--timeout", type=float, default=180, metavar="SECONDS", help="give up on a silent row")
    return Options(**vars(parser.parse_intermixed_args(arguments)))
