"""Each peer's own fastest way to make a histogram, with all set-up done before the clock starts.

A peer takes a problem and a number of rows. It returns a call that makes the cells and waits for
them, or None if it has nothing for that problem.
"""

from __future__ import annotations

import importlib
from collections.abc import Callable
from typing import Any

import numpy as np

from .cub import CubHistogram
from .data import HI, LO
from .opencl import Buffer
from .problem import Problem

Call = Callable[[], Any]
Peer = Callable[[Problem, int], Call | None]


def _import(problem: Problem, name: str) -> Any:
    module = importlib.import_module(name)
    problem.session.note(f"Peer: {name} {getattr(module, '__version__', '')}".rstrip())
    return module


def _then(call: Call, wait: Call) -> Call:
    def run() -> Any:
        result = call()
        wait()
        return result

    return run


def _cub(problem: Problem, rows: int) -> Call | None:
    shape, even = problem.shape, problem.shape.axis != "irregular"
    if shape.rank > 1 or shape.second or shape.axis == "distinct":
        return None
    if not (library := problem.session.cub.library):
        raise ImportError("it needs nvcc")
    samples = problem.samples.array[:rows]
    return CubHistogram(library, samples, problem.dtype, problem.host_edges, even)


def _torch(problem: Problem, rows: int) -> Call | None:
    torch, shape = _import(problem, "torch"), problem.shape
    if not torch.is_tensor(problem.samples.array):
        raise ImportError("it finds no CUDA device")
    if shape.rank > 1:
        return None  # histogramdd is for the CPU only
    x, bins = problem.samples.array[:rows], shape.bins
    wait = torch.cuda.synchronize
    if shape.axis == "distinct":
        return _then(lambda: torch.unique(x, return_counts=True), wait)
    if shape.axis == "integer":
        return _then(lambda: torch.bincount(x, minlength=bins), wait)
    if shape.axis == "irregular":
        edges = problem.edges().to(x.dtype)

        def search_and_count() -> Any:
            indices = torch.bucketize(x, edges, right=True, out_int32=True)
            return torch.bincount(indices, minlength=bins + 2)[1:-1]

        return _then(search_and_count, wait)
    if problem.second:
        # It has no weighted histogram on the GPU, so it is given each row's bin for free.
        indices = ((x - LO) * (bins / (HI - LO))).clamp(0, bins - 1).int()
        weights = problem.second.array[:rows]
        return _then(lambda: torch.bincount(indices, weights, bins), wait)
    return _then(lambda: torch.histc(x, bins, LO, HI), wait)


def _like_numpy(xp: Any, problem: Problem, sample: Any, weights: Any) -> Call:
    shape = problem.shape
    if shape.rank > 1:
        return lambda: xp.histogramdd(sample, shape.bins, [(LO, HI)] * shape.rank)[0]
    if shape.axis == "distinct":
        return lambda: xp.unique(sample, return_counts=True)
    if shape.axis == "integer":
        return lambda: xp.bincount(sample, minlength=shape.bins)
    if shape.axis == "irregular":
        edges = xp.asarray(problem.host_edges.astype(problem.dtype))
        return lambda: xp.histogram(sample, edges)[0]
    return lambda: xp.histogram(sample, shape.bins, (LO, HI), weights=weights)[0]


def _cupy(problem: Problem, rows: int) -> Call | None:
    cupy, rank = _import(problem, "cupy"), problem.shape.rank
    sample = cupy.asarray(problem.samples.array[: rows * rank])
    weights = cupy.asarray(problem.second.array[:rows]) if problem.second else None
    call = _like_numpy(cupy, problem, sample.reshape(-1, rank) if rank > 1 else sample, weights)
    cupy.get_default_memory_pool().free_all_blocks()
    return _then(call, cupy.cuda.Device().synchronize)


def _host_input(problem: Problem, rows: int) -> tuple[list[Any], Any]:
    second = problem.host_second
    return [x[:rows] for x in problem.host_columns], None if second is None else second[:rows]


def _numpy(problem: Problem, rows: int) -> Call | None:
    columns, weights = _host_input(problem, rows)
    sample = columns if len(columns) > 1 else columns[0]
    return _like_numpy(_import(problem, "numpy"), problem, sample, weights)


def _boost(problem: Problem, rows: int) -> Call | None:
    boost, shape = _import(problem, "boost_histogram"), problem.shape
    if shape.axis == "distinct":
        return None
    if shape.axis == "integer":
        axis = boost.axis.Integer(0, shape.bins)
    elif shape.axis == "irregular":
        axis = boost.axis.Variable(problem.host_edges)
    else:
        axis = boost.axis.Regular(shape.bins, LO, HI)
    columns, weights = _host_input(problem, rows)
    storage = boost.storage.Int64() if weights is None else boost.storage.Double()
    histogram = boost.Histogram(*[axis] * shape.rank, storage=storage)
    threads = problem.session.cores
    return lambda: histogram.reset().fill(*columns, weight=weights, threads=threads).view()


def _fast_histogram(problem: Problem, rows: int) -> Call | None:
    fast, shape = _import(problem, "fast_histogram"), problem.shape
    if shape.axis != "regular":
        return None
    columns, weights = _host_input(problem, rows)
    if shape.rank > 1:
        return lambda: fast.histogramdd(columns, shape.bins, [(LO, HI)] * shape.rank)
    return lambda: fast.histogram1d(columns[0], shape.bins, (LO, HI), weights=weights)


def _ihist(problem: Problem, rows: int) -> Call | None:
    if problem.shape.axis != "integer":
        return None
    ihist, pixels = _import(problem, "ihist"), problem.host_columns[0][:rows]
    # It shares an image's lines among its threads.
    image = pixels.reshape(-1, 4096) if rows % 4096 == 0 else pixels
    counts = np.empty(problem.shape.bins, np.uint32)
    return lambda: ihist.histogram(image, out=counts)


def _scipy(problem: Problem, rows: int) -> Call | None:
    _import(problem, "scipy")
    binned = importlib.import_module("scipy.stats").binned_statistic_dd
    columns, values = _host_input(problem, rows)
    ranges = [(LO, HI)] * len(columns)
    return lambda: binned(columns, values, "mean", problem.shape.bins, ranges).statistic


def _plain_upload(problem: Problem, rows: int) -> Call | None:
    samples = problem.host_columns[0][:rows]
    buffer = Buffer(problem.queue, samples.nbytes)
    return lambda: buffer.write(samples)


def peers_for(problem: Problem) -> dict[str, Peer]:
    """Those that are usually faster come first."""
    if problem.source.resident:
        return {"CUB": _cub, "PyTorch": _torch, "CuPy": _cupy}
    if problem.source.side == "gpu":
        return {"upload": _plain_upload}
    if problem.shape.second == "mean":
        return {"SciPy": _scipy}
    return {"ihist": _ihist, "boost": _boost, "fast-hist": _fast_histogram, "NumPy": _numpy}
