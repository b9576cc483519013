#!/bin/sh
# Runs a command with Oclgrind as the only OpenCL device. Oclgrind reports races, accesses out of
# bounds and wrong API calls without failing; here any report is a failure.
set -eu

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
echo "${OCLGRIND_ICD:-/usr/lib/oclgrind/liboclgrind-rt-icd.so}" >"$work/oclgrind.icd"

# OCLGRIND_LOG would not do: each new context empties that file.
status=0
OCL_ICD_VENDORS=$work OCLGRIND_DATA_RACES=1 OCLGRIND_CHECK_API=1 CLHIST_TEST_DEVICE=oclgrind \
    "$@" 2>"$work/errors" || status=$?
if grep -Ev '^[0-9]+ warnings? generated\.$' "$work/errors" >"$work/reports"; then
    head -n 100 "$work/reports" >&2
    exit 1
fi
exit "$status"
