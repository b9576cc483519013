"""The way to libclhist. Importing this loads the library and the extension."""

import ctypes
import importlib
import os
import sys
from pathlib import Path


def _load() -> ctypes.CDLL:
    package = Path(__file__).resolve().parents[1]
    if package.match("src/python/clhist"):  # a checkout, where make builds the extension
        build = package.parents[2] / os.environ.get("CLHIST_BUILD", "build")
        sys.modules["clhist"].__path__.append(str(build / "python"))
    try:
        if chosen := os.environ.get("CLHIST_LIBRARY"):
            ctypes.CDLL(chosen)  # the extension then binds to it, and not to the copy beside it
        # Through the extension, so that both are sure to call one copy of the library.
        return ctypes.CDLL(importlib.import_module("clhist._native").__file__)
    except (OSError, ImportError) as error:
        raise ImportError(
            f"cannot load clhist's compiled parts ({error}); install the package with pip, "
            "or in a checkout run `make extension`"
        ) from error


LIBRARY = _load()
