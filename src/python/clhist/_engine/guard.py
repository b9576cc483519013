"""Lets threads share a histogram, and keeps a half-finished change from being read."""

from __future__ import annotations

import os
import threading
import weakref
from collections.abc import Callable

from .handles import Cells


class Guard:
    """`with guard as cells` gives one thread the cells, unless they are damaged."""

    # Makes the same cells again. It is forgotten once they are used, since that may change them.
    remake: Callable[[], Cells] | None = None

    def __init__(self, cells: Cells) -> None:
        self.cells = cells
        self.lock = threading.RLock()
        self.forked_in_use = False
        _guards.add(self)

    def __getattr__(self, name: str) -> Cells:
        """Python comes here for the cells only after they were given away."""
        if name != "cells" or self.remake is None:
            raise AttributeError(name)
        self.cells, self.remake = self.remake(), None
        return self.cells

    @property
    def can_give_cells(self) -> bool:
        return "cells" in vars(self) and not self.forked_in_use

    def give_cells(self, remake: Callable[[], Cells]) -> Cells:
        """The caller holds the lock."""
        self.remake = remake
        cells: Cells = vars(self).pop("cells")
        return cells

    def __enter__(self) -> Cells:
        self.lock.acquire()
        try:
            if self.forked_in_use or self.cells.rows_to_follow:
                raise RuntimeError(FORKED_IN_USE if self.forked_in_use else STOPPED)
        except BaseException:
            self.lock.release()
            raise
        self.remake = None
        return self.cells

    def __exit__(self, *_exception: object) -> None:
        self.lock.release()

    def reset(self) -> None:
        with self.lock:
            if self.forked_in_use:
                raise RuntimeError(FORKED_IN_USE)
            self.cells.reset()
            self.remake = None


def _after_fork() -> None:
    # A thread that held a lock does not exist in the child, and would never release it.
    for guard in _guards:
        if guard.lock.acquire(blocking=False):
            guard.lock.release()
        else:
            guard.lock = threading.RLock()
            guard.forked_in_use = True


STOPPED = "a fill stopped part way; reset() the histogram"
FORKED_IN_USE = "another thread was using this histogram when the process forked; make a new one"
_guards: weakref.WeakSet[Guard] = weakref.WeakSet()
os.register_at_fork(after_in_child=_after_fork)
