"""A histogram's raw accumulators as plain Python values, for pickling."""

from __future__ import annotations

from typing import Any

import numpy as np

from . import _library as c
from ._handles import Cells, copy_out

_TOTALS = [name for name, *_ in c.Totals._fields_]


def export_cells(cells: Cells) -> dict[str, Any]:
    state = c.State()
    c.histogram_export(cells.pointer, state)
    accumulators = {}
    for raw in state.accumulators[: state.accumulator_count]:
        data = copy_out(raw.data, c.DTYPES[raw.type], state.cells * raw.width)
        accumulators[raw.name.decode()] = data.reshape(state.cells, raw.width), raw.exponent
    keys = copy_out(state.keys, c.DTYPES[state.key_type], state.cells) if state.key_type else None
    totals = {name: getattr(state.totals, name) for name in _TOTALS}
    return {"totals": totals, "keys": keys, "accumulators": accumulators}


def import_cells(cells: Cells, saved: dict[str, Any]) -> None:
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
