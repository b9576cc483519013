"""How clhist-mpi scales on this machine, with one core for each rank.

Run it as a script: python3 bench/mpi_scaling.py [--build DIR]. It needs NumPy and mpirun.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"]
BINNING = ["-b", "32", "--range=-3.7:4.1", "--device", "cpu", "--threads", "1", "-q"]
ONE_CORE = {"POCL_MAX_PTHREAD_COUNT": "1", "OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self,vader"}


def run(build: Path, ranks: int, arguments: list[str]) -> tuple[float, bytes]:
    command = [*MPIRUN, "-n", str(ranks), str(build / "clhist-mpi"), *arguments]
    start = time.perf_counter()
    output = subprocess.check_output(command, stdin=subprocess.DEVNULL, env=os.environ | ONE_CORE)
    return time.perf_counter() - start, output


def make_workloads(folder: Path) -> dict[str, tuple[int, list[str]]]:
    """Each one's rows and files. A file is named many times, to be quick to write."""
    block = np.random.default_rng(1).normal(size=(1 << 16, 3)).astype(np.float32)
    np.save(array := folder / "rows.npy", np.tile(block, (512, 1)))
    np.savetxt(table := folder / "rows.csv", block, "%.6f", ",")
    table.write_bytes(table.read_bytes() * 16)
    return {
        "3-D .npy": (31 << 25, [str(array)] * 31),
        "3-D CSV": (48 << 20, [str(table)] * 48),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="where clhist-mpi is")
    build = parser.parse_args().build
    cores = len(os.sched_getaffinity(0))
    counts = [1 << power for power in range(cores.bit_length())]
    print("| Workload | Rows | Ranks | Seconds | Of which launch | Speed-up without it |")
    print("|---|---|---|---|---|---|", flush=True)
    launch = {ranks: run(build, ranks, ["--version"])[0] for ranks in reversed(counts)}
    with tempfile.TemporaryDirectory() as folder:
        for name, (rows, files) in make_workloads(Path(folder)).items():
            run(build, 1, [files[0], *BINNING])  # compiles the kernel
            for ranks in counts:
                seconds, output = run(build, ranks, [*files, *BINNING])
                if ranks == 1:
                    alone, wanted = seconds - launch[1], output
                if output != wanted:
                    print(f"{name}: {ranks} ranks differ from one", file=sys.stderr)
                    return 4
                speed_up = alone / (seconds - launch[ranks])
                cells = f"{ranks} | {seconds:.2f} | {launch[ranks]:.2f} | {speed_up:.1f}"
                print(f"| {name} | {rows:,} | {cells} |", flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
