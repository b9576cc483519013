"""What every part of a Histogram works on: its cells in the library, its options and its axes."""

from __future__ import annotations

from operator import itemgetter
from typing import TYPE_CHECKING, Any

from .._axes import Axes, Axis, Category, Distinct, Time, axes_as_given, axes_of
from .._axes.base import encode_name
from .._devices import DeviceChoice, context_for
from .._engine import library as c
from .._engine import version1
from .._engine.guard import Guard
from .._engine.handles import Cells, Context

if TYPE_CHECKING:
    from typing_extensions import Self

PICKLE_VERSION = 2
_FLAGS = ("weighted", "variance", "exact", "flow", "sparse")
_flags_for_cells = itemgetter("weighted", "exact", "variance", "flow", "sparse")

Options = dict[str, Any]  # the flags and "statistic"


def create_cells(
    context: Context, axes: tuple[Axis, ...], options: Options, method: str | None = None
) -> Cells:
    flags = {flag: bool(options.get(flag)) for flag in _FLAGS}
    statistic = c.STATISTICS.index(options.get("statistic"))
    if not isinstance(method, (str, type(None))):
        raise TypeError(f"method must be a name, not {method!r}")
    name = None if method is None else method.encode()
    described = [axis._to_library() for axis in axes]
    return Cells.create(context, described, statistic=statistic, method=name, **flags)


class Stored:
    _device: DeviceChoice = None  # as it was asked for, which other processes can ask again
    # As they are for plain axes.
    _method: str | None = None
    _may_have_grown = _distinct = _has_labels = False
    _has_number_bins = True

    def _adopt(self, context: Context, cells: Cells) -> None:
        self._own(context, cells)
        self._take_description(cells)

    def _own(self, context: Context, cells: Cells) -> None:
        self._context: Context = context
        self._guard = Guard(cells)
        self._sample_kinds = set("fiub")  # of the dtypes that its rows may have had

    def _create_plain(self, context: Context, axes: tuple[Axis, ...], options: Options) -> None:
        """The library keeps such axes and options as they are given, so it need not be asked."""
        flags: tuple[bool, bool, bool, bool, bool] = _flags_for_cells(options)
        statistic = c.STATISTICS.index(options["statistic"])
        described = [(*axis._described(), encode_name(axis.name)) for axis in axes]
        self._own(context, Cells(context.pointer, described, *flags, statistic))
        self._options, self._known_axes = options, axes_as_given(axes, options["flow"])

    def _take_description(self, cells: Cells) -> None:
        described, axes = cells.outline()
        self._options = {flag: getattr(described, flag) for flag in _FLAGS}
        self._options["statistic"] = c.STATISTICS[described.statistic]
        if self._options["statistic"] == "percentile":
            self._options["percentile"] = described.percentile
        self._method = described.method and described.method.decode()
        # Reading many labels takes long, so those that a fill adds wait until they are asked for.
        self._known_axes, self._may_have_grown = axes_of(axes), False
        self._distinct = isinstance(self._known_axes[0], Distinct)
        self._has_labels = any(isinstance(axis, Category) for axis in self._known_axes)
        self._has_number_bins = not any(
            isinstance(axis, (Category, Distinct, Time)) for axis in self._known_axes
        )

    @classmethod
    def _of(cls, context: Context, cells: Cells, device: DeviceChoice = None) -> Self:
        result = object.__new__(cls)
        result._adopt(context, cells)
        result._device = device
        return result

    def _derive(self, create: Any, *arguments: Any) -> Self:
        with self._guard as cells:
            derived = Cells.made_by(create, cells.pointer, *arguments)
        return self._of(self._context, derived, self._device)

    @property
    def _axes(self) -> Axes:
        with self._guard.lock:
            if self._may_have_grown:
                self._known_axes = axes_of(self._guard.cells.outline()[1])
                self._may_have_grown = False
            return self._known_axes

    @property
    def _counts_rows(self) -> bool:
        return not self._options["weighted"] and not self._options["statistic"]

    @property
    def _has_variances(self) -> bool:
        return self._counts_rows or self._options["variance"]

    @property
    def _stored_shape(self) -> list[int]:
        return [len(axis) + 2 * axis.traits.overflow for axis in self._axes]

    def reset(self) -> Self:
        """Empties the cells and the totals, and returns this histogram."""
        self._guard.reset()
        return self

    def copy(self) -> Self:
        return self._derive(c.histogram_convert, self._options["sparse"])

    def to_dense(self) -> Self:
        return self._derive(c.histogram_convert, False)

    def to_sparse(self) -> Self:
        return self._derive(c.histogram_convert, True)

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __repr__(self) -> str:
        options = [f"{name}={value!r}" for name, value in self._options.items() if value]
        return f"Histogram({', '.join([*map(repr, self._axes), *options])})"

    def __getstate__(self) -> dict[str, Any]:
        """Leaves out the device and the method, which the reader may not have."""
        with self._guard as cells:
            return {"version": PICKLE_VERSION, "bytes": cells.serialize()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["version"] > PICKLE_VERSION:
            raise ValueError("this histogram was pickled by a later version of clhist")
        context = context_for(None)
        if state["version"] == 1:
            cells = create_cells(context, state["axes"], state["options"])
            version1.import_cells(cells, state)
        else:
            cells = Cells.deserialize(context, state["bytes"])
        self._adopt(context, cells)
