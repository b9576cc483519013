"""The ctypes declarations against the C headers."""

import ctypes
import os
import subprocess
from pathlib import Path

from bench import opencl
from clhist._engine import library as c
from clhist._quantiles import library as quantiles

INCLUDE = Path(__file__).parents[2] / "include"
STRUCTS = {
    "array": c.Array,
    "array_batch": c.ArrayBatch,
    "batch": c.Batch,
    "encoding": c.Encoding,
    "across": c.Across,
    "selection": c.Selection,
    "device_info": c.DeviceInfo,
    "context_options": c.ContextOptions,
    "axis": c.Axis,
    "column": c.Column,
    "labels": c.Labels,
    "category_axis": c.CategoryAxis,
    "time_axis": c.TimeAxis,
    "axis_options": c.AxisOptions,
    "histogram_options": c.HistogramOptions,
    "totals": c.Totals,
    "accumulator": c.Accumulator,
    "state": c.State,
    "profile": c.Profile,
    "summary": c.Summary,
    "quantiles_options": quantiles.Options,
    "quantiles_batch": quantiles.Batch,
    "quantile": quantiles.Quantile,
    "cl_column": opencl.Column,
    "cl_batch": opencl.Batch,
    "cl_array": opencl.Array,
}


def facts():
    for name, struct in STRUCTS.items():
        yield f"sizeof(clhist_{name}) == {ctypes.sizeof(struct)}"
        for member, kind in struct._fields_:
            yield f"offsetof(clhist_{name}, {member}) == {getattr(struct, member).offset}"
            yield f"sizeof(((clhist_{name} *)0)->{member}) == {ctypes.sizeof(kind)}"
    for name, value in vars(c).items():
        if name.isupper() and isinstance(value, int):
            yield f"CLHIST_{name} == {'INT64_MIN' if value == -(2**63) else value}"
    for code, dtype in c.DTYPES.items():
        name = "BOOL" if dtype.kind == "b" else f"{dtype.kind.upper()}{8 * dtype.itemsize}"
        yield f"CLHIST_{'BF16' if dtype == c.BFLOAT16 else name} == {code}"
    for code, name in enumerate(c.STATISTICS):
        yield f"CLHIST_STATISTIC_{str(name).upper()} == {code}"
    for code, name in enumerate(quantiles.METHODS):
        yield f"CLHIST_QUANTILE_{name.upper()} == {code}"
    for code, name in c.DEVICE_KINDS.items():
        yield f"CLHIST_DEVICE_{name.upper()} == {code}"


def test_layouts_and_constants_match_the_headers():
    source = '#include "clhist_cl.h"\n' + "".join(f'_Static_assert({f}, "{f}");\n' for f in facts())
    compiler = [*os.environ.get("CC", "cc").split(), f"-I{INCLUDE}", "-fsyntax-only", "-xc", "-"]
    done = subprocess.run(compiler, input=source, text=True, capture_output=True)
    assert done.returncode == 0, done.stderr
