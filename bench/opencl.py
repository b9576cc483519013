"""clhist_cl.h, and the little of OpenCL that puts samples on a device and measures its limits."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from ctypes import POINTER, byref, c_char_p, c_int, c_int64, c_size_t, c_uint32, c_uint64, c_void_p
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clhist._engine import library as c
from clhist._engine.handles import Context, open_context

from .timing import median_seconds

MEM_READ_WRITE, MEM_USE_HOST_PTR, MEM_ALLOC_HOST_PTR = 1, 8, 16
MAP_READ_WRITE = 3
QUEUE_CONTEXT, QUEUE_DEVICE = 0x1090, 0x1091
KERNEL_WORK_GROUP_SIZE = 0x11B0
STAGING_BYTES = 1 << 26


class Column(ctypes.Structure):
    _fields_ = (("buffer", c_void_p), ("offset", c_uint64), ("type", c_int), ("stride", c_int64))


class Batch(c.Sized):
    _fields_ = (
        ("rows", c_uint64),
        ("coordinates", POINTER(Column)),
        *((name, Column) for name in ("weights", "values", "mask", "absent")),
        ("across", c.Across),
    )


class Array(ctypes.Structure):
    _fields_ = (
        ("buffer", c_void_p),
        ("offset", c_uint64),
        ("type", c_int),
        ("rank", c_uint32),
        ("shape", POINTER(c_uint64)),
        ("strides", POINTER(c_int64)),
    )


_PROTOTYPES = {
    "context_create": (c_void_p, POINTER(c.ContextOptions), POINTER(c_void_p)),
    "context_queue": (c_void_p, POINTER(c_void_p)),
    "histogram_fill": (c_void_p, POINTER(Batch), c_uint32, c_void_p, c_void_p),
    "reduce": (c_void_p, POINTER(Array), c_uint32, POINTER(c.Summary), c_uint64),
}


@cache
def clhist_cl(name: str) -> Any:
    return c.checked("cl_" + name, *_PROTOTYPES[name])


@cache
def _loader() -> ctypes.CDLL:
    return ctypes.CDLL("libOpenCL.so.1")


@cache
def _function(name: str, result: Any) -> Any:
    function = _loader()[name]
    function.restype = result
    return function


def _call(name: str, *arguments: Any) -> None:
    """Arguments wider than an int must come as ctypes values, here and in _create()."""
    if status := _function(name, c_int)(*arguments):
        raise RuntimeError(f"{name} gave error {status}")


def _create(name: str, *arguments: Any) -> c_void_p:
    status = c_int()
    result = _function(name, c_void_p)(*arguments, byref(status))
    if status.value:
        raise RuntimeError(f"{name} gave error {status.value}")
    return c_void_p(result)


def _ask(name: str, result: Any, *arguments: Any) -> Any:
    _call(name, *arguments, c_size_t(ctypes.sizeof(result)), byref(result), None)
    return result


class Buffer:
    def __init__(self, queue: Queue, size: int, flags: int = 0, host: int | None = None) -> None:
        self.queue, self.size = queue, size
        self.handle = c_void_p()
        self._release = _loader().clReleaseMemObject
        arguments = c_uint64(MEM_READ_WRITE | flags), c_size_t(size), c_void_p(host)
        self.handle = _create("clCreateBuffer", queue.cl_context, *arguments)

    def __del__(self) -> None:
        if self.handle:
            self._release(self.handle)

    def write(self, array: NDArray[Any], offset: int = 0) -> None:
        span = c_size_t(offset), c_size_t(array.nbytes), c_void_p(array.ctypes.data)
        _call("clEnqueueWriteBuffer", self.queue.handle, self.handle, 1, *span, 0, None, None)
        self.queue.finish()


class Queue:
    """The queue of a device that clhist opened."""

    def __init__(self, device: str) -> None:
        self.context = open_context(device)
        self.info = c.DeviceInfo()
        c.context_describe_device(self.context.pointer, 0, self.info)
        self.handle = c_void_p()
        clhist_cl("context_queue")(self.context.pointer, self.handle)
        self.cl_context = _ask("clGetCommandQueueInfo", c_void_p(), self.handle, QUEUE_CONTEXT)
        self._device = _ask("clGetCommandQueueInfo", c_void_p(), self.handle, QUEUE_DEVICE)
        self.is_cpu = c.DEVICE_KINDS[self.info.kind] == "cpu"

    def another_context(self) -> Context:
        """A new clhist context that can use this queue's buffers."""
        return Context(clhist_cl("context_create"), self.handle, None)

    def finish(self) -> None:
        _call("clFinish", self.handle)

    def check(self) -> None:
        """Raises if a faulty kernel has killed the OpenCL context."""
        Buffer(self, 4).write(np.zeros(4, np.uint8))

    @cached_property
    def staging(self) -> NDArray[np.uint8]:
        """Pinned host memory."""
        self._pinned = Buffer(self, STAGING_BYTES, MEM_ALLOC_HOST_PTR)
        span = c_uint64(MAP_READ_WRITE), c_size_t(0), c_size_t(STAGING_BYTES)
        mapped = _create(
            "clEnqueueMapBuffer", self.handle, self._pinned.handle, 1, *span, 0, None, None
        )
        return np.ctypeslib.as_array(ctypes.cast(mapped, POINTER(ctypes.c_uint8)), (STAGING_BYTES,))

    @cached_property
    def _reader(self) -> c_void_p:
        source = c_char_p(Path(__file__).with_name("read_limit.cl").read_bytes())
        program = _create("clCreateProgramWithSource", self.cl_context, 1, byref(source), None)
        _call("clBuildProgram", program, 1, byref(self._device), b"", None, None)
        self._sink = Buffer(self, 4)
        name = b"read_runs" if self.is_cpu else b"read_interleaved"
        return _create("clCreateKernel", program, name)

    def _read(self, spans: Sequence[tuple[Buffer, int]], groups: int, group_size: int) -> None:
        kernel = self._reader
        sizes = byref(c_size_t(groups * group_size)), byref(c_size_t(group_size))
        for buffer, size in spans:
            for index, value in enumerate((buffer.handle, c_uint64(size), self._sink.handle)):
                _call("clSetKernelArg", kernel, index, c_size_t(ctypes.sizeof(value)), byref(value))
            _call("clEnqueueNDRangeKernel", self.handle, kernel, 1, None, *sizes, 0, None, None)
        self.finish()

    def read_limit(self, spans: Sequence[tuple[Buffer, int]]) -> float:
        """Seconds to read the first bytes of each buffer, with the best of a few launch shapes."""
        group_size, groups_a_unit = 1, [4]
        if not self.is_cpu:
            query = self._reader, self._device, KERNEL_WORK_GROUP_SIZE
            group_size = _ask("clGetKernelWorkGroupInfo", c_size_t(), *query).value
            groups_a_unit = [2, 8, 32]
        return min(
            median_seconds(partial(self._read, spans, groups, group_size), budget=0.01)
            for groups in (self.info.compute_units * factor for factor in groups_a_unit)
        )

    def host_limit(self, arrays: Sequence[NDArray[Any]]) -> float:
        """Seconds to read host memory: in place where the device can, else over the link."""
        if self.info.shares_host_memory:
            views = [Buffer(self, a.nbytes, MEM_USE_HOST_PTR, a.ctypes.data) for a in arrays]
            return self.read_limit([(view, view.size) for view in views])
        seconds = median_seconds(partial(Buffer(self, STAGING_BYTES).write, self.staging), 0.03)
        return seconds * sum(array.nbytes for array in arrays) / STAGING_BYTES
