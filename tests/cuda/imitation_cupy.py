"""As much of CuPy as clhist and its tests use, in the memory of the stand-in for libcuda."""

import contextlib
import ctypes
import sys
from ctypes import c_size_t, c_uint64, c_void_p
from types import SimpleNamespace

import numpy as np

driver = None
cuda = SimpleNamespace(get_current_stream=lambda gpu: SimpleNamespace(ptr=0))


class Controls(ctypes.Structure):
    _fields_ = tuple((name, c_uint64) for name in ("allocations", "waits", "bytes", "most_bytes"))


def install(path):
    global driver
    driver = ctypes.CDLL(str(path), ctypes.RTLD_GLOBAL)
    sys.modules["cupy"] = sys.modules[__name__]
    return Controls.in_dll(driver, "cuda_stand_in")


@contextlib.contextmanager
def on_gpu(number=0):
    context = c_void_p()
    driver.cuDevicePrimaryCtxRetain(ctypes.byref(context), number)
    driver.cuCtxPushCurrent_v2(context)
    yield
    driver.cuCtxPopCurrent_v2(ctypes.byref(context))


class Memory:
    """Once dropped, it is overwritten at once, as a framework's next array would do."""

    def __init__(self, size, gpu):
        address = c_uint64()
        with on_gpu(gpu):
            if driver.cuMemAlloc_v2(ctypes.byref(address), c_size_t(size + 1)):
                raise MemoryError
        self.bytes = (ctypes.c_char * size).from_address(address.value)
        self.__array_interface__ = np.frombuffer(self.bytes, np.uint8).__array_interface__

    def __del__(self, overwrite=ctypes.memset):
        if hasattr(self, "bytes"):
            overwrite(self.bytes, 0xFF, len(self.bytes))


class Device(contextlib.nullcontext):
    def __init__(self, number):
        super().__init__()
        self.id = number


def _through_numpy(name):
    def method(self, *arguments, **keywords):
        arguments = [it.get() if isinstance(it, ndarray) else it for it in arguments]
        self.get()
        result = getattr(self.values, name)(*arguments, **keywords)
        is_view = isinstance(result, np.ndarray) and np.may_share_memory(result, self.values)
        return ndarray(result, self.device.id) if is_view else asarray(result, self.device.id)

    return method


class ndarray:
    def __init__(self, values, gpu):
        self.values, self.device = values, Device(gpu)
        self.shape, self.strides, self.dtype = values.shape, values.strides, values.dtype
        self.ndim, self.flags = values.ndim, values.flags
        self.data = SimpleNamespace(ptr=values.ctypes.data)

    def get(self):
        with on_gpu():
            driver.cuStreamSynchronize(None)
        return self.values.copy()

    @property
    def __cuda_array_interface__(self):
        return {**self.values.__array_interface__, "version": 3, "stream": 1}

    def __dlpack__(self, *, stream, **others):
        assert stream == 1
        return self.values.__dlpack__(**others)

    def __dlpack_device__(self):
        return 2, self.device.id


for _name in ("astype", "copy", "reshape", "sum", "transpose", "max"):
    setattr(ndarray, _name, _through_numpy(_name))
for _name in ("abs", "getitem", "gt", "ne", "sub", "truediv"):
    setattr(ndarray, f"__{_name}__", _through_numpy(f"__{_name}__"))


def empty(shape, dtype, gpu=0):
    memory = Memory(int(np.prod(shape)) * np.dtype(dtype).itemsize, gpu)
    return ndarray(np.asarray(memory).view(dtype).reshape(shape), gpu)


def asarray(values, gpu=0):
    array = empty(values.shape, values.dtype, gpu)
    array.values[...] = values
    return array


def broadcast_to(array, shape):
    return ndarray(np.broadcast_to(array.values, shape), array.device.id)
