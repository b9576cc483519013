"""Every row of the benchmark."""

from __future__ import annotations

from . import (
    analyses,
    cliffs,
    devices,
    files,
    first_calls,
    package,
    quantiles,
    reductions,
    repeated_calls,
    tensors,
    workloads,
)
from .session import Row

WHOLE_CALLS = sorted(
    [*repeated_calls.ROWS, *first_calls.ROWS, *analyses.ROWS], key=lambda row: row.name
)
ROWS = [
    *WHOLE_CALLS,
    *tensors.ROWS,
    *quantiles.ROWS,
    *workloads.ROWS,
    *package.ROWS,
    *reductions.ROWS,
    *cliffs.ROWS,
    *devices.ROWS,
    *files.ROWS,
]


def select(names: list[str]) -> list[Row]:
    """The rows with these names, or in the groups with these letters, in the order given."""
    chosen: list[Row] = []
    for name in ",".join(names).upper().split(",") if names else []:
        found = [row for row in ROWS if name in (row.name, row.name.rstrip("0123456789"))]
        if not found:
            raise ValueError(f"there is no row {name}; --list shows them")
        chosen += [row for row in found if row not in chosen]
    return chosen or ROWS
