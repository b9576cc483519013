"""Where data and references are made: with PyTorch on a CUDA device if there is one, else NumPy.

Code that takes an `Arrays` uses only its methods and the functions that both libraries spell alike.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray


class Arrays:
    xp: Any = np
    description = "NumPy"

    def uniform(self, count: int, seed: int) -> Any:
        return np.random.default_rng(seed).random(count)

    def normal(self, count: int, seed: int) -> Any:
        return np.random.default_rng(seed).standard_normal(count)

    def empty(self, count: int, dtype: str) -> Any:
        return np.empty(count, dtype)

    def arange(self, count: int) -> Any:
        return np.arange(count, dtype=np.float64)

    def cast(self, array: Any, dtype: str) -> Any:
        return array.astype(dtype, copy=False)

    def sort(self, array: Any) -> Any:
        return np.sort(array)

    def from_host(self, array: NDArray[Any]) -> Any:
        return array

    def copy_to_host(self, array: Any, out: NDArray[Any]) -> None:
        out[:] = array

    def check(self) -> None:
        """Raises if a peer's faulty kernel has killed the CUDA context."""


class TorchArrays(Arrays):
    """PyTorch's kernels come compiled; CuPy would spend seconds compiling its own."""

    def __init__(self, torch: Any, device: str) -> None:
        self.xp = torch
        self.device = device
        self.description = f"PyTorch {torch.__version__}"

    def _random(self, function: Any, count: int, seed: int) -> Any:
        self.xp.manual_seed(seed)
        return function(count, dtype=self.xp.float64, device=self.device)

    def uniform(self, count: int, seed: int) -> Any:
        return self._random(self.xp.rand, count, seed)

    def normal(self, count: int, seed: int) -> Any:
        return self._random(self.xp.randn, count, seed)

    def empty(self, count: int, dtype: str) -> Any:
        return self.xp.empty(count, dtype=getattr(self.xp, dtype), device=self.device)

    def arange(self, count: int) -> Any:
        return self.xp.arange(count, dtype=self.xp.float64, device=self.device)

    def cast(self, array: Any, dtype: str) -> Any:
        return array.to(getattr(self.xp, dtype))

    def sort(self, array: Any) -> Any:
        return array.sort().values

    def from_host(self, array: NDArray[Any]) -> Any:
        return self.xp.from_numpy(array).to(self.device)

    def copy_to_host(self, array: Any, out: NDArray[Any]) -> None:
        self.xp.from_numpy(out).copy_(array)

    def check(self) -> None:
        self.arange(2).sum().item()


def to_host(array: Any) -> NDArray[Any]:
    """An array of PyTorch, CuPy or NumPy, as one of NumPy."""
    if hasattr(array, "cpu"):
        array = array.cpu().numpy()
    elif hasattr(array, "get"):
        array = array.get()
    return np.asarray(array)


def fastest_arrays() -> Arrays:
    try:
        import torch
    except ImportError:
        return Arrays()
    return TorchArrays(torch, "cuda") if torch.cuda.is_available() else Arrays()
