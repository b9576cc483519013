#!/bin/sh
# Puts the headers and libraries of Arrow C++ in the given folder, from a pyarrow wheel, unless they
# are there or the system has its own.
set -eu

version=27.0.0
folder=$1
if [ -d "$folder/include" ] || pkg-config --exists 'parquet >= 27'; then
    exit 0
fi

echo "setup: fetching Arrow $version into $folder"
mkdir -p "$folder"
work=$(mktemp -d "$folder/fetch-XXXXXX")
trap 'rm -rf "$work"' EXIT
python=python3
if ! python3 -c 'import pip' 2>/dev/null; then
    python3 -m venv "$work/venv"
    python=$work/venv/bin/python
fi
"$python" -m pip install --quiet --disable-pip-version-check --no-compile --no-deps \
    --only-binary :all: --target "$work/wheel" "pyarrow==$version"
mv "$work"/wheel/pyarrow/libarrow.so.* "$work"/wheel/pyarrow/libparquet.so.* "$folder"
find "$work"/wheel/pyarrow-*.dist-info \( -name 'LICENSE*' -o -name 'NOTICE*' \) -exec mv {} "$folder" \;
mv "$work/wheel/pyarrow/include" "$folder" # last, since it shows that all is there
