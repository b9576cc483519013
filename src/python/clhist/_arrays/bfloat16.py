"""bfloat16, which NumPy lacks. Its arrays are viewed as records, so NumPy cannot misread them."""

from __future__ import annotations

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._engine.library import BFLOAT16

_FLOAT32 = np.dtype("f4")


def as_numpy(given: Any) -> NDArray[Any]:
    """As numpy.asarray(), and also for tensors that are bfloat16 or need a gradient."""
    if type(given) is not np.ndarray and (torch := sys.modules.get("torch")):
        if isinstance(given, torch.Tensor) and given.dtype == torch.bfloat16:
            return np.asarray(given.detach().view(torch.int16)).view(BFLOAT16)
        given = given.detach() if isinstance(given, torch.Tensor) else given
    array = np.asarray(given)
    is_short = array.dtype.kind == "V" and array.dtype.name == "bfloat16"  # as JAX has it
    return array.view(BFLOAT16) if is_short else array


def value_dtype(array: NDArray[Any]) -> np.dtype[Any]:
    """NumPy's that holds its values."""
    dtype: np.dtype[Any] = array.dtype
    return _FLOAT32 if dtype.kind == "V" and dtype == BFLOAT16 else dtype


def for_numpy(array: NDArray[Any]) -> NDArray[Any]:
    """A copy if it is bfloat16, for the little that NumPy has to do."""
    if array.dtype != BFLOAT16:
        return array
    return np.asarray(array["bfloat16"].astype(np.uint32) << 16).view(_FLOAT32)
