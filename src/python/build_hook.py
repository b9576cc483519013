"""Builds libclhist and the extension with the project's Makefile, and puts them in the wheel."""

from __future__ import annotations

import os
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


def _make(root: str, build: Path) -> None:
    # A make that started pip must not pass its own settings on.
    environment = {name: value for name, value in os.environ.items() if name != "MAKEFLAGS"}
    environment.setdefault("CFLAGS", "-O2")
    settings = ["PARTS=library python", f"BUILD={build}", f"PYTHON={sys.executable}"]
    command = ["make", "--silent", f"-j{os.cpu_count() or 1}", *settings, "extension"]
    try:
        subprocess.run(command, cwd=root, env=environment, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise RuntimeError(
            "cannot build clhist, which needs make, a C compiler, and the headers of OpenCL and "
            "Python (on Debian and Ubuntu: apt install build-essential opencl-headers python3-dev)"
        ) from error


class LibraryHook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            _make(self.root, Path("build"))
            return
        self._build = tempfile.TemporaryDirectory(prefix="clhist-")
        build = Path(self._build.name)
        _make(self.root, build)
        for path in build / "libclhist.so.0", *build.glob("python/*.so"):
            build_data["force_include"][str(path.resolve())] = f"clhist/{path.name}"
        build_data.update(pure_python=False, infer_tag=True)
        # Where native.h keeps to the limited API, one wheel serves every later Python.
        if sys.version_info >= (3, 11) and not sysconfig.get_config_var("Py_GIL_DISABLED"):
            platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
            build_data.update(tag=f"cp311-abi3-{platform}")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if version != "editable":
            self._build.cleanup()
