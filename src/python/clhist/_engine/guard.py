"""Lets threads share a histogram, and keeps a half-finished change from being read."""

from __future__ import annotations

import os
import threading
import weakref

from .handles import Cells


class Guard:
    """`with guard as cells` gives one thread the cells, unless they are damaged."""

    def __init__(self, cells: Cells) -> None:
        self.cells = cells
        self.lock = threading.RLock()
        self.forked_in_use = False
        _guards.add(self)

    def __enter__(self) -> Cells:
        self.lock.acquire()
        if self.forked_in_use or self.cells.rows_to_follow:
            self.lock.release()
            raise RuntimeError(FORKED_IN_USE if self.forked_in_use else STOPPED)
        return self.cells

    def __exit__(self, *_exception: object) -> None:
        self.lock.release()

    def reset(self) -> None:
        with self.lock:
            if self.forked_in_use:
                raise RuntimeError(FORKED_IN_USE)
            self.cells.reset()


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
