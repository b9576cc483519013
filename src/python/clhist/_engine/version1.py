"""The cells in a pickle of version 1, which holds each accumulator as a NumPy array."""

from __future__ import annotations

from typing import Any

import numpy as np

from . import library as c
from .handles import Cells


def import_cells(cells: Cells, saved: dict[str, Any]) -> None:
    # ctypes would wrap a number that is too wide for its member.
    if not all(0 <= rows < 2**63 for rows in saved["totals"].values()):
        raise ValueError(f"the pickled histogram's totals are impossible: {saved['totals']}")
    if any(abs(exponent) >= 2**31 for _, exponent in saved["accumulators"].values()):
        raise ValueError("an exponent of the pickled histogram's sums is impossible")
    state = c.State(c.Totals(**saved["totals"]), accumulator_count=len(saved["accumulators"]))
    arrays = []

    def lend(array: Any) -> tuple[int, int]:
        # The pickle may come from a machine with the other byte order, or from unaligned buffers.
        arrays.append(np.require(array, array.dtype.newbyteorder("="), ["C", "A"]))
        return arrays[-1].ctypes.data, c.TYPE_CODES[arrays[-1].dtype]

    if saved["keys"] is not None:
        state.keys, state.key_type = lend(saved["keys"])
    for index, (name, (data, exponent)) in enumerate(saved["accumulators"].items()):
        address, code = lend(data)
        state.accumulators[index] = (name.encode(), code, data.shape[1], exponent, address)
    lengths = {len(array) for array in arrays}
    if len(lengths) != 1:
        raise ValueError("the pickled histogram's arrays differ in length")
    state.cells = lengths.pop()
    c.histogram_import(cells.pointer, state)
