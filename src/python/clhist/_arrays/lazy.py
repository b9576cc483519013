"""Works on Dask's arrays a chunk at a time. Dask is imported only once the user has."""

from __future__ import annotations

import functools
import importlib
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

JOINED_AT_ONCE = 4


def is_lazy(given: Any) -> bool:
    # xarray's arrays have the method whatever they hold.
    return hasattr(type(given), "__dask_graph__") and given.__dask_graph__() is not None


def dask_array() -> Any:
    return importlib.import_module("dask.array")


def _check_shapes(shapes: Sequence[tuple[float, ...]]) -> None:
    """A length that Dask does not yet know is NaN, and is checked in each chunk."""
    ranks = {len(shape) for shape in shapes}
    if len(ranks) > 1 or any(len({it for it in each if it == it}) > 1 for each in zip(*shapes)):
        raise ValueError(f"the arrays differ in shape: {', '.join(map(str, shapes))}")


def _call_with(function: Callable[..., Any], singles: dict[int, Any], *blocks: Any) -> Any:
    rest = iter(blocks)
    count = len(singles) + len(blocks)
    return function(*(singles[at] if at in singles else next(rest) for at in range(count)))


def fold_chunks(
    function: Callable[..., Any],
    join: Callable[[Any, Any], Any],
    given: Sequence[Any],
    wide: int | None,
) -> Any:
    """Calls `function` on matching chunks, and joins the results, on the user's scheduler.

    The arrays have one shape, or are single values. Number `wide` has one more dimension, last,
    which each call gets whole.
    """
    module, delayed = dask_array(), importlib.import_module("dask").delayed
    singles = {at: it for at, it in enumerate(given) if not is_lazy(it) and not np.ndim(it)}
    arrays = {at: module.asanyarray(it) for at, it in enumerate(given) if at not in singles}
    shapes = {at: array.shape[:-1] if at == wide else array.shape for at, array in arrays.items()}
    _check_shapes([shape for shape in shapes.values() if shape])
    operands: list[Any] = []
    for at, array in arrays.items():
        operands += [array, (*range(len(shapes[at])), *[-1] * (at == wide))]
    chunked = module.blockwise(
        functools.partial(_call_with, function, singles),
        tuple(range(max(map(len, shapes.values())))),
        *operands,
        concatenate=True,
        meta=np.empty(0, object),
    )
    parts = chunked.to_delayed().ravel().tolist()
    while len(parts) > 1:
        groups = (parts[at : at + JOINED_AT_ONCE] for at in range(0, len(parts), JOINED_AT_ONCE))
        parts = [delayed(functools.reduce)(join, group) for group in groups]
    return parts[0].compute()
