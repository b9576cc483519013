"""Uses a package that pip has installed.

    use_package.py FOLDER DEVICE

The device is `cpu`, or `auto` where no OpenCL driver can be seen.
"""

import sys
from importlib import metadata
from pathlib import Path

import clhist

folder, device = Path(sys.argv[1]), sys.argv[2]
package = Path(clhist.__file__).parent
assert package.parent == folder, package
assert (package / "py.typed").exists()
distribution = metadata.distribution("clhist")
assert distribution.version == clhist.__version__
assert distribution.requires == ["numpy>=2"]

counts, _ = clhist.histogram([2, 1, 0, 0, 2, 2, 1, 1, 1, 1, 4] * 10**5, 5, device=device)
assert (counts / 10**5).tolist() == [2, 5, 3, 0, 1], counts
assert bool(clhist.devices()) == (device == "cpu")

for name in "saved.npz", "saved.json":
    made = clhist.Histogram(clhist.Category(), device="host")
    made.fill(["b", "a", "b"])
    made.save(name)
    assert clhist.load(name) == made

loaded = {Path(line.split()[-1]) for line in Path("/proc/self/maps").read_text().splitlines()}
assert {path for path in loaded if path.name.startswith("libclhist")} == {
    package / "libclhist.so.0",
    package / "libclhist_io.so.0",
}

if "manylinux" in distribution.read_text("WHEEL"):
    bundled = set((folder / "clhist.libs").iterdir())
    assert bundled <= loaded
    licences = {
        name: distribution.read_text(f"licenses/{name}")
        for name in distribution.metadata.get_all("License-File")
    }
    assert all(licences.values())
    notices = [name for name in licences if name.endswith("/copyright")]
    assert len(notices) == len(bundled) + 1, notices  # fast_float has no library
    assert any("Apache License" in text for text in licences.values())
