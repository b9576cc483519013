"""The two ways in which any array says where it lies: DLPack and __cuda_array_interface__."""

from __future__ import annotations

import ctypes
from ctypes import (
    POINTER,
    Structure,
    c_char_p,
    c_int,
    c_int32,
    c_int64,
    c_uint8,
    c_uint16,
    c_uint32,
    c_uint64,
    c_void_p,
    py_object,
)
from typing import TYPE_CHECKING, Any

import numpy as np

from . import library as cuda
from .views import View, type_named

if TYPE_CHECKING:
    from .kinds import Kind

_CUDA_DEVICES = 2, 13  # DLPack's numbers for a GPU's own memory, and for managed memory
_TYPE_NAMES = {0: "int{}", 1: "uint{}", 2: "float{}", 4: "bfloat{}", 5: "complex{}", 6: "bool"}


class Tensor(Structure):
    _fields_ = (
        ("data", c_void_p),
        ("device_type", c_int32),
        ("device", c_int32),
        ("rank", c_int32),
        ("type_code", c_uint8),
        ("bits", c_uint8),
        ("lanes", c_uint16),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),  # in elements
        ("offset", c_uint64),
    )


class VersionedTensor(Structure):
    _fields_ = (
        ("major", c_uint32),
        ("minor", c_uint32),
        ("manager", c_void_p),
        ("deleter", c_void_p),
        ("flags", c_uint64),
        ("tensor", Tensor),
    )


_capsule_name = ctypes.PYFUNCTYPE(c_char_p, py_object)(("PyCapsule_GetName", ctypes.pythonapi))
_capsule_pointer = ctypes.PYFUNCTYPE(c_void_p, py_object, c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def has_dlpack_on_gpu(array: Any) -> bool:
    try:
        return hasattr(array, "__dlpack__") and array.__dlpack_device__()[0] in _CUDA_DEVICES
    except (TypeError, BufferError):  # it has nulls, say, or lies on several devices
        return False


def _tensor_in(capsule: object) -> Tensor:
    name = _capsule_name(capsule)
    address = _capsule_pointer(capsule, name)
    if name == b"dltensor":
        return Tensor.from_address(address)
    if name != b"dltensor_versioned" or VersionedTensor.from_address(address).major != 1:
        raise BufferError("the array gave a capsule that is not of DLPack 1")
    tensor: Tensor = VersionedTensor.from_address(address).tensor
    return tensor


def from_dlpack(kind: Kind, array: Any) -> View:
    """The capsule is kept and never renamed, so its own destructor gives the memory back."""
    try:
        capsule = array.__dlpack__(stream=cuda.LEGACY_STREAM, max_version=(1, 0))
    except TypeError:
        capsule = array.__dlpack__(stream=cuda.LEGACY_STREAM)
    tensor = _tensor_in(capsule)
    name = _TYPE_NAMES.get(tensor.type_code, "another type").format(tensor.bits)
    sample_type = type_named(name if tensor.lanes == 1 else "vectors")
    shape = tuple(tensor.shape[: tensor.rank])
    strides = None
    if tensor.strides:
        strides = [step * sample_type.size for step in tensor.strides[: tensor.rank]]
    place = tensor.device, cuda.LEGACY_STREAM, (tensor.data or 0) + tensor.offset
    return View(kind, array, *place, sample_type, shape, strides, capsule)


def from_cuda_interface(kind: Kind, array: Any) -> View:
    given = array.__cuda_array_interface__
    dtype, address, gpu = np.dtype(given["typestr"]), given["data"][0], c_int()
    if given.get("mask") is not None:
        raise TypeError("a masked array on a GPU is not taken; give fill() the mask as where=")
    sample_type = type_named(dtype.name if dtype.isnative else dtype.str)
    if all(given["shape"]):
        cuda.find_gpu(address, gpu)
    place = gpu.value, given.get("stream") or cuda.LEGACY_STREAM, address
    return View(kind, array, *place, sample_type, tuple(given["shape"]), given.get("strides"))
