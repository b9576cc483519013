"""The extension in src/python/native. A context is given by its address."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from typing_extensions import Self

# As clhist_axis_options: kind, bins, lo, hi and, if wanted, float64 edges or None, and a name.
AxisTuple: TypeAlias = tuple[Any, ...]
# As clhist_column: an address on the GPU, a type and a stride.
GpuColumn: TypeAlias = tuple[int, int, int]

class DeviceError(RuntimeError): ...
class UnsupportedError(DeviceError): ...

class Cells:
    def __new__(
        cls,
        context: int,
        axes: list[AxisTuple],
        weighted: bool = False,
        exact: bool = False,
        variance: bool = False,
        flow: bool = False,
        sparse: bool = False,
        statistic: int = 0,
        method: str | None = None,
    ) -> Self: ...
    @classmethod
    def adopt(cls, pointer: int, /) -> Self: ...
    @property
    def pointer(self) -> int: ...
    @property
    def rows_to_follow(self) -> int:
        """As the latest fill gave it. Between a user's calls, all but 0 means that one stopped."""
    def fill(
        self,
        coordinates: list[NDArray[Any]],
        weights: NDArray[Any] | None = None,
        values: NDArray[Any] | None = None,
        mask: NDArray[Any] | None = None,
        absent: NDArray[Any] | None = None,
        rows_to_follow: int = 0,
        /,
    ) -> bool:
        """False, with nothing done, unless the library can read every array where it lies."""
    def move_to_gpu(self, context: int, /) -> None: ...
    def fill_from_gpu(
        self,
        stream: int,
        rows: int,
        rows_to_follow: int,
        coordinates: list[GpuColumn],
        weights: GpuColumn | None,
        values: GpuColumn | None,
        mask: GpuColumn | None,
        across: tuple[int, int, int] = (0, 0, 0),  # as clhist_across
        /,
    ) -> None: ...
    def read_to_gpu(
        self, stream: int, what: str, address: int, capacity: int, number: int = 0, type: int = 0, /
    ) -> None:
        """`number` is the flags of "counts", "values" and "variances", or the axis of "edges"."""
    def fill_batch(self, address: int, /) -> None:
        """Fills from the clhist_batch at this address."""
    def reset(self) -> None: ...
    def counts(self, flags: int = 0, /) -> NDArray[np.int64]: ...
    def values(self, flags: int = 0, /) -> NDArray[np.float64]: ...
    def variances(self, flags: int = 0, /) -> NDArray[np.float64]: ...

def bincount(
    context: int, samples: NDArray[Any], weights: NDArray[Any] | None, least_bins: int, /
) -> NDArray[Any] | None:
    """Of integers. None as Cells.fill() gives False, or if a sample is negative or too large."""

def check(status: int, /) -> None:
    """Raises the exception for a clhist_status, with this thread's latest message."""

def default_device() -> str:
    """$CLHIST_DEVICE, else "auto", in a tenth of the time that os.environ takes."""

def extremes(context: int, samples: NDArray[Any], /) -> tuple[int, float, float] | None:
    """The count, least and greatest of the finite samples. None as Cells.fill() gives False."""

def extremes_on_gpu(
    context: int, stream: int, rows: int, runs: list[GpuColumn], /
) -> tuple[int, float, float]:
    """As extremes(), of several columns that each have this many rows."""

def space_evenly(edges: NDArray[Any], lo: float, hi: float, in_float32: bool, /) -> bool:
    """Writes numpy.linspace(lo, hi) into float32 or float64 edges. False if they do not rise."""
