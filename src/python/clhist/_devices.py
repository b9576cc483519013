"""The OpenCL devices, and one context for each way of naming them."""

from __future__ import annotations

import os
import warnings
from ctypes import c_uint32
from dataclasses import dataclass, fields
from numbers import Integral
from typing import Any, TypeAlias

from ._engine import library as c
from ._engine.handles import Context, open_context
from ._native import default_device

NOTICEABLE_ROWS = 1 << 20

_warned: set[bytes] = set()

# Contexts stay open, so that kernels are built once. A forked child opens its own.
_contexts: dict[tuple[str, bool], Context] = {}
os.register_at_fork(after_in_child=_contexts.clear)


@dataclass(frozen=True)
class Device:
    """An OpenCL device. `device=` takes it, its `index`, or a part of its `name`."""

    index: int
    kind: str  # "cpu", "gpu" or "other"
    name: str
    platform: str
    driver: str
    compute_units: int
    memory_bytes: int
    has_fp64: bool


DeviceChoice: TypeAlias = str | int | Device | None


def _device_name(device: str | int | Device) -> str:
    if isinstance(device, Device):
        return str(device.index)
    if not isinstance(device, (str, Integral)) or isinstance(device, bool):
        raise TypeError(f"device must be a name, a number or one of devices(), not {device!r}")
    return str(device)


def context_for(device: DeviceChoice, require_opencl: bool = False) -> Context:
    name = default_device() if device is None else _device_name(device)
    key = name, require_opencl and name == "auto"
    # Threads that race here may each open one; all then use the first that was stored.
    return _contexts.get(key) or _contexts.setdefault(key, open_context(*key))


def warn_of_fallback(rows: int) -> None:
    """Says once why "auto" stayed on the host where a GPU would have been faster."""
    context = _contexts.get(("auto", False)) if rows >= NOTICEABLE_ROWS else None
    if context and (notice := c.context_notice(context.pointer)) and notice not in _warned:
        _warned.add(notice)
        warnings.warn(
            f"clhist could not use the GPU: {notice.decode(errors='replace')}",
            RuntimeWarning,
            stacklevel=1,
        )


def copy_fields(kind: type[Any], struct: object, /, **given: Any) -> Any:
    """Makes a dataclass from the members of a C struct that have the same names."""
    values = {f.name: getattr(struct, f.name) for f in fields(kind) if f.name not in given}
    for name, value in values.items():
        if isinstance(value, bytes):
            values[name] = value.decode(errors="replace")
    return kind(**values, **given)


def devices() -> list[Device]:
    """Lists the OpenCL devices, which may be none. This loads OpenCL."""
    count, info = c_uint32(), c.DeviceInfo()
    c.device_count(count)
    found = []
    for index in range(count.value):
        c.device_describe(index, info)
        found.append(copy_fields(Device, info, index=index, kind=c.DEVICE_KINDS[info.kind]))
    return found
