#!/bin/sh
# Installs the Python package in each way that pip offers, and uses it from outside the checkout.
# Usage: install.sh PYTHON, from the checkout's root. The git URL gives the latest commit.
set -eu

python=$("$1" -c 'import sys; print(sys.executable)')
root=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset CLHIST_BUILD CLHIST_LIBRARY CLHIST_KERNEL_DIR PYTHONPATH
# Three builds of the library, whose speed does not matter here.
export CFLAGS=-O0 PIP_QUIET=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore

cat > use.py <<'END'
import sys
from importlib import metadata
from pathlib import Path

import clhist

package = Path(clhist.__file__).parent
assert package.parent == Path(sys.argv[1]), package
assert str(package / "libclhist.so.0") in Path("/proc/self/maps").read_text()
assert (package / "py.typed").exists()
assert metadata.version("clhist") == clhist.__version__
assert metadata.requires("clhist") == ["numpy>=2"]
counts, _ = clhist.histogram([2, 1, 0, 0, 2, 2, 1, 1, 1, 1, 4] * 10**5, 5, device=sys.argv[2])
assert (counts / 10**5).tolist() == [2, 5, 3, 0, 1], counts
assert bool(clhist.devices()) == (sys.argv[2] == "cpu")

for name in "saved.npz", "saved.json":
    made = clhist.Histogram(clhist.Category(), device="host")
    made.fill(["b", "a", "b"])
    made.save(name)
    assert clhist.load(name) == made
loaded = {line.split()[-1] for line in Path("/proc/self/maps").read_text().splitlines()}
assert {path for path in loaded if "libclhist" in path} == {
    str(package / name) for name in ("libclhist.so.0", "libclhist_io.so.0")
}
END

check() {
    "$python" -m pip install --no-deps --no-compile --target "$work/$1" "$2"
    PYTHONPATH="$work/$1" "$python" use.py "$work/$1" cpu
    OCL_ICD_VENDORS="$work/no-drivers" OCL_ICD_FILENAMES='' PYTHONPATH="$work/$1" \
        "$python" -W error use.py "$work/$1" auto
    echo "pip install from the $1 works"
}

mkdir no-drivers
check checkout "$root"
# This makes the source distribution, and the wheel from that.
"$python" -m build --outdir wheels "$root" >build.log 2>&1 || { cat build.log; exit 1; }
check wheel wheels/clhist-*.whl
if [ -e "$root/.git" ]; then
    check repository "git+file://$root"
fi
