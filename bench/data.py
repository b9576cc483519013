"""Seeded samples. A data set is made once, and copied to the host or a device on first use."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arrays import Arrays
from .opencl import Buffer, Queue

LO, HI = -3.7, 4.1
DISTINCT_VALUES = 10**6
CHUNK = 1 << 26  # bounds the float64 temporaries
ZIPF_VALUES, ZIPF_EXPONENT = 1e8, 1.2
GOLDEN_RATIO = (1 + math.sqrt(5)) / 2
SCRAMBLER = -0x61C8864680B583EB  # odd, so it spreads distinct integers over all 64 bits


@dataclass(frozen=True)
class Recipe:
    dtype: str
    distribution: str  # or "weights": uniform on [0, 1), with every bit of the type in use
    count: int


def _positions(arrays: Arrays, distribution: str, count: int, seed: int) -> Any:
    """float64 positions, on which the histogram's range is 0 to 1."""
    if distribution == "normal":
        return (arrays.normal(count, seed) - LO) / (HI - LO)
    uniform = arrays.uniform(count, seed)
    if distribution in ("uniform", "sorted", "weights"):
        return uniform
    if distribution == "constant":
        return uniform * 0 + 0.37
    if distribution == "outside":
        return arrays.xp.where(uniform < 0.5, uniform - 0.6, uniform + 0.6)
    if distribution == "zipf":
        # Ranks by the inverse of the distribution function, then scattered over the range.
        power = 1 - ZIPF_EXPONENT
        ranks = arrays.xp.floor((1 - uniform * (1 - ZIPF_VALUES**power)) ** (1 / power))
        return ranks * GOLDEN_RATIO % 1
    raise ValueError(f"there is no distribution {distribution!r}")


def _samples(arrays: Arrays, recipe: Recipe, count: int, seed: int) -> Any:
    positions = _positions(arrays, recipe.distribution, count, seed)
    if recipe.distribution == "weights":
        return positions
    if recipe.dtype.startswith("float"):
        return positions * (HI - LO) + LO
    levels = DISTINCT_VALUES if recipe.dtype == "int64" else np.iinfo(recipe.dtype).max + 1
    whole = arrays.cast(arrays.xp.clip(positions * levels, 0, levels - 1), "int64")
    return whole * SCRAMBLER if recipe.dtype == "int64" else whole


class Dataset:
    def __init__(self, arrays: Arrays, recipe: Recipe) -> None:
        self.arrays = arrays
        self.dtype = np.dtype(recipe.dtype)
        self.array = arrays.empty(recipe.count, recipe.dtype)
        for start in range(0, recipe.count, CHUNK):
            count = min(CHUNK, recipe.count - start)
            seed = 2 * (start // CHUNK) + (recipe.distribution == "weights")
            samples = _samples(arrays, recipe, count, seed)
            self.array[start : start + count] = arrays.cast(samples, recipe.dtype)
        if recipe.distribution == "sorted":
            self.array = arrays.sort(self.array)
        self._buffers: dict[Queue, Buffer] = {}

    @cached_property
    def host(self) -> NDArray[Any]:
        if isinstance(self.array, np.ndarray):
            return self.array
        host = np.empty(len(self.array), self.dtype)
        self.arrays.copy_to_host(self.array, host)
        return host

    def buffer(self, queue: Queue) -> Buffer:
        if queue not in self._buffers:
            buffer = Buffer(queue, len(self.array) * self.dtype.itemsize)
            staging = queue.staging.view(self.dtype)
            for start in range(0, len(self.array), len(staging)):
                part = self.array[start : start + len(staging)]
                self.arrays.copy_to_host(part, staging[: len(part)])
                buffer.write(staging[: len(part)], start * self.dtype.itemsize)
            self._buffers[queue] = buffer
        return self._buffers[queue]
