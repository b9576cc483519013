"""Adds to a wheel the licences of the Debian packages whose code it holds.

    add_licences.py WHEEL FOLDER

The new wheel is written to FOLDER.
"""

from __future__ import annotations

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

# Headers that are compiled into libclhist_io. GCC's run-time libraries ask for no notice.
COMPILED_IN = ["libfast-float-dev"]


def package_of(bundled: Path) -> str:
    """auditwheel puts a checksum into the name of each library that it copies."""
    name = re.sub(r"-[0-9a-f]{8}(?=\.so)", "", bundled.name)
    search = ["dpkg-query", "--search", f"/usr/lib/*/{name}", f"/lib/*/{name}"]
    found = subprocess.run(search, capture_output=True, text=True, check=False).stdout
    if not found:
        sys.exit(f"the licence of {name} is unknown, since no Debian package has that file")
    return found.partition(":")[0]


def licences_of(package: str) -> dict[str, Path]:
    """By their names in the wheel. Debian's notices refer to the longer licences by path."""
    notice = Path("/usr/share/doc", package, "copyright")
    if not notice.exists():
        sys.exit(f"the licence of {package} is unknown, since {notice} is missing")
    cited = map(Path, re.findall(r"/usr/share/common-licenses/[\w.-]*\w", notice.read_text()))
    return {f"{package}/{path.name}": path for path in (notice, *cited)}


def add_licences(unpacked: Path) -> None:
    (info,) = unpacked.glob("*.dist-info")
    packages = {*COMPILED_IN, *map(package_of, unpacked.glob("*.libs/*"))}
    fields = ""
    for package in sorted(packages):
        for name, path in licences_of(package).items():
            (info / "licenses" / package).mkdir(exist_ok=True)
            shutil.copyfile(path, info / "licenses" / name)
            fields += f"License-File: {name}\n"
    own = "License-File: LICENSE\n"
    metadata = info / "METADATA"
    metadata.write_text(metadata.read_text("utf-8").replace(own, own + fields, 1), "utf-8")


def main(wheel: str, folder: str) -> None:
    tool = [sys.executable, "-m", "wheel"]
    with tempfile.TemporaryDirectory() as work:
        subprocess.run([*tool, "unpack", "--dest", work, wheel], check=True)
        (unpacked,) = Path(work).iterdir()
        add_licences(unpacked)
        subprocess.run([*tool, "pack", "--dest-dir", folder, unpacked], check=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
