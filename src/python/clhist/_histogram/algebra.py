"""Adding, subtracting, scaling and dividing histograms."""

from __future__ import annotations

import contextlib
import numbers
import operator
import warnings
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from .._engine import library as c
from .._engine import running_sum
from .._engine.handles import Cells
from .base import Stored

if TYPE_CHECKING:
    from typing_extensions import Self

_OPERATORS: dict[np.ufunc, Any] = {
    np.add: operator.add,
    np.subtract: operator.sub,
    np.multiply: operator.mul,
    np.divide: operator.truediv,
}


def _is_numpy_scalar(item: object) -> bool:
    return (
        isinstance(item, (np.generic, np.ndarray)) and not item.ndim and item.dtype.kind in "biuf"
    )


def _as_python(item: Any) -> Any:
    if not _is_numpy_scalar(item):
        return item
    return float(item) if item.dtype.kind == "f" else item.item()


def _warn_of_names(left: Stored, right: Stored) -> None:
    """Before any change, so that a warning made into an error leaves the cells alone."""
    names = [[axis.name for axis in it._known_axes] for it in (left, right)]
    differ = any(a and b and a.casefold() != b.casefold() for a, b in zip(*names))
    if differ and len(names[0]) == len(names[1]):
        warnings.warn(
            f"combining axes named {names[1]} with axes named {names[0]}: they are matched by "
            "position, and project() puts them in another order",
            RuntimeWarning,
            stacklevel=4,
        )


@contextlib.contextmanager
def _both(left: Stored, right: Stored) -> Iterator[None]:
    # One order for all threads, so that a += b and b += a cannot wait for each other.
    first, second = sorted([left._guard, right._guard], key=id)
    with first, second:
        yield


class Algebra(Stored):
    def _merges_with(self, other: Stored) -> bool:
        """Counts and sums that are kept in different ways are added as float64 instead."""
        if self._options["statistic"] or other._options["statistic"]:
            return True
        return all(
            self._options[it] == other._options[it] for it in ("weighted", "variance", "exact")
        )

    def _merge(self, other: Stored) -> Self:
        _warn_of_names(self, other)
        added = other.copy() if other is self else other
        with _both(self, added):
            self._sample_kinds |= added._sample_kinds
            self._may_have_grown = self._has_labels
            c.histogram_merge(self._guard.cells.pointer, added._guard.cells.pointer)
        return self

    def _merged(self, other: Stored) -> Self:
        _warn_of_names(self, other)
        forms = self._options["sparse"], other._options["sparse"]
        guard = running_sum.add(self._guard, other._guard, *forms)
        result = object.__new__(type(self))
        vars(result).update(vars(self), _guard=guard, _may_have_grown=self._has_labels)
        result._sample_kinds = set("fiub")
        return result

    def _calculate(self, operation: int, other: Any, in_place: bool = False) -> Self:
        """`other` is a histogram or, to multiply or divide, a number."""
        other = _as_python(other)
        if isinstance(other, Stored):
            _warn_of_names(self, other)
            with _both(self, other):
                return self._take(
                    in_place, c.histogram_calculate, operation, other._guard.cells.pointer
                )
        if not isinstance(other, numbers.Real) or operation not in (c.MULTIPLY, c.DIVIDE):
            return NotImplemented  # type: ignore[no-any-return]
        if operation == c.DIVIDE and other == 0:
            raise ZeroDivisionError("a histogram cannot be divided by zero")
        factors = (float(other), 1.0) if operation == c.MULTIPLY else (1.0, float(other))
        return self._take(in_place, c.histogram_scale, *factors)

    def _take(self, in_place: bool, create: Any, *arguments: Any) -> Self:
        if not in_place:
            return self._derive(create, *arguments)
        with self._guard as cells:
            self._guard.cells = Cells.made_by(create, cells.pointer, *arguments)
            self._take_description(self._guard.cells)
        return self

    def __add__(self, other: Stored) -> Self:
        if isinstance(other, Stored) and self._merges_with(other):
            may_grow = self._options["sparse"] or self._has_labels
            return self._merged(other) if may_grow else self.copy()._merge(other)
        return self._calculate(c.ADD, other)

    def __iadd__(self, other: Stored) -> Self:
        if isinstance(other, Stored) and self._merges_with(other):
            return self._merge(other)
        return self._calculate(c.ADD, other, in_place=True)

    def __radd__(self, other: int) -> Self:
        """Lets sum() start from 0."""
        return self.copy() if isinstance(other, int) and other == 0 else NotImplemented

    def __sub__(self, other: Stored) -> Self:
        return self._calculate(c.SUBTRACT, other)

    def __isub__(self, other: Stored) -> Self:
        return self._calculate(c.SUBTRACT, other, in_place=True)

    def __mul__(self, other: Stored | float) -> Self:
        return self._calculate(c.MULTIPLY, other)

    def __rmul__(self, other: float) -> Self:
        return self._calculate(c.MULTIPLY, other)

    def __imul__(self, other: Stored | float) -> Self:
        return self._calculate(c.MULTIPLY, other, in_place=True)

    def __truediv__(self, other: Stored | float) -> Self:
        return self._calculate(c.DIVIDE, other)

    def __itruediv__(self, other: Stored | float) -> Self:
        return self._calculate(c.DIVIDE, other, in_place=True)

    def __neg__(self) -> Self:
        return self * -1

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **keywords: Any) -> Any:
        """NumPy's scalars act as Python's do. To all else of NumPy a histogram is its values."""
        is_operator = ufunc in _OPERATORS and method == "__call__" and not keywords
        if is_operator and any(map(_is_numpy_scalar, inputs)):
            return _OPERATORS[ufunc](*map(_as_python, inputs))
        if any(isinstance(it, Stored) for it in (*keywords.get("out", ()), keywords.get("where"))):
            return NotImplemented
        arrays = [np.asarray(it) if isinstance(it, Stored) else it for it in inputs]
        return getattr(ufunc, method)(*arrays, **keywords)
