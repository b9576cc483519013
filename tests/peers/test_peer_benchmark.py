"""The benchmark runs, tells wrong results from right ones, and outlives a failing row."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from bench.options import parse
from bench.problem import Problem, Shape, Source
from bench.reference import Reference
from bench.report import Line
from bench.session import Session
from bench.whole_calls import Job

ROOT = Path(__file__).parents[2]


def test_rows_go_on_after_a_failure(tmp_path):
    table = tmp_path / "results.md"
    arguments = [
        "G2",
        "C1",
        "--gpu",
        "cpu",
        "--cpu",
        "host",
        "--shrink",
        "4096",
        "--types",
        "float32",
    ]
    arguments += ["--data", "unheard-of,normal", "--peers", "NumPy", "--markdown", table]
    done = subprocess.run(
        [sys.executable, "-m", "bench", *arguments], cwd=ROOT, capture_output=True, text=True
    )
    assert done.returncode == 1, done.stdout + done.stderr
    assert "0 wrong results; 2 failures" in done.stdout
    rows = [line.split(" | ") for line in table.read_text().splitlines() if ", normal" in line]
    assert [(row[0], row[3].split(" ")[0]) for row in rows] == [("| G2", ""), ("| C1", "NumPy")]


def test_the_whole_calls_run_and_are_right():
    arguments = [
        "H3",
        "H4",
        "H6",
        "H7",
        "H8",
        "--shrink",
        "1000",
        "--types",
        "float32",
        "--compact",
    ]
    done = subprocess.run(
        [sys.executable, "-m", "bench", *arguments], cwd=ROOT, capture_output=True, text=True
    )
    assert "0 wrong results; 0 failures" in done.stdout, done.stdout + done.stderr
    assert [done.stdout.count(f"\n{row}|") for row in arguments[:5]] == [1, 16, 2, 1, 1]


@pytest.mark.parametrize("rank", [1, 2])
def test_a_whole_call_with_one_misplaced_row_is_noticed(rank):
    job, span = Job.make("float64", rank, 3000, 5, block=1000), (-1, 1)
    cells = job.calls(Session(parse([]), print), numpy_alone=True)["NumPy"](span)
    assert job.accepts(cells, span)
    cells.flat[1:3] += np.array([1, -1])
    assert not job.accepts(cells, span)


@pytest.mark.parametrize(
    "shape", [Shape(9), Shape(9, "irregular"), Shape(3, rank=2), Shape(9, second="weights")]
)
def test_the_reference_notices_one_misplaced_row(shape):
    session = Session(parse([]), print)
    problem = Problem(session, shape, Source("cpu", False, 2000, 1000), "float32", "normal")
    edges, reference = [problem.host_edges] * shape.rank, Reference(problem)
    cells = np.histogramdd(problem.host_columns, edges, weights=problem.host_second)[0].ravel()
    assert reference.accepts(cells)
    cells[4:6] += 1, -1
    assert not reference.accepts(cells)


def test_verdicts():
    def verdict(peers, correct=True, **targets):
        return Line.speed("G2", "", 1.0, peers, correct=correct, **targets).cells()[5]

    assert verdict({"slow": 9.0, "fast": 2.0}, target=2) == "2x met"
    assert verdict({"slow": 9.0, "fast": 1.9}, target=2) == "2x MISSED"
    assert verdict({"fast": 2.0}, target=2, limit=0.8, target_share=0.9) == "2x, 90% MISSED"
    assert verdict({}, target=2) == "2x"
    assert verdict({"fast": 2.0}, correct=False, target=2) == "WRONG RESULT"
