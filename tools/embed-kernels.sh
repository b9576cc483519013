#!/bin/sh
# Prints a C file that holds the text of each kernel source named on the command line.
set -eu

echo '#include "backend/device/program/sources.h"'
echo 'const kernel_source embedded_kernels[] = {'
for path in "$@"; do
    echo "{\"${path#cl/}\", (const char[]){"
    od -An -v -td1 "$path" | sed 's/[0-9][0-9]*/&,/g'
    echo '0}},'
done
echo '{0, 0}};'
echo "const uint32_t embedded_kernels_checksum = $(cat "$@" | cksum | cut -d' ' -f1)U;"
