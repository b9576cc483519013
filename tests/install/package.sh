#!/bin/sh
# Installs the Python package with pip, and uses it from outside the checkout.
# Usage: package.sh PYTHON FOLDER WAY..., from the checkout's root. FOLDER has what make-wheel.sh
# made. A way is wheel, sdist, checkout or repository, which gives the latest commit.
set -eu

python=$("$1" -c 'import sys; print(sys.executable)')
made=$(realpath "$2")
shift 2
root=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir no-drivers
unset CLHIST_BUILD CLHIST_LIBRARY CLHIST_KERNEL_DIR PYTHONPATH
# The speed of these builds does not matter.
export CFLAGS=-O0 CXXFLAGS=-O0 PIP_QUIET=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore

use() {
    PYTHONPATH="$work/$way" "$python" -W error "$root/tests/install/use_package.py" "$work/$way" "$1"
}

for way; do
    case $way in
    wheel)
        source=$(echo "$made"/clhist-*-manylinux_*.whl)
        "$python" -m auditwheel show "$source" | tr '\n' ' ' | grep -q 'platform tag: *"manylinux_'
        ;;
    sdist) source=$(echo "$made"/clhist-*.tar.gz) ;;
    checkout) source=$root ;;
    repository) source=git+file://$root ;;
    esac
    "$python" -m pip install --no-deps --no-compile --target "$work/$way" "$source"
    use cpu
    (export OCL_ICD_VENDORS="$work/no-drivers" OCL_ICD_FILENAMES='' && use auto)
    echo "pip install from the $way works"
done
