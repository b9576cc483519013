"""What is needed of each library of GPU arrays. None is imported unless the caller has done so."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import protocols
from .cards import card_for, release_gpu_memory
from .views import TYPES, View, type_named

Result = TypeVar("Result")


class Kind:
    """Any array that has one of the protocols. Its results are NumPy's, on the host."""

    has_operations = False

    def is_on_gpu(self, array: Any) -> bool:
        return protocols.has_dlpack_on_gpu(array) or hasattr(array, "__cuda_array_interface__")

    def view(self, array: Any) -> View:
        if protocols.has_dlpack_on_gpu(array):
            return protocols.from_dlpack(self, array)
        return protocols.from_cuda_interface(self, array)

    def run(self, like: View, function: Callable[..., Result], *arguments: Any) -> Result:
        """All that follows is called only within this."""
        return function(*arguments)

    def new_array(self, like: View, length: int, dtype: str) -> tuple[Any, int]:
        """And its address, for work on the stream of `like` to write to."""
        raise NotImplementedError

    def written(self, like: View) -> None:
        """Follows that work's enqueuing."""

    def from_host(self, like: View, values: NDArray[Any]) -> Any:
        return values

    def converted(self, array: Any, dtype: np.dtype[Any]) -> Any:
        return array.astype(dtype, copy=False)

    def to_host(self, array: Any) -> NDArray[Any]:
        raise self._lacks(array)

    def packed(self, array: Any, shape: Sequence[int], order: Sequence[int]) -> Any:
        """Broadcast to a shape, with its axes in this order, in C order."""
        raise self._lacks(array)

    def _lacks(self, array: Any) -> TypeError:
        return TypeError(
            f"these arguments need a copy of the {type(array).__name__}, which clhist can make "
            "only of the arrays of PyTorch, CuPy and JAX"
        )


class PyTorch(Kind):
    """Its attributes take a tenth of the time that its __dlpack__() does."""

    has_operations = True

    def __init__(self, torch: Any) -> None:
        self.torch = torch
        self.dtypes = {name: getattr(torch, name) for name in TYPES if hasattr(torch, name)}
        self.types = {dtype: TYPES[name] for name, dtype in self.dtypes.items()}
        self.stream_on = getattr(torch._C, "_cuda_getCurrentRawStream", self._stream_on)

    def _stream_on(self, gpu: int) -> Any:
        return self.torch.cuda.current_stream(gpu).cuda_stream

    def is_on_gpu(self, array: Any) -> Any:
        return array.is_cuda

    def view(self, array: Any) -> View:
        if array.is_neg():  # the memory holds the opposite values
            array = array.resolve_neg()
        gpu = array.get_device()
        sample_type = self.types.get(array.dtype) or type_named(str(array.dtype))
        strides = None if array.is_contiguous() else [sample_type.size * s for s in array.stride()]
        stream, address = self.stream_on(gpu), array.data_ptr()
        return View(self, array, gpu, stream, address, sample_type, array.shape, strides)

    def new_array(self, like: View, length: int, dtype: str) -> tuple[Any, int]:
        try:
            array = like.array.new_empty(length, dtype=self.dtypes[dtype])
        except self.torch.cuda.OutOfMemoryError:
            if not release_gpu_memory():
                raise
            return self.new_array(like, length, dtype)
        return array, array.data_ptr()

    def from_host(self, like: View, values: NDArray[Any]) -> Any:
        return self.torch.from_numpy(np.array(values)).to(like.array.device)

    def converted(self, array: Any, dtype: np.dtype[Any]) -> Any:
        return array.to(self.dtypes[dtype.name])

    def to_host(self, array: Any) -> NDArray[Any]:
        widened = array.float() if array.dtype == self.torch.bfloat16 else array
        values: NDArray[Any] = widened.numpy(force=True)
        return values

    def packed(self, array: Any, shape: Sequence[int], order: Sequence[int]) -> Any:
        return array.detach().expand(tuple(shape)).permute(tuple(order)).contiguous()


class CuPy(Kind):
    has_operations = True

    def __init__(self, cupy: Any) -> None:
        self.cupy = cupy

    def is_on_gpu(self, array: Any) -> bool:
        return True

    def view(self, array: Any) -> View:
        gpu = array.device.id
        strides = None if array.flags.c_contiguous else array.strides
        place = gpu, self.cupy.cuda.get_current_stream(gpu).ptr, array.data.ptr
        return View(self, array, *place, type_named(array.dtype.name), array.shape, strides)

    def run(self, like: View, function: Callable[..., Result], *arguments: Any) -> Result:
        with like.array.device:
            return function(*arguments)

    def new_array(self, like: View, length: int, dtype: str) -> tuple[Any, int]:
        try:
            array = self.cupy.empty(length, dtype)
        except MemoryError:
            if not release_gpu_memory():
                raise
            return self.new_array(like, length, dtype)
        return array, array.data.ptr

    def from_host(self, like: View, values: NDArray[Any]) -> Any:
        return self.cupy.asarray(values)

    def to_host(self, array: Any) -> NDArray[Any]:
        return array.get().astype(type_named(array.dtype.name).dtype, copy=False)  # type: ignore[no-any-return]

    def packed(self, array: Any, shape: Sequence[int], order: Sequence[int]) -> Any:
        return self.cupy.broadcast_to(array, shape).transpose(order).copy("C")


class Jax(Kind):
    """It shows no stream, so each call waits for its results."""

    has_operations = True

    def __init__(self, jax: Any) -> None:
        self.jax = jax

    def is_on_gpu(self, array: Any) -> bool:
        return not isinstance(array, self.jax.core.Tracer) and protocols.has_dlpack_on_gpu(array)

    def run(self, like: View, function: Callable[..., Result], *arguments: Any) -> Result:
        # Otherwise it would cut int64 and float64 down to 32 bits.
        settings = self.jax if hasattr(self.jax, "enable_x64") else self.jax.experimental
        with settings.enable_x64(True):
            return function(*arguments)

    def new_array(self, like: View, length: int, dtype: str) -> tuple[Any, int]:
        array = self.jax.numpy.zeros(length, dtype, device=like.array.device).block_until_ready()
        return array, array.unsafe_buffer_pointer()

    def written(self, like: View) -> None:
        card_for(like.gpu).wait()

    def from_host(self, like: View, values: NDArray[Any]) -> Any:
        return self.jax.device_put(values, like.array.device)

    def to_host(self, array: Any) -> NDArray[Any]:
        return np.asarray(array, type_named(array.dtype.name).dtype)

    def packed(self, array: Any, shape: Sequence[int], order: Sequence[int]) -> Any:
        return self.jax.numpy.broadcast_to(array, shape).transpose(order)


_LIBRARIES = ("torch", "Tensor", PyTorch), ("cupy", "ndarray", CuPy), ("jax", "Array", Jax)


@functools.lru_cache(256)
def kind_of(array_type: Any) -> Kind | None:
    """None if nothing of this type is on a GPU."""
    if array_type in (np.ndarray, type(None), list, tuple, int, float, str):
        return None
    for name, base, kind in _LIBRARIES:
        library = sys.modules.get(name)
        if library and issubclass(array_type, getattr(library, base, ())):
            return kind(library)
    return Kind()


def first_on_gpu(*arrays: Any) -> View | None:
    for array in arrays:
        if (kind := kind_of(array.__class__)) and kind.is_on_gpu(array):
            return kind.view(array)
    return None


def on_host(value: Any) -> Any:
    """With NumPy's arrays or numbers in place of any that are on a GPU."""
    if type(value) in (list, tuple):
        return type(value)(map(on_host, value))
    kind = kind_of(value.__class__)
    return kind.to_host(value)[()] if kind and kind.is_on_gpu(value) else value
