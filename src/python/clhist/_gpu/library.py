"""The part of clhist_cuda.h that the extension leaves to ctypes."""

from __future__ import annotations

from ctypes import POINTER, c_int, c_uint32, c_uint64, c_void_p

from .._engine.library import Array, checked

LEGACY_STREAM = 1  # as CUDA, DLPack and __cuda_array_interface__ all number it

_handle = _stream = c_void_p

find_gpu = checked("cuda_find_gpu", c_void_p, POINTER(c_int))
context_create = checked("cuda_context_create", c_int, c_void_p, POINTER(c_void_p))
context_follow = checked("cuda_context_follow", _handle, _stream)
context_wait = checked("cuda_context_wait", _handle)
release_scratch = checked("cuda_context_release_scratch", _handle, POINTER(c_uint64))
histogram_fill_along = checked(
    "cuda_histogram_fill_along", _handle, POINTER(Array), POINTER(Array), c_uint32, _stream
)
reduce = checked("cuda_reduce", _handle, POINTER(Array), c_uint32, c_void_p, c_uint64, _stream)
