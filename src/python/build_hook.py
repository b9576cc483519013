"""Builds the libraries and the extension with the project's Makefile, for the wheel."""

from __future__ import annotations

import os
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_WITHOUT_FILES = (
    "clhist is built without save() and load(), which need a C++ compiler, pkg-config and the "
    "headers of utf8proc, fast_float, libzip and Jansson (on Debian and Ubuntu: apt install g++ "
    "pkg-config libutf8proc-dev libfast-float-dev libzip-dev libjansson-dev)"
)


def _make(root: str, build: Path, *arguments: str) -> None:
    # A make that started pip must not pass its own settings on.
    environment = {name: value for name, value in os.environ.items() if name != "MAKEFLAGS"}
    environment.setdefault("CFLAGS", "-O2")
    environment.setdefault("CXXFLAGS", "-O2")
    settings = [f"BUILD={build}", f"PYTHON={sys.executable}"]
    command = ["make", "--silent", f"-j{os.cpu_count() or 1}", *settings, *arguments]
    subprocess.run(command, cwd=root, env=environment, check=True)


def _build(root: str, build: Path) -> list[Path]:
    """The compiled files of the package."""
    try:
        _make(root, build, "PARTS=library python", "extension")
    except (OSError, subprocess.CalledProcessError) as error:
        raise RuntimeError(
            "cannot build clhist, which needs make, a C compiler, and the headers of OpenCL and "
            "Python (on Debian and Ubuntu: apt install build-essential opencl-headers python3-dev)"
        ) from error
    files = [build / "libclhist.so.0", *build.glob("python/*.so")]
    try:
        _make(root, build, "PARTS=library features saved", "io-library")
    except subprocess.CalledProcessError:
        print(f"warning: {_WITHOUT_FILES}", file=sys.stderr)
        return files
    return [*files, build / "libclhist_io.so.0"]


class LibraryHook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            _build(self.root, Path("build"))
            return
        self._build = tempfile.TemporaryDirectory(prefix="clhist-")
        for path in _build(self.root, Path(self._build.name)):
            build_data["force_include"][str(path.resolve())] = f"clhist/{path.name}"
        build_data.update(pure_python=False, infer_tag=True)
        # Where native.h keeps to the limited API, one wheel serves every later Python.
        if sys.version_info >= (3, 11) and not sysconfig.get_config_var("Py_GIL_DISABLED"):
            platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
            build_data.update(tag=f"cp311-abi3-{platform}")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if version != "editable":
            self._build.cleanup()
