"""What all axes share. Each is a sequence of its bins, as the UHI plotting protocol asks."""

from __future__ import annotations

import operator
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._arrays import sources
from .._arrays.blocks import blocks
from .._arrays.chunks import Column
from .._arrays.filling import encoded
from .._devices import context_for
from .._engine import library as c
from .._engine.guard import Guard
from .._engine.handles import Cells, column_struct, copy_out
from .._engine.pace import Pace

if TYPE_CHECKING:
    from typing_extensions import Self

    from .._native import AxisTuple

# The library's names end at a NUL, so one inside a name is spelt as UTF-8 never spells anything.
_INNER_NUL = b"\xc0\x80"
_FLOWS = {None: c.FLOW_DEFAULT, True: c.FLOW_ON, False: c.FLOW_OFF}


class Traits(NamedTuple):
    circular: bool = False
    discrete: bool = False
    underflow: bool = False
    overflow: bool = False


def encode_name(name: object) -> bytes:
    text = "" if name is None else str(name)
    return text.encode(errors="surrogatepass").replace(b"\0", _INNER_NUL)


def _decode_name(name: bytes | None) -> str:
    return (name or b"").replace(_INNER_NUL, b"\0").decode(errors="surrogatepass")


def read_edges(axis: c.Axis) -> NDArray[np.float64]:
    edges = copy_out(axis.edges, np.dtype(np.float64), axis.bins + 1)
    edges.flags.writeable = False
    return edges


@dataclass(frozen=True, repr=False)
class Axis:
    """The base of all axes.

    name:   for choosing the axis.
    label:  for plots; by default the name.
    flow:   whether it has an underflow and an overflow cell; by default as its histogram says.
    closed: whether the last bin includes its upper edge.
    """

    # A kind of axis sets this, defines the methods below that it needs, and is listed in _KINDS.
    _KIND: ClassVar[int]

    _: KW_ONLY
    name: str = field(default="", compare=False)
    label: str = field(default="", compare=False)
    flow: bool | None = field(default=None, compare=False)
    closed: bool = True
    traits: Traits = field(default=Traits(), compare=False, init=False)

    def __post_init__(self) -> None:
        if self.flow not in _FLOWS:
            raise TypeError(f"flow must be True, False or None, not {self.flow!r}")
        vars(self).update(label=self.label or self.name, closed=bool(self.closed))

    def _described(self) -> AxisTuple:
        """For the library: the kind, bins, limits and edges."""
        raise TypeError("Axis is only the base of Regular, Category, Time and the other axes")

    def _describe(self, options: c.AxisOptions) -> None:
        """Sets what is particular to this kind. The axis keeps alive what that points to."""
        kind, bins, lo, hi, edges = self._described()
        options.axis = c.Axis(kind, bins, lo, hi, None if edges is None else edges.ctypes.data)

    @staticmethod
    def _arguments_of(described: c.AxisOptions) -> tuple[Any, ...]:
        """Those that make the axis that the library describes."""
        return ()

    def _arguments(self) -> tuple[Any, ...]:
        """Those that make this axis again, apart from the keywords of every axis."""
        return ()

    def _column(self, given: Any) -> Column:
        """What a user gives as this axis's coordinate."""
        return sources.numeric(given, "samples")

    @property
    def _own_label(self) -> str:
        return "" if self.label == self.name else self.label

    def _keywords(self) -> dict[str, Any]:
        """Those that are not at their defaults."""
        texts = {"name": self.name, "label": self._own_label}
        keywords: dict[str, Any] = {key: text for key, text in texts.items() if text}
        keywords |= {} if self.flow is None else {"flow": self.flow}
        return keywords if self.closed else keywords | {"closed": False}

    def _to_library(self) -> c.AxisOptions:
        options = c.AxisOptions(name=encode_name(self.name), flow=_FLOWS[self.flow])
        options.label, options.is_open = encode_name(self._own_label) or None, not self.closed
        self._describe(options)
        return options

    @classmethod
    def _from_library(cls, described: c.AxisOptions, **keywords: Any) -> Self:
        return cls(*cls._arguments_of(described), **keywords)

    def _with(self, **fields: Any) -> Self:
        """A copy, with what only its histogram knows."""
        copy = object.__new__(type(self))
        vars(copy).update(vars(self), **fields)
        vars(copy).pop("_alone", None)
        return copy

    @cached_property
    def _alone(self) -> Guard:
        """An empty histogram of this axis, through which the library is asked about it."""
        return Guard(self._create())

    def _create(self) -> Cells:
        return Cells.create(context_for("serial"), [self._to_library()], sparse=True)

    @cached_property
    def edges(self) -> NDArray[Any]:
        """The bins' edges. Bin i is edges[i] <= x < edges[i + 1]; see `closed` for the last."""
        cells = self._create()
        return read_edges(cells.describe_axis(0).axis)

    @property
    def centers(self) -> NDArray[Any]:
        centers: NDArray[Any] = self.edges[:-1] / 2 + self.edges[1:] / 2
        return centers

    @property
    def widths(self) -> NDArray[Any]:
        return np.diff(self.edges)

    @property
    def size(self) -> int:
        return len(self)

    def index(self, value: Any) -> Any:
        """The bin that a fill gives a value, or each of many: -1 below, and len(self) above."""
        column = self._column(value)
        found = [np.empty(0, np.int64)]
        # In C order, which a walk in the order of memory need not be.
        line = column if len(column.shape) == 1 else column.changed(np.ravel)
        if line.plain is not None:
            line = line.changed(np.ascontiguousarray)
        with self._alone as cells:
            for (part,) in blocks([line], Pace(context_for("serial"), False)) if line.size else ():
                (coordinate, encoding), bins = encoded(part), np.empty(len(part.values), np.int64)
                c.histogram_locate(
                    cells.pointer,
                    0,
                    column_struct(coordinate),
                    encoding,
                    len(bins),
                    bins.ctypes.data,
                )
                if (bins == c.NO_BIN).any() or (part.absent is not None and part.absent.any()):
                    raise ValueError("a missing value, such as NaN, is in no bin")
                found.append(bins)
        indices = np.concatenate(found).reshape(column.shape)
        return indices if indices.ndim else int(indices)

    def __len__(self) -> int:
        return int(self._described()[1])

    def __getitem__(self, index: int) -> Any:
        index = range(len(self))[operator.index(index)]
        return float(self.edges[index]), float(self.edges[index + 1])

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(len(self)))

    def _spell(self, constructor: str, *arguments: str) -> str:
        keywords = [f"{key}={value!r}" for key, value in self._keywords().items()]
        return f"{constructor}({', '.join([*arguments, *keywords])})"

    def __repr__(self) -> str:
        return self._spell(type(self).__name__, *map(repr, self._arguments()))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments(), {"name": self.name, **self._keywords()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({"label": state["name"]} | state)
        vars(self).pop("_alone", None)


def shared_keywords(described: c.AxisOptions) -> dict[str, Any]:
    """Those that every kind of axis takes, but for `flow`."""
    name, label = _decode_name(described.name), _decode_name(described.label)
    return {"name": name, "label": label, "closed": not described.is_open}
