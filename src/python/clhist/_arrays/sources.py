"""Finds the values and the nulls in what a user passes, without importing its library."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from . import arrow, text, ticks
from .bfloat16 import as_numpy
from .blocks import ENGINE_DTYPES
from .chunks import TEXT, Chunk, Column


def _from_arrow(source: Any) -> Column | None:
    if not (found := arrow.read(source)):
        return None
    dtype, chunks = found[0], [chunk for chunk in found[1] if chunk.values.size]
    rows = sum(chunk.values.size for chunk in chunks)
    return Column(dtype, (rows,), chunks or [Chunk(np.empty(0, dtype))])


def _from_pandas(pandas: Any, given: Any) -> Column | None:
    """Its own Arrow export needs pyarrow, and copies."""
    array = given.array if isinstance(given, (pandas.Series, pandas.Index)) else given
    kinds = pandas.arrays
    if isinstance(array, (kinds.IntegerArray, kinds.FloatingArray, kinds.BooleanArray)):
        return Column.of(array._data, array._mask if array._mask.any() else None)
    if isinstance(array, kinds.ArrowExtensionArray):
        return _from_arrow(array.__arrow_array__())
    if isinstance(array, pandas.Categorical):
        if not array.categories.size:
            return Column.of(np.broadcast_to(0.0, len(array)), np.broadcast_to(True, len(array)))
        return _from_categorical(pandas, array)
    if isinstance(array, kinds.DatetimeArray) and array.tz is not None:
        return Column.of(np.asarray(array.tz_convert(None)))
    return None


def _from_categorical(pandas: Any, array: Any) -> Column | None:
    if pandas.api.types.is_string_dtype(array.categories):
        encode = text.coder(text.of_strings(array.categories.tolist()))
        return Column(TEXT, array.shape, [Chunk(array.codes, None, encode)])
    entries = _nullable(array.categories) or Column.of(np.asarray(array.categories))
    table = entries.plain
    if table is None or table.dtype not in ENGINE_DTYPES:
        return None
    return Column.coded(table, array.codes)


def _nullable(given: Any) -> Column | None:
    if isinstance(given, np.ndarray):
        # Asking for the attribute first saves most callers the import of numpy.ma.
        is_masked = hasattr(given, "_mask") and np.ma.is_masked(given)
        return Column.of(np.asarray(given), np.ma.getmaskarray(given)) if is_masked else None
    if len(getattr(given, "shape", ())) > 1:  # a table
        return None
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(
        given, (pandas.Series, pandas.Index, pandas.api.extensions.ExtensionArray)
    ):
        return _from_pandas(pandas, given)
    if hasattr(given, "__arrow_c_array__") or hasattr(given, "__arrow_c_stream__"):
        return _from_arrow(given)
    return None


def numeric(given: Any, what: str) -> Column:
    column = given if type(given) is Column else _nullable(given) or Column.of(as_numpy(given))
    if column.dtype not in ENGINE_DTYPES:
        raise TypeError(f"{what} must be integers or floats of up to 64 bits, not {column.dtype}")
    return column


def _as_given(given: Any) -> Column:
    """The items of a list stay objects, or NumPy would make text of a NaN among strings."""
    if type(given) is Column:
        return given
    is_list = isinstance(given, (list, tuple, str, bytes))
    return _nullable(given) or Column.of(np.asarray(given, object) if is_list else as_numpy(given))


def labels(given: Any) -> Column:
    """A column of text or of numbers."""
    column = _as_given(given)
    values, absent, _ = column.chunks[0]
    if isinstance(values, np.ndarray) and values.dtype.kind in "USTO":
        column = text.column(values, absent)
    if column.dtype != TEXT and column.dtype not in ENGINE_DTYPES:
        raise TypeError(f"labels must be strings, integers or bools, not {column.dtype}")
    return column


def times(given: Any) -> Column:
    """A column of ticks, whose dtype is a datetime64 or a timedelta64 unless all are null."""
    column = _as_given(given)
    values, absent, _ = column.chunks[0]
    if isinstance(values, np.ndarray) and values.dtype.kind in "MmUSTO":
        return ticks.column(values, absent)
    if column.dtype.kind in "Mm":
        return column
    if column.dtype == TEXT:
        return ticks.column(np.asarray(given, object), None)
    if all(it.absent is not None and it.absent[:].all() for it in column.chunks):
        return Column.of(np.broadcast_to(ticks.NOT_A_TIME, column.shape))
    raise TypeError(f"a Time axis takes dates, times or durations, not {column.dtype}")


def any_column(given: Any) -> Column:
    """Of numbers, text or times, whichever it holds."""
    if isinstance(given, (list, tuple)) and not any(isinstance(it, (str, bytes)) for it in given):
        given = np.asarray(given)
    column = _as_given(given)
    if column.dtype.kind in "Mm":
        return times(column)
    return labels(column) if column.dtype.kind in "USTO" else numeric(column, "samples")


def same_shape(columns: Sequence[Column]) -> list[Column]:
    """Only single numbers are broadcast: a column against a row is far more often a mistake."""
    shapes = {column.shape for column in columns if column.shape} or {()}
    if len(shapes) > 1:
        raise ValueError(f"the arrays differ in shape: {', '.join(map(str, sorted(shapes)))}")
    (shape,) = shapes
    return [
        column if column.shape else column.changed(lambda it: np.broadcast_to(it, shape))
        for column in columns
    ]


def without_nulls(given: Any, what: str) -> Any:
    """For a short list, such as edges: a nullable column as a NumPy array, all else as it is."""
    if not (column := _nullable(given)):
        return given
    if any(chunk.encode for chunk in column.chunks):
        return np.asarray(given)
    if any(chunk.absent is not None and chunk.absent[:].any() for chunk in column.chunks):
        raise ValueError(f"one of the {what} is null")
    return column.joined()
