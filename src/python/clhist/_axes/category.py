"""An axis of labels."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from .._arrays import sources, text
from .._arrays.chunks import Column
from .._engine import library as c
from .base import Axis, Traits

if TYPE_CHECKING:
    from typing_extensions import Self

LABELS_SHOWN = 20


class Category(Axis):
    """A bin for each string, integer or bool.

    It grows if no labels are given, or with `grow=True`; otherwise any other value is outside.
    Given labels come first, in their order, and then the grown ones, sorted.
    """

    _KIND = c.AXIS_CATEGORY
    grow: bool
    _labels: tuple[Any, ...]
    _added: int  # how many of the labels, at the end, were not given
    _label_type: int

    def __init__(
        self,
        labels: Iterable[Any] = (),
        grow: bool | None = None,
        *,
        name: str = "",
        label: str = "",
        flow: bool | None = None,
        closed: bool = True,
    ) -> None:
        """`closed` changes nothing here, where no value lies on an edge."""
        super().__init__(name=name, label=label, flow=flow)
        if isinstance(labels, (str, bytes)):
            raise TypeError(f"labels must be a list, such as [{labels!r}]")
        given = [item.as_py() if hasattr(item, "as_py") else item for item in labels]
        if any(map(text.is_null, given)):
            raise ValueError("a null cannot be a label: a row with one is missing")
        grows = not given if grow is None else bool(grow)
        vars(self).update(_labels=given, _added=0, _label_type=0, grow=grows)
        cells = self._create()
        self._adopt(cells.describe_axis(0).category)

    def _adopt(self, described: c.CategoryAxis) -> None:
        vars(self).update(
            _labels=tuple(text.read(described.labels)),
            _added=described.added,
            _label_type=described.labels.type,
            grow=described.grows,
            traits=Traits(discrete=True),
        )

    @classmethod
    def _from_library(cls, described: c.AxisOptions, **keywords: Any) -> Self:
        axis = object.__new__(cls)
        Axis.__init__(axis, name=keywords["name"], label=keywords["label"], flow=keywords["flow"])
        axis._adopt(described.category)
        return axis

    def _describe(self, options: c.AxisOptions) -> None:
        labels = list(self._labels)
        if not labels:
            options.owner = c.Encoding(c.Labels(self._label_type))
        elif isinstance(labels[0], (str, bytes)):
            options.owner = text.of_strings(labels)
        elif (numbers := text.numbers_of(labels)).dtype in c.TYPE_CODES and numbers.ndim == 1:
            options.owner = text.of_numbers(numbers)
        else:
            raise TypeError(f"labels must be strings, integers or bools, not {labels[0]!r:.60}")
        options.axis.kind = self._KIND
        options.category = c.CategoryAxis(options.owner.dictionary, self._added, self.grow)

    def _column(self, given: Any) -> Column:
        return sources.labels(given)

    @property
    def labels(self) -> list[Any]:
        return list(self._labels)

    def index(self, value: Any) -> Any:
        """The bin of a label, or of each of many. A label that the axis lacks is a KeyError."""
        indices = super().index(value)
        if len(lacking := np.flatnonzero(np.equal(indices, len(self)))):
            label = np.asarray(value, object).flat[lacking[0]]
            raise KeyError(f"{label!r} is not a label of {self!r}")
        return indices

    def __len__(self) -> int:
        return len(self._labels)

    def __getitem__(self, index: int) -> Any:
        return self._labels[operator.index(index)]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._labels)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Category) and self._labels == other._labels

    def __hash__(self) -> int:
        return hash(self._labels)

    def __repr__(self) -> str:
        shown = [*map(repr, self._labels[:LABELS_SHOWN]), *["..."] * (len(self) > LABELS_SHOWN)]
        arguments = [f"[{', '.join(shown)}]"] if shown else []
        if self.grow == bool(shown):
            arguments.append(f"grow={self.grow}")
        return self._spell("Category", *arguments)

    def __reduce__(self) -> tuple[Any, ...]:
        state = {"name": self.name, "_added": self._added, "_label_type": self._label_type}
        return type(self), (self._labels, self.grow), state | self._keywords()
