"""Runs work in a process that has not used clhist, and that finds no kernel already built."""

from __future__ import annotations

import multiprocessing
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing.connection import Connection
from typing import Any

# clhist, Mesa and Intel's GPU driver keep theirs under the first.
CACHE_VARIABLES = "XDG_CACHE_HOME", "POCL_CACHE_DIR", "CUDA_CACHE_PATH"


@contextmanager
def empty_caches() -> Iterator[dict[str, str]]:
    """Additions to a process's environment."""
    with tempfile.TemporaryDirectory(prefix="clhist-bench-") as folder:
        yield dict.fromkeys(CACHE_VARIABLES, folder)


def _answer(pipe: Connection, environment: dict[str, str], work: Any, *arguments: Any) -> None:
    os.environ.update(environment)
    try:
        pipe.send(work(*arguments))
    except Exception as error:
        pipe.send(error)


def in_new_interpreter(work: Callable[..., Any], *arguments: Any) -> Any:
    """Slow to start, but free of a fork's milliseconds of copying the pages that Python touches."""
    return _run(multiprocessing.get_context("spawn"), False, work, *arguments)


def in_new_process(work: Callable[..., Any], *arguments: Any, cached: bool = False) -> Any:
    """A fork, which shares the samples. The caller must be an isolated row that never fills."""
    return _run(multiprocessing.get_context("fork"), cached, work, *arguments)


def _run(processes: Any, cached: bool, work: Callable[..., Any], *arguments: Any) -> Any:
    receiver, sender = processes.Pipe(duplex=False)
    with empty_caches() as environment:
        child = processes.Process(
            target=_answer, args=(sender, {} if cached else environment, work, *arguments)
        )
        child.start()
        sender.close()
        result = receiver.recv()
        child.join()
    if isinstance(result, Exception):
        raise result
    return result
