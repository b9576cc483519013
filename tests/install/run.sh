#!/bin/bash
# Installs clhist in a temporary prefix and uses it from outside the checkout; then builds and
# installs the source archive without any optional package. Arguments: the build folder, the version.
set -euo pipefail

root=$PWD build=$1 version=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'echo "tests/install/run.sh: line $LINENO failed: $BASH_COMMAND" >&2' ERR
prefix="$work/a prefix"
archive=$(realpath "$build/clhist-$version.tar.gz")
python=$("${PYTHON:?}" -c 'import sys; print(sys.executable)')
unset CLHIST_DEVICE CLHIST_KERNEL_DIR

# expect TEXT COMMAND...
expect() {
    local printed
    printed=$("${@:2}")
    diff <(echo "$1") <(echo "$printed")
}

# refuses TEXT COMMAND...
refuses() {
    if "${@:2}" 2>"$work/message"; then return 1; fi
    grep -q "$1" "$work/message"
}

# completions WORD...: for the last word.
completions() {
    COMP_WORDS=(clhist "$@") COMP_CWORD=$#
    _clhist
    printf '%s\n' "${COMPREPLY[@]}" | sort -u | xargs
}

"$MAKE" -s install BUILD="$build" PREFIX="$prefix" DESTDIR=
mkdir "$work/elsewhere"
cd "$work/elsewhere"
export PATH="$prefix/bin:$PATH" PKG_CONFIG_PATH="$prefix/lib/pkgconfig"

echo "the command"
printf 'x\n1\n2\n2\n' >table.csv
counts=$'x_lo,x_hi,count\n1,1.5,1\n1.5,2,2'
expect "$counts" clhist table.csv -b 2 -q --device cpu
diff -r "$root/cl" "$prefix/share/clhist/cl"

echo "the examples, as C and C++, shared and static"
expect "$version" pkg-config --modversion clhist
declare -a flags
eval "flags=($(pkg-config --cflags --libs clhist))"
flags+=(-Wall -Wextra -Werror -pedantic "-Wl,-rpath,$prefix/lib")
bins=$'0 to 1: 1\n1 to 2: 2\n2 to 3: 3\n3 to 4: 3'
for compiler in "$CC -std=c99 -x c" "$CXX -std=c++11 -x c++"; do
    $compiler "$root/examples/count.c" "${flags[@]}" -o count
    expect "$bins" ./count
    $compiler "$root/examples/own_queue.c" "${flags[@]}" -lOpenCL -o own_queue
    expect $'16000 16000 8000\n8000 8000 4000' ./own_queue
done
objdump -p count | grep 'NEEDED *libclhist\.so\.0$' >/dev/null
eval "flags=($(pkg-config --static --cflags --libs clhist))"
$CC "$root/examples/count.c" "${flags[@]/#-lclhist/-l:libclhist.a}" -o count
expect "$bins" ./count

echo "saved results from C and C++, shared and static"
clhist table.csv -b 2 -q -o table.npz
adds_results() {
    rm -f total.json
    "$@" -o add_results
    ./add_results table.npz table.npz total.json
    expect $'x_lo,x_hi,count\n1,1.5,2\n1.5,2,4' clhist show total.json -q
}
eval "flags=($(pkg-config --cflags --libs clhist-io))"
flags+=(-Wall -Wextra -Werror -pedantic "-Wl,-rpath,$prefix/lib")
for compiler in "$CC -std=c99 -x c" "$CXX -std=c++11 -x c++"; do
    # shellcheck disable=SC2086
    adds_results $compiler "$root/examples/add_results.c" "${flags[@]}"
done
eval "flags=($(pkg-config --static --cflags --libs clhist-io))"
flags=("${flags[@]/#-lclhist_io/-l:libclhist_io.a}")
# shellcheck disable=SC2086
adds_results $CC "$root/examples/add_results.c" "${flags[@]/#-lclhist/-l:libclhist.a}"
rm table.npz total.json

echo "the README's example is examples/count.c"
# shellcheck disable=SC2016
sed -n '/^```c$/,/^```$/{/^```$/q;/^```c$/!p}' "$root/README.md" | diff - "$root/examples/count.c"

echo "the installed command computes, groups and draws"
printf 'kind,x\na,1\nb,2\nb,2\n' >kinds.csv
doubled=(--define 'y=2*x' -c y -b 2 --by kind -q --format csv)
groups=$'kind,y_lo,y_hi,count\na,2,3,1\na,3,4,0\nb,2,3,0\nb,3,4,2'
expect "$groups" clhist kinds.csv "${doubled[@]}" -o kinds.png
expect PNG "$python" -c 'from PIL import Image; i = Image.open("kinds.png"); i.load(); print(i.format)'

echo "it reads Parquet with the installed plug-in, which needs nothing in the checkout"
"$python" -c 'from pyarrow import csv, parquet; parquet.write_table(csv.read_csv("kinds.csv"), "kinds.parquet")'
LD_DEBUG=files LD_DEBUG_OUTPUT="$work/loaded" expect "$groups" clhist kinds.parquet "${doubled[@]}"
sed -n 's/.*calling init: //p' "$work"/loaded.* | xargs -d '\n' realpath >"$work/libraries"
grep -qxF "$(realpath "$prefix")/lib/clhist/arrow.so" "$work/libraries"
if grep -F "$(realpath "$root")/" "$work/libraries"; then false; fi
if compgen -G "$prefix/lib/clhist/libarrow.so.*" >/dev/null; then
    grep -q 'Apache License' "$prefix/lib/clhist/LICENSE.txt"
    test -s "$prefix/lib/clhist/NOTICE.txt"
fi
rm kinds.*

echo "the man page and the completion know every option"
# shellcheck disable=SC1091
source "$prefix/share/bash-completion/completions/clhist"
for command in "" describe devices stats show merge bench; do
    listed=$(clhist $command --help | sed -n 's/^  \(-., \)\?\(--[a-z-]*\).*/\2/p' | sort -u | xargs)
    expect "$listed" completions $command --
    for option in $listed; do
        grep -qF "\\fB${option//-/\\-}\\fR" "$prefix/share/man/man1/clhist.1"
    done
done
expect "max mean median min" completions table.csv --stat m
expect "tsv" completions show --format = t
expect "show stats" completions s
expect "table.csv" completions t

echo "uninstalling leaves no file"
"$MAKE" -s -C "$root" uninstall PREFIX="$prefix" DESTDIR=
expect "" find "$prefix" ! -type d

echo "the source archive builds without the optional packages, and installs under DESTDIR"
tar -xzf "$archive"
"$MAKE" -s -j"$(nproc)" -C "clhist-$version" install BUILD=build CFLAGS=-O0 WERROR=1 \
    WITH_{CAIRO,JANSSON,LIBZIP,ZLIB,ZSTD,HDF5,NETCDF,FITS,MUPARSER,ARROW,MPI}=0 DESTDIR="$work/stage" PREFIX=/opt/x
grep -qx 'prefix=/opt/x' "$work/stage/opt/x/lib/pkgconfig/clhist.pc"
bare=$work/stage/opt/x/bin/clhist
expect "$counts" "$bare" table.csv -b 2 -q -o table.json --format csv
refuses libcairo2-dev "$bare" table.csv -o table.png
refuses libzip-dev "$bare" table.csv -o table.npz
refuses libjansson-dev "$bare" show table.json
