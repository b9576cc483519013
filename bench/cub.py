"""Builds and calls cub.cu. `python3 -m bench.cub sm_90` builds it ahead, for another machine."""

from __future__ import annotations

import ctypes
import hashlib
import shutil
import subprocess
import sys
import weakref
from ctypes import POINTER, c_char_p, c_double, c_int, c_size_t, c_void_p
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import ROOT

SOURCE = Path(__file__).with_name("cub.cu")
BYTES, EVEN_F32, EVEN_F64, EDGES_F32 = range(4)


def _check(message: bytes | None) -> None:
    if message:
        raise RuntimeError(message.decode())


class Cub:
    def __init__(self, build: Path) -> None:
        # Named by its source, so that a copy from another machine is never stale.
        digest = hashlib.sha256(SOURCE.read_bytes()).hexdigest()[:12]
        self.path = build.resolve() / "bench" / f"cub-{digest}.so"
        self._unfinished = self.path.with_suffix(".partial")
        self._compiler: subprocess.Popen[bytes] | None = None

    def start_build(self, architecture: str = "native") -> None:
        """Compiling takes a while, so it goes on while the data are made."""
        if self._compiler or self.path.exists() or not shutil.which("nvcc"):
            return
        self.path.parent.mkdir(parents=True, exist_ok=True)
        flags = ["-O3", "-std=c++17", f"-arch={architecture}", "-shared", "-Xcompiler", "-fPIC"]
        self._compiler = subprocess.Popen(["nvcc", *flags, SOURCE, "-o", self._unfinished])

    @cached_property
    def library(self) -> ctypes.CDLL | None:
        if self._compiler and self._compiler.wait() == 0:
            self._unfinished.rename(self.path)
        if not self.path.exists():
            return None
        library = ctypes.CDLL(str(self.path))
        samples, axis = (c_void_p, c_size_t, c_int), (c_int, c_double, c_double, c_void_p)
        library.peer_create.argtypes = [c_int, *samples, *axis, POINTER(c_void_p)]
        library.peer_read.argtypes = [c_void_p, c_void_p]
        for function in (library.peer_create, library.peer_run, library.peer_read):
            function.restype = c_char_p
        return library


class CubHistogram:
    """Calling it counts and waits."""

    def __init__(
        self, library: ctypes.CDLL, samples: Any, dtype: str, edges: NDArray[Any], even: bool
    ) -> None:
        kinds = {"uint8": BYTES, "float32": EVEN_F32 if even else EDGES_F32, "float64": EVEN_F64}
        address = samples.data_ptr() if hasattr(samples, "data_ptr") else samples.ctypes.data
        size = len(samples) * np.dtype(dtype).itemsize
        levels = edges.astype(np.float32)
        self._library, self._bins, self._problem = library, len(edges) - 1, c_void_p()
        axis = self._bins, float(edges[0]), float(edges[-1]), levels.ctypes.data
        message = library.peer_create(
            kinds[dtype], address, size, len(samples), *axis, self._problem
        )
        weakref.finalize(self, library.peer_destroy, self._problem)
        _check(message)

    def __call__(self) -> CubHistogram:
        _check(self._library.peer_run(self._problem))
        return self

    def get(self) -> NDArray[np.uint32]:
        counts = np.empty(self._bins, np.uint32)
        _check(self._library.peer_read(self._problem, counts.ctypes.data))
        return counts


if __name__ == "__main__":
    cub = Cub(ROOT / "build")
    cub.start_build(*sys.argv[1:])
    if not cub.library:
        sys.exit("nvcc is missing, or it failed")
    print(cub.path)
