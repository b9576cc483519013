"""Each GPU's context, and the arrays that its work has yet to read."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterable
from ctypes import c_uint64
from typing import TYPE_CHECKING

from .._engine.handles import Context
from . import library as cuda

if TYPE_CHECKING:
    from .views import View

HOLD_SECONDS = 0.05
MOST_HELD_BYTES = 1 << 30  # of earlier calls; past this, a call with new arrays waits


class Card:
    """A fill only enqueues, and a framework reuses an array's memory as soon as it is dropped. So
    the arrays are held here. Soon after, a thread waits for the work and lets them go."""

    def __init__(self, number: int) -> None:
        self.context = Context(cuda.context_create, number, None)
        self._lock = threading.Lock()
        self._held: dict[int, View] = {}
        self._held_bytes = 0
        self._is_watched = False

    def hold(self, views: Iterable[View]) -> None:
        """Follows the enqueuing of work on these."""
        with self._lock:
            earlier_bytes, needs_watcher = self._held_bytes, not self._is_watched
            self._is_watched = True
            for view in views:
                if id(view.array) not in self._held:
                    self._held[id(view.array)] = view
                    self._held_bytes += view.size * view.type.size
            is_too_much = self._held_bytes > earlier_bytes > MOST_HELD_BYTES
        if needs_watcher:
            try:
                threading.Timer(HOLD_SECONDS, self._watch).start()
            except RuntimeError:  # the interpreter is ending
                self._watch()
        if is_too_much:
            self.wait()

    def _watch(self) -> None:
        self._is_watched = False
        self.wait()

    def wait(self) -> None:
        """For all the work so far."""
        with self._lock:
            held, self._held, self._held_bytes = self._held, {}, 0
        cuda.context_wait(self.context.pointer)
        held.clear()

    def release_memory(self) -> int:
        self.wait()
        cuda.release_scratch(self.context.pointer, released := c_uint64())
        return released.value


_cards: dict[int, Card] = {}
os.register_at_fork(after_in_child=_cards.clear)


def card_for(number: int) -> Card:
    # Threads that race here may each open one; all then use the first that was stored.
    return _cards.get(number) or _cards.setdefault(number, Card(number))


def release_gpu_memory() -> int:
    """Gives the scratch memory that calls on GPU arrays have left back to CUDA.

    It waits for their work, and returns the number of bytes. Live histograms keep their cells.
    """
    return sum(card.release_memory() for card in list(_cards.values()))
