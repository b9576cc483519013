#!/bin/sh
# Installs those of the given Debian packages that are missing, through sudo if need be.
set -eu

if ! command -v apt-get >/dev/null; then
    echo "setup: this is not Debian or Ubuntu. Install your system's equivalents of: $*" >&2
    exit 1
fi

missing=
for package; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
        missing="$missing $package"
done
if [ -z "$missing" ]; then
    echo "setup: every package is already installed"
    exit 0
fi

as_root=
if [ "$(id -u)" != 0 ]; then
    if ! command -v sudo >/dev/null; then
        echo "setup: there is no sudo. As root, run: apt-get install$missing" >&2
        exit 1
    fi
    as_root=sudo
fi

echo "setup: installing$missing"
# One broken third-party source fails the update, though the lists that matter arrived.
$as_root apt-get update -qq || echo "setup: going on with the package lists at hand" >&2
# shellcheck disable=SC2086
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    -o Acquire::Retries=3 -o DPkg::Lock::Timeout=300 -o Dpkg::Use-Pty=0 $missing >/dev/null
echo "setup: done"
