"""To and from the dictionaries of Scikit-HEP's UHI, which hist and boost-histogram exchange."""

from __future__ import annotations

import importlib
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._axes import Axis, Category, Edges, Integer, Log, Regular, Time
from .._engine import library as c
from .._engine.handles import Cells, Context
from .base import create_cells
from .reading import Reading

# For each storage: the options of its histogram, and its arrays in the library's order.
_MEAN = {"statistic": "mean", "variance": True}
_STORAGES: dict[str, tuple[dict[str, Any], tuple[str, ...]]] = {
    "int": ({}, ("values",)),
    "double": ({"weighted": True}, ("values",)),
    "weighted": ({"weighted": True, "variance": True}, ("values", "variances")),
    "mean": (_MEAN, ("counts", "values", "variances")),
    "weighted_mean": (
        _MEAN | {"weighted": True},
        ("sum_of_weights", "sum_of_weights_squared", "values", "variances"),
    ),
}

# Writing


def _write_category(axis: Category) -> dict[str, Any]:
    kind = axis._label_type
    if kind == c.LABELS_REAL:
        raise ValueError(f"UHI has no axis of labels that are real numbers: {axis!r}")
    if kind == c.LABELS_BOOL and axis.labels == [False, True] and not axis.traits.overflow:
        return {"type": "boolean"}
    is_text = kind not in (c.LABELS_INTEGER, c.LABELS_BOOL)
    return {
        "type": "category_str" if is_text else "category_int",
        "categories": axis.labels if is_text else [*map(int, axis)],
        "flow": axis.traits.overflow,
        **({"writer_info": {"boost-histogram": {"growth": True}}} if axis.grow else {}),
    }


def _write_edges(axis: Axis) -> dict[str, Any]:
    """Times become seconds, since 1970 began unless they are durations."""
    edges = axis._seconds() if isinstance(axis, Time) else axis.edges
    if not (edges[:-1] < edges[1:]).all():
        raise ValueError(f"UHI needs float64 edges that rise, and those of {axis!r} repeat")
    lower, upper, flow = float(edges[0]), float(edges[-1]), axis.traits.overflow
    written: dict[str, Any] = {"type": "variable", "edges": np.array(edges)}
    if isinstance(axis, (Regular, Integer)) and np.isfinite(upper - lower):
        written = {"type": "regular", "bins": len(axis), "lower": lower, "upper": upper}
    return written | {"underflow": flow, "overflow": flow, "circular": False}


def _write_axis(axis: Axis) -> dict[str, Any]:
    written = _write_category(axis) if isinstance(axis, Category) else _write_edges(axis)
    # Just what hist keeps, since it adds only histograms whose metadata agree.
    metadata = {"name": axis.name, "label": axis._own_label}
    return written | {"metadata": metadata} if any(metadata.values()) else written


def _write_means(histogram: Reading) -> list[Any]:
    """UHI has the variance of the values, where the library gives that of their mean."""
    counts: Any = histogram.counts(flow=True)
    variances: Any = histogram.variances(flow=True)
    sums = [counts.astype(np.float64)]
    if histogram._options["weighted"]:
        sums = [histogram._rounded_sum(name, flow=True) for name in (b"w", b"ww")]
    means = np.where(counts == 0, 0, histogram.values(flow=True))
    return [*sums, means, np.where(np.isnan(variances) & (counts <= 1), 0, variances * sums[0])]


def _write_storage(histogram: Reading) -> tuple[str, dict[str, Any]]:
    """A statistic that UHI has no storage for goes as its values."""
    options = histogram._options
    if options["statistic"] and options["variance"]:
        kind = "weighted_mean" if options["weighted"] else "mean"
        return kind, dict(zip(_STORAGES[kind][1], _write_means(histogram)))
    arrays = {"values": histogram.values(flow=True)}
    if options["variance"]:
        return "weighted", arrays | {"variances": histogram.variances(flow=True)}
    return "int" if histogram._counts_rows else "double", arrays


def _write_own(histogram: Reading) -> dict[str, Any]:
    """What UHI cannot say of the axes, under the keys that saved JSON has."""
    own: dict[str, Any] = {"version": c.version().decode()}
    for index, axis in enumerate(histogram.axes):
        own[f"axis_kind_{index}"] = type(axis).__name__.lower()
        own[f"open_{index}"] = not axis.closed
    return own


def write(histogram: Reading) -> dict[str, Any]:
    if histogram._distinct:
        raise ValueError("UHI has no axis of distinct values; use a Category axis")
    axes = [_write_axis(axis) for axis in histogram.axes]
    kind, arrays = _write_storage(histogram)
    # No label is below the others, and UHI has no cell for one.
    cells = tuple(slice(1 if axis.get("flow") else 0, None) for axis in axes)
    return {
        "uhi_schema": 1,
        "writer_info": {"clhist": _write_own(histogram)},
        "axes": axes,
        "storage": {"type": kind} | {name: array[cells] for name, array in arrays.items()},
        # Otherwise boost-histogram would take the values for their own variances.
        "metadata": {"_variance_known": False} if kind == "double" else {},
    }


# Reading


def _read_edges(given: Mapping[str, Any], own_kind: str | None, **keywords: Any) -> Axis:
    if given["type"] == "regular":
        if own_kind == "integer":
            return Integer(int(given["lower"] + 0.5), int(given["upper"] - 0.5), **keywords)
        return Regular(given["bins"], given["lower"], given["upper"], **keywords)
    axis = Edges(given["edges"], **keywords)
    if own_kind == "log":
        return Log(len(axis), axis.edges[0], axis.edges[-1], **keywords)
    return axis


def _read_axis(
    given: Mapping[str, Any], index: int, own: Mapping[str, Any]
) -> tuple[Axis, bool, bool]:
    """The axis, and whether the source has an underflow and an overflow cell on it."""
    metadata = given.get("metadata", {})
    texts: dict[str, Any] = {key: str(metadata.get(key) or "") for key in ("name", "label")}
    kind, title = given["type"], f"axis {texts['name'] or index!r}"
    if texts["label"] == f"Axis {index}":  # what hist calls an axis with no name
        texts["label"] = ""
    grows = bool(given.get("writer_info", {}).get("boost-histogram", {}).get("growth"))
    if given.get("circular"):
        raise ValueError(f"{title} is circular, and clhist has no circular axis")
    if kind == "boolean":
        return Category([False, True], flow=False, **texts), False, False
    if kind in ("category_str", "category_int"):
        flow = bool(given["flow"])
        return Category(given["categories"], grows, flow=flow, **texts), False, flow
    if kind not in ("regular", "variable"):
        raise ValueError(f"{title} is of the type {kind!r}, which clhist does not have")
    under, over = bool(given["underflow"]), bool(given["overflow"])
    own_kind, closed = own.get(f"axis_kind_{index}"), bool(own) and not own.get(f"open_{index}")
    return _read_edges(given, own_kind, flow=under or over, closed=closed, **texts), under, over


def _read_array(storage: Mapping[str, Any], key: str, shape: tuple[int, ...]) -> NDArray[Any]:
    if storage.keys() <= {"type", "writer_info"}:  # the form alone, with no cells
        return np.zeros(shape, np.int64)
    array = np.asarray(storage[key])
    if array.dtype.kind not in "iuf":
        raise ValueError(f"the {key} of the UHI storage are {array.dtype}, not numbers")
    if "index" in storage:  # sparse
        index, dense = np.asarray(storage["index"], np.int64), np.zeros(shape, array.dtype)
        dense.flat[np.ravel_multi_index(tuple(index.reshape(len(shape), -1)), shape)] = array
        return dense
    if array.shape != shape and (array.size or all(shape)):
        raise ValueError(f"the {key} have the shape {array.shape}, and the axes {shape}")
    return array.reshape(shape)


def _as_dictionary(source: Any) -> Mapping[str, Any]:
    if isinstance(source, Mapping):
        return source
    if not hasattr(source, "_to_uhi_") and hasattr(source, "_to_boost_histogram_"):
        source = importlib.import_module("boost_histogram").Histogram(source)
    if not hasattr(source, "_to_uhi_"):
        raise TypeError(f"{type(source).__name__} is not a UHI dictionary or histogram")
    found: dict[str, Any] = source._to_uhi_()
    # hist keeps counts as floats, and only the object knows that they are their own variances.
    if found["storage"]["type"] == "double" and source.variances() is not None:
        values = found["storage"]["values"]
        are_counts = ((values >= 0) & (values < 2**53) & (np.floor(values) == values)).all()
        as_sums = {"type": "weighted", "values": values, "variances": abs(values)}
        found["storage"] = {"type": "int", "values": values} if are_counts else as_sums
    return found


def _set_counts(cells: Cells, axes: tuple[Axis, ...], counts: NDArray[Any]) -> None:
    """They also give the totals."""
    if not ((counts >= 0) & (counts < 2**63) & (np.floor(counts) == counts)).all():
        raise ValueError("the counts of a UHI 'int' storage must be whole and not negative")
    if counts.sum(dtype=np.float64) >= 2**63:
        raise ValueError("a histogram holds fewer than 2^63 rows")
    counts = np.ascontiguousarray(counts, np.uint64)
    inside = int(counts[tuple(slice(1, -1) if it.flow else slice(None) for it in axes)].sum())
    state = cells.export()
    state.totals = c.Totals(inside, int(counts.sum()) - inside)
    state.accumulators[0].data = counts.ctypes.data
    c.histogram_import(cells.pointer, state)


def _read(context: Context, given: Mapping[str, Any]) -> Cells:
    if given.get("uhi_schema", 1) != 1:
        raise ValueError(f"clhist reads version 1 of UHI's schema, not {given['uhi_schema']!r}")
    storage, own = given["storage"], given.get("writer_info", {}).get("clhist", {})
    found = [_read_axis(axis, index, own) for index, axis in enumerate(given["axes"])]
    if storage["type"] not in _STORAGES:
        raise ValueError(f"clhist has no form for the UHI storage {storage['type']!r}")
    (options, keys), axes = _STORAGES[storage["type"]], tuple(axis for axis, _, _ in found)
    cells = create_cells(context, axes, options)
    shape = tuple(len(axis) + under + over for axis, under, over in found)
    # An axis has both flow cells or none, so the one that the source lacks is empty.
    lacking = [(int(over > under), int(under > over)) for _, under, over in found]
    arrays = [np.pad(_read_array(storage, key, shape), lacking) for key in keys]
    if not arrays[0].size:
        return cells
    if storage["type"] == "int":
        _set_counts(cells, axes, arrays[0])
        return cells
    arrays = [np.ascontiguousarray(array, np.float64) for array in arrays]
    if "statistic" in options:
        weights, *squares, means, variances = (array.ctypes.data for array in arrays)
        square = squares[0] if squares else None
        c.histogram_assign_means(cells.pointer, weights, square, means, variances, arrays[0].size)
    else:
        cells.assign([(-1, len(it) + 1) if it.flow else (0, len(it)) for it in axes], arrays)
    return cells


def read(context: Context, source: Any) -> Cells:
    given = _as_dictionary(source)
    try:
        return _read(context, given)
    except KeyError as error:
        raise ValueError(f"the UHI dictionary lacks {error}") from None
