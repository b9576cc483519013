"""The one form that every array is given: its type and shape, and chunks with their nulls."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._engine import library as c
from .bfloat16 import value_dtype

TEXT = np.dtype("T")

# Turns a block of a chunk's values into a coordinate for the library, if it needs one, and what
# the numbers of that stand for.
Encode: TypeAlias = Callable[[NDArray[Any]], tuple[NDArray[Any] | None, c.Encoding]]


class Decoded:
    """A 1-D array that is stored in another form, such as bits. Slicing it decodes those rows."""

    def __init__(self, rows: int, decode: Callable[[slice], NDArray[Any]]) -> None:
        self.size, self._decode = rows, decode

    def __getitem__(self, rows: slice) -> NDArray[Any]:
        return self._decode(rows)


def row_numbers(shape: tuple[int, ...]) -> NDArray[np.intp] | Decoded:
    """Stands in for rows that are not single numbers. A block of a 1-D column is a run of them."""
    if len(shape) == 1:
        return Decoded(shape[0], lambda rows: np.arange(*rows.indices(shape[0])))
    return np.arange(math.prod(shape)).reshape(shape)


def run_of(numbers: NDArray[np.intp]) -> slice:
    return slice(int(numbers[0]), int(numbers[-1]) + 1)


class Chunk(NamedTuple):
    values: NDArray[Any] | Decoded  # anything, where they are absent
    absent: NDArray[np.bool_] | Decoded | None = None
    encode: Encode | None = None  # for labels and times, whose values are codes and ticks


class Column(NamedTuple):
    """Only a 1-D column has several chunks, or decoded ones. None is empty but an only one."""

    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    chunks: list[Chunk]

    @staticmethod
    def of(array: NDArray[Any], absent: NDArray[np.bool_] | None = None) -> Column:
        return Column(value_dtype(array), array.shape, [Chunk(array, absent)])

    @staticmethod
    def coded(table: NDArray[Any], codes: NDArray[Any]) -> Column:
        """The entries of `table` at these positions. A negative one is a null."""
        values = Decoded(len(codes), lambda rows: table[codes[rows]])
        absent = Decoded(len(codes), lambda rows: codes[rows] < 0)
        return Column(table.dtype, codes.shape, [Chunk(values, absent)])

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def has_nulls(self) -> bool:
        """Or at least the room for them."""
        return any(chunk.absent is not None for chunk in self.chunks)

    @property
    def plain(self) -> NDArray[Any] | None:
        """The column as a NumPy array, if it is one and has no nulls."""
        values, absent, _ = self.chunks[0]
        is_plain = absent is None and len(self.chunks) == 1
        return values if is_plain and isinstance(values, np.ndarray) else None

    def joined(self) -> NDArray[Any]:
        """A copy of all the values."""
        return np.concatenate([chunk.values[:] for chunk in self.chunks])

    def changed(self, change: Callable[[NDArray[Any]], NDArray[Any]]) -> Column:
        """Another view of a column that is one NumPy array, with or without a mask."""
        ((values, absent, encode),) = self.chunks
        assert isinstance(values, np.ndarray) and not isinstance(absent, Decoded)
        view = change(values)
        chunk = Chunk(view, None if absent is None else change(absent), encode)
        return Column(self.dtype, view.shape, [chunk])
