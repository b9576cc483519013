"""Where an array's values lie, and how to walk several arrays together."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from ctypes import c_int64, c_uint64
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .._engine import library as c

if TYPE_CHECKING:
    from .kinds import Kind


class SampleType(NamedTuple):
    code: int  # a clhist_type
    size: int
    dtype: np.dtype[Any]  # NumPy's that holds the same values


TYPES = {
    **{
        dtype.name: SampleType(code, dtype.itemsize, dtype)
        for code, dtype in c.DTYPES.items()
        if not dtype.names
    },
    "bfloat16": SampleType(c.TYPE_CODES[c.BFLOAT16], 2, np.dtype("f4")),
}


def type_named(name: str) -> SampleType:
    if name not in TYPES:
        raise TypeError(f"an array on a GPU must hold integers or floats, not {name}")
    return TYPES[name]


class View:
    """An array on a GPU, which is ready once `stream` has reached this point."""

    __slots__ = (
        "address",
        "array",
        "gpu",
        "kind",
        "owner",
        "shape",
        "size",
        "stream",
        "strides",
        "type",
    )

    def __init__(
        self,
        kind: Kind,
        array: Any,
        gpu: int,
        stream: int,
        address: int,
        sample_type: SampleType,
        shape: Sequence[int],
        strides: Sequence[int] | None,  # in bytes; None means C order
        owner: object = None,  # of the memory, if the array is not
    ) -> None:
        self.kind, self.array, self.gpu = kind, array, gpu
        self.stream, self.address, self.type = stream, address, sample_type
        self.shape, self.strides, self.owner = shape, strides, owner
        self.size = math.prod(shape)

    def all_strides(self) -> Sequence[int]:
        if self.strides is not None:
            return self.strides
        return [self.type.size * math.prod(self.shape[a + 1 :]) for a in range(len(self.shape))]

    def broadcast(self, shape: Sequence[int]) -> View:
        own = [step if length > 1 else 0 for length, step in zip(self.shape, self.all_strides())]
        place, strides = (self.gpu, self.stream, self.address), [0] * (len(shape) - len(own)) + own
        return View(self.kind, self.array, *place, self.type, shape, strides, self)

    def thinned(self, step: int) -> View:
        """Every `step`-th value of a line."""
        place, (stride,) = (self.gpu, self.stream, self.address), self.all_strides()
        shape = (-(-self.size // step),)
        return View(self.kind, self.array, *place, self.type, shape, [stride * step], self)

    def unsigned(self) -> View:
        """The same bits."""
        place, bits = (self.gpu, self.stream, self.address), TYPES[f"uint{8 * self.type.size}"]
        return View(self.kind, self.array, *place, bits, self.shape, self.strides, self)

    def column(self, index: int) -> View:
        """Of a table."""
        rows, across = self.all_strides()
        address = self.address + index * across
        # Only a repeated value has to be packed by its library, and JAX's slices are copies.
        where = (
            self.kind,
            self.array[:, index] if self.kind.has_operations and not rows else self.array,
        )
        return View(*where, self.gpu, self.stream, address, self.type, self.shape[:1], [rows], self)

    def described(self, offset: int, shape: Sequence[int], strides: Sequence[int]) -> c.Array:
        rank = len(shape)
        if rank > c.MAX_RANK:
            raise ValueError(f"an array may have {c.MAX_RANK} dimensions, not {rank}")
        lengths, steps = (c_uint64 * rank)(*shape), (c_int64 * rank)(*strides)
        return c.Array(self.address + offset, self.type.code, rank, lengths, steps)


class Loop(NamedTuple):
    length: int
    strides: tuple[int, ...]  # one for each array


def loops_over(views: Sequence[View], axes: Sequence[int]) -> list[Loop]:
    """Along these axes, outermost first, with those that run on from each other joined."""
    strides = list(zip(*(view.all_strides() for view in views)))
    loops: list[Loop] = []
    for axis in axes:
        length = views[0].shape[axis]
        if length == 1:
            continue
        if loops and loops[-1].strides == tuple(step * length for step in strides[axis]):
            length *= loops.pop().length
        loops.append(Loop(length, strides[axis]))
    return loops or [Loop(1, tuple(view.type.size for view in views))]


def offsets_in(loops: Sequence[Loop], arrays: int) -> Iterator[list[int]]:
    """For each turn of the loops, the bytes from the start of each array."""
    for turns in itertools.product(*(range(loop.length) for loop in loops)):
        yield [sum(t * loop.strides[a] for t, loop in zip(turns, loops)) for a in range(arrays)]
