#!/bin/sh
# Usage: make-wheel.sh PYTHON FOLDER, from the checkout's root.
# Puts the source distribution in FOLDER, and a manylinux wheel that is built from it.
set -eu

python=$1
folder=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# auditwheel looks for patchelf there.
PATH=$("$python" -c 'import sysconfig; print(sysconfig.get_path("scripts"))'):$PATH

quietly() {
    "$@" >"$work/log" 2>&1 || { cat "$work/log" >&2; exit 1; }
}

quietly "$python" -m build --outdir "$work/built" .
quietly "$python" -m auditwheel repair --wheel-dir "$work/repaired" "$work"/built/*.whl
# pip goes on without these, but a wheel for others must be whole.
for library in libclhist_io libzip libjansson; do
    "$python" -m zipfile --list "$work"/repaired/*.whl | grep "/$library" > /dev/null ||
        { echo "the wheel lacks $library, which save() and load() need: run make setup" >&2; exit 1; }
done
mkdir -p "$folder"
rm -f "$folder"/clhist-*.whl "$folder"/clhist-*.tar.gz
quietly "$python" tools/add_licences.py "$work"/repaired/*.whl "$folder"
mv "$work"/built/*.tar.gz "$folder"
ls "$folder"/clhist-*
