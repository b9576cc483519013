"""The way to libclhist_io, which is loaded only when a file is saved or opened."""

from __future__ import annotations

import ctypes
import errno
import functools
import os
from ctypes import POINTER, c_char_p, c_uint32, c_void_p
from pathlib import Path
from typing import TypeAlias

from .. import _native
from .handles import Cells, Context

FilePath: TypeAlias = "str | bytes | os.PathLike[str] | os.PathLike[bytes]"

_NAME = "libclhist_io.so.0"
_ERROR_OPEN, _ERROR_FAILED, _ERROR_MEMORY = 2, 4, 5
_DISK_FAULTS = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EISDIR}


def _folders() -> list[Path]:
    """It lies beside libclhist: in a wheel with the extension, and in a checkout one folder up."""
    extension = Path(_native.__file__).parent
    chosen = os.environ.get("CLHIST_LIBRARY")
    folders = [extension] if extension.name == "clhist" else [extension.parent]
    return [Path(chosen).parent, *folders] if chosen else folders


@functools.cache
def _library() -> ctypes.CDLL:
    paths = [folder / _NAME for folder in _folders()]
    try:
        library = ctypes.CDLL(str(next(filter(Path.exists, paths), paths[-1])), use_errno=True)
    except OSError as error:
        raise ImportError(
            f"saving and loading need libclhist_io ({error}); install what it is built with "
            "(apt install g++ pkg-config libutf8proc-dev libfast-float-dev libzip-dev "
            "libjansson-dev) and then clhist again, or in a checkout run `make`"
        ) from error
    library.clhist_io_last_error.restype = c_char_p
    library.clhist_io_save.argtypes = c_void_p, c_uint32, c_char_p
    library.clhist_io_load.argtypes = c_void_p, c_char_p, POINTER(c_void_p), c_void_p
    return library


def _encoded(path: FilePath) -> bytes:
    if b"\0" in (encoded := os.fsencode(path)):
        raise ValueError("a path cannot hold the character NUL")
    return encoded


def _call(name: str, *arguments: object) -> None:
    library = _library()
    ctypes.set_errno(0)
    if status := getattr(library, "clhist_io_" + name)(*arguments):
        code, message = ctypes.get_errno(), library.clhist_io_last_error().decode(errors="replace")
        if status == _ERROR_OPEN or (status == _ERROR_FAILED and code in _DISK_FAULTS):
            raise OSError(code, message)
        raise (MemoryError if status == _ERROR_MEMORY else ValueError)(message)


def save(cells: Cells, path: FilePath) -> None:
    _call("save", cells.pointer, 0, _encoded(path))


def load(context: Context, path: FilePath) -> Cells:
    _call("load", context.pointer, _encoded(path), made := c_void_p(), None)
    return Cells.adopt(made.value or 0)
