"""Makes a + b + c + ..., as in sum(), take time in proportion to the terms.

Where the cells grow in number, copying every partial sum would be quadratic. So a sum that nothing
has used yet hands its cells on to the next. It keeps the terms, and adds them again if it is used.
"""

from __future__ import annotations

from dataclasses import dataclass

from . import library as c
from .guard import Guard
from .handles import Cells

CELLS_OF_AN_EMPTY_TERM = 1000  # about what one takes in memory


def _copy(guard: Guard, sparse: bool) -> Cells:
    with guard as cells:
        return Cells.made_by(c.histogram_convert, cells.pointer, sparse)


def _add(total: Cells, term: Guard) -> Cells:
    with term as cells:
        c.histogram_merge(total.pointer, cells.pointer)
    return total


@dataclass(frozen=True)
class _Terms:
    """The first `count` of `guards`, a list that later sums share and add to."""

    guards: list[Guard]
    count: int
    sparse: bool
    room: int  # the cells of later terms that may be kept, so that they never outweigh the first

    def __call__(self) -> Cells:
        total = _copy(self.guards[0], self.sparse)
        for term in self.guards[1 : self.count]:
            _add(total, term)
        return total


def _unused_sum(cells: Cells, terms: _Terms) -> Guard:
    guard = Guard(cells)
    guard.remake = terms
    return guard


def add(left: Guard, right: Guard, sparse: bool, right_is_sparse: bool) -> Guard:
    """Both keep their contents."""
    term = Guard(_copy(right, right_is_sparse)) if left.remake else None
    with left.lock:
        terms = left.remake
        if term and isinstance(terms, _Terms) and left.can_give_cells:
            if terms.room > 0:
                total = left.give_cells(terms)
            else:
                terms = _Terms([Guard(left.cells)], 1, sparse, left.cells.size())
                left.give_cells(terms)
                total = terms()
            room = terms.room - term.cells.size() - CELLS_OF_AN_EMPTY_TERM
            terms.guards.append(term)
            return _unused_sum(
                _add(total, term), _Terms(terms.guards, terms.count + 1, sparse, room)
            )
    # With no room, these terms are replaced before they could be needed.
    return _unused_sum(_add(_copy(left, sparse), right), _Terms([], 0, sparse, 0))
