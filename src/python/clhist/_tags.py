"""The tags of UHI indexing. Those of uhi, hist and boost-histogram work as well."""

from __future__ import annotations

import operator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from typing_extensions import Self


@dataclass(frozen=True)
class _Place:
    value: Any
    offset: int = 0

    def __add__(self, bins: int) -> Self:
        return replace(self, offset=self.offset + operator.index(bins))

    def __sub__(self, bins: int) -> Self:
        return self + -operator.index(bins)


class loc(_Place):
    """The bin that holds a value. Add or subtract a number of bins for its neighbours."""

    def __call__(self, axis: Any) -> int:
        return int(axis.index(self.value)) + self.offset


class _FlowCell(_Place):
    def __call__(self, axis: Any) -> int:
        return (len(axis) if self.value == "overflow" else -1) + self.offset

    def __repr__(self) -> str:
        return f"{self.value}{self.offset:+}" if self.offset else str(self.value)


@dataclass(frozen=True)
class rebin:
    """As the step of a slice: joins this many neighbouring bins."""

    factor: int


underflow, overflow = _FlowCell("underflow"), _FlowCell("overflow")
