"""Builds libclhist with the project's Makefile, and puts it in the wheel."""

from __future__ import annotations

import os
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


def _make_library(root: str, build: Path) -> None:
    # A make that started pip must not pass its own settings on.
    environment = {name: value for name, value in os.environ.items() if name != "MAKEFLAGS"}
    environment.setdefault("CFLAGS", "-O2")
    jobs = f"-j{os.cpu_count() or 1}"
    command = ["make", "--silent", jobs, "PARTS=library", f"BUILD={build}", "library"]
    try:
        subprocess.run(command, cwd=root, env=environment, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise RuntimeError(
            "cannot build libclhist, which needs make, a C compiler and the OpenCL headers "
            "(on Debian and Ubuntu: apt install build-essential opencl-headers)"
        ) from error


class LibraryHook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            _make_library(self.root, Path("build"))
            return
        self._build = tempfile.TemporaryDirectory(prefix="clhist-")
        library = Path(self._build.name, "libclhist.so")
        _make_library(self.root, library.parent)
        build_data["force_include"][str(library.resolve())] = "clhist/libclhist.so"
        # ctypes ties the wheel to the platform, but to no version of Python.
        platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data.update(pure_python=False, tag=f"py3-none-{platform}")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if version != "editable":
            self._build.cleanup()
