"""Streams, threads and memory."""

import ctypes
import os
import subprocess
import sys
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from gpu_libraries import ON_GPU, CuPy, Exporter, assert_same, needs_gpu, needs_stand_in

import clhist

X = np.arange(4000, dtype=np.float32) % 10 + 0.5
COUNTS = np.full(10, 400)
BUSY_CYCLES = 400_000_000  # about a fifth of a second


def ten_bins(**options):
    return clhist.Histogram(clhist.Regular(10, 0, 10), **options)


def count(samples):
    return clhist.histogram(samples, 10, (0, 10))[0]


def run_python(code, **environment):
    path = str(Path(clhist.__file__).parents[1])
    environment = {**os.environ, "PYTHONPATH": path, **environment}
    command = [sys.executable, "-c", code]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def test_an_array_that_is_dropped_stays_until_its_work_ends(library):
    histogram = ten_bins()
    for _ in range(5):
        histogram.fill(library.put(X))
        library.put(X + 100)
    assert histogram.values().tolist() == (5 * COUNTS).tolist()


def test_an_array_is_let_go_with_no_further_call(library):
    samples = library.put(X)
    watched, histogram = weakref.ref(samples), ten_bins().fill(samples)
    del samples
    deadline = time.monotonic() + 30
    while watched() is not None and time.monotonic() < deadline:
        time.sleep(0.01)
    assert watched() is None and histogram.totals.in_range == len(X)


def test_threads_share_the_gpu_and_a_histogram(library):
    shared = ten_bins()

    def work(shift):
        samples = library.put(X + shift)
        for _ in range(30):
            shared.fill(samples)
            assert_same(library, count(samples), np.where(np.arange(10) < shift, 0, COUNTS))

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(work, [0, 4]))
    assert shared.values().tolist() == [12000] * 4 + [24000] * 6


@needs_stand_in
def test_each_producers_stream_is_waited_for():
    import cupy

    def late_copy():
        source, copy, stream = cupy.asarray(X), cupy.asarray(X * 0), ctypes.c_void_p()
        addresses = map(ctypes.c_uint64, (copy.data.ptr, source.data.ptr, X.nbytes))
        with cupy.on_gpu():
            cupy.driver.cuStreamCreate(ctypes.byref(stream), 1)
            cupy.driver.cuMemcpyDtoDAsync_v2(*addresses, stream)
        late = Exporter((source, copy), ())
        late.__cuda_array_interface__ = {**copy.__cuda_array_interface__, "stream": stream.value}
        return late

    histogram = ten_bins(weighted=True).fill(late_copy(), weights=late_copy())
    assert histogram.values().tolist() == (COUNTS * X[:10]).tolist()


@needs_stand_in
def test_two_gpus():
    import cupy

    first, second = cupy.asarray(X, 0), cupy.asarray(X, 1)
    with pytest.raises(ValueError, match="two devices: GPU 0 and GPU 1"):
        clhist.histogram(first, weights=second)
    assert ten_bins().fill(first).fill(second).values().tolist() == (2 * COUNTS).tolist()


@needs_gpu
def test_a_producer_is_still_busy_on_another_stream():
    import cupy
    import torch

    source, side = torch.from_numpy(X).cuda(), torch.cuda.Stream()
    histogram = ten_bins(weighted=True).fill(source, weights=source).reset()
    count(source)
    late, later = torch.zeros_like(source), torch.zeros_like(source)
    torch.cuda.synchronize()
    with torch.cuda.stream(side):
        torch.cuda._sleep(BUSY_CYCLES)
        counts = count(late.copy_(source))
        assert not side.query(), "the call waited"
        assert counts.tolist() == COUNTS.tolist()
        torch.cuda._sleep(BUSY_CYCLES)
        later.copy_(source)
    exported = Exporter(later, ())
    exported.__cuda_array_interface__ = {
        **later.__cuda_array_interface__,
        "stream": side.cuda_stream,
    }
    histogram.fill(source, weights=exported)
    assert histogram.values().tolist() == (COUNTS * X[:10]).tolist()
    with cupy.cuda.Stream(non_blocking=True) as stream:
        with torch.cuda.stream(torch.cuda.ExternalStream(stream.ptr)):
            torch.cuda._sleep(BUSY_CYCLES)
        assert count(cupy.asarray(X) + 0).get().tolist() == COUNTS.tolist()


@needs_gpu
def test_a_tensor_is_not_reused_under_a_fill_on_another_stream():
    import torch

    side, samples = torch.cuda.Stream(), torch.from_numpy(X).cuda()
    histogram = ten_bins().fill(samples).reset()
    torch.cuda.synchronize()
    with torch.cuda.stream(side):
        torch.cuda._sleep(BUSY_CYCLES)
        histogram.fill(samples)
    del samples
    others = [torch.full((len(X),), 99.0, device="cuda") for _ in range(8)]
    assert histogram.values().tolist() == COUNTS.tolist() and others


@needs_gpu
@pytest.mark.parametrize("setting", ["expandable_segments:True", "backend:cudaMallocAsync"])
def test_pytorchs_other_allocators(setting):
    code = (
        "import torch, clhist; x = torch.ones(3, 2**25, device='cuda');"
        "print(clhist.histogram(x[1:], 10, (0, 10))[0][1].item() == 2**26)"
    )
    done = run_python(code, PYTORCH_CUDA_ALLOC_CONF=setting)
    assert done.stdout == "True\n", done.stderr


@needs_gpu
def test_a_capture_is_refused_and_goes_on():
    import torch

    samples, graph = torch.from_numpy(X).cuda(), torch.cuda.CUDAGraph()
    count(samples)
    with torch.cuda.graph(graph):
        with pytest.raises(clhist.UnsupportedError, match="captured"):
            count(samples)
        time.sleep(0.2)  # the earlier call's arrays are let go meanwhile
        doubled = samples * 2
    graph.replay()
    assert doubled[0].item() == 1


def resident_bytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE")


def test_memory_is_flat_over_many_calls():
    library = CuPy()
    samples = library.put(X)

    def scratch_after(calls):
        for call in range(calls):
            clhist.histogram(samples, 10, (0, 10 + call))
        return clhist.release_gpu_memory()

    scratch_after(1)
    scratch, resident = scratch_after(100), resident_bytes()
    assert 0 < scratch_after(10_000 if ON_GPU else 500) <= scratch
    assert resident_bytes() - resident < 8e6
    assert clhist.release_gpu_memory() == 0


@needs_stand_in
def test_running_out_leaves_both_usable(driver):
    library = CuPy()
    samples = library.put(X)
    clhist.histogram(samples, 5000, (0, 10))
    driver.most_bytes = driver.bytes
    try:
        # The results only fit once the scratch has gone back.
        assert_same(library, count(samples), COUNTS)
        with pytest.raises(MemoryError, match="no room"):
            clhist.histogram(samples, 10**5, (0, 10))
    finally:
        driver.most_bytes = 0
    assert_same(library, count(samples), COUNTS)


@needs_gpu
def test_more_cells_than_the_card_holds_leave_both_usable():
    import torch

    samples = torch.from_numpy(X).cuda()
    clhist.release_gpu_memory()
    # Each takes 8 GiB. None is read, so none takes the host's memory.
    axes = [clhist.Regular(1 << 15, 0, 10)] * 2
    histograms = []
    with pytest.raises(MemoryError, match="no room"):
        for _ in range(64):
            histograms.append(clhist.Histogram(*axes).fill(samples, samples))
    histograms.clear()
    assert count(samples).tolist() == COUNTS.tolist()
    assert torch.ones(1 << 28, device="cuda").sum().item() == 1 << 28


@needs_gpu
def test_with_the_ptx_saved_a_process_needs_no_opencl(tmp_path):
    code = (
        "import cupy, clhist; print(clhist.histogram(cupy.arange(9.0), 3)[0].get(),"
        "'libOpenCL' in open('/proc/self/maps').read())"
    )
    for opens_opencl in True, False:
        done = run_python(code, CLHIST_CACHE_DIR=str(tmp_path))
        assert done.stdout == f"[3 3 3] {opens_opencl}\n" and not done.returncode, done.stderr


@needs_stand_in
def test_without_libcuda_only_gpu_arrays_fail():
    done = run_python(
        "import clhist\n"
        "print(clhist.histogram([1, 2], 2)[0], clhist.release_gpu_memory())\n"
        "class Array:\n"
        " __cuda_array_interface__ = dict(typestr='<f4', shape=(1,), data=(256, False))\n"
        "clhist.histogram(Array())",
        CUDA_VISIBLE_DEVICES="",
    )
    assert done.stdout == "[1 1] 0\n"
    assert "clhist.DeviceError" in done.stderr and "NVIDIA's driver" in done.stderr
