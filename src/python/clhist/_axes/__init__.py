"""The axes of a Histogram."""

from __future__ import annotations

from typing import Any, SupportsIndex, overload

from numpy.lib.array_utils import normalize_axis_index

from .._engine import library as c
from .base import Axis, Traits, shared_keywords
from .category import Category
from .numeric import Distinct, Edges, Integer, Log, Regular
from .time import Time

__all__ = ["Axes", "Axis", "Category", "Distinct", "Edges", "Integer", "Log", "Regular", "Time"]

_KINDS: dict[int, type[Axis]] = {
    it._KIND: it for it in (Regular, Log, Integer, Edges, Distinct, Category, Time)
}
_PLAIN_KINDS = {Regular, Log, Integer, Edges}
_PLAIN_TRAITS = {flow: Traits(underflow=flow, overflow=flow) for flow in (False, True)}


def is_plain(axis: Axis) -> bool:
    """Whether it is only bins of numbers and a name."""
    has_defaults = axis.flow is None and axis.closed and axis.label is axis.name
    return has_defaults and type(axis) in _PLAIN_KINDS and type(axis.name) is str


class Axes(tuple[Axis, ...]):
    """A histogram's axes, by position or by name."""

    __slots__ = ()

    @property
    def name(self) -> tuple[str, ...]:
        return tuple(axis.name for axis in self)

    @property
    def label(self) -> tuple[str, ...]:
        return tuple(axis.label for axis in self)

    def position(self, axis: SupportsIndex | str) -> int:
        """The number of an axis that is given by its name, or by a number that may be negative."""
        if not isinstance(axis, str):
            return int(normalize_axis_index(axis.__index__(), len(self)))
        if self.name.count(axis) != 1:
            raise UnknownAxis(f"{axis!r} is not the name of one axis; the names are {[*self.name]}")
        return self.name.index(axis)

    @overload
    def __getitem__(self, key: SupportsIndex | str, /) -> Axis: ...
    @overload
    def __getitem__(self, key: slice, /) -> tuple[Axis, ...]: ...
    def __getitem__(self, key: Any, /) -> Any:
        return super().__getitem__(self.position(key) if isinstance(key, str) else key)


def axes_of(described: list[c.AxisOptions]) -> Axes:
    flows = [it.flow == c.FLOW_ON for it in described]
    # Where Histogram(flow=...) can say it all, the axes say nothing, and so suit any histogram.
    is_usual = all(
        flow == (any(flows) and not it.category.grows) for it, flow in zip(described, flows)
    )
    axes = []
    for it, flow in zip(described, flows):
        keywords = shared_keywords(it) | {"flow": None if is_usual else flow}
        axis = _KINDS[it.axis.kind]._from_library(it, **keywords)
        vars(axis)["traits"] = Traits(False, axis.traits.discrete, flow, flow)
        axes.append(axis)
    return Axes(axes)


def axes_as_given(plain: tuple[Axis, ...], flow: bool) -> Axes:
    traits = _PLAIN_TRAITS[flow]
    return Axes([axis._with(traits=traits) for axis in plain])


class UnknownAxis(ValueError, KeyError):
    """A name is an argument to some calls, and a key to others."""

    __str__ = ValueError.__str__
