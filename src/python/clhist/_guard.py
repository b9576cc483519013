"""Lets threads share a histogram, and keeps a half-finished change from being read."""

from __future__ import annotations

import os
import threading
import weakref

from ._handles import Cells


class Guard:
    """`with guard as cells` gives one thread the cells, unless they are damaged."""

    def __init__(self, cells: Cells) -> None:
        self.cells = cells
        self.lock = threading.RLock()
        self.damage: str | None = None
        _guards.add(self)

    def __enter__(self) -> Cells:
        self.lock.acquire()
        if damage := self.damage:
            self.lock.release()
            raise RuntimeError(damage)
        return self.cells

    def __exit__(self, *_exception: object) -> None:
        self.lock.release()


def _after_fork() -> None:
    # A thread that held a lock does not exist in the child, and would never release it.
    for guard in _guards:
        if guard.lock.acquire(blocking=False):
            guard.lock.release()
        else:
            guard.lock = threading.RLock()
            guard.damage = FORKED_IN_USE


FORKED_IN_USE = "another thread was using this histogram when the process forked; make a new one"
_guards: weakref.WeakSet[Guard] = weakref.WeakSet()
os.register_at_fork(after_in_child=_after_fork)
